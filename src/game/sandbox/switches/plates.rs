//! Finds what is on the plates. Only the player and the toys that are awake are looked at. A sleeper keeps its press.

use glam::{DVec3, IVec3};

use super::presses::{Press, SwitchSpot};
use crate::game::Sandbox;
use crate::math::{Aabb, BlockBox, BlockPos};
use crate::toys::{PropFrame, ToyId, ToyView};
use crate::world::{Block, Cell};

/// A plate feels whatever comes within this share of a block of the side that it is on.
const DEPTH: f64 = 0.125;
/// On a prop that is scaled down it feels at least this far, in metres, since a toy rests a little clear of a prop.
const LEAST_DEPTH: f64 = 0.05;
/// It reaches this share of a block from its middle to its rim.
const HALF_WIDTH: f64 = 7.0 / 16.0;

/// Something that can press a plate.
#[derive(Clone, Copy)]
enum Weight<'g> {
    Walker(Aabb),
    Toy(ToyView<'g>),
}

impl Weight<'_> {
    fn toy(&self) -> Option<ToyId> {
        if let Self::Toy(toy) = self { Some(toy.id()) } else { None }
    }

    fn bounds(&self) -> Aabb {
        match self {
            Self::Walker(bounds) => *bounds,
            Self::Toy(toy) => toy.bounds(),
        }
    }

    fn reaches_into(&self, space: Aabb) -> bool {
        match self {
            Self::Walker(bounds) => bounds.overlaps(space),
            Self::Toy(toy) => toy.reaches_into(space),
        }
    }
}

impl Sandbox {
    /// Counts a tick for the buttons and the plates, and presses each plate that a toy or the `walker` is on.
    pub fn feel_plates(&mut self, walker: Option<Aabb>) {
        let mut fresh = self.presses_in_world(walker);
        fresh.extend(self.presses_on_props(walker));
        self.switchboard.presses.age(&self.toys);
        self.switchboard.presses.renew(fresh);
    }

    /// The walker, and then the toys that are awake.
    fn weights(&self, walker: Option<Aabb>) -> impl Iterator<Item = Weight<'_>> {
        walker.map(Weight::Walker).into_iter().chain(self.toys.awake().map(Weight::Toy))
    }

    fn presses_in_world(&self, walker: Option<Aabb>) -> Vec<Press> {
        let (mut blocks, mut presses) = (self.world.reader(), Vec::new());
        let Some(all_plates) = self.switchboard.plates.map(|region| region.bounds()) else { return presses };
        for weight in self.weights(walker) {
            let Some(bounds) = Some(weight.bounds()).filter(|bounds| bounds.overlaps(all_plates)) else {
                continue;
            };
            let near = bounds.blocks().by_chunk().filter_map(|(chunk, part)| {
                self.switchboard.chunks.0.get(&chunk.0.to_array())?.plates()?.intersection(part)
            });
            for cell in near.flat_map(|part| part.iter()) {
                let block = blocks.block(cell);
                if block.kind() == Block::PLATE && weight.reaches_into(pad((cell, block), DEPTH)) {
                    presses.push(Press::new(SwitchSpot { prop: None, cell }, block, weight.toy()));
                }
            }
        }
        presses
    }

    /// No toy is looked for on a prop that is asleep or parked, since any that came near would wake it.
    fn presses_on_props(&self, walker: Option<Aabb>) -> Vec<Press> {
        let mut presses = Vec::new();
        for (prop, model) in self.toys.wired_props().filter(|(_, model)| !model.wiring.plates.is_empty()) {
            let is_stopped = self.toys.is_stopped(prop.id());
            // A plate is not solid, so it may lie outside the prop's own box.
            let reach = prop.bounds().grown(f64::from(2.0 * model.scale) + LEAST_DEPTH);
            let is_near =
                |weight: &Weight| weight.toy() != Some(prop.id()) && weight.bounds().overlaps(reach);
            let may_press = |weight: &Weight| !is_stopped || weight.toy().is_none();
            let near: Vec<Weight> = self.weights(walker).take_while(may_press).filter(is_near).collect();
            for &(cell, plate) in model.wiring.plates.iter().filter(|_| !near.is_empty()) {
                let Some(tiles) = prop.frame_at(cell).map(|frame| tiles_of((cell, plate), frame)) else {
                    continue;
                };
                let whole = tiles.into_iter().fold(tiles[0], Aabb::union);
                let is_on_it = |weight: &&Weight| {
                    weight.bounds().overlaps(whole) && tiles.iter().any(|&tile| weight.reaches_into(tile))
                };
                let spot = SwitchSpot { prop: Some(prop.id()), cell };
                presses
                    .extend(near.iter().filter(is_on_it).map(|weight| Press::new(spot, plate, weight.toy())));
            }
        }
        presses
    }
}

/// The space in which a plate feels things, in cells.
fn pad((cell, plate): Cell, depth: f64) -> Aabb {
    let out = plate.facing().unwrap_or(IVec3::Y).as_dvec3();
    let (foot, across) = (cell.bounds().centre() - out / 2.0, (DVec3::ONE - out.abs()) * HALF_WIDTH);
    Aabb::enclosing([foot - across, foot + across + out * depth])
}

/// Boxes in the world that cover the pad of a plate on a prop. One box round all of a tilted pad would reach far above it.
fn tiles_of((cell, plate): Cell, frame: PropFrame) -> [Aabb; 9] {
    let pad = pad((cell, plate), DEPTH.max(LEAST_DEPTH / frame.scale));
    let axis = plate.facing().unwrap_or(IVec3::Y).abs().max_position();
    let [along, across] = [1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3]);
    let size = (pad.max - pad.min) / (DVec3::ONE + 2.0 * (along + across));
    std::array::from_fn(|nth| {
        let low = pad.min + size * (along * (nth % 3) as f64 + across * (nth / 3) as f64);
        let corners = BlockBox::new(BlockPos(IVec3::ZERO), BlockPos(IVec3::ONE)).iter();
        Aabb::enclosing(corners.map(|BlockPos(corner)| frame.to_world(low + size * corner.as_dvec3())))
    })
}
