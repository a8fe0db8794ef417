//! What an edit of the blocks does to the bodies round it.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::Physics;
use super::body::{Body, BodyId, BodyRef};
use super::island::Island;
use super::narrow_phase::blocks::Obstacle;
use super::narrow_phase::clearance::has_way_out;
use super::tuning::{SKIN_MARGIN, SQUEEZED_RADIUS};
use crate::math::{Aabb, BlockBox, BlockPos};
use crate::world::{Block, Hull, Part, Reader, WIND_REACH, World};

/// A part of a block that a body reaches into. It counts only for as long as the body keeps its place and size.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct BlockOverlap {
    body: BodyId,
    /// The bits of the body's position and radius.
    sphere: [u64; 4],
    cell: BlockPos,
    part: Part,
}

/// The blocks that bodies were pressed into before an edit. A loaded skin lies a little way inside whatever bears it,
/// which is no reason to move it when a block nearby changes.
#[derive(Clone, Debug, Default)]
pub struct BlockOverlaps(FxHashSet<BlockOverlap>);

impl BlockOverlaps {
    /// How much memory the set holds.
    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<BlockOverlap>()
    }
}

impl Physics {
    /// Finds the blocks of a region that bodies reach into. Call this just before those blocks change.
    pub fn block_overlaps(&self, world: &World, region: BlockBox) -> BlockOverlaps {
        let (mut blocks, mut found) = (world.reader(), FxHashSet::default());
        self.bodies().for_each(|(body, _)| found.extend(overlaps_of(body, &mut blocks, region)));
        BlockOverlaps(found)
    }

    /// Wakes the bodies near blocks that have changed, and moves out each body that has an overlap that is not `known`.
    pub fn blocks_changed(&mut self, world: &World, region: BlockBox, known: [&BlockOverlaps; 2]) {
        let mut blocks = world.reader();
        self.wake_round(region, &mut blocks);
        let is_new = |overlap: BlockOverlap| known.iter().all(|known| !known.0.contains(&overlap));
        for sphere in &mut self.awake.spheres {
            if overlaps_of(BodyRef::Sphere(sphere), &mut blocks, region).any(is_new) {
                sphere.move_clear_of(&mut blocks);
            }
        }
        for shell in &mut self.awake.shells {
            if overlaps_of(BodyRef::Shell(shell), &mut blocks, region).any(is_new) {
                shell.reset_to_rest_pose(shell.shape, shell.material.clone(), &mut blocks);
            }
        }
        let near = region.grown(2).bounds();
        for rigid in self.awake.rigids.iter_mut().filter(|rigid| rigid.bounds().overlaps(near)) {
            rigid.contacts.expire();
            if overlaps_of(BodyRef::Rigid(rigid), &mut blocks, region).any(is_new) {
                rigid.move_clear_of(&mut blocks);
            }
        }
        for lattice in &mut self.awake.lattices {
            if overlaps_of(BodyRef::Lattice(lattice), &mut blocks, region).any(is_new) {
                lattice.move_clear_of(&mut blocks);
            }
        }
    }

    /// Wakes the bodies that touch a region or a block whose shape follows it, and those that a fan now blows on.
    fn wake_round(&mut self, region: BlockBox, blocks: &mut Reader) {
        let margin = f64::from(2.0 * SKIN_MARGIN);
        let (near, beside) = (region.bounds().grown(margin), region.grown(1));
        let mut is_by_join = |body: &Body| {
            let cells = body.bounds().grown(margin).blocks().intersection(beside);
            cells.is_some_and(|cells| blocks.any(cells, Block::follows_neighbours))
        };
        let mut is_upset = |island: &Island| {
            island.overlaps(near)
                || (island.overlaps(near.grown(1.0)) && island.bodies.iter().any(&mut is_by_join))
        };
        self.wake_islands(&mut is_upset);
        self.resume_islands(&mut is_upset);
        (self.awake.iter_mut().filter(|body| body.bounds().overlaps(near) || is_by_join(body)))
            .for_each(|body| body.calm_ticks = 0);

        let downwind = near.grown(WIND_REACH.into());
        let mut is_in_wind = |body: &Body| blocks.wind(body.position) != DVec3::ZERO;
        self.wake_islands(|island| island.overlaps(downwind) && island.bodies.iter().any(&mut is_in_wind));
    }

    /// Whether a change of the blocks in a region would leave a body no way out but through a wall.
    pub fn would_trap(&self, [before, after]: [&World; 2], region: BlockBox) -> bool {
        let (known, mut blocks) = (self.block_overlaps(before, region), after.reader());
        self.bodies().any(|(any, _)| {
            let radius = match any {
                BodyRef::Sphere(sphere) => sphere.body.radius,
                BodyRef::Shell(shell) => shell.body.radius.min(SQUEEZED_RADIUS),
                BodyRef::Rigid(rigid) => rigid.shape.bounds.half().min_element(),
                BodyRef::Lattice(lattice) => lattice.box_round_centre().half().min_element(),
            };
            let is_struck = overlaps_of(any, &mut blocks, region).any(|overlap| !known.0.contains(&overlap));
            is_struck && !has_way_out(&mut blocks, any.body().position, radius)
        })
    }

    /// Whether any body reaches into a box by more than a resting contact does.
    pub fn overlaps(&self, space: Aabb) -> bool {
        self.bodies().any(|(body, _)| body.reaches_into(space))
    }
}

/// The parts that a body reaches into, of the blocks in a region and of those beside it, whose arms may follow them.
fn overlaps_of(any: BodyRef, blocks: &mut Reader, region: BlockBox) -> impl Iterator<Item = BlockOverlap> {
    let body = any.body();
    let cells = body.bounds().blocks().intersection(region.grown(1)).into_iter().flat_map(BlockBox::iter);
    let sphere = body.position.extend(body.radius.into()).to_array().map(f64::to_bits);
    cells
        .flat_map(|cell| blocks.placed_parts(cell, Hull::Toy))
        .filter(move |&placed| any.overlaps(Obstacle::Part(placed)))
        .map(move |placed| BlockOverlap { body: body.id, sphere, cell: placed.cell, part: placed.part })
}
