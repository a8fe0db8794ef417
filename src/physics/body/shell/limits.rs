//! Hard limits, which make it certain that a shell is never torn apart, wrapped round a block, or passed through a
//! wall or another shell.
//!
//! Springs and contacts nearly always see to that. These rules act once a tick, and only on a shell that has been
//! hit far too hard. None of them adds kinetic energy.

use glam::{DVec3, Vec3A};

use super::Shell;
use super::measures::ShellMeasures;
use super::shape::{volume, winding};
use crate::math::{Aabb, cubed, unit};
use crate::physics::narrow_phase::clearance::{FreeBox, move_and_slide};
use crate::physics::narrow_phase::geometry::{ContactPlane, collide_spheres};
use crate::physics::tuning::{BLOCK_CLEARANCE, DT, PARTING_SPEED, SNAG_STRETCH, TOP_SPEED};
use crate::world::{Block, Hull, PlacedPart, Reader};

/// No point gets farther from the centre than this many times its distance at rest.
const MOST_STRETCH: f32 = 1.8;
/// A shell that is being squashed violently keeps this share of its volume.
const LEAST_VOLUME: f32 = 0.03;
/// That rule applies once any point moves by this share of the radius in a tick.
const VIOLENT: f32 = 0.08;
/// A collapse is stopped for at most this many ticks in a row.
const LONGEST_HOLD: u8 = 20;

/// Each limit is a share of two shells' radii, and the speed in m/s that they may approach at within it. At the
/// first speed, skins can stop each other before their far halves fly on through. The second keeps the centres from
/// passing each other.
const HIT_LIMITS: [(f32, f32); 2] = [(0.8, 25.0), (0.35, 1.0)];

impl Shell {
    /// Slows two shells that are about to hit each other too hard, and keeps their momentum.
    pub fn limit_impact_speed(&mut self, other: &mut Self) {
        let offset = (self.body.position - other.body.position).as_vec3a();
        let velocity = self.body.velocity - other.body.velocity;
        let radii = self.material.scale + other.material.scale;
        let excess = |(share, limit): (f32, f32)| {
            let ContactPlane { normal, gap } =
                collide_spheres(offset, velocity * DT, share * radii, || Vec3A::ZERO);
            (normal, -normal.dot(velocity) - limit.max(gap / DT))
        };
        let limits = HIT_LIMITS.into_iter().filter(|&(_, limit)| velocity.length_squared() > limit * limit);
        let Some((normal, excess @ 0.0..)) = limits.map(excess).max_by(|a, b| a.1.total_cmp(&b.1)) else {
            return;
        };
        let impulse = normal * (excess / (self.material.mass.recip() + other.material.mass.recip()));
        for (shell, impulse) in [(self, impulse), (other, -impulse)] {
            shell.add_velocity(impulse / shell.material.mass);
        }
    }

    /// Corrects the points, which have just moved from `last_points`, and says whether any rule acted.
    pub(super) fn apply_limits(&mut self, measures: &ShellMeasures, blocks: &mut Reader) -> bool {
        let acted = self.keep_in_bounds(measures, self.bounds(), blocks);
        // A tangle that can only come undone by way of no volume must not be held for ever.
        let collapsed = measures.wobble_speed * DT > VIOLENT * self.material.scale
            && self.held_ticks < LONGEST_HOLD
            && self.stop_collapse(blocks);
        self.held_ticks = if collapsed { self.held_ticks + 1 } else { 0 };
        acted || collapsed
    }

    /// Stops a body that is about to be squashed inside out, at the last moment of the tick that leaves it some volume.
    fn stop_collapse(&mut self, blocks: &mut Reader) -> bool {
        let volume_of = |points: &[Vec3A]| volume(points, &self.shape.triangles);
        let least = LEAST_VOLUME * self.shape.volume * cubed(self.material.scale);
        if volume_of(&self.points) >= least.min(volume_of(&self.last_points)) {
            return false;
        }
        let part_way = |share: f32| -> Vec<Vec3A> {
            self.last_points.iter().zip(&self.points).map(|(last, &now)| last.lerp(now, share)).collect()
        };
        let shares = (1..8).map(|eighths| eighths as f32 / 8.0);
        let share = shares.take_while(|&share| volume_of(&part_way(share)) >= least).last().unwrap_or(0.0);
        let (origin, travel) = (self.body.position, self.measures().velocity);
        for ((point, &last), velocity) in
            self.points.iter_mut().zip(&self.last_points).zip(&mut self.velocities)
        {
            *velocity = travel;
            let end = move_and_slide(blocks, origin + last.as_dvec3(), (*point - last) * share, velocity);
            *point = (end - origin).as_vec3a();
        }
        true
    }

    /// Limits the stretch and the speed, and keeps the shell out of blocks. `before` is the box that the points
    /// have moved from.
    fn keep_in_bounds(&mut self, measures: &ShellMeasures, before: Aabb, blocks: &mut Reader) -> bool {
        let (origin, stretch) = (self.body.position, measures.radius / self.material.scale);
        let mut acted = stretch > MOST_STRETCH;
        if acted {
            self.limit_stretch(measures);
        }
        if measures.velocity.length() + measures.wobble_speed > TOP_SPEED {
            self.velocities.iter_mut().for_each(|velocity| *velocity = velocity.clamp_length_max(TOP_SPEED));
            acted = true;
        }
        let after = Aabb::around(
            origin + measures.centre.as_dvec3(),
            (measures.radius + self.material.thickness).into(),
        );
        let region = before.union(after).grown(if acted { measures.radius.into() } else { 0.0 }).blocks();
        let Some(free) = FreeBox::within(blocks, region, origin) else { return acted };

        if !free.holds(Vec3A::ZERO, measures.centre, BLOCK_CLEARANCE as f32) {
            acted |= self.keep_centre_out(measures, blocks);
        }
        let mut was_stopped = false;
        for ((point, &last), velocity) in
            self.points.iter_mut().zip(&self.last_points).zip(&mut self.velocities)
        {
            if !free.holds(last, *point, BLOCK_CLEARANCE as f32) {
                let end = move_and_slide(blocks, origin + last.as_dvec3(), *point - last, velocity);
                *point = (end - origin).as_vec3a();
                was_stopped = true;
            }
        }
        let caught = was_stopped || stretch > SNAG_STRETCH;
        if caught {
            self.unsnag(blocks);
        }
        acted || caught
    }

    /// Stops the points that are too far from the centre. The rest of the shell takes their momentum.
    fn limit_stretch(&mut self, &ShellMeasures { centre, velocity: travel, .. }: &ShellMeasures) {
        let farthest = MOST_STRETCH * self.material.scale;
        for (point, velocity) in self.points.iter_mut().zip(&mut self.velocities) {
            if point.distance_squared(centre) > farthest * farthest {
                let outward = unit(*point - centre);
                *point = centre + outward * farthest;
                *velocity -= outward * (*velocity - travel).dot(outward).max(0.0);
            }
        }
        let limited = self.measures();
        self.shift(centre - limited.centre, travel - limited.velocity);
    }

    /// Keeps the centre of mass out of blocks, because a skin can close round a block only if that goes into it.
    fn keep_centre_out(
        &mut self,
        &ShellMeasures { centre: motion, velocity: travel, .. }: &ShellMeasures,
        blocks: &mut Reader,
    ) -> bool {
        let mut allowed = travel;
        let end = move_and_slide(blocks, self.body.position, motion, &mut allowed);
        if allowed != travel {
            self.shift((end - self.body.position).as_vec3a() - motion, allowed - travel);
        }
        allowed != travel
    }

    /// If a block has got through the skin or snagged it, brings the points that are behind it round to its front.
    /// The block is then in a dent, and the body pushes itself off.
    fn unsnag(&mut self, blocks: &mut Reader) {
        let (origin, measures) = (self.body.position, self.measures());
        let (centre, swallowed) = (measures.centre, self.swallowed_core(&measures, blocks));
        let allowed = if swallowed.is_some() { 0.0 } else { SNAG_STRETCH * self.material.scale };
        for (point, velocity) in self.points.iter_mut().zip(&mut self.velocities) {
            let sight = (*point - centre).as_dvec3();
            if sight.length() > allowed.into()
                && let Some(hit) =
                    blocks.cast_ray(origin + centre.as_dvec3(), sight, sight.length(), Block::is_solid)
            {
                *point =
                    centre + (sight.normalize() * hit.distance + hit.outward() * BLOCK_CLEARANCE).as_vec3a();
                *velocity = Vec3A::ZERO;
            }
        }
        // A post or a sheet may pass between the points and hide none of them, so the whole shell is slid off it.
        if let Some(core) = swallowed.filter(|core| core.min != core.max) {
            let centre = origin + centre.as_dvec3();
            let away = (centre - core.nearest(centre)).normalize_or_zero().as_vec3a() * (PARTING_SPEED * DT);
            for (point, velocity) in self.points.iter_mut().zip(&mut self.velocities) {
                *point =
                    (move_and_slide(blocks, origin + point.as_dvec3(), away, velocity) - origin).as_vec3a();
            }
        }
    }

    /// The [core](PlacedPart::core) of a part that reaches inside the skin.
    fn swallowed_core(
        &self,
        &ShellMeasures { centre, radius, extent: [low, high], .. }: &ShellMeasures,
        blocks: &mut Reader,
    ) -> Option<Aabb> {
        let origin = self.body.position;
        let is_inside = |point: DVec3| {
            let point = (point - origin).as_vec3a();
            point.cmpgt(low).all()
                && point.cmplt(high).all()
                && point.distance(centre) < radius
                && winding(&self.points, &self.shape.triangles, point) != 0
        };
        let extent = Aabb { min: low.as_dvec3(), max: high.as_dvec3() }.moved(origin);
        blocks.parts_in(extent, Hull::Toy).map(PlacedPart::core).find(|core| {
            let samples = [core.nearest(origin + centre.as_dvec3()), core.centre(), core.min, core.max];
            samples.into_iter().take(if core.min == core.max { 1 } else { samples.len() }).any(is_inside)
        })
    }

    fn shift(&mut self, by: Vec3A, faster: Vec3A) {
        self.points.iter_mut().for_each(|point| *point += by);
        self.velocities.iter_mut().for_each(|velocity| *velocity += faster);
    }
}
