//! Draws where the knife would cut the soft prop in view.

use bevy::prelude::*;
use glam::{DVec3, IVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::frame::DrawList;
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::marks::Marks;
use super::soft_props::SoftPose;
use crate::client::art::{CUT_COLOURS, srgb};
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Crosshair, View};
use crate::math::BlockPos;
use crate::toys::{Cut, PropModel};

const SHADE: [f32; 4] = [0.0, 0.0, 0.0, 0.7];
/// Only this many edges of a cut are drawn.
const MOST_EDGES: usize = 4096;

pub fn draw(
    (game, moment, crosshair): (Res<CurrentGame>, Res<Moment>, Res<Crosshair>),
    (view, gpu): (Res<View>, Res<Gpu>),
    mut frame: ResMut<DrawList>,
    (mut sections, mut stream): (Local<[Option<CutSection>; 2]>, Local<StreamBuffer>),
) {
    let Some((id, cuts)) = game.cuts_in_view().filter(|&(id, _)| crosshair.is_on(id)) else { return };
    let Some(toy) = game.toy(id) else { return };
    let Some((pose, model)) = SoftPose::of(toy, moment.toy_share).zip(toy.model()) else { return };
    let mut marks = Marks::new(&view);
    for ((cut, section), colour) in cuts.into_iter().zip(&mut *sections).zip(CUT_COLOURS.map(srgb)) {
        section.take_if(|known| !known.is_of(model, cut));
        let edges = section.get_or_insert_with(|| CutSection::new(model, cut)).rim().take(MOST_EDGES);
        let mut lines = Vec::new();
        for (block, [from, to]) in edges {
            let along =
                |piece| pose.place(block, from.lerp(to, f64::from(piece) / f64::from(SoftPose::PIECES)));
            lines.extend((0..SoftPose::PIECES).map(|piece| [piece, piece + 1].map(along)));
        }
        lines.iter().for_each(|&ends| marks.line(ends, 6.0, SHADE));
        for ends in lines {
            marks.line(ends, 3.5, colour.into());
            marks.line_through_all(ends, 1.5, colour.with_w(0.35).into());
        }
    }
    marks.flush(Layer::Marks, &gpu, &mut stream, &mut frame);
}

/// The faces that a cut would part. Finding them takes a flood fill of the whole model, so they are kept while the knife
/// stays on them.
pub struct CutSection {
    digest: u64,
    cut: Cut,
    /// The block on the high side of each face.
    blocks: FxHashSet<BlockPos>,
}

impl CutSection {
    fn new(model: &PropModel, cut: Cut) -> Self {
        let pieces = cut.pieces_of(model.blocks.cells().collect()).unwrap_or_default();
        let beside = pieces.iter().enumerate().flat_map(|(nth, piece)| {
            let is_beside = |pos: &BlockPos| [cut.layer - 1, cut.layer].contains(&pos.0[cut.axis]);
            piece.iter().map(|&(pos, _)| pos).filter(is_beside).map(move |pos| (pos, nth))
        });
        let piece_of: FxHashMap<BlockPos, usize> = beside.collect();
        let parted = piece_of.iter().filter(|&(pos, piece)| {
            piece_of.get(&pos.offset(-IVec3::AXES[cut.axis])).is_some_and(|below| below != piece)
        });
        Self { digest: model.digest, cut, blocks: parted.map(|(&pos, _)| pos).collect() }
    }

    fn is_of(&self, model: &PropModel, cut: Cut) -> bool {
        let aimed_at = |cut: Cut| {
            let mut block = cut.spot.floor().as_ivec3().clamp(IVec3::ZERO, model.blocks.size() - 1);
            block[cut.axis] = cut.layer;
            BlockPos(block)
        };
        (self.digest, self.cut.axis, self.cut.layer) == (model.digest, cut.axis, cut.layer)
            && (aimed_at(self.cut) == aimed_at(cut) || self.blocks.contains(&aimed_at(cut)))
    }

    /// The edges round the faces, each with a block that it lies on.
    fn rim(&self) -> impl Iterator<Item = (BlockPos, [DVec3; 2])> {
        let [first, second] = [1, 2].map(|turn| IVec3::AXES[(self.cut.axis + turn) % 3]);
        let sides = [(first, second), (-first, second), (second, first), (-second, first)];
        let edges = self.blocks.iter().flat_map(move |&pos| sides.map(|side| (pos, side)));
        edges.filter(|&(pos, (way, _))| !self.blocks.contains(&pos.offset(way))).map(|(pos, (way, along))| {
            let start = pos.0 + way.max(IVec3::ZERO);
            (pos, [start, start + along].map(|end| end.as_dvec3()))
        })
    }
}
