//! The state that says whether the world or a panel has the keyboard and the mouse.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

#[derive(States, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// The window has not had the keyboard yet. The cursor is taken when it does.
    Opening,
    /// Keys and mouse move the player, and the cursor is held.
    Playing,
    /// A script is playing. The cursor is free until a click.
    Watching,
    /// The pause menu is open.
    Paused,
    /// The list of worlds is open.
    Worlds,
    /// A world's file is being chosen, to add it to that list.
    ImportingWorld,
    /// The menu of settings is open.
    Settings,
    /// A box is selected, and its tools are shown.
    Building,
    /// The palette of blocks and toys is open.
    Palette,
    /// The list of blueprints is open.
    Blueprints,
    /// A model's file is being chosen, to add it to that list.
    Importing,
    /// The toy panel is open.
    Tuning,
    /// The panel of a belt, a fan or a dispenser is open.
    Adjusting,
    /// The panel of a joint or of its tool is open.
    TuningJoint,
    /// The timeline is open. Time stands still, and the camera can fly.
    Timeline,
    /// The console is open.
    Console,
}

impl Mode {
    /// Whether a menu is open, under which time stands still.
    pub fn is_menu(self) -> bool {
        matches!(self, Self::Paused | Self::Worlds | Self::ImportingWorld | Self::Settings)
    }

    /// Whether no panel is in the way of the world.
    pub fn is_in_world(self) -> bool {
        matches!(self, Self::Opening | Self::Playing | Self::Watching)
    }

    /// Whether a gamepad's sticks work a pointer. In the timeline they fly the camera.
    #[cfg(feature = "gamepad")]
    pub fn has_pad_pointer(self) -> bool {
        !self.is_in_world() && self != Self::Timeline
    }
}

/// A state that exists while any menu is open. Going from one menu to another does not enter it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InMenu;

impl ComputedStates for InMenu {
    type SourceStates = Mode;

    const ALLOW_SAME_STATE_TRANSITIONS: bool = false;

    fn compute(mode: Mode) -> Option<Self> {
        mode.is_menu().then_some(Self)
    }
}

/// Changes the mode. Bevy defers a transition, but a key must act in the mode that the key before it chose, even
/// within one frame. So [`Self::get`] answers with the pending mode if there is one.
#[derive(SystemParam)]
pub struct ModeSwitch<'w> {
    current: Res<'w, State<Mode>>,
    next: ResMut<'w, NextState<Mode>>,
}

impl ModeSwitch<'_> {
    pub fn get(&self) -> Mode {
        match *self.next {
            NextState::Pending(mode) | NextState::PendingIfNeq(mode) => mode,
            NextState::Unchanged => **self.current,
        }
    }

    /// A panel that is closed and opened again before the transition keeps its contents.
    pub fn set(&mut self, mode: Mode) {
        *self.next = NextState::PendingIfNeq(mode);
    }
}
