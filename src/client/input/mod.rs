//! Turns keys, buttons and sticks into what the player means by them, in the order that they happened.

mod builder;
mod effects;
mod held;
mod keyboard;
mod labels;
mod layout;
mod orbit;
#[cfg(feature = "gamepad")]
mod pad;
mod rewind;
#[cfg(test)]
mod tests;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use glam::DVec2;

pub use builder::Builder;
pub use effects::slow_toggle;
pub use held::HeldActions;
pub use labels::Labels;
pub use layout::KeyboardLayout;
#[cfg(feature = "gamepad")]
pub use pad::Pad;
pub use rewind::RewindInput;

use super::common::{FrameSet, Mode, ModeSwitch, Platform};
use super::running::{Driver, Moment, Switches};
use super::settings::{Control, Device, InputContext, Settings, Trigger};
use crate::game::Item;

pub fn plugin(app: &mut App) {
    app.init_resource::<HeldActions>()
        .init_resource::<KeyboardLayout>()
        .init_resource::<InputState>()
        .init_resource::<RewindInput>()
        .add_plugins(builder::plugin)
        .add_systems(
            PreUpdate,
            (keyboard::read, keyboard::push_at_edges, finish).chain().in_set(FrameSet::Input),
        );
    #[cfg(feature = "gamepad")]
    app.add_plugins(pad::plugin);
}

/// The state that the input and the panels share.
#[derive(Resource, Default)]
pub struct InputState {
    /// The device that was used last.
    pub device: Device,
    /// Whether a text field has the keyboard.
    pub typing: bool,
    /// Which of the bindings is waiting for a key or a button.
    pub rebinding: Option<usize>,
    /// The palette's item that is under the pointer. A slot's key puts it in that slot.
    pub pointed_item: Option<Item>,
    /// Whether such a key has just been taken from a text field, which must then not type it.
    pub took_key: bool,
}

/// Sends each press through the bindings to whatever it controls.
#[derive(SystemParam)]
struct Dispatcher<'w> {
    driver: Driver<'w>,
    mode: ModeSwitch<'w>,
    switches: ResMut<'w, Switches>,
    builder: ResMut<'w, Builder>,
    settings: ResMut<'w, Settings>,
    held: ResMut<'w, HeldActions>,
    rewind: ResMut<'w, RewindInput>,
    input_state: ResMut<'w, InputState>,
    platform: Res<'w, Platform>,
    moment: Res<'w, Moment>,
}

impl Dispatcher<'_> {
    /// Acts on a trigger, or binds it if a binding is waiting. `source` is the physical key or button, by which its
    /// release will be recognised.
    fn press(&mut self, source: Trigger, trigger: Trigger) {
        if let Some(index) = self.input_state.rebinding.take() {
            let binding = &mut self.settings.bindings.0[index];
            binding.trigger = Some(trigger).filter(|new| new.device() == binding.device).or(binding.trigger);
            return;
        }
        for control in self.controls(trigger) {
            match control {
                _ if self.driver.recorder.is_replaying() && control != Control::Menu => {}
                _ if self.steer_rewinding(source, control) || self.orbit(control) => {}
                Control::Hold(action) => self.hold(source, action),
                _ => self.act(control),
            }
        }
    }

    fn release(&mut self, source: Trigger) {
        self.rewind.release(source);
        self.held.release(source);
        self.held.pass_to(self.driver.input());
    }

    /// The controls that a trigger works now, which are those of the narrowest context that has any.
    fn controls(&self, trigger: Trigger) -> Vec<Control> {
        let mut controls = self.settings.bindings.controls(trigger);
        let is_used = |&&context: &&InputContext| controls.iter().any(|control| control.context() == context);
        let context = self.context().and_wider().iter().find(is_used);
        controls.retain(|control| Some(&control.context()) == context);
        controls
    }

    fn context(&self) -> InputContext {
        match *self.builder {
            _ if self.mode.get() == Mode::Timeline => InputContext::Timeline,
            _ if !self.mode.get().is_in_world() => InputContext::Always,
            _ if self.driver.game().is_at_machine() => InputContext::AtMachine,
            _ if self.builder.is_parked() => InputContext::Parked,
            Builder::Pasting { .. } => InputContext::Pasting,
            _ if self.can_restart_course() => InputContext::AtMachine,
            _ => InputContext::Always,
        }
    }

    /// A walker with a gamepad cannot, since the same button opens their palette.
    fn can_restart_course(&self) -> bool {
        let game = self.driver.game();
        game.course().is_some() && (game.ball().is_some() || self.input_state.device == Device::Keyboard)
    }

    /// Turns the view to the right and down, in degrees.
    fn turn(&mut self, by: DVec2) {
        let down = if self.settings.invert_y { -by.y } else { by.y };
        if self.mode.get() == Mode::Timeline {
            self.rewind.turn += DVec2::new(by.x, -down);
        } else {
            self.driver.turn(by.x, -down);
        }
    }

    /// Lets go of everything and pauses. This happens when the window loses the keyboard, or the gamepad is
    /// unplugged.
    fn interrupt(&mut self) {
        self.held.release_all();
        self.rewind.release_all();
        self.input_state.rebinding = None;
        if self.mode.get() == Mode::Playing {
            self.mode.set(Mode::Paused);
        }
    }
}

fn finish(mut dispatcher: Dispatcher) {
    dispatcher.pass_winding();
    dispatcher.end_stale_orbit();
    dispatcher.held.obey(&dispatcher.settings);
    if dispatcher.mode.get().is_in_world() {
        dispatcher.held.pass_to(dispatcher.driver.input());
    } else {
        dispatcher.held.release_all();
        dispatcher.driver.input().release_all();
    }
}
