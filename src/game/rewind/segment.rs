//! A stretch of a timeline: a keyframe, and the log of all that was done from there to the next one.

use super::keyframe::Keyframe;
use crate::game::{BuildResult, Command, Event, Game};
use crate::math::{BlockBox, vec_bytes};
use crate::player::Input;
use crate::world::EarlierChunks;

/// One call that has changed a game.
#[derive(Clone)]
pub(super) enum LogEntry {
    Tick(Input),
    Command(Command),
    /// What a long command has worked out, so that no replay has to work it out again.
    Built(BuildResult),
}

impl LogEntry {
    /// Does it to a game. A command that was refused the first time is refused again.
    fn replay(&self, game: &mut Game) {
        match self.clone() {
            Self::Tick(input) => _ = game.step(&input),
            Self::Command(command) => _ = game.apply(command),
            Self::Built(result) => _ = game.adopt(result),
        }
    }

    /// The memory that it points to, in bytes.
    fn bytes(&self) -> usize {
        match self {
            Self::Command(Command::SetClipboard(model)) => model.bytes(),
            Self::Command(Command::SetBlueprint(blueprint)) => blueprint.bytes(),
            Self::Built(result) => result.bytes(),
            Self::Tick(_) | Self::Command(_) => 0,
        }
    }
}

pub(super) struct Segment {
    pub keyframe: Keyframe,
    /// What the keyframe does not share with the next one, in bytes. Dropping the segment frees that much of it.
    pub keyframe_bytes: usize,
    /// The chunks that the log has edited, as they were at the keyframe.
    pub earlier_chunks: EarlierChunks,
    log: Vec<LogEntry>,
    /// The memory that the entries point to.
    entry_bytes: usize,
    /// For the keyframe's tick and each one since, how long the log was just after it.
    log_lengths: Vec<usize>,
    /// The boxes whose blocks have changed, in order, each with the first tick after which that shows.
    changes: Vec<(u64, BlockBox)>,
}

impl Segment {
    /// Starts a segment at the game's last tick.
    pub fn new(game: &Game) -> Self {
        let keyframe = Keyframe::of(game);
        Self {
            keyframe_bytes: keyframe.bytes_beyond(game),
            keyframe,
            earlier_chunks: EarlierChunks::default(),
            log: Vec::new(),
            entry_bytes: 0,
            log_lengths: vec![0],
            changes: Vec::new(),
        }
    }

    /// The last tick that it holds.
    fn end(&self) -> u64 {
        self.keyframe.tick() + self.log_lengths.len() as u64 - 1
    }

    /// Adds a call that has just been made, with its events.
    pub fn record(&mut self, entry: LogEntry, events: &[Event]) {
        let (tick, is_tick) = (self.end() + 1, matches!(entry, LogEntry::Tick(_)));
        self.changes.extend(events.iter().filter_map(|event| match *event {
            Event::BlocksChanged(region) => Some((tick, region)),
            _ => None,
        }));
        self.entry_bytes += entry.bytes();
        self.log.push(entry);
        if is_tick {
            self.log_lengths.push(self.log.len());
        }
    }

    /// Takes a game that is at one of the segment's moments to the next.
    pub fn advance(&self, game: &mut Game) {
        let [from, to] = [game.ticks(), game.ticks() + 1].map(|tick| self.log_length_at(tick));
        self.log[from..to].iter().for_each(|entry| entry.replay(game));
    }

    /// The boxes whose blocks have changed after one tick and up to another.
    pub fn changes(&self, after: u64, up_to: u64) -> impl Iterator<Item = BlockBox> {
        let [from, to] = [after, up_to].map(|limit| self.changes.partition_point(|&(tick, _)| tick <= limit));
        self.changes[from..to].iter().map(|&(_, region)| region)
    }

    /// Forgets all that was done after a tick. The earlier chunks stay, since they are still those of the keyframe.
    pub fn truncate(&mut self, tick: u64) {
        self.log.truncate(self.log_length_at(tick));
        self.entry_bytes = self.log.iter().map(LogEntry::bytes).sum();
        self.log_lengths.truncate((tick - self.keyframe.tick()) as usize + 1);
        self.changes.retain(|&(shown_after, _)| shown_after <= tick);
    }

    /// The memory that it holds, in bytes.
    pub fn bytes(&self) -> usize {
        let lists = vec_bytes(&self.log) + vec_bytes(&self.log_lengths) + vec_bytes(&self.changes);
        self.keyframe_bytes + self.earlier_chunks.bytes() + self.entry_bytes + lists
    }

    fn log_length_at(&self, tick: u64) -> usize {
        self.log_lengths[(tick - self.keyframe.tick()) as usize]
    }
}
