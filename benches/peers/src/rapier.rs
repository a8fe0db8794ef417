//! The pit, in rapier.

use rapier3d::prelude::*;
use squishbox::bench::Pit;
use squishbox::glam::DVec3;

pub const FRICTION: f32 = 0.5;

/// An empty pit of five slabs: rapier's fastest form of it. Balls on its voxel collider panic in 0.36.1.
pub fn pit(width: i32) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, -9.8, 0.0);
    let (half, rise) = (width as f32 / 2.0, Pit::DEPTH as f32 / 2.0);
    let mut slab = |centre: Vector, size: Vector| {
        world.insert_collider(
            ColliderBuilder::cuboid(size.x, size.y, size.z).translation(centre).friction(FRICTION),
            None,
        );
    };
    slab(Vector::new(half, -0.5, half), Vector::new(half + 1.0, 0.5, half + 1.0));
    for side in [-0.5, width as f32 + 0.5] {
        slab(Vector::new(side, rise, half), Vector::new(0.5, rise, half + 1.0));
        slab(Vector::new(half, rise, side), Vector::new(half + 1.0, rise, 0.5));
    }
    world
}

pub fn to_rapier(point: DVec3) -> Vector {
    point.as_vec3().to_array().into()
}

pub fn from_rapier(point: Vector) -> DVec3 {
    point.to_array().map(f64::from).into()
}
