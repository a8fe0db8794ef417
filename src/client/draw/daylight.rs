//! The colours of the light and the sky at each hour, and under water.

use std::f32::consts::PI;

use bevy::prelude::*;

use super::TerrainMeshes;
use crate::client::common::FrameSet;
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Quality, View};
use crate::math::{Random, smoothstep};
use crate::world::{Block, World};

/// The sun's path leans this far to the south, radians.
const TILT: f32 = 0.58;
/// The eye gets used to a cave, or to the open air, at these rates, 1/s.
const ADAPTING: [f32; 2] = [2.0, 25.0];
/// The share of each colour that is left of the light under water.
const WATER_FILTER: Vec3 = Vec3::new(0.26, 0.72, 1.25);
/// The colour of deep water in white light.
const WATER_DEPTHS: Vec3 = Vec3::new(0.025, 0.16, 0.34);

pub fn plugin(app: &mut App) {
    app.init_resource::<Daylight>().add_systems(Update, follow_the_hour.in_set(FrameSet::Light));
}

/// The colours of the light and the sky, in linear RGB.
#[derive(Clone, Copy, Default)]
pub struct Colours {
    pub sunlight: Vec3,
    pub skylight: Vec3,
    pub zenith: Vec3,
    pub horizon: Vec3,
    pub glow: Vec3,
}

/// The colours of night, twilight, sunset, the golden hour and day. Each row starts with the sine of the sun's angle
/// along its path, and has the fields of [`Colours`] in order.
const PHASES: [(f32, [[f32; 3]; 5]); 5] = [
    (
        -0.30,
        [[0.045, 0.06, 0.11], [0.04, 0.052, 0.10], [0.002, 0.004, 0.016], [0.012, 0.022, 0.055], [0.0; 3]],
    ),
    (-0.09, [[0.0; 3], [0.13, 0.125, 0.22], [0.015, 0.03, 0.12], [0.13, 0.11, 0.24], [0.62, 0.13, 0.02]]),
    (
        0.05,
        [[0.95, 0.40, 0.14], [0.36, 0.29, 0.35], [0.07, 0.13, 0.38], [0.56, 0.36, 0.44], [0.85, 0.2, -0.3]],
    ),
    (
        0.22,
        [[0.92, 0.64, 0.34], [0.42, 0.43, 0.52], [0.11, 0.28, 0.72], [0.68, 0.68, 0.76], [0.4, 0.14, -0.2]],
    ),
    (
        0.50,
        [[0.76, 0.68, 0.54], [0.46, 0.52, 0.62], [0.10, 0.32, 0.86], [0.56, 0.75, 0.96], [0.1, 0.06, 0.0]],
    ),
];

#[derive(Resource, Default)]
pub struct Daylight {
    pub colours: Colours,
    pub lamplight: Vec3,
    /// The rotation of the sky. It takes +X to the sun, and the moon is opposite.
    pub heavens: Quat,
    /// The direction to the sun or the moon, whichever gives the light.
    pub source: Vec3,
    /// How far it is night, from 0 by day to 1.
    pub night: f32,
    /// This is 1 in the open, and falls to 0 where no daylight is in view. The sky and the fog are then black.
    pub outdoors: f32,
}

impl Colours {
    fn at(rise: f32) -> Self {
        let next = PHASES.iter().position(|phase| phase.0 > rise).unwrap_or(PHASES.len() - 1).max(1);
        let ((from, before), (to, after)) = (PHASES[next - 1], PHASES[next]);
        let share = ((rise - from) / (to - from)).clamp(0.0, 1.0);
        let [sunlight, skylight, zenith, horizon, glow] =
            std::array::from_fn(|row| Vec3::from(before[row]).lerp(after[row].into(), share));
        Self { sunlight, skylight, zenith, horizon, glow }
    }

    fn under_water(self) -> Self {
        let depths = WATER_DEPTHS * (self.skylight + self.sunlight * 0.6).element_sum() / 3.0;
        Self {
            sunlight: self.sunlight * WATER_FILTER,
            // Water scatters the sun's beam all through itself.
            skylight: (self.skylight + self.sunlight * 0.8) * WATER_FILTER,
            zenith: depths * 2.6,
            horizon: depths,
            glow: Vec3::ZERO,
        }
    }
}

/// The rotation of the sky at an hour, and the sine of the sun's angle along its path.
fn heavens_at(hour: f64) -> (Quat, f32) {
    let angle = (hour as f32 - 6.0) / 12.0 * PI;
    (Quat::from_rotation_x(TILT) * Quat::from_rotation_z(angle), angle.sin())
}

/// The direction to the sun or the moon, whichever gives the light at an hour.
pub fn light_source(hour: f64) -> Vec3 {
    let (heavens, rise) = heavens_at(hour);
    heavens * if rise > PHASES[1].0 { Vec3::X } else { Vec3::NEG_X }
}

fn follow_the_hour(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    view: Res<View>,
    terrain: Res<TerrainMeshes>,
    quality: Res<Quality>,
    mut glances: Local<u64>,
    mut daylight: ResMut<Daylight>,
) {
    let (heavens, rise) = heavens_at(game.day().hour);
    let (under_water, mut outdoors) = (view.under_water, daylight.outdoors);
    let is_outdoors = sees_daylight(&view, game.world(), &terrain, quality.view_distance, &mut glances);
    let elapsed = moment.easing_time();
    outdoors.smooth_nudge(&f32::from(is_outdoors), ADAPTING[usize::from(is_outdoors)], elapsed);
    let colours = if under_water { Colours::at(rise).under_water() } else { Colours::at(rise) };
    *daylight = Daylight {
        colours: Colours {
            zenith: colours.zenith * outdoors,
            horizon: colours.horizon * outdoors,
            glow: colours.glow * outdoors,
            ..colours
        },
        lamplight: Vec3::new(1.6, 1.12, 0.62) * if under_water { WATER_FILTER } else { Vec3::ONE },
        heavens,
        source: light_source(game.day().hour),
        night: smoothstep(0.0, -0.25, rise),
        outdoors,
    };
}

/// Whether daylight reaches the eye, or the end of any of a few rays through the picture. The rays are random, and
/// differ in each frame.
fn sees_daylight(
    view: &View,
    world: &World,
    terrain: &TerrainMeshes,
    view_distance: f64,
    glances: &mut u64,
) -> bool {
    const GLANCES: usize = 64;
    *glances += 1;
    let (mut random, mut blocks, reach) =
        (Random::new(*glances), world.reader(), view_distance.min(terrain.scenery.ready_within()));
    let ends = (0..GLANCES).map(|_| {
        // More rays go near the middle, where a player looks for the way out.
        let spot = Vec2::from([(); 2].map(|()| random.between(-1.0, 1.0))) * random.between(0.0, 1.0);
        let way = (view.turn * (spot * view.spread).extend(-1.0)).normalize().as_dvec3();
        let hit = blocks.cast_ray(view.eye, way, reach, Block::is_opaque);
        view.eye + way * hit.map_or(reach, |hit| hit.distance - 0.05)
    });
    [view.eye].into_iter().chain(ends).any(|point| terrain.scenery.light_at(point).x > 1.0)
}
