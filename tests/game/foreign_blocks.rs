//! What other games' blocks become, and how each of their formats is read.

use serde_json::json;
use squishbox::Block;

use crate::minecraft_files::{litematic, mcedit, region, sponge, structure};
use crate::models::{gzip, import, mts_of};
use crate::rig::{Rig, play};

fn row(rig: &Rig, length: usize) -> Vec<String> {
    (0..length as i32).map(|x| rig.block(x, 0, 0).to_string()).collect()
}

/// Checks a table of Minecraft's blocks and ours, in each format that has names, and in a command.
#[track_caller]
fn assert_become(table: &[(&str, &str)]) {
    let (mut names, mut expected): (Vec<&str>, Vec<&str>) = table.iter().copied().unzip();
    names.insert(0, "stone");
    expected.insert(0, "stone");
    let (length, cells): (i32, Vec<usize>) = (names.len() as i32, (0..names.len()).collect());
    let numbered: Vec<(&str, i32)> = names.iter().copied().zip(0..).collect();
    let bits = (2..).find(|bits| names.len() <= 1 << bits).unwrap();
    for file in [
        sponge(3, [length as u16, 1, 1], &numbered, &(0..length as u8).collect::<Vec<u8>>()),
        litematic(&[region([0; 3], [length, 1, 1], &names, bits, &cells)]),
        structure([length, 1, 1], &names, &(0..length).rev().map(|x| ([x, 0, 0], x)).collect::<Vec<_>>()),
    ] {
        assert_eq!(row(&import(&gzip(&file)).unwrap(), names.len()), expected);
    }
    let sets: String = numbered.iter().map(|(name, x)| format!("set {x} 0 0 minecraft:{name};")).collect();
    assert_eq!(row(&play(&sets), names.len()), expected);
}

#[test]
fn shapes_keep_their_states() {
    assert_become(&[
        ("oak_stairs[facing=east,half=top,shape=inner_left]", "planks shape=stairs facing=west half=top"),
        ("stone_brick_stairs", "stone-bricks shape=stairs facing=south half=bottom"),
        ("quartz_slab[type=top,waterlogged=true]", "marble shape=slab half=top"),
        ("birch_slab[type=double]", "birch-planks"),
        ("waxed_oxidized_cut_copper_slab", "paint colour=#5a8 shape=slab half=bottom"),
        (
            "iron_door[facing=west,half=upper,hinge=right,open=true]",
            "iron shape=door facing=west hinge=right half=top state=open",
        ),
        (
            "spruce_trapdoor[facing=south,half=top,open=false]",
            "dark-planks shape=trapdoor facing=south half=top state=closed",
        ),
        (
            "acacia_fence_gate[facing=east,open=true,waterlogged=true]",
            "red-planks shape=gate facing=east state=open",
        ),
        ("oak_fence[north=true]", "planks shape=fence"),
        ("mossy_cobblestone_wall[up=true]", "mossy-stone shape=wall"),
        ("iron_bars", "iron shape=pane"),
        ("oak_log[axis=x]", "wood axis=x"),
        ("stripped_dark_oak_log[axis=z]", "dark-wood axis=z"),
        ("ladder[facing=west,waterlogged=true]", "ladder facing=west"),
        ("torch", "torch facing=up"),
        ("soul_wall_torch[facing=south]", "torch facing=south"),
        ("lantern[hanging=true]", "lantern half=top"),
        ("red_bed[facing=east,part=head]", "wool colour=#922 shape=slab half=bottom"),
        ("chest[facing=east,type=left]", "crate"),
        ("spruce_wall_sign[facing=east]", "dark-planks shape=plaque facing=east size=medium"),
        ("oak_sign[rotation=5]", "planks shape=plaque facing=west size=medium"),
        ("stone_button[face=ceiling,facing=east]", "stone shape=plaque facing=down size=small"),
        ("vine[east=true,north=false]", "leaves shape=plaque facing=west size=whole"),
        ("tripwire[east=true]", "wool shape=plaque facing=up size=small"),
    ]);
}

#[test]
fn plants_snow_and_invisible_blocks_are_not_cubes() {
    assert_become(&[
        ("light[level=15,waterlogged=true]", "air"),
        ("structure_void", "air"),
        ("barrier", "air"),
        ("grass", "tuft"),
        ("azure_bluet", "daisy"),
        ("potted_red_tulip", "poppy"),
        ("seagrass", "water"),
        ("fire_coral[waterlogged=true]", "water"),
        ("snow[layers=1]", "snow shape=carpet"),
        ("snow[layers=4]", "snow shape=slab half=bottom"),
        ("snow[layers=8]", "snow"),
    ]);
}

#[test]
fn each_family_has_its_own_colours() {
    assert_become(&[
        ("white_terracotta", "paint colour=#ca9"),
        ("cyan_terracotta", "paint colour=#555"),
        ("light_blue_terracotta", "paint colour=#768"),
        ("pink_terracotta", "paint colour=#a55"),
        ("cyan_concrete", "paint colour=#178"),
        ("cyan_wool", "wool colour=#189"),
        ("cyan_carpet", "wool colour=#189 shape=carpet"),
        ("cyan_stained_glass", "glass colour=#479"),
        ("cyan_stained_glass_pane", "glass colour=#479 shape=pane"),
        ("wool[color=cyan]", "wool colour=#189"),
        ("warped_planks", "paint colour=#366"),
        ("nether_brick_fence", "paint colour=#312 shape=fence"),
    ]);
}

#[test]
fn whatever_can_be_walked_through_there_stops_nobody_here() {
    let names = "oak_pressure_plate light_weighted_pressure_plate wall_torch redstone_torch oak_wall_sign bamboo_sign \
        cherry_hanging_sign polished_blackstone_button lever rail powered_rail redstone_wire tripwire_hook red_banner \
        white_wall_banner vine glow_lichen cave_vines cobweb fire nether_portal wheat sweet_berry_bush oak_sapling \
        red_mushroom pink_petals dead_horn_coral_wall_fan";
    for name in names.split_whitespace() {
        let block = play(&format!("set 0 0 -2 minecraft:{name}")).block(0, 0, -2);
        assert!(block != Block::AIR && !block.is_solid(), "{name} is {block}");
    }
    let doorway = "set 0 0 -2 oak_door[open=true]; set 0 1 -2 oak_door[open=true,half=upper]; \
        set 0 0 -3 oak_pressure_plate; set 0 0 -4 white_carpet; set 0 1 -5 wall_torch; set 0 1 -6 oak_wall_sign";
    let rig = play(&format!("{doorway}; hold forward; wait 2"));
    assert!(rig.position().z < -7.0, "{}", rig.position());
}

#[test]
fn commands_take_other_games_names_and_refuse_wrong_ones() {
    let mut rig = play(
        "set 0 5 0 Minecraft:Stone; replace 0 5 0 0 5 0 stone minecraft:oak_stairs[facing=east] half=top; \
        set 1 5 0 default:goldblock; select minecraft:glowstone",
    );
    assert_eq!(rig.block(0, 5, 0).to_string(), "planks shape=stairs facing=west half=top");
    assert_eq!((rig.block(1, 5, 0), &rig.show("player")["holding"]), (Block::GOLD, &json!("lamp")));
    for (name, problem) in [
        ("minecraft:oak_stiars[half=top]", "did you mean 'minecraft:oak_stairs'"),
        ("minecraft:oak_stairs[facing=left]", "facing must be one of north"),
        ("minecraft:oak_stairs[east]", "written like"),
        ("stoen_bricks", "did you mean 'stone-bricks'"),
    ] {
        let refusal = rig.refusal(&format!("set 0 0 0 {name}"));
        assert!(refusal.contains(problem), "{refusal}");
    }
}

#[test]
fn a_litematic_region_may_run_backwards_and_its_air_erases_nothing() {
    let names = ["air", "gold_block", "bricks"];
    let file = litematic(&[
        region([10, 0, 0], [-3, 2, -1], &names, 2, &[1, 0, 0, 0, 0, 2]),
        region([8, 0, 0], [1, 1, 3], &names, 2, &[0, 0, 2]),
    ]);
    let mut rig = import(&gzip(&file)).unwrap();
    assert_eq!(rig.show("region -9 -9 -9 9 9 9"), json!({"count": 3, "min": [0, 0, 0], "max": [2, 1, 2]}));
    assert_eq!(
        [rig.block(0, 0, 0), rig.block(2, 1, 0), rig.block(0, 0, 2)],
        [Block::GOLD, Block::BRICK, Block::BRICK]
    );
}

#[test]
fn an_old_schematics_numbers_and_data_become_blocks_and_states() {
    let table = [
        ((64, 5), "planks shape=door facing=south hinge=right half=bottom state=open"),
        ((175, 4), "poppy"),
        ((53, 6), "planks shape=stairs facing=north half=top"),
        ((17, 9), "dark-wood axis=z"),
        ((44, 12), "brick shape=slab half=top"),
        ((43, 4), "brick"),
        ((126, 10), "birch-planks shape=slab half=top"),
        ((35, 14), "wool colour=#922"),
        ((50, 2), "torch facing=west"),
        ((50, 5), "torch facing=up"),
        ((65, 3), "ladder facing=south"),
        ((96, 14), "planks shape=trapdoor facing=west half=top state=open"),
        ((107, 5), "planks shape=gate facing=west state=open"),
        ((18, 13), "pine-needles"),
        ((106, 4), "leaves shape=plaque facing=south size=whole"),
        ((256 + 41, 0), "stone"),
        ((41, 0), "gold"),
    ];
    let (mut cells, expected): (Vec<(u16, u8)>, Vec<&str>) = table.into_iter().unzip();
    cells.extend([(64, 9), (175, 10)]);
    cells.resize(2 * table.len(), (0, 0));
    let rig = import(&gzip(&mcedit([table.len() as u16, 2, 1], &cells))).unwrap();
    assert_eq!(row(&rig, table.len()), expected);
    assert_eq!(
        [rig.block(0, 1, 0), rig.block(1, 1, 0)],
        [rig.block(0, 0, 0).with("half", "top").unwrap(), Block::POPPY]
    );
}

/// Luanti's +Z is our north. With a `param2` of 0, its stairs rise that way, and its door was placed looking that way.
#[test]
fn luantis_nodes_are_turned_by_their_param2() {
    let table = [
        (("doors:door_wood_c", 1), "planks shape=door facing=north hinge=left half=bottom state=open"),
        (("doors:door_steel_b", 1), "iron shape=door facing=east hinge=right half=bottom state=closed"),
        (("stairs:stair_wood", 0), "planks shape=stairs facing=south half=bottom"),
        (("stairs:stair_outer_cobble", 1), "cobblestone shape=stairs facing=west half=bottom"),
        (("stairs:stair_acacia_wood", 23), "red-planks shape=stairs facing=west half=top"),
        (("stairs:slab_stonebrick", 20), "stone-bricks shape=slab half=top"),
        (("default:tree", 12), "wood axis=x"),
        (("default:tree", 4), "wood axis=z"),
        (("default:torch_wall", 4), "torch facing=south"),
        (("default:torch", 1), "torch facing=up"),
        (("default:ladder_wood", 2), "ladder facing=west"),
        (("default:sign_wall_wood", 5), "planks shape=plaque facing=north size=medium"),
        (("doors:trapdoor_open", 0), "planks shape=trapdoor facing=south half=bottom state=open"),
        (("doors:gate_aspen_wood_closed", 1), "birch-planks shape=gate facing=east state=closed"),
        (("default:fence_junglewood", 0), "dark-planks shape=fence"),
        (("xpanes:pane_flat", 3), "glass shape=pane"),
        (("wool:green", 0), "wool colour=#7b2"),
    ];
    let (mut nodes, expected): (Vec<(&str, u8)>, Vec<&str>) = table.into_iter().unzip();
    nodes.extend([("doors:hidden", 0); 3]);
    nodes.resize(2 * table.len(), ("air", 0));
    let rig = import(&mts_of([table.len() as u16, 2, 1], &nodes)).unwrap();
    assert_eq!(row(&rig, table.len()), expected);
    let upper_half = |x: i32| rig.block(x, 0, 0).with("half", "top").unwrap();
    assert_eq!([0, 1, 2].map(|x| rig.block(x, 1, 0)), [upper_half(0), upper_half(1), Block::AIR]);
}
