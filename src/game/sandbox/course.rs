//! A course is a start, some checkpoints and a finish, which a ball must reach in that order. It comes with a scene.

use std::ops::Range;

use glam::{DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::game::Facing;

/// A ball is at a stage while its foot is within this of the middle along X and Z, in metres.
const STAGE_REACH: f64 = 3.5;
/// It must also be between these heights above the stage's floor, in metres. No jump clears the upper one.
const STAGE_HEIGHTS: Range<f64> = -0.5..5.0;
/// A fall has ended once the ball sinks more slowly than this, in m/s. So it is seen to splash before it is put back.
const SINKING_SPEED: f64 = 1.0;
/// A fall that nothing stops ends this far under the course, in metres.
const LONGEST_FALL: f64 = 16.0;

/// The stages of a course. The track between them is ordinary blocks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Course {
    pub start: Stage,
    pub checkpoints: Vec<Stage>,
    pub finish: Stage,
    /// A ball under this height has fallen off the track.
    pub lowest: f64,
}

/// A square platform of a course: its start, a checkpoint or its finish.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stage {
    /// The middle of its floor.
    pub middle: DVec3,
    /// The way that the track goes on from it.
    pub onward: Facing,
}

impl Stage {
    pub fn holds(self, foot: DVec3) -> bool {
        let offset = foot - self.middle;
        offset.xz().abs().max_element() < STAGE_REACH && STAGE_HEIGHTS.contains(&offset.y)
    }
}

impl Course {
    /// The start, each checkpoint, and the finish.
    pub fn stages(&self) -> impl Iterator<Item = Stage> {
        [self.start].into_iter().chain(self.checkpoints.iter().copied()).chain([self.finish])
    }

    /// The last stage that a ball has reached, when it has passed so many checkpoints.
    pub fn stage_after(&self, passed: usize) -> Stage {
        self.stages().nth(passed).unwrap_or(self.start)
    }

    /// Whether a ball has fallen off the track and has come to the end of its fall.
    pub fn has_fallen(&self, foot: DVec3, velocity: DVec3) -> bool {
        let depth = self.lowest - foot.y;
        depth > LONGEST_FALL || (depth > 0.0 && velocity.y > -SINKING_SPEED)
    }
}
