//! The named, ranged numbers that describe a toy, and ready-made sets of them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, Serializer, de};

/// The last setting of every soft body.
pub(super) const COLOUR: Setting = Setting::choice(
    "colour",
    "Colour",
    &["any", "mint", "pink", "blue", "violet", "green", "amber"],
    "one colour, or each in turn",
);

/// One adjustable number of a soft body or a prop.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// The setting's name in commands.
    pub name: &'static str,
    /// Its name in panels, which is in a player's words.
    pub title: &'static str,
    /// Every value in this range is stable, in every combination with the others.
    pub range: RangeInclusive<f32>,
    /// The value when none is given.
    pub default: f32,
    /// Whether it must be a whole number.
    pub whole: bool,
    /// A name for each value from zero, if it is a choice and not an amount.
    pub choices: &'static [&'static str],
    /// What the setting does, in a few words.
    pub meaning: &'static str,
}

/// New values for some settings, by name.
pub type Changes = Vec<(&'static str, f32)>;

/// A preset is a name, and a value for each setting but the colour.
pub(super) type Preset<const N: usize> = (&'static str, [f32; N]);

/// Why a setting was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// The toy has no setting of that name.
    #[error("this toy has no setting '{0}': that, or the preset that sets it, is for another kind of toy")]
    Unknown(String),
    /// The value is outside the setting's range.
    #[error(
        "{} must be {}from {} to {}, not {value}",
        setting.name, if setting.whole { "a whole number " } else { "" }, setting.range.start(), setting.range.end()
    )]
    OutOfRange {
        /// The setting.
        setting: &'static Setting,
        /// The value that was given.
        value: f32,
    },
}

impl Setting {
    pub(super) const fn new(
        name: &'static str,
        title: &'static str,
        range: RangeInclusive<f32>,
        default: f32,
        meaning: &'static str,
    ) -> Self {
        Self { name, title, range, default, whole: false, choices: &[], meaning }
    }

    pub(super) const fn choice(
        name: &'static str,
        title: &'static str,
        choices: &'static [&'static str],
        meaning: &'static str,
    ) -> Self {
        Self {
            whole: true,
            choices,
            ..Self::new(name, title, 0.0..=(choices.len() - 1) as f32, 0.0, meaning)
        }
    }
}

/// Checks a value, and puts it in the place that its setting has in the table.
pub(super) fn set(
    table: &'static [Setting],
    values: &mut [f32],
    name: &str,
    value: f32,
) -> Result<(), SettingError> {
    let found = table.iter().zip(values).find(|(setting, _)| setting.name == name);
    let (setting, slot) = found.ok_or_else(|| SettingError::Unknown(name.to_owned()))?;
    if !setting.range.contains(&value) || (setting.whole && value.fract() != 0.0) {
        return Err(SettingError::OutOfRange { setting, value });
    }
    *slot = value;
    Ok(())
}

/// Settings are stored by name, so that a later version can add one.
pub(super) fn write<S: Serializer>(
    table: &[Setting],
    values: &[f32],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(table.iter().map(|setting| setting.name).zip(values))
}

pub(super) fn read<'de, D: Deserializer<'de>, const N: usize>(
    table: &'static [Setting; N],
    deserializer: D,
) -> Result<[f32; N], D::Error> {
    let mut values = table.each_ref().map(|setting| setting.default);
    for (name, value) in BTreeMap::<String, f32>::deserialize(deserializer)? {
        set(table, &mut values, &name, value).map_err(de::Error::custom)?;
    }
    Ok(values)
}
