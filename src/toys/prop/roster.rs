//! The list of a world's props, with their limits and their timers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize, Serializer};

use super::PropModel;
use crate::math::{ticks, tree_bytes};
use crate::physics::{Activity, BodyId};
use crate::toys::{SOFT_LIMIT, StoredToy, StoredToys, ToyId, ToyLimit, Toys};

/// A world holds at most this many props.
pub(crate) const PROP_LIMIT: usize = 4000;
/// They have at most this many blocks between them.
pub(crate) const PROP_BLOCK_LIMIT: usize = 1_000_000;
/// Once there are more pieces of debris than this, the oldest fade away.
const DEBRIS_LIMIT: usize = 200;
const FADE_TICKS: u32 = ticks(0.5);
/// A bomb goes off this long after it is added.
const FUSE_TICKS: u32 = ticks(3.0);
/// A bomb that is caught in a blast goes off within this long.
const SHORT_FUSE_TICKS: u32 = ticks(0.15);

/// What is to become of a prop. World files hold it by these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Fate {
    Lasting,
    /// It lasts until newer debris takes its place.
    Debris,
    /// It is debris that will be gone in so many ticks.
    Fading(u32),
    /// It is a bomb that will go off in so many ticks.
    Lit(u32),
}

impl Fate {
    pub const JUST_LIT: Self = Self::Lit(FUSE_TICKS);

    /// The share of its size at which the prop is shown.
    pub fn presence(self) -> f32 {
        if let Self::Fading(left) = self { left as f32 / FADE_TICKS as f32 } else { 1.0 }
    }

    pub fn is_debris(self) -> bool {
        matches!(self, Self::Debris | Self::Fading(_))
    }
}

/// What the game knows of one prop, beside its settings and its body.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct PropEntry {
    #[serde(serialize_with = "write_digest")]
    pub model: Arc<PropModel>,
    pub fate: Fate,
}

fn write_digest<S: Serializer>(model: &Arc<PropModel>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u64(model.digest)
}

#[derive(Clone, Serialize)]
pub(crate) struct Roster {
    entries: BTreeMap<BodyId, PropEntry>,
    /// How many blocks they have between them.
    blocks: usize,
    /// Whether hard hits knock blocks off props.
    pub breaking: bool,
    /// Whether what an edit cuts off becomes a prop.
    pub collapse: bool,
    /// The props that have blocks with a channel.
    #[serde(skip)]
    pub(super) wired: BTreeSet<BodyId>,
}

/// How many more props, and blocks in props, a world can take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PropRoom {
    props: usize,
    pub blocks: usize,
    /// How many more soft bodies it can take, if the props are to be soft.
    soft_bodies: Option<usize>,
}

impl PropRoom {
    /// Uses up the room for some props of one model. If there is not enough, it uses none.
    pub fn take(&mut self, model: &PropModel, count: usize) -> Result<(), ToyLimit> {
        let props = self.props.checked_sub(count).ok_or(ToyLimit::Props)?;
        let soft_bodies =
            self.soft_bodies.map(|room| room.checked_sub(count).ok_or(ToyLimit::SoftBodies)).transpose()?;
        *self = Self {
            props,
            soft_bodies,
            blocks: self.blocks.checked_sub(count * model.count()).ok_or(ToyLimit::PropBlocks)?,
        };
        Ok(())
    }

    /// The room that there would be without one prop of a model.
    pub fn with_room_of(self, model: &PropModel) -> Self {
        Self {
            props: self.props + 1,
            blocks: self.blocks + model.count(),
            soft_bodies: self.soft_bodies.map(|room| room + 1),
        }
    }

    /// The room that is left once some stored toys are in the world.
    pub fn less(mut self, toys: &StoredToys) -> Self {
        toys.values().filter_map(StoredToy::model).for_each(|(model, _)| _ = self.take(model, 1));
        self
    }
}

impl Default for Roster {
    fn default() -> Self {
        Self { entries: BTreeMap::new(), blocks: 0, breaking: true, collapse: false, wired: BTreeSet::new() }
    }
}

impl Roster {
    /// The memory of its list, without the models, in bytes.
    pub fn bytes(&self) -> usize {
        tree_bytes(&self.entries)
    }

    /// Whether it is as in a new world. It is then left out of the state's hash.
    pub fn is_unused(&self) -> bool {
        self.entries.is_empty() && self.breaking && !self.collapse
    }

    pub fn get(&self, id: BodyId) -> Option<&PropEntry> {
        self.entries.get(&id)
    }

    pub fn models(&self) -> impl Iterator<Item = &Arc<PropModel>> {
        self.entries.values().map(|entry| &entry.model)
    }

    pub fn insert(&mut self, id: BodyId, entry: PropEntry) {
        self.blocks += entry.model.count();
        self.wired.extend(entry.model.wiring.is_wired.then_some(id));
        self.entries.insert(id, entry);
    }

    pub fn remove(&mut self, id: BodyId) {
        self.blocks -= self.entries.remove(&id).map_or(0, |entry| entry.model.count());
        self.wired.remove(&id);
    }

    pub fn clear(&mut self) {
        (self.entries, self.blocks, self.wired) = Default::default();
    }

    /// The room for rigid props.
    pub fn room(&self) -> PropRoom {
        PropRoom {
            props: PROP_LIMIT.saturating_sub(self.entries.len()),
            blocks: PROP_BLOCK_LIMIT.saturating_sub(self.blocks),
            soft_bodies: None,
        }
    }

    pub fn shorten_fuse(&mut self, id: BodyId) {
        if let Some(PropEntry { fate: Fate::Lit(left), .. }) = self.entries.get_mut(&id) {
            *left = SHORT_FUSE_TICKS.min(*left);
        }
    }
}

impl Toys {
    /// The room for props that have a squish.
    pub fn room_for_props(&self, squish: f32) -> PropRoom {
        let soft_bodies = (squish > 0.0).then(|| SOFT_LIMIT.saturating_sub(self.counts().soft_bodies));
        PropRoom { soft_bodies, ..self.props.room() }
    }

    /// Counts a tick for the debris and the bombs, and removes what has faded. If a bomb is due, this removes it and
    /// gives its place. Any others wait for later ticks, so that a chain of them is no more work than one.
    pub fn run_timers(&mut self) -> Option<DVec3> {
        let (mut gone, mut blast, mut debris) = (Vec::new(), None, 0);
        for (&id, PropEntry { fate, .. }) in self.props.entries.iter_mut().rev() {
            match fate {
                Fate::Lasting => {}
                Fate::Debris if debris < DEBRIS_LIMIT => debris += 1,
                Fate::Debris => *fate = Fate::Fading(FADE_TICKS),
                Fate::Fading(0) => gone.push(ToyId(id)),
                Fate::Fading(left) => *left -= 1,
                Fate::Lit(left) => {
                    let Some((body, _)) =
                        self.physics.get(id).filter(|&(_, activity)| activity != Activity::Parked)
                    else {
                        continue;
                    };
                    *left = left.saturating_sub(1);
                    blast = if *left == 0 { Some((ToyId(id), body.body().position)) } else { blast };
                }
            }
        }
        gone.extend(blast.map(|(bomb, _)| bomb));
        self.remove(gone);
        blast.map(|(_, place)| place)
    }
}
