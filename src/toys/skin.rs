//! The smooth skins that are drawn over soft bodies.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::Vec3A;

use crate::math::{Icosphere, unit, vertex_normals};

/// The skin as it is drawn and aimed at. It is a welded mesh, relative to its body's position.
#[derive(Clone, Debug, Default)]
pub(crate) struct SkinMesh {
    pub points: Vec<Vec3A>,
    pub normals: Vec<Vec3A>,
}

/// How a skin follows from the cage of points under it.
#[derive(Debug)]
pub(crate) struct SkinPattern {
    pub triangles: Vec<[u16; 3]>,
    /// Where each point of the skin is at rest, on the unit sphere.
    pub directions: Vec<Vec3A>,
    smoothing: Smoothing,
}

#[derive(Debug)]
enum Smoothing {
    /// The skin is the cage itself.
    None,
    /// Adds a point in the middle of each edge, raised to where the normals at its ends curve.
    Bulge(Icosphere),
    /// Each point is a fixed blend of the twelve beads.
    Blend(Vec<Blend>),
}

type Blend = [f32; 12];

impl SkinPattern {
    /// The cage itself, as an icosphere of 1 to 3 subdivisions.
    pub(super) fn plain(detail: u8) -> &'static Self {
        static PATTERNS: LazyLock<[SkinPattern; 3]> = LazyLock::new(|| {
            [1, 2, 3].map(|detail| SkinPattern::on(Icosphere::new(detail), Smoothing::None))
        });
        &PATTERNS[usize::from(detail - 1)]
    }

    /// The cage with a rounder outline, for a jelly that is seen from close by.
    pub(super) fn rounded(detail: u8) -> &'static Self {
        static PATTERNS: LazyLock<[SkinPattern; 2]> = LazyLock::new(|| {
            [1, 2].map(Icosphere::new).map(|cage| SkinPattern::on(cage.subdivided(), Smoothing::Bulge(cage)))
        });
        PATTERNS.get(usize::from(detail - 1)).unwrap_or_else(|| Self::plain(detail))
    }

    /// The cage of twelve beads, after two rounds of corner cutting.
    pub(super) fn plush() -> &'static Self {
        static PATTERN: LazyLock<SkinPattern> = LazyLock::new(|| {
            let cage = Icosphere::new(0);
            let beads = (0..12).map(|bead| std::array::from_fn(|index| f32::from(index == bead))).collect();
            let faces = cage.triangles.iter().map(|triangle| triangle.to_vec()).collect();
            let Polyhedron { corners, faces } = Polyhedron { corners: beads, faces }.cut().cut();
            SkinPattern {
                triangles: faces
                    .iter()
                    .flat_map(|face| face[1..].windows(2).map(|pair| [face[0], pair[0], pair[1]]))
                    .collect(),
                directions: corners.iter().map(|blend| unit(blended(blend, &cage.points))).collect(),
                smoothing: Smoothing::Blend(corners),
            }
        });
        &PATTERN
    }

    fn on(sphere: Icosphere, smoothing: Smoothing) -> Self {
        Self { triangles: sphere.triangles, directions: sphere.points, smoothing }
    }

    /// Lays the skin over a cage, pushed out by `thickness`.
    pub(super) fn drape(&self, cage: impl Iterator<Item = Vec3A>, thickness: f32, skin: &mut SkinMesh) {
        let SkinMesh { points, normals } = skin;
        points.clear();
        points.extend(cage);
        match &self.smoothing {
            Smoothing::None => {}
            Smoothing::Bulge(cage) => {
                vertex_normals(points, &cage.triangles, normals);
                for [a, b] in cage.edges().map(|edge| edge.map(usize::from)) {
                    let edge = points[b] - points[a];
                    let rise = normals[b] * edge.dot(normals[b]) - normals[a] * edge.dot(normals[a]);
                    points.push(points[a] + edge / 2.0 + rise / 8.0);
                }
            }
            Smoothing::Blend(blends) => {
                let beads: [Vec3A; 12] = std::array::from_fn(|bead| points[bead]);
                points.clear();
                points.extend(blends.iter().map(|blend| blended(blend, &beads)));
            }
        }
        vertex_normals(points, &self.triangles, normals);
        points.iter_mut().zip(&*normals).for_each(|(point, &normal)| *point += normal * thickness);
    }
}

fn blended(blend: &Blend, beads: &[Vec3A]) -> Vec3A {
    blend.iter().zip(beads).map(|(&share, &bead)| bead * share).sum()
}

struct Polyhedron {
    corners: Vec<Blend>,
    /// Each winds anticlockwise as seen from outside.
    faces: Vec<Vec<u16>>,
}

impl Polyhedron {
    /// Chaikin's corner cutting, carried over to surfaces (Doo and Sabin). Each face shrinks towards its
    /// middle, and new faces fill the gaps where the edges and corners were.
    fn cut(&self) -> Self {
        let mut cut = Self { corners: Vec::new(), faces: Vec::new() };
        // For each directed edge, this has the new corner at its start, the one at its end, and the old corner
        // before it.
        let mut sides: BTreeMap<[u16; 2], (u16, u16, u16)> = BTreeMap::new();
        for face in &self.faces {
            let (first, count) = (cut.corners.len(), face.len());
            for (at, &corner) in face.iter().enumerate() {
                let (before, after) = (face[(at + count - 1) % count], face[(at + 1) % count]);
                cut.corners.push(std::array::from_fn(|bead| {
                    let share = |corner: u16| self.corners[usize::from(corner)][bead];
                    let middle = face.iter().map(|&corner| share(corner)).sum::<f32>() / count as f32;
                    share(corner) / 2.0 + (share(before) + share(after)) / 8.0 + middle / 4.0
                }));
                sides.insert(
                    [corner, after],
                    ((first + at) as u16, (first + (at + 1) % count) as u16, before),
                );
            }
            cut.faces.push((first as u16..(first + count) as u16).collect());
        }
        for (&[from, to], &(start, end, _)) in sides.iter().filter(|([from, to], _)| from < to) {
            let (back_start, back_end, _) = sides[&[to, from]];
            cut.faces.push(vec![end, start, back_end, back_start]);
        }
        for corner in 0..self.corners.len() as u16 {
            let spokes = sides.range([corner, 0]..=[corner, u16::MAX]);
            let round = std::iter::successors(spokes.clone().next().map(|(_, side)| side), |side| {
                sides.get(&[corner, side.2])
            });
            cut.faces.push(round.take(spokes.count()).map(|side| side.0).collect());
        }
        cut
    }
}
