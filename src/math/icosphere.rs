//! Spheres of triangles, made by subdividing an icosahedron.

use std::collections::BTreeMap;

use glam::{Quat, Vec3, Vec3A};

use super::{unit, unit_quat};

/// A closed mesh on the unit sphere. Triangles wind anticlockwise as seen from outside.
#[derive(Clone, Debug)]
pub(crate) struct Icosphere {
    pub points: Vec<Vec3A>,
    pub triangles: Vec<[u16; 3]>,
}

impl Icosphere {
    /// Subdivides an icosahedron, which gives 12, 42, 162 or 642 points for 0 to 3 subdivisions. A triangle lies flat
    /// at the top and at the bottom.
    pub fn new(subdivisions: u8) -> Self {
        (0..subdivisions).fold(Self::icosahedron(), |sphere, _| sphere.subdivided())
    }

    fn icosahedron() -> Self {
        let golden = (1.0 + 5.0_f32.sqrt()) / 2.0;
        // This is the shortest rotation that takes the middle of one face to the top.
        let face = Vec3::ONE.normalize();
        let upright = unit_quat(Quat::from_vec4(face.cross(Vec3::Y).extend(1.0 + face.y)));
        let points: Vec<Vec3A> = [(1.0, golden), (-1.0, golden), (1.0, -golden), (-1.0, -golden)]
            .into_iter()
            .flat_map(|(a, b)| [Vec3A::new(0.0, a, b), Vec3A::new(a, b, 0.0), Vec3A::new(b, 0.0, a)])
            .map(|corner| upright * unit(corner))
            .collect();

        // A face is any three corners that neighbour each other; neighbours are 63° apart.
        let point = |index: u16| points[usize::from(index)];
        let near = |a: u16, b: u16| point(a).dot(point(b)) > 0.4;
        let triangles = (0..12)
            .flat_map(|a| (a + 1..12).flat_map(move |b| (a + 1..12).map(move |c| [a, b, c])))
            .filter(|&[a, b, c]| b != c && near(a, b) && near(b, c) && near(c, a))
            .filter(|&[a, b, c]| point(a).dot(point(b).cross(point(c))) > 0.0)
            .collect();
        Self { points, triangles }
    }

    /// Splits each triangle in four. The old points keep their indices, and the new ones follow in the
    /// order of [`Self::edges`].
    pub fn subdivided(&self) -> Self {
        let mut points = self.points.clone();
        let mut middles = BTreeMap::new();
        for [a, b] in self.edges() {
            middles.insert([a, b], points.len() as u16);
            points.push(unit(points[usize::from(a)] + points[usize::from(b)]));
        }
        let middle = |a: u16, b: u16| middles[&[a.min(b), a.max(b)]];
        let triangles = self.triangles.iter().flat_map(|&[a, b, c]| {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]]
        });
        Self { triangles: triangles.collect(), points }
    }

    /// Each edge once, the lower index first.
    pub fn edges(&self) -> impl Iterator<Item = [u16; 2]> {
        self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).filter(|[a, b]| a < b)
    }
}

/// The outward unit normal at each point of a mesh, weighted by the area of the triangles round it.
pub(crate) fn vertex_normals(points: &[Vec3A], triangles: &[[u16; 3]], normals: &mut Vec<Vec3A>) {
    normals.clear();
    normals.resize(points.len(), Vec3A::ZERO);
    for triangle in triangles {
        let [a, b, c] = triangle.map(usize::from);
        let area = (points[b] - points[a]).cross(points[c] - points[a]);
        for corner in [a, b, c] {
            normals[corner] += area;
        }
    }
    for normal in normals {
        *normal = normal.normalize_or(Vec3A::Y);
    }
}
