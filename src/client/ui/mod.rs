//! The interface, in egui.

mod console;
mod fruit_box;
mod hotbar;
mod hud;
mod overlay;
mod palette;
mod pause;
mod theme;
mod toy_panel;

use bevy::prelude::*;
use bevy_egui::{EguiPlugin, EguiPrimaryContextPass};

use super::mode::Mode;
use super::session::Session;

/// Whether the crosshair, hotbar and score are drawn.
#[derive(Resource)]
pub struct HudShown(pub bool);

/// Whether the panel of figures is drawn.
#[derive(Resource, Default)]
pub struct OverlayShown(pub bool);

pub fn plugin(app: &mut App) {
    let panels = (
        (theme::apply, hotbar::load_icons).run_if(run_once),
        hud::show.run_if(|hud: Res<HudShown>| hud.0),
        hotbar::show.run_if(|hud: Res<HudShown>, mode: Res<Mode>, session: Res<Session>| {
            (hud.0 && session.game.fruit_box().is_none()) || *mode == Mode::Palette
        }),
        fruit_box::show.run_if(|hud: Res<HudShown>, mode: Res<Mode>| hud.0 && *mode != Mode::Paused),
        overlay::show.run_if(|overlay: Res<OverlayShown>| overlay.0),
        palette::show.run_if(resource_equals(Mode::Palette)),
        toy_panel::show,
        pause::show.run_if(resource_equals(Mode::Paused)),
        console::show,
    );
    // Without arrays of textures, egui's shader is several times faster on a software driver.
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None })
        .insert_resource(HudShown(true))
        .init_resource::<OverlayShown>()
        .init_resource::<hotbar::Icons>()
        .add_systems(EguiPrimaryContextPass, panels.chain());
}
