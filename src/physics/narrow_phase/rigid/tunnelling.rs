//! Keeps a fast rigid body from passing through a block.
//!
//! Contacts nearly always stop it. They are planes, though, and the tip of a spinning plank moves on a curve, or a body
//! is knocked within a tick towards a wall that it had no contact with. So each long move is also followed in short
//! steps, and ends before the body is deep in anything.

use glam::Mat3A;

use super::tiles::BlockTiles;
use crate::math::Aabb;
use crate::physics::body::Body;
use crate::physics::body::rigid::{Rigid, RigidMotion};
use crate::physics::tuning::{LINEAR_SLOP, LONGEST_STRIDE};
use crate::world::{Reader, World};

/// The width of a pane, which is the thinnest wall, in metres.
const THINNEST_WALL: f32 = 0.125;

/// The share of a move that a body can make.
pub fn free_share(
    rigid: &Rigid,
    motion: RigidMotion,
    tiles: &mut BlockTiles,
    world: &World,
    blocks: &mut Reader,
) -> f32 {
    // On its way through a wall, a piece is deeper than this for two such strides on end, so none is stepped over.
    let stride = ((rigid.shape.thinnest + THINNEST_WALL) / 4.0).min(LONGEST_STRIDE);
    let (reach, Body { position, radius, .. }) = (motion.reach(rigid.body.radius), &rigid.body);
    if reach <= stride || blocks.is_open_sky(Aabb::around(*position, (radius + motion.shift.length()).into()))
    {
        return 1.0;
    }
    let steps = (reach / stride).ceil() as u32;
    let mut depth_at =
        |step: u32| depth_after(rigid, motion.scaled(step as f32 / steps as f32), tiles, world);
    let limit = stride.max(depth_at(0) + LINEAR_SLOP);
    (1..=steps).find(|&step| depth_at(step) > limit).map_or(1.0, |step| (step - 1) as f32 / steps as f32)
}

/// How far any piece of a body is inside the blocks, after a move.
pub fn depth_after(rigid: &Rigid, motion: RigidMotion, tiles: &mut BlockTiles, world: &World) -> f32 {
    let axes = Mat3A::from_quat(rigid.orientation_after(motion.turn));
    let (position, bounds) =
        (rigid.body.position + motion.shift.as_dvec3(), rigid.shape.bounds.turned(&axes));
    let mut depth = 0.0_f32;
    tiles.load(world, position, bounds);
    tiles.pieces_near(position, bounds, |block| depth = depth.max(rigid.shape.depth_in(&axes, &block)));
    depth
}
