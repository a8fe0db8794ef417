//! The order of the nodes in a tick. The narrow phase names nodes by it, and the solver stores them in it.
//!
//! ```text
//! | spheres | batches of shells | lattices | rigid bodies | character | ground | kinematic spheres | stand-ins |
//! |<---------------------------- movable ---------------------------->|<-------------- not coloured ---------->|
//! ```
//!
//! Many contacts of one batch may share a node that is not coloured. That is safe because each such node is immovable, or
//! else has only one contact.
//!
//! The node of a sphere has that sphere's index. A batch is up to eight shells of one shape, and its nodes are
//! interleaved: the first points of all eight come first, and then all their second points.

use std::ops::Range;

use super::shell_regions::{ShellRegion, divide};
use crate::physics::body::BodyKind;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::body::shell::Shell;
use crate::physics::body::shell::shape::ShellShape;
use crate::physics::simd::LANES;

pub type NodeIndex = u32;

#[derive(Default)]
pub struct NodeLayout {
    shell_regions: Vec<ShellRegion>,
    shell_groups: Vec<ShellGroup>,
    /// Where the nodes of each shell are.
    shells: Vec<ShellNodes>,
    /// The node of the first point of each lattice.
    lattices: Vec<NodeIndex>,
    first_rigid: NodeIndex,
    character: NodeIndex,
    kinematic_count: usize,
}

/// The shells of one shape that share a batch, with one in each SIMD lane.
#[derive(Clone, Copy)]
pub struct ShellGroup {
    pub shape: &'static ShellShape,
    /// The index among the shells of each lane's body. A spare lane repeats the first, and no contact touches it.
    pub lanes: [usize; LANES],
    count: usize,
}

impl ShellGroup {
    pub fn members(&self) -> &[usize] {
        &self.lanes[..self.count]
    }
}

/// Where the nodes of one shell are.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShellNodes(NodeIndex);

impl ShellNodes {
    /// The same nodes in a run that starts at another.
    pub fn counted_from(self, first: NodeIndex) -> Self {
        Self(self.0 - first)
    }

    /// The node of one of the shell's points.
    #[inline(always)]
    pub fn node(self, point: impl Into<u32>) -> NodeIndex {
        self.0 + point.into() * LANES as u32
    }
}

impl NodeLayout {
    pub fn update(&mut self, bodies: &BodySet, kinematic_count: usize) {
        self.kinematic_count = kinematic_count;
        self.shells.resize(bodies.shells.len(), ShellNodes::default());
        self.shell_groups.clear();
        self.shell_regions.clear();
        let mut next = bodies.spheres.len();
        for shells in divide(bodies.shells.len()) {
            let (first_group, first_node) = (self.shell_groups.len(), next);
            self.group_by_shape(&bodies.shells, shells.clone());
            for group in &self.shell_groups[first_group..] {
                for (lane, &member) in group.members().iter().enumerate() {
                    self.shells[member] = ShellNodes((next + lane) as NodeIndex);
                }
                next += group.shape.rest.len() * LANES;
            }
            let (groups, nodes) = (first_group..self.shell_groups.len(), first_node..next);
            self.shell_regions.push(ShellRegion { shells, groups, nodes });
        }
        self.lattices.clear();
        for lattice in &bodies.lattices {
            self.lattices.push(next as NodeIndex);
            next += lattice.points.len();
        }
        self.first_rigid = next as NodeIndex;
        self.character = self.rigid(bodies.rigids.len());
    }

    fn group_by_shape(&mut self, shells: &[Shell], region: Range<usize>) {
        let first = self.shell_groups.len();
        for (index, shell) in region.clone().zip(&shells[region]) {
            match self.shell_groups[first..].iter_mut().rfind(|group| std::ptr::eq(group.shape, shell.shape))
            {
                Some(group) if group.count < LANES => {
                    group.lanes[group.count] = index;
                    group.count += 1;
                }
                _ => {
                    self.shell_groups.push(ShellGroup { shape: shell.shape, lanes: [index; LANES], count: 1 })
                }
            }
        }
    }

    pub fn shell_regions(&self) -> &[ShellRegion] {
        &self.shell_regions
    }

    pub fn shell_groups(&self) -> &[ShellGroup] {
        &self.shell_groups
    }

    /// Where the nodes of a shell are, by its index among the shells.
    pub fn shell(&self, nth: usize) -> ShellNodes {
        self.shells[nth]
    }

    /// The node of a lattice's first point, by its index among the lattices. The other points follow it.
    pub fn lattice(&self, nth: usize) -> NodeIndex {
        self.lattices[nth]
    }

    /// The nodes of a body, in the order of its points.
    pub fn nodes_of(
        &self,
        bodies: &BodySet,
        index: BodyIndex,
    ) -> impl Iterator<Item = NodeIndex> + Clone + use<> {
        let (first, stride, count) = match bodies.resolve(index) {
            (BodyKind::Sphere, _) => (index, 1, 1),
            (BodyKind::Shell, nth) => (self.shells[nth].0, LANES, bodies.shells[nth].points.len()),
            (BodyKind::Rigid, nth) => (self.rigid(nth), 1, 1),
            (BodyKind::Lattice, nth) => (self.lattice(nth), 1, bodies.lattices[nth].points.len()),
        };
        (first..).step_by(stride).take(count)
    }

    /// The node of a rigid body, by its index among them.
    pub fn rigid(&self, nth: usize) -> NodeIndex {
        self.first_rigid + nth as NodeIndex
    }

    /// The index among the rigid bodies of the one that has a node.
    #[inline]
    pub fn rigid_of(&self, node: NodeIndex) -> Option<usize> {
        (self.first_rigid..self.character).contains(&node).then(|| (node - self.first_rigid) as usize)
    }

    pub fn character(&self) -> NodeIndex {
        self.character
    }

    /// How many nodes an impulse can move. They come first.
    pub fn movable_count(&self) -> usize {
        self.ground() as usize
    }

    pub fn ground(&self) -> NodeIndex {
        self.character + 1
    }

    pub fn kinematic(&self, index: usize) -> NodeIndex {
        self.ground() + 1 + index as NodeIndex
    }

    /// The node of one of the [stand-ins](super::contact::StandIn) of this tick.
    pub fn stand_in(&self, index: usize) -> NodeIndex {
        self.kinematic(self.kinematic_count + index)
    }
}
