//! Commands: everything that changes a game, other than a tick.

mod check;
mod dispatch;
mod error;

use glam::{DVec3, IVec3, Vec3};
use serde::{Deserialize, Deserializer, Serialize, de};

pub use error::CommandError;

use super::{Blueprint, BoxLayout, Form, Item, Scene, Slot, Stand};
use crate::math::{BlockBox, BlockPos, Look};
use crate::physics::{JointId, JointSettings};
use crate::player::{Actions, Movement};
use crate::toys::{Changes, Joining, SettingError, Toy, ToyId};
use crate::world::{Block, Channel, Figure, Model};

/// One of the world's three axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Axis {
    /// The axis that runs east and west.
    X,
    /// The axis that runs up and down.
    Y,
    /// The axis that runs south and north.
    Z,
}

/// A change to the game. It holds all that it needs, so it can be serialised and carried out later or elsewhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Puts a box of the world on the clipboard, with its toys and their joints.
    Copy(BlockBox),
    /// Puts a model on the clipboard.
    SetClipboard(Model),
    /// Turns the clipboard by some quarter turns, clockwise as seen from above.
    Turn(u8),
    /// Flips the clipboard along an axis.
    Mirror(Axis),
    /// Puts what is on the clipboard in the world, with the lowest corner of its box at a place.
    Paste(BlockPos),
    /// Puts a model's blocks in the world, with the lowest corner of its box at a place.
    Place(Model, BlockPos),
    /// Takes back the last edit or spawn, if there is one.
    Undo,
    /// Does again what was last undone, if nothing has been edited or spawned since.
    Redo,
    /// Puts the centre of the player's feet somewhere, at rest.
    Teleport(DVec3),
    /// Starts or ends a flight.
    Fly(bool),
    /// Turns the player's head, as far as it goes. A tick's [`Input`](crate::Input) can do the same.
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
    /// Adds a toy, centred on a point, with a velocity in m/s. A prop that is not ready-made gets the clipboard's blocks.
    Spawn(Toy, DVec3, Vec3),
    /// Changes settings of a jelly or a plush that is in the world, or the squish of a prop.
    Tune(ToyId, #[serde(deserialize_with = "read_changes")] Changes),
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
    /// Starts using the machine in view, or else the nearest.
    Use,
    /// Gets out of the seat, or stops using the machine and leaves its game as it is.
    Leave,
    /// Moves the dropper or the claw to an X, and perhaps a Z, from the machine's inner corner.
    Aim(f64, Option<f64>),
    /// Lets the held fruit go, or sends the claw down. It does nothing until the machine is ready.
    Drop,
    /// Empties the fruit box and starts a new game in it, or fills the crane afresh. Away from a machine, it puts
    /// the player on the start of the world's course as a ball.
    Restart,
    /// Takes hold of a toy, or else of the one in view, at the point that is looked at.
    Grab(Option<ToyId>),
    /// Lets go of any toy in hand.
    LetGo,
    /// Holds the toy in hand as near to a distance from the eye, in metres, as it can be.
    Reach(f64),
    /// Throws the toy in hand where the player looks, at a speed in m/s.
    Throw(f64),
    /// Pins a toy where it is. With no id, the toy is the one in hand, or else the one in view.
    Pin(Option<ToyId>),
    /// Takes out a toy's pin. With no id, the toy is the one in hand, or else the one in view.
    Unpin(Option<ToyId>),
    /// Takes out every pin.
    UnpinAll,
    /// Removes a toy. With no id, the toy is the one in hand, or else the one in view.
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
    /// Within a box, remakes whatever is of the first block's material in that of the second. Each block keeps its
    /// shape and its settings, if the new material can have them.
    ReplaceMaterial(BlockBox, Block, Block),
    /// Moves the blocks of a box by an offset, and leaves air behind. As in a paste, the box's air is left out.
    Move(BlockBox, IVec3),
    /// Lays a number of copies of a box's blocks beside it, along an axis. A negative number goes the other way.
    Stack(BlockBox, Axis, i32),
    /// Takes the player to the spawn point.
    Home,
    /// Moves the spawn point to where the player is.
    SetHome,
    /// Takes a box's blocks out of the world. Each piece that hangs together by faces becomes a prop, where it was.
    Loosen(BlockBox),
    /// Turns a prop back into blocks. With no id, the prop is the one in hand, or else the one in view.
    Settle(Option<ToyId>),
    /// Sets a toy's velocity in m/s, and perhaps its spin in rad/s.
    Push(ToyId, Vec3, Option<Vec3>),
    /// Turns the prop in hand by some degrees to the right, and tips it by some degrees away from the player.
    Twist(f64, f64),
    /// Sets off a blast at a point, with a radius from 1 to 16 m.
    Blast(DVec3, f64),
    /// Sets whether hard hits knock blocks off props.
    Breaking(bool),
    /// Sets whether a piece that an edit cuts off from all else becomes a prop.
    Collapse(bool),
    /// Does what [`Self::Loosen`] does, and gives the props a squish from 0 to 1.
    LoosenSoft(BlockBox, f32),
    /// Loosens the build or the tree that a block is part of, as the wand does, and gives it a squish from 0 to 1.
    LoosenBuild(BlockPos, f32),
    /// Cuts a soft prop near a point, along the layer of its blocks that is most nearly square to a direction.
    Cut(ToyId, DVec3, DVec3),
    /// Makes a joint or an attachment.
    Join(Joining),
    /// Removes a joint or an attachment, or else the one in view.
    Unjoin(Option<JointId>),
    /// Gives a joint other settings, which must be of its own kind.
    TuneJoint(JointId, JointSettings),
    /// Sits the player in a seat, or else in the one in view, or else in the nearest.
    Sit(Option<JointId>),
    /// Puts a blueprint on the clipboard.
    SetBlueprint(Blueprint),
    /// Puts a blueprint's blocks, toys and joints in the world, with the lowest corner of its box at a place.
    PlaceBlueprint(Blueprint, BlockPos),
    /// Turns a channel on as one more lever would, or takes that back. It stays on while any switch keeps it so.
    Channel(Channel, bool),
    /// Sets whether water flows. Still water stays still until an edit in or beside it wakes it.
    Flowing(bool),
}

impl Command {
    /// Whether the command must wait for any long command. Those that edit blocks or joints, copy, undo or redo do.
    pub(crate) fn is_building(&self) -> bool {
        use Command::*;
        let edits_blocks = matches!(
            self,
            Fill(..)
                | Draw(..)
                | Replace(..)
                | ReplaceMaterial(..)
                | Move(..)
                | Stack(..)
                | Paste(_)
                | Place(..)
                | PlaceBlueprint(..)
                | Scene(..)
                | Loosen(_)
                | LoosenSoft(..)
                | LoosenBuild(..)
                | Cut(..)
                | Join(_)
                | Unjoin(_)
                | Settle(_)
                | Blast(..)
        );
        let fills_clipboard =
            matches!(self, Copy(_) | SetClipboard(_) | SetBlueprint(_) | Turn(_) | Mirror(_));
        edits_blocks || fills_clipboard || matches!(self, Undo | Redo) || self.machine_site().is_some()
    }
}

/// Reads the changes of a [`Command::Tune`]. Each must name a setting of some toy that can be tuned.
fn read_changes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Changes, D::Error> {
    let tunable = Toy::tunable();
    let names = || tunable.iter().flat_map(Toy::settings).map(|(setting, _)| setting.name);
    let look_up = |(name, value): (String, f32)| match names().find(|&known| known == name) {
        Some(known) => Ok((known, value)),
        None => Err(de::Error::custom(SettingError::Unknown(name))),
    };
    Vec::deserialize(deserializer)?.into_iter().map(look_up).collect()
}
