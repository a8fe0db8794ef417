//! What the wand or the toy panel would loosen, which is worked out beforehand so that it can be shown.

use bevy::prelude::*;
use glam::IVec3;
use rustc_hash::FxHashSet;

use crate::client::common::FrameSet;
use crate::client::input::Builder;
use crate::client::running::{CurrentGame, Rewinder, Switches};
use crate::game::{Game, LONGEST_REACH};
use crate::math::BlockPos;
use crate::toys::BLOCKS_IN_A_PROP;
use crate::world::{Block, DIRECTIONS, Hull};

pub fn plugin(app: &mut App) {
    app.init_resource::<WandCatch>()
        .init_resource::<OfferedBuild>()
        .add_systems(Update, follow_wand.in_set(FrameSet::Follow));
}

/// A block of the build that the toy panel offers to loosen. It is shown as if the wand pointed at it.
#[derive(Resource, Default)]
pub struct OfferedBuild(pub Option<BlockPos>);

#[derive(Resource, Default)]
pub struct WandCatch {
    cells: FxHashSet<BlockPos>,
    /// The outer faces of those cells, each as a cell and a normal. The nearest to the block in view come first.
    pub faces: Vec<(BlockPos, IVec3)>,
    /// The block that was in view, and the digest of the world, when the cells were found.
    found_for: Option<(BlockPos, u64)>,
}

impl WandCatch {
    /// How many blocks the wand would take. It stops counting just past the limit.
    pub fn count(&self) -> usize {
        self.cells.len()
    }

    pub fn is_too_large(&self) -> bool {
        self.count() > BLOCKS_IN_A_PROP
    }
}

/// The block in view, if it is part of a build or a tree.
pub fn build_in_view(game: &Game) -> Option<BlockPos> {
    let (world, player, is_dry) = (game.world(), game.player(), |block: Block| !block.gives_way());
    let hit = world.reader().cast_ray_at(
        Hull::Aim,
        player.eye(),
        player.look().direction(),
        LONGEST_REACH,
        is_dry,
    )?;
    (!game.has_no_hands() && !world.build_at(hit.pos, 1).is_empty()).then_some(hit.pos)
}

fn follow_wand(
    (game, builder, switches): (Res<CurrentGame>, Res<Builder>, Res<Switches>),
    (offered, rewinder): (Res<OfferedBuild>, Res<Rewinder>),
    mut catch: ResMut<WandCatch>,
) {
    let (world, is_shown) = (game.world(), matches!(*builder, Builder::Idle) && !switches.bare);
    let Some(target) = offered.0.or(game.wand_target()).filter(|_| is_shown && !rewinder.is_active()) else {
        return *catch = WandCatch::default();
    };
    let is_known =
        |(known, digest)| digest == world.digest() && (known == target || catch.cells.contains(&target));
    if catch.found_for.is_some_and(is_known) {
        return;
    }
    let build = world.build_at(target, BLOCKS_IN_A_PROP);
    let cells: FxHashSet<BlockPos> = build.iter().map(|&(pos, _)| pos).collect();
    let sides = build.iter().flat_map(|&(pos, _)| DIRECTIONS.map(|way| (pos, way)));
    let faces = sides.filter(|&(pos, way)| !cells.contains(&pos.offset(way))).collect();
    *catch = WandCatch { cells, faces, found_for: Some((target, world.digest())) };
}
