//! Levers, buttons and plates, and the blocks that follow their channels, in the world and on props.

use serde_json::{Value, json};
use squishbox::{Block, Channel, Command, CommandError, Event, Input};

use crate::rig::{Rig, assert_near, play};

/// The player stands two blocks south of the cell (0, 0, -2), and looks at its middle.
const AIM: &str = "tp 0.5 0 0.5; look 0 -29;";
const CLICK: &str = "tap place; wait 0.05;";
/// A wall along z = -3, with a red door in it at x = 0.
const DOORWAY: &str = "fill -4 0 -3 4 2 -3 stone; set 0 0 -3 planks shape=door channel=red;
    set 0 1 -3 planks shape=door half=top channel=red; tp 0.5 0 0.5; look 0 0;";

impl Rig {
    /// The channels that are on, with spaces between them.
    fn on(&self) -> String {
        self.0.channels().iter().map(Channel::name).collect::<Vec<&str>>().join(" ")
    }

    fn on_after(&mut self, script: &str) -> String {
        self.run(script);
        self.on()
    }

    fn lamp_light(&mut self, at: &str) -> Value {
        self.show(&format!("light {at}"))["lamp"].clone()
    }
}

#[test]
fn channels_start_off_and_follow_the_command() {
    let mut rig = play("");
    assert_eq!(rig.show("channels"), json!({"on": []}));
    let before = rig.0.state_hash();
    rig.run("channel black on; channel RED on; channel blue on; channel blue off");
    assert_eq!(rig.show("channels"), json!({"on": ["red", "black"]}));
    assert_ne!(rig.0.state_hash(), before);
    rig.run("channel black off; channel red off");
    assert_eq!(rig.0.state_hash(), before);
}

#[test]
fn bad_channels_are_refused_by_name() {
    for (script, words) in [
        ("channel pink on", "unknown channel 'pink'"),
        ("channel red maybe", "'maybe'"),
        ("set 0 0 0 lever channel=none", "unknown channel 'none'"),
        ("set 0 0 0 lamp channel=purple", "unknown channel 'purple'"),
        ("set 0 0 0 planks channel=red", "that needs shape=door|trapdoor|gate"),
    ] {
        let refusal = play("").refusal(script);
        assert!(refusal.contains(words), "{script}: {refusal}");
    }
}

#[test]
fn a_lever_is_thrown_by_a_click_and_stays_so() {
    let mut rig = play(&format!("set 0 0 -2 lever channel=green; {AIM}"));
    assert_eq!(rig.on_after(&format!("{CLICK} wait 5")), "green");
    assert_eq!(rig.show("block 0 0 -2")["state"], "on");
    assert_eq!([CLICK, "undo", "undo", "redo"].map(|step| rig.on_after(step)), ["", "green", "", "green"]);
    assert_eq!(rig.on_after("hold place; wait 2"), "", "a button that is held throws it once");
}

#[test]
fn a_button_keeps_its_channel_on_for_a_second_even_while_toys_are_paused() {
    for pause in ["off", "on"] {
        let mut rig = play(&format!("set 0 0 -2 button channel=blue; {AIM} pause {pause}; tap place"));
        assert_eq!(rig.trace(2.0, Rig::on), [["blue"; 60], [""; 60]].concat());
    }
}

#[test]
fn a_plate_is_pressed_by_the_player_and_by_every_kind_of_toy_even_asleep() {
    let toys =
        ["fruit 1 5.5 1 5.5", "jelly 5.5 1.5 5.5", "plush 5.5 1.5 5.5", "prop 5.5 1 5.5 model=loose-crate"];
    for toy in toys.into_iter().chain(["set 9 0 9 hay; copy 9 0 9 9 0 9; prop 5.5 1 5.5 squish=0.3"]) {
        let mut rig = play(&format!("set 5 0 5 plate channel=yellow; {toy}"));
        assert_eq!([rig.on(), rig.on_after("wait 15")], ["", "yellow"], "{toy}");
        assert!(rig.toy(0).is_asleep(), "{toy}");
        assert_eq!(rig.on_after("delete 1; wait 0.1"), "", "{toy}");
    }
    for form in ["walker", "ball"] {
        let mut rig = play(&format!("set 5 0 5 plate; tp 5.5 0 5.5; become {form}; wait 1"));
        assert_eq!(
            rig.show("block 5 0 5"),
            json!({"block": "plate", "facing": "up", "channel": "red", "active": true})
        );
        assert_eq!(rig.on_after("tp 8 0 8; wait 0.1"), "", "{form}");
    }
}

#[test]
fn a_plate_stays_down_under_one_sleeper_when_another_leaves_and_feels_a_sleeper_that_it_is_put_under() {
    let mut rig = play("merging off; fruit 1 5.2 0.3 5.2; fruit 1 5.8 0.3 5.8; wait 5");
    assert_eq!(rig.on_after("set 5 0 5 plate; wait 5"), "red");
    assert_eq!(["delete 1; wait 1", "delete 2; wait 0.1"].map(|step| rig.on_after(step)), ["red", ""]);
    assert_eq!(play("set 5 0 5 plate; fruit 1 6.3 0.3 5.5; tp 5.5 1 5.5; fly on; wait 1").on(), "");
}

#[test]
fn a_channel_is_on_while_any_of_its_switches_is() {
    let mut rig = play("set 3 0 3 lever state=on; set 90 0 3 lever state=on; channel red on");
    let steps = ["set 3 0 3 air", "channel red off", "set 90 0 3 lever"];
    assert_eq!(steps.map(|step| rig.on_after(step)), ["red", "red", ""]);
}

#[test]
fn a_switch_counts_wherever_it_goes_and_only_while_it_exists() {
    let mut rig = play("set 9 0 9 planks; set 9 1 9 lever channel=white state=on");
    for (step, on) in [
        ("tp 5000 0 0; wait 5", "white"),
        ("tp 0 0 0; copy 9 0 9 9 1 9; blast 9.5 1 9.5 2; clear", ""),
        ("paste 20 0 20", "white"),
        ("loosen 20 0 20 20 1 20; wait 1", "white"),
        ("clear", ""),
        ("undo", "white"),
        ("undo; undo", ""),
    ] {
        assert_eq!(rig.on_after(step), on, "{step}");
    }
    assert_eq!(play(&format!("set 0 0 -2 button; {AIM} {CLICK} set 0 0 -2 air")).on(), "");
    assert_eq!(play("set 0 0 0 plate; tp 0.5 0 0.5; wait 0.1; undo").on(), "");
}

#[test]
fn a_lamp_shines_only_while_its_channel_is_on() {
    for (shape, level) in [("cube", 14), ("slab", 13)] {
        let mut rig = play(&format!("set 5 0 5 lamp shape={shape} channel=violet"));
        for (step, level) in [("channel red on", 0), ("channel violet on", level), ("channel violet off", 0)]
        {
            rig.run(step);
            assert_eq!(rig.lamp_light("6 0 5"), level, "{shape} after {step}");
        }
    }
}

#[test]
fn a_door_lets_the_player_through_only_while_its_channel_is_on_and_no_hand_opens_it() {
    let mut rig = play(&format!("{DOORWAY} hold forward; wait 2; tap place"));
    assert!(
        rig.0.step(&Input::default()).contains(&Event::Refused(CommandError::WorkedByChannel(Channel::Red)))
    );
    assert!(rig.position().z > -3.0 && rig.show("block 0 1 -3")["state"] == "closed");
    rig.run("channel red on; wait 1");
    assert!(rig.position().z < -4.0 && rig.show("block 0 1 -3")["state"] == "open");
}

#[test]
fn a_door_that_closes_moves_the_player_and_toys_out_of_its_way() {
    let rig = play(&format!("{DOORWAY} channel red on; tp 0.55 0 -2.1; wait 0.1; channel red off"));
    assert!(!rig.player_is_in_a_block());
    let mut rig = play(&format!("{DOORWAY} channel red on; fruit 3 0.6 0.3 -2.05; wait 4; channel red off"));
    let (z, radius) = (rig.toy(0).position().z, f64::from(rig.toy(0).radius()));
    assert!(z > -2.0 + radius - 0.02 || z < -2.1875 - radius + 0.02, "the fruit is at {z}");
    rig.run("wait 1");
    assert!(rig.fastest_toy() < 0.1);
}

#[test]
fn sleeping_toys_wake_when_a_belt_a_fan_or_a_trapdoor_starts() {
    let woken = |blocks: &str| {
        let mut rig = play(&format!("{blocks} channel=blue; fruit 4 5.5 3.5 5.5; wait 8"));
        let before = rig.toy(0).position();
        assert_near(before.x, 5.5, 0.01);
        rig.run("channel blue on; wait 1");
        rig.toy(0).position() - before
    };
    assert!(woken("fill 5 2 5 15 2 5 conveyor facing=east").x > 1.0);
    assert!(woken("set 5 2 5 fan").y > 1.0);
    assert!(woken("set 5 2 5 planks shape=trapdoor half=top").y < -2.0);
    let mut rig = play("set 5 2 5 lamp channel=blue; fruit 4 5.5 3.5 5.5; wait 8; channel blue on");
    assert!(rig.trace(0.5, |rig| rig.toy(0).is_asleep()).into_iter().all(|is_asleep| is_asleep));
}

#[test]
fn a_belt_carries_the_player_at_its_speed_only_while_its_channel_is_on() {
    let mut rig = play("fill 0 -1 0 20 -1 0 conveyor facing=east speed=4 channel=blue; tp 0.5 0 0.5; wait 1");
    assert_near(rig.position().x, 0.5, 1e-9);
    rig.run("channel blue on; wait 2; channel blue off; wait 2");
    assert_near(rig.position().x, 8.5, 0.3);
}

#[test]
fn a_dispenser_drops_a_toy_as_its_channel_comes_on_and_then_keeps_time() {
    let mut rig =
        play(&format!("merging off; set 5 6 5 dispenser channel=red; set 0 0 -2 button; {AIM} wait 4.9"));
    for (step, fruits) in
        [(CLICK, 1), ("wait 5", 1), ("channel red on; wait 4.1", 4), ("channel red off; wait 5", 4)]
    {
        rig.run(step);
        assert_eq!(rig.counts()[0], fruits, "{step}");
    }
}

#[test]
fn a_channel_edits_nothing_so_undo_and_copies_do_not_see_it() {
    let mut rig = play(&format!("{DOORWAY} set 5 0 5 gold; channel red on; set 5 1 5 lamp channel=red"));
    rig.run("copy 0 0 -3 0 1 -3; paste 9 0 9; channel red off; channel red on; channel red off");
    assert_eq!(rig.block(9, 0, 9), rig.block(0, 0, -3));
    rig.run("channel red on; undo; undo; undo");
    assert_eq!([rig.block(9, 0, 9), rig.block(5, 1, 5), rig.block(5, 0, 5)], [Block::AIR; 3]);
    assert_eq!(rig.show("block 0 0 -3")["state"], "open");
}

#[test]
fn ten_thousand_lamps_change_in_one_event_for_each_chunk() {
    let mut rig = play("fill 0 9 0 99 9 99 lamp channel=orange");
    assert_eq!(rig.0.apply(Command::Channel(Channel::Orange, true)).unwrap().len(), 16);
    assert_eq!([rig.lamp_light("0 10 0"), rig.lamp_light("99 10 99")], [14, 14]);
    assert_eq!(rig.0.apply(Command::Channel(Channel::Green, true)).unwrap().len(), 0);
}

#[test]
fn a_fan_that_blows_a_fruit_off_its_own_plate_makes_a_clock() {
    let mut rig = play("set 5 -1 5 fan strength=4 channel=red; set 5 0 5 plate; fruit 3 5.5 1 5.5");
    let flips = rig.trace(20.0, Rig::on).windows(2).filter(|pair| pair[0] != pair[1]).count();
    assert!((20..400).contains(&flips), "{flips}");
    rig.run("undo; undo");
    assert_eq!((rig.block(5, 0, 5), rig.block(5, -1, 5).kind()), (Block::AIR, Block::FAN));
}

#[test]
fn switches_are_put_on_what_is_clicked_and_go_with_it() {
    let mut rig = play(&format!("{AIM} select lever channel=blue; look 90 -40; {CLICK}"));
    assert_eq!(rig.block(2, 0, 0).to_string(), "lever facing=up lean=east state=off channel=blue");
    rig.run(&format!(
        "copy 2 0 0 2 0 0; turn; paste 9 0 9; set 0 1 -3 stone; select button; look 0 0; {CLICK}"
    ));
    assert_eq!(rig.block(9, 0, 9).choice("lean"), Some("south"));
    assert_eq!(rig.block(0, 1, -2).to_string(), "button facing=south channel=red");
    assert_eq!(rig.on_after(CLICK), "red");
    assert_eq!(rig.on_after("look 0 7; tap remove; wait 0.05"), "");
    assert_eq!([rig.block(0, 1, -3), rig.block(0, 1, -2)], [Block::AIR; 2]);
}

#[test]
fn the_switches_of_a_prop_work_whether_it_is_rigid_or_soft() {
    for squish in [0.0, 0.1] {
        let mut rig = play(&format!(
            "fill -1 0 -4 3 0 -2 planks; set 0 1 -2 lever channel=green; set 1 1 -2 button channel=blue;
            set 3 1 -4 plate channel=black; loosen -1 0 -4 3 1 -2 squish={squish}; tp 0.5 0 0.5; look 0 -4; wait 3"
        ));
        for (step, on) in [
            (CLICK, "green"),
            (CLICK, ""),
            ("tp 1.5 0 0.5; tap place; wait 0.9", "blue"),
            ("wait 0.2", ""),
            ("tp 3.5 1.1 -3.5; wait 1", "black"),
            ("tp 9 0 9; wait 0.2", ""),
            ("fruit 3 3.5 1.5 -3.5; wait 1", "black"),
            ("delete 1", ""),
        ] {
            assert_eq!(rig.on_after(step), on, "{step} at a squish of {squish}");
        }
    }
}

#[test]
fn the_doors_of_a_prop_follow_their_channel_and_its_lamps_leave_it_asleep() {
    let hatch = "walls 4 0 4 6 2 6 stone; set 5 2 5 planks shape=trapdoor half=top channel=red; set 4 3 4 lamp channel=blue";
    let mut rig =
        play(&format!("{hatch}; loosen 4 0 4 6 3 6; fruit 3 5.5 3.5 5.5; wait 8; channel blue on; wait 0.1"));
    assert!(rig.toy(0).is_asleep() && rig.toy(1).position().y > 3.0);
    let before = rig.prop(0).bounds;
    rig.run("channel red on; wait 2");
    assert!(rig.toy(1).position().y < 0.5 && rig.prop(0).bounds.min.distance(before.min) < 0.01);
    rig.run("channel red off; fruit 4 5.5 3.5 5.5; wait 2");
    assert!(rig.toy(2).position().y > 3.0);
    rig.run("channel red on; undo; undo; undo; channel red off");
    assert_eq!((rig.toys().len(), rig.block(5, 2, 5).choice("state")), (0, Some("closed")));
}

#[test]
fn a_prop_that_is_only_a_gate_stays_closed() {
    let rig = play(
        "set 5 0 5 planks shape=gate channel=red; loosen 5 0 5 5 0 5 squish=0.2; channel red on; wait 1",
    );
    assert!(rig.prop(0).volume > 0.05);
}

#[test]
fn a_fruit_rolls_onto_a_plate_that_opens_a_door_that_starts_the_dominoes() {
    let dominoes: String =
        (0..6).map(|nth| format!("prop 0.5 0.6 {} model=domino;", -5.0 - 0.6 * f64::from(nth))).collect();
    let mut rig = play(&format!(
        "tp 9 0 9; fill 0 -1 -3 0 -1 -1 conveyor facing=north speed=4; set 0 0 -3 planks shape=door channel=red;
        fruit 6 0.55 0.5 -0.5; {dominoes} set 5 0 0 ramp facing=east; set 8 0 0 plate; set 9 0 0 stone; wait 5"
    ));
    let standing = |rig: &Rig| (1..=6).filter(|&nth| rig.prop(nth).bounds.max.y > 1.0).count();
    assert_eq!((rig.on().as_str(), standing(&rig)), ("", 6));
    rig.run("fruit 3 5.4 1.2 0.5; wait 10");
    assert_eq!(standing(&rig), 0);
}

#[cfg(unix)]
#[test]
fn a_world_that_is_saved_in_mid_press_goes_on_exactly() {
    use crate::saving::WorldFolder;
    let build = format!(
        "scene flat; {DOORWAY} set 0 0 -2 button; set 5 0 5 plate channel=blue; fruit 3 5.5 1 5.5; set 900 0 0 lever state=on channel=white;
        fill 9 0 9 11 0 11 planks; set 9 1 9 planks shape=door channel=red; set 11 1 11 plate channel=green; loosen 9 0 9 11 1 11;
        fruit 4 11.5 1.5 11.5; set 20 5 20 dispenser every=0.5 channel=red; wait 3; {AIM} tap place; wait 0.4; show hash;"
    );
    let parts = [&build, "show hash; show channels; show block 0 0 -3; wait 1; show channels; show hash;"];
    let parts = parts.map(|part| part.replace(';', "\n"));
    let folder = WorldFolder::new();
    let reopened: Vec<Value> = parts.iter().flat_map(|part| folder.run(part)).collect();
    assert_eq!(reopened, WorldFolder::new().run(&parts.concat()));
    assert_eq!((&reopened[0], &reopened[3]["state"]), (&reopened[1], &json!("open")));
    assert_eq!(reopened[2]["on"], json!(["red", "green", "blue", "white"]));
    assert_eq!(reopened[4]["on"], json!(["green", "blue", "white"]));
}

#[test]
fn a_trapdoor_that_swings_into_the_ground_lifts_its_prop_out_at_once() {
    for squish in [0.0, 0.5] {
        let flaps = format!(
            "fill 3 0 3 5 0 5 iron shape=trapdoor half=top channel=red; loosen 3 0 3 5 0 5 squish={squish}"
        );
        let mut rig = play(&format!("{flaps}; wait 2; channel red on; wait 0.1"));
        let lowest = rig.show("toys")["toys"][0]["min"][1].as_f64().unwrap();
        assert!(lowest > -0.05, "{squish}: {lowest}");
    }
}
