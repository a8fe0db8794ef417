//! Home, which is the world's spawn point: going there, and moving it.

use glam::DVec3;

use super::PlayerState;
use crate::game::{CommandError, Sandbox};
use crate::world::{Hull, WORLD};

impl PlayerState {
    pub(in crate::game) fn go_home(&mut self, sandbox: &mut Sandbox) {
        self.leave_machine(sandbox);
        let can_stay = self.body.is_flying() || sandbox.world.floor_height(sandbox.spawn).is_some();
        self.arrive(if can_stay { sandbox.spawn } else { sandbox.respawn_point() }, sandbox);
    }

    pub(in crate::game) fn set_home(&self, sandbox: &mut Sandbox) -> Result<(), CommandError> {
        let (feet, world) = (self.body.position(), WORLD.bounds());
        if world.nearest(feet) != feet {
            return Err(CommandError::HomeOutsideWorld);
        }
        sandbox.spawn = feet;
        Ok(())
    }

    /// Teleports to a place that may have been built over. The player comes out by the shortest way, unless there is
    /// no floor there. They are then put on top, since they would otherwise fall and respawn for ever.
    pub(super) fn arrive(&mut self, place: DVec3, sandbox: &mut Sandbox) {
        let body = self.body.bounds().moved(place - self.body.position());
        let way_out = sandbox.world.reader().way_out(body, Hull::Walker);
        let beside = place + way_out;
        let is_safe = way_out == DVec3::ZERO || sandbox.world.floor_height(beside).is_some();
        self.teleport(if is_safe { beside } else { sandbox.on_top(place) }, sandbox);
    }
}
