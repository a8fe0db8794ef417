//! Where a fruit box stands, and the blocks it is made of.

use glam::{DVec2, DVec3, IVec3};
use serde::{Deserialize, Serialize};

use crate::game::{Facing, Stand};
use crate::math::{BlockBox, BlockPos};
use crate::world::Block;

/// The line is this far above the rim, m.
const LINE: f64 = 0.6;
/// The held fruit's centre is this far above the line, m.
const DROPPER: f64 = 0.55;

/// The two fruit box games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BoxKind {
    /// Fruits stay on one upright plane.
    Flat,
    /// A square floor, and a dropper that moves on two axes.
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

    /// Width, height and depth inside, m. The flat box is just deep enough for a watermelon. The deep one
    /// is the size at which a game lasts about as long.
    pub fn inside(self) -> IVec3 {
        match self {
            Self::Flat => IVec3::new(4, 5, 3),
            Self::Deep => IVec3::new(3, 3, 3),
        }
    }
}

/// A fruit box's kind, and its [`Stand`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BoxLayout {
    kind: BoxKind,
    corner: BlockPos,
    facing: Facing,
}

impl BoxLayout {
    /// `corner` is the lowest block of air inside the box, at the back on the left as seen from the front.
    pub fn new(kind: BoxKind, corner: BlockPos, facing: Facing) -> Self {
        let Stand { corner, facing } = Stand::new(corner, facing);
        Self { kind, corner, facing }
    }

    /// The box whose base has a block in the middle of its front edge.
    pub(crate) fn fronted_at(kind: BoxKind, front: BlockPos, facing: Facing) -> Self {
        let size = kind.inside();
        Self {
            corner: Self { kind, corner: front, facing }.cell(IVec3::new(-size.x / 2, 1, -size.z)),
            kind,
            facing,
        }
    }

    /// Which game it is.
    pub fn kind(&self) -> BoxKind {
        self.kind
    }

    /// All of it: walls, base and the air within.
    pub fn blocks(&self) -> BlockBox {
        BlockBox::new(self.cell(IVec3::NEG_ONE), self.cell(self.kind.inside() - IVec3::Y))
    }

    /// A point in the box's own coordinates, as a point of the world.
    pub fn to_world(&self, local: DVec3) -> DVec3 {
        self.stand().to_world(local)
    }

    /// The reverse of [`Self::to_world`].
    pub fn to_local(&self, point: DVec3) -> DVec3 {
        self.stand().to_local(point)
    }

    /// The height of the line above the floor, m.
    pub fn line(&self) -> f64 {
        self.size().y + LINE
    }

    pub(crate) fn size(&self) -> DVec3 {
        self.kind.inside().as_dvec3()
    }

    pub(crate) fn facing(&self) -> Facing {
        self.facing
    }

    /// Where a fruit hangs when aimed at a point of the floor: all of it within the walls.
    pub(super) fn dropper(&self, aim: DVec2, radius: f64) -> DVec3 {
        let size = self.size();
        let depth =
            if self.kind == BoxKind::Flat { size.z / 2.0 } else { aim.y.clamp(radius, size.z - radius) };
        DVec3::new(aim.x.clamp(radius, size.x - radius), self.line() + DROPPER, depth)
    }

    /// The fills that build it, in order.
    pub(in crate::game) fn parts(&self) -> [(BlockBox, Block); 4] {
        let size = self.kind.inside();
        // A dark back, against which every fruit and the guide stand out.
        let back = BlockBox::new(self.cell(IVec3::new(-1, 0, -1)), self.cell((size - IVec3::Y).with_z(-1)));
        let base = BlockBox::new(self.cell(IVec3::NEG_ONE), self.cell(size.with_y(-1)));
        [
            (self.blocks(), Block::GLASS),
            (base, Block::PLANKS),
            (back, Block::SLATE),
            (BlockBox::new(self.corner, self.cell(size - 1)), Block::AIR),
        ]
    }

    /// What belongs at a place within [`Self::blocks`].
    pub(super) fn block_at(&self, pos: BlockPos) -> Block {
        self.parts().into_iter().rfind(|(part, _)| part.contains(pos)).map_or(Block::AIR, |(_, block)| block)
    }

    pub(crate) fn stand(&self) -> Stand {
        Stand { corner: self.corner, facing: self.facing }
    }

    fn cell(&self, local: IVec3) -> BlockPos {
        self.stand().cell(local)
    }
}
