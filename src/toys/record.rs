//! Records of toys, which any version of the game can read. Saving and undo both use them. The solver's own state
//! is more exact, but belongs to one version.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU32;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use super::prop::{Fate, PropEntry, PropModel, PropModelRecord, Roster};
use super::{Mould, Toy, ToyId, ToyLimit, ToyView, Toys};
use crate::math::unit_quat;
use crate::physics::{AnyBody, BodyId, BodyRef, Joint, Joints, Physics, SphereOverrides, Tether, Tethers};

/// All the toys of a world. World files hold it, and the types in it, by these field and variant names.
#[derive(Serialize, Deserialize)]
pub(crate) struct ToysRecord {
    next_id: NonZeroU32,
    merging: bool,
    sleeping: bool,
    toys: Vec<ToyRecord>,
    #[serde(default)]
    tethers: Tethers,
    /// The player's ball. A world file holds one player.
    #[serde(default)]
    avatar: Option<ToyId>,
    #[serde(default)]
    is_breaking_off: bool,
    #[serde(default)]
    collapse: bool,
    #[serde(default, skip_serializing_if = "Joints::is_unused")]
    joints: Joints,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct ToyRecord {
    id: BodyId,
    toy: Toy,
    position: DVec3,
    velocity: Vec3A,
    turn: Quat,
    motion: MotionRecord,
    /// A prop has the digest of its model, and its fate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    prop: Option<(u64, Fate)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum MotionRecord {
    Ball {
        radius: f32,
        spin: Vec3A,
        touched: bool,
        #[serde(rename = "pen")]
        overrides: Option<SphereOverrides>,
    },
    /// It is that of any soft body. The points are relative to the position.
    Skin {
        points: Vec<Vec3A>,
        velocities: Vec<Vec3A>,
    },
    Rigid {
        spin: Vec3A,
    },
}

/// A toy that has been taken out of the world, as it was and with its pin and its joints, to be put back under the same id.
#[derive(Clone, Debug)]
pub(crate) struct StoredToy {
    record: ToyRecord,
    model: Option<Arc<PropModel>>,
    pin: Option<Tether>,
    /// A joint between two stored toys is with both.
    pub joints: Vec<Joint>,
}

pub(crate) type StoredToys = BTreeMap<ToyId, StoredToy>;

impl StoredToy {
    pub(super) fn of(toy: Toy, body: BodyRef, prop: Option<&PropEntry>) -> Self {
        let record = ToyRecord::of(ToyView { toy, body, prop, asleep: false });
        Self { record, model: prop.map(|prop| prop.model.clone()), pin: None, joints: Vec::new() }
    }

    /// A prop's model, with whether the prop is soft.
    pub fn model(&self) -> Option<(&PropModel, bool)> {
        Some((self.model.as_deref()?, self.record.toy.counts_as_soft()))
    }

    pub(super) fn held_by(self, pin: Option<Tether>, joints: Vec<Joint>) -> Self {
        Self { pin, joints, ..self }
    }

    /// Turns the toy about one point and puts that point at another, at rest and with no pin.
    pub fn carry(&mut self, [from, to]: [DVec3; 2], by: Quat) {
        let ToyRecord { position, velocity, turn, motion, .. } = &mut self.record;
        (*position, *velocity, *turn) =
            (to + by.as_dquat() * (*position - from), Vec3A::ZERO, unit_quat(by * *turn));
        match motion {
            MotionRecord::Ball { spin, .. } | MotionRecord::Rigid { spin } => *spin = Vec3A::ZERO,
            MotionRecord::Skin { points, velocities } => {
                points.iter_mut().for_each(|point| *point = by * *point);
                velocities.fill(Vec3A::ZERO);
            }
        }
        self.pin = None;
    }

    /// Whether the two have the same settings, the same blocks and the same pin.
    pub fn has_rules_of(&self, other: &Self) -> bool {
        let model = |toy: &Self| toy.record.prop.map(|(digest, _)| digest);
        (self.record.toy, model(self), &self.pin) == (other.record.toy, model(other), &other.pin)
    }

    /// How much memory the copy holds, without its model.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.joints)
            + if let MotionRecord::Skin { points, .. } = &self.record.motion {
                2 * size_of_val(&**points)
            } else {
                0
            }
    }
}

impl Toys {
    /// Copies of the chosen toys as they are now. The player's ball is never among them.
    pub fn store(&self, is_chosen: impl Fn(&ToyView) -> bool) -> StoredToys {
        let chosen = self.iter().filter(|toy| !self.is_avatar(toy.id()) && is_chosen(toy));
        let mut stored: StoredToys = chosen.map(|toy| (toy.id(), self.store_one(toy))).collect();
        for joint in self.physics.joints().all() {
            for body in joint.bodies() {
                stored.entry(ToyId(body)).and_modify(|toy| toy.joints.push(*joint));
            }
        }
        stored
    }

    fn store_one(&self, toy: ToyView) -> StoredToy {
        let mut stored = StoredToy::of(toy.toy, toy.body, toy.prop);
        // A fruit's overrides belong to its machine, which lays them on it again if it is still there.
        if let MotionRecord::Ball { overrides, .. } = &mut stored.record.motion {
            *overrides = None;
        }
        StoredToy {
            pin: self.physics.tethers().get(&toy.id().0).cloned().and_then(Tether::out_of_hand),
            ..stored
        }
    }

    /// The ids of the copied toys that are now in another place or shape.
    pub fn moved_since(&self, copies: &StoredToys) -> BTreeSet<ToyId> {
        let toys = self.iter().take_while(|_| !copies.is_empty());
        let moved =
            toys.filter(|toy| copies.get(&toy.id()).is_some_and(|copy| !copy.record.has_pose_of(toy)));
        moved.map(|toy| toy.id()).collect()
    }

    /// Puts stored toys back, none of which may be in the world. It gives the ids of those that are back, and the
    /// limit that kept any others out. A joint comes back if what it was joined to is there.
    pub fn put_back(&mut self, toys: StoredToys) -> (Vec<ToyId>, Option<ToyLimit>) {
        let (mut ids, mut all_joints, mut reached) = (Vec::new(), Vec::new(), None);
        for (id, StoredToy { record, model, pin, joints }) in toys {
            let mould = record.mould(model);
            if let Err(limit) = self.check_room(mould.clone(), 1) {
                reached = Some(limit);
                continue;
            }
            let body = record.into_body(&mould);
            self.insert(mould, body);
            self.physics.set_tether(id.0, pin);
            ids.push(id);
            all_joints.extend(joints);
        }
        let (_, joint_limit) = self.add_joints(all_joints);
        (ids, reached.or(joint_limit))
    }

    pub fn to_record(&self) -> ToysRecord {
        ToysRecord {
            next_id: self.next_id,
            merging: self.merging,
            sleeping: self.physics.allows_sleep(),
            toys: self.iter().map(ToyRecord::of).collect(),
            tethers: self.physics.tethers().clone(),
            avatar: self.avatars.first().copied(),
            is_breaking_off: !self.props.breaking,
            collapse: self.props.collapse,
            joints: self.physics.joints().clone(),
        }
    }

    /// Each model that some prop has, listed once.
    pub fn model_records(&self) -> Vec<PropModelRecord> {
        let models: BTreeMap<u64, &PropModel> =
            self.props.models().map(|model| (model.digest, &**model)).collect();
        models.into_values().map(PropModel::to_record).collect()
    }

    /// Makes toys from their records. With the solver's `exact` state, they go on as if they had never been saved.
    /// Without it they start awake, from where they were. It fails if the model of a prop is not among the `models`.
    pub fn from_record(
        record: ToysRecord,
        models: Vec<PropModelRecord>,
        exact: Option<Physics>,
    ) -> Option<Self> {
        let ToysRecord {
            next_id,
            merging,
            sleeping,
            toys,
            tethers,
            avatar,
            is_breaking_off,
            collapse,
            joints,
        } = record;
        let models = models.into_iter().filter_map(|record| record.into_model().ok());
        let models: BTreeMap<u64, Arc<PropModel>> = models.map(|model| (model.digest, model)).collect();
        let mut props = Roster::default();
        (props.breaking, props.collapse) = (!is_breaking_off, collapse);
        for (id, (digest, fate)) in toys.iter().filter_map(|record| Some((record.id, record.prop?))) {
            props.insert(id, PropEntry { model: models.get(&digest)?.clone(), fate });
        }
        let mould = |id, toy| Mould { toy, prop: props.get(id).cloned() };
        let with_settings = toys.iter().filter(|record| !record.toy.is_fruit());
        let settings: BTreeMap<BodyId, Toy> = with_settings.map(|record| (record.id, record.toy)).collect();
        let exact = exact.and_then(|physics| {
            physics.revived(|id| settings.get(&id).map(|&toy| mould(id, toy).body_def()))
        });
        let physics = exact.unwrap_or_else(|| {
            let mut physics = Physics::default();
            physics.set_sleeping(sleeping);
            for record in toys {
                let mould = mould(record.id, record.toy);
                physics.add(record.into_body(&mould));
            }
            tethers.into_iter().for_each(|(id, tether)| physics.set_tether(id, Some(tether)));
            physics.adopt_joints(joints);
            physics
        });
        let avatars = avatar.into_iter().filter(|avatar| settings.contains_key(&avatar.0)).collect();
        Some(Self { physics, settings, next_id, merging, avatars, props })
    }
}

impl ToyRecord {
    fn of(view: ToyView) -> Self {
        let (turn, motion) = match view.body {
            BodyRef::Sphere(sphere) => {
                let (radius, overrides) = (sphere.body.radius, sphere.overrides);
                (
                    sphere.orientation,
                    MotionRecord::Ball { radius, spin: sphere.spin, touched: sphere.touched, overrides },
                )
            }
            BodyRef::Shell(shell) => {
                let (points, velocities) = (shell.points.clone(), shell.velocities.clone());
                (shell.orientation, MotionRecord::Skin { points, velocities })
            }
            BodyRef::Rigid(rigid) => (rigid.orientation, MotionRecord::Rigid { spin: rigid.spin }),
            BodyRef::Lattice(lattice) => {
                let (points, velocities) = (lattice.points.clone(), lattice.velocities.clone());
                (lattice.orientation, MotionRecord::Skin { points, velocities })
            }
        };
        Self {
            id: view.id().0,
            toy: view.toy,
            position: view.position(),
            velocity: view.velocity().into(),
            turn,
            motion,
            prop: view.prop.map(|prop| (prop.model.digest, prop.fate)),
        }
    }

    fn mould(&self, model: Option<Arc<PropModel>>) -> Mould {
        Mould {
            toy: self.toy,
            prop: model.zip(self.prop).map(|(model, (_, fate))| PropEntry { model, fate }),
        }
    }

    fn has_pose_of(&self, toy: &ToyView) -> bool {
        self.position == toy.position()
            && match &self.motion {
                MotionRecord::Skin { points, .. } => points == toy.body.points(),
                _ => true,
            }
    }

    fn into_body(self, mould: &Mould) -> AnyBody {
        let mut body = AnyBody::new(self.id, mould.body_def(), self.position, self.velocity, self.turn);
        match (&mut body, self.motion) {
            (AnyBody::Sphere(sphere), MotionRecord::Ball { radius, spin, touched, overrides }) => {
                (sphere.body.radius, sphere.spin, sphere.touched, sphere.overrides) =
                    (radius, spin, touched, overrides);
            }
            (AnyBody::Shell(shell), MotionRecord::Skin { points, velocities }) => {
                shell.deform(points, velocities)
            }
            (AnyBody::Lattice(lattice), MotionRecord::Skin { points, velocities }) => {
                lattice.deform(points, velocities)
            }
            (AnyBody::Rigid(rigid), MotionRecord::Rigid { spin }) => rigid.spin = spin,
            // A record whose motion does not suit its toy still gives that toy, in its rest pose.
            _ => {}
        }
        body
    }
}
