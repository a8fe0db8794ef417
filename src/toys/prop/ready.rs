//! The ready-made props of the palette.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::PropModel;
use super::animals::{BUNNY, DUCK, FROG, PIG, modelled};
use crate::math::{BlockBox, BlockPos};
use crate::world::{Block, Cell};

/// World files hold these by their numbers, so a new one goes at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ReadyProp {
    Crate,
    Plank,
    Barrel,
    Die,
    Domino,
    BowlingPin,
    HeavyBall,
    Bomb,
    Pig,
    Duck,
    Frog,
    Bunny,
}

const IVORY: [u8; 3] = [0xff, 0xff, 0xee];
const INK: [u8; 3] = [0x22, 0x22, 0x33];
const RED: [u8; 3] = [0xdd, 0x22, 0x33];

impl ReadyProp {
    pub const ALL: [Self; 12] = {
        use ReadyProp::*;
        [Crate, Plank, Barrel, Die, Domino, BowlingPin, HeavyBall, Bomb, Pig, Duck, Frog, Bunny]
    };
    /// The choices of the setting `model`. The block `crate` had that name first.
    pub const NAMES: &[&str] = &[
        "copied",
        "loose-crate",
        "plank",
        "barrel",
        "die",
        "domino",
        "bowling-pin",
        "heavy-ball",
        "bomb",
        "pig",
        "duck",
        "frog",
        "bunny",
    ];

    pub fn scale(self) -> f32 {
        match self {
            Self::Crate => 1.0,
            Self::Plank => 0.25,
            Self::Barrel => 0.14,
            Self::Die | Self::HeavyBall => 0.1,
            Self::Domino | Self::BowlingPin | Self::Bomb | Self::Frog => 0.07,
            Self::Pig => 0.09,
            Self::Duck | Self::Bunny => 0.08,
        }
    }

    pub fn squish(self) -> f32 {
        if self.is_animal() { 0.45 } else { 0.0 }
    }

    pub fn is_animal(self) -> bool {
        matches!(self, Self::Pig | Self::Duck | Self::Frog | Self::Bunny)
    }

    /// Whether the hand sets it on the ground, rather than tossing it.
    pub fn stands(self) -> bool {
        matches!(self, Self::Domino | Self::BowlingPin)
    }

    pub fn model(self, scale: f32) -> Arc<PropModel> {
        let is_ball = matches!(self, Self::HeavyBall | Self::Bomb);
        PropModel::of(self.cells(), scale, is_ball).expect("the ready-made models are small and solid").model
    }

    fn cells(self) -> Vec<Cell> {
        let size = IVec3::from(match self {
            Self::Crate => [1, 1, 1],
            Self::Plank => [14, 1, 3],
            Self::Barrel => [7, 9, 7],
            Self::Die | Self::Bomb => [7; 3],
            Self::Domino => [7, 15, 2],
            Self::BowlingPin => [5, 15, 5],
            Self::HeavyBall => [9; 3],
            Self::Pig => return modelled(PIG),
            Self::Duck => return modelled(DUCK),
            Self::Frog => return modelled(FROG),
            Self::Bunny => return modelled(BUNNY),
        });
        let cells = BlockBox::new(BlockPos(IVec3::ZERO), BlockPos(size - 1)).iter();
        cells.filter_map(|pos| Some((pos, self.block_at(pos.0 - size / 2)?))).collect()
    }

    /// The block at an offset from the middle cell of a model that is no animal.
    fn block_at(self, at: IVec3) -> Option<Block> {
        let (from_axis, from_middle) = (at.xz().length_squared(), at.length_squared());
        let painted =
            |is_marked: bool, mark, ground| Some(Block::paint(if is_marked { mark } else { ground }));
        match self {
            Self::Crate => Some(Block::CRATE),
            Self::Plank => Some(Block::PLANKS),
            Self::Barrel if from_axis > if at.y.abs() == 4 { 8 } else { 10 } => None,
            Self::Barrel if at.y.abs() == 2 => Some(Block::paint([0x55, 0x55, 0x66])),
            Self::Barrel => Some(if at.y.abs() == 4 { Block::DARK_PLANKS } else { Block::TEAK_PLANKS }),
            Self::Die => {
                // Opposite faces add up to seven.
                let faces = [(at.x, at.yz(), 3), (at.y, at.xz(), 5), (at.z, at.xy(), 1)];
                let is_marked = |(side, spot, pips): (i32, IVec2, u8)| {
                    side.abs() == 3 && has_pip(spot, if side > 0 { pips } else { 7 - pips })
                };
                painted(faces.into_iter().any(is_marked), IVORY, RED)
            }
            Self::Domino => {
                let spot = IVec2::new(at.x, at.y.abs() - 4);
                painted(
                    if at.y == 0 { at.x.abs() < 3 } else { has_pip(spot, if at.y > 0 { 5 } else { 2 }) },
                    INK,
                    IVORY,
                )
            }
            Self::BowlingPin => {
                const GIRTHS: [i32; 15] = [2, 2, 5, 5, 5, 5, 5, 2, 2, 1, 1, 1, 2, 2, 1];
                painted(matches!(at.y, 2 | 4), RED, IVORY)
                    .filter(|_| from_axis <= GIRTHS[(at.y + 7) as usize])
            }
            Self::HeavyBall if [[-1, 4, 0], [1, 4, 0], [0, 4, 2]].contains(&at.to_array()) => {
                Some(Block::COAL)
            }
            Self::HeavyBall => (from_middle <= 20).then_some(Block::IRON),
            Self::Bomb if at == 3 * IVec3::Y => Some(Block::LAMP),
            Self::Bomb => painted(at.y == 0, RED, INK).filter(|_| from_middle <= 12),
            Self::Pig | Self::Duck | Self::Frog | Self::Bunny => None,
        }
    }
}

/// Whether a face with some pips has one at an offset from its middle.
fn has_pip(at: IVec2, pips: u8) -> bool {
    match at.to_array() {
        [0, 0] => pips % 2 == 1,
        [2, 2] | [-2, -2] => pips >= 2,
        [2, -2] | [-2, 2] => pips >= 4,
        [2 | -2, 0] => pips == 6,
        _ => false,
    }
}
