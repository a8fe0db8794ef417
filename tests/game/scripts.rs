use proptest::prelude::*;
use serde_json::json;
use squishbox::glam::{DVec3, Vec3};
use squishbox::{Command, CommandError, Game, Look, Scene, Script, Tier, Toy};

use crate::rig::{play, seeded};

fn output(bytes: &[u8]) -> Result<String, String> {
    let mut output = Vec::new();
    let script = Script::read("s.txt", bytes).map_err(|error| error.to_string())?;
    script.run(&mut Game::new(Scene::Flat, 0), &mut output).map_err(|error| error.to_string())?;
    Ok(String::from_utf8(output).unwrap())
}

#[test]
fn a_script_reads_the_same_however_it_was_saved() {
    let plain = "set 1 2 -3 gold\nshow block 1 2 -3\n";
    let windows = "\u{feff}# café\r\n\r\n/SET\t1  2 \t−3 Gold # a comment\r\n  Show BLOCK +1 2.0 -3";
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let forms = [
        plain.into(),
        windows.into(),
        plain.replace('\n', "\r").replace(' ', "\u{a0}").into(),
        [b"# caf\xe9\n", plain.as_bytes()].concat(),
        utf16(windows, u16::to_le_bytes),
        utf16(windows, u16::to_be_bytes),
        utf16(plain, u16::to_le_bytes),
        utf16(plain, u16::to_be_bytes),
        [&utf16("set 1 2 -3 gold\nshow block 1 2 -3 # cut short", u16::to_le_bytes)[..], b"."].concat(),
        [plain.as_bytes(), b"\x1a\0\0"].concat(),
    ];
    for form in forms {
        assert_eq!(output(&form).as_deref(), Ok("{\"block\":\"gold\"}\n"), "{form:?}");
    }
    assert_eq!(output(b"").as_deref(), Ok(""));
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let mistakes = [
        ("wiat 1", "unknown command 'wiat'; did you mean 'wait'?"),
        ("set 0 0 0 stoen", "unknown block 'stoen'; did you mean 'stone'?"),
        ("scene hils", "did you mean 'hills'?"),
        ("hold forward jmup", "did you mean 'jump'?"),
        ("show plyer", "did you mean 'player'?"),
        ("jelly 0 5 0 stifness=1", "did you mean 'stiffness'?"),
        ("plush 0 5 0 pressure=1", "unknown setting 'pressure'"),
        ("tp 1 2", "Z is missing; the form is `tp X Y Z`"),
        ("clear all", "'all' is not expected"),
        ("fruit 1 0 5 0 1 2", "VZ is missing"),
        ("tp 0 NaN 0", "Y must be a finite number, not 'NaN'"),
        ("jelly 0 5 0 inf 0 0", "VX must be a finite number"),
        ("tp ~nan 0 0", "X must be a finite number"),
        ("wait 1,5", "write decimals with a point"),
        ("wait -1", "from 0 to 86400 seconds"),
        ("wait 86400.1", "from 0 to 86400 seconds"),
        ("fruit 12 0 5 0", "from 1 to 11"),
        ("fruit 1.5 0 5 0", "from 1 to 11"),
        ("fruit 1 0 5 0 0 200.1 0", "speed is 200"),
        ("jelly 0 5 0 radius=3.1", "radius must be from 0.3 to 3, not 3.1"),
        ("jelly 0 5 0 detail=1.5", "a whole number from 1 to 3"),
        ("plush 0 5 0 rim=0", "rim must be from 1 to 30"),
        ("set 0 512 0 stone", "y from -256 to 511"),
        ("set 1e30 0 0 stone", "outside the world"),
        ("fill 0 0 0 256 255 255 stone", "the limit for one edit is 16777216"),
        ("show region -1e9 -1e9 -1e9 1e9 1e9 1e9", "the limit for one region"),
        ("tp 1e12 0 0", "too far outside the world"),
        ("scene flat 1.5", "SEED must be a whole number"),
        ("screenshot \"my shot.png", "a closing \" is missing"),
        ("screenshot \"my shot.png\"", "needs a window"),
        ("clip jelly.gif 2", "a clip needs a window"),
        ("clip jelly.gif 61", "at most 60"),
        ("clip jelly.gif 0", "more than 0"),
        ("clip jelly.mp4 2", ".gif, .png or .apng"),
    ];
    for (line, message) in mistakes {
        let error = output(format!("# first\r\nshow hash\r\n{line}\r\n").as_bytes()).unwrap_err();
        assert!(error.starts_with("s.txt:3: ") && error.contains(message), "{line} gave {error}");
    }
    assert_eq!(output(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR").unwrap_err(), "s.txt:3: this is not a text file");
}

#[test]
fn a_script_over_the_size_limit_is_refused() {
    let mut script = vec![b' '; 16 << 20];
    assert!(output(&script).is_ok());
    script.push(b' ');
    assert!(output(&script).unwrap_err().contains("16 MiB"));
}

#[test]
fn a_tilde_is_relative_to_where_the_player_is_when_the_line_runs() {
    let mut rig = play("fly on; tp -10.5 400 7.5; set ~ ~-300 ~2 gold; tp ~1 ~ ~-0.25");
    assert_eq!(rig.show("block -11 100 9"), json!({"block": "gold"}));
    assert_eq!(rig.position(), DVec3::new(-9.5, 400.0, 7.25));
    assert!(
        output(b"tp 0 400 0\nset ~ ~200 ~ gold")
            .unwrap_err()
            .starts_with("s.txt:2: block 0 600 0 is outside")
    );
}

#[test]
fn only_wait_moves_time_and_it_rounds_to_ticks() {
    let mut rig = play("tap jump; fruit 1 5 5 5; wait 0.008; wait 0.009; wait 0.5");
    assert_eq!(rig.show("player")["time"], 31.0 / 60.0);
}

#[test]
fn reports_have_their_fields() {
    let mut rig = play("fruit 2 5 5 5 1 0 0; jelly 9 5 5; plush 12 5 5");
    let player = rig.show("player");
    assert_eq!(
        [&player["position"], &player["velocity"], &player["on_ground"]],
        [&json!([0.5, 0.0, 0.5]), &json!([0.0, 0.0, 0.0]), &json!(true)]
    );
    assert_eq!(
        [&rig.show("score")["score"], &rig.show("score")["over"], &rig.show("score")["next"]],
        [&json!(0), &json!(false), &json!(null)]
    );
    let toys = rig.show("toys")["toys"].take();
    assert_eq!(
        toys[0],
        json!({"id": 1, "kind": "fruit", "position": [5.0, 5.0, 5.0], "velocity": [1.0, 0.0, 0.0], "asleep": false, "pinned": false, "tier": 2, "radius": 0.2304, "spin": [0.0, 0.0, 0.0]})
    );
    for (toy, kind) in [(&toys[1], "jelly"), (&toys[2], "plush")] {
        assert!(
            toy["kind"] == kind
                && toy["volume"].as_f64() > Some(0.3)
                && toy["min"][1].as_f64() < toy["max"][1].as_f64()
        );
    }
    assert_eq!(rig.run("clear; show toys"), [json!({"toys": [], "paused": false, "slow": 1})]);
}

#[test]
fn a_refused_command_changes_nothing() {
    let mut rig = play(&("plush 0 400 0;".repeat(500) + &"fruit 1 0 400 0;".repeat(20_000)));
    let before = rig.0.state_hash();
    let mut refusal = |command| rig.0.apply(command).unwrap_err().to_string();
    assert!(refusal(Command::Spawn(Toy::Fruit(Tier::CHERRY), DVec3::Y, Vec3::ZERO)).contains("20000 fruits"));
    assert!(
        refusal(Command::Spawn(Toy::Jelly(Default::default()), DVec3::Y, Vec3::ZERO))
            .contains("500 soft bodies")
    );
    assert_eq!(refusal(Command::Teleport(DVec3::NAN)), CommandError::NotFinite.to_string());
    assert_eq!(
        refusal(Command::Look(Look { yaw: f64::INFINITY, pitch: 0.0 })),
        CommandError::NotFinite.to_string()
    );
    assert_eq!(rig.0.state_hash(), before);
}

#[test]
fn the_largest_fill_is_allowed() {
    assert_eq!(
        play("scene void; fill 1 1 1 256 256 256 sand").show("region 0 0 0 300 300 300")["count"],
        1 << 24
    );
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn no_line_makes_the_game_panic(
        verb in prop::sample::select(vec!["set", "fill", "tp", "look", "fruit", "jelly", "plush", "show floor", "show block", "slot", "scene", "\"", "é"]),
        words in prop::collection::vec(prop::sample::select(vec![
            "0", "1", "-1", "3", "11", "0.5", "~", "~-2", "~1e308", "-1e308", "1e-320", "2147483647", "-2147483648", "1000000", "-256", "stone", "radius=3", "=", "'", "“", "#",
        ]), 0..8),
    ) {
        let line = format!("{verb} {}\nwait 0.05\nshow toys\nshow player", words.join(" "));
        match output(line.as_bytes()) {
            Ok(reports) => prop_assert!(!reports.lines().rev().take(2).any(|report| report.contains("null")), "{}", reports),
            Err(error) => prop_assert!(error.starts_with("s.txt:1: "), "{}", error),
        }
    }

    #[test]
    fn no_change_to_a_building_script_makes_the_game_panic(
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(vec![
            "", "0", "-1", "0.5", "90", "511", "~3", "1e308", "2147483647", "-2147483648", "air", "paint", "colour=#", "colour=é12", "undo", "\n",
        ])), 1..3),
    ) {
        let script = "hollow 3 0 3 6 2 5 brick \n line 0 0 0 4 9 -3 paint colour=f80 \n sphere 2 2 2 1 glass \n copy 0 0 0 5 5 5 \n turn 90 \n mirror x \n \
            paste 9 0 9 \n walls 0 0 0 3 1 3 wool \n move 3 0 3 6 2 5 1 0 2 \n stack 3 0 3 6 2 5 2 up \n home set \n home \n \
            replace-material 0 0 0 9 1 9 wool ice \n replace 3 0 3 9 1 9 brick gold \n plush 5 9 5 \n tune 1 radius=1 \n undo \n clear \n undo \n redo";
        let mut words: Vec<&str> = script.split(' ').collect();
        for (at, word) in changes {
            *at.get_mut(&mut words) = word;
        }
        if let Err(error) = output(words.join(" ").as_bytes()) {
            prop_assert!(error.starts_with("s.txt:"), "{}", error);
        }
    }
}
