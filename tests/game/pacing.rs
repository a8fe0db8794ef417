use std::time::Duration;

use squishbox::{Action, Command, Controls, Input, Look, Pacer};

use crate::rig::{assert_near, play};

#[test]
fn a_jump_has_the_same_arc_at_any_frame_rate() {
    let arc = |frame_millis: &[f64]| {
        let (mut rig, mut pacer, mut controls, mut heights) =
            (play(""), Pacer::default(), Controls::default(), Vec::new());
        controls.press(Action::Jump);
        controls.release(Action::Jump);
        let mut clock = 0.0;
        for &millis in frame_millis.iter().cycle() {
            pacer.frame(Duration::from_secs_f64(millis / 1e3), || {
                rig.0.step(&controls.next_tick());
                heights.push(rig.position().y);
                Duration::ZERO
            });
            clock += millis / 1e3;
            assert_near(rig.0.time() + f64::from(pacer.share()) / 60.0, clock, 1e-6);
            if heights.len() >= 40 {
                break;
            }
        }
        heights[..40].to_vec()
    };
    let at_sixty = arc(&[1e3 / 60.0]);
    assert_near(at_sixty[16], 1.25, 0.001);
    for frames in [&[1e3 / 15.0][..], &[1e3 / 240.0], &[3.0, 91.0, 17.0, 0.2, 40.0]] {
        assert_eq!(arc(frames), at_sixty);
    }
}

#[test]
fn each_click_acts_exactly_once_however_brief() {
    for clicks in 1..4 {
        let (mut rig, mut controls) = (play("fill 0 1 -5 0 1 -1 stone"), Controls::default());
        for _ in 0..clicks {
            controls.press(Action::Remove);
            controls.release(Action::Remove);
        }
        (0..60).for_each(|_| _ = rig.0.step(&controls.next_tick()));
        assert_eq!(rig.show("region 0 1 -5 0 1 -1")["count"], 5 - clicks);
        assert_eq!(controls.next_tick(), Input::default());
    }
}

#[test]
fn slow_ticks_slow_time_and_do_not_pile_up() {
    let (mut pacer, tick, drawing) = (Pacer::default(), Duration::from_millis(50), Duration::from_millis(10));
    let mut frame = Duration::from_millis(200);
    for _ in 0..100 {
        let mut next = drawing;
        pacer.frame(frame, || {
            next += tick;
            tick
        });
        frame = next;
    }
    assert_eq!(frame, tick + drawing, "one tick a frame");
    assert_near(pacer.speed(), (1.0 / 60.0) / frame.as_secs_f64(), 0.03);
}

#[test]
fn the_view_turns_at_once_and_the_game_follows_in_the_next_tick() {
    let (mut game, mut controls) = (play("movement classic; look 350 0").0, Controls::default());
    // The head stops at 60°, and comes straight back from there.
    for (right, up) in [(15.0, 100.0), (f64::NAN, 0.0), (15.0, -10.0)] {
        controls.turn(game.player(), right, up);
    }
    controls.drop_presses();
    let turned = Look { yaw: 20.0, pitch: 50.0 };
    assert_eq!(controls.look(game.player()), turned);
    assert_eq!(game.player().look(), Look { yaw: 350.0, pitch: 0.0 });
    game.step(&controls.next_tick());
    assert_eq!(game.player().look(), turned);

    // A turn reaches one tick only, so it does not undo a later command.
    game.apply(Command::Look(Look::default())).unwrap();
    game.step(&controls.next_tick());
    assert_eq!([controls.look(game.player()), game.player().look()], [Look::default(); 2]);
}
