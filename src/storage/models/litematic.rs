//! Reads Litematica's files. Each of their regions has a place, a palette, and indices that are packed into longs.

use glam::IVec3;

use super::ImportError::{self, Damaged};
use super::foreign::NameTranslator;
use super::grid::{self, CellGrid};
use super::nbt::NbtValue;
use super::structure::palette;
use crate::math::BlockPos;
use crate::task::Task;
use crate::world::{Block, Model};

struct LitematicRegion<'a> {
    /// The lowest corner.
    corner: IVec3,
    grid: CellGrid,
    palette: Vec<Block>,
    longs: &'a [[u8; 8]],
    /// The length of an index.
    bits: u64,
}

pub fn read(regions: NbtValue, names: &mut NameTranslator, task: &Task) -> Result<Model, ImportError> {
    Model::build(|model| {
        for (_, region) in regions.fields() {
            task.check()?;
            let region = LitematicRegion::read(region, names)?;
            for cell in task.track("Importing", region.grid.volume() as usize, (0..).zip(region.grid.cells()))
            {
                let (index, at) = cell?;
                let block = region.palette.get(region.entry(index)).ok_or(grid::NOT_IN_PALETTE)?;
                model.put(BlockPos(region.corner + at), *block)?;
            }
        }
        Ok(())
    })
}

impl<'a> LitematicRegion<'a> {
    fn read(region: NbtValue<'a>, names: &mut NameTranslator) -> Result<Self, ImportError> {
        let [position, size, states, longs] =
            region.pick(["Position", "Size", "BlockStatePalette", "BlockStates"]);
        let vector = |value: Option<NbtValue>| grid::vector(value?.pick(["x", "y", "z"]));
        let (position, size) =
            vector(position).zip(vector(size)).ok_or(Damaged("a region has no place or no size"))?;
        let palette = palette(states.ok_or(grid::NO_BLOCKS)?, names)?;
        let region = Self {
            // A negative size runs back from the position.
            corner: position + (size + 1).min(IVec3::ZERO),
            grid: CellGrid::new(Some(size.abs()))?,
            bits: palette.len().next_power_of_two().ilog2().max(2).into(),
            palette,
            longs: longs.and_then(NbtValue::longs).ok_or(grid::NO_BLOCKS)?,
        };
        let room = region.longs.len() as u64 * u64::from(u64::BITS) / region.bits;
        if room < region.grid.volume() { Err(grid::TOO_FEW) } else { Ok(region) }
    }

    /// The palette entry of a cell. The indices start at the low bits of each long, and may straddle two.
    fn entry(&self, index: u64) -> usize {
        let bit = index * self.bits;
        let long =
            |at: u64| self.longs.get(at as usize).map_or(0, |&long| u128::from(u64::from_be_bytes(long)));
        let pair = long(bit / 64) | long(bit / 64 + 1) << 64;
        (pair >> (bit % 64)) as usize % (1 << self.bits)
    }
}
