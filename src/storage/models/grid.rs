//! A box whose cells a file lists one after another, with X changing fastest and Y slowest.

use glam::IVec3;

use super::ImportError::{self, Damaged};
use super::nbt::NbtValue;
use crate::math::{BlockBox, BlockPos};

/// A size or a place beyond this means that the file is damaged. Minecraft's world ends at 30 million.
const FARTHEST: u32 = 40_000_000;

pub const NO_SIZE: ImportError = Damaged("its size is missing or impossible");
pub const NO_BLOCKS: ImportError = Damaged("its blocks are missing");
pub const NOT_IN_PALETTE: ImportError = Damaged("it has a block that is not in its palette");
pub const TOO_FEW: ImportError = Damaged("it has fewer blocks than its size says");
pub const TOO_MANY: ImportError = Damaged("it has more blocks than its size says");

#[derive(Clone, Copy)]
pub struct CellGrid {
    pub size: IVec3,
}

impl CellGrid {
    pub fn new(size: Option<IVec3>) -> Result<Self, ImportError> {
        size.filter(|size| size.min_element() >= 0).map(|size| Self { size }).ok_or(NO_SIZE)
    }

    /// The grid of a schematic, which gives its size in three fields.
    pub fn of_schematic(root: NbtValue) -> Result<Self, ImportError> {
        Self::new(vector(root.pick(["Width", "Height", "Length"])))
    }

    /// The number of cells, or `u64::MAX` if there are more.
    pub fn volume(self) -> u64 {
        self.size.as_u64vec3().to_array().into_iter().fold(1, u64::saturating_mul)
    }

    pub fn contains(self, at: IVec3) -> bool {
        at.cmpge(IVec3::ZERO).all() && at.cmplt(self.size).all()
    }

    pub fn cells(self) -> impl Iterator<Item = IVec3> {
        let all = BlockBox::new(BlockPos(IVec3::ZERO), BlockPos(self.size - 1));
        all.iter().map(|pos| pos.0).take_while(move |_| self.size.min_element() > 0)
    }

    /// How many cells come before one.
    pub fn index(self, at: IVec3) -> u64 {
        let (at, size) = (at.as_u64vec3(), self.size.as_u64vec3());
        (at.y * size.z + at.z) * size.x + at.x
    }

    pub fn cell(self, index: u64) -> IVec3 {
        let size = self.size.as_u64vec3();
        IVec3::from([index % size.x, index / size.x / size.z, index / size.x % size.z].map(|at| at as i32))
    }
}

/// Three numbers as a size or a place, unless one is missing or too large.
pub fn vector(numbers: [Option<NbtValue>; 3]) -> Option<IVec3> {
    let [x, y, z] = numbers.map(|value| value?.number().filter(|number| number.unsigned_abs() <= FARTHEST));
    Some(IVec3::new(x?, y?, z?))
}
