use squishbox::glam::DVec3;
use squishbox::{Event, Input, ToyView};

use crate::rig::{Rig, assert_near, pit, play};

const TOYS: [&str; 4] = ["fruit 1", "fruit 11", "jelly", "plush"];

/// A toy that hangs in front of the eye, just grabbed.
fn holding(toy: &str) -> Rig {
    play(&format!("{toy} 0.5 1.62 -3.5; grab"))
}

impl Rig {
    /// At a point due north.
    fn look_at(&mut self, point: DVec3) {
        let way = point - self.0.player().eye();
        self.run(&format!("look 0 {}", way.y.atan2(-way.z).to_degrees()));
    }

    fn hand(&self) -> DVec3 {
        self.0.player().eye() + self.0.player().look().direction() * self.0.grip().unwrap().distance
    }
}

#[test]
fn a_held_toy_follows_the_hand_and_drops_when_let_go() {
    for toy in TOYS {
        let mut rig = holding(toy);
        rig.run("look 90 30; hold forward; wait 1; release forward; reach 6; wait 4");
        let hang = if toy.starts_with("fruit") { 0.01 } else { 1.0 };
        assert!(rig.toy(0).position().distance(rig.hand()) < hang && rig.fastest_toy() < 0.3, "{toy}");
        assert_eq!(rig.show("player")["carrying"], 1);
        rig.run("let-go; wait 6");
        assert!(rig.toy(0).position().y < 1.2 && rig.0.grip().is_none(), "{toy}");
    }
}

#[test]
fn a_soft_body_hangs_and_stretches_from_where_it_is_held() {
    for toy in ["jelly", "plush"] {
        let mut rig = holding(toy);
        let rest = rig.toy(0).skin().unwrap().bounds;
        rig.run("look 0 30; wait 6");
        let bounds = rig.toy(0).skin().unwrap().bounds;
        assert!(
            (rig.hand().y - bounds.max.y).abs() < 0.16
                && bounds.max.y - bounds.min.y > 1.06 * (rest.max.y - rest.min.y),
            "{toy} {bounds:?}"
        );
    }
}

#[test]
fn a_throw_sends_any_toy_where_the_player_looks() {
    for toy in TOYS {
        let mut rig = holding(toy);
        rig.run("look 90 20; wait 3; tap remove; wait 0.02");
        assert!(
            rig.toy(0).velocity().as_dvec3().distance(rig.0.player().look().direction() * 15.0) < 0.3,
            "{toy}"
        );
    }
    let mut rig = play("fruit 1 0.5 1.62 -3; grab; hold remove; wait 0.1; look 0 -60; wait 2");
    assert_eq!(rig.show("region -5 -1 -5 5 -1 5")["count"], 121, "the click that throws digs nothing");
}

#[test]
fn a_held_toy_cannot_be_dragged_through_a_wall() {
    for toy in TOYS {
        let mut rig = holding(toy);
        rig.run("wait 1; fill -30 0 -1 30 30 -1 glass; reach 24");
        for yaw in [180, 0, 140, 20, 180] {
            rig.run(&format!("look {yaw} 10"));
            assert!(rig.peak(0.7, |rig| rig.toy(0).position().z) < -1.0, "{toy}");
        }
        rig.run("wait 3");
        assert!(rig.0.grip().is_none(), "{toy}: the grip slips at last");
    }
}

#[test]
fn a_held_toy_shoves_others_and_one_that_merges_stays_in_hand() {
    let mut rig = play("fruit 6 0.5 0.5 -4; fruit 3 2 0.3 -4; fruit 6 4.5 0.5 -2; wait 1; look 0 -14; grab");
    for yaw in 0..60 {
        rig.run(&format!("look {yaw} -14; wait 0.03"));
    }
    assert_eq!(rig.names(), ["grape", "pear"]);
    assert!(rig.toy(0).position().x > 2.5 && rig.0.grip().map(|grip| grip.toy) == Some(rig.toy(1).id()));
}

#[test]
fn the_player_cannot_lift_themselves_on_a_held_toy() {
    let mut rig = play("fruit 11 0.5 1.2 0.5; tp 0.5 2.4 0.5; wait 1; look 0 -89; grab; look 0 80");
    assert!(rig.peak(2.0, |rig| rig.position().y) < 2.6);
}

#[test]
fn a_pinned_toy_stays_under_a_hit_and_falls_when_unpinned() {
    for toy in TOYS {
        let mut rig = play(&format!("{toy} 5 6 5; pin 1; wait 6"));
        let place = rig.toy(0).position();
        assert!(
            place.y > 5.5 && rig.toy(0).is_asleep() && rig.show("toys")["toys"][0]["pinned"] == true,
            "{toy}"
        );
        rig.run("fruit 10 1 6.2 5 20 0 0; wait 9");
        assert!(rig.toy(0).position().distance(place) < 0.05, "{toy}");
        rig.run("unpin all; wait 3");
        assert!(rig.toy(0).position().y < 1.3, "{toy}");
    }
}

#[test]
fn a_pinned_fruit_merges_only_once_it_is_free() {
    let mut rig = play("fruit 2 5 0.25 5; pin 1; fruit 2 5.4 0.25 5 -1 0 0; wait 0.1");
    assert_eq!(rig.names().len(), 2);
    rig.run("unpin 1; wait 1");
    assert_eq!(rig.names(), ["grape"]);
}

#[test]
fn deleting_and_a_shower_are_each_one_step_of_undo() {
    let mut rig = play("jelly 0.5 1.62 -3; plush 9 1 9; delete");
    assert_eq!(rig.names(), ["plush"]);
    rig.run("undo; shower");
    assert_eq!(rig.counts(), [100, 2]);
    rig.run("wait 4; undo");
    assert_eq!(rig.counts(), [0, 2]);
    rig.run("shower plush; shower plush; shower plush; shower plush");
    assert!(rig.refusal("shower plush").contains("500") && rig.counts() == [0, 402]);
}

#[test]
fn a_shower_indoors_stays_indoors() {
    let rig = play("merging off; hollow -5 -1 -5 5 4 5 stone; shower; wait 3");
    assert!(rig.0.toys().all(|toy| {
        (toy.position() - DVec3::new(0.5, 0.0, 0.5)).abs().cmplt(DVec3::new(4.5, 4.0, 4.5)).all()
    }));
}

#[test]
fn the_hand_in_the_hotbar_grabs_and_deletes() {
    let mut rig = play("select hand; fruit 5 0.5 1.62 -3; tap place; wait 0.5");
    assert!(rig.0.grip().is_some());
    rig.run("tap place; wait 0.02; tap remove; wait 0.02");
    assert!(rig.0.grip().is_none() && rig.names().is_empty());
}

#[test]
fn handling_nothing_is_refused_with_its_cause() {
    let mut rig = play("fruit 1 90 1 0");
    for (script, cause) in [
        ("grab", "no toy in view"),
        ("grab 1", "24 m"),
        ("pin 7", "id 7"),
        ("throw", "`grab`"),
        ("throw 900", "200"),
        ("slow 0", "1 to 32"),
    ] {
        assert!(rig.refusal(script).contains(cause), "{script}");
    }
}

#[test]
fn paused_stepped_and_slowed_toys_take_the_same_path_while_the_player_walks_on() {
    let start = "fruit 4 5 9 5 1 0 0; jelly 8 3 5; hold forward;";
    let places = |rig: &Rig| rig.toys().iter().map(|toy| toy.position()).collect::<Vec<DVec3>>();
    let usual = play(&format!("{start} wait 1"));
    for (script, seconds) in [
        ("wait 0.5; pause on; wait 2; pause off; wait 0.5", 3.0),
        ("step 59; wait 2; step; wait 1", 3.0),
        ("slow 4; wait 4", 4.0),
    ] {
        let rig = play(&format!("{start} {script}"));
        assert_eq!(places(&rig), places(&usual), "{script}");
        assert_near(-rig.position().z, 4.317 * seconds - 0.5, 0.3);
    }
}

#[test]
fn a_paused_toy_is_as_solid_as_a_block() {
    for toy in ["fruit 11", "jelly", "plush"] {
        let mut rig = play(&format!("pause on; {toy} 0.5 1.2 -4; hold forward; wait 2"));
        let radius = f64::from(rig.toy(0).radius());
        assert_near(rig.position().z, -4.0 + radius + 0.3, 0.12);
        rig.run("release forward; tp 0.5 5 -4; wait 2");
        assert!(rig.on_ground() && (rig.position().y - 1.2 - radius).abs() < 0.12, "{toy}");
    }
}

#[test]
fn no_pile_pushes_the_player_into_blocks() {
    let melons: String = (0..12)
        .map(|n| format!("fruit 11 {} {} 1.5 0 -60 0;", 1.3 + 0.03 * f64::from(n), 5 + 3 * n))
        .collect();
    let mut rig =
        play(&format!("merging off; {} tp 0.4 0 0.4; {melons} look 0 80; shower jelly; hold jump", pit(3)));
    assert!(!rig.trace(5.0, Rig::player_is_in_a_block).contains(&true));
}

#[test]
fn a_held_toy_never_shoves_its_holder_along() {
    for (toy, pitch) in TOYS.into_iter().flat_map(|toy| [-89, -45, 89].map(|pitch| (toy, pitch))) {
        let mut rig = holding(toy);
        rig.run(&format!("reach 0; wait 1; look 0 {pitch}; wait 4"));
        assert!(rig.peak(3.0, |rig| rig.velocity().length()) < 1e-3, "{toy} at {pitch}");
    }
}

#[test]
fn undo_brings_a_toy_back_as_it_was_and_goes_on_to_its_spawn() {
    for toy in TOYS {
        for removal in ["delete 1", "clear"] {
            let mut rig = play(&format!("{toy} 4 6 4; pin 1; wait 1"));
            let before = rig.show("toys")["toys"][0]["position"].take();
            rig.run(&format!("{removal}; undo"));
            let after = rig.show("toys")["toys"][0].take();
            assert_eq!(
                (&after["id"], &after["position"], &after["pinned"]),
                (&1.into(), &before, &true.into())
            );
            assert!(rig.run("undo").is_empty() && rig.toys().is_empty());
        }
    }
}

#[test]
fn a_click_pokes_the_toy_in_view_and_spares_the_block_behind_it() {
    for toy in TOYS {
        let mut rig = play(&format!("{toy} 0.5 1.2 -2.5; wait 6"));
        let (id, start) = (rig.toy(0).id(), rig.toy(0).position());
        rig.look_at(start);
        rig.run("hold remove");
        assert_eq!(rig.0.step(&Input::default()), [Event::Poked(id)], "{toy}");
        rig.run("wait 1");
        let moved = rig.toy(0).position() - start;
        assert!(moved.z < -0.3 && moved.x.abs() < 0.2, "{toy} {moved}");
        assert_eq!(rig.show("region -9 -1 -9 9 -1 9")["count"], 361, "{toy}: a slow click digs nothing");
    }
}

#[test]
fn a_poke_dents_a_soft_body_and_many_in_paused_time_do_no_more_than_one() {
    for toy in ["jelly", "plush"] {
        let depth = |rig: &Rig| rig.toy(0).skin().unwrap().bounds.max.z - rig.toy(0).position().z;
        let [once, often] = [1, 100].map(|pokes| {
            let mut rig = play(&format!("pause on; {toy} 0.5 1.62 -3"));
            let rest = depth(&rig);
            rig.run(&format!("{} pause off", "tap remove; wait 0.05;".repeat(pokes)));
            let speed = rig.fastest_toy();
            [speed, rest + rig.peak(0.3, |rig| -depth(rig))]
        });
        assert!(once[1] > 0.03, "{toy} {once:?}");
        assert!(often[0] < 1.3 * once[0] && often[1] < 1.5 * once[1], "{toy} {once:?} {often:?}");
    }
}

#[test]
fn a_poke_leaves_a_pin_in_and_goes_through_water_and_a_near_plant_but_no_wall() {
    for (between, pokes) in [
        ("set 0 1 -4 poppy", true),
        ("fill 0 0 -6 0 2 -1 water", true),
        ("set 0 1 -1 poppy", false),
        ("set 0 1 -4 glass", false),
    ] {
        let mut rig =
            play(&format!("fill 0 0 -4 0 0 -1 dirt; {between}; fruit 3 0.5 1.62 -4.6; pin 1; tap remove"));
        let (id, place) = (rig.toy(0).id(), rig.toy(0).position());
        let events = rig.0.step(&Input::default());
        let broke = events.iter().any(|event| matches!(event, Event::Broke(..)));
        assert_eq!((events.contains(&Event::Poked(id)), broke), (pokes, !pokes), "{between}");
        assert!(rig.peak(1.0, |rig| rig.toy(0).position().distance(place)) < 0.06, "{between}");
    }
}

#[test]
fn a_plush_that_hangs_below_the_crosshair_is_the_one_that_is_picked() {
    let mut rig = holding("plush");
    rig.run("look 0 30; wait 6; pick");
    assert_eq!(rig.show("player")["holding"], "plush");
}

#[test]
fn the_playground_scores_only_the_merges_that_the_player_has_a_hand_in() {
    for deed in ["fruit 1 -12 0 14", "grab {}; let-go"] {
        let mut rig = play("scene playground; wait 60");
        let is_in_the_pit = |toy: &ToyView| toy.position().y < 0.0 && toy.position().x < -9.0;
        let pit: Vec<ToyView> = rig.toys().into_iter().filter(is_in_the_pit).collect();
        assert!(pit.iter().any(|toy| toy.toy().name() != "cherry"), "the marble run still merges its fruits");
        assert_eq!(rig.0.score(), 0);

        let deeds: String =
            pit.iter().map(|toy| deed.replace("{}", &toy.id().number().to_string()) + ";").collect();
        rig.run(&format!("{deeds} wait 60"));
        assert!(rig.0.score() > 0, "{deed}");
    }
    assert!(play("scene factory; wait 30").0.score() > 0);
}
