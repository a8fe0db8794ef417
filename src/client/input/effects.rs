//! What each control does. Nothing reaches the world while a panel is in the way.

use super::Desk;
use crate::client::builder::Builder;
use crate::client::mode::Mode;
use crate::client::settings::{Control, Trigger};
use crate::game::{Command, Form, Game, Slot};
use crate::player::Action;

/// Each step moves the toy in hand by this factor.
const REACH_STEP: f64 = 1.15;
/// Slow motion makes the toys' time this many times slower.
pub const SLOW_MOTION: u8 = 5;

impl Desk<'_> {
    pub(super) fn hold(&mut self, source: Trigger, action: Action) {
        match action {
            _ if !self.mode.is_in_world() => {}
            Action::Remove | Action::Place if self.builder.has_mouse() => {
                *self.mode = self.builder.click(action, &mut self.session)
            }
            _ => self.held.press(source, action, &self.settings, &mut self.session.controls),
        }
    }

    pub(super) fn act(&mut self, control: Control) {
        let (mode, session) = (*self.mode, &mut *self.session);
        let (in_world, on_foot) = (mode.is_in_world(), !session.game.is_at_machine());
        let building = in_world || mode == Mode::Building;
        match control {
            Control::Menu => self.go_back(),
            Control::Hud => session.display.bare ^= true,
            Control::Camera => session.display.third_person ^= true,
            Control::Figures => session.display.figures ^= true,
            Control::FullScreen => {
                self.settings.full_screen =
                    std::mem::take(&mut session.display.windowed) || !self.settings.full_screen
            }
            Control::XRay if in_world || mode == Mode::Tuning => session.display.xray ^= true,
            Control::Console if in_world => *self.mode = Mode::Console,
            Control::Palette if in_world && on_foot => *self.mode = Mode::Palette,
            Control::Tune if in_world && on_foot => *self.mode = Mode::Tuning,
            Control::Palette if mode == Mode::Palette => *self.mode = Mode::Playing,
            Control::Tune if mode == Mode::Tuning => *self.mode = Mode::Playing,
            Control::Undo if building => session.order(Command::Undo),
            Control::Redo if building => session.order(Command::Redo),
            Control::Turn | Control::Mirror => self.builder.act(control, session),
            Control::Select | Control::Paste if building && on_foot => {
                self.builder.act(control, session);
                if mode == Mode::Building && !matches!(*self.builder, Builder::Selected(_)) {
                    *self.mode = Mode::Playing;
                }
            }
            Control::Slot(number) if in_world || mode == Mode::Palette => {
                Slot::new(number).into_iter().for_each(|slot| session.order(Command::Slot(slot)))
            }
            Control::Previous if in_world || mode == Mode::Palette => self.scroll(-1),
            Control::Next if in_world || mode == Mode::Palette => self.scroll(1),
            _ if in_world => {
                command(control, &session.game).into_iter().for_each(|command| session.order(command))
            }
            _ => {}
        }
    }

    /// Out of whatever the player is in, or else into the menu.
    pub(super) fn go_back(&mut self) {
        if self.attention.rebinding.take().is_some() {
            return;
        }
        match *self.mode {
            Mode::Worlds | Mode::Settings => *self.mode = Mode::Paused,
            mode if !mode.is_in_world() => *self.mode = Mode::Playing,
            _ if self.session.game.is_at_machine() => self.session.order(Command::Leave),
            _ if self.builder.has_mouse() => *self.builder = Builder::Idle,
            _ => *self.mode = Mode::Paused,
        }
    }

    fn scroll(&mut self, steps: i32) {
        if let Some(grip) = self.session.game.grip() {
            self.session.order(Command::Reach(grip.distance * REACH_STEP.powi(-steps)));
        } else if !self.builder.scroll(steps) {
            let slot = self.session.game.hotbar().chosen().shifted(steps);
            self.session.order(Command::Slot(slot));
        }
    }
}

/// What a control does to the toys and the machines.
fn command(control: Control, game: &Game) -> Option<Command> {
    let clock = game.toy_clock();
    let sees_pin = || game.grip().is_none() && game.toy_in_view().is_some_and(|toy| game.is_pinned(toy.id()));
    Some(match control {
        Control::Slow => Command::Slow(if clock.slowdown == 1 { SLOW_MOTION } else { 1 }),
        Control::Pause => Command::Pause(!clock.paused),
        Control::Step => Command::Step(1),
        Control::Restart if game.fruit_box().is_none_or(|fruit_box| fruit_box.ending().is_some()) => {
            Command::Restart
        }
        _ if game.is_at_machine() => return None,
        Control::Become => Command::Become(game.form().other()),
        _ if game.form() == Form::Ball => return None,
        Control::Pick => Command::Pick,
        Control::Grab if game.grip().is_some() => Command::LetGo,
        Control::Grab => Command::Grab(None),
        Control::Pin if sees_pin() => Command::Unpin(None),
        Control::Pin => Command::Pin(None),
        Control::Delete => Command::Delete(None),
        _ => return None,
    })
}
