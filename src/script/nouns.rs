//! Reads the arguments that are things in the game: blocks, regions, actions, toys and their settings.

use super::arguments::{Arguments, Problem, choose, number, quoted};
use crate::math::BlockBox;
use crate::player::{Action, Actions};
use crate::storage::models::{foreign_block, foreign_names};
use crate::toys::{Changes, Prop, Setting, Toy, ToyId};
use crate::world::{Block, BlockShape, Property, WORLD, parse_colour};

/// The most blocks of the world that one `show region` counts.
const REGION_LIMIT: u64 = 1 << 32;

pub(super) fn block(args: &mut Arguments) -> Result<Block, Problem> {
    let kind = match block_of_another_game(args)? {
        Some(block) => block,
        None => args.one_of("block", Block::all(), |block| block.name())?,
    };
    with_block_settings(kind, args)
}

/// Reads a block if the next word names it as Minecraft or Luanti does. None of our own names has such punctuation.
pub(super) fn block_of_another_game(args: &mut Arguments) -> Result<Option<Block>, Problem> {
    let Some(word) = args.peek().filter(|word| word.contains([':', '[', '_'])) else { return Ok(None) };
    match foreign_block(word) {
        Some(Ok(block)) => args.word("the block").map(|_| Some(block)),
        Some(Err(problem)) => Err(format!("{} is not a block: {problem}", quoted(word))),
        None if let Some((game, name)) = word.split_once(':') => {
            let name: String = name.chars().take_while(|&letter| letter != '[').take(40).collect();
            let names = foreign_names().iter().map(|(known, _)| known.replace(' ', "_"));
            let nearest =
                names.min_by_key(|known| strsim::damerau_levenshtein(known, &name)).unwrap_or_default();
            Err(format!(
                "unknown block {}; did you mean {}?",
                quoted(word),
                quoted(&format!("{game}:{nearest}"))
            ))
        }
        None => Ok(None),
    }
}

/// Reads each `setting=value` that follows a block's name. They may be in any order.
pub(super) fn with_block_settings(block: Block, args: &mut Arguments) -> Result<Block, Problem> {
    let mut settings = Vec::new();
    // A word with a bracket is the next block, with a state of Minecraft's.
    let is_setting = |(name, _): &(&str, &str)| !name.contains('[');
    while let Some(setting) = args.peek().and_then(|word| word.split_once('=')).filter(is_setting) {
        args.word("a setting")?;
        settings.push(setting);
    }
    // The shape goes first, because it decides which other settings there are.
    settings.sort_by_key(|(name, _)| !name.eq_ignore_ascii_case("shape"));
    settings.into_iter().try_fold(block, |block, (name, value)| with_block_setting(block, name, value))
}

fn with_block_setting(block: Block, name: &str, value: &str) -> Result<Block, Problem> {
    let mut names: Vec<&str> = block.choices().map(|(property, _)| property.name).collect();
    names.extend(["colour", "color"].into_iter().filter(|_| block.takes_colour()));
    names.extend((!block.shapes().is_empty()).then_some("shape"));

    let is_named = |known: &str| known.eq_ignore_ascii_case(name);
    if !names.iter().copied().any(is_named)
        && let Some(reason) = why_no_setting(block, &name.to_ascii_lowercase())
    {
        return Err(reason);
    }
    if names.is_empty() {
        return Err(format!("{} has no settings, so {} is not expected", block.name(), quoted(name)));
    }
    let name = choose(name, "setting", names, |name| name)?;
    let changed = match block.choices().find(|(property, _)| property.name == name) {
        Some((property, _)) => block.with(name, property_choice(property, value)?),
        None if name == "shape" => {
            block.shaped(choose(value, name, block.shapes().iter().copied(), |shape| shape.name())?)
        }
        None => {
            let problem = || format!("a colour is written like #f80, #ff8800 or red, not {}", quoted(value));
            block.tinted(parse_colour(value).ok_or_else(problem)?)
        }
    };
    Ok(changed.unwrap_or(block))
}

/// Explains why a block lacks a setting that other blocks have.
fn why_no_setting(block: Block, name: &str) -> Option<Problem> {
    let kind = block.name();
    match name {
        "shape" => Some(format!("{kind} takes no 'shape'")),
        "colour" | "color" => Some(format!("{kind} takes no '{name}'; only paint, glass and wool do")),
        _ => {
            let has_it =
                |&shape: &BlockShape| block.shaped(shape).is_some_and(|other| other.choice(name).is_some());
            let shapes: Vec<&str> =
                block.shapes().iter().copied().filter(has_it).map(BlockShape::name).collect();
            let (shape, others) = (block.shape().name(), shapes.join("|"));
            (!shapes.is_empty()).then(|| {
                format!("{kind} with shape={shape} has no setting '{name}'; that needs shape={others}")
            })
        }
    }
}

/// Finds the choice that a word names. A number may be spelt in any way, such as `0.50`.
fn property_choice(property: &Property, word: &str) -> Result<&'static str, Problem> {
    let mut choices = property.choices.iter().copied();
    let Ok(number) = word.parse::<f64>() else {
        return choose(word, property.name, choices, |choice| choice);
    };
    let problem =
        || format!("{} must be one of {}, not {number}", property.name, property.choices.join(", "));
    choices.find(|choice| choice.parse() == Ok(number)).ok_or_else(problem)
}

pub(super) fn toy_id(args: &mut Arguments) -> Result<ToyId, Problem> {
    let number = args.number("ID")?;
    let id = ToyId::new(number as u64).filter(|_| number.fract() == 0.0);
    id.ok_or_else(|| format!("ID must be a toy's id from `show toys`, not {number}"))
}

/// Reads a box, and refuses one that has too many blocks to count.
pub(super) fn surveyable(args: &mut Arguments) -> Result<BlockBox, Problem> {
    let region = args.region()?;
    match region.intersection(WORLD).map_or(0, |inside| inside.volume()) {
        ..=REGION_LIMIT => Ok(region),
        blocks => Err(format!("that is {blocks} blocks, and the limit for one region is {REGION_LIMIT}")),
    }
}

pub(super) fn actions(args: &mut Arguments) -> Result<Actions, Problem> {
    let mut actions = Actions::default();
    loop {
        actions = actions | args.one_of("action", Action::all(), |action| action.name())?.into();
        if args.peek().is_none() {
            return Ok(actions);
        }
    }
}

pub(super) fn with_toy_settings(toy: Toy, args: &mut Arguments) -> Result<Toy, Problem> {
    toy.with(&changes(&[toy], args)?).map_err(|error| error.to_string())
}

/// Reads the rest of the line as the settings of a prop that is loosened, which has only a squish.
pub(super) fn squish(args: &mut Arguments) -> Result<f32, Problem> {
    let changes = changes(&[Toy::Prop(Prop::default())], args)?;
    changes.into_iter().try_fold(0.0, |_, (name, value)| match name == Prop::squish_setting().name {
        true => Ok(value),
        false => {
            Err(format!("a loosened prop has no setting '{name}'; copy the blocks, and add them with `prop`"))
        }
    })
}

/// Reads the rest of the line as settings or presets that belong to any of these kinds of toy.
pub(super) fn changes(kinds: &[Toy], args: &mut Arguments) -> Result<Changes, Problem> {
    let mut table: Vec<&Setting> = Vec::new();
    for (setting, _) in kinds.iter().flat_map(Toy::settings) {
        if table.iter().all(|known| known.name != setting.name) {
            table.push(setting);
        }
    }
    let mut changes = Changes::new();
    while args.peek().is_some() {
        let word = args.word("a setting")?;
        let (name, value) = word
            .split_once('=')
            .ok_or_else(|| format!("{} must be written as setting=value, with no spaces", quoted(word)))?;
        let settings =
            table.iter().copied().map(Some).chain(kinds.iter().any(|toy| toy.is_soft()).then_some(None));
        match choose(name, "setting", settings, |setting| setting.map_or("preset", |setting| setting.name))? {
            None => {
                let presets = kinds.iter().flat_map(|toy| toy.presets());
                let (_, preset) = choose(value, "preset", presets, |preset| preset.0)?;
                // A preset goes first, so that any setting beside it wins.
                changes.splice(..0, preset);
            }
            Some(&Setting { name, choices: [], .. }) => changes.push((name, number(value, name)? as f32)),
            Some(&Setting { name, choices, .. }) => {
                let (index, _) = choose(value, name, (0_u8..).zip(choices), |choice| choice.1)?;
                changes.push((name, index.into()));
            }
        }
    }
    Ok(changes)
}
