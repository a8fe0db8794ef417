//! The seat that the player is in, as this frame shows it, and what there is to drive from it.

use std::collections::BTreeSet;

use bevy::prelude::*;
use glam::DVec3;

use crate::client::running::{CurrentGame, Moment};
use crate::game::{FLIPPED, Game};
use crate::physics::{JointId, JointKind, JointPose, JointSetting};
use crate::toys::{JointView, ToyId};

/// The hips of a figure in a seat, from the seat's point and in its axes, m.
pub const SEATED_HIPS: Vec3 = Vec3::new(0.0, 0.26, 0.1);
/// The steering wheel follows the controls at this rate, 1/s.
const STEERING_RATE: f32 = 9.0;
/// The contraption is surveyed this often, s. A survey goes through every joint in the world.
const SURVEY_PERIOD: f64 = 0.5;

/// The resource exists only while the player is in a seat.
#[derive(Resource, Clone, Copy)]
pub struct Ride {
    pub joint: JointId,
    pub seat: JointPose,
    /// The point that the driver aims from. It is over the seat however that is tipped.
    pub eye: DVec3,
    /// The way that the seat faced after the last tick, degrees. The player's look has been turned that far already.
    pub heading: f64,
    /// The speed of the seat, m/s.
    pub speed: f32,
    /// How far the steering wheel is turned to the right, from −1 to 1.
    pub steer: f32,
    pub vehicle: Vehicle,
}

/// The contraption that a seat is part of.
#[derive(Clone, Copy)]
pub struct Vehicle {
    /// Its toys are within this distance of the seat, m.
    pub reach: f64,
    pub has_wheels: bool,
    /// Whether it has a balloon or a thruster that jump would lift it with.
    pub has_lift: bool,
    /// Whether a joint ties it to the world, as one does a swing.
    pub is_anchored: bool,
    /// The game time at which all this was found.
    surveyed: f64,
}

impl Ride {
    /// The ride at a share of the way through the last tick. Its vehicle is surveyed unless that is known.
    pub(super) fn new(seat: JointView, game: &Game, share: f32, known: Option<Vehicle>) -> Self {
        let (pose, right, player) = (seat.body_at(share), seat.body_at(1.0).axis(), game.player());
        Self {
            joint: seat.id(),
            seat: pose,
            eye: pose.place + (player.eye() - player.position()),
            heading: right.z.atan2(right.x).to_degrees().into(),
            speed: player.velocity().length() as f32,
            steer: 0.0,
            vehicle: known.unwrap_or_else(|| Vehicle::survey(seat, game)),
        }
    }

    pub fn is_flipped(&self) -> bool {
        self.seat.up().y < FLIPPED
    }
}

impl Vehicle {
    fn survey(seat: JointView, game: &Game) -> Self {
        let pose = seat.body_at(1.0);
        let toys = seat.toys()[0].into_iter().flat_map(|toy| game.contraption_of(toy));
        let (ids, reaches): (BTreeSet<ToyId>, Vec<f64>) =
            toys.map(|toy| (toy.id(), toy.position().distance(pose.place) + f64::from(toy.radius()))).unzip();
        let own = || game.joints().filter(|joint| joint.toys().iter().flatten().any(|toy| ids.contains(toy)));
        let lifts = |joint: JointView| match joint.kind() {
            _ if joint.settings().channel().is_some() => false,
            JointKind::Balloon => joint.settings().get(JointSetting::Force).is_none(),
            JointKind::Thruster => joint.body_at(1.0).axis().dot(pose.up()) > 0.5,
            _ => false,
        };
        Self {
            reach: reaches.into_iter().fold(0.0, f64::max),
            has_wheels: own().any(|joint| joint.kind() == JointKind::Wheel),
            has_lift: own().any(lifts),
            is_anchored: own().any(|joint| joint.joint().is_anchor()),
            surveyed: game.time(),
        }
    }
}

pub fn follow_seat(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    last: Option<Res<Ride>>,
    mut commands: Commands,
) {
    let Some(seat) = game.seat() else {
        return last.iter().for_each(|_| commands.remove_resource::<Ride>());
    };
    let last = last.filter(|last| last.joint == seat.id() && !moment.is_cut);
    let wanted = seat.steering().map_or(0.0, |steering| steering.way.x);
    let mut steer = last.as_ref().map_or(wanted, |last| last.steer);
    steer.smooth_nudge(&wanted, STEERING_RATE, moment.elapsed);
    let known =
        last.map(|last| last.vehicle).filter(|known| (game.time() - known.surveyed).abs() < SURVEY_PERIOD);
    commands.insert_resource(Ride { steer, ..Ride::new(seat, &game, moment.toy_share, known) });
}
