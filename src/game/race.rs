//! The clock between a start line and a finish line.

use serde::{Deserialize, Serialize};

use glam::DVec3;

use super::{Event, Game};
use crate::math::TICK;
use crate::world::{Block, Line};

/// A line counts from this far above it, m.
const GATE_HEIGHT: f64 = 6.0;

/// The player's times from a start line to a finish line, in ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Race {
    running: Option<u32>,
    last: Option<u32>,
    best: Option<u32>,
}

impl Race {
    /// The time since the player left a start line, until they finish, s.
    pub fn running(&self) -> Option<f64> {
        self.running.map(seconds)
    }

    /// The last finishing time, s.
    pub fn last(&self) -> Option<f64> {
        self.last.map(seconds)
    }

    /// The best finishing time, s.
    pub fn best(&self) -> Option<f64> {
        self.best.map(seconds)
    }

    pub(super) fn call_off(&mut self) {
        self.running = None;
    }
}

fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) * TICK
}

impl Game {
    /// The race clock.
    pub fn race(&self) -> Race {
        self.play.race
    }

    pub(super) fn time_race(&mut self) {
        /// A run that takes longer has been given up, s.
        const PATIENCE: f64 = 600.0;
        let floor = self.world.reader().cast_ray(
            self.player.position() + DVec3::Y * 0.1,
            DVec3::NEG_Y,
            GATE_HEIGHT,
            Block::is_solid,
        );
        let race = &mut self.play.race;
        race.running = match (floor.and_then(|floor| floor.block.material().line), race.running) {
            _ if self.player.is_flying() => None,
            (Some(Line::Start), _) => Some(0),
            (Some(Line::Finish), Some(ticks)) => {
                (race.last, race.best) = (Some(ticks), Some(race.best.map_or(ticks, |best| best.min(ticks))));
                self.events.push(Event::Finished);
                None
            }
            (_, running) => running.map(|ticks| ticks + 1).filter(|&ticks| seconds(ticks) < PATIENCE),
        };
    }
}
