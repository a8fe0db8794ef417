//! The controls, which are all that the player can do with a key or a button, and the triggers that are bound to them.

use super::trigger::{Device, Trigger};
use crate::client::common::{Platform, ViewWay};
use crate::player::Action;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    Hold(Action),
    Pick,
    NextShape,
    PreviousShape,
    Palette,
    Previous,
    Next,
    /// Chooses a slot of the hotbar, counted from 1.
    Slot(u8),
    Grab,
    Pin,
    Delete,
    Become,
    Slow,
    Pause,
    Step,
    Rewind,
    Timeline,
    Earlier,
    Later,
    PlayOn,
    Tune,
    XRay,
    Restart,
    Select,
    Paste,
    Blueprints,
    Turn,
    Mirror,
    Park,
    Nudge(ViewWay),
    Home,
    Undo,
    Redo,
    Menu,
    Console,
    Camera,
    Hud,
    Figures,
    FullScreen,
    Screenshot,
    Clip,
    ThingsToTry,
}

/// When a control acts. One that acts only in a special context may share its trigger with another control, and wins
/// over it in that context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputContext {
    Always,
    AtMachine,
    Pasting,
    /// A paste is parked, which is a special case of pasting.
    Parked,
    Timeline,
}

impl InputContext {
    /// This context, and then each wider one that it is a special case of.
    pub fn and_wider(self) -> &'static [Self] {
        match self {
            Self::Always => &[Self::Always],
            Self::AtMachine => &[Self::AtMachine, Self::Always],
            Self::Pasting => &[Self::Pasting, Self::Always],
            Self::Parked => &[Self::Parked, Self::Pasting, Self::Always],
            Self::Timeline => &[Self::Timeline, Self::Always],
        }
    }
}

pub struct ControlInfo {
    pub control: Control,
    /// The control's name in the settings file.
    pub name: &'static str,
    pub title: &'static str,
    /// The names of its default triggers.
    usual: [&'static str; SPOTS],
    /// Whether it gives up a default trigger for which a settings file has another use.
    pub yields: bool,
}

/// Each control has two spots for keys and one for the gamepad.
const SPOTS: usize = 3;
const DEVICES: [Device; SPOTS] = [Device::Keyboard, Device::Keyboard, Device::Gamepad];

const fn row(
    control: Control,
    name: &'static str,
    title: &'static str,
    usual: [&'static str; SPOTS],
) -> ControlInfo {
    ControlInfo { control, name, title, usual, yields: false }
}

/// Marks a control that the first release lacked. A player may have had their own use for its key before it existed.
const fn yielding(row: ControlInfo) -> ControlInfo {
    ControlInfo { yields: true, ..row }
}

/// Every control, grouped under the headings of the menu.
#[rustfmt::skip]
pub const GROUPS: [(&str, &[ControlInfo]); 7] = {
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
            yielding(row(Home, "home", "Go home", ["Home", "", ""])),
        ]),
        ("Building", &[
            row(Hold(Action::Remove), "remove", "Remove a block, poke a toy", ["Left click", "", "RT"]),
            row(Hold(Action::Place), "place", "Place, toss, open, use", ["Right click", "", "LT"]),
            row(Pick, "pick", "Pick what is in view", ["Middle click", "", "R3"]),
            yielding(row(NextShape, "next_shape", "Change the block's shape", ["R", "", ""])),
            yielding(row(PreviousShape, "previous_shape", "Go back a shape", ["Q", "", ""])),
            row(Palette, "palette", "All blocks, toys and tools", ["E", "", "Y"]),
            row(Undo, "undo", "Undo", ["Ctrl+Z", "", "Pad left"]),
            row(Redo, "redo", "Redo", ["Ctrl+Y", "Ctrl+Shift+Z", ""]),
            row(Select, "select", "Select a box: fill, copy, export", ["B", "", ""]),
        ]),
        ("Pasting", &[
            yielding(row(Blueprints, "blueprints", "Blueprints", ["N", "", ""])),
            row(Paste, "paste", "Paste what was copied", ["V", "", ""]),
            row(Turn, "turn", "Turn a paste", ["R", "", "X"]),
            row(Mirror, "mirror", "Mirror a paste", ["M", "", "Y"]),
            yielding(row(Park, "park", "Park a paste, or pick it up", ["P", "Middle click", "R3"])),
            yielding(row(Nudge(ViewWay::Left), "nudge_left", "Nudge it left", ["Left", "Num 4", "Pad left"])),
            yielding(row(Nudge(ViewWay::Right), "nudge_right", "Nudge it right", ["Right", "Num 6", "Pad right"])),
            yielding(row(Nudge(ViewWay::Away), "nudge_away", "Nudge it away", ["Up", "Num 8", "Pad up"])),
            yielding(row(Nudge(ViewWay::Nearer), "nudge_nearer", "Nudge it nearer", ["Down", "Num 2", "Pad down"])),
            yielding(row(Nudge(ViewWay::Up), "nudge_up", "Nudge it up", ["Page Up", "Num 9", ""])),
            yielding(row(Nudge(ViewWay::Down), "nudge_down", "Nudge it down", ["Page Down", "Num 3", ""])),
        ]),
        ("Toys", &[
            row(Grab, "grab", "Grab a toy, or let go", ["F", "", "X"]),
            row(Pin, "pin", "Pin a toy, or unpin it", ["P", "", "Pad right"]),
            row(Delete, "delete", "Delete a toy", ["Delete", "Backspace", "Pad down"]),
            row(Tune, "tune", "Tune a toy, a build or a belt", ["C", "", ""]),
            row(XRay, "x_ray", "X-ray of soft toys", ["X", "", ""]),
            row(Slow, "slow", "Slow the toys", ["J", "", ""]),
            row(Pause, "pause", "Pause the toys", ["K", "", ""]),
            row(Step, "step", "Step paused toys on", ["L", "", ""]),
            row(Restart, "restart", "Restart a machine or a course", ["Enter", "", "Y"]),
        ]),
        ("Rewinding", &[
            yielding(row(Rewind, "rewind", "Rewind, while held", ["H", "", ""])),
            yielding(row(Timeline, "timeline", "The timeline", ["U", "", ""])),
            yielding(row(Earlier, "earlier", "Wind the timeline back", ["Left", "", "LT"])),
            yielding(row(Later, "later", "Wind it forward", ["Right", "", "RT"])),
            yielding(row(PlayOn, "play_on", "Play on from there", ["Enter", "", "A"])),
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
            yielding(row(ThingsToTry, "show_things_to_try", "Show or hide things to try", ["O", "", ""])),
            yielding(row(Screenshot, "screenshot", "Take a screenshot", ["F2", "", ""])),
            yielding(row(Clip, "clip", "Save a clip of the last 10 s", ["F6", "", ""])),
            row(Figures, "figures", "Show frame rate and position", ["F3", "", ""]),
            row(FullScreen, "toggle_full_screen", "Full screen", ["F11", "", ""]),
        ]),
    ]
};

/// The default first keys that differ on macOS. That system takes Ctrl+Space, which would be a sprinting jump, to
/// change the keyboard's language, and F11 to show the desktop. Ctrl+F also answers to Ctrl+Command+F, its usual
/// shortcut for full screen.
const MAC_KEYS: [(Control, &str); 2] =
    [(Control::Hold(Action::Sprint), "Tab"), (Control::FullScreen, "Ctrl+F")];

impl ControlInfo {
    fn usual_on(&self, platform: Platform) -> [&'static str; SPOTS] {
        let [first, second, pad] = self.usual;
        let own =
            MAC_KEYS.into_iter().find(|&(control, _)| platform == Platform::MacOs && control == self.control);
        [own.map_or(first, |(_, key)| key), second, pad]
    }
}

pub fn rows() -> impl Iterator<Item = &'static ControlInfo> {
    GROUPS.into_iter().flat_map(|(_, rows)| rows)
}

impl From<Action> for Control {
    fn from(action: Action) -> Self {
        Self::Hold(action)
    }
}

impl Control {
    pub fn row(self) -> &'static ControlInfo {
        rows().find(|row| row.control == self).expect("every control has a row")
    }

    pub fn context(self) -> InputContext {
        match self {
            Self::Restart => InputContext::AtMachine,
            Self::Turn | Self::Mirror | Self::Park => InputContext::Pasting,
            Self::Nudge(_) => InputContext::Parked,
            Self::Earlier | Self::Later | Self::PlayOn => InputContext::Timeline,
            _ => InputContext::Always,
        }
    }
}

/// One of a control's spots, with the trigger that is in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub control: Control,
    pub device: Device,
    pub trigger: Option<Trigger>,
}

/// The spots of every control, in the order of [`rows`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bindings(pub Vec<Binding>);

impl Default for Bindings {
    fn default() -> Self {
        Self::usual_on(Platform::default())
    }
}

impl Bindings {
    pub fn usual_on(platform: Platform) -> Self {
        let spots = rows().flat_map(|row| {
            row.usual_on(platform).into_iter().zip(DEVICES).map(|(name, device)| (row.control, name, device))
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

    /// The trigger in each of a control's spots for a device, or none for an empty spot.
    pub fn spots(&self, control: Control, device: Device) -> impl Iterator<Item = Option<Trigger>> {
        self.0
            .iter()
            .filter(move |spot| (spot.control, spot.device) == (control, device))
            .map(|spot| spot.trigger)
    }

    pub fn triggers(&self, control: Control, device: Device) -> impl Iterator<Item = Trigger> {
        self.spots(control, device).flatten()
    }

    /// Puts triggers in a control's spots, and empties the rest. If there are too many, it fails and changes nothing.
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

    /// Takes from each yielding control that `is_unset` the default triggers that the player has put to another use.
    pub fn yield_to_player(&mut self, is_unset: impl Fn(Control, Device) -> bool) {
        let changed = self.0.iter().zip(Self::default().0).filter(|(spot, usual)| *spot != usual);
        let taken: Vec<Trigger> = changed.filter_map(|(spot, _)| spot.trigger).collect();
        for spot in &mut self.0 {
            if spot.control.row().yields && is_unset(spot.control, spot.device) {
                spot.trigger.take_if(|trigger| taken.contains(trigger));
            }
        }
    }

    /// The controls that a trigger is bound to, each listed once.
    pub fn controls(&self, trigger: Trigger) -> Vec<Control> {
        let mut controls: Vec<Control> =
            self.0.iter().filter(|spot| spot.trigger == Some(trigger)).map(|spot| spot.control).collect();
        controls.dedup();
        controls
    }

    /// The other controls that have the same trigger in the same context, and so conflict with a binding.
    pub fn rivals(&self, Binding { control, trigger, .. }: Binding) -> Vec<Control> {
        let mut rivals = trigger.map_or(Vec::new(), |trigger| self.controls(trigger));
        rivals.retain(|&other| other != control && other.context() == control.context());
        rivals
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_action_is_bound_and_the_usual_bindings_do_not_conflict() {
        for bindings in Platform::ALL.map(Bindings::usual_on) {
            let is_bound = |action| bindings.triggers(Control::Hold(action), Device::Keyboard).count() > 0;
            assert!(Action::all().all(is_bound));
            assert!(bindings.0.iter().all(|&binding| bindings.rivals(binding).is_empty()));
        }

        let mut bindings = Bindings::default();
        bindings
            .bind(Control::Grab, Device::Keyboard, &[Trigger::named("W", Device::Keyboard).ok()])
            .unwrap();
        assert_eq!(bindings.rivals(bindings.0[0]), [Control::Grab]);
    }

    #[test]
    fn only_macos_goes_without_the_keys_that_it_takes_for_itself() {
        for platform in Platform::ALL {
            for key in ["Ctrl", "F11"] {
                let controls =
                    Bindings::usual_on(platform).controls(Trigger::named(key, Device::Keyboard).unwrap());
                assert_eq!(controls.is_empty(), platform == Platform::MacOs, "{key} on {platform:?}");
            }
        }
    }
}
