//! The fruit box's game: which fruits are in play, what is dropped next, the score, and when the game is over.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3, Vec3A, Vec3Swizzles};

use super::{BoxKind, Ending, FruitBox, PATIENCE, draw_tier};
use crate::game::CommandError;
use crate::game::machines::MachineSite;
use crate::game::machines::life_cycle::{Rules, ToyInPlay, Wreck};
use crate::math::ticks;
use crate::physics::{PlaneLock, SphereOverrides};
use crate::toys::{Merge, Toy, ToyId, ToyLimit, ToyView, Toys};
use crate::world::World;

/// After a drop, the next fruit is ready in this many ticks.
const RELOAD: u32 = ticks(0.5);
/// The mass of every fruit in play, in kg.
const MASS: f32 = 1.0;
/// A fruit that would land nearer than this to the very top of another is moved this far off it, in metres.
/// Otherwise a dropper that is left alone builds a tower.
const OFF_CENTRE: f64 = 0.03;
/// A fruit from outside that lies on the pile above the rim joins the game once it is slower than this, in m/s.
const SETTLED: f32 = 0.5;

impl Rules for FruitBox {
    fn site(&self) -> MachineSite {
        self.layout.site()
    }

    fn score(&self) -> u64 {
        self.score
    }

    fn is_rewound(&self) -> bool {
        self.is_rewound
    }

    fn set_rewound(&mut self, is_rewound: bool) {
        self.is_rewound = is_rewound;
    }

    fn is_over(&self) -> bool {
        self.ending.is_some()
    }

    fn is_broken(&self) -> bool {
        self.ending == Some(Ending::Broken)
    }

    fn is_getting_ready(&self) -> bool {
        self.reload > 0 && !self.is_over()
    }

    fn aim(&self) -> DVec2 {
        self.dropper().xz()
    }

    fn steer(&mut self, aim: DVec2) {
        if !self.is_over() {
            self.aim = aim.clamp(DVec2::ZERO, self.layout.size().xz());
        }
    }

    fn take_turn(&mut self, toys: &mut Toys, world: &World) -> Result<Option<ToyId>, ToyLimit> {
        if !self.is_ready() {
            return Ok(None);
        }
        let stand = self.layout.stand();
        let start = stand.to_world(self.release_point(toys));
        let fruit = toys.spawn(Toy::Fruit(self.held), start, Vec3A::ZERO, stand.turn(), world)?;
        self.admit(&[fruit.into()], toys);
        (self.held, self.next) = (self.next, draw_tier(&mut self.random));
        self.reload = RELOAD;
        Ok(Some(fruit))
    }

    /// A broken box starts again once its blocks have been put back.
    fn restart(&mut self, toys: &mut Toys, world: &World) -> Result<BTreeSet<ToyId>, CommandError> {
        if !self.site().is_whole(world) {
            return Err(CommandError::BoxBroken);
        }
        let leftovers = self.contents(toys);
        self.clear();
        Ok(leftovers)
    }

    fn clear(&mut self) {
        *self = Self { aim: self.aim, ..Self::new(self.layout, self.random.clone()) };
    }

    /// A merge belongs to the box if either of its fruits was in play.
    fn take_merges(&mut self, merges: &mut Vec<Merge>, toys: &mut Toys) {
        let is_own = |merge: &mut Merge| merge.parents.map(|parent| self.fruits.remove(&parent)) != [None; 2];
        let own: Vec<Merge> = merges.extract_if(.., is_own).collect();
        if !self.is_over() {
            self.score += own.iter().map(|merge| u64::from(merge.tier.points())).sum::<u64>();
        }
        let children: Vec<ToyInPlay> = own.iter().filter_map(|merge| merge.child).map(Into::into).collect();
        self.admit(&children, toys);
    }

    fn judge(&mut self, toys: &mut Toys) {
        self.reload = self.reload.saturating_sub(1);
        if !self.is_broken() {
            self.watch_awake_fruits(toys);
            self.run_overdue_clocks();
        }
    }

    fn break_down(&mut self, toys: &mut Toys, _: &World) -> Wreck {
        self.release_toys(toys);
        self.ending = Some(Ending::Broken);
        Wreck::Lingers
    }

    fn toys_in_play(&self) -> Box<dyn Iterator<Item = ToyInPlay> + '_> {
        Box::new(self.fruits.iter().map(|(&toy, &overdue)| ToyInPlay { toy, overdue }))
    }

    fn admit(&mut self, entries: &[ToyInPlay], toys: &mut Toys) {
        let fruits: BTreeMap<ToyId, u32> = entries.iter().map(|entry| (entry.toy, entry.overdue)).collect();
        toys.set_overrides(fruits.keys().copied(), Some(self.overrides()));
        self.fruits.extend(fruits);
    }

    fn forget(&mut self, is_gone: &dyn Fn(ToyId) -> bool) {
        self.fruits.retain(|&fruit, _| !is_gone(fruit));
    }

    fn release_toys(&mut self, toys: &mut Toys) {
        toys.set_overrides(std::mem::take(&mut self.fruits).into_keys(), None);
    }
}

impl FruitBox {
    /// The rules that the solver lays on a fruit in play: its mass, and in the flat box the plane that it keeps to.
    fn overrides(&self) -> SphereOverrides {
        let axis = self.layout.stand().facing.step().abs().max_position();
        let plane = PlaneLock { axis, at: self.layout.to_world(self.layout.size() / 2.0)[axis] };
        SphereOverrides { mass: MASS, plane_lock: (self.layout.kind() == BoxKind::Flat).then_some(plane) }
    }

    /// Where the held fruit is let go, in the box's own coordinates.
    fn release_point(&self, toys: &Toys) -> DVec3 {
        let dropper = self.dropper();
        match self.landing(toys.iter()) {
            (_, Some(under)) if under.xz().distance(dropper.xz()) < OFF_CENTRE => {
                let inward = (self.layout.size() / 2.0 - under).xz().normalize_or(DVec2::X);
                self.layout.dropper(under.xz() + inward * OFF_CENTRE, self.held.radius().into())
            }
            _ => dropper,
        }
    }

    /// Notes which fruits are over the line, admits those that have come in, and ends the game if any has left.
    fn watch_awake_fruits(&mut self, toys: &mut Toys) {
        let layout = self.layout;
        let (size, line) = (layout.size(), layout.line());
        let has_settled = |fruit: ToyView, height: f64| {
            let lies_on_pile = || fruit.has_touched() && fruit.velocity().length() < SETTLED;
            height < size.y || (height < line + size.y && lies_on_pile())
        };
        let (mut joined, mut left) = (Vec::new(), BTreeSet::new());
        for fruit in toys.awake_fruits() {
            let local = layout.to_local(fruit.position());
            let is_within = local.cmpgt(DVec3::ZERO).all() && local.xz().cmplt(size.xz()).all();
            match (is_within, self.fruits.get_mut(&fruit.id())) {
                (true, Some(overdue)) => {
                    let is_over_line = fruit.has_touched() && local.y + f64::from(fruit.radius()) > line;
                    *overdue = if is_over_line { (*overdue).max(1) } else { 0 };
                }
                (true, None) if has_settled(fruit, local.y) => joined.push(fruit.id().into()),
                (false, Some(_)) => _ = left.insert(fruit.id()),
                _ => {}
            }
        }
        self.admit(&joined, toys);
        if !left.is_empty() {
            self.forget(&|fruit| left.contains(&fruit));
            toys.set_overrides(left, None);
            self.ending.get_or_insert(Ending::Spilled);
        }
    }

    /// Counts a tick for each fruit that is over the line, even one that has fallen asleep there.
    fn run_overdue_clocks(&mut self) {
        for overdue in self.fruits.values_mut().filter(|overdue| (1..=PATIENCE).contains(*overdue)) {
            *overdue += 1;
            if *overdue > PATIENCE {
                self.ending.get_or_insert(Ending::OverTheLine);
            }
        }
    }

    /// The fruits that are in play, and any others in or just over the box.
    fn contents(&self, toys: &Toys) -> BTreeSet<ToyId> {
        let space = self.layout.blocks().bounds().swept(DVec3::Y * self.layout.size().y);
        let fruits = toys.iter().filter(|toy| toy.is_fruit());
        let inside = fruits.filter(|fruit| space.nearest(fruit.position()) == fruit.position());
        inside.map(|fruit| fruit.id()).chain(self.fruits.keys().copied()).collect()
    }
}
