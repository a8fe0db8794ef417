//! Sunlight and lamp light.
//!
//! A cell with no shade over it has the sun at level 15, and a lamp has its own level. From there light loses a
//! level for each step through cells that are not opaque, and crosses no face that a shape closes. It reaches at most
//! 14 cells, so a chunk's light is a pure function of the blocks near it and the shade above those. It is flooded 64
//! cells at a time in rows of bits, which is quick enough to do again for the few chunks that an edit can reach.

use std::sync::{Arc, LazyLock};

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use super::barriers::{Barriers, wide_cells, wide_place};
use super::{
    Appearance, BitRows, Block, BlockShape, Chunk, DIRECTIONS, MaskKind, Neighbourhood, WORLD,
    direction_index,
};
use crate::math::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos};

const SIZE: usize = CHUNK_SIZE as usize;
const MARGIN: usize = Neighbourhood::MARGIN;
/// `WIDE` is the side of the cube that is flooded. `PADDED` is the side of the cube that is kept, which is the chunk
/// and a border of one cell.
const WIDE: usize = SIZE + 2 * MARGIN;
const PADDED: usize = SIZE + 2;
const BRIGHTEST: u8 = 15;

/// How blocks give light and stop it.
impl Block {
    /// The level of lamp light in its own cell, or 0 if it gives none.
    pub(crate) fn glow(self) -> u8 {
        match self.appearance() {
            Appearance::Bright if self.is_idle() => 0,
            Appearance::Bright if self.is_cube() => BRIGHTEST,
            Appearance::Bright | Appearance::Flame => BRIGHTEST - 1,
            Appearance::Dim => 10,
            _ => 0,
        }
    }

    /// Whether its own surface is drawn bright, as that of a lit lamp or of embers is.
    #[inline]
    pub(crate) fn shines(self) -> bool {
        matches!(self.appearance(), Appearance::Bright | Appearance::Dim) && !self.is_idle()
    }

    /// Whether it is a shape that covers the whole floor or the whole ceiling of its cell.
    pub(crate) fn is_roofing(self) -> bool {
        use BlockShape::{Carpet, Slab, Slope, Stairs};
        self.is_ramp() || matches!(self.shape(), Slab | Stairs | Slope | Carpet)
    }

    /// Whether it is roofing that cannot be seen through.
    pub(crate) fn stops_light(self) -> bool {
        self.is_roofing() && !matches!(self.appearance(), Appearance::Leafy | Appearance::Glassy)
    }
}

/// The levels of light in a cell, each from 0 to 15. Both are 0 inside an opaque block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Light {
    /// How much of the sky's light reaches it, whatever the time of day.
    pub sun: u8,
    /// The light of lamps, lanterns, torches and embers.
    pub lamp: u8,
}

/// The light in a chunk and in the cells that touch it.
#[derive(Clone, PartialEq)]
pub(crate) struct ChunkLight {
    /// A byte for each cell, ordered by y, z and x. It has the sun's level in its low four bits and the lamps' in its
    /// high four, or else it is [`Self::OPAQUE`].
    cells: Arc<[u8]>,
    /// The chunk's open cells that have no light at all, if there are any.
    pub unlit: Option<Box<BitRows>>,
    /// See [`Barriers::by_cell`].
    barriers: Option<Box<[u8]>>,
}

static OPEN_SKY: LazyLock<ChunkLight> = LazyLock::new(|| ChunkLight::even(BRIGHTEST));
static SOLID: LazyLock<ChunkLight> = LazyLock::new(|| ChunkLight::even(ChunkLight::OPAQUE));

impl ChunkLight {
    /// The byte of an opaque cell. No open cell has it, since only a whole lamp has lamp light of level 15.
    pub const OPAQUE: u8 = 0xff;
    pub const CELLS: usize = PADDED.pow(3);
    /// The step in [`Self::cells`] from one cell to the next along each axis.
    pub const STRIDES: [usize; 3] = [1, PADDED * PADDED, PADDED];

    /// Lights the chunk at height `y` in the middle column of a neighbourhood.
    pub fn new(neighbourhood: &Neighbourhood, y: i32) -> Self {
        if neighbourhood.round(y).all(|chunk| chunk.uniform().is_some_and(Block::is_opaque)) {
            return SOLID.clone();
        }
        if neighbourhood.round(y).all(|chunk| chunk.uniform() == Some(Block::AIR))
            && neighbourhood.shadow_from(y) == [0; WIDE]
        {
            return OPEN_SKY.clone();
        }
        let rows = |kind: MaskKind| {
            neighbourhood.wide_rows(kind, y, -(MARGIN as i32)..(SIZE + MARGIN) as i32, MARGIN)
        };
        let opaque = rows(MaskKind::Opaque);
        let roofing: Option<Vec<u64>> = neighbourhood.has_round(MaskKind::Shaped, y).then(|| {
            rows(MaskKind::Shaped).iter().zip(rows(MaskKind::Shade)).map(|(row, shade)| row & shade).collect()
        });
        let barriers = roofing.as_ref().map(|roofing| Barriers::new(neighbourhood, y, roofing));
        let mut beams = beams(neighbourhood, y);
        if let (Some(beams), Some(roofing), Some(barriers)) = (&mut beams, &roofing, &barriers) {
            land_on_roofing(beams, roofing, barriers);
        }
        let sources = if neighbourhood.has_round(MaskKind::Glowing, y) {
            lamps(neighbourhood, y, &rows(MaskKind::Glowing))
        } else {
            Vec::new()
        };
        let sun =
            flood(&opaque, barriers.as_ref(), beams.map(|beams| (beams, BRIGHTEST)).into_iter().collect());
        let lamps = flood(&opaque, barriers.as_ref(), sources);
        let barriers = barriers.and_then(|barriers| barriers.by_cell());
        let light = Self { barriers, ..Self::unpack(&opaque, &sun, &lamps) };
        if light == *OPEN_SKY { OPEN_SKY.clone() } else { light }
    }

    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.cells
    }

    /// The index of a cell in [`Self::cells`]. Each coordinate is from −1 to 32.
    #[inline]
    pub fn index(local: IVec3) -> usize {
        (local + 1).as_usizevec3().dot(Self::STRIDES.into())
    }

    #[inline]
    pub fn at(&self, local: IVec3) -> Light {
        self.open_at(local).unwrap_or_default()
    }

    /// Whether light can step from a cell to the next one in a direction.
    #[inline]
    pub fn passes(&self, local: IVec3, way: IVec3) -> bool {
        self.cells[Self::index(local + way)] != Self::OPAQUE && !self.is_closed(local, way)
    }

    /// The levels of sunlight and lamp light at a point of the chunk, interpolated from the open cells round it. A cell
    /// beyond a barrier is left out.
    pub fn blended(&self, point: Vec3) -> Vec2 {
        let (own, low) = (point.as_ivec3(), (point + 0.5).as_ivec3() - 1);
        let share = point - 0.5 - low.as_vec3();
        let mut sum = Vec3::ZERO;
        for corner in (0..8).map(|corner| IVec3::new(corner, corner >> 1, corner >> 2) & 1) {
            let mut steps = IVec3::AXES.into_iter().map(|axis| (low + corner - own) * axis);
            let is_cut_off = |way: IVec3| {
                way != IVec3::ZERO && (self.is_closed(own, way) || self.is_closed(low + corner, -way))
            };
            if let Some(Light { sun, lamp }) = self.open_at(low + corner).filter(|_| !steps.any(is_cut_off)) {
                let weight = Vec3::select(corner.cmpeq(IVec3::ONE), share, 1.0 - share).element_product();
                sum += Vec3::new(sun.into(), lamp.into(), 1.0) * weight;
            }
        }
        sum.xy() / sum.z.max(f32::EPSILON)
    }

    /// The memory that it holds and does not share, in bytes.
    pub fn bytes(&self) -> usize {
        let own = if Arc::strong_count(&self.cells) == 1 { self.cells.len() } else { 0 };
        let barriers = self.barriers.as_deref().map_or(0, size_of_val);
        size_of::<Self>() + own + self.unlit.as_deref().map_or(0, size_of_val) + barriers
    }

    #[inline]
    fn is_closed(&self, local: IVec3, way: IVec3) -> bool {
        self.barriers
            .as_ref()
            .is_some_and(|barriers| barriers[Self::index(local)] >> direction_index(way) & 1 != 0)
    }

    /// The light in a cell, unless it is opaque.
    #[inline]
    pub fn open_at(&self, local: IVec3) -> Option<Light> {
        let cell = self.cells[Self::index(local)];
        (cell != Self::OPAQUE).then_some(Light { sun: cell & 15, lamp: cell >> 4 })
    }

    fn even(cell: u8) -> Self {
        Self { cells: vec![cell; Self::CELLS].into(), unlit: None, barriers: None }
    }

    /// Converts planes of bits into a byte for each cell.
    fn unpack(opaque: &[u64], sun: &BitPlanes, lamps: &BitPlanes) -> Self {
        /// This table spreads each of eight bits into a byte of its own.
        static SPREAD: LazyLock<[u64; 256]> = LazyLock::new(|| {
            std::array::from_fn(|bits| (0..8).map(|bit| (bits as u64 >> bit & 1) << (8 * bit)).sum())
        });
        let spread = &*SPREAD;
        let mut cells = Vec::with_capacity(Self::CELLS);
        let mut unlit = Box::new([[0; SIZE]; SIZE]);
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
                unlit.get_mut(y.wrapping_sub(1)).and_then(|layer| layer.get_mut(z.wrapping_sub(1)))
            {
                *row = (dark >> MARGIN) as u32;
            }
        }
        Self {
            cells: cells.into(),
            unlit: Some(unlit).filter(|unlit| unlit.as_flattened().iter().any(|&row| row != 0)),
            barriers: None,
        }
    }
}

/// Four planes, one for each bit of a cell's level, lowest first. They cover the layers that are kept. Where there is
/// no light at all, there are no planes.
type BitPlanes = Vec<Vec<u64>>;

/// The cells in direct sunlight, which have nothing but open sky over them, or none if there are no such cells.
fn beams(neighbourhood: &Neighbourhood, y: i32) -> Option<Vec<u64>> {
    let mut shadow = neighbourhood.shadow_from(y + 2);
    if shadow == [u64::MAX; WIDE] {
        return None;
    }
    let mut beams = neighbourhood.wide_rows(MaskKind::Shade, y, -(MARGIN as i32)..2 * CHUNK_SIZE, MARGIN);
    for layer in beams.as_chunks_mut::<WIDE>().0.iter_mut().rev() {
        for (row, shadow) in layer.iter_mut().zip(&mut shadow) {
            *shadow |= *row;
            *row = !*shadow;
        }
    }
    beams.truncate(WIDE * WIDE);
    beams[WIDE * (WIDE - 1)..].iter().any(|&row| row != 0).then_some(beams)
}

/// Lets each beam go one cell farther, into roofing whose top is open, so that a slab or a step is in full sun.
fn land_on_roofing(beams: &mut [u64], roofing: &[u64], barriers: &Barriers) {
    for row in 0..beams.len() - WIDE {
        beams[row] |= beams[row + WIDE] & roofing[row] & !barriers.rows[1][row];
    }
}

/// Sorts the glowing cells by their levels.
fn lamps(neighbourhood: &Neighbourhood, y: i32, glowing: &[u64]) -> Vec<(Vec<u64>, u8)> {
    let mut by_level = [const { Vec::new() }; BRIGHTEST as usize + 1];
    let mut add = |cell: IVec3, level: u8| {
        if let Some((row, bit)) = wide_place(cell) {
            by_level[usize::from(level)].resize(WIDE * WIDE, 0);
            by_level[usize::from(level)][row] |= bit;
        }
    };
    for cell in wide_cells(glowing) {
        let block = neighbourhood.block(y, cell);
        add(cell, block.glow());
        // Glowing roofing also shines from the faces that it closes, into any neighbour that has nothing in the way.
        for next in DIRECTIONS.iter().filter(|_| block.stops_light()).map(|way| cell + way) {
            let neighbour = neighbourhood.block(y, next);
            if !neighbour.is_opaque() && !neighbour.stops_light() {
                add(next, block.glow() - 1);
            }
        }
    }
    by_level.into_iter().zip(0..).filter(|(cells, _)| !cells.is_empty()).collect()
}

/// Spreads light from sets of cells that each have a level. It works down through the levels, and after each step `lit`
/// holds the cells that have at least that level.
fn flood(opaque: &[u64], barriers: Option<&Barriers>, sources: Vec<(Vec<u64>, u8)>) -> BitPlanes {
    const KEPT: std::ops::Range<usize> = (MARGIN - 1) * WIDE..(MARGIN - 1 + PADDED) * WIDE;
    if sources.is_empty() {
        return BitPlanes::new();
    }
    let (mut lit, mut next) = (vec![0_u64; WIDE * WIDE], vec![0; WIDE * WIDE]);
    let mut planes = vec![vec![0; KEPT.len()]; 4];
    for level in (1..=BRIGHTEST).rev() {
        // Only the layers from which this level can still reach the chunk are flooded. Light that runs off the end of
        // one layer into the next is too far out to reach the chunk.
        let slack = (usize::from(level) - 1) * WIDE;
        let rows = KEPT.start - slack..KEPT.end + slack;
        let (out, walls) = (&mut next[rows.clone()], &opaque[rows.clone()]);
        let [down, north, own, south, up] =
            [0, WIDE - 1, WIDE, WIDE + 1, 2 * WIDE].map(|step| &lit[rows.start + step - WIDE..][..out.len()]);
        if let Some(Barriers { rows: [x, y, z] }) = barriers {
            for (row, at) in rows.enumerate() {
                let sideways = (own[row] & !x[at]) << 1 | own[row] >> 1 & !x[at];
                let lengthways = north[row] & !z[at - 1] | south[row] & !z[at];
                let upright = down[row] & !y[at - WIDE] | up[row] & !y[at];
                out[row] = own[row] | (sideways | lengthways | upright) & !walls[row];
            }
        } else {
            for row in 0..out.len() {
                let round = own[row] << 1 | own[row] >> 1 | north[row] | south[row] | down[row] | up[row];
                out[row] = own[row] | round & !walls[row];
            }
        }
        for (source, _) in sources.iter().filter(|source| source.1 == level) {
            next.iter_mut().zip(source).for_each(|(row, source)| *row |= source);
        }
        std::mem::swap(&mut lit, &mut next);
        // The planes count in a Gray code, in which each level flips a single bit. They are turned into binary below.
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

/// The chunks whose light may differ once the blocks in a box have changed. They are those near the box, and those near
/// the beams of sunlight that go down from it.
pub(crate) fn chunks_lit_by(
    edit: BlockBox,
    mut chunks: impl FnMut(ChunkPos) -> Arc<Chunk>,
) -> impl Iterator<Item = ChunkPos> {
    let base = BlockBox::new(edit.min(), BlockPos(edit.max().0.with_y(edit.min().0.y)));
    let lowest =
        base.by_chunk().map(|(_, part)| lowest_beam(&mut chunks, part)).min().unwrap_or(edit.min().0.y);
    let shaft = edit.union(BlockPos(edit.min().0.with_y(lowest)).into());
    // The extra cell is for stairs beside the box, which may have turned a corner.
    shaft.grown(i32::from(BRIGHTEST) + 1).by_chunk().map(|(pos, _)| pos)
}

/// The lowest height that a beam of sunlight could reach below a level patch of one chunk.
fn lowest_beam(mut chunks: impl FnMut(ChunkPos) -> Arc<Chunk>, patch: BlockBox) -> i32 {
    let low = patch.min().local().as_usizevec3();
    let high = patch.max().local().as_usizevec3();
    let mut beams = vec![u32::MAX >> (SIZE - 1 - high.x + low.x) << low.x; high.z - low.z + 1];
    let ends = |&y: &i32| {
        let at = BlockPos(patch.min().0.with_y(y));
        let chunk = chunks(at.chunk());
        let shade = &chunk.masks().rows(MaskKind::Shade)[at.local().y as usize][low.z..];
        beams.iter_mut().zip(shade).for_each(|(beam, shade)| *beam &= !shade);
        beams.iter().all(|&beam| beam == 0)
    };
    (WORLD.min().0.y..patch.min().0.y).rev().find(ends).unwrap_or(WORLD.min().0.y)
}
