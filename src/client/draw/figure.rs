//! Poses the player's figure: it walks, jumps, swims and turns its head.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use glam::DVec3;

use super::solids::{Instance, Models, Solid, Stage};
use crate::client::art::figure::{HEIGHT, Limb, SKIN};
use crate::client::art::hex;
use crate::client::art::toys::Coat;
use crate::client::session::Session;
use crate::player::Player;

/// The length of two steps, m.
const STRIDE: f32 = 3.0;
/// The body turns towards where it is going, and takes up a new pose, at this rate, 1/s.
const AGILITY: f32 = 12.0;
/// The head turns no farther than this from the body, radians.
const NECK: f32 = 1.0;

#[derive(Default)]
pub struct Gait {
    phase: f32,
    /// Of the body about Y, radians.
    heading: f32,
    /// How far the limbs swing, the arms spread and the body leans forward, radians.
    pose: Vec3,
}

impl Gait {
    pub fn advance(&mut self, player: &Player, seconds: f32) {
        let (level, looking) = (player.velocity().xz().as_vec2(), look_heading(player));
        let pace = (level.length() / player.table().walk as f32).min(1.3);
        let wanted = match (player.is_swimming(), player.on_ground()) {
            (true, _) => Vec3::new(0.45, 0.9, 0.7 * pace),
            (false, true) => Vec3::new(0.8 * pace, 0.07, 0.08 * pace * pace),
            (false, false) => Vec3::new(0.3, 0.6, 0.1 * pace),
        };
        self.pose.smooth_nudge(&wanted, AGILITY, seconds);
        self.phase = (self.phase + TAU * level.length().clamp(2.0, 7.0) / STRIDE * seconds) % TAU;

        // Going backwards, it still faces ahead.
        let going = if pace > 0.1 {
            wrapped(level.x.atan2(level.y) - looking)
        } else {
            wrapped(self.heading - looking)
        };
        let aside = if pace > 0.1 && going.abs() > 1.7 { wrapped(going + PI) } else { going };
        self.heading +=
            wrapped(looking + aside.clamp(-NECK, NECK) - self.heading) * (1.0 - (-AGILITY * seconds).exp());
    }

    /// Each limb, with where its joint is, its turn and its scale.
    fn limbs(&self, player: &Player, feet: DVec3) -> [(Limb, DVec3, Quat, f32); 6] {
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
        let head = Quat::from_rotation_y(look_heading(player))
            * Quat::from_rotation_x(-0.6 * player.look().pitch.to_radians() as f32);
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

fn look_heading(player: &Player) -> f32 {
    PI - player.look().yaw.to_radians() as f32
}

/// The same angle, from −π to π.
fn wrapped(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

pub fn add_figure(gait: &Gait, session: &Session, stage: Stage, models: &mut Models) {
    let player = session.game.player();
    let levels = stage.terrain.scenery.light_at(session.feet().midpoint(session.eye()));
    for (limb, joint, turn, scale) in gait.limbs(player, session.feet()) {
        let instance = stage.instance(joint, scale, turn, Coat::Jelly, hex(SKIN));
        models.add(Solid::Limb(limb), Instance { gloss: 0.0, levels, ..instance });
    }
}
