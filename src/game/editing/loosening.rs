//! Turns blocks into props, as one undo step.

use glam::Vec3A;

use super::UndoStep;
use crate::game::{CommandError, Event, PlayerState, Sandbox};
use crate::math::{BlockBox, BlockPos};
use crate::task::Task;
use crate::toys::{BLOCKS_IN_A_PROP, Fate, LoosePiece, PropFrame, PropModel, PropRoom, ToyId, ToyLimit};
use crate::world::{Block, Cell, Model, Patch, World, split_by_faces};

/// With `collapse` on, a piece of up to this many blocks falls when it is cut off.
const COLLAPSE_LIMIT: usize = 4096;
/// An edit whose changes span more blocks than this is not searched for what it has cut off.
const COLLAPSE_SEARCH: u64 = 1 << 20;
/// A tree that is cut off starts to lean away from the player at this rate, in rad/s, so that it does not land upright.
const FELLING_SPIN: f32 = 0.7;

/// Some pieces, and the patch that takes their blocks out of the world.
#[derive(Clone)]
pub(crate) struct Loosening {
    patch: Patch,
    pieces: Vec<LoosePiece>,
    squish: f32,
}

impl Loosening {
    /// Takes each piece of a box that hangs together. It only reads the world.
    pub(super) fn of_box(
        world: &World,
        region: BlockBox,
        room: PropRoom,
        squish: f32,
        task: &Task,
    ) -> Result<Self, CommandError> {
        let blocks = Model::gather::<CommandError>(world, region, task)?;
        let cells: Vec<Cell> =
            blocks.cells().filter(|&(_, block)| block != Block::WATER).take(room.blocks + 1).collect();
        if cells.len() > room.blocks {
            return Err(ToyLimit::PropBlocks.into());
        }
        Self::of_pieces(world, split_by_faces(&cells), room, squish, task)
    }

    /// The memory that it holds, in bytes.
    pub fn bytes(&self) -> usize {
        let models = PropModel::bytes_of_distinct(
            self.pieces.iter().map(|piece| (&*piece.model, self.squish > 0.0)),
            [],
        );
        self.patch.bytes() + size_of_val(&*self.pieces) + models
    }

    /// Takes some pieces, unless they are beyond a limit. One with nothing solid in it stays.
    fn of_pieces(
        world: &World,
        mut groups: Vec<Vec<Cell>>,
        mut room: PropRoom,
        squish: f32,
        task: &Task,
    ) -> Result<Self, CommandError> {
        groups.retain(|group| group.iter().any(|(_, block)| block.is_solid()));
        task.begin("Loosening", groups.len());
        let mut pieces = Vec::new();
        for group in &groups {
            task.advance(1)?;
            let piece = PropModel::of(group.clone(), 1.0, false)?;
            room.take(&piece.model, 1)?;
            if squish > 0.0 {
                // The lattice is made now, so that the quick half of the command finds it ready.
                piece.model.lattice();
            }
            pieces.push(piece);
        }
        Ok(Self { patch: emptying(world, &groups), pieces, squish })
    }

    /// Takes the pieces of up to `most` blocks that a patch cuts off, as far as there is room for them. The result
    /// includes that patch.
    pub(super) fn after(patch: Patch, world: &World, most: usize, mut room: PropRoom) -> Self {
        let after = world.after(&patch);
        let (mut old, mut new) = (world.reader(), after.reader());
        let emptied: Vec<BlockPos> = patch
            .parts()
            .flat_map(BlockBox::iter)
            .filter(|&pos| old.is_solid(pos) && !new.is_solid(pos))
            .collect();
        let (mut groups, mut pieces) = (after.cut_off_by(&emptied, most), Vec::new());
        groups.retain(|group| {
            let piece = PropModel::of(group.clone(), 1.0, false)
                .ok()
                .filter(|piece| room.take(&piece.model, 1).is_ok());
            piece.map(|piece| pieces.push(piece)).is_some()
        });
        Self { patch: patch.followed_by(emptying(&after, &groups)), pieces, squish: 0.0 }
    }

    /// The step that carries it out. The pieces are at rest.
    pub(in crate::game) fn into_step(self, sandbox: &mut Sandbox) -> UndoStep {
        let props = self
            .pieces
            .iter()
            .map(|piece| sandbox.toys.prop_of(piece, &PropFrame::WORLD, self.squish, Fate::Lasting));
        let restore = props.collect();
        let rejoin = sandbox.toys.joints_loosened_with(&self.pieces, &restore);
        UndoStep { restore, rejoin, ..UndoStep::swapping(self.patch) }
    }
}

fn emptying(world: &World, groups: &[Vec<Cell>]) -> Patch {
    world.patch_setting(groups.iter().flatten().map(|&(pos, _)| (pos, Block::AIR)))
}

impl PlayerState {
    /// Loosens the build or the tree that a block is part of.
    pub(in crate::game) fn loosen_build(
        &mut self,
        pos: BlockPos,
        squish: f32,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let (cells, block) = (sandbox.world.build_at(pos, BLOCKS_IN_A_PROP), sandbox.world.block(pos));
        if cells.is_empty() {
            return Err(CommandError::NothingToLoosen);
        }
        let room = sandbox.toys.room_for_props(squish);
        let step = Loosening::of_pieces(&sandbox.world, vec![cells], room, squish, &Task::default())?
            .into_step(sandbox);
        self.commit_edit(step, sandbox);
        sandbox.events.push(Event::Wanded(pos.bounds().centre(), block));
        Ok(())
    }

    /// Commits a new edit of the blocks. With `collapse` on, whatever it cuts off comes loose in the same step.
    pub(in crate::game) fn commit_edit(&mut self, mut step: UndoStep, sandbox: &mut Sandbox) {
        if !sandbox.toys.props.collapse
            || step.blocks.parts().map(BlockBox::volume).sum::<u64>() > COLLAPSE_SEARCH
        {
            return self.commit(step, sandbox);
        }
        let room = sandbox.toys.props.room().less(&step.restore);
        let fallen = Loosening::after(step.blocks, &sandbox.world, COLLAPSE_LIMIT, room).into_step(sandbox);
        let ids: Vec<ToyId> = fallen.restore.keys().copied().collect();
        step.blocks = fallen.blocks;
        step.restore.extend(fallen.restore);
        step.rejoin.extend(fallen.rejoin);
        self.commit(step, sandbox);

        let lean = Vec3A::Y.cross(self.body.look().forward().as_vec3a()) * FELLING_SPIN;
        for id in ids {
            if sandbox
                .toys
                .get(id)
                .and_then(|toy| toy.model())
                .is_some_and(|model| model.material.is_foliage())
            {
                sandbox.toys.set_motion(id, lean.cross(Vec3A::Y), Some(lean));
            }
        }
    }
}
