//! The list of a world's joints, and what the game does with them between ticks.

use std::collections::BTreeSet;
use std::num::NonZeroU32;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{DriverInput, Joint, JointEnd, JointId, JointPose};
use crate::math::DisjointSets;
use crate::physics::Physics;
use crate::physics::body::BodyId;
use crate::physics::body::set::BodyIndex;
use crate::physics::broad_phase::Pair;
use crate::physics::directory::SetId;
use crate::physics::joint::settings::JointKind;
use crate::world::Channels;

/// World files hold the list by these field names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Joints {
    /// They are in the order of their ids, and each is on bodies that exist.
    list: Vec<Joint>,
    /// How many ids have been given out.
    issued: u32,
    /// The channels that were on in the last tick, and what the player asked for in it.
    pub channels: Channels,
    pub steering: Option<DriverInput>,
    /// It changes whenever a joint is added, removed or given other settings.
    #[serde(skip)]
    revision: u64,
}

impl Joints {
    /// Whether there has never been a joint. The list is then left out of the state.
    pub fn is_unused(&self) -> bool {
        self.issued == 0
    }

    pub fn all(&self) -> &[Joint] {
        &self.list
    }

    /// The solver may change the state of each, and nothing else.
    pub(in crate::physics) fn all_mut(&mut self) -> &mut [Joint] {
        &mut self.list
    }

    /// The bodies that are at either end of a hinge.
    pub fn hinged_bodies(&self) -> BTreeSet<BodyId> {
        let hinges = self.all().iter().filter(|joint| joint.kind() == JointKind::Hinge);
        hinges.flat_map(|joint| joint.ends).filter_map(|end| end.body).collect()
    }

    pub fn get(&self, id: JointId) -> Option<&Joint> {
        self.list.binary_search_by_key(&id, |joint| joint.id).ok().map(|at| &self.list[at])
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The same list with no joints in it. Their ids are not given out again.
    pub fn emptied(&self) -> Self {
        Self { issued: self.issued, ..Self::default() }
    }

    /// Some bodies, with every other that joints lead to from them.
    pub fn contraptions_of(&self, mut bodies: BTreeSet<BodyId>) -> BTreeSet<BodyId> {
        let mut numbers: FxHashMap<BodyId, usize> = FxHashMap::default();
        let mut sets = DisjointSets::new(2 * self.list.len());
        for [a, b] in self.list.iter().filter_map(|joint| Some([joint.ends[0].body?, joint.ends[1].body?])) {
            let [a, b] = [a, b].map(|body| {
                let next = numbers.len();
                *numbers.entry(body).or_insert(next)
            });
            sets.join(a, b);
        }
        let chosen: BTreeSet<usize> =
            bodies.iter().filter_map(|body| Some(sets.find(*numbers.get(body)?))).collect();
        bodies.extend(
            numbers.into_iter().filter(|&(_, at)| chosen.contains(&sets.find(at))).map(|(body, _)| body),
        );
        bodies
    }

    pub(in crate::physics) fn extract(&mut self, mut is_chosen: impl FnMut(&Joint) -> bool) -> Vec<Joint> {
        let taken: Vec<Joint> = self.list.extract_if(.., |joint| is_chosen(joint)).collect();
        self.revision += taken.len() as u64;
        taken
    }
}

impl Physics {
    pub fn joints(&self) -> &Joints {
        &self.joints
    }

    pub fn new_joint_id(&mut self) -> JointId {
        let id = NonZeroU32::MIN.saturating_add(self.joints.issued);
        self.joints.issued = id.get();
        JointId(id)
    }

    /// Takes over the joints of a record, whose bodies have been added.
    pub fn adopt_joints(&mut self, mut joints: Joints) {
        let list = std::mem::take(&mut joints.list);
        self.joints = joints;
        list.into_iter().for_each(|joint| _ = self.add_joint(joint));
    }

    /// Adds a joint, wakes its bodies, and says whether it did so. It does not if the joint is there already, or if it
    /// would have nothing to join.
    pub fn add_joint(&mut self, joint: Joint) -> bool {
        let place = self.joints.list.binary_search_by_key(&joint.id, |other| other.id).err();
        let has_bodies = joint.is_sound() && joint.bodies().all(|body| self.directory.get(body).is_some());
        let Some(place) = place.filter(|_| has_bodies) else { return false };
        self.joints.list.insert(place, joint);
        self.joints.revision += 1;
        self.wake_ends(&joint);
        // A sphere that is joined may have to leave the cache.
        self.broad_phase.invalidate(&mut self.awake.spheres);
        true
    }

    /// Removes the joints that `is_chosen` picks, and wakes their bodies.
    pub fn take_joints(&mut self, is_chosen: impl FnMut(&Joint) -> bool) -> Vec<Joint> {
        let taken = self.joints.extract(is_chosen);
        self.activate_islands_of(taken.iter().flat_map(Joint::bodies));
        taken.iter().for_each(|joint| self.wake_ends(joint));
        taken
    }

    /// Says which channels are on in the coming tick and how the player steers, and wakes whatever that changes.
    pub fn control_joints(&mut self, channels: Channels, steering: Option<DriverInput>) {
        if self.joints.list.is_empty() {
            return;
        }
        let (last_channels, last_steering) = (self.joints.channels, self.joints.steering);
        (self.joints.channels, self.joints.steering) = (channels, steering);
        let seats = [last_steering, steering].map(|it| it.map(|steering| steering.seat));
        let is_steered = steering != last_steering || steering.is_some_and(|steering| !steering.is_idle());
        let mut changed: Vec<Joint> = Vec::new();
        changed.extend(
            seats.into_iter().flatten().filter(|_| is_steered).filter_map(|seat| self.joints.get(seat)),
        );
        if channels != last_channels {
            let is_switched = |joint: &&Joint| {
                channels.powers(joint.settings.channel()) != last_channels.powers(joint.settings.channel())
            };
            changed.extend(self.joints.list.iter().filter(is_switched));
        }
        self.activate_islands_of(changed.iter().flat_map(Joint::bodies));
        changed.iter().for_each(|joint| self.wake_ends(joint));
    }

    /// The end that is in a pose now, on a body or else on the world. There is none if the body does not exist.
    pub fn joint_end(&self, body: Option<BodyId>, kind: JointKind, pose: JointPose) -> Option<JointEnd> {
        let body = if let Some(id) = body { Some(self.get(id)?.0) } else { None };
        Some(JointEnd::at(body, kind, pose))
    }

    /// Where an end is now. There is no answer if its body does not exist.
    pub fn pose_of(&self, end: &JointEnd, kind: JointKind) -> Option<JointPose> {
        let body = if let Some(id) = end.body { Some(self.get(id)?.0) } else { None };
        Some(end.pose(body, kind))
    }

    /// Keeps the ends that are on a round body in their places on it, as that changes from one radius to another.
    pub(in crate::physics) fn regrow_joint_ends(&mut self, body: BodyId, radii: [f32; 2]) {
        for end in
            self.joints.list.iter_mut().flat_map(|joint| &mut joint.ends).filter(|end| end.body == Some(body))
        {
            end.follow_growth(radii);
            self.joints.revision += 1;
        }
    }

    /// The pairs of awake bodies that joints tie into one island.
    pub(in crate::physics) fn joined_pairs(&self) -> impl Iterator<Item = Pair> {
        let index = |end: JointEnd| self.awake_index(end.body?);
        self.joints.list.iter().filter_map(move |joint| Some([index(joint.ends[0])?, index(joint.ends[1])?]))
    }

    fn awake_index(&self, id: BodyId) -> Option<BodyIndex> {
        let location = self.directory.get(id).filter(|location| location.set == SetId::Awake)?;
        Some(self.awake.index_of(location.kind, location.index))
    }

    fn wake_ends(&mut self, joint: &Joint) {
        joint.bodies().for_each(|body| _ = self.wake(body));
    }
}
