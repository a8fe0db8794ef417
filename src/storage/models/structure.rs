//! Reads the `.nbt` files that Minecraft's structure blocks save.

use std::array::from_fn;

use super::ImportError::{self, Damaged};
use super::foreign::{MOST_NAMES, NameTranslator};
use super::grid::{self, CellGrid};
use super::nbt::NbtValue;
use crate::math::BlockPos;
use crate::task::Task;
use crate::world::{Block, Model};

pub fn read(root: NbtValue, names: &mut NameTranslator, task: &Task) -> Result<Model, ImportError> {
    let [size, only, several, blocks] = root.pick(["size", "palette", "palettes", "blocks"]);
    let vector = |list: Option<NbtValue>| {
        let mut numbers = list?.items()?;
        grid::vector(from_fn(|_| numbers.next()))
    };
    let grid = CellGrid::new(vector(size))?;
    // A shipwreck has a palette for each kind of wood, of which Minecraft picks one by chance.
    let palette = palette(only.or_else(|| several?.items()?.next()).ok_or(grid::NO_BLOCKS)?, names)?;
    let blocks = blocks.and_then(NbtValue::items).ok_or(grid::NO_BLOCKS)?;
    Model::build(|model| {
        for block in task.track("Importing", blocks.len(), blocks) {
            let [pos, state] = block?.pick(["pos", "state"]);
            let at = vector(pos)
                .filter(|&at| grid.contains(at))
                .ok_or(Damaged("it has a block outside its box"))?;
            let block =
                state.and_then(NbtValue::number).and_then(|entry| palette.get(usize::try_from(entry).ok()?));
            model.put(BlockPos(at), *block.ok_or(grid::NOT_IN_PALETTE)?)?;
        }
        Ok(())
    })
}

/// Reads a list of block states, each of which has a `Name` and perhaps `Properties`.
pub fn palette(list: NbtValue, names: &mut NameTranslator) -> Result<Vec<Block>, ImportError> {
    let states = list.items().ok_or(grid::NO_BLOCKS)?;
    if states.len() > MOST_NAMES {
        return Err(ImportError::TooManyNames);
    }
    let translate = |state: NbtValue| {
        let [name, properties] = state.pick(["Name", "Properties"]);
        let mut text =
            [name.and_then(NbtValue::text).ok_or(Damaged("it has a block with no name"))?, b"["].concat();
        for (property, value) in properties.into_iter().flat_map(NbtValue::fields) {
            text.extend([property, b"=", value.text().unwrap_or_default(), b","].concat());
        }
        names.block(&text)
    };
    states.map(translate).collect()
}
