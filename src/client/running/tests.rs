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

fn script(lines: &str) -> Script {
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
