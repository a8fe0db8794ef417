//! The worlds a game can start in. Each is a landform and a list of commands.

use glam::{DVec3, IVec3, Vec3};

use super::{BoxKind, Command, Facing, Layout};
use crate::math::{BlockBox, BlockPos};
use crate::toys::{Jelly, Plush, Tier, Toy};
use crate::world::{Block, Landform};

/// A world to start in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scene {
    /// Solid below y = 0.
    Flat,
    /// No blocks at all.
    Void,
    /// Plains, forests, deserts, mountains and lakes.
    Hills,
    /// Level ground, with four flights of stairs up to a gold platform.
    Stairs,
    /// A clearing in the hills, with the stairs, both fruit boxes and some toys.
    Playground,
    /// Level ground, with the player at a fruit box whose inner corner is the origin.
    FruitBox(BoxKind),
}

impl Scene {
    /// The seed that a scene has when none is given.
    pub const DEFAULT_SEED: u64 = 0;

    /// Every scene.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Flat, Self::Void, Self::Hills, Self::Stairs, Self::Playground]
            .into_iter()
            .chain(BoxKind::all().map(Self::FruitBox))
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flat => "flat",
            Self::Void => "void",
            Self::Hills => "hills",
            Self::Stairs => "stairs",
            Self::Playground => "playground",
            Self::FruitBox(kind) => kind.name(),
        }
    }

    pub(super) fn landform(self) -> Landform {
        match self {
            Self::Flat | Self::Stairs | Self::FruitBox(_) => Landform::Flat,
            Self::Void => Landform::Void,
            Self::Hills => Landform::Wilds,
            Self::Playground => Landform::WildsWithClearing,
        }
    }

    /// The player starts on the highest floor of this column, or here if it has none.
    pub(super) fn spawn(self) -> DVec3 {
        match self {
            Self::Flat | Self::Void | Self::Hills => DVec3::new(0.5, 0.0, 0.5),
            Self::Stairs => DVec3::new(0.5, 0.0, 10.5),
            Self::Playground => DVec3::new(0.5, 0.0, 17.5),
            Self::FruitBox(kind) => DVec3::new(f64::from(kind.inside().x) / 2.0, 0.0, 8.5),
        }
    }

    pub(super) fn furnishings(self) -> Vec<Command> {
        match self {
            Self::Flat | Self::Void | Self::Hills => Vec::new(),
            Self::Stairs => stairs().collect(),
            Self::Playground => stairs().chain(lamp_posts()).chain(fruit_boxes()).chain(toys()).collect(),
            Self::FruitBox(kind) => {
                vec![Command::Build(Layout::new(kind, BlockPos::new(0, 0, 0), Facing::South)), Command::Use]
            }
        }
    }
}

fn fill(a: IVec3, b: IVec3, block: Block) -> Command {
    Command::Fill(BlockBox::new(BlockPos(a), BlockPos(b)), block)
}

fn stairs() -> impl Iterator<Item = Command> {
    const TOP: i32 = 5;
    const HALF_WIDTH: i32 = 2;
    let corner = IVec3::new(HALF_WIDTH, 0, HALF_WIDTH);
    let steps = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z].into_iter().flat_map(|way| {
        (1..=TOP).map(move |step| {
            let (middle, side) =
                (way * (HALF_WIDTH + step) + IVec3::Y * (TOP - step), way.cross(IVec3::Y) * HALF_WIDTH);
            fill(middle - side, middle + side, Block::GOLD)
        })
    });
    steps.chain([fill((-corner).with_y(TOP), corner.with_y(TOP), Block::GOLD)])
}

fn lamp_posts() -> impl Iterator<Item = Command> {
    [(-5, -5), (-5, 5), (5, -5), (5, 5)].into_iter().flat_map(|(x, z)| {
        let at = |y| IVec3::new(x, y, z);
        [fill(at(0), at(1), Block::WOOD), fill(at(2), at(2), Block::LAMP)]
    })
}

fn fruit_boxes() -> [Command; 2] {
    [
        Layout::new(BoxKind::Flat, BlockPos::new(10, 1, 0), Facing::South),
        Layout::new(BoxKind::Deep, BlockPos::new(15, 1, 9), Facing::West),
    ]
    .map(Command::Build)
}

fn toys() -> impl Iterator<Item = Command> {
    let spawn = |toy: Toy, x: f64, height: f64, z: f64| {
        Command::Spawn(toy, DVec3::new(x, f64::from(toy.radius()) + height, z), Vec3::ZERO)
    };
    // Every fruit once, in a row that leads away to the left.
    let fruits = Tier::all().scan(0.0, move |along: &mut f64, tier| {
        let room = f64::from(tier.radius()) + 0.08;
        *along += 2.0 * room;
        Some(spawn(Toy::Fruit(tier), 0.4 - 0.83 * (*along - room), 0.0, 13.8 - 0.56 * (*along - room)))
    });
    let (jelly, plush) = (Toy::Jelly(Jelly::default()), Toy::Plush(Plush::default()));
    fruits.chain([
        spawn(plush, 2.0, 0.0, 13.2),
        spawn(plush, 4.9, 0.0, 12.6),
        spawn(jelly, 3.6, 0.0, 10.6),
        spawn(jelly, 7.4, 0.0, 9.6),
        spawn(jelly, 0.5, 6.0, 1.5),
    ])
}
