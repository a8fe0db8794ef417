//! The life cycle that every machine follows, as two traits. Each kind of machine implements both in its own folder.
//!
//! | stage | what is called |
//! |---|---|
//! | build | [`Design::parts`], then [`Design::start`] |
//! | aim, drop, restart | [`Rules::steer`], [`Rules::take_turn`], [`Rules::restart`] |
//! | tick | [`Rules::move_parts`], the toys' step, [`Rules::react`], [`Rules::take_merges`], [`Rules::judge`] |
//! | inspect | [`Rules::break_down`], once an edit has changed one of its solid parts |
//! | undo | [`Rules::toys_in_play`], [`Rules::forget`], [`Rules::admit`], [`Rules::release_toys`] |

use std::collections::BTreeSet;

use glam::{DVec2, IVec3};

use super::{Machine, MachineSite, Stand};
use crate::game::{Command, CommandError, Event, Item};
use crate::math::{BlockBox, Random};
use crate::physics::KinematicSphere;
use crate::toys::{Merge, ToyId, ToyLimit, Toys};
use crate::world::{Block, World};

/// What all machines of one kind have in common: their name, their blocks, and how one is built.
pub(crate) trait Design {
    /// The kind's name in commands.
    fn name(&self) -> &'static str;

    /// The item that builds one by hand.
    fn item(&self) -> Item;

    /// The command that builds one.
    fn build_command(&self, stand: Stand) -> Command;

    /// The box round the whole machine: its walls, its base and the air within.
    fn blocks(&self, stand: Stand) -> BlockBox;

    /// The fills that build it. A later fill overwrites an earlier one.
    fn parts(&self, stand: Stand) -> Vec<(BlockBox, Block)>;

    /// The block in the middle of its lowest front edge, in its own coordinates. That block goes where the player
    /// points when they build by hand.
    fn front(&self) -> IVec3;

    /// Refuses another machine if the world has `built` of them already and that is the limit.
    fn check_count(&self, built: usize) -> Result<(), CommandError>;

    /// Refuses a machine whose first toys the world has no room for.
    fn check_toy_limits(&self, _toys: &Toys) -> Result<(), ToyLimit> {
        Ok(())
    }

    /// The error for a machine that something is in the way of.
    fn no_room(&self) -> CommandError;

    /// Whether the world remembers the highest score of any machine of this kind.
    fn keeps_best_score(&self) -> bool {
        false
    }

    /// Makes the machine for blocks that have just been built.
    fn start(&self, stand: Stand, random: Random, toys: &Toys) -> Machine;
}

/// The game that one machine runs. Its blocks and its toys are ordinary ones, and it only keeps the rules.
pub(crate) trait Rules {
    /// Its kind, and where it stands.
    fn site(&self) -> MachineSite;

    /// The score of the game in it.
    fn score(&self) -> u64;

    /// Whether the game in it has been rewound, and so sets no best score. A new game starts without the mark.
    fn is_rewound(&self) -> bool {
        false
    }

    /// Sets that mark. A kind that keeps a best score must hold it, and leave it out of what is serialised.
    fn set_rewound(&mut self, _is_rewound: bool) {}

    /// Whether the game in it has ended, and only a restart will go on.
    fn is_over(&self) -> bool {
        false
    }

    /// Whether it has broken down, and is only kept because a player is at it.
    fn is_broken(&self) -> bool {
        false
    }

    /// Whether it has run out of toys. It then restarts by itself when it is built or used.
    fn needs_refill(&self) -> bool {
        false
    }

    /// Whether it is in the middle of a turn, and ignores any steering until that ends.
    fn is_busy(&self) -> bool {
        false
    }

    /// Whether it is still reloading or moving to its aim, so that a drop would not start at once.
    fn is_getting_ready(&self) -> bool;

    /// The point of its floor that it is aimed at: across from the left, and from the back, in metres.
    fn aim(&self) -> DVec2;

    /// Aims it as near to a point of its floor as it goes.
    fn steer(&mut self, aim: DVec2);

    /// Drops what the player has aimed, if it is ready to. Returns the toy that this added to the world, if any.
    fn take_turn(&mut self, toys: &mut Toys, world: &World) -> Result<Option<ToyId>, ToyLimit>;

    /// Starts a new game. Returns the last game's toys that are still in the world, for the caller to remove.
    fn restart(&mut self, toys: &mut Toys, world: &World) -> Result<BTreeSet<ToyId>, CommandError>;

    /// Starts over with no toys, because all toys have been removed from the world.
    fn clear(&mut self);

    /// Advances its moving parts by a tick, and adds those that can touch toys to the list.
    fn move_parts(&mut self, _world: &World, _parts: &mut Vec<KinematicSphere>) {}

    /// Takes up what the toys' step did to the parts that it listed, and where that left the toys.
    fn react(&mut self, _parts: &[KinematicSphere], _toys: &Toys, _events: &mut Vec<Event>) {}

    /// Scores the merges that belong to its game, and takes them off the list.
    fn take_merges(&mut self, _merges: &mut Vec<Merge>, _toys: &mut Toys) {}

    /// Runs its timers, and decides whether the game goes on.
    fn judge(&mut self, _toys: &mut Toys) {}

    /// Stops for good, because one of its blocks has changed.
    fn break_down(&mut self, toys: &mut Toys, world: &World) -> Wreck;

    /// The toys that are in play in it.
    fn toys_in_play(&self) -> Box<dyn Iterator<Item = ToyInPlay> + '_>;

    /// Puts toys in play.
    fn admit(&mut self, entries: &[ToyInPlay], toys: &mut Toys);

    /// Takes toys out of play, without touching the toys themselves.
    fn forget(&mut self, is_gone: &dyn Fn(ToyId) -> bool);

    /// Lifts any rules that it has laid on its toys, so that they are ordinary again.
    fn release_toys(&mut self, _toys: &mut Toys) {}
}

/// A toy that is part of a machine's game.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ToyInPlay {
    pub toy: ToyId,
    /// For how many ticks the toy has been where the rules do not let it stay, such as over a line.
    pub overdue: u32,
}

impl From<ToyId> for ToyInPlay {
    fn from(toy: ToyId) -> Self {
        Self { toy, overdue: 0 }
    }
}

/// What is left of a machine that has broken down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wreck {
    /// The machine stays for as long as a player is at it, so that it can show what happened.
    Lingers,
    /// The machine is gone at once.
    Gone,
}
