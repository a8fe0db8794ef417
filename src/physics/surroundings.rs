//! A memory of the blocks round a cell, so that most spheres read none in most ticks.

use glam::{DVec3, IVec3, Vec3A};

use super::Body;
use super::blocks::{Feature, Sweep, feature, is_exposed, meet_block, planes_round};
use super::flow::Flow;
use super::shapes::Plane;
use super::tuning::BACK_OFF;
use crate::math::{BlockBox, BlockPos, ones};
use crate::world::{Block, Reader};

/// The cell itself, the six faces, and then the rest.
const AROUND: [IVec3; 27] = {
    let (mut steps, mut count, mut axes) = ([IVec3::ZERO; 27], 0, 0);
    while count < steps.len() {
        let mut index: i32 = 0;
        while index < 27 {
            let step = IVec3::new(index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1);
            if step.x.abs() + step.y.abs() + step.z.abs() == axes {
                steps[count] = step;
                count += 1;
            }
            index += 1;
        }
        axes += 1;
    }
    steps
};

/// No ball reaches more cells above or below that of its centre.
const SOUNDING: i32 = 2;

/// What a small sphere can touch from within one cell: those of the 26 blocks round it that show it a face, an
/// edge or a corner. It holds until the sphere leaves the cell or a block changes.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    /// The middle of the cell.
    middle: DVec3,
    /// A bit for each of [`AROUND`].
    exposed: u32,
    /// A bit for each cell with water in it, from [`SOUNDING`] below this one to as far above.
    wet: u8,
    /// The world's, when this was true.
    revision: u64,
}

impl Surroundings {
    /// Holds nothing.
    pub fn unknown() -> Self {
        Self { middle: DVec3::INFINITY, exposed: 0, wet: 0, revision: 0 }
    }

    /// Whether a point is well within the cell, and that is not a block.
    #[inline(always)]
    pub fn holds(&self, point: &DVec3) -> bool {
        self.offset_to(point).abs().cmplt(Vec3A::splat(0.5 - BACK_OFF as f32 / 2.0)).all()
            && self.exposed & 1 == 0
    }

    /// Brings itself up to date, and reports the same planes as [`planes_round`].
    #[inline(always)]
    pub fn planes(&mut self, blocks: &mut Reader, sweep: &Sweep, mut found: impl FnMut(Plane, Feature)) {
        if self.revision != blocks.revision() || !self.holds(&sweep.centre) {
            self.look_round(blocks, sweep);
        }
        let motion = sweep.motion;
        if motion.abs().cmpge(Vec3A::splat(1.0 - sweep.radius - sweep.margin)).any() {
            return planes_round(blocks, sweep)
                .into_iter()
                .for_each(|(plane, feature)| found(plane, feature));
        }
        for index in ones(self.exposed & !1) {
            let step = AROUND[index];
            let plane = if index <= 6 {
                let normal = -step.as_vec3a();
                let gap = normal.dot(self.offset_to(&sweep.centre)) + 0.5 - sweep.radius;
                (gap + normal.dot(motion).min(0.0) <= sweep.margin).then_some(Plane { normal, gap })
            } else {
                self.edge_plane(step, sweep)
            };
            if let Some(plane) = plane {
                found(plane, feature(self.cell().offset(step), -step));
            }
        }
    }

    /// What water does to the sphere that it was last brought up to date for.
    #[inline(always)]
    pub fn flow(&self, body: &Body) -> Flow {
        if self.wet == 0 {
            return Flow::default();
        }
        let is_water = |cell: BlockPos| self.wet >> (cell.0.y - self.cell().0.y + SOUNDING) & 1 != 0;
        Flow::of_water(body.position, body.radius, body.velocity, is_water)
    }

    #[inline(always)]
    fn offset_to(&self, point: &DVec3) -> Vec3A {
        (point - self.middle).as_vec3a()
    }

    #[inline(always)]
    fn cell(&self) -> BlockPos {
        BlockPos((self.middle - 0.5).as_ivec3())
    }

    #[inline(never)]
    fn edge_plane(&self, step: IVec3, sweep: &Sweep) -> Option<Plane> {
        meet_block(self.cell().offset(step), sweep).map(|(plane, _)| plane)
    }

    #[inline(never)]
    fn look_round(&mut self, blocks: &mut Reader, sweep: &Sweep) {
        let cell = BlockPos::containing(sweep.centre);
        let mut exposed = 0;
        if blocks.any_solid(BlockBox::from(cell).grown(1)) {
            for (index, &step) in AROUND.iter().enumerate() {
                exposed |= u32::from(
                    blocks.is_solid(cell.offset(step)) && is_exposed(blocks, cell.offset(step), -step),
                ) << index;
            }
        }
        let mut is_water = |up: i32| u8::from(blocks.block(cell.offset(IVec3::Y * up)) == Block::WATER);
        let wet = (-SOUNDING..=SOUNDING).map(|up| is_water(up) << (up + SOUNDING)).sum();
        *self = Self { middle: cell.bounds().centre(), exposed, wet, revision: blocks.revision() };
    }
}
