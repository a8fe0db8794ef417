//! The window's surface, onto which each frame is painted.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use bevy::ecs::system::NonSendMarker;
use bevy::platform::cell::SyncCell;
use bevy::prelude::*;
use bevy::window::{PrimaryWindow, RawHandleWrapper};
use bevy_camera::{Camera, RenderTargetInfo};
use wgpu::CurrentSurfaceTexture;

use super::TerrainMeshes;
use super::frame::DrawList;
use super::gpu::{Gpu, WINDOW_FORMATS};
use super::passes::Painter;
use super::read_back::{Exposures, read_back};
use crate::client::common::{Graphics, Present};
use crate::client::running::Moment;
use crate::client::settings::Settings;
use crate::client::view::RenderScale;

/// A frame that is not drawn waits this long instead.
const IDLE: Duration = Duration::from_millis(10);

pub fn plugin(app: &mut App) {
    app.init_resource::<Exposures>()
        .add_systems(PreStartup, open)
        .add_systems(First, fit_camera)
        .add_systems(Present, (present, stop_at_a_fault).chain());
}

#[derive(Resource, Default)]
struct Screen {
    /// There is none after the desktop has taken it away.
    surface: Option<wgpu::Surface<'static>>,
    /// How the surface is set up, unless that has to be done again.
    setup: Option<wgpu::SurfaceConfiguration>,
    /// There is none until a software driver has drawn a picture.
    copier: Option<Copier>,
}

/// A thread that shows pictures. It is kept, since a new one would wait for its parent's core.
struct Copier {
    pictures: Sender<wgpu::SurfaceTexture>,
    shown: SyncCell<Receiver<()>>,
    is_busy: bool,
}

impl Copier {
    fn start() -> Self {
        let ((pictures, queue), (done, shown)) = (channel::<wgpu::SurfaceTexture>(), channel());
        std::thread::spawn(move || {
            for picture in queue {
                picture.present();
                _ = done.send(());
            }
        });
        Self { pictures, shown: SyncCell::new(shown), is_busy: false }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.finish_copying();
    }
}

#[expect(unsafe_code, reason = "Bevy has no safe way to hand its window to wgpu")]
fn surface_of(
    window: &RawHandleWrapper,
    graphics: &Graphics,
    _: &NonSendMarker,
) -> Option<wgpu::Surface<'static>> {
    // SAFETY: The handle must be used on the main thread, which the marker shows this to be. It keeps the window alive.
    let handle = unsafe { window.get_handle() };
    graphics.instance.create_surface(handle).map_err(|error| graphics.fault.set(error.to_string())).ok()
}

fn open(
    window: Option<Single<&RawHandleWrapper, With<PrimaryWindow>>>,
    mut graphics: ResMut<Graphics>,
    mut commands: Commands,
    main_thread: NonSendMarker,
) {
    let surface = window.and_then(|window| surface_of(&window, &graphics, &main_thread));
    // Of two graphics cards, the faster may have no way to the monitor.
    if let Some(surface) = surface.as_ref().filter(|surface| !graphics.adapter.is_surface_supported(surface))
        && let Ok(other) = Graphics::open(graphics.instance.clone(), Some(surface))
    {
        *graphics = other;
    }
    commands.insert_resource(Screen { surface, setup: None, copier: None });
    commands.spawn(Camera::default());
}

/// Tells egui the size of the window. It reads that from the camera, which is also inactive while the window is hidden.
fn fit_camera(window: Single<&Window, With<PrimaryWindow>>, mut camera: Single<&mut Camera>) {
    camera.computed.target_info =
        Some(RenderTargetInfo { physical_size: window.physical_size(), scale_factor: window.scale_factor() });
}

impl Screen {
    /// A software driver shows a picture by copying it to the desktop. The next frame starts during that, but not before the
    /// picture is drawn, so input is shown no later for it.
    fn show(&mut self, graphics: &Graphics, picture: wgpu::SurfaceTexture) {
        if graphics.is_software() {
            _ = graphics.device.poll(wgpu::PollType::wait_indefinitely());
            let copier = self.copier.get_or_insert_with(Copier::start);
            copier.is_busy = copier.pictures.send(picture).is_ok();
        } else {
            picture.present();
        }
    }

    fn finish_copying(&mut self) {
        if let Some(copier) = self.copier.as_mut().filter(|copier| copier.is_busy) {
            _ = copier.shown.get().recv();
            copier.is_busy = false;
        }
    }

    /// Waits for the next picture of the window, unless it cannot take one now.
    fn next_picture(
        &mut self,
        graphics: &Graphics,
        size: UVec2,
        vsync: bool,
    ) -> Option<wgpu::SurfaceTexture> {
        // `AutoVsync` would prefer relaxed FIFO, which tears whenever a frame is late.
        let present_mode = if vsync { wgpu::PresentMode::Fifo } else { wgpu::PresentMode::AutoNoVsync };
        let surface = self.surface.as_ref()?;
        self.setup.take_if(|old| (old.width, old.height, old.present_mode) != (size.x, size.y, present_mode));
        if self.setup.is_none() {
            let formats = surface.get_capabilities(&graphics.adapter).formats;
            let format = formats.into_iter().find(|format| WINDOW_FORMATS.contains(format));
            let Some((usual, format)) =
                surface.get_default_config(&graphics.adapter, size.x, size.y).zip(format)
            else {
                _ = graphics.fault.set(format!("{} cannot draw in this window", graphics.info.name));
                return None;
            };
            let setup = self.setup.insert(wgpu::SurfaceConfiguration { format, present_mode, ..usual });
            surface.configure(&graphics.device, setup);
        }
        match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(picture) | CurrentSurfaceTexture::Suboptimal(picture) => {
                return Some(picture);
            }
            CurrentSurfaceTexture::Outdated => self.setup = None,
            CurrentSurfaceTexture::Lost => *self = default(),
            _ => {}
        }
        None
    }
}

fn present(
    window: Single<(&Window, &RawHandleWrapper), With<PrimaryWindow>>,
    (graphics, gpu, settings): (Res<Graphics>, Res<Gpu>, Res<Settings>),
    (mut screen, mut frame, mut scale): (ResMut<Screen>, ResMut<DrawList>, ResMut<RenderScale>),
    (camera, moment, terrain): (Single<&Camera>, Res<Moment>, Res<TerrainMeshes>),
    (mut exposures, mut painter): (ResMut<Exposures>, Local<Painter>),
    main_thread: NonSendMarker,
) {
    let ((window, handle), start) = (*window, Instant::now());
    let (size, mut frame) = (window.physical_size().max(UVec2::ONE), std::mem::take(&mut *frame));
    screen.finish_copying();
    if screen.surface.is_none() {
        screen.surface = surface_of(handle, &graphics, &main_thread);
    }
    // While a picture waits for the land, a software driver leaves the cores to the workers that make it.
    let gives_way = moment.is_cut && !terrain.is_complete() && graphics.is_software();
    let picture = (camera.is_active && !gives_way)
        .then(|| screen.next_picture(&graphics, size, settings.vsync))
        .flatten();
    let window_texture = picture.as_ref().map(|picture| &picture.texture);
    if !exposures.0.is_empty() {
        let texture = painter.capture(&gpu, &mut frame, size, window_texture);
        // Nobody listens if a clip has been stopped meanwhile.
        exposures.0.drain(..).for_each(|exposure| _ = exposure.send(read_back(&gpu, &texture)));
    } else if let Some(texture) = window_texture {
        painter.paint(&gpu, &mut frame, texture, scale.share());
    } else {
        // What has been written to buffers piles up until something is submitted.
        gpu.queue.submit([]);
        std::thread::sleep(IDLE);
    }
    if let Some(picture) = picture {
        screen.show(&graphics, picture);
        scale.note_drawing(start.elapsed());
    }
}

fn stop_at_a_fault(graphics: Res<Graphics>, mut exit: MessageWriter<AppExit>) {
    if let Some(fault) = graphics.fault.get() {
        error!("{fault}");
        exit.write(AppExit::error());
    }
}
