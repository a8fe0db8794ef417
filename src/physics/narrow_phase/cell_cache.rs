//! A cache of the blocks round one cell, so that most spheres read no block in most ticks.

use glam::{DVec3, IVec3, Vec3A};

use super::blocks::{BlockContact, SphereSweep, collide_blocks, collide_cube, feature_id, is_exposed};
use super::geometry::ContactPlane;
use crate::math::{BlockBox, BlockPos, ones};
use crate::physics::body::Body;
use crate::physics::body::external_force::ExternalForce;
use crate::physics::tuning::BLOCK_CLEARANCE;
use crate::world::{Block, Reader, WIND_REACH};

/// The steps to the 27 cells of a neighbourhood. The cell itself comes first, then its six faces, and then its
/// edges and corners.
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

/// What a small sphere can touch from within one cell: those of the 26 blocks round it that show it a face, an edge
/// or a corner. It is good until the sphere leaves the cell or a block near it changes.
#[derive(Clone, Copy, Debug)]
pub struct CellCache {
    /// The middle of the cell.
    middle: DVec3,
    /// Each bit says whether the block at that step of [`AROUND`] can be touched.
    exposed: u32,
    /// Whether every block round the cell is either a plain cube or not solid.
    is_plain: bool,
    /// Whether water, wind or a block that acts may reach a sphere here. It is worked out when it is first asked
    /// for.
    has_external_force: Option<bool>,
    /// The revision of the world that the cache was read from.
    revision: u64,
}

/// The last few cells that were read, so that all the spheres of a heap share one reading.
pub struct RecentCells([CellCache; 8]);

impl Default for RecentCells {
    fn default() -> Self {
        Self([CellCache::unknown(); _])
    }
}

impl RecentCells {
    fn read(&mut self, cell: BlockPos, blocks: &mut Reader) -> CellCache {
        let known = &mut self.0[(cell.0 & 1).dot(IVec3::new(1, 2, 4)) as usize];
        if known.middle != cell.bounds().centre() || known.revision != blocks.revision() {
            *known = CellCache::read(cell, blocks);
        }
        *known
    }
}

impl CellCache {
    /// An empty cache, which is for no cell.
    pub fn unknown() -> Self {
        Self { middle: DVec3::INFINITY, exposed: 0, is_plain: true, has_external_force: None, revision: 0 }
    }

    /// Whether a point is well within the cached cell, and that cell is not solid.
    #[inline(always)]
    pub fn is_free_at(&self, point: &DVec3) -> bool {
        self.contains(point) && self.exposed & 1 == 0
    }

    /// Brings the cache up to date for a sphere that has this centre.
    #[inline(always)]
    pub fn follow(&mut self, centre: &DVec3, blocks: &mut Reader, recent: &mut RecentCells) {
        if self.revision != blocks.revision() || !self.contains(centre) {
            self.update(centre, blocks, recent);
        }
    }

    /// Reports the same contacts as [`collide_blocks`] does. The cache must have [followed](Self::follow) the sphere.
    #[inline(always)]
    pub fn collide(&self, blocks: &mut Reader, sweep: &SphereSweep, mut found: impl FnMut(BlockContact)) {
        debug_assert_eq!(self.revision, blocks.revision(), "the cache is out of date");
        debug_assert_eq!(self.cell(), BlockPos::containing(sweep.centre), "the cache is for another cell");
        let motion = sweep.motion;
        if !self.is_plain || motion.abs().cmpge(Vec3A::splat(1.0 - sweep.radius - sweep.margin)).any() {
            return collide_blocks(blocks, sweep).into_iter().for_each(found);
        }
        for index in ones(self.exposed & !1) {
            let step = AROUND[index];
            let plane = if index <= 6 {
                let normal = -step.as_vec3a();
                let gap = normal.dot(self.offset_to(&sweep.centre)) + 0.5 - sweep.radius;
                (gap + normal.dot(motion).min(0.0) <= sweep.margin).then_some(ContactPlane { normal, gap })
            } else {
                self.edge_plane(step, sweep)
            };
            if let Some(plane) = plane {
                // Every plain cube has the material of stone.
                let feature = feature_id(self.cell().offset(step), -step);
                found(BlockContact { plane, feature, block: Block::STONE });
            }
        }
    }

    /// The external force on a sphere, if any can reach it. [`Self::follow`] must have been called for it in this
    /// tick.
    #[inline(always)]
    pub fn external_force(&mut self, body: &Body, blocks: &mut Reader) -> Option<ExternalForce> {
        debug_assert_eq!(self.revision, blocks.revision(), "the narrow phase brings the cache up to date");
        if self.has_external_force.is_none() {
            self.has_external_force = Some(ExternalForce::may_act_in(self.cell(), blocks));
        }
        (self.has_external_force == Some(true))
            .then(|| ExternalForce::on(body.position, body.radius, body.velocity.into(), blocks))
    }

    #[inline(always)]
    fn contains(&self, point: &DVec3) -> bool {
        self.offset_to(point).abs().cmplt(Vec3A::splat(0.5 - BLOCK_CLEARANCE as f32 / 2.0)).all()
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
    fn edge_plane(&self, step: IVec3, sweep: &SphereSweep) -> Option<ContactPlane> {
        collide_cube(self.cell().offset(step), sweep).map(|(plane, ..)| plane)
    }

    #[inline(never)]
    fn update(&mut self, centre: &DVec3, blocks: &mut Reader, recent: &mut RecentCells) {
        let cell = BlockPos::containing(*centre);
        // The farthest block that matters is a fan.
        if self.contains(centre) && blocks.is_unchanged(BlockBox::from(cell).grown(WIND_REACH), self.revision)
        {
            self.revision = blocks.revision();
        } else {
            *self = recent.read(cell, blocks);
        }
    }

    fn read(cell: BlockPos, blocks: &mut Reader) -> Self {
        let (round, mut exposed, mut is_plain) = (BlockBox::from(cell).grown(1), 0, true);
        if blocks.any_solid(round) {
            is_plain = !blocks.any(round, |block| block.acts() || (block.is_shaped() && block.is_solid()));
            for (index, &step) in AROUND.iter().enumerate() {
                let neighbour = cell.offset(step);
                exposed |=
                    u32::from(blocks.is_solid(neighbour) && is_exposed(blocks, neighbour, -step)) << index;
            }
        }
        Self {
            middle: cell.bounds().centre(),
            exposed,
            is_plain,
            has_external_force: None,
            revision: blocks.revision(),
        }
    }
}
