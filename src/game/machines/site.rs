//! The blocks that a machine takes up in the world.

use glam::{DVec3, Vec3Swizzles};

use super::{Facing, MachineKind, Stand};
use crate::math::{BlockBox, BlockPos};
use crate::world::{Block, Patch, World};

/// Machines and dispensers run only within this level distance of the player, in metres. No toy so near is parked.
const LIVE_DISTANCE: f64 = 120.0;

/// A machine's kind and where it stands. No two machines overlap, so a site identifies one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MachineSite {
    pub kind: MachineKind,
    pub stand: Stand,
}

impl MachineKind {
    pub fn at(self, stand: Stand) -> MachineSite {
        MachineSite { kind: self, stand }
    }
}

impl MachineSite {
    /// The site of a machine that has a given block in the middle of its lowest front edge.
    pub fn fronted_at(kind: MachineKind, front: BlockPos, facing: Facing) -> Self {
        let corner = Stand::new(front, facing).cell(-kind.front());
        kind.at(Stand::new(corner, facing))
    }

    /// The box round the whole machine: its walls, its base and the air within.
    pub fn blocks(self) -> BlockBox {
        self.kind.blocks(self.stand)
    }

    pub fn overlaps(self, region: BlockBox) -> bool {
        self.blocks().intersection(region).is_some()
    }

    /// The distance from a point to the nearest of its blocks, in metres.
    pub fn distance_to(self, point: DVec3) -> f64 {
        self.blocks().bounds().nearest(point).distance(point)
    }

    /// The edit that builds the machine's blocks.
    pub fn patch(self, world: &World) -> Patch {
        let mut draft = world.draft();
        for (part, block) in self.kind.parts(self.stand) {
            draft.fill(part, block);
        }
        draft.finish()
    }

    /// Whether each solid block is as it was built.
    pub fn is_whole(self, world: &World) -> bool {
        let (parts, mut blocks) = (self.kind.parts(self.stand), world.reader());
        self.blocks().iter().all(|pos| {
            let last_part = parts.iter().rfind(|(part, _)| part.contains(pos));
            let built = last_part.map_or(Block::AIR, |&(_, block)| block);
            !built.is_solid() || blocks.block(pos) == built
        })
    }
}

/// Whether the machine or the dispensers in some blocks are near enough to a player to run.
pub(in crate::game) fn is_live(blocks: BlockBox, player: DVec3) -> bool {
    blocks.bounds().centre().xz().distance(player.xz()) < LIVE_DISTANCE
}
