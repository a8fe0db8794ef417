//! A prop is a model of blocks that moves as one rigid body.

mod damage;
mod model;
mod ready;
mod reshaping;
mod roster;

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub(crate) use damage::Wreckage;
pub(crate) use model::{BLOCKS_IN_A_PROP, LoosePiece, PROP_WIDTH, PropModel, PropModelRecord};
pub(crate) use ready::ReadyProp;
pub(crate) use reshaping::PropFrame;
pub(crate) use roster::{Fate, PROP_BLOCK_LIMIT, PROP_LIMIT, PropEntry, PropRoom, Roster};

use super::settings::{self, Setting, SettingError};

/// The settings of a prop. One that is not ready-made gets its blocks from the clipboard when it is added.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prop(pub(super) [f32; 2]);

const MODEL: usize = 0;
const SCALE: usize = 1;
static SETTINGS: [Setting; 2] = [
    Setting::choice("model", ReadyProp::NAMES, "the copied blocks, or a ready-made model"),
    Setting::new("scale", 0.03..=1.0, 1.0, "the size of one block, in metres"),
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

    /// The name of its ready-made model, or else `prop`.
    pub fn name(self) -> &'static str {
        self.ready().map_or("prop", |_| ReadyProp::NAMES[self.0[MODEL] as usize])
    }

    /// The same prop with one setting changed. A new model comes at its own scale.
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
        Self([0.0, scale.clamp(*SETTINGS[SCALE].range.start(), *SETTINGS[SCALE].range.end())])
    }

    pub(crate) fn ready(self) -> Option<ReadyProp> {
        ReadyProp::ALL.get((self.0[MODEL] as usize).checked_sub(1)?).copied()
    }

    /// Its ready-made model. Any other prop is a crate until it is given its blocks.
    pub(crate) fn own_model(self) -> Arc<PropModel> {
        self.ready().unwrap_or(ReadyProp::Crate).model(self.scale())
    }
}

impl From<ReadyProp> for Prop {
    fn from(ready: ReadyProp) -> Self {
        Self([f32::from(ready as u8 + 1), ready.scale()])
    }
}

impl Serialize for Prop {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        settings::write(&SETTINGS, &self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Prop {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        settings::read(&SETTINGS, deserializer).map(Self)
    }
}
