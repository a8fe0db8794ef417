//! Keeps rewinding from winning a best score.
//!
//! A rewound game must go on exactly as it did the first time, hash and all. So the best scores of the state count
//! every game. The fair scores and the marks on rewound games lie beside them, outside the hash, and the player is told
//! the lesser of the two scores.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fruit_box::BoxKind;
use super::record::{scores_from_record, scores_to_record};
use super::{Machine, MachineSite, Machines};

/// World files hold it by these names.
#[derive(Serialize, Deserialize)]
pub(in crate::game) struct FairScoresRecord {
    best: BTreeMap<BoxKind, u64>,
    /// The places of the rewound games in the list of all machines.
    rewound: Vec<usize>,
}

impl Machines {
    /// Takes note that these machines have come back from a later time. A game is marked if the player is at it, or if
    /// it had begun by either time.
    pub fn note_rewind(&mut self, later: &Self, in_use: Option<MachineSite>) {
        let is_touched = |machine: &Machine| machine.score() > 0 || machine.toys_in_play().next().is_some();
        for machine in &mut self.list {
            let was_played = later.get(machine.site()).is_some_and(|it| is_touched(it) || it.is_rewound());
            let is_rewound = was_played || is_touched(machine) || Some(machine.site()) == in_use;
            machine.set_rewound(is_rewound);
        }
        self.fair_scores.clone_from(&later.fair_scores);
    }

    /// There is no record unless rewinding has made a difference.
    pub fn fair_scores_record(&self) -> Option<FairScoresRecord> {
        let rewound: Vec<usize> = (0..self.list.len()).filter(|&nth| self.list[nth].is_rewound()).collect();
        (!rewound.is_empty() || self.fair_scores != self.best_scores)
            .then(|| FairScoresRecord { best: scores_to_record(&self.fair_scores), rewound })
    }

    pub fn restore_fair_scores(&mut self, FairScoresRecord { best, rewound }: FairScoresRecord) {
        self.fair_scores = scores_from_record(best);
        for (nth, machine) in self.list.iter_mut().enumerate() {
            machine.set_rewound(rewound.contains(&nth));
        }
    }
}
