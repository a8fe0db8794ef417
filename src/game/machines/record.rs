//! The machines as a world file holds them: a list for each variant of [`Machine`], in two places of the record.
//!
//! The names here are part of the file format. A list for a new kind needs `#[serde(default)]`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::crane::Crane;
use super::fruit_box::{BoxKind, FruitBox};
use super::{Machine, MachineKind, MachineSite, Machines};
use crate::math::Random;

/// The fruit boxes, and what all machines share.
#[derive(Serialize, Deserialize)]
pub(in crate::game) struct MachinesRecord {
    boxes: Vec<FruitBox>,
    /// The index of the box that the player is at.
    in_use: Option<usize>,
    best: BTreeMap<BoxKind, u64>,
    random: Random,
}

/// The machines of the other kinds.
#[derive(Default, Serialize, Deserialize)]
pub(in crate::game) struct MoreMachinesRecord {
    #[serde(rename = "all")]
    cranes: Vec<Crane>,
    /// The index of the crane that the player is at.
    #[serde(rename = "in_use")]
    crane_in_use: Option<usize>,
}

impl Machines {
    pub(in crate::game) fn to_records(
        &self,
        in_use: Option<MachineSite>,
    ) -> (MachinesRecord, MoreMachinesRecord) {
        // The fair scores have a record of their own.
        let Self { list, best_scores, fair_scores: _, random } = self;
        let best = scores_to_record(best_scores);
        let mut record = MachinesRecord { boxes: Vec::new(), in_use: None, best, random: random.clone() };
        let mut more = MoreMachinesRecord::default();
        for machine in list {
            let is_in_use = Some(machine.site()) == in_use;
            match machine.clone() {
                Machine::FruitBox(it) => append(it, is_in_use, &mut record.boxes, &mut record.in_use),
                Machine::Crane(it) => append(it, is_in_use, &mut more.cranes, &mut more.crane_in_use),
            }
        }
        (record, more)
    }

    /// Returns the machines, and the site of the one that the player is at.
    pub(in crate::game) fn from_records(
        MachinesRecord { boxes, in_use, best, random }: MachinesRecord,
        MoreMachinesRecord { cranes, crane_in_use }: MoreMachinesRecord,
    ) -> (Self, Option<MachineSite>) {
        let lists: [(Vec<Machine>, Option<usize>); 2] = [
            (boxes.into_iter().map(Machine::FruitBox).collect(), in_use),
            (cranes.into_iter().map(Machine::Crane).collect(), crane_in_use),
        ];
        let in_use = lists.iter().find_map(|(list, in_use)| Some(list.get((*in_use)?)?.site()));
        let list = lists.into_iter().flat_map(|(list, _)| list).collect();
        let best_scores = scores_from_record(best);
        (Self { list, fair_scores: best_scores.clone(), best_scores, random }, in_use)
    }
}

pub(super) fn scores_to_record(scores: &BTreeMap<MachineKind, u64>) -> BTreeMap<BoxKind, u64> {
    BoxKind::all().filter_map(|kind| Some((kind, *scores.get(&MachineKind::FruitBox(kind))?))).collect()
}

pub(super) fn scores_from_record(record: BTreeMap<BoxKind, u64>) -> BTreeMap<MachineKind, u64> {
    record.into_iter().map(|(kind, score)| (MachineKind::FruitBox(kind), score)).collect()
}

/// Adds a machine to its list, and notes its index if it is the one in use.
fn append<T>(machine: T, is_in_use: bool, list: &mut Vec<T>, in_use: &mut Option<usize>) {
    if is_in_use {
        *in_use = Some(list.len());
    }
    list.push(machine);
}
