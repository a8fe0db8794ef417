//! The blocks of the ready-made animals. Each faces south, and its left half mirrors its right. They are of wool and
//! stand on legs, so that the claw can get under them and lift them.

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::math::{BlockBox, BlockPos};
use crate::world::{Block, Cell};

type Paint = [u8; 3];

/// One step in modelling an animal's right half. Each has two corners of a box, and paints over what came before.
#[derive(Clone, Copy)]
pub(super) enum Dab {
    Lump([i32; 3], [i32; 3], Paint),
    /// The box has its edges bevelled off.
    Plump([i32; 3], [i32; 3], Paint),
    /// It adds no blocks, and only paints those that there are.
    Marking([i32; 3], [i32; 3], Paint),
}
use Dab::{Lump, Marking, Plump};

const EYE: Paint = [0x22, 0x22, 0x33];
const WHITE: Paint = [0xff, 0xff, 0xff];
const PINK: Paint = [0xff, 0xaa, 0xbb];
const ROSE: Paint = [0xee, 0x77, 0x99];
const YELLOW: Paint = [0xff, 0xdd, 0x44];
const GOLD: Paint = [0xee, 0xbb, 0x22];
const ORANGE: Paint = [0xff, 0x88, 0x22];
const GREEN: Paint = [0x66, 0xcc, 0x55];
const MOSS: Paint = [0x44, 0x99, 0x44];
const CREAM: Paint = [0xee, 0xff, 0xcc];
const SNOW: Paint = [0xee, 0xee, 0xff];

pub(super) const PIG: &[Dab] = &[
    Plump([-4, 2, -5], [4, 8, 4], PINK),
    Lump([1, 0, -4], [3, 2, -2], PINK),
    Lump([1, 0, 1], [3, 2, 3], PINK),
    Marking([1, 0, -4], [3, 0, 3], ROSE),
    Lump([0, 4, 5], [1, 5, 5], ROSE),
    Marking([1, 5, 5], [1, 5, 5], [0xbb, 0x44, 0x66]),
    Marking([2, 6, 4], [2, 7, 4], EYE),
    Lump([2, 9, 2], [3, 9, 3], ROSE),
    Lump([3, 10, 3], [3, 10, 3], ROSE),
    Lump([0, 6, -6], [0, 7, -6], ROSE),
];

pub(super) const DUCK: &[Dab] = &[
    Plump([-4, 0, -5], [4, 5, 4], YELLOW),
    Plump([-3, 5, -1], [3, 9, 4], YELLOW),
    Lump([0, 6, 5], [1, 6, 6], ORANGE),
    Marking([2, 7, 4], [2, 8, 4], EYE),
    Lump([5, 2, -3], [5, 4, 1], GOLD),
    Lump([0, 4, -6], [1, 6, -5], YELLOW),
    Lump([0, 10, 1], [0, 10, 2], GOLD),
    Lump([1, -1, -1], [1, -1, 1], ORANGE),
    Lump([1, -2, -2], [2, -2, 2], ORANGE),
];

pub(super) const FROG: &[Dab] = &[
    Plump([-4, 0, -4], [4, 6, 4], GREEN),
    Marking([0, 0, 4], [3, 2, 4], CREAM),
    Marking([0, 4, 4], [2, 4, 4], MOSS),
    Marking([3, 5, 4], [3, 5, 4], MOSS),
    Lump([1, 7, 1], [3, 9, 3], GREEN),
    Marking([1, 7, 3], [3, 9, 3], WHITE),
    Marking([2, 7, 3], [2, 8, 3], EYE),
    Lump([4, 1, -3], [5, 3, 0], MOSS),
    Lump([2, -2, -3], [3, 0, -2], MOSS),
    Lump([1, -2, 2], [2, 0, 3], MOSS),
    Marking([2, 6, -2], [2, 6, -1], MOSS),
];

pub(super) const BUNNY: &[Dab] = &[
    Plump([-4, 0, -4], [4, 6, 4], SNOW),
    Lump([1, 7, 0], [3, 11, 1], SNOW),
    Marking([2, 8, 1], [2, 10, 1], PINK),
    Marking([2, 4, 4], [2, 5, 4], EYE),
    Lump([0, 3, 5], [0, 3, 5], ROSE),
    Marking([3, 2, 4], [3, 2, 4], PINK),
    Lump([1, -2, -3], [3, 0, -2], WHITE),
    Lump([1, -2, 2], [2, 0, 3], WHITE),
    Lump([0, 2, -6], [1, 4, -5], WHITE),
];

fn wool(paint: Paint) -> Block {
    Block::WOOL.tinted(paint).expect("wool takes a colour")
}

pub(super) fn modelled(dabs: &[Dab]) -> Vec<Cell> {
    let mut half: FxHashMap<BlockPos, Paint> = FxHashMap::default();
    for &dab in dabs {
        let (Lump(low, high, paint) | Plump(low, high, paint) | Marking(low, high, paint)) = dab;
        let [low, high] = [low, high].map(IVec3::from);
        for pos in BlockBox::new(BlockPos(low), BlockPos(high)).iter().filter(|pos| pos.0.x >= 0) {
            let is_painted = match dab {
                Lump(..) => true,
                Plump(..) => (pos.0.cmpeq(low) | pos.0.cmpeq(high)).bitmask().count_ones() < 2,
                Marking(..) => half.contains_key(&pos),
            };
            half.extend(is_painted.then_some((pos, paint)));
        }
    }
    let sides = |(BlockPos(at), paint): (BlockPos, Paint)| {
        let mirrored = (at.x > 0).then(|| at.with_x(-at.x));
        [at].into_iter().chain(mirrored).map(move |at| (BlockPos(at), wool(paint)))
    };
    half.into_iter().flat_map(sides).collect()
}
