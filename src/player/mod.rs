//! The player's body: an upright box that walks, jumps, climbs, swims and flies.
//!
//! A tick has two halves, so that toys can push back in between. [`Player::plan`] turns input into a [`Stride`], and
//! [`Player::advance`] carries a stride out against the blocks.

mod collision;
mod footing;
mod input;
mod jumping;
mod ladders;
mod movement;
mod stepping;
mod stride;
mod swimming;

use glam::DVec3;
use serde::{Deserialize, Serialize};

pub use input::{Action, Actions, Input, Stick};
use jumping::Rebound;
#[cfg(feature = "client")]
pub(crate) use movement::FLY;
pub use movement::Movement;
use movement::MovementTable;
pub(crate) use stride::Stride;

use crate::math::{Aabb, Look};
use crate::world::{Hull, Reader};

/// The player's body.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    movement: Movement,
    position: DVec3,
    velocity: DVec3,
    look: Look,
    on_ground: bool,
    flying: bool,
    /// The level velocity that was last planned. Without steering it holds in the air, even against a wall.
    carried: DVec3,
    /// The ticks left in which a jump is still allowed after leaving the ground.
    #[serde(rename = "grace")]
    coyote_time: u32,
    /// The ticks left in which an early press of jump will still be honoured.
    #[serde(rename = "eager")]
    jump_buffer: u32,
    /// The bounce that is to come, while the player sinks into a bouncy toy.
    rebound: Option<Rebound>,
    /// The number of bounces since the player last jumped or stood on blocks.
    #[serde(default)]
    idle_bounces: u8,
    /// How far up the player the water comes, in metres.
    #[serde(default)]
    depth: f64,
    /// Whether the player is on the way up out of water, which then has no hold on them.
    #[serde(default)]
    climbing: bool,
    /// The velocity of what the player last stood on. They keep it in the air, and steer relative to it.
    #[serde(default)]
    floor_velocity: DVec3,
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
            coyote_time: 0,
            jump_buffer: 0,
            rebound: None,
            idle_bounces: 0,
            depth: 0.0,
            climbing: false,
            floor_velocity: DVec3::ZERO,
        };
        player.settle(blocks);
        player
    }

    /// The centre of the feet.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The velocity, in m/s.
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

    /// The point that the player sees from.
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
        self.look = self.nearest_look(look);
    }

    /// Wraps a look's yaw, and limits its pitch to what the player's way of moving allows.
    pub(crate) fn nearest_look(&self, look: Look) -> Look {
        let limit = self.table().pitch_limit;
        Look { yaw: look.yaw.rem_euclid(360.0), pitch: look.pitch.clamp(-limit, limit) }
    }

    pub(crate) fn set_movement(&mut self, movement: Movement, blocks: &mut Reader) {
        self.movement = movement;
        self.forget_jump();
        self.set_look(self.look);
        self.settle(blocks);
    }

    pub(crate) fn set_flying(&mut self, flying: bool) {
        self.flying = flying;
        self.forget_jump();
    }

    pub(crate) fn teleport(&mut self, position: DVec3, blocks: &mut Reader) {
        self.position = position;
        self.velocity = DVec3::ZERO;
        self.carried = DVec3::ZERO;
        self.floor_velocity = DVec3::ZERO;
        self.forget_jump();
        self.settle(blocks);
    }

    /// Moves the box along an axis at once, as far as the blocks allow. This gets it onto or out of a prop.
    pub(crate) fn shift(&mut self, axis: usize, distance: f64, blocks: &mut Reader) {
        self.position[axis] += blocks.sweep(self.bounds(), axis, distance);
    }

    /// Puts the box where the player's ball or seat is, or where they get out of a seat.
    pub(crate) fn ride(&mut self, foot: DVec3, velocity: DVec3, on_ground: bool) {
        *self = Self {
            position: foot,
            velocity,
            on_ground,
            flying: false,
            carried: velocity.with_y(0.0),
            rebound: None,
            depth: 0.0,
            floor_velocity: DVec3::ZERO,
            ..*self
        };
    }

    /// Gets clear of blocks and finds out what is underfoot, after the box or the blocks have changed.
    pub(crate) fn settle(&mut self, blocks: &mut Reader) {
        self.position += blocks.way_out(self.bounds(), Hull::Walker);
        self.on_ground = self.velocity.y <= 0.0 && self.is_on_blocks(blocks);
        self.measure_depth(blocks);
    }
}
