//! Records a game as it is played, and takes it back to any moment that is still held.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::segment::{LogEntry, Segment};
use super::{REWIND_SECONDS, TIMELINE_BUDGET};
use crate::game::{BuildResult, Command, CommandError, Event, Game};
use crate::math::{TICK, ticks};
use crate::player::Input;
use crate::task::Task;

/// A game can go back by at most this many ticks.
const REACH: u64 = ticks(REWIND_SECONDS) as u64;
/// The least and the most ticks from one keyframe to the next. Keyframes that are closer together cost more time and
/// memory, and those that are farther apart make a jump slower. Both are powers of two, as the scrubber expects.
const CLOSEST_KEYFRAMES: u64 = 32;
pub(super) const FARTHEST_KEYFRAMES: u64 = 256;

/// The error for a moment that is not held.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("cannot rewind by {wanted:.2} s: that moment is not held, and the timeline reaches back {held:.2} s")]
pub(crate) struct NotHeld {
    wanted: f64,
    held: f64,
}

/// The recent past of one game. Every change to that game must be made through it.
///
/// The default timeline has no budget. It records nothing, and only passes the calls on.
#[derive(Default)]
pub(crate) struct Timeline {
    /// From the oldest. Each ends at the keyframe of the next, and the last ends at the present.
    segments: VecDeque<Segment>,
    /// The most memory that the segments may hold, in bytes.
    budget: usize,
    /// What all but the last of them hold.
    closed_bytes: usize,
    /// A keyframe is taken at each tick whose number is a multiple of this.
    spacing: u64,
    /// No moment before this tick can be gone back to.
    horizon: u64,
    /// Whether the budget, and not the reach, has dropped the last segment that was dropped.
    is_cut_short: bool,
    /// Whether the last keyframe was over the budget by itself. Another is then not tried in every tick.
    is_game_too_large: bool,
}

/// These methods record.
impl Timeline {
    /// Starts to record a game. Its state now counts as the moment of its last tick.
    pub fn of(game: &Game) -> Self {
        Self::with_budget(game, TIMELINE_BUDGET)
    }

    pub(super) fn with_budget(game: &Game, budget: usize) -> Self {
        let mut timeline = Self { budget, ..Self::default() };
        if budget > 0 {
            timeline.take_keyframe(game);
        }
        timeline
    }

    /// Does what [`Game::step`] does.
    pub fn step<'g>(&mut self, game: &'g mut Game, input: &Input) -> &'g [Event] {
        self.record(game, || LogEntry::Tick(*input), |game| _ = game.step(input));
        let starts_again = self.segments.is_empty() && !self.is_game_too_large;
        if self.budget > 0 && (starts_again || game.ticks().is_multiple_of(self.spacing)) {
            self.take_keyframe(game);
        }
        self.horizon = self.horizon.max(game.ticks().saturating_sub(REACH));
        &game.sandbox.events
    }

    /// Does what [`Game::apply`] does. A new scene starts a new timeline.
    pub fn apply<'g>(&mut self, game: &'g mut Game, command: Command) -> Result<&'g [Event], CommandError> {
        if let Command::Scene(..) = command {
            game.apply(command)?;
            *self = Self::with_budget(game, self.budget);
        } else if self.segments.is_empty() {
            game.apply(command)?;
        } else if let Some(work) = game.work_for(&command)? {
            let result = work.run(game.world(), &Task::default())?;
            self.adopt(game, result);
        } else {
            let entry = LogEntry::Command(command.clone());
            self.record(game, || entry, |game| game.apply(command).map(drop))?;
        }
        Ok(&game.sandbox.events)
    }

    /// Does what [`Game::adopt`] does.
    pub fn adopt<'g>(&mut self, game: &'g mut Game, result: BuildResult) -> &'g [Event] {
        if self.segments.is_empty() {
            return game.adopt(result);
        }
        let entry = LogEntry::Built(result.clone());
        self.record(game, || entry, |game| _ = game.adopt(result));
        &game.sandbox.events
    }

    /// Makes a call, and logs it with the chunks that it replaces.
    fn record<T>(
        &mut self,
        game: &mut Game,
        entry: impl FnOnce() -> LogEntry,
        call: impl FnOnce(&mut Game) -> T,
    ) -> T {
        let Some(segment) = self.segments.back_mut() else { return call(game) };
        game.sandbox.earlier_chunks = Some(std::mem::take(&mut segment.earlier_chunks));
        let outcome = call(game);
        segment.earlier_chunks = game.sandbox.earlier_chunks.take().expect("only a new scene drops them");
        segment.record(entry(), &game.sandbox.events);
        self.forget_oldest();
        outcome
    }

    /// Starts a new segment, and spaces the keyframes as closely as lets them hold the whole reach.
    fn take_keyframe(&mut self, game: &Game) {
        let segment = Segment::new(game);
        let mut size = segment.keyframe_bytes;
        if let Some(last) = self.segments.back_mut() {
            last.keyframe_bytes = last.keyframe.bytes_beyond(game);
            self.closed_bytes += last.bytes();
            size = size.max(last.keyframe_bytes);
        }
        self.segments.push_back(segment);
        // They aim at half of the budget, which leaves room for the log and for a scene that grows.
        let affordable = (self.budget / 2 / size).max(1) as u64;
        self.spacing = (REACH / affordable).next_power_of_two().clamp(CLOSEST_KEYFRAMES, FARTHEST_KEYFRAMES);
        self.forget_oldest();
        self.is_game_too_large = self.segments.is_empty();
    }

    /// Drops the segments that are out of reach, and then as many as the budget calls for.
    fn forget_oldest(&mut self) {
        while self.bytes() > self.budget
            || self.segments.get(1).is_some_and(|next| next.keyframe.tick() <= self.horizon)
        {
            self.is_cut_short = self.segments.get(1).is_none_or(|next| next.keyframe.tick() > self.horizon);
            let dropped = self.segments.pop_front().map_or(0, |segment| segment.bytes());
            self.closed_bytes = self.closed_bytes.saturating_sub(dropped);
        }
    }

    /// The memory that it holds and the game itself does not, in bytes.
    pub fn bytes(&self) -> usize {
        self.closed_bytes + self.segments.back().map_or(0, Segment::bytes)
    }
}

/// These methods go back. `present` is always the game that is being recorded.
impl Timeline {
    /// The tick of the earliest moment that is held.
    pub fn earliest(&self) -> Option<u64> {
        self.segments.front().map(|segment| segment.keyframe.tick().max(self.horizon))
    }

    /// Whether it holds less than it would with more memory.
    pub fn is_cut_short(&self) -> bool {
        self.is_cut_short && self.earliest().is_none_or(|earliest| earliest > self.horizon)
    }

    /// How many ticks the game can go back by.
    pub fn held(&self, present: &Game) -> u64 {
        self.earliest().map_or(0, |earliest| present.ticks() - earliest)
    }

    /// Takes the game back to just after the tick that was so many ticks before its last, and forgets all that followed.
    pub fn rewind(&mut self, present: &mut Game, ticks: u32) -> Result<Vec<Event>, NotHeld> {
        let (ticks, held) = (u64::from(ticks), self.held(present));
        if ticks > held || self.segments.is_empty() {
            return Err(NotHeld { wanted: ticks as f64 * TICK, held: held as f64 * TICK });
        }
        let tick = present.ticks() - ticks;
        let mut past = self.keyframe_before(tick, present);
        while past.ticks() < tick {
            self.advance(&mut past);
        }
        past.note_rewind(present);
        let events = self.events_between(present, &past, present);
        self.resume_from(past, present);
        Ok(events)
    }

    /// Makes a past moment the present, and forgets all that followed it.
    pub(super) fn resume_from(&mut self, past: Game, present: &mut Game) {
        self.segments.truncate(self.index_at(past.ticks()) + 1);
        let last = self.segments.back_mut().expect("the moment is held");
        last.truncate(past.ticks());
        last.keyframe_bytes = last.keyframe.bytes_beyond(&past);
        self.closed_bytes = self.segments.iter().rev().skip(1).map(Segment::bytes).sum();
        *present = past;
        self.forget_oldest();
    }

    /// The tick of the last keyframe at or before a held tick.
    pub(super) fn keyframe_tick(&self, tick: u64) -> u64 {
        self.segments[self.index_at(tick)].keyframe.tick()
    }

    /// The game at that keyframe.
    pub(super) fn keyframe_before(&self, tick: u64, present: &Game) -> Game {
        let index = self.index_at(tick);
        let edits = self.segments.range(index..).rev().map(|segment| &segment.earlier_chunks);
        self.segments[index].keyframe.restore(present, edits)
    }

    /// Takes a past moment to the next one.
    pub(super) fn advance(&self, past: &mut Game) {
        self.segments[self.index_at(past.ticks())].advance(past);
    }

    /// What a front end that shows one moment must be told to show another. Either may be the present itself.
    pub(super) fn events_between(&self, from: &Game, to: &Game, present: &Game) -> Vec<Event> {
        // The present has the commands since its last tick in it, and they count as part of the next.
        let [a, b] = [from, to].map(|game| game.ticks() + u64::from(std::ptr::eq(game, present)));
        let changes = self.segments.iter().flat_map(|segment| segment.changes(a.min(b), a.max(b)));
        let mut seen = FxHashSet::default();
        let distinct = changes.filter(|&region| seen.insert(region));
        let water = to.world().water_differences(from.world()).into_iter().map(Event::WaterMoved);
        [Event::Rewound].into_iter().chain(distinct.map(Event::BlocksChanged)).chain(water).collect()
    }

    fn index_at(&self, tick: u64) -> usize {
        self.segments.partition_point(|segment| segment.keyframe.tick() <= tick) - 1
    }
}
