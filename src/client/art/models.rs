//! The meshes of fruits, machine parts and plain solids. A fruit is a sphere of radius 1, pressed a little out of
//! round, with a stem and leaves.

use std::f32::consts::TAU;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{IVec4, Quat, Vec3, Vec3A, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{Colour, hex};
use crate::game::{FINGER, FINGER_RADIUS};
use crate::math::{Icosphere, smoothstep, vertex_normals};
use crate::toys::Tier;

/// The colour of bare metal parts.
pub const CHROME: u32 = 0xd0d6e0;
/// The colour of a claw's hub and of its carriage.
pub const CLAW_HUB: u32 = 0xf5c23e;

/// A vertex in the layout that the toy shader reads.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ToyVertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// The direction in which the toy's cube map is sampled.
    pub direction: Vec3,
    /// A colour in linear RGB. With an alpha of 1 it replaces the texture.
    pub colour: [u8; 4],
}

#[derive(Clone, Default)]
pub struct TriangleMesh {
    pub vertices: Vec<ToyVertex>,
    pub indices: Vec<u32>,
}

impl TriangleMesh {
    pub fn sphere(subdivisions: u8) -> Self {
        let mut model = Self::default();
        model.add(subdivisions, Colour::ZERO, |at| at);
        model
    }

    /// A cube that spans −1 to 1 on each axis.
    pub fn cube() -> Self {
        let mut model = Self::default();
        for normal in Vec3A::AXES.into_iter().flat_map(|way| [way, -way]) {
            let (right, up) = (normal.yzx(), normal.cross(normal.yzx()));
            let corners =
                [normal - right - up, normal + right - up, normal + right + up, normal - right + up];
            model.add_mesh(&corners, &[normal; 4], &[normal; 4], &[[0, 1, 2], [0, 2, 3]], Colour::ZERO);
        }
        model
    }

    /// A finger of the crane's claw, with its hinge at the origin. It is a tube through the spheres that it collides
    /// as.
    pub fn finger() -> Self {
        let mut model = Self::default();
        let joints = FINGER.map(|joint| Vec3A::from(joint.extend(0.0)));
        for (from, to) in [Vec3A::ZERO].into_iter().chain(joints).zip(joints) {
            model.add(2, Colour::ZERO, |way| {
                way * FINGER_RADIUS + if way.dot(to - from) > 0.0 { to } else { from }
            });
        }
        model
    }

    /// A capsule of radius 1, whose axis runs from the origin up to a height of `length`.
    pub fn rod(length: f32) -> Self {
        let mut model = Self::default();
        model.add(2, Colour::ZERO, |way| way + Vec3A::Y * if way.y > 0.0 { length } else { 0.0 });
        model
    }

    pub fn fruit(tier: Tier) -> Self {
        let (bark, leaf, dark_leaf) = (hex(0x6b4a26), hex(0x4fae38), hex(0x35852f));
        let mut model = Self::default();
        model.add(3, Colour::ZERO, |at| body(tier, at));
        let top = body(tier, Vec3A::Y).y - 0.04;
        match tier.name() {
            "cherry" => model.stem(top, 0.95, 0.055, hex(0x6f8f2e)),
            "strawberry" => model.stem(top, 0.3, 0.06, dark_leaf),
            "persimmon" | "dekopon" => model.stem(top, 0.16, 0.06, bark),
            "melon" | "watermelon" => model.stem(top, 0.24, 0.045, hex(0x5f7f2c)),
            "peach" | "pineapple" => {}
            _ => model.stem(top, 0.42, 0.05, bark),
        }
        // Each whorl gives the number of its leaves, their length and width, how steeply they rise, and their colour.
        let whorls: &[(u32, f32, f32, f32, Colour)] = match tier.name() {
            "strawberry" => &[(7, 0.8, 0.15, 0.2, leaf)],
            "persimmon" => &[(4, 0.7, 0.25, 0.25, hex(0x5d8a35))],
            "grape" => &[(1, 0.85, 0.3, 0.35, dark_leaf)],
            "dekopon" | "apple" | "pear" => &[(1, 0.62, 0.17, 0.8, leaf)],
            "peach" => &[(2, 0.62, 0.16, 0.55, leaf)],
            "pineapple" => &[(7, 0.6, 0.1, 0.75, dark_leaf), (5, 0.62, 0.09, 1.3, leaf)],
            _ => &[],
        };
        for &(count, length, width, rise, colour) in whorls {
            for index in 0..count {
                let turn = Quat::from_rotation_y(0.3 + TAU * index as f32 / count as f32)
                    * Quat::from_rotation_z(rise);
                model.add(1, colour, |at| {
                    let along = (at.x + 1.0) / 2.0;
                    let blade = Vec3A::new(
                        along * length,
                        at.y * 0.03 - 0.42 * (along * length).powi(2),
                        at.z * width * (1.25 - 0.75 * along),
                    );
                    turn * blade + Vec3A::Y * (top + 0.04)
                });
            }
        }
        model
    }

    fn stem(&mut self, base: f32, length: f32, radius: f32, colour: Colour) {
        self.add(1, colour, |at| {
            let (along, round) = ((at.y + 1.0) / 2.0, at.with_y(0.0));
            let tube = round / round.length().max(0.5) * radius;
            tube + Vec3A::new(-0.3 * length * along * along, base + along * length, 0.0)
        });
    }

    /// The same mesh with no creases: the vertices at one point share their mean normal. An outline is the mesh swollen along
    /// its normals, which would open a gap at every crease.
    pub fn smoothed(mut self) -> Self {
        let point =
            |vertex: &ToyVertex| (vertex.position.extend(vertex.direction.x) * 1e3).round().as_ivec4();
        let mut sums: FxHashMap<IVec4, Vec3> = FxHashMap::default();
        self.vertices.iter().for_each(|vertex| *sums.entry(point(vertex)).or_default() += vertex.normal);
        for vertex in &mut self.vertices {
            vertex.normal = sums[&point(vertex)].normalize_or(vertex.normal);
        }
        self
    }

    /// Adds another mesh, and gives the range of its indices.
    pub fn append(&mut self, other: Self) -> Range<u32> {
        let (first_vertex, first_index) = (self.vertices.len() as u32, self.indices.len() as u32);
        self.vertices.extend(other.vertices);
        self.indices.extend(other.indices.iter().map(|index| first_vertex + index));
        first_index..self.indices.len() as u32
    }

    /// Adds a part that `shape` makes by moving the points of a unit sphere.
    pub fn add(&mut self, subdivisions: u8, colour: Colour, shape: impl Fn(Vec3A) -> Vec3A) {
        let sphere = Icosphere::new(subdivisions);
        let points: Vec<Vec3A> = sphere.points.iter().map(|&at| shape(at)).collect();
        let mut normals = Vec::new();
        vertex_normals(&points, &sphere.triangles, &mut normals);
        self.add_mesh(&points, &normals, &sphere.points, &sphere.triangles, colour);
    }

    pub fn add_mesh(
        &mut self,
        points: &[Vec3A],
        normals: &[Vec3A],
        directions: &[Vec3A],
        triangles: &[[u16; 3]],
        colour: Colour,
    ) {
        let first = self.vertices.len() as u32;
        let colour = colour.to_array().map(|channel| (channel * 255.0).round() as u8);
        self.indices.extend(triangles.as_flattened().iter().map(|&index| first + u32::from(index)));
        self.vertices.extend(points.iter().zip(normals).zip(directions).map(
            |((&position, &normal), &direction)| ToyVertex {
                position: position.into(),
                normal: normal.into(),
                direction: direction.into(),
                colour,
            },
        ));
    }
}

/// Moves a point of the unit sphere onto a fruit's surface. The surface stays close to the sphere that the fruit
/// collides as, so that the fruit seems neither to float nor to sink in.
fn body(tier: Tier, at: Vec3A) -> Vec3A {
    let dimple =
        |depth: f32| 1.0 - depth * smoothstep(0.86, 1.0, at.y.abs()) * if at.y > 0.0 { 1.0 } else { 0.4 };
    let girth = |scale: f32| Vec3A::new(scale, 1.0, scale);
    at * match tier.name() {
        "cherry" => Vec3A::splat(dimple(0.13)),
        "strawberry" => {
            girth(1.06 - 0.4 * smoothstep(0.45, -1.2, at.y)).with_y(if at.y > 0.0 { 0.93 } else { 1.05 })
        }
        "dekopon" => Vec3A::splat(0.99 + 0.17 * smoothstep(0.88, 0.97, at.y)),
        "persimmon" => girth(1.02 + 0.1 * (at.x * at.z).abs()).with_y(0.93),
        "apple" => girth(1.0 + 0.08 * at.y) * dimple(0.2),
        "pear" => {
            girth(1.04 - 0.36 * smoothstep(-0.15, 0.85, at.y)).with_y(if at.y > 0.0 { 1.14 } else { 0.98 })
        }
        "peach" => Vec3A::splat(dimple(0.1)),
        "pineapple" => girth(0.95 + 0.12 * at.y * at.y),
        _ => Vec3A::ONE,
    }
}

/// The positions of a plush's ears relative to its centre, and their radius, for a plush of radius 1.
pub const EARS: [Vec3A; 2] = [Vec3A::new(-0.62, 0.77, 0.15), Vec3A::new(0.62, 0.77, 0.15)];
pub const EAR_RADIUS: f32 = 0.24;
