//! Turns key presses and mouse movement, which come at any time, into the input of each tick.

use std::collections::VecDeque;

use glam::DVec2;

use crate::math::Look;
use crate::player::{Action, Actions, Input, Player, Stick};

/// Gathers presses, releases and turns of the view as they come. Each press reaches exactly one tick, however brief.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    held: Actions,
    stick: Stick,
    /// The presses for each coming tick. A second press of one action waits for the tick after the first.
    presses: VecDeque<Actions>,
    /// Where the view has turned to, until the game is told.
    look: Option<Look>,
    /// How far the view has gone round the machine in use to the right, in degrees.
    orbit: f64,
}

impl Controls {
    /// Notes that an action's key or button has gone down.
    pub fn press(&mut self, action: Action) {
        self.held = self.held | action.into();
        match self.presses.iter_mut().find(|presses| !presses.contains(action)) {
            Some(presses) => *presses = *presses | action.into(),
            None => self.presses.push_back(action.into()),
        }
    }

    /// Notes that an action's key or button has come up.
    pub fn release(&mut self, action: Action) {
        self.held = self.held - action.into();
    }

    /// Notes where the stick is.
    pub fn steer(&mut self, stick: Stick) {
        self.stick = stick;
    }

    /// Turns the view by some degrees to the right and up, as far as the player's head goes. A turn that is not
    /// finite is ignored.
    ///
    /// [`Self::look`] shows the turn at once, and the game learns of it in the next tick.
    pub fn turn(&mut self, player: &Player, right: f64, up: f64) {
        if right.is_finite() && up.is_finite() {
            let Look { yaw, pitch } = self.look(player);
            self.look = Some(player.nearest_look(Look { yaw: yaw + right, pitch: pitch + up }));
        }
    }

    /// The direction to draw the view in: the player's look, with any turn that the game has not yet been told of.
    pub fn look(&self, player: &Player) -> Look {
        self.look.unwrap_or(player.look())
    }

    /// Takes the look that the next tick would have had, if the view has turned.
    ///
    /// Before a command that comes between ticks, give this to the game as a [`Command::Look`](super::Command::Look),
    /// so that the command acts on what the player sees.
    pub fn take_look(&mut self) -> Option<Look> {
        self.look.take()
    }

    /// Forgets the presses that no tick has had yet.
    pub fn drop_presses(&mut self) {
        self.presses.clear();
    }

    /// Whether an action is down.
    pub fn is_held(&self, action: Action) -> bool {
        self.held.contains(action)
    }

    /// Lets go of everything, as when the window loses the keyboard.
    pub fn release_all(&mut self) {
        (self.held, self.stick) = Default::default();
    }

    /// Takes the input for the next tick.
    pub fn next_tick(&mut self) -> Input {
        let pressed = self.presses.pop_front().unwrap_or_default();
        let input = Input { held: self.held, pressed, stick: self.stick, look: self.take_look() };
        if self.orbit % 360.0 == 0.0 {
            return input;
        }
        // Keys steer only along a machine's own axes, so the game gets their push as that of the stick.
        let keys: Actions =
            [Action::Forward, Action::Back, Action::Left, Action::Right].into_iter().collect();
        let stick = Stick::new(self.relative_to_view(input.way()));
        Input { held: input.held - keys, pressed: pressed - keys, stick, ..input }
    }
}

/// The view can go round a machine. The game never learns of that, since steering is turned before it gets there.
impl Controls {
    /// How far the view has gone round to the right, in degrees.
    pub(crate) fn orbit(&self) -> f64 {
        self.orbit
    }

    pub(crate) fn set_orbit(&mut self, degrees: f64) {
        self.orbit = degrees;
    }

    /// Turns a push to the right and away, as the player sees those, into one to the machine's right and back.
    pub(crate) fn relative_to_view(&self, push: DVec2) -> DVec2 {
        DVec2::from_angle(self.orbit.to_radians()).rotate(push)
    }
}
