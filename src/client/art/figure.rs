//! The player's figure, which faces +Z. Each limb is a few rounded boxes, with its origin at the joint that it turns
//! on.

use glam::{Vec3, Vec3A};

use super::models::TriangleMesh;
use super::{Colour, hex};

pub const SKIN: u32 = 0xf2c29a;
const HAIR: u32 = 0x6a4026;
const JUMPER: u32 = 0xf07838;
const TROUSERS: u32 = 0x3c5c9c;
const SHOES: u32 = 0xf4f0e8;
/// The height at which the figure is modelled, in metres.
pub const HEIGHT: f32 = 1.8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Limb {
    Head,
    Torso,
    Arm,
    Leg,
}

impl Limb {
    pub const ALL: [Self; 4] = [Self::Head, Self::Torso, Self::Arm, Self::Leg];

    /// The position of the limb's joint, relative to the feet. For an arm or a leg it is the left one's.
    pub fn joint(self) -> Vec3 {
        match self {
            Self::Head => Vec3::Y * 1.26,
            Self::Torso => Vec3::Y * 0.62,
            Self::Arm => Vec3::new(0.3, 1.17, 0.0),
            Self::Leg => Vec3::new(0.125, 0.66, 0.0),
        }
    }

    pub fn model(self) -> TriangleMesh {
        // Each box has a centre, half sizes and a colour. The box with no colour shows the texture of the face.
        let boxes: &[([f32; 3], [f32; 3], Option<u32>)] = match self {
            Self::Head => &[
                ([0.0, 0.25, 0.0], [0.27, 0.25, 0.25], None),
                ([0.0, 0.45, 0.0], [0.29, 0.1, 0.275], Some(HAIR)),
                ([0.0, 0.32, -0.11], [0.29, 0.21, 0.18], Some(HAIR)),
            ],
            Self::Torso => &[
                ([0.0, 0.36, 0.0], [0.245, 0.3, 0.16], Some(JUMPER)),
                ([0.0, 0.06, 0.0], [0.235, 0.1, 0.145], Some(TROUSERS)),
            ],
            Self::Arm => &[
                ([0.0, -0.17, 0.0], [0.085, 0.25, 0.095], Some(JUMPER)),
                ([0.0, -0.46, 0.0], [0.07, 0.08, 0.075], Some(SKIN)),
            ],
            Self::Leg => &[
                ([0.0, -0.27, 0.0], [0.11, 0.31, 0.12], Some(TROUSERS)),
                ([0.0, -0.59, 0.04], [0.115, 0.07, 0.17], Some(SHOES)),
            ],
        };
        let mut model = TriangleMesh::default();
        for &(middle, half, colour) in boxes {
            model.add(3, colour.map_or(Colour::ZERO, hex), |way| {
                Vec3A::from(middle) + rounded(way) * Vec3A::from(half)
            });
        }
        model
    }
}

/// Moves a point of the unit sphere out onto a cube with rounded edges.
pub(super) fn rounded(way: Vec3A) -> Vec3A {
    way / way.abs().powf(5.0).element_sum().powf(0.2)
}
