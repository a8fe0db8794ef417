//! Occlusion culling by the lie of the land. A software driver spends most of a frame on small faces, and about half of
//! those are behind a hill or just outside the picture.
//!
//! The map is divided into plots, each with a floor under which nothing can be seen. A sweep outwards from the eye keeps
//! the skyline of those floors, and so finds the height under which all is hidden on each plot.

use std::ops::Range;

use glam::{IVec2, IVec3, Vec2, Vec2Swizzles, Vec3Swizzles};

use crate::math::{BlockPos, CHUNK_SIZE, ChunkPos, Frustum};
use crate::meshing::{Quad, position};
use crate::world::{BitRows, Block, Chunk, MaskKind, WORLD};

/// The side of a plot, in metres, and the plots along the side of a column.
const PLOT: i32 = 4;
const PLOTS: usize = (CHUNK_SIZE / PLOT) as usize;
/// The skyline is kept in this many sectors for each quarter of the compass.
const SECTORS: usize = 256;

/// A height for each plot of a column, by z and then x.
pub type PlotHeights = [[i16; PLOTS]; PLOTS];

/// Finds the floor of each plot of a column, which is the lowest cell there that can be seen through. The chunks come from the
/// bottom up, each with any cells that count as blocked although they are open.
pub fn floors<'c>(chunks: impl Iterator<Item = (&'c Chunk, Option<&'c BitRows>)>) -> PlotHeights {
    let mut floors = [[i16::MAX; PLOTS]; PLOTS];
    for ((chunk, blocked), bottom) in chunks.zip((WORLD.min().0.y..).step_by(CHUNK_SIZE as usize)) {
        if chunk.uniform().is_some_and(Block::is_opaque) {
            continue;
        }
        for (y, rows) in chunk.masks().rows(MaskKind::Opaque).iter().enumerate() {
            for (z, floors) in floors.iter_mut().enumerate() {
                let open = |z: usize| !(rows[z] | blocked.map_or(0, |blocked| blocked[y][z]));
                let open = (0..PLOT as usize).fold(0, |all, row| all | open(z * PLOT as usize + row));
                for (floor, x) in floors.iter_mut().zip((0..).step_by(PLOT as usize)) {
                    if open >> x & ((1 << PLOT) - 1) != 0 {
                        *floor = (*floor).min((bottom + y as i32) as i16);
                    }
                }
            }
        }
        if !floors.as_flattened().contains(&i16::MAX) {
            break;
        }
    }
    floors.map(|row| row.map(|floor| floor.min(WORLD.max().0.y as i16)))
}

/// The plots that a quad stands on, and the height of its top within its chunk.
#[derive(Clone, Copy)]
pub struct QuadSpan {
    x: [u8; 2],
    z: [u8; 2],
    top: u8,
}

impl QuadSpan {
    pub fn of(quad: &Quad) -> Self {
        let [first, opposite] = [quad[0], quad[2]].map(position);
        let (low, high) = (first.min(opposite), first.max(opposite));
        // All the vertices of a plant are at its foot, and it is up to three blocks tall.
        let top = high.y + if low == high { 3 } else { 0 };
        let [from, to] = [low, low.max(high - 1)].map(|at| (at / PLOT).min(IVec3::splat(PLOTS as i32 - 1)));
        Self { x: [from.x as u8, to.x as u8], z: [from.z as u8, to.z as u8], top: top as u8 }
    }
}

/// The height at or under which nothing shows, on each plot round the eye.
pub struct Viewshed {
    /// The first plot of the square that it covers, and the plots along its side.
    corner: IVec2,
    side: i32,
    hidden: Vec<i16>,
}

impl Viewshed {
    /// `floors_of` gives the floors of a column, if it may hide anything.
    pub fn new<'f>(view: &Frustum, reach: f64, floors_of: impl Fn(IVec2) -> Option<&'f PlotHeights>) -> Self {
        let home = BlockPos::containing(view.eye).0.xz().div_euclid(IVec2::splat(PLOT));
        let span = reach as i32 / PLOT + 1;
        let side = 2 * span + 1;
        let mut viewshed = Self { corner: home - span, side, hidden: vec![i16::MAX; (side * side) as usize] };
        for quarter in [IVec2::ONE, IVec2::NEG_ONE, IVec2::new(1, -1), IVec2::new(-1, 1)] {
            let mut skyline = Skyline([f32::NEG_INFINITY; SECTORS]);
            // Along any line of sight both steps only grow, so a plot comes after all that can hide it.
            for step in (0..=span).flat_map(|z| (0..=span).map(move |x| IVec2::new(x, z))) {
                let plot = home + step * quarter;
                let ends = [plot, plot + 1].map(|end| ((end * PLOT).as_dvec2() - view.eye.xz()).as_vec2());
                let mirrored = ends.map(|end| (end * quarter.as_vec2()).max(Vec2::splat(1e-3)));
                let (near, far) = (mirrored[0].min(mirrored[1]), mirrored[0].max(mirrored[1]));
                let Some(lowest) = view.lowest_seen(ends).filter(|_| f64::from(near.length()) < reach) else {
                    continue;
                };
                let hidden = view.eye.y + f64::from(skyline.shadow_on(near, far).max(lowest));
                let index = viewshed.index(plot);
                viewshed.hidden[index] = viewshed.hidden[index].min((hidden.ceil() - 1.0) as i16);

                let size = IVec2::splat(PLOTS as i32);
                if let Some(floors) = floors_of(plot.div_euclid(size)) {
                    let within = plot.rem_euclid(size).as_usizevec2();
                    skyline.raise(near, far, (f64::from(floors[within.y][within.x]) - view.eye.y) as f32);
                }
            }
        }
        viewshed
    }

    fn index(&self, plot: IVec2) -> usize {
        let within = (plot - self.corner).clamp(IVec2::ZERO, IVec2::splat(self.side - 1));
        (within.y * self.side + within.x) as usize
    }

    /// What it says of one chunk.
    pub fn sieve(&self, pos: ChunkPos) -> QuadSieve {
        let (first, bottom) = (pos.0.xz() * PLOTS as i32, pos.origin().0.y as i16);
        let hidden = |x: usize, z: usize| self.hidden[self.index(first + IVec2::new(x as i32, z as i32))];
        QuadSieve(std::array::from_fn(|z| std::array::from_fn(|x| hidden(x, z).saturating_sub(bottom))))
    }
}

/// The steepest slope that is blocked in each sector of one quarter of the compass. A place is given by its distances from the
/// eye along both axes, and a slope is its height over their sum, which grows evenly along a line of sight.
struct Skyline([f32; SECTORS]);

impl Skyline {
    /// Where the two outer corners of a plot lie, counted in sectors.
    fn sectors(near: Vec2, far: Vec2) -> [f32; 2] {
        [near.y / (far.x + near.y), far.y / (near.x + far.y)].map(|share| share * SECTORS as f32)
    }

    /// The height over the eye under which the skyline hides all of a plot.
    fn shadow_on(&self, near: Vec2, far: Vec2) -> f32 {
        let [first, last] = Self::sectors(near, far).map(|sector| (sector as usize).min(SECTORS - 1));
        let slope = self.0[first..=last].iter().copied().fold(f32::INFINITY, f32::min);
        slope * if slope > 0.0 { near.element_sum() } else { far.element_sum() }
    }

    /// Adds a plot whose floor is at a height over the eye. Every line of sight that crosses the plot is in it at some point
    /// before the farther of its outer corners, and at some point after the nearer.
    fn raise(&mut self, near: Vec2, far: Vec2, height: f32) {
        let ([first, last], outer) = (Self::sectors(near, far), near + far.yx());
        let slope = height / if height > 0.0 { outer.max_element() } else { outer.min_element() };
        let covered = self.0.get_mut(first.ceil() as usize..last as usize).unwrap_or_default();
        covered.iter_mut().for_each(|blocked| *blocked = blocked.max(slope));
    }
}

/// Picks out those of a chunk's quads that may show.
pub struct QuadSieve(PlotHeights);

impl QuadSieve {
    /// Calls `keep` with each run of them in a range.
    pub fn sift(&self, spans: &[QuadSpan], quads: Range<u32>, mut keep: impl FnMut(Range<u32>)) {
        let shows = |quad: u32| {
            let QuadSpan { x, z, top } = spans[quad as usize];
            let rows = &self.0[z[0].into()..=z[1].into()];
            rows.iter().any(|row| row[x[0].into()..=x[1].into()].iter().any(|&hidden| hidden < top.into()))
        };
        let mut start = quads.start;
        for hidden in quads.clone().filter(|&quad| !shows(quad)).chain([quads.end]) {
            if start < hidden {
                keep(start..hidden);
            }
            start = hidden + 1;
        }
    }
}
