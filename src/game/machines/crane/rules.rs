//! The crane's game: its stock of plushes, and the prizes that go down its chute.

use std::collections::BTreeSet;

use glam::{DVec2, Quat, Vec3A, Vec3Swizzles};

use super::{BERTHS, CABINET, Crane, CranePhase, cabinet};
use crate::game::machines::life_cycle::{Rules, ToyInPlay, Wreck};
use crate::game::machines::{MachineKind, MachineSite};
use crate::game::{CommandError, Event};
use crate::physics::KinematicSphere;
use crate::toys::{Plush, Toy, ToyId, ToyLimit, ToyView, Toys};
use crate::world::World;

/// The hub of the claw goes no nearer to a wall than this, in metres.
const WALL_GAP: f64 = 0.9;
/// A crane's plushes are firmer than most, and so stand high enough for a finger to get under them.
const PRIZE: [(&str, f32); 3] = [("radius", 0.5), ("spokes", 9.0), ("rim", 7.5)];
/// Each new plush is turned from facing the front by up to this angle, in radians.
const ASKEW: f32 = 0.6;

impl Rules for Crane {
    fn site(&self) -> MachineSite {
        MachineKind::Crane.at(self.stand)
    }

    fn score(&self) -> u64 {
        self.prizes.into()
    }

    fn needs_refill(&self) -> bool {
        self.stock.is_empty()
    }

    fn is_busy(&self) -> bool {
        !self.is_ready()
    }

    fn is_getting_ready(&self) -> bool {
        self.is_travelling()
    }

    fn aim(&self) -> DVec2 {
        self.aim
    }

    fn steer(&mut self, aim: DVec2) {
        if self.is_ready() {
            self.aim = aim.clamp(DVec2::splat(WALL_GAP), CABINET.xz().as_dvec2() - WALL_GAP);
        }
    }

    fn take_turn(&mut self, _: &mut Toys, _: &World) -> Result<Option<ToyId>, ToyLimit> {
        self.dropping = self.phase == CranePhase::Ready;
        Ok(None)
    }

    /// The crane is restocked and its claw starts from the middle, but its counts of tries and prizes go on.
    fn restart(&mut self, toys: &mut Toys, world: &World) -> Result<BTreeSet<ToyId>, CommandError> {
        self.restock(toys, world)?;
        *self = Self {
            stock: std::mem::take(&mut self.stock),
            tries: self.tries,
            prizes: self.prizes,
            ..Self::new(self.stand, self.random.clone())
        };
        Ok(BTreeSet::new())
    }

    fn clear(&mut self) {
        self.stock.clear();
    }

    /// The claw touches toys only during a try.
    fn move_parts(&mut self, world: &World, parts: &mut Vec<KinematicSphere>) {
        self.advance_claw(world);
        if self.phase != CranePhase::Ready {
            let [before, now] = &self.poses;
            parts.extend(before.moving_spheres(now, self.stand));
        }
    }

    fn react(&mut self, parts: &[KinematicSphere], toys: &Toys, events: &mut Vec<Event>) {
        if !parts.is_empty() {
            self.loads = self.poses[0].loads(parts, self.stand);
        }
        self.take_stock(toys, events);
    }

    /// The plushes become ordinary toys, unless the floor under them has gone. Then they go with it.
    fn break_down(&mut self, toys: &mut Toys, world: &World) -> Wreck {
        if !cabinet::has_floor(self.stand, world) {
            toys.remove(std::mem::take(&mut self.stock));
        }
        Wreck::Gone
    }

    fn toys_in_play(&self) -> Box<dyn Iterator<Item = ToyInPlay> + '_> {
        Box::new(self.stock.iter().copied().map(ToyInPlay::from))
    }

    fn admit(&mut self, entries: &[ToyInPlay], _: &mut Toys) {
        for entry in entries {
            if !self.stock.contains(&entry.toy) {
                self.stock.push(entry.toy);
            }
        }
    }

    fn forget(&mut self, is_gone: &dyn Fn(ToyId) -> bool) {
        self.stock.retain(|&plush| !is_gone(plush));
    }
}

impl Crane {
    /// Replaces the crane's prizes with a full set. It has the animals that were left, and plushes in the other berths.
    fn restock(&mut self, toys: &mut Toys, world: &World) -> Result<(), ToyLimit> {
        let plush = Toy::Plush(Plush::default()).with(&PRIZE).expect("the settings are in their ranges");
        toys.check_room(plush, BERTHS.len().saturating_sub(self.stock.len()))?;
        let left = self.stock.iter().filter_map(|&id| Some(toys.get(id)?.toy()));
        let mut animals: Vec<Toy> = left.filter(|toy| toy.as_prop().is_some()).collect();
        toys.remove(std::mem::take(&mut self.stock));
        for berth in BERTHS {
            let centre = self.stand.to_world(DVec2::from(berth).extend(plush.radius().into()).xzy());
            let turn = self.stand.turn() * Quat::from_rotation_y(self.random.between(-ASKEW, ASKEW));
            self.stock.push(toys.spawn(animals.pop().unwrap_or(plush), centre, Vec3A::ZERO, turn, world)?);
        }
        Ok(())
    }

    /// Counts the prizes that have gone down the chute, and adds any that have come inside to the stock.
    fn take_stock(&mut self, toys: &Toys, events: &mut Vec<Event>) {
        self.stock.retain(|&id| toys.get(id).is_some_and(is_prize));
        for toy in toys.awake_soft_bodies().filter(|&toy| is_prize(toy)) {
            let (id, local) = (toy.id(), self.stand.to_local(toy.position()));
            match self.stock.iter().position(|&stocked| stocked == id) {
                Some(index) if cabinet::is_down_the_chute(local) => {
                    events.push(Event::Won(self.stock.remove(index)));
                    self.prizes += 1;
                }
                None if cabinet::holds(local) => self.stock.push(id),
                _ => {}
            }
        }
    }
}

/// An animal that has been made rigid is no prize.
fn is_prize(toy: ToyView) -> bool {
    toy.toy().is_cuddly() && toy.point_masses().is_some()
}
