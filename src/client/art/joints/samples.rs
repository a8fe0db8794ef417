//! A model of each kind of joint by itself, for its icon and for the figure's hand.

use glam::{DVec3, Quat, Vec3, Vec3Swizzles};

use super::{JointLook, JointPiece, PieceDetail, PlacedPiece};
use crate::client::art::Colour;
use crate::client::art::models::{ToyVertex, TriangleMesh};
use crate::physics::{JointKind, JointPose, JointSettings};
use crate::toys::{HangingLine, JointShape};

/// The model of a tool. It is seen at its best from +Z, and then spans −1 to 1.
pub fn sample(settings: JointSettings) -> TriangleMesh {
    let mut pieces = Vec::new();
    JointLook { flame: 0.4, ..JointLook::at_rest(sample_shape(settings.kind()), settings) }
        .assemble(&mut pieces);
    if settings.kind() == JointKind::Ball {
        pieces.extend(
            [DVec3::new(-0.4, -0.35, 0.0), DVec3::new(0.2, 0.5, 0.0)]
                .map(|end| PlacedPiece::strut([DVec3::ZERO, end])),
        );
    }
    // A wheel is shown without its spring.
    pieces.truncate(if settings.kind() == JointKind::Wheel { 1 } else { usize::MAX });

    let mut model = TriangleMesh::default();
    pieces.into_iter().for_each(|piece| bake(piece, &mut model));
    let places = model.vertices.iter().map(|vertex| vertex.position);
    let (low, high) = places.fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
    for vertex in &mut model.vertices {
        vertex.position = (vertex.position - low.midpoint(high)) * (2.0 / (high - low).xy().max_element());
    }
    model
}

fn sample_shape(kind: JointKind) -> JointShape {
    let turned = |yaw: f32, roll: f32| JointPose {
        place: DVec3::ZERO,
        frame: Quat::from_rotation_z(roll) * Quat::from_rotation_y(yaw),
    };
    let along = |pose: JointPose, reach: f64| [-reach, reach].map(|far| pose.axis().as_dvec3() * far);
    let aslant = turned(-0.45, 0.6);
    match kind {
        JointKind::Rope => JointShape::Rope(HangingLine {
            sag: DVec3::NEG_Y * 0.45,
            ..HangingLine::taut([DVec3::new(-0.3, 0.0, 0.0), DVec3::new(0.3, 0.16, 0.0)])
        }),
        JointKind::Spring => JointShape::Spring(along(aslant, 0.38), 0.6),
        JointKind::Ball => JointShape::Ball([turned(-0.5, 0.7); 2]),
        JointKind::Hinge => JointShape::Hinge(along(aslant, 0.22).map(|place| JointPose { place, ..aslant })),
        JointKind::Slider => JointShape::Slider { rail: along(aslant, 0.55), carriage: aslant },
        JointKind::Weld => JointShape::Weld(turned(-1.1, 0.3)),
        JointKind::Balloon => {
            JointShape::Balloon { tie: DVec3::new(-0.3, -1.15, 0.0), middle: turned(0.0, -0.25) }
        }
        JointKind::Thruster => JointShape::Thruster(turned(0.3, 0.75)),
        JointKind::Wheel => {
            JointShape::Wheel { mount: turned(0.0, 0.0), hub: turned(-1.0, 0.0), radius: 1.0 }
        }
        JointKind::Seat => JointShape::Seat(turned(2.1, 0.0)),
    }
}

/// Adds a piece to a model, stretched and bent as `joints.wgsl` does it.
fn bake(
    PlacedPiece { piece, origin, turn, scale, stretch, sag, tint, .. }: PlacedPiece,
    model: &mut TriangleMesh,
) {
    let (TriangleMesh { vertices, indices }, first) =
        (piece.mesh(PieceDetail::Fine), model.vertices.len() as u32);
    let (axis, is_cord) = (turn * Vec3::X, piece == JointPiece::Cord);
    model.indices.extend(indices.into_iter().map(|index| first + index));
    model.vertices.extend(vertices.into_iter().map(|vertex| {
        let along = vertex.direction.x;
        let spine = origin.as_vec3() + axis * (stretch * along) + sag * (4.0 * along * (1.0 - along));
        let tangent = if is_cord { (axis * stretch + sag * (4.0 - 8.0 * along)).normalize() } else { axis };
        let turn = Quat::from_rotation_arc(axis, tangent) * turn;
        let own = Colour::from(vertex.colour.map(f32::from)) / 255.0;
        ToyVertex {
            position: spine + turn * vertex.position * scale,
            normal: turn * vertex.normal,
            direction: Vec3::Y,
            colour: tint.lerp(own, own.w).to_array().map(|channel| (channel * 255.0) as u8),
        }
    }));
}
