//! The window's own events: keys, the mouse, focus and dropped files.

use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::input::mouse::{MouseButtonInput, MouseScrollUnit, MouseWheel};
use bevy::prelude::*;
use bevy::window::{RawHandleWrapper, WindowEvent};
use glam::DVec2;
use wgpu::rwh::RawWindowHandle;

use super::{Desk, Layout};
use crate::client::mode::Mode;
use crate::client::session::Notice;
use crate::client::settings::{Device, Trigger};
use crate::game::{Command, Crane};

/// At the usual sensitivity, one count of mouse movement turns the view by this, degrees.
const TURN: f64 = 0.12;
/// And moves a dropper or a claw by this, m.
const STEER: f64 = 0.007;
/// On a trackpad this distance is one notch of a wheel, in pixels.
const NOTCH: f32 = 60.0;

const CTRL: [KeyCode; 4] =
    [KeyCode::ControlLeft, KeyCode::ControlRight, KeyCode::SuperLeft, KeyCode::SuperRight];
const SHIFT: [KeyCode; 2] = [KeyCode::ShiftLeft, KeyCode::ShiftRight];

/// The keys that are down. They are kept here, event by event, since a whole chord can come and go within a frame.
type Keys = ButtonInput<KeyCode>;

/// Turns scrolling into whole notches.
#[derive(Default)]
pub(super) struct Wheel(f32);

impl Wheel {
    /// Notches down.
    pub fn notches(&mut self, unit: MouseScrollUnit, amount: f32) -> i32 {
        let notches = if unit == MouseScrollUnit::Pixel { amount / NOTCH } else { amount };
        self.0 = if self.0 * notches > 0.0 { -notches } else { self.0 - notches };
        let whole = self.0.trunc();
        self.0 -= whole;
        whole as i32
    }
}

pub(super) fn read(
    mut events: MessageReader<WindowEvent>,
    mut desk: Desk,
    mut layout: ResMut<Layout>,
    window: Option<Single<&RawHandleWrapper>>,
    (mut wheel, mut keys): (Local<Wheel>, Local<Keys>),
) {
    // While the cursor is held, X11 tells winit of each movement twice.
    let handle = window.map(|window| window.get_window_handle());
    let copies =
        if matches!(handle, Some(RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_))) { 2.0 } else { 1.0 };
    let mut focused = false;
    for event in events.read() {
        match event {
            WindowEvent::KeyboardInput(key) if key.repeat => {}
            WindowEvent::KeyboardInput(key) if key.state.is_pressed() => {
                keys.press(key.key_code);
                desk.key_down(key, &keys, &mut layout);
            }
            WindowEvent::KeyboardInput(key) => {
                keys.release(key.key_code);
                desk.key_up(key.key_code);
            }
            &WindowEvent::MouseButtonInput(MouseButtonInput { button, state, .. }) if state.is_pressed() => {
                desk.mouse_down(Trigger::Mouse(button))
            }
            WindowEvent::MouseButtonInput(click) => desk.release(Trigger::Mouse(click.button)),
            &WindowEvent::MouseWheel(MouseWheel { unit, y, .. }) => desk.wheel_turned(wheel.notches(unit, y)),
            WindowEvent::MouseMotion(motion) => desk.mouse_moved(motion.delta.as_dvec2() / copies),
            WindowEvent::FileDragAndDrop(FileDragAndDrop::DroppedFile { path_buf, .. }) => {
                let is_model = desk.builder.take_file(path_buf, &mut desk.session);
                if is_model && !desk.mode.is_in_world() {
                    (*desk.mode, desk.attention.rebinding) = (Mode::Watching, None);
                }
            }
            WindowEvent::WindowFocused(focus) => {
                keys.release_all();
                focused = focus.focused;
                if focused { layout.ask_the_system() } else { desk.interrupt() }
            }
            _ => {}
        }
    }
    // Only now, so that a click that brought the focus has gone by.
    if focused && *desk.mode == Mode::Opening {
        *desk.mode = Mode::Playing;
    }
}

impl Desk<'_> {
    fn key_down(&mut self, key: &KeyboardInput, keys: &Keys, layout: &mut Layout) {
        let (code, ctrl, shift) = (key.key_code, keys.any_pressed(CTRL), keys.any_pressed(SHIFT));
        if let Key::Character(text) = &key.logical_key
            && !(shift || keys.any_pressed([KeyCode::AltLeft, KeyCode::AltRight]))
        {
            text.parse().into_iter().for_each(|sign| layout.learn(code, sign));
        }
        self.attention.device = Device::Keyboard;
        let bindings = &self.settings.bindings;
        let mut shortcuts = ('a'..='z')
            .filter(|&letter| ctrl && layout.shortcut_key(letter, bindings) == Some(code))
            .map(|letter| Trigger::Shortcut { letter, shift });
        let bound = shortcuts.clone().find(|&shortcut| !bindings.controls(shortcut).is_empty());
        let is_rebinding = self.attention.rebinding.is_some();
        let shortcut = bound.or(shortcuts.next().filter(|_| is_rebinding));
        let is_typing = *self.mode == Mode::Console || (self.attention.typing && !self.mode.is_in_world());
        let is_for_text = is_typing && !(KeyCode::F1..=KeyCode::F12).contains(&code);
        match shortcut.or(Trigger::of_key(code)) {
            _ if code == KeyCode::Escape => self.go_back(),
            // It may be the start of a shortcut.
            _ if is_rebinding && ctrl && (CTRL.contains(&code) || SHIFT.contains(&code)) => {}
            _ if is_rebinding && ctrl && shortcut.is_none() => {
                self.attention.rebinding = None;
                self.session.notice = Some(Notice::Problem("That key cannot go with Ctrl.".to_owned()));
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

    fn key_up(&mut self, code: KeyCode) {
        let source = Trigger::Key(code);
        match Trigger::of_key(code) {
            Some(ctrl) if self.attention.rebinding.is_some() && CTRL.contains(&code) => {
                self.press(source, ctrl)
            }
            _ => self.release(source),
        }
    }

    /// In a panel the mouse is the panel's.
    fn has_mouse(&self) -> bool {
        *self.mode == Mode::Playing || self.attention.rebinding.is_some()
    }

    fn mouse_down(&mut self, button: Trigger) {
        self.attention.device = Device::Keyboard;
        if matches!(*self.mode, Mode::Opening | Mode::Watching) {
            // The click that takes the cursor does nothing else.
            *self.mode = Mode::Playing;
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
            self.attention.device = Device::Keyboard;
        }
        let (game, by) = (&self.session.game, counts * f64::from(self.settings.sensitivity) / 100.0);
        match game.fruit_box().map(|fruit_box| fruit_box.dropper().xz()).or(game.crane().map(Crane::aim)) {
            _ if *self.mode != Mode::Playing => {}
            Some(aim) => self.session.order(Command::Aim(aim.x + by.x * STEER, Some(aim.y + by.y * STEER))),
            None => self.turn(by * TURN),
        }
    }
}
