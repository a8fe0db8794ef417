//! The shaped blocks in a chunk and its border, and what they do to the faces round them.

use glam::IVec3;

use super::Side;
use super::faces::CellMask;
use super::facets::Facet;
use crate::math::{BlockPos, ChunkPos};
use crate::world::{
    Appearance, Block, BlockShape, ChunkLight, DIRECTIONS, MaskKind, Neighbourhood, Part, Parts, ShapeCache,
    Silhouette,
};

/// A block's shape, once it has joined its neighbours.
pub struct FittedShape {
    pub block: Block,
    parts: Parts,
    /// Whether it casts ambient occlusion. Thin shapes cast none.
    is_bulky: bool,
    /// What it covers of each side of its cell.
    sides: [Silhouette; 6],
    /// Each facet that lies in a side of the cell comes with what it covers there.
    pub facets: Vec<(Facet, Option<Box<Silhouette>>)>,
}

impl FittedShape {
    fn new(block: Block, parts: Parts) -> Self {
        let covered = |facet: &Facet| Silhouette::of(&[facet.piece], facet.face.way).into();
        let facets = Facet::all(block, &parts).into_iter();
        Self {
            block,
            is_bulky: block.stops_light(),
            sides: DIRECTIONS.map(|way| Silhouette::of(&parts, way)),
            facets: facets.map(|facet| (facet, facet.is_on_boundary().then(|| covered(&facet)))).collect(),
            parts,
        }
    }

    fn touches_halves(&self, point: IVec3) -> bool {
        self.parts.iter().any(|part| part.touches_halves(point))
    }
}

pub struct NearbyShapes<'n> {
    neighbourhood: &'n Neighbourhood,
    y: i32,
    pub cells: CellMask,
    /// The cells that have a bulky shape among the 26 round them.
    pub near_bulk: CellMask,
    /// For each cell that has a shape, its index in `fitted`. They are in the order of [`ChunkLight::index`].
    indices: Vec<u16>,
    fitted: ShapeCache<FittedShape>,
    /// For each side, the cubes whose face on that side a shape hides.
    hidden: [Vec<IVec3>; 6],
}

impl<'n> NearbyShapes<'n> {
    /// Finds the shapes in and round the chunk at height `y`, if there are any.
    pub fn find(neighbourhood: &'n Neighbourhood, y: i32) -> Option<Self> {
        if !neighbourhood.has_round(MaskKind::Shaped, y) {
            return None;
        }
        let cells = CellMask::of(MaskKind::Shaped, neighbourhood, y);
        cells.iter().next()?;
        let (mut bulk, mut hidden) = (CellMask::default(), [const { Vec::new() }; 6]);
        let mut fitted = ShapeCache::new(FittedShape::new);
        let mut indices = vec![0; ChunkLight::CELLS];
        for cell in cells.iter() {
            let neighbour = |way: IVec3| neighbourhood.block(y, cell + way);
            let index = fitted.find(neighbour(IVec3::ZERO), neighbour);
            indices[ChunkLight::index(cell)] = index as u16;
            let shape = &fitted[index];
            if shape.is_bulky {
                bulk.insert(cell);
            }
            for side in Side::all().into_iter().filter(|side| shape.sides[side.index()].is_full()) {
                let (way, cube) = (side.normal(), neighbour(side.normal()));
                // The surface of water lies below the top of its cell, so it shows even under a shape.
                let has_face = cube.is_cube() || (cube == Block::WATER && way != IVec3::NEG_Y);
                if has_face && is_in_chunk(cell + way) && hides(shape.block, cube) {
                    hidden[side.opposite().index()].push(cell + way);
                }
            }
        }
        Some(Self { neighbourhood, y, cells, near_bulk: bulk.grown(), indices, fitted, hidden })
    }

    /// The shapes in the chunk itself.
    pub fn own(&self) -> impl Iterator<Item = (IVec3, &FittedShape)> {
        self.cells.iter().filter(|&cell| is_in_chunk(cell)).filter_map(|cell| Some((cell, self.at(cell)?)))
    }

    pub fn hidden(&self, side: Side) -> &[IVec3] {
        &self.hidden[side.index()]
    }

    /// Whether the block in front of a shape's face hides all of it.
    pub fn is_hidden(&self, cell: IVec3, own: Block, side: Side, covered: &Silhouette) -> bool {
        let front = cell + side.normal();
        match self.at(front) {
            Some(shape) => hides(shape.block, own) && shape.sides[side.opposite().index()].covers(covered),
            None => self.block(front).is_cube() && hides(self.block(front), own),
        }
    }

    /// Whether a point of a cell is in or on a bulky shape. The point is in halves of a part's units.
    #[inline]
    pub fn is_bulk_at(&self, cell: IVec3, point: IVec3) -> bool {
        self.at(cell).is_some_and(|shape| shape.is_bulky && shape.touches_halves(point))
    }

    /// Whether there is glass at a point in or next to a cell. The point is in halves of a part's units.
    pub fn is_glass_at(&self, cell: IVec3, point: IVec3) -> bool {
        let size = IVec3::splat(2 * Part::UNIT);
        let (cell, point) = (cell + point.div_euclid(size), point.rem_euclid(size));
        self.block(cell).appearance() == Appearance::Glassy
            && self.at(cell).is_none_or(|shape| shape.touches_halves(point))
    }

    /// The cells of the shapes that stand in water, such as the posts of a jetty and the steps of a pool. They are drawn
    /// full of water, since otherwise each would stand in a square hole.
    pub fn awash(&self) -> impl Iterator<Item = IVec3> {
        let is_awash = |&cell: &IVec3| {
            let Some(shape) = self.at(cell).filter(|shape| !holds_water_back(shape.block)) else {
                return false;
            };
            let open_sides = Side::all().into_iter().filter(|side| !shape.sides[side.index()].is_full());
            let mut beyond = open_sides.map(|side| (side.normal().y, self.block(cell + side.normal())));
            let can_enter = |(rise, block): (i32, Block)| rise >= 0 && block == Block::WATER;
            let can_leave =
                |(rise, block): (i32, Block)| rise <= 0 && block != Block::WATER && !block.is_solid();
            beyond.clone().any(can_enter) && !beyond.any(can_leave)
        };
        let has_water = self.neighbourhood.has_round(MaskKind::Liquid, self.y);
        self.cells.iter().take_while(move |_| has_water).filter(is_awash)
    }

    #[inline]
    fn at(&self, cell: IVec3) -> Option<&FittedShape> {
        self.cells.has(cell).then(|| &self.fitted[self.indices[ChunkLight::index(cell)].into()])
    }

    fn block(&self, cell: IVec3) -> Block {
        self.neighbourhood.block(self.y, cell)
    }
}

/// Whether a shape is drawn dry even with water beside it.
pub fn holds_water_back(block: Block) -> bool {
    matches!(block.shape(), BlockShape::Pane | BlockShape::Door)
}

/// Whether the material in front of a face hides it. Leaves hide leaves, and glass hides glass unless that is stained
/// in another colour.
pub fn hides(front: Block, behind: Block) -> bool {
    match front.appearance() {
        Appearance::Leafy => behind.appearance() == Appearance::Leafy,
        Appearance::Glassy => {
            behind.plain_material() == Block::GLASS || behind.plain_material() == front.plain_material()
        }
        _ => true,
    }
}

#[inline]
pub fn is_in_chunk(cell: IVec3) -> bool {
    BlockPos(cell).chunk() == ChunkPos(IVec3::ZERO)
}
