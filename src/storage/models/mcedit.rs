//! Reads the old `.schematic` of MCEdit and WorldEdit, in which a block is a number and four bits of data.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::ImportError;
use super::foreign::{NameTranslator, numbered};
use super::grid::{self, CellGrid};
use super::nbt::NbtValue;
use crate::math::BlockPos;
use crate::task::Task;
use crate::world::{Block, Model};

pub fn read(root: NbtValue, names: &mut NameTranslator, task: &Task) -> Result<Model, ImportError> {
    let grid = CellGrid::of_schematic(root)?;
    let [lows, highs, data] = root.pick(["Blocks", "AddBlocks", "Data"]).map(|array| array?.bytes());
    let (lows, data) = lows.zip(data).ok_or(grid::NO_BLOCKS)?;
    if (lows.len().min(data.len()) as u64) < grid.volume() {
        return Err(grid::TOO_FEW);
    } else if lows.len() as u64 > grid.volume() {
        return Err(grid::TOO_MANY);
    }
    // A number above 255 has its high bits in half a byte of `AddBlocks`.
    let high = |index: usize| {
        highs.and_then(|highs| highs.get(index / 2)).map_or(0, |byte| byte >> (index % 2 * 4) & 15)
    };
    let cell = |index: usize| Some((u16::from_be_bytes([high(index), *lows.get(index)?]), data[index] & 15));
    let layer = grid.size.x as isize * grid.size.z as isize;

    let mut blocks: FxHashMap<(u16, u8), Block> = FxHashMap::default();
    Model::build(|model| {
        for next in task.track("Importing", lows.len(), grid.cells().enumerate()) {
            let (index, at) = next?;
            let (number, data) = cell(index).ok_or(grid::TOO_FEW)?;
            let variant = numbered::variant(number, data, |step| {
                let other = index.checked_add_signed(step * layer).and_then(cell);
                other.filter(|other| other.0 == number).map_or(0, |(_, data)| data)
            });
            let block = match blocks.entry((number, variant)) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new.insert(names.block(numbered::name(number, variant).as_bytes())?),
            };
            model.put(BlockPos(at), block)?;
        }
        Ok(())
    })
}
