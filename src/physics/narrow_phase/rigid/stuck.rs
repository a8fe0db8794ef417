//! Frees a rigid body that is stuck in the blocks.
//!
//! A heap or a heavy load can press a body of thin pieces through a thin wall, until it has pieces on both sides. Its
//! manifolds then push both ways, and could never get it out. So it is moved out as a whole.

use glam::{DVec3, Mat3A, Vec3A};

use super::tiles::BlockTiles;
use super::tunnelling::depth_after;
use crate::math::Aabb;
use crate::physics::body::rigid::{Rigid, RigidMotion};
use crate::physics::tuning::{GRAZE_DEPTH, LONGEST_STRIDE};
use crate::world::{Hull, Reader, World};

/// A way out is looked for at these distances, in metres.
const DISTANCES: [f32; 9] = [0.03, 0.06, 0.12, 0.2, 0.3, 0.45, 0.7, 1.1, 2.0];

/// If a body is deep in the blocks, this moves it out by the shortest way that takes its centre through nothing new.
/// A body that has no such way stays wedged where it is, unless the middle of one of its pieces is in a block.
pub fn free(rigid: &mut Rigid, tiles: &mut BlockTiles, world: &World) {
    let deep = (rigid.shape.thinnest / 2.0).clamp(2.0 * GRAZE_DEPTH, LONGEST_STRIDE);
    let mut depth_at = |shift| depth_after(rigid, RigidMotion { shift, turn: Vec3A::ZERO }, tiles, world);
    let is_pressed_in = rigid.contacts.with_blocks().iter().any(|on| on.plane().gap < -GRAZE_DEPTH);
    if !is_pressed_in || depth_at(Vec3A::ZERO) < deep {
        return;
    }
    let (mut blocks, own) = (world.reader(), Mat3A::from_quat(rigid.orientation));
    let ways = [Vec3A::Y, Vec3A::X, Vec3A::Z, own.x_axis, own.y_axis, own.z_axis].map(|axis| [axis, -axis]);
    let mut shifts = DISTANCES.iter().flat_map(|&far| ways.as_flattened().iter().map(move |&way| way * far));
    let centre = rigid.body.position;
    let way_out =
        shifts.find(|&shift| is_open(centre, shift.as_dvec3(), &mut blocks) && depth_at(shift) < GRAZE_DEPTH);
    let is_in_block = |core: Vec3A| blocks.overlaps(point(centre + (own * core).as_dvec3()), Hull::Toy);
    match way_out {
        Some(shift) => rigid.displace(shift.as_dvec3()),
        None if rigid.shape.cores().any(is_in_block) => rigid.move_clear_of(&mut blocks),
        None => {}
    }
}

/// Whether a point can move without entering any part of a block that it is not in already.
fn is_open(from: DVec3, shift: DVec3, blocks: &mut Reader) -> bool {
    blocks.parts_in(point(from).swept(shift), Hull::Toy).all(|part| part.overlaps(point(from)))
}

fn point(at: DVec3) -> Aabb {
    Aabb::around(at, 0.0)
}
