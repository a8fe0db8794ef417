//! What each control does. Nothing reaches the world while a panel is in the way.

use super::{Builder, Dispatcher};
use crate::client::common::Mode;
use crate::client::settings::{Control, Trigger};
use crate::game::{Command, Form, FruitBox, Game, Hotbar, Item, Slot};
use crate::player::Action;

/// Each notch of the wheel multiplies the distance to the toy in hand by this.
const REACH_STEP: f64 = 1.15;
/// Each press turns or tips the prop in hand by this many degrees.
const TWIST: f64 = 45.0;
/// Slow motion makes the toys' time this many times slower.
const SLOW_MOTION: u8 = 5;

impl Dispatcher<'_> {
    pub(super) fn hold(&mut self, source: Trigger, action: Action) {
        match action {
            _ if !self.mode.get().is_in_world() => {}
            Action::Remove | Action::Place if self.builder.has_mouse() => {
                self.mode.set(self.builder.click(action, self.moment.eye, &mut self.driver))
            }
            _ => self.held.press(source, action, &self.settings, self.driver.input()),
        }
    }

    pub(super) fn act(&mut self, control: Control) {
        // Some controls act on what is in view.
        self.driver.commit_look();
        let (mode, driver) = (self.mode.get(), &mut self.driver);
        let (in_world, on_foot) = (mode.is_in_world(), !driver.game().is_at_machine());
        let building = in_world || mode == Mode::Building;
        match control {
            Control::Menu => self.go_back(),
            Control::Hud => self.switches.bare ^= true,
            Control::ThingsToTry if in_world => self.settings.things_to_try ^= true,
            Control::Screenshot => driver.recorder.ask_for_screenshot(),
            Control::Clip => driver.save_recent_clip(),
            Control::Camera if driver.game().seat().is_some() => self.switches.drivers_view ^= true,
            Control::Camera => self.switches.third_person ^= true,
            Control::Figures => self.switches.figures ^= true,
            Control::FullScreen => {
                self.settings.full_screen =
                    std::mem::take(&mut self.switches.windowed) || !self.settings.full_screen
            }
            Control::XRay if in_world || mode == Mode::Tuning => self.switches.xray ^= true,
            Control::Console if in_world => self.mode.set(Mode::Console),
            Control::Palette if building && on_foot => self.mode.set(Mode::Palette),
            Control::Blueprints if building && on_foot => self.mode.set(Mode::Blueprints),
            Control::Blueprints if mode == Mode::Blueprints => self.mode.set(Mode::Playing),
            Control::Tune if in_world && has_joint_to_tune(driver.game()) => self.mode.set(Mode::TuningJoint),
            Control::Tune if mode == Mode::TuningJoint => self.mode.set(Mode::Playing),
            Control::Tune if in_world && driver.game().block_to_adjust().is_some() => {
                self.mode.set(Mode::Adjusting)
            }
            Control::Tune if in_world && on_foot => self.mode.set(Mode::Tuning),
            Control::Palette if mode == Mode::Palette => self.mode.set(self.builder.mode_under_palette()),
            Control::Tune if matches!(mode, Mode::Tuning | Mode::Adjusting) => self.mode.set(Mode::Playing),
            Control::Undo if building => driver.order(Command::Undo),
            Control::Redo if building => driver.order(Command::Redo),
            Control::Turn | Control::Mirror | Control::Park | Control::Nudge(_) => {
                self.builder.act(control, self.moment.eye, driver)
            }
            Control::Grab if in_world && matches!(*self.builder, Builder::Pasting(_)) => {
                self.builder.act(control, self.moment.eye, driver)
            }
            Control::Select | Control::Paste if building && on_foot => {
                self.builder.act(control, self.moment.eye, driver);
                if mode == Mode::Building && !matches!(*self.builder, Builder::Selected(_)) {
                    self.mode.set(Mode::Playing);
                }
            }
            Control::Slot(number) if in_world || mode == Mode::Palette => {
                if let Some(slot) = Slot::new(number) {
                    let pointed_at = self.input_state.pointed_item.filter(|_| mode == Mode::Palette);
                    driver.order(pointed_at.map_or(Command::Slot(slot), |item| Command::Stock(slot, item)));
                }
            }
            Control::Previous if in_world || mode == Mode::Palette => self.scroll(-1),
            Control::Next if in_world || mode == Mode::Palette => self.scroll(1),
            _ if in_world => {
                if let Some(command) = command(control, driver.game()) {
                    driver.order(command);
                }
            }
            _ => {}
        }
    }

    /// Stops a long command or a clip, or leaves whatever the player is in, or else opens the menu.
    pub(super) fn go_back(&mut self) {
        if self.input_state.rebinding.take().is_some() {
            return;
        }
        match self.mode.get() {
            _ if self.driver.is_busy() => self.driver.stop_work(),
            _ if self.driver.recorder.is_replaying() => self.driver.end_clip(),
            mode if mode.is_in_world() && self.driver.recorder.rolling().is_some() => self.driver.end_clip(),
            Mode::Worlds | Mode::Settings | Mode::Timeline => self.mode.set(Mode::Paused),
            Mode::ImportingWorld => self.mode.set(Mode::Worlds),
            Mode::Importing => self.mode.set(Mode::Blueprints),
            Mode::Palette => self.mode.set(self.builder.mode_under_palette()),
            mode if !mode.is_in_world() => self.mode.set(Mode::Playing),
            _ if self.driver.rewinder().is_active() => self.mode.set(Mode::Paused),
            _ if self.driver.game().is_at_machine() => self.driver.order(Command::Leave),
            _ if self.builder.has_mouse() => *self.builder = Builder::Idle,
            _ => self.mode.set(Mode::Paused),
        }
    }

    fn scroll(&mut self, steps: i32) {
        if let Some(grip) = self.driver.game().grip() {
            self.driver.order(Command::Reach(grip.distance * REACH_STEP.powi(-steps)));
        } else if !self.builder.scroll(steps) {
            let slot = self.driver.game().hotbar().chosen().shifted(steps);
            self.driver.order(Command::Slot(slot));
        }
    }
}

/// Whether a joint is in view, or a tool that has settings is in hand.
fn has_joint_to_tune(game: &Game) -> bool {
    let has_tool = matches!(game.hotbar().held(), Item::Joint(tool) if !tool.kind().settings().is_empty());
    let sees_joint = || !game.is_joint_begun() && game.joint_in_view().is_some();
    game.has_free_hands() && (has_tool || sees_joint())
}

/// The command that turns slow motion on or off.
pub fn slow_toggle(game: &Game) -> Command {
    Command::Slow(if game.toy_clock().slowdown == 1 { SLOW_MOTION } else { 1 })
}

/// Gives the command for a control that acts on the player, the toys or the machines.
fn command(control: Control, game: &Game) -> Option<Command> {
    let clock = game.toy_clock();
    let sees_pin = || game.grip().is_none() && game.toy_in_view().is_some_and(|toy| game.is_pinned(toy.id()));
    let holds_prop = game.grip().is_some() && game.toy_at_hand().is_some_and(|toy| toy.model().is_some());
    Some(match control {
        Control::Slow => slow_toggle(game),
        Control::Pause => Command::Pause(!clock.paused),
        Control::Step => Command::Step(1),
        Control::Home => Command::Home,
        Control::Restart if game.fruit_box().is_none_or(FruitBox::has_nothing_to_lose) => Command::Restart,
        _ if game.is_at_machine() => return None,
        Control::Become => Command::Become(game.form().other()),
        _ if game.form() == Form::Ball => return None,
        Control::Pick => Command::Pick,
        Control::NextShape if holds_prop => Command::Twist(TWIST, 0.0),
        Control::PreviousShape if holds_prop => Command::Twist(0.0, TWIST),
        Control::NextShape => reshape(game.hotbar(), 1)?,
        Control::PreviousShape => reshape(game.hotbar(), -1)?,
        Control::Grab if game.grip().is_some() => Command::LetGo,
        Control::Grab => Command::Grab(None),
        Control::Pin if sees_pin() => Command::Unpin(None),
        Control::Pin => Command::Pin(None),
        Control::Delete => Command::Delete(None),
        _ => return None,
    })
}

/// Gives the command that changes the shape of the material in hand, if that takes shapes.
fn reshape(hotbar: &Hotbar, steps: i32) -> Option<Command> {
    let Item::Block(block) = hotbar.held() else { return None };
    Some(Command::Stock(hotbar.chosen(), Item::Block(block.next_shape(steps)?)))
}
