//! Everything that changes a game other than a tick, and what a game has to tell.

use glam::{DVec3, Vec3};

use super::crane::{CABINET, CRANE_LIMIT};
use super::fruit_box::BOX_LIMIT;
use super::grip::LONGEST_REACH;
use super::toy_clock::SLOWEST;
use super::{BoxKind, BoxLayout, Crane, Day, Form, Item, Scene, Slot, Stand};
use crate::math::{BlockBox, BlockPos, Look};
use crate::physics::TOP_SPEED;
use crate::player::{Actions, Movement};
use crate::toys::{Changes, Merge, SettingError, Toy, ToyId, ToyLimit};
use crate::world::{Block, EDIT_LIMIT, Figure, Model, ModelLimit, WORLD};

/// The player and toys can be put this far from the origin along each axis, m: the world and some air.
const PLACE_LIMIT: DVec3 = DVec3::new(1_001_000.0, 100_000.0, 1_001_000.0);

/// One of the world's three axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// East and west.
    X,
    /// Up and down.
    Y,
    /// South and north.
    Z,
}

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
    /// Draws a figure in one block.
    Draw(Figure, Block),
    /// Within a box, replaces each of the first block with the second.
    Replace(BlockBox, Block, Block),
    /// Puts a box of the world on the clipboard.
    Copy(BlockBox),
    /// Puts a model on the clipboard.
    SetClipboard(Model),
    /// Turns the clipboard by some quarter turns, clockwise as seen from above.
    Turn(u8),
    /// Flips the clipboard along an axis.
    Mirror(Axis),
    /// Puts the clipboard's blocks in the world, with the lowest corner of its box at a place.
    Paste(BlockPos),
    /// The same for a model.
    Place(Model, BlockPos),
    /// Takes back the last edit or spawn, if there is one.
    Undo,
    /// Does again what was last undone, if nothing has been edited or spawned since.
    Redo,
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
    /// Takes up the block or the kind of toy in view.
    Pick,
    /// Holds actions down until they are released.
    Hold(Actions),
    /// Lets go of held actions.
    Release(Actions),
    /// Holds actions down for the next tick.
    Tap(Actions),
    /// Adds a toy, centred on a point, with a velocity in m/s.
    Spawn(Toy, DVec3, Vec3),
    /// Changes settings of a jelly or a plush that is in the world.
    Tune(ToyId, Changes),
    /// Sets whether equal fruits merge.
    Merging(bool),
    /// Sets whether resting toys fall asleep.
    Sleeping(bool),
    /// Sets the hour of the day, from 0 to 24.
    Time(f64),
    /// Sets whether day and night follow each other.
    Cycle(bool),
    /// Removes all toys. Each fruit box starts a new game, and each crane stands empty until it is next used.
    Clear,
    /// Builds a fruit box, over whatever blocks are there.
    BuildFruitBox(BoxLayout),
    /// Builds a crane full of plushes, over whatever blocks are there.
    BuildCrane(Stand),
    /// Starts using the fruit box or the crane in view, or else the nearest.
    Use,
    /// Walks away from it, leaving its game as it is.
    Leave,
    /// Moves the dropper or the claw to an X, and perhaps a Z, from the machine's inner corner.
    Aim(f64, Option<f64>),
    /// Lets the held fruit go, or sends the claw down. It does nothing until the machine is ready.
    Drop,
    /// Empties the fruit box and starts a new game in it, or fills the crane afresh.
    Restart,
    /// Takes hold of a toy, or else of the one in view, at the point that is looked at.
    Grab(Option<ToyId>),
    /// Lets go of any toy in hand.
    LetGo,
    /// Holds the toy in hand as near to a distance from the eye as it can be, m.
    Reach(f64),
    /// Throws the toy in hand where the player looks, m/s.
    Throw(f64),
    /// Pins a toy where it is. Here and below, with no id it is the one in hand or else in view.
    Pin(Option<ToyId>),
    /// Takes out a toy's pin.
    Unpin(Option<ToyId>),
    /// Takes out every pin.
    UnpinAll,
    /// Removes a toy.
    Delete(Option<ToyId>),
    /// Drops a hundred of a toy, or else of small fruits, where the player looks.
    Shower(Option<Toy>),
    /// Stops the toys' time, or lets it go on.
    Pause(bool),
    /// Pauses the toys' time after so many more of its ticks.
    Step(u32),
    /// Makes the toys' time run so many times slower, from 1 to 32.
    Slow(u8),
    /// Turns the player into a ball, or back.
    Become(Form),
}

/// Why a command was refused. The game is then unchanged.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// A number is infinite or not a number.
    #[error("every number must be finite")]
    NotFinite,
    /// An hour is not in the day.
    #[error("the hour must be from 0 to {hours}, not {0}", hours = Day::HOURS)]
    NoSuchHour(f64),
    /// An edit reaches outside the world.
    #[error(
        "block {0} is outside the world: x and z run from {min_x} to {max_x}, and y from {min_y} to {max_y}",
        min_x = WORLD.min().0.x, max_x = WORLD.max().0.x, min_y = WORLD.min().0.y, max_y = WORLD.max().0.y
    )]
    OutsideWorld(BlockPos),
    /// A fill has too many blocks.
    #[error("that is {0} blocks, and the limit for one edit is {EDIT_LIMIT}")]
    TooManyBlocks(u64),
    /// A copy is too large.
    #[error(transparent)]
    TooLarge(#[from] ModelLimit),
    /// The clipboard is empty.
    #[error("nothing has been copied: `copy` a box or `import` a file first")]
    NothingCopied,
    /// A place is too far outside the world.
    #[error("that is too far outside the world: the limit is ±{} for x and z, and ±{} for y", PLACE_LIMIT.x, PLACE_LIMIT.y)]
    TooFar,
    /// A toy would be too fast.
    #[error("that is {0} m/s, and the limit for a toy's speed is {TOP_SPEED}")]
    TooFast(f64),
    /// There are too many toys.
    #[error(transparent)]
    TooManyToys(#[from] ToyLimit),
    /// No jelly or plush has that number.
    #[error("there is no jelly or plush with the id {}; `show toys` lists them", .0.number())]
    NoSoftBody(ToyId),
    /// A setting was refused.
    #[error(transparent)]
    Setting(#[from] SettingError),
    /// There are too many fruit boxes.
    #[error("a world holds at most {BOX_LIMIT} fruit boxes")]
    TooManyBoxes,
    /// Something is in the way of a new fruit box.
    #[error("no room: this box needs a clear space {wide} wide, {deep} deep and {high} high", wide = .0.inside().x + 2, deep = .0.inside().z + 2, high = .0.inside().y + 1)]
    NoRoom(BoxKind),
    /// There are too many cranes.
    #[error("a world holds at most {CRANE_LIMIT} cranes")]
    TooManyCranes,
    /// Something is in the way of a new crane.
    #[error("no room: a crane needs a clear space {wide} wide, {deep} deep and {high} high", wide = CABINET.x + 2, deep = CABINET.z + 2, high = CABINET.y + 3)]
    NoRoomForCrane,
    /// No toy has that number.
    #[error("there is no toy with the id {}; `show toys` lists them", .0.number())]
    NoToy(ToyId),
    /// The command is for the toy in view, and there is none.
    #[error("there is no toy in view: aim at one")]
    NoToyInView,
    /// The toy is too far off to grab.
    #[error("that toy is out of reach: the limit is {LONGEST_REACH} m")]
    OutOfReach,
    /// The command is for the toy in hand, and there is none.
    #[error("no toy is in hand: `grab` one first")]
    EmptyHanded,
    /// The player is a ball, or at a machine.
    #[error("that takes a walker with free hands")]
    NoHands,
    /// The walker would not fit where the ball is.
    #[error("no room to stand up here: roll out into the open first")]
    NoRoomToStand,
    /// Time cannot be slowed by that much.
    #[error("time can be slowed from 1 to {SLOWEST} times, not {0}")]
    NoSuchSlowdown(u8),
    /// The command is for a fruit box or a crane, and the player is not at one.
    #[error(
        "the player is not at a fruit box or a crane: walk up to one and `use` it, or start `scene fruit-box`"
    )]
    NoMachine,
    /// The player has tried to remove a block of a machine by hand, without sneaking.
    #[error("that is part of a machine: sneak to take it apart")]
    PartOfMachine,
    /// The fruit box cannot start again.
    #[error("this box is broken: put its blocks back, or place a new one")]
    BoxBroken,
}

/// Something that happened in a tick or a command.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A new world has replaced the old one.
    NewWorld,
    /// The blocks in a box may have changed.
    BlocksChanged(BlockBox),
    /// The player has placed a block by hand.
    Placed(BlockPos, Block),
    /// The player has removed a block by hand.
    Broke(BlockPos, Block),
    /// The player or a toy has fallen into water.
    Splashed(Splash),
    /// The player has left the ground by jumping.
    Jumped,
    /// The player is somewhere else, without having moved there.
    Teleported,
    /// A toy has been added.
    Spawned(ToyId),
    /// The player has tossed a new toy, or thrown the one in hand.
    Tossed,
    /// Two fruits have merged.
    Merged(Merge),
    /// The player has crossed a finish line.
    Finished,
    /// A plush has gone down the chute of a crane.
    Won(ToyId),
    /// An undo found nothing to do.
    NothingToUndo,
    /// A redo found nothing to do.
    NothingToRedo,
    /// Something that the player tried by hand has hit a limit.
    Refused(CommandError),
}

/// A fall into water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Splash {
    /// On the surface.
    pub position: DVec3,
    /// About the radius of what fell, m.
    pub size: f32,
    /// Downwards, m/s.
    pub speed: f32,
}

impl Command {
    /// Checks all that can be checked without a game.
    pub fn check(&self) -> Result<(), CommandError> {
        match *self {
            Self::Fill(region, _)
            | Self::Replace(region, ..)
            | Self::Copy(region)
            | Self::Draw(Figure::Hollow(region) | Figure::Ball(region), _) => {
                check_inside(region)?;
                if region.volume() > EDIT_LIMIT {
                    Err(CommandError::TooManyBlocks(region.volume()))
                } else {
                    Ok(())
                }
            }
            Self::Draw(line, _) => check_inside(line.extent()),
            Self::Place(ref model, corner) => check_inside(model.placed_at(corner)),
            Self::Paste(corner) => check_inside(corner.into()),
            Self::BuildFruitBox(layout) => Self::Fill(layout.blocks(), Block::AIR).check(),
            Self::Aim(x, z) if !(x.is_finite() && z.is_none_or(f64::is_finite)) => {
                Err(CommandError::NotFinite)
            }
            Self::Time(hour) if !(0.0..=Day::HOURS).contains(&hour) => Err(CommandError::NoSuchHour(hour)),
            Self::BuildCrane(stand) => Self::Fill(Crane::blocks_at(stand), Block::AIR).check(),
            Self::Reach(number) | Self::Throw(number) if !number.is_finite() => Err(CommandError::NotFinite),
            Self::Throw(speed) if speed.abs() > TOP_SPEED.into() => Err(CommandError::TooFast(speed.abs())),
            Self::Slow(slowdown) if !(1..=SLOWEST).contains(&slowdown) => {
                Err(CommandError::NoSuchSlowdown(slowdown))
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

fn check_inside(region: BlockBox) -> Result<(), CommandError> {
    let outside = [region.min(), region.max()].into_iter().find(|&end| !WORLD.contains(end));
    outside.map_or(Ok(()), |outside| Err(CommandError::OutsideWorld(outside)))
}
