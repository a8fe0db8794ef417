//! Poses the player's figure: it walks, jumps, swims, sits and turns its head.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use glam::DVec3;

use super::frame::DrawList;
use super::gpu::Gpu;
use super::held_item::HeldItem;
use super::solids::{Instance, InstanceMaker, RigidModel, RigidModels};
use crate::client::art::figure::{HEIGHT, Limb, SKIN};
use crate::client::art::hex;
use crate::client::art::toys::ToyTexture;
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Ride, SEATED_HIPS};
use crate::game::Form;
use crate::math::Look;
use crate::player::Player;

/// The length of two steps, m.
const STRIDE: f32 = 3.0;
/// The body turns towards where it is going, and takes up a new pose, at this rate, 1/s.
const AGILITY: f32 = 12.0;
/// The head turns no farther than this from the body, radians.
const NECK: f32 = 1.0;
/// The middle of the item in hand, from the shoulder, and half its size, m.
const GRIP: Vec3 = Vec3::new(0.0, -0.52, 0.17);
const HELD_SIZE: f32 = 0.15;

#[derive(Default)]
pub struct Gait {
    phase: f32,
    /// The body's rotation about Y, radians.
    heading: f32,
    /// How far the limbs swing, the arms spread and the body leans forward, radians.
    pose: Vec3,
}

impl Gait {
    fn advance(&mut self, player: &Player, look: Look, seconds: f32) {
        let (level, looking) = (player.velocity().xz().as_vec2(), look_heading(look));
        let pace = (level.length() / player.table().walk as f32).min(1.3);
        let wanted = match (player.is_swimming(), player.on_ground()) {
            (true, _) => Vec3::new(0.45, 0.9, 0.7 * pace),
            (false, true) => Vec3::new(0.8 * pace, 0.07, 0.08 * pace * pace),
            (false, false) => Vec3::new(0.3, 0.6, 0.1 * pace),
        };
        self.pose.smooth_nudge(&wanted, AGILITY, seconds);
        self.phase = (self.phase + TAU * level.length().clamp(2.0, 7.0) / STRIDE * seconds) % TAU;

        // A figure that walks backwards still faces ahead.
        let going = if pace > 0.1 {
            wrapped(level.x.atan2(level.y) - looking)
        } else {
            wrapped(self.heading - looking)
        };
        let aside = if pace > 0.1 && going.abs() > 1.7 { wrapped(going + PI) } else { going };
        self.heading +=
            wrapped(looking + aside.clamp(-NECK, NECK) - self.heading) * (1.0 - (-AGILITY * seconds).exp());
    }

    /// Gives each limb with the place of its joint, its rotation and its scale.
    fn limbs(&self, player: &Player, feet: DVec3, look: Look) -> [(Limb, DVec3, Quat, f32); 6] {
        let (scale, hips) = (player.table().height as f32 / HEIGHT, Limb::Torso.joint());
        let body = Quat::from_rotation_y(self.heading) * Quat::from_rotation_x(self.pose.z);
        let place = |limb: Limb, side: f32, turn: Quat| {
            let joint = hips + body * (limb.joint() * Vec3::new(side, 1.0, 1.0) - hips);
            (limb, feet + (joint * scale).as_dvec3(), turn, scale)
        };
        let swing = |side: f32| body * Quat::from_rotation_x(side * self.pose.x * self.phase.sin());
        let arm =
            |side: f32| place(Limb::Arm, side, swing(-side) * Quat::from_rotation_z(side * self.pose.y));
        let leg = |side: f32| place(Limb::Leg, side, swing(side));
        let head = Quat::from_rotation_y(look_heading(look))
            * Quat::from_rotation_x(-0.6 * look.pitch.to_radians() as f32);
        [
            place(Limb::Head, 1.0, head),
            place(Limb::Torso, 1.0, body),
            arm(1.0),
            arm(-1.0),
            leg(1.0),
            leg(-1.0),
        ]
    }
}

/// Gives the limbs of a figure in a seat, as [`Gait::limbs`] does. Its hands follow the steering wheel.
fn seated_limbs(ride: &Ride, look: Look) -> [(Limb, DVec3, Quat, f32); 6] {
    let facing = ride.seat.frame * Quat::from_rotation_y(PI);
    let body = facing * Quat::from_rotation_z(0.08 * ride.steer) * Quat::from_rotation_x(-0.06);
    let place = |limb: Limb, side: f32, turn: Quat| {
        let from_hips = body * (limb.joint() * Vec3::new(side, 1.0, 1.0) - Limb::Torso.joint());
        (limb, ride.seat.place + (ride.seat.frame * SEATED_HIPS + from_hips).as_dvec3(), turn, 1.0)
    };
    let raised = |forwards: f32, outwards: f32| {
        facing * Quat::from_rotation_x(-forwards) * Quat::from_rotation_z(outwards)
    };
    let arm = |side: f32| place(Limb::Arm, side, raised(1.3 + 0.25 * side * ride.steer, -0.18 * side));
    let leg = |side: f32| place(Limb::Leg, side, raised(1.5, 0.14 * side));
    let sight = facing.inverse() * look.direction().as_vec3();
    let head = body * Quat::from_rotation_y((0.5 * sight.x.atan2(sight.z.abs())).clamp(-NECK, NECK));
    [place(Limb::Head, 1.0, head), place(Limb::Torso, 1.0, body), arm(1.0), arm(-1.0), leg(1.0), leg(-1.0)]
}

fn look_heading(look: Look) -> f32 {
    PI - look.yaw.to_radians() as f32
}

/// Wraps an angle into the range from −π to π.
fn wrapped(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

pub fn add(
    (game, moment, ride): (Res<CurrentGame>, Res<Moment>, Option<Res<Ride>>),
    maker: InstanceMaker,
    (gpu, mut frame): (Res<Gpu>, ResMut<DrawList>),
    (mut models, mut held): (ResMut<RigidModels>, Local<HeldItem>),
    (mut gait, mut last_time): (Local<Gait>, Local<f64>),
) {
    let (player, is_shown) = (game.player(), maker.view.shows_player());
    let elapsed = moment.time - std::mem::replace(&mut *last_time, moment.time);
    gait.advance(player, moment.look, elapsed.abs() as f32);
    let casts_shadow = gpu.is_high() && !game.is_at_machine();
    let limbs = match &ride {
        Some(ride) => seated_limbs(ride, moment.look),
        None if (is_shown || casts_shadow) && game.form() == Form::Walker => {
            gait.limbs(player, moment.feet, moment.look)
        }
        None => return,
    };
    let levels = maker.terrain.scenery.light_at(moment.feet.midpoint(moment.eye));
    // From the seat itself, a driver sees all but their own head. A walker sees only their shadow.
    let is_seen = |limb: Limb| is_shown || ride.is_some() && limb != Limb::Head;
    for (limb, joint, turn, scale) in limbs {
        let instance = maker.instance(joint, scale, turn, ToyTexture::Jelly, hex(SKIN));
        let add = if is_seen(limb) { RigidModels::add } else { RigidModels::add_unseen };
        add(&mut models, RigidModel::Limb(limb), Instance { gloss: 0.0, levels, ..instance });
    }
    if is_shown && ride.is_none() {
        let [_, _, _, (_, right_shoulder, turn, scale), ..] = limbs;
        let place = right_shoulder + (turn * GRIP * scale).as_dvec3();
        let instance = maker.instance(place, HELD_SIZE * scale, turn, ToyTexture::Plain, Vec4::ONE);
        held.draw(game.hotbar().held(), Instance { gloss: 0.0, levels, ..instance }, &gpu, &mut frame);
    }
}
