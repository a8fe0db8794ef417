//! Moves the picture through the past, while the key that rewinds is held or the timeline is open.
//!
//! The present is left as it is until the player goes on from a past moment. Replaying has a share of each frame, as
//! ticks do, so in a very large scene rewinding slows down while frames go on.

use std::time::{Duration, Instant};

use bevy::prelude::*;

use super::{Deed, Driver, Simulation};
use crate::client::common::Mode;
use crate::game::Event;
use crate::math::{TICK_RATE, smoothstep};

/// Winding starts at the speed of play. Between these times it speeds up, s.
const SPEEDING_UP: [f32; 2] = [2.0, 6.0];
/// It ends this many times as fast.
const TOP_SPEED: f32 = 4.0;
/// A frame that is longer than this winds no farther than one of this length, s.
const LONGEST_FRAME: f32 = 0.25;
/// Replaying may take this long in any frame, or half of the frame if that is longer.
const REPLAY_TIME: Duration = Duration::from_millis(10);
/// For each tick that goes by, up to this many are replayed ahead of need. The scrubber's levels need no more.
const REPLAYS_AHEAD: f64 = 5.0;

/// How the player is looking at the past.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RewindKind {
    /// A key is held. Play goes on from where it is let go.
    Held,
    /// The timeline is open. Closing it returns to the present, unless the player chooses to play on.
    Timeline,
    /// The recorder is replaying the past. Afterwards the picture goes back to this place.
    Clip { end: u64 },
}

/// Where the picture is in the past, and where the player wants it. Places are counted in ticks before the present.
#[derive(Resource, Default)]
pub struct Rewinder {
    /// The way that the controls wind: −1 is backwards, and 1 is forwards.
    pub winding: i8,
    /// For how long they have, s.
    wound_for: f32,
    kind: Option<RewindKind>,
    place: f64,
    /// The place that the player has chosen on the timeline, until the picture gets there.
    sought: Option<f64>,
}

impl Rewinder {
    pub fn is_active(&self) -> bool {
        self.kind.is_some()
    }

    pub fn is_held(&self) -> bool {
        self.kind == Some(RewindKind::Held)
    }

    pub fn is_for_clip(&self) -> bool {
        matches!(self.kind, Some(RewindKind::Clip { .. }))
    }

    /// Whether a replay for a clip has come to a place.
    pub(super) fn shows_for_clip(&self, place: u64) -> bool {
        self.is_for_clip() && self.sought.is_none() && self.place == place as f64
    }

    /// The place that the picture is at, or is on its way to.
    pub fn cursor(&self) -> f64 {
        self.sought.unwrap_or(self.place)
    }

    /// Sends the picture to the whole tick that is nearest to a place.
    pub fn seek(&mut self, place: f64) {
        self.sought = Some(place.round());
    }

    /// How many times as fast as play it is winding.
    pub fn speed(&self) -> f32 {
        1.0.lerp(TOP_SPEED, smoothstep(SPEEDING_UP[0], SPEEDING_UP[1], self.wound_for))
    }

    /// How far the picture is through the last tick of a moment that is some ticks before the present.
    pub(super) fn share(&self, ticks_ago: u64) -> f32 {
        (1.0 - (self.place - ticks_ago as f64)).clamp(0.0, 1.0) as f32
    }

    /// Gives the place that the picture should be at after a frame.
    fn wind(&mut self, seconds: f32) -> f64 {
        self.wound_for = if self.winding == 0 { 0.0 } else { self.wound_for + seconds };
        let ticks = f32::from(self.winding) * self.speed() * seconds * TICK_RATE as f32;
        let place = self.cursor() - f64::from(ticks);
        self.sought = self.sought.map(|_| place);
        place
    }
}

impl Simulation<'_> {
    /// Ends any rewinding, in the way that its kind ends by itself.
    pub(super) fn stop_rewinding(&mut self) {
        if self.rewinder.is_active() && !self.rewinder.is_held() {
            self.rewinder.seek(0.0);
        }
        self.play_on_from_here();
    }

    /// Makes the moment at the cursor the present. If the picture has not got there yet, this waits until it has.
    pub(super) fn play_on_from_here(&mut self) {
        if self.rewinder.is_active() {
            self.show_place(self.rewinder.cursor().clamp(0.0, self.current.ticks_held() as f64), None);
            let ticks = self.current.ticks_ago();
            *self.rewinder = Rewinder::default();
            self.current.resume_from_shown();
            if ticks > 0 {
                self.note_rewound(ticks);
                self.deeds.done.insert(Deed::Rewind);
            }
        }
    }

    /// Gives the picture to the recorder, until [`Self::end_replay`] takes it to the place `end`.
    pub(super) fn begin_replay(&mut self, end: u64) {
        self.commit_look();
        self.rewinder.kind = Some(RewindKind::Clip { end });
    }

    /// Moves the recorder's replay towards a place, for as long as a frame of some length can spare.
    pub(super) fn replay_to(&mut self, place: u64, frame: Duration) {
        self.rewinder.seek(place as f64);
        self.show_place(place as f64, Some(replay_deadline(frame)));
    }

    /// Takes the picture back from the recorder. Unless the timeline is open, it then returns to the present.
    pub(super) fn end_replay(&mut self) {
        if let Some(RewindKind::Clip { end }) = self.rewinder.kind {
            self.rewinder.kind = Some(RewindKind::Timeline);
            self.rewinder.seek(end as f64);
        }
    }

    /// Replays until it can show a place, or until any deadline. On the way to one that the player has chosen, it shows
    /// how far it has come.
    fn show_place(&mut self, place: f64, deadline: Option<Instant>) {
        let last_shown = self.current.ticks();
        let (scrubber, timeline, present) = self.current.scrub();
        let tick = present.ticks() - place as u64;
        let mut events = scrubber.show(tick, timeline, present);
        while events.is_none() && scrubber.work(tick, timeline, present) {
            events = scrubber.show(tick, timeline, present);
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                break;
            }
        }
        if events.is_some() {
            (self.rewinder.place, self.rewinder.sought) = (place, None);
        } else if self.rewinder.sought.is_some()
            && let Some(near) = scrubber.nearest_ready(tick, timeline, present)
        {
            self.rewinder.place = (present.ticks() - near) as f64;
            events = scrubber.show(near, timeline, present);
        }
        // A clip runs forwards as play did, so the toys' moods go on from one of its frames to the next.
        let is_playing = self.rewinder.is_for_clip() && self.current.ticks() > last_shown;
        let mut events = events.unwrap_or_default();
        events.retain(|event| !(is_playing && *event == Event::Rewound));
        self.announce_rewind(events);
    }

    /// Replays up to some ticks that going on backwards from a place will need, or until a deadline.
    fn replay_ahead(&mut self, place: f64, ticks: u32, deadline: Instant) {
        let (scrubber, timeline, present) = self.current.scrub();
        for _ in 0..ticks {
            if Instant::now() > deadline || !scrubber.work(present.ticks() - place as u64, timeline, present)
            {
                break;
            }
        }
    }
}

fn replay_deadline(frame: Duration) -> Instant {
    Instant::now() + REPLAY_TIME.max(frame / 2)
}

/// Starts or ends rewinding, and moves the picture by a frame.
pub fn advance(mut driver: Driver, mode: Res<State<Mode>>, time: Res<Time<Real>>) {
    let kind = match **mode {
        _ if driver.rewinder().is_for_clip() => return,
        Mode::Timeline => RewindKind::Timeline,
        mode if mode.is_in_world() && driver.rewinder().winding < 0 => RewindKind::Held,
        _ => return driver.simulation.stop_rewinding(),
    };
    // A job has read the present, and must put its result into that.
    if !driver.rewinder().is_active() && driver.holds_time() {
        return;
    }
    driver.commit_look();
    let simulation = &mut driver.simulation;
    simulation.rewinder.kind = Some(kind);

    let deadline = replay_deadline(time.delta());
    let wanted = simulation.rewinder.wind(time.delta_secs().min(LONGEST_FRAME));
    let place = wanted.clamp(0.0, simulation.current.ticks_held() as f64);
    let passed =
        if simulation.rewinder.sought.is_some() { 0.0 } else { (place - simulation.rewinder.place).max(0.0) };
    simulation.show_place(place, Some(deadline));
    simulation.replay_ahead(place, (REPLAYS_AHEAD * (passed + 1.0)) as u32, deadline);
}
