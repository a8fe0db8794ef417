//! The plush is a hub and twelve beads, joined by damped springs.

use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::settings::{self, COLOUR, Preset, Setting, SettingError};
use crate::math::Icosphere;
use crate::physics::{DampedSpring, LEAST_DAMPING, ShellMaterial, ShellShape, Stuffing};

/// These are the sizes in metres and the mass in kg of the default plush. The parts of another scale with its
/// radius, and the mass with the square of that.
const RADIUS: f32 = 0.55;
const HUB_RADIUS: f32 = 0.25;
const BEAD_RADIUS: f32 = 0.15;
const MASS: f32 = 3.0;
/// The hub's share of the mass. A heavy core on light beads is what makes a plush slump.
const HUB_SHARE: f32 = 0.75;
/// This weak pull towards the rest pose keeps a slack plush from tangling, in rad/s.
const PULL: f32 = 5.0;
/// Stiffer springs can hold a crumpled shape, so the pull grows by this many rad/s for each Hz over the default.
const PULL_FOR_STIFFNESS: f32 = 2.5;
/// The pull on a plush that is far out of shape, in rad/s.
const RESCUE: f32 = 130.0;

/// A bead that pops through its five neighbours is past the play before it is level with them.
const STUFFING: Stuffing = Stuffing { play: 0.25, rate: 130.0 };

static SETTINGS: [Setting; 5] = [
    Setting::new("radius", "Size", 0.3..=1.0, RADIUS, "from its middle to its skin, in metres"),
    Setting::new("damping", "Calmness", 0.0..=1.0, 0.5, "from wobbling on and on to settling at once"),
    Setting::new("spokes", "Stuffing", 1.0..=30.0, 6.0, "from loosely filled to packed hard"),
    Setting::new("rim", "Tightness", 1.0..=30.0, 5.0, "from a baggy cover to a tight one"),
    COLOUR,
];

pub(super) const PRESETS: [Preset<4>; 4] = [
    ("plush", [RADIUS, 0.5, 6.0, 5.0]),
    ("beanbag", [0.8, 0.7, 3.0, 1.0]),
    ("cushion", [1.0, 0.6, 5.0, 4.0]),
    ("pom-pom", [0.35, 0.1, 16.0, 14.0]),
];

static SHAPE: LazyLock<ShellShape> = LazyLock::new(|| ShellShape::new(Icosphere::new(0), Some(HUB_SHARE)));

/// A plush's settings, always within their ranges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plush(pub(super) [f32; 5]);

impl Default for Plush {
    fn default() -> Self {
        Self(SETTINGS.each_ref().map(|setting| setting.default))
    }
}

impl Plush {
    /// What can be set.
    pub fn settings() -> &'static [Setting] {
        &SETTINGS
    }

    /// The same plush with one setting changed.
    pub fn with(mut self, name: &str, value: f32) -> Result<Self, SettingError> {
        settings::set(&SETTINGS, &mut self.0, name, value).map(|()| self)
    }

    pub(super) fn radius(self) -> f32 {
        self.0[0]
    }

    pub(super) fn shape() -> &'static ShellShape {
        &SHAPE
    }

    pub(super) fn material(self) -> ShellMaterial {
        let Self([radius, damping, spokes, rim, _]) = self;
        let (size, damping) = (radius / RADIUS, libm::hypotf(damping, LEAST_DAMPING).min(1.0));
        let mass = MASS * size * size;
        let (hub, bead) = (mass * HUB_SHARE, mass * (1.0 - HUB_SHARE) / 12.0);

        ShellMaterial {
            scale: radius - BEAD_RADIUS * size,
            mass,
            thickness: BEAD_RADIUS * size,
            hub_radius: HUB_RADIUS * size,
            springs: [
                DampedSpring::ringing(rim, damping, [bead, bead]),
                DampedSpring::ringing(spokes, damping, [bead, hub]),
            ],
            tension: 0.0,
            pull: PULL + PULL_FOR_STIFFNESS * (rim.min(spokes) - SETTINGS[2].default).max(0.0),
            rescue: RESCUE,
            stuffing: STUFFING,
            drag: damping * PULL,
            friction: 0.0,
            top_drag: 0.0,
            cushion: 0.0,
            gas: None,
            bounce: 0.0,
        }
    }
}

impl Serialize for Plush {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        settings::write(&SETTINGS, &self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Plush {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        settings::read(&SETTINGS, deserializer).map(Self)
    }
}
