//! Chooses a real block of Minecraft's for each of ours, from the list in `assets/minecraft-blocks.txt`.

use std::sync::LazyLock;

use glam::IVec3;

use super::names;
use super::states::{BlockState, SIDES};
use super::table_text::{expanded, our_block, section, with_lists};
use crate::world::{Block, BlockShape, StairCorner};

const TABLE: &str = include_str!("../../../../assets/minecraft-blocks.txt");
/// Minecraft's number for version 1.20.4, whose names the list has. Later versions still have all of them.
pub const DATA_VERSION: i32 = 3700;

struct Equivalent {
    name: String,
    block: Block,
    /// Whether it may be taken for a block of another material.
    stands_in: bool,
}

static EQUIVALENTS: LazyLock<Vec<Equivalent>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (heading, stands_in) in [("stand-ins", true), ("equals", false)] {
        for line in section(TABLE, heading) {
            let (ours, theirs) =
                line.split_once(" <- ").map_or((None, line), |(ours, theirs)| (Some(ours), theirs));
            for name in expanded(&with_lists(TABLE, theirs)) {
                let block = ours.map(our_block).or_else(|| names::known(&BlockState::parse(&name)));
                all.push(Equivalent { block: block.expect("every name can be imported"), name, stands_in });
            }
        }
    }
    all
});

/// The names in the list of those blocks that are not cubes.
pub fn shaped_names() -> impl Iterator<Item = String> {
    let shaped = EQUIVALENTS.iter().filter(|equivalent| equivalent.block.shape() != BlockShape::Cube);
    shaped.map(|equivalent| BlockState::parse(&equivalent.name).name.to_owned())
}

/// A block, with all that it takes from its neighbours. Minecraft stores that too.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct JoinedBlock {
    block: Block,
    /// Whether a fence, a wall or a pane reaches to each of the first four [`SIDES`].
    arms: [bool; 4],
    has_post: bool,
    is_tall: bool,
    is_in_wall: bool,
    /// Minecraft's name for how stairs turn.
    corner: &'static str,
}

impl JoinedBlock {
    /// `neighbour` gives the block one step away in a direction.
    pub fn new(block: Block, mut neighbour: impl FnMut(IVec3) -> Block) -> Self {
        let mut joined = Self {
            block,
            arms: [false; 4],
            has_post: false,
            is_tall: false,
            is_in_wall: false,
            corner: "straight",
        };
        let right = || block.facing().unwrap_or_default().cross(IVec3::Y);
        if let BlockShape::Fence | BlockShape::Wall | BlockShape::Pane = block.shape() {
            let arms = block.arms(&mut neighbour);
            joined.arms = std::array::from_fn(|side| arms.contains(&SIDES[side].1));
        }
        match block.shape() {
            BlockShape::Wall => {
                joined.is_tall = block.is_tall_wall(neighbour(IVec3::Y));
                joined.has_post = block.has_post(neighbour);
            }
            BlockShape::Gate => {
                joined.is_in_wall =
                    [right(), -right()].into_iter().any(|way| neighbour(way).shape() == BlockShape::Wall);
            }
            // Minecraft names the sides as seen from below, so its left is on our right.
            BlockShape::Stairs => match block.stair_corner(neighbour) {
                StairCorner::Straight => {}
                StairCorner::Outer(side) => {
                    joined.corner = if side == right() { "outer_left" } else { "outer_right" }
                }
                StairCorner::Inner(side) => {
                    joined.corner = if side == right() { "inner_left" } else { "inner_right" }
                }
            },
            _ => {}
        }
        joined
    }

    /// The block as Minecraft writes it, such as `minecraft:oak_slab[type=top,waterlogged=false]`.
    pub fn to_minecraft(self) -> String {
        let block = in_minecraft_shape(self.block);
        let is_on_wall = block.kind() == Block::TORCH && block.facing() != Some(IVec3::Y);
        let name = match self.block.kind() {
            Block::LEVER => "lever",
            _ if is_on_wall => "wall_torch",
            _ => &nearest(block).name,
        };
        let mut properties = Self { block, ..self }.properties(name);
        if properties.is_empty() {
            return format!("minecraft:{name}");
        }
        properties.sort_unstable();
        let words: Vec<String> =
            properties.into_iter().map(|(property, value)| format!("{property}={value}")).collect();
        format!("minecraft:{name}[{}]", words.join(","))
    }

    fn properties(self, name: &str) -> Vec<(&'static str, &'static str)> {
        const DRY: (&str, &str) = ("waterlogged", "false");
        const UNPOWERED: (&str, &str) = ("powered", "false");
        let block = self.block;
        let own = |property: &'static str| (property, block.choice(property).unwrap_or_default());
        let way = block.facing().unwrap_or_default();
        let open = ("open", switch(block.is_open()));
        let arms = |with: &'static str, without: &'static str| {
            SIDES
                .iter()
                .zip(self.arms)
                .map(move |(&(side, _), has_arm)| (side, if has_arm { with } else { without }))
        };
        match block.shape() {
            BlockShape::Slab => vec![("type", own("half").1), DRY],
            BlockShape::Stairs => vec![("facing", side_name(-way)), own("half"), ("shape", self.corner), DRY],
            BlockShape::Fence | BlockShape::Pane => arms("true", "false").chain([DRY]).collect(),
            BlockShape::Wall => {
                let arms = arms(if self.is_tall { "tall" } else { "low" }, "none");
                arms.chain([("up", switch(self.has_post)), DRY]).collect()
            }
            BlockShape::Door => {
                let half = ("half", if block.is_top() { "upper" } else { "lower" });
                vec![own("facing"), half, own("hinge"), open, UNPOWERED]
            }
            BlockShape::Trapdoor => vec![own("facing"), own("half"), open, UNPOWERED, DRY],
            BlockShape::Gate => vec![own("facing"), ("in_wall", switch(self.is_in_wall)), open, UNPOWERED],
            BlockShape::Plaque => match (block.choice("size"), way.y) {
                (Some("small"), 0) => vec![("face", "wall"), own("facing")],
                (Some("small"), 1) => vec![("face", "floor")],
                (Some("small"), _) => vec![("face", "ceiling")],
                _ if name == "vine" => vec![(side_name(-way), "true")],
                (_, 0) => vec![own("facing")],
                _ => Vec::new(),
            },
            _ if block.axis().is_some() => vec![own("axis")],
            _ => match name {
                "wall_torch" => vec![own("facing")],
                "ladder" => vec![own("facing"), DRY],
                "lantern" => vec![("hanging", switch(block.is_top())), DRY],
                _ => Vec::new(),
            },
        }
    }
}

/// Replaces a shape that Minecraft lacks with the nearest that it has.
fn in_minecraft_shape(block: Block) -> Block {
    let reshaped = |material: Block, shape| {
        // A belt takes no shape but the slope, so its colour stands for it.
        let blank = material.shaped(shape).or_else(|| Block::paint(material.colour()).shaped(shape));
        blank.unwrap_or(block).with_settings_of(block)
    };
    match (block.shape(), block.facing()) {
        _ if block.is_ramp() => reshaped(Block::PLANKS, BlockShape::Stairs),
        _ if block.is_switch() => {
            let is_underfoot = block.kind() == Block::PLATE && block.facing() == Some(IVec3::Y);
            reshaped(Block::STONE, BlockShape::Plaque)
                .preferring("size", if is_underfoot { "medium" } else { "small" })
        }
        (BlockShape::Slope, _) if block.choice("part") == Some("low") => reshaped(block, BlockShape::Slab),
        (BlockShape::Slope, _) => reshaped(block, BlockShape::Stairs),
        (BlockShape::Plaque, Some(IVec3::NEG_Y)) => block.preferring("size", "small"),
        (BlockShape::Plaque, Some(IVec3::Y)) if block.choice("size") == Some("whole") => {
            block.preferring("size", "medium")
        }
        _ => block,
    }
}

/// The block's equal, or else the stand-in of its shape that is nearest in colour. Glass and wool stay what they are
/// if they can.
fn nearest(block: Block) -> &'static Equivalent {
    // A plaque is a button if it is small. Otherwise it is a banner, a sign or, on the floor, a pressure plate.
    let form = |block: Block| {
        let size = block.choice("size");
        (block.shape(), size, size == Some("medium") && block.facing() == Some(IVec3::Y))
    };
    let texture = |block: Block| [Block::GLASS, Block::WOOL].map(|kind| block.kind() == kind);
    let rgb = |block: Block| IVec3::from(block.colour().map(i32::from));
    let is_equal = |other: &Equivalent| other.block.plain_material() == block.plain_material();
    let candidates = EQUIVALENTS.iter().filter(|other| form(other.block) == form(block));
    let candidates = candidates.filter(|other| other.stands_in || is_equal(other));
    let unlikeness = |other: &&Equivalent| {
        (
            !is_equal(other),
            texture(other.block) != texture(block),
            rgb(other.block).distance_squared(rgb(block)),
        )
    };
    candidates.min_by_key(unlikeness).expect("every shape has a stand-in")
}

fn side_name(way: IVec3) -> &'static str {
    SIDES.iter().find(|(_, known)| *known == way).map_or("north", |&(name, _)| name)
}

fn switch(is_on: bool) -> &'static str {
    if is_on { "true" } else { "false" }
}
