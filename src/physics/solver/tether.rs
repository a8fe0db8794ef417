//! A tether holds a body in the hand or on a pin. It draws some of the body's nodes to a target with a limited force,
//! so whatever is in the way still stops the body.

use std::collections::BTreeMap;

use glam::{DVec3, Quat, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::SolverPass;
use super::impulse_cache::ContactKey;
use super::layout::{NodeIndex, NodeLayout};
use super::node::Node;
use super::stepping::Stepping;
use crate::physics::body::rigid::Rigid;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::body::shell::Shell;
use crate::physics::body::{Body, BodyId, BodyKind, BodyRef};
use crate::physics::tuning::{
    GRAVITY, HOLD_BRAKING, HOLD_DRAG, HOLD_RATE, HOLD_SPIN_DRAG, HOLD_STRENGTH, PIN_STRENGTH, SUBSTEP,
};

/// The points within an angle of the one that was grabbed are held with it. This is the cosine of that angle.
const PATCH_COSINE: f32 = 0.945;

pub type Tethers = BTreeMap<BodyId, Tether>;

pub fn is_pinned(tethers: &Tethers, id: BodyId) -> bool {
    tethers.get(&id).is_some_and(|tether| tether.pinned)
}

/// World files hold a tether by these names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tether {
    /// The points of a shell's skin that are held. Any other body has none.
    points: Vec<u16>,
    pub target: DVec3,
    pub pinned: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clamp: Option<Clamp>,
}

/// How a rigid body is held. It does not dangle, but keeps the way that it is turned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clamp {
    /// The spot that is held, from the centre of mass and in the body's own frame.
    pub spot: Vec3,
    /// The orientation that the body is drawn to.
    pub orientation: Quat,
}

impl Tether {
    /// Holds a body where it is. A sphere is held by its centre, a shell by the patch of its skin that is nearest to
    /// `at`, and a rigid body at that very spot.
    pub fn new(body: BodyRef, at: DVec3) -> Self {
        let points = body.as_shell().map_or_else(Vec::new, |shell| patch_near(shell, at));
        let clamp = body.as_rigid().map(|&Rigid { orientation, ref body, .. }| Clamp {
            spot: orientation.inverse() * (at - body.position).as_vec3(),
            orientation,
        });
        let tether = Self { points, target: at, pinned: false, clamp };
        Self { target: tether.anchor(body), ..tether }
    }

    /// Where the held part of the body is.
    pub fn anchor(&self, body: BodyRef) -> DVec3 {
        if let Some((rigid, clamp)) = body.as_rigid().zip(self.clamp) {
            return rigid.body.position + (rigid.orientation * clamp.spot).as_dvec3();
        }
        let held = self.points.iter().filter_map(|&point| body.as_shell()?.points.get(usize::from(point)));
        body.body().position + (held.sum::<Vec3A>() / self.points.len().max(1) as f32).as_dvec3()
    }

    /// How far the middle of the held nodes is from where the tether wants it.
    fn gap(&self, body: BodyRef) -> Vec3A {
        let centre_to_target = |clamp: Clamp| {
            (self.target - body.body().position).as_vec3a() - Vec3A::from(clamp.orientation * clamp.spot)
        };
        self.clamp.map_or_else(|| (self.target - self.anchor(body)).as_vec3a(), centre_to_target)
    }

    /// Holds a shell whose shape or size has changed by the same side as before. A hand stays where it is. A pin moves
    /// with that side, or it would drag the skin in or out to where the old one was.
    pub fn follow_reshaping(&mut self, shell: &Shell) {
        let Self { points, target, .. } = Self::new(BodyRef::Shell(shell), self.target);
        self.points = points;
        if self.pinned {
            self.target = target;
        }
    }

    /// Damps the swing and spin of the body in this tick. A body in the hand is also kept awake.
    #[inline(always)]
    pub fn steady(&self, body: &mut Body) {
        body.external.spin_drag = body.external.spin_drag.max(HOLD_SPIN_DRAG);
        body.external.acceleration -= Vec3::from(body.velocity) * HOLD_DRAG;
        if !self.pinned {
            body.calm_ticks = 0;
        }
    }
}

fn patch_near(shell: &Shell, at: DVec3) -> Vec<u16> {
    let at = (at - shell.body.position).as_vec3a();
    let skin = 0..shell.shape.skin_point_count();
    let distance = |&point: &usize| shell.points[point].distance_squared(at);
    let nearest = skin.clone().min_by(|a, b| distance(a).total_cmp(&distance(b)));
    let middle = shell.shape.rest[nearest.unwrap_or_default()];
    skin.filter(|&point| shell.shape.rest[point].dot(middle) > PATCH_COSINE)
        .map(|point| point as u16)
        .collect()
}

/// A tether as the solver sees it in one tick.
pub struct TetherConstraint {
    body: BodyIndex,
    nodes: Vec<NodeIndex>,
    /// The mass of the whole body, if it is a shell and so more than those nodes.
    shell_mass: Option<f32>,
    /// The tether pulls with at most this many times the body's weight.
    strength: f32,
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
    /// Makes a constraint for each awake body that has a tether. Each must be [weighed](Self::weigh) before it is run.
    pub fn all(tethers: &Tethers, bodies: &BodySet, layout: &NodeLayout, stepping: &Stepping) -> Vec<Self> {
        if tethers.is_empty() {
            return Vec::new();
        }
        let constraint = |(index, body): (BodyIndex, BodyRef)| {
            let tether = tethers.get(&body.body().id)?;
            let held: Vec<NodeIndex> = match bodies.resolve(index) {
                (BodyKind::Sphere, _) => vec![index],
                (BodyKind::Shell, nth) => {
                    let exists = |&&point: &&u16| usize::from(point) < bodies.shells[nth].points.len();
                    tether.points.iter().filter(exists).map(|&point| layout.shell(nth).node(point)).collect()
                }
                (BodyKind::Rigid, nth) => vec![layout.rigid(nth)],
            };
            (!held.is_empty()).then(|| Self {
                body: index,
                nodes: held,
                shell_mass: body.as_shell().map(|shell| shell.material.mass),
                strength: if tether.pinned { PIN_STRENGTH } else { HOLD_STRENGTH },
                mass: 0.0,
                target: tether.gap(body),
                wrist: body.as_rigid().zip(tether.clamp).map(|(rigid, clamp)| Wrist::new(rigid, clamp)),
                impulse: body.body().impulses.get(ContactKey::TETHER) / stepping.substeps as f32,
                impulse_limit: 0.0,
            })
        };
        (0..).zip(bodies.refs()).filter_map(constraint).collect()
    }

    /// Takes the masses from the nodes, once those have been made.
    pub fn weigh(&mut self, nodes: &[Node], stepping: &Stepping) {
        self.mass = self.nodes.iter().map(|&node| nodes[node as usize].linear.w.recip()).sum();
        self.impulse_limit = self.strength * GRAVITY * self.shell_mass.unwrap_or(self.mass) / stepping.rate;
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
        bodies
            .body_mut(self.body)
            .impulses
            .insert(ContactKey::TETHER, self.impulse * stepping.substeps as f32);
    }
}
