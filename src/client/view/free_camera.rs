//! The camera that flies about while the timeline is open.

use bevy::prelude::*;
use glam::{DVec2, DVec3};

use super::View;
use crate::client::common::Mode;
use crate::client::input::RewindInput;
use crate::client::running::{CurrentGame, EYE_CLEARANCE};
use crate::math::{Aabb, Look};

/// It flies at this speed, m/s, and this many times as fast at a sprint.
const SPEED: f64 = 7.0;
const SPRINT: f64 = 4.0;
/// It takes up a new speed at this rate, 1/s.
const AGILITY: f64 = 12.0;

/// The resource exists from when the player first steers the camera, until the timeline is closed or they give the
/// camera back. Without it, the picture is the one that they saw at the time.
#[derive(Resource, Clone, Copy)]
pub struct FreeCamera {
    pub eye: DVec3,
    pub look: Look,
    /// The vertical field of view, degrees.
    pub field: f32,
    velocity: DVec3,
}

impl FreeCamera {
    /// A camera at rest, where the last frame's was.
    fn at(view: &View) -> Self {
        let (yaw, pitch, _) = view.turn.to_euler(EulerRot::YXZ);
        let look = Look { yaw: (-yaw.to_degrees()).into(), pitch: pitch.to_degrees().into() };
        Self { eye: view.eye, look, field: 2.0 * view.spread.y.atan().to_degrees(), velocity: DVec3::ZERO }
    }
}

pub fn fly(
    (game, view, mode): (Res<CurrentGame>, Res<View>, Res<State<Mode>>),
    (mut input, time): (ResMut<RewindInput>, Res<Time<Real>>),
    camera: Option<Res<FreeCamera>>,
    mut commands: Commands,
) {
    let (push, turn) = (input.push(), std::mem::take(&mut input.turn));
    let is_steered = push != DVec3::ZERO || turn != DVec2::ZERO;
    if **mode != Mode::Timeline || (camera.is_none() && !is_steered) {
        return camera.iter().for_each(|_| commands.remove_resource::<FreeCamera>());
    }
    let FreeCamera { mut eye, look, field, velocity } =
        camera.map_or_else(|| FreeCamera::at(&view), |camera| *camera);
    let look = Look { yaw: look.yaw + turn.x, pitch: (look.pitch + turn.y).clamp(-90.0, 90.0) };

    let way = look.right() * push.x + DVec3::Y * push.y + look.direction() * push.z;
    let wanted = way * if input.is_sprinting() { SPRINT * SPEED } else { SPEED };
    let seconds = time.delta_secs_f64().min(0.25);
    let velocity = wanted + (velocity - wanted) * (-AGILITY * seconds).exp();
    let mut blocks = game.world().reader();
    for axis in 0..3 {
        eye[axis] += blocks.sweep(Aabb::around(eye, EYE_CLEARANCE), axis, velocity[axis] * seconds);
    }
    commands.insert_resource(FreeCamera { eye, look, field, velocity });
}
