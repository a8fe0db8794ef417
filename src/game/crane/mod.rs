//! The claw machine.

mod cabinet;
mod claw;
mod cranes;

use glam::{DVec2, DVec3, IVec3, Quat, Vec3A, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub(crate) use cabinet::CABINET;
use cabinet::{BASE, CHUTE};
use claw::ClawPose;
#[cfg(feature = "client")]
pub(crate) use claw::{FINGER, FINGER_RADIUS, HUB_RADIUS};
use claw::{Loads, REACH, WIDE_OPEN};
pub(super) use cranes::{CRANE_LIMIT, Cranes};

use super::{Facing, Stand};
use crate::math::{Aabb, BlockBox, BlockPos, Random, TICK, ticks};
use crate::toys::{Plush, Toy, ToyId, ToyLimit, Toys};
use crate::world::World;

/// The hub's height while it travels, and how near to a wall it goes, m.
const TRAVEL_HEIGHT: f64 = 3.25;
const WALL_GAP: f64 = 0.9;
/// When steered, on its way down and up, and on its way to the chute, m/s.
const STEER_SPEED: f64 = 3.5;
const HOIST_SPEED: f64 = 1.1;
const CARRY_SPEED: f64 = 1.3;
/// It speeds up and slows down by this much, m/s².
const ACCELERATION: f64 = 3.0;
/// It goes no farther down once it rests on something by this much, N.
const WEIGHT: f32 = 150.0;
/// Each try draws the torque of the fingers' motors from this range, N m.
const GRIP: [f32; 2] = [2.2, 10.0];
const CLOSING_TICKS: u32 = ticks(1.5);
const OPENING_TICKS: u32 = ticks(1.2);
/// Its plushes are firmer than most, and so stand high enough for a finger to get under them.
const PRIZE: [(&str, f32); 3] = [("radius", 0.5), ("spokes", 9.0), ("rim", 7.5)];
/// Where they are put: across and from the back, m.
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
    /// It is on its way down.
    Lowering,
    /// Its fingers are closing.
    Closing,
    /// It is on its way up.
    Lifting,
    /// It is on its way to the chute.
    Carrying,
    /// It is letting go.
    Opening,
}

impl CranePhase {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        ["ready", "lowering", "closing", "lifting", "carrying", "opening"][self as usize]
    }
}

/// A claw machine.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crane {
    stand: Stand,
    phase: CranePhase,
    /// Since the phase began.
    ticks: u32,
    /// Where the claw is steered to.
    aim: DVec2,
    /// Whether it goes down once it is there.
    dropping: bool,
    /// A tick ago, and now.
    poses: [ClawPose; 2],
    loads: Loads,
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
            loads: Loads::default(),
            grip: GRIP[1],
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

    /// All of it: walls, base and the air within.
    pub fn blocks(&self) -> BlockBox {
        cabinet::blocks(self.stand)
    }

    /// What it is doing.
    pub fn phase(&self) -> CranePhase {
        self.phase
    }

    /// Where the hub of the claw is, in the crane's own coordinates.
    pub fn claw(&self) -> DVec3 {
        self.poses[1].hub
    }

    /// Across and from the back: where the claw is being steered to.
    pub fn aim(&self) -> DVec2 {
        self.aim
    }

    /// Whether it can be steered and dropped.
    pub fn is_ready(&self) -> bool {
        self.phase == CranePhase::Ready && !self.dropping
    }

    /// Whether the claw is still on its way there.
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

    /// How many are left.
    pub fn stock(&self) -> usize {
        self.stock.len()
    }

    /// At a share of the way through the last tick.
    pub(crate) fn pose(&self, share: f32) -> ClawPose {
        self.poses[0].lerp(self.poses[1], share)
    }

    pub(super) fn blocks_at(stand: Stand) -> BlockBox {
        cabinet::blocks(stand)
    }

    /// The stand of a crane whose base has a block in the middle of its lowest front edge.
    pub(super) fn fronted_at(front: BlockPos, facing: Facing) -> Stand {
        Stand::new(Stand::new(front, facing).cell(IVec3::new(-CABINET.x / 2, BASE, -CABINET.z)), facing)
    }

    fn steer(&mut self, aim: DVec2) {
        if self.is_ready() {
            self.aim = aim.clamp(DVec2::splat(WALL_GAP), CABINET.xz().as_dvec2() - WALL_GAP);
        }
    }

    /// Replaces its plushes with a full set.
    fn restock(&mut self, toys: &mut Toys, world: &World) -> Result<(), ToyLimit> {
        let plush = Toy::Plush(Plush::default()).with(&PRIZE).expect("the settings are in their ranges");
        toys.check_room(plush, BERTHS.len().saturating_sub(self.stock.len()))?;
        toys.remove(std::mem::take(&mut self.stock));
        let facing_front = self.stand.turn();
        for berth in BERTHS {
            let height = f64::from(plush.radius());
            let turn = facing_front * Quat::from_rotation_y(self.random.between(-0.6, 0.6));
            self.stock.push(toys.spawn(
                plush,
                self.stand.to_world(DVec2::from(berth).extend(height).xzy()),
                Vec3A::ZERO,
                turn,
                world,
            )?);
        }
        Ok(())
    }

    /// Moves the claw on by a tick.
    fn advance(&mut self, world: &World) {
        let [before, now] = self.poses;
        let speed = before.hub.distance(now.hub) / TICK;
        let glide = |to: DVec3, top: f64| {
            let stoppable = (2.0 * ACCELERATION * now.hub.distance(to)).sqrt();
            now.hub.move_towards(to, top.min(speed + ACCELERATION * TICK).min(stoppable) * TICK)
        };
        let (over, mut next) = (|at: DVec2, height: f64| at.extend(height).xzy(), now);
        let (goal, grip, after) = match self.phase {
            CranePhase::Ready => (over(self.aim, TRAVEL_HEIGHT), None, CranePhase::Lowering),
            CranePhase::Lowering => (over(self.aim, REACH), None, CranePhase::Closing),
            CranePhase::Closing => (now.hub, Some(self.grip), CranePhase::Lifting),
            CranePhase::Lifting => (over(self.aim, TRAVEL_HEIGHT), Some(self.grip), CranePhase::Carrying),
            CranePhase::Carrying => (over(CHUTE, TRAVEL_HEIGHT), Some(self.grip), CranePhase::Opening),
            CranePhase::Opening => (now.hub, None, CranePhase::Ready),
        };
        next.hub = match self.phase {
            CranePhase::Ready => now.hub.move_towards(goal, STEER_SPEED * TICK),
            CranePhase::Carrying => glide(goal, CARRY_SPEED),
            _ => glide(goal, HOIST_SPEED),
        };
        next.work_fingers(grip, self.loads);

        // Blocks stop it going down and closing, and nothing else.
        let mut blocks = world.reader();
        let is_blocked = matches!(self.phase, CranePhase::Lowering | CranePhase::Closing)
            && next.spheres().any(|(at, radius)| {
                blocks.overlaps(Aabb::around(self.stand.to_world(at), 0.7 * f64::from(radius)))
            });
        self.poses = [now, if is_blocked { now } else { next }];
        self.ticks += u32::from(self.phase != CranePhase::Ready);
        let is_done = match self.phase {
            CranePhase::Ready => self.dropping && next.hub == goal,
            CranePhase::Lowering => next.hub == goal || is_blocked || self.loads.upward > WEIGHT,
            CranePhase::Closing => self.ticks >= CLOSING_TICKS,
            CranePhase::Lifting | CranePhase::Carrying => next.hub == goal,
            CranePhase::Opening => self.ticks >= OPENING_TICKS,
        };
        if is_done {
            self.begin(after);
        }
    }

    fn begin(&mut self, phase: CranePhase) {
        (self.phase, self.ticks, self.dropping) = (phase, 0, false);
        match phase {
            CranePhase::Lowering => {
                (self.tries, self.grip) = (self.tries + 1, self.random.between(GRIP[0], GRIP[1]))
            }
            CranePhase::Ready => (self.aim, self.loads) = (CHUTE, Loads::default()),
            _ => {}
        }
    }
}
