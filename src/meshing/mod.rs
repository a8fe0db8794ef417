//! Turns a chunk into plain vertex buffers. Hidden faces are left out, equal faces are merged, and each corner gets its
//! light and its ambient occlusion.

#[cfg(feature = "client")]
mod cutting;
mod faces;
mod facets;
mod far_land;
mod nearby;
mod probing;
mod shading;
mod shapes;
mod textures;
mod vertex;
mod water;
mod weeds;

use std::ops::Range;

use glam::IVec3;

use crate::math::{BlockBox, CHUNK_SIZE, ChunkPos};
use crate::world::{Block, Chunk, ChunkLight, MaskKind, Neighbourhood, direction_index};
#[cfg(feature = "client")]
pub(crate) use cutting::{CutPlanes, as_facet, block_behind, cut_facet};
use faces::{CellMask, FaceMask, MergeKey, Rectangle, cells_in};
#[cfg(feature = "client")]
pub(crate) use facets::Facet;
#[cfg(feature = "client")]
pub(crate) use far_land::FAR_UNITS;
pub(crate) use far_land::{FarMesh, FarPart, FarRanges};
use nearby::{NearbyShapes, hides};
use probing::Prober;
use shading::{open_corners, own_light, rough_light, shaded_corners};
#[cfg(feature = "client")]
pub(crate) use shapes::ShapeQuad;
pub(crate) use shapes::{ShapeGroup, ShapeMesh, ShapeRanges, shape_position};
#[cfg(feature = "client")]
pub(crate) use textures::{TextureFace, TextureLayer};
use vertex::FaceStyle;
pub(crate) use vertex::{Quad, position};
#[cfg(feature = "client")]
pub(crate) use water::{WATER_DIP, water_surface_at};
pub(crate) use water::{WaterMesh, WaterPart};
#[cfg(feature = "client")]
pub(crate) use weeds::Weed;

const SIZE: usize = CHUNK_SIZE as usize;
/// No mesh has more quads than this, which is every face of every block of a chunk.
pub(crate) const MOST_QUADS: usize = 6 * SIZE.pow(3);

/// One of a block's six sides: +X, −X, +Y, −Y, +Z, −Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Side(u8);

impl Side {
    pub fn all() -> [Self; 6] {
        [0, 1, 2, 3, 4, 5].map(Self)
    }

    /// The side whose normal is a direction.
    #[inline]
    fn facing(way: IVec3) -> Self {
        Self(direction_index(way) as u8)
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.0.into()
    }

    fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    #[inline(always)]
    pub fn axis(self) -> usize {
        usize::from(self.0 / 2)
    }

    #[inline(always)]
    pub fn normal(self) -> IVec3 {
        IVec3::AXES[self.axis()] * if self.0.is_multiple_of(2) { 1 } else { -1 }
    }

    /// The directions in which the side's texture runs to the right and down, as the block shader lays it.
    fn texture_axes(self) -> [IVec3; 2] {
        if self.axis() == 1 { [IVec3::X, IVec3::Z] } else { [IVec3::Y.cross(self.normal()), IVec3::NEG_Y] }
    }

    /// The directions along the rows of the side's faces and across them.
    #[inline(always)]
    fn plane(self) -> [IVec3; 2] {
        [[IVec3::Z, IVec3::Y], [IVec3::X, IVec3::Z], [IVec3::X, IVec3::Y]][self.axis()]
    }
}

/// Repeats a block of code for each side, with the side as a constant, so that the compiler works out its strides.
macro_rules! for_each_side {
    ($side:ident => $body:block) => { for_each_side!($side => $body, 0 1 2 3 4 5) };
    ($side:ident => $body:block, $($number:literal)*) => { $({ const $side: Side = Side($number); $body })* };
}

/// A part of a mesh that is drawn or skipped as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MeshPart {
    /// Opaque faces that light reaches.
    Lit,
    /// Opaque faces that no light reaches, such as the walls of caves.
    Unlit,
    /// A few black faces across the openings of unlit space. From afar they are drawn in place of the unlit faces.
    Curtain,
    Leaves,
    Plants,
    Glass,
    Water,
    /// A lower level of detail for the lit faces and the leaves. It has no ambient occlusion, so it merges into far
    /// fewer rectangles.
    Sketch,
    /// What lies on a bed under water.
    Weeds,
}

const PARTS: usize = 9;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ChunkMesh {
    /// The faces of the cubes, the plants and the water.
    pub quads: Vec<Quad>,
    pub ranges: PartRanges,
    pub shapes: ShapeMesh,
}

/// For each side of each part, the index at which its quads end in the mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PartRanges([[u32; 6]; PARTS]);

impl PartRanges {
    pub fn side(&self, part: MeshPart, side: Side) -> Range<u32> {
        let ends = self.0.as_flattened();
        let index = 6 * part as usize + side.index();
        index.checked_sub(1).map_or(0, |before| ends[before])..ends[index]
    }

    pub fn whole(&self, part: MeshPart) -> Range<u32> {
        self.side(part, Side(0)).start..self.side(part, Side(5)).end
    }
}

/// The chunks whose meshes depend on a box of blocks. A block changes how its neighbours join, and they in turn hide
/// and shade the faces round them.
pub(crate) fn chunks_showing(region: BlockBox) -> impl Iterator<Item = ChunkPos> {
    region.grown(2).by_chunk().map(|(pos, _)| pos)
}

/// Whether a chunk obviously has no face to show, because it is all air, or all opaque among opaque chunks.
pub(crate) fn is_blank(neighbourhood: &Neighbourhood, y: i32) -> bool {
    neighbourhood.chunk(y).uniform() == Some(Block::AIR)
        || neighbourhood.round(y).all(|chunk| chunk.uniform().is_some_and(Block::is_opaque))
}

impl ChunkMesh {
    /// Meshes the chunk at height `y` in the middle column of a neighbourhood.
    pub fn new(neighbourhood: &Neighbourhood, y: i32, light: &ChunkLight) -> Self {
        let mut mesh = Self::default();
        if is_blank(neighbourhood, y) {
            return mesh;
        }
        let shapes = NearbyShapes::find(neighbourhood, y);
        let source = &MeshSource {
            neighbourhood,
            y,
            chunk: neighbourhood.chunk(y),
            light,
            opaque: CellMask::of(MaskKind::Opaque, neighbourhood, y),
            prober: shapes.as_ref().map(|shapes| Prober { light, shapes }),
        };
        let grid = &mut [[FaceStyle::default(); SIZE]; SIZE];
        mesh.add_opaque(source, grid);
        if let Some(leaves) = source.cells(MaskKind::Leafy) {
            mesh.add_solid(MeshPart::Leaves, [&leaves, &source.opaque.or(&leaves)], source, grid);
        }
        mesh.add_plants(source);
        mesh.add_glass(source, grid);
        mesh.add_water(source, grid);
        if let Some(prober) = &source.prober {
            mesh.shapes = ShapeMesh::new(prober, &source.opaque);
        }
        mesh
    }

    /// Lights and meshes one chunk by itself.
    #[cfg(any(test, feature = "client"))]
    pub fn alone(world: &crate::world::World, pos: ChunkPos) -> Self {
        let neighbourhood = Neighbourhood::new(world, glam::IVec2::new(pos.0.x, pos.0.z));
        Self::new(&neighbourhood, pos.0.y, &ChunkLight::new(&neighbourhood, pos.0.y))
    }

    pub fn is_empty(&self) -> bool {
        self.quads.is_empty() && self.shapes.quads.is_empty()
    }

    /// Adds [`MeshPart::Sketch`], which is left empty otherwise.
    pub fn add_sketch(&mut self, neighbourhood: &Neighbourhood, y: i32, light: &ChunkLight) {
        if !self.quads.is_empty() {
            let chunk = neighbourhood.chunk(y);
            let grid = &mut [[FaceStyle::default(); SIZE]; SIZE];
            let solid = CellMask::of(MaskKind::Opaque, neighbourhood, y).or(&CellMask::of(
                MaskKind::Leafy,
                neighbourhood,
                y,
            ));
            let unseen = light.unlit.as_deref().map(|unlit| solid.or(&CellMask::within(unlit)));
            let style = |cell, side: Side| {
                FaceStyle::new(chunk.get(cell), [rough_light(light, cell + side.normal()); 4])
            };
            let cover = unseen.as_ref().unwrap_or(&solid);
            self.add(MeshPart::Sketch, |side| solid.exposed(cover, side), grid, style);
        }
    }

    /// Merges the faces without lighting them, and gives the block and the area of each rectangle. The benchmarks
    /// compare this with other meshers.
    pub fn bare_faces(neighbourhood: &Neighbourhood, y: i32) -> Vec<(Block, u32)> {
        let chunk = neighbourhood.chunk(y);
        let opaque = CellMask::of(MaskKind::Opaque, neighbourhood, y);
        let (mut found, grid) = (Vec::new(), &mut [[Block::AIR; SIZE]; SIZE]);
        for kind in [MaskKind::Opaque, MaskKind::Leafy, MaskKind::Glassy, MaskKind::Liquid]
            .into_iter()
            .filter(|&kind| chunk.masks().has(kind))
        {
            let own = CellMask::of(kind, neighbourhood, y);
            let cover = opaque.or(&own);
            for_each_side!(SIDE => {
                let keep = |Rectangle { size: [width, height], .. }, block| found.push((block, width * height));
                own.exposed(&cover, SIDE).merge(SIDE, grid, |cell| chunk.get(cell), keep);
            });
        }
        found
    }

    fn add_opaque(&mut self, source: &MeshSource, grid: &mut StyleGrid) {
        let opaque = &source.opaque;
        let Some(unlit) = source.light.unlit.as_deref().map(CellMask::within) else {
            return self.add_solid(MeshPart::Lit, [opaque, opaque], source, grid);
        };
        let unseen = opaque.or(&unlit);
        self.add_solid(MeshPart::Lit, [opaque, &unseen], source, grid);
        self.add_solid(MeshPart::Unlit, [opaque, &unlit.inverted()], source, grid);
        let black = |_, _| FaceStyle::new(Block::AIR, [0; 4]);
        self.add(MeshPart::Curtain, |side| unlit.exposed(&unseen, side), grid, black);
    }

    fn add_solid(
        &mut self,
        part: MeshPart,
        cells: [&CellMask; 2],
        source: &MeshSource,
        grid: &mut StyleGrid,
    ) {
        let MeshSource { chunk, light, .. } = *source;
        self.add(
            part,
            #[inline(always)]
            |side| source.exposed(cells, side),
            grid,
            #[inline(always)]
            |cell, side| {
                let corners = match source.prober_for(cell) {
                    None => shaded_corners(light, cell, side),
                    Some(prober) => prober.cube_corners(cell, side, true),
                };
                FaceStyle::new(chunk.get(cell), corners)
            },
        );
    }

    fn add_plants(&mut self, &MeshSource { chunk, light, .. }: &MeshSource) {
        if chunk.masks().has(MaskKind::Plant) {
            let sprigs = |cell| FaceStyle::new(chunk.get(cell), [own_light(light, cell); 4]).sprigs(cell);
            self.quads.extend(cells_in(chunk.masks().rows(MaskKind::Plant)).flat_map(sprigs));
            self.end(MeshPart::Plants, Side(0));
        }
    }

    fn add_glass(&mut self, source: &MeshSource, grid: &mut StyleGrid) {
        let Some(glass) = source.cells(MaskKind::Glassy) else { return };
        let (chunk, cover) = (source.chunk, source.opaque.or(&glass));
        let is_stained = |block: Block| block.kind() == Block::GLASS && block.tint().is_some();
        let mut stained = Vec::new();
        if chunk.may_hold(is_stained) {
            stained.extend(
                cells_in(chunk.masks().rows(MaskKind::Glassy)).filter(|&cell| is_stained(chunk.get(cell))),
            );
        }
        let faces = |side: Side| {
            let mut faces = source.exposed([&glass, &cover], side);
            // Stained glass shows its colour through glass of another.
            for &cell in stained.iter().filter(|&cell| glass.has(cell + side.normal())) {
                let front = source.neighbourhood.block(source.y, cell + side.normal());
                faces.set(side, cell, !hides(front, chunk.get(cell)));
            }
            faces
        };
        self.add(MeshPart::Glass, faces, grid, |cell, side| {
            let mut style = FaceStyle::new(chunk.get(cell), source.open_corners(cell, side));
            style.frame = glass_frame(&glass, cell, side);
            style
        });
    }

    fn add_water(&mut self, source: &MeshSource, grid: &mut StyleGrid) {
        let mut water = source.cells(MaskKind::Liquid);
        for cell in source.prober.iter().flat_map(|prober| prober.shapes.awash()) {
            water
                .get_or_insert_with(|| CellMask::of(MaskKind::Liquid, source.neighbourhood, source.y))
                .insert(cell);
        }
        let Some(water) = water else { return };
        let cover = source.opaque.or(&water);
        let style = |cell, side| {
            let mut style = FaceStyle::new(Block::WATER, source.open_corners(cell, side));
            style.sunk = !cover.has(cell + IVec3::Y);
            style
        };
        self.add(MeshPart::Water, |side| source.exposed([&water, &cover], side), grid, style);
    }

    /// Merges and adds the faces that there are on each side.
    #[inline(always)]
    fn add(
        &mut self,
        part: MeshPart,
        faces: impl Fn(Side) -> FaceMask,
        grid: &mut StyleGrid,
        style: impl Fn(IVec3, Side) -> FaceStyle,
    ) {
        for_each_side!(SIDE => {
            let keep = |rectangle, style: FaceStyle| self.quads.push(style.quad(SIDE, rectangle));
            faces(SIDE).merge(SIDE, grid, |cell| style(cell, SIDE), keep);
            self.end(part, SIDE);
        });
    }

    /// Ends the range of one side of a part at the last quad so far, and leaves all later ranges empty.
    fn end(&mut self, part: MeshPart, side: Side) {
        self.ranges.0.as_flattened_mut()[6 * part as usize + side.index()..].fill(self.quads.len() as u32);
    }
}

/// The scratch space in which one layer of faces is merged.
type StyleGrid = [[FaceStyle; SIZE]; SIZE];

/// What a chunk's mesh is made from.
struct MeshSource<'a> {
    neighbourhood: &'a Neighbourhood,
    y: i32,
    chunk: &'a Chunk,
    light: &'a ChunkLight,
    opaque: CellMask,
    /// There is none where there are no shapes, as on plain land.
    prober: Option<Prober<'a>>,
}

impl MeshSource<'_> {
    /// The cells of a kind, unless the chunk itself has none.
    fn cells(&self, kind: MaskKind) -> Option<CellMask> {
        self.chunk.masks().has(kind).then(|| CellMask::of(kind, self.neighbourhood, self.y))
    }

    /// The faces of the `own` cells that neither a `cover` cell nor a shape hides.
    #[inline(always)]
    fn exposed(&self, [own, cover]: [&CellMask; 2], side: Side) -> FaceMask {
        let mut faces = own.exposed(cover, side);
        if let Some(prober) = &self.prober {
            prober.shapes.hidden(side).iter().for_each(|&cell| faces.set(side, cell, false));
        }
        faces
    }

    /// The prober, if a cube is so near a shape that the plain way of shading would be wrong.
    #[inline(always)]
    fn prober_for(&self, cell: IVec3) -> Option<&Prober<'_>> {
        self.prober.as_ref().filter(|prober| prober.shapes.near_bulk.has(cell))
    }

    #[inline(always)]
    fn open_corners(&self, cell: IVec3, side: Side) -> [shading::CornerLight; 4] {
        match self.prober_for(cell) {
            None => open_corners(self.light, cell, side),
            Some(prober) => prober.cube_corners(cell, side, false),
        }
    }
}

/// The edges of a face of glass at which its sheet ends, as in [`FaceStyle::frame`].
#[inline(always)]
fn glass_frame(glass: &CellMask, cell: IVec3, side: Side) -> u8 {
    let [right, down] = side.texture_axes();
    let ends = |way: IVec3| !glass.has(cell + way) || glass.has(cell + side.normal() + way);
    (0..).zip([-right, right, -down, down]).map(|(bit, way)| u8::from(ends(way)) << bit).sum()
}

impl MergeKey for Block {
    const LONGEST: usize = SIZE;

    fn stretches(self) -> [bool; 2] {
        [true; 2]
    }
}

#[cfg(test)]
mod shape_tests;
#[cfg(test)]
mod tests;
