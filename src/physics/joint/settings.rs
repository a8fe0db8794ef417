//! The kinds of joint, and the numbers that each can be given.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::world::Channel;

/// No rope is longer than this, and no joint is farther from its toy, in metres.
pub const LONGEST_JOINT: f32 = 256.0;
/// No force, torque or stiffness is greater than this. It is ten times the weight of the heaviest prop.
const MIGHTIEST: f32 = 1e9;

/// A way to join two things, or something to attach to one toy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum JointKind {
    /// It keeps two points within a length of each other.
    Rope,
    /// It pulls and pushes two points towards a length.
    Spring,
    /// It keeps two things together at a point.
    Ball,
    /// It lets two things turn only about an axis. It may have a motor.
    Hinge,
    /// It lets two things move only along an axis. It may have a motor.
    Slider,
    /// It makes two things move as one.
    Weld,
    /// An attachment that lifts its point.
    Balloon,
    /// An attachment that pushes along a direction, which turns with the toy.
    Thruster,
    /// An attachment that rolls, on a spring of its own.
    Wheel,
    /// An attachment that the player can sit on, and drive from.
    Seat,
}

/// One of the numbers that a joint can be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum JointSetting {
    /// The length of a rope or a spring, or how far a slider goes each way, in metres.
    Length,
    /// The stiffness of a spring, in N/m.
    Stiffness,
    /// The damping ratio of a spring.
    Damping,
    /// The speed of a motor, or the top speed of a wheel or a balloon.
    Speed,
    /// The greatest torque or force of a motor.
    Strength,
    /// The force of a balloon or a thruster, in N.
    Force,
    /// The radius of a wheel, in metres.
    Radius,
}

/// A kind of joint, with its settings. Any number that has not been given is chosen to suit the toys.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "JointSettingsRecord", try_from = "JointSettingsRecord")]
pub struct JointSettings {
    kind: JointKind,
    values: [Option<f32>; 7],
    channel: Option<Channel>,
}

/// Why a joint's setting was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum JointSettingError {
    /// That kind of joint has no setting of that name.
    #[error("a {} has no setting '{}'", .0.name(), .1)]
    Unknown(JointKind, &'static str),
    /// The value is outside the setting's range.
    #[error("{} must be from {} to {}, not {value}", setting.name(), range.start(), range.end())]
    OutOfRange {
        /// The setting.
        setting: JointSetting,
        /// The values that it can have.
        range: RangeInclusive<f32>,
        /// The value that was given.
        value: f32,
    },
}

impl JointKind {
    /// The joints, and then the attachments.
    pub fn all() -> impl Iterator<Item = Self> {
        use JointKind::*;
        [Rope, Spring, Ball, Hinge, Slider, Weld, Balloon, Thruster, Wheel, Seat].into_iter()
    }

    /// Its name in commands and reports.
    pub fn name(self) -> &'static str {
        ["rope", "spring", "ball", "hinge", "slider", "weld", "balloon", "thruster", "wheel", "seat"]
            [self as usize]
    }

    /// Whether it is on one toy, and joins that to nothing.
    pub fn is_attachment(self) -> bool {
        matches!(self, Self::Balloon | Self::Thruster | Self::Wheel | Self::Seat)
    }

    /// Whether its two ends are at different points.
    pub fn is_line(self) -> bool {
        matches!(self, Self::Rope | Self::Spring)
    }

    /// Whether it can work only while a channel is on.
    pub fn takes_channel(self) -> bool {
        matches!(self, Self::Hinge | Self::Slider | Self::Balloon | Self::Thruster)
    }

    /// The numbers that it can be given, each with its range.
    pub fn settings(self) -> &'static [(JointSetting, RangeInclusive<f32>)] {
        use JointSetting::*;
        const LENGTH: (JointSetting, RangeInclusive<f32>) = (Length, 0.0..=LONGEST_JOINT);
        const STRENGTH: (JointSetting, RangeInclusive<f32>) = (Strength, 0.0..=MIGHTIEST);
        const FORCE: (JointSetting, RangeInclusive<f32>) = (Force, 0.0..=MIGHTIEST);
        match self {
            Self::Rope => const { &[LENGTH] },
            Self::Spring => const { &[LENGTH, (Stiffness, 0.0..=MIGHTIEST), (Damping, 0.0..=1.0)] },
            Self::Hinge => const { &[(Speed, -45.0..=45.0), STRENGTH] },
            Self::Slider => const { &[(Speed, -100.0..=100.0), STRENGTH, LENGTH] },
            Self::Balloon => const { &[FORCE, (Speed, 0.1..=100.0)] },
            Self::Thruster => const { &[FORCE] },
            Self::Wheel => const { &[(Radius, 0.1..=4.0), (Speed, 1.0..=40.0)] },
            Self::Ball | Self::Weld | Self::Seat => &[],
        }
    }

    /// Whether the two toys that it joins pass through each other.
    pub(crate) fn is_close_fit(self) -> bool {
        matches!(self, Self::Ball | Self::Hinge | Self::Slider | Self::Weld)
    }

    /// Whether it holds the way that its toys are turned, and so needs a wide hold on a soft one.
    pub(crate) fn holds_turn(self) -> bool {
        !matches!(self, Self::Rope | Self::Spring | Self::Ball | Self::Balloon)
    }
}

impl JointSetting {
    /// Its name in commands.
    pub fn name(self) -> &'static str {
        ["length", "stiffness", "damping", "speed", "strength", "force", "radius"][self as usize]
    }
}

impl From<JointKind> for JointSettings {
    fn from(kind: JointKind) -> Self {
        Self { kind, values: [None; 7], channel: None }
    }
}

impl JointSettings {
    /// The kind of joint.
    pub fn kind(&self) -> JointKind {
        self.kind
    }

    /// The value that a setting has been given, if any.
    pub fn get(&self, setting: JointSetting) -> Option<f32> {
        self.values[setting as usize]
    }

    /// The channel that must be on for it to work, if any.
    pub fn channel(&self) -> Option<Channel> {
        self.channel
    }

    /// The same settings, with one number given or else left to the game.
    pub fn with(mut self, setting: JointSetting, value: Option<f32>) -> Result<Self, JointSettingError> {
        let found = self.kind.settings().iter().find(|(known, _)| *known == setting);
        let (_, range) = found.ok_or(JointSettingError::Unknown(self.kind, setting.name()))?;
        if let Some(value) = value.filter(|value| !range.contains(value)) {
            return Err(JointSettingError::OutOfRange { setting, range: range.clone(), value });
        }
        self.values[setting as usize] = value;
        Ok(self)
    }

    /// The same settings, on a channel or on none.
    pub fn on_channel(self, channel: Option<Channel>) -> Result<Self, JointSettingError> {
        match channel.is_some() && !self.kind.takes_channel() {
            true => Err(JointSettingError::Unknown(self.kind, "channel")),
            false => Ok(Self { channel, ..self }),
        }
    }

    /// Each number that has been given.
    pub fn given(&self) -> impl Iterator<Item = (JointSetting, f32)> {
        self.kind.settings().iter().filter_map(|&(setting, _)| Some((setting, self.get(setting)?)))
    }

    /// The radius of a wheel, in metres.
    pub(crate) fn radius(&self) -> f32 {
        self.get(JointSetting::Radius).unwrap_or(0.7)
    }
}

/// Settings are stored by name, so that a later version can add one.
#[derive(Serialize, Deserialize)]
struct JointSettingsRecord {
    kind: JointKind,
    values: BTreeMap<JointSetting, f32>,
    channel: Option<Channel>,
}

impl From<JointSettings> for JointSettingsRecord {
    fn from(settings: JointSettings) -> Self {
        Self { kind: settings.kind, values: settings.given().collect(), channel: settings.channel }
    }
}

impl TryFrom<JointSettingsRecord> for JointSettings {
    type Error = JointSettingError;

    fn try_from(
        JointSettingsRecord { kind, values, channel }: JointSettingsRecord,
    ) -> Result<Self, Self::Error> {
        let blank = Self::from(kind).on_channel(channel)?;
        values.into_iter().try_fold(blank, |settings, (setting, value)| settings.with(setting, Some(value)))
    }
}
