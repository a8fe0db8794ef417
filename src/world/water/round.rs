//! Water moves in rounds: every stream is planned, then run, and then conduits and pools are levelled. A round that is too
//! much work for one tick goes on in the next.

use serde::{Deserialize, Serialize};

use super::Water;
use super::grid::WaterGrid;
use super::levelling::Reach;
use crate::math::{BlockPos, TICK_RATE};

/// A round starts every so many ticks, unless the last is still going on.
pub(super) const TICKS_IN_A_ROUND: u64 = 3;
pub(super) const ROUNDS_IN_A_SECOND: i32 = TICK_RATE as i32 / TICKS_IN_A_ROUND as i32;
/// The length of a round, in seconds.
pub(super) const ROUND: f32 = 1.0 / ROUNDS_IN_A_SECOND as f32;
/// Calm pools are levelled in one round of this many.
const POOL_PERIOD: u32 = 6;
/// A tick stops its streams after reading and writing about this many cells.
const WORK_IN_A_TICK: u32 = 1_200_000;

/// How far a round has got. The numbers count streams from the start of the list.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum RoundPhase {
    #[default]
    Waiting,
    /// The plans of the streams before `next` fill the first `kept` places. Those that had come to rest have none.
    Planning {
        kept: usize,
        next: usize,
    },
    /// Any streams after the `planned` ones were woken too late for this round.
    Running {
        planned: usize,
        next: usize,
    },
    Levelling,
}

impl Water {
    /// The base of each stack that moves.
    pub(super) fn moving_bases(&self) -> impl Iterator<Item = BlockPos> {
        let gap = if let RoundPhase::Planning { kept, next } = self.phase { kept..next } else { 0..0 };
        self.streams.iter().take(gap.start).chain(self.streams.iter().skip(gap.end)).map(|stream| stream.base)
    }
}

impl WaterGrid<'_> {
    /// Does a tick's share of the work.
    pub fn advance(&mut self, tick: u64) {
        self.wake_edited(WORK_IN_A_TICK / 8);
        let mut phase = self.water.phase;
        if tick.is_multiple_of(TICKS_IN_A_ROUND) {
            self.run_taps();
            if phase == RoundPhase::Waiting && !self.water.streams.is_empty() {
                phase = RoundPhase::Planning { kept: 0, next: 0 };
            }
        }
        let limit = self.work + WORK_IN_A_TICK;
        while phase != RoundPhase::Waiting && self.work < limit {
            phase = self.take_step(phase);
        }
        self.water.phase = phase;
    }

    #[inline(always)]
    fn take_step(&mut self, phase: RoundPhase) -> RoundPhase {
        use RoundPhase::*;
        match phase {
            Planning { kept, next } if next == self.water.streams.len() => {
                self.water.streams.truncate(kept);
                Running { planned: kept, next: 0 }
            }
            Planning { kept, next } => match self.plan(self.water.streams[next]) {
                Some(stream) => {
                    self.water.streams[kept] = stream;
                    Planning { kept: kept + 1, next: next + 1 }
                }
                None => Planning { kept, next: next + 1 },
            },
            Running { planned, next } if next == planned => Levelling,
            Running { planned, next } => {
                self.run(self.water.streams[next]);
                Running { planned, next: next + 1 }
            }
            Levelling | Waiting => {
                self.end_round();
                Waiting
            }
        }
    }

    fn end_round(&mut self) {
        let conduits = std::mem::take(&mut self.water.conduits);
        self.level(Reach::Conduit, &conduits);
        self.water.rounds = self.water.rounds.wrapping_add(1);
        if self.water.rounds.is_multiple_of(POOL_PERIOD) {
            let bases: Vec<BlockPos> = self.water.streams.iter().map(|stream| stream.base).collect();
            self.level(Reach::Pool, &bases);
        }
        self.water.untidy = true;
        if self.water.streams.is_empty() {
            // This lets go of the room that a flood took.
            (self.water.streams, self.water.rounds) = Default::default();
        }
    }
}
