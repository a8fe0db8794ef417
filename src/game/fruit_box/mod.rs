//! The fruit box: drop fruits, merge them, and keep the pile under the line.
//!
//! A box is ordinary blocks, and its fruits are ordinary toys in the one solver. The machine only keeps the
//! rules: which fruits are in play, what is dropped next, the score, and when the game is over.

mod boxes;
mod layout;

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3A, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub(super) use boxes::{BOX_LIMIT, FruitBoxes};
pub use layout::{BoxKind, BoxLayout};

use crate::math::{Random, ticks};
use crate::physics::{Pen, Rail};
use crate::toys::{Merge, Tier, Toy, ToyId, ToyLimit, ToyView, Toys};
use crate::world::World;

/// The dropper draws evenly from this many of the smallest tiers.
const DROPPED_TIERS: u32 = 5;
const RELOAD: u32 = ticks(0.5);
/// A fruit may stay over the line for this many ticks.
const PATIENCE: u32 = ticks(1.0);
/// Every fruit in a box weighs this, kg.
const MASS: f32 = 1.0;
/// A fruit that would land nearer than this to the very top of another is moved this far off it, m.
/// Otherwise a dropper that is left alone builds a tower.
const OFF_CENTRE: f64 = 0.03;
/// A fruit from outside joins the game when it is below the rim, or above the box and slower than this, m/s.
const SETTLED: f32 = 0.5;

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ending {
    /// A fruit stayed over the line.
    OverTheLine,
    /// A fruit left the box.
    Spilled,
    /// One of the box's blocks was changed.
    Broken,
}

/// A fruit box, and the game in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FruitBox {
    layout: BoxLayout,
    random: Random,
    held: Tier,
    next: Tier,
    /// The point of the floor that the dropper is sent to.
    aim: DVec2,
    /// Ticks until the held fruit appears.
    reload: u32,
    score: u64,
    ending: Option<Ending>,
    /// Each fruit in play, and for how many ticks it has been over the line.
    fruits: BTreeMap<ToyId, u32>,
}

impl FruitBox {
    pub(super) fn new(layout: BoxLayout, mut random: Random) -> Self {
        let [held, next] = [(); 2].map(|()| draw(&mut random));
        Self {
            layout,
            random,
            held,
            next,
            aim: layout.size().xz() / 2.0,
            reload: 0,
            score: 0,
            ending: None,
            fruits: BTreeMap::new(),
        }
    }

    /// Where it stands.
    pub fn layout(&self) -> &BoxLayout {
        &self.layout
    }

    /// The fruit that the next drop lets go.
    pub fn held(&self) -> Tier {
        self.held
    }

    /// The fruit after that.
    pub fn next(&self) -> Tier {
        self.next
    }

    /// Whether a drop would let a fruit go now.
    pub fn is_ready(&self) -> bool {
        self.reload == 0 && self.ending.is_none()
    }

    /// The points from this game's merges.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// Why the game is over, if it is.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// How near the game is to ending at the line: 0 when no fruit is over it, and 1 at the end.
    pub fn danger(&self) -> f32 {
        self.fruits.values().max().map_or(0.0, |&ticks| ticks.min(PATIENCE) as f32 / PATIENCE as f32)
    }

    /// The centre of the held fruit, in the box's own coordinates.
    pub fn dropper(&self) -> DVec3 {
        self.layout.dropper(self.aim, self.held.radius().into())
    }

    /// Where the held fruit's centre would be at its first touch, and the centre of the fruit that it would
    /// touch, in the box's own coordinates.
    pub(crate) fn landing<'g>(&self, toys: impl Iterator<Item = ToyView<'g>>) -> (DVec3, Option<DVec3>) {
        let (from, radius) = (self.dropper(), f64::from(self.held.radius()));
        let touches = toys.filter_map(|toy| {
            let centre = self.layout.to_local(toy.position());
            let rise = (radius + f64::from(toy.radius())).powi(2) - centre.xz().distance_squared(from.xz());
            (rise > 0.0 && (0.0..from.y).contains(&centre.y)).then(|| (centre.y + rise.sqrt(), Some(centre)))
        });
        let (height, under) =
            touches.chain([(radius, None)]).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        (from.with_y(height.min(from.y)), under)
    }

    pub(super) fn aim_at(&mut self, aim: DVec2) {
        self.aim = aim.clamp(DVec2::ZERO, self.layout.size().xz());
    }

    /// Lets the held fruit go, if it is ready.
    pub(super) fn release(&mut self, toys: &mut Toys, world: &World) -> Result<Option<ToyId>, ToyLimit> {
        if !self.is_ready() {
            return Ok(None);
        }
        let mut at = self.dropper();
        if let (_, Some(under)) = self.landing(toys.iter())
            && under.xz().distance(at.xz()) < OFF_CENTRE
        {
            let inward = (self.layout.size() / 2.0 - under).xz().normalize_or(DVec2::X);
            at = self.layout.dropper(under.xz() + inward * OFF_CENTRE, self.held.radius().into());
        }
        let stand = self.layout.stand();
        let id = toys.spawn(Toy::Fruit(self.held), stand.to_world(at), Vec3A::ZERO, stand.turn(), world)?;
        self.admit(id, toys);
        (self.held, self.next, self.reload) = (self.next, draw(&mut self.random), RELOAD);
        Ok(Some(id))
    }

    /// Takes up a merge if a fruit in play was part of it, and says whether one was.
    pub(super) fn claims(&mut self, merge: &Merge, toys: &mut Toys) -> bool {
        let ours = merge.parents.map(|parent| self.fruits.remove(&parent)) != [None; 2];
        if ours {
            merge.child.into_iter().for_each(|child| self.admit(child, toys));
            self.score += if self.ending.is_none() { merge.tier.points().into() } else { 0 };
        }
        ours
    }

    /// Applies the rules after a tick of the toys.
    pub(super) fn judge(&mut self, toys: &mut Toys) {
        self.reload = self.reload.saturating_sub(1);
        if self.ending == Some(Ending::Broken) {
            return;
        }
        let (size, line) = (self.layout.size(), self.layout.line());
        let (mut joined, mut left) = (Vec::new(), Vec::new());
        for fruit in toys.awake_fruits() {
            let at = self.layout.to_local(fruit.position());
            let within = at.cmpgt(DVec3::ZERO).all() && at.xz().cmplt(size.xz()).all();
            let settled = || {
                at.y < size.y
                    || (at.y < line + size.y && fruit.has_touched() && fruit.velocity().length() < SETTLED)
            };
            match (within, self.fruits.get_mut(&fruit.id())) {
                (true, Some(over)) => {
                    let is_over = fruit.has_touched() && at.y + f64::from(fruit.radius()) > line;
                    *over = if is_over { (*over).max(1) } else { 0 };
                }
                (true, None) if settled() => joined.push(fruit.id()),
                (false, Some(_)) => left.push(fruit.id()),
                _ => {}
            }
        }
        joined.into_iter().for_each(|id| self.admit(id, toys));
        for id in left {
            self.fruits.remove(&id);
            toys.pen(id, None);
            self.ending.get_or_insert(Ending::Spilled);
        }
        // A sleeper's clock runs on, but not that of a fruit that has been deleted.
        self.fruits.retain(|&id, over| *over == 0 || toys.get(id).is_some());
        for over in self.fruits.values_mut().filter(|over| (1..=PATIENCE).contains(*over)) {
            *over += 1;
            if *over > PATIENCE {
                self.ending.get_or_insert(Ending::OverTheLine);
            }
        }
    }

    /// Ends the game if any block of the walls or base is not as it was built. The fruits become ordinary.
    pub(super) fn inspect(&mut self, world: &World, toys: &mut Toys) {
        if !self.is_whole(world) {
            std::mem::take(&mut self.fruits).into_keys().for_each(|id| toys.pen(id, None));
            self.ending = Some(Ending::Broken);
        }
    }

    pub(super) fn is_whole(&self, world: &World) -> bool {
        let mut blocks = world.reader();
        self.layout.blocks().iter().all(|pos| {
            let built = self.layout.block_at(pos);
            !built.is_solid() || blocks.block(pos) == built
        })
    }

    /// Empties the box and starts again.
    pub(super) fn restart(&mut self, toys: &mut Toys) {
        let inside = self.layout.blocks().bounds().swept(DVec3::Y * self.layout.size().y);
        let doomed = toys.iter().filter(|toy| {
            matches!(toy.toy(), Toy::Fruit(_)) && inside.nearest(toy.position()) == toy.position()
        });
        toys.remove(doomed.map(|toy| toy.id()).collect());
        *self = Self { aim: self.aim, ..Self::new(self.layout, self.random.clone()) };
    }

    fn admit(&mut self, id: ToyId, toys: &mut Toys) {
        let axis = self.layout.facing().step().abs().max_position();
        let rail = Rail { axis, at: self.layout.to_world(self.layout.size() / 2.0)[axis] };
        toys.pen(id, Some(Pen { mass: MASS, rail: (self.layout.kind() == BoxKind::Flat).then_some(rail) }));
        self.fruits.insert(id, 0);
    }
}

fn draw(random: &mut Random) -> Tier {
    Tier::all().nth(random.below(DROPPED_TIERS) as usize).unwrap_or(Tier::CHERRY)
}
