//! The measures of a lattice as a whole, worked out from its points.

use glam::{Mat3A, Vec3A};

use super::Lattice;
use crate::physics::body::moments::{best_fit, inertia_of, outer, trace};

impl Lattice {
    /// The mean of a value at each point, weighted by mass.
    pub(super) fn mean_of(&self, values: &[Vec3A]) -> Vec3A {
        // Offsets from one of the values are summed, so that rounding in the shares cannot change a value that all have.
        let offsets =
            values.iter().zip(&self.shape.shares).map(|(value, &share)| (value - values[0]) * share);
        values[0] + offsets.sum::<Vec3A>()
    }

    /// Makes the points relative to their centre of mass, gives the body their velocity, and says where that centre was.
    pub(super) fn centre_points(&mut self) -> Vec3A {
        let moments = self.points.iter().zip(&self.shape.shares).map(|(point, &share)| point * share);
        let centre: Vec3A = moments.sum();
        self.points.iter_mut().for_each(|point| *point -= centre);
        self.body.velocity = self.mean_of(&self.velocities);
        centre
    }

    /// Brings all that follows from the points up to date, and gives their root mean square speed.
    pub(super) fn take_measures(&mut self) -> f32 {
        let (mut covariance, mut spread, mut momentum) = (Mat3A::ZERO, Mat3A::ZERO, Vec3A::ZERO);
        let (mut extent, mut farthest, mut fastest, mut speeds) = ([Vec3A::ZERO; 2], 0.0, 0.0, 0.0);
        let rest = self.shape.rest.iter().zip(&self.shape.shares);
        for ((&point, &velocity), (&rest, &share)) in self.points.iter().zip(&self.velocities).zip(rest) {
            let (moment, wobble) = (point * share, velocity - self.body.velocity);
            covariance += outer(moment, rest);
            spread += outer(moment, point);
            momentum += moment.cross(wobble);
            extent = [extent[0].min(point), extent[1].max(point)];
            let (distance, speed) = (point.length_squared(), wobble.length_squared());
            farthest = if distance > farthest { distance } else { farthest };
            fastest = if speed > fastest { speed } else { fastest };
            speeds += speed * share;
        }
        (self.extent, self.body.radius, self.wobble_speed) =
            (extent, f32::sqrt(farthest), f32::sqrt(fastest));
        self.spin = inertia_of(spread).inverse() * momentum;
        let size = (trace(spread) / trace(self.shape.spread)).sqrt();
        self.orientation = best_fit(self.orientation, covariance, self.shape.spread * size.max(1.0));
        (speeds + self.body.velocity.length_squared()).sqrt()
    }
}
