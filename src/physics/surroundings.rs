//! A memory of the blocks round a cell, so that most spheres read none in most ticks.

use glam::{DVec3, IVec3, Vec3A};

use super::Body;
use super::blocks::{Sweep, Wall, feature, is_exposed, meet_block, walls_round};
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

/// What a small sphere can touch from within one cell: those of the 26 blocks round it that show it a face, an
/// edge or a corner. It holds until the sphere leaves the cell or a block changes.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    /// The middle of the cell.
    middle: DVec3,
    /// A bit for each of [`AROUND`].
    exposed: u32,
    /// Whether all of them are plain cubes, or nothing.
    is_plain: bool,
    /// Whether water, wind or a block that acts may reach a ball here, once that has been asked.
    has_flow: Option<bool>,
    /// The world's, when this was true.
    revision: u64,
}

impl Surroundings {
    /// Holds nothing.
    pub fn unknown() -> Self {
        Self { middle: DVec3::INFINITY, exposed: 0, is_plain: true, has_flow: None, revision: 0 }
    }

    /// Whether a point is well within the cell, and that is not a block.
    #[inline(always)]
    pub fn holds(&self, point: &DVec3) -> bool {
        self.is_about(point) && self.exposed & 1 == 0
    }

    /// Brings itself up to date, and reports the same planes as [`walls_round`].
    #[inline(always)]
    pub fn walls(&mut self, blocks: &mut Reader, sweep: &Sweep, mut found: impl FnMut(Wall)) {
        if self.revision != blocks.revision() || !self.is_about(&sweep.centre) {
            self.look_round(blocks, sweep);
        }
        let motion = sweep.motion;
        if !self.is_plain || motion.abs().cmpge(Vec3A::splat(1.0 - sweep.radius - sweep.margin)).any() {
            return walls_round(blocks, sweep).into_iter().for_each(found);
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
                found(Wall { plane, feature: feature(self.cell().offset(step), -step), block: Block::STONE });
            }
        }
    }

    /// On the ball that it was last brought up to date for, if any can reach it.
    #[inline(always)]
    pub fn flow(&mut self, body: &Body, blocks: &mut Reader) -> Option<Flow> {
        if self.has_flow.is_none() {
            self.has_flow = Some(Flow::reaches(self.cell(), blocks));
        }
        (self.has_flow == Some(true))
            .then(|| Flow::on(body.position, body.radius, body.velocity.into(), blocks))
    }

    #[inline(always)]
    fn is_about(&self, point: &DVec3) -> bool {
        self.offset_to(point).abs().cmplt(Vec3A::splat(0.5 - BACK_OFF as f32 / 2.0)).all()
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
        meet_block(self.cell().offset(step), sweep).map(|(plane, ..)| plane)
    }

    #[inline(never)]
    fn look_round(&mut self, blocks: &mut Reader, sweep: &Sweep) {
        let cell = BlockPos::containing(sweep.centre);
        let (round, mut exposed, mut is_plain) = (BlockBox::from(cell).grown(1), 0, true);
        if blocks.any_solid(round) {
            is_plain = !blocks.any(round, Block::acts);
            for (index, &step) in AROUND.iter().enumerate() {
                exposed |= u32::from(
                    blocks.is_solid(cell.offset(step)) && is_exposed(blocks, cell.offset(step), -step),
                ) << index;
            }
        }
        *self = Self {
            middle: cell.bounds().centre(),
            exposed,
            is_plain,
            has_flow: None,
            revision: blocks.revision(),
        };
    }
}
