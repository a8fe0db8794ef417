//! Translates between our blocks and those of Minecraft and Luanti, by the tables in `assets`.

mod equivalents;
mod names;
pub mod numbered;
pub mod param2;
mod states;
mod table_text;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use equivalents::{DATA_VERSION, JoinedBlock};
use rustc_hash::FxHashMap;
use states::BlockState;

use super::ImportError;
use crate::world::Block;

/// The most different blocks in one file. Minecraft itself has about 30,000 block states.
pub const MOST_NAMES: usize = 1 << 17;
/// Only this many bytes of a name and its state are read.
const LONGEST: usize = 300;

/// Translates the blocks of one file, and remembers which names it had to guess.
#[derive(Default)]
pub struct NameTranslator {
    seen: FxHashMap<Vec<u8>, Block>,
    guesses: BTreeMap<String, Block>,
}

impl NameTranslator {
    /// Translates text of the form `mod:name[state]`, in which the mod and the state may be left out.
    pub fn block(&mut self, text: &[u8]) -> Result<Block, ImportError> {
        let text = &text[..text.len().min(LONGEST)];
        if let Some(&block) = self.seen.get(text) {
            return Ok(block);
        }
        if self.seen.len() == MOST_NAMES {
            return Err(ImportError::TooManyNames);
        }
        let lower_case = String::from_utf8_lossy(text).to_lowercase();
        let state = BlockState::parse(&lower_case);
        let block = state.apply_to(names::known(&state).unwrap_or_else(|| {
            *self.guesses.entry(state.name.to_owned()).or_insert_with(|| names::guess(&state))
        }));
        self.seen.insert(text.to_owned(), block);
        Ok(block)
    }

    pub fn guesses(self) -> Vec<(String, Block)> {
        self.guesses.into_iter().collect()
    }
}

/// Our block for one that a player names as another game does, such as `minecraft:oak_stairs[facing=east]`. There is
/// none if the name would have to be guessed. The error says what is wrong with the state.
pub fn foreign_block(text: &str) -> Option<Result<Block, String>> {
    let lower_case = text.to_lowercase();
    let state = BlockState::parse(&lower_case);
    names::known(&state).map(|block| state.check().map(|()| state.apply_to(block)))
}

/// What other games call our blocks, in alphabetical order and with spaces between words, as in `oak stairs`.
pub fn foreign_names() -> &'static [(String, Block)] {
    static NAMES: LazyLock<Vec<(String, Block)>> = LazyLock::new(|| {
        let names = names::listed().map(str::to_owned).chain(equivalents::shaped_names());
        let known = names.filter_map(|name| {
            let block = names::known(&BlockState::parse(&name)).filter(|&block| block != Block::AIR)?;
            Some((name.replace('_', " "), block.in_hand()))
        });
        known.collect::<BTreeMap<String, Block>>().into_iter().collect()
    });
    &NAMES
}
