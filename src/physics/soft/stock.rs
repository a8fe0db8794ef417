//! The measures of a soft body as a whole.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use crate::physics::lanes::{LANES, Wide, widest};

pub struct Stock {
    /// Of mass, and its velocity.
    pub centre: Vec3A,
    pub travel: Vec3A,
    /// The corners of the box round the points.
    pub extent: [Vec3A; 2],
    /// The greatest distance and speed of a point, relative to the centre.
    pub radius: f32,
    pub agitation: f32,
    /// The points' mean speed.
    pub speed: f32,
}

impl Stock {
    pub fn of(points: &[Vec3A], velocities: &[Vec3A], shares: &[f32]) -> Self {
        let (mut centre, mut travel, mut extent) = (Vec3A::ZERO, Vec3A::ZERO, [Vec3A::MAX, Vec3A::MIN]);
        for ((&point, &velocity), &share) in points.iter().zip(velocities).zip(shares) {
            centre += point * share;
            travel += velocity * share;
            extent = [extent[0].min(point), extent[1].max(point)];
        }
        widest!(simd => {
            let [mut radius, mut agitation, mut speed] = [f32x8::splat(simd, 0.0); 3];
            for eight in 0..points.len().div_ceil(LANES) {
                let (at, velocity) = (Wide::eight_of(simd, points, eight), Wide::eight_of(simd, velocities, eight));
                let (offset, wobble) = (at - Wide::splat(simd, centre), velocity - Wide::splat(simd, travel));
                radius = radius.max(offset.dot(offset));
                agitation = agitation.max(wobble.dot(wobble));
                speed += velocity.dot(velocity).sqrt();
            }
            let speed = speed.to_array().iter().sum::<f32>() / points.len().next_multiple_of(LANES) as f32;
            Self { centre, travel, extent, radius: radius.reduce_max().sqrt(), agitation: agitation.reduce_max().sqrt(), speed }
        })
    }
}
