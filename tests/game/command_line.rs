use std::io::Write;
use std::process::{Command, Stdio};

/// The exit status, standard output and standard error.
fn squishbox(arguments: &[&str], input: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my script.txt"), input).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_squishbox"));
    command.args(arguments).current_dir(&folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The program may end without reading its input.
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    let output = child.wait_with_output().unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "no file is written unless asked for");
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn run_plays_a_file_or_standard_input_to_the_same_hash() {
    let script = "scene playground\nhold forward\nwait 2\nshow hash\nquit\nshow hash\n";
    let (status, hash, errors) = squishbox(&["run", "my script.txt"], script);
    assert_eq!((status, hash.lines().count(), errors.as_str()), (0, 1, ""));
    assert_eq!(squishbox(&["run", "-"], script).1, hash);
}

#[test]
fn a_script_is_checked_whole_before_any_of_it_runs() {
    let (status, output, errors) =
        squishbox(&["run", "my script.txt"], "show player\nfil 0 0 0 1 1 1 stone\n\nfly of\n");
    assert_eq!((status, output.as_str()), (1, ""));
    let lines: Vec<&str> = errors.lines().collect();
    assert_eq!(lines[0], "my script.txt:2: unknown command 'fil'; did you mean 'fill'?");
    assert!(lines[1].starts_with("my script.txt:4: "));
}

#[test]
fn a_missing_file_fails_and_wrong_usage_has_its_own_status() {
    let (status, _, errors) = squishbox(&["run", "nowhere.txt"], "");
    assert!(status == 1 && errors.starts_with("nowhere.txt: cannot be opened"));
    for arguments in [&["run"][..], &["dance"], &["play", "--size", "0x0"], &["play", "--size", "big"]] {
        assert_eq!(squishbox(arguments, "").0, 2, "{arguments:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_game_says_what_to_do() {
    let (status, _, errors) = squishbox(&[], "");
    assert_eq!((status, errors.lines().count()), (1, 1), "{errors}");
    assert!(errors.contains("squishbox run"));
}

#[test]
fn help_has_examples_and_the_version_is_told() {
    assert!(squishbox(&["--help"], "").1.contains("Examples:"));
    assert_eq!(
        squishbox(&["--version"], ""),
        (0, format!("squishbox {}\n", env!("CARGO_PKG_VERSION")), String::new())
    );
}

#[test]
fn a_short_soak_stays_sound_and_repeats_itself() {
    let (status, findings, errors) = squishbox(&["soak", "--minutes", "6"], "");
    assert!(status == 0 && findings.contains("both times"), "{errors}");
}

#[test]
fn a_shower_that_is_cut_short_says_so_and_the_script_goes_on() {
    let script = "hollow -4 -1 -4 4 4 4 stone\nshower jelly preset=trampoline\nshow toys\n";
    let (status, toys, remarks) = squishbox(&["run", "-"], script);
    let count = toys.matches("\"kind\"").count();
    let remark = format!("<stdin>:2: there was room for only {count} of the shower's hundred toys\n");
    assert_eq!((status, remarks), (0, remark));
    assert_eq!(squishbox(&["run", "-"], "shower\n").2, "");
}
