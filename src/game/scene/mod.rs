//! The worlds a game can start in. Each is a landform and a list of commands.

mod ball_course;
mod cottage;
mod dam;
mod demolition;
mod factory;
mod garage;
mod playground;
mod sky_course;

use glam::{DVec3, IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::sandbox::Exhibit;
use super::{BoxKind, BoxLayout, Command, Course, Facing, Item, Slot, Stand};
use crate::math::{BlockBox, BlockPos};
use crate::toys::{Prop, ReadyProp, Toy};
use crate::world::{Block, Landform};

/// A world to start in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Scene {
    /// Level ground that is solid below y = 0.
    Flat,
    /// A world with no blocks at all.
    Void,
    /// Plains, forests, deserts, mountains and lakes.
    Hills,
    /// Level ground, with four flights of stairs up to a gold platform.
    Stairs,
    /// A clearing in the hills, with something of everything.
    Playground,
    /// Level ground, with the player at a fruit box whose inner corner is the origin.
    FruitBox(BoxKind),
    /// Level ground, with the player at a crane whose inner corner is two blocks over the origin.
    Crane,
    /// A timed course, with the player on its start line as a ball.
    BallCourse,
    /// Dispensers, conveyors and ramps that feed a vat of merging fruits.
    Factory,
    /// A castle, a run of dominoes and a bowling lane, with bombs at hand.
    Demolition,
    /// Level ground with a track, and the player in a car at its start.
    Garage,
    /// A reservoir with floodgates, above a valley of fruit. Its water flows.
    Dam,
    /// A course with checkpoints, high over a lake in the hills, with the player on its start as a ball.
    SkyCourse,
}

impl Scene {
    /// The seed that a scene has when none is given.
    pub const DEFAULT_SEED: u64 = 0;

    /// Every scene.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Flat, Self::Void, Self::Hills, Self::Stairs, Self::Playground]
            .into_iter()
            .chain(BoxKind::all().map(Self::FruitBox))
            .chain([Self::Crane, Self::BallCourse, Self::Factory, Self::Demolition, Self::Garage, Self::Dam])
            .chain([Self::SkyCourse])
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
            Self::Crane => "crane",
            Self::BallCourse => "ball-course",
            Self::Factory => "factory",
            Self::Demolition => "demolition",
            Self::Garage => "garage",
            Self::Dam => "dam",
            Self::SkyCourse => "sky-course",
        }
    }

    pub(super) fn landform(self) -> Landform {
        match self {
            Self::Flat
            | Self::Stairs
            | Self::FruitBox(_)
            | Self::Crane
            | Self::BallCourse
            | Self::Factory
            | Self::Demolition
            | Self::Garage
            | Self::Dam => Landform::Flat,
            Self::Void => Landform::Void,
            Self::Hills => Landform::Wilds,
            Self::Playground | Self::SkyCourse => Landform::WildsWithClearing,
        }
    }

    /// The player starts on the highest floor of this column, or here if it has none.
    pub(super) fn spawn(self) -> DVec3 {
        match self {
            Self::Flat | Self::Void | Self::Hills | Self::BallCourse | Self::Dam | Self::SkyCourse => {
                DVec3::new(0.5, 0.0, 0.5)
            }
            Self::Garage => DVec3::new(-3.5, 0.0, 3.5),
            Self::Crane => DVec3::new(3.0, 0.0, 11.5),
            Self::Factory => DVec3::new(0.5, 0.0, 13.5),
            Self::Stairs | Self::Demolition => DVec3::new(0.5, 0.0, 10.5),
            Self::Playground => DVec3::new(0.5, 0.0, 17.5),
            Self::FruitBox(kind) => DVec3::new(f64::from(kind.inside().x) / 2.0, 0.0, 8.5),
        }
    }

    /// The scene's dispenser whose fruits score nothing. The factory has none, since its score is the tally of what
    /// it has made.
    pub(super) fn exhibit(self) -> Exhibit {
        if self == Self::Playground { Exhibit::at(playground::DISPENSER) } else { Exhibit::default() }
    }

    pub(super) fn course(self) -> Option<Course> {
        (self == Self::SkyCourse).then(sky_course::course)
    }

    /// The commands that build the scene on its landform.
    pub(super) fn furnishings(self) -> Vec<Command> {
        match self {
            Self::Flat | Self::Void | Self::Hills => Vec::new(),
            Self::Stairs => stairs().collect(),
            Self::Playground => playground::furnishings().collect(),
            Self::Crane => {
                vec![Command::BuildCrane(Stand::new(BlockPos::new(0, 2, 0), Facing::South)), Command::Use]
            }
            Self::BallCourse => ball_course::furnishings(),
            Self::Factory => factory::furnishings(),
            Self::Demolition => demolition::furnishings(),
            Self::Garage => garage::furnishings(),
            Self::Dam => dam::furnishings(),
            Self::SkyCourse => sky_course::furnishings(),
            Self::FruitBox(kind) => {
                vec![
                    Command::BuildFruitBox(BoxLayout::new(kind, BlockPos::new(0, 0, 0), Facing::South)),
                    Command::Use,
                ]
            }
        }
    }
}

fn fill(a: impl Into<IVec3>, b: impl Into<IVec3>, block: Block) -> Command {
    Command::Fill(BlockBox::new(BlockPos(a.into()), BlockPos(b.into())), block)
}

fn faced(block: Block, facing: Facing) -> Block {
    block.faced(facing.step())
}

/// The commands that put items in the hotbar, from the left.
fn hotbar(items: impl IntoIterator<Item = Item>) -> impl Iterator<Item = Command> {
    Slot::all().zip(items).map(|(slot, item)| Command::Stock(slot, item))
}

/// A pyramid of crates with a barrel on top, whose lowest row starts at a point and runs east.
fn crates([x, y, z]: [f64; 3], base: i32) -> impl Iterator<Item = Command> {
    let place = move |row: i32, nth: i32| [x + 1.1 * f64::from(2 * nth + row) / 2.0, y + f64::from(row), z];
    let rows = (0..base).flat_map(move |row| (0..base - row).map(move |nth| place(row, nth)));
    let top = DVec3::from(place(base - 1, 0)) + DVec3::Y;
    rows.map(|at| ready_prop(ReadyProp::Crate, at)).chain([ready_prop(ReadyProp::Barrel, top.into())])
}

fn dispenser(toy: &str, every: &str) -> Block {
    Block::DISPENSER
        .with("toy", toy)
        .and_then(|block| block.with("every", every))
        .expect("those are among its choices")
}

/// The fills for a slope of some steps, with solid blocks under it. Its lowest row of ramps runs from `a` to `b`.
fn slope(
    a: [i32; 3],
    b: [i32; 3],
    steps: i32,
    facing: Facing,
    support: Block,
) -> impl Iterator<Item = Command> {
    (0..steps).flat_map(move |step| {
        let [a, b] = [a, b].map(|end| IVec3::from(end) - facing.step() * step);
        let up = IVec3::Y * step;
        [fill(a, b + up, support), fill(a + up, b + up, faced(Block::RAMP, facing))]
    })
}

/// The command for a toy that rests on a surface at a height.
fn toy(toy: Toy, [x, height, z]: [f64; 3]) -> Command {
    Command::Spawn(toy, DVec3::new(x, f64::from(toy.radius()) + height, z), Vec3::ZERO)
}

/// The command for a ready-made prop that stands on a point.
fn ready_prop(ready: ReadyProp, foot: [f64; 3]) -> Command {
    let prop = Prop::from(ready);
    Command::Spawn(
        Toy::Prop(prop),
        DVec3::from(foot) + DVec3::Y * (prop.own_model().size().y / 2.0),
        Vec3::ZERO,
    )
}

fn stairs() -> impl Iterator<Item = Command> {
    const TOP: i32 = 5;
    const HALF_WIDTH: i32 = 2;
    let corner = IVec3::new(HALF_WIDTH, 0, HALF_WIDTH);
    let steps = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z].into_iter().flat_map(|way| {
        (1..=TOP).map(move |step| {
            let middle = way * (HALF_WIDTH + step) + IVec3::Y * (TOP - step);
            let side = way.cross(IVec3::Y) * HALF_WIDTH;
            fill(middle - side, middle + side, Block::GOLD)
        })
    });
    steps.chain([fill((-corner).with_y(TOP), corner.with_y(TOP), Block::GOLD)])
}
