//! The internal forces of eight shells of one shape: shape matching, springs, gas, drag and rolling resistance.
//! Every force is for a unit of the shell's mass.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use super::shape_matching::{QuatLanes, WideAffine, WideMat3};
use crate::physics::body::shell::Shell;
use crate::physics::body::shell::material::{OUT_OF_SHAPE, ShellMaterial};
use crate::physics::body::shell::shape::{RING, ShellShape, SpringSet};
use crate::physics::simd::{FloatLanes, LANES, VectorLanes, WideVec3, widest};
use crate::physics::tuning::{SHELL_ROLLING_RESISTANCE, SUBSTEP};

/// The greatest suction is this share of the greatest pressure. More would buckle a fine skin.
const SUCTION: f32 = 0.1;

/// The same point of each of eight shells.
#[derive(Clone, Copy, Debug, Default)]
pub struct PointLanes {
    pub at: VectorLanes,
    pub velocity: VectorLanes,
    /// How hard contacts press on the point, as an impulse in one substep.
    pub load: FloatLanes,

    /// The sum of the forces on the point in this substep.
    force: VectorLanes,
    /// Six times the gradient of the shell's volume with respect to the point's position.
    volume_gradient: VectorLanes,
}

/// The material of each shell, and the state that its forces keep from one substep to the next.
#[derive(Debug, Default)]
pub struct ShellForces {
    scale: FloatLanes,
    inverse_mass: FloatLanes,
    /// The stiffness and damping of the edges, and of the spokes.
    springs: [[FloatLanes; 2]; 2],
    tension: FloatLanes,
    pull: FloatLanes,
    rescue: FloatLanes,
    stuffing: FloatLanes,
    play: FloatLanes,
    drag: FloatLanes,
    friction: FloatLanes,
    top_drag: FloatLanes,
    cushion: FloatLanes,
    gas_volume: FloatLanes,
    gas_stiffness: FloatLanes,
    top_pressure: FloatLanes,
    /// Gravity, plus the push of any water or wind.
    acceleration: VectorLanes,
    /// The drag of water, a belt or a tether on the spin.
    spin_drag: FloatLanes,
    orientations: QuatLanes,
    braking: VectorLanes,
}

/// How each shell moves as a whole.
struct BulkMotion<S: Simd> {
    /// The velocity of the centre of mass.
    travel: WideVec3<S>,
    spin: WideVec3<S>,
    /// The root mean square of what is left of the points' velocities.
    wobble: f32x8<S>,
    /// The points' mean squared distance from the centre.
    size: f32x8<S>,
    /// The sum of the points' loads.
    load: f32x8<S>,
    /// This acceleration gives back the momentum that the cushion takes.
    recoil: WideVec3<S>,
}

impl ShellForces {
    pub fn of(shells: [&Shell; LANES]) -> Self {
        let each =
            |part: &dyn Fn(&ShellMaterial) -> f32| FloatLanes(shells.map(|shell| part(&shell.material)));
        let gases = shells.map(|shell| shell.material.pressure_law(shell.shape));
        let mut forces = Self {
            scale: each(&|material| material.scale),
            inverse_mass: each(&|material| material.mass.recip()),
            springs: [0, 1].map(|set| {
                [
                    each(&|material| material.springs[set].stiffness / material.mass),
                    each(&|material| material.springs[set].damping / material.mass),
                ]
            }),
            tension: each(&|material| material.tension / material.mass),
            pull: each(&|material| material.pull * material.pull),
            rescue: each(&|material| material.rescue * material.rescue),
            stuffing: each(&|material| material.stuffing.rate * material.stuffing.rate),
            play: each(&|material| material.stuffing.play * material.scale),
            drag: each(&|material| material.drag),
            friction: each(&|material| material.friction),
            top_drag: each(&|material| material.top_drag),
            cushion: each(&|material| material.cushion),
            gas_volume: FloatLanes(gases.map(|gas| gas.volume)),
            gas_stiffness: FloatLanes(gases.map(|gas| gas.stiffness)),
            top_pressure: FloatLanes(gases.map(|gas| gas.limit)),
            spin_drag: FloatLanes(shells.map(|shell| shell.body.external.spin_drag)),
            ..Self::default()
        };
        for (lane, shell) in shells.into_iter().enumerate() {
            forces.orientations.set(lane, shell.orientation);
            forces.braking.set(lane, shell.braking);
            forces.acceleration.set(lane, shell.body.acceleration());
        }
        forces
    }

    pub fn store(&self, lane: usize, shell: &mut Shell) {
        (shell.orientation, shell.braking) = (self.orientations.get(lane), self.braking.get(lane));
    }

    /// Gives the points one substep of gravity and of their bodies' own forces.
    pub fn apply(&mut self, shape: &ShellShape, points: &mut [PointLanes]) {
        widest!(simd => {
            let bulk = self.find_bulk(simd, shape, points);
            let fit = self.match_shape(simd, shape, points, bulk.size);
            self.add_stuffing(simd, shape, points, fit);
            self.add_springs(simd, &shape.springs[0], self.springs[0], self.tension, points);
            self.add_springs(simd, &shape.springs[1], self.springs[1], FloatLanes::ZERO, points);
            let pressure = self.find_pressure(simd, shape, points, bulk.size);
            self.accelerate(simd, shape, points, &bulk, pressure);
        });
    }

    /// Measures the bulk motion, makes the points relative to the centre of mass, and starts their forces off with
    /// the cushion.
    #[inline(always)]
    fn find_bulk<S: Simd>(&self, simd: S, shape: &ShellShape, points: &mut [PointLanes]) -> BulkMotion<S> {
        let (none, zero) = (WideVec3::splat(simd, Vec3A::ZERO), f32x8::splat(simd, 0.0));
        let (mut centre, mut travel, mut load) = (none, none, zero);
        for (point, &share) in points.iter().zip(&shape.shares) {
            centre += point.at.load(simd) * f32x8::splat(simd, share);
            travel += point.velocity.load(simd) * f32x8::splat(simd, share);
            load += point.load.load(simd);
        }
        let (mut angular_momentum, mut moments, mut recoil, mut energy) =
            (none, WideMat3::zero(simd), none, zero);
        for (point, &share) in points.iter_mut().zip(&shape.shares) {
            let (at, velocity) = (point.at.load(simd) - centre, point.velocity.load(simd) - travel);
            let moment = at * f32x8::splat(simd, share);
            angular_momentum += moment.cross(velocity);
            energy += velocity.dot(velocity) * share;
            moments = moments + WideMat3::outer(moment, at);
            let outward = self.cushion.load(simd) * velocity.dot(at) / at.dot(at).max(f32::EPSILON);
            let cushioning = moment * point.load.load(simd).simd_gt(zero).select(outward, zero);
            recoil += cushioning;
            point.at.store(at);
            point.force.store(none - cushioning);
        }
        let spin = moments.spin(angular_momentum);
        BulkMotion {
            travel,
            spin,
            wobble: (energy - spin.dot(angular_momentum)).max(1e-12).sqrt(),
            size: moments.trace(),
            load,
            recoil,
        }
    }

    /// Rigid shape matching (Müller et al., "Meshless Deformations Based on Shape Matching"). It adds the pull on
    /// each point, and the rest pose's half of the tension. The rotation is fitted with the same weights, so these
    /// forces have no net torque. It gives the moments of the points about their rest places.
    #[inline(always)]
    fn match_shape<S: Simd>(
        &mut self,
        simd: S,
        shape: &ShellShape,
        points: &mut [PointLanes],
        size: f32x8<S>,
    ) -> WideMat3<S> {
        let (mut by_mass, mut by_tension) = (WideMat3::zero(simd), WideMat3::zero(simd));
        for ((point, &rest), &share) in points.iter().zip(&shape.rest).zip(&shape.shares) {
            by_mass = by_mass + WideMat3::outer(point.at.load(simd), WideVec3::splat(simd, rest * share));
        }
        for (point, &spread) in points.iter().zip(&shape.spread) {
            by_tension = by_tension + WideMat3::outer(point.at.load(simd), WideVec3::splat(simd, spread));
        }
        let (scale, pull, tension) = (self.scale.load(simd), self.pull.load(simd), self.tension.load(simd));
        let turn = self.orientations.fit(simd, by_mass * pull + by_tension * tension) * scale;

        let deviation =
            ((size - turn.dot(by_mass) * 2.0) / (scale * scale * shape.size) + 1.0).max(0.0).sqrt();
        let urgency = ((deviation - OUT_OF_SHAPE.0) / (OUT_OF_SHAPE.1 - OUT_OF_SHAPE.0)).max(0.0).min(1.0);
        let pull = pull + (self.rescue.load(simd) - pull) * urgency * urgency * (3.0 - urgency * 2.0);

        for (((point, &rest), &spread), &share) in
            points.iter_mut().zip(&shape.rest).zip(&shape.spread).zip(&shape.shares)
        {
            let lift = WideVec3::splat(simd, rest) * (pull * share) + WideVec3::splat(simd, spread) * tension;
            point.force.add(turn.apply(lift) - point.at.load(simd) * (pull * share));
        }
        by_mass
    }

    /// Linear shape matching, which acts only on points that are beyond their play. The forces have their own
    /// affine part taken off, so they neither move nor turn the shell. The fits are plain sums, because the second
    /// moments of an icosphere are a third of the identity.
    #[inline(always)]
    fn add_stuffing<S: Simd>(
        &self,
        simd: S,
        shape: &ShellShape,
        points: &mut [PointLanes],
        moments: WideMat3<S>,
    ) {
        let (skin, hub) = points.split_at_mut(shape.skin_point_count());
        // The centre of mass is at zero, so the skin's own centre is across from the hub.
        let lever = f32x8::splat(simd, 1.0 - shape.size.recip());
        let centre = hub.first().map_or(WideVec3::splat(simd, Vec3A::ZERO), |hub| hub.at.load(simd) * lever);
        let fit = WideAffine { offset: centre, linear: moments * f32x8::splat(simd, 3.0 / shape.size) };
        let (play, mut farthest) = (self.play.load(simd), f32x8::splat(simd, 0.0));
        for (point, &rest) in skin.iter().zip(&shape.rest) {
            let way = fit.at(WideVec3::splat(simd, rest)) - point.at.load(simd);
            farthest = farthest.max(way.dot(way));
        }
        if farthest.simd_le(play * play).all_true() {
            return;
        }

        let (stiffness, share) =
            (self.stuffing.load(simd) * shape.shares[0], f32x8::splat(simd, 1.0 / skin.len() as f32));
        let mut net = WideAffine { offset: WideVec3::splat(simd, Vec3A::ZERO), linear: WideMat3::zero(simd) };
        for (point, &rest) in skin.iter_mut().zip(&shape.rest) {
            let way = fit.at(WideVec3::splat(simd, rest)) - point.at.load(simd);
            let force = (way - way.clamp_length_max(play)) * stiffness;
            point.force.add(force);
            net.offset += force * share;
            net.linear = net.linear + WideMat3::outer(force * (share * 3.0), WideVec3::splat(simd, rest));
        }
        for (point, &rest) in skin.iter_mut().zip(&shape.rest) {
            point.force.subtract(net.at(WideVec3::splat(simd, rest)));
        }
    }

    #[inline(always)]
    fn add_springs<S: Simd>(
        &self,
        simd: S,
        springs: &SpringSet,
        [stiffness, damping]: [FloatLanes; 2],
        tension: FloatLanes,
        points: &mut [PointLanes],
    ) {
        let (scale, stiffness, damping) = (self.scale.load(simd), stiffness.load(simd), damping.load(simd));
        let taut = tension.load(simd) + stiffness;
        for &([a, b], rest) in &springs.list {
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

    /// Gives the pressure of the gas, if any of the shells has gas, and works out each point's volume gradient.
    #[inline(always)]
    fn find_pressure<S: Simd>(
        &self,
        simd: S,
        shape: &ShellShape,
        points: &mut [PointLanes],
        size: f32x8<S>,
    ) -> Option<f32x8<S>> {
        if self.gas_volume.0 == [0.0; LANES] {
            return None;
        }
        let mut volume = f32x8::splat(simd, 0.0);
        for (index, ring) in shape.rings.iter().enumerate() {
            let mut round = [WideVec3::splat(simd, Vec3A::ZERO); RING];
            for (place, &neighbour) in round.iter_mut().zip(ring) {
                *place = points[usize::from(neighbour)].at.load(simd);
            }
            // The ring is two quadrilaterals, and the cross product of the diagonals is twice the area of each.
            let [a, b, c, d, e, f] = round;
            let volume_gradient = (c - a).cross(d - b) + (f - d).cross(a - e);
            points[index].volume_gradient.store(volume_gradient);
            volume += volume_gradient.dot(points[index].at.load(simd));
        }
        let (volume, scale) = (volume * (1.0 / 18.0), self.scale.load(simd));
        let shortfall = (self.gas_volume.load(simd) - volume).max(0.0)
            - (volume - scale * scale * scale * shape.volume).max(0.0);
        // A stretched skin has longer edges, and is stable only under less pressure.
        let stretch = (size / (scale * scale)).max(1.0);
        let limit = self.top_pressure.load(simd);
        let pressure = (shortfall * self.gas_stiffness.load(simd)).min(limit).max(limit * -SUCTION);
        Some(pressure / (stretch * stretch))
    }

    /// Turns the forces, the pressure, the drag and gravity into one substep's change of velocity.
    #[inline(always)]
    fn accelerate<S: Simd>(
        &mut self,
        simd: S,
        shape: &ShellShape,
        points: &mut [PointLanes],
        bulk: &BulkMotion<S>,
        pressure: Option<f32x8<S>>,
    ) {
        let dry_friction = self.friction.load(simd) * bulk.load * self.inverse_mass.load(simd) / bulk.wobble;
        let drag = (self.drag.load(simd) * SUBSTEP + dry_friction).min(self.top_drag.load(simd) * SUBSTEP);
        // Drag takes a share of all the motion, so that of the body as a whole is given back.
        let shared =
            bulk.travel * drag + (bulk.recoil + self.acceleration.load(simd)) * f32x8::splat(simd, SUBSTEP);
        let twist = bulk.spin * (drag - self.spin_drag.load(simd) * SUBSTEP) - self.brake(simd, bulk);
        for (point, &share) in points.iter_mut().zip(&shape.shares) {
            let mut force = point.force.load(simd);
            if let Some(pressure) = pressure {
                force += point.volume_gradient.load(simd) * (pressure * (1.0 / 6.0));
            }
            let velocity = point.velocity.load(simd);
            let change = force * f32x8::splat(simd, SUBSTEP / share)
                + (shared - velocity * drag)
                + twist.cross(point.at.load(simd));
            point.velocity.store(velocity + change);
        }
    }

    /// Gives what rolling resistance takes off the spin. It is dry friction, and remembers what it took, so that it
    /// can hold a shell still.
    #[inline(always)]
    fn brake<S: Simd>(&mut self, simd: S, bulk: &BulkMotion<S>) -> WideVec3<S> {
        /// The remembered braking follows the new one by this share in a substep. Any more would overshoot.
        const FOLLOWING: f32 = 0.25;
        // The moment of inertia of a round body is two thirds of its size.
        let turning =
            self.scale.load(simd) * self.inverse_mass.load(simd) * 1.5 / bulk.size.max(f32::EPSILON);
        let limit = bulk.load * turning * SHELL_ROLLING_RESISTANCE;
        let held = self.braking.load(simd);
        let braking = (held + bulk.spin).clamp_length_max(limit);
        self.braking.store((held + (braking - held) * f32x8::splat(simd, FOLLOWING)).clamp_length_max(limit));
        braking
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{PI, TAU};

    use super::*;
    use crate::physics::body::shell::material::DampedSpring;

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
            let DampedSpring { stiffness, damping } = DampedSpring::ringing(hertz, ratio, [bead, other]);
            let spring = [stiffness, damping].map(|value| FloatLanes([value; LANES]));
            let forces = ShellForces { scale: FloatLanes([1.0; LANES]), ..ShellForces::default() };
            let (link, mut points) =
                (SpringSet { list: vec![([0, 1], 1.0)], fastest_mode: 0.0 }, [PointLanes::default(); 2]);
            points[1].at.set(0, Vec3A::X * 1.4);
            let substep = |_| {
                widest!(simd => forces.add_springs(simd, &link, spring, FloatLanes::ZERO, &mut points));
                for (point, mass) in points.iter_mut().zip([bead, other]) {
                    point.velocity.set(
                        0,
                        point.velocity.get(0) + std::mem::take(&mut point.force).get(0) * (SUBSTEP / mass),
                    );
                    point.at.set(0, point.at.get(0) + point.velocity.get(0) * SUBSTEP);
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
                ((crossings[1].0 - crossings[0].0) * SUBSTEP, libm::logf(crossings[0].1 / -crossings[1].1));
            let angle = libm::hypotf(decay, PI);
            assert!(
                (angle / time / TAU / hertz - 1.0).abs() < 0.05 && (decay / angle - ratio).abs() < 0.05,
                "{hertz} Hz, {ratio}"
            );
        }
    }
}
