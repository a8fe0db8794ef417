//! Screenshots by key, and clips.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use crate::desktop::{Desktop, Window, eventually};
use crate::picture::{Picture, is_accent, is_grass, is_red, is_sky};

/// Plays a GIF, and gives each frame as it shows, with its delay in hundredths of a second.
fn play_gif(path: &Path) -> Vec<(Picture, u16)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(File::open(path).unwrap()).unwrap();
    let size = [decoder.width(), decoder.height()].map(usize::from);
    let mut rgb = vec![0; 3 * size[0] * size[1]];
    let show = |frame: gif::Frame| {
        let pixels = rgb.as_chunks_mut::<3>().0.iter_mut().zip(frame.buffer.as_chunks::<4>().0);
        pixels.filter(|(_, new)| new[3] > 0).for_each(|(old, new)| old.copy_from_slice(&new[..3]));
        (Picture { size, rgb: rgb.clone() }, frame.delay)
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}

/// The mean row of a picture's red pixels.
fn row_of_red(picture: &Picture) -> f64 {
    let red = picture.pixels().enumerate().filter(|&(_, pixel)| is_red(pixel));
    let rows: Vec<usize> = red.map(|(at, _)| at / picture.size[0]).collect();
    rows.iter().sum::<usize>() as f64 / rows.len() as f64
}

/// Whether the banner of a clip is along the top of the window.
fn has_banner(window: &Window) -> bool {
    window.capture().share(0..4, is_sky) < 0.1
}

#[test]
fn f2_saves_the_world_alone_under_a_new_name_each_time_and_says_when_it_cannot() {
    let mut window = Window::open("scene flat; view 32; look 0 -20", "show day");
    let album = window.desktop.folder.path().join("pictures");
    std::fs::write(&album, "in the way").unwrap();
    window.send("key F2");
    eventually("the failure shows", || window.capture().share(440..500, is_red) > 0.001);
    std::fs::remove_file(&album).unwrap();

    window.send("key F2");
    window.until("the picture is saved", |_| album.join("screenshot-0001.png").exists());
    eventually("the notice shows", || window.capture().share(440..500, is_accent) > 0.001);
    window.pause();
    window.send("key F2");
    eventually("another is saved", || album.join("screenshot-0002.png").exists());
    for picture in ["screenshot-0001.png", "screenshot-0002.png"].map(|name| Picture::load(album.join(name)))
    {
        let (sky, grass) = (picture.share(0..100, is_sky), picture.share(240..600, is_grass));
        assert!(sky > 0.99 && grass == 1.0, "sky {sky}, grass {grass}");
    }
}

#[test]
fn a_scripted_clip_shows_a_fruit_falling_by_even_steps_of_time() {
    let desktop = Desktop::new();
    let script =
        "scene flat; view 32; hud off; fruit apple 0.5 3.5 -4; clip fall.gif 0.7; clip rest.png 0.2; quit";
    assert!(desktop.squishbox(script).status().unwrap().success());

    let frames = play_gif(&desktop.folder.path().join("fall.gif"));
    assert!(
        frames.len() == 14 && frames.iter().all(|(frame, delay)| frame.size == [640, 480] && *delay == 5)
    );
    // The apple is 4.5 m away, where the picture's 480 rows span 70°.
    let rows_a_metre = 240.0 / (4.5 * libm::tan(35.0_f64.to_radians()));
    for (nth, (frame, _)) in frames.iter().enumerate() {
        let (fallen, time) = (row_of_red(frame) - row_of_red(&frames[0].0), 0.05 * nth as f64);
        assert!((fallen / rows_a_metre - 4.9 * time * time).abs() < 0.12, "{fallen} rows at {time} s");
    }
    let file = BufReader::new(File::open(desktop.folder.path().join("rest.png")).unwrap());
    assert_eq!(png::Decoder::new(file).read_info().unwrap().info().animation_control.unwrap().num_frames, 4);
}

#[test]
fn a_clip_that_cannot_be_saved_fails_its_line() {
    let desktop = Desktop::new();
    let output = desktop.squishbox("scene void; clip nowhere/a.gif 60 meanwhile; wait 60").output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("script.txt:2: cannot save 'nowhere/a.gif'"));
}

#[test]
fn the_clip_key_saves_what_has_just_happened_and_esc_stops_it() {
    let mut window =
        Window::open("scene flat; view 32; wait 1; fill -9 0 -4 9 1 -4 wool colour=red; wait 2", "show day");
    let album = window.desktop.folder.path().join("pictures");
    window.send("key F6 key Escape");
    window.let_time_pass();
    assert!(!has_banner(&window) && album.read_dir().unwrap().next().is_none());

    window.send("key F6");
    eventually("the banner shows", || has_banner(&window));
    window.until("the clip is saved", |_| album.join("clip-0001.gif").exists());
    let frames = play_gif(&album.join("clip-0001.gif"));
    let (last, _) = frames.last().unwrap();
    assert!(frames.len() > 60 && last.share(0..40, is_sky) > 0.99, "{} frames", frames.len());
    assert_eq!(
        last.share(0..last.size[1], is_accent),
        0.0,
        "the notice of the first try waits until the end"
    );
    assert!(last.share(240..300, is_red) > 0.9 && last.share(420..last.size[1], is_grass) > 0.99);
}
