//! A body that is held or pinned. Some of its nodes are drawn to a place, by no more than a set force, so that
//! whatever is in the way still stops it.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::links::Pass;
use super::memory::ContactKey;
use super::node::Node;
use super::soft::Crews;
use super::tuning::{
    GRAVITY, HOLD_BRAKING, HOLD_DRAG, HOLD_RATE, HOLD_SPIN_DRAG, HOLD_STRENGTH, PIN_STRENGTH, PINNED_MASS,
    Stepping,
};
use super::{Bodies, Body, BodyId, Soft};

/// Points within an angle of the one that is taken hold of are held with it. This is its cosine.
const PATCH: f32 = 0.945;

pub(crate) type Tethers = BTreeMap<BodyId, Tether>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tether {
    /// Of a soft body's skin. A ball is held by its centre.
    points: Vec<u16>,
    pub target: DVec3,
    pub pinned: bool,
}

/// A tether during a tick.
pub(super) struct Pull {
    body: usize,
    nodes: Vec<u32>,
    /// Of those nodes, kg.
    mass: f32,
    /// From where their middle was when the tick began.
    to: Vec3A,
    /// In a substep.
    impulse: Vec3A,
    limit: f32,
}

impl Tether {
    /// It holds a body where it is. A soft one is held by the part of its skin that is nearest to a point.
    pub fn new(body: &Body, soft: Option<&Soft>, at: DVec3) -> Self {
        let mut points = Vec::new();
        if let Some(Soft { shape, points: places, .. }) = soft {
            let (at, skin) = ((at - body.position).as_vec3a(), 0..shape.skin_points());
            let nearest = skin
                .clone()
                .min_by(|&a, &b| places[a].distance_squared(at).total_cmp(&places[b].distance_squared(at)));
            let middle = shape.rest[nearest.unwrap_or_default()];
            points.extend(
                skin.filter(|&point| shape.rest[point].dot(middle) > PATCH).map(|point| point as u16),
            );
        }
        let tether = Self { points, target: at, pinned: false };
        Self { target: tether.anchor(body, soft), ..tether }
    }

    /// Where the part that it holds is.
    pub fn anchor(&self, body: &Body, soft: Option<&Soft>) -> DVec3 {
        let places = self.points.iter().filter_map(|&point| soft?.points.get(usize::from(point)));
        body.position + (places.sum::<Vec3A>() / self.points.len().max(1) as f32).as_dvec3()
    }
}

/// Before the nodes are made: steadies what is tethered, and keeps awake what is held.
#[inline(always)]
pub(super) fn steady(body: &mut Body, tethers: &Tethers) {
    if !tethers.is_empty()
        && let Some(tether) = tethers.get(&body.id)
    {
        body.flow.drag = body.flow.drag.max(HOLD_SPIN_DRAG);
        body.flow.push -= Vec3::from(body.velocity) * HOLD_DRAG;
        body.calm *= u32::from(tether.pinned);
    }
}

impl Pull {
    /// For each body that is awake and tethered.
    pub fn all(
        tethers: &Tethers,
        bodies: &Bodies,
        crews: &Crews,
        nodes: &[Node],
        stepping: &Stepping,
    ) -> Vec<Self> {
        let tethered = bodies.iter().enumerate().take_while(|_| !tethers.is_empty());
        let pull = |(index, body): (usize, &Body)| {
            let (tether, soft) = (tethers.get(&body.id)?, index.checked_sub(bodies.balls.len()));
            let held: Vec<u32> = match soft {
                None => vec![index as u32],
                Some(soft) => {
                    let points = tether
                        .points
                        .iter()
                        .filter(|&&point| usize::from(point) < bodies.softs[soft].points.len());
                    points.map(|&point| crews.roll(soft).node(point)).collect()
                }
            };
            let (soft, mass) = (
                soft.map(|soft| &bodies.softs[soft]),
                held.iter().map(|&node| nodes[node as usize].linear.w.recip()).sum(),
            );
            let strength = if tether.pinned { PIN_STRENGTH } else { HOLD_STRENGTH };
            (!held.is_empty()).then(|| Self {
                body: index,
                nodes: held,
                mass,
                to: (tether.target - tether.anchor(body, soft)).as_vec3a(),
                impulse: body.memory.recall(ContactKey::TETHER) / stepping.substeps as f32,
                limit: strength * GRAVITY * soft.map_or(mass, |soft| soft.fabric.mass) / stepping.rate,
            })
        };
        tethered.filter_map(pull).collect()
    }

    pub fn run(&mut self, pass: Pass, nodes: &mut [Node]) {
        let mean = |part: fn(&Node) -> Vec3A| {
            self.nodes.iter().map(|&node| part(&nodes[node as usize])).sum::<Vec3A>()
                / self.nodes.len() as f32
        };
        let change = match pass {
            Pass::WarmStart => {
                self.impulse = self.impulse.clamp_length_max(self.limit);
                self.impulse
            }
            Pass::Solve => {
                // No faster than it can stop from.
                let gap = self.to - mean(Node::displacement);
                let wanted = (gap * HOLD_RATE).clamp_length_max((2.0 * HOLD_BRAKING * gap.length()).sqrt());
                let impulse =
                    (self.impulse + (wanted - mean(Node::velocity)) * self.mass).clamp_length_max(self.limit);
                impulse - std::mem::replace(&mut self.impulse, impulse)
            }
        };
        self.nodes.iter().for_each(|&node| nodes[node as usize].accelerate(change / self.mass));
    }

    pub fn remember(&self, bodies: &mut Bodies, stepping: &Stepping) {
        bodies.body_mut(self.body).memory.keep(ContactKey::TETHER, self.impulse * stepping.substeps as f32);
    }
}

/// A pinned ball is a peg, which nothing knocks aside.
#[inline(always)]
pub(super) fn inverse_mass(body: &Body, tethers: &Tethers) -> Option<f32> {
    (!tethers.is_empty() && tethers.get(&body.id).is_some_and(|tether| tether.pinned))
        .then_some(PINNED_MASS.recip())
}
