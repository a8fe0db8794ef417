//! Thins out a heap of rigid bodies. Its pairs alone would part it only as slowly as a gas seeps, since the pushes on a body
//! in its middle cancel. So each body that is tangled with several others also slides along the ground, on a way of its own.

use glam::Vec3A;

use crate::math::Random;
use crate::physics::body::rigid::Rigid;
use crate::physics::solver::layout::{NodeIndex, NodeLayout};
use crate::physics::tuning::{DT, PARTING_SPEED};

/// A body that keeps this many tangles is in a heap.
const TANGLES: usize = 2;
/// It slides at up to this speed along each axis, in m/s.
const SPEED: f32 = 3.0 * PARTING_SPEED;
/// It takes another way after this distance, in metres, so that a wall does not gather the heap again.
const LEG: f64 = 24.0;

/// The moves that start this tick for the bodies in heaps. Their velocities do not change.
pub fn shifts(rigids: &[Rigid], layout: &NodeLayout) -> impl Iterator<Item = (NodeIndex, Vec3A)> {
    let is_in_heap = |rigid: &Rigid| {
        rigid.contacts.manifolds.iter().filter(|manifold| manifold.is_tangle).nth(TANGLES - 1).is_some()
    };
    rigids.iter().enumerate().filter(move |(_, rigid)| is_in_heap(rigid)).map(|(nth, rigid)| {
        let mut random = Random::at(rigid.body.id.0.get().into(), (rigid.odometer / LEG) as i32, 0);
        let [x, z] = [(); 2].map(|()| random.between(-SPEED, SPEED));
        (layout.rigid(nth), Vec3A::new(x, 0.0, z) * DT)
    })
}
