//! Keeps centres and points clear of the blocks by moving them outright, where contacts are not enough.

use glam::{DVec3, Vec3A};

use super::blocks::{SphereSweep, collide_blocks};
use crate::math::{Aabb, BlockBox};
use crate::physics::tuning::{BLOCK_CLEARANCE, FLUSH_DISTANCE, GRAZE_DEPTH};
use crate::world::{Block, Hull, PlacedPart, Reader};

/// Pushes a sphere out of the blocks that it dips into, and gives its new centre. It gives `None` if they leave no
/// room, or would push it through a thin wall.
pub fn push_out_of_blocks(blocks: &mut Reader, mut centre: DVec3, radius: f32) -> Option<DVec3> {
    const PUSHES: u32 = 12;
    for _ in 0..PUSHES {
        if blocks.overlaps(Aabb::around(centre, BLOCK_CLEARANCE / 2.0), Hull::Toy) {
            return None;
        }
        let contacts =
            collide_blocks(blocks, &SphereSweep { centre, radius, motion: Vec3A::ZERO, margin: 0.0 });
        match contacts.iter().map(|contact| contact.plane).min_by(|a, b| a.gap.total_cmp(&b.gap)) {
            Some(deepest) if deepest.gap < -FLUSH_DISTANCE => {
                let push = -(deepest.normal * deepest.gap).as_dvec3();
                if blocks.cast_ray(centre, push, push.length(), Block::is_shaped).is_some() {
                    return None;
                }
                centre += push;
            }
            _ => return Some(centre),
        }
    }
    None
}

/// The nearest place where a sphere is clear of blocks, even if its centre is inside one.
pub fn nearest_free_place(blocks: &mut Reader, centre: DVec3, radius: f32) -> DVec3 {
    push_out_of_blocks(blocks, centre, radius).unwrap_or_else(|| {
        let [bounds, core] = boxes_round(centre, radius);
        centre + blocks.way_out_by(bounds, Hull::Toy, core, is_in_sphere(centre, radius))
    })
}

/// Whether a sphere can get clear of the blocks without passing through any that it is not in already.
pub fn has_way_out(blocks: &mut Reader, centre: DVec3, radius: f32) -> bool {
    let [bounds, core] = boxes_round(centre, radius);
    push_out_of_blocks(blocks, centre, radius).is_some()
        || blocks.open_way_out(bounds, Hull::Toy, core, is_in_sphere(centre, radius)).is_some()
}

/// The boxes round a sphere and round its centre.
fn boxes_round(centre: DVec3, radius: f32) -> [Aabb; 2] {
    [radius.into(), BLOCK_CLEARANCE].map(|size| Aabb::around(centre, size))
}

fn is_in_sphere(centre: DVec3, radius: f32) -> impl Fn(PlacedPart) -> bool {
    move |part| part.offset_from(centre).length() < f64::from(radius - GRAZE_DEPTH)
}

/// Moves a point, sliding it along any block in its way and taking that part out of its velocity.
///
/// Contacts nearly always keep a centre well away from blocks. This makes it certain at any speed or load, so
/// nothing ever passes a wall.
#[inline]
pub fn move_and_slide(blocks: &mut Reader, from: DVec3, motion: Vec3A, velocity: &mut Vec3A) -> DVec3 {
    let to = from + motion.as_dvec3();
    let path = Aabb::around(from, BLOCK_CLEARANCE / 2.0).swept(motion.as_dvec3());
    let (cell, last) = (path.blocks().min(), path.blocks().max());
    let mut meets_part = || {
        blocks.block(cell).is_shaped() && blocks.placed_parts(cell, Hull::Toy).any(|part| part.overlaps(path))
    };
    if cell == last && !meets_part() { to } else { slide(blocks, from, motion.as_dvec3(), velocity) }
}

fn slide(blocks: &mut Reader, mut at: DVec3, mut motion: DVec3, velocity: &mut Vec3A) -> DVec3 {
    if blocks.overlaps(Aabb::around(at, 2.0 * Aabb::FLUSH), Hull::Toy) {
        at += blocks.way_out(Aabb::around(at, BLOCK_CLEARANCE), Hull::Toy);
    }
    // Each hit takes away one direction of the motion, so after three it is in a corner.
    for _ in 0..3 {
        let length = motion.length();
        let Some(hit) = blocks.cast_ray(at, motion, length, Block::is_solid) else {
            at += motion;
            break;
        };
        let (outward, share) = (hit.outward(), hit.distance / length);
        at += motion * share + outward * BLOCK_CLEARANCE;
        motion = motion.reject_from_normalized(outward) * (1.0 - share);
        *velocity = velocity.reject_from_normalized(outward.as_vec3a());
    }
    at + blocks.way_out(Aabb::around(at, BLOCK_CLEARANCE / 2.0), Hull::Toy)
}

/// A box with no block in it, relative to a point. Whatever keeps within it need not look at the blocks.
#[derive(Clone, Copy, Debug)]
pub struct FreeBox {
    low: Vec3A,
    high: Vec3A,
}

impl FreeBox {
    /// Cuts each part of a block off a region, on the side where the part is farthest from the centre, and gives what
    /// is left. It gives `None` if the region has no solid block at all.
    pub fn within(blocks: &mut Reader, region: BlockBox, centre: DVec3) -> Option<Self> {
        if !blocks.any_solid(region) {
            return None;
        }
        let Aabb { min, max } = region.bounds().moved(-centre);
        let mut free = Self { low: min.as_vec3a(), high: max.as_vec3a() };
        for cell in region.iter() {
            match blocks.block(cell) {
                block if block.is_cube() => free.cut_off(cell.bounds(), centre),
                block if block.is_solid() => {
                    blocks.placed_parts(cell, Hull::Toy).for_each(|part| free.cut_off(part.bounds(), centre))
                }
                _ => {}
            }
        }
        Some(free)
    }

    fn cut_off(&mut self, solid: Aabb, centre: DVec3) {
        let (middle, half) = ((solid.centre() - centre).as_vec3a(), (solid.max - solid.min).as_vec3a() / 2.0);
        let reach = half - FLUSH_DISTANCE;
        if (middle + reach).cmpgt(self.low).all() && (middle - reach).cmplt(self.high).all() {
            let axis = (middle.abs() + (0.5 - half)).max_position();
            if middle[axis] > 0.0 {
                self.high[axis] = middle[axis] - half[axis]
            } else {
                self.low[axis] = middle[axis] + half[axis]
            }
        }
    }

    /// Whether the box holds a sphere all the way from one point to another.
    #[inline(always)]
    pub fn holds(&self, from: Vec3A, to: Vec3A, radius: f32) -> bool {
        ((from.min(to) - radius).cmpgt(self.low) & (from.max(to) + radius).cmplt(self.high)).all()
    }
}
