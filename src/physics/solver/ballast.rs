//! Ballast lets a light rigid body bear a heavy load.
//!
//! With one pass in a substep, a contact is only as stiff as the lighter of its two bodies is heavy. A tall tower would
//! buckle, and a heavy load would sink into a crate. So the solver takes a body that lies still under a load to be about
//! as heavy as that load, though it weighs no more than before. A body drops its ballast before it is hit from the side,
//! and has none while it moves, so collisions keep their momentum.

use glam::Vec3A;

use super::blows::{Blow, ImminentHit};
use super::layout::NodeLayout;
use super::node::Node;
use super::stepping::Stepping;
use crate::physics::body::rigid::Rigid;
use crate::physics::tuning::{DT, GRAVITY, TOUCH_DISTANCE};

/// A rigid body that lies still under more than this many times its weight is given ballast.
const BEARABLE_LOAD: f32 = 1.0;
/// A body has no ballast while any of it is faster than this, or while it is about to be hit as fast, in m/s.
const BALLAST_SPEED: f32 = 0.5;
/// Ballast grows by at most this factor in a tick, so that one knock adds little.
const BALLAST_GROWTH: f32 = 3.0;
/// A still body keeps at least this share of its ballast in a tick. If ballast followed each sway, it would feed it.
const BALLAST_MEMORY: f32 = 0.9;

/// What the manifolds of one body do to it.
#[derive(Clone, Copy, Default)]
pub struct Burden {
    /// The impulses that bore it up and that pressed it down, in the last substep.
    support: f32,
    load: f32,
    /// The mass of the heaviest body that is about to land on it.
    landing: f32,
    is_about_to_be_struck: bool,
}

/// Fits each body's ballast to its manifolds, and lists the blows that it meets on the way. `nodes` must have the
/// velocities of everything that the manifolds are with.
pub fn fit_ballast(
    rigids: &mut [Rigid],
    nodes: &[Node],
    layout: &NodeLayout,
    burdens: &mut [Burden],
    blows: &mut Vec<Blow>,
) {
    blows.clear();
    let mass_of = |nth: usize| rigids[nth].shape.mass;
    for (owner, rigid) in rigids.iter().enumerate() {
        let ours = &nodes[layout.rigid(owner) as usize];
        for (other, manifold) in rigid.contacts.with_nodes() {
            let at_contact = |node: &Node, arm: Vec3A| node.velocity() + node.rim_velocity().cross(arm);
            let approach =
                at_contact(&nodes[other as usize], manifold.arms[1]) - at_contact(ours, manifold.arms[0]);
            let speed = approach.dot(manifold.normal);
            let is_hit = speed > BALLAST_SPEED && manifold.plane().gap < speed * DT + TOUCH_DISTANCE;
            let is_from_the_side = is_hit && speed * manifold.normal.with_y(0.0).length() > BALLAST_SPEED;
            if is_hit {
                ImminentHit { owner, other, manifold, speed }.add_blows(rigids, nodes, layout, blows);
            }
            let lift = manifold.push() * manifold.normal.y;
            burdens[owner].add(lift, is_from_the_side);
            if let Some(nth) = layout.rigid_of(other) {
                burdens[nth].add(-lift, is_from_the_side);
                let (lower, upper, arm) = if manifold.normal.y > 0.0 {
                    (nth, owner, manifold.arms[1])
                } else {
                    (owner, nth, manifold.arms[0])
                };
                // A landing that is not over a body's middle may tip it, as it does a see-saw.
                if is_hit && arm.with_y(0.0).length() < arm.y {
                    burdens[lower].landing = burdens[lower].landing.max(mass_of(upper));
                }
            }
        }
    }
    for (rigid, burden) in rigids.iter_mut().zip(burdens) {
        let is_still = rigid.free_motion().reach(rigid.body.radius) < BALLAST_SPEED * DT;
        let weights = burden.support.min(burden.load) * Stepping::RIGID.rate / (GRAVITY * rigid.shape.mass);
        let for_load =
            (weights / BEARABLE_LOAD).clamp(rigid.ballast * BALLAST_MEMORY, rigid.ballast * BALLAST_GROWTH);
        let for_landing = if burden.support > 0.0 { burden.landing / rigid.shape.mass } else { 0.0 };
        rigid.ballast =
            if is_still && !burden.is_about_to_be_struck { for_load.max(for_landing).max(1.0) } else { 1.0 };
    }
}

impl Burden {
    /// Adds an impulse that presses the body down. One that lifts it is left out, since only contacts need ballast.
    pub fn add_load(&mut self, load: f32) {
        self.load += load.max(0.0);
    }

    fn add(&mut self, lift: f32, is_from_the_side: bool) {
        self.support += lift.max(0.0);
        self.load -= lift.min(0.0);
        self.is_about_to_be_struck |= is_from_the_side;
    }
}
