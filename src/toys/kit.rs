//! A kit is the toys and the joints of a box, apart from any world. It is what a copy or a blueprint holds beside its blocks.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3, IVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use super::prop::{PropModelRecord, ReadyProp};
use super::{
    FRUIT_LIMIT, Fate, JOINT_LIMIT, Mould, PROP_LIMIT, PropModel, SOFT_LIMIT, StoredToy, StoredToys, Toy,
    ToyId, ToyLimit, ToyView, Toys,
};
use crate::math::{Aabb, BlockPos, unit_quat};
use crate::physics::{
    AnyBody, BodyId, Joint, JointEnd, JointId, JointKind, JointPose, JointSetting, JointSettings, JointState,
    Tether,
};
use crate::world::{WORLD, World};

/// Everything in it is measured from the lowest corner of its box, and is at rest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(into = "KitRecord", try_from = "KitRecord")]
pub(crate) struct Kit {
    pub toys: Vec<KitToy>,
    pub joints: Vec<KitJoint>,
}

#[derive(Clone, Debug)]
pub(crate) struct KitToy {
    pub mould: Mould,
    /// The place of its centre of mass.
    pub centre: DVec3,
    pub turn: Quat,
    pins: Vec<DVec3>,
}

/// The body of each end is the toy's place in the kit, counted from 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct KitJoint {
    pub settings: JointSettings,
    ends: [JointEnd; 2],
}

impl Toys {
    /// The toys whose centres are in a box, with the joints among them and to the world. It leaves out what is a machine's or
    /// is soon to go.
    pub fn kit_in(&self, bounds: Aabb) -> Kit {
        let is_packed = |toy: &ToyView| {
            let is_lasting = toy.fate() == Fate::Lasting && !toy.is_in_play() && !self.is_avatar(toy.id());
            is_lasting && toy.position().cmpge(bounds.min).all() && toy.position().cmplt(bounds.max).all()
        };
        let toys: BTreeMap<BodyId, ToyView> =
            self.iter().filter(is_packed).map(|toy| (toy.id().0, toy)).collect();
        let numbers: BTreeMap<BodyId, BodyId> = toys.keys().copied().zip(kit_numbers()).collect();
        let end = |end: JointEnd| match end.body {
            Some(body) => Some(JointEnd { body: Some(*numbers.get(&body)?), ..end }),
            None => Some(JointEnd { spot: end.spot - bounds.min, ..end }),
        };
        let joint = |joint: &Joint| {
            Some(KitJoint { settings: joint.settings, ends: [end(joint.ends[0])?, end(joint.ends[1])?] })
        };
        let toy = |toy: ToyView| KitToy {
            mould: Mould { toy: toy.toy, prop: toy.prop.cloned() },
            centre: toy.position() - bounds.min,
            turn: toy.shell().map_or(toy.orientation_at(1.0), |shell| shell.orientation),
            pins: self.pins_of(toy.id()).map(|pin| pin - bounds.min).collect(),
        };
        Kit {
            toys: toys.into_values().map(toy).collect(),
            joints: self.physics.joints().all().iter().filter_map(joint).collect(),
        }
    }

    /// Whether the world can take all of a kit.
    pub fn check_room_for_kit(&self, kit: &Kit) -> Result<(), ToyLimit> {
        let count =
            |is_counted: fn(Toy) -> bool| kit.toys.iter().filter(|it| is_counted(it.mould.toy)).count();
        if self.counts().fruits + count(Toy::is_fruit) > FRUIT_LIMIT {
            return Err(ToyLimit::Fruits);
        } else if self.counts().soft_bodies + count(Toy::counts_as_soft) > SOFT_LIMIT {
            return Err(ToyLimit::SoftBodies);
        }
        let mut room = self.props.room();
        kit.toys.iter().filter_map(|toy| toy.mould.model()).try_for_each(|model| room.take(model, 1))?;
        self.check_room_for_joints(kit.joints.len())
    }

    /// Makes new toys and joints of a kit whose corner is at a place, clear of a world's blocks and ready to be put into it.
    pub fn unpack(&mut self, kit: &Kit, corner: DVec3, world: &World) -> StoredToys {
        let ids: Vec<BodyId> = kit.toys.iter().map(|_| self.new_id()).collect();
        let stored = |(&id, KitToy { mould, centre, turn, pins }): (&BodyId, &KitToy)| {
            let mut body = AnyBody::new(id, mould.body_def(), corner + *centre, Vec3A::ZERO, *turn);
            body.move_clear_of(&mut world.reader());
            let pin = pins.iter().fold(None, |last: Option<Tether>, &pin| {
                let mut tether = Tether::new(body.as_ref(), corner + pin);
                tether.pinned = true;
                Some(tether.keeping_pins_of(last.as_ref()))
            });
            (ToyId(id), StoredToy::of(mould.toy, body.as_ref(), mould.prop.as_ref()).held_by(pin, Vec::new()))
        };
        let mut toys: StoredToys = ids.iter().zip(&kit.toys).map(stored).collect();
        for KitJoint { settings, ends } in &kit.joints {
            let ends = ends.map(|end| match end.body {
                Some(number) => JointEnd { body: Some(ids[index_of(number)]), ..end },
                None => JointEnd { spot: corner + end.spot, ..end },
            });
            let joint = Joint {
                id: self.physics.new_joint_id(),
                settings: *settings,
                ends,
                state: JointState::new(settings),
            };
            joint
                .bodies()
                .for_each(|body| _ = toys.entry(ToyId(body)).and_modify(|toy| toy.joints.push(joint)));
        }
        toys
    }
}

fn kit_numbers() -> impl Iterator<Item = BodyId> {
    (0..).map(|index| BodyId(NonZeroU32::MIN.saturating_add(index)))
}

fn index_of(number: BodyId) -> usize {
    number.0.get() as usize - 1
}

impl Kit {
    pub fn is_empty(&self) -> bool {
        self.toys.is_empty()
    }

    /// The memory that it holds, in bytes.
    pub fn bytes(&self) -> usize {
        let models =
            self.toys.iter().filter_map(|toy| Some((toy.mould.model()?, toy.mould.toy.counts_as_soft())));
        size_of_val(&*self.toys) + size_of_val(&*self.joints) + PropModel::bytes_of_distinct(models, [])
    }

    /// Where the two ends of one of its joints are.
    pub fn poses_of(&self, joint: &KitJoint) -> [JointPose; 2] {
        joint.ends.map(|JointEnd { body, spot, frame }| {
            match body.map(|number| &self.toys[index_of(number)]) {
                Some(toy) => {
                    JointPose { place: toy.centre + toy.turn.as_dquat() * spot, frame: toy.turn * frame }
                }
                None => JointPose { place: spot, frame },
            }
        })
    }

    /// The kit's image under a turn or a mirror of its box, which has a size. `map` takes each direction to its image.
    pub fn transformed(&self, size: IVec3, map: impl Fn(IVec3) -> IVec3) -> Self {
        let axes = IVec3::AXES.map(|axis| map(axis).as_dvec3());
        let (outer, shift) =
            (DMat3::from_cols(axes[0], axes[1], axes[2]), -map(size).min(IVec3::ZERO).as_dvec3());
        // No turn makes a mirror image. So in a mirror each toy's own blocks are mirrored, and each joint's own axes.
        let is_mirror = outer.determinant() < 0.0;
        let inner = if is_mirror { outer } else { DMat3::IDENTITY };
        let between = |after: DMat3, turn: Quat, before: DMat3| {
            unit_quat(DQuat::from_mat3(&(after * DMat3::from_quat(turn.as_dquat()) * before)).as_quat())
        };
        let toy = |toy: &KitToy| KitToy {
            mould: if is_mirror { mirrored(&toy.mould, &map) } else { toy.mould.clone() },
            centre: outer * toy.centre + shift,
            turn: between(outer, toy.turn, inner),
            pins: toy.pins.iter().map(|&pin| outer * pin + shift).collect(),
        };
        let joint = |&KitJoint { settings, ends }: &KitJoint| {
            // A push keeps its direction in a mirror, whereas a spin and a right hand are reversed.
            let is_push = matches!(settings.kind(), JointKind::Slider | JointKind::Thruster);
            let flip = if is_push { DVec3::new(1.0, 1.0, -1.0) } else { DVec3::new(-1.0, 1.0, 1.0) };
            let own = if is_mirror { DMat3::from_diagonal(flip) } else { DMat3::IDENTITY };
            let ends = ends.map(|JointEnd { body, spot, frame }| {
                let (map, shift) = if body.is_some() { (inner, DVec3::ZERO) } else { (outer, shift) };
                JointEnd { body, spot: map * spot + shift, frame: between(map, frame, own) }
            });
            KitJoint { settings, ends }
        };
        Self { toys: self.toys.iter().map(toy).collect(), joints: self.joints.iter().map(joint).collect() }
    }
}

fn mirrored(mould: &Mould, map: impl Fn(IVec3) -> IVec3) -> Mould {
    let image = |model: &PropModel| {
        let cells = model.blocks.cells().map(|(pos, block)| (BlockPos(map(pos.0)), block.transformed(&map)));
        PropModel::of(cells.collect(), model.scale, model.shape.is_ball()).ok()
    };
    let image = mould.toy.as_prop().zip(mould.model().and_then(image));
    image.map_or_else(|| mould.clone(), |(prop, piece)| Mould::of_prop(prop, piece.model))
}

/// A kit as blueprints hold it, by these field names.
#[derive(Serialize, Deserialize)]
struct KitRecord {
    models: Vec<PropModelRecord>,
    toys: Vec<KitToyRecord>,
    joints: Vec<KitJoint>,
}

#[derive(Serialize, Deserialize)]
struct KitToyRecord {
    toy: Toy,
    /// A prop has the index of its model.
    model: Option<usize>,
    centre: DVec3,
    turn: Quat,
    pins: Vec<DVec3>,
}

impl From<Kit> for KitRecord {
    fn from(Kit { toys, joints }: Kit) -> Self {
        let (mut models, mut indices) = (Vec::new(), BTreeMap::new());
        let mut index_of = |model: &PropModel| {
            *indices.entry(model.digest).or_insert_with(|| {
                models.push(model.to_record());
                models.len() - 1
            })
        };
        let record = |KitToy { mould, centre, turn, pins }| KitToyRecord {
            toy: mould.toy,
            model: mould.model().map(&mut index_of),
            centre,
            turn,
            pins,
        };
        let toys = toys.into_iter().map(record).collect();
        Self { models, toys, joints }
    }
}

/// A record may come from anywhere, so all that the physics relies on is checked.
impl TryFrom<KitRecord> for Kit {
    type Error = String;

    fn try_from(KitRecord { models, toys, joints }: KitRecord) -> Result<Self, String> {
        if models.len() > PROP_LIMIT || joints.len() > JOINT_LIMIT {
            return Err(
                if joints.len() > JOINT_LIMIT { ToyLimit::Joints } else { ToyLimit::Props }.to_string()
            );
        }
        let models: Result<Vec<Arc<PropModel>>, ToyLimit> =
            models.into_iter().map(PropModelRecord::into_model).collect();
        let models = models.map_err(|limit| limit.to_string())?;
        let toys: Option<Vec<KitToy>> = toys.into_iter().map(|toy| toy.checked(&models)).collect();
        let toys = toys.ok_or("a toy has no proper model or place")?;
        if !joints.iter().all(|joint| joint.is_proper(toys.len())) {
            return Err("a joint has no proper toys or place".to_owned());
        }
        let kit = Self { toys, joints };
        Toys::default().check_room_for_kit(&kit).map_err(|limit| limit.to_string())?;
        Ok(kit)
    }
}

impl KitToyRecord {
    fn checked(self, models: &[Arc<PropModel>]) -> Option<KitToy> {
        let Self { toy, model, centre, turn, pins } = self;
        let mould = match toy.as_prop() {
            Some(prop) if prop.ready() == Some(ReadyProp::Bomb) => return None,
            Some(prop) => {
                Mould::of_prop(prop, models.get(model?).filter(|it| it.scale == prop.scale())?.clone())
            }
            None => toy.into(),
        };
        let is_near = |&pin: &DVec3| pin.distance(centre) < f64::from(mould.radius()) * 4.0 + 64.0;
        (is_in_reach(centre) && turn.is_normalized() && pins.iter().all(is_near)).then_some(KitToy {
            mould,
            centre,
            turn,
            pins,
        })
    }
}

impl KitJoint {
    fn is_proper(&self, toys: usize) -> bool {
        let Self { settings, ends } = *self;
        let is_proper_end = |end: &JointEnd| {
            let is_on_its_toy =
                end.body.is_none_or(|body| index_of(body) < toys && end.spot.length() < 1000.0);
            is_on_its_toy && is_in_reach(end.spot) && end.frame.is_normalized()
        };
        Joint { id: JointId::FIRST, settings, ends, state: JointState::default() }.is_sound()
            && ends.iter().all(is_proper_end)
            && (!settings.kind().is_line() || settings.get(JointSetting::Length).is_some())
    }
}

/// Whether an offset is no longer than the world is wide.
fn is_in_reach(offset: DVec3) -> bool {
    offset.abs().cmple(DVec3::splat(WORLD.size().max_element().into())).all()
}
