//! Tracks the actions that are going on, because a key is down or because they have been toggled on.

use bevy::prelude::Resource;

use crate::client::settings::{Device, HoldMode, Settings, Trigger};
use crate::game::Controls;
use crate::player::{Action, Actions};

#[derive(Resource, Default)]
pub struct HeldActions {
    down: Vec<(Trigger, Action, HoldMode)>,
    toggled: Actions,
    /// Whether a gamepad's sprint is going on. It lasts until the stick is let go, as its button is the stick itself.
    pub(super) cruising: bool,
}

fn latch(action: Action, settings: &Settings) -> HoldMode {
    match action {
        Action::Sprint => settings.sprint,
        Action::Sneak => settings.sneak,
        _ => HoldMode::Hold,
    }
}

impl HeldActions {
    pub fn is_toggled(&self, action: Action) -> bool {
        self.toggled.contains(action)
    }

    pub(super) fn press(
        &mut self,
        source: Trigger,
        action: Action,
        settings: &Settings,
        controls: &mut Controls,
    ) {
        let latch = latch(action, settings);
        self.down.push((source, action, latch));
        match latch {
            HoldMode::Toggle => self.flip(action),
            HoldMode::Hold => {
                controls.press(action);
                self.cruising |= action == Action::Sprint && source.device() == Device::Gamepad;
            }
        }
    }

    pub(super) fn release(&mut self, source: Trigger) {
        self.down.retain(|&(other, ..)| other != source);
    }

    #[cfg(feature = "gamepad")]
    pub(super) fn release_device(&mut self, device: Device) {
        self.down.retain(|&(source, ..)| source.device() != device);
    }

    /// Lets go of every key and button. An action that is toggled on stays on.
    pub(super) fn release_all(&mut self) {
        self.down.clear();
        self.cruising = false;
    }

    /// Undoes the toggles of keys that are still down. A Ctrl or a Shift that turns out to be part of a shortcut was
    /// not meant as a toggle.
    pub(super) fn take_back_toggles(&mut self) {
        let toggles: Vec<_> =
            self.down.extract_if(.., |&mut (.., latch)| latch == HoldMode::Toggle).collect();
        toggles.into_iter().for_each(|(_, action, _)| self.flip(action));
    }

    /// Ends any toggled action that the settings no longer make a toggle, since no key could end it.
    pub(super) fn obey(&mut self, settings: &Settings) {
        let lasts = |&action: &Action| self.is_toggled(action) && latch(action, settings) == HoldMode::Toggle;
        self.toggled = Action::all().filter(lasts).collect();
    }

    pub(super) fn pass_to(&self, controls: &mut Controls) {
        for action in Action::all() {
            let is_down =
                self.down.iter().any(|&(_, other, latch)| (other, latch) == (action, HoldMode::Hold));
            match is_down || self.is_toggled(action) || (action == Action::Sprint && self.cruising) {
                true if !controls.is_held(action) => controls.press(action),
                true => {}
                false => controls.release(action),
            }
        }
    }

    fn flip(&mut self, action: Action) {
        self.toggled =
            if self.is_toggled(action) { self.toggled - action.into() } else { self.toggled | action.into() };
    }
}
