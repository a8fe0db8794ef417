//! Tests the table of shapes by sampling points in its parts.

use glam::IVec3;

use super::*;
use crate::math::{BlockBox, BlockPos, Random};
use crate::world::Block;

const HULLS: [Hull; 4] = [Hull::Walker, Hull::Toy, Hull::Aim, Hull::Drawn];

fn block(text: &str) -> Block {
    Block::try_from(text.to_owned()).unwrap()
}

fn samples() -> Vec<Block> {
    [Block::BRICK, Block::LADDER, Block::TORCH, Block::LANTERN, Block::LEVER, Block::BUTTON, Block::PLATE]
        .into_iter()
        .flat_map(Block::variants)
        .filter(|block| block.channel() == block.kind().channel())
        .collect()
}

/// Counts the parts that hold a point. The point is in 64ths of a block from the middle of the cell.
fn count_at(parts: &Parts, point: IVec3) -> usize {
    let scaled = |corner: IVec3| (corner - Part::UNIT / 2) * 4;
    let holds = |part: &&Part| {
        point.cmpgt(scaled(part.min)).all()
            && point.cmplt(scaled(part.max)).all()
            && part.slope.is_none_or(|plane| (point - scaled(plane.middle)).dot(plane.normal) < 0)
    };
    parts.iter().filter(holds).count()
}

/// One point in each sixteenth of a cell, none of which lies on a face or a slope.
fn points() -> impl Iterator<Item = IVec3> {
    let cells = BlockBox::new(BlockPos(IVec3::splat(-8)), BlockPos(IVec3::splat(7)));
    cells.iter().map(|BlockPos(at)| at * 4 + IVec3::new(1, 2, 1))
}

#[test]
fn shapes_fill_the_share_of_a_cell_that_they_should() {
    for (text, share) in [
        ("brick", 1.0),
        ("brick shape=slab half=top", 0.5),
        ("brick shape=stairs facing=east", 0.75),
        ("brick shape=slope facing=west half=top", 0.5),
        ("brick shape=slope part=low", 0.25),
        ("brick shape=slope part=high", 0.75),
        ("ramp facing=south", 0.5),
        ("wool shape=carpet", 0.0625),
        ("planks shape=gate state=open", 0.0),
        ("torch", 0.0),
        ("planks shape=plaque facing=east", 0.0),
    ] {
        let parts = block(text).parts(Hull::Toy, |_| Block::AIR);
        let filled = points().filter(|&point| count_at(&parts, point) > 0).count() as f64 / 4096.0;
        assert!((filled - share).abs() < 0.035, "{text} fills {filled}");
    }
}

#[test]
fn stairs_go_down_the_way_that_they_face_and_turn_corners() {
    let stairs = |facing: &str| block(&format!("brick shape=stairs facing={facing}"));
    // The quarters are in the order north-west, north-east, south-west and south-east.
    let raised = |others: &[(IVec3, Block)]| {
        let at = |way| others.iter().find(|other| other.0 == way).map_or(Block::AIR, |other| other.1);
        let parts = stairs("east").parts(Hull::Toy, at);
        [(-9, -9), (9, -9), (-9, 9), (9, 9)].map(|(x, z)| count_at(&parts, IVec3::new(x, 9, z)))
    };
    assert_eq!(raised(&[]), [1, 0, 1, 0]);
    assert_eq!(raised(&[(IVec3::NEG_X, stairs("south"))]), [1, 0, 0, 0]);
    assert_eq!(raised(&[(IVec3::X, stairs("south"))]), [1, 1, 1, 0]);
    assert_eq!(raised(&[(IVec3::NEG_X, stairs("south")), (IVec3::Z, stairs("east"))]), [1, 0, 1, 0]);
    assert_eq!(raised(&[(IVec3::X, stairs("south").with_top(true))]), [1, 0, 1, 0]);
}

#[test]
fn parts_never_overlap_and_the_image_of_a_block_has_the_image_of_its_parts() {
    let (mut random, samples) = (Random::new(3), samples());
    let maps: [fn(IVec3) -> IVec3; 3] =
        [|at| IVec3::new(-at.z, at.y, at.x), |at| at.with_x(-at.x), |at| at.with_z(-at.z)];
    let kin = |block: Block| -> Vec<Block> { block.states().chain([Block::AIR, Block::STONE]).collect() };
    let joining =
        samples.iter().filter(|block| matches!(block.shape().name(), "stairs" | "fence" | "wall" | "pane"));
    for &block in samples.iter().chain(joining.cycle().take(110)) {
        let kin = kin(block);
        let round = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z, IVec3::Y]
            .map(|way| (way, kin[random.below(kin.len() as u32) as usize]));
        let (hull, map) = (HULLS[random.below(4) as usize], maps[random.below(3) as usize]);
        let parts = block.parts(hull, |way| round.iter().find(|other| other.0 == way).unwrap().1);
        let image = (block.transformed(map))
            .parts(hull, |way| round.iter().find(|other| map(other.0) == way).unwrap().1.transformed(map));
        for point in points() {
            assert!(count_at(&parts, point) <= 1, "{block} {hull:?}");
            assert_eq!(
                count_at(&parts, point),
                count_at(&image, map(point)),
                "{block} {hull:?} among {round:?}"
            );
        }
    }
}

#[test]
fn a_shape_that_has_a_half_is_mirrored_upside_down() {
    let flip = |at: IVec3| at.with_y(-at.y);
    for block in Block::BRICK.variants().filter(|block| block.choice("half").is_some()) {
        let [parts, image] =
            [block, block.transformed(flip)].map(|block| block.parts(Hull::Toy, |_| Block::AIR));
        assert!(points().all(|point| count_at(&parts, point) == count_at(&image, flip(point))), "{block}");
    }
}
