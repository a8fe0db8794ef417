//! Tells when a soft body has come to rest. It is calm while its points keep their places, even if they tremble there, as
//! those of one that is crushed flat may.

use glam::{DVec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::Body;
use crate::physics::tuning::{CALM_DRIFT, CALM_TICKS, CALM_TREMBLE};

/// A body's position and points when its latest stretch of calm began. There are no points while it moves fast.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CalmPlace(DVec3, Vec<Vec3A>);

impl CalmPlace {
    pub fn at(position: DVec3) -> Self {
        Self(position, Vec::new())
    }

    /// Counts a tick for a body whose points have a mean speed.
    pub fn count(&mut self, body: &mut Body, points: &[Vec3A], speed: f32) {
        let Self(centre, places) = self;
        let shift = (body.position - *centre).as_vec3a();
        let drift =
            || points.iter().zip(&*places).map(|(&now, &then)| (now + shift).distance(then)).sum::<f32>();
        body.count_calm(
            speed < CALM_TREMBLE && !places.is_empty() && drift() < CALM_DRIFT * points.len() as f32,
        );
        // Each stretch of time is judged by itself. Otherwise, in a large pile that creeps ever so slowly, some body
        // would always have just used up its allowance.
        if body.calm_ticks.is_multiple_of(CALM_TICKS) {
            *centre = body.position;
            places.clear();
            places.extend_from_slice(if speed < CALM_TREMBLE { points } else { &[] });
        }
    }
}
