//! The chunks that meshers are compared on, and our mesher's work on each.

use std::hint::black_box;

use glam::{IVec2, IVec3};

use crate::math::{BlockBox, BlockPos, ChunkPos};
use crate::meshing::{ChunkMesh, MeshPart};
use crate::world::{Appearance, ChunkLight, Landform, Neighbourhood, World};

/// A chunk that the surface runs through, with its neighbours and its light.
pub struct SurfaceChunk {
    neighbourhood: Neighbourhood,
    y: i32,
    light: ChunkLight,
    /// The chunk and a border of one block, x changing fastest and y slowest. Air is 0, and so are plants, which are
    /// not cubes. Water is 1, leaves are 2 and up, and opaque blocks are [`Self::OPAQUE`] and up.
    pub padded: Vec<u16>,
}

impl SurfaceChunk {
    /// Opaque blocks are numbered from this up.
    pub const OPAQUE: u16 = 256;

    /// Takes the chunk that holds the surface from each of 10 × 10 columns that are 160 m apart in `scene hills`.
    pub fn samples() -> Vec<Self> {
        let world = World::new(Landform::Wilds, 0);
        let sample = |column: IVec2| {
            let middle = ChunkPos::in_column(column, 15).blocks().bounds().centre();
            let pos =
                BlockPos::containing(middle.with_y(world.floor_height(middle).unwrap_or_default() - 1.0))
                    .chunk();
            let (neighbourhood, mut blocks) = (Neighbourhood::new(&world, column), world.reader());
            let number = |at: BlockPos| match (blocks.block(at).appearance(), blocks.block(at).index()) {
                (Appearance::Invisible | Appearance::Plant, _) => 0,
                (Appearance::Liquid, _) => 1,
                (Appearance::Leafy | Appearance::Glassy, index) => index,
                (_, index) => Self::OPAQUE + index,
            };
            let padded = pos.blocks().grown(1).iter().map(number).collect();
            Self { light: ChunkLight::new(&neighbourhood, pos.0.y), neighbourhood, y: pos.0.y, padded }
        };
        let columns = BlockBox::new(BlockPos(IVec3::ZERO), BlockPos::new(9, 0, 9));
        columns.iter().map(|BlockPos(at)| sample(IVec2::new(at.x, at.z) * 5)).collect()
    }

    /// Builds the chunk's masks, and finds and merges its faces. It gives the number of rectangles, and of the
    /// faces in them.
    pub fn bare_faces(&self) -> [usize; 2] {
        self.build_masks();
        let rectangles = ChunkMesh::bare_faces(&self.neighbourhood, self.y);
        [rectangles.len(), rectangles.iter().map(|&(_, area)| area as usize).sum()]
    }

    /// Builds the chunk's masks and all the vertices that are drawn. It gives the number of rectangles, without
    /// plants.
    pub fn full_mesh(&self) -> usize {
        self.build_masks();
        let mesh = black_box(ChunkMesh::new(&self.neighbourhood, self.y, &self.light));
        mesh.quads.len() - mesh.ranges.whole(MeshPart::Plants).len()
    }

    /// Spreads the chunk's light afresh.
    pub fn spread_light(&self) {
        black_box(ChunkLight::new(&self.neighbourhood, self.y));
    }

    /// A chunk keeps its masks, so each is charged for building them once more.
    fn build_masks(&self) {
        black_box(self.neighbourhood.chunk(self.y).fresh_masks());
    }
}
