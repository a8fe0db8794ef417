//! The interface of contraptions: the hints of the joints' tools, the panel that tunes a joint, and the driver's dashboard.

pub mod dashboard;
mod dials;
pub mod hints;
pub mod panel;

use crate::physics::{JointKind, JointSetting, JointSettings};

/// A joint's name, as a player reads it.
pub fn name(settings: JointSettings) -> &'static str {
    match (settings.kind(), settings.get(JointSetting::Speed)) {
        (JointKind::Ball, _) => "ball joint",
        (JointKind::Hinge, Some(_)) => "motor hinge",
        (JointKind::Slider, Some(_)) => "motor slider",
        (kind, _) => kind.name(),
    }
}

/// Says what a kind of joint is for.
pub fn purpose(kind: JointKind) -> &'static str {
    match kind {
        JointKind::Rope => "ties two things together, as for a swing",
        JointKind::Spring => "pulls and pushes between two things",
        JointKind::Ball => "lets two things swivel every way",
        JointKind::Hinge => "an axle, a see-saw or a motor",
        JointKind::Slider => "a rail or a piston",
        JointKind::Weld => "fixes two things together",
        JointKind::Balloon => "lifts a toy",
        JointKind::Thruster => "pushes a toy, and a seat fires it",
        JointKind::Wheel => "four of these and a seat make a car",
        JointKind::Seat => "sit in it to drive whatever it is on",
    }
}
