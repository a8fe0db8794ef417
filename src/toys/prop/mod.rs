//! A prop is a model of blocks that moves as one body. It is rigid, or else soft if it has a squish.

mod animals;
mod cutting;
mod damage;
mod model;
mod placement;
mod ready;
mod reshaping;
mod roster;
mod softening;
mod switching;

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use cutting::Cut;
pub(crate) use damage::Wreckage;
pub(crate) use model::{BLOCKS_IN_A_PROP, LoosePiece, PROP_WIDTH, PropModel, PropModelRecord};
pub(crate) use placement::PropFrame;
pub(crate) use ready::ReadyProp;
pub(crate) use roster::{Fate, PROP_BLOCK_LIMIT, PROP_LIMIT, PropEntry, PropRoom, Roster};

use super::settings::{self, Setting, SettingError};
use crate::physics::BodyDef;

/// The settings of a prop. One that is not ready-made gets its blocks from the clipboard when it is added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop(pub(super) [f32; 3]);

const MODEL: usize = 0;
const SCALE: usize = 1;
const SQUISH: usize = 2;
static SETTINGS: [Setting; 3] = [
    Setting::choice("model", "Model", ReadyProp::NAMES, "the copied blocks, or a ready-made model"),
    Setting::new("scale", "Size", 0.03..=1.0, 1.0, "the size of one block, in metres"),
    Setting::new("squish", "Squish", 0.0..=1.0, 0.0, "rigid at 0, and then from firm rubber to slack jelly"),
];

impl Default for Prop {
    fn default() -> Self {
        Self::built(1.0)
    }
}

impl Prop {
    /// Every ready-made prop, and then the one that is made of the clipboard's blocks.
    pub fn all() -> impl Iterator<Item = Self> {
        ReadyProp::ALL.into_iter().map(Self::from).chain([Self::default()])
    }

    /// The settings that a prop has.
    pub fn settings() -> &'static [Setting] {
        &SETTINGS
    }

    /// The size of one of its blocks, in metres.
    pub fn scale(self) -> f32 {
        self.0[SCALE]
    }

    /// How soft it is, from 0 for rigid to 1 for slack jelly.
    pub fn squish(self) -> f32 {
        self.0[SQUISH]
    }

    pub(crate) fn is_soft(self) -> bool {
        self.squish() > 0.0
    }

    /// Whether it is soft only because it has been given a squish, and not as the animals are.
    pub(crate) fn is_softened(self) -> bool {
        self.is_soft() && self.ready().is_none_or(|ready| !Self::from(ready).is_soft())
    }

    /// The one setting that can change while a prop is in the world.
    pub(crate) fn squish_setting() -> &'static Setting {
        &SETTINGS[SQUISH]
    }

    /// The same prop with another squish.
    pub(crate) fn squished(self, squish: f32) -> Result<Self, SettingError> {
        self.with(SETTINGS[SQUISH].name, squish)
    }

    /// The name of its ready-made model, or else `prop`.
    pub fn name(self) -> &'static str {
        self.ready().map_or("prop", |_| ReadyProp::NAMES[self.0[MODEL] as usize])
    }

    /// The same prop with one setting changed. A new model comes at its own scale and squish.
    pub fn with(mut self, name: &str, value: f32) -> Result<Self, SettingError> {
        settings::set(&SETTINGS, &mut self.0, name, value)?;
        Ok(if name == SETTINGS[MODEL].name {
            self.ready().map_or_else(Self::default, Self::from)
        } else {
            self
        })
    }

    /// A prop that is not ready-made, at the nearest scale that is allowed.
    pub(crate) fn built(scale: f32) -> Self {
        Self([0.0, scale.clamp(*SETTINGS[SCALE].range.start(), *SETTINGS[SCALE].range.end()), 0.0])
    }

    pub(crate) fn ready(self) -> Option<ReadyProp> {
        ReadyProp::ALL.get((self.0[MODEL] as usize).checked_sub(1)?).copied()
    }

    /// What body it is, if it has this model.
    pub(super) fn body_def(self, model: &PropModel) -> BodyDef {
        match self.squish() {
            0.0 => BodyDef::Rigid { shape: model.shape.clone() },
            squish => BodyDef::Lattice { shape: model.lattice().clone(), squish },
        }
    }

    /// Its ready-made model. Any other prop is a crate until it is given its blocks.
    pub(crate) fn own_model(self) -> Arc<PropModel> {
        self.ready().unwrap_or(ReadyProp::Crate).model(self.scale())
    }
}

impl From<ReadyProp> for Prop {
    fn from(ready: ReadyProp) -> Self {
        Self([f32::from(ready as u8 + 1), ready.scale(), ready.squish()])
    }
}

impl Serialize for Prop {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A rigid prop is written as it was before any could be soft.
        let count = if self.is_soft() { SETTINGS.len() } else { SQUISH };
        settings::write(&SETTINGS[..count], &self.0[..count], serializer)
    }
}

impl<'de> Deserialize<'de> for Prop {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        settings::read(&SETTINGS, deserializer).map(Self)
    }
}
