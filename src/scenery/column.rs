//! The light and the meshes of one column of chunks.

use glam::{IVec2, IVec3};

use super::drainage::DrainedLand;
use super::viewshed::{self, PlotHeights, QuadSpan};
use crate::math::{Aabb, ChunkPos};
use crate::meshing::{ChunkMesh, PartRanges, ShapeRanges, position, shape_position};
use crate::world::{ChunkLight, Neighbourhood, Part, WORLD, World, column_blocks};

/// What is done with each new mesh, whether a worker or the main thread made it.
pub struct MeshOptions<M> {
    /// Whether each mesh gets a sketch, which is its lower level of detail, and the spans that a viewshed sifts.
    pub is_spare: bool,
    pub upload: Upload<M>,
}

/// Hands a mesh to the renderer, and returns the renderer's handle for it.
type Upload<M> = Box<dyn Fn(&ChunkMesh) -> M + Send + Sync>;

pub struct MeshedColumn<M> {
    /// The column's chunks, from the bottom of the world up.
    chunks: Vec<LitChunk<M>>,
    /// Whether the column has never been edited, so that any darkness in it belongs to a cave.
    pub is_untouched: bool,
    /// The heights under which nothing can be seen through from the open air.
    pub floors: PlotHeights,
}

struct LitChunk<M> {
    light: ChunkLight,
    uploaded: Option<Box<UploadedMesh<M>>>,
}

/// A chunk's mesh, after it has been handed to the renderer.
pub struct UploadedMesh<M> {
    pub pos: ChunkPos,
    pub mesh: M,
    pub ranges: PartRanges,
    pub shape_ranges: ShapeRanges,
    /// The span of each of the cubes' quads, if the mesh is spare.
    pub spans: Vec<QuadSpan>,
    /// The bounding box of its faces.
    pub bounds: Aabb,
    /// The size of its vertices.
    bytes: usize,
}

impl<M> MeshedColumn<M> {
    pub fn new(world: &World, place: IVec2, options: &MeshOptions<M>) -> Self {
        let neighbourhood = DrainedLand::new(world).neighbourhood(place);
        let chunks = || column_blocks(place).by_chunk().map(|(pos, _)| pos);
        let chunk = |pos: ChunkPos| {
            LitChunk::new(&neighbourhood, pos, ChunkLight::new(&neighbourhood, pos.0.y), options)
        };
        let mut column = Self {
            chunks: chunks().map(chunk).collect(),
            is_untouched: chunks().all(|pos| world.is_untouched(pos)),
            floors: PlotHeights::default(),
        };
        column.find_floors(&neighbourhood);
        column
    }

    /// The dark of a cave counts as blocked, since a curtain is drawn across it.
    fn find_floors(&mut self, neighbourhood: &Neighbourhood) {
        self.floors = viewshed::floors((WORLD.min().chunk().0.y..).zip(&self.chunks).map(|(y, chunk)| {
            (neighbourhood.chunk(y), chunk.light.unlit.as_deref().filter(|_| self.is_untouched))
        }));
    }

    /// Lights a chunk again, and meshes it again if its light has changed or it has been `edited`.
    pub fn refresh(
        &mut self,
        neighbourhood: &Neighbourhood,
        pos: ChunkPos,
        edited: bool,
        options: &MeshOptions<M>,
    ) {
        let chunk = &mut self.chunks[chunk_index(pos.0.y)];
        let light = ChunkLight::new(neighbourhood, pos.0.y);
        if edited || light != chunk.light {
            *chunk = LitChunk::new(neighbourhood, pos, light, options);
        }
        self.find_floors(neighbourhood);
    }

    pub fn light(&self, y: i32) -> Option<&ChunkLight> {
        self.chunks.get(chunk_index(y)).map(|chunk| &chunk.light)
    }

    pub fn meshes(&self) -> impl Iterator<Item = &UploadedMesh<M>> {
        self.chunks.iter().filter_map(|chunk| chunk.uploaded.as_deref())
    }

    pub fn bytes(&self) -> usize {
        let meshes = self.meshes().map(|uploaded| size_of_val(uploaded) + uploaded.bytes);
        self.chunks.iter().map(|chunk| chunk.light.bytes()).chain(meshes).sum()
    }
}

impl<M> LitChunk<M> {
    fn new(
        neighbourhood: &Neighbourhood,
        pos: ChunkPos,
        light: ChunkLight,
        options: &MeshOptions<M>,
    ) -> Self {
        let mut mesh = ChunkMesh::new(neighbourhood, pos.0.y, &light);
        if options.is_spare {
            mesh.add_sketch(neighbourhood, pos.0.y, &light);
        }
        mesh.add_weeds(neighbourhood, pos, &light);
        let uploaded = (!mesh.is_empty()).then(|| Box::new(UploadedMesh::new(pos, mesh, options)));
        Self { light, uploaded }
    }
}

impl<M> UploadedMesh<M> {
    fn new(pos: ChunkPos, mesh: ChunkMesh, options: &MeshOptions<M>) -> Self {
        let corners = mesh.quads.iter().flat_map(|quad| [position(quad[0]), position(quad[2])]);
        let shapes = mesh.shapes.quads.as_flattened().iter();
        let (low, high) = corners
            .chain(shapes.map(|&vertex| shape_position(vertex).div_euclid(IVec3::splat(Part::UNIT))))
            .fold((IVec3::MAX, IVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        // A plant reaches a cell beyond its vertices, and a shape up to a cell beyond those that were rounded down.
        let [min, max] = [low, high + 1].map(|corner| (pos.origin().0 + corner).as_dvec3());
        let spans: Vec<QuadSpan> = mesh.quads.iter().filter(|_| options.is_spare).map(QuadSpan::of).collect();
        Self {
            pos,
            mesh: (options.upload)(&mesh),
            bytes: size_of_val(&*mesh.quads) + size_of_val(&*mesh.shapes.quads) + size_of_val(&*spans),
            spans,
            ranges: mesh.ranges,
            shape_ranges: mesh.shapes.ranges,
            bounds: Aabb { min, max },
        }
    }
}

fn chunk_index(y: i32) -> usize {
    (y - WORLD.min().chunk().0.y) as usize
}
