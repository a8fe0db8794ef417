//! Keys, buttons and the mouse, read in the order they happened.
//!
//! Keys bind by their place on the keyboard, so WASD is one cluster on any layout. Only in
//! [`Mode::Playing`] does anything reach the world.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseScrollUnit, MouseWheel};
use bevy::prelude::*;
use bevy::window::WindowEvent;
use glam::DVec2;

use super::Phase;
use super::builder::Builder;
use super::mode::Mode;
use super::session::Session;
use super::ui::{OverlayShown, Typing};
use crate::game::{Command, Crane, Form, Game, Slot};
use crate::math::Look;
use crate::player::Action;

/// Degrees of turn for one count of mouse movement.
const SENSITIVITY: f64 = 0.12;
/// How far one count moves a dropper or a claw, m.
const DROPPER_SENSITIVITY: f64 = 0.007;
/// A trackpad moves the hotbar on by one slot in this distance, in pixels.
const PIXELS_PER_SLOT: f32 = 60.0;

/// The wheel moves the toy in hand by this factor for each notch.
const REACH_STEP: f64 = 1.15;
/// The slow motion key makes the toys' time this many times slower.
pub const SLOW_MOTION: u8 = 5;

/// What the controls are, for the hint and the menu.
pub const CONTROLS: [(&str, &str); 24] = [
    ("W A S D", "walk"),
    ("Space", "jump, swim up; twice to fly"),
    ("Left click", "remove a block"),
    ("Right click", "place a block, toss a toy"),
    ("1-9, wheel", "choose from the hotbar"),
    ("E", "all blocks, toys and tools"),
    ("F", "grab a toy, or let go"),
    ("G", "become a ball, or a walker"),
    ("Esc", "pause, and all controls"),
    ("Ctrl", "sprint"),
    ("Shift", "sneak; dive; sink in flight"),
    ("Middle click", "pick what is in view"),
    ("P", "pin a toy, or unpin it"),
    ("Delete", "delete a toy"),
    ("J, K, L", "toy time: slow, pause, step"),
    ("C", "tune a jelly or a plush"),
    ("X", "X-ray of soft toys"),
    ("B", "select: fill, copy, export"),
    ("V", "paste what was copied"),
    ("Ctrl Z, Ctrl Y", "undo, redo"),
    ("T or /", "console"),
    ("F1", "hide the interface"),
    ("F3", "show figures"),
    ("F5", "see yourself from behind"),
];

pub fn plugin(app: &mut App) {
    app.add_systems(Update, read.in_set(Phase::Input));
}

fn action_of(key: KeyCode) -> Option<Action> {
    Some(match key {
        KeyCode::KeyW | KeyCode::ArrowUp => Action::Forward,
        KeyCode::KeyS | KeyCode::ArrowDown => Action::Back,
        KeyCode::KeyA | KeyCode::ArrowLeft => Action::Left,
        KeyCode::KeyD | KeyCode::ArrowRight => Action::Right,
        KeyCode::Space => Action::Jump,
        KeyCode::ControlLeft | KeyCode::ControlRight => Action::Sprint,
        KeyCode::ShiftLeft | KeyCode::ShiftRight => Action::Sneak,
        _ => return None,
    })
}

fn slot_of(key: KeyCode) -> Option<Slot> {
    use KeyCode::*;
    let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
    Slot::all().zip(digits).find_map(|(slot, digit)| (digit == key).then_some(slot))
}

/// Turns scrolling into whole steps.
#[derive(Default)]
struct Wheel(f32);

impl Wheel {
    /// Slots to move to the right.
    fn steps(&mut self, unit: MouseScrollUnit, amount: f32) -> i32 {
        let notches = if unit == MouseScrollUnit::Pixel { amount / PIXELS_PER_SLOT } else { amount };
        self.0 = if self.0 * notches > 0.0 { -notches } else { self.0 - notches };
        let steps = self.0.trunc();
        self.0 -= steps;
        steps as i32
    }
}

fn read(
    mut events: MessageReader<WindowEvent>,
    mut session: ResMut<Session>,
    mut mode: ResMut<Mode>,
    mut overlay: ResMut<OverlayShown>,
    (mut builder, typing): (ResMut<Builder>, Res<Typing>),
    (mut wheel, mut keys): (Local<Wheel>, Local<ButtonInput<KeyCode>>),
) {
    let mut focused = false;
    for event in events.read() {
        // Kept here, event by event, since a whole chord can come and go within one frame.
        match event {
            WindowEvent::KeyboardInput(key) if key.state.is_pressed() => keys.press(key.key_code),
            WindowEvent::KeyboardInput(key) => keys.release(key.key_code),
            WindowEvent::WindowFocused(_) => keys.release_all(),
            _ => {}
        }
        match event {
            WindowEvent::KeyboardInput(key) if key.state.is_pressed() && !key.repeat => match key.key_code {
                KeyCode::F1 => session.display.bare ^= true,
                KeyCode::F5 => session.display.third_person ^= true,
                KeyCode::F3 => overlay.0 ^= true,
                code if typing.0 && code != KeyCode::Escape => {}
                _ => {
                    *mode =
                        match retrace(key, &keys).filter(|_| mode.is_in_world() || *mode == Mode::Building) {
                            Some(command) => {
                                session.order(command);
                                *mode
                            }
                            None => builder
                                .key_down(key.key_code, *mode, &mut session)
                                .unwrap_or_else(|| key_down(key, *mode, &mut session)),
                        }
                }
            },
            WindowEvent::FileDragAndDrop(FileDragAndDrop::DroppedFile { path_buf, .. }) => {
                let is_model = builder.take_file(path_buf, &mut session);
                if is_model && !mode.is_in_world() {
                    *mode = Mode::Watching;
                }
            }
            WindowEvent::KeyboardInput(key) if !key.state.is_pressed() => {
                action_of(key.key_code).into_iter().for_each(|action| session.controls.release(action));
            }
            // The click that takes the cursor does nothing else.
            WindowEvent::MouseButtonInput(click)
                if matches!(*mode, Mode::Opening | Mode::Watching) && click.state.is_pressed() =>
            {
                *mode = Mode::Playing
            }
            WindowEvent::MouseButtonInput(click)
                if *mode == Mode::Playing && click.state.is_pressed() && builder.has_mouse() =>
            {
                *mode = builder.click(click.button, &mut session)
            }
            WindowEvent::MouseButtonInput(click) if *mode == Mode::Playing => {
                match (click.button, click.state.is_pressed()) {
                    (MouseButton::Left, true) => session.controls.press(Action::Remove),
                    (MouseButton::Left, false) => session.controls.release(Action::Remove),
                    (MouseButton::Right, true) => session.controls.press(Action::Place),
                    (MouseButton::Right, false) => session.controls.release(Action::Place),
                    (MouseButton::Middle, true) if !session.game.is_at_machine() => {
                        session.order(Command::Pick)
                    }
                    _ => {}
                }
            }
            WindowEvent::MouseMotion(motion) if *mode == Mode::Playing => {
                mouse_moved(motion.delta.as_dvec2(), &mut session)
            }
            &WindowEvent::MouseWheel(MouseWheel { unit, y, .. }) if *mode == Mode::Playing => {
                let steps = wheel.steps(unit, y);
                if let Some(grip) = session.game.grip() {
                    session.order(Command::Reach(grip.distance * REACH_STEP.powi(-steps)));
                } else if !builder.scroll(steps) {
                    let slot = session.game.hotbar().chosen().shifted(steps);
                    session.order(Command::Slot(slot));
                }
            }
            WindowEvent::WindowFocused(focus) if focus.focused => focused = true,
            WindowEvent::WindowFocused(_) => {
                focused = false;
                session.controls.release_all();
                if *mode == Mode::Playing {
                    *mode = Mode::Paused;
                }
            }
            _ => {}
        }
    }
    // Only now, so that a click that brought the focus has gone by.
    if focused && *mode == Mode::Opening {
        *mode = Mode::Playing;
    }
    if !mode.is_in_world() {
        session.controls.release_all();
    }
}

fn mouse_moved(by: DVec2, session: &mut Session) {
    let (fruit_box, crane) = (session.game.fruit_box(), session.game.crane());
    let command = match fruit_box.map(|fruit_box| fruit_box.dropper().xz()).or(crane.map(Crane::aim)) {
        Some(aim) => {
            let aim = aim + by * DROPPER_SENSITIVITY;
            Command::Aim(aim.x, Some(aim.y))
        }
        None => {
            let (Look { yaw, pitch }, turn) = (session.game.player().look(), by * SENSITIVITY);
            Command::Look(Look { yaw: yaw + turn.x, pitch: pitch - turn.y })
        }
    };
    session.order(command);
}

/// Undo and redo go by the letter. Ctrl also sprints, so a letter on a key that moves the player does not count.
fn retrace(key: &KeyboardInput, keys: &ButtonInput<KeyCode>) -> Option<Command> {
    use KeyCode::*;
    let letter = match &key.logical_key {
        Key::Character(text) if text.is_ascii() => text.to_lowercase(),
        _ => String::new(),
    };
    let command = match (letter.as_str(), key.key_code) {
        ("y", _) | ("", KeyY) => Command::Redo,
        ("z", _) | (_, KeyZ) if keys.any_pressed([ShiftLeft, ShiftRight]) => Command::Redo,
        ("z", _) | (_, KeyZ) => Command::Undo,
        _ => return None,
    };
    (keys.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight])
        && action_of(key.key_code).is_none())
    .then_some(command)
}

/// What a key does to the toys.
fn toy_command(key: KeyCode, game: &Game) -> Option<Command> {
    let clock = game.toy_clock();
    Some(match key {
        KeyCode::KeyJ => Command::Slow(if clock.slowdown == 1 { SLOW_MOTION } else { 1 }),
        KeyCode::KeyK => Command::Pause(!clock.paused),
        KeyCode::KeyL => Command::Step(1),
        _ if game.is_at_machine() => return None,
        KeyCode::KeyG => Command::Become(game.form().other()),
        _ if game.form() == Form::Ball => return None,
        KeyCode::KeyF if game.grip().is_some() => Command::LetGo,
        KeyCode::KeyF => Command::Grab(None),
        KeyCode::KeyP
            if game.grip().is_none() && game.toy_in_view().is_some_and(|toy| game.is_pinned(toy.id())) =>
        {
            Command::Unpin(None)
        }
        KeyCode::KeyP => Command::Pin(None),
        KeyCode::Delete | KeyCode::Backspace => Command::Delete(None),
        _ => return None,
    })
}

/// Acts on a key, and gives the mode that follows.
fn key_down(key: &KeyboardInput, mode: Mode, session: &mut Session) -> Mode {
    let in_world = mode.is_in_world();
    let types_slash = matches!(&key.logical_key, Key::Character(text) if text == "/");
    let at_machine = in_world && session.game.is_at_machine();
    let is_over = session.game.fruit_box().is_some_and(|fruit_box| fruit_box.ending().is_some())
        || session.game.crane().is_some();
    if let Some(command) = toy_command(key.key_code, &session.game).filter(|_| in_world) {
        session.order(command);
    }
    match key.key_code {
        KeyCode::Escape if at_machine => session.order(Command::Leave),
        KeyCode::Enter | KeyCode::NumpadEnter if at_machine && is_over => session.order(Command::Restart),
        KeyCode::KeyE | KeyCode::KeyC if at_machine => {}
        KeyCode::KeyX if in_world || mode == Mode::Tuning => session.display.xray ^= true,
        KeyCode::KeyC if in_world => return Mode::Tuning,
        KeyCode::KeyC if mode == Mode::Tuning => return Mode::Playing,
        KeyCode::Escape if in_world => return Mode::Paused,
        KeyCode::Escape if mode == Mode::Worlds => return Mode::Paused,
        KeyCode::Escape => return Mode::Playing,
        KeyCode::KeyE if in_world => return Mode::Palette,
        KeyCode::KeyE if mode == Mode::Palette => return Mode::Playing,
        code if in_world && (code == KeyCode::KeyT || types_slash) => return Mode::Console,
        code => match (action_of(code), slot_of(code)) {
            (Some(action), _) if in_world => session.controls.press(action),
            (_, Some(slot)) if in_world || mode == Mode::Palette => session.order(Command::Slot(slot)),
            _ => {}
        },
    }
    mode
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hotbar_moves_one_slot_a_notch_or_a_fixed_distance_on_a_trackpad() {
        let mut wheel = Wheel::default();
        assert_eq!(wheel.steps(MouseScrollUnit::Line, -1.0), 1);
        let swipe: i32 = (0..50).map(|_| wheel.steps(MouseScrollUnit::Pixel, -3.0)).sum();
        assert_eq!(swipe, 2, "150 pixels in 50 events");
        assert_eq!(
            wheel.steps(MouseScrollUnit::Line, 1.0),
            -1,
            "what was left over does not eat a notch back"
        );
    }
}
