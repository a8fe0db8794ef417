//! The blocks that a crane is made of, and how one is built. Places are in the crane's own coordinates.

use glam::{DVec2, DVec3, IVec3, Vec3Swizzles};

use super::{BERTHS, Crane};
use crate::game::machines::life_cycle::Design;
use crate::game::{Command, CommandError, Item, Machine, Stand};
use crate::math::{BlockBox, Random};
use crate::toys::{Plush, Toy, ToyLimit, Toys};
use crate::world::{Block, World};

/// The most cranes in a world.
pub(crate) const CRANE_LIMIT: usize = 16;
/// The width, height and depth of the inside, in metres.
pub(crate) const CABINET: IVec3 = IVec3::new(6, 4, 6);
/// The middle of the chute, which is two blocks square and in the front left corner, and has a guard round it.
pub const CHUTE: DVec2 = DVec2::new(1.0, 5.0);
/// The middle of the lower edge of the opening that prizes roll out of.
pub(crate) const OUTLET: DVec3 = DVec3::new(CHUTE.x, -BASE as f64, CABINET.z as f64 + 1.0);
/// The base is this many blocks deep.
const BASE: i32 = 2;
/// The colour of the floor.
const CREAM: [u8; 3] = [255, 238, 221];

/// The one design of crane.
pub(in crate::game::machines) struct CraneDesign;

impl Design for CraneDesign {
    fn name(&self) -> &'static str {
        "crane"
    }

    fn item(&self) -> Item {
        Item::Crane
    }

    fn build_command(&self, stand: Stand) -> Command {
        Command::BuildCrane(stand)
    }

    fn blocks(&self, stand: Stand) -> BlockBox {
        stand.cells([-1, -BASE, -1], CABINET.into())
    }

    fn parts(&self, stand: Stand) -> Vec<(BlockBox, Block)> {
        let IVec3 { x: wide, y: high, z: deep } = CABINET;
        let [pink, cream, night] = [[238, 85, 136], CREAM, [68, 51, 119]].map(Block::paint);
        let ramp = Block::RAMP.faced(stand.facing.step());
        let mut parts = vec![
            // The glass case stands on a base with a floor.
            ([-1, 0, -1], [wide, high, deep], Block::GLASS),
            ([0, 0, 0], [wide - 1, high - 1, deep - 1], Block::AIR),
            ([-1, -BASE, -1], [wide, -1, deep], pink),
            ([0, -1, 0], [wide - 1, -1, deep - 1], cream),
            // The back wall has a frame, and lamps along its top.
            ([-1, 0, -1], [wide, high - 1, -1], pink),
            ([0, 0, -1], [wide - 1, high - 1, -1], night),
            ([-1, high, -1], [wide, high, -1], pink),
            ([1, high, -1], [wide - 2, high, -1], Block::LAMP),
            // The chute has a guard round it, and slopes down to an opening in the front.
            ([0, 0, deep - 3], [2, 0, deep - 1], Block::GLASS),
            ([0, -1, deep - 2], [1, 0, deep - 1], Block::AIR),
            ([0, -BASE, deep], [1, -1, deep], Block::AIR),
            ([0, -1, deep - 2], [1, -1, deep - 2], ramp),
            ([0, -2, deep - 1], [1, -2, deep - 1], ramp),
        ];
        // Each side has a beam along its top, and a lamp at its front.
        parts.extend([-1, wide].map(|x| ([x, high, -1], [x, high, deep], pink)));
        parts.extend([-1, wide].map(|x| ([x, -1, deep], [x, -1, deep], Block::LAMP)));
        parts.into_iter().map(|(from, to, block)| (stand.cells(from, to), block)).collect()
    }

    fn front(&self) -> IVec3 {
        IVec3::new(CABINET.x / 2, -BASE, CABINET.z)
    }

    fn check_count(&self, built: usize) -> Result<(), CommandError> {
        if built < CRANE_LIMIT { Ok(()) } else { Err(CommandError::TooManyCranes) }
    }

    fn check_toy_limits(&self, toys: &Toys) -> Result<(), ToyLimit> {
        toys.check_room(Toy::Plush(Plush::default()), BERTHS.len())
    }

    fn no_room(&self) -> CommandError {
        CommandError::NoRoomForCrane
    }

    /// A new crane takes over any plushes that are inside it.
    fn start(&self, stand: Stand, random: Random, toys: &Toys) -> Machine {
        let plushes = toys.iter().filter(|toy| matches!(toy.toy(), Toy::Plush(_)));
        let inside = plushes.filter(|plush| holds(stand.to_local(plush.position())));
        Machine::Crane(Crane { stock: inside.map(|plush| plush.id()).collect(), ..Crane::new(stand, random) })
    }
}

/// Whether any of the crane's own floor is left under the plushes.
pub fn has_floor(stand: Stand, world: &World) -> bool {
    let floor = stand.cells([0, -1, 0], [CABINET.x - 1, -1, 2]);
    world.blocks_in(floor).any(|(_, block)| block == Block::paint(CREAM))
}

/// Whether a point is inside the cabinet, and not in or over the chute.
pub fn holds(local: DVec3) -> bool {
    local.cmpgt(DVec3::ZERO).all()
        && local.cmplt(CABINET.as_dvec3()).all()
        && !is_down_the_chute(local.with_y(0.0))
}

pub fn is_down_the_chute(local: DVec3) -> bool {
    local.y < 0.3 && (local.xz() - CHUTE).abs().max_element() < 1.0
}
