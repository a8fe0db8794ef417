//! The reasons for which a command is refused.

use super::check::PLACE_LIMIT;
use crate::game::editing::BLAST_RADII;
use crate::game::machines::crane::{CABINET, CRANE_LIMIT};
use crate::game::machines::fruit_box::{BOX_LIMIT, BoxKind};
use crate::game::player_state::LONGEST_REACH;
use crate::game::sandbox::{Day, SHOWER_RADIUS, SLOWEST};
use crate::math::BlockPos;
use crate::physics::{JointId, JointKind, LONGEST_JOINT, TOP_SPEED};
use crate::task::Stopped;
use crate::toys::{SettingError, ToyId, ToyLimit};
use crate::world::{Channel, EDIT_LIMIT, MOST_TAPS, MOST_TILES, ModelLimit, WORLD};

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
    /// The box of an edit has too many blocks.
    #[error("that is {0} blocks in its box, and the limit for one edit is {EDIT_LIMIT}")]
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
    /// There are too many toys, or a prop would be beyond a limit.
    #[error(transparent)]
    TooManyToys(#[from] ToyLimit),
    /// No jelly, plush or prop has that number.
    #[error("there is no jelly or plush with the id {}, nor any prop; `show toys` lists them", .0.number())]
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
    /// The player is a ball, in a seat, or at a machine.
    #[error("that takes a walker with free hands")]
    NoHands,
    /// The walker would not fit where the ball is.
    #[error("no room to stand up here: roll out into the open first")]
    NoRoomToStand,
    /// A door, a trapdoor or a gate would crush the player or a toy.
    #[error("it cannot swing: you or a toy would have no room")]
    NoRoomToSwing,
    /// Time cannot be slowed by that much.
    #[error("time can be slowed from 1 to {SLOWEST} times, not {0}")]
    NoSuchSlowdown(u8),
    /// The command is for a machine, and the player is not at one.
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
    /// The player is outside the world, where no home can be.
    #[error("home must be inside the world, and the player is outside it")]
    HomeOutsideWorld,
    /// The command is for a prop, and the toy is none.
    #[error("toy {} is not a prop", .0.number())]
    NotAProp(ToyId),
    /// Only a prop whose blocks are of full size can become blocks again.
    #[error("this prop is scaled to {0}, and only one at scale 1 can settle")]
    Scaled(f32),
    /// A block, or the edge of the world, is where a prop would settle.
    #[error("no room to settle: block {0} is taken")]
    NoRoomToSettle(BlockPos),
    /// The wand points at the land itself.
    #[error("the wand takes what has been built, or a tree; select a box to loosen the land")]
    NothingToLoosen,
    /// A blast would be too small or too large.
    #[error("the radius of a blast must be from {least} to {most}, not {0}", least = BLAST_RADII.start(), most = BLAST_RADII.end())]
    NoSuchBlast(f64),
    /// A prop is too large for a shower of it.
    #[error("a shower takes props of up to {} m from corner to corner; make its scale smaller", 2.0 * SHOWER_RADIUS)]
    TooLargeToShower,
    /// Only the squish of a prop can be tuned.
    #[error("a prop keeps its {0}, and only its squish can be tuned")]
    NotTunable(&'static str),
    /// The command is for a soft prop, and the toy is none.
    #[error("toy {} is not a soft prop: only a prop that has a squish can be cut", .0.number())]
    NotASoftProp(ToyId),
    /// A cut would part no two blocks.
    #[error("there is nothing to cut there: a cut goes between two solid blocks")]
    NothingToCut,
    /// A direction has no length.
    #[error("a direction cannot be 0 0 0")]
    NoDirection,
    /// A soft prop cannot be turned in the hand.
    #[error("a soft prop hangs from the hand, and cannot be turned")]
    TooLimp,
    /// No joint has that number.
    #[error("there is no joint with the id {}; `show joints` lists them", .0.number())]
    NoJoint(JointId),
    /// The command is for the joint in view, and there is none.
    #[error("there is no joint in view: aim at one")]
    NoJointInView,
    /// Both ends of a joint would be on the same thing.
    #[error("a joint needs two different things: two toys, or a toy and the world")]
    NothingToJoin,
    /// An attachment would not be on just one toy.
    #[error("that goes on a toy: loosen the blocks with the wand first")]
    NothingToAttachTo,
    /// A joint's points are too far apart, or one is too far from its toy.
    #[error("a joint reaches at most {LONGEST_JOINT} m, from end to end and from its toy")]
    JointTooLong,
    /// The settings are for another kind of joint than this one is.
    #[error("joint {} is a {}, and those are not its settings", .0.number(), .1.name())]
    OtherKindOfJoint(JointId, JointKind),
    /// There is no such seat, or none is near.
    #[error("there is no seat there: `attach` one to a toy, and go near it")]
    NoSeat,
    /// A door, a trapdoor or a gate that follows a channel cannot be swung by hand.
    #[error("it opens only while the {} channel is on", .0.name())]
    WorkedByChannel(Channel),
    /// The player has stopped a long command.
    #[error("{}", crate::task::Stopped)]
    Stopped,
    /// Water has spread as far as it may.
    #[error(
        "water has spread over {MOST_TILES} cubes of 8 blocks a side, which is the limit, and goes no farther"
    )]
    TooMuchWater,
    /// The world has as many spouts and drains as work.
    #[error("at most {MOST_TAPS} spouts and drains work in one world, and any more stay idle")]
    TooManyTaps,
}

impl From<Stopped> for CommandError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}
