//! Paints each frame and shows it in the window.

use std::time::{Duration, Instant};

use bevy::ecs::system::NonSendMarker;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, RawHandleWrapper, ThreadLockedRawWindowHandleWrapper};
use bevy_camera::{Camera, RenderTargetInfo};
use wgpu::rwh::RawWindowHandle;

use super::TerrainMeshes;
use super::blitter::Blitter;
use super::frame::DrawList;
use super::gpu::Gpu;
use super::passes::Painter;
use super::read_back::{Exposures, picture_in};
use super::swapchain::Swapchain;
use crate::client::common::{Graphics, Present};
use crate::client::running::Moment;
use crate::client::settings::Settings;
use crate::client::view::RenderScale;

/// A frame that is not drawn waits this long instead.
const IDLE: Duration = Duration::from_millis(10);
/// With this variable set, a software driver shows its pictures as a graphics card does. That lets tests take that way.
const SWAPCHAIN_VARIABLE: &str = "SQUISHBOX_SWAPCHAIN";

pub fn plugin(app: &mut App) {
    app.init_resource::<Exposures>()
        .init_resource::<Screen>()
        .add_systems(PreStartup, (spawn_camera, open))
        .add_systems(First, fit_camera)
        .add_systems(Present, (open, present, stop_at_a_fault).chain());
}

/// The way by which pictures reach the window.
#[derive(Resource, Default)]
enum Screen {
    #[default]
    Closed,
    Driver(Swapchain),
    SharedMemory(SyncCell<Blitter>),
}

#[expect(unsafe_code, reason = "Bevy has no safe way to hand its window to another library")]
fn handle_of(window: &RawHandleWrapper, _: &NonSendMarker) -> ThreadLockedRawWindowHandleWrapper {
    // SAFETY: The handle must be used on the main thread, which the marker shows this to be. It keeps the window alive.
    unsafe { window.get_handle() }
}

/// Opens the screen, at first and whenever the desktop has taken it away.
fn open(
    window: Single<&RawHandleWrapper, With<PrimaryWindow>>,
    (mut graphics, mut screen): (ResMut<Graphics>, ResMut<Screen>),
    gpu: Option<Res<Gpu>>,
    main_thread: NonSendMarker,
) {
    if !matches!(*screen, Screen::Closed | Screen::Driver(Swapchain { is_lost: true, .. })) {
        return;
    }
    *screen = Screen::Closed;
    let handle = || handle_of(&window, &main_thread);
    if graphics.is_software()
        && std::env::var_os(SWAPCHAIN_VARIABLE).is_none()
        && matches!(window.get_window_handle(), RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_))
        && let Ok(blitter) = Blitter::new([handle(), handle()])
    {
        *screen = Screen::SharedMemory(SyncCell::new(blitter));
        return;
    }
    match graphics.instance.create_surface(handle()) {
        Ok(surface) => {
            // Of two graphics cards, the faster may have no way to the monitor. The other can take over only at the start.
            if gpu.is_none()
                && !graphics.adapter.is_surface_supported(&surface)
                && let Ok(other) = Graphics::open(graphics.instance.clone(), Some(&surface))
            {
                *graphics = other;
            }
            *screen = Screen::Driver(Swapchain::new(surface));
        }
        Err(error) => _ = graphics.fault.set(error.to_string()),
    }
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn(Camera::default());
}

/// Tells egui the size of the window. It reads that from the camera, which is also inactive while the window is hidden.
fn fit_camera(window: Single<&Window, With<PrimaryWindow>>, mut camera: Single<&mut Camera>) {
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: window.physical_size(), scale_factor: window.scale_factor() });
}

fn present(
    (window, _main_thread): (Single<&Window, With<PrimaryWindow>>, NonSendMarker),
    (graphics, gpu, settings): (Res<Graphics>, Res<Gpu>, Res<Settings>),
    (mut screen, mut frame, mut scale): (ResMut<Screen>, ResMut<DrawList>, ResMut<RenderScale>),
    (camera, moment, terrain): (Single<&Camera>, Res<Moment>, Res<TerrainMeshes>),
    (mut exposures, mut painter): (ResMut<Exposures>, Local<Painter>),
) {
    let start = Instant::now();
    let (size, mut frame) = (window.physical_size().max(UVec2::ONE), std::mem::take(&mut *frame));
    // While a picture waits for the land, a software driver leaves the cores to the workers that make it.
    let gives_way = moment.is_cut && !terrain.is_complete() && graphics.is_software();
    let texture = match &mut *screen {
        _ if !camera.is_active || gives_way => None,
        Screen::Closed => None,
        Screen::Driver(swapchain) => swapchain.texture(&graphics, size, settings.vsync),
        Screen::SharedMemory(blitter) => Some(blitter.get().texture(&gpu, size)),
    };
    if !exposures.0.is_empty() {
        let captured = painter.capture(&gpu, &mut frame, size, texture.as_ref());
        // Nobody listens if a clip has been stopped meanwhile.
        exposures.0.drain(..).for_each(|exposure| _ = exposure.send(picture_in(&gpu, &captured)));
    } else if let Some(texture) = &texture {
        painter.paint(&gpu, &mut frame, texture, scale.share());
    } else {
        // What has been written to buffers piles up until something is submitted.
        gpu.queue.submit([]);
        std::thread::sleep(IDLE);
    }
    match &mut *screen {
        Screen::Closed => {}
        Screen::Driver(swapchain) => swapchain.show(),
        Screen::SharedMemory(blitter) => {
            if let Err(error) = blitter.get().show(&gpu, texture.as_ref()) {
                _ = graphics.fault.set(format!("the picture could not be shown: {error}"));
            }
        }
    }
    // Frames are slow for a while as land loads, and that says nothing of the scale.
    if texture.is_some() && terrain.scenery.ready_within().is_infinite() {
        scale.note_drawing(start.elapsed());
    }
}

fn stop_at_a_fault(graphics: Res<Graphics>, mut exit: MessageWriter<AppExit>) {
    if let Some(fault) = graphics.fault.get() {
        error!("{fault}");
        exit.write(AppExit::error());
    }
}
