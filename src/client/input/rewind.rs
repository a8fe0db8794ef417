//! The controls that rewind, wind the timeline and fly its camera. They act for as long as they are held.

use bevy::prelude::*;
use glam::{DVec2, DVec3};

use super::Dispatcher;
use crate::client::common::Mode;
use crate::client::settings::{Control, Trigger};
use crate::player::Action;

#[derive(Resource, Default)]
pub struct RewindInput {
    down: Vec<(Trigger, Control)>,
    /// Whether both bumpers of a gamepad are down, which rewinds.
    pub(super) is_chord_down: bool,
    /// How a gamepad's stick pushes the timeline's camera, to the right and forward.
    pub(super) stick: DVec2,
    /// How far that camera is yet to be turned, to the right and up, degrees.
    pub turn: DVec2,
}

impl RewindInput {
    /// How the timeline's camera is pushed: to the right, up and forward.
    pub fn push(&self) -> DVec3 {
        let way = |more: Action, less: Action| f64::from(self.way(more.into(), less.into()));
        let across = DVec2::new(way(Action::Right, Action::Left), way(Action::Forward, Action::Back));
        let across = (across + self.stick).clamp_length_max(1.0);
        DVec3::new(across.x, way(Action::Jump, Action::Sneak), across.y)
    }

    pub fn is_sprinting(&self) -> bool {
        self.is_down(Action::Sprint.into())
    }

    pub(super) fn release(&mut self, source: Trigger) {
        self.down.retain(|&(other, _)| other != source);
    }

    pub(super) fn release_all(&mut self) {
        *self = Self::default();
    }

    fn rewinds(&self) -> bool {
        self.is_down(Control::Rewind) || self.is_chord_down
    }

    fn is_down(&self, control: Control) -> bool {
        self.down.iter().any(|&(_, other)| other == control)
    }

    fn way(&self, more: Control, less: Control) -> i8 {
        i8::from(self.is_down(more)) - i8::from(self.is_down(less))
    }
}

impl Dispatcher<'_> {
    /// Acts on a control if it is for rewinding, and says whether it is dealt with. While a past moment is on show,
    /// that goes for every control that would change the game.
    pub(super) fn steer_rewinding(&mut self, source: Trigger, control: Control) -> bool {
        let (mode, rewinder) = (self.mode.get(), self.driver.rewinder());
        let in_timeline = mode == Mode::Timeline;
        match control {
            Control::Rewind | Control::Earlier | Control::Later => self.rewind.down.push((source, control)),
            Control::Hold(_) if in_timeline => self.rewind.down.push((source, control)),
            Control::Previous if in_timeline => rewinder.seek(rewinder.cursor() + 1.0),
            Control::Next if in_timeline => rewinder.seek(rewinder.cursor() - 1.0),
            Control::Timeline if in_timeline => self.mode.set(Mode::Playing),
            Control::Timeline if mode.is_in_world() || mode == Mode::Paused => self.mode.set(Mode::Timeline),
            Control::PlayOn => {
                self.driver.play_on_from_here();
                self.mode.set(Mode::Playing);
            }
            Control::XRay if in_timeline => self.switches.xray ^= true,
            // A key that goes down while the player rewinds is then down when play goes on.
            Control::Hold(_) if !self.builder.has_mouse() => return false,
            Control::Menu | Control::Hud | Control::Camera | Control::Figures | Control::FullScreen => {
                return false;
            }
            Control::Screenshot | Control::Clip => return false,
            _ => return in_timeline || (rewinder.is_active() && self.rewind.rewinds()),
        }
        true
    }

    /// Tells the rewinder which way the controls wind.
    pub(super) fn pass_winding(&mut self) {
        let (mode, input) = (self.mode.get(), &mut *self.rewind);
        if mode != Mode::Timeline {
            input.down.retain(|&(_, control)| control == Control::Rewind && mode.is_in_world());
        }
        self.driver.rewinder().winding =
            if input.rewinds() { -1 } else { input.way(Control::Later, Control::Earlier) };
    }
}
