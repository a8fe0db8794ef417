//! The topology and rest pose that all soft bodies of one sort share.

use glam::Vec3A;

use crate::math::{Icosphere, Random};

/// A closed skin of points on the unit sphere, and perhaps a hub inside it.
#[derive(Debug)]
pub(crate) struct Shape {
    /// The skin's points, then the hub.
    pub rest: Vec<Vec3A>,
    /// Each point's share of the mass.
    pub shares: Vec<f32>,
    pub skin_points: usize,
    pub triangles: Vec<[u16; 3]>,
    /// The skin's edges, and the spokes.
    pub springs: [Springs; 2],
    /// The triangles round each point of the skin.
    pub(super) fans: Vec<Vec<u16>>,
    /// For each point, the sum of its edges at rest, each pointing at it.
    pub(super) spread: Vec<Vec3A>,
    pub(super) volume: f32,
}

/// Springs that all have one stiffness.
#[derive(Debug)]
pub(crate) struct Springs {
    /// The ends of each, and its length at rest.
    pub links: Vec<([u16; 2], f32)>,
    /// The squared angular frequency of their fastest mode, at unit stiffness and unit total mass.
    pub(super) fastest_mode: f32,
}

impl Shape {
    /// A `hub` takes that share of the mass and has a spoke to every point.
    pub fn new(sphere: Icosphere, hub: Option<f32>) -> Self {
        let skin_points = sphere.points.len();
        let edges: Vec<[u16; 2]> = sphere.edges().collect();
        let Icosphere { points: mut rest, triangles } = sphere;
        let mut shares = vec![(1.0 - hub.unwrap_or(0.0)) / skin_points as f32; skin_points];
        let mut spokes = Vec::new();
        if let Some(share) = hub {
            rest.push(Vec3A::ZERO);
            shares.push(share);
            spokes.extend((0..skin_points as u16).map(|point| [point, skin_points as u16]));
        }

        let mut fans = vec![Vec::new(); skin_points];
        for (triangle, index) in triangles.iter().zip(0..) {
            triangle.iter().for_each(|&corner| fans[usize::from(corner)].push(index));
        }
        let mut spread = vec![Vec3A::ZERO; rest.len()];
        for [a, b] in edges.iter().map(|edge| edge.map(usize::from)) {
            spread[a] += rest[a] - rest[b];
            spread[b] += rest[b] - rest[a];
        }
        let springs = [edges, spokes].map(|ends| Springs::new(ends, &rest, &shares));
        let volume = volume(&rest, &triangles);
        Self { rest, shares, skin_points, triangles, springs, fans, spread, volume }
    }
}

impl Springs {
    fn new(ends: Vec<[u16; 2]>, rest: &[Vec3A], shares: &[f32]) -> Self {
        // Power iteration: shake the points, and keep what the springs answer most strongly.
        let mut random = Random::new(0);
        let mut mode: Vec<Vec3A> =
            rest.iter().map(|_| [(); 3].map(|()| random.between(-1.0, 1.0)).into()).collect();
        let mut fastest_mode = 0.0;
        for _ in 0..60 {
            let mut answer = vec![Vec3A::ZERO; rest.len()];
            for [a, b] in ends.iter().map(|ends| ends.map(usize::from)) {
                let force = (mode[a] - mode[b]).project_onto(rest[a] - rest[b]);
                answer[a] += force / shares[a];
                answer[b] -= force / shares[b];
            }
            fastest_mode = answer.iter().map(|part| part.length_squared()).sum::<f32>().sqrt();
            mode = answer.into_iter().map(|part| part / fastest_mode.max(f32::EPSILON)).collect();
        }
        let length = |[a, b]: [u16; 2]| rest[usize::from(a)].distance(rest[usize::from(b)]);
        Self { links: ends.into_iter().map(|ends| (ends, length(ends))).collect(), fastest_mode }
    }
}

/// The volume within a closed mesh. It is negative if the mesh is inside out.
pub(crate) fn volume(points: &[Vec3A], triangles: &[[u16; 3]]) -> f32 {
    let cone = |triangle: &[u16; 3]| {
        let [a, b, c] = triangle.map(|corner| points[usize::from(corner)]);
        a.dot(b.cross(c))
    };
    triangles.iter().map(cone).sum::<f32>() / 6.0
}
