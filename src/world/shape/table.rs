//! The parts of each shape. They are written for a block that faces north (−Z) and is the right way up, and then
//! turned.

use glam::IVec3;

use super::{BlockShape, Finish, Hull, Part, Parts, SlopePlane, StairCorner, joinery, switches};
use crate::math::BlockPos;
use crate::world::block::NaturalShape;
use crate::world::state::SlopePart;
use crate::world::{Block, Reader};

/// To a walker, a fence, a wall or a closed gate is this high.
const BARRIER: i32 = 24;

const SLAB: Part = Part::cuboid([0, 0, 0], [16, 8, 16]);
const CARPET: Part = Part::cuboid([0, 0, 0], [16, 1, 16]);
const FLAP: Part = Part::cuboid([0, 0, 0], [16, 3, 16]);
/// A door, or an open trapdoor, stands against the side that it faces away from.
const PANEL: Part = Part::cuboid([0, 0, 13], [16, 16, 16]);

impl Reader<'_> {
    /// The parts of the block in a cell.
    pub fn parts(&mut self, cell: BlockPos, hull: Hull) -> Parts {
        self.block(cell).parts(hull, |way| self.block(cell.offset(way)))
    }
}

impl Block {
    /// Its convex parts. Air, water and plants have none. `neighbour` gives the block one step away in a direction; it
    /// is asked only for the four sides and for the cell above.
    pub(crate) fn parts(self, hull: Hull, neighbour: impl FnMut(IVec3) -> Self) -> Parts {
        let mut parts = match (self.natural_shape(), self.shape()) {
            (NaturalShape::None, _) => Parts::new(),
            (NaturalShape::Ladder, _) => ladder(hull),
            (NaturalShape::Torch, _) => torch(self, hull),
            (NaturalShape::Lantern, _) => return lantern(self, hull),
            (NaturalShape::Switch, _) => return switches::parts(self, hull),
            (NaturalShape::Ramp, _) | (_, BlockShape::Slope) => list(&[slope(self.slope_part())]),
            (_, BlockShape::Cube) => return list(&[Part::CUBE]),
            (_, BlockShape::Slab) => list(&[SLAB]),
            (_, BlockShape::Stairs) => stairs(self, self.stair_corner(neighbour)),
            (_, BlockShape::Carpet) => list(&[CARPET]),
            (_, BlockShape::Fence) => fence(self, hull, neighbour),
            (_, BlockShape::Wall) => wall(self, hull, neighbour),
            (_, BlockShape::Pane) => pane(&self.arms(neighbour)),
            (_, BlockShape::Door) => return door(self, hull),
            (_, BlockShape::Trapdoor) if hull == Hull::Drawn => joinery::trapdoor(self.is_open()),
            (_, BlockShape::Trapdoor) => list(&[if self.is_open() { PANEL } else { FLAP }]),
            (_, BlockShape::Gate) => gate(self, hull, neighbour),
            (_, BlockShape::Plaque) => plaque(self, hull),
        };
        if let Some(way) = self.facing().filter(|way| way.y == 0) {
            parts.iter_mut().for_each(|part| *part = part.facing(way));
        }
        if self.is_top() {
            parts.iter_mut().for_each(|part| *part = part.upside_down());
        }
        parts
    }
}

fn list(parts: &[Part]) -> Parts {
    parts.iter().copied().collect()
}

/// A post, and a copy of some parts for each arm. The parts are those of an arm that reaches north.
fn star(post: Part, arm: &[Part], arms: &[IVec3]) -> Parts {
    let turned = arms.iter().flat_map(|&way| arm.iter().map(move |part| part.facing(way)));
    [post].into_iter().chain(turned).collect()
}

fn slope(part: SlopePart) -> Part {
    let (top, middle, run) = match part {
        SlopePart::Whole => (16, 8, 1),
        SlopePart::Low => (8, 4, 2),
        SlopePart::High => (16, 12, 2),
    };
    let plane = SlopePlane { normal: IVec3::new(0, run, -1), middle: IVec3::new(8, middle, 8) };
    Part { slope: Some(plane), ..Part::cuboid([0, 0, 0], [16, top, 16]) }
}

fn stairs(block: Block, corner: StairCorner) -> Parts {
    let step = Part::cuboid([0, 8, 8], [16, 16, 16]);
    let right = block.facing().unwrap_or_default().cross(IVec3::Y);
    let quarter = |side: IVec3, z: i32| {
        let x = if side == right { 8 } else { 0 };
        Part::cuboid([x, 8, z], [x + 8, 16, z + 8])
    };
    match corner {
        StairCorner::Straight => list(&[SLAB, step]),
        StairCorner::Outer(side) => list(&[SLAB, quarter(side, 8)]),
        StairCorner::Inner(side) => list(&[SLAB, step, quarter(side, 0)]),
    }
}

/// The top of the rails of a fence or a gate. To toys they reach up to a block above, which leaves no slit for a skin.
fn rail_top(hull: Hull, mut neighbour: impl FnMut(IVec3) -> Block) -> i32 {
    if hull == Hull::Toy && neighbour(IVec3::Y).is_solid() { 16 } else { 15 }
}

fn fence(block: Block, hull: Hull, mut neighbour: impl FnMut(IVec3) -> Block) -> Parts {
    let arms = &block.arms(&mut neighbour);
    let post = |top| Part::cuboid([6, 0, 6], [10, top, 10]);
    let rail = |bottom, top| Part::cuboid([7, bottom, 0], [9, top, 6]);
    match hull {
        // To a walker the arms are as thick as the posts, so that nothing snags one who brushes along the fence.
        Hull::Walker => star(post(BARRIER), &[Part::cuboid([6, 0, 0], [10, BARRIER, 6])], arms),
        Hull::Toy | Hull::Aim => star(post(16), &[rail(0, rail_top(hull, neighbour))], arms),
        Hull::Drawn => star(post(16), &[rail(6, 9), rail(12, 15)], arms),
    }
}

fn wall(block: Block, hull: Hull, mut neighbour: impl FnMut(IVec3) -> Block) -> Parts {
    let (post_top, top) = match hull {
        Hull::Walker => (BARRIER, BARRIER),
        _ if block.is_tall_wall(neighbour(IVec3::Y)) => (16, 16),
        _ => (16, 14),
    };
    let arms = block.arms(&mut neighbour);
    if block.has_post(neighbour) {
        star(Part::cuboid([4, 0, 4], [12, post_top, 12]), &[Part::cuboid([5, 0, 0], [11, top, 4])], &arms)
    } else {
        list(&[Part::cuboid([5, 0, 0], [11, top, 16]).facing(arms[0])])
    }
}

fn pane(arms: &[IVec3]) -> Parts {
    match arms {
        &[one, other] if one == -other => list(&[Part::cuboid([7, 0, 0], [9, 16, 16]).facing(one)]),
        _ => star(Part::cuboid([7, 0, 7], [9, 16, 9]), &[Part::cuboid([7, 0, 0], [9, 16, 7])], arms),
    }
}

/// An open door has swung to the side that its hinge is on.
fn door(block: Block, hull: Hull) -> Parts {
    let way = if block.is_open() { block.hinge_side().map(|side| -side) } else { block.facing() };
    let way = way.unwrap_or_default();
    if hull != Hull::Drawn {
        return list(&[PANEL.facing(way)]);
    }
    let latch = if block.is_open() { block.facing() } else { block.hinge_side().map(|side| -side) };
    let hung = |at: IVec3| latch.unwrap_or_default() * at.x + IVec3::Y * at.y - way * at.z;
    joinery::door(block.is_top()).into_iter().map(|part| part.transformed(hung)).collect()
}

/// A gate has two leaves, which open the way that it faces.
fn gate(block: Block, hull: Hull, neighbour: impl FnMut(IVec3) -> Block) -> Parts {
    let post = Part::cuboid([0, 5, 7], [2, 16, 9]).finished(Finish::Channel);
    let left = match (hull, block.is_open()) {
        (Hull::Walker | Hull::Toy, true) => return Parts::new(),
        (Hull::Walker, false) => return list(&[Part::cuboid([0, 0, 6], [16, BARRIER, 10])]),
        (Hull::Toy | Hull::Aim, _) => {
            return list(&[Part::cuboid([0, 0, 7], [16, rail_top(hull, neighbour), 9])]);
        }
        (Hull::Drawn, false) => {
            let rail = |bottom| Part::cuboid([2, bottom, 7], [6, bottom + 3, 9]);
            [post, rail(6), rail(12), Part::cuboid([6, 6, 7], [8, 15, 9])]
        }
        (Hull::Drawn, true) => {
            let rail = |bottom| Part::cuboid([0, bottom, 3], [2, bottom + 3, 7]);
            [post, rail(6), rail(12), Part::cuboid([0, 6, 1], [2, 15, 3])]
        }
    };
    left.into_iter().chain(left.map(|part| part.transformed(|at| at.with_x(-at.x)))).collect()
}

/// On a wall, the smaller plaques have the sizes of a sign and a button. On a floor or a ceiling they are square.
fn plaque(block: Block, hull: Hull) -> Parts {
    if matches!(hull, Hull::Walker | Hull::Toy) {
        return Parts::new();
    }
    let (upright, flat) = match block.choice("size") {
        Some("medium") => (Part::cuboid([0, 4, 14], [16, 12, 16]), Part::cuboid([1, 0, 1], [15, 1, 15])),
        Some("small") => (Part::cuboid([5, 6, 14], [11, 10, 16]), Part::cuboid([5, 0, 5], [11, 2, 11])),
        _ => (Part::cuboid([0, 0, 15], [16, 16, 16]), CARPET),
    };
    list(&[match block.facing() {
        Some(IVec3::Y) => flat,
        Some(IVec3::NEG_Y) => flat.upside_down(),
        _ => upright,
    }])
}

fn ladder(hull: Hull) -> Parts {
    match hull {
        // To a walker it is flush with an open trapdoor above it, which would otherwise catch their head.
        Hull::Walker => return list(&[PANEL]),
        Hull::Toy | Hull::Aim => return list(&[Part::cuboid([0, 0, 14], [16, 16, 16])]),
        Hull::Drawn => {}
    }
    let rails = [2, 12].map(|x| Part::cuboid([x, 0, 14], [x + 2, 16, 16]));
    let rungs = [1, 5, 9, 13].map(|y| Part::cuboid([4, y, 14], [12, y + 2, 15]));
    rails.into_iter().chain(rungs).collect()
}

fn torch(block: Block, hull: Hull) -> Parts {
    match (hull, block.facing() == Some(IVec3::Y)) {
        (Hull::Walker | Hull::Toy, _) => Parts::new(),
        (Hull::Aim, true) => list(&[Part::cuboid([6, 0, 6], [10, 13, 10])]),
        (Hull::Aim, false) => list(&[Part::cuboid([6, 3, 11], [10, 16, 16])]),
        (Hull::Drawn, stands) => joinery::torch(!stands),
    }
}

fn lantern(block: Block, hull: Hull) -> Parts {
    let bottom = if block.is_top() { 3 } else { 0 };
    let body = Part::cuboid([5, bottom, 5], [11, bottom + 7, 11]);
    let cap = Part::cuboid([6, bottom + 7, 6], [10, bottom + 9, 10]);
    if hull == Hull::Drawn { joinery::lantern(bottom, block.is_top()) } else { list(&[body, cap]) }
}
