//! A joint follows what it is on: into the fruit that two become, onto the piece of a prop that breaks, from the blocks of the
//! world onto the prop that they become, and back.

use std::collections::{BTreeMap, BTreeSet};

use glam::DVec3;

use crate::math::{BlockBox, BlockPos};
use crate::physics::{BodyId, BodyRef, Joint, JointEnd, JointPose, Sphere};
use crate::toys::{LoosePiece, PropModel, StoredToys, ToyId, Toys};

/// An end is on a block if it is within this many cells of it.
const ON_BLOCK: f64 = 0.02;

impl Toys {
    /// Puts back the joints of fruits that have merged. `children` has each of those, and what it became.
    pub(in crate::toys) fn follow_merges(
        &mut self,
        mut joints: Vec<Joint>,
        children: &BTreeMap<BodyId, (Sphere, Option<ToyId>)>,
    ) {
        joints.retain_mut(|Joint { settings, ends, .. }| {
            ends.iter_mut().all(|end| {
                let Some((parent, child)) = end.body.and_then(|body| children.get(&body)) else {
                    return true;
                };
                let Some(BodyRef::Sphere(child)) = child.and_then(|child| Some(self.get(child)?.body)) else {
                    return false;
                };
                let mut grown = *end;
                grown.follow_growth([parent.full_radius, child.full_radius]);
                let mut pose = grown.pose(Some(BodyRef::Sphere(parent)), settings.kind());
                // A spot on the fruit stays on it. One that is far from it, as the pivot of a pendulum is, stays in place.
                if grown.spot.length() < f64::from(1.5 * child.full_radius) {
                    pose.place += child.body.position - parent.body.position;
                }
                *end = JointEnd::at(Some(BodyRef::Sphere(child)), settings.kind(), pose);
                true
            })
        });
        self.add_joints(joints);
    }

    /// Shares the joints of a prop out among its pieces. Each goes to the piece that is nearest to it, unless the block that it
    /// was on has gone.
    pub(in crate::toys) fn joints_by_piece(
        &self,
        id: ToyId,
        old: &PropModel,
        pieces: &[(BodyId, &LoosePiece)],
    ) -> Vec<Vec<Joint>> {
        let mut shared = vec![Vec::new(); pieces.len()];
        for mut joint in self.joints_on(id) {
            let Some(end) = joint.ends.iter_mut().find(|end| end.body == Some(id.0)) else { continue };
            let spot = (end.spot + old.shape.centre.as_dvec3()) / f64::from(old.scale);
            let distance = |piece: &LoosePiece| piece.model.distance_to(spot - piece.corner.0.as_dvec3());
            let nearest = pieces
                .iter()
                .map(|&(_, piece)| distance(piece))
                .enumerate()
                .min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((nth, _)) = nearest.filter(|&(_, now)| now < old.distance_to(spot) + 0.5) else {
                continue;
            };
            let (body, piece) = pieces[nth];
            (end.body, end.spot) = (Some(body), end.spot + (old.shape.centre - piece.centre()).as_dvec3());
            shared[nth].push(joint);
        }
        shared
    }

    /// The joints whose ends on the world are on some pieces that are being loosened, as they will be on those props.
    pub fn joints_loosened_with(&self, pieces: &[LoosePiece], props: &StoredToys) -> Vec<Joint> {
        let moved = |&(mut joint): &Joint| {
            let end = joint.ends.iter_mut().find(|end| end.body.is_none())?;
            let is_on = |piece: &LoosePiece| piece.model.is_on_a_block(end.spot - piece.corner.0.as_dvec3());
            let (id, LoosePiece { model, corner }) =
                props.keys().zip(pieces).find(|(_, piece)| is_on(piece))?;
            (end.body, end.spot) =
                (Some(id.0), end.spot - corner.0.as_dvec3() - model.shape.centre.as_dvec3());
            Some(joint)
        };
        self.physics.joints().all().iter().filter(|joint| joint.is_anchor()).filter_map(moved).collect()
    }

    /// The joints between some props that are settling and toys that are not, as they will be on the world. `settled` is given
    /// each such prop and the pose of an end on it, and says where that will be.
    pub fn joints_settled_with(
        &self,
        props: &BTreeSet<ToyId>,
        settled: impl Fn(ToyId, JointPose) -> JointPose,
    ) -> Vec<Joint> {
        let moved = |&(mut joint): &Joint| {
            let (kind, is_settling) = (joint.kind(), |body: BodyId| props.contains(&ToyId(body)));
            joint.bodies().find(|&body| !is_settling(body))?;
            let end = joint.ends.iter_mut().find(|end| end.body.is_some_and(is_settling))?;
            *end = JointEnd::at(None, kind, settled(ToyId(end.body?), self.physics.pose_of(end, kind)?));
            Some(joint)
        };
        self.physics.joints().all().iter().filter_map(moved).collect()
    }
}

impl PropModel {
    /// Whether a point that is measured in cells is in or on one of its blocks.
    fn is_on_a_block(&self, point: DVec3) -> bool {
        let near =
            BlockBox::new(BlockPos::containing(point - ON_BLOCK), BlockPos::containing(point + ON_BLOCK));
        self.blocks.blocks_in(near).next().is_some()
    }

    /// The distance from a point to the nearest of its blocks. Both are measured in cells.
    fn distance_to(&self, point: DVec3) -> f64 {
        let distances = || self.blocks.cells().map(|(pos, _)| pos.bounds().nearest(point).distance(point));
        if self.is_on_a_block(point) { 0.0 } else { distances().fold(f64::MAX, f64::min) }
    }
}
