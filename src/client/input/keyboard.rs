//! Reads the window's own events: keys, the mouse, focus and dropped files.

use std::path::Path;

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel};
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, WindowEvent};
use glam::DVec2;

use super::{Dispatcher, KeyboardLayout};
use crate::client::common::{Mode, Platform};
use crate::client::settings::{Control, Device, Trigger};
use crate::game::Command;
use crate::storage::is_world_file;

/// At the usual sensitivity, one count of mouse movement turns the view by this, degrees.
const TURN: f64 = 0.12;
/// At a machine, one count moves the dropper or the claw by this, m.
const STEER: f64 = 0.007;
/// On a trackpad this distance is one notch of a wheel, in pixels.
const NOTCH: f32 = 60.0;

/// With the `pointer_look` setting, a pointer within this many points of the window's edge goes on turning the view.
const EDGE: f32 = 16.0;
/// It does so at this many counts a second.
const EDGE_SPEED: f32 = 900.0;

const SUPER: [KeyCode; 2] = [KeyCode::SuperLeft, KeyCode::SuperRight];
const CTRL: [KeyCode; 4] =
    [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
const SHIFT: [KeyCode; 2] = [KeyCode::ShiftLeft, KeyCode::ShiftRight];

/// The keys that are down. They are kept here, event by event, since a whole chord can come and go within a frame.
type Keys = ButtonInput<KeyCode>;

/// Turns scrolling into whole notches.
#[derive(Default)]
pub(super) struct Wheel(f32);

impl Wheel {
    /// Gives the notches down or to the right. Sideways scrolling counts because macOS turns the wheel sideways while
    /// Shift is down, and Shift is held to sneak.
    pub fn notches(&mut self, unit: MouseScrollUnit, scroll: Vec2) -> i32 {
        let amount = if scroll.x.abs() > scroll.y.abs() { scroll.x } else { scroll.y };
        let notches = if unit == MouseScrollUnit::Pixel { amount / NOTCH } else { amount };
        self.0 = if self.0 * notches > 0.0 { -notches } else { self.0 - notches };
        let whole = self.0.trunc();
        self.0 -= whole;
        whole as i32
    }
}

pub(super) fn read(
    mut events: MessageReader<WindowEvent>,
    mut dispatcher: Dispatcher,
    mut layout: ResMut<KeyboardLayout>,
    (mut wheel, mut keys): (Local<Wheel>, Local<Keys>),
) {
    // While the cursor is held, X11 tells winit of each movement twice.
    let copies = if *dispatcher.platform == Platform::X11 { 2.0 } else { 1.0 };
    let mut focused = false;
    for event in events.read() {
        match event {
            WindowEvent::KeyboardInput(key) if key.repeat => dispatcher.key_repeated(key.key_code),
            WindowEvent::KeyboardInput(key) if key.state.is_pressed() => {
                keys.press(key.key_code);
                dispatcher.key_down(key, &keys, &mut layout);
            }
            WindowEvent::KeyboardInput(key) => {
                keys.release(key.key_code);
                dispatcher.key_up(key.key_code);
            }
            &WindowEvent::MouseButtonInput(MouseButtonInput { button, state, .. }) if state.is_pressed() => {
                dispatcher.mouse_down(Trigger::Mouse(button))
            }
            WindowEvent::MouseButtonInput(click) => dispatcher.release(Trigger::Mouse(click.button)),
            &WindowEvent::MouseWheel(MouseWheel { unit, x, y, .. }) => {
                dispatcher.wheel_turned(wheel.notches(unit, Vec2::new(x, y)))
            }
            WindowEvent::MouseMotion(motion) if !dispatcher.settings.pointer_look => {
                dispatcher.mouse_moved(motion.delta.as_dvec2() / copies)
            }
            &WindowEvent::CursorMoved(CursorMoved { delta: Some(delta), .. })
                if dispatcher.settings.pointer_look =>
            {
                dispatcher.mouse_moved(delta.as_dvec2())
            }
            WindowEvent::FileDragAndDrop(FileDragAndDrop::DroppedFile { path_buf, .. }) => {
                dispatcher.file_dropped(path_buf)
            }
            WindowEvent::WindowFocused(focus) => {
                keys.release_all();
                focused = focus.focused;
                if focused { layout.ask_the_system() } else { dispatcher.interrupt() }
            }
            _ => {}
        }
    }
    // Play begins only after all of the frame's events, so that the click which brought the focus does nothing.
    if focused && dispatcher.mode.get() == Mode::Opening {
        dispatcher.mode.set(Mode::Playing);
    }
}

/// Goes on turning the view while the pointer is at the window's edge. A pointer that reports absolute positions,
/// such as a tablet, cannot be brought back to the middle.
pub(super) fn push_at_edges(
    mut dispatcher: Dispatcher,
    window: Single<&Window, With<PrimaryWindow>>,
    time: Res<Time<Real>>,
) {
    let Some(at) = window.cursor_position().filter(|_| dispatcher.settings.pointer_look) else { return };
    let way = Vec2::from(at.cmpgt(window.size() - EDGE)) - Vec2::from(at.cmplt(Vec2::splat(EDGE)));
    if way != Vec2::ZERO
        && dispatcher.mode.get() == Mode::Playing
        && dispatcher.input_state.device == Device::Keyboard
    {
        dispatcher.mouse_moved((way * EDGE_SPEED * time.delta_secs()).as_dvec2());
    }
}

impl Dispatcher<'_> {
    /// Adds a world to the list and shows it there, or starts a paste of a model.
    fn file_dropped(&mut self, path: &Path) {
        if is_world_file(path) {
            self.driver.import_world(path);
            self.mode.set(Mode::Worlds);
        } else if self.driver.import(path) && !self.mode.get().is_in_world() {
            self.mode.set(Mode::Watching);
        }
        self.input_state.rebinding = None;
    }

    fn key_down(&mut self, key: &KeyboardInput, keys: &Keys, layout: &mut KeyboardLayout) {
        let (code, ctrl, shift) = (key.key_code, keys.any_pressed(CTRL), keys.any_pressed(SHIFT));
        if let Key::Character(text) = &key.logical_key
            && !(shift || keys.any_pressed([KeyCode::AltLeft, KeyCode::AltRight]))
        {
            text.parse().into_iter().for_each(|sign| layout.learn(code, sign));
        }
        self.input_state.device = Device::Keyboard;
        let bindings = &self.settings.bindings;
        let mut shortcuts = ('a'..='z')
            .filter(|&letter| ctrl && layout.shortcut_key(letter, bindings) == Some(code))
            .map(|letter| Trigger::Shortcut { letter, shift });
        let bound = shortcuts.clone().find(|&shortcut| !bindings.controls(shortcut).is_empty());
        let is_rebinding = self.input_state.rebinding.is_some();
        let shortcut = bound.or(shortcuts.next().filter(|_| is_rebinding));
        let is_typing =
            self.mode.get() == Mode::Console || (self.input_state.typing && !self.mode.get().is_in_world());
        let stocks_slot = is_typing && self.stocks_slot(code);
        self.input_state.took_key |= stocks_slot;
        let is_for_text = is_typing && !stocks_slot && !(KeyCode::F1..=KeyCode::F12).contains(&code);
        match shortcut.or(Trigger::of_key(code)) {
            _ if code == KeyCode::Escape => self.go_back(),
            // The cursor is let go now. Once the desktop has the keyboard, Windows would leave it trapped.
            _ if SUPER.contains(&code) && self.platform.keeps_super_key() => self.interrupt(),
            // This Ctrl or Shift may be the start of a shortcut, so it is not bound yet.
            _ if is_rebinding && ctrl && (CTRL.contains(&code) || SHIFT.contains(&code)) => {}
            _ if is_rebinding && ctrl && shortcut.is_none() => {
                self.input_state.rebinding = None;
                self.driver.feedback.problem("That key cannot go with Ctrl.");
            }
            Some(trigger) if !is_for_text => {
                if shortcut.is_some() {
                    self.held.take_back_toggles();
                }
                self.press(Trigger::Key(code), trigger)
            }
            _ => {}
        }
    }

    /// Whether a key would put the palette's item that is pointed at in a slot.
    fn stocks_slot(&self, code: KeyCode) -> bool {
        let is_pointing = self.mode.get() == Mode::Palette && self.input_state.pointed_item.is_some();
        is_pointing && self.controls_of_key(code).iter().any(|control| matches!(control, Control::Slot(_)))
    }

    /// A nudge goes on while its key is held. No other control repeats.
    fn key_repeated(&mut self, code: KeyCode) {
        for control in self.controls_of_key(code) {
            if matches!(control, Control::Nudge(_)) {
                self.act(control);
            }
        }
    }

    fn controls_of_key(&self, code: KeyCode) -> Vec<Control> {
        Trigger::of_key(code).map_or(Vec::new(), |trigger| self.controls(trigger))
    }

    fn key_up(&mut self, code: KeyCode) {
        let source = Trigger::Key(code);
        match Trigger::of_key(code) {
            Some(ctrl) if self.input_state.rebinding.is_some() && CTRL.contains(&code) => {
                self.press(source, ctrl)
            }
            _ => self.release(source),
        }
    }

    /// Whether the mouse's buttons go to the bindings. In a panel other than the timeline, only the panel gets them.
    fn has_mouse(&self) -> bool {
        matches!(self.mode.get(), Mode::Playing | Mode::Timeline) || self.input_state.rebinding.is_some()
    }

    fn mouse_down(&mut self, button: Trigger) {
        self.input_state.device = Device::Keyboard;
        if matches!(self.mode.get(), Mode::Opening | Mode::Watching) {
            // The click that takes the cursor does nothing else.
            self.mode.set(Mode::Playing);
        } else if self.has_mouse() && button.name().is_some() {
            self.press(button, button);
        }
    }

    fn wheel_turned(&mut self, notches: i32) {
        let way = if notches > 0 { Trigger::WheelDown } else { Trigger::WheelUp };
        for _ in 0..notches.abs() {
            if self.has_mouse() {
                self.press(way, way);
                self.release(way);
            }
        }
    }

    fn mouse_moved(&mut self, counts: DVec2) {
        // A mouse that is only nudged does not take over from a gamepad.
        if counts.length() > 2.0 {
            self.input_state.device = Device::Keyboard;
        }
        if self.mode.get() != Mode::Playing || self.driver.rewinder().is_active() {
            return;
        }
        let by = counts * f64::from(self.settings.sensitivity) / 100.0;
        match self.driver.game().machine().map(|machine| machine.aim()) {
            Some(aim) => {
                let push = self.driver.input().relative_to_view(DVec2::new(by.x, -by.y) * STEER);
                self.driver.order(Command::Aim(aim.x + push.x, Some(aim.y - push.y)))
            }
            None => self.turn(by * TURN),
        }
    }
}
