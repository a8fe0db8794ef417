//! The knife, which cuts soft props.

use glam::DVec3;

use super::{Item, PlayerState};
use crate::game::editing::UndoStep;
use crate::game::{CommandError, Event, Sandbox};
use crate::toys::{Cut, ToyId};

/// The two ways that the knife cuts, as the player sees them.
#[derive(Clone, Copy)]
pub(super) enum Stroke {
    Across,
    Upright,
}

impl PlayerState {
    /// The soft prop that the knife points at, and its cut for each [`Stroke`].
    pub(in crate::game) fn cuts_in_view(&self, sandbox: &Sandbox) -> Option<(ToyId, [Cut; 2])> {
        let sight = self.sightline();
        let is_free = self.hotbar.held() == Item::Knife && self.has_free_hands();
        let (toy, _) = is_free.then(|| sight.toy(sandbox))??;
        let (hit, size) = (toy.block_along(sight.eye, sight.direction)?, toy.model()?.blocks.size());
        let (turn, right) = (toy.turn_at(hit.pos)?.inverse(), self.body.look().right());
        // The blade goes into the face that is aimed at, and does not shave it off.
        let cut = |normal: DVec3| {
            let along_face = (turn * normal.as_vec3a()).reject_from_normalized(hit.outward().as_vec3a());
            Cut::near(hit.point.as_vec3a(), along_face, size)
        };
        Some((toy.id(), [cut(right.cross(sight.direction))?, cut(right)?]))
    }

    pub(super) fn swing_knife(&mut self, stroke: Stroke, sandbox: &mut Sandbox) -> Result<(), CommandError> {
        let sight = self.sightline();
        let Some((toy, distance)) = sight.toy(sandbox) else { return Ok(()) };
        let id = toy.lattice().map(|_| toy.id()).ok_or(CommandError::NotASoftProp(toy.id()))?;
        let (_, cuts) = self.cuts_in_view(sandbox).ok_or(CommandError::NothingToCut)?;
        self.make_cut(id, cuts[stroke as usize], sight.at(distance), sandbox)
    }

    /// Cuts a soft prop near a point, along the layer of its blocks that is most nearly square to a normal.
    pub(in crate::game) fn cut(
        &mut self,
        id: ToyId,
        [point, normal]: [DVec3; 2],
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let toy = sandbox.toys.get(id).ok_or(CommandError::NoToy(id))?;
        toy.lattice().ok_or(CommandError::NotASoftProp(id))?;
        let normal = normal.try_normalize().ok_or(CommandError::NoDirection)?;
        let cut = toy.cut_at(point, normal).ok_or(CommandError::NothingToCut)?;
        self.make_cut(id, cut, toy.bounds().nearest(point), sandbox)
    }

    fn make_cut(
        &mut self,
        id: ToyId,
        cut: Cut,
        place: DVec3,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let restore = Some(sandbox.toys.cut(id, cut)?).filter(|pieces| !pieces.is_empty());
        let restore = restore.ok_or(CommandError::NothingToCut)?;
        self.commit(UndoStep { restore, ..UndoStep::removing([id]) }, sandbox);
        sandbox.events.push(Event::Cut(place));
        Ok(())
    }
}
