//! Knows what is printed on the player's keys. Bindings go by a key's place, so that W A S D is one cluster on any
//! keyboard, and only their labels follow the layout.

use bevy::prelude::*;

use crate::client::settings::{Binding, Bindings, Control, Trigger, typing_keys};

/// The keys that type, each with its sign in lower case. It starts as a US keyboard.
#[derive(Resource)]
pub struct KeyboardLayout(Vec<(KeyCode, char)>);

impl Default for KeyboardLayout {
    fn default() -> Self {
        Self(typing_keys().filter_map(|(key, sign)| Some((key, sign.to_lowercase().parse().ok()?))).collect())
    }
}

impl KeyboardLayout {
    /// Reads the layout from X11, which is the only system that tells it. Elsewhere the layout is learnt from the
    /// keys that are pressed.
    #[cfg(target_os = "linux")]
    pub(super) fn ask_the_system(&mut self) {
        use x11rb::protocol::xproto::ConnectionExt;

        use crate::client::settings::TYPING_ROWS;

        /// X11's number for the first key of each of the rows.
        const FIRSTS: [u8; 5] = [10, 24, 38, 51, 94];
        let Ok((server, _)) = x11rb::connect(None) else { return };
        for ((_, keys), first) in TYPING_ROWS.into_iter().zip(FIRSTS) {
            let asked = server.get_keyboard_mapping(first, keys.len() as u8);
            let Some(row) = asked.ok().and_then(|asked| asked.reply().ok()) else { return };
            for (&key, &symbol) in
                keys.iter().zip(row.keysyms.iter().step_by(row.keysyms_per_keycode.max(1).into()))
            {
                // The first 256 symbols are Latin-1.
                u8::try_from(symbol).into_iter().for_each(|latin| self.learn(key, latin.into()));
            }
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn ask_the_system(&mut self) {}

    /// Records the sign that a key has typed. Signs of other alphabets are ignored, since such keyboards also show
    /// the Latin one. Digits stay where they are, since every keyboard shows them.
    pub(super) fn learn(&mut self, key: KeyCode, sign: char) {
        let sign =
            sign.to_lowercase().next().filter(|sign| ('!'..='\u{24f}').contains(sign) && !sign.is_control());
        let old = self.sign(key).filter(|old| !old.is_ascii_digit());
        let (Some(sign), Some(old)) = (sign.filter(|sign| !sign.is_ascii_digit()), old) else { return };
        // Layouts mostly differ by swaps, so the key that had the sign is likely to have the old one.
        for (other, had) in &mut self.0 {
            *had = if *other == key {
                sign
            } else if *had == sign {
                old
            } else {
                *had
            };
        }
    }

    fn sign(&self, key: KeyCode) -> Option<char> {
        self.0.iter().find(|&&(other, _)| other == key).map(|&(_, sign)| sign)
    }

    /// Gives the key that makes a Ctrl shortcut with a letter. That is normally the key that types the letter. Ctrl
    /// also sprints, so if that key is held in play, or there is none, the shortcut moves to the letter's key on a US
    /// keyboard, unless that one is held in play too.
    pub(super) fn shortcut_key(&self, letter: char, bindings: &Bindings) -> Option<KeyCode> {
        let own = self.0.iter().find(|&&(_, sign)| sign == letter).map(|&(key, _)| key);
        let usual =
            typing_keys().find(|(_, sign)| sign.starts_with(letter.to_ascii_uppercase())).map(|(key, _)| key);
        [own, usual].into_iter().flatten().min_by_key(|&key| holds(key, bindings).next().is_some())
    }

    /// The other controls that a binding gets in the way of.
    pub fn rivals(&self, binding: Binding, bindings: &Bindings) -> Vec<Control> {
        let mut rivals = bindings.rivals(binding);
        if let Some(Trigger::Shortcut { letter, .. }) = binding.trigger {
            rivals
                .extend(self.shortcut_key(letter, bindings).into_iter().flat_map(|key| holds(key, bindings)));
        }
        rivals
    }

    pub fn label(&self, trigger: Trigger, bindings: &Bindings) -> String {
        let capital = |sign: char| sign.to_uppercase().to_string().parse().unwrap_or(sign);
        let printed = match trigger {
            Trigger::Key(key) => self.sign(key).map(|sign| capital(sign).to_string()),
            Trigger::Shortcut { letter, shift } => {
                (self.shortcut_key(letter, bindings).and_then(|key| self.sign(key)))
                    .and_then(|sign| Trigger::Shortcut { letter: capital(sign), shift }.name())
            }
            _ => None,
        };
        printed.or_else(|| trigger.name()).unwrap_or_default()
    }
}

fn holds(key: KeyCode, bindings: &Bindings) -> impl Iterator<Item = Control> + use<> {
    bindings.controls(Trigger::Key(key)).into_iter().filter(|control| matches!(control, Control::Hold(_)))
}
