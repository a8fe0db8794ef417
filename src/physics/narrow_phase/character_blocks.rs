//! The character's box against the blocks. The player's own sweep keeps them out of blocks in the end. These contacts
//! only tell the solver that a body cannot push them that way.

use glam::{DVec3, Vec3A};

use super::ContactSink;
use super::geometry::ContactPlane;
use crate::math::Aabb;
use crate::physics::body::character::CharacterProxy;
use crate::physics::solver::contact::{CachedImpulse, Contact};
use crate::physics::solver::layout::NodeIndex;
use crate::world::Reader;

/// Adds a frictionless plane for the nearest block in each of the six directions.
pub fn collide(out: &mut ContactSink, character: &CharacterProxy, node: NodeIndex, blocks: &mut Reader) {
    let range = f64::from(character.motion().length()) + 1.0;
    let above_steps = Aabb { min: character.bounds.min + DVec3::Y * character.step, ..character.bounds };
    for (axis, way) in (0..3).flat_map(|axis| [(axis, -range), (axis, range)]) {
        // The player walks up a slope or a step, so neither counts as a wall.
        let room = match axis {
            1 => blocks.sweep(character.bounds, axis, way),
            _ => blocks.sweep_against(above_steps, axis, way, |part| !part.has_sloping_top()),
        };
        if room != way {
            let plane =
                ContactPlane { normal: Vec3A::AXES[axis] * -way.signum() as f32, gap: room.abs() as f32 };
            out.contacts.character_blocks.add(Contact::with_blocks(
                node,
                plane,
                0.0,
                CachedImpulse::default(),
            ));
        }
    }
}
