//! A chunk into plain vertex buffers: hidden faces gone, equal faces merged, corners lit and shaded.

mod faces;
mod shading;
mod shapes;
mod vertex;

use std::ops::Range;

use glam::IVec3;

use crate::math::{BlockBox, CHUNK_SIZE, ChunkPos};
use crate::world::{Block, Chunk, ChunkLight, Sort, Vicinity};
use faces::{Cells, Face, Rectangle};
use shading::{open_corners, rough_light, shaded_corners};
use vertex::Look;
pub(crate) use vertex::{Quad, position};

const SIZE: usize = CHUNK_SIZE as usize;

/// One of a block's six sides: +X, −X, +Y, −Y, +Z, −Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Side(u8);

impl Side {
    pub fn all() -> [Self; 6] {
        [0, 1, 2, 3, 4, 5].map(Self)
    }

    #[inline(always)]
    pub fn axis(self) -> usize {
        usize::from(self.0 / 2)
    }

    #[inline(always)]
    pub fn normal(self) -> IVec3 {
        IVec3::AXES[self.axis()] * if self.0.is_multiple_of(2) { 1 } else { -1 }
    }

    /// The ways that its texture runs, to the right and down, as the block shader lays it.
    fn texture_axes(self) -> [IVec3; 2] {
        if self.axis() == 1 { [IVec3::X, IVec3::Z] } else { [IVec3::Y.cross(self.normal()), IVec3::NEG_Y] }
    }

    /// The ways along a face's rows and across them.
    #[inline(always)]
    fn plane(self) -> [IVec3; 2] {
        [[IVec3::Z, IVec3::Y], [IVec3::X, IVec3::Z], [IVec3::X, IVec3::Y]][self.axis()]
    }
}

/// Runs a block of code once for each side, as a constant, so that its strides are worked out by the compiler.
macro_rules! for_each_side {
    ($side:ident => $body:block) => { for_each_side!($side => $body, 0 1 2 3 4 5) };
    ($side:ident => $body:block, $($number:literal)*) => { $({ const $side: Side = Side($number); $body })* };
}

/// A part of a mesh that is drawn, or left out, as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// Opaque faces that light reaches.
    Lit,
    /// Opaque faces in utter darkness: the walls of caves.
    Unlit,
    /// A few black faces across the openings of that darkness. From afar they stand in for all that is behind them.
    Curtain,
    Leaves,
    Plants,
    Ramps,
    Glass,
    Water,
    /// The lit faces and the leaves again, in far fewer rectangles, as they have no shaded corners.
    Sketch,
}

const PARTS: usize = 9;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ChunkMesh {
    pub quads: Vec<Quad>,
    pub contents: Contents,
}

/// Where each side of each part ends among a mesh's quads.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Contents([[u32; 6]; PARTS]);

impl Contents {
    pub fn side(&self, part: Part, side: Side) -> Range<u32> {
        let (ends, index) = (self.0.as_flattened(), 6 * part as usize + usize::from(side.0));
        index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]
    }

    pub fn whole(&self, part: Part) -> Range<u32> {
        self.side(part, Side(0)).start..self.side(part, Side(5)).end
    }
}

/// The chunks whose meshes show any block of a box, in a face or in the shading of a corner.
pub(crate) fn chunks_showing(region: BlockBox) -> impl Iterator<Item = ChunkPos> {
    region.grown(1).by_chunk().map(|(pos, _)| pos)
}

/// Whether a chunk plainly has no face to show: it is open air, or deep rock.
pub(crate) fn is_blank(vicinity: &Vicinity, y: i32) -> bool {
    vicinity.chunk(y).uniform() == Some(Block::AIR)
        || vicinity.round(y).all(|chunk| chunk.uniform().is_some_and(Block::is_opaque))
}

impl ChunkMesh {
    /// For the middle column's chunk at a height, in its light.
    pub fn new(vicinity: &Vicinity, y: i32, light: &ChunkLight) -> Self {
        let (mut mesh, chunk) = (Self::default(), vicinity.chunk(y));
        if is_blank(vicinity, y) {
            return mesh;
        }
        let cells = |sort: Sort| chunk.masks().has(sort).then(|| Cells::of(sort, vicinity, y));
        let (opaque, grid) = (&Cells::of(Sort::Opaque, vicinity, y), &mut [[Look::default(); SIZE]; SIZE]);

        match light.gloom.as_deref().map(Cells::within) {
            None => mesh.add_solid(Part::Lit, [opaque, opaque], chunk, light, grid),
            Some(gloom) => {
                let unseen = opaque.or(&gloom);
                mesh.add_solid(Part::Lit, [opaque, &unseen], chunk, light, grid);
                mesh.add_solid(Part::Unlit, [opaque, &gloom.inverted()], chunk, light, grid);
                mesh.add(Part::Curtain, [&gloom, &unseen], grid, |_, _| Look::new(Block::AIR, [0; 4]));
            }
        }
        if let Some(leaves) = cells(Sort::Leafy) {
            mesh.add_solid(Part::Leaves, [&leaves, &opaque.or(&leaves)], chunk, light, grid);
        }
        mesh.quads.extend(shapes::plants(chunk, light));
        mesh.end(Part::Plants, Side(0));
        mesh.quads.extend(shapes::ramps(chunk, light, opaque));
        mesh.end(Part::Ramps, Side(0));
        if let Some(glass) = cells(Sort::Glassy) {
            mesh.add(Part::Glass, [&glass, &opaque.or(&glass)], grid, |cell, side| {
                let [right, down] = side.texture_axes();
                let ends = |way: IVec3| !glass.has(cell + way) || glass.has(cell + side.normal() + way);
                let mut look = Look::new(chunk.get(cell), open_corners(light, cell, side));
                look.frame = (0..)
                    .zip([-right, right, -down, down])
                    .map(|(bit, way)| u8::from(ends(way)) << bit)
                    .sum();
                look
            });
        }
        if let Some(water) = cells(Sort::Liquid) {
            let cover = opaque.or(&water);
            mesh.add(Part::Water, [&water, &cover], grid, |cell, side| {
                let mut look = Look::new(Block::WATER, open_corners(light, cell, side));
                look.sunk = !cover.has(cell + IVec3::Y);
                look
            });
        }
        mesh
    }

    /// Adds [`Part::Sketch`], which is left empty otherwise.
    pub fn add_sketch(&mut self, vicinity: &Vicinity, y: i32, light: &ChunkLight) {
        if !self.quads.is_empty() {
            let (chunk, grid) = (vicinity.chunk(y), &mut [[Look::default(); SIZE]; SIZE]);
            let solid = Cells::of(Sort::Opaque, vicinity, y).or(&Cells::of(Sort::Leafy, vicinity, y));
            let unseen = light.gloom.as_deref().map(|gloom| solid.or(&Cells::within(gloom)));
            let look =
                |cell, side: Side| Look::new(chunk.get(cell), [rough_light(light, cell + side.normal()); 4]);
            self.add(Part::Sketch, [&solid, unseen.as_ref().unwrap_or(&solid)], grid, look);
        }
    }

    /// Only the merged faces, as the block and the area of each, for a comparison with other meshers.
    pub fn bare_faces(vicinity: &Vicinity, y: i32) -> Vec<(Block, u32)> {
        let (chunk, opaque) = (vicinity.chunk(y), Cells::of(Sort::Opaque, vicinity, y));
        let (mut found, grid) = (Vec::new(), &mut [[Block::AIR; SIZE]; SIZE]);
        for sort in [Sort::Opaque, Sort::Leafy, Sort::Glassy, Sort::Liquid]
            .into_iter()
            .filter(|&sort| chunk.masks().has(sort))
        {
            let own = Cells::of(sort, vicinity, y);
            let cover = opaque.or(&own);
            for_each_side!(SIDE => {
                let keep = |Rectangle { size: [width, height], .. }, block| found.push((block, width * height));
                own.exposed(&cover, SIDE).merge(SIDE, grid, |cell| chunk.get(cell), keep);
            });
        }
        found
    }

    fn add_solid(
        &mut self,
        part: Part,
        cells: [&Cells; 2],
        chunk: &Chunk,
        light: &ChunkLight,
        grid: &mut [[Look; SIZE]; SIZE],
    ) {
        self.add(
            part,
            cells,
            grid,
            #[inline(always)]
            |cell, side| Look::new(chunk.get(cell), shaded_corners(light, cell, side)),
        );
    }

    /// Adds the faces of the first cells that the second do not cover.
    #[inline(always)]
    fn add(
        &mut self,
        part: Part,
        [own, cover]: [&Cells; 2],
        grid: &mut [[Look; SIZE]; SIZE],
        look: impl Fn(IVec3, Side) -> Look,
    ) {
        for_each_side!(SIDE => {
            let keep = |rectangle, look: Look| self.quads.push(look.quad(SIDE, rectangle));
            own.exposed(cover, SIDE).merge(SIDE, grid, |cell| look(cell, SIDE), keep);
            self.end(part, SIDE);
        });
    }

    /// All that comes after is empty until it is added.
    fn end(&mut self, part: Part, side: Side) {
        self.contents.0.as_flattened_mut()[6 * part as usize + usize::from(side.0)..]
            .fill(self.quads.len() as u32);
    }
}

impl Face for Block {
    const LONGEST: usize = SIZE;

    fn stretches(self) -> [bool; 2] {
        [true; 2]
    }
}

#[cfg(test)]
mod tests;
