//! The pit, in rapier.

use rapier3d::prelude::*;
use squishbox::bench::MeasuredSkin;
use squishbox::glam::DVec3;

use crate::scenes::{FRICTION, slabs};

/// An empty pit of some width, or else open ground. Balls on rapier's voxel collider panic in 0.36.1.
pub fn ground(pit: Option<i32>) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, -9.8, 0.0);
    for [centre, half] in slabs(pit).into_iter().map(|slab| slab.map(to_rapier)) {
        let slab = ColliderBuilder::cuboid(half.x, half.y, half.z).translation(centre).friction(FRICTION);
        world.insert_collider(slab, None);
    }
    world
}

pub fn skins(world: &PhysicsWorld, bodies: &[SoftBodyHandle]) -> Vec<MeasuredSkin> {
    let skin = |body: &SoftBody| MeasuredSkin {
        points: body.particle_positions().map(from_rapier).collect(),
        triangles: body.boundary().iter().map(|triangle| triangle.map(|corner| corner as usize)).collect(),
    };
    bodies.iter().map(|&handle| skin(&world.soft_bodies[handle])).collect()
}

pub fn to_rapier(point: DVec3) -> Vector {
    point.as_vec3().to_array().into()
}

pub fn from_rapier(point: Vector) -> DVec3 {
    point.to_array().map(f64::from).into()
}
