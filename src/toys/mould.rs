//! All that is needed to add a toy to a world.

use std::sync::Arc;

use glam::{DVec3, Quat};

use super::prop::{Fate, PropEntry, PropModel, ReadyProp};
use super::{Prop, Toy};
use crate::physics::BodyDef;

/// A toy's settings and, if it is a prop, its blocks.
#[derive(Clone, Debug)]
pub(crate) struct Mould {
    pub toy: Toy,
    pub(super) prop: Option<PropEntry>,
}

impl From<Toy> for Mould {
    fn from(toy: Toy) -> Self {
        match toy {
            Toy::Prop(prop) => Self::of_prop(prop, prop.own_model()),
            _ => Self { toy, prop: None },
        }
    }
}

impl Mould {
    pub fn of_prop(prop: Prop, model: Arc<PropModel>) -> Self {
        let fate = if prop.ready() == Some(ReadyProp::Bomb) { Fate::JUST_LIT } else { Fate::Lasting };
        Self { toy: Toy::Prop(prop), prop: Some(PropEntry { model, fate }) }
    }

    pub fn model(&self) -> Option<&PropModel> {
        self.prop.as_ref().map(|prop| &*prop.model)
    }

    /// The toy's outer radius at rest, in metres. That of a prop is measured from the middle of its box.
    pub fn radius(&self) -> f32 {
        self.model().map_or_else(|| self.toy.radius(), PropModel::outer_radius)
    }

    /// Where the centre of mass is, if the toy's middle is at a point.
    pub(super) fn centre_for(&self, middle: DVec3, turn: Quat) -> DVec3 {
        self.model().map_or(middle, |model| {
            middle + turn.as_dquat() * (model.shape.centre.as_dvec3() - model.size() / 2.0)
        })
    }

    pub(super) fn body_def(&self) -> BodyDef {
        match self.model().zip(self.toy.as_prop()) {
            Some((model, prop)) => prop.body_def(model),
            None => self.toy.body_def(),
        }
    }
}
