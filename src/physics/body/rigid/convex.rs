//! A convex piece of a rigid body or of the blocks.

use glam::{BVec3A, Mat3A, Vec3A};

use crate::math::{squared, unit};
use crate::physics::local_box::LocalBox;
use crate::physics::tuning::TINY;
use crate::world::{Block, Part};

/// A box, whose top or bottom may slope, or else the ball that fits in a cube.
#[derive(Clone, Copy, Debug)]
pub struct Convex {
    pub centre: Vec3A,
    /// Turns the box's own frame into the one that its centre is given in.
    pub axes: Mat3A,
    pub half: Vec3A,
    pub slope: Option<Bevel>,
    pub is_ball: bool,
    /// A block that has its friction, and its speed if it is a belt.
    pub surface: Block,
}

/// The plane that cuts a [`Convex`] from one upright side to the opposite one, in the frame of its box.
#[derive(Clone, Copy, Debug)]
pub struct Bevel {
    /// The unit normal, which points out of the piece.
    pub normal: Vec3A,
    /// The plane's distance from the centre of the box.
    distance: f32,
}

impl Bevel {
    /// How far a point is in front of the plane.
    #[inline(always)]
    pub fn height_of(self, point: Vec3A) -> f32 {
        point.dot(self.normal) - self.distance
    }

    /// The level direction that lies in the plane, and the one that runs up or down it.
    pub fn directions(self) -> [Vec3A; 2] {
        let across = unit(self.normal.cross(Vec3A::Y));
        [across, across.cross(self.normal)]
    }
}

/// A face of a [`Convex`]. Two corners of a triangular one are the same.
#[derive(Clone, Copy)]
pub struct ConvexFace {
    /// They go round the face, one way or the other.
    pub corners: [Vec3A; 4],
    pub normal: Vec3A,
}

impl Convex {
    pub fn cuboid(bounds: LocalBox) -> Self {
        Self {
            centre: bounds.centre(),
            axes: Mat3A::IDENTITY,
            half: bounds.half(),
            slope: None,
            is_ball: false,
            surface: Block::STONE,
        }
    }

    /// The piece for a part of a block, if a block is `scale` wide.
    pub fn of(part: Part, surface: Block, scale: f32) -> Self {
        let [min, max] = [part.min, part.max].map(|point| point.as_vec3a() * (scale / Part::UNIT as f32));
        let slope = part.slope.map(|plane| {
            let normal = unit(plane.normal.as_vec3a());
            let twice_the_offset = (2 * plane.middle - part.min - part.max).as_vec3a();
            Bevel { normal, distance: normal.dot(twice_the_offset) * (scale / 2.0 / Part::UNIT as f32) }
        });
        Self { slope, surface, ..Self::cuboid(LocalBox { min, max }) }
    }

    #[inline]
    pub fn moved(&self, by: Vec3A) -> Self {
        Self { centre: self.centre + by, ..*self }
    }

    /// A piece that is not yet turned, after a rotation about the origin.
    #[inline]
    pub fn turned(&self, axes: &Mat3A) -> Self {
        Self { centre: *axes * self.centre, axes: *axes, ..*self }
    }

    #[inline]
    pub fn bounds(&self) -> LocalBox {
        LocalBox::around(self.centre, self.axes.abs() * self.half)
    }

    /// The volume of a box or a wedge.
    pub fn volume(&self) -> f32 {
        let heights = corner_signs().map(|signs| self.corner(signs).y * signs.y);
        self.half.x * self.half.z * heights.sum::<f32>()
    }

    /// A point that is deep inside a piece that is not yet turned.
    pub fn core(&self) -> Vec3A {
        self.centre + corner_signs().map(|signs| self.corner(signs)).sum::<Vec3A>() / 8.0
    }

    /// Whether a box or a wedge holds a point, or comes within some play of it. The point is in the frame of the box.
    #[inline(always)]
    pub fn holds(&self, point: Vec3A, play: f32) -> bool {
        point.abs().cmple(self.half + play).all()
            && self.slope.is_none_or(|slope| slope.height_of(point) <= play)
    }

    /// The greatest dot product of any of its points with a direction.
    #[inline]
    pub fn support(&self, direction: Vec3A) -> f32 {
        let local = self.axes.mul_transpose_vec3a(direction);
        let reach = match self.slope {
            None if self.is_ball => self.half.x * direction.length(),
            None => local.abs().dot(self.half),
            Some(_) => corner_signs().map(|signs| self.corner(signs).dot(local)).fold(f32::MIN, f32::max),
        };
        self.centre.dot(direction) + reach
    }

    /// A corner in the frame of the box. One that the slope has cut away is moved straight up or down onto it.
    #[inline]
    pub fn corner(&self, signs: Vec3A) -> Vec3A {
        let corner = signs * self.half;
        self.slope.map_or(corner, |Bevel { normal, distance }| {
            corner - Vec3A::Y * ((corner.dot(normal) - distance).max(0.0) / normal.y)
        })
    }

    /// Of the faces at the piece's farthest point in a direction, the one that most nearly faces that way.
    #[inline]
    pub fn face(&self, direction: Vec3A) -> ConvexFace {
        let local = self.axes.mul_transpose_vec3a(direction);
        let face = match self.slope {
            None => {
                let axis = local.abs().max_position();
                self.side(axis, local[axis].signum())
            }
            Some(_) => self.face_of_wedge(local),
        };
        ConvexFace {
            corners: face.corners.map(|corner| self.centre + self.axes * corner),
            normal: self.axes * face.normal,
        }
    }

    fn face_of_wedge(&self, direction: Vec3A) -> ConvexFace {
        let reach =
            |face: &ConvexFace| face.corners.map(|at| at.dot(direction)).into_iter().fold(f32::MIN, f32::max);
        let sides = (0..3).flat_map(|axis| [-1.0, 1.0].map(|sign| self.side(axis, sign)));
        let farthest = sides.clone().map(|face| reach(&face)).fold(f32::MIN, f32::max);
        // At the thin end of a wedge, a side has shrunk to an edge.
        let has_area = |&ConvexFace { corners: [a, b, c, d], .. }: &ConvexFace| {
            (c - a).cross(d - b).length() > TINY * self.half.length_squared()
        };
        sides
            .filter(|face| has_area(face) && reach(face) >= farthest - TINY * self.half.max_element())
            .max_by(|a, b| a.normal.dot(direction).total_cmp(&b.normal.dot(direction)))
            .expect("every corner is on some face")
    }

    /// A side of the box, in its frame.
    #[inline]
    fn side(&self, axis: usize, sign: f32) -> ConvexFace {
        let [outward, u, v] = [0, 1, 2].map(|step| Vec3A::AXES[(axis + step) % 3]);
        let outward = outward * sign;
        let slope = self.slope.filter(|slope| slope.normal.y * outward.y > 0.0);
        ConvexFace {
            corners: [u + v, v - u, -u - v, u - v].map(|way| self.corner(outward + way)),
            normal: slope.map_or(outward, |slope| slope.normal),
        }
    }

    /// The signed distance of a point from the piece, and the direction in which that distance grows.
    pub fn distance_to(&self, point: Vec3A) -> (f32, Vec3A) {
        if self.is_ball {
            return (point.distance(self.centre) - self.half.x, (point - self.centre).normalize_or(Vec3A::Y));
        }
        let local = self.axes.mul_transpose_vec3a(point - self.centre);
        let offset = local - self.nearest(local);
        if offset.length() > TINY {
            return (offset.length(), self.axes * unit(offset));
        }
        let heights = local.abs() - self.half;
        let axis = heights.max_position();
        let side = (heights[axis], Vec3A::AXES[axis] * local[axis].signum());
        let slope = self.slope.map(|slope| (local.dot(slope.normal) - slope.distance, slope.normal));
        let (height, normal) = slope.filter(|slope| slope.0 > side.0).unwrap_or(side);
        (height, self.axes * normal)
    }

    /// How far along a ray the piece is entered, and its normal there. The distance is negative if the ray starts inside.
    pub fn cast(&self, origin: Vec3A, direction: Vec3A) -> Option<(f32, Vec3A)> {
        let [from, way] = [origin - self.centre, direction].map(|it| self.axes.mul_transpose_vec3a(it));
        if self.is_ball {
            let half_chord =
                (squared(self.half.x) - from.reject_from_normalized(way).length_squared()).sqrt();
            let enters = -from.dot(way) - half_chord;
            return (enters + 2.0 * half_chord > 0.0)
                .then(|| (enters, self.axes * (from + way * enters) / self.half.x));
        }
        let sides = Vec3A::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let planes = sides.map(|normal| (normal, from.dot(normal) - self.half.dot(normal.abs())));
        let (mut enters, mut leaves, mut face) = (f32::MIN, f32::MAX, Vec3A::Y);
        for (normal, height) in planes.chain(self.slope.map(|slope| (slope.normal, slope.height_of(from)))) {
            match -normal.dot(way) {
                0.0 if height > 0.0 => return None,
                0.0 => {}
                closing @ ..0.0 => leaves = leaves.min(height / closing),
                closing if height / closing > enters => (enters, face) = (height / closing, normal),
                _ => {}
            }
        }
        (enters <= leaves && leaves > 0.0).then(|| (enters, self.axes * face))
    }

    /// The point of the piece that is nearest to another. Both are in the frame of the box.
    fn nearest(&self, point: Vec3A) -> Vec3A {
        let in_box = point.clamp(-self.half, self.half);
        let Some(slope) = self.slope.filter(|slope| in_box.dot(slope.normal) > slope.distance) else {
            return in_box;
        };
        let ([across, down], middle) = (slope.directions(), Vec3A::Y * (slope.distance / slope.normal.y));
        let level = down.with_y(0.0).abs();
        let reach = level.dot(self.half) / level.length_squared();
        middle + across * across.dot(in_box) + down * down.dot(point - middle).clamp(-reach, reach)
    }
}

/// The twelve edges of a box. Each has the axis that it runs along, and the sum of the normals of its two faces.
pub const EDGES: [[Vec3A; 2]; 12] = {
    let (mut edges, mut edge) = ([[Vec3A::ZERO; 2]; 12], 0);
    while edge < edges.len() {
        let (axis, mut side) = (edge / 4, [0.0; 3]);
        side[(axis + 1) % 3] = if edge & 1 == 0 { -1.0 } else { 1.0 };
        side[(axis + 2) % 3] = if edge & 2 == 0 { -1.0 } else { 1.0 };
        edges[edge] = [Vec3A::AXES[axis], Vec3A::from_array(side)];
        edge += 1;
    }
    edges
};

/// The directions of the eight corners of a box.
pub fn corner_signs() -> impl Iterator<Item = Vec3A> + Clone {
    (0..8).map(|bits| {
        Vec3A::select(BVec3A::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), Vec3A::ONE, Vec3A::NEG_ONE)
    })
}
