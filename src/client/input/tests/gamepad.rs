//! Tests the gamepad.

use super::super::pad::PadEvent::*;
use super::*;
use crate::client::running::{PendingInput, Rewinder};
use crate::client::settings::PadButton::{self, *};

impl InputRig {
    fn tap(&mut self, buttons: &[PadButton]) {
        for &button in buttons {
            self.send(Pressed(button));
            self.send(Released(button));
        }
    }

    fn push(&mut self, stick: usize, [right, forward]: [f32; 2], seconds: f32) {
        self.app.world_mut().write_message_batch([Moved(stick, 0, right), Moved(stick, 1, forward)]);
        self.wait(seconds);
    }
}

#[test]
fn both_bumpers_rewind_and_leave_the_hotbar_as_it_was() {
    let mut rig = InputRig::new("");
    let slot = rig.game().hotbar().chosen();
    let windings = [Pressed(LeftBumper), Pressed(RightBumper), Released(LeftBumper)].map(|event| {
        rig.send(event);
        rig.get::<Rewinder>().winding
    });
    assert_eq!((windings, rig.game().hotbar().chosen()), ([0, -1, 0], slot));
}

#[test]
fn the_sticks_walk_and_look_by_how_far_they_are_pushed() {
    let mut rig = InputRig::new("");
    for (push, sprints, speed) in
        [(0.1, false, 0.0), (0.575, false, 2.16), (1.0, true, 5.61), (0.0, false, 0.0), (1.0, false, 4.32)]
    {
        rig.push(0, [0.0, push], 0.1);
        rig.tap(if sprints { &[LeftStick] } else { &[] });
        rig.wait(0.5);
        assert!((rig.speed() - speed).abs() < 0.03, "{push}: {}", rig.speed());
    }
    assert!(rig.game().player().position().z < -5.0);
    rig.push(1, [1.0, 0.0], 0.5);
    assert!((rig.game().player().look().yaw - 100.0).abs() < 0.01);
    assert_eq!(rig.label(|labels| labels.of(Control::Grab)), "X");

    rig.send(Unplugged);
    rig.wait(0.5);
    assert_eq!((rig.mode(), rig.speed()), (Mode::Paused, 0.0));
}

#[test]
fn unplugging_it_lets_go_of_its_buttons_even_if_a_key_was_used_since() {
    let mut rig = InputRig::new("");
    rig.send(Pressed(A));
    rig.chord(&[KeyCode::Digit2], "2");
    rig.send(Unplugged);
    assert!(!rig.get::<PendingInput>().is_held(Action::Jump));
}

#[test]
fn it_builds_and_undoes_but_not_through_a_panel() {
    let mut rig = InputRig::new("look 0 -45");
    let block = |rig: &InputRig| rig.game().world().block(BlockPos::new(0, 0, -2));
    rig.tap(&[RightBumper, RightBumper, LeftTrigger]);
    assert_eq!(block(&rig), Block::PLANKS);
    rig.tap(&[Y, RightTrigger, A, B]);
    assert!(block(&rig) == Block::PLANKS && rig.game().player().on_ground() && rig.mode() == Mode::Playing);
    rig.tap(&[RightTrigger]);
    assert_eq!(block(&rig), Block::AIR);
    rig.tap(&[Left]);
    assert_eq!(block(&rig), Block::PLANKS);
}

#[test]
fn it_grabs_moves_pins_and_throws_a_toy() {
    let mut rig = InputRig::new("fruit 8 0.5 1.62 -3; pin 1");
    let depth = |rig: &InputRig| rig.game().toys().next().unwrap().position().z;
    rig.tap(&[X, LeftBumper, LeftBumper]);
    rig.wait(1.0);
    rig.tap(&[Right]);
    assert!(depth(&rig) < -3.8 && rig.game().is_pinned(rig.game().toys().next().unwrap().id()));
    rig.tap(&[X, RightTrigger]);
    rig.wait(1.0);
    assert!(depth(&rig) < -15.0);
}

#[test]
fn its_triggers_drive_a_car_by_how_far_they_are_pulled_and_its_stick_steers() {
    let mut rig = InputRig::new("scene garage");
    for (trigger, pull, velocity) in [(1, 0.575, -6.0), (1, 1.0, -12.0), (0, 1.0, 6.0)] {
        rig.send(Pulled(trigger, pull));
        rig.wait(3.0);
        let actual = rig.game().player().velocity().z;
        assert!((actual - velocity).abs() < 0.2, "{trigger} at {pull}: {actual}");
        rig.send(Pulled(trigger, 0.0));
    }
    rig.send(Pulled(1, 1.0));
    rig.push(0, [1.0, 0.0], 2.0);
    assert!(rig.game().player().velocity().x > 1.0);
    rig.tap(&[B]);
    rig.push(0, [0.0, 0.0], 3.0);
    assert!(rig.game().seat().is_none() && rig.speed() == 0.0, "on foot, a trigger walks nowhere");
}

#[test]
fn in_a_seat_x_throws_a_lever_and_the_trigger_that_reverses_does_not() {
    let car = "fill 0 0 0 2 0 4 planks; set 1 1 1 lever channel=red; wand 1 0 2; attach seat 1 1.5 1 2.5";
    let mut rig = InputRig::new(&format!("scene flat; tp 5 0 2; {car}; sit; wait 1; look 0 -45"));
    let thrown = [LeftTrigger, X].map(|button| {
        rig.tap(&[button]);
        rig.game().switch_in_view().unwrap().is_thrown()
    });
    assert_eq!(thrown, [false, true]);
}

#[test]
fn it_plays_both_machines_and_walks_away() {
    let mut rig = InputRig::new("scene fruit-box; leave");
    rig.tap(&[LeftTrigger]);
    rig.push(0, [1.0, 0.0], 1.0);
    rig.tap(&[A, B]);
    assert!(rig.game().toys().next().unwrap().position().x > 3.0 && !rig.game().is_at_machine());

    let mut rig = InputRig::new("scene crane; wait 2");
    let (start, ids) = (rig.game().crane().unwrap().aim(), rig.game().toys().map(|toy| toy.id()).max());
    rig.tap(&[Y]);
    assert!(rig.game().toys().map(|toy| toy.id()).max() > ids && rig.mode() == Mode::Playing, "Y refills it");
    rig.push(0, [0.5, 0.5], 1.0);
    rig.push(0, [0.0, 0.0], 2.0);
    rig.tap(&[RightTrigger]);
    let crane = rig.game().crane().unwrap();
    assert!(crane.aim().x > start.x + 0.5 && crane.aim().y < start.y - 0.5 && crane.tries() == 1);
}

#[test]
fn it_is_rebound_and_is_deaf_while_another_window_has_the_keyboard() {
    let mut rig = InputRig::new("");
    rig.await_binding(Control::Become, Device::Gamepad);
    rig.tap(&[RightStick, B, B, RightStick]);
    assert!(rig.game().ball().is_some());
    let world = rig.app.world_mut();
    world.query::<&mut Window>().single_mut(world).unwrap().focused = false;
    rig.tap(&[RightStick]);
    assert!(rig.game().ball().is_some());
}
