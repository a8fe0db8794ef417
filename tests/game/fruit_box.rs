use squishbox::glam::{DVec2, DVec3, Vec3Swizzles};
use squishbox::{Block, BoxKind, Command, CommandError, Ending, FruitBox, Tier, Toy};

use crate::rig::{Rig, TICK, assert_near, play};

fn game(rig: &Rig) -> &FruitBox {
    rig.0.fruit_box().unwrap()
}

/// How a bot's game went.
struct Played {
    drops: u32,
    /// The greatest upward speed of any fruit above the rim, m/s.
    fastest_rise: f64,
}

/// Drops each fruit on the highest of its own tier that lies near the top, or else in a random place.
fn play_out(kind: BoxKind, seed: u64) -> Played {
    let mut rig = play(&format!("scene {} {seed}", kind.name()));
    let size = kind.inside().as_dvec3();
    let mut played = Played { drops: 0, fastest_rise: 0.0 };
    while game(&rig).ending().is_none() {
        let toys = rig.toys();
        let is_covered = |at: DVec3| {
            toys.iter().any(|toy| {
                toy.position().y > at.y && toy.position().xz().distance(at.xz()) < f64::from(toy.radius())
            })
        };
        let twins =
            toys.iter().filter(|toy| toy.toy() == Toy::Fruit(game(&rig).held())).map(|toy| toy.position());
        let turn = f64::from(played.drops) + seed as f64 * 0.37;
        let anywhere = (DVec2::new(0.618, 0.755) * turn).fract() * size.xz();
        let aim = twins
            .filter(|&at| !is_covered(at))
            .max_by(|a, b| a.y.total_cmp(&b.y))
            .map_or(anywhere, |at| at.xz());
        rig.run(&format!("drop {} {}", aim.x, aim.y));
        played.drops += 1;
        assert!(played.drops < 3000, "the game never ends");

        let rise = rig.peak(1.0, |rig| {
            let mut fastest: f64 = 0.0;
            for toy in rig.0.toys().filter(|_| game(rig).ending().is_none()) {
                let (at, radius) = (toy.position(), f64::from(toy.radius()));
                let to_wall = at.min_element().min((size - at).xz().min_element());
                assert!(
                    at.y > size.y || to_wall > 0.5 * radius,
                    "seed {seed}: a fruit is in the wall at {at}"
                );
                assert!(
                    kind == BoxKind::Deep || at.z == 1.5,
                    "seed {seed}: a fruit is off the plane at {at}"
                );
                fastest = fastest.max(if at.y > size.y { toy.velocity().y.into() } else { 0.0 });
            }
            fastest
        });
        played.fastest_rise = played.fastest_rise.max(rise);
    }
    let top = rig
        .toys()
        .iter()
        .filter(|toy| toy.velocity().length() < 1.0)
        .map(|toy| toy.position().y + f64::from(toy.radius()))
        .fold(0.0, f64::max);
    assert!(top > size.y - 0.3, "seed {seed}: the game ended with the pile at {top}");
    assert_eq!(rig.0.best_score(kind), game(&rig).score());
    played
}

#[test]
fn whole_games_end_fairly_and_last_about_as_long_in_both_boxes() {
    const GAMES: u64 = 24;
    let [flat, deep] = [BoxKind::Flat, BoxKind::Deep].map(|kind| {
        let games: Vec<Played> = (0..GAMES).map(|seed| play_out(kind, seed)).collect();
        let fastest = games.iter().map(|played| played.fastest_rise).fold(0.0, f64::max);
        let drops = games.iter().map(|played| f64::from(played.drops)).sum::<f64>() / GAMES as f64;
        println!("{}: {drops:.0} drops a game, fastest rise {fastest:.2} m/s", kind.name());
        // At this speed a fruit rises by less than the 0.6 m from the rim to the line.
        assert!(fastest < 3.4, "a fruit was launched at {fastest} m/s");
        drops
    });
    assert!(flat > 80.0);
    assert_near(deep / flat, 1.0, 0.25);
}

#[test]
fn the_dropper_draws_the_five_smallest_evenly_from_the_seed_and_shows_the_next() {
    let draws = |seed: u32| {
        let mut rig = play(&format!("scene fruit-box {seed}"));
        let mut dropped = Vec::new();
        for _ in 0..150 {
            let before = rig.show("score");
            rig.run("drop 1; drop 3");
            assert_eq!(
                [0, 1].map(|index| rig.show("toys")["toys"][index]["tier"].clone()),
                [before["held"].clone(), before["next"].clone()]
            );
            dropped.extend(rig.names());
            rig.run("restart");
        }
        dropped
    };
    let first = draws(1);
    assert!(first == draws(1) && first != draws(2));
    for tier in Tier::all() {
        assert_near(
            first.iter().filter(|&&name| name == tier.name()).count() as f64,
            if tier.number() <= 5 { 60.0 } else { 0.0 },
            20.0,
        );
    }
}

#[test]
fn the_dropper_keeps_the_fruit_inside_and_reloads_in_half_a_second() {
    let mut rig = play("scene fruit-box-3d; wait 3");
    assert_eq!(rig.names().len(), 0, "a held fruit is not in the world");
    rig.run("drop -9 99");
    let radius = f64::from(rig.toy(0).radius());
    assert!(
        rig.toy(0)
            .position()
            .xz()
            .abs_diff_eq(DVec2::new(radius, f64::from(BoxKind::Deep.inside().z) - radius), 1e-6)
    );
    assert_eq!(rig.0.time(), 3.0);
    rig.run("drop 2 1");
    assert_eq!((rig.0.time(), rig.toy(1).position().xz()), (3.5, DVec2::new(2.0, 1.0)));
}

#[test]
fn the_controls_steer_and_drop_and_leave_the_player_standing() {
    let mut rig =
        play("scene fruit-box; hold right; wait 0.25; release right; tap jump; wait 0.1; tap remove; wait 1");
    assert_eq!((rig.names().len(), rig.position()), (1, DVec3::new(2.0, 0.0, 8.5)));
    assert_near(rig.toy(0).position().x, 2.75, 1e-6);
    rig.run("leave; hold back; wait 1");
    assert!(rig.position().z > 12.0 && rig.show("score")["next"].is_null());
    assert_eq!(rig.0.apply(Command::Drop), Err(CommandError::NoMachine));
}

#[test]
fn a_dropper_left_alone_builds_no_tower() {
    let rig = play(&format!("scene fruit-box; merging off; {} wait 3", "drop 2;".repeat(12)));
    assert!(game(&rig).ending().is_none() && rig.toys().iter().all(|toy| toy.position().y < 3.0));
}

#[test]
fn all_fruits_in_a_box_weigh_the_same() {
    let rig = play("scene fruit-box; fruit 1 0.3 3 1.5 4 0 0; fruit 8 2 3 1.5; wait 0.3");
    assert_near(rig.toy(1).velocity().x, 2.0, 0.01);
}

#[test]
fn a_second_over_the_line_ends_the_game_and_restart_keeps_the_best_score() {
    let merge = "scene fruit-box; fruit 3 1 1 1.5; fruit 3 1 2 1.5; wait 1";
    // A shelf holds a peach with its top 0.78 above the line.
    let mut rig = play(&format!("{merge}; fill 2 4 0 3 4 2 glass; fruit 8 3 5.69 1.5"));
    let ticks = rig.trace(2.0, |rig| game(rig).ending()).iter().position(Option::is_some).unwrap();
    assert_near(ticks as f64 * TICK, 1.05, 0.06);
    assert_eq!(
        (game(&rig).ending(), rig.show("score")["over"].clone()),
        (Some(Ending::OverTheLine), true.into())
    );

    let hash = rig.show("hash");
    assert_eq!(rig.run("drop 1; show hash"), [hash], "a drop does nothing after the game is over");
    rig.run("restart");
    assert_eq!(
        (rig.names().len(), game(&rig).ending(), game(&rig).score(), rig.0.best_score(BoxKind::Flat)),
        (0, None, 0, 6)
    );
    assert_eq!(rig.0.score(), 0, "a box's merges score for the box");
}

#[test]
fn a_fruit_that_leaves_the_box_ends_the_game() {
    assert_eq!(game(&play("scene fruit-box; fruit 1 3 4 1.5 2 9 0; wait 1")).ending(), Some(Ending::Spilled));
    assert_eq!(
        game(&play("scene fruit-box; fruit 1 -2 6 1.5 15 1 0; wait 1")).ending(),
        None,
        "one that flies over never joined"
    );
}

#[test]
fn walking_away_leaves_the_game_as_it_is() {
    let mut rig = play(&format!("scene fruit-box; {} wait 9", "drop 1; drop 1.2;".repeat(8)));
    let before = rig.run("show score; show toys");
    assert_eq!(
        rig.run("leave; tp 3000 0 0; wait 5; tp 2 0 6; tap place; wait 0.1; show score; show toys"),
        before
    );
}

#[test]
fn breaking_the_box_ends_the_game_and_frees_its_fruits() {
    let mut rig = play("scene fruit-box; drop 2; wait 3; set 1 1 3 air");
    assert_eq!(
        (game(&rig).ending(), rig.0.apply(Command::Restart).err()),
        (Some(Ending::Broken), Some(CommandError::BoxBroken))
    );
    rig.run("drop 2; leave; fill 0 0 3 3 4 3 air; fruit 9 2 0.83 0.9 0 0 5; wait 2");
    assert_eq!((rig.0.fruit_boxes().count(), rig.names().len()), (0, 2));
    assert!(rig.toy(0).position().z > 4.0);
    assert_eq!(
        game(&play("scene fruit-box; set 1 1 3 air; set 1 1 3 glass; restart")).ending(),
        None,
        "it can be mended"
    );
}

#[test]
fn a_box_placed_by_hand_faces_the_player_and_replaces_nothing() {
    for yaw in [0, 90, 180, 270] {
        let mut rig = play(&format!(
            "select fruit-box; look {yaw} -25; tap place; wait 0.1; look {yaw} 0; tap place; wait 0.1; drop 0; wait 2"
        ));
        let (forward, at) = (rig.0.player().look().direction(), rig.toy(0).position() - rig.position());
        assert!(
            at.dot(forward) > 4.0 && at.dot(forward.cross(DVec3::Y)) < -1.0,
            "{yaw}: dropped at the player's left"
        );
        assert_near(at.y - f64::from(rig.toy(0).radius()), 1.0, 0.01);
        rig.run("leave; hold sneak; select gold; tap place; wait 0.1");
        assert!(
            rig.0.fruit_box().is_none() && rig.0.target().unwrap().block == Block::GOLD,
            "sneaking builds on it"
        );
    }
    assert_eq!(
        play("set 1 2 -5 gold; select fruit-box-3d; look 0 -25; tap place; wait 0.1").0.fruit_boxes().count(),
        0
    );
    assert_eq!(play("scene playground").0.fruit_boxes().count(), 2);
}

#[test]
fn a_fruit_that_is_deleted_from_over_the_line_does_not_end_the_game() {
    let pile =
        "scene fruit-box; merging off; fruit 11 2 1.2 1.5; fruit 11 2 3.6 1.5; fruit 9 2 5.6 1.5; wait 0.6";
    for (then, over) in [("", true), ("delete 3", false)] {
        assert_eq!(play(&format!("{pile}; {then}; wait 2")).show("score")["over"], over);
    }
}

#[test]
fn undoing_a_break_keeps_the_fruits_whether_or_not_the_player_is_at_the_box() {
    for then in ["", "leave"] {
        let rig = play(&format!("scene fruit-box; drop 1; wait 2; {then}; set -1 2 1 air; undo; use"));
        assert!(rig.toys().len() == 1 && rig.0.fruit_box().unwrap().is_ready(), "{then}");
    }
}

#[test]
fn only_a_sneaking_player_takes_a_machine_apart() {
    for (keys, boxes) in [("remove", 1), ("remove sneak", 0)] {
        let rig = play(&format!("scene fruit-box; leave; tp 2 0 7; tap {keys}; wait 0.1"));
        assert_eq!(rig.0.fruit_boxes().count(), boxes, "{keys}");
    }
}
