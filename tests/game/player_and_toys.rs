use crate::rig::{Rig, assert_near, play};

#[test]
fn the_player_shoves_every_kind_of_toy_aside() {
    for toy in ["fruit 1", "fruit 11", "jelly", "plush"] {
        let mut rig = play(&format!("{toy} 0.6 1.2 -3; wait 4; hold forward"));
        let before = rig.toy(0).position();
        let nearest = -rig.peak(3.0, |rig| {
            let (bounds, at) = (rig.0.player().bounds(), rig.toy(0).position());
            -at.distance(at.clamp(bounds.min, bounds.max))
        });
        assert!(
            nearest > 0.4 * f64::from(rig.toy(0).toy().radius()),
            "{toy} is not walked through: {nearest}"
        );
        assert!(rig.toy(0).position().distance(before) > 0.5 && rig.position().z < -4.0, "{toy}");
    }
}

#[test]
fn the_player_stands_on_a_watermelon_and_can_jump_off_it() {
    for movement in ["standard", "classic"] {
        let mut rig = play(&format!("movement {movement}; fruit 11 5 1.19 5; tp 5 3 5; wait 2"));
        assert!(rig.trace(2.0, Rig::on_ground).iter().all(|&stands| stands));
        assert_near(rig.position().y, 2.378, 0.01);
        rig.run("tap jump");
        assert!(rig.peak(1.0, |rig| rig.position().y) > 3.55);
    }
}

#[test]
fn the_player_weighs_the_same_on_a_jelly_in_both_tables() {
    let dents = ["standard", "classic"].map(|movement| {
        let mut rig = play(&format!("movement {movement}; jelly 9 2 9 radius=2 damping=0.6; wait 5"));
        let top = rig.toy(0).skin().unwrap().bounds.max.y;
        rig.run(&format!("tp 9 {top} 9; wait 5"));
        assert!(rig.on_ground());
        top - rig.position().y
    });
    assert!(dents.iter().all(|dent| (0.1..1.5).contains(dent)), "{dents:?}");
    assert_near(dents[0] / dents[1], 1.0, 0.15);
}

#[test]
fn a_thrown_watermelon_knocks_the_player_back_but_not_into_a_wall() {
    assert!(play("fruit 11 -3 1.2 0.5 15 0 0; wait 1").position().x > 1.5);
    let mut rig = play("fill 1 0 -5 1 5 5 stone; fruit 11 -6 1.2 0.5 200 0 0");
    assert!(!rig.trace(1.0, Rig::player_is_in_a_block).contains(&true));
    assert_near(rig.position().x, 0.7, 0.01);
}

#[test]
fn a_toy_rests_on_the_players_head() {
    let rig = play("fruit 11 0.5 5 0.5; wait 3");
    assert_near(rig.toy(0).position().y, 1.8 + 1.189, 0.02);
    assert_eq!(rig.position().y, 0.0);
}

#[test]
fn a_toy_spawned_on_the_player_moves_off() {
    for toy in ["fruit 4", "fruit 11", "jelly", "plush"] {
        let rig = play(&format!("{toy} 0.5 1.2 0.5; wait 5"));
        let (bounds, at) = (rig.0.player().bounds(), rig.toy(0).position());
        assert!(
            at.distance(at.clamp(bounds.min, bounds.max)) > 0.7 * f64::from(rig.toy(0).toy().radius()),
            "{toy}"
        );
    }
}

#[test]
fn the_player_bounces_on_a_large_jelly() {
    let mut rig = play("jelly 9 2.5 9 radius=2.5; wait 10; tp 9 9 9");
    let top = rig.toy(0).skin().unwrap().bounds.max.y;
    let heights = rig.trace(2.0, |rig| rig.position().y);
    let lowest = heights.windows(2).position(|pair| pair[1] > pair[0]).unwrap();
    let rebound = heights[lowest..].iter().copied().fold(0.0, f64::max);
    assert!(heights[lowest] < top - 0.3 && rebound > top + 0.3, "{top}: {heights:.2?}");
    rig.run("wait 8");
    assert!(rig.trace(1.0, Rig::on_ground).iter().all(|&stands| stands), "the bouncing ends");

    rig.run("hold jump; wait 3");
    assert!(rig.peak(2.0, |rig| rig.position().y) > top + 1.6, "jumps build on each other");
    rig.run("release jump; hold sneak; wait 1.5");
    assert!(rig.peak(1.0, |rig| rig.position().y) < top + 0.4, "sneaking soaks a bounce up");
}

#[test]
fn the_player_stands_still_on_a_jelly_and_keeps_their_footing_among_soft_toys() {
    let rig = play("jelly 10 3 10 radius=2; wait 6; tp 10 4 10; wait 15");
    assert!(rig.on_ground() && rig.velocity().length() < 0.01, "{}", rig.velocity());
    assert!(
        play("plush 0.5 0.6 -2; wait 2; hold forward")
            .trace(3.0, Rig::on_ground)
            .iter()
            .all(|&stands| stands)
    );

    let mut rig = play("jelly 10 3 10 radius=2 stiffness=0 pressure=0; wait 6; tp 10 8 10; wait 15");
    let height = rig.position().y;
    rig.run("tap jump");
    assert!(rig.peak(0.5, |rig| rig.position().y) > height + 0.8);
}

#[test]
fn bouncing_on_a_trampoline_dies_away_in_either_movement() {
    for movement in ["standard", "classic"] {
        let mut rig = play(&format!(
            "movement {movement}; tp 12 0 0; jelly 0.5 2 0.5 preset=trampoline; wait 8; tp 0.5 6 0.5; wait 25"
        ));
        assert!(rig.peak(2.0, |rig| rig.velocity().y.abs()) < 0.3, "{movement}");
    }
}
