//! Tests the input's systems with no window. Each test sends events, and then looks at the game.

mod deeds;
#[cfg(feature = "gamepad")]
mod gamepad;

use bevy::ecs::system::RunSystemOnce;
use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseMotion, MouseScrollUnit};
use bevy::window::{PrimaryWindow, WindowEvent};

use super::keyboard::Wheel;
use super::*;
use crate::client::running::tests::app_after;
use crate::client::running::{CurrentGame, Scripts, Simulation, WorldLibrary};
use crate::client::settings::{Bindings, HoldMode};
use crate::game::{Command, Game};
use crate::math::{BlockPos, Look, TICK_RATE};
use crate::player::Action;
use crate::world::Block;

struct InputRig {
    app: App,
    _folder: tempfile::TempDir,
}

impl InputRig {
    fn new(script: &str) -> Self {
        let (mut app, _folder) = app_after(script);
        let mut time = Time::<Real>::default();
        time.advance_by(std::time::Duration::from_secs(1) / TICK_RATE);
        app.add_message::<WindowEvent>()
            .insert_resource(time)
            .insert_resource(Platform::Windows)
            .insert_resource(Settings { bindings: Bindings::usual_on(Platform::Windows), ..default() })
            .add_plugins(plugin);
        app.world_mut().spawn((Window::default(), PrimaryWindow));
        Self { app, _folder }
    }

    fn wait(&mut self, seconds: f32) {
        for _ in 0..((seconds * TICK_RATE as f32) as u32).max(1) {
            let world = self.app.world_mut();
            world.run_schedule(PreUpdate);
            world.run_schedule(StateTransition);
            world.run_system_cached(|mut simulation: Simulation| _ = simulation.tick()).unwrap();
        }
    }

    fn send(&mut self, event: impl Message) {
        self.app.world_mut().write_message(event);
        self.wait(0.0);
    }

    fn key(&mut self, key_code: KeyCode, types: &str, state: ButtonState) {
        self.send(key_event(key_code, types, state));
    }

    /// Presses keys one after another, all within one frame.
    fn press_in_one_frame(&mut self, keys: &[KeyCode]) {
        let events = keys.iter().map(|&key| key_event(key, "", ButtonState::Pressed));
        self.app.world_mut().write_message_batch(events);
        self.wait(0.0);
    }

    /// Presses keys in turn, and releases them in reverse. The last key types `types`.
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
        self.app.world().resource::<CurrentGame>()
    }

    fn mode(&self) -> Mode {
        **self.app.world().resource::<State<Mode>>()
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
        self.get::<InputState>().rebinding = index;
        self.get::<NextState<Mode>>().set(Mode::Settings);
    }
}

fn key_event(key_code: KeyCode, types: &str, state: ButtonState) -> WindowEvent {
    let (logical_key, window) = (Key::Character(types.into()), Entity::PLACEHOLDER);
    KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window }.into()
}

#[test]
fn each_key_in_a_frame_acts_in_the_mode_that_the_one_before_it_chose() {
    let mut rig = InputRig::new("");
    rig.press_in_one_frame(&[KeyCode::KeyE, KeyCode::Space, KeyCode::Escape, KeyCode::KeyC]);
    assert_eq!(rig.mode(), Mode::Tuning, "Esc closed the palette, and did not pause");
    assert!(rig.game().player().on_ground(), "the palette kept the jump from the world");
}

#[test]
fn a_key_acts_on_what_a_turn_in_the_same_frame_has_brought_into_view() {
    let mut rig = InputRig::new("fruit 8 3.5 1.62 0.5; pin 1");
    rig.app.world_mut().write_message(WindowEvent::from(MouseMotion { delta: Vec2::new(750.0, 0.0) }));
    rig.press_in_one_frame(&[KeyCode::KeyP]);
    assert!(!rig.game().is_pinned(rig.game().toys().next().unwrap().id()));
}

#[test]
fn the_hotbar_moves_one_slot_a_notch_or_a_fixed_distance_on_a_trackpad() {
    let mut wheel = Wheel::default();
    assert_eq!(wheel.notches(MouseScrollUnit::Line, Vec2::NEG_Y), 1);
    let swipe: i32 = (0..50).map(|_| wheel.notches(MouseScrollUnit::Pixel, Vec2::new(1.0, -3.0))).sum();
    assert_eq!(swipe, 2, "150 pixels in 50 events");
    assert_eq!(
        wheel.notches(MouseScrollUnit::Line, Vec2::Y),
        -1,
        "what was left over does not eat a notch back"
    );
    assert_eq!(wheel.notches(MouseScrollUnit::Line, Vec2::NEG_X), 1, "macOS turns it sideways with Shift");
}

#[test]
fn keys_and_mouse_steer_the_dropper_as_it_is_seen_when_the_deep_box_has_been_turned() {
    let aim = |rig: &InputRig| rig.game().machine().unwrap().aim();
    // Two presses take the view round to the right side, from where away is the box's left, and right is its back.
    let mut rig = InputRig::new("scene fruit-box-3d");
    (0..2).for_each(|_| rig.chord(&[KeyCode::KeyR], "r"));
    rig.key(KeyCode::KeyW, "w", ButtonState::Pressed);
    rig.wait(0.15);
    rig.key(KeyCode::KeyW, "w", ButtonState::Released);
    assert!(aim(&rig).distance(DVec2::new(1.0, 1.5)) < 0.06, "{}", aim(&rig));
    rig.send(WindowEvent::from(MouseMotion { delta: Vec2::new(100.0, 0.0) }));
    assert!(aim(&rig).distance(DVec2::new(1.0, 0.8)) < 0.06, "{}", aim(&rig));

    rig.chord(&[KeyCode::Escape], "");
    rig.key(KeyCode::KeyS, "s", ButtonState::Pressed);
    rig.wait(0.5);
    assert!(rig.game().player().velocity().normalize().z > 0.999, "walking is not turned");
}

#[test]
fn the_restart_key_spares_a_game_in_a_fruit_box_unless_it_has_been_rewound() {
    for (more, fruits) in [("", 1), ("rewind 0.5", 0)] {
        let mut rig = InputRig::new(&format!("scene fruit-box; drop 1; wait 2; {more}"));
        rig.chord(&[KeyCode::Enter], "");
        assert_eq!(rig.game().toy_counts().fruits, fruits, "{more}");
    }
}

#[test]
fn an_action_lasts_until_both_its_keys_are_up() {
    let mut rig = InputRig::new("");
    rig.key(KeyCode::KeyW, "w", ButtonState::Pressed);
    rig.chord(&[KeyCode::ArrowUp], "");
    rig.wait(0.5);
    assert_eq!(rig.speed(), 4.32);
}

#[test]
fn a_toggled_sprint_outlasts_its_key_a_menu_and_a_shortcut() {
    let mut rig = InputRig::new("");
    rig.get::<Settings>().sprint = HoldMode::Toggle;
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
    let mut rig = InputRig::new("");
    (rig.get::<Settings>().sensitivity, rig.get::<Settings>().invert_y) = (250, true);
    rig.send(WindowEvent::from(MouseMotion { delta: Vec2::new(100.0, 50.0) }));
    assert_eq!(rig.game().player().look(), Look { yaw: 30.0, pitch: 15.0 });
}

#[test]
fn looking_by_the_pointer_ignores_a_tablets_counts_and_goes_on_turning_at_the_edge() {
    let mut rig = InputRig::new("");
    let (window, position) = (Entity::PLACEHOLDER, Vec2::ZERO);
    for (pointer_look, yaw) in [(false, 0.0), (true, 12.0)] {
        rig.get::<Settings>().pointer_look = pointer_look;
        rig.send(WindowEvent::from(CursorMoved { window, position, delta: Some(Vec2::new(100.0, 0.0)) }));
        assert_eq!(rig.game().player().look().yaw, yaw);
    }
    rig.send(WindowEvent::from(MouseMotion { delta: Vec2::new(31_000.0, 17_000.0) }));
    assert_eq!(rig.game().player().look(), Look { yaw: 12.0, pitch: 0.0 });

    for (x, yaw) in [(640.0, 12.0), (1279.0, 66.0), (0.0, 12.0)] {
        let world = rig.app.world_mut();
        world
            .query::<&mut Window>()
            .single_mut(world)
            .unwrap()
            .set_cursor_position(Some(Vec2::new(x, 360.0)));
        rig.wait(0.5);
        assert!((rig.game().player().look().yaw - yaw).abs() < 0.01, "{x}");
    }
}

#[test]
fn the_super_key_pauses_the_game_but_on_macos_makes_a_shortcut() {
    for platform in Platform::ALL {
        let mut rig = InputRig::new("set 5 5 5 gold");
        *rig.get::<Platform>() = platform;
        rig.chord(&[KeyCode::SuperLeft, KeyCode::KeyZ], "z");
        let expected = if platform == Platform::MacOs {
            (Block::AIR, Mode::Playing)
        } else {
            (Block::GOLD, Mode::Paused)
        };
        assert_eq!((rig.game().world().block(BlockPos::new(5, 5, 5)), rig.mode()), expected, "{platform:?}");
    }
}

#[test]
fn on_macos_tab_sprints_and_the_systems_own_chord_goes_full_screen() {
    let mut rig = InputRig::new("");
    (*rig.get::<Platform>(), rig.get::<Settings>().bindings) =
        (Platform::MacOs, Bindings::usual_on(Platform::MacOs));
    rig.chord(&[KeyCode::ControlLeft, KeyCode::SuperLeft, KeyCode::KeyF], "f");
    rig.key(KeyCode::Tab, "", ButtonState::Pressed);
    rig.key(KeyCode::KeyW, "w", ButtonState::Pressed);
    rig.wait(0.5);
    assert_eq!((rig.speed(), rig.get::<Settings>().full_screen), (5.61, true));
}

#[test]
fn a_control_is_rebound_to_a_key_a_shortcut_or_a_button_and_esc_leaves_it() {
    let mut rig = InputRig::new("");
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
        assert_eq!((&*rig.label(|labels| labels.of(Action::Jump)), rig.mode()), (label, Mode::Settings));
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
        let mut rig = InputRig::new("set 5 5 5 gold");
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
    let (mut rig, sneak) = (InputRig::new("set 5 5 5 gold"), Control::Hold(Action::Sneak));
    rig.await_binding(sneak, Device::Keyboard);
    rig.chord(&[KeyCode::KeyZ, KeyCode::Escape, KeyCode::Escape], "");
    rig.chord(&[KeyCode::ControlLeft, KeyCode::KeyZ], "z");
    assert_eq!(rig.game().world().block(BlockPos::new(5, 5, 5)), Block::AIR);

    let bindings = &rig.get::<Settings>().bindings;
    let undo = bindings.0.iter().find(|binding| binding.control == Control::Undo).unwrap();
    assert_eq!(KeyboardLayout::default().rivals(*undo, bindings), [sneak]);
}

#[test]
fn full_screen_is_one_press_away_from_a_window_of_a_given_size() {
    let mut rig = InputRig::new("");
    (rig.get::<Settings>().full_screen, rig.get::<Switches>().windowed) = (true, true);
    for full_screen in [true, false] {
        rig.chord(&[KeyCode::F11], "");
        assert!(rig.get::<Settings>().full_screen == full_screen && !rig.get::<Switches>().windowed);
    }
}

#[test]
fn a_parked_paste_stays_while_the_player_walks_round_and_is_nudged_as_they_see_it() {
    let mut rig = InputRig::new("fill 20 0 20 22 1 20 gold; copy 20 0 20 22 1 20; look 0 -20");
    let corner = |rig: &mut InputRig| {
        let (eye, look) = (rig.game().player().eye(), rig.game().player().look());
        rig.get::<Moment>().eye = eye;
        let builder = *rig.get::<Builder>();
        builder.region(rig.game(), eye, look).unwrap().min()
    };
    rig.chord(&[KeyCode::KeyV], "v");
    assert_eq!(corner(&mut rig), BlockPos::new(-1, 0, -4));
    rig.press_in_one_frame(&[KeyCode::KeyP, KeyCode::ArrowUp, KeyCode::ArrowLeft, KeyCode::PageUp]);
    assert_eq!((corner(&mut rig), rig.speed()), (BlockPos::new(-2, 1, -5), 0.0));

    rig.send(WindowEvent::from(MouseMotion { delta: Vec2::new(600.0, 0.0) }));
    rig.key(KeyCode::KeyW, "w", ButtonState::Pressed);
    rig.wait(0.5);
    assert_eq!((corner(&mut rig), rig.speed()), (BlockPos::new(-2, 1, -5), 4.32));
    rig.chord(&[KeyCode::ArrowUp], "");
    rig.chord(&[KeyCode::KeyR], "r");
    assert_eq!(corner(&mut rig), BlockPos::new(0, 1, -6), "it goes east, and turns about its middle");

    let (button, state, window) = (MouseButton::Left, ButtonState::Pressed, Entity::PLACEHOLDER);
    rig.send(WindowEvent::from(MouseButtonInput { button, state, window }));
    assert_eq!(rig.game().world().block(BlockPos::new(0, 2, -4)), Block::GOLD);
    rig.chord(&[KeyCode::KeyP], "p");
    assert!(corner(&mut rig).0.x > 3, "it follows the crosshair again");
}

#[test]
fn a_dropped_world_joins_the_list_and_the_one_in_play_goes_on() {
    let mut rig = InputRig::new("set 5 5 5 gold");
    let (window, path_buf) = (Entity::PLACEHOLDER, rig._folder.path().join("from a friend"));
    std::fs::write(&path_buf, include_bytes!("../../../../tests/worlds/format-1.squishbox")).unwrap();
    rig.send(WindowEvent::from(FileDragAndDrop::DroppedFile { window, path_buf }));
    while rig.get::<Scripts>().serve_player() {
        rig.app.world_mut().run_schedule(Update);
    }
    let entries = rig.get::<WorldLibrary>().entries(None);
    assert!(matches!(&entries[..], [only] if only.fault.is_none()));
    assert_eq!((rig.mode(), rig.game().world().block(BlockPos::new(5, 5, 5))), (Mode::Worlds, Block::GOLD));
}
