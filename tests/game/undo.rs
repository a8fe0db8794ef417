//! Undo is whole: it gives back the blocks, the toys with their rules, and each machine's game.

use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use serde_json::{Value, json};
use squishbox::{Block, BlockBox, BlockPos, Event, Script, ToyLimit};

use crate::rig::{Rig, assert_near, play, seeded};

/// Both fruit boxes and a crane, all in the middle of a game, with a dispenser and some loose and pinned toys.
const ARCADE: &str = "build fruit-box 0 1 -6; build fruit-box-3d 8 1 -6; build crane 15 2 -9;
    set 6 5 3 dispenser toy=grape every=0.5; jelly 3 1 2; plush 9 1 2; fruit 6 12 3 2; pin 15; jelly 1 4 4; pin 16;
    tp 2 0 0; use; fruit 2 1 2 -4.5; fruit 2 1.2 3 -4.5; drop 1; drop 3; tp 9 0 0; use; drop 1 1; drop 2 2;
    tp 18 0 0; use; drop 2.35 2.2; wait 1; leave";
/// A place in front of each machine.
const STANDS: [&str; 3] = ["2 0 0", "9 0 0", "18 0 0"];

/// All that undo must give back.
#[derive(Debug, PartialEq)]
struct State {
    toys: Vec<String>,
    machines: Vec<String>,
    is_at_machine: bool,
    blocks: Vec<(BlockPos, Block)>,
}

impl Rig {
    fn state(&self) -> State {
        let region = BlockBox::new(BlockPos::new(-8, -6, -16), BlockPos::new(32, 16, 16));
        State {
            toys: self.describe_toys(|_| true),
            machines: self.machines().iter().map(Value::to_string).collect(),
            is_at_machine: self.0.is_at_machine(),
            blocks: region.iter().map(|pos| (pos, self.0.world().block(pos))).collect(),
        }
    }

    fn describe_toys(&self, is_wanted: impl Fn(u64) -> bool) -> Vec<String> {
        let toys = self.toys().into_iter().filter(|toy| is_wanted(toy.id().number()));
        toys.map(|toy| {
            let motion = (toy.position(), toy.velocity(), toy.spin(), toy.skin());
            format!("{:?}", (toy.id(), toy.toy(), self.0.is_pinned(toy.id()), toy.is_in_play(), motion))
        })
        .collect()
    }

    /// Every field of every machine, in an order that does not depend on when they were built.
    fn machines(&self) -> Vec<Value> {
        let boxes = self.0.fruit_boxes().map(|fruit_box| json!(fruit_box));
        let mut machines: Vec<Value> = boxes.chain(self.0.cranes().map(|crane| json!(crane))).collect();
        for stock in machines.iter_mut().filter_map(|machine| machine.get_mut("stock")?.as_array_mut()) {
            stock.sort_by_key(Value::as_u64);
        }
        machines.sort_by_key(|machine| machine.get("layout").or(machine.get("stand")).map(Value::to_string));
        machines
    }

    /// The toys that the machines have in play.
    fn machines_toys(&self) -> Vec<String> {
        let machines = self.machines();
        self.describe_toys(|id| {
            machines.iter().any(|machine| {
                machine["fruits"].get(id.to_string()).is_some()
                    || machine["stock"].as_array().is_some_and(|stock| stock.contains(&json!(id)))
            })
        })
    }

    /// Plays a script that may be refused, as it would be for a player. `ID` stands for one of the toys.
    fn attempt(&mut self, script: &str, choice: usize) {
        let id = self.toys().get(choice % self.toys().len().max(1)).map_or(1, |toy| toy.id().number());
        let script =
            Script::parse("test", &script.replace("ID", &id.to_string()).replace(';', "\n")).unwrap();
        script.run(&mut self.0, std::io::sink()).ok();
    }

    #[track_caller]
    fn assert_is(&self, expected: &State, when: &str) {
        let state = self.state();
        for (now, then) in [(&state.toys, &expected.toys), (&state.machines, &expected.machines)] {
            let [extra, missing] = [(now, then), (then, now)]
                .map(|(these, those)| Vec::from_iter(these.iter().filter(|it| !those.contains(it))));
            assert!(now == then, "{when}: has {extra:#?} and lacks {missing:#?}");
        }
        assert_eq!(state.is_at_machine, expected.is_at_machine, "{when}");
        assert!(state.blocks == expected.blocks, "{when}: the blocks differ");
    }
}

/// A place among the machines.
fn place() -> impl Strategy<Value = String> {
    (-2..23, -1..7, -10..5).prop_map(|(x, y, z)| format!("{x} {y} {z}"))
}

fn edit() -> impl Strategy<Value = String> {
    let block = prop::sample::select(&["air", "air", "gold", "ramp", "water", "dispenser every=0.25"][..]);
    (0..11, place(), place(), block).prop_map(|(tool, here, there, block)| match tool {
        0 => format!("set {here} {block}"),
        1 => format!("fill {here} {there} {block}"),
        2 => format!("hollow {here} {there} {block}"),
        3 => format!("line {here} {there} {block}"),
        4 => format!("sphere {here} 2 {block}"),
        5 => format!("replace {here} {there} glass {block}"),
        6 => format!("walls {here} {there} {block}"),
        7 => format!("replace-material {here} {there} glass {block}"),
        8 => format!("move {here} {there} 3 1 -2"),
        9 => format!("stack {here} {there} 1 up"),
        _ => format!("copy 0 -3 0 2 -1 2; paste {here}"),
    })
}

/// Anything that can be undone.
fn operation() -> impl Strategy<Value = String> {
    let one_of = |scripts: &'static [&'static str]| prop::sample::select(scripts);
    let placed = |scripts| (one_of(scripts), place()).prop_map(|(script, place)| format!("{script} {place}"));
    prop_oneof![
        4 => edit(),
        2 => placed(&["fruit 2", "fruit 9", "jelly", "plush"]),
        1 => placed(&["build fruit-box", "build fruit-box-3d", "build crane"]),
        1 => one_of(&["build fruit-box 8 1 2", "build fruit-box-3d 2 0 1", "build crane 7 1 0"]).prop_map(String::from),
        4 => one_of(&["delete ID", "delete ID", "clear", "shower"]).prop_map(String::from),
    ]
}

/// Play that is not a step of undo.
fn pastime() -> impl Strategy<Value = &'static str> {
    prop::sample::select(
        &[
            "wait 0.4",
            "tp 2 0 0; use; drop 1; wait 0.3",
            "tp 9 0 0; use; drop 1 1; wait 0.3",
            "tp 18 0 0; use; wait 0.2",
            "restart; wait 0.1",
            "leave; pin ID",
            "leave; tp 9 0 1; grab ID; wait 0.1",
            "leave; become ball; wait 0.1",
            "become walker; pause on; wait 0.1; pause off",
            // The toys that are moving are parked.
            "tp 400 0 0; wait 0.1",
        ][..],
    )
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn any_operations_are_undone_and_redone_whole(
        rounds in prop::collection::vec((pastime(), prop::collection::vec(operation(), 1..4), 0..999_usize), 1..5),
    ) {
        let mut rig = play(ARCADE);
        for (pastime, operations, choice) in rounds {
            rig.attempt(pastime, choice);
            let mut states = vec![rig.state()];
            for operation in &operations {
                rig.attempt(operation, choice / 7);
                states.push(rig.state());
            }
            states.dedup();
            let back = states.iter().rev().skip(1).map(|state| ("undo", state));
            let there_and_back = back.chain(states.iter().skip(1).map(|state| ("redo", state)));
            for (command, state) in there_and_back.clone().chain(there_and_back) {
                rig.run(command);
                rig.assert_is(state, command);
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn machines_get_their_games_back_however_much_is_played_before_the_undo(
        operation in prop::sample::select(&["clear", "fill -2 3 -12 24 3 0 air", "fill -2 0 -12 24 9 0 air"][..]),
        pastimes in prop::collection::vec((pastime(), 0..999_usize), 1..6),
    ) {
        let mut rig = play(ARCADE);
        let before = (rig.machines(), rig.machines_toys());
        rig.run(operation);
        pastimes.into_iter().for_each(|(pastime, choice)| rig.attempt(pastime, choice));
        rig.run("undo");
        prop_assert_eq!((rig.machines(), rig.machines_toys()), before);
    }
}

/// Plays a script in a world file with the real program, and gives its reports.
fn run_in(world: &std::path::Path, script: &str) -> Vec<Value> {
    let mut game = Command::new(env!("CARGO_BIN_EXE_squishbox"));
    game.args(["run", "-", "--world"]).arg(world).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut game = game.spawn().unwrap();
    game.stdin.take().unwrap().write_all(script.replace(';', "\n").as_bytes()).unwrap();
    let output = game.wait_with_output().unwrap();
    assert!(output.status.success(), "{script}");
    serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect()
}

#[test]
fn what_is_undone_in_a_reopened_world_is_whole_when_it_is_opened_again() {
    let folder = tempfile::tempdir().unwrap();
    let world = folder.path().join("arcade.squishbox");
    let machines = STANDS.map(|stand| format!("tp {stand}; use; show score; show crane; leave;")).concat();
    let reports = format!("show toys; show region -8 0 -16 32 16 16; {machines}");
    // Undo wakes the toys that it brings back, so none is let sleep.
    let before = run_in(&world, &format!("sleeping off; {ARCADE}; {reports}"));
    for operation in
        ["clear", "delete 1", "delete 15", "delete 21", "fill -2 0 -12 24 9 5 air", "fill 0 0 -9 20 4 5 gold"]
    {
        run_in(&world, &format!("{operation}; undo"));
        assert_eq!(run_in(&world, &reports), before, "{operation}");
    }
}

#[test]
fn a_crane_gets_its_stock_back_at_once_and_never_has_two() {
    for between in ["", "leave; use"] {
        let mut rig = play(&format!("scene crane; clear; {between}; undo"));
        let reports = rig.run("show crane; restart; wait 1; show crane");
        assert!(reports.iter().all(|report| report["crane"]["stock"] == 12), "{reports:?}");
        assert_eq!(rig.counts(), [0, 12]);
    }
}

#[test]
fn a_fruit_that_comes_back_to_the_flat_box_keeps_to_its_plane() {
    for operation in ["delete 1", "clear", "set 1 1 3 air"] {
        let mut rig = play(&format!("scene fruit-box; drop 2; wait 2; {operation}; wait 0.1; undo"));
        rig.run("leave; tp 2 0 6; look 0 0; grab 1; throw 3; wait 1");
        assert_near(rig.toy(0).position().z, 1.5, 1e-3);
    }
}

#[test]
fn undoing_something_else_leaves_a_machines_game_alone() {
    let mut rig =
        play("scene fruit-box; set 2 9 5 gold; fruit 1 9 1 9; drop 1; drop 1; drop 1; drop 1; wait 2");
    let before = (rig.machines(), rig.machines_toys());
    rig.run("undo; undo");
    assert_eq!((rig.block(2, 9, 5), (rig.machines(), rig.machines_toys())), (Block::AIR, before));
}

#[test]
fn undoing_a_crane_leaves_the_plushes_that_were_there_before_it() {
    let mut rig = play("plush 12 2.6 11; pin 1; build crane 10 2 10; wait 1");
    assert_eq!(rig.0.cranes().map(|crane| crane.stock()).collect::<Vec<_>>(), [1]);
    rig.run("undo");
    assert_eq!((rig.0.cranes().count(), rig.counts()), (0, [0, 1]));
}

#[test]
fn fruits_that_merged_while_their_box_was_broken_come_back_apart() {
    let mut rig = play("scene fruit-box; merging off; fruit 3 1 0.3 1.5; fruit 3 1 0.9 1.5; wait 0.1");
    rig.run("set 1 3 3 air; merging on; wait 1");
    assert_eq!(rig.names(), ["dekopon"]);
    rig.run("undo");
    assert_eq!(rig.names(), ["grape", "grape"]);
}

#[test]
fn a_jelly_that_a_corner_poked_into_is_left_alone_when_that_block_comes_back() {
    let mut rig = play(&format!("{ARCADE}; wait 0.4; fill 2 1 0 0 1 1 gold"));
    let before = rig.state();
    rig.run("fill 0 0 1 2 1 0 air; undo");
    rig.assert_is(&before, "undo");
}

#[test]
fn a_toy_in_hand_stays_there_through_an_undo_that_does_not_remove_it() {
    let mut rig = play("scene crane; leave; grab 1; wait 0.2; set -1 3 2 air; undo");
    assert_eq!(rig.show("player")["carrying"], 1);
    rig.run("delete; undo");
    assert_eq!((rig.0.grip(), rig.counts()), (None, [0, 12]));
}

#[test]
fn a_pushed_toy_that_has_since_been_tuned_or_pinned_keeps_that_through_the_undo() {
    let mut rig =
        play("jelly 5.5 0.6 5.5; fruit 5 9.5 0.4 5.5; fill 0 0 3 12 0 8 gold; tune 1 radius=1; pin 2; undo");
    assert_eq!((rig.toy(0).toy().radius(), &rig.show("toys")["toys"][1]["pinned"]), (1.0, &json!(true)));
}

#[test]
fn an_undo_that_a_limit_stops_says_so_and_takes_back_nothing_else() {
    let mut rig = play(&format!("scene crane; {} delete 1; restart", "plush 0 400 0;".repeat(488)));
    let events = rig.0.apply(squishbox::Command::Undo).unwrap();
    assert_eq!(events, [Event::Refused(ToyLimit::SoftBodies.into())]);
    assert_eq!(rig.counts(), [0, 500]);
}

#[test]
fn every_pin_of_a_full_world_comes_out_at_once_and_comes_back_from_a_clear() {
    let fruits = (0..20_000).map(|n| format!("fruit 1 {} 5 {}; pin {};", n % 150 - 75, n / 150 - 70, n + 1));
    let mut rig = play(&(fruits.collect::<String>() + "clear; undo; wait 1"));
    let pinned = |rig: &Rig| rig.0.toys().filter(|toy| rig.0.is_pinned(toy.id())).count();
    assert!(pinned(&rig) == 20_000 && rig.0.toys().all(|toy| toy.is_asleep()));
    rig.run("unpin all; wait 0.2");
    assert!(pinned(&rig) == 0 && rig.0.toys().all(|toy| toy.velocity().y < -1.9));
}
