//! The light and the meshes of one column of chunks.

use glam::{IVec2, IVec3};

use crate::math::{Aabb, ChunkPos};
use crate::meshing::{ChunkMesh, Contents, Quad, position};
use crate::world::{ChunkLight, Vicinity, WORLD, World, column_blocks};

/// How meshes are finished, by workers and by the main thread alike.
pub struct Workshop<M> {
    /// Whether each has a sketch of itself for the distance.
    pub sketches: bool,
    pub upload: Upload<M>,
}

/// Takes a mesh to where it is drawn from.
type Upload<M> = Box<dyn Fn(&[Quad]) -> M + Send + Sync>;

pub struct Column<M> {
    /// From the bottom of the world up.
    storeys: Vec<Storey<M>>,
    /// Whether nobody has edited it, so that any darkness in it is that of a cave.
    pub is_wild: bool,
}

struct Storey<M> {
    light: ChunkLight,
    piece: Option<Box<Piece<M>>>,
}

/// A chunk's mesh.
pub struct Piece<M> {
    pub pos: ChunkPos,
    pub mesh: M,
    pub contents: Contents,
    /// The box round its faces.
    pub bounds: Aabb,
    quads: usize,
}

impl<M> Column<M> {
    pub fn new(world: &World, place: IVec2, workshop: &Workshop<M>) -> Self {
        let (vicinity, chunks) =
            (Vicinity::new(world, place), || column_blocks(place).by_chunk().map(|(pos, _)| pos));
        let storey =
            |pos: ChunkPos| Storey::new(&vicinity, pos, ChunkLight::new(&vicinity, pos.0.y), workshop);
        Self { storeys: chunks().map(storey).collect(), is_wild: chunks().all(|pos| world.is_untouched(pos)) }
    }

    /// Lights a chunk again. It keeps its mesh if that changes nothing and it was not `edited`.
    pub fn redo(&mut self, vicinity: &Vicinity, pos: ChunkPos, edited: bool, workshop: &Workshop<M>) {
        let (storey, light) = (&mut self.storeys[storey_at(pos.0.y)], ChunkLight::new(vicinity, pos.0.y));
        if edited || light != storey.light {
            *storey = Storey::new(vicinity, pos, light, workshop);
        }
    }

    pub fn light(&self, y: i32) -> Option<&ChunkLight> {
        self.storeys.get(storey_at(y)).map(|storey| &storey.light)
    }

    pub fn pieces(&self) -> impl Iterator<Item = &Piece<M>> {
        self.storeys.iter().filter_map(|storey| storey.piece.as_deref())
    }

    pub fn bytes(&self) -> usize {
        let meshes = self.pieces().map(|piece| size_of_val(piece) + piece.quads * size_of::<Quad>());
        self.storeys.iter().map(|storey| storey.light.bytes()).chain(meshes).sum()
    }
}

impl<M> Storey<M> {
    fn new(vicinity: &Vicinity, pos: ChunkPos, light: ChunkLight, workshop: &Workshop<M>) -> Self {
        let mut mesh = ChunkMesh::new(vicinity, pos.0.y, &light);
        if workshop.sketches {
            mesh.add_sketch(vicinity, pos.0.y, &light);
        }
        let ChunkMesh { quads, contents } = mesh;
        let piece = (!quads.is_empty()).then(|| {
            let corners = quads.iter().flat_map(|quad| [position(quad[0]), position(quad[2])]);
            let (low, high) =
                corners.fold((IVec3::MAX, IVec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
            // A plant reaches a cell beyond its vertices.
            let [min, max] = [low, high + 1].map(|corner| (pos.origin().0 + corner).as_dvec3());
            Box::new(Piece {
                pos,
                mesh: (workshop.upload)(&quads),
                contents,
                bounds: Aabb { min, max },
                quads: quads.len(),
            })
        });
        Self { light, piece }
    }
}

fn storey_at(y: i32) -> usize {
    (y - WORLD.min().chunk().0.y) as usize
}
