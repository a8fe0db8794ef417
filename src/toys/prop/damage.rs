//! Hard hits and blasts knock blocks off props. The ready-made ones are toys, and do not break.

use std::collections::BTreeMap;

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::{BLOCKS_IN_A_PROP, PropModel};
use crate::math::{BlockBox, BlockPos, cubed};
use crate::physics::Blow;
use crate::toys::{ToyId, ToyView, Toys};
use crate::world::{Block, Cell};

/// In one tick, only this many of the hardest blows can do harm.
const BLOWS_IN_A_TICK: usize = 32;
/// A blow that just breaks a block reaches this many cells from its spot. One that is twice as hard reaches `SPREAD`
/// farther, and none reaches beyond `LONGEST_REACH`.
const LEAST_REACH: f32 = 0.9;
const SPREAD: f32 = 1.5;
const LONGEST_REACH: f32 = 3.5;
/// Of the blocks that a prop loses at once, this many become debris and this many are reported. The rest just vanish.
const MOST_CHIPS: usize = 12;

/// The speed of the hardest hit that a block survives, in m/s. A fall of 3 m ends at 7.7 m/s, and one of 10 m at 14.
pub fn strength(block: Block) -> f32 {
    match block.kind() {
        Block::GLASS => 6.5,
        Block::ICE | Block::CRYSTAL | Block::LAMP | Block::SNOW => 9.0,
        Block::SAND | Block::RED_SAND | Block::GRAVEL | Block::DIRT | Block::GRASS | Block::MUD => 12.0,
        Block::IRON | Block::COPPER | Block::GOLD | Block::WOOL | Block::BOUNCE_PAD => 60.0,
        Block::OBSIDIAN => f32::INFINITY,
        _ if block.is_foliage() => 9.0,
        _ => 17.0,
    }
}

/// Whether a block that is knocked off is gone, rather than left as debris.
fn shatters(block: Block) -> bool {
    strength(block) < 10.0 || !block.is_solid()
}

/// What has been broken.
#[derive(Default)]
pub(crate) struct Wreckage {
    /// Each new prop, after the one that it was part of.
    pub pieces: Vec<[ToyId; 2]>,
    /// Some of the blocks that were knocked off, each with its place and its size.
    pub chips: Vec<(DVec3, Block, f32)>,
    /// Where a soft prop has torn.
    pub tear: Option<DVec3>,
}

impl Toys {
    /// Breaks what the blows of a tick have hit.
    pub(in crate::toys) fn take_blows(&mut self, mut blows: Vec<Blow>) -> Wreckage {
        blows.retain(|blow| {
            self.breakable(ToyId(blow.body)).is_some_and(|(_, model)| blow.speed > model.least_strength)
        });
        blows.sort_by(|a, b| b.speed.total_cmp(&a.speed));
        let mut knocked: BTreeMap<ToyId, FxHashSet<BlockPos>> = BTreeMap::new();
        for blow in blows.iter().take(BLOWS_IN_A_TICK) {
            if let Some((toy, model)) = self.breakable(ToyId(blow.body)) {
                knocked.entry(toy.id()).or_default().extend(cells_broken_by(blow, model));
            }
        }
        // Remaking a prop takes time in step with its blocks, so a tick has a budget of them.
        let (mut wreckage, mut budget) = (Wreckage::default(), BLOCKS_IN_A_PROP);
        for (id, cells) in knocked.into_iter().filter(|(_, cells)| !cells.is_empty()) {
            if let Some(left) = self.breakable(id).and_then(|(_, model)| budget.checked_sub(model.count())) {
                budget = left;
                self.knock_off(id, |_, (pos, _)| cells.contains(&pos), &mut wreckage);
            }
        }
        wreckage
    }

    /// Knocks off a prop's blocks that are within a radius of a point.
    pub fn blow_apart(&mut self, id: ToyId, centre: DVec3, radius: f64, wreckage: &mut Wreckage) {
        self.props.shorten_fuse(id.0);
        let is_near = |toy: &ToyView| toy.bounds().nearest(centre).distance(centre) < radius;
        if self.breakable(id).is_some_and(|(toy, _)| is_near(&toy)) {
            let is_lost = |toy: &ToyView, (pos, block): Cell| {
                strength(block).is_finite()
                    && toy.centre_of(pos).is_some_and(|place| place.distance(centre) <= radius)
            };
            self.knock_off(id, is_lost, wreckage);
        }
    }

    /// A prop that can break now, with its model. A single block can only shatter.
    fn breakable(&self, id: ToyId) -> Option<(ToyView<'_>, &PropModel)> {
        let toy = self.get(id).filter(|toy| self.props.breaking && toy.is_built())?;
        Some((toy, toy.model()?)).filter(|(_, model)| model.count() > 1 || shatters(model.material))
    }

    fn knock_off(&mut self, id: ToyId, is_lost: impl Fn(&ToyView, Cell) -> bool, wreckage: &mut Wreckage) {
        let Some((toy, model)) = self.get(id).and_then(|toy| Some((toy, toy.model()?))) else { return };
        let (mut lost, kept): (Vec<Cell>, Vec<Cell>) =
            model.blocks.cells().partition(|&cell| is_lost(&toy, cell));
        if lost.is_empty() {
            return;
        }
        lost = lost.iter().copied().step_by(lost.len().div_ceil(MOST_CHIPS)).collect();
        let chips: Vec<Cell> = lost.iter().copied().filter(|&(_, block)| !shatters(block)).collect();
        let reported: Vec<_> =
            lost.iter().filter_map(|&(pos, block)| Some((toy.centre_of(pos)?, block, model.scale))).collect();
        // A prop whose pieces the world has no room for stays whole.
        let Ok(pieces) = self.reshaped(id, &kept, &chips, true) else { return };
        wreckage.chips.extend(reported);
        wreckage.pieces.extend(pieces.keys().filter(|&&piece| piece != id).map(|&piece| [id, piece]));
        self.remove(vec![id]);
        self.put_back(pieces);
    }
}

fn cells_broken_by(blow: &Blow, model: &PropModel) -> impl Iterator<Item = BlockPos> {
    let spot = ((blow.spot + model.shape.centre) / model.scale).as_dvec3();
    let near = BlockBox::from(BlockPos::containing(spot)).grown(LONGEST_REACH.ceil() as i32);
    let is_broken = move |&(pos, block): &Cell| {
        // A light thing is stopped by the block that it hits, and so hits it less hard.
        let hardness =
            blow.speed / (1.0 + block.density() * cubed(model.scale) / blow.mass) / strength(block);
        let reach = (LEAST_REACH + SPREAD * (hardness - 1.0)).min(LONGEST_REACH);
        hardness > 1.0 && pos.bounds().centre().distance(spot) < reach.into()
    };
    model.blocks.blocks_in(near).filter(is_broken).map(|(pos, _)| pos)
}
