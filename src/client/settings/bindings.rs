//! Everything that the player can do with a key or a button, and which one does it.

use super::trigger::{Device, Trigger};
use crate::player::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Hold(Action),
    Pick,
    Palette,
    Previous,
    Next,
    /// From 1.
    Slot(u8),
    Grab,
    Pin,
    Delete,
    Become,
    Slow,
    Pause,
    Step,
    Tune,
    XRay,
    Restart,
    Select,
    Paste,
    Turn,
    Mirror,
    Undo,
    Redo,
    Menu,
    Console,
    Camera,
    Hud,
    Figures,
    FullScreen,
}

/// A control that acts only at some times may share its trigger with another, and then comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Always,
    AtMachine,
    Pasting,
}

pub struct Row {
    pub control: Control,
    /// In the file.
    pub name: &'static str,
    pub title: &'static str,
    /// The triggers that it starts with.
    usual: [&'static str; SPOTS],
}

/// Each control has two spots for keys and one for the gamepad.
const SPOTS: usize = 3;
const DEVICES: [Device; SPOTS] = [Device::Keyboard, Device::Keyboard, Device::Gamepad];

const fn row(control: Control, name: &'static str, title: &'static str, usual: [&'static str; SPOTS]) -> Row {
    Row { control, name, title, usual }
}

/// Under their headings.
#[rustfmt::skip]
pub const GROUPS: [(&str, &[Row]); 5] = {
    use Control::*;
    [
        ("Moving", &[
            row(Hold(Action::Forward), "forward", "Walk forward", ["W", "Up", ""]),
            row(Hold(Action::Left), "left", "Walk left", ["A", "Left", ""]),
            row(Hold(Action::Back), "back", "Walk back", ["S", "Down", ""]),
            row(Hold(Action::Right), "right", "Walk right", ["D", "Right", ""]),
            row(Hold(Action::Jump), "jump", "Jump, swim up; twice to fly", ["Space", "", "A"]),
            row(Hold(Action::Sprint), "sprint", "Sprint", ["Ctrl", "", "L3"]),
            row(Hold(Action::Sneak), "sneak", "Sneak, dive, sink in flight", ["Shift", "", "B"]),
            row(Become, "become", "Become a ball, or a walker", ["G", "", "Pad up"]),
        ]),
        ("Building", &[
            row(Hold(Action::Remove), "remove", "Remove a block, throw a toy", ["Left click", "", "RT"]),
            row(Hold(Action::Place), "place", "Place, toss, use a machine", ["Right click", "", "LT"]),
            row(Pick, "pick", "Pick what is in view", ["Middle click", "", "R3"]),
            row(Palette, "palette", "All blocks, toys and tools", ["E", "", "Y"]),
            row(Undo, "undo", "Undo", ["Ctrl+Z", "", "Pad left"]),
            row(Redo, "redo", "Redo", ["Ctrl+Y", "Ctrl+Shift+Z", ""]),
            row(Select, "select", "Select a box: fill, copy, export", ["B", "", ""]),
            row(Paste, "paste", "Paste what was copied", ["V", "", ""]),
            row(Turn, "turn", "Turn a paste", ["R", "", "X"]),
            row(Mirror, "mirror", "Mirror a paste", ["M", "", "Y"]),
        ]),
        ("Toys", &[
            row(Grab, "grab", "Grab a toy, or let go", ["F", "", "X"]),
            row(Pin, "pin", "Pin a toy, or unpin it", ["P", "", "Pad right"]),
            row(Delete, "delete", "Delete a toy", ["Delete", "Backspace", "Pad down"]),
            row(Tune, "tune", "Tune a jelly or a plush", ["C", "", ""]),
            row(XRay, "x_ray", "X-ray of soft toys", ["X", "", ""]),
            row(Slow, "slow", "Slow the toys", ["J", "", ""]),
            row(Pause, "pause", "Pause the toys", ["K", "", ""]),
            row(Step, "step", "Step the toys by a tick", ["L", "", ""]),
            row(Restart, "restart", "Restart or refill a machine", ["Enter", "", "Y"]),
        ]),
        ("Hotbar", &[
            row(Previous, "previous", "Previous slot; toy farther", ["Wheel up", "", "LB"]),
            row(Next, "next", "Next slot; toy nearer", ["Wheel down", "", "RB"]),
            row(Slot(1), "slot_1", "Slot 1", ["1", "", ""]),
            row(Slot(2), "slot_2", "Slot 2", ["2", "", ""]),
            row(Slot(3), "slot_3", "Slot 3", ["3", "", ""]),
            row(Slot(4), "slot_4", "Slot 4", ["4", "", ""]),
            row(Slot(5), "slot_5", "Slot 5", ["5", "", ""]),
            row(Slot(6), "slot_6", "Slot 6", ["6", "", ""]),
            row(Slot(7), "slot_7", "Slot 7", ["7", "", ""]),
            row(Slot(8), "slot_8", "Slot 8", ["8", "", ""]),
            row(Slot(9), "slot_9", "Slot 9", ["9", "", ""]),
        ]),
        ("Screen", &[
            row(Menu, "menu", "Menu, or back (always on Esc)", ["", "", "Start"]),
            row(Console, "console", "Console", ["T", "/", ""]),
            row(Camera, "camera", "See yourself from behind", ["F5", "", "Back"]),
            row(Hud, "hud", "Hide the interface", ["F1", "", ""]),
            row(Figures, "figures", "Show figures", ["F3", "", ""]),
            row(FullScreen, "toggle_full_screen", "Full screen", ["F11", "", ""]),
        ]),
    ]
};

pub fn rows() -> impl Iterator<Item = &'static Row> {
    GROUPS.into_iter().flat_map(|(_, rows)| rows)
}

impl From<Action> for Control {
    fn from(action: Action) -> Self {
        Self::Hold(action)
    }
}

impl Control {
    pub fn row(self) -> &'static Row {
        rows().find(|row| row.control == self).expect("every control has a row")
    }

    pub fn occasion(self) -> Occasion {
        match self {
            Self::Restart => Occasion::AtMachine,
            Self::Turn | Self::Mirror => Occasion::Pasting,
            _ => Occasion::Always,
        }
    }
}

/// One of a control's spots, and what is in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub control: Control,
    pub device: Device,
    pub trigger: Option<Trigger>,
}

/// In the order of [`rows`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings(pub Vec<Binding>);

impl Default for Bindings {
    fn default() -> Self {
        let spots = rows().flat_map(|row| {
            row.usual.into_iter().zip(DEVICES).map(|(name, device)| (row.control, name, device))
        });
        let trigger = |name: &str, device| {
            (!name.is_empty()).then(|| Trigger::named(name, device).expect("the table names real triggers"))
        };
        Self(
            spots
                .map(|(control, name, device)| Binding { control, device, trigger: trigger(name, device) })
                .collect(),
        )
    }
}

impl Bindings {
    /// What is in each of a control's spots.
    pub fn spots(&self, control: Control, device: Device) -> impl Iterator<Item = Option<Trigger>> {
        self.0
            .iter()
            .filter(move |spot| (spot.control, spot.device) == (control, device))
            .map(|spot| spot.trigger)
    }

    pub fn triggers(&self, control: Control, device: Device) -> impl Iterator<Item = Trigger> {
        self.spots(control, device).flatten()
    }

    /// Fails, changing nothing, if they are too many.
    pub fn bind(
        &mut self,
        control: Control,
        device: Device,
        triggers: &[Option<Trigger>],
    ) -> Result<(), String> {
        let spots: Vec<&mut Binding> =
            self.0.iter_mut().filter(|spot| (spot.control, spot.device) == (control, device)).collect();
        if triggers.len() > spots.len() {
            return Err(format!("it takes at most {}, not {}", spots.len(), triggers.len()));
        }
        spots
            .into_iter()
            .enumerate()
            .for_each(|(at, spot)| spot.trigger = triggers.get(at).copied().flatten());
        Ok(())
    }

    /// Each control that has a trigger, once.
    pub fn controls(&self, trigger: Trigger) -> Vec<Control> {
        let mut controls: Vec<Control> =
            self.0.iter().filter(|spot| spot.trigger == Some(trigger)).map(|spot| spot.control).collect();
        controls.dedup();
        controls
    }

    /// The other controls that act together with a binding's.
    pub fn rivals(&self, Binding { control, trigger, .. }: Binding) -> Vec<Control> {
        let mut rivals = trigger.map_or(Vec::new(), |trigger| self.controls(trigger));
        rivals.retain(|&other| other != control && other.occasion() == control.occasion());
        rivals
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_action_is_bound_and_the_usual_bindings_do_not_conflict() {
        let mut bindings = Bindings::default();
        assert!(
            Action::all()
                .all(|action| bindings.triggers(Control::Hold(action), Device::Keyboard).count() > 0)
        );
        assert!(bindings.0.iter().all(|&binding| bindings.rivals(binding).is_empty()));

        bindings
            .bind(Control::Grab, Device::Keyboard, &[Trigger::named("W", Device::Keyboard).ok()])
            .unwrap();
        assert_eq!(bindings.rivals(bindings.0[0]), [Control::Grab]);
    }
}
