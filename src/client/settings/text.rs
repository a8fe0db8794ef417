//! The settings as TOML: reading them, and writing what has changed into the text that is there.

use toml_edit::Value as Toml;

use super::bindings::{self, Control};
use super::document::{Outline, Statement};
use super::trigger::{Device, Trigger};
use super::values::{Field, Scale, Settings, Value};
use crate::script::{choose, quoted};

/// The tables of bindings.
const TABLES: [(&str, Device); 2] = [("keys", Device::Keyboard), ("gamepad", Device::Gamepad)];

/// What a statement sets.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Field(&'static str),
    Binding(Control, &'static str, Device),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub line: usize,
    pub problem: String,
}

/// Whatever is missing or wrong is left at its default.
pub fn read(text: &str) -> (Settings, Vec<Fault>) {
    let (mut settings, mut faults, mut seen) =
        (Settings::default(), Vec::new(), Vec::<(Subject, usize)>::new());
    for statement in Outline::of(text).statements {
        let line = statement.line;
        let outcome = subject(&statement, &mut settings).and_then(|subject| {
            let set = statement.value.and_then(|value| subject.set(&value, &mut settings));
            let before = seen.iter().find(|&&(other, _)| other == subject).map(|&(_, line)| line);
            seen.push((subject, line));
            let twice = before.map(|before| format!("line {before} sets it too, and the later one counts"));
            set.err().or(twice).map_or(Ok(()), |problem| Err(format!("{}: {problem}", subject.name())))
        });
        faults.extend(outcome.err().map(|problem| Fault { line, problem }));
    }
    (settings, faults)
}

/// The text with each setting that differs between `old` and `new` set as in `new`.
pub fn amend(text: &str, old: &Settings, new: &Settings) -> String {
    let (mut text, mut scratch) = (text.to_owned(), old.clone());
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    for ((changed, value), _) in written(new).into_iter().zip(written(old)).filter(|(new, old)| new != old) {
        let outline = Outline::of(&text);
        if let Some(statement) =
            outline.statements.iter().rfind(|it| subject(it, &mut scratch) == Ok(changed))
        {
            text.replace_range(statement.span.clone(), &value);
            continue;
        }
        let statement = format!("{} = {value}{ending}", changed.name());
        let (at, addition) = match outline.room_in(changed.table()) {
            Some(at) => (at, statement),
            None => (text.len(), format!("[{}]{ending}{statement}", changed.table().unwrap_or_default())),
        };
        let break_first = if at == 0 || text[..at].ends_with('\n') { "" } else { ending };
        text.insert_str(at, &format!("{break_first}{addition}"));
    }
    text
}

/// A whole file, with a comment on each setting.
pub fn template(settings: &Settings) -> String {
    let mut text = "# The settings of Squishbox. Changes apply as soon as this file is saved.\n".to_owned();
    for Field { name, meaning, value, .. } in settings.clone().fields() {
        text += &format!("\n# {meaning}.\n{name} = {}  # {}\n", toml(&value), expected(&value));
    }
    for (table, _) in TABLES {
        text += &format!("\n[{table}]\n");
        for (subject, value) in written(settings).iter().filter(|(subject, _)| subject.table() == Some(table))
        {
            text += &format!("{} = {value}\n", subject.name());
        }
    }
    text.replace(
        "[keys]",
        "# A key goes by its name on a US keyboard, and keeps its place on any other.\n[keys]",
    )
}

/// Every setting, with its value as TOML.
fn written(settings: &Settings) -> Vec<(Subject, String)> {
    let mut all: Vec<(Subject, String)> = settings
        .clone()
        .fields()
        .map(|field| (Subject::Field(field.name), toml(&field.value).to_string()))
        .collect();
    for (table, device) in TABLES {
        all.extend(bindings::rows().map(|row| {
            // An empty spot before a full one is written, so that a key stays in its column of the menu.
            let spots = settings.bindings.spots(row.control, device);
            let mut names: Vec<String> =
                spots.map(|spot| spot.and_then(Trigger::name).unwrap_or_default()).collect();
            while names.pop_if(|name| name.is_empty()).is_some() {}
            (Subject::Binding(row.control, table, device), Toml::from_iter(names).to_string())
        }));
    }
    all
}

/// A setting that has been added at the end of the file, and so under a table, counts all the same.
fn subject(statement: &Statement, settings: &mut Settings) -> Result<Subject, String> {
    let Some((name, tables)) = statement.path.split_last() else {
        return Err(format!(
            "this is not a setting: {}",
            statement.value.as_ref().err().map_or("", String::as_str)
        ));
    };
    let field = choose(name, "setting", settings.fields(), |field| field.name)
        .map(|field| Subject::Field(field.name));
    let control = choose(name, "control", bindings::rows(), |row| row.name);
    match (field, tables.last()) {
        (Ok(field), _) => Ok(field),
        (Err(_), None) if control.is_ok() => Err(format!("{name} belongs under [keys] or [gamepad]")),
        (Err(problem), None) => Err(problem),
        (Err(_), Some(table)) => {
            let (table, device) = choose(table, "table", TABLES, |&(table, _)| table)?;
            Ok(Subject::Binding(control?.control, table, device))
        }
    }
}

impl Subject {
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
        let Self::Binding(control, _, device) = self else {
            let mut value =
                settings.fields().find(|field| field.name == self.name()).expect("it was found there").value;
            return assign(&mut value, given)
                .ok_or_else(|| format!("it must be {}, not {}", expected(&value), quoted(&word(given))));
        };
        if given.as_str().is_some_and(|word| word.len() > 1 && word.starts_with(['[', '"', '\''])) {
            return Err("write it like \"W\" or [\"W\", \"Up\"], with every quote and bracket".to_owned());
        }
        let names = given.as_array().map_or(vec![word(given)], |names| names.iter().map(word).collect());
        let spots =
            names.iter().map(|name| (!name.is_empty()).then(|| Trigger::named(name, device)).transpose());
        settings.bindings.bind(control, device, &spots.collect::<Result<Vec<Option<Trigger>>, String>>()?)
    }
}

/// A value's text, whether or not it is in quotes.
fn word(value: &Toml) -> String {
    value.as_str().map_or_else(|| value.clone().decorated("", "").to_string(), |text| text.trim().to_owned())
}

fn assign(value: &mut Value, given: &Toml) -> Option<()> {
    let word = word(given).to_lowercase();
    let number = |Scale { range, unit }: &Scale| {
        let number = given.as_integer().map(|whole| whole as f64).or(word
            .trim_end_matches(unit)
            .trim()
            .parse()
            .ok())?;
        Some(number as u32).filter(|whole| f64::from(*whole) == number && range.contains(whole))
    };
    match value {
        Value::Switch(on) => **on = word.parse().ok()?,
        Value::Number(old, scale) => **old = number(scale)?,
        Value::NumberOr(old, _, otherwise) if word == *otherwise => **old = None,
        Value::NumberOr(old, scale, _) => **old = Some(number(scale)?),
        Value::Choice(old) => old.choose(old.names().into_iter().find(|&name| name == word)?),
    }
    Some(())
}

fn toml(value: &Value) -> Toml {
    match value {
        Value::Switch(on) => (**on).into(),
        Value::Number(number, _) => i64::from(**number).into(),
        Value::NumberOr(number, _, otherwise) => {
            number.map_or((*otherwise).into(), |number| i64::from(number).into())
        }
        Value::Choice(choice) => choice.name().into(),
    }
}

fn expected(value: &Value) -> String {
    let span = |Scale { range, unit }: &Scale| {
        format!("a whole number from {} to {}{unit}", range.start(), range.end())
    };
    match value {
        Value::Switch(_) => "true or false".to_owned(),
        Value::Number(_, scale) => span(scale),
        Value::NumberOr(_, scale, otherwise) => format!("\"{otherwise}\" or {}", span(scale)),
        Value::Choice(choice) => format!("\"{}\"", choice.names().join("\" or \"")),
    }
}
