//! Spheres against the block grid, read directly: there is no collider mesh.

use glam::{DVec3, IVec3, Vec3A};

use super::shapes::{Plane, TINY, meet};
use super::tuning::BACK_OFF;
use crate::math::{Aabb, BlockBox, BlockPos};
use crate::world::{Block, Reader};

/// Names a face, edge or corner of the grid near a body, in 15 bits. Blocks that share a face's plane or
/// an edge's line share its name, so a contact carries across seams.
pub type Feature = u32;

/// Lists the planes that keep a sphere out of the blocks while it moves by `motion`.
pub fn planes_round(
    blocks: &mut Reader,
    centre: DVec3,
    radius: f32,
    motion: Vec3A,
    margin: f32,
    planes: &mut Vec<(Plane, Feature)>,
) {
    planes.clear();
    for cell in Aabb::around(centre, f64::from(radius + margin)).swept(motion.as_dvec3()).blocks().iter() {
        if blocks.is_solid(cell)
            && let Some((plane, side)) = meet_block(cell, centre, radius, motion, margin)
            && planes.iter().all(|&(_, known)| known != feature(cell, side))
            && is_exposed(blocks, cell, side)
        {
            planes.push((plane, feature(cell, side)));
        }
    }
}

/// The contact with one block, and the side of it that is met: one axis for a face, two for an edge.
#[inline]
pub fn meet_block(
    cell: BlockPos,
    centre: DVec3,
    radius: f32,
    motion: Vec3A,
    margin: f32,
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
    let mut planes = Vec::new();
    for _ in 0..PUSHES {
        if blocks.any_solid(Aabb::around(centre, BACK_OFF / 2.0).blocks()) {
            return None;
        }
        planes_round(blocks, centre, radius, Vec3A::ZERO, 0.0, &mut planes);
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

/// A point on a sharp edge of the blocks, which a skin must be kept off between its own points.
pub struct Barb {
    pub position: DVec3,
    /// Points away from the block, between the edge's two faces.
    pub outward: Vec3A,
    /// Unique near a body, in 20 bits.
    pub name: u32,
}

/// Calls `found` for points spaced along every sharp edge of the blocks in a region.
pub fn barbs_in(blocks: &mut Reader, region: BlockBox, mut found: impl FnMut(Barb)) {
    const PER_EDGE: u32 = 4;
    for cell in region.iter() {
        if !blocks.is_solid(cell) {
            continue;
        }
        for edge in 0..12_u32 {
            let axis = edge as usize / 4;
            let sign = |bit: u32| if edge & bit == 0 { -1 } else { 1 };
            let (u, v) = (IVec3::AXES[(axis + 1) % 3] * sign(1), IVec3::AXES[(axis + 2) % 3] * sign(2));
            let mut is_sharp = |at: BlockPos| {
                [u, v, u + v].into_iter().all(|side| !blocks.is_solid(at.offset(side))) && blocks.is_solid(at)
            };
            if !is_sharp(cell) {
                continue;
            }
            let ends_here = !is_sharp(cell.offset(IVec3::AXES[axis]));
            let start = cell.offset((u + v).max(IVec3::ZERO)).bounds().min;
            let block = (cell.0 & 15).dot(IVec3::new(1, 16, 256)).cast_unsigned();
            for step in 0..PER_EDGE + u32::from(ends_here) {
                let position = start + DVec3::AXES[axis] * (f64::from(step) / f64::from(PER_EDGE));
                found(Barb { position, outward: (u + v).as_vec3a(), name: block << 8 | edge << 4 | step });
            }
        }
    }
}
