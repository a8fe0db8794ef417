//! Plants trees, cacti, boulders, grass and flowers.

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};

use super::column_noise::{ColumnNoise, GroundProfile};
use super::height_field::WATER_LEVEL;
use super::soil::Soil;
use super::{ColumnBlocks, Wilds};
use crate::math::{BlockBox, BlockPos, CHUNK_SIZE, Random, smoothstep};
use crate::world::terrain::from_origin;
use crate::world::{Appearance, Block};

/// No tree reaches farther than this from its root, in metres.
pub const REACH: i32 = 5;
/// At most one tree grows on each square plot, whose side is this many metres.
const PLOT: i32 = 6;
/// No tree grows within this many metres of the plateau at the origin, or within `VISTA` to the north of it.
const GLADE: f32 = 6.0;
const VISTA: f32 = 50.0;
/// One kind of flower prevails in each square of this side, in metres, and one kind of tree in each of side `GROVE`.
const BED: i32 = 22;
const GROVE: i32 = 56;

#[derive(Clone, Copy)]
pub enum Species {
    /// A round tree that has these leaves.
    Broadleaf(Block),
    GreatOak,
    Birch,
    Pine,
    Bush,
    Cactus,
    Boulder,
}

/// A tree that has its place, and the random numbers that it will grow by.
pub struct Sapling {
    pub root: IVec3,
    pub species: Species,
    pub random: Random,
}

impl Wilds {
    /// The plant that grows on a block of the surface, or air if none does.
    pub(super) fn undergrowth(
        &self,
        profile: &GroundProfile,
        pos: IVec3,
        soil: Block,
        random: &mut Random,
    ) -> Block {
        const FLOWERS: [Block; 4] = [Block::POPPY, Block::BUTTERCUP, Block::DAISY, Block::CORNFLOWER];
        let (ground, radius) = (&profile.ground, self.height_field.plateau.radius);
        let wild = smoothstep(0.7 * radius, radius, from_origin(pos.xz()));
        let mut chance = |share: f32| random.between(0.0, 1.0) < share * wild;
        match soil {
            Block::GRASS
                if chance(0.006 + 0.2 * smoothstep(0.3, 0.7, ground.fleck) * (1.0 - 0.8 * ground.forest)) =>
            {
                let bed = (pos.xz() + random.below(9) as i32).div_euclid(IVec2::splat(BED));
                FLOWERS[Random::at(self.seed ^ 1, bed.x, bed.y).below(4) as usize]
            }
            Block::GRASS | Block::MOSS if chance(0.05 * ground.forest.max(ground.alpine)) => Block::FERN,
            Block::GRASS if chance(0.1 + 0.1 * ground.patch) => Block::TUFT,
            Block::SAND if pos.y + 1 == WATER_LEVEL && chance(0.3 * smoothstep(0.1, 0.5, ground.fleck)) => {
                Block::REEDS
            }
            Block::SAND | Block::RED_SAND if chance(0.012 * ground.desert) => Block::DRY_BUSH,
            _ => Block::AIR,
        }
    }

    /// Draws the part of each tree that lies in the column, wherever its root is.
    pub(super) fn plant_trees(&self, noise: &ColumnNoise, column: &mut ColumnBlocks) {
        for Sapling { root, species, random } in self.saplings(noise, column.corner, REACH) {
            TreeBuilder { root, random, column }.grow(species);
        }
    }

    /// The trees that are rooted in the column with a corner, or within a margin round it.
    pub(super) fn saplings(
        &self,
        noise: &ColumnNoise,
        corner: IVec2,
        margin: i32,
    ) -> impl Iterator<Item = Sapling> {
        let (low, high) = (corner - margin, corner + CHUNK_SIZE - 1 + margin);
        let [first, last] = [low, high].map(|end| end.div_euclid(IVec2::splat(PLOT)));
        let plots = (first.y..=last.y).flat_map(move |z| (first.x..=last.x).map(move |x| IVec2::new(x, z)));
        plots.filter_map(move |plot| {
            let mut random = Random::at(!self.seed, plot.x, plot.y);
            let at = plot * PLOT + IVec2::from([(); 2].map(|()| random.below(PLOT as u32 - 2) as i32));
            if at.cmplt(low).any() || at.cmpgt(high).any() || self.is_kept_open(at) {
                return None;
            }
            let profile = noise.profile_at(at);
            let (y, true) = profile.surface() else { return None };
            let species = self.species(&profile, IVec3::new(at.x, y, at.y), &mut random)?;
            Some(Sapling { root: IVec3::new(at.x, y + 1, at.y), species, random })
        })
    }

    fn is_kept_open(&self, at: IVec2) -> bool {
        let distance = from_origin(at);
        distance < self.height_field.plateau.radius + GLADE
            || (distance < VISTA && 2 * (at.x.abs() - 2 * REACH) < -at.y)
    }

    fn species(&self, profile: &GroundProfile, pos: IVec3, random: &mut Random) -> Option<Species> {
        let ground = &profile.ground;
        let cover = Soil::at(profile, pos.y, 0.0).block(pos.y, 0).filter(|_| pos.y >= WATER_LEVEL)?;
        let grove = (pos.xz() + random.below(24) as i32).div_euclid(IVec2::splat(GROVE));
        let mut chance = |share: f32| random.between(0.0, 1.0) < share;
        Some(match cover {
            Block::SAND | Block::RED_SAND
                if profile.slope < 0.8 && chance(0.07 * (2.0 * ground.desert - 1.0)) =>
            {
                Species::Cactus
            }
            Block::SNOW if profile.slope < 1.1 && pos.y < 72 && chance(0.1) => Species::Pine,
            Block::GRASS | Block::MOSS if chance(smoothstep(0.02, 0.14, ground.alpine)) => {
                chance(0.14 + 0.45 * ground.forest).then_some(Species::Pine)?
            }
            Block::GRASS | Block::MOSS if chance(0.014 + 0.6 * ground.forest) => {
                let leads = chance(0.75);
                match Random::at(self.seed ^ 2, grove.x, grove.y).below(8) {
                    0 | 1 if leads => Species::Birch,
                    2 if leads => Species::Broadleaf(Block::BLOSSOM),
                    3 if leads => Species::Broadleaf(Block::MAPLE_LEAVES),
                    _ if chance(0.14) => Species::GreatOak,
                    _ => Species::Broadleaf(Block::LEAVES),
                }
            }
            Block::GRASS if chance(0.012 + 0.1 * ground.forest) => Species::Bush,
            Block::GRASS if chance(0.006) => Species::Boulder,
            _ => return None,
        })
    }
}

/// Draws one tree into a column. It uses the same random numbers in every column that the tree reaches, so the parts
/// fit.
struct TreeBuilder<'c> {
    root: IVec3,
    random: Random,
    column: &'c mut ColumnBlocks,
}

impl TreeBuilder<'_> {
    fn grow(&mut self, species: Species) {
        let extra = self.random.below(3) as i32;
        match species {
            Species::Broadleaf(leaves) => {
                let (height, radius) = (5 + extra, self.random.between(2.6, 3.5));
                self.stem(
                    IVec3::ZERO,
                    height,
                    if leaves == Block::LEAVES { Block::WOOD } else { Block::DARK_WOOD },
                );
                self.clump(IVec3::Y * (height - 1), Vec3::new(radius, 2.9, radius), leaves);
            }
            Species::GreatOak => {
                let height = 8 + extra;
                self.stem(IVec3::ZERO, height, Block::WOOD);
                self.clump(IVec3::Y * (height - 1), Vec3::new(3.7, 3.2, 3.7), Block::LEAVES);
                for way in [IVec3::X, IVec3::Z, IVec3::NEG_X, IVec3::NEG_Z] {
                    let fork = IVec3::Y * (height - 4 - self.random.below(2) as i32);
                    self.stem(fork + way, 1, Block::WOOD);
                    self.stem(fork + way * 2 + IVec3::Y, 1, Block::WOOD);
                    self.clump(fork + way * 3 + IVec3::Y * 2, Vec3::new(2.6, 2.2, 2.6), Block::LEAVES);
                }
            }
            Species::Birch => {
                let height = 7 + extra;
                self.stem(IVec3::ZERO, height, Block::BIRCH_WOOD);
                self.clump(IVec3::Y * (height - 2), Vec3::new(2.5, 4.2, 2.5), Block::LEAVES);
            }
            Species::Pine => {
                let height = 8 + 2 * extra;
                self.stem(IVec3::ZERO, height - 2, Block::DARK_WOOD);
                // The boughs are in tiers, each wider than the one above.
                for down in 0..height - 2 {
                    let radius =
                        if down < 2 { 0.5 } else { 1.1 + 0.22 * down as f32 - 1.1 * (down % 2) as f32 };
                    self.fill(
                        IVec3::Y * (height - 1 - down),
                        IVec3::new(3, 0, 3),
                        Block::PINE_NEEDLES,
                        |offset, _| offset.length() < radius,
                    );
                }
            }
            Species::Bush => self.clump(IVec3::ZERO, Vec3::new(1.8, 1.6, 1.8), Block::LEAVES),
            Species::Boulder => {
                self.clump(IVec3::ZERO, Vec3::splat(1.5 + 0.3 * extra as f32), Block::MOSSY_STONE)
            }
            Species::Cactus => {
                self.stem(IVec3::ZERO, 3 + extra + extra / 2, Block::CACTUS);
                let way = if self.random.below(2) == 0 { IVec3::X } else { IVec3::Z };
                for (way, height) in [(way, 2), (-way, 3)].into_iter().filter(|_| extra == 2) {
                    self.stem(way + IVec3::Y * height, 1, Block::CACTUS);
                    self.stem(way * 2 + IVec3::Y * height, 2, Block::CACTUS);
                }
            }
        }
    }

    fn stem(&mut self, foot: IVec3, height: i32, block: Block) {
        (0..height).for_each(|y| self.put(foot + IVec3::Y * y, block));
    }

    /// Draws a ragged dome, flatter below than above.
    fn clump(&mut self, centre: IVec3, radii: Vec3, block: Block) {
        self.fill(centre, radii.as_ivec3(), block, |offset, random| {
            let squashed = offset.with_y(offset.y.min(1.6 * offset.y)) / radii;
            squashed.length_squared() < random.between(0.84, 1.0)
        });
    }

    fn fill(&mut self, centre: IVec3, reach: IVec3, block: Block, holds: impl Fn(Vec3, &mut Random) -> bool) {
        for BlockPos(offset) in BlockBox::new(BlockPos(-reach), BlockPos(reach)).iter() {
            if holds(offset.as_vec3(), &mut self.random) {
                self.put(centre + offset, block);
            }
        }
    }

    /// Sets a block of the tree. Any block replaces air or a plant, and an opaque one also replaces leaves.
    fn put(&mut self, offset: IVec3, block: Block) {
        if let Some(cell) = self.column.cell(self.root + offset)
            && (matches!(cell.appearance(), Appearance::Invisible | Appearance::Plant)
                || cell.appearance() == Appearance::Leafy && block.is_opaque())
        {
            *cell = block;
        }
    }
}
