//! Spheres against the block grid, read directly: there is no collider mesh.

use glam::{DVec3, IVec3, Vec3A};

use super::shapes::{Plane, TINY, meet};
use super::tuning::BACK_OFF;
use crate::math::{Aabb, BlockBox, BlockPos};
use crate::world::{Block, Reader, Wedge};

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

/// A plane that keeps a sphere out of a block.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub plane: Plane,
    pub feature: Feature,
    pub block: Block,
}

impl Wall {
    /// Which of [`BELT_WAYS`] it runs, if it is the top of a conveyor.
    #[inline(always)]
    pub fn belt(&self) -> Option<usize> {
        let runs = self.block.material().belt > 0.0 && self.plane.normal.y > 0.7;
        runs.then(|| BELT_WAYS.iter().position(|&way| Some(way) == self.block.facing()))?
    }
}

pub const BELT_WAYS: [IVec3; 4] = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z];

/// All the walls that a sphere may meet.
#[inline(never)]
pub fn walls_round(blocks: &mut Reader, sweep: &Sweep) -> Vec<Wall> {
    let (Sweep { centre, radius, motion, margin }, mut walls) = (*sweep, Vec::<(Wall, Vec3A)>::new());
    for cell in Aabb::around(centre, f64::from(radius + margin)).swept(motion.as_dvec3()).blocks().iter() {
        let block = blocks.block(cell);
        if let Some(wedge) = Wedge::of(cell, block) {
            walls.extend(
                meet_wedge(wedge, sweep).map(|(plane, feature, spot)| (Wall { plane, feature, block }, spot)),
            );
        } else if block.is_solid()
            && let Some((plane, side, spot)) = meet_block(cell, sweep)
            && walls.iter().all(|(known, _)| known.feature != feature(cell, side))
            && is_exposed(blocks, cell, side)
        {
            walls.push((Wall { plane, feature: feature(cell, side), block }, spot));
        }
    }
    if walls.iter().any(|(wall, _)| wall.block.is_ramp()) {
        without_seams(walls)
    } else {
        walls.into_iter().map(|(wall, _)| wall).collect()
    }
}

/// Leaves out each wall that is met at a spot on or behind a nearer one. That is every seam between a ramp and its
/// neighbours, on which a ball would otherwise catch.
fn without_seams(mut walls: Vec<(Wall, Vec3A)>) -> Vec<Wall> {
    const FLUSH: f32 = 1e-3;
    walls.sort_by(|a, b| a.0.plane.gap.total_cmp(&b.0.plane.gap));
    let mut kept: Vec<(Wall, Vec3A)> = Vec::new();
    for (wall, spot) in walls {
        if kept.iter().all(|(nearer, on_it)| nearer.plane.normal.dot(spot - *on_it) > FLUSH) {
            kept.push((wall, spot));
        }
    }
    kept.into_iter().map(|(wall, _)| wall).collect()
}

/// The contact with a ramp, its name, and the spot that is met, from the sphere's centre.
fn meet_wedge(
    wedge: Wedge,
    &Sweep { centre, radius, motion, margin }: &Sweep,
) -> Option<(Plane, Feature, Vec3A)> {
    let middle = (wedge.cell.bounds().centre() - centre).as_vec3a();
    let (plane, spot) = meet(motion, margin, |at: Vec3A| {
        let spot = middle + wedge.nearest(at - middle);
        let distance = at.distance(spot);
        (distance > TINY).then(|| (Plane { normal: (at - spot) / distance, gap: distance - radius }, spot))
    })?;
    // No cube's name has a 3 in its lowest bits. Ramps in one plane share the name of their slope.
    let normal = wedge.downhill + IVec3::Y;
    let name = if plane.normal.dot(normal.as_vec3a().normalize()) > 0.9999 {
        feature(BlockPos(IVec3::Y * wedge.cell.0.dot(normal)), IVec3::new(0, 1, wedge.downhill.z))
            | (wedge.downhill.x + 1).cast_unsigned() << 2
    } else {
        feature(wedge.cell, IVec3::NEG_ONE)
    };
    Some((plane, name | 3, spot))
}

/// The contact with one cube, the side of it that is met (one axis for a face, two for an edge), and the spot that is
/// met, from the sphere's centre.
#[inline]
pub fn meet_block(
    cell: BlockPos,
    &Sweep { centre, radius, motion, margin }: &Sweep,
) -> Option<(Plane, IVec3, Vec3A)> {
    let low = (cell.bounds().min - centre).as_vec3a();
    let (plane, (offset, at)) = meet(motion, margin, |at: Vec3A| {
        let offset = at - at.max(low).min(low + 1.0);
        let distance = offset.length();
        (distance > TINY).then(|| (Plane { normal: offset / distance, gap: distance - radius }, (offset, at)))
    })?;
    Some((
        plane,
        IVec3::from(offset.cmpgt(Vec3A::ZERO)) - IVec3::from(offset.cmplt(Vec3A::ZERO)),
        at - offset,
    ))
}

/// A cube on a side is nearer, and the face between the two does not exist.
pub fn is_exposed(blocks: &mut Reader, cell: BlockPos, side: IVec3) -> bool {
    !BlockBox::new(cell, cell.offset(side)).iter().any(|at| at != cell && blocks.block(at).is_cube())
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
        if blocks.overlaps(Aabb::around(centre, BACK_OFF / 2.0)) {
            return None;
        }
        let walls = walls_round(blocks, &Sweep { centre, radius, motion: Vec3A::ZERO, margin: 0.0 });
        match walls.iter().map(|wall| wall.plane).min_by(|a, b| a.gap.total_cmp(&b.gap)) {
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
    if ends.min() == ends.max() && !blocks.block(ends.min()).is_ramp() {
        to
    } else {
        slide(blocks, from, motion.as_dvec3(), velocity)
    }
}

fn slide(blocks: &mut Reader, mut at: DVec3, mut motion: DVec3, velocity: &mut Vec3A) -> DVec3 {
    if blocks.overlaps(Aabb::around(at, 2.0 * Aabb::FLUSH)) {
        at += blocks.way_out(Aabb::around(at, BACK_OFF));
    }
    // Each hit takes away one direction of the motion, so after three it is in a corner.
    for _ in 0..3 {
        let length = motion.length();
        let Some(hit) = blocks.cast_ray(at, motion, length, Block::is_solid) else {
            at += motion;
            break;
        };
        let (outward, share) = (hit.outward(), hit.distance / length);
        at += motion * share + outward * BACK_OFF;
        motion = motion.reject_from_normalized(outward) * (1.0 - share);
        *velocity = velocity.reject_from_normalized(outward.as_vec3a());
    }
    at + blocks.way_out(Aabb::around(at, BACK_OFF / 2.0))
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
