//! Checks the three tables against each other.

use super::*;
use crate::world::BlockShape;

fn translated(text: &str) -> (Block, bool) {
    let mut names = NameTranslator::default();
    (names.block(text.as_bytes()).unwrap(), names.guesses().is_empty())
}

#[test]
fn every_number_of_minecrafts_has_a_name_that_is_known() {
    for number in (0..=252).chain([255]) {
        for variant in 0..32 {
            let name = numbered::name(number, variant);
            assert!(matches!(foreign_block(&name), Some(Ok(_))), "{number}:{variant} is {name}");
        }
    }
    assert_eq!(translated(&numbered::name(253, 0)), (Block::STONE, false));
}

#[test]
fn every_block_is_exported_as_one_that_is_known_and_stops_a_walker_just_as_it_does() {
    let tinted = [Block::PAINT, Block::GLASS, Block::WOOL].map(|kind| kind.tinted([200, 30, 30]).unwrap());
    for block in Block::all().chain(tinted).flat_map(Block::variants) {
        let name = JoinedBlock::new(block, |_| Block::AIR).to_minecraft();
        let back = foreign_block(&name).and_then(Result::ok);
        assert_eq!(back.map(Block::is_solid), Some(block.is_solid()), "{block} is {name}");
    }
}

#[test]
fn an_unknown_name_is_a_guess_that_keeps_its_shape() {
    for (text, block) in [
        ("mod:fir_wood_stairs[facing=north]", "planks shape=stairs facing=south half=bottom"),
        ("mod:gizmo_slab[type=top]", "stone shape=slab half=top"),
        ("mod:water_fence", "stone shape=fence"),
        ("mod:neon_signs", "planks shape=plaque facing=north size=medium"),
        ("mod:blue_flower", "poppy"),
    ] {
        assert_eq!(translated(text), (Block::try_from(block.to_owned()).unwrap(), false));
    }
}

#[test]
fn the_palette_can_find_blocks_by_their_names_in_other_games() {
    let find =
        |wanted: &str| foreign_names().iter().find(|(name, _)| name == wanted).map(|&(_, block)| block);
    assert_eq!(["cobble", "glowstone", "air"].map(find), [Some(Block::COBBLESTONE), Some(Block::LAMP), None]);
    assert_eq!(find("oak stairs"), Block::PLANKS.shaped(BlockShape::Stairs));
}
