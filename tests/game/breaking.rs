//! Hard hits, blasts, and what falls when it is cut off.

use squishbox::{Block, BlockPos, Event, Input};

use crate::rig::{Rig, assert_near, play};

impl Rig {
    /// The number of blocks in each prop that is not debris, oldest first.
    fn lasting_sizes(&self) -> Vec<usize> {
        self.toys()
            .iter()
            .filter_map(|toy| toy.prop())
            .filter(|prop| !prop.is_debris)
            .map(|prop| prop.blocks)
            .collect()
    }
}

#[test]
fn glass_breaks_in_a_fall_of_three_metres_and_wood_and_stone_survive_ten() {
    for (block, height, switch, breaks) in [
        ("glass", 1, "on", false),
        ("glass", 3, "on", true),
        ("glass", 10, "off", false),
        ("planks", 10, "on", false),
        ("stone", 10, "on", false),
        ("stone", 30, "on", true),
        ("iron", 30, "on", false),
    ] {
        for (size, spin) in [(1, "0 0 0"), (2, "0 0 0"), (3, "0.1 0 0.2")] {
            let region = format!("5 {height} 5 {} {} {}", 4 + size, height + size - 1, 4 + size);
            let rig = play(&format!(
                "breaking {switch}; fill {region} {block}; loosen {region}; push 1 0 0 0 {spin}; wait 5"
            ));
            let is_whole = rig.prop_sizes() == [(size * size * size) as usize];
            assert_eq!(
                !is_whole,
                breaks && (size > 1 || block == "glass"),
                "{size} of {block} from {height} m"
            );
        }
    }
}

#[test]
fn a_hit_splits_a_prop_at_its_weak_part_and_one_undo_takes_all_the_pieces() {
    let mut rig = play(
        "fill 5 0 5 5 0 11 iron; set 5 0 9 glass; loosen 5 0 5 5 0 11; wait 1; fruit 11 5.5 4 9.5 0 -30 0; wait 2",
    );
    assert_eq!(rig.prop_sizes(), [4, 2]);
    assert_eq!(rig.toy(0).id().number(), 1);
    rig.run("undo; undo");
    assert_eq!((rig.toys().len(), rig.built()), (0, 7));
}

#[test]
fn a_blast_removes_the_blocks_within_its_radius_but_not_obsidian() {
    let mut rig = play("set 10 -2 10 obsidian; blast 10.5 -0.5 10.5 3");
    for pos in squishbox::BlockBox::new(BlockPos::new(6, -5, 6), BlockPos::new(14, -1, 14))
        .iter()
        .filter(|&pos| pos != BlockPos::new(10, -2, 10))
    {
        let is_within = pos.bounds().centre().distance([10.5, -0.5, 10.5].into()) <= 3.0;
        assert_eq!(rig.0.world().block(pos) == Block::AIR, is_within, "{pos}");
    }
    assert_eq!(rig.lasting_sizes(), [1], "the obsidian is cut off");
    assert!(rig.refusal("blast 0 0 0 17").contains("from 1 to 16"));
}

#[test]
fn one_undo_mends_all_that_a_blast_did() {
    let mut rig = play(
        "fill 10 0 10 10 12 10 brick; fill 12 0 9 14 1 11 planks; loosen 12 0 9 14 1 11; fruit 5 8 1 10; jelly 10 1 13; wait 3",
    );
    let places = |rig: &Rig| rig.toys().iter().map(|toy| (toy.id(), toy.position())).collect::<Vec<_>>();
    let before = (places(&rig), rig.prop_sizes(), rig.show("region 0 -9 0 20 20 20"));
    rig.run("blast 11.5 0.5 10.5 4");
    assert!(rig.lasting_sizes()[0] < 18 && rig.lasting_sizes().contains(&9), "{:?}", rig.lasting_sizes());
    assert!(rig.toy(1).velocity().x < -3.0 && rig.toy(2).velocity().z > 3.0);
    rig.run("wait 6; undo");
    assert_eq!((places(&rig), rig.prop_sizes(), rig.show("region 0 -9 0 20 20 20")), before);
}

#[test]
fn a_bomb_goes_off_after_three_seconds() {
    let mut rig = play("bomb 10.5 0.25 10.5; wait 2.95");
    assert_eq!(rig.show("toys")["toys"][0]["kind"], "bomb");
    rig.run("wait 0.1");
    assert_eq!([rig.block(10, -4, 10), rig.block(10, -5, 10)].map(|block| block.is_solid()), [false, true]);
    assert!(!rig.names().contains(&"bomb"));
}

#[test]
fn a_chain_of_bombs_goes_off_one_in_a_tick_and_leaves_only_so_much_debris() {
    let mut rig = play("tp 60 0 0; look 0 -30; shower bomb; tp 0 0 0");
    let mut total = 0;
    for _ in 0..600 {
        let blasts =
            rig.0.step(&Input::default()).iter().filter(|event| matches!(event, Event::Blasted(_))).count();
        assert!(blasts <= 1 && rig.0.toy_counts().props < 900);
        total += blasts;
    }
    assert_eq!(total, 100);
    assert_eq!(rig.toys().iter().filter(|toy| toy.prop().unwrap().is_debris).count(), 200);
}

#[test]
fn with_collapse_on_what_an_edit_cuts_off_falls() {
    let post = "fill 5 0 5 5 4 5 stone; fill 4 5 4 6 5 6 planks; set 5 6 5 torch;";
    assert!(play(&format!("{post} set 5 1 5 air")).toys().is_empty());
    let mut rig = play(&format!("{post} collapse on; set 5 1 5 air"));
    assert_eq!((rig.prop_sizes(), rig.built()), (vec![13], 1));
    rig.run("wait 1; undo");
    assert_eq!((rig.prop_sizes(), rig.built()), (vec![], 15));

    let mut rig = play("collapse on; fill 5 9 5 11 9 5 stone; set 5 9 5 air");
    assert!(rig.toys().is_empty(), "what floated already has not been cut off");
    rig.run("set 8 9 5 air; fill 20 0 20 20 3 20 stone; fill 20 4 20 36 19 35 stone; set 20 1 20 air");
    assert_eq!(rig.prop_sizes(), [2], "the smaller part falls, and what is over the limit stays");
}

#[test]
fn chopping_a_trunk_fells_the_tree_and_leaves_its_neighbour() {
    let tree = |x: i32| format!("sphere {x} 6 -8 3 leaves; fill {x} 0 -8 {x} 6 -8 wood;");
    let mut rig = play(&format!("{} {} collapse on; look 0 0; set 0 0 -8 air", tree(0), tree(6)));
    assert_eq!(
        (rig.toys().len(), rig.block(0, 6, -8), rig.block(6, 6, -8), rig.block(5, 6, -8)),
        (1, Block::AIR, Block::WOOD, Block::LEAVES)
    );
    rig.run("wait 6");
    assert!(rig.toy(0).position().z < -9.5 && rig.toy(0).position().y < 4.0, "{}", rig.toy(0).position());
}

#[test]
fn the_demolition_scene_stands_until_it_is_knocked_down() {
    let mut rig = play("scene demolition");
    let start: Vec<_> = rig.toys().iter().map(|toy| toy.position()).collect();
    rig.run("wait 3");
    rig.toys()
        .iter()
        .zip(start)
        .for_each(|(toy, start)| assert_near(toy.position().distance(start), 0.0, 0.02));
    let ball = rig.toys().iter().find(|toy| toy.toy().name() == "heavy-ball").unwrap().id().number();
    rig.run(&format!("push 1 0 0 -0.8 -1.6 0 0; push {ball} 0.1 0 -10; wait 15"));
    let standing = |name| {
        rig.toys()
            .iter()
            .filter(|toy| toy.toy().name() == name && toy.prop().unwrap().bounds.max.y > 1.03)
            .count()
    };
    assert!(
        standing("domino") == 0 && standing("bowling-pin") < 5,
        "{} and {}",
        standing("domino"),
        standing("bowling-pin")
    );
}
