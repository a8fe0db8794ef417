//! Machines: games that are built of ordinary blocks and played with ordinary toys.
//!
//! [`Machines`] is the one list of them, and takes each through the stages in [`life_cycle`]. A kind of machine is
//! a folder here and a variant in [`kinds`].

pub(super) mod crane;
mod fair_scores;
pub(super) mod fruit_box;
mod kinds;
mod life_cycle;
mod record;
mod site;
mod stand;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use glam::DVec3;

pub(super) use fair_scores::FairScoresRecord;
pub(crate) use kinds::{Machine, MachineKind};
use life_cycle::{ToyInPlay, Wreck};
pub(super) use record::{MachinesRecord, MoreMachinesRecord};
pub(crate) use site::MachineSite;
pub(super) use site::is_live;
pub use stand::{Facing, Stand};

use super::{CommandError, Event};
use crate::math::{BlockBox, Random};
use crate::physics::KinematicSphere;
use crate::toys::{Merge, ToyId, Toys};
use crate::world::World;

/// All the machines in a world.
#[derive(Clone)]
pub(super) struct Machines {
    /// They act in this order: by the rank of their kinds, and within a rank as they were added.
    list: Vec<Machine>,
    /// The highest score of each kind, in games that were rewound or not.
    best_scores: BTreeMap<MachineKind, u64>,
    /// The same for the games that were not rewound. No rewind takes these back.
    fair_scores: BTreeMap<MachineKind, u64>,
    /// This gives each new machine its seed.
    random: Random,
}

/// A note that a toy is in play in the machine on a site.
#[derive(Clone, Copy, Debug)]
pub(super) struct Claim {
    pub site: MachineSite,
    entry: ToyInPlay,
}

impl Claim {
    pub fn toy(&self) -> ToyId {
        self.entry.toy
    }

    pub fn is_in_any(&self, machines: &[Machine]) -> bool {
        machines.iter().any(|machine| machine.site() == self.site)
    }
}

/// The parts of machines that move among the toys in one tick.
#[derive(Default)]
pub(super) struct MovingParts {
    pub spheres: Vec<KinematicSphere>,
    /// For each machine in the list, which of the spheres are its own.
    owned: Vec<Range<usize>>,
}

impl Machine {
    pub fn kind(&self) -> MachineKind {
        self.site().kind
    }

    pub fn stand(&self) -> Stand {
        self.site().stand
    }

    /// The box round the whole machine: its walls, its base and the air within.
    pub fn blocks(&self) -> BlockBox {
        self.site().blocks()
    }

    /// A copy of the machine and its game, with no toy in play.
    pub(super) fn without_toys(&self) -> Self {
        let mut copy = self.clone();
        copy.forget(&|_| true);
        copy
    }

    /// Restarts the machine if it has run out of toys.
    pub(super) fn refill(&mut self, toys: &mut Toys, world: &World) -> Result<(), CommandError> {
        if self.needs_refill() {
            let leftovers = self.restart(toys, world)?;
            debug_assert!(leftovers.is_empty(), "a machine that has run out of toys has none left over");
        }
        Ok(())
    }
}

impl Machines {
    pub fn new(seed: u64) -> Self {
        Self {
            list: Vec::new(),
            best_scores: BTreeMap::new(),
            fair_scores: BTreeMap::new(),
            random: Random::new(seed),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Machine> {
        self.list.iter()
    }

    /// Every machine but the wrecks that linger.
    pub fn running(&self) -> impl Iterator<Item = &Machine> {
        self.iter().filter(|machine| !machine.is_broken())
    }

    pub fn sites(&self) -> impl Iterator<Item = MachineSite> {
        self.iter().map(|machine| machine.site())
    }

    pub fn get(&self, site: MachineSite) -> Option<&Machine> {
        self.iter().find(|machine| machine.site() == site)
    }

    pub fn get_mut(&mut self, site: MachineSite) -> Option<&mut Machine> {
        self.list.iter_mut().find(|machine| machine.site() == site)
    }

    /// Whether any machine takes up a block of the region.
    pub fn occupy(&self, region: BlockBox) -> bool {
        self.sites().any(|site| site.overlaps(region))
    }

    /// The highest score so far in any machine of a kind, but no higher than the best of a game that was not rewound.
    pub fn best_score(&self, kind: MachineKind) -> u64 {
        self.best_scores.get(&kind).min(self.fair_scores.get(&kind)).copied().unwrap_or(0)
    }
}

/// These methods build machines and break them.
impl Machines {
    /// Refuses a machine that would pass a limit or overlap another.
    pub fn check_site(&self, site: MachineSite, toys: &Toys) -> Result<(), CommandError> {
        let alike = self.iter().filter(|machine| machine.kind().rank() == site.kind.rank());
        site.kind.check_count(alike.count())?;
        if self.occupy(site.blocks()) {
            return Err(site.kind.no_room());
        }
        Ok(site.kind.check_toy_limits(toys)?)
    }

    /// Starts a machine whose blocks are in place. The machine stands even if its first toys are refused.
    pub fn start(&mut self, site: MachineSite, toys: &mut Toys, world: &World) -> Result<(), CommandError> {
        let mut machine = site.kind.start(site.stand, Random::new(self.random.bits()), toys);
        let refilled = machine.refill(toys, world);
        self.add(machine);
        refilled
    }

    pub fn add(&mut self, machine: Machine) {
        debug_assert!(self.get(machine.site()).is_none(), "a site identifies one machine");
        let place = self.list.partition_point(|other| other.kind().rank() <= machine.kind().rank());
        self.list.insert(place, machine);
    }

    /// Removes the machine on a site, if there is one. Its blocks stay, and its toys become ordinary.
    pub fn remove(&mut self, site: MachineSite, toys: &mut Toys) {
        for mut machine in self.list.extract_if(.., |machine| machine.site() == site) {
            machine.release_toys(toys);
        }
    }

    /// Breaks down each machine that an edit of a region has left with a block missing or changed.
    pub fn inspect(&mut self, edited: BlockBox, toys: &mut Toys, world: &World) {
        self.list.retain_mut(|machine| {
            let is_damaged = machine.site().overlaps(edited) && !machine.site().is_whole(world);
            !is_damaged || machine.break_down(toys, world) == Wreck::Lingers
        });
    }

    /// Removes the wrecks that linger, except for the one that a player is at.
    pub fn discard_wrecks(&mut self, in_use: Option<MachineSite>) {
        self.list.retain(|machine| !machine.is_broken() || Some(machine.site()) == in_use);
    }
}

/// These are the phases of a tick, in order. The toys' step comes after the first.
impl Machines {
    /// Advances the moving parts of the machines that are near the player.
    pub fn move_parts(&mut self, player: DVec3, world: &World) -> MovingParts {
        let mut parts = MovingParts::default();
        for machine in &mut self.list {
            let first = parts.spheres.len();
            if is_live(machine.blocks(), player) {
                machine.move_parts(world, &mut parts.spheres);
            }
            parts.owned.push(first..parts.spheres.len());
        }
        parts
    }

    /// Lets each machine take up what the toys' step did.
    pub fn react(&mut self, parts: MovingParts, toys: &Toys, events: &mut Vec<Event>) {
        debug_assert_eq!(
            parts.owned.len(),
            self.list.len(),
            "no machine comes or goes during the toys' step"
        );
        for (machine, owned) in self.list.iter_mut().zip(parts.owned) {
            machine.react(&parts.spheres[owned], toys, events);
        }
    }

    /// Lets each machine score the merges of its own toys. Returns the points of all other merges.
    pub fn take_merges(&mut self, merges: &[Merge], toys: &mut Toys) -> u64 {
        let mut unclaimed = merges.to_vec();
        for machine in &mut self.list {
            machine.take_merges(&mut unclaimed, toys);
        }
        unclaimed.iter().map(|merge| u64::from(merge.points)).sum()
    }

    /// Applies the rules of the machines that are near the player, and notes their best scores.
    pub fn judge(&mut self, player: DVec3, toys: &mut Toys) {
        for machine in self.list.iter_mut().filter(|machine| is_live(machine.blocks(), player)) {
            machine.judge(toys);
            if machine.kind().keeps_best_score() {
                let fair_score = if machine.is_rewound() { 0 } else { machine.score() };
                for (scores, score) in
                    [(&mut self.best_scores, machine.score()), (&mut self.fair_scores, fair_score)]
                {
                    let best = scores.entry(machine.kind()).or_default();
                    *best = score.max(*best);
                }
            }
        }
    }
}

/// These methods keep track of the toys in play, for undo and for commands that remove toys.
impl Machines {
    /// A claim for every toy that is in play in any machine.
    pub fn claims(&self) -> impl Iterator<Item = Claim> {
        self.iter().flat_map(|machine| {
            let site = machine.site();
            machine.toys_in_play().map(move |entry| Claim { site, entry })
        })
    }

    /// Puts toys back in play, wherever both the toy and its machine are still there.
    pub fn honour(&mut self, claims: &[Claim], toys: &mut Toys) {
        if claims.is_empty() {
            return;
        }
        let present: BTreeSet<ToyId> = toys.iter().map(|toy| toy.id()).collect();
        for machine in self.list.iter_mut().filter(|machine| !machine.is_broken()) {
            let site = machine.site();
            let own = claims.iter().filter(|claim| claim.site == site && present.contains(&claim.toy()));
            let entries: Vec<ToyInPlay> = own.map(|claim| claim.entry).collect();
            machine.admit(&entries, toys);
        }
    }

    /// Takes toys that are leaving the world out of every machine's game.
    pub fn forget(&mut self, gone: &BTreeSet<ToyId>) {
        for machine in &mut self.list {
            machine.forget(&|toy| gone.contains(&toy));
        }
    }

    /// Tells every running machine that all toys are gone.
    pub fn clear(&mut self) {
        for machine in self.list.iter_mut().filter(|machine| !machine.is_broken()) {
            machine.clear();
        }
    }
}
