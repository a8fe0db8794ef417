//! Generator 1's hills: a height map with oaks on it.

use std::ops::Range;

use glam::{DVec2, IVec2, IVec3, Vec3};

use super::octave::Octave;
use super::{ColumnOutline, GroundPost, TreeBox, from_origin};
use crate::math::{BlockBox, BlockPos, CHUNK_SIZE, ChunkPos, Random, smoothstep};
use crate::world::{Block, Chunk};

/// The heights that are generated. Below them is plain stone, and above them is air.
pub const HEIGHTS: Range<i32> = -32..96;
/// The surface is clamped between these two heights, in metres.
const LOWEST: i32 = -24;
const HIGHEST: i32 = 78;
const SAND_BELOW: i32 = -7;
const ROCK_ABOVE: i32 = 34;
const SNOW_ABOVE: i32 = 46;
const SOIL_DEPTH: i32 = 4;
/// The clearing is level within the first distance from the origin, in metres, and has become hills at the second.
const CLEARING: (f32, f32) = (20.0, 64.0);
/// At most one tree grows on each square plot, whose side is this many metres.
const TREE_PLOT: i32 = 6;
const CROWN_RADIUS: i32 = 3;
const TALLEST_TREE: i32 = 10;
/// No tree stands within this many metres of the spawn point.
const GLADE: f32 = 8.0;

pub struct Hills {
    seed: u64,
    clearing: bool,
    octaves: HillOctaves,
}

struct HillOctaves {
    highlands: Octave,
    ridges: Octave,
    swell: Octave,
    knolls: Octave,
    bumps: Octave,
    woods: Octave,
}

impl Hills {
    pub fn new(seed: u64, clearing: bool) -> Self {
        let mut random = Random::new(seed);
        let [highlands, ridges, swell, knolls, bumps, woods] =
            [310.0, 105.0, 130.0, 47.0, 17.0, 90.0].map(|length| Octave::new(&mut random, length));
        Self { seed, clearing, octaves: HillOctaves { highlands, ridges, swell, knolls, bumps, woods } }
    }

    pub fn chunk(&self, pos: ChunkPos) -> Chunk {
        let (mut chunk, inside) = (Chunk::filled(Block::AIR), pos.blocks());
        let (min, max) = (inside.min().0, inside.max().0);
        let surfaces: Vec<IVec3> = (BlockBox::new(BlockPos(min), BlockPos(max.with_y(min.y))).iter())
            .map(|BlockPos(column)| column.with_y(self.height(column.x, column.z)))
            .collect();
        if surfaces.iter().all(|surface| surface.y - SOIL_DEPTH > max.y) {
            return Chunk::filled(Block::STONE);
        }
        for surface in surfaces {
            let (cover, soil) = self.cover(surface);
            for y in min.y..surface.y.min(min.y + CHUNK_SIZE) {
                let block = match surface.y - y {
                    1 => cover,
                    2..=SOIL_DEPTH => soil,
                    _ => Block::STONE,
                };
                chunk.set(BlockPos(surface.with_y(y)).local(), block);
            }
        }
        self.plant_trees(inside, &mut chunk);
        chunk
    }

    pub fn outline(&self, column: IVec2) -> ColumnOutline {
        let inside = ChunkPos::in_column(column, 0).blocks();
        let corner = inside.min().0;
        let post = |local: IVec2| {
            let at = corner + IVec3::new(local.x, 0, local.y);
            let height = self.height(at.x, at.z);
            let (cover, _) = self.cover(at.with_y(height));
            GroundPost { height, cover, flank: cover }
        };
        let boxes = |tree: Tree| {
            let foot = (tree.root - corner).as_vec3() + Vec3::new(0.5, 0.0, 0.5);
            TreeBox::round_tree(foot, tree.trunk as f32, [tree.crown; 2], [Block::WOOD, Block::LEAVES])
        };
        let trees = self.trees_on(inside).filter(|tree| inside.contains(BlockPos(tree.root.with_y(0))));
        let ground = ColumnOutline::posts().map(post).collect();
        ColumnOutline { ground, trees: trees.flat_map(boxes).collect(), water: None }
    }

    /// The height of the ground's surface.
    fn height(&self, x: i32, z: i32) -> i32 {
        let relief = if self.clearing {
            smoothstep(CLEARING.0, CLEARING.1, from_origin(IVec2::new(x, z)))
        } else {
            1.0
        };
        let (octaves, at) = (&self.octaves, DVec2::new(x.into(), z.into()));
        let highland = smoothstep(0.0, 0.7, octaves.highlands.at(at));
        let ridge = 1.0 - octaves.ridges.at(at).abs();
        let height = 3.0
            + 13.0 * octaves.swell.at(at)
            + (3.5 + 4.0 * highland) * octaves.knolls.at(at)
            + (0.8 + 2.0 * highland) * octaves.bumps.at(at)
            + highland * (14.0 + 38.0 * ridge * ridge);
        ((height * relief).round() as i32).clamp(LOWEST, HIGHEST)
    }

    /// The block that covers the ground at a point of the surface, and the soil beneath it.
    fn cover(&self, surface: IVec3) -> (Block, Block) {
        let ragged = surface.y + Random::at(self.seed, surface.x, surface.z).below(3) as i32;
        if surface.y < SAND_BELOW {
            (Block::SAND, Block::SAND)
        } else if ragged > SNOW_ABOVE {
            (Block::SNOW, Block::STONE)
        } else if ragged > ROCK_ABOVE {
            (Block::STONE, Block::STONE)
        } else {
            (Block::GRASS, Block::DIRT)
        }
    }

    /// Draws the part of each tree that lies in `inside`, whichever chunk its root is in.
    fn plant_trees(&self, inside: BlockBox, chunk: &mut Chunk) {
        for tree in self.trees_on(inside.grown(CROWN_RADIUS)) {
            for pos in tree.bounds().intersection(inside).into_iter().flat_map(BlockBox::iter) {
                match (tree.block_at(pos), chunk.get(pos.local())) {
                    (Some(block), Block::AIR | Block::LEAVES) => chunk.set(pos.local(), block),
                    _ => continue,
                }
            }
        }
    }

    /// The trees of the plots that a box stands on.
    fn trees_on(&self, area: BlockBox) -> impl Iterator<Item = Tree> {
        let [first, last] = [area.min(), area.max()].map(|end| end.0.div_euclid(IVec3::splat(TREE_PLOT)));
        let plots = BlockBox::new(BlockPos(first.with_y(0)), BlockPos(last.with_y(0)));
        plots.iter().filter_map(|plot| self.tree(plot.0))
    }

    fn tree(&self, plot: IVec3) -> Option<Tree> {
        let mut random = Random::at(!self.seed, plot.x, plot.z);
        let [x, z] =
            [plot.x, plot.z].map(|plot| plot * TREE_PLOT + random.below(TREE_PLOT as u32 - 2) as i32);
        let chance =
            0.02 + 0.6 * smoothstep(0.05, 0.6, self.octaves.woods.at(DVec2::new(x.into(), z.into())));
        let open = if self.clearing { CLEARING.0 } else { GLADE };
        if random.between(0.0, 1.0) > chance || from_origin(IVec2::new(x, z)) < open {
            return None;
        }
        let root = IVec3::new(x, self.height(x, z), z);
        let (trunk, crown) = (5 + random.below(3) as i32, random.between(2.5, 3.3));
        (self.cover(root).0 == Block::GRASS).then_some(Tree { root, trunk, crown })
    }
}

struct Tree {
    root: IVec3,
    /// The height of the trunk, in blocks.
    trunk: i32,
    /// The radius of the crown, in metres.
    crown: f32,
}

impl Tree {
    fn bounds(&self) -> BlockBox {
        let spread = IVec3::new(CROWN_RADIUS, 0, CROWN_RADIUS);
        BlockBox::new(BlockPos(self.root - spread), BlockPos(self.root + spread.with_y(TALLEST_TREE - 1)))
    }

    fn block_at(&self, pos: BlockPos) -> Option<Block> {
        let from_top = pos.0 - self.root - IVec3::Y * (self.trunk - 1);
        if from_top.x == 0 && from_top.z == 0 && from_top.y <= 0 {
            return Some(Block::WOOD);
        }
        // The crown is a dome, flatter below than above.
        let squash = if from_top.y < 0 { 1.8 } else { 1.1 };
        let offset = from_top.as_vec3().with_y(from_top.y as f32 * squash);
        (offset.length() < self.crown).then_some(Block::LEAVES)
    }
}
