//! The wind of fans, and the blocks that stop it.

use glam::{DVec3, IVec3};

use super::{DIRECTIONS, Hull, Part, Reader};
use crate::math::BlockPos;

/// A fan blows this many blocks far.
pub(crate) const WIND_REACH: i32 = 8;
/// An updraught draws things to its middle, by this many times their weight for each metre.
const CENTRING: f64 = 0.5;
/// A shaped block stops wind if it hides at least this share of its cell from it. A fence hides less, and stairs more.
const WINDBREAK: f64 = 0.7;

impl Reader<'_> {
    /// The force of all the fans that blow at a point, as a multiple of the weight of what is there. It fades with
    /// distance.
    pub fn wind(&mut self, point: DVec3) -> DVec3 {
        let mut wind = DVec3::ZERO;
        for way in DIRECTIONS {
            if let Some((fan, strength)) = self.fan_blowing_at(point, way) {
                let (offset, way) = (point - fan.bounds().centre(), way.as_dvec3());
                let left = 1.0 - (offset.dot(way) - 0.5) / f64::from(WIND_REACH);
                wind += way * strength * left.max(0.01) - offset.with_y(0.0) * CENTRING * way.y.max(0.0);
            }
        }
        wind
    }

    /// The place and the strength of the fan whose wind reaches a point in one direction.
    fn fan_blowing_at(&mut self, point: DVec3, way: IVec3) -> Option<(BlockPos, f64)> {
        let cell = BlockPos::containing(point);
        let upwind = |steps: i32| cell.offset(way * -steps);
        let steps = (1..=WIND_REACH).find(|&steps| self.block(upwind(steps)).is_cube())?;
        let fan = self.block(upwind(steps));
        if !fan.material().is_fan || fan.facing() != Some(way) {
            return None;
        }
        // The block in the point's own cell shelters it only if it is upwind of the point, as a carpet on a fan is.
        let is_in_lee = self.stops_wind(cell, way)
            && self.cast_ray(point, -way.as_dvec3(), 1.0, |_| true).is_some_and(|hit| hit.pos == cell);
        let is_sheltered = is_in_lee || (1..steps).any(|steps| self.stops_wind(upwind(steps), way));
        let strength = Some(fan.output("strength")).filter(|&strength| strength > 0.0 && !is_sheltered)?;
        Some((upwind(steps), strength.into()))
    }

    /// Whether a cell has a shaped block that stops the wind in one direction. It goes by what is drawn, so wind passes
    /// between rails and rungs.
    fn stops_wind(&mut self, cell: BlockPos, way: IVec3) -> bool {
        let block = self.block(cell);
        if !(block.is_shaped() && block.is_solid()) {
            return false;
        }
        let [across, down] = [1, 2].map(|turn| (way.abs().max_position() + turn) % 3);
        let mut hidden = [0_u32; Part::UNIT as usize];
        for Part { min, max, .. } in self.parts(cell, Hull::Drawn) {
            // A handle may stick out of the cell.
            let [min, max] = [min, max].map(|corner| corner.clamp(Part::CUBE.min, Part::CUBE.max));
            let rows = &mut hidden[min[down] as usize..max[down] as usize];
            rows.iter_mut().for_each(|row| *row |= (1 << max[across]) - (1 << min[across]));
        }
        let area: u32 = hidden.into_iter().map(u32::count_ones).sum();
        f64::from(area) >= WINDBREAK * f64::from(Part::UNIT.pow(2))
    }
}
