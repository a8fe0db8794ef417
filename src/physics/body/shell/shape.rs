//! The topology and rest pose that all shells of one sort share.

use std::sync::LazyLock;

use glam::Vec3A;

use crate::math::{Icosphere, Random};

/// The most neighbours that a point of an icosphere has.
pub const RING: usize = 6;

/// A closed skin of points on the unit sphere, and perhaps a hub inside it.
#[derive(Debug)]
pub struct ShellShape {
    /// The rest pose. The points of the skin come first, and then any hub.
    pub rest: Vec<Vec3A>,
    /// Each point's share of the mass.
    pub shares: Vec<f32>,
    pub triangles: Vec<[u16; 3]>,
    /// The first set is the edges of the skin, and the second is the spokes.
    pub springs: [SpringSet; 2],
    /// The neighbours of each point of the skin, anticlockwise. Where there are five, the first comes again.
    pub rings: Vec<[u16; RING]>,
    /// For each point, the sum of its edges at rest, each pointing at it.
    pub spread: Vec<Vec3A>,
    /// The points' mean squared distance from the centre, which is the skin's share of the mass.
    pub size: f32,
    pub volume: f32,
}

/// Springs that all have one stiffness.
#[derive(Debug)]
pub struct SpringSet {
    /// The two ends of each spring, and its length at rest.
    pub list: Vec<([u16; 2], f32)>,
    /// The squared angular frequency of their fastest mode, at unit stiffness and unit total mass.
    pub fastest_mode: f32,
}

impl ShellShape {
    /// Makes a shape from an icosphere. If there is a `hub`, it takes that share of the mass and has a spoke to
    /// every point.
    pub fn new(sphere: Icosphere, hub: Option<f32>) -> Self {
        let skin_point_count = sphere.points.len();
        // The edges are interleaved, so that one's forces need not wait in the processor for the sums of the one
        // before.
        let edges: Vec<[u16; 2]> = sphere.edges().collect();
        let edges: Vec<[u16; 2]> =
            (0..edges.len()).map(|at| edges[at % 3 * (edges.len() / 3) + at / 3]).collect();
        let Icosphere { points: mut rest, triangles } = sphere;
        let mut shares = vec![(1.0 - hub.unwrap_or(0.0)) / skin_point_count as f32; skin_point_count];
        let mut spokes = Vec::new();
        if let Some(share) = hub {
            rest.push(Vec3A::ZERO);
            shares.push(share);
            spokes.extend((0..skin_point_count as u16).map(|point| [point, skin_point_count as u16]));
        }

        let mut spread = vec![Vec3A::ZERO; rest.len()];
        for [a, b] in edges.iter().map(|edge| edge.map(usize::from)) {
            spread[a] += rest[a] - rest[b];
            spread[b] += rest[b] - rest[a];
        }
        Self {
            springs: [edges, spokes].map(|ends| SpringSet::new(ends, &rest, &shares)),
            rings: rings(skin_point_count, &triangles),
            size: rest.iter().zip(&shares).map(|(rest, share)| share * rest.length_squared()).sum(),
            volume: volume(&rest, &triangles),
            rest,
            shares,
            triangles,
            spread,
        }
    }

    /// A deserialised shell has this shape until it is revived.
    pub fn unknown() -> &'static Self {
        static SHAPE: LazyLock<ShellShape> = LazyLock::new(|| ShellShape::new(Icosphere::new(0), None));
        &SHAPE
    }

    /// How many of the points are on the skin.
    pub fn skin_point_count(&self) -> usize {
        self.rings.len()
    }

    /// The length of a typical edge.
    pub fn edge(&self) -> f32 {
        self.springs[0].list[0].1
    }

    /// The triangles round a point, each starting from it.
    #[inline]
    pub fn fan(&self, point: usize) -> impl Iterator<Item = [u16; 3]> {
        let ring = self.rings[point];
        (0..RING)
            .map(move |side| [point as u16, ring[side], ring[(side + 1) % RING]])
            .filter(|[_, from, to]| from != to)
    }
}

fn rings(points: usize, triangles: &[[u16; 3]]) -> Vec<[u16; RING]> {
    // This lists the side across from each point, in each of its triangles.
    let mut sides = vec![Vec::new(); points];
    for [point, from, to] in triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
        sides[usize::from(point)].push((from, to));
    }
    let ring = |sides: Vec<(u16, u16)>| {
        let mut at = sides[0].0;
        [(); RING].map(|()| {
            at = sides.iter().find(|&&(from, _)| from == at).expect("the skin is closed").1;
            at
        })
    };
    sides.into_iter().map(ring).collect()
}

impl SpringSet {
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
        Self { list: ends.into_iter().map(|ends| (ends, length(ends))).collect(), fastest_mode }
    }
}

/// The volume within a closed mesh. It is negative if the mesh is inside out.
pub fn volume(points: &[Vec3A], triangles: &[[u16; 3]]) -> f32 {
    let cone = |triangle: &[u16; 3]| {
        let [a, b, c] = triangle.map(|corner| points[usize::from(corner)]);
        a.dot(b.cross(c))
    };
    triangles.iter().map(cone).sum::<f32>() / 6.0
}

/// The winding number of a closed mesh round a point. It is the triangles above the point that face up, less those
/// that face down.
pub fn winding(points: &[Vec3A], triangles: &[[u16; 3]], round: Vec3A) -> i32 {
    let crossing = |triangle: &[u16; 3]| {
        let [a, b, c] = triangle.map(|corner| points[usize::from(corner)] - round);
        let weights = Vec3A::new(b.cross(c).y, c.cross(a).y, a.cross(b).y);
        let height = weights.dot(Vec3A::new(a.y, b.y, c.y));
        i32::from(weights.min_element() >= 0.0 && height > 0.0)
            - i32::from(weights.max_element() <= 0.0 && height < 0.0)
    };
    triangles.iter().map(crossing).sum()
}
