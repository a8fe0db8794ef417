//! Reads gamepads. Any number of them act as one. The sticks cannot be rebound, and nor can A, B and X in a panel,
//! the triggers in a seat, or the two bumpers that rewind together.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::egui::PointerButton;
use gilrs::{Axis, Button, EventType, GamepadId, Gilrs};
use glam::DVec2;

use super::{Dispatcher, finish, keyboard};
use crate::client::common::{FrameSet, Mode};
use crate::client::settings::{Device, PadButton, Trigger};
use crate::player::{Action, Stick};

/// A stick counts as at rest within this share of a full push.
const DEAD_ZONE: f32 = 0.15;
/// At the usual sensitivity a full push turns the view this fast, across and up, degrees a second.
const TURN_RATE: DVec2 = DVec2::new(200.0, 140.0);

pub fn plugin(app: &mut App) {
    app.init_resource::<Pad>().add_message::<PadEvent>().add_systems(Startup, connect).add_systems(
        PreUpdate,
        (poll, read).chain().after(keyboard::read).before(finish).in_set(FrameSet::Input),
    );
}

#[derive(Message, Clone, Copy, Debug)]
pub(super) enum PadEvent {
    Pressed(PadButton),
    Released(PadButton),
    /// An axis of a stick has a new value. Stick 0 is the left one, and axis 0 is across. Right and forward are
    /// positive.
    Moved(usize, usize, f32),
    /// A trigger has been pulled by a share of its travel. Trigger 0 is the left one.
    Pulled(usize, f32),
    Unplugged,
}

#[derive(Resource, Default)]
pub struct Pad {
    sticks: [Vec2; 2],
    triggers: [f32; 2],
    /// The buttons that are down.
    down: Vec<PadButton>,
    /// The mouse buttons that the gamepad has pressed or released over a panel in this frame.
    pub clicks: Vec<(PointerButton, bool)>,
}

impl Pad {
    /// Gives the left and the right stick. Each has a length from 0, at the edge of the dead zone, to 1.
    pub fn sticks(&self) -> [Vec2; 2] {
        self.sticks.map(|stick| {
            stick.normalize_or_zero() * f32::inverse_lerp(DEAD_ZONE, 1.0, stick.length()).clamp(0.0, 1.0)
        })
    }

    /// How a driver pushes, to the right and forward. While a trigger is pulled, the left stick only steers.
    fn driving(&self) -> Vec2 {
        let [back, forward] =
            self.triggers.map(|pull| f32::inverse_lerp(DEAD_ZONE, 1.0, pull).clamp(0.0, 1.0));
        let [stick, _] = self.sticks();
        if back + forward > 0.0 { stick.with_y(forward - back) } else { stick }
    }
}

/// Connects to the system's gamepads. If that fails, the game goes on without any.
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
            // A gamepad that is not in use has gone to sleep, which must not pause the game.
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
        EventType::ButtonChanged(Button::LeftTrigger2, pull, _) => PadEvent::Pulled(0, pull),
        EventType::ButtonChanged(Button::RightTrigger2, pull, _) => PadEvent::Pulled(1, pull),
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
    (mut dispatcher, mut pad): (Dispatcher, ResMut<Pad>),
    window: Single<&Window, With<PrimaryWindow>>,
    time: Res<Time<Real>>,
) {
    pad.clicks.clear();
    for &event in events.read() {
        match event {
            // Every program hears a gamepad, so only the one that has the focus may act on it.
            PadEvent::Pressed(button) if window.focused => dispatcher.button_down(button, &mut pad),
            PadEvent::Pressed(_) => {}
            PadEvent::Released(button) => {
                pad.clicks.extend(as_click(button).map(|click| (click, false)));
                pad.down.retain(|&other| other != button);
                dispatcher.release(Trigger::Pad(button));
            }
            PadEvent::Moved(stick, axis, push) => {
                pad.sticks[stick][axis] = if push.is_finite() { push } else { 0.0 };
                if push.abs() > 2.0 * DEAD_ZONE && window.focused {
                    dispatcher.input_state.device = Device::Gamepad;
                }
            }
            PadEvent::Pulled(trigger, pull) => {
                pad.triggers[trigger] = if pull.is_finite() { pull } else { 0.0 }
            }
            PadEvent::Unplugged => {
                (pad.sticks, pad.triggers, pad.down) = default();
                dispatcher.held.release_device(Device::Gamepad);
                if std::mem::take(&mut dispatcher.input_state.device) == Device::Gamepad {
                    dispatcher.interrupt();
                }
            }
        }
    }
    let is_steering = window.focused && dispatcher.mode.get() == Mode::Playing;
    let is_flying = window.focused && dispatcher.mode.get() == Mode::Timeline;
    let [left, right] = pad.sticks();
    let bumpers = [PadButton::LeftBumper, PadButton::RightBumper];
    dispatcher.rewind.is_chord_down = is_steering && bumpers.iter().all(|bumper| pad.down.contains(bumper));
    dispatcher.rewind.stick = if is_flying { left.as_dvec2() } else { DVec2::ZERO };
    let left = if dispatcher.driver.game().seat().is_some() { pad.driving() } else { left };
    let [walk, look] = [left, right].map(|stick| if is_steering { stick.as_dvec2() } else { DVec2::ZERO });
    dispatcher.driver.input().steer(Stick::new(walk));
    dispatcher.held.cruising &= walk != DVec2::ZERO;
    let look = if is_flying { right.as_dvec2() } else { look };
    if look != DVec2::ZERO && (is_flying || !dispatcher.driver.game().is_at_machine()) {
        // A light push turns very slowly, for aiming.
        let rate =
            look * look.length() * TURN_RATE * f64::from(dispatcher.settings.stick_sensitivity) / 100.0;
        dispatcher.turn(rate * DVec2::new(1.0, -1.0) * time.delta_secs_f64().min(0.25));
    }
}

impl Dispatcher<'_> {
    fn button_down(&mut self, button: PadButton, pad: &mut Pad) {
        self.input_state.device = Device::Gamepad;
        pad.down.push(button);
        let in_panel = !self.mode.get().is_in_world();
        let is_driving = self.mode.get() == Mode::Playing && self.driver.game().seat().is_some();
        match button {
            _ if self.input_state.rebinding.is_some() => {
                self.press(Trigger::Pad(button), Trigger::Pad(button))
            }
            PadButton::B if self.driver.recorder.is_replaying() => self.go_back(),
            _ if matches!(self.mode.get(), Mode::Opening | Mode::Watching) => self.mode.set(Mode::Playing),
            _ if self.mode.get().has_pad_pointer()
                && let Some(click) = as_click(button) =>
            {
                pad.clicks.push((click, true))
            }
            PadButton::B if in_panel || self.driver.game().is_at_machine() || self.builder.has_mouse() => {
                self.go_back()
            }
            // In a seat the triggers are pedals, so X works a switch in their place.
            PadButton::LeftTrigger | PadButton::RightTrigger if is_driving => {}
            PadButton::X if is_driving => self.hold(Trigger::Pad(button), Action::Place),
            _ => self.press(Trigger::Pad(button), Trigger::Pad(button)),
        }
    }
}
