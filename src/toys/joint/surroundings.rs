//! Finds how a joint sits on the things that it joins: how thick they are there, and whether it touches them at all. It
//! works in each thing's rest pose, so the answers do not flicker as that moves.

use glam::DVec3;

use super::JointView;
use crate::math::{BlockPos, squared};
use crate::toys::ToyView;
use crate::world::{Block, Reader};

/// A hinge's pin runs through no more than this, in metres. In anything thicker it is buried.
pub(super) const DEEPEST: f64 = 3.0;
/// A joint with the world that is in mid-air stands on a post, if there is ground within this distance, in metres.
pub(super) const LONGEST_POST: f64 = 4.0;
/// A joint touches a thing that is within this distance of it, in metres.
const TOUCHING: f64 = 0.15;

/// What one end of a joint is on. Its points are measured as that end's spot is.
enum JoinedThing<'t> {
    World,
    Blocks(ToyView<'t>),
    Round(f64),
}

impl JointView<'_> {
    /// The rods that carry a ball, a hinge, a slider or a weld across a gap to each of its things. Each runs from the joint
    /// to the middle of a toy, or down to the ground.
    pub(crate) fn struts_at(&self, share: f32, blocks: &mut Reader) -> [Option<[DVec3; 2]>; 2] {
        [0, 1].map(|side| {
            let (thing, spot) = (self.thing(side), self.joint.ends[side].spot);
            let mut around = DVec3::AXES.into_iter().flat_map(|way| [way, -way]);
            if !self.kind().is_close_fit() || around.any(|way| thing.fills(spot + way * TOUCHING, blocks)) {
                return None;
            }
            let place = self.poses_at(share)[side].place;
            let mut ground =
                || Some(blocks.cast_ray(place, DVec3::NEG_Y, LONGEST_POST, Block::is_solid)?.point);
            Some([place, self.toy(side).map(|toy| toy.position_at(share)).or_else(&mut ground)?])
        })
    }

    /// How far one of its things reaches along its axis, in the direction that has a sign. It is 0 if that is too far.
    pub(super) fn depth_along_axis(&self, side: usize, way: f64, blocks: &mut Reader) -> f64 {
        let (thing, end) = (self.thing(side), &self.joint.ends[side]);
        let axis = end.frame.as_dquat() * DVec3::X * way;
        let step = match thing {
            JoinedThing::World => 1.0,
            JoinedThing::Blocks(toy) => toy.model().map_or(1.0, |model| model.scale.into()),
            JoinedThing::Round(radius) => {
                let half_chord =
                    (squared(radius) - end.spot.reject_from_normalized(axis).length_squared()).sqrt();
                return (half_chord - end.spot.dot(axis)).max(0.0);
            }
        };
        let mut depths = (0..).map(|cells| f64::from(cells) * step).take_while(|&depth| depth <= DEEPEST);
        depths.find(|depth| !thing.fills(end.spot + axis * (depth + step / 2.0), blocks)).unwrap_or(0.0)
    }

    fn thing(&self, side: usize) -> JoinedThing<'_> {
        match self.toy(side) {
            None => JoinedThing::World,
            Some(toy) if toy.model().is_some_and(|model| !model.shape.is_ball()) => JoinedThing::Blocks(toy),
            Some(toy) => JoinedThing::Round(toy.rest_radius().into()),
        }
    }
}

impl JoinedThing<'_> {
    /// Whether a point is inside it. A block of any shape counts as its whole cell.
    fn fills(&self, point: DVec3, blocks: &mut Reader) -> bool {
        match self {
            Self::World => blocks.block(BlockPos::containing(point)).is_solid(),
            Self::Blocks(toy) => toy.model().is_some_and(|model| {
                let cell =
                    BlockPos::containing((point + model.shape.centre.as_dvec3()) / f64::from(model.scale));
                model.blocks.blocks_in(cell.into()).any(|(_, block)| block.is_solid())
            }),
            Self::Round(radius) => point.length() < *radius,
        }
    }
}
