//! The contacts that the narrow phase makes for one tick. Their bodies keep the impulses until the next one.

use glam::Vec3A;
use rayon::prelude::*;

use super::SolverPass;
use super::batch::ContactBatches;
use super::impulse_cache::ContactKey;
use super::layout::{NodeIndex, NodeLayout};
use super::node::Node;
use super::stepping::Stepping;
use crate::physics::body::set::BodyIndex;
use crate::physics::narrow_phase::geometry::ContactPlane;
use crate::physics::simd::LANES;
use crate::physics::tuning::{FRICTION, REGION};

/// A contact between node `a` and `N` other nodes: none for the blocks, one for a point, or three for a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Contact<const N: usize> {
    pub a: NodeIndex,
    pub b: [NodeIndex; N],
    /// The share of each node of `b` in the contact. They sum to 1.
    pub weights: [f32; N],
    /// The normal points from `b` to `a`.
    pub plane: ContactPlane,
    pub friction: f32,
    pub warm_start: CachedImpulse,
}

impl Contact<0> {
    #[inline(always)]
    pub fn with_blocks(a: NodeIndex, plane: ContactPlane, friction: f32, warm_start: CachedImpulse) -> Self {
        Self { a, b: [], weights: [], plane, friction, warm_start }
    }
}

impl Contact<1> {
    /// A contact between two nodes, with the friction that toys have on each other.
    #[inline(always)]
    pub fn between([a, b]: [NodeIndex; 2], plane: ContactPlane, warm_start: CachedImpulse) -> Self {
        Self { a, b: [b], weights: [1.0], plane, friction: FRICTION, warm_start }
    }
}

impl<const N: usize> Contact<N> {
    #[inline(always)]
    pub fn with_friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }
}

/// The impulse on `a` that a contact ended the last tick with, and where to store the next one.
#[derive(Clone, Copy, Debug, Default)]
pub struct CachedImpulse {
    pub impulse: Vec3A,
    pub owner: ImpulseOwner,
}

/// Names the body whose [`ImpulseCache`](super::impulse_cache::ImpulseCache) holds a contact's impulse, and its key there.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImpulseOwner {
    pub body: BodyIndex,
    pub key: ContactKey,
}

/// All the contacts of a tick that are not in the pair cache, in the order in which they are solved.
#[derive(Default)]
pub struct Contacts {
    /// Those between two rigid things: spheres, hubs, belts, kinematic spheres and the character.
    pub rigid: ContactList<1>,
    /// Those at the points of skins.
    pub skin_points: ContactList<1>,
    /// Those on the triangles of skins.
    pub skin_triangles: ContactList<3>,
    /// Those of spheres with blocks. Each region of the spheres has a list, which counts them from its first.
    pub sphere_blocks: Vec<ContactList<0>>,
    pub skin_blocks: ContactList<0>,
    pub hub_blocks: ContactList<0>,
    /// These are not warm-started, since no body keeps their impulses.
    pub character_blocks: ContactList<0>,
    /// Moves that take nodes out of overlaps too deep for any contact. The solver starts those nodes that far along.
    pub shifts: Vec<(NodeIndex, Vec3A)>,
    pub stand_ins: Vec<StandIn>,
}

/// A node that stands for a moving surface, for one tick.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StandIn {
    /// A belt that has this velocity.
    Belt(Vec3A),
    /// An [anchor](super::anchors) on a rigid body, which is given by its index among them.
    Anchor { rigid: u32, arm: Vec3A },
}

impl Contacts {
    /// Empties all but `sphere_blocks`, whose lists are emptied by the threads that fill them.
    pub fn reset(&mut self, movable_nodes: usize) {
        self.rigid.reset(movable_nodes);
        self.skin_points.reset(movable_nodes);
        self.skin_triangles.reset(movable_nodes);
        self.skin_blocks.reset(movable_nodes);
        self.hub_blocks.reset(movable_nodes);
        self.character_blocks.reset(movable_nodes);
        self.shifts.clear();
        self.stand_ins.clear();
    }

    /// The node for a belt that has a velocity. Contacts with one belt come in runs, and each run shares a node.
    pub fn belt_node(&mut self, velocity: Vec3A, layout: &NodeLayout) -> NodeIndex {
        if self.stand_ins.last() != Some(&StandIn::Belt(velocity)) {
            self.stand_ins.push(StandIn::Belt(velocity));
        }
        layout.stand_in(self.stand_ins.len() - 1)
    }

    /// A node for one contact with a spot on a rigid body.
    pub fn anchor_node(&mut self, rigid: u32, arm: Vec3A, layout: &NodeLayout) -> NodeIndex {
        self.stand_ins.push(StandIn::Anchor { rigid, arm });
        layout.stand_in(self.stand_ins.len() - 1)
    }

    /// How many of the contacts have nodes on both sides.
    pub fn count_between_nodes(&self) -> usize {
        self.rigid.batches.len() + self.skin_points.batches.len() + self.skin_triangles.batches.len()
    }

    /// Passes once over every contact. Those with blocks come last, so that blocks have the last word.
    pub fn run(&mut self, pass: SolverPass, nodes: &mut [Node], stepping: &Stepping) {
        self.rigid.run(pass, nodes, stepping);
        self.skin_points.run(pass, nodes, &Stepping::SKINS);
        self.skin_triangles.run(pass, nodes, &Stepping::SKINS);
        let regions = self.sphere_blocks.par_iter_mut().zip(nodes.par_chunks_mut(REGION));
        regions.for_each(|(contacts, nodes)| contacts.run(pass, nodes, stepping));
        self.skin_blocks.run(pass, nodes, &Stepping::SKINS);
        self.hub_blocks.run(pass, nodes, stepping);
        self.character_blocks.run(pass, nodes, stepping);
    }

    /// Reports each warm-started contact that is pushing, but for those in `sphere_blocks`.
    pub fn for_each_impulse(&self, mut report: impl FnMut(ImpulseOwner, Vec3A)) {
        self.rigid.for_each_impulse(&mut report);
        self.skin_points.for_each_impulse(&mut report);
        self.skin_triangles.for_each_impulse(&mut report);
        self.skin_blocks.for_each_impulse(&mut report);
        self.hub_blocks.for_each_impulse(&mut report);
    }
}

/// Contacts of one sort, packed into SIMD batches as they are added.
#[derive(Debug, Default)]
pub struct ContactList<const N: usize> {
    batches: ContactBatches<N>,
    /// The owners of each batch's impulses. The list only grows, and stale entries are never read.
    owners: Vec<[ImpulseOwner; LANES]>,
}

impl<const N: usize> ContactList<N> {
    pub fn reset(&mut self, movable_nodes: usize) {
        self.batches.reset(movable_nodes);
    }

    #[inline(always)]
    pub fn add(&mut self, contact: Contact<N>) {
        let ContactPlane { normal, gap } = contact.plane;
        debug_assert!(
            (normal.length() - 1.0).abs() < 1e-2 && gap.is_finite(),
            "{contact:?} has no proper plane"
        );
        let (index, lane) = self.batches.allocate(contact.a, contact.b);
        let batch = &mut self.batches.list[index];
        (0..N).for_each(|corner| batch.weights[corner].0[lane] = contact.weights[corner]);
        batch.normal.set(lane, normal);
        batch.gap.0[lane] = gap;
        batch.friction.0[lane] = contact.friction;
        batch.set_last_impulse(lane, contact.warm_start.impulse);
        if index == self.owners.len() {
            self.owners.push(Default::default());
        }
        self.owners[index][lane] = contact.warm_start.owner;
    }

    fn run(&mut self, pass: SolverPass, nodes: &mut [Node], stepping: &Stepping) {
        self.batches.run(pass, nodes, stepping, None);
    }

    /// Reports each contact that is pushing, with its impulse on `a`.
    #[inline]
    pub fn for_each_impulse(&self, mut report: impl FnMut(ImpulseOwner, Vec3A)) {
        self.batches.for_each_impulse(|index, lane, impulse| report(self.owners[index][lane], impulse));
    }
}
