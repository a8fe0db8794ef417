//! The player: an upright box that walks, jumps, swims and flies, moved one axis at a time.
//!
//! A tick has two halves, so that toys can push back in between: [`Player::plan`] turns input into a
//! [`Stride`], and [`Player::advance`] carries a stride out against the blocks.

mod footing;
mod input;
mod movement;
mod swimming;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use footing::{Footing, step_down};
pub use input::{Action, Actions, Input, Stick};
pub(crate) use movement::FLY;
pub use movement::Movement;
use movement::{FASTEST_FALL, FLY_ACCELERATION, FLY_SPRINT, MovementTable};

use crate::math::{Aabb, Look, TICK};
use crate::world::Reader;

/// A sneaking player keeps this much of their footprint on the ledge, m.
const TOEHOLD: f64 = 0.01;
/// A block this near under the feet carries them, m.
const CONTACT: f64 = 1e-6;

/// In a tick, m.
const JOSTLE: f64 = 0.004;
/// A slower bounce off a toy is left out, so that the player comes to stand, m/s.
const LEAST_BOUNCE: f64 = 2.5;
/// Each bounce without a jump gives back this share of what the last did. The toy keeps the energy of each landing,
/// and would otherwise throw the player for ever.
const TIRING: f64 = 0.8;

/// The player's body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    movement: Movement,
    position: DVec3,
    velocity: DVec3,
    look: Look,
    on_ground: bool,
    flying: bool,
    /// The level velocity last aimed for. Without steering it holds in the air, even against a wall.
    carried: DVec3,
    /// Ticks in which a jump is still allowed after leaving the ground.
    grace: u32,
    /// Ticks in which an early press of jump will still be honoured.
    eager: u32,
    /// While the player sinks into a bouncy toy.
    rebound: Option<Rebound>,
    /// Bounces since the player last jumped or stood on blocks.
    #[serde(default)]
    idle_bounces: u8,
    /// How far up the player the water comes, m.
    #[serde(default)]
    depth: f64,
    /// While the player is on the way up out of water, which then has no hold on them.
    #[serde(default)]
    climbing: bool,
}

/// The player is to pass this height on the way up again, at this speed.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Rebound {
    height: f64,
    speed: f64,
}

/// One tick's move, before blocks have had their say.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stride {
    pub displacement: DVec3,
    /// At the end of the tick.
    pub velocity: DVec3,
    /// If a toy carries the player: the share of their landing speed that it gives back.
    pub on_toy: Option<f64>,
    /// Whether a toy has had a say in it.
    pub shoved: bool,
    pub jumped: bool,
    sneaking: bool,
}

impl Player {
    pub(crate) fn new(position: DVec3, blocks: &mut Reader) -> Self {
        let mut player = Self {
            movement: Movement::default(),
            position,
            velocity: DVec3::ZERO,
            look: Look::default(),
            on_ground: false,
            flying: false,
            carried: DVec3::ZERO,
            grace: 0,
            eager: 0,
            rebound: None,
            idle_bounces: 0,
            depth: 0.0,
            climbing: false,
        };
        player.settle(blocks);
        player
    }

    /// The centre of the feet.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// In m/s.
    pub fn velocity(&self) -> DVec3 {
        self.velocity
    }

    /// Whether any part of the footprint rests on a block or a toy.
    pub fn on_ground(&self) -> bool {
        self.on_ground
    }

    /// Whether the player is in flight.
    pub fn is_flying(&self) -> bool {
        self.flying
    }

    /// The direction of view.
    pub fn look(&self) -> Look {
        self.look
    }

    /// The way of moving.
    pub fn movement(&self) -> Movement {
        self.movement
    }

    /// The point the player sees from.
    pub fn eye(&self) -> DVec3 {
        self.position + DVec3::Y * self.table().eye_height
    }

    /// The player's box.
    pub fn bounds(&self) -> Aabb {
        let MovementTable { width, height, .. } = *self.table();
        let half = DVec3::new(width / 2.0, 0.0, width / 2.0);
        Aabb { min: self.position - half, max: self.position + half.with_y(height) }
    }

    pub(crate) fn table(&self) -> &'static MovementTable {
        self.movement.table()
    }

    pub(crate) fn set_look(&mut self, look: Look) {
        let limit = self.table().pitch_limit;
        self.look = Look { yaw: look.yaw.rem_euclid(360.0), pitch: look.pitch.clamp(-limit, limit) };
    }

    pub(crate) fn set_movement(&mut self, movement: Movement, blocks: &mut Reader) {
        self.movement = movement;
        (self.grace, self.eager, self.rebound) = (0, 0, None);
        self.set_look(self.look);
        self.settle(blocks);
    }

    pub(crate) fn set_flying(&mut self, flying: bool) {
        self.flying = flying;
        (self.grace, self.eager, self.rebound) = (0, 0, None);
    }

    pub(crate) fn teleport(&mut self, position: DVec3, blocks: &mut Reader) {
        (self.position, self.velocity, self.carried) = (position, DVec3::ZERO, DVec3::ZERO);
        (self.grace, self.eager, self.rebound) = (0, 0, None);
        self.settle(blocks);
    }

    /// While they are a ball, the player goes where that does.
    pub(crate) fn ride(&mut self, foot: DVec3, velocity: DVec3, on_ground: bool) {
        (self.position, self.velocity, self.carried, self.on_ground) =
            (foot, velocity, velocity.with_y(0.0), on_ground);
        (self.flying, self.depth, self.rebound) = (false, 0.0, None);
    }

    /// Gets clear of blocks and finds out what is underfoot, after either has changed.
    pub(crate) fn settle(&mut self, blocks: &mut Reader) {
        self.position += blocks.way_out(self.bounds());
        self.on_ground = self.velocity.y <= 0.0 && stands_on_blocks(self.bounds(), blocks);
        self.sound_depth(blocks);
    }

    /// The level way that the controls ask for, of length 1 at most.
    pub(crate) fn heading(&self, input: &Input) -> DVec3 {
        let way = input.way();
        self.look.right() * way.x + self.look.forward() * way.y
    }

    /// Decides on this tick's move.
    pub(crate) fn plan(&mut self, input: &Input, blocks: &mut Reader) -> Stride {
        let heading = self.heading(input);
        let sneaking = input.is_down(Action::Sneak);
        let glide = |velocity: DVec3| Stride {
            displacement: velocity * TICK,
            velocity,
            on_toy: None,
            shoved: false,
            jumped: false,
            sneaking,
        };
        let stride = if self.flying {
            let heading = heading.with_y(input.axis(Action::Jump, Action::Sneak));
            let speed = if input.is_down(Action::Sprint) { FLY_SPRINT } else { FLY };
            let acceleration = self.table().acceleration.max(FLY_ACCELERATION);
            glide(self.velocity.move_towards(heading.clamp_length_max(1.0) * speed, acceleration * TICK))
        } else if self.is_swimming() || self.must_clamber(heading, input, blocks) {
            glide(self.swim(heading, input, blocks))
        } else {
            let footing = self.footing(blocks);
            let level = self.level_velocity(heading, input, &footing);
            let (own, jumped) = self.take_off(input);
            let start =
                if footing.launch > 0.0 && !sneaking { own.max(footing.launch) } else { own + footing.lift };
            let (rise, upward) = fall(start, self.table().gravity);
            let (displacement, velocity) = ((level * TICK).with_y(rise), level.with_y(upward));
            Stride { displacement, velocity, on_toy: None, shoved: false, jumped, sneaking }
        };
        self.carried = stride.velocity.with_y(0.0);
        stride
    }

    fn level_velocity(&self, heading: DVec3, input: &Input, footing: &Footing) -> DVec3 {
        let table = self.table();
        let speed = match (input.is_down(Action::Sneak), input.is_down(Action::Sprint)) {
            (true, _) => table.sneak,
            (false, true) => table.sprint,
            (false, false) => table.walk,
        };
        let speed = if self.is_wading() { speed * swimming::PACE } else { speed };
        let acceleration = match &table.steering {
            _ if self.on_ground => table.acceleration.min(footing.traction),
            Some(steering) if heading == DVec3::ZERO => steering.drag,
            Some(steering) => steering.acceleration,
            None => return self.carried,
        };
        self.velocity.with_y(0.0).move_towards(heading * speed + footing.drift, acceleration * TICK)
    }

    /// The upward speed that this tick starts with, and whether that is a jump. At the bottom of a bounce the
    /// two add up, as on a trampoline. Sneaking soaks a bounce up.
    fn take_off(&mut self, input: &Input) -> (f64, bool) {
        let MovementTable { launch, gravity, .. } = *self.table();
        self.rebound.take_if(|_| input.is_down(Action::Sneak));
        if self.rebound.is_some() && self.velocity.y < 0.0 {
            return (self.velocity.y, false);
        }
        let jumped = self.jumps(input);
        let own = if jumped { launch } else { self.velocity.y };
        let bounced = |Rebound { height, speed }| {
            (own * own + speed * speed + 2.0 * gravity * (height - self.position.y).max(0.0)).sqrt()
        };
        let start = self.rebound.map_or(own, bounced);
        self.idle_bounces =
            if jumped { 0 } else { self.idle_bounces.saturating_add(self.rebound.is_some().into()) };
        self.rebound = None;
        (start, jumped)
    }

    /// Whether a jump starts in this tick. Runs both forgiveness timers.
    fn jumps(&mut self, input: &Input) -> bool {
        let forgiveness = self.table().forgiveness;
        let jumps = (self.on_ground || self.grace > 0) && (input.is_down(Action::Jump) || self.eager > 0);
        let timer = |restart: bool, left: u32| match (jumps, restart) {
            (true, _) => 0,
            (false, true) => forgiveness,
            (false, false) => left.saturating_sub(1),
        };
        self.grace = timer(self.on_ground, self.grace);
        self.eager = timer(input.pressed.contains(Action::Jump), self.eager);
        jumps
    }

    /// Moves along each axis in turn, stopping flush against blocks.
    pub(crate) fn advance(&mut self, mut stride: Stride, blocks: &mut Reader) {
        // A toy that barely lifts the player does not take them off the blocks.
        if stride.shoved
            && (0.0..JOSTLE).contains(&stride.displacement.y)
            && stands_on_blocks(self.bounds(), blocks)
        {
            (stride.displacement.y, stride.velocity.y) = (0.0, 0.0);
        }
        let wanted = stride.displacement;
        if let Some(bounce) = stride.on_toy {
            let bounce = bounce * TIRING.powi(self.idle_bounces.into());
            let landing = Rebound { height: self.position.y, speed: -self.velocity.y * bounce };
            let is_landing = !self.on_ground && !self.flying && landing.speed > LEAST_BOUNCE;
            self.rebound = self.rebound.filter(|_| bounce > 0.0).or(is_landing.then_some(landing));
        }
        self.velocity = stride.velocity;
        // The faster level axis goes first, so that a corner deflects the player the same in every heading.
        let order = if wanted.x.abs() >= wanted.z.abs() { [1, 0, 2] } else { [1, 2, 0] };
        let was_standing = wanted.y <= 0.0 && !self.flying && stands_on_blocks(self.bounds(), blocks);
        for axis in order {
            let mut step = match axis {
                1 => DVec3::Y * blocks.sweep(self.bounds(), axis, wanted.y),
                _ => self.walk(axis, wanted[axis], blocks),
            };
            if axis != 1 {
                let slope = was_standing
                    .then(|| step_down(self.bounds().moved(step), step[axis].abs(), blocks))
                    .flatten();
                step.y += slope.unwrap_or_default();
                if step.y == 0.0 && stride.sneaking && stands_on_blocks(self.bounds(), blocks) {
                    step[axis] = keep_to_ledge(self.bounds(), axis, step[axis], blocks);
                }
            }
            self.position += step;
            if step[axis] != wanted[axis] {
                self.velocity[axis] = 0.0;
            }
        }
        let on_blocks = self.velocity.y <= 0.0 && stands_on_blocks(self.bounds(), blocks);
        if on_blocks {
            if (self.position.y - self.position.y.round()).abs() <= CONTACT
                && !blocks
                    .overlaps(self.bounds().moved(DVec3::Y * (self.position.y.round() - self.position.y)))
            {
                self.position.y = self.position.y.round();
            }
            (self.velocity.y, self.rebound, self.idle_bounces) = (0.0, None, 0);
            self.flying &= !(stride.sneaking && wanted.y < 0.0);
        }
        self.on_ground = on_blocks || (stride.on_toy.is_some() && !stride.jumped);
        self.climbing &= self.velocity.y > 0.0;
        self.sound_depth(blocks);
    }
}

/// The exact rise and final upward speed over one tick of free fall, top speed included.
fn fall(upward: f64, gravity: f64) -> (f64, f64) {
    let accelerating = ((upward + FASTEST_FALL) / gravity).clamp(0.0, TICK);
    let last = (upward - gravity * accelerating).max(-FASTEST_FALL);
    ((upward + last) / 2.0 * accelerating + last * (TICK - accelerating), last)
}

fn stands_on_blocks(bounds: Aabb, blocks: &mut Reader) -> bool {
    blocks.sweep(bounds, 1, -CONTACT) != -CONTACT
}

/// Shortens a level move that would take the last of the footprint off the ground.
fn keep_to_ledge(bounds: Aabb, axis: usize, distance: f64, blocks: &mut Reader) -> f64 {
    if distance == 0.0 {
        return 0.0;
    }
    // Judged with a shorter heel, so that the player stops a toehold before the very edge.
    let mut after = bounds.moved(DVec3::AXES[axis] * distance);
    let heel = if distance > 0.0 { &mut after.min[axis] } else { &mut after.max[axis] };
    *heel += TOEHOLD.copysign(distance);
    let edge = if distance > 0.0 { (*heel + Aabb::FLUSH).floor() } else { (*heel - Aabb::FLUSH).ceil() };
    let past_edge = *heel - edge;
    if stands_on_blocks(after, blocks) {
        return distance;
    }
    let shortened = distance - past_edge;
    if shortened * distance.signum() > Aabb::FLUSH { shortened } else { 0.0 }
}
