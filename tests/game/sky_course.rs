//! Tests of the `sky-course` scene. A pilot plays it with script lines, as a player would with keys and mouse.

#[cfg(unix)]
use serde_json::Value;
use squishbox::glam::{DVec2, DVec3, Vec3Swizzles};
use squishbox::{Event, Form, Input};

use crate::rig::{Rig, TICK, assert_near, play};
#[cfg(unix)]
use crate::saving::WorldFolder;

const START: DVec3 = DVec3::new(-17.5, 6.0, 18.5);
const SECOND_CHECKPOINT: DVec3 = DVec3::new(18.5, 8.0, -17.5);
/// The places that the pilot rolls through, each with the number of checkpoints that lie before it.
#[rustfmt::skip]
const ROUTE: [(usize, [f64; 2]); 14] = [
    (0, [-17.0, 14.0]), (0, [-14.0, 8.0]), (0, [-15.0, 3.0]), (0, [-20.0, -3.0]), (0, [-21.0, -8.0]), (0, [-17.5, -16.5]),
    (1, [-14.0, -17.5]), (1, [17.5, -17.5]),
    (2, [18.5, -12.0]), (2, [18.5, -3.0]),
    (3, [18.5, 17.5]),
    (4, [1.5, 18.5]),
    (5, [0.5, 15.0]), (5, [0.5, -4.0]),
];
/// The pilot jumps at each x of the island's leg, and goes slack between each two z of the press's.
const TAKE_OFFS: [f64; 2] = [-12.6, 4.4];
const SLOTS: [[f64; 2]; 2] = [[-9.0, -4.5], [0.0, 4.5]];

#[derive(Clone, Copy, PartialEq)]
enum Skill {
    Steering,
    Jumping,
    Squeezing,
}

/// Plays until `is_done` or for two minutes, and gives the lines that it played.
fn pilot(rig: &mut Rig, lacks: Option<Skill>, is_done: impl Fn(&Rig) -> bool) -> String {
    let (mut script, mut next, mut before) = (String::new(), 0, rig.position());
    for _ in 0..1200 {
        if is_done(rig) {
            break;
        }
        let (at, passed) = (rig.position(), rig.0.race().checkpoints());
        if at.distance(std::mem::replace(&mut before, at)) > 3.0 || script.is_empty() {
            next = ROUTE.iter().position(|&(leg, _)| leg == passed).unwrap();
        }
        if at.xz().distance(ROUTE[next].1.into()) < 2.2 {
            next = (next + 1).min(ROUTE.len() - 1);
        }
        let wanted = (DVec2::from(ROUTE[next].1) - at.xz()).normalize() * 6.0;
        let push = wanted + 0.7 * (wanted - rig.velocity().xz());
        let yaw = if lacks == Some(Skill::Steering) { 0.0 } else { push.x.atan2(-push.y).to_degrees() };
        let jumps = passed == 1 && TAKE_OFFS.iter().any(|&x| (x..x + 1.5).contains(&at.x));
        let is_slack = at.x > 14.0 && SLOTS.iter().any(|&[from, to]| (from..to).contains(&at.z));
        let key = |is_down, skill| if is_down && lacks != Some(skill) { "hold" } else { "release" };
        let [jump, sneak] = [key(jumps, Skill::Jumping), key(is_slack, Skill::Squeezing)];
        let lines = format!("look {yaw} -14; hold forward; {jump} jump; {sneak} sneak; wait 0.1;");
        rig.run(&lines);
        script += &lines;
    }
    script
}

fn has_finished(rig: &Rig) -> bool {
    rig.0.race().last().is_some()
}

/// A game that has just passed a checkpoint, and the script that gets there.
fn at_checkpoint(number: usize) -> (Rig, String) {
    let mut rig = play("scene sky-course");
    let script = pilot(&mut rig, None, |rig| rig.0.race().checkpoints() == number);
    assert_eq!(rig.0.race().checkpoints(), number);
    (rig, format!("scene sky-course; {script}"))
}

#[test]
fn a_run_that_steers_jumps_and_squeezes_finishes_and_sets_the_best_time() {
    for seed in [0, 5] {
        let mut rig = play(&format!("scene sky-course {seed}; wait 1"));
        assert_eq!((rig.0.form(), rig.0.race().running()), (Form::Ball, Some(0.0)));
        pilot(&mut rig, None, has_finished);
        let race = rig.0.race();
        assert!(race.running().is_none() && race.best() == race.last(), "{race:?} at {}", rig.position());
        // It takes a second to roll off the start.
        assert_near(race.last().unwrap(), rig.0.time() - 2.0, 0.4);
    }
}

#[test]
fn a_run_that_lacks_one_skill_never_gets_past_the_leg_that_asks_for_it() {
    for (skill, leg) in [(Skill::Steering, 0), (Skill::Jumping, 1), (Skill::Squeezing, 2)] {
        for pace in ["", "hold sprint"] {
            let mut rig = if leg == 0 { play("scene sky-course; wait 1") } else { at_checkpoint(leg).0 };
            rig.run(pace);
            pilot(&mut rig, Some(skill), has_finished);
            let race = rig.0.race();
            assert!(race.last().is_none() && race.checkpoints() == leg, "{pace}: {race:?}");
        }
    }
}

#[test]
fn the_press_is_roofed_and_charging_and_jumping_at_it_does_not_reach_its_checkpoint() {
    let (mut rig, _) = at_checkpoint(2);
    rig.run("release forward; wait 2; look 180 0; hold forward sprint jump");
    assert!(rig.peak(20.0, |rig| rig.position().z) > -8.0, "it reaches the wall");
    assert_eq!(rig.show("floor 18.5 30 -1.5")["floor"], 14.0);
    assert_eq!(rig.0.race().checkpoints(), 2);
}

#[test]
fn a_fall_puts_the_ball_back_on_its_last_checkpoint_facing_onward_while_the_clock_runs_on() {
    let (mut rig, _) = at_checkpoint(2);
    let time = rig.0.race().running().unwrap();
    rig.run("look 215 0");
    let ticks = (1..600).find(|_| rig.0.step(&Input::default()).contains(&Event::Fell)).unwrap();
    assert!(rig.position().distance(SECOND_CHECKPOINT) < 0.1 && rig.velocity().length() < 0.1);
    assert_eq!((rig.0.player().look().yaw, rig.0.race().checkpoints()), (180.0, 2));
    assert_near(rig.0.race().running().unwrap(), time + f64::from(ticks) * TICK, 1e-9);
}

#[test]
fn restart_puts_anyone_on_the_start_as_a_ball_and_keeps_the_best_time() {
    let mut rig = play("scene sky-course; wait 1");
    pilot(&mut rig, None, has_finished);
    let best = rig.0.race().best();
    for detour in ["", "look 0 0; hold forward; wait 2", "become walker; fly on; tp 90 60 90", "undo; undo"] {
        rig.run(&format!("{detour}; release forward; restart; wait 1"));
        let race = rig.0.race();
        assert!(rig.0.form() == Form::Ball && rig.position().distance(START) < 0.2, "{detour}");
        assert_eq!((race.running(), race.checkpoints(), race.best()), (Some(0.0), 0, best), "{detour}");
    }
    assert!(play("scene ball-course").refusal("restart").contains("not at a fruit box"));
}

#[test]
fn standing_up_flying_or_a_teleport_calls_the_run_off() {
    for cheat in ["become walker; wait 0.1; become ball", "become walker; fly on; wait 0.1", "tp ~ ~ ~"] {
        let (mut rig, _) = at_checkpoint(1);
        rig.run(&format!("release forward; {cheat}; wait 0.1; become ball; tp 0.5 10 -3.5; wait 1"));
        let race = rig.0.race();
        assert_eq!((race.running(), race.last(), race.checkpoints()), (None, None, 0), "{cheat}");
    }
    let mut rig = play("scene sky-course; become walker; wait 1; hold forward; wait 1.5");
    assert_eq!(rig.0.race().running(), None, "a walker starts no clock");
    rig.run("fly on; tp 16 10 18.5; look 270 0; hold sprint");
    (0..200).find(|_| rig.trace(TICK, Rig::position)[0].x < -14.5).expect("it flies in over the start");
    assert!(rig.velocity().x < -20.0);
    rig.run("become ball; wait 0.5");
    assert_eq!(rig.0.race().running(), None, "nor does a ball that brings the speed of a flight");
}

#[test]
fn a_short_cut_to_the_finish_does_not_stop_the_clock() {
    // The start is raised to the height of the finish, and a bridge is built from one to the other.
    let mut rig =
        play("scene sky-course; wait 1; fill -21 5 15 -15 9 22 stone; fill -21 9 -7 -15 9 14 stone");
    rig.run("fill -15 9 -7 -4 9 -1 stone; fill -4 10 -7 -4 10 -1 air; wait 1");
    rig.run("look 0 0; hold forward; wait 3.6; release forward; wait 2; look 90 0; hold forward");
    let nearest = -rig.peak(5.0, |rig| -rig.position().distance([0.5, 10.0, -3.5].into()));
    let race = rig.0.race();
    assert!(nearest < 2.5, "{nearest}");
    assert!(race.running() > Some(5.0) && race.last().is_none(), "{race:?}");
}

#[test]
fn pausing_or_slowing_the_toys_does_not_hold_the_clock_back() {
    let (mut rig, _) = at_checkpoint(1);
    let time = rig.0.race().running().unwrap();
    rig.run("pause on; wait 2; pause off; slow 5; wait 1");
    assert_near(rig.0.race().running().unwrap(), time + 3.0, 1e-9);
}

#[test]
fn a_rewind_takes_back_a_checkpoint_and_the_run_then_sets_no_best_time() {
    let (_, script) = at_checkpoint(1);
    let mut rig = play(&format!("{script} rewind 0.5"));
    assert_eq!(rig.0.race().checkpoints(), 0);
    rig.run("wait 0.8");
    pilot(&mut rig, None, has_finished);
    assert!(rig.0.race().last().is_some() && rig.0.race().best().is_none(), "{:?}", rig.0.race());
}

#[cfg(unix)]
#[test]
fn a_reopened_world_keeps_the_run_its_checkpoints_and_the_best_time() {
    let (mut rig, first_half) = at_checkpoint(3);
    let second_half = pilot(&mut rig, None, has_finished);
    let folder = WorldFolder::with(&first_half);
    assert_eq!(folder.run("show race")[0]["checkpoints"], 3);
    folder.run(&second_half);
    let reports = folder.run("show hash; restart; wait 1; show race");
    assert_eq!(reports[0], rig.show("hash"));
    assert_eq!(reports[1]["best"], Value::from(rig.0.race().best().unwrap()));
}
