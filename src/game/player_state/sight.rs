//! Finds the block or the toy that the player is looking at.

use glam::DVec3;

use super::{Item, LONGEST_REACH, PlayerState};
use crate::game::Sandbox;
use crate::toys::{ToyId, ToyView};
use crate::world::{Block, Hull, RayHit, World};

/// The player can place and remove blocks this far from the eye, in metres.
pub(super) const BLOCK_REACH: f64 = 6.0;
/// A plant is aimed at by its whole cell, so it hides only a toy that is more than this far behind it, in metres.
const PLANT_DEPTH: f64 = 1.5;

/// What is under the crosshair, and what the button that removes would act on.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Aim {
    Block(RayHit),
    /// A toy, and the place on it that is looked at.
    Toy(ToyId, DVec3),
}

/// The ray from an eye through the crosshair.
#[derive(Clone, Copy)]
pub(in crate::game) struct Sightline {
    pub eye: DVec3,
    /// This is a unit vector.
    pub direction: DVec3,
}

impl Sightline {
    /// The point at a distance from the eye.
    pub fn at(self, distance: f64) -> DVec3 {
        self.eye + self.direction * distance
    }

    /// The distance to the first solid block, if that is within a limit.
    pub fn distance_to_wall(self, limit: f64, world: &World) -> Option<f64> {
        world.reader().cast_ray(self.eye, self.direction, limit, Block::is_solid).map(|wall| wall.distance)
    }

    /// The first block within reach. Water is passed through, unless water is `held` or there is nothing behind it.
    pub fn block(self, held: Item, world: &World) -> Option<RayHit> {
        let first = world.cast_ray(self.eye, self.direction, BLOCK_REACH);
        if held == Item::Block(Block::WATER) {
            return first;
        }
        let is_dry = |block| !matches!(block, Block::AIR | Block::WATER);
        world.reader().cast_ray_at(Hull::Aim, self.eye, self.direction, BLOCK_REACH, is_dry).or(first)
    }

    /// The nearest toy that no solid block hides, with its distance.
    pub fn toy(self, sandbox: &Sandbox) -> Option<(ToyView<'_>, f64)> {
        let range = self.distance_to_wall(LONGEST_REACH, &sandbox.world).unwrap_or(LONGEST_REACH);
        let met =
            sandbox.playthings().filter_map(|toy| Some((toy, toy.distance_along(self.eye, self.direction)?)));
        let in_range = met.filter(|&(_, distance)| distance < range);
        in_range.min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.id().cmp(&b.0.id())))
    }

    /// The toy or else the block under the crosshair. Water hides no toy.
    pub fn aim(self, held: Item, sandbox: &Sandbox) -> Option<Aim> {
        let block = self.block(held, &sandbox.world);
        let is_hidden = |distance: f64| {
            let depth = |hit: RayHit| if hit.block.is_switch() { 0.0 } else { PLANT_DEPTH };
            block.is_some_and(|hit| hit.block != Block::WATER && hit.distance + depth(hit) < distance)
        };
        match self.toy(sandbox) {
            Some((toy, distance)) if !is_hidden(distance) => Some(Aim::Toy(toy.id(), self.at(distance))),
            _ => block.map(Aim::Block),
        }
    }
}

impl PlayerState {
    pub(in crate::game) fn sightline(&self) -> Sightline {
        Sightline { eye: self.body.eye(), direction: self.body.look().direction() }
    }

    /// The block that the player is looking at, if it is within reach.
    pub(in crate::game) fn target(&self, sandbox: &Sandbox) -> Option<RayHit> {
        self.sightline().block(self.hotbar.held(), &sandbox.world)
    }

    /// The toy in hand, or else the one in view.
    pub(in crate::game) fn toy_at_hand<'s>(&self, sandbox: &'s Sandbox) -> Option<ToyView<'s>> {
        match self.grip {
            Some(grip) => sandbox.toys.get(grip.toy),
            None => self.sightline().toy(sandbox).map(|(toy, _)| toy),
        }
    }
}
