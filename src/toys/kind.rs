//! A kind of toy, with its settings.

use serde::{Deserialize, Serialize};

use super::settings::{COLOUR, Changes, Setting, SettingError};
use super::{Jelly, Plush, Tier, jelly, plush};
use crate::physics::{Fabric, Shape};

/// A kind of toy, with its settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Toy {
    /// A ball that merges with its equal.
    Fruit(Tier),
    /// A pressurised, wobbling ball.
    Jelly(Jelly),
    /// A soft toy of beads and springs.
    Plush(Plush),
}

impl Toy {
    /// Every fruit, then the default jelly and plush.
    pub fn all() -> impl Iterator<Item = Self> {
        Tier::all().map(Self::Fruit).chain(Self::soft_bodies())
    }

    /// The default jelly and plush.
    pub(crate) fn soft_bodies() -> [Self; 2] {
        [Self::Jelly(Jelly::default()), Self::Plush(Plush::default())]
    }

    /// `fruit`, `jelly` or `plush`.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Fruit(_) => "fruit",
            Self::Jelly(_) => "jelly",
            Self::Plush(_) => "plush",
        }
    }

    /// The fruit's name, or else the kind.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fruit(tier) => tier.name(),
            _ => self.kind(),
        }
    }

    /// Its outer radius at rest, m.
    pub fn radius(self) -> f32 {
        match self {
            Self::Fruit(tier) => tier.radius(),
            Self::Jelly(jelly) => jelly.radius(),
            Self::Plush(plush) => plush.radius(),
        }
    }

    /// Each setting, with its value. A fruit has none.
    pub fn settings(&self) -> impl Iterator<Item = (&'static Setting, f32)> {
        let (table, values): (&[Setting], &[f32]) = match self {
            Self::Fruit(_) => (&[], &[]),
            Self::Jelly(jelly) => (Jelly::settings(), &jelly.0),
            Self::Plush(plush) => (Plush::settings(), &plush.0),
        };
        table.iter().zip(values.iter().copied())
    }

    /// The same toy with some settings changed.
    pub fn with(self, changes: &[(&str, f32)]) -> Result<Self, SettingError> {
        changes.iter().try_fold(self, |toy, &(name, value)| match toy {
            Self::Fruit(_) => Err(SettingError::Unknown(name.to_owned())),
            Self::Jelly(jelly) => jelly.with(name, value).map(Self::Jelly),
            Self::Plush(plush) => plush.with(name, value).map(Self::Plush),
        })
    }

    /// The ready-made sets of settings for its kind, by name. None sets the colour.
    pub fn presets(self) -> Vec<(&'static str, Changes)> {
        let named = |name, values: &[f32]| {
            (name, self.settings().zip(values).map(|((setting, _), &value)| (setting.name, value)).collect())
        };
        match self {
            Self::Fruit(_) => Vec::new(),
            Self::Jelly(_) => jelly::PRESETS.iter().map(|(name, values)| named(*name, values)).collect(),
            Self::Plush(_) => plush::PRESETS.iter().map(|(name, values)| named(*name, values)).collect(),
        }
    }

    /// The name of the preset that it matches.
    pub(crate) fn preset(self) -> Option<&'static str> {
        self.presets().into_iter().find(|(_, changes)| self.with(changes) == Ok(self)).map(|(name, _)| name)
    }

    /// Which of the colours a soft body has, from zero. `number` decides for one that may have any.
    pub(crate) fn colour(self, number: u64) -> usize {
        let chosen = self.settings().last().and_then(|(_, value)| (value as usize).checked_sub(1));
        chosen.unwrap_or(number as usize % (COLOUR.choices.len() - 1))
    }

    /// What a soft body is made of.
    pub(super) fn make(self) -> Option<(&'static Shape, Fabric)> {
        match self {
            Self::Fruit(_) => None,
            Self::Jelly(jelly) => Some((jelly.shape(), jelly.fabric())),
            Self::Plush(plush) => Some((Plush::shape(), plush.fabric())),
        }
    }
}
