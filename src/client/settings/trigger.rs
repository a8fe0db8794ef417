//! The keys and buttons that a control can be bound to, and their names in the settings file.

use bevy::prelude::*;

use crate::script::choose;

/// A key, a button or a turn of the wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// A key, known by its place on the keyboard. The left Shift, Ctrl and Alt and the main Enter also stand for their
    /// twins.
    Key(KeyCode),
    /// Ctrl or Command together with the key that types a letter, wherever that key is. The letter is in lower case.
    Shortcut {
        letter: char,
        shift: bool,
    },
    Mouse(MouseButton),
    WheelUp,
    WheelDown,
    Pad(PadButton),
}

/// A button of a gamepad, named as on an Xbox pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    A,
    B,
    X,
    Y,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
    Up,
    Down,
    Left,
    Right,
    Back,
    Start,
}

/// The keys that type a character, with what they type on a US keyboard. There are four rows, and then one key that US
/// keyboards lack.
#[rustfmt::skip]
pub const TYPING_ROWS: [(&str, &[KeyCode]); 5] = {
    use KeyCode::*;
    [
        ("1234567890-=", &[Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Minus, Equal]),
        ("QWERTYUIOP[]", &[KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP, BracketLeft, BracketRight]),
        ("ASDFGHJKL;'`", &[KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote, Backquote]),
        ("\\ZXCVBNM,./", &[Backslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period, Slash]),
        ("<", &[IntlBackslash]),
    ]
};

#[rustfmt::skip]
const OTHER_KEYS: [(KeyCode, &str); 48] = {
    use KeyCode::*;
    [
        (Space, "Space"), (Enter, "Enter"), (Tab, "Tab"), (Backspace, "Backspace"), (CapsLock, "Caps Lock"),
        (ShiftLeft, "Shift"), (ControlLeft, "Ctrl"), (AltLeft, "Alt"), (ContextMenu, "Menu"), (Pause, "Pause"),
        (ArrowUp, "Up"), (ArrowDown, "Down"), (ArrowLeft, "Left"), (ArrowRight, "Right"),
        (Insert, "Insert"), (Delete, "Delete"), (Home, "Home"), (End, "End"), (PageUp, "Page Up"), (PageDown, "Page Down"),
        (F1, "F1"), (F2, "F2"), (F3, "F3"), (F4, "F4"), (F5, "F5"), (F6, "F6"),
        (F7, "F7"), (F8, "F8"), (F9, "F9"), (F10, "F10"), (F11, "F11"), (F12, "F12"), (ScrollLock, "Scroll Lock"),
        (Numpad0, "Num 0"), (Numpad1, "Num 1"), (Numpad2, "Num 2"), (Numpad3, "Num 3"), (Numpad4, "Num 4"),
        (Numpad5, "Num 5"), (Numpad6, "Num 6"), (Numpad7, "Num 7"), (Numpad8, "Num 8"), (Numpad9, "Num 9"),
        (NumpadAdd, "Num +"), (NumpadSubtract, "Num -"), (NumpadMultiply, "Num *"), (NumpadDivide, "Num /"),
        (NumpadDecimal, "Num ."),
    ]
};

const MOUSE: [(Trigger, &str); 7] = [
    (Trigger::Mouse(MouseButton::Left), "Left click"),
    (Trigger::Mouse(MouseButton::Right), "Right click"),
    (Trigger::Mouse(MouseButton::Middle), "Middle click"),
    (Trigger::Mouse(MouseButton::Back), "Mouse back"),
    (Trigger::Mouse(MouseButton::Forward), "Mouse forward"),
    (Trigger::WheelUp, "Wheel up"),
    (Trigger::WheelDown, "Wheel down"),
];

#[rustfmt::skip]
const PAD: [(PadButton, &str); 16] = {
    use PadButton::*;
    [
        (A, "A"), (B, "B"), (X, "X"), (Y, "Y"), (LeftBumper, "LB"), (RightBumper, "RB"), (LeftTrigger, "LT"),
        (RightTrigger, "RT"), (LeftStick, "L3"), (RightStick, "R3"), (Up, "Pad up"), (Down, "Pad down"),
        (Left, "Pad left"), (Right, "Pad right"), (Back, "Back"), (Start, "Start"),
    ]
};

/// What the player plays with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Device {
    /// The keyboard and the mouse.
    #[default]
    Keyboard,
    Gamepad,
}

impl Trigger {
    /// The trigger of a key, if it can be bound. Esc cannot be, since it always leads back.
    pub fn of_key(key: KeyCode) -> Option<Self> {
        let key = Self::Key(match key {
            KeyCode::ShiftRight => KeyCode::ShiftLeft,
            KeyCode::ControlRight => KeyCode::ControlLeft,
            KeyCode::AltRight => KeyCode::AltLeft,
            KeyCode::NumpadEnter => KeyCode::Enter,
            key => key,
        });
        Some(key).filter(|key| key.name().is_some())
    }

    pub fn device(self) -> Device {
        if matches!(self, Self::Pad(_)) { Device::Gamepad } else { Device::Keyboard }
    }

    /// The trigger's name in the file, or none for a key or a button that cannot be bound.
    pub fn name(self) -> Option<String> {
        match self {
            Self::Shortcut { letter, shift } => {
                Some(format!("Ctrl+{}{}", if shift { "Shift+" } else { "" }, letter.to_ascii_uppercase()))
            }
            _ => Self::plain(self.device())
                .find(|&(trigger, _)| trigger == self)
                .map(|(_, name)| name.to_owned()),
        }
    }

    /// Finds a trigger by its name, which may be in any letter case and may lack its spaces.
    pub fn named(name: &str, device: Device) -> Result<Self, String> {
        let squeezed = |name: &str| name.replace(' ', "").to_lowercase();
        let wanted = squeezed(name);
        let shortcuts =
            ('a'..='z').flat_map(|letter| [false, true].map(|shift| Self::Shortcut { letter, shift }));
        let mut all = Self::plain(device).map(|(trigger, _)| trigger).chain(shortcuts);
        match all.find(|trigger| {
            trigger.device() == device && trigger.name().is_some_and(|name| squeezed(&name) == wanted)
        }) {
            Some(trigger) => Ok(trigger),
            None if matches!(&*wanted, "esc" | "escape") => {
                Err("Esc always leads back, and cannot be bound".to_owned())
            }
            None => choose(name, "key or button", Self::plain(device), |&(_, name)| name)
                .map(|(trigger, _)| trigger),
        }
    }

    fn plain(device: Device) -> impl Iterator<Item = (Self, &'static str)> {
        let keys = typing_keys().chain(OTHER_KEYS).map(|(key, name)| (Self::Key(key), name));
        let pad = PAD.map(|(button, name)| (Self::Pad(button), name));
        keys.chain(MOUSE).chain(pad).filter(move |(trigger, _)| trigger.device() == device)
    }
}

/// The keys that type a character, each with what it types on a US keyboard.
pub fn typing_keys() -> impl Iterator<Item = (KeyCode, &'static str)> {
    TYPING_ROWS
        .into_iter()
        .flat_map(|(signs, keys)| keys.iter().enumerate().map(|(at, &key)| (key, &signs[at..=at])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_trigger_is_found_by_its_own_name() {
        let redo = Trigger::Shortcut { letter: 'z', shift: true };
        for (trigger, _) in
            Trigger::plain(Device::Keyboard).chain(Trigger::plain(Device::Gamepad)).chain([(redo, "")])
        {
            assert_eq!(Trigger::named(&trigger.name().unwrap(), trigger.device()), Ok(trigger));
        }
        assert_eq!(Trigger::named("ctrl + shift + z", Device::Keyboard), Ok(redo));
        assert_eq!(Trigger::named("pageup", Device::Keyboard), Ok(Trigger::Key(KeyCode::PageUp)));
    }
}
