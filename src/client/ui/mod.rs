//! The interface, in egui.

mod build_panel;
mod console;
mod crane;
mod fruit_box;
mod hotbar;
mod hud;
mod notices;
mod overlay;
mod palette;
mod pause;
mod theme;
mod toy_panel;
mod toy_tools;
mod worlds;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};

use super::mode::Mode;
use super::session::Session;
pub use theme::capitalised;

/// Whether the panel of figures is drawn.
#[derive(Resource, Default)]
pub struct OverlayShown(pub bool);

/// Whether a text field has the keyboard.
#[derive(Resource, Default)]
pub struct Typing(pub bool);

pub fn plugin(app: &mut App) {
    let panels = (
        (theme::apply, hotbar::load_icons).run_if(run_once),
        hud::show.run_if(|session: Res<Session>| !session.display.bare),
        hotbar::show.run_if(|mode: Res<Mode>, session: Res<Session>| {
            (!session.display.bare && !session.game.has_no_hands()) || *mode == Mode::Palette
        }),
        (fruit_box::show, crane::show).run_if(|mode: Res<Mode>, session: Res<Session>| {
            !session.display.bare && !matches!(*mode, Mode::Paused | Mode::Worlds)
        }),
        overlay::show.run_if(|overlay: Res<OverlayShown>| overlay.0),
        palette::show.run_if(resource_equals(Mode::Palette)),
        toy_panel::show,
        build_panel::show,
        worlds::show,
        pause::show.run_if(resource_equals(Mode::Paused)),
        console::show,
        notices::show,
        note_typing,
    );
    // Without arrays of textures, egui's shader is several times faster on a software driver.
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None })
        .init_resource::<OverlayShown>()
        .init_resource::<Typing>()
        .init_resource::<hotbar::Icons>()
        .add_systems(EguiPrimaryContextPass, panels.chain());
}

fn note_typing(mut contexts: EguiContexts, mode: Res<Mode>, mut typing: ResMut<Typing>) -> Result {
    typing.0 = !mode.is_in_world() && *mode != Mode::Console && contexts.ctx_mut()?.text_edit_focused();
    Ok(())
}
