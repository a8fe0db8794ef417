//! The joints between toys, and what becomes of them when their toys merge, break or change.

mod following;
mod shape;
mod surroundings;
mod view;

use std::collections::BTreeSet;

use glam::{DVec3, Mat3A, Quat, Vec3A};
use serde::{Deserialize, Serialize};

#[cfg(feature = "client")]
pub(crate) use shape::{BALLOON_RADIUS, HangingLine, JointShape, WHEEL_WIDTH};
pub use view::JointView;

use super::{ToyId, ToyLimit, ToyView, Toys};
use crate::math::{nearest_axes, unit_quat};
use crate::physics::{
    Joint, JointEnd, JointId, JointKind, JointPose, JointSetting, JointSettings, JointState, LONGEST_JOINT,
};

/// A world holds at most this many joints and attachments.
pub(crate) const JOINT_LIMIT: usize = 10_000;

/// A joint or an attachment to be made. Its points and its direction are in the world, at the moment of joining.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Joining {
    /// The kind of joint, with its settings.
    pub settings: JointSettings,
    /// The two things that it joins, of which `None` is the world. An attachment is on the first.
    pub toys: [Option<ToyId>; 2],
    /// Where it is on each. Only a rope or a spring uses the second point.
    pub points: [DVec3; 2],
    /// The axis of a hinge, a slider or a wheel, the way that a thruster pushes, or the way that a seat faces. Without one, an
    /// axis and a thruster point up, a wheel lies across its toy, and a seat faces north.
    pub direction: Option<DVec3>,
}

impl Joining {
    /// A joint between two things at one point.
    pub fn at(settings: impl Into<JointSettings>, toys: [Option<ToyId>; 2], point: DVec3) -> Self {
        Self::between(settings, toys, [point; 2])
    }

    /// A rope or a spring from a point of one thing to a point of another.
    pub fn between(settings: impl Into<JointSettings>, toys: [Option<ToyId>; 2], points: [DVec3; 2]) -> Self {
        Self { settings: settings.into(), toys, points, direction: None }
    }

    /// An attachment at a point of a toy.
    pub fn on(settings: impl Into<JointSettings>, toy: ToyId, point: DVec3) -> Self {
        Self::at(settings, [Some(toy), None], point)
    }

    /// The same with a direction.
    pub fn along(self, direction: DVec3) -> Self {
        Self { direction: Some(direction), ..self }
    }

    /// The place of each end.
    pub(crate) fn places(&self) -> [DVec3; 2] {
        [self.points[0], self.points[usize::from(self.settings.kind().is_line())]]
    }
}

impl Toys {
    /// Every joint and attachment, from the oldest.
    pub fn joints(&self) -> impl ExactSizeIterator<Item = JointView<'_>> {
        self.physics.joints().all().iter().map(|joint| JointView { joint: *joint, toys: self })
    }

    pub fn joint(&self, id: JointId) -> Option<JointView<'_>> {
        self.physics.joints().get(id).map(|joint| JointView { joint: *joint, toys: self })
    }

    /// Whether the world can take so many more joints.
    pub fn check_room_for_joints(&self, count: usize) -> Result<(), ToyLimit> {
        if self.joints().len() + count > JOINT_LIMIT { Err(ToyLimit::Joints) } else { Ok(()) }
    }

    /// Some toys, with every other that joints lead to from them.
    pub fn contraptions_of(&self, toys: impl IntoIterator<Item = ToyId>) -> BTreeSet<ToyId> {
        let bodies = toys.into_iter().map(|toy| toy.0).collect();
        self.physics.joints().contraptions_of(bodies).into_iter().map(ToyId).collect()
    }

    /// The joint that a joining would make, under an id. There is none if one of its toys does not exist.
    pub fn planned_joint(&self, id: JointId, joining: &Joining) -> Option<JointView<'_>> {
        let (kind, places) = (joining.settings.kind(), joining.places());
        let frame = frame_for(joining, joining.toys[0].and_then(|toy| self.get(toy)));
        let end =
            |side: usize| self.joint_end(joining.toys[side], kind, JointPose { place: places[side], frame });
        let state = JointState::new(&joining.settings);
        let joint = Joint { id, settings: joining.settings, ends: [end(0)?, end(1)?], state };
        let view = JointView { joint, toys: self };
        Some(JointView { joint: view.tuned(joining.settings), ..view })
    }

    /// The end that is in a pose now, on a toy or else on the world. There is none if the toy does not exist.
    pub fn joint_end(&self, toy: Option<ToyId>, kind: JointKind, pose: JointPose) -> Option<JointEnd> {
        self.physics.joint_end(toy.map(|toy| toy.0), kind, pose)
    }

    /// Adds as many joints as there is room for and as have their toys. It gives their ids, and any limit that was reached.
    pub fn add_joints(&mut self, mut joints: Vec<Joint>) -> (Vec<JointId>, Option<ToyLimit>) {
        joints.sort_by_key(|joint| joint.id);
        joints.dedup_by_key(|joint| joint.id);
        let mut added = Vec::new();
        for joint in joints {
            if let Err(limit) = self.check_room_for_joints(1) {
                return (added, Some(limit));
            }
            added.extend(self.physics.add_joint(joint).then_some(joint.id));
        }
        (added, None)
    }

    /// Removes some joints, and gives those that there were.
    pub fn take_joints(&mut self, ids: &BTreeSet<JointId>) -> Vec<Joint> {
        if ids.is_empty() { Vec::new() } else { self.physics.take_joints(|joint| ids.contains(&joint.id)) }
    }

    /// Copies of the joints that are on a toy.
    pub(super) fn joints_on(&self, toy: ToyId) -> Vec<Joint> {
        self.physics
            .joints()
            .all()
            .iter()
            .filter(|joint| joint.bodies().any(|body| body == toy.0))
            .copied()
            .collect()
    }
}

impl JointView<'_> {
    /// The same joint with other settings. A rope or a spring that is given no length gets the one that it spans now.
    pub(crate) fn tuned(&self, settings: JointSettings) -> Joint {
        let needs_length = settings.kind().is_line() && settings.get(JointSetting::Length).is_none();
        let measured = || {
            let [a, b] = self.points();
            settings.with(JointSetting::Length, Some((a.distance(b) as f32).min(LONGEST_JOINT))).ok()
        };
        Joint { settings: needs_length.then(measured).flatten().unwrap_or(settings), ..self.joint }
    }
}

/// The axes of a new joint. A wheel and a seat stand square on a prop, however that is tilted.
fn frame_for(joining: &Joining, toy: Option<ToyView>) -> Quat {
    let (direction, grid) =
        (joining.direction.map(|way| way.normalize().as_vec3a()), toy.and_then(|toy| toy.frame()));
    let axis = match joining.settings.kind() {
        JointKind::Seat => direction.unwrap_or(Vec3A::NEG_Z).cross(Vec3A::Y),
        JointKind::Wheel => direction.unwrap_or_else(|| toy.map_or(Vec3A::X, across)),
        _ => return JointPose::along(DVec3::ZERO, direction.unwrap_or(Vec3A::Y)).frame,
    };
    let level = JointPose::along(DVec3::ZERO, axis.with_y(0.0).normalize_or(Vec3A::X)).frame;
    grid.map_or(level, |grid| {
        let square = nearest_axes(glam::DMat3::from_quat((grid.orientation.inverse() * level).as_dquat()));
        unit_quat(grid.orientation * Quat::from_mat3a(&Mat3A::from(square.as_mat3())))
    })
}

/// The level direction in which a toy is narrowest.
fn across(toy: ToyView) -> Vec3A {
    let bounds = toy.prop().map_or(toy.bounds(), |prop| prop.bounds);
    if bounds.max.x - bounds.min.x > bounds.max.z - bounds.min.z + 0.01 { Vec3A::Z } else { Vec3A::X }
}
