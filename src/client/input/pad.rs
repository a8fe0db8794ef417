//! Gamepads. Any number act as one. The sticks, and A, B and X in a panel, are not for rebinding.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::egui::PointerButton;
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs};
use glam::DVec2;

use super::{Desk, finish, keyboard};
use crate::client::mode::Mode;
use crate::client::settings::{Device, PadButton, Trigger};
use crate::player::Stick;

/// A stick is at rest within this of its middle.
const DEAD_ZONE: f32 = 0.15;
/// At the usual sensitivity a full push turns the view this fast, across and up, degrees a second.
const TURN_RATE: DVec2 = DVec2::new(200.0, 140.0);

pub fn plugin(app: &mut App) {
    app.init_resource::<Pad>()
        .add_message::<PadEvent>()
        .add_systems(Startup, connect)
        .add_systems(PreUpdate, poll)
        .add_systems(Update, read.after(keyboard::read).before(finish));
}

#[derive(Message, Clone, Copy, Debug)]
pub(super) enum PadEvent {
    Pressed(PadButton),
    Released(PadButton),
    /// Which stick, from the left, and which axis. Right and forward are positive.
    Moved(usize, usize, f32),
    Unplugged,
}

#[derive(Resource, Default)]
pub struct Pad {
    sticks: [Vec2; 2],
    /// The mouse buttons that it has pressed or let go over a panel in this frame.
    pub clicks: Vec<(PointerButton, bool)>,
}

impl Pad {
    /// The left and the right, with a length from 0 at the edge of the dead zone to 1.
    pub fn sticks(&self) -> [Vec2; 2] {
        self.sticks.map(|stick| {
            stick.normalize_or_zero() * f32::inverse_lerp(DEAD_ZONE, 1.0, stick.length()).clamp(0.0, 1.0)
        })
    }
}

/// Where the system has no gamepads to offer, there are none.
fn connect(world: &mut World) {
    Gilrs::new().into_iter().for_each(|pads| world.insert_non_send(pads));
}

fn poll(
    pads: Option<NonSendMut<Gilrs>>,
    mut events: MessageWriter<PadEvent>,
    mut in_hand: Local<Option<GamepadId>>,
) {
    let Some(mut pads) = pads else { return };
    while let Some(gilrs::Event { id, event, .. }) = pads.next_event() {
        match translate(event) {
            // A spare one has gone to sleep.
            Some(PadEvent::Unplugged) if *in_hand != Some(id) => {}
            Some(event) => {
                *in_hand = Some(id);
                events.write(event);
            }
            None => {}
        }
    }
}

fn translate(event: EventType) -> Option<PadEvent> {
    Some(match event {
        EventType::ButtonPressed(button, _) => PadEvent::Pressed(pad_button(button)?),
        EventType::ButtonReleased(button, _) => PadEvent::Released(pad_button(button)?),
        EventType::AxisChanged(Axis::LeftStickX, push, _) => PadEvent::Moved(0, 0, push),
        EventType::AxisChanged(Axis::LeftStickY, push, _) => PadEvent::Moved(0, 1, push),
        EventType::AxisChanged(Axis::RightStickX, push, _) => PadEvent::Moved(1, 0, push),
        EventType::AxisChanged(Axis::RightStickY, push, _) => PadEvent::Moved(1, 1, push),
        EventType::Disconnected => PadEvent::Unplugged,
        _ => return None,
    })
}

fn pad_button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::A,
        Button::East => PadButton::B,
        Button::West => PadButton::X,
        Button::North => PadButton::Y,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::DPadUp => PadButton::Up,
        Button::DPadDown => PadButton::Down,
        Button::DPadLeft => PadButton::Left,
        Button::DPadRight => PadButton::Right,
        Button::Select => PadButton::Back,
        Button::Start => PadButton::Start,
        _ => return None,
    })
}

fn as_click(button: PadButton) -> Option<PointerButton> {
    match button {
        PadButton::A => Some(PointerButton::Primary),
        PadButton::X => Some(PointerButton::Secondary),
        _ => None,
    }
}

fn read(
    mut events: MessageReader<PadEvent>,
    (mut desk, mut pad): (Desk, ResMut<Pad>),
    window: Single<&Window, With<PrimaryWindow>>,
    time: Res<Time<Real>>,
) {
    pad.clicks.clear();
    for &event in events.read() {
        match event {
            // A gamepad speaks to every program at once.
            PadEvent::Pressed(button) if window.focused => desk.button_down(button, &mut pad),
            PadEvent::Pressed(_) => {}
            PadEvent::Released(button) => {
                pad.clicks.extend(as_click(button).map(|click| (click, false)));
                desk.release(Trigger::Pad(button));
            }
            PadEvent::Moved(stick, axis, push) => {
                pad.sticks[stick][axis] = if push.is_finite() { push } else { 0.0 };
                if push.abs() > 2.0 * DEAD_ZONE && window.focused {
                    desk.attention.device = Device::Gamepad;
                }
            }
            PadEvent::Unplugged => {
                pad.sticks = default();
                desk.held.release_device(Device::Gamepad);
                if std::mem::take(&mut desk.attention.device) == Device::Gamepad {
                    desk.interrupt();
                }
            }
        }
    }
    let is_steering = window.focused && *desk.mode == Mode::Playing;
    let [walk, look] = pad.sticks().map(|stick| if is_steering { stick.as_dvec2() } else { DVec2::ZERO });
    desk.session.controls.steer(Stick::new(walk));
    desk.held.cruising &= walk != DVec2::ZERO;
    if look != DVec2::ZERO && !desk.session.game.is_at_machine() {
        // A light push turns very slowly, for aiming.
        let rate = look * look.length() * TURN_RATE * f64::from(desk.settings.stick_sensitivity) / 100.0;
        desk.turn(rate * DVec2::new(1.0, -1.0) * time.delta_secs_f64().min(0.25));
    }
}

impl Desk<'_> {
    fn button_down(&mut self, button: PadButton, pad: &mut Pad) {
        self.attention.device = Device::Gamepad;
        let in_panel = !self.mode.is_in_world();
        match button {
            _ if self.attention.rebinding.is_some() => self.press(Trigger::Pad(button), Trigger::Pad(button)),
            _ if matches!(*self.mode, Mode::Opening | Mode::Watching) => *self.mode = Mode::Playing,
            _ if in_panel && let Some(click) = as_click(button) => pad.clicks.push((click, true)),
            PadButton::B if in_panel || self.session.game.is_at_machine() || self.builder.has_mouse() => {
                self.go_back()
            }
            _ => self.press(Trigger::Pad(button), Trigger::Pad(button)),
        }
    }
}
