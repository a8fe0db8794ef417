//! Finds the blocks that hang together: the pieces of a set of cells, a build, a tree, and what an edit has cut off.

use std::collections::VecDeque;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Appearance, Block, BlockShape, Reader, WORLD, World};
use crate::math::{BlockBox, BlockPos};

/// A block in its place.
pub(crate) type Cell = (BlockPos, Block);

/// The ways to a cell's neighbours. A search that takes the last first gets to the bottom of the world soonest.
const FACES: [IVec3; 6] = [IVec3::Y, IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::NEG_Y];
/// A tree's leaves are at most this many steps from its wood.
const CROWN_REACH: u32 = 6;
/// Anything with more logs than this is no tree.
const MOST_LOGS: usize = 256;

fn neighbours(pos: BlockPos) -> [BlockPos; 6] {
    FACES.map(|way| pos.offset(way))
}

impl Block {
    pub(crate) fn is_foliage(self) -> bool {
        self.appearance() == Appearance::Leafy
    }

    fn is_log(self) -> bool {
        self.is_cube() && self.axis().is_some()
    }

    /// Whether it holds its neighbours together. A torch or a flower does not, though it goes with what it is on.
    fn binds(self) -> bool {
        self.is_solid() || self.shape() == BlockShape::Gate
    }
}

/// Splits cells into the pieces that hang together by their faces. The pieces are in the order of their first cells.
pub(crate) fn split_by_faces(cells: &[Cell]) -> Vec<Vec<Cell>> {
    let (mut left, mut pieces): (FxHashMap<BlockPos, Block>, _) =
        (cells.iter().copied().collect(), Vec::new());
    for (start, _) in cells {
        let (mut piece, mut next): (Vec<Cell>, _) = (left.remove_entry(start).into_iter().collect(), 0);
        while let Some(&(pos, _)) = piece.get(next) {
            piece.extend(neighbours(pos).iter().filter_map(|pos| left.remove_entry(pos)));
            next += 1;
        }
        pieces.extend((!piece.is_empty()).then_some(piece));
    }
    pieces
}

impl World {
    /// The build or the tree that a block is part of. A build is the placed blocks that hang together, so it takes none
    /// of the land with it. One that stands in the open also leaves whatever is sunk into the land, such as a path.
    ///
    /// The search ends once it has found more than `most`. The land itself gives nothing.
    pub(crate) fn build_at(&self, start: BlockPos, most: usize) -> Vec<Cell> {
        let land = self.as_generated();
        let (mut blocks, mut land) = (self.reader(), land.reader());
        if blocks.block(start) == land.block(start) {
            return blocks.nearest_log(start).and_then(|log| blocks.tree_with(log)).unwrap_or_default();
        }
        let is_ground = |block: Block| block.is_solid() && !block.is_foliage() && !block.is_log();
        let takes_sunken = is_ground(land.block(start));
        let is_placed = |pos, block| {
            let natural = land.block(pos);
            !matches!(block, Block::AIR | Block::WATER)
                && block != natural
                && (takes_sunken || !is_ground(natural))
        };
        blocks.flood(start, most, neighbours, is_placed)
    }

    /// The pieces of up to `most` blocks that hang on nothing, now that some cells have been emptied.
    ///
    /// If everything round those cells hung on nothing already, as a floating island does, the largest piece is left out.
    pub(crate) fn cut_off_by(&self, emptied: &[BlockPos], most: usize) -> Vec<Vec<Cell>> {
        let mut search = SupportSearch {
            blocks: self.reader(),
            held: FxHashSet::default(),
            loose: FxHashSet::default(),
            most,
        };
        let mut pieces: Vec<Vec<Cell>> = emptied
            .iter()
            .flat_map(|&pos| neighbours(pos))
            .filter_map(|pos| search.loose_piece_at(pos))
            .collect();
        if search.held.is_empty()
            && let Some(largest) = (0..pieces.len()).max_by_key(|&nth| pieces[nth].len())
        {
            pieces.remove(largest);
        }
        pieces
    }
}

/// Searches for the way from blocks to the ground, and remembers what it has found.
struct SupportSearch<'w> {
    blocks: Reader<'w>,
    /// The blocks that reach the bottom of the world, or are part of something too large to fall.
    held: FxHashSet<BlockPos>,
    loose: FxHashSet<BlockPos>,
    most: usize,
}

impl SupportSearch<'_> {
    fn loose_piece_at(&mut self, start: BlockPos) -> Option<Vec<Cell>> {
        if !self.blocks.block(start).binds() || self.loose.contains(&start) {
            return None;
        }
        let mut piece = self.unless_held(start).or_else(|| self.felled_tree(start))?;
        piece.retain(|&(pos, _)| self.loose.insert(pos));
        for nth in 0..piece.len() {
            for way in FACES {
                let (pos, block) = (piece[nth].0.offset(way), self.blocks.block(piece[nth].0.offset(way)));
                let hangs_on_it =
                    block.support_side().map_or(block.shape() == BlockShape::Plaque, |side| side == -way);
                piece.extend(
                    (!block.binds() && hangs_on_it && self.loose.insert(pos)).then_some((pos, block)),
                );
            }
        }
        Some(piece)
    }

    fn unless_held(&mut self, start: BlockPos) -> Option<Vec<Cell>> {
        let (mut seen, mut pending, mut piece) = (FxHashSet::from_iter([start]), vec![start], Vec::new());
        while let Some(pos) = pending.pop() {
            let is_by_held = || neighbours(pos).iter().any(|next| self.held.contains(next));
            if seen.len() > self.most
                || pos.0.y == WORLD.min().0.y
                || self.held.contains(&pos)
                || is_by_held()
            {
                self.held.extend(seen);
                return None;
            }
            piece.push((pos, self.blocks.block(pos)));
            pending.extend(
                neighbours(pos)
                    .into_iter()
                    .filter(|&next| self.blocks.block(next).binds() && seen.insert(next)),
            );
        }
        Some(piece)
    }

    /// The tree that a log is part of, if nothing but leaves holds it up.
    fn felled_tree(&mut self, log: BlockPos) -> Option<Vec<Cell>> {
        let tree =
            self.blocks.tree_with(log).filter(|tree| tree.iter().any(|(_, block)| block.is_foliage()))?;
        let mut beside_wood =
            tree.iter().filter(|(_, block)| block.is_log()).flat_map(|&(pos, _)| neighbours(pos));
        let is_firm = |block: Block| block.binds() && !block.is_log() && !block.is_foliage();
        (!beside_wood.any(|pos| is_firm(self.blocks.block(pos)))).then_some(tree)
    }
}

impl Reader<'_> {
    /// The cells that can be reached from a start through those that `belongs` accepts, until there are more than `most`.
    fn flood<I: IntoIterator<Item = BlockPos>>(
        &mut self,
        start: BlockPos,
        most: usize,
        round: impl Fn(BlockPos) -> I,
        mut belongs: impl FnMut(BlockPos, Block) -> bool,
    ) -> Vec<Cell> {
        let (mut seen, mut pending, mut found) =
            (FxHashSet::from_iter([start]), VecDeque::from([start]), Vec::new());
        while let Some(pos) = pending.pop_front().filter(|_| found.len() <= most) {
            let block = self.block(pos);
            if belongs(pos, block) {
                found.push((pos, block));
                pending.extend(round(pos).into_iter().filter(|&next| seen.insert(next)));
            }
        }
        found
    }

    /// The log itself, or the one that a leaf grows from.
    fn nearest_log(&mut self, start: BlockPos) -> Option<BlockPos> {
        let crown =
            self.flood(start, 4 * MOST_LOGS, neighbours, |_, block| block.is_log() || block.is_foliage());
        crown.into_iter().find(|(_, block)| block.is_log()).map(|(pos, _)| pos)
    }

    /// The logs that touch one, even by a corner, and the leaves that are no nearer to any other wood.
    fn tree_with(&mut self, log: BlockPos) -> Option<Vec<Cell>> {
        let mut tree =
            self.flood(log, MOST_LOGS, |pos| BlockBox::from(pos).grown(1).iter(), |_, block| block.is_log());
        if !(1..=MOST_LOGS).contains(&tree.len()) {
            return None;
        }
        let wood: Vec<BlockPos> = tree.iter().map(|&(pos, _)| pos).collect();
        let near = self.leaves_round(&wood, 2 * CROWN_REACH);
        let beside = near.iter().flat_map(|&(pos, _)| neighbours(pos));
        let other_wood: Vec<BlockPos> =
            beside.filter(|&pos| self.block(pos).is_log() && !wood.contains(&pos)).collect();
        let theirs: FxHashMap<BlockPos, u32> =
            self.leaves_round(&other_wood, CROWN_REACH).into_iter().collect();
        let is_ours =
            |&(pos, steps): &(BlockPos, u32)| steps <= theirs.get(&pos).copied().unwrap_or(CROWN_REACH);
        tree.extend(near.into_iter().filter(is_ours).map(|(pos, _)| (pos, self.block(pos))));
        Some(tree)
    }

    /// The leaves within some steps of any of some logs, each with its number of steps.
    fn leaves_round(&mut self, logs: &[BlockPos], reach: u32) -> Vec<(BlockPos, u32)> {
        let (mut seen, mut front, mut leaves) = (FxHashSet::default(), logs.to_vec(), Vec::new());
        for steps in 1..=reach {
            front = front
                .into_iter()
                .flat_map(neighbours)
                .filter(|&pos| self.block(pos).is_foliage() && seen.insert(pos))
                .collect();
            leaves.extend(front.iter().map(|&pos| (pos, steps)));
        }
        leaves
    }
}
