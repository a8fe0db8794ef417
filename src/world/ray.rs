//! Ray casts that step from cell to cell (Amanatides and Woo's traversal).

use glam::{DVec3, IVec3};

use super::{Block, Reader, WORLD, Wedge};
use crate::math::BlockPos;

/// Where a ray met a block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The block's place.
    pub pos: BlockPos,
    /// What is there.
    pub block: Block,
    /// The outward normal of the face that the ray entered by. For the slope of a ramp it is up.
    pub normal: IVec3,
    /// Distance along the ray, m.
    pub distance: f64,
    on_slope: bool,
}

impl RayHit {
    /// The true normal of the surface, of unit length.
    pub(crate) fn outward(&self) -> DVec3 {
        Wedge::of(self.pos, self.block)
            .filter(|_| self.on_slope)
            .map_or(self.normal.as_dvec3(), |wedge| wedge.normal().normalize())
    }
}

impl Reader<'_> {
    /// The first block that `stops` the ray, not counting any that it starts within.
    pub fn cast_ray(
        &mut self,
        origin: DVec3,
        direction: DVec3,
        reach: f64,
        stops: impl Fn(Block) -> bool,
    ) -> Option<RayHit> {
        let direction = direction.try_normalize().filter(|_| origin.is_finite() && !reach.is_nan())?;
        let step = direction.signum().as_ivec3();
        let mut pos = BlockPos::containing(origin);
        let mut block = self.block(pos);
        loop {
            let cell = pos.bounds();
            let ahead = DVec3::select(step.cmpgt(IVec3::ZERO), cell.max, cell.min);
            let exits =
                DVec3::select(direction.cmpeq(DVec3::ZERO), DVec3::INFINITY, (ahead - origin) / direction);
            let axis = exits.min_position();
            if let Some(wedge) =
                Wedge::of(pos, block).filter(|wedge| stops(block) && wedge.normal().dot(direction) < 0.0)
            {
                let distance = wedge.height_of(origin) / -wedge.normal().dot(direction);
                if (0.0..=exits[axis].min(reach)).contains(&distance) {
                    return Some(RayHit { pos, block, normal: IVec3::Y, distance, on_slope: true });
                }
            }
            let last = if step[axis] > 0 { WORLD.max() } else { WORLD.min() }.0[axis];
            let leaves_world = last.saturating_sub(pos.0[axis]).signum() != step[axis];
            if exits[axis] > reach || leaves_world {
                return None;
            }
            pos.0[axis] += step[axis];
            block = self.block(pos);
            if stops(block)
                && Wedge::of(pos, block)
                    .is_none_or(|wedge| wedge.height_of(origin + direction * exits[axis]) <= 0.0)
            {
                return Some(RayHit {
                    pos,
                    block,
                    normal: IVec3::AXES[axis] * -step[axis],
                    distance: exits[axis],
                    on_slope: false,
                });
            }
        }
    }
}
