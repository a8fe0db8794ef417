//! The contacts that the narrow phase makes for one tick. Their bodies keep the impulses until the next one.

use std::ops::Range;

use arrayvec::ArrayVec;
use glam::Vec3A;
use rayon::prelude::*;

use super::SolverPass;
use super::batch::ContactBatches;
use super::impulse_cache::ContactKey;
use super::layout::{NodeIndex, NodeLayout};
use super::node::Node;
use super::shell_regions::{ShellRegion, in_two_waves, runs_of};
use super::stepping::Stepping;
use crate::physics::body::set::BodyIndex;
use crate::physics::narrow_phase::geometry::ContactPlane;
use crate::physics::simd::LANES;
use crate::physics::tuning::{FRICTION, REGION};

/// A contact between node `a` and `N` other nodes: none for the blocks, one for a point, three for a triangle, or more for
/// a spot in a lattice.
#[derive(Clone, Copy, Debug)]
pub struct Contact<const N: usize> {
    pub a: NodeIndex,
    pub b: [NodeIndex; N],
    /// The share of each node of `b` in the contact. They sum to 1, unless `a` is the ground and stands for nodes that
    /// have negative shares.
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

    /// The same contact with some nodes on its other side. The `spare` node fills that side up, and has no share.
    #[inline(always)]
    fn blending<const N: usize>(self, nodes: &[(NodeIndex, f32)], spare: NodeIndex) -> Contact<N> {
        let Self { a, plane, friction, warm_start, .. } = self;
        let (mut b, mut weights) = ([spare; N], [0.0; N]);
        for (corner, &node) in nodes.iter().enumerate() {
            (b[corner], weights[corner]) = node;
        }
        Contact { a, b, weights, plane, friction, warm_start }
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

/// Some nodes that move a spot between them, each with its share in it.
pub type NodeBlend = ArrayVec<(NodeIndex, f32), 8>;

/// What a lattice has a contact with.
#[derive(Clone, Debug)]
pub enum ContactSide {
    Blocks,
    /// A node that friction can turn.
    Sphere(NodeIndex),
    StandIn(StandIn),
    Nodes(NodeBlend),
}

impl ContactSide {
    pub fn node(node: NodeIndex) -> Self {
        Self::Nodes(NodeBlend::from_iter([(node, 1.0)]))
    }

    pub fn anchor(rigid: u32, arm: Vec3A) -> Self {
        Self::StandIn(StandIn::Anchor { rigid, arm })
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
    /// Those of lattices, by how many nodes they blend.
    blends: (ContactList<4>, ContactList<8>, ContactList<16>),
    /// Those of spheres with blocks. Each region of the spheres has a list, which counts them from its first.
    pub sphere_blocks: Vec<ContactList<0>>,
    pub skin_blocks: ContactList<0>,
    pub hub_blocks: ContactList<0>,
    /// These are not warm-started, since no body keeps their impulses.
    pub character_blocks: ContactList<0>,
    /// Moves that take nodes out of overlaps too deep for any contact. The solver starts those nodes that far along.
    pub shifts: Vec<(NodeIndex, Vec3A)>,
    pub stand_ins: Vec<StandIn>,
    /// Among many shells, these have most of the contacts of their skins.
    pub shell_windows: Vec<ShellWindow>,
}

/// The contacts within a [window](super::shell_regions) of the shells. They count their nodes from its first.
#[derive(Default)]
pub struct ShellWindow {
    /// The first of its two regions. Only the shells of this one have their contacts with blocks here.
    pub own: ShellRegion,
    pub shells: Range<usize>,
    pub nodes: Range<usize>,
    pub contacts: Contacts,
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
    /// Empties all but `sphere_blocks` and `shell_windows`, whose lists are emptied by the threads that fill them.
    pub fn reset(&mut self, movable_nodes: usize) {
        self.rigid.reset(movable_nodes);
        self.skin_points.reset(movable_nodes);
        self.skin_triangles.reset(movable_nodes);
        self.blends.0.reset(movable_nodes);
        self.blends.1.reset(movable_nodes);
        self.blends.2.reset(movable_nodes);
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

    /// Adds the contact of a spot in a lattice, at which the normal points. The warm start is the impulse on that spot,
    /// unless the other side is a sphere.
    #[inline(always)]
    pub fn add_blended(
        &mut self,
        (ours, theirs): (&NodeBlend, &ContactSide),
        plane: ContactPlane,
        friction: f32,
        warm_start: CachedImpulse,
        layout: &NodeLayout,
    ) {
        let (ground, mut b) = (layout.ground(), ArrayVec::<(NodeIndex, f32), 16>::new());
        match *theirs {
            ContactSide::Blocks => {}
            ContactSide::Sphere(_) => b.extend(ours.iter().copied()),
            ContactSide::StandIn(StandIn::Belt(velocity)) => b.push((self.belt_node(velocity, layout), 1.0)),
            ContactSide::StandIn(StandIn::Anchor { rigid, arm }) => {
                b.push((self.anchor_node(rigid, arm, layout), 1.0))
            }
            ContactSide::Nodes(ref nodes) => b.extend(nodes.iter().copied()),
        }
        let (a, plane) = match (theirs, &ours[..]) {
            (&ContactSide::Sphere(sphere), _) => (sphere, plane.flipped()),
            (_, &[(node, _)]) => (node, plane),
            _ => {
                b.extend(ours.iter().map(|&(node, weight)| (node, -weight)));
                (ground, plane)
            }
        };
        let contact = Contact::with_blocks(a, plane, friction, warm_start);
        match b.len() {
            0 => self.skin_blocks.add(contact),
            1 => self.skin_points.add(contact.blending(&b, ground)),
            2..=4 => self.blends.0.add(contact.blending(&b, ground)),
            5..=8 => self.blends.1.add(contact.blending(&b, ground)),
            _ => self.blends.2.add(contact.blending(&b, ground)),
        }
    }

    /// How many of the contacts have nodes on both sides.
    pub fn count_between_nodes(&self) -> usize {
        self.rigid.batches.len() + self.skin_points.batches.len() + self.skin_triangles.batches.len()
    }

    /// Passes once over every contact. Those with blocks come last, so that blocks have the last word.
    pub fn run(&mut self, pass: SolverPass, nodes: &mut [Node], stepping: &Stepping) {
        let (windows, span) = (&mut self.shell_windows, |window: &ShellWindow| window.nodes.clone());
        in_two_waves(windows, nodes, span, |window, nodes| {
            window.contacts.run_between_nodes(pass, nodes, stepping)
        });
        self.run_between_nodes(pass, nodes, stepping);

        let regions = self.sphere_blocks.par_iter_mut().zip(nodes.par_chunks_mut(REGION));
        regions.for_each(|(contacts, nodes)| contacts.run(pass, nodes, stepping));
        let runs = runs_of(nodes, self.shell_windows.iter().map(|window| window.own.nodes.clone()));
        (&mut self.shell_windows, runs)
            .into_par_iter()
            .for_each(|(it, nodes)| it.contacts.run_with_blocks(pass, nodes, stepping));
        self.run_with_blocks(pass, nodes, stepping);
    }

    fn run_between_nodes(&mut self, pass: SolverPass, nodes: &mut [Node], stepping: &Stepping) {
        self.rigid.run(pass, nodes, stepping);
        self.skin_points.run(pass, nodes, &Stepping::SKINS);
        self.skin_triangles.run(pass, nodes, &Stepping::SKINS);
        self.blends.2.run(pass, nodes, &Stepping::SKINS);
        self.blends.1.run(pass, nodes, &Stepping::SKINS);
        self.blends.0.run(pass, nodes, &Stepping::SKINS);
    }

    fn run_with_blocks(&mut self, pass: SolverPass, nodes: &mut [Node], stepping: &Stepping) {
        self.skin_blocks.run(pass, nodes, &Stepping::SKINS);
        self.hub_blocks.run(pass, nodes, stepping);
        self.character_blocks.run(pass, nodes, stepping);
    }

    /// Reports each warm-started contact that is pushing, but for those in `sphere_blocks` and `shell_windows`.
    pub fn for_each_impulse(&self, mut report: impl FnMut(ImpulseOwner, Vec3A)) {
        self.rigid.for_each_impulse(&mut report);
        self.skin_points.for_each_impulse(&mut report);
        self.skin_triangles.for_each_impulse(&mut report);
        self.blends.0.for_each_impulse(&mut report);
        self.blends.1.for_each_impulse(&mut report);
        self.blends.2.for_each_impulse(&mut report);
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
