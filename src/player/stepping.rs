//! How a level move follows the ground: up and down slopes and steps, and no farther than a ledge.

use glam::DVec3;

use super::collision::{CONTACT, UP, stands_on_blocks};
use crate::math::Aabb;
use crate::world::{Hull, Reader};

/// A sneaking player keeps this much of their footprint on the ledge, in metres.
const TOEHOLD: f64 = 0.01;
/// The player is lifted this much more than a slope rises, and then set down on it, in metres.
const STEP_CLEARANCE: f64 = 1e-3;

/// The move that takes a box along a level axis, up any slope that is in the way, and onto any step that is no higher
/// than `highest`.
pub(super) fn step_up(bounds: Aabb, axis: usize, wanted: f64, highest: f64, blocks: &mut Reader) -> DVec3 {
    let way = DVec3::AXES[axis];
    let mut best = way * blocks.sweep(bounds, axis, wanted);
    if best[axis] == wanted {
        return best;
    }
    let ahead = bounds.moved(way * wanted);
    let is_sloping = blocks.parts_in(ahead, Hull::Walker).any(|part| part.has_sloping_top());
    let spare = if is_sloping { STEP_CLEARANCE } else { 0.0 };
    if is_sloping {
        // No slope is steeper than 45°.
        best = farther(best, hop(bounds, axis, wanted, wanted.abs() + spare, blocks), axis);
    }
    // The box is lifted no more than it must be, so that it fits under a lintel. If there is no room where the move
    // would end, there may still be some on the very edge of the step.
    let edge = bounds.moved(way * (best[axis] + STEP_CLEARANCE.copysign(wanted)));
    for goal in [ahead, edge] {
        if best[axis] != wanted
            && let Some(rise) = blocks.slide_out(goal, Hull::Walker, UP, 1.0, highest)
        {
            best = farther(best, hop(bounds, axis, wanted, rise + spare, blocks), axis);
        }
    }
    best
}

/// The move that lifts a box, takes it along a level axis, and sets it down, each as far as the blocks allow.
fn hop(bounds: Aabb, axis: usize, wanted: f64, rise: f64, blocks: &mut Reader) -> DVec3 {
    let lift = DVec3::Y * blocks.sweep(bounds, UP, rise);
    let over = lift + DVec3::AXES[axis] * blocks.sweep(bounds.moved(lift), axis, wanted);
    over + DVec3::Y * blocks.sweep(bounds.moved(over), UP, -lift.y)
}

/// Whichever move goes farther along an axis. The first wins a tie.
fn farther(first: DVec3, second: DVec3, axis: usize) -> DVec3 {
    if second[axis].abs() > first[axis].abs() { second } else { first }
}

/// How far a box that has just come a level distance has to drop to be on the ground again, if that is down a slope, or
/// down a step that is no higher than `highest`.
pub(super) fn step_down(bounds: Aabb, travelled: f64, highest: f64, blocks: &mut Reader) -> Option<f64> {
    if stands_on_blocks(bounds, blocks) {
        return None;
    }
    let down_slope = travelled + STEP_CLEARANCE;
    let is_by_slope = (blocks.shaped_parts_near(bounds.grown(down_slope).blocks(), Hull::Walker))
        .any(|part| part.has_sloping_top());
    let reach = -highest.max(if is_by_slope { down_slope } else { 0.0 });
    Some(blocks.sweep(bounds, UP, reach)).filter(|&drop| drop != reach)
}

/// Shortens a level move that would take the last of the footprint over a drop of more than `highest`.
pub(super) fn keep_to_ledge(
    bounds: Aabb,
    axis: usize,
    distance: f64,
    highest: f64,
    blocks: &mut Reader,
) -> f64 {
    if distance == 0.0 {
        return 0.0;
    }
    // The move is judged with a shorter heel, so that the player stops a toehold before the very edge.
    let mut after = bounds.moved(DVec3::AXES[axis] * distance);
    let heel = if distance > 0.0 { &mut after.min[axis] } else { &mut after.max[axis] };
    *heel += TOEHOLD.copysign(distance);
    let depth = highest.max(CONTACT);
    if blocks.sweep(after, UP, -depth) != -depth {
        return distance;
    }
    // The space under the feet is swept back until it meets the side of the ledge.
    let below = Aabb { min: after.min - DVec3::Y * depth, max: after.max.with_y(after.min.y) };
    let shortened = distance + blocks.sweep(below, axis, -distance);
    if shortened * distance.signum() > Aabb::FLUSH { shortened } else { 0.0 }
}
