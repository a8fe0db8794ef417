//! Changes to the blocks. A change is drafted on copies of the chunks that it touches, and becomes a patch that is
//! swapped into the world whole. Swapping the same patch again undoes the change.

use std::sync::Arc;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{Block, BulkReader, Cell, Chunk, ChunkVersion, Levels, WORLD, Water, Wetting, Wiring, World};
use crate::math::{BlockBox, BlockPos, ChunkPos};

/// A change that is being drawn. The world does not see it until it becomes a [`Patch`].
pub(crate) struct Draft<'w> {
    source: BulkReader<'w>,
    /// Whatever is drawn outside this box is left out.
    bounds: BlockBox,
    chunks: Vec<DraftChunk<'w>>,
    places: FxHashMap<ChunkPos, usize>,
    /// The index of the chunk that was touched last.
    recent: usize,
}

struct DraftChunk<'w> {
    pos: ChunkPos,
    before: Arc<Chunk>,
    after: Chunk,
    /// The bounding box of the blocks that have been changed.
    changed: Option<BlockBox>,
    /// The world's water, if any has flowed in this chunk.
    water: Option<&'w Water>,
    levels: Levels,
}

/// Two versions of some chunks: the one that the world has, and the one to put in its place.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patch(Vec<Replacement>);

#[derive(Clone, Debug)]
struct Replacement {
    /// The bounding box of the blocks that differ. It lies within one chunk.
    part: BlockBox,
    outgoing: ChunkVersion,
    incoming: ChunkVersion,
    levels: Levels,
}

impl World {
    /// Starts a small change. For a large one, use an [`Edit`](super::Edit).
    pub(crate) fn draft(&self) -> Draft<'_> {
        Draft::new(BulkReader::new(self), WORLD)
    }

    /// A snapshot of the world as a patch would leave it.
    pub(crate) fn after(&self, patch: &Patch) -> Self {
        let mut after = self.clone();
        after.swap(&mut patch.clone());
        after
    }

    /// The patch that sets a few cells.
    pub(crate) fn patch_setting(&self, cells: impl IntoIterator<Item = Cell>) -> Patch {
        let mut draft = self.draft();
        cells.into_iter().for_each(|(pos, block)| draft.set(pos, block));
        draft.finish()
    }

    /// Applies a patch, and turns it into its own inverse. It reads chunks only for the sake of flowing water, and few
    /// of those, so it is quick however large the patch is. The blocks must be as they were when the patch was made, or when it was last swapped.
    pub(crate) fn swap(&mut self, patch: &mut Patch) {
        if self.water.is_unused()
            && !patch.0.iter().any(|each| each.incoming.has_taps() || !each.levels.is_empty())
        {
            return self.swap_blocks(patch);
        }
        self.change_water(|water, world| {
            for Replacement { part, outgoing, incoming, levels } in &mut patch.0 {
                water.swap_levels(*part, [outgoing, incoming], levels, world);
            }
        });
        self.swap_blocks(patch);
        self.change_water(|water, world| water.follow_blocks(&Vec::from_iter(patch.parts()), world));
    }

    fn swap_blocks(&mut self, patch: &mut Patch) {
        self.revisions.note_edit(patch.0.iter().map(|replacement| replacement.part.min().chunk()));
        let unsaved = Arc::make_mut(&mut self.unsaved);
        for Replacement { part, outgoing, incoming, .. } in &mut patch.0 {
            self.digest = self.digest.wrapping_sub(outgoing.difference()).wrapping_add(incoming.difference());
            let replaced = unsaved.insert(part.min().chunk(), incoming.clone());
            debug_assert!(replaced.is_none_or(|replaced| replaced.difference() == outgoing.difference()));
            std::mem::swap(outgoing, incoming);
        }
    }
}

impl<'w> Draft<'w> {
    pub(super) fn new(source: BulkReader<'w>, bounds: BlockBox) -> Self {
        Self { source, bounds, chunks: Vec::new(), places: FxHashMap::default(), recent: 0 }
    }

    /// The part of the world that it covers.
    pub fn bounds(&self) -> BlockBox {
        self.bounds
    }

    #[inline]
    pub fn set(&mut self, pos: BlockPos, block: Block) {
        if self.bounds.contains(pos) {
            self.touch(pos.chunk()).set(pos, block);
        }
    }

    pub fn fill(&mut self, region: BlockBox, block: Block) {
        for (pos, part) in region.intersection(self.bounds).into_iter().flat_map(BlockBox::by_chunk) {
            let touched = self.touch(pos);
            if touched.water.is_some() {
                part.iter().for_each(|pos| touched.set(pos, block));
            } else if touched.after.fill(part, block.at_rest()) {
                touched.note(part);
            }
        }
    }

    /// Replaces each block in a box for which `substitute` gives another.
    pub fn replace(&mut self, region: BlockBox, substitute: impl Fn(Block) -> Option<Block>) {
        for (pos, part) in region.intersection(self.bounds).into_iter().flat_map(BlockBox::by_chunk) {
            let touched = self.touch(pos);
            let seen = Arc::new(touched.after.clone());
            let seen = match touched.water {
                Some(water) => water.wetted(pos, seen, Wetting::Visible),
                None => seen,
            };
            if seen.may_hold(|block| substitute(block).is_some()) {
                for pos in part.iter() {
                    if let Some(new) = substitute(seen.get(pos.local())) {
                        touched.set(pos, new);
                    }
                }
            }
        }
    }

    pub fn finish(mut self) -> Patch {
        self.uproot_plants();
        Patch(self.chunks.into_iter().filter_map(|touched| touched.replacement(&self.source)).collect())
    }

    /// Removes each plant that has lost the block under it, and any plants that stand on that one.
    fn uproot_plants(&mut self) {
        let changed: Vec<BlockBox> = self.chunks.iter().filter_map(|touched| touched.changed).collect();
        for (pos, part) in changed.into_iter().flat_map(|changed| changed.moved(IVec3::Y).by_chunk()) {
            if !self.touch(pos).before.may_hold(Block::is_plant) {
                continue;
            }
            for mut pos in part.iter() {
                while self.is_uprooted(pos) {
                    self.touch(pos.chunk()).set(pos, Block::AIR);
                    pos = pos.offset(IVec3::Y);
                }
            }
        }
    }

    /// Whether the edit has taken away the block under a plant. A plant that the edit itself has placed stays.
    fn is_uprooted(&mut self, pos: BlockPos) -> bool {
        let [before, after] = self.before_and_after(pos);
        let is_footing = |block: Block| block.is_solid() || block.is_plant();
        after.is_plant()
            && after == before
            && self.before_and_after(pos.offset(IVec3::NEG_Y)).map(is_footing) == [true, false]
    }

    fn before_and_after(&mut self, pos: BlockPos) -> [Block; 2] {
        let DraftChunk { before, after, .. } = self.touch(pos.chunk());
        [before.get(pos.local()), after.get(pos.local())]
    }

    #[inline]
    fn touch(&mut self, pos: ChunkPos) -> &mut DraftChunk<'w> {
        if self.chunks.get(self.recent).is_none_or(|recent| recent.pos != pos) {
            self.recent = *self.places.entry(pos).or_insert_with(|| {
                let before = self.source.chunk(pos);
                let (after, water) = (Chunk::clone(&before), Some(self.source.world.water()));
                let water = water.filter(|water| water.has_tiles_in(pos));
                self.chunks.push(DraftChunk {
                    pos,
                    before,
                    after,
                    changed: None,
                    water,
                    levels: Levels::default(),
                });
                self.chunks.len() - 1
            });
        }
        &mut self.chunks[self.recent]
    }
}

impl DraftChunk<'_> {
    #[inline]
    fn set(&mut self, pos: BlockPos, block: Block) {
        let (old, block) = (self.after.get(pos.local()), block.at_rest());
        if let Some(water) = self.water {
            self.levels.note(pos, [old, block], water);
        }
        if old != block {
            self.after.set(pos.local(), block);
            self.note(pos.into());
        }
    }

    #[inline]
    fn note(&mut self, part: BlockBox) {
        self.changed = Some(self.changed.map_or(part, |changed| changed.union(part)));
    }

    /// The chunk's entry in the patch, or none if the chunk has ended as it began.
    fn replacement(mut self, source: &BulkReader) -> Option<Replacement> {
        let wetted = self.water.and_then(|water| self.levels.finish(water));
        let (part, pos) = (self.changed.into_iter().chain(wetted).reduce(BlockBox::union)?, self.pos);
        let unsaved = source.world.unsaved.get(&pos);
        let terrain_digest =
            unsaved.and_then(ChunkVersion::terrain_digest).unwrap_or_else(|| source.terrain(pos).digest(pos));
        let outgoing = match unsaved {
            Some(version) => version.clone(),
            None if Arc::ptr_eq(&self.before, &source.terrain(pos)) => ChunkVersion::default(),
            None => ChunkVersion::new(pos, &self.before, terrain_digest),
        };
        let incoming = ChunkVersion::new(pos, &self.after, terrain_digest);
        let differs = incoming.difference() != outgoing.difference() || wetted.is_some();
        differs.then_some(Replacement { part, outgoing, incoming, levels: self.levels })
    }
}

impl Patch {
    /// For each chunk, the bounding box of the blocks that differ.
    pub fn parts(&self) -> impl Iterator<Item = BlockBox> {
        self.0.iter().map(|replacement| replacement.part)
    }

    /// The bounding box of all the blocks that differ, or none if nothing does.
    pub fn extent(&self) -> Option<BlockBox> {
        self.parts().reduce(BlockBox::union)
    }

    /// This patch and then another, as one. The other must have been made for the world that this one leaves.
    pub fn followed_by(mut self, next: Self) -> Self {
        for later in next.0 {
            match self.0.iter_mut().find(|earlier| earlier.part.min().chunk() == later.part.min().chunk()) {
                Some(earlier) => {
                    (earlier.part, earlier.incoming) = (earlier.part.union(later.part), later.incoming);
                    earlier.levels.append(later.levels);
                }
                None => self.0.push(later),
            }
        }
        self
    }

    /// Each chunk of a patch that has just been swapped in, with the version that it had before.
    pub(super) fn replaced(&self) -> impl Iterator<Item = (ChunkPos, &ChunkVersion)> {
        self.0.iter().map(|replacement| (replacement.part.min().chunk(), &replacement.incoming))
    }

    /// Each chunk of a patch that has just been swapped in, with whether it now has a dispenser.
    pub fn dispensers(&self) -> impl Iterator<Item = (ChunkPos, bool)> {
        self.0
            .iter()
            .map(|replacement| (replacement.part.min().chunk(), replacement.outgoing.has_dispenser()))
    }

    /// Each chunk of a patch that has just been swapped in, with the wiring that it now has, if any.
    pub fn wirings(&self) -> impl Iterator<Item = (ChunkPos, Option<&Wiring>)> {
        self.0.iter().map(|replacement| (replacement.part.min().chunk(), replacement.outgoing.wiring()))
    }

    /// The memory that it holds, in bytes.
    pub fn bytes(&self) -> usize {
        self.0
            .iter()
            .map(|each| {
                size_of_val(each) + each.outgoing.bytes() + each.incoming.bytes() + each.levels.bytes()
            })
            .sum()
    }
}

/// Joins patches that have no chunk in common.
impl FromIterator<Self> for Patch {
    fn from_iter<I: IntoIterator<Item = Self>>(patches: I) -> Self {
        Self(patches.into_iter().flat_map(|patch| patch.0).collect())
    }
}
