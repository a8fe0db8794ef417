//! Cuts a chunk's mesh along planes, so that it can bend there. The faces of cubes are first packed as the facets of
//! shapes are, since those may have their corners within a cell.

use glam::{IVec2, IVec3};

use super::shading::occlusion;
use super::shapes::{ShapeQuad, ShapeVertex, shape_position};
use super::textures::first_layer;
use super::{Quad, Side, position};
use crate::world::Part;

/// For each axis, the places of the planes across it, in sixteenths of a block and in rising order.
pub(crate) type CutPlanes = [Vec<i32>; 3];

/// A field of a [`ShapeVertex`], as its word, its lowest bit and its width.
type VertexField = (usize, u32, u32);

/// The position and the texture coordinates.
const PLACE_FIELDS: [VertexField; 5] = [(0, 0, 10), (0, 10, 10), (0, 20, 10), (2, 0, 8), (2, 8, 8)];
/// The levels of the sun and the lamps, and the occlusion.
const LIGHT_FIELDS: [VertexField; 3] = [(2, 16, 8), (2, 24, 8), (3, 24, 8)];

fn bits(word: u32, lowest: u32, width: u32) -> u32 {
    word >> lowest & ((1 << width) - 1)
}

/// The facet that is drawn just as a rectangle of cubes' faces is, except that a fan on it does not spin.
pub(crate) fn as_facet(quad: &Quad) -> ShapeQuad {
    let [first, second] = quad[0];
    let side = Side(bits(first, 18, 3) as u8);
    let (has_layout, glows, state) = (first >> 31 == 1, bits(second, 15, 1), bits(second, 16, 12));
    let (layout, tint) = if has_layout { (state, 0xfff) } else { (0, 0xfff - state) };
    let (set, is_glass) = first_layer(bits(first, 24, 7));
    let layer = set
        + match side.normal().y {
            _ if is_glass => second >> 28,
            _ if has_layout => bits(layout, 0, 2),
            rise => [2, 0, 1][(rise + 1) as usize],
        };

    let [right, down] = side.texture_axes();
    let corners = quad.map(position);
    let uvs = corners
        .map(|at| (0..bits(layout, 2, 2)).fold(IVec2::new(at.dot(right), at.dot(down)), |uv, _| -uv.perp()));
    let (least, middle) = (uvs.into_iter().fold(uvs[0], IVec2::min), corners.iter().sum::<IVec3>());
    let pack = |at: IVec3, width: i32| (at.x | at.y << width | at.z << (2 * width)) as u32;
    std::array::from_fn(|index| {
        let (at, light, span) = (corners[index], quad[index][1], uvs[index] - least);
        // One copy of the texture is stretched over a sheet of glass.
        let uv = ((if is_glass { span.signum() } else { span } + 1) * Part::UNIT).as_uvec2();
        let open = bits(light, 12, 3);
        let [sun, lamps] = [0, 6].map(|lowest| (16 * bits(light, lowest, 6) + open / 2) / open.max(1));
        let occlusion = if glows == 1 { 1.0 } else { occlusion(open as f32) };
        [
            pack((at + 1) * Part::UNIT, 10) | glows << 30,
            pack(side.normal() + 2, 3) | pack((4 * at - middle).signum() + 1, 2) << 9 | layer << 16,
            uv.x | uv.y << 8 | sun << 16 | lamps << 24,
            tint | (16 * (layout >> 5)).min(1023) << 12 | ((occlusion * 255.0 + 0.5) as u32) << 24,
        ]
    })
}

/// Cuts a facet wherever one of its edges crosses a plane. `origin` is the corner of its chunk among the planes.
pub(crate) fn cut_facet(
    quad: &ShapeQuad,
    origin: IVec3,
    planes: &CutPlanes,
    mut emit: impl FnMut(ShapeQuad),
) {
    let [a, b, c, d] = quad.map(|vertex| shape_position(vertex) + origin * Part::UNIT);
    let (along, across) = (crossings([[a, b], [d, c]], planes), crossings([[a, d], [b, c]], planes));
    for v in across.windows(2) {
        for u in along.windows(2) {
            let shares = [[u[0], v[0]], [u[1], v[0]], [u[1], v[1]], [u[0], v[1]]];
            emit(std::array::from_fn(|corner| blended(quad, corner, shares[corner])));
        }
    }
}

/// The shares of the way along two opposite edges at which either crosses a plane, in order and with both ends.
fn crossings(edges: [[IVec3; 2]; 2], planes: &CutPlanes) -> Vec<f32> {
    let mut shares = vec![0.0, 1.0];
    for [from, to] in edges {
        for (axis, planes) in planes.iter().enumerate() {
            let (from, to) = (from[axis], to[axis]);
            let beyond = &planes[planes.partition_point(|&plane| plane <= from.min(to))..];
            let crossed = beyond.iter().take_while(|&&plane| plane < from.max(to));
            shares.extend(crossed.map(|plane| (plane - from) as f32 / (to - from) as f32));
        }
    }
    shares.sort_unstable_by(f32::total_cmp);
    shares.dedup();
    shares
}

/// One of a quad's vertices, moved to a place within the quad.
fn blended(quad: &ShapeQuad, corner: usize, [u, v]: [f32; 2]) -> ShapeVertex {
    let bilinear = [(1.0 - u) * (1.0 - v), u * (1.0 - v), u * v, (1.0 - u) * v];
    // Light is blended over each of the quad's two triangles, as it is when the quad is drawn whole.
    let triangular = [1.0 - u.max(v), (u - v).max(0.0), u.min(v), (v - u).max(0.0)];
    let mut vertex = quad[corner];
    for (fields, weights) in [(&PLACE_FIELDS[..], bilinear), (&LIGHT_FIELDS[..], triangular)] {
        for &(word, lowest, width) in fields {
            let value: f32 = (0..4).map(|at| weights[at] * bits(quad[at][word], lowest, width) as f32).sum();
            vertex[word] = vertex[word] & !(((1 << width) - 1) << lowest) | ((value + 0.5) as u32) << lowest;
        }
    }
    vertex
}

/// The block of its chunk that a facet bounds.
pub(crate) fn block_behind(quad: &ShapeQuad) -> IVec3 {
    let normal = IVec3::from([0, 3, 6].map(|lowest| bits(quad[0][1], lowest, 3) as i32 - 2));
    (quad.map(shape_position).iter().sum::<IVec3>() - normal).div_euclid(IVec3::splat(4 * Part::UNIT))
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::math::BlockPos;
    use crate::meshing::{ChunkMesh, MeshPart, TextureFace, TextureLayer};
    use crate::world::{Block, Model};

    fn faces_of(cells: &[(BlockPos, Block)]) -> Vec<ShapeQuad> {
        let model = Model::build(|model| cells.iter().try_for_each(|&(pos, block)| model.put(pos, block)));
        let world = model.unwrap().staged();
        let mesh = ChunkMesh::alone(&world, BlockPos::new(0, 0, 0).chunk());
        mesh.quads[..mesh.ranges.whole(MeshPart::Unlit).end as usize].iter().map(as_facet).collect()
    }

    #[test]
    fn a_mesh_that_is_cut_at_every_half_block_is_closed_and_each_piece_knows_its_block() {
        let bar = (0..5).map(|x| (BlockPos::new(x, 0, 0), Block::STONE));
        let cells: Vec<_> = bar.chain([(BlockPos::new(1, 1, 0), Block::BRICK)]).collect();
        let (planes, mut pieces) = ([(); 3].map(|()| (0..=10).map(|half| 8 * half).collect()), Vec::new());
        for face in faces_of(&cells) {
            cut_facet(&face, IVec3::ZERO, &planes, |piece| pieces.push(piece));
        }
        assert_eq!(pieces.len(), 4 * 26, "six blocks with five joints show 26 faces");

        let mut edges: HashMap<[IVec3; 2], i32> = HashMap::new();
        for corners in pieces.iter().map(|piece| piece.map(shape_position)) {
            (0..4).for_each(|at| *edges.entry([corners[at], corners[(at + 1) % 4]]).or_default() += 1);
        }
        assert!(edges.iter().all(|(&[from, to], &count)| count == 1 && edges.contains_key(&[to, from])));

        for piece in pieces {
            let (_, block) = cells.iter().find(|(pos, _)| pos.0 == block_behind(&piece)).unwrap();
            let rise = bits(piece[0][1], 3, 3) as usize - 1;
            let face = [TextureFace::Bottom, TextureFace::Side, TextureFace::Top][rise];
            assert_eq!(piece[0][1] >> 16, TextureLayer::Kind(*block, face).index());
        }
    }
}
