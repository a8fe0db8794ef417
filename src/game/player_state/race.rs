//! The clock that times a player from a start line to a finish line.

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::PlayerState;
use crate::game::{Event, Sandbox};
use crate::math::TICK;
use crate::world::{Block, RaceLine, World};

/// A player crosses a line when they pass up to this far above it, in metres.
const GATE_HEIGHT: f64 = 6.0;
/// A run between two lines that takes longer than this has been given up, in seconds.
const LONGEST_RUN: f64 = 600.0;

/// The player's times from a start line to a finish line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Race {
    // The three times are counted in ticks.
    running: Option<u32>,
    last: Option<u32>,
    best: Option<u32>,
    #[serde(default, skip_serializing_if = "is_zero")]
    checkpoints: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Race {
    /// The time since the player left a start line, until they finish, in seconds.
    pub fn running(&self) -> Option<f64> {
        self.running.map(seconds)
    }

    /// The last finishing time, in seconds.
    pub fn last(&self) -> Option<f64> {
        self.last.map(seconds)
    }

    /// The best finishing time, in seconds.
    pub fn best(&self) -> Option<f64> {
        self.best.map(seconds)
    }

    /// How many checkpoints of a course the run that is under way has passed.
    pub fn checkpoints(&self) -> usize {
        self.checkpoints
    }

    pub(super) fn call_off(&mut self) {
        (self.running, self.checkpoints) = (None, 0);
    }

    pub(super) fn count_tick(&mut self) {
        self.running = self.running.map(|ticks| ticks.saturating_add(1));
    }

    pub(super) fn pass_checkpoint(&mut self) {
        self.checkpoints += 1;
    }
}

/// The racing that was done without rewinding. It is saved, but is no part of the state's hash.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::game) struct FairRace {
    /// The best time of any run that was not rewound, in ticks. No rewind takes it back.
    best: Option<u32>,
    /// Whether the run that is under way, or else the last one, has been rewound.
    pub is_rewound: bool,
}

impl FairRace {
    /// The fair part of races of which none was rewound.
    pub fn all_of(race: Race) -> Self {
        Self { best: race.best, is_rewound: false }
    }

    /// What this becomes when the game goes back to an earlier state of the race clock.
    pub fn rewound_to(self, race: Race) -> Self {
        Self { is_rewound: race.running.is_some(), ..self }
    }

    /// The races as the player is told of them, with a best time that is no better than the fair one.
    pub fn limit(self, race: Race) -> Race {
        Race { best: race.best.zip(self.best).map(|(best, fair)| best.max(fair)), ..race }
    }
}

fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) * TICK
}

impl PlayerState {
    /// Starts, runs or stops the race clock for a tick.
    pub(in crate::game) fn time_race(&mut self, sandbox: &mut Sandbox) {
        if sandbox.course.is_some() { self.run_course(sandbox) } else { self.run_between_lines(sandbox) }
    }

    /// Holds the clock at zero, for a player who is on the start.
    pub(super) fn reset_race_clock(&mut self) {
        (self.race.running, self.race.checkpoints) = (Some(0), 0);
        self.fair_race.is_rewound = false;
    }

    /// Stops the clock if it is running, and notes the time.
    pub(super) fn finish_race(&mut self, sandbox: &mut Sandbox) {
        let (race, fair) = (&mut self.race, &mut self.fair_race);
        let Some(ticks) = race.running else { return };
        let improved = |best: Option<u32>| Some(best.map_or(ticks, |best| best.min(ticks)));
        *race = Race { last: Some(ticks), best: improved(race.best), ..Race::default() };
        if !fair.is_rewound {
            fair.best = improved(fair.best);
        }
        sandbox.events.push(Event::Finished);
    }

    /// Times a run from any start line to any finish line. Flying calls it off.
    fn run_between_lines(&mut self, sandbox: &mut Sandbox) {
        match line_under(self.body.position(), &sandbox.world) {
            _ if self.body.is_flying() => self.race.call_off(),
            Some(RaceLine::Start) => self.reset_race_clock(),
            Some(RaceLine::Finish) => self.finish_race(sandbox),
            None => {
                self.race.count_tick();
                self.race.running.take_if(|ticks| seconds(*ticks) >= LONGEST_RUN);
            }
        }
    }
}

fn line_under(feet: DVec3, world: &World) -> Option<RaceLine> {
    let floor = world.reader().cast_ray(feet + DVec3::Y * 0.1, DVec3::NEG_Y, GATE_HEIGHT, Block::is_solid)?;
    floor.block.material().line
}
