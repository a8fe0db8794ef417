//! What water, wind and the block underneath do to a body. They act on the body as a whole, and are worked out once
//! a tick.

use glam::{DVec3, IVec3, Vec3, Vec3A};

use crate::math::{Aabb, BlockBox, BlockPos};
use crate::physics::narrow_phase::blocks::ON_BELT;
use crate::physics::tuning::{
    BELT_DRAG, DT, FLOATING_SHARE, GRAVITY, SKIN_MARGIN, WATER_DRAG, WATER_FORM_DRAG, WIND_DRAG,
};
use crate::world::{Block, Hull, Reader, Wetness};

/// No sphere reaches more than this many cells above or below the cell of its centre.
const SPHERE_REACH: i32 = 2;
/// A bounce pad waits until a shell has all but stopped sinking into it. This is that vertical speed, in m/s.
const BOTTOMED: f32 = -0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ExternalForce {
    /// The acceleration on top of gravity, in m/s².
    pub acceleration: Vec3,
    /// The rate at which spin dies away, in 1/s.
    pub spin_drag: f32,
    /// A body never sleeps in a wind, because an edit far away may cut that wind off.
    pub is_windy: bool,
}

impl ExternalForce {
    /// The force on a round body that reaches `radius` above and below its centre. Only the column of blocks at its
    /// centre counts.
    #[inline(never)]
    pub fn on(centre: DVec3, radius: f32, velocity: Vec3, blocks: &mut Reader) -> Self {
        if blocks.is_dull_round(BlockPos::containing(centre)) {
            return Self::default();
        }
        let mut force = Self::of_water(centre, radius, velocity, blocks);
        let wind = blocks.wind(centre).as_vec3();
        if wind != Vec3::ZERO {
            force.acceleration = force.acceleration + wind * GRAVITY - velocity * WIND_DRAG;
            force.is_windy = true;
        }
        let underneath = BlockPos::containing(centre - DVec3::Y * f64::from(radius + SKIN_MARGIN));
        let block = blocks.block(underneath);
        let (floor, incline) = (block.material(), sloped_belt_under(centre, radius, blocks));
        if (floor.is_belt && block.is_cube()) || incline.is_some() {
            force.spin_drag = force.spin_drag.max(BELT_DRAG);
        }
        // A sloped belt has cleats, which bear the part of a body's weight that would roll it down.
        force.acceleration += incline.map_or(Vec3::ZERO, |tangent| tangent * (tangent.y * GRAVITY));
        if floor.launch > 0.0 {
            force.acceleration.y += launch_from_pad(floor.launch, velocity.y) / DT;
        }
        force
    }

    /// Whether any force may act on a sphere whose centre is in a cell.
    pub fn may_act_in(cell: BlockPos, blocks: &mut Reader) -> bool {
        let column =
            BlockBox::new(cell.offset(IVec3::NEG_Y * SPHERE_REACH), cell.offset(IVec3::Y * SPHERE_REACH));
        // A shape may shelter the middle of its cell from the wind, and leave the rest open to it.
        !blocks.is_dull_round(cell)
            && (blocks.any(column, Block::is_lively)
                || blocks.block(cell).is_shaped()
                || blocks.is_wet(cell)
                || column.iter().any(|pos| blocks.has_flowed_into(pos))
                || blocks.wind(cell.bounds().centre()) != DVec3::ZERO
                || blocks.holds(BlockBox::from(cell).grown(SPHERE_REACH), Block::is_sloped_belt))
    }

    fn of_water(centre: DVec3, radius: f32, velocity: Vec3, blocks: &mut Reader) -> Self {
        // This gives the share of a sphere's volume that lies below a height.
        let below = |y: f64| {
            let level = ((y - centre.y) as f32 / radius).clamp(-1.0, 1.0);
            0.5 + level * (3.0 - level * level) / 4.0
        };
        let mut current = MeanCurrent::default();
        let share: f32 = wet_spans(centre, radius.into(), blocks)
            .map(|([bottom, top], flow)| current.weigh(flow, below(top) - below(bottom)))
            .sum();
        let velocity = velocity - current.mean();
        let drag = water_drag(share, radius, velocity.length());
        Self {
            acceleration: Vec3::Y * (GRAVITY * share / FLOATING_SHARE) - velocity * drag,
            spin_drag: drag,
            is_windy: false,
        }
    }
}

/// The drag on a body that has a share of itself under water, in 1/s.
pub fn water_drag(share: f32, radius: f32, speed: f32) -> f32 {
    let submerged = WATER_DRAG / radius.sqrt() + WATER_FORM_DRAG * speed / radius;
    // The drag is explicit, so it is capped at taking half of the velocity in a tick.
    (share * submerged).min(0.5 / DT)
}

/// The share that is under water of an upright line, which reaches above and below its middle, and the current there.
pub fn wet_share(middle: DVec3, reach: f64, blocks: &mut Reader) -> (f32, Vec3A) {
    let mut current = MeanCurrent::default();
    let lengths = wet_spans(middle, reach, blocks).map(|([bottom, top], flow)| {
        let length = (top.min(middle.y + reach) - bottom.max(middle.y - reach)).max(0.0);
        current.weigh(flow, length as f32);
        length
    });
    ((lengths.sum::<f64>() / (2.0 * reach)) as f32, current.mean().into())
}

/// The bottom, the top and the current of the water in each cell that such a line is in.
fn wet_spans(middle: DVec3, reach: f64, blocks: &mut Reader) -> impl Iterator<Item = ([f64; 2], Vec3)> {
    let [bottom, top] = [-reach, reach].map(|way| BlockPos::containing(middle + DVec3::Y * way).0);
    (bottom.y..=top.y).filter_map(move |y| {
        let Wetness { depth, current } = blocks.wetness(BlockPos(top.with_y(y)));
        (depth > 0.0).then(|| ([y.into(), f64::from(y) + f64::from(depth)], current))
    })
}

/// A weighted mean of currents.
#[derive(Default)]
pub struct MeanCurrent {
    sum: Vec3,
    weight: f32,
}

impl MeanCurrent {
    /// Adds a current, and gives its weight back.
    pub fn weigh(&mut self, current: Vec3, weight: f32) -> f32 {
        (self.sum, self.weight) = (self.sum + current * weight, self.weight + weight);
        weight
    }

    pub fn mean(&self) -> Vec3 {
        if self.weight > 0.0 { self.sum / self.weight } else { Vec3::ZERO }
    }
}

/// The upward speed that a bounce pad adds to a soft or round body that has one already, to throw it to a height.
pub fn launch_from_pad(height: f32, rise: f32) -> f32 {
    if rise > BOTTOMED { ((2.0 * GRAVITY * height).sqrt() - rise).max(0.0) } else { 0.0 }
}

/// The direction along a sloped belt, if a round body lies on one.
fn sloped_belt_under(centre: DVec3, radius: f32, blocks: &mut Reader) -> Option<Vec3> {
    let reach = f64::from(radius + SKIN_MARGIN);
    let region = Aabb::around(centre, reach).blocks();
    if !blocks.holds(region, Block::is_sloped_belt) {
        return None;
    }
    let belts = blocks.shaped_parts_near(region, Hull::Toy).filter(|part| part.block.is_sloped_belt());
    let (belt, offset) = (belts.map(|part| (part.block, part.offset_from(centre))))
        .min_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))?;
    let normal = -offset.try_normalize()?;
    let lies_on_it = offset.length() < reach && normal.dot(belt.belt_normal()) > ON_BELT.into();
    lies_on_it.then(|| belt.belt_tangent(normal).as_vec3())
}
