//! The motion of the claw through the phases of a try: down, closing, up, over to the chute, and opening.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::cabinet::CHUTE;
use super::claw::{ClawLoads, ClawPose, REACH};
use super::{Crane, CranePhase, GRIP_TORQUES, TRAVEL_HEIGHT};
use crate::math::{Aabb, TICK, ticks};
use crate::world::{Hull, World};

/// The claw's speed while it is steered, in m/s.
const STEER_SPEED: f64 = 3.5;
/// Its top speed on the way down and up, in m/s.
const HOIST_SPEED: f64 = 1.1;
/// Its top speed on the way to the chute, in m/s.
const CARRY_SPEED: f64 = 1.3;
/// During a try it speeds up and slows down at this rate, in m/s².
const ACCELERATION: f64 = 3.0;
/// The claw's weight, in newtons. It goes no farther down once the toys bear that much.
const WEIGHT: f32 = 150.0;
/// A block stops the claw once it is within this share of a sphere's radius from the sphere's centre.
const BLOCKING_SHARE: f64 = 0.7;
const CLOSING_TICKS: u32 = ticks(1.5);
const OPENING_TICKS: u32 = ticks(1.2);

impl CranePhase {
    fn following(self) -> Self {
        match self {
            Self::Ready => Self::Lowering,
            Self::Lowering => Self::Closing,
            Self::Closing => Self::Lifting,
            Self::Lifting => Self::Carrying,
            Self::Carrying => Self::Opening,
            Self::Opening => Self::Ready,
        }
    }

    fn grips(self) -> bool {
        matches!(self, Self::Closing | Self::Lifting | Self::Carrying)
    }
}

impl Crane {
    /// Moves the claw on by a tick, and begins the next phase if this one is over.
    pub(super) fn advance_claw(&mut self, world: &World) {
        let (now, goal) = (self.poses[1], self.goal());
        let mut next = ClawPose { hub: self.step_towards(goal), ..now };
        next.work_fingers(self.phase.grips().then_some(self.grip), self.loads);

        let is_blocked = self.is_blocked(&next, world);
        self.poses = [now, if is_blocked { now } else { next }];
        self.ticks += u32::from(self.phase != CranePhase::Ready);

        let has_arrived = next.hub == goal;
        let is_done = match self.phase {
            CranePhase::Ready => self.dropping && has_arrived,
            CranePhase::Lowering => has_arrived || is_blocked || self.loads.upward > WEIGHT,
            CranePhase::Closing => self.ticks >= CLOSING_TICKS,
            CranePhase::Lifting | CranePhase::Carrying => has_arrived,
            CranePhase::Opening => self.ticks >= OPENING_TICKS,
        };
        if is_done {
            self.begin(self.phase.following());
        }
    }

    /// Where the hub is going in this phase.
    fn goal(&self) -> DVec3 {
        let over = |floor: DVec2, height: f64| floor.extend(height).xzy();
        match self.phase {
            CranePhase::Ready | CranePhase::Lifting => over(self.aim, TRAVEL_HEIGHT),
            CranePhase::Lowering => over(self.aim, REACH),
            CranePhase::Carrying => over(CHUTE, TRAVEL_HEIGHT),
            CranePhase::Closing | CranePhase::Opening => self.claw(),
        }
    }

    /// Where the hub is after one more tick on its way to a goal.
    fn step_towards(&self, goal: DVec3) -> DVec3 {
        let [before, now] = self.poses.map(|pose| pose.hub);
        let accelerated = before.distance(now) / TICK + ACCELERATION * TICK;
        let stoppable = (2.0 * ACCELERATION * now.distance(goal)).sqrt();
        let speed = match self.phase {
            CranePhase::Ready => STEER_SPEED,
            CranePhase::Carrying => CARRY_SPEED.min(accelerated).min(stoppable),
            _ => HOIST_SPEED.min(accelerated).min(stoppable),
        };
        now.move_towards(goal, speed * TICK)
    }

    /// Whether a block keeps the claw from taking a pose. Blocks stop it only while it is lowering or closing.
    fn is_blocked(&self, pose: &ClawPose, world: &World) -> bool {
        let mut blocks = world.reader();
        let meets_block = |(centre, radius): (DVec3, f32)| {
            blocks.overlaps(
                Aabb::around(self.stand.to_world(centre), BLOCKING_SHARE * f64::from(radius)),
                Hull::Toy,
            )
        };
        matches!(self.phase, CranePhase::Lowering | CranePhase::Closing) && pose.spheres().any(meets_block)
    }

    fn begin(&mut self, phase: CranePhase) {
        (self.phase, self.ticks, self.dropping) = (phase, 0, false);
        match phase {
            CranePhase::Lowering => {
                self.tries += 1;
                self.grip = self.random.between(GRIP_TORQUES[0], GRIP_TORQUES[1]);
            }
            CranePhase::Ready => (self.aim, self.loads) = (CHUTE, ClawLoads::default()),
            _ => {}
        }
    }
}
