//! Makes, tunes and removes joints.

use glam::DVec3;

use super::UndoStep;
use crate::game::{CommandError, Event, PlayerState, Sandbox};
use crate::physics::{JointId, JointSettings, LONGEST_JOINT};
use crate::toys::{Joining, JointView};

impl Sandbox {
    /// The joint that a joining would make. Its id means nothing.
    pub(in crate::game) fn planned_joint(&self, joining: &Joining) -> Result<JointView<'_>, CommandError> {
        for (id, place) in
            joining.toys.into_iter().zip(joining.places()).filter_map(|(id, place)| Some((id?, place)))
        {
            let toy = self.plaything(id)?;
            check_span([toy.bounds().nearest(place), place])?;
        }
        self.toys.check_room_for_joints(1)?;
        self.toys.planned_joint(JointId::FIRST, joining).ok_or(CommandError::NothingToJoin)
    }
}

/// Checks that two points are near enough for one joint to span them.
pub(in crate::game) fn check_span([a, b]: [DVec3; 2]) -> Result<(), CommandError> {
    if a.distance(b) > LONGEST_JOINT.into() { Err(CommandError::JointTooLong) } else { Ok(()) }
}

impl PlayerState {
    pub(in crate::game) fn join(
        &mut self,
        joining: &Joining,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let back = self.add_joint(joining, sandbox)?;
        self.history.record(back);
        Ok(())
    }

    /// Makes a joint, and gives the step that takes it back.
    pub(in crate::game) fn add_joint(
        &mut self,
        joining: &Joining,
        sandbox: &mut Sandbox,
    ) -> Result<UndoStep, CommandError> {
        let mut joint = sandbox.planned_joint(joining)?.joint();
        joint.id = sandbox.toys.physics.new_joint_id();
        joining.toys.into_iter().flatten().for_each(|toy| sandbox.exhibit.claim(toy));
        sandbox.events.push(Event::Joined(joint.id));
        Ok(self.perform(UndoStep { rejoin: vec![joint], ..UndoStep::default() }, sandbox))
    }

    /// Removes a joint, or else the one in view.
    pub(in crate::game) fn unjoin(
        &mut self,
        named: Option<JointId>,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let joint = match named {
            Some(id) => sandbox.toys.joint(id).ok_or(CommandError::NoJoint(id))?,
            None => self.joint_in_view(sandbox).ok_or(CommandError::NoJointInView)?,
        };
        let (id, news) = (joint.id(), Event::Unjoined(joint.kind(), joint.body_at(1.0).place));
        self.commit(UndoStep { unjoin: [id].into(), ..UndoStep::default() }, sandbox);
        sandbox.events.push(news);
        Ok(())
    }
}

impl Sandbox {
    /// Gives a joint other settings of its own kind. Like the tuning of a toy, this is not undone.
    pub(in crate::game) fn tune_joint(
        &mut self,
        id: JointId,
        settings: JointSettings,
    ) -> Result<(), CommandError> {
        let joint = self.toys.joint(id).ok_or(CommandError::NoJoint(id))?;
        if joint.kind() != settings.kind() {
            return Err(CommandError::OtherKindOfJoint(id, joint.kind()));
        }
        let tuned = joint.tuned(settings);
        self.toys.take_joints(&[id].into());
        self.toys.add_joints(vec![tuned]);
        Ok(())
    }
}
