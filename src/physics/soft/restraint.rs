//! What makes it certain that a soft body is never torn apart, wrapped round a block, or through a wall or another.
//!
//! Springs and contacts nearly always see to that. These rules act once a tick, and only on a body
//! that has been hit far too hard. None of them adds energy of motion.

use glam::Vec3A;

use super::{Soft, Stock, volume, winding};
use crate::math::{Aabb, BlockPos};
use crate::physics::blocks::{Clearing, confine};
use crate::physics::shapes::{Plane, meet_sphere};
use crate::physics::tuning::{BACK_OFF, DT, SNAG, TOP_SPEED};
use crate::world::{Block, Reader};

/// No point gets farther from the centre than this many times its distance at rest.
const LEASH: f32 = 1.8;
/// A body keeps this share of its volume, once any point moves by the second share of its radius in a tick.
const LEAST_VOLUME: f32 = 0.03;
const VIOLENT: f32 = 0.08;
/// It is stopped so for at most this many ticks on end.
const LONGEST_HOLD: u8 = 20;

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

    /// Corrects the points, which have just moved from `last_points`. Says whether any rule acted.
    pub(super) fn restrain(&mut self, stock: &Stock, blocks: &mut Reader) -> bool {
        let acted = self.keep_in_bounds(stock, self.bounds(), blocks);
        // A tangle that can only come undone by way of no volume must not be held for ever.
        let collapsed = stock.agitation * DT > VIOLENT * self.fabric.scale
            && self.held_for < LONGEST_HOLD
            && self.bottom_out(blocks);
        self.held_for = if collapsed { self.held_for + 1 } else { 0 };
        acted || collapsed
    }

    /// Stops a body that is about to be squashed inside out, at the last moment of the tick that leaves it some volume.
    fn bottom_out(&mut self, blocks: &mut Reader) -> bool {
        let volume_of = |points: &[Vec3A]| volume(points, &self.shape.triangles);
        let least = LEAST_VOLUME * self.shape.volume * self.fabric.scale.powi(3);
        if volume_of(&self.points) >= least.min(volume_of(&self.last_points)) {
            return false;
        }
        let part_way = |share: f32| -> Vec<Vec3A> {
            self.last_points.iter().zip(&self.points).map(|(last, &now)| last.lerp(now, share)).collect()
        };
        let shares = (1..8).map(|eighths| eighths as f32 / 8.0);
        let share = shares.take_while(|&share| volume_of(&part_way(share)) >= least).last().unwrap_or(0.0);
        let (origin, travel) = (self.body.position, self.stock().travel);
        for ((point, &last), velocity) in
            self.points.iter_mut().zip(&self.last_points).zip(&mut self.velocities)
        {
            *velocity = travel;
            *point = (confine(blocks, origin + last.as_dvec3(), (*point - last) * share, velocity) - origin)
                .as_vec3a();
        }
        true
    }

    /// The points have moved from within `before`.
    fn keep_in_bounds(&mut self, stock: &Stock, before: Aabb, blocks: &mut Reader) -> bool {
        let (origin, stretch) = (self.body.position, stock.radius / self.fabric.scale);
        let mut acted = stretch > LEASH;
        if acted {
            self.rein_in(stock);
        }
        if stock.travel.length() + stock.agitation > TOP_SPEED {
            self.velocities.iter_mut().for_each(|velocity| *velocity = velocity.clamp_length_max(TOP_SPEED));
            acted = true;
        }
        let after =
            Aabb::around(origin + stock.centre.as_dvec3(), (stock.radius + self.fabric.thickness).into());
        let Some(clearing) = Clearing::within(
            blocks,
            before.union(after).grown(if acted { stock.radius.into() } else { 0.0 }).blocks(),
            origin,
        ) else {
            return acted;
        };

        if !clearing.holds(Vec3A::ZERO, stock.centre, BACK_OFF as f32) {
            acted |= self.keep_centre_out(stock, blocks);
        }
        let mut crowded = false;
        for ((point, &last), velocity) in
            self.points.iter_mut().zip(&self.last_points).zip(&mut self.velocities)
        {
            if !clearing.holds(last, *point, BACK_OFF as f32) {
                *point =
                    (confine(blocks, origin + last.as_dvec3(), *point - last, velocity) - origin).as_vec3a();
                crowded = true;
            }
        }
        let caught = crowded || stretch > SNAG;
        if caught {
            self.disgorge(blocks);
        }
        acted || caught
    }

    /// Stops the points that have reached the end of the leash. The rest of the body takes their momentum.
    fn rein_in(&mut self, &Stock { centre, travel, .. }: &Stock) {
        let leash = LEASH * self.fabric.scale;
        for (point, velocity) in self.points.iter_mut().zip(&mut self.velocities) {
            if point.distance_squared(centre) > leash * leash {
                let outward = (*point - centre).normalize();
                *point = centre + outward * leash;
                *velocity -= outward * (*velocity - travel).dot(outward).max(0.0);
            }
        }
        let reined = self.stock();
        self.shift(centre - reined.centre, travel - reined.travel);
    }

    /// A skin can close round a block only if the centre of mass goes into it.
    fn keep_centre_out(
        &mut self,
        &Stock { centre: motion, travel, .. }: &Stock,
        blocks: &mut Reader,
    ) -> bool {
        let mut allowed = travel;
        let end = confine(blocks, self.body.position, motion, &mut allowed);
        if allowed != travel {
            self.shift((end - self.body.position).as_vec3a() - motion, allowed - travel);
        }
        allowed != travel
    }

    /// If a block has got through the skin or snagged it, brings the points that are behind it round to its front.
    /// The block is then in a dent, and the body pushes itself off.
    fn disgorge(&mut self, blocks: &mut Reader) {
        let (origin, Stock { centre, extent: [low, high], .. }) = (self.body.position, self.stock());
        let is_swallowed = |block: BlockPos| {
            let middle = (block.bounds().centre() - origin).as_vec3a();
            middle.cmpgt(low).all()
                && middle.cmplt(high).all()
                && blocks.block(block).is_cube()
                && winding(&self.points, &self.shape.triangles, middle) != 0
        };
        let region = Aabb { min: low.as_dvec3(), max: high.as_dvec3() }.moved(origin).blocks();
        let allowed = if region.iter().any(is_swallowed) { 0.0 } else { SNAG * self.fabric.scale };
        for (point, velocity) in self.points.iter_mut().zip(&mut self.velocities) {
            let sight = (*point - centre).as_dvec3();
            if sight.length() > allowed.into()
                && let Some(hit) =
                    blocks.cast_ray(origin + centre.as_dvec3(), sight, sight.length(), Block::is_solid)
            {
                *point = centre + (sight.normalize() * hit.distance + hit.outward() * BACK_OFF).as_vec3a();
                *velocity = Vec3A::ZERO;
            }
        }
    }

    fn shift(&mut self, by: Vec3A, faster: Vec3A) {
        self.points.iter_mut().for_each(|point| *point += by);
        self.velocities.iter_mut().for_each(|velocity| *velocity += faster);
    }
}
