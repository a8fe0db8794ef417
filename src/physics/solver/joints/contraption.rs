//! The measures of a contraption as a whole, and the drag that brings its swings to an end.

use glam::{DVec3, Mat3A, Vec3A};

use super::plan::JointPlan;
use super::spatial::Spatial;
use crate::physics::body::moments::{outer, trace};
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::body::{BodyKind, BodyRef};
use crate::physics::joint::Joint;
use crate::physics::tuning::{DT, TINY};

/// The motion within a contraption dies away at this rate, in 1/s, and is also slowed by this much, in m/s². Without both,
/// a pendulum would never sleep.
const DRAG: f32 = 0.04;
const FRICTION: f32 = 0.012;
/// The two together act at no more than this rate, in 1/s.
const GREATEST_DRAG: f32 = 2.0;
/// Under full strain it dies away at this rate as well, in 1/s.
const STRAINED_DRAG: f32 = 20.0;

/// Bodies that joints tie together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contraption {
    pub mass: f32,
    /// Its centre of mass.
    pub centre: DVec3,
    /// Roughly its inertia about that. Each body counts as a solid ball of some size.
    pub inertia: Mat3A,
    /// Its radius of gyration, in metres.
    pub radius: f32,
    /// The rigid motion that has its momentum and its angular momentum.
    pub motion: Spatial,
    /// Whether any joint ties it to the world.
    pub is_anchored: bool,
    /// The greatest [strain](crate::physics::joint::JointState::strain) of its joints.
    pub strain: f32,
    /// Twice the kinetic energy of what moves within it.
    unrest: f32,
}

impl Contraption {
    /// Fills a list with the measures of each contraption of a plan.
    pub fn measure_all(all: &mut Vec<Self>, plan: &JointPlan, joints: &[Joint], bodies: &BodySet) {
        all.clear();
        all.resize(plan.contraption_count, Self::default());
        for link in &plan.links {
            let (whole, joint) = (&mut all[link.contraption], &joints[link.joint]);
            whole.is_anchored |= joint.is_anchor();
            whole.strain = whole.strain.max(joint.state.strain);
        }
        for &(index, nth) in &plan.members {
            let (body, whole) = (bodies.get(index), &mut all[nth]);
            whole.mass += body.mass();
            whole.centre += (body.body().position - whole.centre) * f64::from(body.mass() / whole.mass);
        }
        for &(index, nth) in &plan.members {
            let (body, whole) = (bodies.get(index), &mut all[nth]);
            let (arm, own, velocity) = (whole.arm_to(body), own_inertia(body), body.body().velocity);
            whole.inertia += (Mat3A::IDENTITY * (arm.length_squared() + own) - outer(arm, arm)) * body.mass();
            whole.motion +=
                (Spatial::push(velocity, arm) + Spatial::twist(spin_of(body) * own)) * body.mass();
        }
        for whole in all {
            // The inertia is inverted for a mass of 1, since the determinant of a ship's would overflow.
            let (per_mass, momentum) =
                (whole.inertia * whole.mass.recip(), whole.motion * whole.mass.recip());
            whole.radius = (trace(per_mass) / 2.0).sqrt();
            let scale = (whole.radius * whole.radius).recip();
            whole.motion.linear = momentum.linear;
            whole.motion.angular = (per_mass * scale).inverse() * momentum.angular * scale;
        }
    }

    /// Slows the motion within each contraption. One that is free keeps its momentum and its angular momentum.
    pub fn drag_all(all: &mut [Self], plan: &JointPlan, bodies: &mut BodySet) {
        for &(index, nth) in &plan.members {
            let (body, unrest) = (bodies.get(index), all[nth].unrest_of(bodies.get(index)));
            let speeds = unrest.linear.length_squared() + unrest.angular.length_squared() * own_inertia(body);
            all[nth].unrest += speeds * body.mass();
        }
        for &(index, nth) in &plan.members {
            let speed = (all[nth].unrest / all[nth].mass).sqrt().max(TINY);
            let rate = (DRAG + FRICTION / speed).min(GREATEST_DRAG) + STRAINED_DRAG * all[nth].strain;
            add_motion(bodies, index, all[nth].unrest_of(bodies.get(index)) * (-rate * DT));
        }
    }

    fn arm_to(&self, body: BodyRef) -> Vec3A {
        (body.body().position - self.centre).as_vec3a()
    }

    /// How a body moves relative to the whole, or to the world if the whole is tied to that.
    fn unrest_of(&self, body: BodyRef) -> Spatial {
        let whole = if self.is_anchored { Spatial::ZERO } else { self.motion };
        Spatial {
            linear: body.body().velocity - whole.at(self.arm_to(body)),
            angular: spin_of(body) - whole.angular,
        }
    }
}

/// Roughly the moment of inertia of a body for a mass of 1. It is exact for a cube.
#[inline(always)]
fn own_inertia(body: BodyRef) -> f32 {
    let share = if body.kind().is_round() { 0.4 } else { 2.0 / 9.0 };
    share * body.body().radius * body.body().radius
}

#[inline(always)]
fn spin_of(body: BodyRef) -> Vec3A {
    match body {
        BodyRef::Sphere(sphere) => sphere.spin,
        BodyRef::Shell(shell) => shell.spin(),
        BodyRef::Rigid(rigid) => rigid.spin,
        BodyRef::Lattice(lattice) => lattice.spin,
    }
}

#[inline(always)]
pub fn add_motion(bodies: &mut BodySet, index: BodyIndex, change: Spatial) {
    match bodies.resolve(index) {
        (BodyKind::Sphere, nth) => bodies.spheres[nth].spin += change.angular,
        (BodyKind::Rigid, nth) => bodies.rigids[nth].spin += change.angular,
        (BodyKind::Shell, nth) => return bodies.shells[nth].kick(|arm| change.at(arm)),
        (BodyKind::Lattice, nth) => return bodies.lattices[nth].kick(|arm| change.at(arm)),
    }
    bodies.body_mut(index).velocity += change.linear;
}
