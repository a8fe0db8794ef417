//! From another game's name for a block to the nearest of ours, by the table in `assets/foreign-blocks.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::world::Block;

const TABLE: &str = include_str!("../../../assets/foreign-blocks.txt");
/// The rules after this line are guesses.
const GUESSES: &str = "[guesses]";
/// No more of a name is read, in bytes.
const LONGEST: usize = 100;

struct Rule {
    pattern: &'static str,
    block: Block,
    is_guess: bool,
}

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let (known, guesses) = TABLE.split_once(GUESSES).expect("the table has both parts");
    let lines = known.lines().map(|line| (line, false)).chain(guesses.lines().map(|line| (line, true)));
    let rules = lines
        .filter(|(line, _)| !line.starts_with('#'))
        .filter_map(|(line, is_guess)| Some((line.split_once(" <- ")?, is_guess)));
    let spread = |((block, patterns), is_guess): ((&str, &'static str), bool)| {
        let block = Block::try_from(block.trim().to_owned()).expect("the table names our blocks");
        patterns.split_whitespace().map(move |pattern| Rule { pattern, block, is_guess })
    };
    rules.flat_map(spread).collect()
});

#[derive(Default)]
pub struct Translator {
    /// By name, without its state: the block, and whether it is a guess.
    seen: BTreeMap<String, (Block, bool)>,
}

impl Translator {
    /// A name is `mod:name[state]`, in which the mod and the state may be left out.
    pub fn block(&mut self, name: &[u8]) -> Block {
        let name = String::from_utf8_lossy(&name[..name.len().min(LONGEST)]).to_lowercase();
        let name = name.split('[').next().unwrap_or_default();
        let look_up = || {
            let plain = name.rsplit(':').next().unwrap_or(name);
            let rule = RULES
                .iter()
                .find(|rule| matches(rule.pattern, if rule.pattern.contains(':') { name } else { plain }));
            rule.map_or((Block::STONE, true), |rule| (rule.block, rule.is_guess))
        };
        self.seen.entry(name.to_owned()).or_insert_with(look_up).0
    }

    pub fn guesses(self) -> Vec<(String, Block)> {
        self.seen
            .into_iter()
            .filter(|(_, (_, is_guess))| *is_guess)
            .map(|(name, (block, _))| (name, block))
            .collect()
    }
}

/// A star at either end of a pattern stands for anything.
fn matches(pattern: &str, name: &str) -> bool {
    let word = pattern.trim_matches('*');
    match (pattern.starts_with('*'), pattern.ends_with('*')) {
        (true, true) => name.contains(word),
        (true, false) => name.ends_with(word),
        (false, true) => name.starts_with(word),
        (false, false) => name == word,
    }
}
