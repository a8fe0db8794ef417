//! The blocks that a crane is made of, in its own coordinates.

use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};

use crate::game::Stand;
use crate::math::{BlockBox, BlockPos};
use crate::world::{Block, World};

/// Width, height and depth inside, m.
pub(crate) const CABINET: IVec3 = IVec3::new(6, 4, 6);
/// The middle of the chute, which is two blocks square and in the front left corner, and has a guard round it.
pub const CHUTE: DVec2 = DVec2::new(1.0, 5.0);
/// The base is this many blocks deep.
pub const BASE: i32 = 2;
/// The colour of the floor.
const CREAM: [u8; 3] = [255, 238, 221];

pub fn blocks(stand: Stand) -> BlockBox {
    stand.cells([-1, -BASE, -1], CABINET.into())
}

/// The fills that build it, in order.
pub fn parts(stand: Stand) -> Vec<(BlockBox, Block)> {
    let IVec3 { x: wide, y: high, z: deep } = CABINET;
    let [pink, cream, night] = [[238, 85, 136], CREAM, [68, 51, 119]].map(Block::paint);
    let ramp = Block::RAMP.faced(stand.facing.step());
    let mut parts = vec![
        ([-1, 0, -1], [wide, high, deep], Block::GLASS),
        ([0, 0, 0], [wide - 1, high - 1, deep - 1], Block::AIR),
        ([-1, -BASE, -1], [wide, -1, deep], pink),
        ([0, -1, 0], [wide - 1, -1, deep - 1], cream),
        ([-1, 0, -1], [wide, high - 1, -1], pink),
        ([0, 0, -1], [wide - 1, high - 1, -1], night),
        ([-1, high, -1], [wide, high, -1], pink),
        ([1, high, -1], [wide - 2, high, -1], Block::LAMP),
        ([0, 0, deep - 3], [2, 0, deep - 1], Block::GLASS),
        ([0, -1, deep - 2], [1, 0, deep - 1], Block::AIR),
        ([0, -BASE, deep], [1, -1, deep], Block::AIR),
        ([0, -1, deep - 2], [1, -1, deep - 2], ramp),
        ([0, -2, deep - 1], [1, -2, deep - 1], ramp),
    ];
    parts.extend([-1, wide].map(|x| ([x, high, -1], [x, high, deep], pink)));
    parts.extend([-1, wide].map(|x| ([x, -1, deep], [x, -1, deep], Block::LAMP)));
    parts.into_iter().map(|(from, to, block)| (stand.cells(from, to), block)).collect()
}

/// Whether each of its solid blocks is there.
pub fn is_whole(stand: Stand, world: &World) -> bool {
    let (parts, mut reader) = (parts(stand), world.reader());
    let built = |pos: BlockPos| parts.iter().rfind(|(part, _)| part.contains(pos)).map(|&(_, block)| block);
    blocks(stand)
        .iter()
        .all(|pos| built(pos).is_none_or(|block| !block.is_solid() || reader.block(pos) == block))
}

/// Whether any of its own floor is left under the plushes.
pub fn has_bed(stand: Stand, world: &World) -> bool {
    world
        .blocks_in(stand.cells([0, -1, 0], [CABINET.x - 1, -1, 2]))
        .any(|(_, block)| block == Block::paint(CREAM))
}

/// Whether a point is inside, and not in or over the chute.
pub fn holds(local: DVec3) -> bool {
    local.cmpgt(DVec3::ZERO).all()
        && local.cmplt(CABINET.as_dvec3()).all()
        && !is_down_the_chute(local.with_y(0.0))
}

pub fn is_down_the_chute(local: DVec3) -> bool {
    local.y < 0.3 && (local.xz() - CHUTE).abs().max_element() < 1.0
}
