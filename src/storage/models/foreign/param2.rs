//! Reads which way a node of Luanti's faces from its byte `param2`. All directions here are ours, with Z flipped.

use glam::IVec3;

use crate::world::{Block, BlockShape};

const NORTH: IVec3 = IVec3::NEG_Z;
const EAST: IVec3 = IVec3::X;
const SOUTH: IVec3 = IVec3::Z;
const WEST: IVec3 = IVec3::NEG_X;
const UP: IVec3 = IVec3::Y;
const DOWN: IVec3 = IVec3::NEG_Y;

/// A `facedir` chooses one of six ways for the node's top to point, and then one of four for its back.
const FACEDIRS: [(IVec3, [IVec3; 4]); 6] = [
    (UP, [NORTH, EAST, SOUTH, WEST]),
    (NORTH, [DOWN, EAST, UP, WEST]),
    (SOUTH, [UP, EAST, DOWN, WEST]),
    (EAST, [NORTH, DOWN, SOUTH, UP]),
    (WEST, [NORTH, UP, SOUTH, DOWN]),
    (DOWN, [NORTH, WEST, SOUTH, EAST]),
];
/// The side that a `wallmounted` node is fixed to.
const MOUNTS: [IVec3; 8] = [UP, DOWN, EAST, WEST, NORTH, SOUTH, UP, DOWN];

/// Luanti keeps a door in its lower cell, and fills the upper one with this node.
pub const ABOVE_DOOR: &[u8] = b"doors:hidden";

/// Turns the block that a node's name stands for to the way that the node lies.
pub fn oriented(block: Block, name: &[u8], param2: u8) -> Block {
    // The high bits may hold a colour.
    let (top, backs) = FACEDIRS[usize::from(param2 % 32 / 4) % FACEDIRS.len()];
    let back = backs[usize::from(param2 % 4)];
    let mounted = || block.faced(-MOUNTS[usize::from(param2 % 8)]);
    let is_open = name.ends_with(b"_open");
    match block.shape() {
        BlockShape::Cube if block.axis().is_some() => block.laid_along(top),
        BlockShape::Cube => mounted(),
        BlockShape::Plaque if block.facing() != Some(UP) => mounted(),
        // We have no slab that stands on its edge.
        BlockShape::Slab if top.y == 0 => block.plain_material(),
        BlockShape::Slab => block.with_top(top == DOWN),
        // Stairs are solid at the back and at the bottom, so ones that are tipped over look like others that are not.
        BlockShape::Stairs if back.y != 0 => block.faced(top).with_top(back == UP),
        BlockShape::Stairs => block.faced(-back).with_top(top == DOWN),
        BlockShape::Trapdoor => block.faced(-back).with_top(top == DOWN).with_open(is_open),
        BlockShape::Gate => block.faced(back).with_open(is_open),
        BlockShape::Door => door(block, name, back),
        _ => block,
    }
}

/// A door's name ends in `a` or `b` if it is closed, and in `c` or `d` if it has been opened, which also turns it.
fn door(block: Block, name: &[u8], back: IVec3) -> Block {
    let right = back.cross(UP);
    let (facing, hinge, is_open) = match name {
        [.., b'_', b'b'] => (back, "right", false),
        [.., b'_', b'c'] => (-right, "left", true),
        [.., b'_', b'd'] => (right, "right", true),
        _ => (back, "left", false),
    };
    block.faced(facing).preferring("hinge", hinge).with_open(is_open)
}
