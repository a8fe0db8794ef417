//! From keys, buttons and sticks to what the player means by them, in the order that they happened.

mod effects;
mod held;
mod keyboard;
mod labels;
mod layout;
#[cfg(feature = "gamepad")]
mod pad;
#[cfg(test)]
mod tests;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use glam::DVec2;

pub use effects::SLOW_MOTION;
pub use held::Held;
pub use labels::Labels;
pub use layout::Layout;
#[cfg(feature = "gamepad")]
pub use pad::Pad;

use super::Phase;
use super::builder::Builder;
use super::mode::Mode;
use super::session::Session;
use super::settings::{Control, Device, Occasion, Settings, Trigger};
use crate::game::Command;
use crate::math::Look;

pub fn plugin(app: &mut App) {
    app.init_resource::<Held>()
        .init_resource::<Layout>()
        .init_resource::<Attention>()
        .add_systems(Update, (keyboard::read, finish).chain().in_set(Phase::Input));
    #[cfg(feature = "gamepad")]
    app.add_plugins(pad::plugin);
}

/// What the input and the panels have to tell each other.
#[derive(Resource, Default)]
pub struct Attention {
    /// The one that was used last.
    pub device: Device,
    /// Whether a text field has the keyboard.
    pub typing: bool,
    /// Which of the bindings is waiting for a key or a button.
    pub rebinding: Option<usize>,
}

/// All that input acts on.
#[derive(SystemParam)]
struct Desk<'w> {
    session: ResMut<'w, Session>,
    mode: ResMut<'w, Mode>,
    builder: ResMut<'w, Builder>,
    settings: ResMut<'w, Settings>,
    held: ResMut<'w, Held>,
    attention: ResMut<'w, Attention>,
}

impl Desk<'_> {
    /// `source` is the very key or button, by which its release will be known.
    fn press(&mut self, source: Trigger, trigger: Trigger) {
        if let Some(index) = self.attention.rebinding.take() {
            let binding = &mut self.settings.bindings.0[index];
            binding.trigger = Some(trigger).filter(|new| new.device() == binding.device).or(binding.trigger);
            return;
        }
        let (controls, now) = (self.settings.bindings.controls(trigger), self.occasion());
        let occasion =
            if controls.iter().any(|control| control.occasion() == now) { now } else { Occasion::Always };
        for control in controls.into_iter().filter(|control| control.occasion() == occasion) {
            match control {
                Control::Hold(action) => self.hold(source, action),
                _ => self.act(control),
            }
        }
    }

    fn release(&mut self, source: Trigger) {
        self.held.release(source);
        self.held.pass_to(&mut self.session.controls);
    }

    fn occasion(&self) -> Occasion {
        match *self.builder {
            _ if !self.mode.is_in_world() => Occasion::Always,
            _ if self.session.game.is_at_machine() => Occasion::AtMachine,
            Builder::Pasting { .. } => Occasion::Pasting,
            _ => Occasion::Always,
        }
    }

    /// To the right and down, degrees.
    fn turn(&mut self, by: DVec2) {
        let Look { yaw, pitch } = self.session.game.player().look();
        let down = if self.settings.invert_y { -by.y } else { by.y };
        self.session.order(Command::Look(Look { yaw: yaw + by.x, pitch: pitch - down }));
    }

    /// The window has lost the keyboard, or the gamepad is gone.
    fn interrupt(&mut self) {
        self.held.release_all();
        self.attention.rebinding = None;
        if *self.mode == Mode::Playing {
            *self.mode = Mode::Paused;
        }
    }
}

fn finish(mut desk: Desk) {
    desk.held.obey(&desk.settings);
    if desk.mode.is_in_world() {
        desk.held.pass_to(&mut desk.session.controls);
    } else {
        desk.held.release_all();
        desk.session.controls.release_all();
    }
}
