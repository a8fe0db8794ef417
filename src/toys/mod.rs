//! What a fruit, a jelly and a plush are made of, and how fruits merge.

mod fruit;
mod handling;
mod jelly;
mod kind;
mod plush;
mod record;
mod settings;
mod skin;
mod view;

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use glam::{DVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

pub use fruit::Tier;
pub use handling::ToyCounts;
pub use jelly::Jelly;
pub use kind::Toy;
pub use plush::Plush;
pub(crate) use record::Keepsake;
pub use settings::{Changes, Setting, SettingError};
#[cfg(feature = "client")]
pub(crate) use skin::Skin;
use view::Form;
pub use view::{SkinMeasures, ToyView};

use crate::physics::{Ball, BodyId, Pen, Physics, Prong, Pusher, Shove, Soft, way_clear};
use crate::world::World;

/// The most fruits in a world.
pub(crate) const FRUIT_LIMIT: usize = 20_000;
/// The most soft bodies in a world.
pub(crate) const SOFT_LIMIT: usize = 500;
/// A merged fruit starts at this share of its smaller parent's radius, and swells from there.
const NEWBORN: f32 = 0.8;

/// Names one toy. Later toys have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ToyId(BodyId);

impl ToyId {
    /// The toy that has a number in reports, if any can.
    pub fn new(number: u64) -> Option<Self> {
        NonZeroU32::new(number.try_into().ok()?).map(|number| Self(BodyId(number)))
    }

    /// The number in reports.
    pub fn number(self) -> u64 {
        self.0.0.get().into()
    }
}

/// A world holds no more of this sort of toy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ToyLimit {
    /// There are too many fruits.
    #[error("a world holds at most {FRUIT_LIMIT} fruits; `clear` removes all toys")]
    Fruits,
    /// There are too many jellies and plushes.
    #[error("a world holds at most {SOFT_LIMIT} soft bodies; `clear` removes all toys")]
    SoftBodies,
}

/// Two fruits have become one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Merge {
    /// What the two were.
    pub tier: Tier,
    /// Which they were.
    pub parents: [ToyId; 2],
    /// What they became. Watermelons leave nothing.
    pub child: Option<ToyId>,
    /// Where they touched.
    pub position: DVec3,
}

/// All the toys in a world.
#[derive(Clone, Serialize)]
pub(crate) struct Toys {
    pub physics: Physics,
    /// What each soft body is. A fruit's tier is its ball's family.
    softs: BTreeMap<BodyId, Toy>,
    next_id: NonZeroU32,
    merging: bool,
    /// The jelly that the player is. It counts towards no limit.
    pub avatar: Option<ToyId>,
}

impl Default for Toys {
    fn default() -> Self {
        Self {
            physics: Physics::default(),
            softs: BTreeMap::new(),
            next_id: NonZeroU32::MIN,
            merging: true,
            avatar: None,
        }
    }
}

impl Toys {
    /// Adds a toy, clear of blocks. At a `turn` of zero its face looks south.
    pub fn spawn(
        &mut self,
        toy: Toy,
        at: DVec3,
        velocity: Vec3A,
        turn: Quat,
        world: &World,
    ) -> Result<ToyId, ToyLimit> {
        self.check_room(toy, 1).map(|()| self.add(toy, at, velocity, turn, world))
    }

    /// Gives the player a body, in place of any that they had.
    pub fn don(&mut self, toy: Toy, at: DVec3, velocity: Vec3A, turn: Quat, world: &World) {
        self.doff();
        self.avatar = Some(self.add(toy, at, velocity, turn, world));
    }

    pub fn doff(&mut self) {
        if let Some(avatar) = self.avatar.take() {
            self.remove(vec![avatar]);
        }
    }

    fn add(&mut self, toy: Toy, at: DVec3, velocity: Vec3A, turn: Quat, world: &World) -> ToyId {
        let (id, mut blocks) = (self.new_id(), world.reader());
        if let Toy::Fruit(tier) = toy {
            let mut ball = fruit(id, tier, way_clear(&mut blocks, at, toy.radius()), velocity);
            ball.orientation = turn;
            self.physics.add_ball(ball);
        } else if let Some((shape, fabric)) = toy.make() {
            let mut soft = Soft::new(id, shape, fabric, at, velocity, turn);
            soft.fit_in(&mut blocks);
            self.physics.add_soft(soft);
            self.softs.insert(id, toy);
        }
        ToyId(id)
    }

    /// A jelly's or a plush's settings.
    pub fn soft_body(&self, id: ToyId) -> Option<Toy> {
        self.softs.get(&id.0).copied()
    }

    /// Gives a soft body other settings, where it is.
    pub fn tune(&mut self, ToyId(id): ToyId, toy: Toy, world: &World) {
        if let (Some(old), Some((shape, fabric))) = (self.softs.get_mut(&id), toy.make()) {
            *old = toy;
            self.physics.refit(id, shape, fabric, world);
        }
    }

    /// Advances by one tick. Gives what became of the player, and the merges.
    pub fn step(
        &mut self,
        world: &World,
        player: &Pusher,
        prongs: &mut [Prong],
    ) -> (Option<Shove>, Vec<Merge>) {
        let outcome = self.physics.step(world, player, prongs, self.merging);
        for lost in outcome.lost {
            self.softs.remove(&lost);
        }
        (outcome.shove, outcome.paired.into_iter().map(|parents| self.merge(parents)).collect())
    }

    fn merge(&mut self, [first, second]: [Ball; 2]) -> Merge {
        let (a, b, tier) = (&first.body, &second.body, tier_of(&first));
        let position = a.position.lerp(b.position, f64::from(a.radius / (a.radius + b.radius)));
        let child = tier.next().map(|tier| {
            let mut child = fruit(self.new_id(), tier, position, a.velocity.midpoint(b.velocity));
            child.body.radius = NEWBORN * a.radius.min(b.radius);
            (child.orientation, child.touched) = (first.orientation, true);
            let id = child.body.id;
            self.physics.add_ball(child);
            ToyId(id)
        });
        Merge { tier, parents: [a.id, b.id].map(ToyId), child, position }
    }

    pub fn set_merging(&mut self, merging: bool) {
        if merging && !self.merging {
            self.physics.wake_all();
        }
        self.merging = merging;
    }

    /// All but the player.
    pub fn clear(&mut self) {
        if let Some(avatar) = self.avatar {
            return self.remove(self.iter().map(|toy| toy.id()).filter(|&id| id != avatar).collect());
        }
        self.physics.clear();
        self.softs.clear();
    }

    /// Every toy, in no useful order.
    pub fn iter(&self) -> impl Iterator<Item = ToyView<'_>> {
        self.physics.sets().flat_map(move |(bodies, asleep)| {
            let fruits = bodies.balls.iter().map(|ball| (Toy::Fruit(tier_of(ball)), Form::Ball(ball)));
            let softs = bodies.softs.iter().map(|soft| (self.softs[&soft.body.id], Form::Soft(soft)));
            fruits.chain(softs).map(move |(toy, form)| ToyView { toy, form, asleep })
        })
    }

    pub fn awake_fruits(&self) -> impl Iterator<Item = ToyView<'_>> {
        self.physics.awake_balls().iter().map(|ball| ToyView {
            toy: Toy::Fruit(tier_of(ball)),
            form: Form::Ball(ball),
            asleep: false,
        })
    }

    pub fn awake_soft_bodies(&self) -> impl Iterator<Item = (ToyId, DVec3)> {
        self.physics.awake_softs().map(|body| (ToyId(body.id), body.position))
    }

    /// Lays a machine's rules on a fruit, or lifts them.
    pub fn pen(&mut self, fruit: ToyId, pen: Option<Pen>) {
        self.physics.pen(fruit.0, pen);
    }

    pub fn remove(&mut self, toys: Vec<ToyId>) {
        toys.iter().for_each(|toy| _ = self.softs.remove(&toy.0));
        self.physics.remove(toys.into_iter().map(|toy| toy.0).collect());
    }

    fn new_id(&mut self) -> BodyId {
        let id = BodyId(self.next_id);
        self.next_id = self.next_id.saturating_add(1);
        id
    }
}

fn fruit(id: BodyId, tier: Tier, position: DVec3, velocity: Vec3A) -> Ball {
    Ball::new(id, tier.number().into(), position, velocity, tier.radius(), tier.mass())
}

fn tier_of(ball: &Ball) -> Tier {
    Tier::new(ball.family as u8).expect("every ball is made by `fruit`")
}
