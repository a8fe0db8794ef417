//! What water, wind and the block under it do to a body. They act on it as a whole, and are worked out once a tick.

use glam::{DVec3, IVec3, Vec3};

use super::tuning::{
    BELT_DRAG, DT, FLOATING_SHARE, GRAVITY, SKIN_MARGIN, WATER_DRAG, WATER_FORM_DRAG, WIND_DRAG,
};
use crate::math::{BlockBox, BlockPos};
use crate::world::{Block, Reader};

/// No ball reaches more cells above or below that of its centre.
const BALL_REACH: i32 = 2;
/// A bounce pad waits until a soft body has all but stopped sinking into it, m/s.
const BOTTOMED: f32 = -0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Flow {
    /// Beside gravity, m/s².
    pub push: Vec3,
    /// The rate at which spin dies away, 1/s.
    pub drag: f32,
    /// Nothing sleeps in a wind, which an edit far off may cut.
    pub is_windy: bool,
}

impl Flow {
    /// On a round body that reaches `radius` above and below its centre. Only the column of its centre counts.
    #[inline(never)]
    pub fn on(centre: DVec3, radius: f32, velocity: Vec3, blocks: &mut Reader) -> Self {
        if blocks.is_dull_round(BlockPos::containing(centre)) {
            return Self::default();
        }
        let mut flow = Self::of_water(centre, radius, velocity, blocks);
        let wind = blocks.wind(centre).as_vec3();
        if wind != Vec3::ZERO {
            (flow.push, flow.is_windy) = (flow.push + wind * GRAVITY - velocity * WIND_DRAG, true);
        }
        let floor = blocks
            .block(BlockPos::containing(centre - DVec3::Y * f64::from(radius + SKIN_MARGIN)))
            .material();
        if floor.belt > 0.0 {
            flow.drag = flow.drag.max(BELT_DRAG);
        }
        if floor.launch > 0.0 && velocity.y > BOTTOMED {
            flow.push.y += ((2.0 * GRAVITY * floor.launch).sqrt() - velocity.y).max(0.0) / DT;
        }
        flow
    }

    /// Whether a ball whose centre is in a cell may feel any.
    pub fn reaches(cell: BlockPos, blocks: &mut Reader) -> bool {
        let column =
            BlockBox::new(cell.offset(IVec3::NEG_Y * BALL_REACH), cell.offset(IVec3::Y * BALL_REACH));
        !blocks.is_dull_round(cell)
            && (blocks.any(column, Block::is_lively) || blocks.wind(cell.bounds().centre()) != DVec3::ZERO)
    }

    fn of_water(centre: DVec3, radius: f32, velocity: Vec3, blocks: &mut Reader) -> Self {
        // The share of a sphere that lies below a height.
        let below = |y: i32| {
            let level = ((f64::from(y) - centre.y) as f32 / radius).clamp(-1.0, 1.0);
            0.5 + level * (3.0 - level * level) / 4.0
        };
        let [bottom, top] =
            [-radius, radius].map(|way| BlockPos::containing(centre + DVec3::Y * f64::from(way)).0);
        let wet = (bottom.y..=top.y).filter(|&y| blocks.block(BlockPos(top.with_y(y))) == Block::WATER);
        let share: f32 = wet.map(|y| below(y + 1) - below(y)).sum();
        let drag = (share * (WATER_DRAG / radius.sqrt() + WATER_FORM_DRAG * velocity.length() / radius))
            .min(0.5 / DT);
        Self { push: Vec3::Y * (GRAVITY * share / FLOATING_SHARE) - velocity * drag, drag, is_windy: false }
    }
}
