//! Turns props back into blocks, in the nearest cells and by the nearest quarter turns.

use std::collections::BTreeMap;

use glam::{DMat3, DQuat, DVec3, IVec3};
use rustc_hash::FxHashSet;

use super::UndoStep;
use crate::game::{CommandError, PlayerState, Sandbox};
use crate::math::{BlockPos, nearest_axes};
use crate::physics::JointPose;
use crate::toys::{PropFrame, ToyId, ToyView};
use crate::world::{Cell, WORLD};

/// Where one prop is to settle.
struct Settlement {
    from: PropFrame,
    /// The cell that the first of its grid goes to, and how the grid is turned there.
    first: BlockPos,
    axes: DMat3,
    cells: Vec<Cell>,
}

impl Settlement {
    fn of(toy: ToyView) -> Result<Self, CommandError> {
        let (model, from) = toy.model().zip(toy.frame()).ok_or(CommandError::NotAProp(toy.id()))?;
        if model.scale != 1.0 {
            return Err(CommandError::Scaled(model.scale));
        }
        let axes = nearest_axes(DMat3::from_quat(from.turn()));
        let turned = |way: IVec3| (axes * way.as_dvec3()).as_ivec3();
        // The centre of mass moves as little as it can.
        let first =
            BlockPos::containing(toy.position() + axes * (DVec3::splat(0.5) - model.shape.centre.as_dvec3()));
        let cells =
            model.blocks.cells().map(|(pos, block)| (first.offset(turned(pos.0)), block.transformed(turned)));
        Ok(Self { from, first, axes, cells: cells.collect() })
    }

    /// Where the end of a joint that is on the prop will be.
    fn carried(&self, JointPose { place, frame }: JointPose) -> JointPose {
        JointPose {
            place: self.first.bounds().centre() + self.axes * (self.from.to_cells(place) - 0.5),
            frame: (DQuat::from_mat3(&self.axes) * self.from.turn().inverse()).as_quat() * frame,
        }
    }
}

impl PlayerState {
    pub(in crate::game) fn settle(
        &mut self,
        named: Option<ToyId>,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let (id, _) = self.toy_meant(named, sandbox)?;
        self.settle_all([id], sandbox)
    }

    /// Settles a prop, and with it every other of its contraption that can be.
    pub(in crate::game) fn settle_contraption(
        &mut self,
        id: ToyId,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let mut props = sandbox.toys.contraptions_of([id]);
        props.retain(|&other| other == id || sandbox.toys.get(other).is_some_and(|toy| toy.can_settle()));
        self.settle_all(props, sandbox)
    }

    /// Settles some props as one step. What was joined to them is then joined to the world.
    fn settle_all(
        &mut self,
        props: impl IntoIterator<Item = ToyId>,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let toys = props.into_iter().filter_map(|id| sandbox.toys.get(id));
        let settlements: BTreeMap<ToyId, Settlement> =
            toys.map(|toy| Ok((toy.id(), Settlement::of(toy)?))).collect::<Result<_, CommandError>>()?;
        let cells = || settlements.values().flat_map(|settlement| settlement.cells.iter().copied());

        let (mut blocks, mut taken) = (sandbox.world.reader(), FxHashSet::default());
        let is_taken =
            |&(pos, _): &Cell| !WORLD.contains(pos) || !blocks.block(pos).gives_way() || !taken.insert(pos);
        if let Some((pos, _)) = cells().find(is_taken) {
            return Err(CommandError::NoRoomToSettle(pos));
        }
        let remove = settlements.keys().copied().collect();
        let rejoin = sandbox.toys.joints_settled_with(&remove, |prop, pose| settlements[&prop].carried(pose));
        self.commit(
            UndoStep { remove, rejoin, ..UndoStep::swapping(sandbox.world.patch_setting(cells())) },
            sandbox,
        );
        Ok(())
    }
}
