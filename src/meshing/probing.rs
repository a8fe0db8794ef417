//! Smooth lighting and ambient occlusion among shapes.
//!
//! As for cubes, a corner takes its light from the four cells that meet in front of it. Here a cell counts only if light
//! can get from it to the face, so none leaks round the edge of a slab. A cell occludes the corner if a probe a little
//! in front of the face is inside its shape. Among cubes alone, the result is that of [`super::shading`].

use glam::{IVec3, Vec3};

use super::Side;
use super::nearby::NearbyShapes;
use super::shading::{CornerLight, corner_light};
use crate::world::{ChunkLight, Part, PartFace};

/// The edge of a cell, in the half units that probes are placed in.
const EDGE: i32 = 2 * Part::UNIT;
/// A probe is this many half units in front of its face. With fewer, a carpet would shade the floor beside it.
const STANDOFF: i32 = 3;

/// Whether each corner of a face is at the far end along its rows, and across them.
const CORNERS: [[i32; 2]; 4] = [[0, 0], [1, 0], [0, 1], [1, 1]];

/// The light at a corner: the mean levels of the sun and the lamps, and the number of open cells out of four.
pub type CornerShade = Vec3;

pub struct Prober<'a> {
    pub light: &'a ChunkLight,
    pub shapes: &'a NearbyShapes<'a>,
}

impl Prober<'_> {
    /// The light at the corners of a cube's face, in the order of [`super::shading::shaded_corners`].
    #[cold]
    pub fn cube_corners(&self, cell: IVec3, side: Side, is_occluded: bool) -> [CornerLight; 4] {
        CORNERS.map(|ends| {
            let shade = self.corner(cell + side.normal(), side, ends, STANDOFF);
            let open = if is_occluded { shade.z } else { 4.0 };
            corner_light((shade.with_z(1.0) * open + 0.5).as_u16vec3())
        })
    }

    /// The light on a face of a shape, at the corners of the square that it would cover if it went right across its
    /// cell. Shading every face as a piece of such a square makes it match its neighbours, cubes included.
    pub fn shape_corners(&self, cell: IVec3, face: &PartFace) -> [CornerShade; 4] {
        let side = Side::facing(face.way);
        let [along, across] = side.plane();
        CORNERS.map(|[u, v]| {
            let at_back = (along * u + across * v - face.way.min(IVec3::ZERO)) * Part::UNIT;
            let depth = (face.corners[0] - at_back).dot(face.normal) / face.normal.dot(face.way);
            // A face in the side of its cell is lit from the next cell. So is the top of a slope, if light passes there.
            let is_flat = face.normal == face.way;
            if depth == Part::UNIT && (is_flat || self.light.passes(cell, face.way)) {
                self.corner(cell + face.way, side, [u, v], STANDOFF)
            } else {
                self.corner(cell, side, [u, v], (2 * depth + STANDOFF).min(EDGE - 1))
            }
        })
    }

    /// The light at one corner of a face that looks into the cell `home`. The probe is `depth` half units into that cell.
    fn corner(&self, home: IVec3, side: Side, [u, v]: [i32; 2], depth: i32) -> CornerShade {
        let Self { light, shapes } = self;
        let [along, across] = side.plane();
        let probe = (along * u + across * v - side.normal().min(IVec3::ZERO)) * EDGE + side.normal() * depth;
        let (first, second) = (along * (2 * u - 1), across * (2 * v - 1));
        let beside = [first, second].map(|way| light.passes(home, way));
        let diagonal = (beside[0] && light.passes(home + first, second))
            || (beside[1] && light.passes(home + second, first));

        let (mut levels, mut is_open) = (Vec3::ZERO, [false; 4]);
        let steps =
            [(IVec3::ZERO, true), (first, beside[0]), (second, beside[1]), (first + second, diagonal)];
        for (is_open, (step, _)) in is_open.iter_mut().zip(steps).filter(|(_, (_, is_reached))| *is_reached) {
            let cell = light.at(home + step);
            levels += Vec3::new(cell.sun.into(), cell.lamp.into(), 1.0);
            *is_open = !shapes.is_bulk_at(home + step, probe - step * EDGE);
        }
        is_open[3] &= is_open[1] || is_open[2];
        // A corner that is buried in a shape is as dark as a crease, which is what shows where the face comes out.
        let least = if is_open[0] { 1 } else { 2 };
        (levels / levels.z).with_z(is_open.into_iter().filter(|&is_open| is_open).count().max(least) as f32)
    }
}
