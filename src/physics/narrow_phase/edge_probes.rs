//! Finds the edges of a block that stick out, and spaces probes along them.

use glam::{DVec3, IVec3, Vec3A};

use crate::math::BlockPos;
use crate::world::{Hull, Part, Reader};

/// Probes are this many sixteenths of a block apart.
const SPACING: usize = 4;

/// A point on a sharp edge of the blocks. It meets the triangles of a skin, so that the edge cannot poke in between
/// the skin's points.
#[derive(Clone, Copy)]
pub struct EdgeProbe {
    pub position: DVec3,
    /// This points away from the block, between the edge's two faces.
    pub outward: Vec3A,
}

/// One of the twelve edges of a box.
#[derive(Clone, Copy)]
struct BoxEdge {
    /// The axis that it runs along.
    axis: usize,
    /// The normals of its two faces.
    sides: [IVec3; 2],
}

impl BoxEdge {
    fn all() -> impl Iterator<Item = Self> {
        (0..12).map(|edge| {
            let axis = edge / 4;
            let side = |side: usize| IVec3::AXES[(axis + side) % 3] * if edge & side == 0 { -1 } else { 1 };
            Self { axis, sides: [side(1), side(2)] }
        })
    }

    /// Whether a part has this edge of its box. A slope has only those of its level face and of its back.
    fn belongs_to(self, part: Part) -> bool {
        part.slope.is_none_or(|plane| self.sides.iter().any(|side| side.dot(plane.normal) < 0))
    }

    /// Whether an edge like this sticks out for a sixteenth of a block from a point, which is relative to a cell.
    fn is_sharp_at(self, cell: BlockPos, point: IVec3, blocks: &mut Reader) -> bool {
        let [u, v] = self.sides;
        let inside = point - (u + v).max(IVec3::ZERO);
        [u, v, u + v].into_iter().all(|side| part_at(cell, inside + side, blocks).is_none())
            && part_at(cell, inside, blocks).is_some_and(|part| self.belongs_to(part))
    }
}

/// The probes of the block in a cell. An edge that goes on into the next part leaves the probe at its end to that.
pub fn probes_of(cell: BlockPos, blocks: &mut Reader) -> Vec<EdgeProbe> {
    let mut probes = Vec::new();
    for part in blocks.parts(cell, Hull::Toy) {
        for edge in BoxEdge::all() {
            let (BoxEdge { axis, sides: [u, v] }, way) = (edge, IVec3::AXES[edge.axis]);
            let start = IVec3::select((u + v).cmpgt(IVec3::ZERO), part.max, part.min);
            let length = part.max[axis] - part.min[axis];
            let mut is_sharp = |along: i32| edge.is_sharp_at(cell, start + way * along, blocks);
            let probe = |along: i32| EdgeProbe {
                position: Part::point_in(cell, start + way * along),
                outward: (u + v).as_vec3a(),
            };
            probes.extend((0..length).step_by(SPACING).filter(|&along| is_sharp(along)).map(probe));
            if is_sharp(length - 1) && !is_sharp(length) {
                probes.push(probe(length));
            }
        }
    }
    probes
}

/// The part whose box fills the sixteenth of a block that has its lowest corner at a point, relative to a cell.
fn part_at(cell: BlockPos, point: IVec3, blocks: &mut Reader) -> Option<Part> {
    let unit = IVec3::splat(Part::UNIT);
    let (cell, point) = (cell.offset(point.div_euclid(unit)), point.rem_euclid(unit));
    match blocks.block(cell) {
        block if block.is_cube() => Some(Part::CUBE),
        block if !block.is_solid() => None,
        _ => (blocks.parts(cell, Hull::Toy).into_iter())
            .find(|part| point.cmpge(part.min).all() && point.cmplt(part.max).all()),
    }
}
