//! The noise for one column of chunks and its margin. It is sampled on a coarse lattice and interpolated. All columns
//! share that lattice, so neighbours agree to the last bit. A post is one vertical line of the lattice.

use glam::{IVec2, IVec3, Vec2, Vec4};

use super::height_field::{GroundSample, NoiseSample, WATER_LEVEL};
use super::{HEIGHTS, Wilds, flora};
use crate::math::{CHUNK_SIZE, smoothstep};
use crate::world::Block;

/// The spacing of the lattice, in metres. It reaches `MARGIN` beyond the column.
const STEP: i32 = 4;
const MARGIN: i32 = 8;
const POSTS: i32 = (CHUNK_SIZE + 2 * MARGIN) / STEP + 1;
/// The ground is worked out this far beyond the column, to find the root and the slope for each tree that reaches in.
const BORDER: i32 = flora::REACH + 1;
const WIDTH: i32 = CHUNK_SIZE + 2 * BORDER;
/// A tunnel runs where two octaves together are within this distance of zero. A cavern opens where a third is over
/// `CAVERN`.
const TUNNEL: f32 = 0.105;
const CAVERN: f32 = 0.52;

pub struct ColumnNoise {
    /// The column's lowest corner.
    corner: IVec2,
    grounds: Vec<GroundSample>,
    /// The 3D noise at each post, from the bottom up. The four values are two for tunnels, one for caverns and one for
    /// crags.
    depths: Vec<Vec4>,
    levels: usize,
}

/// What a cell of the ground is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CellKind {
    /// The cell is above the ground, or under an overhang.
    Open,
    Cave,
    Rock(Block),
}

/// The ground at one x and z, from the bottom of the terrain to its top.
pub struct GroundProfile {
    pub ground: GroundSample,
    /// The slope of the surface, as rise over run.
    pub slope: f32,
    /// Every cell is open from this height up.
    pub top: i32,
    /// Caves keep out of these heights, so that they never open into water.
    dam: std::ops::Range<i32>,
    depths: Vec<Vec4>,
}

impl ColumnNoise {
    pub fn new(wilds: &Wilds, column: IVec2) -> Self {
        let corner = column * CHUNK_SIZE;
        let posts = || square(POSTS).map(|post| corner - MARGIN + post * STEP);
        let signals: Vec<NoiseSample> = posts().map(|post| wilds.height_field.signals(post)).collect();
        let ground = |local: IVec2| {
            wilds.height_field.ground(between(local, |post| signals[post], NoiseSample::lerp), corner + local)
        };
        let grounds: Vec<GroundSample> = square(WIDTH).map(|cell| ground(cell - BORDER)).collect();

        let levels = grounds.iter().map(|ground| levels_below(top(ground))).max().unwrap_or_default();
        let [first, second, cavern, crag] = &wilds.hollows;
        let sample = |post: IVec2, level: usize| {
            let point = IVec3::new(post.x, HEIGHTS.start + level as i32 * STEP, post.y).as_dvec3();
            Vec4::new(
                first.within(point, 1.7),
                second.within(point, 1.7),
                cavern.within(point, 2.4),
                crag.within(point, 2.0),
            )
        };
        let depths = posts().flat_map(|post| (0..levels).map(move |level| sample(post, level))).collect();
        Self { corner, grounds, depths, levels }
    }

    /// The profile at a position, which must be in the column or within a tree's reach of it.
    pub fn profile_at(&self, at: IVec2) -> GroundProfile {
        let local = at - self.corner;
        let cell = ((local.y + BORDER) * WIDTH + local.x + BORDER) as usize;
        let (ground, row) = (self.grounds[cell], WIDTH as usize);
        let round = [cell - 1, cell + 1, cell - row, cell + row].map(|cell| self.grounds[cell].height);
        let lowest = round.into_iter().fold(ground.height, f32::min);
        let level = |level: usize| between(local, |post| self.depths[post * self.levels + level], Vec4::lerp);
        GroundProfile {
            ground,
            slope: Vec2::new(round[1] - round[0], round[3] - round[2]).length() / 2.0,
            top: top(&ground),
            dam: lowest as i32 - 3..if lowest < WATER_LEVEL as f32 + 1.0 { WATER_LEVEL } else { i32::MIN },
            depths: (0..levels_below(top(&ground))).map(level).collect(),
        }
    }
}

impl GroundProfile {
    /// What the cell at a height is. The height must be below the top.
    #[inline]
    pub fn cell_kind(&self, y: i32) -> CellKind {
        let above_floor = y - HEIGHTS.start;
        let level = (above_floor / STEP) as usize;
        let share = (above_floor % STEP) as f32 / STEP as f32;
        let [first, second, cavern, crag] = self.depths[level].lerp(self.depths[level + 1], share).to_array();
        let depth = self.ground.height + self.ground.crag * crag - (y as f32 + 0.5);
        if depth <= 0.0 {
            return CellKind::Open;
        }
        let off_course = first * first + second * second;
        if (off_course < TUNNEL * TUNNEL || cavern > CAVERN) && !self.dam.contains(&y) {
            // Caves pinch out towards their roof and towards the floor of the terrain.
            let room = smoothstep(0.0, 5.0, (depth - self.ground.roof).min(above_floor as f32 - 2.0));
            let hall = room * smoothstep(10.0, 26.0, depth);
            if off_course < TUNNEL * TUNNEL * room || cavern > 1.0 - (1.0 - CAVERN) * hall {
                return CellKind::Cave;
            }
        }
        CellKind::Rock(match (depth > 8.0, cavern, crag) {
            (true, ..-0.5, _) => Block::GRANITE,
            (true, 0.3.., 0.66..) => Block::CRYSTAL,
            (true, _, ..-0.7) => Block::COAL,
            _ => Block::STONE,
        })
    }

    /// The height of the highest cell that is not open, and whether that cell is rock.
    pub fn surface(&self) -> (i32, bool) {
        let mut cells = (HEIGHTS.start..self.top).rev().map(|y| (y, self.cell_kind(y)));
        cells
            .find(|&(_, cell_kind)| cell_kind != CellKind::Open)
            .map_or((HEIGHTS.start, false), |(y, cell_kind)| (y, cell_kind != CellKind::Cave))
    }
}

/// How many levels of the lattice it takes to enclose all the cells below a height.
fn levels_below(top: i32) -> usize {
    ((top - HEIGHTS.start) / STEP + 2) as usize
}

fn top(ground: &GroundSample) -> i32 {
    (ground.height + ground.crag).ceil() as i32
}

/// Each cell of a square, in rows.
pub fn square(side: i32) -> impl Iterator<Item = IVec2> {
    (0..side * side).map(move |cell| IVec2::new(cell % side, cell / side))
}

/// Interpolates between the four posts round a position, which is relative to the column's corner.
#[inline]
fn between<T: Copy>(local: IVec2, value: impl Fn(usize) -> T, lerp: impl Fn(T, T, f32) -> T) -> T {
    let cell = (local + MARGIN) / STEP;
    let share = ((local + MARGIN) % STEP).as_vec2() / STEP as f32;
    let row = |z: i32| {
        let post = (z * POSTS + cell.x) as usize;
        lerp(value(post), value(post + 1), share.x)
    };
    lerp(row(cell.y), row(cell.y + 1), share.y)
}
