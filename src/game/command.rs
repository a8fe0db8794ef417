//! Everything that changes a game other than a tick, and what a game has to tell.

use glam::{DVec3, Vec3};

use super::{Item, Scene, Slot};
use crate::math::{BlockBox, BlockPos, Look};
use crate::physics::TOP_SPEED;
use crate::player::{Actions, Movement};
use crate::toys::{Merge, Toy, ToyId, ToyLimit};
use crate::world::{Block, WORLD};

/// The most blocks in one fill.
const FILL_LIMIT: u64 = 1 << 24;
/// The player and toys can be put this far from the origin along each axis, m: the world and some air.
const PLACE_LIMIT: DVec3 = DVec3::new(1_001_000.0, 100_000.0, 1_001_000.0);

/// A change to the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Starts a new world from a scene and a seed.
    Scene(Scene, u64),
    /// Changes the way of moving.
    Movement(Movement),
    /// Fills a box. The player and toys in the way are moved out.
    Fill(BlockBox, Block),
    /// Puts the centre of the player's feet somewhere, at rest.
    Teleport(DVec3),
    /// Starts or ends a flight.
    Fly(bool),
    /// Turns the player's head, as far as it goes.
    Look(Look),
    /// Puts an item in the player's hand.
    Select(Item),
    /// Turns to a slot of the hotbar.
    Slot(Slot),
    /// Puts an item in a slot of the hotbar.
    Stock(Slot, Item),
    /// Takes up the block in view.
    Pick,
    /// Holds actions down until they are released.
    Hold(Actions),
    /// Lets go of held actions.
    Release(Actions),
    /// Holds actions down for the next tick.
    Tap(Actions),
    /// Adds a toy, centred on a point, with a velocity in m/s.
    Spawn(Toy, DVec3, Vec3),
    /// Sets whether equal fruits merge.
    Merging(bool),
    /// Sets whether resting toys fall asleep.
    Sleeping(bool),
    /// Removes all toys.
    Clear,
}

/// Why a command was refused. The game is then unchanged.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// A number is infinite or not a number.
    #[error("every number must be finite")]
    NotFinite,
    /// An edit reaches outside the world.
    #[error(
        "block {0} is outside the world: x and z run from {min_x} to {max_x}, and y from {min_y} to {max_y}",
        min_x = WORLD.min().0.x, max_x = WORLD.max().0.x, min_y = WORLD.min().0.y, max_y = WORLD.max().0.y
    )]
    OutsideWorld(BlockPos),
    /// A fill has too many blocks.
    #[error("that is {0} blocks, and the limit for one fill is {FILL_LIMIT}")]
    TooManyBlocks(u64),
    /// A place is too far outside the world.
    #[error("that is too far outside the world: the limit is ±{} for x and z, and ±{} for y", PLACE_LIMIT.x, PLACE_LIMIT.y)]
    TooFar,
    /// A toy would be too fast.
    #[error("that is {0} m/s, and the limit for a toy's speed is {TOP_SPEED}")]
    TooFast(f64),
    /// There are too many toys.
    #[error(transparent)]
    TooManyToys(#[from] ToyLimit),
}

/// Something that happened in a tick or a command.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A new world has replaced the old one.
    NewWorld,
    /// The blocks in a box may have changed.
    BlocksChanged(BlockBox),
    /// The player has left the ground by jumping.
    Jumped,
    /// The player is somewhere else, without having moved there.
    Teleported,
    /// A toy has been added.
    Spawned(ToyId),
    /// Two fruits have merged.
    Merged(Merge),
    /// Something that the player tried by hand has hit a limit.
    Refused(CommandError),
}

impl Command {
    /// Checks all that can be checked without a game.
    pub fn check(&self) -> Result<(), CommandError> {
        match *self {
            Self::Fill(region, _) => {
                match [region.min(), region.max()].into_iter().find(|&end| !WORLD.contains(end)) {
                    Some(outside) => Err(CommandError::OutsideWorld(outside)),
                    None if region.volume() > FILL_LIMIT => Err(CommandError::TooManyBlocks(region.volume())),
                    None => Ok(()),
                }
            }
            Self::Teleport(place) => check_place(place),
            Self::Look(look) if !(look.yaw.is_finite() && look.pitch.is_finite()) => {
                Err(CommandError::NotFinite)
            }
            Self::Spawn(_, place, velocity) => match velocity.as_dvec3().length() {
                speed if speed.is_nan() => Err(CommandError::NotFinite),
                speed if speed as f32 > TOP_SPEED => Err(CommandError::TooFast(speed)),
                _ => check_place(place),
            },
            _ => Ok(()),
        }
    }
}

fn check_place(place: DVec3) -> Result<(), CommandError> {
    if !place.is_finite() {
        Err(CommandError::NotFinite)
    } else if place.abs().cmpgt(PLACE_LIMIT).any() {
        Err(CommandError::TooFar)
    } else {
        Ok(())
    }
}
