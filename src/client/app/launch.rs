//! Opens the window, or says in a sentence why it cannot. Bevy itself would panic.

use std::panic::{AssertUnwindSafe, catch_unwind, set_hook, take_hook};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::window::WindowResolution;
use bevy::winit::{WinitPlugin, WinitSettings};

use super::placement::USUAL_SIZE;
use super::window::{present_mode, window_mode};
use crate::client::settings::Settings;
use crate::storage::StorageError;

/// This log filter silences Wayland's title bar, which logs an error on a desktop that has no colour scheme.
/// It also silences Bevy's screenshots, which log one if the game quits during a clip.
const QUIET: &str = "sctk_adwaita=off,bevy_render::view::window::screenshot=off";

#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    #[error(
        "Squishbox cannot open a window because there is no display{}: start it from a desktop session, or use \
         `squishbox run SCRIPT`, which needs none.",
        display_name()
    )]
    NoDisplay,
    #[error(
        "Squishbox cannot open a window because a system library is missing ({0}): install it, or start the game \
         with `scripts/play`, which does."
    )]
    NoLibrary(String),
    #[error(
        "Squishbox found no graphics driver: install or update the one for your graphics card (on Debian or \
         Ubuntu, `sudo apt install mesa-vulkan-drivers libvulkan1` works even without a card)."
    )]
    NoDriver,
    #[error("Squishbox stopped because drawing failed; the lines above say why.")]
    Drawing,
    #[error(transparent)]
    World(#[from] StorageError),
    /// A script failed, or the last save did.
    #[error("{0}")]
    Failed(String),
}

fn display_name() -> String {
    let name = ["WAYLAND_DISPLAY", "DISPLAY"]
        .into_iter()
        .find_map(|key| std::env::var(key).ok().filter(|name| !name.is_empty()));
    name.map(|name| format!(" at '{name}'")).unwrap_or_default()
}

/// Makes an app, after checking that there is a display and a graphics driver.
pub fn app() -> Result<App, PlayError> {
    let mut app = App::new();
    without_panic(|| _ = app.add_plugins(WinitPlugin::default())).map_err(|message| {
        let library = message
            .split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))
            .find(|word| word.contains(".so"));
        library.map_or(PlayError::NoDisplay, |library| PlayError::NoLibrary(library.to_owned()))
    })?;
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    bevy::tasks::block_on(instance.request_adapter(&default())).map_err(|_| PlayError::NoDriver)?;
    Ok(app)
}

/// Adds the window and Bevy's own plugins.
pub fn add_window(app: &mut App, size: Option<[u32; 2]>, settings: &Settings) {
    // A size that is asked for is in pixels. The default grows with the desktop's scale.
    let resolution = match size {
        Some([width, height]) => WindowResolution::new(width, height).with_scale_factor_override(1.0),
        None => USUAL_SIZE.as_uvec2().into(),
    };
    let window = Window {
        title: "Squishbox".to_owned(),
        name: Some("squishbox".to_owned()),
        resolution,
        mode: window_mode(settings.full_screen && size.is_none()),
        present_mode: present_mode(settings.vsync),
        ..default()
    };
    let plugins = (DefaultPlugins.build().disable::<WinitPlugin>())
        // Drawing on a second thread would show every click and turn of the head a frame later.
        .disable::<PipelinedRenderingPlugin>()
        // Ctrl-C and closing the window both wait for the world to be saved.
        .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
        .set(LogPlugin { level: Level::ERROR, filter: QUIET.to_owned(), ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .set(WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() });
    app.add_plugins(plugins).insert_resource(WinitSettings::game());
}

/// Runs every schedule on the main thread. Our systems form a chain, so a thread pool would only make a frame wait
/// for cores that are busy.
pub fn keep_to_one_thread(app: &mut App) {
    for app in app.sub_apps_mut().iter_mut() {
        for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}

/// Gives the message of a panic instead of printing it.
fn without_panic(attempt: impl FnOnce()) -> Result<(), String> {
    let hook = take_hook();
    set_hook(Box::new(|_| {}));
    let outcome = catch_unwind(AssertUnwindSafe(attempt));
    set_hook(hook);
    outcome.map_err(|panic| panic.downcast::<String>().map(|message| *message).unwrap_or_default())
}
