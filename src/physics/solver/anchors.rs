//! Anchors let the contacts of skins act on rigid bodies.
//!
//! Those contacts know only point masses. So each gets a node of its own, which stands for one spot on the rigid body.
//! Before a pass the anchor takes that spot's motion, and after it the body is given whatever impulse the anchor got.
//! The anchors of a body do not see each other within a pass, so they share out its mass, and cannot together overshoot
//! (Tonge et al., "Mass Splitting for Jitter-Free Parallel Rigid Body Simulation").

use glam::{Mat3A, Vec3A};

use super::contact::StandIn;
use super::layout::{NodeIndex, NodeLayout};
use super::node::Node;

#[derive(Default)]
pub struct Anchors {
    list: Vec<Anchor>,
    /// How many anchors each rigid body has.
    counts: Vec<u32>,
}

struct Anchor {
    node: usize,
    body: usize,
    /// The spot, from the body's centre of mass.
    arm: Vec3A,
    /// The change in the body's spin for an impulse at the spot.
    spin_response: Mat3A,
    /// The node as it was before the pass.
    before: Node,
}

impl Anchors {
    /// Counts the anchors of each of some rigid bodies.
    pub fn count(&mut self, stand_ins: &[StandIn], rigids: usize) -> &[u32] {
        self.counts.clear();
        self.counts.resize(rigids, 0);
        for stand_in in stand_ins {
            if let StandIn::Anchor { rigid, .. } = *stand_in {
                self.counts[rigid as usize] += 1;
            }
        }
        &self.counts
    }

    /// Gives the anchors their masses. They must have been [counted](Self::count).
    pub fn prepare(
        &mut self,
        stand_ins: &[StandIn],
        inverse_inertias: &[Mat3A],
        nodes: &[Node],
        layout: &NodeLayout,
    ) {
        let anchors = stand_ins.iter().enumerate().filter_map(|(index, stand_in)| match *stand_in {
            StandIn::Anchor { rigid, arm } => Some((layout.stand_in(index), rigid as usize, arm)),
            StandIn::Belt(_) => None,
        });
        self.list.clear();
        self.list.extend(anchors.map(|(node, rigid, arm): (NodeIndex, usize, Vec3A)| {
            let [x, y, z] = Vec3A::AXES.map(|impulse| inverse_inertias[rigid] * arm.cross(impulse));
            // No push makes the spot give way by more than the sum for three square directions.
            let give = x.cross(arm).x + y.cross(arm).y + z.cross(arm).z;
            let body = layout.rigid(rigid) as usize;
            let inverse_mass = (nodes[body].linear.w + give) * self.counts[rigid] as f32;
            let (spin_response, before) = (Mat3A::from_cols(x, y, z), Node::point(Vec3A::ZERO, inverse_mass));
            Anchor { node: node as usize, body, arm, spin_response, before }
        }));
    }

    /// Gives each anchor the motion of its spot.
    pub fn follow_bodies(&mut self, nodes: &mut [Node]) {
        for Anchor { node, body, arm, before, .. } in &mut self.list {
            let body = &nodes[*body];
            before.linear = (body.velocity() + body.rim_velocity().cross(*arm)).extend(before.linear.w);
            before.moved = (body.displacement() + body.turn().cross(*arm)).extend(0.0);
            nodes[*node] = *before;
        }
    }

    /// Passes on to each body the impulses, the position corrections and the loads that its anchors were given.
    pub fn push_bodies(&self, nodes: &mut [Node]) {
        for &Anchor { node, body, spin_response, ref before, .. } in &self.list {
            let (after, body, mass) = (nodes[node], &mut nodes[body], before.linear.w.recip());
            let impulse = (after.velocity() - before.velocity()) * mass;
            let shove = (after.displacement() - before.displacement()) * mass;
            body.accelerate(impulse * body.linear.w);
            body.rim += (spin_response * impulse).extend(0.0);
            body.moved += (shove * body.linear.w).extend(after.load());
            body.drift += (spin_response * shove).extend(0.0);
        }
    }
}
