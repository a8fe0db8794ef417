//! The measures of a shell as a whole, worked out from its points.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use crate::physics::simd::{LANES, WideVec3, widest};

pub struct ShellMeasures {
    /// The centre of mass.
    pub centre: Vec3A,
    /// The velocity of the centre of mass.
    pub velocity: Vec3A,
    /// The lowest and highest corners of the box round the points.
    pub extent: [Vec3A; 2],
    /// The greatest distance of a point from the centre of mass.
    pub radius: f32,
    /// The greatest speed of a point relative to the centre of mass.
    pub wobble_speed: f32,
    /// The mean speed of the points.
    pub mean_speed: f32,
}

impl ShellMeasures {
    /// `shares` has each point's share of the mass.
    pub fn of(points: &[Vec3A], velocities: &[Vec3A], shares: &[f32]) -> Self {
        let (mut centre, mut velocity, mut extent) = (Vec3A::ZERO, Vec3A::ZERO, [Vec3A::MAX, Vec3A::MIN]);
        for ((&point, &point_velocity), &share) in points.iter().zip(velocities).zip(shares) {
            centre += point * share;
            velocity += point_velocity * share;
            extent = [extent[0].min(point), extent[1].max(point)];
        }
        let [radius, wobble_speed, mean_speed] =
            widest!(simd => spread(simd, points, velocities, centre, velocity));
        Self { centre, velocity, extent, radius, wobble_speed, mean_speed }
    }
}

/// Gives the radius, the wobble speed and the mean speed.
#[inline(always)]
fn spread<S: Simd>(
    simd: S,
    points: &[Vec3A],
    velocities: &[Vec3A],
    centre: Vec3A,
    travel: Vec3A,
) -> [f32; 3] {
    let [mut farthest, mut fastest, mut speeds] = [f32x8::splat(simd, 0.0); 3];
    for eight in 0..points.len().div_ceil(LANES) {
        let offset = WideVec3::eight_of(simd, points, eight) - WideVec3::splat(simd, centre);
        let velocity = WideVec3::eight_of(simd, velocities, eight);
        let wobble = velocity - WideVec3::splat(simd, travel);
        farthest = farthest.max(offset.dot(offset));
        fastest = fastest.max(wobble.dot(wobble));
        speeds += velocity.dot(velocity).sqrt();
    }
    let mean_speed = speeds.to_array().iter().sum::<f32>() / points.len().next_multiple_of(LANES) as f32;
    [farthest.reduce_max().sqrt(), fastest.reduce_max().sqrt(), mean_speed]
}
