//! A set of bodies, with one list for each kind.

use glam::Vec3A;
use serde::{Deserialize, Serialize, Serializer};

use super::lattice::Lattice;
use super::rigid::Rigid;
use super::shell::Shell;
use super::sphere::Sphere;
use super::{AnyBody, Body, BodyKind, BodyRef};
use crate::math::vec_bytes;

/// The place of a body in a set. It counts through the spheres, the shells, the rigid bodies and the lattices, so a
/// sphere's is also its index in the list of spheres. It is good only until the set next changes, whereas a [`BodyId`]
/// lasts.
pub type BodyIndex = u32;

/// The bodies that are awake, or those of one island. Their order is part of the state, since contacts are solved in it.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct BodySet {
    pub spheres: Vec<Sphere>,
    pub shells: Vec<Shell>,
    #[serde(default)]
    pub rigids: Vec<Rigid>,
    #[serde(default)]
    pub lattices: Vec<Lattice>,
}

/// The lists are saved by their order. Empty ones at the end are left out, so a set that has none of the later kinds is
/// saved as it was before there were any.
impl Serialize for BodySet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { spheres, shells, rigids, lattices } = self;
        match (rigids.is_empty(), lattices.is_empty()) {
            (true, true) => (spheres, shells).serialize(serializer),
            (false, true) => (spheres, shells, rigids).serialize(serializer),
            (_, false) => (spheres, shells, rigids, lattices).serialize(serializer),
        }
    }
}

impl BodySet {
    pub fn len(&self) -> usize {
        self.spheres.len() + self.shells.len() + self.rigids.len() + self.lattices.len()
    }

    /// The memory that the bodies hold, in bytes. It leaves out their shapes, which are shared.
    pub fn bytes(&self) -> usize {
        /// A soft body has a place, a last place, a velocity and a load for each of its points.
        const POINT: usize = 3 * size_of::<Vec3A>() + size_of::<f32>();
        let Self { spheres, shells, rigids, lattices } = self;
        let lists = vec_bytes(spheres) + vec_bytes(shells) + vec_bytes(rigids) + vec_bytes(lattices);
        let manifolds: usize = rigids.iter().map(|rigid| rigid.contacts.bytes()).sum();
        let parts = self.refs().map(|any| any.body().impulses.bytes() + any.points().len() * POINT);
        lists + manifolds + parts.sum::<usize>()
    }

    pub fn count(&self, kind: BodyKind) -> usize {
        match kind {
            BodyKind::Sphere => self.spheres.len(),
            BodyKind::Shell => self.shells.len(),
            BodyKind::Rigid => self.rigids.len(),
            BodyKind::Lattice => self.lattices.len(),
        }
    }

    /// The index of the body that is at a place in the list of its kind.
    #[inline]
    pub fn index_of(&self, kind: BodyKind, nth: u32) -> BodyIndex {
        match kind {
            BodyKind::Sphere => nth,
            BodyKind::Shell => self.spheres.len() as u32 + nth,
            BodyKind::Rigid => (self.spheres.len() + self.shells.len()) as u32 + nth,
            BodyKind::Lattice => (self.len() - self.lattices.len()) as u32 + nth,
        }
    }

    /// The kind of the body at an index, and its place in the list of that kind.
    #[inline]
    pub fn resolve(&self, index: BodyIndex) -> (BodyKind, usize) {
        match (index as usize).checked_sub(self.spheres.len()) {
            None => (BodyKind::Sphere, index as usize),
            Some(nth) if nth < self.shells.len() => (BodyKind::Shell, nth),
            Some(nth) if nth < self.shells.len() + self.rigids.len() => {
                (BodyKind::Rigid, nth - self.shells.len())
            }
            Some(nth) => (BodyKind::Lattice, nth - self.shells.len() - self.rigids.len()),
        }
    }

    #[inline]
    pub fn nth_of_kind(&self, kind: BodyKind, nth: usize) -> BodyRef<'_> {
        match kind {
            BodyKind::Sphere => BodyRef::Sphere(&self.spheres[nth]),
            BodyKind::Shell => BodyRef::Shell(&self.shells[nth]),
            BodyKind::Rigid => BodyRef::Rigid(&self.rigids[nth]),
            BodyKind::Lattice => BodyRef::Lattice(&self.lattices[nth]),
        }
    }

    #[inline]
    pub fn get(&self, index: BodyIndex) -> BodyRef<'_> {
        let (kind, nth) = self.resolve(index);
        self.nth_of_kind(kind, nth)
    }

    #[inline]
    pub fn body_mut(&mut self, index: BodyIndex) -> &mut Body {
        match self.resolve(index) {
            (BodyKind::Sphere, nth) => &mut self.spheres[nth].body,
            (BodyKind::Shell, nth) => &mut self.shells[nth].body,
            (BodyKind::Rigid, nth) => &mut self.rigids[nth].body,
            (BodyKind::Lattice, nth) => &mut self.lattices[nth].body,
        }
    }

    /// Adds the same velocity to all of a body.
    pub fn add_velocity(&mut self, index: BodyIndex, change: Vec3A) {
        match self.resolve(index) {
            (BodyKind::Shell, nth) => self.shells[nth].add_velocity(change),
            (BodyKind::Lattice, nth) => self.lattices[nth].add_velocity(change),
            (BodyKind::Sphere | BodyKind::Rigid, _) => self.body_mut(index).velocity += change,
        }
    }

    pub fn of_kind(&self, kind: BodyKind) -> impl Iterator<Item = BodyRef<'_>> {
        (0..self.count(kind)).map(move |nth| self.nth_of_kind(kind, nth))
    }

    /// Every body, in the order of their indices.
    pub fn refs(&self) -> impl DoubleEndedIterator<Item = BodyRef<'_>> {
        let spheres = self.spheres.iter().map(BodyRef::Sphere);
        spheres
            .chain(self.shells.iter().map(BodyRef::Shell))
            .chain(self.rigids.iter().map(BodyRef::Rigid))
            .chain(self.lattices.iter().map(BodyRef::Lattice))
    }

    /// The shared state of every body, in the order of their indices.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Body> {
        self.refs().map(BodyRef::body)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        let spheres = self.spheres.iter_mut().map(|sphere| &mut sphere.body);
        let shells = self.shells.iter_mut().map(|shell| &mut shell.body);
        let rigids = self.rigids.iter_mut().map(|rigid| &mut rigid.body);
        spheres.chain(shells).chain(rigids).chain(self.lattices.iter_mut().map(|lattice| &mut lattice.body))
    }

    pub fn push(&mut self, body: AnyBody) {
        match body {
            AnyBody::Sphere(sphere) => self.spheres.push(sphere),
            AnyBody::Shell(shell) => self.shells.push(shell),
            AnyBody::Rigid(rigid) => self.rigids.push(rigid),
            AnyBody::Lattice(lattice) => self.lattices.push(lattice),
        }
    }

    pub fn append(&mut self, other: Self) {
        self.spheres.extend(other.spheres);
        self.shells.extend(other.shells);
        self.rigids.extend(other.rigids);
        self.lattices.extend(other.lattices);
    }

    pub fn retain(&mut self, keep: impl Fn(&Body) -> bool) {
        self.spheres.retain(|sphere| keep(&sphere.body));
        self.shells.retain(|shell| keep(&shell.body));
        self.rigids.retain(|rigid| keep(&rigid.body));
        self.lattices.retain(|lattice| keep(&lattice.body));
    }

    /// Moves bodies out into a number of new sets. `set_of` is given each body's index, and says which set it goes
    /// to, if any.
    pub fn split_off(&mut self, sets: usize, set_of: impl Fn(usize) -> Option<usize>) -> Vec<Self> {
        let mut split = vec![Self::default(); sets];
        let Self { spheres, shells, rigids, lattices } = std::mem::take(self);
        let bodies = spheres.into_iter().map(AnyBody::Sphere).chain(shells.into_iter().map(AnyBody::Shell));
        let bodies = bodies.chain(rigids.into_iter().map(AnyBody::Rigid));
        for (index, body) in bodies.chain(lattices.into_iter().map(AnyBody::Lattice)).enumerate() {
            set_of(index).map_or(&mut *self, |set| &mut split[set]).push(body);
        }
        split
    }
}
