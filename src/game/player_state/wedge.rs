//! Frees the player from a fruit that is wedged between them and the blocks, as in a hole too narrow for both.
//!
//! The solver parts two things that overlap along their contact's normal. Here that is level and neither can move,
//! so the overlap would stay for ever. The fruit is therefore treated as a step, and the player climbs onto it.

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::PlayerState;
use crate::game::Sandbox;
use crate::math::{TICK, ticks};
use crate::player::Stride;
use crate::world::Hull;

/// A fruit that is deeper than this in the player's box, in metres, is more than pressed against it.
const DEPTH: f64 = 0.03;
/// A fruit that stays so deep for this many of the toys' ticks has nowhere to go. A free one has left by then.
const PATIENCE: u32 = ticks(0.3);
/// The player climbs onto the fruit at this speed, in m/s.
const CLIMB: f64 = 1.5;
/// The fruit stays a step while it is this near their feet, in metres.
const TOUCH: f64 = 0.02;

/// The toys' ticks for which a fruit has been wedged.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(in crate::game) struct WedgeTimer(u32);

impl PlayerState {
    /// Lifts a stride out of any fruit that is wedged, and keeps it from sinking back.
    pub(super) fn climb_out(&mut self, stride: &mut Stride, toys_moved: bool, sandbox: &Sandbox) {
        let WedgeTimer(ticks) = self.wedge;
        let is_stuck = ticks > PATIENCE;
        let may_be_wedged = (stride.shoved || ticks > 0) && !self.body.is_flying();
        let step = may_be_wedged.then(|| self.step_height(is_stuck, sandbox)).flatten();
        self.wedge = WedgeTimer(step.map_or(0, |_| ticks.saturating_add(toys_moved.into())));

        let rise = step.filter(|_| is_stuck).map(|step| (step - self.body.position().y).min(CLIMB * TICK));
        // A jump is faster than the climb, and is left as it is.
        if let Some(rise) = rise.filter(|_| stride.velocity.y < CLIMB) {
            stride.displacement.y = rise;
            stride.velocity.y = 0.0;
            stride.on_toy = Some(0.0);
        }
    }

    /// The height at which the player's feet would just clear the fruits that are wedged, if any are.
    fn step_height(&self, is_stuck: bool, sandbox: &Sandbox) -> Option<f64> {
        let (body, mut blocks) = (self.body.bounds(), sandbox.world.reader());
        let heights = sandbox.toys.awake_fruits().filter_map(|fruit| {
            let (centre, radius) = (fruit.position(), f64::from(fruit.radius()));
            let nearest = body.nearest(centre);
            let depth = radius - nearest.distance(centre);
            let rise_squared = radius * radius - nearest.xz().distance_squared(centre.xz());
            let is_step = is_stuck && depth > -TOUCH && centre.y < body.min.y;
            // With room behind them, the player is only pushing the fruit against something.
            let retreat = (body.centre() - centre).with_y(0.0).normalize_or(DVec3::X) * depth;
            let is_wedged =
                depth > DEPTH && centre.y < body.max.y && blocks.overlaps(body.moved(retreat), Hull::Walker);
            ((is_step || is_wedged) && rise_squared > 0.0).then(|| centre.y + rise_squared.sqrt())
        });
        heights.reduce(f64::max)
    }
}
