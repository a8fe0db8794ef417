//! What the player asks for during one tick.

use std::ops::{BitOr, Sub};

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::math::Look;

/// Something the player can hold down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Walks ahead.
    Forward,
    /// Walks backwards.
    Back,
    /// Steps to the left.
    Left,
    /// Steps to the right.
    Right,
    /// Jumps, or in flight rises.
    Jump,
    /// Moves faster.
    Sprint,
    /// Moves slowly and keeps to the ledge, or in flight sinks.
    Sneak,
    /// Places the held block, or tosses the held toy.
    Place,
    /// Removes the block in view, or pokes the toy.
    Remove,
}

impl Action {
    /// Every action.
    pub fn all() -> impl Iterator<Item = Self> {
        use Action::*;
        [Forward, Back, Left, Right, Jump, Sprint, Sneak, Place, Remove].into_iter()
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        match self {
            Self::Forward => "forward",
            Self::Back => "back",
            Self::Left => "left",
            Self::Right => "right",
            Self::Jump => "jump",
            Self::Sprint => "sprint",
            Self::Sneak => "sneak",
            Self::Place => "place",
            Self::Remove => "remove",
        }
    }
}

/// A set of actions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Actions(u32);

impl Actions {
    /// Whether the action is in the set.
    pub fn contains(self, action: Action) -> bool {
        self.0 & Self::from(action).0 != 0
    }
}

impl From<Action> for Actions {
    fn from(action: Action) -> Self {
        Self(1 << action as u32)
    }
}

impl FromIterator<Action> for Actions {
    fn from_iter<I: IntoIterator<Item = Action>>(actions: I) -> Self {
        actions.into_iter().fold(Self::default(), |set, action| set | action.into())
    }
}

impl BitOr for Actions {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Actions {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

/// How far a gamepad's stick is pushed, in whole steps so that input can be compared and recorded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stick([i8; 2]);

impl Stick {
    const STEPS: f64 = i8::MAX as f64;

    /// Makes a stick from its push to the right and forward. A push longer than 1 is shortened to 1.
    pub fn new(push: DVec2) -> Self {
        Self((push.clamp_length_max(1.0) * Self::STEPS).round().as_i8vec2().to_array())
    }

    /// The push to the right and forward, of length 1 at most.
    pub fn push(self) -> DVec2 {
        (DVec2::from(self.0.map(f64::from)) / Self::STEPS).clamp_length_max(1.0)
    }
}

/// The state of the controls during one tick.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Input {
    /// The actions that are down.
    pub held: Actions,
    /// The actions that went down since the tick before. Each counts as down even if it has come up again.
    pub pressed: Actions,
    /// The stick steers while no action does, at a share of the full speed.
    pub stick: Stick,
    /// Where the player looks from the start of this tick. With `None` they look where they did.
    pub look: Option<Look>,
}

/// Looks are compared by their bits, so that every input equals itself.
impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        let bits = |&Self { held, pressed, stick, look }: &Self| {
            let look = look.map(|look| [look.yaw.to_bits(), look.pitch.to_bits()]);
            (held, pressed, stick, look)
        };
        bits(self) == bits(other)
    }
}

impl Eq for Input {}

impl Input {
    pub(crate) fn is_down(&self, action: Action) -> bool {
        (self.held | self.pressed).contains(action)
    }

    /// The way that the keys or the stick steer, to the right and forward. Its length is 1 at most.
    pub(crate) fn way(&self) -> DVec2 {
        let keys =
            DVec2::new(self.axis(Action::Right, Action::Left), self.axis(Action::Forward, Action::Back));
        keys.normalize_or(self.stick.push())
    }

    /// Returns 1 or −1 if just one of two opposite actions is down, and otherwise 0.
    pub(crate) fn axis(&self, positive: Action, negative: Action) -> f64 {
        f64::from(i8::from(self.is_down(positive)) - i8::from(self.is_down(negative)))
    }
}
