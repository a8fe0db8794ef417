//! Shows the moments of a timeline in any order, and backwards as smoothly as forwards.
//!
//! A game only runs forwards. To play it backwards, the scrubber replays a block of ticks and keeps a frame, which is a
//! copy of the game, for each. While those are shown in reverse, it replays the block before. So a tick backwards costs
//! a tick forwards and a copy.
//!
//! The frames of a large scene do not all fit in memory. It then keeps frames on several levels, ever sparser with
//! their distance from the cursor, and replays each level from the one above. This is the checkpointing of reverse-mode
//! differentiation. In the largest scenes it also leaves the finest levels out, and so skips ticks.
//!
//! The present is only read, so a save that is made meanwhile holds the present, whole.

use std::collections::BTreeMap;

use super::timeline::FARTHEST_KEYFRAMES;
use super::{MEMORY_BUDGET, Timeline};
use crate::game::{Event, Game};

/// The ticks between the frames of each level, from the finest, and then the length of the coarsest level's blocks.
type Strides = &'static [u64];

/// The choices of levels, from the fastest to the one that needs the least memory.
const LEVELS: [Strides; 8] = [
    &[1, 32, FARTHEST_KEYFRAMES],
    &[1, 8, 32, FARTHEST_KEYFRAMES],
    &[1, 4, 16, 64, FARTHEST_KEYFRAMES],
    &[2, 8, 32, 128, FARTHEST_KEYFRAMES],
    &[4, 16, 64, FARTHEST_KEYFRAMES],
    &[16, 64, FARTHEST_KEYFRAMES],
    &[32, 128, FARTHEST_KEYFRAMES],
    &[128, FARTHEST_KEYFRAMES],
];

/// A view into the past of a game. Neither the game nor its timeline may change while it exists.
pub(crate) struct Scrubber {
    /// The moment on show, or none for the present.
    shown: Option<Game>,
    frames: BTreeMap<u64, Game>,
    /// The game that is being replayed.
    playhead: Option<Game>,
    /// The size of the largest frame so far, in bytes.
    frame_bytes: usize,
    budget: usize,
}

impl Scrubber {
    /// Starts at the present.
    pub fn new(timeline: &Timeline) -> Self {
        Self::with_budget(MEMORY_BUDGET - timeline.bytes())
    }

    pub(super) fn with_budget(budget: usize) -> Self {
        Self { shown: None, frames: BTreeMap::new(), playhead: None, frame_bytes: 1, budget }
    }

    /// The moment on show, or none while that is the present.
    pub fn shown(&self) -> Option<&Game> {
        self.shown.as_ref()
    }

    /// The most memory that its frames can hold now, in bytes.
    pub fn bytes(&self) -> usize {
        (self.frames.len() + 1) * self.frame_bytes
    }

    /// Shows the moment at a held tick, or the nearest one before it if ticks are being skipped. The present's own tick
    /// shows the present. It gives the events of the change, or none if that moment needs more [work](Self::work).
    pub fn show(&mut self, tick: u64, timeline: &Timeline, present: &Game) -> Option<Vec<Event>> {
        let wanted = (tick < present.ticks()).then(|| self.frame_tick(tick, timeline));
        if wanted == self.shown.as_ref().map(Game::ticks) {
            return Some(Vec::new());
        }
        let frame = match wanted {
            Some(tick) => Some(self.frames.remove(&tick)?),
            None => None,
        };
        let [from, to] = [&self.shown, &frame].map(|game| game.as_ref().unwrap_or(present));
        let events = timeline.events_between(from, to, present);
        let last = std::mem::replace(&mut self.shown, frame);
        self.frames.extend(last.map(|game| (game.ticks(), game)));
        Some(events)
    }

    /// The tick of the last frame before a tick that can be shown at once, if that is nearer than the moment on show.
    pub fn nearest_ready(&self, tick: u64, timeline: &Timeline, present: &Game) -> Option<u64> {
        let distance = self.shown().unwrap_or(present).ticks().abs_diff(tick);
        let mut before = self.frames.range(..=tick).rev().map(|(&ready, _)| ready);
        let ready = before.find(|&ready| self.frame_tick(ready, timeline) == ready)?;
        (tick - ready < distance.min(FARTHEST_KEYFRAMES)).then_some(ready)
    }

    /// Replays one tick towards the frame at a cursor, or else towards the next that going backwards will need. It says
    /// whether there was anything to do.
    pub fn work(&mut self, cursor: u64, timeline: &Timeline, present: &Game) -> bool {
        let Some(earliest) = timeline.earliest().filter(|&earliest| earliest < present.ticks()) else {
            return false;
        };
        let plan = FramePlan { strides: self.strides(), cursor: cursor.min(present.ticks() - 1), earliest };
        let missing: Vec<u64> = plan.ticks_behind().filter(|&tick| self.frame(tick).is_none()).collect();
        self.drop_unwanted(plan, &missing);
        let Some(&goal) = missing.first() else { return false };

        let mut playhead = self.take_playhead(goal, timeline, present);
        // A keyframe that has just been restored may itself be one of the frames.
        let is_due = plan.keeps(playhead.ticks()) && self.frame(playhead.ticks()).is_none();
        if !is_due && playhead.ticks() < goal {
            timeline.advance(&mut playhead);
        }
        if plan.keeps(playhead.ticks()) {
            self.keep_frame(&playhead, present);
        }
        self.playhead = Some(playhead);
        true
    }

    /// Makes the moment on show the present, and forgets all that followed it.
    pub fn resume(self, timeline: &mut Timeline, present: &mut Game) {
        if let Some(past) = self.shown {
            timeline.resume_from(past, present);
        }
    }

    /// The first choice of levels whose frames fit in the budget.
    fn strides(&self) -> Strides {
        let fits = |strides: &Strides| FramePlan::most_frames(strides) * self.frame_bytes <= self.budget;
        LEVELS.into_iter().find(fits).unwrap_or(&[FARTHEST_KEYFRAMES; 2])
    }

    /// The tick of the frame that stands for a tick.
    fn frame_tick(&self, tick: u64, timeline: &Timeline) -> u64 {
        (tick - tick % self.strides()[0]).max(timeline.earliest().unwrap_or(tick))
    }

    fn frame(&self, tick: u64) -> Option<&Game> {
        self.frames.get(&tick).or(self.shown.as_ref().filter(|shown| shown.ticks() == tick))
    }

    /// Drops the frames that the plan has no use for. The last one before each missing frame stays, to replay it from.
    fn drop_unwanted(&mut self, plan: FramePlan, missing: &[u64]) {
        let is_near = |goal: u64, tick: u64| goal - tick < FARTHEST_KEYFRAMES;
        let source = |&goal: &u64| self.frames.range(..goal).next_back().filter(|it| is_near(goal, *it.0));
        let sources: Vec<u64> = missing.iter().filter_map(source).map(|(&tick, _)| tick).collect();
        self.frames.retain(|&tick, _| plan.keeps(tick) || sources.contains(&tick));
    }

    /// Gives the game to replay towards a goal: the playhead, a frame or a keyframe, whichever is nearest before it.
    fn take_playhead(&mut self, goal: u64, timeline: &Timeline, present: &Game) -> Game {
        let keyframe = timeline.keyframe_tick(goal);
        let frame = (keyframe..goal).rev().find(|&tick| self.frame(tick).is_some());
        match self.playhead.take() {
            Some(playhead) if (frame.unwrap_or(keyframe)..=goal).contains(&playhead.ticks()) => {
                return playhead;
            }
            // It was on its way to a less urgent frame, and can go on from this one later.
            Some(playhead) if playhead.ticks() < goal => self.keep_frame(&playhead, present),
            _ => {}
        }
        let frame = frame.and_then(|tick| self.frame(tick));
        frame.map_or_else(|| timeline.keyframe_before(goal, present), Game::duplicate)
    }

    fn keep_frame(&mut self, playhead: &Game, present: &Game) {
        if self.frame(playhead.ticks()).is_none() {
            let mut frame = playhead.duplicate();
            frame.note_rewind(present);
            let neighbour = self.frames.range(..frame.ticks()).next_back().map_or(playhead, |(_, game)| game);
            self.frame_bytes = self.frame_bytes.max(frame.bytes_beyond(neighbour));
            self.frames.insert(frame.ticks(), frame);
        }
    }
}

/// Which frames to have behind a cursor. Each level has those of the cursor's block. Once the last of those has been
/// passed, it also has those of the block before.
#[derive(Clone, Copy)]
struct FramePlan {
    strides: Strides,
    cursor: u64,
    /// The first tick that is held. Its frame stands for any that would be earlier.
    earliest: u64,
}

impl FramePlan {
    /// The most frames that some levels need at once. A level has two blocks of them, less the one that has been passed
    /// and the two of the level above, and it may have a replay to go on with.
    fn most_frames(strides: Strides) -> usize {
        strides.array_windows().map(|[stride, block]| (2 * block / stride - 2) as usize).sum::<usize>() + 3
    }

    fn keeps(self, tick: u64) -> bool {
        let is_on_level = |&[stride, block]: &[u64; 2]| {
            let first_block = ((self.cursor + stride) / block).saturating_sub(1);
            tick / block >= first_block && (tick.is_multiple_of(stride) || tick == self.earliest)
        };
        (self.earliest..=self.cursor).contains(&tick) && self.strides.array_windows().any(is_on_level)
    }

    /// The ticks to keep from the cursor backwards, which is the order that they are needed in.
    fn ticks_behind(self) -> impl Iterator<Item = u64> {
        let first = self.cursor.saturating_sub(2 * FARTHEST_KEYFRAMES).max(self.earliest);
        (first..=self.cursor).rev().filter(move |&tick| self.keeps(tick))
    }
}
