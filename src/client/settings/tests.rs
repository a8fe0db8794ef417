use std::fs;

use bevy::prelude::KeyCode;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::text::{amend, read, template};
use super::*;
use crate::player::Action;
use crate::script::Grade;

const JUMP: Control = Control::Hold(Action::Jump);

/// Every setting differs from its default.
fn unusual() -> Settings {
    let mut settings = Settings::default();
    for field in settings.fields() {
        match field.value {
            Value::Switch(on) => *on ^= true,
            Value::Number(number, scale) => *number = *scale.range.end(),
            Value::NumberOr(number, scale, _) => *number = Some(*scale.range.start()),
            Value::Choice(choice) => choice.choose(choice.names()[1]),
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
    settings.reset(Page::Picture);
    assert!(settings.frame_cap.is_none() && settings.invert_y && settings.bindings == unusual().bindings);
    [Page::Playing, Page::Controls].into_iter().for_each(|page| settings.reset(page));
    assert_eq!(settings, default());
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
        quality: Some(Grade::Low),
        volume: 20,
        vsync: false,
        sneak: Latch::Toggle,
        ..default()
    };
    expected
        .bindings
        .bind(JUMP, Device::Keyboard, &[KeyCode::PageUp, KeyCode::Digit5].map(Trigger::Key).map(Some))
        .unwrap();
    expected.bindings.bind(Control::Grab, Device::Keyboard, &[]).unwrap();
    assert_eq!((settings, faults), (expected, vec![]));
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
