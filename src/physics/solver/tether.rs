//! The constraint of a tether. It draws some of a body's nodes to a target with a limited force, so whatever is in the
//! way still stops the body.

use glam::Vec3A;

use super::SolverPass;
use super::impulse_cache::ContactKey;
use super::layout::{NodeIndex, NodeLayout};
use super::node::Node;
use super::stepping::Stepping;
use crate::physics::body::BodyRef;
use crate::physics::body::rigid::Rigid;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::tether::{Clamp, Tethers};
use crate::physics::tuning::{GRAVITY, PIN_STRENGTH, SUBSTEP};

/// A hand pulls with at most this many times a toy's weight.
const HOLD_STRENGTH: f32 = 5.0;
/// A tether closes the gap to its target at this rate, in 1/s.
const HOLD_RATE: f32 = 16.0;
/// A tether draws a body no faster than this deceleration can stop it at the target, in m/s².
const HOLD_BRAKING: f32 = 26.0;

/// A hold pulls with at most this many times the body's weight. A hand that pulls against a pin is far stronger than one
/// that carries, and the pin is stronger still.
fn strength(body: BodyRef, is_pin: bool, is_stretching: bool) -> f32 {
    let pull = body.as_lattice().map_or(PIN_STRENGTH / 2.0, |lattice| lattice.material.stretching_pull);
    match (is_pin, is_stretching) {
        (false, false) => HOLD_STRENGTH,
        (true, false) => PIN_STRENGTH,
        (false, true) => pull,
        (true, true) => 2.0 * pull,
    }
}

/// A tether as the solver sees it in one tick.
pub struct TetherConstraint {
    pub body: BodyIndex,
    key: ContactKey,
    nodes: Vec<NodeIndex>,
    /// The mass of the whole body, if it is soft and so more than those nodes.
    soft_mass: Option<f32>,
    /// The tether pulls with at most this many times the body's weight.
    pub strength: f32,
    /// The mass of those nodes together, in kg.
    mass: f32,
    /// The target, relative to where the middle of those nodes was when the tick began.
    target: Vec3A,
    /// The impulse in one substep.
    impulse: Vec3A,
    impulse_limit: f32,
    wrist: Option<Wrist>,
}

/// The part of a tether that turns a rigid body.
struct Wrist {
    /// The turn that would bring the body to its clamp's orientation from where it began the tick, as axis × angle.
    target: Vec3A,
    /// The change of spin in one substep.
    twist: Vec3A,
    radius: f32,
}

impl Wrist {
    fn new(rigid: &Rigid, clamp: Clamp) -> Self {
        let turn = clamp.orientation * rigid.orientation.inverse();
        let shortest = if turn.w < 0.0 { -turn } else { turn };
        Self { target: shortest.to_scaled_axis().into(), twist: Vec3A::ZERO, radius: rigid.body.radius }
    }

    /// `acceleration` is the most that the tether may give the body's rim.
    fn solve(&mut self, node: &mut Node, acceleration: f32) {
        let gap = self.target - node.turn();
        let wanted =
            (gap * HOLD_RATE).clamp_length_max((2.0 * HOLD_BRAKING / self.radius * gap.length()).sqrt());
        let twist = (self.twist + wanted - node.rim_velocity())
            .clamp_length_max(2.0 * acceleration / self.radius * SUBSTEP);
        node.rim += (twist - std::mem::replace(&mut self.twist, twist)).extend(0.0);
    }
}

impl TetherConstraint {
    /// Makes a constraint for each place where an awake body is held. Each must be [weighed](Self::weigh) before it is run.
    pub fn all(tethers: &Tethers, bodies: &BodySet, layout: &NodeLayout, stepping: &Stepping) -> Vec<Self> {
        if tethers.is_empty() {
            return Vec::new();
        }
        let mut constraints = Vec::new();
        for (index, body) in (0..).zip(bodies.refs()) {
            let Some(tether) = tethers.get(&body.body().id) else { continue };
            let nodes = layout.nodes_of(bodies, index);
            for (nth, hold) in (0..).zip(tether.holds()) {
                let held: Vec<NodeIndex> = match body.points() {
                    [] => nodes.clone().collect(),
                    _ => hold.points.iter().filter_map(|&point| nodes.clone().nth(point.into())).collect(),
                };
                let key = ContactKey::tether(nth);
                constraints.extend((!held.is_empty()).then(|| Self {
                    body: index,
                    key,
                    nodes: held,
                    soft_mass: (!body.points().is_empty()).then(|| body.mass()),
                    strength: strength(body, hold.pinned, tether.is_stretching()),
                    mass: 0.0,
                    target: hold.gap(body),
                    wrist: body.as_rigid().zip(hold.clamp).map(|(rigid, clamp)| Wrist::new(rigid, clamp)),
                    impulse: body.body().impulses.get(key) / stepping.substeps as f32,
                    impulse_limit: 0.0,
                }));
            }
        }
        constraints
    }

    /// Takes the masses from the nodes, once those have been made.
    pub fn weigh(&mut self, nodes: &[Node], stepping: &Stepping) {
        self.mass = self.nodes.iter().map(|&node| nodes[node as usize].linear.w.recip()).sum();
        self.impulse_limit = self.strength * GRAVITY * self.soft_mass.unwrap_or(self.mass) / stepping.rate;
    }

    pub fn run(&mut self, pass: SolverPass, nodes: &mut [Node]) {
        let change = match pass {
            SolverPass::WarmStart => {
                self.impulse = self.impulse.clamp_length_max(self.impulse_limit);
                self.impulse
            }
            SolverPass::Solve => {
                if let Some(wrist) = &mut self.wrist {
                    wrist.solve(&mut nodes[self.nodes[0] as usize], self.strength * GRAVITY);
                }
                let gap = self.target - self.mean(nodes, Node::displacement);
                let speed_it_can_stop_from = (2.0 * HOLD_BRAKING * gap.length()).sqrt();
                let wanted = (gap * HOLD_RATE).clamp_length_max(speed_it_can_stop_from);
                let impulse = self.impulse + (wanted - self.mean(nodes, Node::velocity)) * self.mass;
                let impulse = impulse.clamp_length_max(self.impulse_limit);
                impulse - std::mem::replace(&mut self.impulse, impulse)
            }
        };
        self.nodes.iter().for_each(|&node| nodes[node as usize].accelerate(change / self.mass));
    }

    fn mean(&self, nodes: &[Node], part: fn(&Node) -> Vec3A) -> Vec3A {
        self.nodes.iter().map(|&node| part(&nodes[node as usize])).sum::<Vec3A>() / self.nodes.len() as f32
    }

    /// Gives the body the impulse of a whole tick, to warm-start the next one.
    pub fn store_impulse(&self, bodies: &mut BodySet, stepping: &Stepping) {
        bodies.body_mut(self.body).impulses.insert(self.key, self.impulse * stepping.substeps as f32);
    }
}
