//! A blueprint is all that is in a box: its blocks, its toys and their joints.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::game::{Axis, CommandError};
use crate::math::{mirror_along, quarter_turns};
use crate::task::Task;
use crate::toys::Kit;
use crate::world::Model;

/// What is copied, imported and pasted. A clone is cheap, and a blueprint is equal only to its clones.
#[derive(Clone, Debug)]
pub struct Blueprint {
    pub(crate) model: Model,
    pub(crate) kit: Arc<Kit>,
}

impl Blueprint {
    pub(crate) fn new(model: Model, kit: Kit) -> Self {
        Self { model, kit: kit.into() }
    }

    /// Its blocks, and the box that all of it is in.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// How many toys it has.
    pub fn toy_count(&self) -> usize {
        self.kit.toys.len()
    }

    /// How many joints and attachments it has.
    pub fn joint_count(&self) -> usize {
        self.kit.joints.len()
    }

    /// The memory that it holds, in bytes.
    pub(crate) fn bytes(&self) -> usize {
        self.model.bytes() + self.kit.bytes()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.model.count() == 0 && self.kit.is_empty()
    }

    pub(super) fn turned(&self, quarters: u8, task: &Task) -> Result<Self, CommandError> {
        let kit = self.kit.transformed(self.model.size(), quarter_turns(quarters));
        Ok(Self::new(self.model.turned::<CommandError>(quarters, task)?, kit))
    }

    pub(super) fn mirrored(&self, axis: Axis, task: &Task) -> Result<Self, CommandError> {
        let kit = self.kit.transformed(self.model.size(), mirror_along(axis as usize));
        Ok(Self::new(self.model.mirrored::<CommandError>(axis as usize, task)?, kit))
    }
}

impl From<Model> for Blueprint {
    fn from(model: Model) -> Self {
        Self::new(model, Kit::default())
    }
}

impl PartialEq for Blueprint {
    fn eq(&self, other: &Self) -> bool {
        self.model == other.model && Arc::ptr_eq(&self.kit, &other.kit)
    }
}

impl Serialize for Blueprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.model, &*self.kit).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Blueprint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(|(model, kit)| Self::new(model, kit))
    }
}
