//! The mesh of a soft prop's model, cut up so that it can bend.
//!
//! Each cell of the lattice is divided evenly along each axis, and every face is cut at those divisions. The shader keeps
//! a line along an axis straight within a division, so two faces that meet there stay together however they were merged.

use bytemuck::{Pod, Zeroable};
use glam::IVec3;

use crate::client::draw::gpu::Gpu;
use crate::client::draw::layer::Layer;
use crate::client::draw::props::chunk_meshes;
use crate::math::BlockPos;
use crate::meshing::{
    ChunkMesh, CutPlanes, MOST_QUADS, MeshPart, ShapeGroup, ShapeQuad, as_facet, block_behind, cut_facet,
    position,
};
use crate::physics::LatticeShape;
use crate::toys::PropModel;
use crate::world::Part;

/// A cell has 1, 2 or 4 divisions along each axis. A mesh has a finer level only while it has at most this many quads.
const FINER_UP_TO: [usize; 2] = [6_000, 3_000];

/// A vertex as `soft_props.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SoftVertex {
    /// This is the vertex of a facet, or else that of a plant in the first two words.
    packed: [u32; 4],
    /// The lattice's points at the corners of the vertex's cell.
    corners: [u16; 8],
    /// The lowest corner of the vertex's chunk, measured from that of its cell, in blocks.
    origin: [i16; 4],
    /// The size of its cell, in blocks.
    size: [u16; 4],
}

/// The mesh at one level of detail.
pub struct CutMesh {
    pub divisions: i32,
    /// The vertices to draw in each layer, with their number of quads.
    pub batches: Vec<(Layer, wgpu::Buffer, u32)>,
}

impl CutMesh {
    /// Every level of detail of a model, from the coarsest.
    pub fn levels(gpu: &Gpu, model: &PropModel, shape: &LatticeShape) -> Vec<Self> {
        let chunks: Vec<(IVec3, ChunkMesh)> =
            chunk_meshes(model).map(|(pos, mesh)| (pos.origin().0, mesh)).collect();
        let mut levels = vec![Self::new(gpu, &chunks, shape, 1)];
        for (most, divisions) in FINER_UP_TO.into_iter().zip([2, 4]) {
            if levels.last().is_some_and(|coarser| coarser.quads() <= most) {
                levels.push(Self::new(gpu, &chunks, shape, divisions));
            }
        }
        levels
    }

    fn new(gpu: &Gpu, chunks: &[(IVec3, ChunkMesh)], shape: &LatticeShape, divisions: i32) -> Self {
        let planes = planes(shape, divisions);
        let (mut opaque, mut leaves, mut plants, mut glass) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (origin, ChunkMesh { quads, ranges, shapes }) in chunks {
            let cubes = |part| ranges.whole(part).map(|quad| &quads[quad as usize]);
            let facets = |group| shapes.ranges.of(group).map(|quad| shapes.quads[quad as usize]);
            let add = |list: &mut Vec<[SoftVertex; 4]>, facet: ShapeQuad| {
                cut_facet(&facet, *origin, &planes, |piece| {
                    list.extend(bound(piece, *origin, block_behind(&piece), shape));
                });
            };
            let plain = &shapes.quads[..shapes.ranges.of(ShapeGroup::Slopes).end as usize];
            let solid = cubes(MeshPart::Lit).chain(cubes(MeshPart::Unlit)).map(as_facet);
            solid.chain(plain.iter().copied()).for_each(|facet| add(&mut opaque, facet));
            for (list, part, group) in [
                (&mut leaves, MeshPart::Leaves, ShapeGroup::Leaves),
                (&mut glass, MeshPart::Glass, ShapeGroup::Glass),
            ] {
                cubes(part).map(as_facet).chain(facets(group)).for_each(|facet| add(list, facet));
            }
            plants.extend(cubes(MeshPart::Plants).filter_map(|sprig| {
                bound(sprig.map(|[first, second]| [first, second, 0, 0]), *origin, position(sprig[0]), shape)
            }));
        }
        let lists = [
            (Layer::SoftProps, opaque),
            (Layer::SoftLeaves, leaves),
            (Layer::SoftPlants, plants),
            (Layer::SoftGlass, glass),
        ];
        let batches = lists.iter().flat_map(|(layer, quads)| {
            quads.chunks(MOST_QUADS).map(|batch| (*layer, gpu.upload(batch), batch.len() as u32))
        });
        Self { divisions, batches: batches.collect() }
    }

    fn quads(&self) -> usize {
        self.batches.iter().map(|&(.., quads)| quads as usize).sum()
    }
}

/// The sides of a lattice's cells, and the divisions between them.
fn planes(shape: &LatticeShape, divisions: i32) -> CutPlanes {
    [0, 1, 2].map(|axis| {
        let of_cells = shape.cells.iter().flat_map(|cell| {
            let (low, width) =
                (cell.blocks.min().0[axis] * Part::UNIT, cell.blocks.size()[axis] * Part::UNIT);
            (0..=divisions).map(move |step| low + width * step / divisions)
        });
        let mut planes: Vec<i32> = of_cells.collect();
        planes.sort_unstable();
        planes.dedup();
        planes
    })
}

/// Binds a quad to the cell that carries its block, which is measured from the `origin` of its chunk.
fn bound(quad: [[u32; 4]; 4], origin: IVec3, block: IVec3, shape: &LatticeShape) -> Option<[SoftVertex; 4]> {
    let cell = &shape.cells[shape.cell_of(BlockPos(origin + block))?];
    let origin = (origin - cell.blocks.min().0).as_i16vec3().extend(0).into();
    let size = cell.blocks.size().as_u16vec3().extend(0).into();
    Some(quad.map(|packed| SoftVertex { packed, corners: cell.corners, origin, size }))
}
