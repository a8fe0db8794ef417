//! Whole copies of a game. They share sleeping islands, undo steps, models and chunks with it and with each other.

use crate::game::Game;
use crate::game::record::ProgressRecord;
use crate::world::EarlierChunks;

/// The machines, the switches and the rest of a game's progress take about this many times the size of their record.
const PROGRESS_GROWTH: usize = 8;

/// A game just after a tick, without its edited chunks, which a save may change at any time.
pub(super) struct Keyframe(Game);

impl Keyframe {
    pub fn of(game: &Game) -> Self {
        let mut copy = game.duplicate();
        copy.sandbox.world.drop_chunks();
        Self(copy)
    }

    pub fn tick(&self) -> u64 {
        self.0.ticks()
    }

    /// The game as it was. `edits` are the chunks that have been replaced since, from the latest to the earliest.
    pub fn restore<'e>(&self, present: &Game, edits: impl Iterator<Item = &'e EarlierChunks>) -> Game {
        let mut game = self.0.duplicate();
        game.sandbox.world.take_chunks_from(present.world(), edits);
        game
    }

    /// The memory that it does not share with another copy of its game, in bytes.
    pub fn bytes_beyond(&self, other: &Game) -> usize {
        self.0.bytes_beyond(other)
    }
}

impl Game {
    /// A copy that goes on exactly as this game would, undo history and clipboard included.
    pub(super) fn duplicate(&self) -> Self {
        let mut copy = Self { sandbox: self.sandbox.clone(), player: self.player.clone() };
        copy.sandbox.events = Vec::new();
        copy
    }

    /// Takes note that this is an earlier moment of a game, so that going on from it wins no best score or time.
    pub(super) fn note_rewind(&mut self, present: &Self) {
        let Self { sandbox, player } = self;
        sandbox.machines.note_rewind(&present.sandbox.machines, player.machine);
        player.fair_race = present.player.fair_race.rewound_to(player.race);
    }

    /// The memory that a fresh duplicate does not share with another copy of its game, in bytes.
    pub(super) fn bytes_beyond(&self, other: &Self) -> usize {
        let progress = rmp_serde::to_vec(&ProgressRecord::of(self)).expect("the state is plain data");
        let clipboard = self.copied().filter(|&copied| Some(copied) != other.copied());
        size_of::<Self>()
            + PROGRESS_GROWTH * progress.len()
            + self.world().bytes_beyond(other.world())
            + self.sandbox.toys.bytes_beyond(&other.sandbox.toys)
            + self.player.history.bytes_beyond(&other.player.history)
            + clipboard.map_or(0, |copied| copied.bytes())
    }
}
