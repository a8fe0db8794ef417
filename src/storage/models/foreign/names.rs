//! Finds our block for another game's name, by the table in `assets/foreign-blocks.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::states::BlockState;
use super::table_text::{expanded, our_block, section};
use crate::world::Block;

const TABLE: &str = include_str!("../../../../assets/foreign-blocks.txt");
/// These make no difference to how a block looks.
const IDLE_PREFIXES: [&str; 2] = ["waxed_", "infested_"];
/// The name of a shaped block leaves one of these off the name of its material.
const MATERIAL_ENDINGS: [&str; 4] = ["_planks", "", "s", "_block"];

struct NameRules {
    names: FxHashMap<String, Block>,
    /// Each pattern, with stone in the shape that it stands for.
    shapes: Vec<(String, Block)>,
    guesses: Vec<(String, Block)>,
}

static RULES: LazyLock<NameRules> = LazyLock::new(|| NameRules {
    // Of two rules for one name, the later one to be collected would win.
    names: rules("names", "").into_iter().rev().collect(),
    shapes: rules("shapes", "stone "),
    guesses: rules("guesses", ""),
});

/// The block that a rule gives for a name, before the facing and the like are carried over.
pub fn known(state: &BlockState) -> Option<Block> {
    let plain = plain_name(state.name);
    let in_state = state.properties.iter().map(|(property, value)| format!("{plain}[{property}={value}]"));
    let mut keys = in_state.chain([state.name, plain].map(str::to_owned));
    let listed = keys.find_map(|key| RULES.names.get(&key).copied());
    listed.or_else(|| shapes(plain).find_map(|(stem, shape)| shape.made_of(material(stem)?)))
}

/// The likeliest block for a name that no rule knows. It keeps any shape that the name tells of.
pub fn guess(state: &BlockState) -> Block {
    let by_pattern = |name: &str| {
        let rule = RULES.guesses.iter().find(|(pattern, _)| fits(pattern, name));
        rule.map_or(Block::STONE, |&(_, block)| block)
    };
    let plain = plain_name(state.name);
    match shapes(plain).next() {
        Some((stem, shape)) => shape.made_of(by_pattern(stem)).unwrap_or(shape),
        None => by_pattern(plain),
    }
}

/// The names in the table that have no mod and no state.
pub fn listed() -> impl Iterator<Item = &'static str> {
    RULES.names.keys().map(String::as_str).filter(|name| !name.contains([':', '[']))
}

fn plain_name(name: &str) -> &str {
    let name = name.rsplit(':').next().unwrap_or(name);
    IDLE_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

/// Each way to read a name as that of a material and a shape.
fn shapes(name: &str) -> impl Iterator<Item = (&str, Block)> {
    RULES.shapes.iter().filter_map(move |(pattern, shape)| {
        let (start, end) = pattern.split_once('*')?;
        Some((name.strip_prefix(start)?.strip_suffix(end)?, *shape))
    })
}

/// Luanti's own material comes first, since only Luanti makes shapes of `wood` or `acacia_wood`, which are its planks.
fn material(stem: &str) -> Option<Block> {
    let names = MATERIAL_ENDINGS.map(|ending| format!("{stem}{ending}"));
    [format!("default:{stem}")].into_iter().chain(names).find_map(|name| RULES.names.get(&name).copied())
}

/// Whether a name fits a pattern. A star at either end of the pattern stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let word = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(word),
        (true, false) => name.ends_with(word),
        (false, true) => name.starts_with(word),
        (false, false) => name == word,
    }
}

/// Each name or pattern in a section, with its block. `material` goes before the text of each block.
fn rules(name: &str, material: &str) -> Vec<(String, Block)> {
    let rule = |line: String| {
        let (ours, theirs) = line.split_once(" <- ").expect("a rule has an arrow");
        let block = our_block(&[material, ours].concat());
        expanded(theirs).into_iter().map(move |name| (name, block))
    };
    section(TABLE, name).flat_map(for_each_dye).flat_map(rule).collect()
}

fn for_each_dye(line: &str) -> Vec<String> {
    if !line.contains("{dye}") {
        return vec![line.to_owned()];
    }
    let mut rows = section(TABLE, "dyes").map(str::split_whitespace);
    let columns = rows.next().expect("the dyes have a heading");
    let fill = |line: String, (column, cell): (&str, &str)| line.replace(&format!("{{{column}}}"), cell);
    rows.map(|row| columns.clone().zip(row).fold(line.to_owned(), fill)).collect()
}
