//! Reads the settings from the text of their file, and writes changes back into that text.

use std::sync::LazyLock;

use toml_edit::Value as Toml;

use super::bindings::{self, Control};
use super::document::{Assignment, SettingsDocument};
use super::trigger::{Device, Trigger};
use super::values::{Field, FieldValue, NumberRange, Settings};
use crate::script::{choose, quoted};

/// The name of the table that holds each device's bindings.
const TABLES: [(&str, Device); 2] = [("keys", Device::Keyboard), ("gamepad", Device::Gamepad)];

static FIELD_NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| Settings::default().fields().map(|field| field.name).collect());

/// What an assignment in the file sets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SettingKey {
    /// The field that has this name.
    Field(&'static str),
    /// A control's triggers on one device, with the name of that device's table.
    Binding(Control, &'static str, Device),
}

/// What is wrong with one line of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineFault {
    pub line: usize,
    pub problem: String,
}

/// Reads the settings in a text. A setting that is missing or wrong keeps its default.
pub fn read(text: &str) -> (Settings, Vec<LineFault>) {
    let (mut settings, mut faults) = (Settings::default(), Vec::new());
    let mut seen: Vec<(SettingKey, usize)> = Vec::new();
    for assignment in SettingsDocument::parse(text).assignments {
        let line = assignment.line;
        let key = match SettingKey::of(&assignment) {
            Ok(key) => key,
            Err(problem) => {
                faults.push(LineFault { line, problem });
                continue;
            }
        };
        let outcome =
            assignment.value.map_err(str::to_owned).and_then(|value| key.set(&value, &mut settings));
        let earlier = seen.iter().find(|&&(other, _)| other == key);
        let repeat = earlier.map(|(_, line)| format!("line {line} sets it too, and the later one counts"));
        if let Some(problem) = outcome.err().or(repeat) {
            faults.push(LineFault { line, problem: format!("{}: {problem}", key.name()) });
        }
        seen.push((key, line));
    }
    let is_set = |control, device| {
        seen.iter()
            .any(|&(key, _)| matches!(key, SettingKey::Binding(it, _, on) if (it, on) == (control, device)))
    };
    settings.bindings.yield_to_player(|control, device| !is_set(control, device));
    (settings, faults)
}

/// Writes into a text each setting that differs between `old` and `new`.
///
/// Only the bytes of those values change. Printing a `toml_edit` document would keep the comments too, but it would
/// lose CRLF line endings and any line that is not TOML.
pub fn amend(text: &str, old: &Settings, new: &Settings) -> String {
    let (mut text, before) = (text.to_owned(), as_toml(&read(text).0));
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    for ((key, value), _) in as_toml(new).into_iter().zip(as_toml(old)).filter(|(new, old)| new != old) {
        write_value(&mut text, key, &value, ending);
    }
    // The change may have altered what a control that the text leaves out would yield. That one is written down too.
    let after = as_toml(&read(&text).0);
    for (((key, value), before), after) in as_toml(new).into_iter().zip(before).zip(after) {
        if value == before.1 && value != after.1 {
            write_value(&mut text, key, &value, ending);
        }
    }
    text
}

/// Replaces the value of a key's last assignment, or adds an assignment if it has none.
fn write_value(text: &mut String, key: SettingKey, value: &str, ending: &str) {
    let document = SettingsDocument::parse(text);
    if let Some(assignment) = document.assignments.iter().rfind(|each| SettingKey::of(each) == Ok(key)) {
        return text.replace_range(assignment.span.clone(), value);
    }
    let line = format!("{} = {value}{ending}", key.name());
    let (at, addition) = match document.insertion_point(key.table()) {
        Some(at) => (at, line),
        None => (text.len(), format!("[{}]{ending}{line}", key.table().unwrap_or_default())),
    };
    let line_break = if at == 0 || text[..at].ends_with('\n') { "" } else { ending };
    text.insert_str(at, &format!("{line_break}{addition}"));
}

/// The text of a new file, with a comment on each setting.
pub fn template(settings: &Settings) -> String {
    let mut text = "# The settings of Squishbox. Changes apply as soon as this file is saved.\n".to_owned();
    for Field { name, meaning, value, .. } in settings.clone().fields() {
        text += &format!("\n# {meaning}.\n{name} = {}  # {}\n", toml(&value), expected(&value));
    }
    for (table, device) in TABLES {
        text += "\n";
        if device == Device::Keyboard {
            text += "# A key goes by its name on a US keyboard, and keeps its place on any other.\n";
        }
        text += &format!("[{table}]\n");
        for (key, value) in as_toml(settings).iter().filter(|(key, _)| key.table() == Some(table)) {
            text += &format!("{} = {value}\n", key.name());
        }
    }
    text
}

/// Every setting and binding, with its value written as TOML.
fn as_toml(settings: &Settings) -> Vec<(SettingKey, String)> {
    let mut all = Vec::new();
    for field in settings.clone().fields() {
        all.push((SettingKey::Field(field.name), toml(&field.value).to_string()));
    }
    for (table, device) in TABLES {
        for row in bindings::rows() {
            let spots = settings.bindings.spots(row.control, device);
            let mut names: Vec<String> =
                spots.map(|spot| spot.and_then(Trigger::name).unwrap_or_default()).collect();
            // An empty spot before a full one is kept, so that a key stays in its column of the menu.
            while names.pop_if(|name| name.is_empty()).is_some() {}
            all.push((SettingKey::Binding(row.control, table, device), Toml::from_iter(names).to_string()));
        }
    }
    all
}

impl SettingKey {
    /// Finds what an assignment sets. A field counts in any table, since one that the player adds at the end of the
    /// file lands under `[gamepad]`.
    fn of(Assignment { name, table, value, .. }: &Assignment) -> Result<Self, String> {
        let Some(name) = name else {
            return Err(format!("this is not a setting: {}", value.as_ref().err().unwrap_or(&"")));
        };
        let field = choose(name, "setting", FIELD_NAMES.iter().copied(), |name| name).map(Self::Field);
        let control = choose(name, "control", bindings::rows(), |row| row.name);
        match (field, table) {
            (Ok(field), _) => Ok(field),
            (Err(_), None) if control.is_ok() => Err(format!("{name} belongs under [keys] or [gamepad]")),
            (Err(problem), None) => Err(problem),
            (Err(_), Some(table)) => {
                let (table, device) = choose(table, "table", TABLES, |&(table, _)| table)?;
                Ok(Self::Binding(control?.control, table, device))
            }
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Field(name) => name,
            Self::Binding(control, ..) => control.row().name,
        }
    }

    fn table(self) -> Option<&'static str> {
        if let Self::Binding(_, table, _) = self { Some(table) } else { None }
    }

    fn set(self, given: &Toml, settings: &mut Settings) -> Result<(), String> {
        match self {
            Self::Field(name) => {
                let mut field =
                    settings.fields().find(|field| field.name == name).expect("the key names a field");
                assign(&mut field.value, given).ok_or_else(|| {
                    format!("it must be {}, not {}", expected(&field.value), quoted(&word(given)))
                })
            }
            Self::Binding(control, _, device) => {
                settings.bindings.bind(control, device, &triggers(given, device)?)
            }
        }
    }
}

/// Reads one trigger's name or a list of them. An empty name leaves its spot empty.
fn triggers(given: &Toml, device: Device) -> Result<Vec<Option<Trigger>>, String> {
    if given.as_str().is_some_and(|word| word.len() > 1 && word.starts_with(['[', '"', '\''])) {
        return Err("write it like \"W\" or [\"W\", \"Up\"], with every quote and bracket".to_owned());
    }
    let names = given.as_array().map_or(vec![word(given)], |names| names.iter().map(word).collect());
    names.iter().map(|name| (!name.is_empty()).then(|| Trigger::named(name, device)).transpose()).collect()
}

/// A value's text, whether or not it is in quotes.
fn word(value: &Toml) -> String {
    value.as_str().map_or_else(|| value.clone().decorated("", "").to_string(), |text| text.trim().to_owned())
}

/// Gives a field a value from the file, or returns none if the field does not take that value.
fn assign(value: &mut FieldValue, given: &Toml) -> Option<()> {
    let word = word(given).to_lowercase();
    let number = |NumberRange { range, unit }: &NumberRange| {
        let digits = word.trim_end_matches(unit).trim();
        let number = given.as_integer().map(|whole| whole as f64).or(digits.parse().ok())?;
        Some(number as u32).filter(|whole| f64::from(*whole) == number && range.contains(whole))
    };
    match value {
        FieldValue::Switch(on) => **on = word.parse().ok()?,
        FieldValue::Number(old, scale) => **old = number(scale)?,
        FieldValue::NumberOr(old, _, otherwise) if word == *otherwise => **old = None,
        FieldValue::NumberOr(old, scale, _) => **old = Some(number(scale)?),
        FieldValue::Choice(old) => old.choose(old.names().into_iter().find(|&name| name == word)?),
    }
    Some(())
}

fn toml(value: &FieldValue) -> Toml {
    match value {
        FieldValue::Switch(on) => (**on).into(),
        FieldValue::Number(number, _) => i64::from(**number).into(),
        FieldValue::NumberOr(number, _, otherwise) => {
            number.map_or((*otherwise).into(), |number| i64::from(number).into())
        }
        FieldValue::Choice(choice) => choice.name().into(),
    }
}

/// Says in words which values a field takes.
fn expected(value: &FieldValue) -> String {
    let span = |NumberRange { range, unit }: &NumberRange| {
        format!("a whole number from {} to {}{unit}", range.start(), range.end())
    };
    match value {
        FieldValue::Switch(_) => "true or false".to_owned(),
        FieldValue::Number(_, scale) => span(scale),
        FieldValue::NumberOr(_, scale, otherwise) => format!("\"{otherwise}\" or {}", span(scale)),
        FieldValue::Choice(choice) => format!("\"{}\"", choice.names().join("\" or \"")),
    }
}
