//! Sunlight and lamp light.
//!
//! A cell with no shade over it has the sun at level 15, and a lamp has its own level. From there light loses a
//! level for each step through cells that are not opaque. It reaches at most 14 cells, so a chunk's light is a pure
//! function of the blocks near it and the shade above those. It is flooded 64 cells at a time in rows of bits,
//! which is quick enough to do again for the few chunks that an edit can reach.

use std::sync::{Arc, LazyLock};

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use super::{Block, Rows, Sort, Vicinity, WORLD, World};
use crate::math::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos};

const SIZE: usize = CHUNK_SIZE as usize;
const MARGIN: usize = Vicinity::MARGIN;
/// The side of the cube that is flooded, and of the one that is kept: the chunk and a border of one cell.
const WIDE: usize = SIZE + 2 * MARGIN;
const PADDED: usize = SIZE + 2;
const BRIGHTEST: u8 = 15;
const SOURCES: [(Sort, u8); 2] = [(Sort::Bright, BRIGHTEST), (Sort::Dim, 10)];

/// The light in a cell, each kind from 0 to 15. An opaque block has none within it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Light {
    /// How much of the sky's light reaches it, whatever the time of day.
    pub sun: u8,
    /// The light of lamps and embers.
    pub lamp: u8,
}

/// The light in a chunk and in the cells that touch it.
#[derive(Clone, PartialEq)]
pub(crate) struct ChunkLight {
    /// By y, z and x: the sun's level, and above it the lamps'; or else [`Self::OPAQUE`].
    cells: Arc<[u8]>,
    /// The chunk's open cells that have no light at all, if there are any.
    pub gloom: Option<Box<Rows>>,
}

static OPEN_SKY: LazyLock<ChunkLight> = LazyLock::new(|| ChunkLight::even(BRIGHTEST));
static SOLID: LazyLock<ChunkLight> = LazyLock::new(|| ChunkLight::even(ChunkLight::OPAQUE));

impl ChunkLight {
    /// No open cell has this, as only a lamp itself is at the lamps' top level.
    pub const OPAQUE: u8 = 0xff;
    /// From one cell to the next along each axis.
    pub const STRIDES: [usize; 3] = [1, PADDED * PADDED, PADDED];

    /// For the middle column's chunk at a height.
    pub fn new(vicinity: &Vicinity, y: i32) -> Self {
        if vicinity.round(y).all(|chunk| chunk.uniform().is_some_and(Block::is_opaque)) {
            return SOLID.clone();
        }
        if vicinity.round(y).all(|chunk| chunk.uniform() == Some(Block::AIR))
            && vicinity.shadow_from(y) == [0; WIDE]
        {
            return OPEN_SKY.clone();
        }
        let rows = |sort: Sort| vicinity.wide_rows(sort, y, -(MARGIN as i32)..(SIZE + MARGIN) as i32, MARGIN);
        let opaque = rows(Sort::Opaque);
        let beams = beams(vicinity, y).map(|beams| (beams, BRIGHTEST));
        let sources =
            SOURCES.into_iter().filter(|&(sort, _)| vicinity.round(y).any(|chunk| chunk.masks().has(sort)));
        let sun = flood(&opaque, beams.into_iter().collect());
        let lamps = flood(&opaque, sources.map(|(sort, level)| (rows(sort), level)).collect());
        let light = Self::unpack(&opaque, &sun, &lamps);
        if light == *OPEN_SKY { OPEN_SKY.clone() } else { light }
    }

    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// Where a cell is among [`Self::cells`]. Each coordinate is from −1 to 32.
    #[inline]
    pub fn index(local: IVec3) -> usize {
        (local + 1).as_usizevec3().dot(Self::STRIDES.into())
    }

    pub fn at(&self, local: IVec3) -> Light {
        self.open_at(local).unwrap_or_default()
    }

    /// The sun's and the lamps' levels at a point of the chunk, blended from the open cells round it.
    pub fn blended(&self, point: Vec3) -> Vec2 {
        let low = (point + 0.5).as_ivec3() - 1;
        let share = point - 0.5 - low.as_vec3();
        let mut sum = Vec3::ZERO;
        for corner in (0..8).map(|corner| IVec3::new(corner, corner >> 1, corner >> 2) & 1) {
            if let Some(Light { sun, lamp }) = self.open_at(low + corner) {
                let weight = Vec3::select(corner.cmpeq(IVec3::ONE), share, 1.0 - share).element_product();
                sum += Vec3::new(sun.into(), lamp.into(), 1.0) * weight;
            }
        }
        sum.xy() / sum.z.max(f32::EPSILON)
    }

    /// The memory that it holds for itself.
    pub fn bytes(&self) -> usize {
        let own = if Arc::strong_count(&self.cells) == 1 { self.cells.len() } else { 0 };
        size_of::<Self>() + own + self.gloom.as_deref().map_or(0, size_of_val)
    }

    #[inline]
    fn open_at(&self, local: IVec3) -> Option<Light> {
        let cell = self.cells[Self::index(local)];
        (cell != Self::OPAQUE).then_some(Light { sun: cell & 15, lamp: cell >> 4 })
    }

    fn even(cell: u8) -> Self {
        Self { cells: vec![cell; PADDED.pow(3)].into(), gloom: None }
    }

    /// From planes of bits to a byte a cell.
    fn unpack(opaque: &[u64], sun: &Levels, lamps: &Levels) -> Self {
        /// A byte for each bit.
        static SPREAD: LazyLock<[u64; 256]> = LazyLock::new(|| {
            std::array::from_fn(|bits| (0..8).map(|bit| (bits as u64 >> bit & 1) << (8 * bit)).sum())
        });
        let spread = &*SPREAD;
        let (mut cells, mut gloom) = (Vec::with_capacity(PADDED.pow(3)), Box::new([[0; SIZE]; SIZE]));
        for (y, z) in (0..PADDED).flat_map(|y| (0..PADDED).map(move |z| (y, z))) {
            let walls = opaque[(y + MARGIN - 1) * WIDE + z + MARGIN - 1];
            let (mut eighths, mut dark) = ([0; PADDED.div_ceil(8)], !walls);
            let mut mark = |row: u64, bits: u8| {
                for (eighth, byte) in eighths.iter_mut().zip((row >> (MARGIN - 1)).to_le_bytes()) {
                    *eighth |= spread[usize::from(byte)] * u64::from(bits);
                }
            };
            mark(walls, Self::OPAQUE);
            for (bit, plane) in (0..).zip(sun).chain((4..).zip(lamps)) {
                let row = plane[y * WIDE + z + MARGIN - 1];
                mark(row, 1 << bit);
                dark &= !row;
            }
            cells.extend_from_slice(&eighths.map(u64::to_le_bytes).as_flattened()[..PADDED]);
            if let Some(row) =
                gloom.get_mut(y.wrapping_sub(1)).and_then(|layer| layer.get_mut(z.wrapping_sub(1)))
            {
                *row = (dark >> MARGIN) as u32;
            }
        }
        Self {
            cells: cells.into(),
            gloom: Some(gloom).filter(|gloom| gloom.as_flattened().iter().any(|&row| row != 0)),
        }
    }
}

/// The four bits of each cell's level, lowest first, for the layers that are kept; or no planes where all is dark.
type Levels = Vec<Vec<u64>>;

/// The cells that have nothing but open sky over them, if there are any.
fn beams(vicinity: &Vicinity, y: i32) -> Option<Vec<u64>> {
    let mut shadow = vicinity.shadow_from(y + 2);
    if shadow == [u64::MAX; WIDE] {
        return None;
    }
    let mut beams = vicinity.wide_rows(Sort::Shade, y, -(MARGIN as i32)..2 * CHUNK_SIZE, MARGIN);
    for layer in beams.as_chunks_mut::<WIDE>().0.iter_mut().rev() {
        for (row, shadow) in layer.iter_mut().zip(&mut shadow) {
            *shadow |= *row;
            *row = !*shadow;
        }
    }
    beams.truncate(WIDE * WIDE);
    beams[WIDE * (WIDE - 1)..].iter().any(|&row| row != 0).then_some(beams)
}

/// Spreads light from sources of given levels. After each step `lit` is the cells that have at least one level less.
fn flood(opaque: &[u64], sources: Vec<(Vec<u64>, u8)>) -> Levels {
    const KEPT: std::ops::Range<usize> = (MARGIN - 1) * WIDE..(MARGIN - 1 + PADDED) * WIDE;
    if sources.is_empty() {
        return Levels::new();
    }
    let (mut lit, mut next) = (vec![0_u64; WIDE * WIDE], vec![0; WIDE * WIDE]);
    let mut planes = vec![vec![0; KEPT.len()]; 4];
    for level in (1..=BRIGHTEST).rev() {
        // Only the layers from which this level can still reach the chunk. Light that runs off the end of one layer
        // into the next is too far out to.
        let slack = (usize::from(level) - 1) * WIDE;
        let rows = KEPT.start - slack..KEPT.end + slack;
        let (out, walls) = (&mut next[rows.clone()], &opaque[rows.clone()]);
        let [down, north, own, south, up] =
            [0, WIDE - 1, WIDE, WIDE + 1, 2 * WIDE].map(|step| &lit[rows.start + step - WIDE..][..out.len()]);
        for row in 0..out.len() {
            let round = own[row] << 1 | own[row] >> 1 | north[row] | south[row] | down[row] | up[row];
            out[row] = own[row] | round & !walls[row];
        }
        for (source, _) in sources.iter().filter(|source| source.1 == level) {
            next.iter_mut().zip(source).for_each(|(row, source)| *row |= source);
        }
        std::mem::swap(&mut lit, &mut next);
        // In a Gray code, each level differs from the one below by a single bit.
        planes[level.trailing_zeros() as usize]
            .iter_mut()
            .zip(&lit[KEPT])
            .for_each(|(bits, lit)| *bits ^= lit);
    }
    for bit in (0..3).rev() {
        let (lower, higher) = planes.split_at_mut(bit + 1);
        lower[bit].iter_mut().zip(&higher[0]).for_each(|(bits, higher)| *bits ^= higher);
    }
    planes
}

/// The chunks whose light may differ once the blocks in a box have changed: those near it, and those near the beams
/// that go down from it.
pub(crate) fn chunks_lit_by(world: &World, edit: BlockBox) -> impl Iterator<Item = ChunkPos> {
    let base = BlockBox::new(edit.min(), BlockPos(edit.max().0.with_y(edit.min().0.y)));
    let lowest = base.by_chunk().map(|(_, part)| lowest_beam(world, part)).min().unwrap_or(edit.min().0.y);
    let shaft = edit.union(BlockPos(edit.min().0.with_y(lowest)).into());
    shaft.grown(BRIGHTEST.into()).by_chunk().map(|(pos, _)| pos)
}

/// The height at which the last of the beams through a level patch of one chunk ends.
fn lowest_beam(world: &World, patch: BlockBox) -> i32 {
    let (low, high) = (patch.min().local().as_usizevec3(), patch.max().local().as_usizevec3());
    let mut beams = vec![u32::MAX >> (SIZE - 1 - high.x + low.x) << low.x; high.z - low.z + 1];
    let mut blocks = world.reader();
    let ends = |&y: &i32| {
        let at = BlockPos(patch.min().0.with_y(y));
        let shade = &blocks.chunk(at.chunk()).masks().rows(Sort::Shade)[at.local().y as usize][low.z..];
        beams.iter_mut().zip(shade).for_each(|(beam, shade)| *beam &= !shade);
        beams.iter().all(|&beam| beam == 0)
    };
    (WORLD.min().0.y..patch.min().0.y).rev().find(ends).unwrap_or(WORLD.min().0.y)
}
