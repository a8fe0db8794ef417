//! A kind of toy, with its settings.

use serde::{Deserialize, Serialize};

use super::prop::ReadyProp;
use super::settings::{COLOUR, Changes, Setting, SettingError};
use super::{Jelly, Plush, Prop, Tier, jelly, plush};
use crate::physics::BodyDef;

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
    /// A model of blocks that moves as one.
    Prop(Prop),
}

impl Toy {
    /// Every fruit, then the default jelly and plush. [`Prop::all`] has the props.
    pub fn all() -> impl Iterator<Item = Self> {
        Tier::all().map(Self::Fruit).chain(Self::soft_bodies())
    }

    /// The default jelly and plush.
    pub(crate) fn soft_bodies() -> [Self; 2] {
        [Self::Jelly(Jelly::default()), Self::Plush(Plush::default())]
    }

    /// One of each kind of toy that has settings.
    pub(crate) fn tunable() -> [Self; 3] {
        let [jelly, plush] = Self::soft_bodies();
        [jelly, plush, Self::Prop(Prop::default())]
    }

    /// `fruit`, `jelly`, `plush`, `prop` or `bomb`.
    pub fn kind(self) -> &'static str {
        match self {
            Self::Fruit(_) => "fruit",
            Self::Jelly(_) => "jelly",
            Self::Plush(_) => "plush",
            Self::Prop(prop) if prop.ready() == Some(ReadyProp::Bomb) => "bomb",
            Self::Prop(_) => "prop",
        }
    }

    /// The name of the fruit or of the ready-made prop, or else the kind.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fruit(tier) => tier.name(),
            Self::Prop(prop) => prop.name(),
            _ => self.kind(),
        }
    }

    /// The toy's outer radius at rest, in metres. For a prop that is not ready-made, it is that of one block.
    pub fn radius(self) -> f32 {
        match self {
            Self::Fruit(tier) => tier.radius(),
            Self::Jelly(jelly) => jelly.radius(),
            Self::Plush(plush) => plush.radius(),
            Self::Prop(prop) => prop.own_model().outer_radius(),
        }
    }

    /// Each setting, with its value. A fruit has none.
    pub fn settings(&self) -> impl Iterator<Item = (&'static Setting, f32)> {
        let (table, values): (&[Setting], &[f32]) = match self {
            Self::Fruit(_) => (&[], &[]),
            Self::Jelly(jelly) => (Jelly::settings(), &jelly.0),
            Self::Plush(plush) => (Plush::settings(), &plush.0),
            Self::Prop(prop) => (Prop::settings(), &prop.0),
        };
        table.iter().zip(values.iter().copied())
    }

    /// The same toy with some settings changed.
    pub fn with(self, changes: &[(&str, f32)]) -> Result<Self, SettingError> {
        // A prop's model goes first, since it sets the scale.
        let (models, others): (Vec<_>, Vec<_>) = changes.iter().partition(|(name, _)| *name == "model");
        models.into_iter().chain(others).try_fold(self, |toy, &(name, value)| match toy {
            Self::Fruit(_) => Err(SettingError::Unknown(name.to_owned())),
            Self::Jelly(jelly) => jelly.with(name, value).map(Self::Jelly),
            Self::Plush(plush) => plush.with(name, value).map(Self::Plush),
            Self::Prop(prop) => prop.with(name, value).map(Self::Prop),
        })
    }

    /// The ready-made sets of settings for its kind, by name. None sets the colour.
    pub fn presets(self) -> Vec<(&'static str, Changes)> {
        let named = |name, values: &[f32]| {
            (name, self.settings().zip(values).map(|((setting, _), &value)| (setting.name, value)).collect())
        };
        match self {
            Self::Fruit(_) | Self::Prop(_) => Vec::new(),
            Self::Jelly(_) => jelly::PRESETS.iter().map(|(name, values)| named(*name, values)).collect(),
            Self::Plush(_) => plush::PRESETS.iter().map(|(name, values)| named(*name, values)).collect(),
        }
    }

    /// The name of the preset that it matches.
    pub(crate) fn preset(self) -> Option<&'static str> {
        self.presets().into_iter().find(|(_, changes)| self.with(changes) == Ok(self)).map(|(name, _)| name)
    }

    /// The index of a soft body's colour. If its setting is `any`, then `number` picks one.
    pub(crate) fn colour(self, number: u64) -> usize {
        let chosen = self.settings().last().and_then(|(_, value)| (value as usize).checked_sub(1));
        chosen.unwrap_or(number as usize % (COLOUR.choices.len() - 1))
    }

    pub(crate) fn is_fruit(self) -> bool {
        matches!(self, Self::Fruit(_))
    }

    /// Whether it is a jelly or a plush.
    pub(crate) fn is_soft(self) -> bool {
        matches!(self, Self::Jelly(_) | Self::Plush(_))
    }

    /// Whether it is a plush or one of the ready-made animals.
    pub(crate) fn is_cuddly(self) -> bool {
        matches!(self, Self::Plush(_))
            || self.as_prop().and_then(Prop::ready).is_some_and(ReadyProp::is_animal)
    }

    pub(crate) fn as_prop(self) -> Option<Prop> {
        if let Self::Prop(prop) = self { Some(prop) } else { None }
    }

    /// What body the toy is in the physics.
    pub(super) fn body_def(self) -> BodyDef {
        match self {
            Self::Fruit(tier) => {
                BodyDef::Sphere { radius: tier.radius(), mass: tier.mass(), family: tier.family() }
            }
            Self::Jelly(jelly) => BodyDef::Shell { shape: jelly.shape(), material: jelly.material() },
            Self::Plush(plush) => BodyDef::Shell { shape: Plush::shape(), material: plush.material() },
            Self::Prop(prop) => prop.body_def(&prop.own_model()),
        }
    }
}
