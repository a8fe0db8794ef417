//! The input's systems with no window: events go in, and the game is looked at.

use bevy::ecs::system::RunSystemOnce;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit};
use bevy::window::{PrimaryWindow, WindowEvent};

use super::keyboard::Wheel;
use super::*;
use crate::client::saves::Saves;
use crate::client::settings::Latch;
use crate::game::Game;
use crate::math::{BlockPos, TICK_RATE};
use crate::player::Action;
use crate::script::Script;
use crate::world::Block;

struct Rig {
    app: App,
    folder: tempfile::TempDir,
}

impl Rig {
    fn new(script: &str) -> Self {
        let (folder, mut app) = (tempfile::tempdir().unwrap(), App::new());
        let (saves, mut game, _) = Saves::start(Some(&folder.path().join("world"))).unwrap();
        let script = Script::parse("test", &format!("scene flat; {script}").replace(';', "\n")).unwrap();
        script.run(&mut game, std::io::sink()).unwrap();
        let mut time = Time::<Real>::default();
        time.advance_by(std::time::Duration::from_secs(1) / TICK_RATE);
        app.add_message::<WindowEvent>()
            .insert_resource(Session::new(game, saves, None))
            .insert_resource(Mode::Playing)
            .insert_resource(time)
            .init_resource::<Builder>()
            .init_resource::<Settings>()
            .add_plugins(plugin);
        app.world_mut().spawn((Window::default(), PrimaryWindow));
        Self { app, folder }
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..((seconds * TICK_RATE as f32) as u32).max(1) {
            self.app.world_mut().run_schedule(Update);
            let session = &mut *self.get::<Session>();
            session.game.step(&session.controls.next_tick());
        }
    }

    fn send(&mut self, event: impl Message) {
        self.app.world_mut().write_message(event);
        self.wait(0.0);
    }

    fn key(&mut self, key_code: KeyCode, types: &str, state: ButtonState) {
        let (logical_key, window) = (Key::Character(types.into()), Entity::PLACEHOLDER);
        self.send(WindowEvent::from(KeyboardInput {
            key_code,
            logical_key,
            state,
            text: None,
            repeat: false,
            window,
        }));
    }

    /// Presses them in turn, and lets go the other way round. The last types `types`.
    fn chord(&mut self, keys: &[KeyCode], types: &str) {
        keys.iter().for_each(|&key| {
            self.key(key, if Some(&key) == keys.last() { types } else { "" }, ButtonState::Pressed)
        });
        keys.iter().rev().for_each(|&key| self.key(key, "", ButtonState::Released));
    }

    fn get<R: Resource<Mutability = bevy::ecs::component::Mutable>>(&mut self) -> Mut<'_, R> {
        self.app.world_mut().resource_mut()
    }

    fn game(&self) -> &Game {
        &self.app.world().resource::<Session>().game
    }

    fn speed(&self) -> f64 {
        (self.game().player().velocity().length() * 100.0).round() / 100.0
    }

    fn label(&mut self, label: fn(&Labels) -> String) -> String {
        self.app.world_mut().run_system_once(move |labels: Labels| label(&labels)).unwrap()
    }

    fn await_binding(&mut self, control: Control, device: Device) {
        let bindings = &self.get::<Settings>().bindings.0;
        let index =
            bindings.iter().position(|binding| (binding.control, binding.device) == (control, device));
        (self.get::<Attention>().rebinding, *self.get::<Mode>()) = (index, Mode::Settings);
    }
}

#[test]
fn the_hotbar_moves_one_slot_a_notch_or_a_fixed_distance_on_a_trackpad() {
    let mut wheel = Wheel::default();
    assert_eq!(wheel.notches(MouseScrollUnit::Line, -1.0), 1);
    let swipe: i32 = (0..50).map(|_| wheel.notches(MouseScrollUnit::Pixel, -3.0)).sum();
    assert_eq!(swipe, 2, "150 pixels in 50 events");
    assert_eq!(wheel.notches(MouseScrollUnit::Line, 1.0), -1, "what was left over does not eat a notch back");
}

#[test]
fn an_action_lasts_until_both_its_keys_are_up() {
    let mut rig = Rig::new("");
    rig.key(KeyCode::KeyW, "w", ButtonState::Pressed);
    rig.chord(&[KeyCode::ArrowUp], "");
    rig.wait(0.5);
    assert_eq!(rig.speed(), 4.32);
}

#[test]
fn a_toggled_sprint_outlasts_its_key_a_menu_and_a_shortcut() {
    let mut rig = Rig::new("");
    rig.get::<Settings>().sprint = Latch::Toggle;
    for (keys, speed) in [
        (&[KeyCode::ControlLeft][..], 5.61),
        (&[KeyCode::Escape, KeyCode::Escape], 5.61),
        (&[KeyCode::ControlLeft, KeyCode::KeyZ], 5.61),
        (&[KeyCode::ControlRight], 4.32),
    ] {
        rig.chord(keys, "");
        rig.key(KeyCode::KeyW, "w", ButtonState::Pressed);
        rig.wait(0.5);
        assert_eq!(rig.speed(), speed, "{keys:?}");
    }
}

#[test]
fn the_mouse_obeys_sensitivity_and_inversion() {
    let mut rig = Rig::new("");
    (rig.get::<Settings>().sensitivity, rig.get::<Settings>().invert_y) = (250, true);
    rig.send(WindowEvent::from(MouseMotion { delta: Vec2::new(100.0, 50.0) }));
    assert_eq!(rig.game().player().look(), Look { yaw: 30.0, pitch: 15.0 });
}

#[test]
fn a_control_is_rebound_to_a_key_a_shortcut_or_a_button_and_esc_leaves_it() {
    let mut rig = Rig::new("");
    let jump = Control::Hold(Action::Jump);
    for (keys, label) in [
        (&[KeyCode::ControlRight][..], "Ctrl"),
        (&[KeyCode::ControlLeft, KeyCode::ShiftLeft, KeyCode::KeyH], "Ctrl+Shift+H"),
        (&[KeyCode::KeyN], "N"),
        (&[KeyCode::Escape], "N"),
        (&[KeyCode::ControlLeft, KeyCode::Digit1], "N"),
    ] {
        rig.await_binding(jump, Device::Keyboard);
        rig.chord(keys, "");
        assert_eq!(
            (&*rig.label(|labels| labels.of(Action::Jump)), *rig.get::<Mode>()),
            (label, Mode::Settings)
        );
    }
    let click = |state| {
        WindowEvent::from(MouseButtonInput { button: MouseButton::Back, state, window: Entity::PLACEHOLDER })
    };
    rig.await_binding(jump, Device::Keyboard);
    rig.send(click(ButtonState::Pressed));
    rig.chord(&[KeyCode::Escape, KeyCode::Escape, KeyCode::Space], "");
    assert!(rig.game().player().on_ground(), "the old key does nothing");
    rig.send(click(ButtonState::Pressed));
    assert!(!rig.game().player().on_ground());
}

#[test]
fn keys_keep_their_places_and_undo_keeps_its_letter_on_other_layouts() {
    let undoes = |key: KeyCode, types: &str| {
        let mut rig = Rig::new("set 5 5 5 gold");
        rig.chord(&[KeyCode::ControlLeft, key], types);
        let labels = rig.label(|labels| format!("{} {}", labels.walking(), labels.of(Control::Undo)));
        (rig.game().world().block(BlockPos::new(5, 5, 5)) == Block::AIR, labels)
    };
    assert_eq!(undoes(KeyCode::KeyY, "z"), (true, "W A S D Ctrl+Z".into()), "German");
    assert_eq!(undoes(KeyCode::KeyZ, "я"), (true, "W A S D Ctrl+Z".into()), "Russian");
    assert_eq!(undoes(KeyCode::KeyW, "z"), (false, "Z A S D Ctrl+W".into()), "French: that is a sprint");
    assert_eq!(undoes(KeyCode::KeyZ, "w"), (true, "Z A S D Ctrl+W".into()), "French");
}

#[test]
fn a_shortcut_on_a_key_that_moves_still_works_and_shows_as_a_conflict() {
    let (mut rig, sneak) = (Rig::new("set 5 5 5 gold"), Control::Hold(Action::Sneak));
    rig.await_binding(sneak, Device::Keyboard);
    rig.chord(&[KeyCode::KeyZ, KeyCode::Escape, KeyCode::Escape], "");
    rig.chord(&[KeyCode::ControlLeft, KeyCode::KeyZ], "z");
    assert_eq!(rig.game().world().block(BlockPos::new(5, 5, 5)), Block::AIR);

    let bindings = &rig.get::<Settings>().bindings;
    let undo = bindings.0.iter().find(|binding| binding.control == Control::Undo).unwrap();
    assert_eq!(Layout::default().rivals(*undo, bindings), [sneak]);
}

#[test]
fn full_screen_is_one_press_away_from_a_window_of_a_given_size() {
    let mut rig = Rig::new("");
    (rig.get::<Settings>().full_screen, rig.get::<Session>().display.windowed) = (true, true);
    for full_screen in [true, false] {
        rig.chord(&[KeyCode::F11], "");
        assert!(rig.get::<Settings>().full_screen == full_screen && !rig.get::<Session>().display.windowed);
    }
}

#[test]
fn a_game_that_the_system_ends_without_asking_is_saved() {
    let Rig { app, folder } = Rig::new("set 5 5 5 gold");
    drop(app);
    let (_saves, game, _) = Saves::start(Some(&folder.path().join("world"))).unwrap();
    assert_eq!(game.world().block(BlockPos::new(5, 5, 5)), Block::GOLD);
}

#[cfg(feature = "gamepad")]
mod gamepad {
    use super::super::pad::PadEvent::*;
    use super::*;
    use crate::client::settings::PadButton::{self, *};

    impl Rig {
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
    fn the_sticks_walk_and_look_by_how_far_they_are_pushed() {
        let mut rig = Rig::new("");
        for (push, sprints, speed) in [
            (0.1, false, 0.0),
            (0.575, false, 2.16),
            (1.0, true, 5.61),
            (0.0, false, 0.0),
            (1.0, false, 4.32),
        ] {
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
        assert_eq!((*rig.get::<Mode>(), rig.speed()), (Mode::Paused, 0.0));
    }

    #[test]
    fn unplugging_it_lets_go_of_its_buttons_even_if_a_key_was_used_since() {
        let mut rig = Rig::new("");
        rig.send(Pressed(A));
        rig.chord(&[KeyCode::Digit2], "2");
        rig.send(Unplugged);
        assert!(!rig.get::<Session>().controls.is_held(Action::Jump));
    }

    #[test]
    fn it_builds_and_undoes_but_not_through_a_panel() {
        let mut rig = Rig::new("look 0 -45");
        let block = |rig: &Rig| rig.game().world().block(BlockPos::new(0, 0, -2));
        rig.tap(&[RightBumper, RightBumper, LeftTrigger]);
        assert_eq!(block(&rig), Block::PLANKS);
        rig.tap(&[Y, RightTrigger, A, B]);
        assert!(
            block(&rig) == Block::PLANKS
                && rig.game().player().on_ground()
                && *rig.get::<Mode>() == Mode::Playing
        );
        rig.tap(&[RightTrigger]);
        assert_eq!(block(&rig), Block::AIR);
        rig.tap(&[Left]);
        assert_eq!(block(&rig), Block::PLANKS);
    }

    #[test]
    fn it_grabs_moves_pins_and_throws_a_toy() {
        let mut rig = Rig::new("fruit 8 0.5 1.62 -3; pin 1");
        let depth = |rig: &Rig| rig.game().toys().next().unwrap().position().z;
        rig.tap(&[X, LeftBumper, LeftBumper]);
        rig.wait(1.0);
        rig.tap(&[Right]);
        assert!(depth(&rig) < -3.8 && rig.game().is_pinned(rig.game().toys().next().unwrap().id()));
        rig.tap(&[X, RightTrigger]);
        rig.wait(1.0);
        assert!(depth(&rig) < -15.0);
    }

    #[test]
    fn it_plays_both_machines_and_walks_away() {
        let mut rig = Rig::new("scene fruit-box; leave");
        rig.tap(&[LeftTrigger]);
        rig.push(0, [1.0, 0.0], 1.0);
        rig.tap(&[A, B]);
        assert!(rig.game().toys().next().unwrap().position().x > 3.0 && !rig.game().is_at_machine());

        let mut rig = Rig::new("scene crane; wait 2");
        let (start, ids) = (rig.game().crane().unwrap().aim(), rig.game().toys().map(|toy| toy.id()).max());
        rig.tap(&[Y]);
        assert!(
            rig.game().toys().map(|toy| toy.id()).max() > ids && *rig.get::<Mode>() == Mode::Playing,
            "Y refills it"
        );
        rig.push(0, [0.5, 0.5], 1.0);
        rig.push(0, [0.0, 0.0], 2.0);
        rig.tap(&[RightTrigger]);
        let crane = rig.game().crane().unwrap();
        assert!(crane.aim().x > start.x + 0.5 && crane.aim().y < start.y - 0.5 && crane.tries() == 1);
    }

    #[test]
    fn it_is_rebound_and_is_deaf_while_another_window_has_the_keyboard() {
        let mut rig = Rig::new("");
        rig.await_binding(Control::Become, Device::Gamepad);
        rig.tap(&[RightStick, B, B, RightStick]);
        assert!(rig.game().ball().is_some());
        let world = rig.app.world_mut();
        world.query::<&mut Window>().single_mut(world).unwrap().focused = false;
        rig.tap(&[RightStick]);
        assert!(rig.game().ball().is_some());
    }
}
