//! Placing shapes by hand, and opening doors.

use serde_json::json;
use squishbox::glam::DVec3;
use squishbox::{Block, BlockShape, Event, Input};

use crate::rig::{Rig, play};

impl Rig {
    /// Looks at a point, and taps an action.
    #[track_caller]
    fn click_at(&mut self, action: &str, point: [f64; 3]) -> &mut Self {
        let way = DVec3::from(point) - self.0.player().eye();
        let (yaw, pitch) = (way.x.atan2(-way.z), way.y.atan2(way.x.hypot(way.z)));
        self.run(&format!("look {} {}; tap {action}; wait 0.05", yaw.to_degrees(), pitch.to_degrees()));
        self
    }

    fn text_at(&self, x: i32, y: i32, z: i32) -> String {
        self.block(x, y, z).to_string()
    }
}

#[test]
fn show_block_gives_the_material_and_each_setting() {
    let mut rig = play("set 0 0 5 Brick facing=east SHAPE=stairs; set 1 0 5 glass colour=red shape=pane");
    let stairs = json!({"block": "brick", "shape": "stairs", "facing": "east", "half": "bottom"});
    assert_eq!(rig.show("block 0 0 5"), stairs);
    assert_eq!(rig.show("block 1 0 5"), json!({"block": "glass", "shape": "pane", "colour": "#aa2222"}));
    rig.run("set 0 0 5 stone shape=cube; set 1 0 5 wood axis=x; set 2 0 5 conveyor shape=slope speed=-4.0");
    assert_eq!(rig.show("block 0 0 5"), json!({"block": "stone"}));
    assert_eq!(rig.show("block 1 0 5"), json!({"block": "wood", "axis": "x"}));
    assert_eq!(rig.show("block 2 0 5")["speed"], "-4");
}

#[test]
fn a_setting_that_a_block_cannot_take_is_refused_by_name() {
    for (words, reason) in [
        ("brick shape=stiars", "did you mean 'stairs'"),
        ("water shape=slab", "water takes no 'shape'"),
        ("conveyor shape=fence", "'fence'"),
        ("stone colour=red", "only paint, glass and wool"),
        ("wool colour=reddish", "'reddish'"),
        ("stone half=top", "needs shape=slab|stairs|slope|door|trapdoor"),
        ("wood shape=slab axis=x", "needs shape=cube"),
        ("stone shape=stairs facing=up", "'up'"),
        ("fan strength=99", "not 99"),
    ] {
        let refusal = play("").refusal(&format!("set 0 0 5 {words}"));
        assert!(refusal.contains(reason), "{words}: {refusal}");
    }
}

#[test]
fn the_facing_comes_from_the_view_and_the_half_from_the_click() {
    // The player is at the origin, with a pillar to the east and a lintel to the north.
    let (floor, low, high, ceiling) = ([0.5, 0.0, 3.5], [3.0, 1.2, 0.5], [3.0, 1.8, 0.5], [0.5, 3.0, -2.5]);
    for (held, point, cell, placed) in [
        ("brick shape=stairs", floor, [0, 0, 3], "brick shape=stairs facing=north half=bottom"),
        ("brick shape=stairs", low, [2, 1, 0], "brick shape=stairs facing=west half=bottom"),
        ("brick shape=stairs", high, [2, 1, 0], "brick shape=stairs facing=west half=top"),
        ("ice shape=slab", ceiling, [0, 2, -3], "ice shape=slab half=top"),
        ("snow shape=slope part=low", low, [2, 1, 0], "snow shape=slope facing=west half=bottom part=low"),
        ("iron shape=trapdoor", high, [2, 1, 0], "iron shape=trapdoor facing=west half=top state=closed"),
        ("planks shape=gate", floor, [0, 0, 3], "planks shape=gate facing=south state=closed"),
        ("wood", low, [2, 1, 0], "wood axis=x"),
        ("wood axis=z", floor, [0, 0, 3], "wood"),
        ("gold shape=plaque", ceiling, [0, 2, -3], "gold shape=plaque facing=down size=whole"),
        ("ladder", high, [2, 1, 0], "ladder facing=west"),
        ("torch", high, [2, 1, 0], "torch facing=west"),
        ("torch", floor, [0, 0, 3], "torch facing=up"),
        ("torch", ceiling, [0, 2, -3], "air"),
        ("ladder", floor, [0, 0, 3], "air"),
        ("ladder", [2.5, 0.0, 0.5], [2, 0, 0], "ladder facing=west"),
        ("lantern", high, [2, 1, 0], "air"),
        ("lantern", floor, [0, 0, 3], "lantern half=bottom"),
        ("lantern", ceiling, [0, 2, -3], "lantern half=top"),
        ("conveyor speed=5", floor, [0, 0, 3], "conveyor facing=south speed=5"),
        (
            "conveyor shape=slope speed=-1",
            floor,
            [0, 0, 3],
            "conveyor shape=slope facing=north part=whole speed=-1",
        ),
        ("fan strength=4", low, [2, 1, 0], "fan facing=west strength=4"),
    ] {
        let mut rig = play(&format!("fill 3 0 0 3 2 0 stone; set 0 3 -3 stone; select {held}"));
        assert_eq!(rig.click_at("place", point).text_at(cell[0], cell[1], cell[2]), placed);
    }
}

#[test]
fn two_slabs_of_one_material_make_a_block() {
    let mut rig =
        play("set 0 0 -3 brick shape=slab; set 0 2 -3 brick shape=slab half=top; select brick shape=slab");
    rig.click_at("place", [0.5, 0.5, -2.5]).click_at("place", [0.5, 2.5, -2.5]);
    assert_eq!([0, 1, 2].map(|y| rig.block(0, y, -3)), [Block::BRICK, Block::AIR, Block::BRICK]);

    rig.run("set 0 0 3 stone shape=slab; set 3 0 0 brick shape=slab; set 4 0 0 stone");
    rig.click_at("place", [0.5, 0.5, 3.5]).click_at("place", [4.0, 0.8, 0.5]);
    assert_eq!([rig.block(0, 0, 3).shape(), rig.block(0, 1, 3).shape()], [BlockShape::Slab; 2]);
    assert_eq!(rig.block(3, 0, 0), Block::BRICK, "a click on the wall behind a slab completes it");
}

#[test]
fn both_halves_of_a_door_are_placed_opened_and_removed_together() {
    let mut rig = play("fill 1 0 -3 1 1 -3 stone; select planks shape=door");
    let halves = |rig: &Rig| [0, 1].map(|y| rig.text_at(0, y, -3));
    let door = |state: &str| {
        ["bottom", "top"]
            .map(|half| format!("planks shape=door facing=north hinge=right half={half} state={state}"))
    };
    assert_eq!(halves(rig.click_at("place", [0.2, 0.0, -2.5])), door("closed"));
    assert_eq!(halves(rig.click_at("place", [0.5, 1.5, -2.0])), door("open"));
    assert_eq!(halves(rig.click_at("place", [0.85, 0.5, -2.5])), door("closed"));
    assert_eq!(halves(rig.click_at("remove", [0.5, 0.5, -2.0])), ["air", "air"]);
    rig.run("undo");
    assert_eq!(halves(&rig), door("closed"));

    rig.click_at("place", [-0.1, 0.0, -2.5]);
    assert_eq!(rig.block(-1, 0, -3).choice("hinge"), Some("left"), "two doors make a pair");
}

#[test]
fn a_door_needs_room_for_both_halves_and_one_press_swings_it_once() {
    let mut rig = play("set 0 1 -4 stone; select planks shape=door");
    assert_eq!(rig.click_at("place", [0.5, 0.0, -3.2]).block(0, 0, -4), Block::AIR);

    rig.run(
        "set 0 1 -2 planks shape=trapdoor state=open; set 0 1 -4 stone; select hand; look 0 0; hold place",
    );
    let events: Vec<Event> = (0..60).flat_map(|_| rig.0.step(&Input::default()).to_vec()).collect();
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Swung(..))).count(), 1);
    assert_eq!(rig.block(0, 1, -2).choice("state"), Some("closed"));
}

#[test]
fn sneaking_builds_against_a_gate_and_a_gate_opens_away_from_the_player() {
    let mut rig = play("set 0 0 -3 planks shape=gate facing=south");
    assert_eq!(rig.click_at("place sneak", [0.5, 0.5, -2.44]).block(0, 0, -2), Block::STONE);
    rig.run("undo");
    assert_eq!(
        rig.click_at("place", [0.5, 0.5, -2.44]).text_at(0, 0, -3),
        "planks shape=gate facing=north state=open"
    );
}

#[test]
fn a_shape_is_placed_wherever_its_own_parts_have_room() {
    let mut rig = play("fill 0 0 -1 0 3 -1 stone; select ladder");
    rig.click_at("place", [0.5, 0.5, 0.0]).click_at("place", [0.5, 0.5, 0.125]);
    assert_eq!(
        [0, 1].map(|y| rig.text_at(0, y, 0)),
        ["ladder facing=south"; 2],
        "the player's own cell has room"
    );

    let mut rig = play("select stone shape=slab");
    assert_eq!(rig.click_at("place", [0.5, 0.0, 0.4]).block(0, 0, 0), Block::AIR);
}

#[test]
fn picking_takes_the_shape_and_the_colour_but_not_the_facing() {
    let mut rig = play("set 0 1 -2 wool colour=#123 shape=stairs facing=east half=top; look 0 0; pick");
    rig.click_at("place", [0.5, 0.0, 3.5]);
    assert_eq!(rig.text_at(0, 0, 3), "wool colour=#123 shape=stairs facing=north half=bottom");
}

#[test]
fn a_turned_or_mirrored_copy_is_the_true_image() {
    let build =
        "set 5 0 5 planks shape=door facing=north hinge=left; set 6 0 5 wood axis=x; copy 5 0 5 6 0 5";
    let rig = play(&format!("{build}; turn; paste 9 0 9"));
    assert_eq!(rig.text_at(9, 0, 9), "planks shape=door facing=east hinge=left half=bottom state=closed");
    assert_eq!(rig.text_at(9, 0, 10), "wood axis=z");
    let rig = play(&format!("{build}; mirror x; paste 9 0 9"));
    assert_eq!(rig.text_at(10, 0, 9), "planks shape=door facing=north hinge=right half=bottom state=closed");
}

#[test]
fn a_torch_or_a_plant_is_placed_only_on_what_reaches_it() {
    for (floor, top, holds) in [
        ("stone shape=slab", 0.5, false),
        ("stone shape=slope facing=south", 0.5, false),
        ("wool shape=carpet", 0.0625, false),
        ("stone shape=slab half=top", 1.0, true),
        ("stone shape=slope half=top", 1.0, true),
        ("planks shape=fence", 1.0, true),
    ] {
        for held in ["torch", "poppy", "lantern"] {
            let mut rig = play(&format!("set 0 0 -2 {floor}; select {held}"));
            let placed = rig.click_at("place", [0.5, top, -1.5]).block(0, 1, -2);
            assert_eq!(placed.name(), if holds { held } else { "air" }, "{held} on {floor}");
        }
    }
}

#[test]
fn digging_a_block_takes_what_is_attached_to_it_and_one_undo_brings_all_back() {
    let attached = [
        ([1, 1, -3], "torch facing=east"),
        ([-1, 1, -3], "ladder facing=west"),
        ([0, 2, -3], "torch facing=up"),
        ([0, 0, -3], "lantern half=top"),
    ];
    let mut rig = play("set 0 1 -3 stone; set 0 1 -4 torch facing=east");
    attached.iter().for_each(|([x, y, z], block)| _ = rig.run(&format!("set {x} {y} {z} {block}")));
    let texts = |rig: &Rig| attached.map(|([x, y, z], _)| rig.text_at(x, y, z));

    assert_eq!(texts(rig.click_at("remove", [0.5, 1.5, -2.0])), ["air"; 4]);
    assert_eq!(rig.text_at(0, 1, -4), "torch facing=east", "it hangs on another wall");
    rig.run("undo");
    assert_eq!(texts(&rig), attached.map(|(_, block)| block));
}
