//! What a game tells its front end about a tick or a command.

use glam::{DVec3, Vec3A};

use super::CommandError;
use crate::math::{BlockBox, BlockPos, TICK};
use crate::physics::{JointId, JointKind};
use crate::toys::{Merge, ToyId};
use crate::world::{Block, Reader};

/// Whatever falls into water faster than this makes a splash, in m/s.
const SPLASH_SPEED: f32 = 2.0;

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
    /// The player or a channel has opened or closed a door, a trapdoor or a gate. The block is as it now is. Of the
    /// doors that a channel swings, only a few are reported.
    Swung(BlockPos, Block),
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
    /// The player has poked a toy.
    Poked(ToyId),
    /// A shower had room for only this many of its hundred toys.
    ShowerCutShort(usize),
    /// Two fruits have merged.
    Merged(Merge),
    /// The player has crossed a finish line.
    Finished,
    /// A prize has gone down the chute of a crane.
    Won(ToyId),
    /// There has been a blast.
    Blasted(Blast),
    /// A prop has lost a block, which was at this place and of this size in metres.
    Chipped(DVec3, Block, f32),
    /// The wand has loosened or settled something, by a block at this place.
    Wanded(DVec3, Block),
    /// A soft prop has been cut at this place.
    Cut(DVec3),
    /// A soft prop has torn at this place.
    Torn(DVec3),
    /// A joint or an attachment has been made.
    Joined(JointId),
    /// A joint of this kind has been removed from this place.
    Unjoined(JointKind, DVec3),
    /// A joint's tool has marked its first point.
    Marked(DVec3),
    /// The player has sat down, or has got up.
    Seated(bool),
    /// An undo found nothing to do.
    NothingToUndo,
    /// A redo found nothing to do.
    NothingToRedo,
    /// A lever, a button or a plate at this place has gone on or off.
    Switched(BlockPos, bool),
    /// The game is at another moment of its timeline. Any toy may have come or gone, and its id may be given out again.
    Rewound,
    /// Something that the player tried by hand was refused.
    Refused(CommandError),
    /// The level or the current of the water in a box may have changed, without an edit.
    WaterMoved(BlockBox),
    /// The player's ball has reached the checkpoint of a course that has this number, counted from 1.
    Checkpoint(usize),
    /// The player's ball has fallen off a course, and has been put back on its last checkpoint.
    Fell,
}

/// An explosion.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blast {
    /// Its centre.
    pub centre: DVec3,
    /// The radius of its crater, in metres.
    pub radius: f64,
}

/// A fall into water.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Splash {
    /// The point of the surface where it happened.
    pub position: DVec3,
    /// Roughly the radius of what fell, in metres.
    pub size: f32,
    /// The downward speed of what fell, in m/s.
    pub speed: f32,
}

impl Splash {
    /// The splash of something that has just `moved` to a position, if that took it down into water.
    #[inline]
    pub(super) fn of_move(position: DVec3, moved: Vec3A, size: f32, blocks: &mut Reader) -> Option<Self> {
        let speed = Some(-moved.y / TICK as f32).filter(|&speed| speed > SPLASH_SPEED)?;
        let (surface, before) = (blocks.water_over(position)?, position - moved.as_dvec3());
        let has_entered = blocks.water_over(before).is_none()
            && !blocks.wetness(BlockPos::containing(position)).is_falling();
        has_entered.then(|| Self { position: position.with_y(surface.max(before.y.floor())), size, speed })
    }
}
