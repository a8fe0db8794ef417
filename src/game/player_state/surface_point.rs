//! Finds the point that a joint's tool is aimed at, and snaps it to where a player would want it.

use glam::DVec3;

use super::{LONGEST_REACH, Sightline};
use crate::game::Sandbox;
use crate::toys::{ToyId, ToyView};
use crate::world::{Block, Hull, RayHit};

/// The top of a block is looked for from this many blocks above its middle, which finds that of a block on it too.
const HEADROOM: f64 = 1.9;
/// The foot of a side is this many blocks below its middle.
const FOOT: f64 = 0.4;

/// A point on the surface of a toy or of the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SurfacePoint {
    pub toy: Option<ToyId>,
    pub place: DVec3,
    pub normal: DVec3,
}

/// Where a point on a block is moved to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Snapping {
    None,
    /// It goes to the middle of its face.
    Middle,
    /// From the side of a prop it goes on top. A car on its wheels is too tall to see the top of.
    Top,
    /// On the side of a prop it goes to the foot. On an axle any higher, a jelly would leave the prop dragging on the ground.
    Foot,
}

impl Sightline {
    pub(super) fn snapped_point(self, snapping: Snapping, sandbox: &Sandbox) -> Option<SurfacePoint> {
        let aimed = self.surface_point(snapping == Snapping::None, sandbox)?;
        let prop = aimed.toy.and_then(|toy| sandbox.toys.get(toy)).filter(|toy| !is_round(toy));
        let Some(frame) = prop.and_then(|prop| prop.frame()).filter(|_| aimed.normal.y.abs() < 0.5) else {
            return Some(aimed);
        };
        let ways = DVec3::AXES.into_iter().flat_map(|way| [way, -way]).map(|way| frame.turn() * way);
        let up = ways.max_by(|a, b| a.y.total_cmp(&b.y))?;
        // The point is found by looking again from nearby, since a shaped block may have nothing there.
        let (offset, direction) = match snapping {
            Snapping::None | Snapping::Middle => return Some(aimed),
            Snapping::Top => (up * HEADROOM - aimed.normal / 2.0, -up),
            Snapping::Foot => (aimed.normal / 4.0 - up * FOOT, -aimed.normal),
        };
        let found = Self { eye: aimed.place + offset * frame.scale, direction }.surface_point(true, sandbox);
        let is_near = |found: &SurfacePoint| found.place.distance(aimed.place) < HEADROOM * frame.scale;
        Some(found.filter(|found| found.toy == aimed.toy && is_near(found)).unwrap_or(aimed))
    }

    /// The point that is looked at. Unless it is to be exact, a point on a block is moved to the middle of that face.
    fn surface_point(self, is_exact: bool, sandbox: &Sandbox) -> Option<SurfacePoint> {
        let on_face = |hit: &RayHit| {
            let to_middle = (hit.pos.bounds().centre() - hit.point).reject_from_normalized(hit.outward());
            // The side of a slab or a step does not reach the middle of its cell.
            let is_whole = hit.block.is_cube() || hit.normal.y != 0;
            hit.point
                + if is_exact {
                    DVec3::ZERO
                } else if is_whole {
                    to_middle
                } else {
                    to_middle.with_y(0.0)
                }
        };
        let Some((toy, distance)) = self.toy(sandbox) else {
            let mut blocks = sandbox.world.reader();
            let hit =
                blocks.cast_ray_at(Hull::Aim, self.eye, self.direction, LONGEST_REACH, Block::is_solid)?;
            return Some(SurfacePoint { toy: None, place: on_face(&hit), normal: hit.outward() });
        };
        let on_block = toy.block_along(self.eye, self.direction).filter(|_| !is_round(&toy));
        let (place, normal) = match on_block.and_then(|hit| Some((hit, toy.frame_at(hit.pos)?))) {
            Some((hit, frame)) => (frame.to_world(on_face(&hit)), frame.turn() * hit.outward()),
            None => (self.at(distance), self.at(distance) - toy.position()),
        };
        Some(SurfacePoint { toy: Some(toy.id()), place, normal: normal.normalize_or(DVec3::Y) })
    }
}

pub(super) fn is_round(toy: &ToyView) -> bool {
    toy.model().is_none_or(|model| model.shape.is_ball())
}
