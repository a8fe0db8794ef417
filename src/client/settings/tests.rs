use std::fs;

use bevy::prelude::KeyCode;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::text::{amend, read, template};
use super::*;
use crate::client::common::ViewWay;
use crate::player::Action;
use crate::script::QualityLevel;

const JUMP: Control = Control::Hold(Action::Jump);

/// Settings that all differ from their defaults.
fn unusual() -> Settings {
    let mut settings = Settings::default();
    for field in settings.fields() {
        match field.value {
            FieldValue::Switch(on) => *on ^= true,
            FieldValue::Number(number, scale) => *number = *scale.range.end(),
            FieldValue::NumberOr(number, scale, _) => *number = Some(*scale.range.start()),
            FieldValue::Choice(choice) => choice.choose(choice.names()[1]),
        }
    }
    settings
        .bindings
        .bind(JUMP, Device::Keyboard, &[KeyCode::Backslash, KeyCode::Quote].map(Trigger::Key).map(Some))
        .unwrap();
    settings.bindings.bind(Control::Grab, Device::Gamepad, &[]).unwrap();
    settings.bindings.bind(Control::Pin, Device::Keyboard, &[None, Some(Trigger::WheelUp)]).unwrap();
    settings
}

fn faults(text: &str) -> Vec<String> {
    read(text).1.iter().map(|fault| format!("{}: {}", fault.line, fault.problem)).collect()
}

#[test]
fn every_setting_comes_back_from_a_whole_file_and_from_an_amended_one() {
    let (usual, unusual) = (Settings::default(), unusual());
    assert_eq!(read(&template(&usual)), (usual.clone(), vec![]));
    for text in [&template(&usual), "", "# mine", "[keys]", "volume = 3\r\n[gamepad]\r\njump = 'A'"] {
        assert_eq!(read(&amend(text, &usual, &unusual)), (unusual.clone(), vec![]), "{text}");
    }
}

#[test]
fn each_page_resets_its_own_settings() {
    let mut settings = unusual();
    settings.reset(SettingsPage::Picture);
    assert!(settings.frame_cap.is_none() && settings.invert_y && settings.bindings == unusual().bindings);
    [SettingsPage::Playing, SettingsPage::Controls].into_iter().for_each(|page| settings.reset(page));
    assert_eq!(settings, Settings { things_to_try: false, ..default() });
}

#[test]
fn a_bad_line_is_reported_by_its_number_and_spoils_no_other() {
    for (bad, problem) in [
        ("volume = 101", "volume: it must be a whole number from 0 to 100%, not '101'"),
        ("volume = 0.5", "not '0.5'"),
        ("volume = nan", "not 'nan'"),
        ("volume = -1", "not '-1'"),
        ("volume = loud", "not 'loud'"),
        ("volume =", "the value is missing"),
        ("volume: 50", "write name = value"),
        ("volme = 50", "did you mean 'volume'?"),
        ("vsync = 0", "true or false"),
        ("quality = \"high", "not '\"high'"),
        ("quality = \"ultra\"", "\"auto\" or \"low\" or \"high\""),
        ("jump = \"J\"", "belongs under [keys]"),
        ("keys.jump = [\"J\"", "every quote and bracket"),
        ("keys.jump = \"Spcae\"", "did you mean 'Space'?"),
        ("keys.jump = [\"H\", \"J\", \"K\"]", "at most 2"),
        ("keys.jump = \"Escape\"", "cannot be bound"),
        ("kyes.jump = \"J\"", "did you mean 'keys'?"),
    ] {
        let text = format!("invert_y = true\n\n{bad}  # why\nfield_of_view = 90\n");
        assert_eq!(read(&text).0, Settings { invert_y: true, field_of_view: 90, ..default() }, "{bad}");
        assert!(
            matches!(&faults(&text)[..], [only] if only.starts_with("3: ") && only.contains(problem)),
            "{:?}",
            faults(&text)
        );
    }
    assert_eq!(faults("volume = 1\nvolume = 2"), ["2: volume: line 1 sets it too, and the later one counts"]);
}

#[test]
fn settings_are_read_as_people_write_them() {
    let (settings, faults) = read(
        "Field-Of-View = 90.0\nquality = LOW\nvsync = False\nsneak_mode = “toggle”\n[Keys]\njump = [\n  'page up', # mine\n  5,\n]\ngrab = ''\nvolume = 20%",
    );
    let mut expected = Settings {
        field_of_view: 90,
        quality: Some(QualityLevel::Low),
        volume: 20,
        vsync: false,
        sneak: HoldMode::Toggle,
        ..default()
    };
    expected
        .bindings
        .bind(JUMP, Device::Keyboard, &[KeyCode::PageUp, KeyCode::Digit5].map(Trigger::Key).map(Some))
        .unwrap();
    expected.bindings.bind(Control::Grab, Device::Keyboard, &[]).unwrap();
    let without_page_up = [None, Some(Trigger::Key(KeyCode::Numpad9))];
    expected.bindings.bind(Control::Nudge(ViewWay::Up), Device::Keyboard, &without_page_up).unwrap();
    assert_eq!((settings, faults), (expected, vec![]));
}

#[test]
fn a_new_control_gives_up_a_key_that_an_older_file_has_another_use_for() {
    let controls = |text: &str, key| read(text).0.bindings.controls(Trigger::Key(key));
    let [forward, nudge] = [Action::Forward.into(), Control::Nudge(ViewWay::Away)];
    assert_eq!(controls("[keys]\ngrab = 'Home'", KeyCode::Home), [Control::Grab]);
    assert_eq!(controls("[keys]\nforward = 'Up'", KeyCode::ArrowUp), [forward]);
    assert_eq!(
        controls("[keys]\nforward = ['I', 'Up']", KeyCode::ArrowUp),
        [forward, nudge],
        "Up is as usual"
    );
    assert_eq!(
        controls("[keys]\ngrab = 'Home'\nhome = 'Home'", KeyCode::Home),
        [Control::Home, Control::Grab]
    );

    // In the menu the player sees the clash, so what they choose there is kept as it is.
    for (text, key) in [("", KeyCode::Home), ("[keys]\ngrab = 'Home'", KeyCode::KeyQ)] {
        let old = read(text).0;
        let mut new = old.clone();
        new.bindings.bind(Control::Grab, Device::Keyboard, &[Some(Trigger::Key(key))]).unwrap();
        assert_eq!(read(&amend(text, &old, &new)).0, new, "{text}");
    }
}

#[test]
fn what_toml_refuses_is_read_all_the_same() {
    let jump = |text: &str| {
        let triggers: Vec<Trigger> = read(text).0.bindings.triggers(JUMP, Device::Keyboard).collect();
        triggers.into_iter().filter_map(Trigger::name).collect::<Vec<String>>().join(" and ")
    };
    for (text, keys, faulty_lines) in [
        ("[keys]\njump = page up # mine", "Page Up", &[][..]),
        ("[keys]\njump = [\ngrab = ]", "[", &[]),
        ("[keys]\n[gamepad]\n[keys]\njump = 'J'", "J", &[]),
        ("[keys]\njump = 'H'\njump = ['J',\n'K']", "J and K", &[3]),
        ("[keys\njump = 'J'", "J", &[1]),
        ("[keys]\ngrab = ['Q',\njump = [\n'J',\n]", "J", &[2]),
        ("volume = \"\"\"\n[keys]\njump = 'J'", "J", &[1]),
        ("[gamepad]\nkeys.jump = J", "J", &[]),
        ("oops\nkeys = { jump = 'J' }", "J", &[1]),
    ] {
        let lines: Vec<usize> = read(text).1.iter().map(|fault| fault.line).collect();
        assert_eq!((jump(text).as_str(), lines.as_slice()), (keys, faulty_lines), "{text}");
    }
}

#[test]
fn a_table_and_a_list_may_lie_across_any_line_of_a_long_file() {
    for comments in 250..260 {
        let text = format!("[keys]\n{}jump = [\n'J',\n'K',\n]\ngrab = 'Q'", "# mine\n".repeat(comments));
        assert_eq!(read(&text), read("[keys]\njump = ['J', 'K']\ngrab = 'Q'"), "{comments}");
    }
}

#[test]
fn saving_changes_one_value_and_no_other_byte_however_the_file_is_encoded() {
    let text = |volume: &str| {
        format!("# café\r\nvolume = {volume} # soft\r\nquality = best\r\nfrom_a_later_version = 1\r\n")
    };
    let encodings: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|latin| latin as u8).collect(),
    ];
    for encode in encodings {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        fs::write(&path, encode(&text("5"))).unwrap();
        let (mut file, settings) = SettingsFile::open(path.clone());
        assert_eq!((settings.volume, file.faults.len()), (5, 2));
        assert!(file.brief(&file.faults[0]).starts_with("settings.toml:3: quality: "));
        assert_eq!(fs::read(&path).unwrap(), encode(&text("5")), "opening writes nothing");

        file.save(&Settings { volume: 40, ..settings }).unwrap();
        assert_eq!(fs::read(&path).unwrap(), encode(&text("40")));
    }
}

#[test]
fn a_file_that_mixes_encodings_keeps_its_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    fs::write(&path, b"\xef\xbb\xbf# caf\xe9 \x85\nvolume = 5\n").unwrap();
    let (mut file, settings) = SettingsFile::open(path.clone());
    file.save(&Settings { volume: settings.volume + 1, ..settings }).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"\xef\xbb\xbf# caf\xe9 \x85\nvolume = 6\n");
}

#[test]
fn an_edit_by_hand_and_one_in_the_game_both_last() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/settings.toml");
    let (mut file, settings) = SettingsFile::open(path.clone());
    assert!(!file.has_changed());
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("invert_y = false", "invert_y = true"))
        .unwrap();
    assert!(file.has_changed());
    file.save(&Settings { volume: 1, ..settings }).unwrap();
    assert_eq!(file.load(), Settings { volume: 1, invert_y: true, ..default() });
}

#[test]
fn a_file_that_cannot_be_read_or_is_read_only_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    fs::write(&path, "#".repeat(1 << 20)).unwrap();
    let (mut file, settings) = SettingsFile::open(path.clone());
    assert!(settings == default() && file.faults[0].contains("cannot be read"));
    assert!(file.save(&unusual()).is_err() && path.metadata().unwrap().len() == 1 << 20);

    fs::write(&path, "volume = 1").unwrap();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(file.save(&default()).unwrap_err().to_string().contains("read-only"));
}

#[test]
fn the_manual_has_every_setting_and_its_example_is_sound() {
    let manual = include_str!("../../../docs/settings.md");
    assert!(Settings::default().fields().all(|field| manual.contains(&format!("`{}`", field.name))));
    let example = manual.split("```toml").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    assert!(read(example).1.is_empty() && read(example).0 != default());
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..default() })]

    #[test]
    fn a_change_is_kept_in_any_text(pieces in proptest::collection::vec(
        prop::sample::select(vec!["volume", "jump", "keys", ".", " = ", "[", "]", "{", "}", "\"", "'", "5", "é", "#", "\n", "\n", "\r\n"]), 0..40,
    )) {
        let text = pieces.concat();
        let old = read(&text).0;
        let mut new = Settings { volume: 33, ..old.clone() };
        new.bindings.bind(JUMP, Device::Keyboard, &[None, Some(Trigger::WheelUp)]).unwrap();
        prop_assert_eq!(read(&amend(&text, &old, &new)).0, new);
    }
}
