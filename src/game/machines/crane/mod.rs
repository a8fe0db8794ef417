//! The crane: steer a claw over a heap of plushes, drop it, and win what it carries to the chute.

mod cabinet;
mod claw;
mod gantry;
mod rules;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub(super) use cabinet::CraneDesign;
pub(crate) use cabinet::OUTLET;
pub(crate) use cabinet::{CABINET, CRANE_LIMIT};
use claw::{ClawLoads, ClawPose, WIDE_OPEN};
#[cfg(feature = "client")]
pub(crate) use claw::{FINGER, FINGER_RADIUS, HUB_RADIUS};

use super::life_cycle::Rules;
use super::{Machine, Stand};
use crate::game::Game;
use crate::math::{BlockBox, Random};
use crate::toys::ToyId;

/// The height of the claw's hub while it travels, in metres.
const TRAVEL_HEIGHT: f64 = 3.25;
/// Each try draws the torque of the fingers' motors from this range, in N m.
const GRIP_TORQUES: [f32; 2] = [2.2, 10.0];
/// Where the plushes of a full stock are put: across from the left, and from the back, in metres.
const BERTHS: [[f64; 2]; 12] = [
    [0.95, 0.95],
    [2.3, 0.9],
    [3.7, 0.95],
    [5.1, 0.9],
    [0.9, 2.25],
    [2.35, 2.2],
    [3.75, 2.3],
    [5.1, 2.2],
    [3.9, 3.7],
    [5.15, 3.6],
    [3.9, 5.1],
    [5.15, 4.9],
];

/// What a crane is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CranePhase {
    /// The claw can be steered and dropped.
    Ready,
    /// The claw is on its way down.
    Lowering,
    /// The fingers are closing.
    Closing,
    /// The claw is on its way up.
    Lifting,
    /// The claw is on its way to the chute.
    Carrying,
    /// The fingers are opening.
    Opening,
}

impl CranePhase {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        ["ready", "lowering", "closing", "lifting", "carrying", "opening"][self as usize]
    }
}

/// A claw machine, and the game in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crane {
    stand: Stand,
    phase: CranePhase,
    /// The ticks since the phase began.
    ticks: u32,
    /// Where the claw is steered to.
    aim: DVec2,
    /// Whether the claw goes down once it has reached its aim.
    dropping: bool,
    /// The claw's pose a tick ago, and its pose now.
    poses: [ClawPose; 2],
    loads: ClawLoads,
    /// The torque of the fingers' motors in this try, in N m.
    grip: f32,
    /// The plushes that are still inside.
    stock: Vec<ToyId>,
    tries: u32,
    prizes: u32,
    random: Random,
}

impl Crane {
    fn new(stand: Stand, random: Random) -> Self {
        let aim = CABINET.xz().as_dvec2() / 2.0;
        Self {
            stand,
            phase: CranePhase::Ready,
            ticks: 0,
            aim,
            dropping: false,
            poses: [ClawPose { hub: aim.extend(TRAVEL_HEIGHT).xzy(), angles: [WIDE_OPEN; 3] }; 2],
            loads: ClawLoads::default(),
            grip: GRIP_TORQUES[1],
            stock: Vec::new(),
            tries: 0,
            prizes: 0,
            random,
        }
    }

    /// Where it stands.
    pub fn stand(&self) -> Stand {
        self.stand
    }

    /// The box round the whole crane: its walls, its base and the air within.
    pub fn blocks(&self) -> BlockBox {
        self.site().blocks()
    }

    /// What it is doing.
    pub fn phase(&self) -> CranePhase {
        self.phase
    }

    /// Where the hub of the claw is, in the crane's own coordinates.
    pub fn claw(&self) -> DVec3 {
        self.poses[1].hub
    }

    /// Where the claw is being steered to: across from the left, and from the back, in metres.
    pub fn aim(&self) -> DVec2 {
        self.aim
    }

    /// Whether the claw can be steered and dropped.
    pub fn is_ready(&self) -> bool {
        self.phase == CranePhase::Ready && !self.dropping
    }

    /// Whether the claw is going down, or will once it has reached its aim.
    pub fn is_dropping(&self) -> bool {
        self.dropping || self.phase == CranePhase::Lowering
    }

    /// Whether the claw is still on its way to its aim.
    pub fn is_travelling(&self) -> bool {
        self.phase == CranePhase::Ready && self.claw().xz() != self.aim
    }

    /// How often the claw has gone down.
    pub fn tries(&self) -> u32 {
        self.tries
    }

    /// How many plushes have gone down the chute.
    pub fn prizes(&self) -> u32 {
        self.prizes
    }

    /// How many plushes are left inside.
    pub fn stock(&self) -> usize {
        self.stock.len()
    }

    /// The claw's pose at a share of the way through the last tick.
    pub(crate) fn pose(&self, share: f32) -> ClawPose {
        self.poses[0].lerp(self.poses[1], share)
    }
}

impl Game {
    /// Every crane in the world.
    pub fn cranes(&self) -> impl Iterator<Item = &Crane> {
        self.machines().filter_map(as_crane)
    }

    /// The crane that the player is using. While there is one, their controls steer its claw.
    pub fn crane(&self) -> Option<&Crane> {
        self.machine().and_then(as_crane)
    }

    /// The crane that a prize has just come out of, which is the one whose outlet is nearest to it.
    pub(crate) fn crane_that_gave(&self, prize: ToyId) -> Option<&Crane> {
        let place = self.sandbox.toys.get(prize)?.position();
        let distance = |crane: &Crane| crane.stand.to_world(OUTLET).distance(place);
        self.cranes().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }
}

fn as_crane(machine: &Machine) -> Option<&Crane> {
    if let Machine::Crane(crane) = machine { Some(crane) } else { None }
}
