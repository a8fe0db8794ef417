//! What must hold throughout a soak.

use std::collections::BTreeMap;

use glam::DVec3;

use crate::game::{Form, Game, Machine};
use crate::math::{Aabb, BlockPos, TICK_RATE};
use crate::physics::ContactCensus;
use crate::toys::{ToyId, ToyView};
use crate::world::{Hull, PlacedPart};

/// Anything that is this many metres deep in blocks has this many ticks to get out.
const DEEP: f64 = 0.1;
const GRACE: u32 = TICK_RATE;
/// Shapes may be as thin as a carpet, so in one of them this counts as deep.
const DEEP_IN_A_SHAPE: f64 = 0.02;

#[derive(Default)]
pub struct Watch {
    /// The toys that are in blocks, and for how many ticks they have been.
    sunken: BTreeMap<ToyId, u32>,
}

impl Watch {
    /// Gives what is wrong with a game after a tick.
    pub fn inspect(&mut self, game: &Game) -> Result<(), String> {
        let (player, mut blocks) = (game.player(), game.world().reader());
        if !(player.position().is_finite() && player.velocity().is_finite()) {
            return Err("the player is not finite".to_owned());
        } else if game.form() == Form::Walker
            && game.seat().is_none()
            && blocks.overlaps(player.bounds(), Hull::Walker)
        {
            return Err(format!("the player is in a block at {}", player.position()));
        }
        let ContactCensus { contacts, bound } = game.census();
        if contacts > bound {
            return Err(format!("the toys have {contacts} contacts, and their bound is {bound}"));
        }
        let mut is_sunken = |point: DVec3| {
            let block = blocks.block(BlockPos::containing(point));
            if block.is_cube() {
                Aabb::around(point, DEEP).blocks().iter().all(|cell| blocks.block(cell).is_cube())
            } else {
                let round = || {
                    DVec3::AXES
                        .into_iter()
                        .flat_map(|way| [way, -way])
                        .map(|way| point + way * DEEP_IN_A_SHAPE)
                };
                let is_deep_in = |part: PlacedPart| round().all(|at| part.overlaps(Aabb::around(at, 0.0)));
                block.is_solid()
                    && blocks.placed_parts(BlockPos::containing(point), Hull::Toy).any(is_deep_in)
            }
        };
        let before = std::mem::take(&mut self.sunken);
        for toy in game.toys().chain(game.ball()) {
            let name = || format!("{} {} at {}", toy.toy().name(), toy.id().number(), toy.position());
            if !(toy.velocity().is_finite() && points(toy).all(DVec3::is_finite)) {
                return Err(format!("{} is not finite", name()));
            } else if points(toy).any(&mut is_sunken) {
                let ticks = before.get(&toy.id()).copied().unwrap_or(0);
                if ticks > GRACE {
                    return Err(format!("{} is in a block", name()));
                }
                self.sunken.insert(toy.id(), ticks + 1);
            }
        }
        Ok(())
    }
}

/// The points of a toy that must not be in a block. They are a fruit's centre, the points of a skin, or the middles of
/// a prop's pieces.
fn points(toy: ToyView<'_>) -> impl Iterator<Item = DVec3> {
    let offsets = toy.cage().map_or(&[glam::Vec3A::ZERO][..], |(points, _)| points);
    offsets
        .iter()
        .copied()
        .filter(move |_| toy.model().is_none())
        .chain(toy.cores())
        .map(move |offset| toy.position() + offset.as_dvec3())
}

/// What an undo must give back, in an order that it does not change.
#[derive(Debug, PartialEq)]
pub struct Ledger {
    /// Where each toy is, whether it is pinned, and whether it is in play.
    toys: BTreeMap<ToyId, (DVec3, bool, bool)>,
    /// By its lowest corner, each machine's score, whether its game is over, and how many toys it has in play.
    machines: BTreeMap<[i32; 3], (u64, bool, usize)>,
}

impl Ledger {
    pub fn of(game: &Game) -> Self {
        let toy = |toy: ToyView| (toy.id(), (toy.position(), game.is_pinned(toy.id()), toy.is_in_play()));
        let machine = |it: &Machine| {
            (it.blocks().min().0.into(), (it.score(), it.is_over(), it.toys_in_play().count()))
        };
        Self { toys: game.toys().map(toy).collect(), machines: game.machines().map(machine).collect() }
    }
}
