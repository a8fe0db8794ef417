//! Meshes water that has flowed. Such a mesh takes the place of all the still water in its chunk, and is made without
//! touching the chunk's own mesh or its light.
//!
//! | module | its job |
//! |---|---|
//! | [`voxel`], [`field`] | gather the water in and round a chunk |
//! | [`lattice`] | moves the corners of cells onto the surface |
//! | [`surface`] | covers the water that something bears |
//! | [`falls`] | makes sheets, jets and spray of the water that nothing does |
//! | [`vertex`] | packs the corners for `water.wgsl` |

mod falls;
mod field;
mod lattice;
mod surface;
#[cfg(test)]
mod tests;
mod vertex;
mod voxel;

use std::ops::Range;

use crate::math::{BlockBox, ChunkPos};
use crate::world::{ChunkLight, World};
use falls::FallMesher;
use field::{BORDER, WaterField};
#[cfg(feature = "client")]
pub(crate) use lattice::{WATER_DIP, water_surface_at};
use surface::{SurfaceHeights, SurfaceMesher};
use vertex::WaterQuad;

/// A part of a mesh of water, with a shader of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WaterPart {
    Surface,
    Falls,
    Spray,
}

impl WaterPart {
    pub const ALL: [Self; 3] = [Self::Surface, Self::Falls, Self::Spray];
}

#[derive(Default)]
pub(crate) struct WaterMesh {
    pub quads: Vec<WaterQuad>,
    /// For each part, the index at which its quads end.
    ends: [u32; WaterPart::ALL.len()],
    heights: SurfaceHeights,
}

impl WaterMesh {
    /// Meshes the water of a chunk. Each vertex of its surface also says how far it has risen since the `last` mesh.
    pub fn new(world: &World, pos: ChunkPos, light: &ChunkLight, last: Option<&Self>) -> Self {
        let Some(field) = WaterField::new(world, pos) else { return Self::default() };
        let surface = SurfaceMesher::new(&field, light, last.map(|last| &last.heights));
        let mut quads = Vec::with_capacity(last.map_or(0, |last| last.quads.len()));
        surface.add_faces(&mut quads);
        let [falls, spray] = FallMesher::new(&field, &surface).mesh();
        let ends = [Vec::new(), falls, spray].map(|part| {
            quads.extend(part);
            quads.len() as u32
        });
        Self { quads, ends, heights: surface.into_heights() }
    }

    /// The quads of one part.
    pub fn range(&self, part: WaterPart) -> Range<u32> {
        (part as usize).checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[part as usize]
    }

    /// The cells whose water shapes the meshes of a box of cells. They are also those whose meshes it shapes.
    pub fn reach_of(region: BlockBox) -> BlockBox {
        BlockBox::new(region.min().offset(-BORDER), region.max().offset(BORDER))
    }
}
