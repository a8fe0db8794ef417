//! The space that each shape fills, worked out from the manual's words and not from the game's own table.

use proptest::prelude::*;
use squishbox::glam::{DVec3, IVec3};
use squishbox::{Aabb, Block, BlockPos, BlockShape, World};

const SIDES: [(&str, IVec3); 4] =
    [("north", IVec3::NEG_Z), ("east", IVec3::X), ("south", IVec3::Z), ("west", IVec3::NEG_X)];

/// A convex solid in a cell: all that lies behind some planes. Each has a normal, and an offset from the cell's centre.
#[derive(Clone)]
struct Lump(Vec<(DVec3, f64)>);

impl Lump {
    /// The whole width of a cell, between two heights in sixteenths.
    fn layer(bottom: f64, top: f64) -> Self {
        let sides = SIDES.map(|(_, way)| (way.as_dvec3(), 0.5));
        Self(
            [(DVec3::Y, top / 16.0 - 0.5), (DVec3::NEG_Y, 0.5 - bottom / 16.0)]
                .into_iter()
                .chain(sides)
                .collect(),
        )
    }

    /// What is left when it reaches only so many sixteenths from the centre in a direction.
    fn up_to(mut self, way: IVec3, sixteenths: f64) -> Self {
        self.0.push((way.as_dvec3(), sixteenths / 16.0));
        self
    }

    fn thin(self, way: IVec3, thickness: f64) -> Self {
        self.up_to(way, thickness / 2.0).up_to(-way, thickness / 2.0)
    }

    fn post(width: f64, top: f64) -> Self {
        Self::layer(0.0, top).thin(IVec3::X, width).thin(IVec3::Z, width)
    }

    /// How deep a box is in it. The box is relative to the cell's centre.
    fn depth_of(&self, Aabb { min, max }: Aabb) -> f64 {
        let depth =
            |&(normal, offset): &(DVec3, f64)| offset - (normal * min).min(normal * max).element_sum();
        self.0.iter().map(depth).fold(f64::INFINITY, f64::min)
    }
}

fn facing(block: Block) -> IVec3 {
    SIDES.iter().find(|(name, _)| Some(*name) == block.choice("facing")).map_or(IVec3::ZERO, |side| side.1)
}

/// What is surely solid in a cell. `barrier` is the height of a fence in sixteenths. Arms count only between blocks of
/// one shape, and stairs with other stairs behind them only by their lower half.
fn lumps(world: &World, pos: BlockPos, barrier: f64) -> Vec<Lump> {
    let (block, whole) = (world.block(pos), Lump::layer(0.0, 16.0));
    let (front, is) = (facing(block), |name: &str, choice: &str| block.choice(name) == Some(choice));
    let is_alike = |way: IVec3| world.block(BlockPos(pos.0 + way)).shape() == block.shape();
    let star = |width: f64, top: f64| -> Vec<Lump> {
        let arm = |way: IVec3| Lump::layer(0.0, top).thin(way.cross(IVec3::Y), width).up_to(-way, 0.0);
        let arms = SIDES.into_iter().filter(|side| is_alike(side.1)).map(|side| arm(side.1));
        arms.chain([Lump::post(width, top)]).collect()
    };
    let slope = |run: f64, offset: f64| vec![whole.clone().up_to(front + IVec3::Y * run as i32, offset)];
    let mut lumps = match (block.name(), block.shape()) {
        _ if !block.is_solid() => vec![],
        ("ladder", _) => vec![whole.up_to(front, -6.0)],
        ("lantern", _) => return vec![Lump::post(6.0, 7.0).up_to(IVec3::NEG_Y, 5.0)],
        (_, BlockShape::Slope) if is("part", "low") => {
            slope(2.0, -8.0).into_iter().map(|lump| lump.up_to(IVec3::Y, 0.0)).collect()
        }
        (_, BlockShape::Slope) if is("part", "high") => slope(2.0, 8.0),
        ("ramp", _) | (_, BlockShape::Slope) => slope(1.0, 0.0),
        (_, BlockShape::Cube) => vec![whole],
        (_, BlockShape::Stairs) if !is_alike(-front) => vec![Lump::layer(0.0, 8.0), whole.up_to(front, 0.0)],
        (_, BlockShape::Slab | BlockShape::Stairs) => vec![Lump::layer(0.0, 8.0)],
        (_, BlockShape::Carpet) => vec![Lump::layer(0.0, 1.0)],
        (_, BlockShape::Fence) => star(2.0, barrier),
        (_, BlockShape::Wall) => star(6.0, barrier),
        (_, BlockShape::Pane) => star(2.0, 16.0),
        (_, BlockShape::Gate) => vec![Lump::layer(0.0, barrier).thin(front, 2.0)],
        (_, BlockShape::Trapdoor) if is("state", "closed") => vec![Lump::layer(0.0, 3.0)],
        (_, BlockShape::Door) if is("state", "open") => {
            let right = front.cross(IVec3::Y);
            vec![whole.up_to(if is("hinge", "left") { right } else { -right }, -5.0)]
        }
        (_, BlockShape::Door | BlockShape::Trapdoor) => vec![whole.up_to(front, -5.0)],
        _ => panic!("the oracle does not know {block}"),
    };
    if is("half", "top") {
        lumps.iter_mut().flat_map(|lump| &mut lump.0).for_each(|(normal, _)| normal.y = -normal.y);
    }
    lumps
}

fn depth(world: &World, bounds: Aabb, barrier: f64) -> f64 {
    let cells = Aabb { min: bounds.min - 1.0, max: bounds.max + 0.01 }.blocks().iter();
    // Ladders and whatever is open give way to the `classic` box, which is as wide as a cell.
    let is_wide = bounds.max.x - bounds.min.x > 0.9;
    let gives_way =
        |block: Block| is_wide && (block.name() == "ladder" || block.choice("state") == Some("open"));
    let depths =
        cells.filter(|&pos| world.block(pos).is_solid() && !gives_way(world.block(pos))).flat_map(|pos| {
            let centre = pos.bounds().centre();
            let local = Aabb { min: bounds.min - centre, max: bounds.max - centre };
            lumps(world, pos, barrier).into_iter().map(move |lump| lump.depth_of(local))
        });
    depths.fold(0.0, f64::max)
}

/// How deep a walker's box is in the blocks, in metres.
pub fn walker_depth(world: &World, bounds: Aabb) -> f64 {
    depth(world, bounds, 24.0)
}

/// How deep a point of a toy is in the blocks, in metres.
pub fn point_depth(world: &World, point: DVec3) -> f64 {
    depth(world, Aabb { min: point, max: point }, 14.0)
}

/// Any shape in any state, with each shape about as likely as the others.
pub fn any_shape() -> impl Strategy<Value = Block> {
    let shaped = BlockShape::all().filter_map(|shape| Block::BRICK.shaped(shape));
    let others = [Block::RAMP, Block::LADDER, Block::TORCH, Block::LANTERN];
    let kinds: Vec<Block> = shaped.chain(others).chain(Block::CONVEYOR.shaped(BlockShape::Slope)).collect();
    prop::sample::select(kinds).prop_flat_map(|kind| {
        prop::sample::select(kind.states().filter(|block| block.channel().is_none()).collect::<Vec<Block>>())
    })
}
