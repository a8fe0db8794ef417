//! The kinds of edit. Each can be drawn one column of chunks at a time, so a large one is shared among the cores.

use glam::{IVec2, IVec3};

use super::{Block, Draft, Figure, Model, Patch, World};
use crate::math::{BlockBox, BlockPos};
use crate::task::{Stopped, Task};

/// A description of a change to the blocks, which has not been worked out yet.
pub(crate) enum Edit {
    Fill(BlockBox, Block),
    Draw(Figure, Block),
    /// Replaces the first block with the second, within the box.
    Replace(BlockBox, Block, Block),
    /// Remakes whatever is of the first block's material in that of the second, within the box.
    ReplaceMaterial(BlockBox, Block, Block),
    /// Places a model with the lowest corner of its box at the position.
    Place(Model, BlockPos),
    /// Empties the box that a model was copied from, and places the model that far from it.
    Move(Model, IVec3),
    /// Repeats a model beside the box that it was copied from.
    Stack(Model, Repeat),
}

/// A row of copies of a box, each flush against the one before.
#[derive(Clone, Copy)]
pub(crate) struct Repeat {
    pub axis: usize,
    /// The number of copies. A negative number lays them towards the lower end of the axis.
    pub count: i32,
}

impl Repeat {
    /// The box round all the copies, or the original's own box if there are none.
    pub fn extent(self, original: BlockBox) -> BlockBox {
        self.copy(original, self.count.signum()).union(self.copy(original, self.count))
    }

    /// The box of the copy that is so many places from the original.
    fn copy(self, original: BlockBox, place: i32) -> BlockBox {
        original.moved_saturating(IVec3::AXES[self.axis] * original.size()[self.axis].saturating_mul(place))
    }

    /// The box of each copy that reaches into `bounds`.
    fn copies_in(self, original: BlockBox, bounds: BlockBox) -> impl Iterator<Item = BlockBox> {
        let place = move |end: BlockPos| (end.0 - original.min().0).div_euclid(original.size())[self.axis];
        let reached = self.extent(original).intersection(bounds).into_iter();
        let places = reached.flat_map(move |part| place(part.min())..=place(part.max()));
        places.map(move |place| self.copy(original, place))
    }
}

impl Edit {
    /// The bounding box of the edit.
    pub fn extent(&self) -> BlockBox {
        match *self {
            Self::Fill(region, _) | Self::Replace(region, ..) | Self::ReplaceMaterial(region, ..) => region,
            Self::Draw(figure, _) => figure.extent(),
            Self::Place(ref model, corner) => model.placed_at(corner),
            Self::Move(ref model, by) => model.extent().union(model.extent().moved(by)),
            Self::Stack(ref model, repeat) => repeat.extent(model.extent()),
        }
    }

    /// Works out what the edit would change. It only reads the world.
    pub fn patch(&self, world: &World, task: &Task) -> Result<Patch, Stopped> {
        let drafts = world.by_column(task, "Building", self.columns().into_iter(), |chunks, column| {
            let mut draft = Draft::new(chunks, column);
            self.draw(&mut draft);
            draft.finish()
        });
        drafts.collect()
    }

    /// Each column that the edit may touch, listed once. A line or a model may touch very few of those under its box.
    fn columns(&self) -> Vec<IVec2> {
        match *self {
            Self::Draw(figure, _) => figure.columns(),
            Self::Place(ref model, corner) => model.columns_at(corner),
            Self::Move(ref model, by) => {
                let from = model.extent().min();
                let mut columns = [model.columns_at(from), model.columns_at(from.offset(by))].concat();
                columns.sort_unstable_by_key(IVec2::to_array);
                columns.dedup();
                columns
            }
            _ => self.extent().columns().collect(),
        }
    }

    fn draw(&self, draft: &mut Draft) {
        match *self {
            Self::Fill(region, block) => draft.fill(region, block),
            Self::Draw(figure, block) => figure.draw(block, draft),
            Self::Replace(region, old, new) => {
                let old = old.at_rest();
                draft.replace(region, |block| (block == old).then_some(new))
            }
            Self::ReplaceMaterial(region, old, new) => draft.replace(region, |block| {
                (block.plain_material() == old.plain_material()).then(|| block.made_of(new).unwrap_or(new))
            }),
            Self::Place(ref model, corner) => model.draw(corner, draft),
            Self::Move(ref model, by) => {
                draft.fill(model.extent(), Block::AIR);
                model.draw(model.extent().min().offset(by), draft);
            }
            Self::Stack(ref model, repeat) => {
                for copy in repeat.copies_in(model.extent(), draft.bounds()) {
                    model.draw(copy.min(), draft);
                }
            }
        }
    }
}
