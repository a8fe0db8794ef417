//! The toys: what fruits, jellies, plushes and props are made of, and the game's rules for them. Each toy is one body of
//! the physics.

mod fruit;
mod handling;
mod jelly;
mod joint;
mod kind;
mod kit;
mod limits;
mod merge;
mod mould;
mod plush;
mod prop;
mod record;
mod settings;
mod skin;
mod view;

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use glam::{DVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

pub use fruit::Tier;
pub use jelly::Jelly;
pub(crate) use joint::JOINT_LIMIT;
#[cfg(feature = "client")]
pub(crate) use joint::{BALLOON_RADIUS, HangingLine, JointShape, WHEEL_WIDTH};
pub use joint::{Joining, JointView};
pub use kind::Toy;
pub(crate) use kit::Kit;
#[cfg(feature = "client")]
pub(crate) use kit::KitToy;
pub(crate) use limits::{FRUIT_LIMIT, SOFT_LIMIT};
pub use limits::{ToyCounts, ToyLimit};
pub use merge::Merge;
pub(crate) use mould::Mould;
pub use plush::Plush;
pub use prop::Prop;
use prop::Roster;
pub(crate) use prop::{
    BLOCKS_IN_A_PROP, Cut, Fate, LoosePiece, PROP_LIMIT, PropFrame, PropModel, PropRoom, ReadyProp, Wreckage,
};
pub(crate) use record::{StoredToy, StoredToys};
pub use settings::{Changes, Setting, SettingError};
#[cfg(feature = "client")]
pub(crate) use skin::SkinMesh;
pub use view::{PropMeasures, SkinMeasures, ToyView};

use crate::math::tree_bytes;
use crate::physics::{
    Activity, AnyBody, BodyDef, BodyId, BodyKind, BodyRef, CharacterMove, CharacterProxy, KinematicSphere,
    Physics, SphereOverrides, StepInput,
};
use crate::world::World;

/// Names one toy. Later toys have higher numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ToyId(BodyId);

impl ToyId {
    /// The id that has this number in reports. It is `None` if no toy could have that number.
    pub fn new(number: u64) -> Option<Self> {
        NonZeroU32::new(number.try_into().ok()?).map(|number| Self(BodyId(number)))
    }

    /// The toy's number in reports.
    pub fn number(self) -> u64 {
        self.0.0.get().into()
    }
}

/// All the toys in a world.
#[derive(Clone, Serialize)]
pub(crate) struct Toys {
    pub physics: Physics,
    /// What each toy is, apart from the fruits. The tier of a fruit is the family of its sphere.
    settings: BTreeMap<BodyId, Toy>,
    next_id: NonZeroU32,
    merging: bool,
    /// The soft bodies that are players' own bodies. They count towards no limit, and `clear` leaves them.
    avatars: Vec<ToyId>,
    #[serde(skip_serializing_if = "Roster::is_unused")]
    pub props: Roster,
}

/// What became of the toys in one tick.
pub(crate) struct ToyStep {
    /// The character's move, if a toy was in its way.
    pub character_move: Option<CharacterMove>,
    pub merges: Vec<Merge>,
    pub wreckage: Wreckage,
}

impl Default for Toys {
    fn default() -> Self {
        Self {
            physics: Physics::default(),
            settings: BTreeMap::new(),
            next_id: NonZeroU32::MIN,
            merging: true,
            avatars: Vec::new(),
            props: Roster::default(),
        }
    }
}

impl Toys {
    /// Adds a toy, clear of blocks. If `turn` is the identity, its face looks south.
    pub fn spawn(
        &mut self,
        toy: impl Into<Mould>,
        at: DVec3,
        velocity: Vec3A,
        turn: Quat,
        world: &World,
    ) -> Result<ToyId, ToyLimit> {
        let mould = toy.into();
        self.check_room(mould.clone(), 1).map(|()| self.add(mould, at, velocity, turn, world))
    }

    /// Adds a soft body that is a player's own body.
    pub fn add_avatar(&mut self, toy: Toy, at: DVec3, velocity: Vec3A, turn: Quat, world: &World) -> ToyId {
        let avatar = self.add(toy.into(), at, velocity, turn, world);
        self.avatars.push(avatar);
        avatar
    }

    pub fn remove_avatar(&mut self, avatar: ToyId) {
        self.avatars.retain(|&other| other != avatar);
        self.remove(vec![avatar]);
    }

    pub fn avatars(&self) -> &[ToyId] {
        &self.avatars
    }

    #[inline]
    pub fn is_avatar(&self, id: ToyId) -> bool {
        self.avatars.contains(&id)
    }

    fn add(&mut self, mould: Mould, at: DVec3, velocity: Vec3A, turn: Quat, world: &World) -> ToyId {
        let id = self.new_id();
        let mut body = AnyBody::new(id, mould.body_def(), mould.centre_for(at, turn), velocity, turn);
        body.move_clear_of(&mut world.reader());
        self.insert(mould, body);
        ToyId(id)
    }

    fn insert(&mut self, Mould { toy, prop }: Mould, body: AnyBody) {
        let id = body.as_ref().body().id;
        if !toy.is_fruit() {
            self.settings.insert(id, toy);
        }
        if let Some(prop) = prop {
            self.props.insert(id, prop);
        }
        self.physics.add(body);
    }

    /// Forgets all about a toy but its body.
    fn forget(&mut self, id: BodyId) {
        self.settings.remove(&id);
        self.props.remove(id);
    }

    /// The settings of a jelly or a plush.
    pub fn soft_body(&self, id: ToyId) -> Option<Toy> {
        self.settings.get(&id.0).copied().filter(|toy| toy.is_soft())
    }

    /// Gives a soft body other settings, where it is.
    pub fn tune(&mut self, ToyId(id): ToyId, toy: Toy, world: &World) {
        if let (Some(old), BodyDef::Shell { shape, material }) = (self.settings.get_mut(&id), toy.body_def())
        {
            *old = toy;
            self.physics.refit(id, shape, material, world);
        }
    }

    /// Advances by one tick.
    pub fn step(
        &mut self,
        world: &World,
        character: &CharacterProxy,
        kinematics: &mut [KinematicSphere],
    ) -> ToyStep {
        let outcome = self.physics.step(StepInput { world, character, kinematics, merging: self.merging });
        outcome.lost.iter().for_each(|&lost| self.forget(lost));
        let merges = self.merge_all(outcome.merged, outcome.unseated);
        let mut wreckage = self.take_blows(outcome.blows);
        self.tear(&mut wreckage);
        ToyStep { character_move: outcome.character_move, merges, wreckage }
    }

    /// Turning merging on wakes every toy, since sleeping fruits may be touching their equals.
    pub fn set_merging(&mut self, merging: bool) {
        if merging && !self.merging {
            self.physics.wake_all();
        }
        self.merging = merging;
    }

    /// Removes every toy but the avatars.
    pub fn clear(&mut self) {
        if !self.avatars.is_empty() {
            return self.remove(self.iter().map(|toy| toy.id()).filter(|&id| !self.is_avatar(id)).collect());
        }
        self.physics.clear();
        self.settings.clear();
        self.props.clear();
    }

    pub fn get(&self, id: ToyId) -> Option<ToyView<'_>> {
        self.physics.get(id.0).map(|(body, activity)| self.view(body, activity))
    }

    /// Every toy. Their order is the same in every run, but changes from tick to tick.
    pub fn iter(&self) -> impl Iterator<Item = ToyView<'_>> {
        self.physics.bodies().map(|(body, activity)| self.view(body, activity))
    }

    /// Every toy that is neither asleep nor parked.
    pub fn awake(&self) -> impl Iterator<Item = ToyView<'_>> {
        let rigids = self.physics.awake(BodyKind::Rigid).map(|body| self.view(body, Activity::Awake));
        self.awake_fruits().chain(self.awake_soft_bodies()).chain(rigids)
    }

    /// Whether a toy is asleep or parked, and so stays where it is.
    pub fn is_stopped(&self, id: ToyId) -> bool {
        self.physics.get(id.0).is_some_and(|(_, activity)| activity != Activity::Awake)
    }

    pub fn awake_fruits(&self) -> impl Iterator<Item = ToyView<'_>> {
        self.physics.awake(BodyKind::Sphere).map(|body| self.view(body, Activity::Awake))
    }

    pub fn awake_soft_bodies(&self) -> impl Iterator<Item = ToyView<'_>> {
        let bodies = self.physics.awake(BodyKind::Shell).chain(self.physics.awake(BodyKind::Lattice));
        bodies.map(|body| self.view(body, Activity::Awake))
    }

    #[inline]
    fn view<'a>(&'a self, body: BodyRef<'a>, activity: Activity) -> ToyView<'a> {
        let toy = match body {
            BodyRef::Sphere(sphere) => Toy::Fruit(Tier::of(sphere)),
            _ => self.settings[&body.body().id],
        };
        let prop = toy.as_prop().and_then(|_| self.props.get(body.body().id));
        ToyView { toy, body, prop, asleep: activity == Activity::Asleep }
    }

    /// Lays a machine's rules on fruits, or lifts them.
    pub fn set_overrides(
        &mut self,
        fruits: impl IntoIterator<Item = ToyId>,
        overrides: Option<SphereOverrides>,
    ) {
        fruits.into_iter().for_each(|fruit| self.physics.set_overrides(fruit.0, overrides));
    }

    pub fn remove(&mut self, toys: Vec<ToyId>) {
        if !toys.is_empty() {
            toys.iter().for_each(|toy| self.forget(toy.0));
            self.physics.remove(toys.into_iter().map(|toy| toy.0).collect());
        }
    }

    /// The memory that a fresh clone holds and does not share with other toys, in bytes.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        let models = PropModel::bytes_of_distinct(self.models(), other.models());
        tree_bytes(&self.settings) + self.props.bytes() + models + self.physics.bytes_beyond(&other.physics)
    }

    /// The model of each prop, with whether the prop is soft.
    fn models(&self) -> impl Iterator<Item = (&PropModel, bool)> {
        self.settings
            .iter()
            .filter_map(|(&id, toy)| Some((&*self.props.get(id)?.model, toy.counts_as_soft())))
    }

    /// The toy that was made last, whether or not it is still there.
    pub fn newest(&self) -> Option<ToyId> {
        ToyId::new(u64::from(self.next_id.get()) - 1)
    }

    fn new_id(&mut self) -> BodyId {
        let id = BodyId(self.next_id);
        self.next_id = self.next_id.saturating_add(1);
        id
    }
}
