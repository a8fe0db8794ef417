//! The forces on a lattice that are worked out once a tick: gravity, water, wind, and the pull towards its rest pose.

use glam::{Mat3A, Quat, Vec3A};

use super::Lattice;
use super::material::LatticeMaterial;
use crate::math::squared;
use crate::physics::body::external_force::{water_drag, wet_share};
use crate::physics::body::rotated;
use crate::physics::tuning::{DT, FLOATING_SHARE, GRAVITY, LATTICE_ROLLING, SUBSTEP, TINY, WIND_DRAG};
use crate::world::{Block, Reader, WIND_REACH};

impl Lattice {
    /// Fills a list with the acceleration of each point, but for what its cells and its contacts do.
    pub fn find_accelerations(&mut self, blocks: &mut Reader, accelerations: &mut Vec<Vec3A>) {
        let (axes, shared) = (Mat3A::from_quat(self.orientation), self.body.acceleration());
        let braking = self.spin * (self.body.external.spin_drag + self.rolling_drag());
        let LatticeMaterial { pull, drag, settling: (settling, faint), rescue, .. } = self.material;
        let drag = if self.wobble_speed < faint { settling } else { drag };
        let share = squared(self.distress.min(1.0));
        let (pull, drag) = (pull + (rescue[0] - pull) * share, drag + (rescue[1] - drag).max(0.0) * share);
        let (travel, spin) = (self.body.velocity, self.spin - braking / drag);
        // The body turns on during the substeps. Forces that did not turn with it would speed its spin up.
        let onwards = Mat3A::from_quat(rotated(Quat::IDENTITY, self.spin * ((DT - SUBSTEP) / 2.0)));
        let points = self.points.iter().zip(&self.velocities).zip(&self.shape.rest);
        accelerations.clear();
        accelerations.extend(points.map(|((&point, &velocity), &rest)| {
            shared + onwards * ((axes * rest - point) * pull + (travel + spin.cross(point) - velocity) * drag)
        }));
        if blocks.has_lively_chunk(self.bounds().blocks().grown(WIND_REACH)) {
            self.add_water_and_wind(blocks, accelerations);
        }
    }

    /// The rate at which rolling resistance takes the spin of a body that touches something, in 1/s.
    fn rolling_drag(&self) -> f32 {
        let slowing =
            if self.body.impulses.is_empty() { 0.0 } else { LATTICE_ROLLING * GRAVITY / self.body.radius };
        (slowing / self.spin.length().max(TINY)).min(0.5 / DT)
    }

    /// They act on each point as they do on a float of a rigid body.
    fn add_water_and_wind(&mut self, blocks: &mut Reader, accelerations: &mut [Vec3A]) {
        let bulk = self.shape.volume / self.shape.mass;
        let (buoyancy, sail) = (Block::WATER.density() * bulk, Block::PLANKS.density() * bulk);
        for ((point, &velocity), acceleration) in self.points.iter().zip(&self.velocities).zip(accelerations)
        {
            let at = self.body.position + point.as_dvec3();
            let (share, current) = wet_share(at, self.shape.cell_radius.into(), blocks);
            let lift = buoyancy * share;
            if lift > 0.0 {
                let velocity = velocity - current;
                let drag = water_drag(lift * FLOATING_SHARE, self.shape.width / 2.0, velocity.length());
                *acceleration += Vec3A::Y * (lift * GRAVITY) - velocity * drag;
            }
            let wind = blocks.wind(at).as_vec3a();
            if wind != Vec3A::ZERO {
                *acceleration += (wind * GRAVITY - velocity * WIND_DRAG) * sail;
                self.body.external.is_windy = true;
            }
        }
    }
}
