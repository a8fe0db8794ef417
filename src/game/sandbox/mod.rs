//! The part of a game that belongs to no player: the blocks, the toys, the machines and the clocks.

mod course;
mod day;
mod dispensers;
mod exhibit;
mod flood;
mod shower;
mod switches;
mod toy_clock;

use std::collections::BTreeSet;

use glam::{DVec3, Vec3};

pub(crate) use course::{Course, Stage};
pub use day::Day;
pub(super) use dispensers::Dispensers;
pub(super) use exhibit::Exhibit;
pub(super) use shower::SHOWER_RADIUS;
pub(super) use switches::{SwitchSpot, Switchboard};
pub(super) use toy_clock::SLOWEST;
pub use toy_clock::ToyClock;

use super::machines::Machines;
use super::{CommandError, Event, Scene};
use crate::math::ticks;
use crate::physics::TOP_SPIN;
use crate::toys::{Changes, Merge, Prop, ToyId, ToyView, Toys, Wreckage};
use crate::world::{EarlierChunks, WORLD, World};

/// Far chunks are dropped once in this many ticks.
const UNLOAD_PERIOD: u64 = ticks(2.0) as u64;
/// A floor to respawn on is looked for within this many blocks of the spawn point, along X and Z.
const RESPAWN_SEARCH: i32 = 16;

/// All that the players of a game share.
#[derive(Clone)]
pub(super) struct Sandbox {
    /// The ticks since the world began.
    pub ticks: u64,
    pub world: World,
    /// Home: where the feet of a new player are put.
    pub spawn: DVec3,
    pub day: Day,
    pub toys: Toys,
    pub toy_clock: ToyClock,
    pub machines: Machines,
    pub dispensers: Dispensers,
    pub switchboard: Switchboard,
    pub exhibit: Exhibit,
    /// In a world that has a course, the race clock times that and no start or finish lines.
    pub course: Option<Course>,
    /// The points from merges outside machines.
    pub score: u64,
    /// What has happened so far in this tick or command.
    pub events: Vec<Event>,
    /// Where the chunks that edits replace are kept. A timeline lends it for each tick or command that it records.
    pub earlier_chunks: Option<EarlierChunks>,
}

impl Sandbox {
    /// Makes a scene's land, without its furnishings.
    pub fn new(scene: Scene, seed: u64) -> Self {
        let land = Self {
            ticks: 0,
            spawn: scene.spawn(),
            world: World::new(scene.landform(), seed),
            day: Day::default(),
            toys: Toys::default(),
            toy_clock: ToyClock::default(),
            machines: Machines::new(seed),
            dispensers: Dispensers::default(),
            switchboard: Switchboard::default(),
            exhibit: scene.exhibit(),
            course: scene.course(),
            score: 0,
            events: Vec::new(),
            earlier_chunks: None,
        };
        Self { spawn: land.on_top(land.spawn), ..land }
    }

    /// Every toy that is not a player's own body, in no set order.
    pub fn playthings(&self) -> impl Iterator<Item = ToyView<'_>> {
        self.toys.iter().filter(|toy| !self.toys.is_avatar(toy.id()))
    }

    /// The toy that has an id, unless it is a player's own body.
    pub fn plaything(&self, id: ToyId) -> Result<ToyView<'_>, CommandError> {
        self.toys.get(id).filter(|_| !self.toys.is_avatar(id)).ok_or(CommandError::NoToy(id))
    }

    /// Turns a failure into an event, for an attempt that has no caller to return it to.
    pub fn report(&mut self, outcome: Result<(), CommandError>) {
        self.events.extend(outcome.err().map(Event::Refused));
    }

    /// Changes settings of a jelly or a plush, or the squish of a prop.
    pub fn tune(&mut self, id: ToyId, changes: &Changes) -> Result<(), CommandError> {
        if let Some(prop) = self.toys.get(id).and_then(|toy| toy.toy().as_prop()) {
            let tuned =
                changes.iter().try_fold(prop, |prop, &(name, value)| match prop.with(name, value)? {
                    tuned if name == Prop::squish_setting().name => Ok(tuned),
                    _ => Err(CommandError::NotTunable(name)),
                })?;
            return Ok(self.toys.set_squish(id, tuned)?);
        }
        let toy = self.toys.soft_body(id).filter(|_| !self.toys.is_avatar(id));
        let tuned = toy.ok_or(CommandError::NoSoftBody(id))?.with(changes)?;
        self.toys.tune(id, tuned, &self.world);
        Ok(())
    }

    /// Sets a toy's velocity, and perhaps its spin.
    pub fn push(&mut self, id: ToyId, velocity: Vec3, spin: Option<Vec3>) -> Result<(), CommandError> {
        self.plaything(id)?;
        let spin = spin.map(|spin| spin.as_dvec3().clamp_length_max(TOP_SPIN.into()).as_vec3a());
        self.toys.set_motion(id, velocity.into(), spin);
        self.exhibit.claim(id);
        Ok(())
    }

    pub fn report_chips(&mut self, wreckage: &Wreckage) {
        self.events
            .extend(wreckage.chips.iter().map(|&(place, block, size)| Event::Chipped(place, block, size)));
        self.events.extend(wreckage.tear.map(Event::Torn));
    }

    /// Takes toys out of the world, and out of any machine's game.
    pub fn remove_toys(&mut self, toys: BTreeSet<ToyId>) {
        self.machines.forget(&toys);
        self.toys.remove(toys.into_iter().collect());
    }

    /// Gives the points of each merge to the machine that it was in, or else to the world.
    pub fn score_merges(&mut self, merges: &mut [Merge]) {
        for merge in &mut *merges {
            self.exhibit.discount(merge);
        }
        self.score += self.machines.take_merges(merges, &mut self.toys);
    }

    /// Counts a tick, and moves the time of day on.
    pub fn pass_time(&mut self) {
        self.ticks += 1;
        self.day.tick();
    }

    /// Drops the chunks that are far from the player, if that is due in this tick.
    pub fn unload_far_chunks(&mut self, player: DVec3) {
        if self.ticks.is_multiple_of(UNLOAD_PERIOD) {
            self.world.unload_far_from(player);
        }
    }

    /// Where a player who has fallen out of the world starts again. That is the spawn point, or the nearest floor if
    /// the one there has been dug right through, so that they do not fall for ever.
    pub fn respawn_point(&self) -> DVec3 {
        let side = || (-RESPAWN_SEARCH..=RESPAWN_SEARCH).map(f64::from);
        let mut offsets: Vec<DVec3> =
            side().flat_map(|x| side().map(move |z| DVec3::new(x, 0.0, z))).collect();
        offsets.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));

        let floor_under = |point: DVec3| Some(point.with_y(self.world.floor_height(point)?));
        let nearest = offsets.into_iter().find_map(|offset| floor_under(self.spawn + offset));
        nearest.unwrap_or_else(|| self.on_top(self.spawn))
    }

    /// The point on the highest floor of a column, or the point itself if there is no floor.
    pub fn on_top(&self, point: DVec3) -> DVec3 {
        point.with_y(self.world.floor_height(point.with_y(WORLD.bounds().max.y)).unwrap_or(point.y))
    }
}
