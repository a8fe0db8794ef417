//! The recorder with no window. A stand-in for the graphics card sends a blank picture of each frame that is due.

use std::path::Path;
use std::time::Duration;

use bevy::time::{TimePlugin, TimeUpdateStrategy};
use tempfile::TempDir;

use super::*;
use crate::client::common::{FrameSet, Mode, Notice};
use crate::client::running::tests::{app_after, script};
use crate::client::running::{CurrentGame, QuitRequest, Rewinder, Scripts, WorldRequest};
use crate::game::Scene;
use crate::storage::pictures::WindowPicture;

/// The length of a frame on a slow machine, in which fifteen ticks are due.
const SLOW: Duration = Duration::from_millis(250);
const FAST: Duration = Duration::from_millis(7);

#[derive(Resource, Default)]
struct Footprints {
    /// The tick and the state's hash in each frame that was taken.
    frames: Vec<(u64, u64)>,
    notices: Vec<Notice>,
}

struct Studio {
    app: App,
    folder: TempDir,
}

fn stand_in(mut driver: Driver, mut seen: ResMut<Footprints>) {
    if driver.is_clip_frame_due()
        && let Some(exposure) = driver.recorder.take_clip_frame()
    {
        exposure.send(Ok(WindowPicture { pixels: image::RgbaImage::new(4, 4), is_blue_first: false })).ok();
        seen.frames.push((driver.game().ticks(), driver.game().state_hash()));
    }
}

impl Studio {
    fn new(lines: &str, frame: Duration) -> Self {
        let (mut app, folder) = app_after(lines);
        let listen = |mut notices: MessageReader<Notice>, mut seen: ResMut<Footprints>| {
            seen.notices.extend(notices.read().cloned())
        };
        app.add_plugins(TimePlugin)
            .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
            .insert_resource(Recorder { album: folder.path().join("album"), ..default() })
            .init_resource::<Footprints>()
            .add_systems(Update, (stand_in, listen).after(FrameSet::Draw));
        std::fs::create_dir(folder.path().join("album")).unwrap();
        Self { app, folder }
    }

    /// Starts a script, in which `@` stands for the album's folder.
    fn start(&mut self, lines: &str, source: ScriptSource) {
        let script = script(&lines.replace('@', &self.folder.path().join("album").display().to_string()));
        self.app.world_mut().resource_mut::<Scripts>().start(script, source);
    }

    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        while !holds(self) {
            self.app.update();
        }
    }

    fn set_mode(&mut self, mode: Mode) {
        self.app.world_mut().resource_mut::<NextState<Mode>>().set(mode);
        self.app.update();
    }

    fn press_clip_key(&mut self) {
        self.app.world_mut().run_system_cached(|mut driver: Driver| driver.save_recent_clip()).unwrap();
    }

    /// Plays until the clip has ended and the player has been told, and gives the names of the files in the album.
    fn files_afterwards(&mut self) -> Vec<String> {
        self.until(|studio| !studio.app.world().resource::<Recorder>().has_clip());
        self.app.update();
        let files = self.folder.path().join("album").read_dir().unwrap();
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect()
    }

    fn game(&self) -> &CurrentGame {
        self.app.world().resource()
    }

    fn seen(&self) -> &Footprints {
        self.app.world().resource()
    }

    fn ticks_taken(&self) -> Vec<u64> {
        self.seen().frames.iter().map(|&(tick, _)| tick).collect()
    }

    fn last_notice(&self) -> &str {
        let (Notice::News(text) | Notice::Problem(text)) = self.seen().notices.last().unwrap();
        text
    }
}

fn hash_after(lines: &str) -> u64 {
    app_after(lines).0.world().resource::<CurrentGame>().state_hash()
}

#[test]
fn a_scripted_clip_has_every_third_tick_and_takes_the_time_of_a_wait_on_any_machine() {
    for frame in [SLOW, FAST] {
        let mut studio = Studio::new("fruit 1 3 9 3", frame);
        studio.start("clip '@/a.gif' 0.5; quit", ScriptSource::File);
        studio.until(|studio| studio.app.should_exit().is_some());
        assert!(studio.ticks_taken().into_iter().eq((0..30).step_by(3)), "{:?}", studio.ticks_taken());
        assert_eq!(studio.game().state_hash(), hash_after("fruit 1 3 9 3; wait 0.5"));
        assert_eq!(studio.files_afterwards(), ["a.gif"]);
    }
}

#[test]
fn lines_that_play_meanwhile_are_in_the_clip_and_a_second_clip_and_a_quit_wait_for_it() {
    let mut studio = Studio::new("", SLOW);
    let lines = "clip '@/a.gif' 0.2 meanwhile; wait 0.1; fruit 1 3 9 3; clip '@/b.png' 0.1 meanwhile; quit";
    studio.start(lines, ScriptSource::File);
    studio.until(|studio| studio.app.should_exit().is_some());
    assert_eq!(studio.ticks_taken(), [0, 3, 6, 9, 12, 15]);
    assert_eq!(studio.seen().frames[2].1, hash_after("wait 0.1; fruit 1 3 9 3"));
    assert_eq!(studio.files_afterwards().len(), 2);
}

#[test]
fn the_key_replays_the_last_ten_seconds_as_they_were_and_leaves_the_present_alone() {
    let setup = "fruit 1 3 90 3; slow 5; hold forward";
    let mut studio = Studio::new(setup, SLOW);
    studio.until(|studio| studio.game().ticks() >= 700);
    studio.set_mode(Mode::Paused);
    let (now, hash, held) = (studio.game().ticks(), studio.game().state_hash(), studio.game().ticks_held());

    studio.press_clip_key();
    assert_eq!(studio.files_afterwards(), ["clip-0001.gif"]);
    assert!(studio.ticks_taken().into_iter().eq((now - 597..=now).step_by(3)), "{:?}", studio.ticks_taken());
    let (tick, past_hash) = studio.seen().frames[100];
    assert_eq!(past_hash, hash_after(&format!("{setup}; wait {}", tick as f64 * TICK)));
    assert_eq!((studio.game().state_hash(), studio.game().ticks_held()), (hash, held));
    assert!(
        studio.last_notice().starts_with("Saved 10.0 s as")
            && Path::new(studio.last_notice()).ends_with("clip-0001.gif")
    );
}

#[test]
fn a_young_game_gives_a_short_clip_and_one_with_no_past_says_so() {
    let mut studio = Studio::new("", SLOW);
    studio.press_clip_key();
    assert!(studio.files_afterwards().is_empty() && studio.last_notice().contains("no past"));

    studio.until(|studio| studio.game().ticks() >= 20);
    let now = studio.game().ticks();
    studio.press_clip_key();
    assert_eq!(studio.files_afterwards(), ["clip-0001.gif"]);
    assert!(studio.ticks_taken().into_iter().eq((now % 3..=now).step_by(3)), "{:?}", studio.ticks_taken());
}

#[test]
fn in_the_timeline_the_clip_ends_at_the_cursor_and_the_picture_goes_back_there() {
    let mut studio = Studio::new("hold forward", SLOW);
    studio.until(|studio| studio.game().ticks() >= 90);
    studio.set_mode(Mode::Timeline);
    studio.app.world_mut().resource_mut::<Rewinder>().seek(40.0);
    studio.until(|studio| studio.game().ticks_ago() == 40);
    let cursor = studio.game().ticks();

    studio.press_clip_key();
    assert_eq!(studio.files_afterwards(), ["clip-0001.gif"]);
    assert_eq!((studio.ticks_taken().last(), studio.game().ticks_ago()), (Some(&cursor), 40));
}

#[test]
fn a_clip_that_is_stopped_or_loses_its_world_leaves_no_file() {
    let interruptions: [fn(&mut World); 3] = [
        |world| world.run_system_cached(|mut driver: Driver| driver.end_clip()).unwrap(),
        |world| {
            _ = world.write_message(WorldRequest::Create { name: "New".into(), scene: Scene::Void, seed: 0 })
        },
        |world| _ = world.write_message(QuitRequest),
    ];
    for (interrupt, is_replay) in interruptions.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let mut studio = Studio::new("", SLOW);
        studio.until(|studio| studio.game().ticks() >= 90);
        if is_replay {
            studio.press_clip_key()
        } else {
            studio.start("clip '@/a.gif' 9", ScriptSource::Console)
        }
        studio.until(|studio| studio.seen().frames.len() >= 3);
        interrupt(studio.app.world_mut());
        assert!(studio.files_afterwards().is_empty() && studio.last_notice().contains("nothing was saved"));
        studio.until(|studio| {
            studio.game().ticks_ago() == 0 && studio.app.world().resource::<Scripts>().is_empty()
        });
    }
}
