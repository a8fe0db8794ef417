//! The camera: at the player's eye, between the last two ticks, turned as the mouse is now; or
//! behind them; or in front of the machine in use.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use glam::DVec3;

use super::Phase;
use super::session::Session;
use super::settings::Settings;
use crate::game::{BoxKind, BoxLayout, CABINET, Crane, Stand};
use crate::math::{Aabb, BlockPos, Frustum, smoothstep};
use crate::player::FLY;
use crate::world::{Block, World};

/// The field of view widens by this much at a sprint, degrees, and settles at this rate, 1/s.
const SPRINT_WIDENING: f32 = 7.0;
const WIDENING_RATE: f32 = 10.0;
/// The field of view at a fruit box, where a longer lens keeps the pile from looking skewed.
const BOX_FIELD_OF_VIEW: f64 = 46.0;
/// The camera takes this long to go to a machine or to come back, s.
const GLIDE_TIME: f32 = 0.45;
/// From behind, the camera keeps this far off, m, and gets there at this rate, 1/s.
const BOOM: f64 = 4.2;
const BOOM_RATE: f32 = 7.0;
/// It turns about a point this far over the middle of the ball, m, and rises to that at this speed, m/s.
const LIFT: f64 = 1.2;
const LIFT_SPEED: f64 = 2.5;
/// All easing is over in this time, s.
const AGES: f32 = 10.0;
/// As in the block shader, m.
const WATER_DIP: f64 = 0.1;
/// Nothing nearer is drawn, m.
const NEAR: f32 = 0.05;

pub fn plugin(app: &mut App) {
    app.init_resource::<View>().add_systems(Update, follow_player.in_set(Phase::Follow));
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
    pub frustum: Frustum,
    pub under_water: bool,
    /// How far the camera has drawn back from the player, m.
    boom: f64,
}

impl View {
    /// Whether the camera is far enough back to show the player's figure.
    pub fn shows_player(&self) -> bool {
        self.boom > 0.7
    }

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
    fn of_box(layout: &BoxLayout, world: &World) -> Self {
        let top = layout.line() + 1.7;
        let (tilt, half_height) = match layout.kind() {
            BoxKind::Flat => (0.06, top / 2.0 + 0.75),
            BoxKind::Deep => (0.5, top / 2.0 + 1.3),
        };
        Self::of_machine(
            layout.stand(),
            (layout.size() / 2.0).with_y(top / 2.0 - 0.45),
            tilt,
            half_height,
            world,
        )
    }

    fn of_crane(crane: &Crane, world: &World) -> Self {
        Self::of_machine(crane.stand(), (CABINET.as_dvec3() / 2.0).with_y(0.55), 0.4, 5.3, world)
    }

    /// From in front of a machine and `tilt` above it, with so much of it either side of its middle in the picture.
    /// If blocks are in the way, from nearer and with a wider lens.
    fn of_machine(stand: Stand, middle: DVec3, tilt: f64, half_height: f64, world: &World) -> Self {
        let (target, back) = (stand.to_world(middle), DVec3::new(0.0, tilt, 1.0).normalize());
        let way = stand.turned(back);
        let (clear, wanted) =
            ((middle.z + 1.1) / back.z, half_height / (BOX_FIELD_OF_VIEW / 2.0).to_radians().tan());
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
    /// The view of the machine last used, and how far the camera has gone to it, from 0 to 1.
    machine_shot: Shot,
    at_machine: f32,
    boom: f64,
    lift: f64,
}

/// How far, up to a limit, the camera can draw back from a point and stay clear of blocks.
fn room_behind(world: &World, from: DVec3, back: DVec3, limit: f64) -> f64 {
    /// The near plane's corners are within this of the eye, and the boom is tried in steps of this, m.
    const CLEARANCE: f64 = 0.16;
    const STEP: f64 = 0.02;
    let mut blocks = world.reader();
    let mut tries = (1..).map(|step| STEP * f64::from(step)).take_while(|&length| length < limit + STEP);
    tries
        .find(|&length| blocks.overlaps(Aabb::around(from + back * length, CLEARANCE)))
        .map_or(limit, |length| length - STEP)
}

/// The height that the water in a point's cell is drawn up to, if there is any.
fn water_level(world: &World, point: DVec3) -> Option<f64> {
    let cell = BlockPos::containing(point);
    let above = world.block(cell.offset(IVec3::Y));
    let dip = if above == Block::WATER || above.is_opaque() { -1.0 } else { WATER_DIP };
    (world.block(cell) == Block::WATER).then(|| cell.bounds().max.y - dip)
}

/// So close to the surface of water, the near plane would cut it away.
fn clear_of_the_surface(world: &World, eye: DVec3) -> DVec3 {
    const BAND: f64 = 1.6 * NEAR as f64;
    let close = water_level(world, eye).filter(|level| (eye.y - level).abs() < BAND);
    close.map_or(eye, |level| eye.with_y(level + BAND.copysign(eye.y - level)))
}

fn follow_player(
    (session, settings): (Res<Session>, Res<Settings>),
    window: Single<&Window, With<PrimaryWindow>>,
    time: Res<Time<Real>>,
    mut view: ResMut<View>,
    mut rig: Local<Rig>,
) {
    let (game, player) = (&session.game, session.game.player());
    let usual = if player.is_flying() { FLY } else { player.table().walk };
    let sprinting = settings.motion_effects
        && game.ball().is_none()
        && player.velocity().with_y(0.0).length() > 1.15 * usual;
    let used = game.fruit_box().map(|fruit_box| Shot::of_box(fruit_box.layout(), game.world()));
    let used = used.or_else(|| game.crane().map(|crane| Shot::of_crane(crane, game.world())));
    let elapsed = if session.is_cut() { AGES } else { time.delta_secs() };
    let seconds = if settings.motion_effects { elapsed } else { AGES };
    rig.widening.smooth_nudge(&(SPRINT_WIDENING * f32::from(sprinting)), WIDENING_RATE, seconds);
    rig.at_machine =
        (rig.at_machine + seconds / if used.is_some() { GLIDE_TIME } else { -GLIDE_TIME }).clamp(0.0, 1.0);
    rig.machine_shot = used.unwrap_or(rig.machine_shot);

    let look = player.look();
    let turn =
        Quat::from_euler(EulerRot::YXZ, -look.yaw.to_radians() as f32, look.pitch.to_radians() as f32, 0.0);
    let (back, wanted) =
        (-look.direction(), if session.display.third_person || game.ball().is_some() { BOOM } else { 0.0 });
    rig.boom = wanted + (rig.boom - wanted) * f64::from((-BOOM_RATE * seconds).exp());
    // The ball is kept low in the picture, as far as the roof allows.
    let pivot = game.ball().map_or(session.eye(), |ball| {
        let centre = ball.position_at(session.toy_share());
        rig.lift = room_behind(
            game.world(),
            centre,
            DVec3::Y,
            (rig.lift + f64::from(elapsed) * LIFT_SPEED).min(LIFT),
        );
        centre + DVec3::Y * rig.lift
    });
    rig.boom = room_behind(game.world(), pivot, back, rig.boom);
    let own = Shot {
        eye: clear_of_the_surface(game.world(), pivot + back * rig.boom),
        turn,
        field: (settings.field_of_view as f32 + rig.widening).to_radians(),
    };
    let Shot { eye, turn, field } = if rig.at_machine > 0.0 {
        own.toward(rig.machine_shot, smoothstep(0.0, 1.0, rig.at_machine))
    } else {
        own
    };

    let size = window.physical_size().max(UVec2::ONE).as_vec2();
    let aspect = size.x / size.y;
    let spread = Vec2::new(aspect, 1.0) * (field / 2.0).tan();
    let to_clip =
        Mat4::perspective_infinite_reverse_rh(field, aspect, NEAR) * Mat4::from_quat(turn.inverse());
    *view = View {
        eye,
        turn,
        to_clip,
        spread,
        height: size.y,
        frustum: Frustum::new(eye, turn, spread),
        boom: rig.boom,
        under_water: water_level(game.world(), eye).is_some_and(|level| eye.y < level),
    };
}
