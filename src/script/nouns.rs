//! Reads the arguments that are things in the game: blocks, regions, actions, toys and their settings.

use super::arguments::{Arguments, Problem, choose, number, quoted};
use crate::math::BlockBox;
use crate::player::{Action, Actions};
use crate::toys::{Changes, Setting, Toy, ToyId};
use crate::world::{Block, WORLD, parse_colour};

/// The most blocks of the world that one `show region` counts.
const REGION_LIMIT: u64 = 1 << 32;

pub(super) fn block(args: &mut Arguments) -> Result<Block, Problem> {
    let kind = args.one_of("block", Block::all(), |block| block.name())?;
    dressed(kind, args)
}

/// Reads each `setting=value` that follows a block's name.
pub(super) fn dressed(mut block: Block, args: &mut Arguments) -> Result<Block, Problem> {
    while let Some((name, value)) = args.peek().and_then(|word| word.split_once('=')) {
        args.word("a setting")?;
        block = if block.kind() == Block::PAINT {
            choose(name, "setting", ["colour", "color"], |name| name)?;
            let problem = || format!("a colour is written like #f80 or #ff8800, not {}", quoted(value));
            parse_colour(value).map(Block::paint).ok_or_else(problem)?
        } else if block.choices().next().is_none() {
            return Err(format!("{} has no settings, so {} is not expected", block.name(), quoted(name)));
        } else {
            let (property, _) = choose(name, "setting", block.choices(), |(property, _)| property.name)?;
            let choices = property.choices.iter().copied();
            // A number may be written in any way, and its error lists them all.
            let choice = match value.parse::<f64>() {
                Ok(number) => {
                    choices.clone().find(|choice| choice.parse() == Ok(number)).ok_or_else(|| {
                        format!(
                            "{} must be one of {}, not {number}",
                            property.name,
                            property.choices.join(", ")
                        )
                    })?
                }
                Err(_) => choose(value, property.name, choices, |choice| choice)?,
            };
            block.with(property.name, choice).unwrap_or(block)
        };
    }
    Ok(block)
}

pub(super) fn toy_id(args: &mut Arguments) -> Result<ToyId, Problem> {
    let number = args.number("ID")?;
    let id = ToyId::new(number as u64).filter(|_| number.fract() == 0.0);
    id.ok_or_else(|| format!("ID must be a toy's id from `show toys`, not {number}"))
}

/// A box that is small enough to look through.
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

pub(super) fn set_up(toy: Toy, args: &mut Arguments) -> Result<Toy, Problem> {
    toy.with(&changes(&[toy], args)?).map_err(|error| error.to_string())
}

/// Reads the rest of the line as settings or presets of any of these kinds.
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
        let settings = table.iter().copied().map(Some).chain([None]);
        match choose(name, "setting", settings, |setting| setting.map_or("preset", |setting| setting.name))? {
            // A preset goes first, so that any setting beside it wins.
            None => drop(changes.splice(
                ..0,
                choose(value, "preset", kinds.iter().flat_map(|toy| toy.presets()), |preset| preset.0)?.1,
            )),
            Some(&Setting { name, choices: [], .. }) => changes.push((name, number(value, name)? as f32)),
            Some(&Setting { name, choices, .. }) => {
                changes.push((name, choose(value, name, (0_u8..).zip(choices), |choice| choice.1)?.0.into()))
            }
        }
    }
    Ok(changes)
}
