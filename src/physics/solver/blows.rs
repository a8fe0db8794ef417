//! Reports the hard hits that rigid bodies take, so that the game can break them.

use glam::Vec3A;

use super::layout::{NodeIndex, NodeLayout};
use super::manifold::Manifold;
use super::node::Node;
use crate::physics::body::BodyId;
use crate::physics::body::rigid::Rigid;
use crate::physics::tuning::{BLOW_SPEED, DT, TOUCH_DISTANCE};

/// A hit at one spot of a rigid body.
#[derive(Clone, Copy, Debug)]
pub struct Blow {
    pub body: BodyId,
    /// The spot, from the centre of mass and in the body's own frame.
    pub spot: Vec3A,
    /// How fast the two were closing, in m/s.
    pub speed: f32,
    /// The mass of what hit it, which is infinite for the blocks.
    pub mass: f32,
}

/// A manifold that is about to close.
pub struct ImminentHit<'a> {
    /// The index among the rigid bodies of the one that keeps it, and the node on its other side.
    pub owner: usize,
    pub other: NodeIndex,
    pub manifold: &'a Manifold,
    /// How fast it is closing at its centre, in m/s.
    pub speed: f32,
}

impl ImminentHit<'_> {
    /// Adds a blow for each of its points and each rigid body in it, if it is hard enough.
    pub fn add_blows(&self, rigids: &[Rigid], nodes: &[Node], layout: &NodeLayout, blows: &mut Vec<Blow>) {
        let (ours, theirs) = (&rigids[self.owner], layout.rigid_of(self.other).map(|nth| &rigids[nth]));
        let other = &nodes[self.other as usize];
        // The end of a toppling body is faster than its fall, but has little of its mass behind it.
        let speed = self.speed.min((other.velocity() - ours.body.velocity).dot(self.manifold.normal));
        if speed < BLOW_SPEED || self.other == layout.character() {
            return;
        }
        let their_mass = theirs.map_or(other.linear.w.recip(), |rigid| rigid.shape.mass);
        let sides = [(Some(ours), their_mass), (theirs, ours.shape.mass)].into_iter().zip(self.manifold.arms);
        for (rigid, mass, arm) in sides.filter_map(|((rigid, mass), arm)| Some((rigid?, mass, arm))) {
            let points = self.manifold.points().filter(|&(_, gap)| gap < self.speed * DT + TOUCH_DISTANCE);
            let spots = points.map(|(offset, _)| rigid.orientation.inverse() * (arm + offset));
            blows.extend(spots.map(|spot| Blow { body: rigid.body.id, spot, speed, mass }));
        }
    }
}
