//! Which actions are going on: those with a key down, and those that have been toggled on.

use bevy::prelude::Resource;

use crate::client::settings::{Device, Latch, Settings, Trigger};
use crate::game::Controls;
use crate::player::{Action, Actions};

#[derive(Resource, Default)]
pub struct Held {
    down: Vec<(Trigger, Action, Latch)>,
    toggled: Actions,
    /// A gamepad's sprint goes on until the stick is let go, as its button is the stick itself.
    pub(super) cruising: bool,
}

fn latch(action: Action, settings: &Settings) -> Latch {
    match action {
        Action::Sprint => settings.sprint,
        Action::Sneak => settings.sneak,
        _ => Latch::Hold,
    }
}

impl Held {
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
            Latch::Toggle => self.flip(action),
            Latch::Hold => {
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

    /// What is toggled on stays so.
    pub(super) fn release_all(&mut self) {
        self.down.clear();
        self.cruising = false;
    }

    /// The Ctrl or the Shift that is down turns out to be part of a shortcut, and was not meant as a toggle.
    pub(super) fn take_back_toggles(&mut self) {
        let toggles: Vec<_> = self.down.extract_if(.., |&mut (.., latch)| latch == Latch::Toggle).collect();
        toggles.into_iter().for_each(|(_, action, _)| self.flip(action));
    }

    /// Ends what can no longer be toggled off.
    pub(super) fn obey(&mut self, settings: &Settings) {
        let lasts = |&action: &Action| self.is_toggled(action) && latch(action, settings) == Latch::Toggle;
        self.toggled = Action::all().filter(lasts).collect();
    }

    pub(super) fn pass_to(&self, controls: &mut Controls) {
        for action in Action::all() {
            let is_down = self.down.iter().any(|&(_, other, latch)| (other, latch) == (action, Latch::Hold));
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
