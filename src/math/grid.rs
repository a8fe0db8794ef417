//! Positions on the block grid and on the coarser grid of chunks.

use std::fmt;

use glam::{DVec3, IVec2, IVec3, Vec3Swizzles};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Aabb;

/// The number of blocks along each edge of a chunk.
pub(crate) const CHUNK_SIZE: i32 = 32;
const CHUNK_SHIFT: u32 = CHUNK_SIZE.ilog2();
/// The steps to the four level neighbours of a cell. Opposite ones are side by side.
pub(crate) const SIDEWAYS: [IVec3; 4] = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];

/// The position of a block. The block fills the unit cube that has this as its lowest corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BlockPos(pub IVec3);

impl BlockPos {
    /// The block with its lowest corner at these coordinates.
    pub const fn new(x: i32, y: i32, z: i32) -> Self {
        Self(IVec3::new(x, y, z))
    }

    /// The block that holds a point.
    #[inline]
    pub fn containing(point: DVec3) -> Self {
        // This truncates and then corrects negative values, because `floor` is a library call on baseline x86-64.
        let floor = |value: f64| (value as i32).saturating_sub(i32::from(value < f64::from(value as i32)));
        Self::new(floor(point.x), floor(point.y), floor(point.z))
    }

    /// The space the block fills.
    #[inline]
    pub fn bounds(self) -> Aabb {
        Aabb { min: self.0.as_dvec3(), max: self.0.as_dvec3() + 1.0 }
    }

    #[inline]
    pub(crate) fn offset(self, by: IVec3) -> Self {
        Self(self.0 + by)
    }

    #[inline]
    pub(crate) fn chunk(self) -> ChunkPos {
        ChunkPos(self.0 >> CHUNK_SHIFT)
    }

    /// Coordinates within the chunk, each from 0 to `CHUNK_SIZE - 1`.
    #[inline]
    pub(crate) fn local(self) -> IVec3 {
        self.0 & (CHUNK_SIZE - 1)
    }
}

impl fmt::Display for BlockPos {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.0.x, self.0.y, self.0.z)
    }
}

/// The position of a chunk, counted in chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct ChunkPos(pub IVec3);

impl ChunkPos {
    /// The chunk at a height in a column of chunks. A column is given by its x and z.
    pub fn in_column(column: IVec2, y: i32) -> Self {
        Self(IVec3::new(column.x, y, column.y))
    }

    pub fn origin(self) -> BlockPos {
        BlockPos(self.0 << CHUNK_SHIFT)
    }

    pub fn blocks(self) -> BlockBox {
        BlockBox { min: self.origin().0, max: self.origin().0 + (CHUNK_SIZE - 1) }
    }
}

/// A box of blocks, both corners included. It is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockBox {
    min: IVec3,
    max: IVec3,
}

impl BlockBox {
    /// The box between two opposite corners, given in any order.
    #[inline]
    pub const fn new(a: BlockPos, b: BlockPos) -> Self {
        const fn sorted(a: i32, b: i32) -> (i32, i32) {
            if a < b { (a, b) } else { (b, a) }
        }
        let x = sorted(a.0.x, b.0.x);
        let y = sorted(a.0.y, b.0.y);
        let z = sorted(a.0.z, b.0.z);
        Self { min: IVec3::new(x.0, y.0, z.0), max: IVec3::new(x.1, y.1, z.1) }
    }

    /// The lowest corner.
    pub const fn min(self) -> BlockPos {
        BlockPos(self.min)
    }

    /// The highest corner.
    pub const fn max(self) -> BlockPos {
        BlockPos(self.max)
    }

    /// The number of blocks along each axis, or `i32::MAX` if there are more.
    pub fn size(self) -> IVec3 {
        self.max.saturating_sub(self.min).saturating_add(IVec3::ONE)
    }

    /// The number of blocks, or `u64::MAX` if there are more.
    pub fn volume(self) -> u64 {
        let size = (self.max.as_i64vec3() - self.min.as_i64vec3() + 1).as_u64vec3();
        size.x.saturating_mul(size.y).saturating_mul(size.z)
    }

    /// Whether the block is in the box.
    #[inline]
    pub fn contains(self, pos: BlockPos) -> bool {
        pos.0.cmpge(self.min).all() && pos.0.cmple(self.max).all()
    }

    /// The space the blocks fill.
    pub fn bounds(self) -> Aabb {
        Aabb { min: self.min.as_dvec3(), max: self.max.as_dvec3() + 1.0 }
    }

    /// Every block, X changing fastest and Y slowest.
    pub fn iter(self) -> impl Iterator<Item = BlockPos> {
        lattice(self.min, self.max).map(BlockPos)
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let (min, max) = (self.min.max(other.min), self.max.min(other.max));
        min.cmple(max).all().then_some(Self { min, max })
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub(crate) fn grown(self, by: i32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub(crate) fn moved(self, by: IVec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The box moved by an offset that has not been checked. It stops at the ends of `i32`, far outside any world.
    pub(crate) fn moved_saturating(self, by: IVec3) -> Self {
        Self { min: self.min.saturating_add(by), max: self.max.saturating_add(by) }
    }

    /// Each column of chunks that the box reaches.
    pub(crate) fn columns(self) -> impl ExactSizeIterator<Item = IVec2> {
        let [first, last] = [self.min(), self.max()].map(|end| end.chunk().0.xz());
        let [width, depth] = (last - first + 1).to_array().map(|side| side as usize);
        (0..width * depth)
            .map(move |index| first + IVec2::new((index % width) as i32, (index / width) as i32))
    }

    /// Each chunk that the box reaches, with the part of the box that lies in it.
    pub(crate) fn by_chunk(self) -> impl Iterator<Item = (ChunkPos, Self)> {
        lattice(self.min().chunk().0, self.max().chunk().0)
            .filter_map(move |at| Some((ChunkPos(at), self.intersection(ChunkPos(at).blocks())?)))
    }
}

impl Serialize for BlockBox {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.min, self.max].serialize(serializer)
    }
}

/// The corners may come in any order, as in [`BlockBox::new`].
impl<'de> Deserialize<'de> for BlockBox {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let [a, b] = <[BlockPos; 2]>::deserialize(deserializer)?;
        Ok(Self::new(a, b))
    }
}

impl From<BlockPos> for BlockBox {
    fn from(pos: BlockPos) -> Self {
        Self { min: pos.0, max: pos.0 }
    }
}

#[inline]
fn lattice(min: IVec3, max: IVec3) -> impl Iterator<Item = IVec3> {
    std::iter::successors(Some(min), move |at| {
        if at.x < max.x {
            Some(at.with_x(at.x + 1))
        } else if at.z < max.z {
            Some(IVec3::new(min.x, at.y, at.z + 1))
        } else {
            (at.y < max.y).then(|| min.with_y(at.y + 1))
        }
    })
}
