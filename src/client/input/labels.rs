//! Names the player's own keys for hints, or the gamepad's buttons while a gamepad is in use.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::{InputState, KeyboardLayout};
use crate::client::common::ViewWay;
use crate::client::settings::{Control, Device, Settings, Trigger};
use crate::player::Action;

#[derive(SystemParam)]
pub struct Labels<'w> {
    settings: Res<'w, Settings>,
    layout: Res<'w, KeyboardLayout>,
    input_state: Res<'w, InputState>,
}

impl Labels<'_> {
    pub fn has_gamepad(&self) -> bool {
        self.input_state.device == Device::Gamepad
    }

    /// Whether a control has a trigger on the device in use.
    pub fn is_at_hand(&self, control: Control) -> bool {
        self.settings.bindings.triggers(control, self.input_state.device).count() > 0
    }

    /// Names a control's first trigger on the device in use, or else on the keyboard.
    pub fn of(&self, control: impl Into<Control>) -> String {
        let (control, bindings) = (control.into(), &self.settings.bindings);
        match bindings
            .triggers(control, self.input_state.device)
            .chain(bindings.triggers(control, Device::Keyboard))
            .next()
        {
            Some(trigger) => self.layout.label(trigger, bindings),
            None if control == Control::Menu => "Esc".to_owned(),
            None => "(no key)".to_owned(),
        }
    }

    /// Names the key or button that closes a panel, or walks away from a machine.
    pub fn back(&self) -> &'static str {
        if self.has_gamepad() { "B" } else { "Esc" }
    }

    pub fn walking(&self) -> String {
        self.stick_or(&[Action::Forward, Action::Left, Action::Back, Action::Right])
    }

    /// Names the controls that move a dropper or a claw, from side to side or also in depth.
    pub fn steering(&self, in_depth: bool) -> String {
        let keys = if in_depth { self.walking() } else { self.stick_or(&[Action::Left, Action::Right]) };
        if self.has_gamepad() { keys } else { format!("Mouse or {keys}") }
    }

    /// Names the controls that drive forwards and backwards from a seat.
    pub fn throttle(&self) -> String {
        let keys = || format!("{} {}", self.of(Action::Forward), self.of(Action::Back));
        if self.has_gamepad() { "RT LT".to_owned() } else { keys() }
    }

    /// Names the control that works a lever or a button.
    pub fn switching(&self, is_seated: bool) -> String {
        if is_seated && self.has_gamepad() { "X".to_owned() } else { self.of(Action::Place) }
    }

    pub fn dropping(&self) -> String {
        format!("{} or {}", self.of(Action::Remove), self.of(Action::Jump))
    }

    /// Names the controls that step along the hotbar.
    pub fn scrolling(&self) -> String {
        let both = [Control::Previous, Control::Next].map(|control| self.of(control));
        let is_wheel = [Trigger::WheelUp, Trigger::WheelDown]
            .iter()
            .flat_map(|way| way.name())
            .all(|way| both.contains(&way));
        if is_wheel { "Wheel".to_owned() } else { both.join(", ") }
    }

    /// Names the controls that nudge a parked paste along the ground.
    pub fn nudging(&self) -> String {
        let keys = [ViewWay::Left, ViewWay::Right, ViewWay::Away, ViewWay::Nearer]
            .map(|way| self.of(Control::Nudge(way)));
        match keys.join(", ").as_str() {
            "Left, Right, Up, Down" => "Arrows".to_owned(),
            "Pad left, Pad right, Pad up, Pad down" => "Pad".to_owned(),
            keys => keys.to_owned(),
        }
    }

    /// Names the control that rewinds. A gamepad that has no button for it uses both bumpers.
    pub fn rewinding(&self) -> String {
        let has_button = self.settings.bindings.triggers(Control::Rewind, Device::Gamepad).count() > 0;
        if self.has_gamepad() && !has_button { "LB + RB".to_owned() } else { self.of(Control::Rewind) }
    }

    /// Lists the controls and what they do. Those that a new player needs come first.
    pub fn summary(&self) -> Vec<(String, &'static str)> {
        use Control::*;
        let row = |control: Control| (self.of(control), control.row().title);
        let later =
            [Action::Sprint.into(), Action::Sneak.into(), Pick, Pin, Delete, Undo, Redo, Select, Paste]
                .into_iter()
                .chain([
                    Blueprints, Tune, XRay, Slow, Pause, Step, Timeline, Console, Camera, Hud, Screenshot,
                    Clip, Figures, FullScreen,
                ]);
        [(self.walking(), "Walk")]
            .into_iter()
            .chain([Action::Jump, Action::Remove, Action::Place].map(|action| row(action.into())))
            .chain([
                (self.scrolling(), "Choose from the hotbar"),
                row(NextShape),
                row(Palette),
                row(Grab),
                row(Become),
                (self.rewinding(), Rewind.row().title),
            ])
            .chain([(self.of(Menu), "Menu, settings, all controls")])
            .chain(later.filter(|&control| self.is_at_hand(control)).map(row))
            .collect()
    }

    fn stick_or(&self, actions: &[Action]) -> String {
        let keys: Vec<String> = actions.iter().map(|&action| self.of(action)).collect();
        if self.has_gamepad() { "Left stick".to_owned() } else { keys.join(" ") }
    }
}
