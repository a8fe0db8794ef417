//! Spheres against the block grid, read directly: there is no collider mesh.

use glam::{DVec3, IVec3, Vec3A};

use super::shapes::{Plane, TINY, meet};
use super::tuning::BACK_OFF;
use crate::math::{Aabb, BlockBox, BlockPos};
use crate::world::{Block, Reader};

/// Names a face, edge or corner of the grid near a body, in 15 bits. Blocks that share a face's plane or
/// an edge's line share its name, so a contact carries across seams.
pub type Feature = u32;

/// A sphere's move in a tick, and how near a block must come to it for a contact.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub centre: DVec3,
    pub radius: f32,
    pub motion: Vec3A,
    pub margin: f32,
}

/// The planes that keep a sphere out of the blocks.
#[inline(never)]
pub fn planes_round(blocks: &mut Reader, sweep: &Sweep) -> Vec<(Plane, Feature)> {
    let (Sweep { centre, radius, motion, margin }, mut planes) = (*sweep, Vec::new());
    for cell in Aabb::around(centre, f64::from(radius + margin)).swept(motion.as_dvec3()).blocks().iter() {
        if blocks.is_solid(cell)
            && let Some((plane, side)) = meet_block(cell, sweep)
            && planes.iter().all(|&(_, known)| known != feature(cell, side))
            && is_exposed(blocks, cell, side)
        {
            planes.push((plane, feature(cell, side)));
        }
    }
    planes
}

/// The contact with one block, and the side of it that is met: one axis for a face, two for an edge.
#[inline]
pub fn meet_block(
    cell: BlockPos,
    &Sweep { centre, radius, motion, margin }: &Sweep,
) -> Option<(Plane, IVec3)> {
    let low = (cell.bounds().min - centre).as_vec3a();
    let (plane, offset) = meet(motion, margin, |at: Vec3A| {
        let offset = at - at.max(low).min(low + 1.0);
        let distance = offset.length();
        (distance > TINY).then(|| (Plane { normal: offset / distance, gap: distance - radius }, offset))
    })?;
    Some((plane, IVec3::from(offset.cmpgt(Vec3A::ZERO)) - IVec3::from(offset.cmplt(Vec3A::ZERO))))
}

/// A solid neighbour on a side is nearer, and the face between the two does not exist.
pub fn is_exposed(blocks: &mut Reader, cell: BlockPos, side: IVec3) -> bool {
    !BlockBox::new(cell, cell.offset(side)).iter().any(|at| at != cell && blocks.is_solid(at))
}

#[inline]
pub fn feature(cell: BlockPos, side: IVec3) -> Feature {
    let name: IVec3 = (side + 1) | ((cell.0 & (side.abs() * 7)) * 4);
    name.dot(IVec3::new(1, 32, 32 * 32)).cast_unsigned()
}

/// Where a sphere comes to lie when pushed out of the blocks it dips into; none if they leave no room.
pub fn room_for(blocks: &mut Reader, mut centre: DVec3, radius: f32) -> Option<DVec3> {
    const PUSHES: u32 = 12;
    const FITS: f32 = 1e-3;
    for _ in 0..PUSHES {
        if blocks.any_solid(Aabb::around(centre, BACK_OFF / 2.0).blocks()) {
            return None;
        }
        let planes = planes_round(blocks, &Sweep { centre, radius, motion: Vec3A::ZERO, margin: 0.0 });
        match planes.iter().map(|(plane, _)| plane).min_by(|a, b| a.gap.total_cmp(&b.gap)) {
            Some(deepest) if deepest.gap < -FITS => centre -= (deepest.normal * deepest.gap).as_dvec3(),
            _ => return Some(centre),
        }
    }
    None
}

/// The nearest place where a sphere is clear of blocks.
pub fn way_clear(blocks: &mut Reader, centre: DVec3, radius: f32) -> DVec3 {
    room_for(blocks, centre, radius)
        .unwrap_or_else(|| centre + blocks.way_out(Aabb::around(centre, radius.into())))
}

/// Moves a centre, sliding along any block in its way and taking that part out of its velocity.
///
/// Contacts nearly always keep a centre well away from blocks. This makes it certain, whatever the speed
/// or the load, so nothing ever passes a wall.
#[inline]
pub fn confine(blocks: &mut Reader, from: DVec3, motion: Vec3A, velocity: &mut Vec3A) -> DVec3 {
    let to = from + motion.as_dvec3();
    let ends = Aabb::around(from, BACK_OFF / 2.0).swept(motion.as_dvec3()).blocks();
    if ends.min() == ends.max() { to } else { slide(blocks, from, motion.as_dvec3(), velocity) }
}

fn slide(blocks: &mut Reader, mut at: DVec3, mut motion: DVec3, velocity: &mut Vec3A) -> DVec3 {
    if blocks.is_solid(BlockPos::containing(at)) {
        at += blocks.way_out(Aabb::around(at, BACK_OFF));
    }
    // Each hit takes away one axis of the motion.
    for _ in 0..3 {
        let length = motion.length();
        let Some(hit) = blocks.cast_ray(at, motion, length, Block::is_solid) else { break };
        let (outward, along) = (hit.normal.as_dvec3(), 1 - hit.normal.abs());
        let share = hit.distance / length;
        at += motion * share + outward * BACK_OFF;
        motion *= (1.0 - share) * along.as_dvec3();
        *velocity *= along.as_vec3a();
    }
    let end = at + motion;
    end + blocks.way_out(Aabb::around(end, BACK_OFF / 2.0))
}

/// A box with no block in it, relative to a point. Whatever keeps within it need not look at the blocks.
#[derive(Clone, Copy, Debug)]
pub struct Clearing {
    low: Vec3A,
    high: Vec3A,
}

impl Clearing {
    /// What is left of a region once each solid block is cut off it, on the side where that is farthest from the
    /// centre. There is none if the whole region is clear.
    pub fn within(blocks: &mut Reader, region: BlockBox, centre: DVec3) -> Option<Self> {
        if !blocks.any_solid(region) {
            return None;
        }
        let Aabb { min, max } = region.bounds().moved(-centre);
        let mut clearing = Self { low: min.as_vec3a(), high: max.as_vec3a() };
        for cell in region.iter().filter(|&cell| blocks.is_solid(cell)) {
            let middle = (cell.bounds().centre() - centre).as_vec3a();
            if middle.cmpgt(clearing.low).all() && middle.cmplt(clearing.high).all() {
                let axis = middle.abs().max_position();
                if middle[axis] > 0.0 {
                    clearing.high[axis] = middle[axis] - 0.5
                } else {
                    clearing.low[axis] = middle[axis] + 0.5
                }
            }
        }
        Some(clearing)
    }

    /// Whether it holds a sphere all the way from one point to another.
    #[inline(always)]
    pub fn holds(&self, from: Vec3A, to: Vec3A, radius: f32) -> bool {
        ((from.min(to) - radius).cmpgt(self.low) & (from.max(to) + radius).cmplt(self.high)).all()
    }
}
