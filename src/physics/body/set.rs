//! A set of bodies, with one list for each kind.

use serde::{Deserialize, Serialize};

use super::rigid::Rigid;
use super::shell::Shell;
use super::sphere::Sphere;
use super::{AnyBody, Body, BodyKind, BodyRef};

/// The place of a body in a set. It counts through the spheres, the shells and the rigid bodies, so a sphere's is also
/// its index in the list of spheres. It is good only until the set next changes, whereas a [`BodyId`] lasts.
pub type BodyIndex = u32;

/// The bodies that are awake, or those of one island. Their order is part of the state, since contacts are solved in it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct BodySet {
    pub spheres: Vec<Sphere>,
    pub shells: Vec<Shell>,
    /// A set with none is saved as it was before there were any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rigids: Vec<Rigid>,
}

impl BodySet {
    pub fn len(&self) -> usize {
        self.spheres.len() + self.shells.len() + self.rigids.len()
    }

    pub fn count(&self, kind: BodyKind) -> usize {
        match kind {
            BodyKind::Sphere => self.spheres.len(),
            BodyKind::Shell => self.shells.len(),
            BodyKind::Rigid => self.rigids.len(),
        }
    }

    /// The index of the body that is at a place in the list of its kind.
    #[inline]
    pub fn index_of(&self, kind: BodyKind, nth: u32) -> BodyIndex {
        match kind {
            BodyKind::Sphere => nth,
            BodyKind::Shell => self.spheres.len() as u32 + nth,
            BodyKind::Rigid => (self.spheres.len() + self.shells.len()) as u32 + nth,
        }
    }

    /// The kind of the body at an index, and its place in the list of that kind.
    #[inline]
    pub fn resolve(&self, index: BodyIndex) -> (BodyKind, usize) {
        match (index as usize).checked_sub(self.spheres.len()) {
            None => (BodyKind::Sphere, index as usize),
            Some(nth) if nth < self.shells.len() => (BodyKind::Shell, nth),
            Some(nth) => (BodyKind::Rigid, nth - self.shells.len()),
        }
    }

    #[inline]
    pub fn nth_of_kind(&self, kind: BodyKind, nth: usize) -> BodyRef<'_> {
        match kind {
            BodyKind::Sphere => BodyRef::Sphere(&self.spheres[nth]),
            BodyKind::Shell => BodyRef::Shell(&self.shells[nth]),
            BodyKind::Rigid => BodyRef::Rigid(&self.rigids[nth]),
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
        }
    }

    pub fn of_kind(&self, kind: BodyKind) -> impl Iterator<Item = BodyRef<'_>> {
        (0..self.count(kind)).map(move |nth| self.nth_of_kind(kind, nth))
    }

    /// Every body, in the order of their indices.
    pub fn refs(&self) -> impl DoubleEndedIterator<Item = BodyRef<'_>> {
        let spheres = self.spheres.iter().map(BodyRef::Sphere);
        spheres.chain(self.shells.iter().map(BodyRef::Shell)).chain(self.rigids.iter().map(BodyRef::Rigid))
    }

    /// The shared state of every body, in the order of their indices.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Body> {
        self.refs().map(BodyRef::body)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        let spheres = self.spheres.iter_mut().map(|sphere| &mut sphere.body);
        let shells = self.shells.iter_mut().map(|shell| &mut shell.body);
        spheres.chain(shells).chain(self.rigids.iter_mut().map(|rigid| &mut rigid.body))
    }

    pub fn push(&mut self, body: AnyBody) {
        match body {
            AnyBody::Sphere(sphere) => self.spheres.push(sphere),
            AnyBody::Shell(shell) => self.shells.push(shell),
            AnyBody::Rigid(rigid) => self.rigids.push(rigid),
        }
    }

    pub fn append(&mut self, other: Self) {
        self.spheres.extend(other.spheres);
        self.shells.extend(other.shells);
        self.rigids.extend(other.rigids);
    }

    pub fn retain(&mut self, keep: impl Fn(&Body) -> bool) {
        self.spheres.retain(|sphere| keep(&sphere.body));
        self.shells.retain(|shell| keep(&shell.body));
        self.rigids.retain(|rigid| keep(&rigid.body));
    }

    /// Moves bodies out into a number of new sets. `set_of` is given each body's index, and says which set it goes
    /// to, if any.
    pub fn split_off(&mut self, sets: usize, set_of: impl Fn(usize) -> Option<usize>) -> Vec<Self> {
        let mut split = vec![Self::default(); sets];
        let Self { spheres, shells, rigids } = std::mem::take(self);
        let bodies = spheres.into_iter().map(AnyBody::Sphere).chain(shells.into_iter().map(AnyBody::Shell));
        for (index, body) in bodies.chain(rigids.into_iter().map(AnyBody::Rigid)).enumerate() {
            set_of(index).map_or(&mut *self, |set| &mut split[set]).push(body);
        }
        split
    }
}
