//! Models, which are sets of blocks apart from any world. They are what is copied, imported and pasted.

use std::fmt;
use std::sync::Arc;

use glam::{IVec2, IVec3};
use rustc_hash::FxHashMap;

use super::{Block, Cell, Chunk, ChunkStore, Draft, Landform, SavedChunks, Signals, Survey, Wetting, World};
use crate::math::{BlockBox, BlockPos, ChunkPos, mirror_along, quarter_turns};
use crate::task::{Stopped, Task};

/// The most blocks in one fill, paste or import.
pub(crate) const EDIT_LIMIT: u64 = 1 << 24;
/// The most chunks that a model's blocks may lie in. It is enough for a flat square of `EDIT_LIMIT` blocks.
pub(crate) const SPREAD_LIMIT: usize = 20_000;

/// Some blocks in a box. Its air is empty space, and is not pasted. A clone is cheap.
#[derive(Clone)]
pub struct Model {
    /// The chunks that have at least one block.
    chunks: Arc<ModelChunks>,
    extent: BlockBox,
    count: u64,
    /// They show only in the [staged](Self::staged) world. Only the model of a prop has any.
    signals: Arc<Signals>,
}

type ModelChunks = FxHashMap<ChunkPos, Chunk>;

/// The limit that a model would exceed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelLimit {
    /// It has too many blocks.
    #[error("it has more than {EDIT_LIMIT} blocks, which is the limit for one paste or import")]
    Blocks,
    /// Its blocks are scattered too widely.
    #[error("its blocks lie in more than {SPREAD_LIMIT} chunks, which is the limit for one paste or import")]
    Spread,
}

/// Collects a model's blocks one by one, and enforces the limits.
pub(crate) struct ModelBuilder {
    chunks: ModelChunks,
    survey: Survey,
    /// How many more blocks may be added.
    room: u64,
}

impl ModelBuilder {
    /// Raises the limit on blocks, for a number that is known to fit in memory.
    pub fn make_room(&mut self, blocks: u64) {
        self.room = self.room.max(blocks);
    }

    /// Adds a block, and ignores air. A later block replaces an earlier one in the same place, and both count towards
    /// the limit.
    #[inline]
    pub fn put(&mut self, pos: BlockPos, block: Block) -> Result<(), ModelLimit> {
        if block == Block::AIR {
            return Ok(());
        }
        self.room = self.room.checked_sub(1).ok_or(ModelLimit::Blocks)?;
        let chunk = self.chunks.entry(pos.chunk()).or_insert_with(|| Chunk::filled(Block::AIR));
        if chunk.get(pos.local()) == Block::AIR {
            self.survey = self.survey.and(Survey::full(pos.into()));
        }
        chunk.set(pos.local(), block.at_rest());
        self.check_spread()
    }

    fn check_spread(&self) -> Result<(), ModelLimit> {
        if self.chunks.len() > SPREAD_LIMIT { Err(ModelLimit::Spread) } else { Ok(()) }
    }
}

impl Model {
    /// Makes a model of the blocks that `fill` adds. The model's box is their bounding box.
    pub(crate) fn build<E>(fill: impl FnOnce(&mut ModelBuilder) -> Result<(), E>) -> Result<Self, E> {
        let mut builder =
            ModelBuilder { chunks: ModelChunks::default(), survey: Survey::default(), room: EDIT_LIMIT };
        fill(&mut builder)?;
        let Survey { count, extent } = builder.survey;
        Ok(Self {
            chunks: builder.chunks.into(),
            extent: extent.unwrap_or(BlockPos(IVec3::ZERO).into()),
            count,
            signals: Arc::default(),
        })
    }

    /// Copies a box of a world. The model keeps the whole box, with any air at its edges.
    pub(crate) fn copy<E>(world: &World, region: BlockBox, task: &Task) -> Result<Self, E>
    where
        E: From<ModelLimit> + From<Stopped>,
    {
        Self::gather(world, region, task).map(|model| model.with_extent(region))
    }

    /// The same blocks in another box, which must hold them all.
    pub(crate) fn with_extent(self, extent: BlockBox) -> Self {
        Self { extent, ..self }
    }

    /// Copies the blocks in a box of a world, with no limit on their number. The model's box is their bounding box.
    pub(crate) fn gather<E>(world: &World, region: BlockBox, task: &Task) -> Result<Self, E>
    where
        E: From<ModelLimit> + From<Stopped>,
    {
        let crop = |chunk: &Chunk, part: BlockBox| {
            let survey = Survey::of(chunk, part);
            survey.extent.map(|extent| (extent.min().chunk(), cropped(chunk, extent), survey))
        };
        Self::build(|builder| {
            for column in world.scan(task, "Copying", region, Some(Wetting::HalfFull), crop) {
                for (pos, chunk, survey) in column? {
                    builder.chunks.insert(pos, chunk);
                    builder.survey = builder.survey.and(survey);
                }
                builder.check_spread()?;
            }
            Ok(())
        })
    }

    /// The size of its box, in blocks.
    pub fn size(&self) -> IVec3 {
        self.extent.size()
    }

    /// How many blocks other than air it has.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The box that it fills when its lowest corner is at `corner`.
    pub fn placed_at(&self, corner: BlockPos) -> BlockBox {
        BlockBox::new(corner, BlockPos(corner.0.saturating_add(self.size() - 1)))
    }

    /// Its box, in the coordinates of its chunks.
    pub(crate) fn extent(&self) -> BlockBox {
        self.extent
    }

    /// The positions of its chunks, in no particular order.
    pub(crate) fn chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.chunks.keys().copied()
    }

    /// A world that holds this model and nothing else, so that it can be meshed.
    pub(crate) fn staged(&self) -> World {
        let saved_chunks = SavedChunks::new(self.chunks.clone());
        World { signals: self.signals.clone(), ..World::reopened(Landform::Void, 0, saved_chunks.into(), 0) }
    }

    pub(crate) fn signals(&self) -> &Signals {
        &self.signals
    }

    pub(crate) fn with_signals(&self, signals: Signals) -> Self {
        Self { signals: signals.into(), ..self.clone() }
    }

    /// Visits each block other than air, as a phase of a task. Positions are relative to the lowest corner of the
    /// model's box.
    pub(crate) fn visit<E: From<Stopped>>(
        &self,
        task: &Task,
        phase: &'static str,
        mut visit: impl FnMut(IVec3, Block) -> Result<(), E>,
    ) -> Result<(), E> {
        task.begin(phase, self.chunks.len());
        self.chunks().try_for_each(|pos| {
            task.advance(1)?;
            self.blocks_in(pos.blocks())
                .try_for_each(|(pos, block)| visit(pos.0 - self.extent.min().0, block))
        })
    }

    /// Each column of chunks that it may touch when its lowest corner is at `corner`, listed once.
    pub(super) fn columns_at(&self, corner: BlockPos) -> Vec<IVec2> {
        let parts = self.chunks().filter_map(|pos| pos.blocks().intersection(self.extent));
        let mut columns: Vec<IVec2> =
            parts.flat_map(|part| part.moved(corner.0 - self.extent.min().0).columns()).collect();
        columns.sort_unstable_by_key(IVec2::to_array);
        columns.dedup();
        columns
    }

    /// Draws it with its lowest corner at `corner`. Only the part within the draft's bounds takes any time.
    pub(super) fn draw(&self, corner: BlockPos, draft: &mut Draft) {
        let shift = corner.0 - self.extent.min().0;
        for (pos, block) in self.blocks_in(draft.bounds().moved(-shift)) {
            draft.set(pos.offset(shift), block);
        }
    }

    /// The model turned clockwise, as seen from above, by a number of quarter turns.
    pub(crate) fn turned<E>(&self, quarters: u8, task: &Task) -> Result<Self, E>
    where
        E: From<ModelLimit> + From<Stopped>,
    {
        self.moved(task, "Turning", quarter_turns(quarters))
    }

    pub(crate) fn mirrored<E>(&self, axis: usize, task: &Task) -> Result<Self, E>
    where
        E: From<ModelLimit> + From<Stopped>,
    {
        self.moved(task, "Mirroring", mirror_along(axis))
    }

    fn moved<E>(&self, task: &Task, phase: &'static str, to: impl Fn(IVec3) -> IVec3) -> Result<Self, E>
    where
        E: From<ModelLimit> + From<Stopped>,
    {
        let model = Self::build(|builder| {
            builder.make_room(self.count);
            self.visit::<E>(task, phase, |at, block| {
                Ok(builder.put(BlockPos(to(at)), block.transformed(&to))?)
            })
        })?;
        Ok(Self { extent: BlockBox::new(BlockPos(IVec3::ZERO), BlockPos(to(self.size() - 1))), ..model })
    }

    /// Each block other than air, in an order that depends only on where they are.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        let mut chunks: Vec<ChunkPos> = self.chunks().collect();
        chunks.sort_unstable_by_key(|chunk| chunk.0.to_array());
        chunks.into_iter().flat_map(|chunk| self.blocks_in(chunk.blocks()))
    }

    /// The memory that it holds, in bytes.
    pub(crate) fn bytes(&self) -> usize {
        self.chunks.values().map(Chunk::bytes).sum()
    }

    pub(crate) fn blocks_in(&self, region: BlockBox) -> impl Iterator<Item = (BlockPos, Block)> {
        let parts = region.intersection(self.extent).into_iter().flat_map(BlockBox::by_chunk);
        parts.filter_map(|(pos, part)| Some(self.chunks.get(&pos)?.blocks_in(part))).flatten()
    }
}

/// A copy of a chunk with air everywhere outside a box that lies within it.
fn cropped(chunk: &Chunk, part: BlockBox) -> Chunk {
    if part == part.min().chunk().blocks() {
        return chunk.clone();
    }
    let mut cropped = Chunk::filled(Block::AIR);
    chunk.blocks_in(part).for_each(|(pos, block)| cropped.set(pos.local(), block));
    cropped
}

impl ChunkStore for ModelChunks {
    fn chunk(&self, pos: ChunkPos) -> Result<Option<Chunk>, &'static str> {
        Ok(self.get(&pos).cloned())
    }
}

/// A model is equal only to its clones.
impl PartialEq for Model {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.chunks, &other.chunks)
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({} blocks in {})", self.count, self.size())
    }
}
