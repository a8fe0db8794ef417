//! The camera: at the player's eye, between the last two ticks, turned as the mouse is now; or
//! in front of the fruit box in use.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use glam::DVec3;

use super::Phase;
use super::session::Session;
use crate::game::{BoxKind, Event, Layout};
use crate::math::{Aabb, smoothstep};
use crate::player::FLY;
use crate::world::{Block, World};

/// From the bottom of the picture to the top, degrees.
const FIELD_OF_VIEW: f32 = 70.0;
/// It widens by this much at a sprint, degrees, and settles at this rate, 1/s.
const SPRINT_WIDENING: f32 = 7.0;
const WIDENING_RATE: f32 = 10.0;
/// The field of view at a fruit box, where a longer lens keeps the pile from looking skewed.
const BOX_FIELD_OF_VIEW: f64 = 46.0;
/// The camera takes this long to go to a fruit box or to come back, s.
const GLIDE_TIME: f32 = 0.45;
/// Nothing nearer is drawn, m.
const NEAR: f32 = 0.05;

pub fn plugin(app: &mut App) {
    app.init_resource::<View>()
        // Bevy's camera is only something to draw into. The world has its own pass and its own multisampling.
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn((Camera2d, Msaa::Off)))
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

/// Where a picture is taken from.
#[derive(Clone, Copy, Default)]
struct Shot {
    eye: DVec3,
    turn: Quat,
    /// From the bottom of the picture to the top, radians.
    field: f32,
}

impl Shot {
    /// From in front of a fruit box, with all of it and its dropper in the picture. If blocks are in the
    /// way, from nearer and with a wider lens.
    fn of_box(layout: &Layout, world: &World) -> Self {
        let (size, top) = (layout.size(), layout.line() + 1.7);
        let (tilt, half_height) = match layout.kind() {
            BoxKind::Flat => (0.06, top / 2.0 + 0.75),
            BoxKind::Deep => (0.5, top / 2.0 + 1.3),
        };
        let middle = (size / 2.0).with_y(top / 2.0 - 0.45);
        let (target, back) = (layout.to_world(middle), DVec3::new(0.0, tilt, 1.0).normalize());
        let way = layout.to_world(middle + back) - target;
        let (clear, wanted) =
            ((size.z / 2.0 + 1.1) / back.z, half_height / (BOX_FIELD_OF_VIEW / 2.0).to_radians().tan());
        let wall = world.reader().cast_ray(target + way * clear, way, wanted - clear, Block::is_solid);
        let distance = wall.map_or(wanted, |wall| clear + (wall.distance - 0.3).max(0.0));
        let turn = Quat::look_to_rh(-way.as_vec3(), Vec3::Y).inverse();
        Self { eye: target + way * distance, turn, field: 2.0 * (half_height / distance).atan() as f32 }
    }

    fn toward(self, other: Self, share: f32) -> Self {
        Self {
            eye: self.eye.lerp(other.eye, share.into()),
            turn: self.turn.slerp(other.turn, share),
            field: self.field.lerp(other.field, share),
        }
    }
}

/// What the camera remembers between frames.
#[derive(Default)]
struct Rig {
    /// Of the field of view, at a sprint, degrees.
    widening: f32,
    /// The view of the fruit box last used, and how far the camera has gone to it, from 0 to 1.
    box_shot: Shot,
    at_box: f32,
}

fn follow_player(
    session: Res<Session>,
    window: Single<&Window, With<PrimaryWindow>>,
    time: Res<Time<Real>>,
    mut view: ResMut<View>,
    mut rig: Local<Rig>,
) {
    let (game, player) = (&session.game, session.game.player());
    let usual = if player.is_flying() { FLY } else { player.table().walk };
    let sprinting = player.velocity().with_y(0.0).length() > 1.15 * usual;
    let used = game.fruit_box().map(|fruit_box| Shot::of_box(fruit_box.layout(), game.world()));
    // A screenshot, and a jump to somewhere else, do not wait for the camera to glide.
    let cut = session.wanted_screenshot().is_some()
        || session.events.iter().any(|event| matches!(event, Event::NewWorld | Event::Teleported));
    let seconds = if cut { 10.0 } else { time.delta_secs() };
    rig.widening.smooth_nudge(&(SPRINT_WIDENING * f32::from(sprinting)), WIDENING_RATE, seconds);
    rig.at_box =
        (rig.at_box + seconds / if used.is_some() { GLIDE_TIME } else { -GLIDE_TIME }).clamp(0.0, 1.0);
    rig.box_shot = used.unwrap_or(rig.box_shot);

    let look = player.look();
    let turn =
        Quat::from_euler(EulerRot::YXZ, -look.yaw.to_radians() as f32, look.pitch.to_radians() as f32, 0.0);
    let own = Shot { eye: session.eye(), turn, field: (FIELD_OF_VIEW + rig.widening).to_radians() };
    let Shot { eye, turn, field } =
        if rig.at_box > 0.0 { own.toward(rig.box_shot, smoothstep(0.0, 1.0, rig.at_box)) } else { own };

    let size = window.physical_size().max(UVec2::ONE).as_vec2();
    let aspect = size.x / size.y;
    let spread = Vec2::new(aspect, 1.0) * (field / 2.0).tan();
    let sides = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]
        .map(|side| turn * side.extend(-side.abs().dot(spread)).normalize());
    let to_clip =
        Mat4::perspective_infinite_reverse_rh(field, aspect, NEAR) * Mat4::from_quat(turn.inverse());
    *view = View { eye, turn, to_clip, spread, height: size.y, sides };
}
