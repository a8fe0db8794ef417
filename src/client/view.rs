//! The camera: at the player's eye, between the last two ticks, turned as the mouse is now.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use glam::DVec3;

use super::Phase;
use super::session::Session;
use crate::math::Aabb;

/// From the bottom of the picture to the top, degrees.
const FIELD_OF_VIEW: f32 = 70.0;
/// It widens by this much at a sprint, degrees, and settles at this rate, 1/s.
const SPRINT_WIDENING: f32 = 7.0;
const WIDENING_RATE: f32 = 10.0;
/// Nothing nearer is drawn, m.
const NEAR: f32 = 0.05;

pub fn plugin(app: &mut App) {
    app.init_resource::<View>()
        // Bevy's camera is only something to draw into. The world has its own pass and its own multisampling.
        .add_systems(Startup, |mut commands: Commands| drop(commands.spawn((Camera2d, Msaa::Off))))
        .add_systems(Update, follow_player.in_set(Phase::Follow));
}

/// What the picture shows. Everything is drawn relative to the eye.
#[derive(Resource, Default)]
pub struct View {
    pub eye: DVec3,
    pub turn: Quat,
    pub to_clip: Mat4,
    /// The tangents of half the field of view, across and up.
    pub spread: Vec2,
    /// In pixels.
    height: f32,
    /// The inward normals of the four planes round the picture.
    sides: [Vec3; 4],
    widening: f32,
}

impl View {
    pub fn offset_to(&self, point: DVec3) -> Vec3 {
        (point - self.eye).as_vec3()
    }

    /// The width of a pixel, one metre from the eye.
    pub fn pixel(&self) -> f32 {
        2.0 * self.spread.y / self.height
    }

    /// How many pixels a length covers at an offset from the eye.
    pub fn pixels_across(&self, offset: Vec3, length: f32) -> f32 {
        length / (offset.length() * self.pixel())
    }

    /// Where a point is in the picture, from (0, 0) at the top left to (1, 1); none if it is behind.
    pub fn project(&self, point: DVec3) -> Option<Vec2> {
        let clip = self.to_clip * self.offset_to(point).extend(1.0);
        (clip.w > NEAR).then(|| clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5)
    }

    pub fn sees(&self, bounds: Aabb) -> bool {
        let (centre, half) = (self.offset_to(bounds.centre()), (bounds.max - bounds.min).as_vec3() / 2.0);
        self.sides.iter().all(|side| side.dot(centre) + side.abs().dot(half) > 0.0)
    }

    pub fn sees_sphere(&self, offset: Vec3, radius: f32) -> bool {
        self.sides.iter().all(|side| side.dot(offset) + radius > 0.0)
    }
}

fn follow_player(
    session: Res<Session>,
    window: Single<&Window, With<PrimaryWindow>>,
    time: Res<Time<Real>>,
    mut view: ResMut<View>,
) {
    let player = session.game.player();
    let (look, table) = (player.look(), player.table());
    let turn =
        Quat::from_euler(EulerRot::YXZ, -look.yaw.to_radians() as f32, look.pitch.to_radians() as f32, 0.0);

    let usual = if player.is_flying() { crate::player::FLY } else { table.walk };
    let sprinting = player.velocity().with_y(0.0).length() > 1.15 * usual;
    let mut widening = view.widening;
    widening.smooth_nudge(&(SPRINT_WIDENING * f32::from(sprinting)), WIDENING_RATE, time.delta_secs());

    let size = window.physical_size().max(UVec2::ONE).as_vec2();
    let (field, aspect) = ((FIELD_OF_VIEW + widening).to_radians(), size.x / size.y);
    let spread = Vec2::new(aspect, 1.0) * (field / 2.0).tan();
    let sides = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]
        .map(|side| turn * side.extend(-side.abs().dot(spread)).normalize());
    let to_clip =
        Mat4::perspective_infinite_reverse_rh(field, aspect, NEAR) * Mat4::from_quat(turn.inverse());
    *view = View { eye: session.eye(), turn, to_clip, spread, height: size.y, sides, widening };
}
