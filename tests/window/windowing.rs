//! What a desktop does to a window: taking the keyboard, resizing, minimising and closing it.

use crate::desktop::{Desktop, Process, Window, eventually};
use crate::picture::{Picture, is_accent, is_grass, is_sky};

#[test]
fn losing_the_keyboard_frees_the_cursor_and_the_keys_and_the_click_back_breaks_nothing() {
    let mut window = Window::open("scene flat; look 0 -60", "show region -9 -9 -99 9 9 9");
    let count = window.number("count");
    window.send("keydown w");
    window.until("the player walks", |window| window.position(2) < -1.0);
    assert!(window.desktop.is_pointer_grabbed());

    window.unfocus();
    eventually("the cursor is free", || !window.desktop.is_pointer_grabbed());
    eventually("the menu is open", || window.capture().panel().is_some());
    window.send("keyup w");
    window.focus();
    window.click_at(20, 20);
    eventually("the cursor is held again", || window.desktop.is_pointer_grabbed());
    window.let_time_pass();
    assert_eq!((window.number("count"), window.get("velocity")[2].as_f64()), (count, Some(0.0)));
}

#[test]
fn the_super_key_frees_the_cursor() {
    let window = Window::open("scene flat; view 32", "show day");
    assert!(window.desktop.is_pointer_grabbed());
    window.send("key super");
    eventually("the cursor is free", || !window.desktop.is_pointer_grabbed());
}

#[test]
fn a_pointer_that_gives_its_place_turns_the_view_by_its_moves_and_on_from_the_edge() {
    let desktop = Desktop::new();
    std::fs::write(desktop.folder.path().join("settings.toml"), "pointer_look = true").unwrap();
    let mut window = Window::on(desktop, "scene flat; view 32", "show day");
    window.point_at(500, 250);
    window.until("the view turns", |window| window.number("yaw") > 0.0);
    window.let_time_pass();
    assert!((window.number("yaw") - 12.0).abs() < 0.01 && (window.number("pitch") - 6.0).abs() < 0.01);
    window.point_at(799, 250);
    window.until("it goes on turning", |window| window.number("yaw") > 120.0);
}

#[test]
fn a_first_window_fits_a_monitor_that_is_scaled_up_and_warns_of_the_software_driver() {
    let desktop = Desktop::new();
    let _game = Process(desktop.bare_squishbox().env("WINIT_X11_SCALE_FACTOR", "1.5").spawn().unwrap());
    let id = desktop.find_window();
    eventually("it fits", || {
        let [[left, top], [width, height]] = desktop.geometry(&id);
        [left + width, top + height] == [Desktop::SCREEN[0], 48 + 972]
    });
    eventually("the notice shows", || desktop.capture(&id).share(780..840, is_accent) > 0.005);
}

#[test]
fn the_picture_fills_a_window_of_any_size_by_way_of_a_swapchain_too() {
    let mut desktop = Desktop::new();
    desktop.uses_swapchain = true;
    let mut window = Window::on(desktop, "scene flat; view 32", "show day");
    window.send("key F1");
    for [width, height] in [[1, 1], [1003, 701], [500, 700]] {
        window.send(&format!("windowsize {} {width} {height}", window.id));
        window.let_time_pass();
        eventually("the land fills the window", || width == 1 || shows_land(&window.capture()));
    }
    assert!(shows_land(&window.screenshot()));
}

/// Whether a picture is a level view of flat land from edge to edge.
fn shows_land(picture: &Picture) -> bool {
    let rows = |from: usize, to: usize| from * picture.size[1] / 100..to * picture.size[1] / 100;
    picture.share(rows(40, 45), is_sky) > 0.9 && picture.share(rows(65, 70), is_grass) > 0.9
}

#[test]
fn the_picture_and_every_panel_fit_a_window_of_any_size() {
    let mut window = Window::open("scene flat; view 32", "show day");
    // The things to try would cover some of the sky.
    window.send("key o");
    for [width, height] in [[1, 1], [1700, 1200], [500, 700], [800, 600]] {
        window.send(&format!("windowsize {} {width} {height}", window.id));
        window.let_time_pass();
        for key in ["e", "c", "t", "Escape"].into_iter().filter(|_| width > 1) {
            eventually("the land fills the window", || {
                let picture = window.capture();
                picture.panel().is_none() && shows_land(&picture)
            });
            window.send(&format!("key {key}"));
            eventually(&format!("the panel on {key} is whole at {width}"), || {
                let Some([[left, right], [top, bottom]]) = window.capture().panel() else { return false };
                left > 0 && top > 0 && right < width - 1 && bottom < height - 1 && right - left > width / 4
            });
            window.send("key Escape");
        }
    }
}

#[test]
fn a_window_goes_full_screen_idles_while_minimised_and_saves_when_closed_in_mid_play() {
    let mut desktop = Desktop::new();
    desktop.start_window_manager();
    desktop.uses_swapchain = true;
    let mut window = Window::on(desktop, "scene flat; view 32; look 0 -60", "show block 0 0 -1");
    for size in [Desktop::SCREEN, [800, 600]] {
        window.send("key F11");
        eventually("F11 acts", || window.size() == size);
        window.let_time_pass();
    }

    window.send(&format!("windowminimize --sync {}", window.id));
    eventually("the cursor is free", || !window.desktop.is_pointer_grabbed());
    eventually("it idles", || window.is_idle());
    window.send(&format!("windowactivate --sync {}", window.id));
    eventually("it comes back paused", || window.capture().panel().is_some());
    window.send("key Escape");
    window.let_time_pass();

    window.send("key 4 click 3");
    window.until("a brick is placed", |window| window.get("block") == "brick");
    window.send("keydown s key alt+F4 keyup s");
    assert_eq!(window.exit_status(), Some(0));
    let output = window.desktop.squishbox("show block 0 0 -1; quit").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "{\"block\":\"brick\"}\n");
}

/// ALSA can write what it is given to a file, in place of a device.
#[cfg(feature = "sound")]
#[test]
fn a_merge_to_the_right_reaches_the_sound_device() {
    use std::io::Read;

    let desktop = Desktop::new();
    let (config, pipe) = (desktop.folder.path().join("alsa.conf"), desktop.folder.path().join("sound"));
    let device =
        format!("pcm.!default {{ type file; slave.pcm {{ type null }}; file \"{}\" }}", pipe.display());
    std::fs::write(&config, device).unwrap();
    desktop.run("mkfifo", &[pipe.to_str().unwrap()]);
    let script = format!("scene flat; {}", "fruit 5 4 1 0; fruit 5 4.1 1 0; wait 0.5; clear;".repeat(200));
    let _game = Process(
        desktop
            .squishbox(&script)
            .env("ALSA_CONFIG_PATH", config)
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap(),
    );

    let (sender, heard) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let (mut pipe, mut frame) = (std::io::BufReader::new(std::fs::File::open(pipe).unwrap()), [0; 8]);
        while pipe.read_exact(&mut frame).is_ok() {
            let [left, right] = [0, 1].map(|side| f32::from_le_bytes(frame.as_chunks().0[side]).abs());
            if left.max(right) > 0.05 {
                return sender.send([left, right]).unwrap();
            }
        }
    });
    let [left, right] = heard.recv_timeout(crate::desktop::PATIENCE).unwrap();
    assert!(right > 2.0 * left && right < 1.0, "{left} {right}");
}
