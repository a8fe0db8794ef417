//! The named, ranged numbers that describe a soft body.

use std::ops::RangeInclusive;

/// One adjustable number of a soft body.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Setting {
    /// Its name in commands.
    pub name: &'static str,
    /// Every value in this range is stable, in every combination with the others.
    pub range: RangeInclusive<f32>,
    /// The value when none is given.
    pub default: f32,
    /// Whether it must be a whole number.
    pub whole: bool,
    /// What it does, in a few words.
    pub meaning: &'static str,
}

/// Why a setting was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// The toy has no setting of that name.
    #[error("there is no setting '{0}'")]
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
        range: RangeInclusive<f32>,
        default: f32,
        meaning: &'static str,
    ) -> Self {
        Self { name, range, default, whole: false, meaning }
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
