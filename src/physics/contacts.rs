//! Contacts that are gathered for one tick, and remembered by their bodies in between.

use glam::Vec3A;

use super::batch::Batches;
use super::lanes::LANES;
use super::memory::ContactKey;
use super::shapes::Plane;

#[derive(Clone, Copy, Debug)]
pub struct Contact<const N: usize> {
    pub a: u32,
    pub b: [u32; N],
    /// The share of each node of `b`. They sum to 1.
    pub weights: [f32; N],
    /// The normal points from `b` to `a`.
    pub plane: Plane,
    pub friction: f32,
    /// The impulse on `a` in the last tick.
    pub impulse: Vec3A,
    pub label: Label,
}

/// Where a contact's impulse is to be remembered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Label {
    /// An index into the balls, or on from there into the soft bodies.
    pub owner: u32,
    pub key: ContactKey,
}

#[derive(Debug, Default)]
pub struct Contacts<const N: usize> {
    pub batches: Batches<N>,
    /// For each batch. It only grows, and stale labels are never read.
    labels: Vec<[Label; LANES]>,
}

impl<const N: usize> Contacts<N> {
    #[inline(always)]
    pub fn add(&mut self, contact: Contact<N>) {
        let (index, lane) = self.batches.seat(contact.a, contact.b);
        let batch = &mut self.batches.list[index];
        (0..N).for_each(|corner| batch.weights[corner].0[lane] = contact.weights[corner]);
        batch.normal.set(lane, contact.plane.normal);
        batch.gap.0[lane] = contact.plane.gap;
        batch.friction.0[lane] = contact.friction;
        batch.drag.set(lane, contact.impulse);
        if index == self.labels.len() {
            self.labels.push(Default::default());
        }
        self.labels[index][lane] = contact.label;
    }

    /// Reports each contact that is pushing, with its impulse on `a`.
    #[inline]
    pub fn harvest(&self, mut keep: impl FnMut(Label, Vec3A)) {
        self.batches.harvest(|index, lane, impulse| keep(self.labels[index][lane], impulse));
    }
}
