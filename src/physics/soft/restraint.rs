//! What makes it certain that a soft body is never torn apart, wrapped round a block, or through a wall or another.
//!
//! Springs and contacts nearly always see to that. These rules act once a tick, and only on a body
//! that has been hit far too hard. None of them adds energy of motion.

use glam::Vec3A;

use super::{Soft, extent, winding};
use crate::math::BlockPos;
use crate::physics::blocks::confine;
use crate::physics::shapes::{Plane, meet_sphere};
use crate::physics::tuning::{BACK_OFF, DT};
use crate::world::{Block, Reader};

/// No point gets farther from the centre than this many times its distance at rest.
const LEASH: f32 = 1.8;

/// Within each share of their two radii, two bodies approach no faster than this, m/s. Skins can stop the first
/// speed before the far halves fly on through. The second keeps the centres from passing each other.
const HIT_LIMITS: [(f32, f32); 2] = [(0.8, 25.0), (0.35, 1.0)];

impl Soft {
    /// Before a tick: slows two bodies that are about to hit each other too hard, keeping their momentum.
    pub(in crate::physics) fn soften_hit(&mut self, other: &mut Self) {
        let (offset, velocity) =
            ((self.body.position - other.body.position).as_vec3a(), self.body.velocity - other.body.velocity);
        let excess = |(share, limit): (f32, f32)| {
            let Plane { normal, gap } =
                meet_sphere(offset, velocity * DT, share * (self.fabric.scale + other.fabric.scale), || {
                    Vec3A::ZERO
                });
            (normal, -normal.dot(velocity) - limit.max(gap / DT))
        };
        let limits = HIT_LIMITS.into_iter().filter(|&(_, limit)| velocity.length_squared() > limit * limit);
        let Some((normal, excess @ 0.0..)) = limits.map(excess).max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return;
        };
        let impulse = normal * (excess / (self.fabric.mass.recip() + other.fabric.mass.recip()));
        for (soft, impulse) in [(self, impulse), (other, -impulse)] {
            soft.shift(Vec3A::ZERO, impulse / soft.fabric.mass);
            soft.body.velocity += impulse / soft.fabric.mass;
        }
    }

    /// Corrects the points, which have just moved from `last_points`.
    pub(super) fn restrain(&mut self, blocks: &mut Reader) {
        let before = self.bounds();
        self.extent = extent(&self.points);
        if (self.extent[1] - self.extent[0]).max_element() > 1.3 * LEASH * self.fabric.scale {
            self.rein_in();
            self.extent = extent(&self.points);
        }
        if blocks.any_solid(before.union(self.bounds()).blocks()) {
            self.keep_centre_out(blocks);
            for ((point, last), velocity) in
                self.points.iter_mut().zip(&self.last_points).zip(&mut self.velocities)
            {
                let from = self.body.position + last.as_dvec3();
                *point = (confine(blocks, from, *point - last, velocity) - self.body.position).as_vec3a();
            }
            self.disgorge(blocks);
        }
    }

    /// Stops the points that have reached the end of the leash. The rest of the body takes their momentum.
    fn rein_in(&mut self) {
        let (centre, travel) = (self.mean(&self.points), self.mean(&self.velocities));
        let leash = LEASH * self.fabric.scale;
        for (point, velocity) in self.points.iter_mut().zip(&mut self.velocities) {
            if point.distance_squared(centre) > leash * leash {
                let outward = (*point - centre).normalize();
                *point = centre + outward * leash;
                *velocity -= outward * (*velocity - travel).dot(outward).max(0.0);
            }
        }
        self.shift(centre - self.mean(&self.points), travel - self.mean(&self.velocities));
    }

    /// A skin can close round a block only if the centre of mass goes into it.
    fn keep_centre_out(&mut self, blocks: &mut Reader) {
        let (motion, travel) = (self.mean(&self.points), self.mean(&self.velocities));
        let mut allowed = travel;
        let end = confine(blocks, self.body.position, motion, &mut allowed);
        if allowed != travel {
            self.shift((end - self.body.position).as_vec3a() - motion, allowed - travel);
        }
    }

    /// If a block has got through the skin or snagged it, brings the points that are behind it round to its front. The block
    /// is then in a dent, and the body pushes itself off.
    fn disgorge(&mut self, blocks: &mut Reader) {
        let (origin, centre) = (self.body.position, self.mean(&self.points));
        let is_swallowed = |block: BlockPos| {
            let middle = (block.bounds().centre() - origin).as_vec3a();
            middle.cmpgt(self.extent[0]).all()
                && middle.cmplt(self.extent[1]).all()
                && blocks.is_solid(block)
                && winding(&self.points, &self.shape.triangles, middle) != 0
        };
        let is_snagged =
            self.points.iter().any(|point| point.distance(centre) > 1.2 * LEASH * self.fabric.scale);
        if !is_snagged && !self.bounds().blocks().iter().any(is_swallowed) {
            return;
        }
        for (point, velocity) in self.points.iter_mut().zip(&mut self.velocities) {
            let sight = (*point - centre).as_dvec3();
            if let Some(hit) =
                blocks.cast_ray(origin + centre.as_dvec3(), sight, sight.length(), Block::is_solid)
            {
                *point =
                    centre + (sight.normalize() * hit.distance + hit.normal.as_dvec3() * BACK_OFF).as_vec3a();
                *velocity = Vec3A::ZERO;
            }
        }
    }

    fn shift(&mut self, by: Vec3A, faster: Vec3A) {
        self.points.iter_mut().for_each(|point| *point += by);
        self.velocities.iter_mut().for_each(|velocity| *velocity += faster);
    }
}
