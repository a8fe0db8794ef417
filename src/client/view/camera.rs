//! Places the camera at the player's eye, behind the player or their vehicle, or in front of the machine in use.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use glam::DVec3;

use super::chase::{BOOM, BOOM_RATE, BOOM_STEP, Chase, eased};
use super::free_camera::{self, FreeCamera};
use super::prize::{self, Prize};
use super::recentring::recentre;
use super::render_scale::RenderScale;
use super::ride::{self, Ride};
use super::seat_camera::{SeatCamera, SeatShot};
use super::shot::Shot;
use crate::client::common::{FrameSet, Mode};
use crate::client::running::{AGES, CurrentGame, EYE_CLEARANCE, Moment, PendingInput, Rewinder, Switches};
use crate::client::settings::Settings;
use crate::game::Game;
use crate::math::{Aabb, BlockPos, Frustum, Look, smoothstep};
use crate::meshing::{WATER_DIP, water_surface_at};
use crate::player::FLY;
use crate::world::{Hull, World};

/// The field of view widens by this much at a sprint, degrees.
const SPRINT_WIDENING: f32 = 7.0;
/// In a seat it widens by up to twice that, between these speeds, m/s.
const RUSHING: [f32; 2] = [5.0, 24.0];
/// It settles at this rate, 1/s.
const WIDENING_RATE: f32 = 10.0;
/// The camera takes this long to go to a machine or to come back, s.
const GLIDE_TIME: f32 = 0.45;
/// It takes this long to go on from a crane to a prize, s.
const PRIZE_GLIDE_TIME: f32 = 0.7;
/// It goes round the 3D fruit box at this rate, 1/s.
const ORBIT_RATE: f32 = 10.0;
/// The distance to the near plane, m.
const NEAR: f32 = 0.05;

pub fn plugin(app: &mut App) {
    let is_live = |rewinder: Res<Rewinder>| !rewinder.is_active();
    let recentre =
        recentre.run_if(resource_exists::<Ride>.and_then(in_state(Mode::Playing)).and_then(is_live));
    app.init_resource::<View>().add_systems(
        Update,
        (ride::follow_seat, free_camera::fly, prize::note_wins, follow_player, recentre)
            .chain()
            .in_set(FrameSet::Follow),
    );
}

/// The camera in this frame. Everything is drawn relative to its eye.
#[derive(Resource, Default)]
pub struct View {
    pub eye: DVec3,
    pub turn: Quat,
    pub to_clip: Mat4,
    /// The tangents of half the field of view, across and up.
    pub spread: Vec2,
    /// The height of the picture, in pixels.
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

    /// Gives a point's place in the picture, from (0, 0) at the top left to (1, 1). A point behind the eye has none.
    pub fn project(&self, point: DVec3) -> Option<Vec2> {
        let clip = self.to_clip * self.offset_to(point).extend(1.0);
        (clip.w > NEAR).then(|| clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5)
    }
}

/// The shot from a point along a look. `field` is in degrees.
fn shot_along(look: Look, eye: DVec3, field: f32, world: &World) -> Shot {
    let [yaw, pitch] = [look.yaw, look.pitch].map(|degrees| degrees.to_radians() as f32);
    let turn = Quat::from_euler(EulerRot::YXZ, -yaw, pitch, 0.0);
    Shot { eye: clear_of_the_surface(world, eye), turn, field: field.to_radians() }
}

/// The camera of the machine in use, or of the one that was used last.
#[derive(Default)]
struct MachineCamera {
    shot: Shot,
    /// How far the picture has glided to that shot, from 0 to 1.
    share: f32,
    /// How far the camera has gone round the machine, degrees. It lags behind what the player has asked for.
    orbit: f32,
    /// The shot of the last prize, and how far the camera has glided to it.
    prize_shot: Shot,
    prize_share: f32,
}

impl MachineCamera {
    /// Eases for some seconds towards the machine in use, or away from the last one. `prize` is the place of a prize to
    /// follow.
    fn follow(&mut self, game: &Game, orbit: f64, prize: Option<DVec3>, seconds: f32) {
        let machine = game.machine();
        self.share = glided(self.share, machine.is_some(), seconds / GLIDE_TIME);
        let Some(machine) = machine else {
            (self.orbit, self.prize_share) = (0.0, 0.0);
            return;
        };
        self.orbit.smooth_nudge(&(orbit as f32), ORBIT_RATE, seconds);

        let close_up =
            game.crane().zip(prize).and_then(|(crane, at)| Shot::of_prize(crane.stand(), at, game.world()));
        self.prize_shot = close_up.unwrap_or(self.prize_shot);
        self.prize_share = glided(self.prize_share, close_up.is_some(), seconds / PRIZE_GLIDE_TIME);
        let whole = Shot::of_machine(machine, self.orbit.into(), game.world());
        self.shot = blended(whole, self.prize_shot, self.prize_share);
    }
}

/// Moves a share by a step towards 1, or else towards 0.
fn glided(share: f32, is_wanted: bool, step: f32) -> f32 {
    (share + if is_wanted { step } else { -step }).clamp(0.0, 1.0)
}

fn blended(from: Shot, to: Shot, share: f32) -> Shot {
    if share > 0.0 { from.toward(to, smoothstep(0.0, 1.0, share)) } else { from }
}

/// What the camera remembers between frames.
#[derive(Default)]
struct CameraRig {
    /// How much a sprint has widened the field of view, degrees.
    widening: f32,
    machine: MachineCamera,
    boom: f64,
    /// The chase camera, while the player is a ball.
    chase: Option<Chase>,
    /// The camera of a seat, while the player is in one.
    seated: Option<SeatCamera>,
}

impl CameraRig {
    /// Gives the camera's place and direction when no machine is in use. The chase camera eases for `elapsed`
    /// seconds, and the walker's camera for `seconds`, which is long enough to cut if motion effects are off.
    fn follow(
        &mut self,
        game: &Game,
        moment: &Moment,
        (ride, switches): (Option<&Ride>, &Switches),
        elapsed: f32,
        seconds: f32,
    ) -> (DVec3, Look) {
        let (world, look) = (game.world(), moment.look);
        if let Some(ride) = ride {
            let shot =
                SeatShot { ride, look, is_from_behind: !switches.drivers_view, swings: seconds < AGES };
            let camera = self.seated.get_or_insert_with(|| SeatCamera::new(self.boom, shot));
            let pose = camera.follow(&mut world.reader(), shot, elapsed.into());
            self.boom = camera.boom;
            return pose;
        }
        self.seated = None;
        if let Some(ball) = game.ball() {
            let chase = self.chase.get_or_insert(Chase::new(self.boom));
            let centre = ball.position_at(moment.toy_share);
            let pose = chase.follow(&mut world.reader(), centre, look, elapsed.into());
            self.boom = chase.boom;
            return pose;
        }
        let (back, wanted) = (-look.direction(), if switches.third_person { BOOM } else { 0.0 });
        let boom = eased(self.boom, wanted, BOOM_RATE * f64::from(seconds));
        (self.boom, self.chase) = (room_behind(world, moment.eye, back, boom), None);
        (moment.eye + back * self.boom, look)
    }
}

/// How far, up to a limit, the camera can draw back from a point and stay clear of blocks.
fn room_behind(world: &World, from: DVec3, back: DVec3, limit: f64) -> f64 {
    let mut blocks = world.reader();
    let mut tries =
        (1..).map(|step| BOOM_STEP * f64::from(step)).take_while(|&length| length < limit + BOOM_STEP);
    tries
        .find(|&length| blocks.overlaps(Aabb::around(from + back * length, EYE_CLEARANCE), Hull::Toy))
        .map_or(limit, |length| length - BOOM_STEP)
}

/// The height that the water at a point is drawn up to, if there is any.
fn water_level(world: &World, point: DVec3) -> Option<f64> {
    if let Some(surface) = water_surface_at(world, point) {
        return Some(surface);
    }
    let cell = BlockPos::containing(point);
    let above = world.block(cell.offset(IVec3::Y));
    let dip = if world.reader().is_wet(cell.offset(IVec3::Y)) || above.is_opaque() {
        -1.0
    } else {
        WATER_DIP.into()
    };
    // The inside of a thin fall is not under water.
    (world.wetness(cell).depth > 0.5).then(|| cell.bounds().max.y - dip)
}

/// Moves the eye a little away from the surface of water, which the near plane would otherwise cut open.
fn clear_of_the_surface(world: &World, eye: DVec3) -> DVec3 {
    const BAND: f64 = 1.6 * NEAR as f64;
    let close = water_level(world, eye).filter(|level| (eye.y - level).abs() < BAND);
    close.map_or(eye, |level| eye.with_y(level + BAND.copysign(eye.y - level)))
}

/// How much the player's speed widens the field of view, degrees.
fn widening(game: &Game, ride: Option<&Ride>) -> f32 {
    let player = game.player();
    let usual = if player.is_flying() { FLY } else { player.table().walk };
    let is_sprinting = game.ball().is_none() && player.velocity().with_y(0.0).length() > 1.15 * usual;
    let rush = ride.map(|ride| 2.0 * smoothstep(RUSHING[0], RUSHING[1], ride.speed));
    SPRINT_WIDENING * rush.unwrap_or(f32::from(is_sprinting))
}

fn follow_player(
    (game, moment, ride): (Res<CurrentGame>, Res<Moment>, Option<Res<Ride>>),
    (settings, switches, free): (Res<Settings>, Res<Switches>, Option<Res<FreeCamera>>),
    (input, prize): (Res<PendingInput>, Option<Res<Prize>>),
    (window, scale): (Single<&Window, With<PrimaryWindow>>, Res<RenderScale>),
    mut view: ResMut<View>,
    mut rig: Local<CameraRig>,
) {
    let widening = if settings.motion_effects { widening(&game, ride.as_deref()) } else { 0.0 };
    let elapsed = moment.easing_time();
    let seconds = if settings.motion_effects { elapsed } else { AGES };
    rig.widening.smooth_nudge(&widening, WIDENING_RATE, seconds);
    let prize = prize.filter(|_| settings.motion_effects).and_then(|prize| prize.toy(&game));
    rig.machine.follow(&game, input.orbit(), prize.map(|toy| toy.position_at(moment.toy_share)), seconds);

    let (eye, look) = rig.follow(&game, &moment, (ride.as_deref(), &switches), elapsed, seconds);
    let own = shot_along(look, eye, settings.field_of_view as f32 + rig.widening, game.world());
    let Shot { eye, turn, field } = match &free {
        Some(free) => shot_along(free.look, free.eye, free.field, game.world()),
        None => blended(own, rig.machine.shot, rig.machine.share),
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
        height: size.y * scale.share(),
        frustum: Frustum::new(eye, turn, spread),
        boom: free.map_or(rig.boom, |free| free.eye.distance(moment.eye)),
        under_water: water_level(game.world(), eye).is_some_and(|level| eye.y < level),
    };
}
