//! Thins out a heap of rigid bodies. Its pairs alone would part it only as slowly as a gas seeps, since the pushes on a body
//! in its middle cancel. So each body in a heap also slides along the ground, on a way of its own.
//!
//! A body is in a heap from when it is tangled with several others until it is tangled with none.

use glam::Vec3A;

use crate::math::{Random, unit};
use crate::physics::body::rigid::Rigid;
use crate::physics::solver::layout::{NodeIndex, NodeLayout};
use crate::physics::tuning::{DT, LIKE_SIZE, PARTING_SPEED, TOUCH_DISTANCE};

/// A body that has this many tangles joins a heap.
const TANGLES: u32 = 2;
/// It slides at up to this speed along each axis, in m/s.
const SPEED: f32 = 3.0 * PARTING_SPEED;
/// A face of the blocks is a wall if the upward or downward part of its normal is under this.
const WALL: f32 = 0.5;

/// Notes which bodies are in heaps, and adds the moves that they start this tick with. Their velocities do not change.
pub fn thin_out(rigids: &mut [Rigid], layout: &NodeLayout, shifts: &mut Vec<(NodeIndex, Vec3A)>) {
    let tangles = count_tangles(rigids, layout);
    for (nth, (rigid, tangles)) in rigids.iter_mut().zip(tangles).enumerate() {
        rigid.heap_slide = match rigid.heap_slide {
            Some(slide) if tangles > 0 => Some(reflected_by_walls(slide, rigid)),
            None if tangles >= TANGLES => Some(first_slide(rigid)),
            _ => None,
        };
        shifts.extend(rigid.heap_slide.map(|slide| (layout.rigid(nth), slide * DT)));
    }
}

/// A tangle does not count for a body that is much the larger of the two, so no ship is moved by what is stuck in it.
fn count_tangles(rigids: &[Rigid], layout: &NodeLayout) -> Vec<u32> {
    let mut counts = vec![0; rigids.len()];
    for (owner, rigid) in rigids.iter().enumerate() {
        let tangles = rigid.contacts.with_nodes().filter(|(_, manifold)| manifold.is_tangle);
        for other in tangles.filter_map(|(node, _)| layout.rigid_of(node)) {
            counts[owner] += 1;
            counts[other] += u32::from(rigids[other].body.radius < LIKE_SIZE * rigid.body.radius);
        }
    }
    counts
}

fn first_slide(rigid: &Rigid) -> Vec3A {
    let mut random = Random::at(rigid.body.id.0.get().into(), 0, 0);
    let [x, z] = [(); 2].map(|()| random.between(-SPEED, SPEED));
    Vec3A::new(x, 0.0, z)
}

/// Walls would otherwise gather the heap again.
fn reflected_by_walls(slide: Vec3A, rigid: &Rigid) -> Vec3A {
    let planes = rigid.contacts.with_blocks().iter().map(|manifold| manifold.plane());
    let walls = planes.filter(|plane| plane.gap < TOUCH_DISTANCE && plane.normal.y.abs() < WALL);
    walls
        .map(|wall| unit(wall.normal.with_y(0.0)))
        .fold(slide, |slide, normal| if slide.dot(normal) < 0.0 { slide.reflect(normal) } else { slide })
}
