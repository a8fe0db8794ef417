//! The two kinds of fruit box, the blocks that they are made of, and how one is built.

use glam::{DVec2, DVec3, IVec3};
use serde::{Deserialize, Serialize};

use super::FruitBox;
use crate::game::machines::life_cycle::Design;
use crate::game::machines::stand::read_corner;
use crate::game::machines::{Facing, Machine, MachineKind, MachineSite, Stand};
use crate::game::{Command, CommandError, Item};
use crate::math::{BlockBox, BlockPos, Random};
use crate::toys::Toys;
use crate::world::Block;

/// The most fruit boxes in a world, of both kinds together.
pub(in crate::game) const BOX_LIMIT: usize = 32;
/// The line is this far above the rim, in metres.
const LINE: f64 = 0.6;
/// The held fruit's centre is this far above the line, in metres.
const DROPPER: f64 = 0.55;

/// The two fruit box games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BoxKind {
    /// Fruits stay on one upright plane.
    Flat,
    /// The floor is square, and the dropper moves on two axes.
    Deep,
}

impl BoxKind {
    /// Both kinds.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Flat, Self::Deep].into_iter()
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flat => "fruit-box",
            Self::Deep => "fruit-box-3d",
        }
    }

    /// The width, height and depth of the inside, in metres. The flat box is just deep enough for a watermelon.
    /// The deep one is the size at which a game lasts about as long.
    pub fn inside(self) -> IVec3 {
        match self {
            Self::Flat => IVec3::new(4, 5, 3),
            Self::Deep => IVec3::new(3, 3, 3),
        }
    }
}

impl Design for BoxKind {
    fn name(&self) -> &'static str {
        Self::name(*self)
    }

    fn item(&self) -> Item {
        Item::FruitBox(*self)
    }

    fn build_command(&self, stand: Stand) -> Command {
        Command::BuildFruitBox(BoxLayout::new(*self, stand.corner, stand.facing))
    }

    fn blocks(&self, stand: Stand) -> BlockBox {
        stand.cells([-1; 3], (self.inside() - IVec3::Y).into())
    }

    fn parts(&self, stand: Stand) -> Vec<(BlockBox, Block)> {
        let IVec3 { x: wide, y: high, z: deep } = self.inside();
        vec![
            (self.blocks(stand), Block::GLASS),
            (stand.cells([-1; 3], [wide, -1, deep]), Block::PLANKS),
            // The back is dark, so that every fruit and the guide stand out against it.
            (stand.cells([-1, 0, -1], [wide, high - 1, -1]), Block::SLATE),
            (stand.cells([0; 3], [wide - 1, high - 1, deep - 1]), Block::AIR),
        ]
    }

    fn front(&self) -> IVec3 {
        IVec3::new(self.inside().x / 2, -1, self.inside().z)
    }

    fn check_count(&self, built: usize) -> Result<(), CommandError> {
        if built < BOX_LIMIT { Ok(()) } else { Err(CommandError::TooManyBoxes) }
    }

    fn no_room(&self) -> CommandError {
        CommandError::NoRoom(*self)
    }

    fn keeps_best_score(&self) -> bool {
        true
    }

    fn start(&self, stand: Stand, random: Random, _: &Toys) -> Machine {
        Machine::FruitBox(FruitBox::new(BoxLayout::new(*self, stand.corner, stand.facing), random))
    }
}

/// A fruit box's kind, and its [`Stand`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoxLayout {
    kind: BoxKind,
    #[serde(deserialize_with = "read_corner")]
    corner: BlockPos,
    facing: Facing,
}

impl BoxLayout {
    /// `corner` is the lowest block of air inside the box, at the back on the left as seen from the front.
    pub fn new(kind: BoxKind, corner: BlockPos, facing: Facing) -> Self {
        let Stand { corner, facing } = Stand::new(corner, facing);
        Self { kind, corner, facing }
    }

    /// Which game it is.
    pub fn kind(&self) -> BoxKind {
        self.kind
    }

    /// The box round the whole machine: its walls, its base and the air within.
    pub fn blocks(&self) -> BlockBox {
        self.site().blocks()
    }

    /// Converts a point from the box's own coordinates to the world's.
    pub fn to_world(&self, local: DVec3) -> DVec3 {
        self.stand().to_world(local)
    }

    /// Converts a point from the world's coordinates to the box's own.
    pub fn to_local(&self, point: DVec3) -> DVec3 {
        self.stand().to_local(point)
    }

    /// The height of the line above the floor, in metres.
    pub fn line(&self) -> f64 {
        self.size().y + LINE
    }

    pub(crate) fn size(&self) -> DVec3 {
        self.kind.inside().as_dvec3()
    }

    /// Where a fruit hangs when it is aimed at a point of the floor. The whole fruit stays within the walls.
    pub(super) fn dropper(&self, aim: DVec2, radius: f64) -> DVec3 {
        let size = self.size();
        let depth =
            if self.kind == BoxKind::Flat { size.z / 2.0 } else { aim.y.clamp(radius, size.z - radius) };
        DVec3::new(aim.x.clamp(radius, size.x - radius), self.line() + DROPPER, depth)
    }

    pub(crate) fn stand(&self) -> Stand {
        Stand { corner: self.corner, facing: self.facing }
    }

    pub(in crate::game) fn site(&self) -> MachineSite {
        MachineKind::FruitBox(self.kind).at(self.stand())
    }
}
