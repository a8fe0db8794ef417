//! What water does to a body. It acts on the body as a whole, and is worked out once a tick.

use glam::{DVec3, Vec3A};

use super::tuning::{DT, FLOATING_SHARE, GRAVITY, WATER_DRAG, WATER_FORM_DRAG};
use crate::math::BlockPos;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    /// Beside gravity, m/s².
    pub push: Vec3A,
    /// The rate at which spin dies away, 1/s.
    pub drag: f32,
}

impl Flow {
    /// On a round body that reaches `radius` above and below its centre. Only the column of its centre counts.
    pub fn of_water(
        centre: DVec3,
        radius: f32,
        velocity: Vec3A,
        mut is_water: impl FnMut(BlockPos) -> bool,
    ) -> Self {
        // The share of a sphere that lies below a height.
        let below = |y: i32| {
            let level = ((f64::from(y) - centre.y) as f32 / radius).clamp(-1.0, 1.0);
            0.5 + level * (3.0 - level * level) / 4.0
        };
        let [bottom, top] =
            [-radius, radius].map(|way| BlockPos::containing(centre + DVec3::Y * f64::from(way)).0);
        let wet = (bottom.y..=top.y).filter(|&y| is_water(BlockPos(top.with_y(y))));
        let share: f32 = wet.map(|y| below(y + 1) - below(y)).sum();
        let drag = (share * (WATER_DRAG / radius.sqrt() + WATER_FORM_DRAG * velocity.length() / radius))
            .min(0.5 / DT);
        Self { push: Vec3A::Y * (GRAVITY * share / FLOATING_SHARE) - velocity * drag, drag }
    }
}
