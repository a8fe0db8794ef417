//! The forces within eight soft bodies of one shape. They are all for a unit of the body's mass.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use super::fabric::OUT_OF_SHAPE;
use super::pose::{Affine, Matrices, Poses};
use super::shape::{RING, Springs};
use super::{Fabric, Shape, Soft};
use crate::physics::lanes::{LANES, Numbers, Vectors, Wide, widest};
use crate::physics::tuning::{H, SOFT_ROLLING_RESISTANCE};

/// The greatest suction, as a share of the greatest pressure. More would buckle a fine skin.
const SUCTION: f32 = 0.1;

/// One point of each body.
#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub at: Vectors,
    pub velocity: Vectors,
    /// How hard contacts press on it, as an impulse a substep.
    pub load: Numbers,

    force: Vectors,
    /// Six times the volume gained as it moves.
    swelling: Vectors,
}

/// Each body's [`Fabric`], and what its forces remember.
#[derive(Debug, Default)]
pub struct Forces {
    scale: Numbers,
    lightness: Numbers,
    /// The stiffness and damping of the edges, and of the spokes.
    springs: [[Numbers; 2]; 2],
    tension: Numbers,
    pull: Numbers,
    rescue: Numbers,
    stuffing: Numbers,
    play: Numbers,
    drag: Numbers,
    friction: Numbers,
    top_drag: Numbers,
    cushion: Numbers,
    gas_volume: Numbers,
    gas_stiffness: Numbers,
    top_pressure: Numbers,
    /// Gravity and the push of any water, and the drag of that on the spin.
    acceleration: Vectors,
    spin_drag: Numbers,
    poses: Poses,
    braking: Vectors,
}

/// How the bodies move as a whole.
struct Bulk<S: Simd> {
    travel: Wide<S>,
    spin: Wide<S>,
    /// The root mean square of what is left of the points' velocities.
    wobble: f32x8<S>,
    /// The points' mean squared distance from the centre.
    size: f32x8<S>,
    load: f32x8<S>,
    /// What gives back the momentum that the cushion takes.
    recoil: Wide<S>,
}

impl Forces {
    pub fn of(softs: [&Soft; LANES]) -> Self {
        let each = |part: &dyn Fn(&Fabric) -> f32| Numbers(softs.map(|soft| part(&soft.fabric)));
        let gases = softs.map(|soft| soft.fabric.pressure_law(soft.shape));
        let mut forces = Self {
            scale: each(&|fabric| fabric.scale),
            lightness: each(&|fabric| fabric.mass.recip()),
            springs: [0, 1].map(|set| {
                [
                    each(&|fabric| fabric.springs[set].stiffness / fabric.mass),
                    each(&|fabric| fabric.springs[set].damping / fabric.mass),
                ]
            }),
            tension: each(&|fabric| fabric.tension / fabric.mass),
            pull: each(&|fabric| fabric.pull * fabric.pull),
            rescue: each(&|fabric| fabric.rescue * fabric.rescue),
            stuffing: each(&|fabric| fabric.stuffing.rate * fabric.stuffing.rate),
            play: each(&|fabric| fabric.stuffing.play * fabric.scale),
            drag: each(&|fabric| fabric.drag),
            friction: each(&|fabric| fabric.friction),
            top_drag: each(&|fabric| fabric.top_drag),
            cushion: each(&|fabric| fabric.cushion),
            gas_volume: Numbers(gases.map(|gas| gas.volume)),
            gas_stiffness: Numbers(gases.map(|gas| gas.stiffness)),
            top_pressure: Numbers(gases.map(|gas| gas.limit)),
            spin_drag: Numbers(softs.map(|soft| soft.body.flow.drag)),
            ..Self::default()
        };
        for (lane, soft) in softs.into_iter().enumerate() {
            forces.poses.set(lane, soft.pose);
            forces.braking.set(lane, soft.braking);
            forces.acceleration.set(lane, soft.body.acceleration());
        }
        forces
    }

    pub fn hand_back(&self, lane: usize, soft: &mut Soft) {
        (soft.pose, soft.braking) = (self.poses.get(lane), self.braking.get(lane));
    }

    /// Gives the points one substep of gravity and of their bodies' own forces.
    pub fn act(&mut self, shape: &Shape, points: &mut [Point]) {
        widest!(simd => {
            let bulk = self.find_bulk(simd, shape, points);
            let fit = self.pull_to_pose(simd, shape, points, bulk.size);
            self.add_stuffing(simd, shape, points, fit);
            self.add_springs(simd, &shape.springs[0], self.springs[0], self.tension, points);
            self.add_springs(simd, &shape.springs[1], self.springs[1], Numbers::ZERO, points);
            let pressure = self.find_pressure(simd, shape, points, bulk.size);
            self.accelerate(simd, shape, points, &bulk, pressure);
        });
    }

    /// Centres the points, and starts their forces off with the cushion.
    #[inline(always)]
    fn find_bulk<S: Simd>(&self, simd: S, shape: &Shape, points: &mut [Point]) -> Bulk<S> {
        let (none, zero) = (Wide::splat(simd, Vec3A::ZERO), f32x8::splat(simd, 0.0));
        let (mut centre, mut travel, mut load) = (none, none, zero);
        for (point, &share) in points.iter().zip(&shape.shares) {
            centre += point.at.load(simd) * f32x8::splat(simd, share);
            travel += point.velocity.load(simd) * f32x8::splat(simd, share);
            load += point.load.load(simd);
        }
        let (mut whirl, mut moments, mut recoil, mut stir) = (none, Matrices::zero(simd), none, zero);
        for (point, &share) in points.iter_mut().zip(&shape.shares) {
            let (at, velocity) = (point.at.load(simd) - centre, point.velocity.load(simd) - travel);
            let moment = at * f32x8::splat(simd, share);
            whirl += moment.cross(velocity);
            stir += velocity.dot(velocity) * share;
            moments = moments + Matrices::outer(moment, at);
            let outward = self.cushion.load(simd) * velocity.dot(at) / at.dot(at).max(f32::EPSILON);
            let cushioning = moment * point.load.load(simd).simd_gt(zero).select(outward, zero);
            recoil += cushioning;
            point.at.store(at);
            point.force.store(none - cushioning);
        }
        let spin = moments.spin(whirl);
        Bulk {
            travel,
            spin,
            wobble: (stir - spin.dot(whirl)).max(1e-12).sqrt(),
            size: moments.trace(),
            load,
            recoil,
        }
    }

    /// Adds the pull on each point, and the rest pose's half of the tension. The pose is fitted with the same
    /// weights, so these forces have no net torque. Gives the moments of the points about their rest places.
    #[inline(always)]
    fn pull_to_pose<S: Simd>(
        &mut self,
        simd: S,
        shape: &Shape,
        points: &mut [Point],
        size: f32x8<S>,
    ) -> Matrices<S> {
        let (mut by_mass, mut by_tension) = (Matrices::zero(simd), Matrices::zero(simd));
        for ((point, &rest), &share) in points.iter().zip(&shape.rest).zip(&shape.shares) {
            by_mass = by_mass + Matrices::outer(point.at.load(simd), Wide::splat(simd, rest * share));
        }
        for (point, &spread) in points.iter().zip(&shape.spread) {
            by_tension = by_tension + Matrices::outer(point.at.load(simd), Wide::splat(simd, spread));
        }
        let (scale, pull, tension) = (self.scale.load(simd), self.pull.load(simd), self.tension.load(simd));
        let turn = self.poses.fit(simd, by_mass * pull + by_tension * tension) * scale;

        let astray = ((size - turn.dot(by_mass) * 2.0) / (scale * scale * shape.size) + 1.0).max(0.0).sqrt();
        let urgency = ((astray - OUT_OF_SHAPE.0) / (OUT_OF_SHAPE.1 - OUT_OF_SHAPE.0)).max(0.0).min(1.0);
        let pull = pull + (self.rescue.load(simd) - pull) * urgency * urgency * (3.0 - urgency * 2.0);

        for (((point, &rest), &spread), &share) in
            points.iter_mut().zip(&shape.rest).zip(&shape.spread).zip(&shape.shares)
        {
            let lift = Wide::splat(simd, rest) * (pull * share) + Wide::splat(simd, spread) * tension;
            point.force.add(turn.apply(lift) - point.at.load(simd) * (pull * share));
        }
        by_mass
    }

    /// The forces have their own affine part taken off, so they neither move nor turn the body. The fits are sums, as
    /// the second moments of an icosphere are a third of the identity.
    #[inline(always)]
    fn add_stuffing<S: Simd>(&self, simd: S, shape: &Shape, points: &mut [Point], moments: Matrices<S>) {
        let (skin, hub) = points.split_at_mut(shape.skin_points());
        // The centre of mass is at zero, so the skin's own centre is across from the hub.
        let lever = f32x8::splat(simd, 1.0 - shape.size.recip());
        let centre = hub.first().map_or(Wide::splat(simd, Vec3A::ZERO), |hub| hub.at.load(simd) * lever);
        let fit = Affine { offset: centre, linear: moments * f32x8::splat(simd, 3.0 / shape.size) };
        let (play, mut farthest) = (self.play.load(simd), f32x8::splat(simd, 0.0));
        for (point, &rest) in skin.iter().zip(&shape.rest) {
            let way = fit.at(Wide::splat(simd, rest)) - point.at.load(simd);
            farthest = farthest.max(way.dot(way));
        }
        if farthest.simd_le(play * play).all_true() {
            return;
        }

        let (stiffness, share) =
            (self.stuffing.load(simd) * shape.shares[0], f32x8::splat(simd, 1.0 / skin.len() as f32));
        let mut net = Affine { offset: Wide::splat(simd, Vec3A::ZERO), linear: Matrices::zero(simd) };
        for (point, &rest) in skin.iter_mut().zip(&shape.rest) {
            let way = fit.at(Wide::splat(simd, rest)) - point.at.load(simd);
            let force = (way - way.no_longer_than(play)) * stiffness;
            point.force.add(force);
            net.offset += force * share;
            net.linear = net.linear + Matrices::outer(force * (share * 3.0), Wide::splat(simd, rest));
        }
        for (point, &rest) in skin.iter_mut().zip(&shape.rest) {
            point.force.subtract(net.at(Wide::splat(simd, rest)));
        }
    }

    #[inline(always)]
    fn add_springs<S: Simd>(
        &self,
        simd: S,
        springs: &Springs,
        [stiffness, damping]: [Numbers; 2],
        tension: Numbers,
        points: &mut [Point],
    ) {
        let (scale, stiffness, damping) = (self.scale.load(simd), stiffness.load(simd), damping.load(simd));
        let taut = tension.load(simd) + stiffness;
        for &([a, b], rest) in &springs.links {
            let (a, b, rest) = (usize::from(a), usize::from(b), scale * rest);
            let edge = points[b].at.load(simd) - points[a].at.load(simd);
            // Below half its length a spring's push fades, so that it cannot outgrow its cap sideways.
            let per_length = 1.0 / edge.dot(edge).sqrt().max(rest * 0.5);
            let stretching = (points[b].velocity.load(simd) - points[a].velocity.load(simd)).dot(edge);
            let force = edge * (taut + (damping * stretching * per_length - stiffness * rest) * per_length);
            points[a].force.add(force);
            points[b].force.subtract(force);
        }
    }

    /// Also works out each point's swelling.
    #[inline(always)]
    fn find_pressure<S: Simd>(
        &self,
        simd: S,
        shape: &Shape,
        points: &mut [Point],
        size: f32x8<S>,
    ) -> Option<f32x8<S>> {
        if self.gas_volume.0 == [0.0; LANES] {
            return None;
        }
        let mut volume = f32x8::splat(simd, 0.0);
        for (index, ring) in shape.rings.iter().enumerate() {
            let mut round = [Wide::splat(simd, Vec3A::ZERO); RING];
            for (place, &neighbour) in round.iter_mut().zip(ring) {
                *place = points[usize::from(neighbour)].at.load(simd);
            }
            // The ring is two quadrilaterals, and the cross product of the diagonals is twice the area of each.
            let [a, b, c, d, e, f] = round;
            let swelling = (c - a).cross(d - b) + (f - d).cross(a - e);
            points[index].swelling.store(swelling);
            volume += swelling.dot(points[index].at.load(simd));
        }
        let (volume, scale) = (volume * (1.0 / 18.0), self.scale.load(simd));
        let shortfall = (self.gas_volume.load(simd) - volume).max(0.0)
            - (volume - scale * scale * scale * shape.volume).max(0.0);
        // Longer edges can bear less.
        let stretch = (size / (scale * scale)).max(1.0);
        let limit = self.top_pressure.load(simd);
        Some(
            (shortfall * self.gas_stiffness.load(simd)).min(limit).max(limit * -SUCTION)
                / (stretch * stretch),
        )
    }

    #[inline(always)]
    fn accelerate<S: Simd>(
        &mut self,
        simd: S,
        shape: &Shape,
        points: &mut [Point],
        bulk: &Bulk<S>,
        pressure: Option<f32x8<S>>,
    ) {
        let rubbing = self.friction.load(simd) * bulk.load * self.lightness.load(simd) / bulk.wobble;
        let drag = (self.drag.load(simd) * H + rubbing).min(self.top_drag.load(simd) * H);
        // Drag takes a share of all the motion, so that of the body as a whole is given back.
        let shared =
            bulk.travel * drag + (bulk.recoil + self.acceleration.load(simd)) * f32x8::splat(simd, H);
        let twist = bulk.spin * (drag - self.spin_drag.load(simd) * H) - self.brake(simd, bulk);
        for (point, &share) in points.iter_mut().zip(&shape.shares) {
            let mut force = point.force.load(simd);
            if let Some(pressure) = pressure {
                force += point.swelling.load(simd) * (pressure * (1.0 / 6.0));
            }
            let velocity = point.velocity.load(simd);
            let change = force * f32x8::splat(simd, H / share)
                + (shared - velocity * drag)
                + twist.cross(point.at.load(simd));
            point.velocity.store(velocity + change);
        }
    }

    /// What rolling resistance takes off the spin. It is dry friction, and remembers what it took, so that it can
    /// hold a body still.
    #[inline(always)]
    fn brake<S: Simd>(&mut self, simd: S, bulk: &Bulk<S>) -> Wide<S> {
        /// The share by which the memory follows in a substep. Any more would overshoot.
        const FOLLOWING: f32 = 0.25;
        // The moment of inertia of a round body is two thirds of its size.
        let turning = self.scale.load(simd) * self.lightness.load(simd) * 1.5 / bulk.size.max(f32::EPSILON);
        let limit = bulk.load * turning * SOFT_ROLLING_RESISTANCE;
        let held = self.braking.load(simd);
        let braking = (held + bulk.spin).no_longer_than(limit);
        self.braking.store((held + (braking - held) * f32x8::splat(simd, FOLLOWING)).no_longer_than(limit));
        braking
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{PI, TAU};

    use super::*;
    use crate::physics::Spring;

    #[test]
    fn a_lone_spring_rings_at_its_frequency_and_damping_ratio() {
        let (bead, hub) = (0.0625, 2.25);
        for (hertz, ratio, other) in [
            (1.0, 0.0, bead),
            (3.0, 0.2, hub),
            (5.0, 0.5, bead),
            (6.0, 0.04, hub),
            (6.0, 0.5, hub),
            (6.0, 0.8, bead),
        ] {
            let Spring { stiffness, damping } = Spring::ringing(hertz, ratio, [bead, other]);
            let spring = [stiffness, damping].map(|value| Numbers([value; LANES]));
            let forces = Forces { scale: Numbers([1.0; LANES]), ..Forces::default() };
            let (link, mut points) =
                (Springs { links: vec![([0, 1], 1.0)], fastest_mode: 0.0 }, [Point::default(); 2]);
            points[1].at.set(0, Vec3A::X * 1.4);
            let substep = |_| {
                widest!(simd => forces.add_springs(simd, &link, spring, Numbers::ZERO, &mut points));
                for (point, mass) in points.iter_mut().zip([bead, other]) {
                    point
                        .velocity
                        .set(0, point.velocity.get(0) + std::mem::take(&mut point.force).get(0) * (H / mass));
                    point.at.set(0, point.at.get(0) + point.velocity.get(0) * H);
                }
                points[1].at.get(0).x - points[0].at.get(0).x - 1.0
            };
            let stretch: Vec<f32> = (0..400).map(substep).collect();

            // Half a swing lies between two crossings of zero, and the slope at each shows the decay.
            let crossing = |(step, pair): (usize, &[f32])| {
                (pair[0] * pair[1] < 0.0)
                    .then(|| (step as f32 + pair[0] / (pair[0] - pair[1]), pair[0] - pair[1]))
            };
            let crossings: Vec<(f32, f32)> = stretch.windows(2).enumerate().filter_map(crossing).collect();
            let (time, decay) =
                ((crossings[1].0 - crossings[0].0) * H, (crossings[0].1 / -crossings[1].1).ln());
            let angle = decay.hypot(PI);
            assert!(
                (angle / time / TAU / hertz - 1.0).abs() < 0.05 && (decay / angle - ratio).abs() < 0.05,
                "{hertz} Hz, {ratio}"
            );
        }
    }
}
