//! The running game's systems with no window. Whole frames are played, each of a length that the test chooses.

use std::time::Duration;

use bevy::state::app::StatesPlugin;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy::window::WindowCloseRequested;
use tempfile::TempDir;

use super::*;
use crate::client::common::{self, Mode};
use crate::client::settings::Settings;
use crate::game::{Command, Event};
use crate::math::{BlockPos, Look};
use crate::script::Script;
use crate::storage::Library;
use crate::world::Block;

/// A tick is due only once in this many frames.
const FRAMES_A_TICK: u32 = 8;

/// The game's events that a system in the drawing part of the frame has read.
#[derive(Resource, Default)]
struct SeenEvents(Vec<Event>);

/// An app in play on a lawn, after some lines that are separated by semicolons. Its world file is in the folder.
pub fn app_after(lines: &str) -> (App, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut game = open(&folder, "world");
    let (timeline, present) = game.edit();
    script(&format!("scene flat; {lines}")).run_recorded(timeline, present).unwrap();
    game.restart_timeline();
    let mut app = App::new();
    app.add_plugins(StatesPlugin)
        .insert_state(Mode::Playing)
        .insert_resource(game)
        .insert_resource(WorldLibrary(Library::in_folder(folder.path())))
        .init_resource::<Settings>()
        .add_message::<WindowCloseRequested>()
        .add_plugins((common::plugin, plugin));
    (app, folder)
}

fn open(folder: &TempDir, name: &str) -> CurrentGame {
    CurrentGame::open(&Library::locate(), Some(&folder.path().join(name))).unwrap().0
}

pub fn script(lines: &str) -> Script {
    Script::parse("test", &lines.replace(';', "\n")).unwrap()
}

/// An app that has played its first frame, which takes no time.
fn timed_app(lines: &str) -> (App, TempDir) {
    let (mut app, folder) = app_after(lines);
    let frame = Duration::from_secs(1) / (crate::TICK_RATE * FRAMES_A_TICK - 1);
    let watch = |mut events: MessageReader<GameEvent>, mut seen: ResMut<SeenEvents>| {
        seen.0.extend(events.read().map(|event| event.0.clone()));
    };
    app.add_plugins(TimePlugin)
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame))
        .init_resource::<SeenEvents>()
        .add_systems(Update, watch.in_set(FrameSet::Draw))
        .update();
    (app, folder)
}

fn play(app: &mut App, frames: u32) {
    (0..frames).for_each(|_| app.update());
}

fn turn(app: &mut App, yaw: f64) {
    app.world_mut().run_system_cached_with(|In(yaw), mut driver: Driver| driver.turn(yaw, 0.0), yaw).unwrap();
}

/// The yaw that the picture shows, and the one that the game has.
fn yaws(app: &App) -> [f64; 2] {
    [app.world().resource::<Moment>().look.yaw, app.world().resource::<CurrentGame>().player().look().yaw]
}

#[test]
fn each_event_is_seen_once_whether_a_tick_or_a_panel_caused_it() {
    let (mut app, _folder) = timed_app("tap jump");
    let panel = |mut driver: Driver| driver.order(Command::Redo);
    app.add_systems(PostUpdate, panel.run_if(run_once));
    play(&mut app, 5 * FRAMES_A_TICK);
    assert_eq!(app.world().resource::<SeenEvents>().0, [Event::NothingToRedo, Event::Jumped]);
}

#[test]
fn a_turn_shows_in_the_next_frame_and_reaches_the_game_with_the_next_tick() {
    let (mut app, _folder) = timed_app("");
    turn(&mut app, 30.0);
    play(&mut app, 1);
    assert_eq!(yaws(&app), [30.0, 0.0]);
    play(&mut app, FRAMES_A_TICK);
    assert_eq!(yaws(&app), [30.0, 30.0]);
}

#[test]
fn a_scripted_look_overrides_an_earlier_turn() {
    let (mut app, _folder) = timed_app("");
    turn(&mut app, 30.0);
    app.world_mut().resource_mut::<Scripts>().start(script("look 90 0"), ScriptSource::Console);
    play(&mut app, FRAMES_A_TICK + 1);
    assert_eq!(yaws(&app), [90.0, 90.0]);
}

#[test]
fn quitting_between_two_ticks_saves_the_last_turn() {
    let (mut app, folder) = timed_app("");
    turn(&mut app, 30.0);
    app.world_mut().write_message(QuitRequest);
    while app.should_exit().is_none() {
        app.update();
    }
    assert_eq!(open(&folder, "world").player().look(), Look { yaw: 30.0, pitch: 0.0 });
}

#[test]
fn a_game_that_the_system_ends_without_asking_is_saved() {
    let (app, folder) = app_after("set 5 5 5 gold");
    drop(app);
    assert_eq!(open(&folder, "world").world().block(BlockPos::new(5, 5, 5)), Block::GOLD);
}

fn hash(app: &App) -> u64 {
    app.world().resource::<CurrentGame>().state_hash()
}

fn wind(app: &mut App, way: i8) {
    app.world_mut().resource_mut::<Rewinder>().winding = way;
}

#[test]
fn a_held_key_runs_the_picture_smoothly_backwards_and_play_goes_on_from_there() {
    let (mut app, _folder) = timed_app("fruit 1 3 1 3; fruit 1 3 2 3; hold forward jump");
    play(&mut app, 100 * FRAMES_A_TICK);
    let seen = std::mem::take(&mut app.world_mut().resource_mut::<SeenEvents>().0);
    assert!(seen.contains(&Event::Jumped) && seen.iter().any(|event| matches!(event, Event::Merged(_))));

    wind(&mut app, -1);
    let picture = |app: &mut App| {
        app.update();
        let moment = app.world().resource::<Moment>();
        (moment.time, moment.feet)
    };
    let pictures: Vec<_> = (0..90 * FRAMES_A_TICK).map(|_| picture(&mut app)).collect();
    for [(later, from), (earlier, to)] in pictures.array_windows() {
        // A frame is 1/479 s, and the walker's jump is at under 10 m/s.
        assert!(
            (later - earlier - 1.0 / 479.0).abs() < 1e-5 && from.distance(*to) < 10.0 / 479.0,
            "at {later}"
        );
    }
    let seen = &app.world().resource::<SeenEvents>().0;
    assert!(seen.iter().all(|event| matches!(event, Event::Rewound | Event::Teleported)), "{seen:?}");

    wind(&mut app, 0);
    play(&mut app, 40 * FRAMES_A_TICK);
    let time = app.world().resource::<CurrentGame>().time();
    let (twin, _folder) = app_after(&format!("fruit 1 3 1 3; fruit 1 3 2 3; hold forward jump; wait {time}"));
    assert!((0.8..0.87).contains(&time) && hash(&app) == hash(&twin), "{time}");
}

#[test]
fn the_timeline_scrubs_both_ways_and_changes_nothing_until_the_player_plays_on() {
    let (mut app, _folder) = timed_app("hold forward");
    play(&mut app, 100 * FRAMES_A_TICK);
    let set_mode = |app: &mut App, mode| app.world_mut().resource_mut::<NextState<Mode>>().set(mode);
    let seek = |app: &mut App, place: f64| {
        set_mode(app, Mode::Timeline);
        app.world_mut().resource_mut::<Rewinder>().seek(place);
        while app.world().resource::<CurrentGame>().ticks_ago() != place as u64 {
            app.update();
        }
        hash(app)
    };
    let [now, far, near] = [0.0, 90.0, 20.0].map(|place| seek(&mut app, place));
    assert!(now != near && near != far);
    set_mode(&mut app, Mode::Paused);
    app.update();
    assert_eq!([hash(&app), seek(&mut app, 90.0)], [now, far]);

    app.world_mut().run_system_cached(|mut driver: Driver| driver.play_on_from_here()).unwrap();
    set_mode(&mut app, Mode::Paused);
    app.update();
    assert_eq!((hash(&app), app.world().resource::<CurrentGame>().ticks_held()), (far, 10));
}
