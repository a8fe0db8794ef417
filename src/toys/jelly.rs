//! The jelly is a pressurised skin on an icosphere.

use std::sync::LazyLock;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::settings::{self, COLOUR, Preset, Setting, SettingError};
use crate::math::{Icosphere, smoothstep};
use crate::physics::{DampedSpring, Gas, LEAST_DAMPING, ShellMaterial, ShellShape, Stuffing};

/// A jelly of the default radius has this mass, in kg. The mass grows with the surface.
const MASS: f32 = 10.0;
const RADIUS: f32 = 0.6;
/// Half the thickness of the skin, in metres.
const THICKNESS: f32 = 0.015;

/// How quickly a half-flat skin springs back, in rad/s, at the least and the greatest stiffness.
const LIMP: [f32; 2] = [5.0, 12.0];
/// How quickly a taut skin does.
const TAUT: [f32; 2] = [11.0, 200.0];
/// The stiffness of the edges, for each kg of the body and each (rad/s)² of that rate. It needs no term for the
/// detail, because a mesh of equal springs is as stiff however finely it is divided.
const EDGE_STIFFNESS: f32 = 0.012;
/// Even the limpest skin has the tension of one that is this quick, in rad/s. With less, it keeps tucks where it
/// lies.
const LEAST_TENSION: f32 = 9.0;
/// The gas is this many times quicker than the skin, so that a dent makes a bulge elsewhere.
const GAS_SPRINGINESS: f32 = 4.0;
/// Far out of shape, the skin pulls back this many times quicker.
const RESCUE: f32 = 3.0;
/// The skin is damped this many times more where it touches something.
const CUSHION: f32 = 7.0;
/// The friction within a jelly, for each unit of damping.
const FRICTION: f32 = 0.4;
/// The share of their speed that a large, firm and undamped jelly gives back to the player.
const BOUNCE: f32 = 0.85;
/// The stuffing keeps a dent from reaching the far side.
const STUFFING: Stuffing = Stuffing { play: 0.45, rate: 80.0 };
/// The gas fills this share of the volume with no pressure, and all of it from the default pressure up.
const HALF_FLAT: f32 = 0.5;

static SETTINGS: [Setting; 6] = [
    Setting::new("radius", "Size", 0.3..=3.0, RADIUS, "from its middle to its skin, in metres"),
    Setting::new("damping", "Calmness", 0.0..=1.0, 0.2, "from wobbling on and on to settling at once"),
    Setting::new("stiffness", "Firmness", 0.0..=1.0, 0.5, "from a slack dumpling to a hard rubber ball"),
    Setting::new("pressure", "Plumpness", 0.0..=1.0, 0.7, "from half flat to pumped right up"),
    Setting {
        whole: true,
        ..Setting::new(
            "detail",
            "Smoothness",
            1.0..=3.0,
            2.0,
            "a smoother one dents more finely, and is more work for the computer",
        )
    },
    COLOUR,
];

pub(super) const PRESETS: [Preset<5>; 6] = [
    ("jelly", [RADIUS, 0.2, 0.5, 0.7, 2.0]),
    ("dumpling", [0.5, 0.5, 0.1, 0.45, 2.0]),
    ("water-balloon", [0.45, 0.06, 0.05, 0.75, 2.0]),
    ("beach-ball", [0.9, 0.12, 0.55, 1.0, 2.0]),
    ("rubber-ball", [0.35, 0.05, 1.0, 1.0, 2.0]),
    ("trampoline", [2.2, 0.1, 0.45, 0.55, 3.0]),
];

static SHAPES: [LazyLock<ShellShape>; 3] = [
    LazyLock::new(|| ShellShape::new(Icosphere::new(1), None)),
    LazyLock::new(|| ShellShape::new(Icosphere::new(2), None)),
    LazyLock::new(|| ShellShape::new(Icosphere::new(3), None)),
];

/// A jelly's settings, always within their ranges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jelly(pub(super) [f32; 6]);

impl Default for Jelly {
    fn default() -> Self {
        Self(SETTINGS.each_ref().map(|setting| setting.default))
    }
}

impl Jelly {
    /// What can be set.
    pub fn settings() -> &'static [Setting] {
        &SETTINGS
    }

    /// The same jelly with one setting changed.
    pub fn with(mut self, name: &str, value: f32) -> Result<Self, SettingError> {
        settings::set(&SETTINGS, &mut self.0, name, value).map(|()| self)
    }

    pub(super) fn radius(self) -> f32 {
        self.0[0]
    }

    /// The number of subdivisions of its icosphere.
    pub(super) fn detail(self) -> u8 {
        self.0[4] as u8
    }

    pub(super) fn shape(self) -> &'static ShellShape {
        &SHAPES[usize::from(self.detail() - 1)]
    }

    pub(super) fn material(self) -> ShellMaterial {
        let Self([radius, damping, stiffness, pressure, ..]) = self;
        let (size, damping) = (radius / RADIUS, libm::hypotf(damping, LEAST_DAMPING).min(1.0));
        let mass = MASS * size * size;
        let blend = |[low, high]: [f32; 2], share: f32| low * libm::powf(high / low, share);
        // A larger jelly is slower, as a longer pendulum is, so that it sags by the same share of its size.
        let rate = blend([blend(LIMP, stiffness), blend(TAUT, stiffness)], pressure) / size.sqrt();
        let edge = EDGE_STIFFNESS * mass * rate * rate;
        ShellMaterial {
            scale: radius - THICKNESS,
            mass,
            thickness: THICKNESS,
            hub_radius: 0.0,
            springs: [
                DampedSpring { stiffness: edge, damping: edge * damping / rate },
                DampedSpring::default(),
            ],
            tension: edge + EDGE_STIFFNESS * mass * LEAST_TENSION * LEAST_TENSION / size,
            pull: rate * 0.7,
            rescue: RESCUE * rate,
            stuffing: STUFFING,
            drag: damping * rate,
            friction: FRICTION * damping,
            top_drag: (1.0 + damping) * rate,
            cushion: CUSHION * damping * rate,
            bounce: BOUNCE
                * (1.0 - damping)
                * smoothstep(0.6, 1.5, radius)
                * smoothstep(LIMP[0], 20.0, rate * size.sqrt()),
            gas: Some(Gas {
                fill: (HALF_FLAT + (1.0 - HALF_FLAT) * pressure / SETTINGS[3].default).min(1.0),
                springiness: GAS_SPRINGINESS * rate,
            }),
        }
    }
}

impl Serialize for Jelly {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        settings::write(&SETTINGS, &self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Jelly {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        settings::read(&SETTINGS, deserializer).map(Self)
    }
}
