//! The interface, in egui.

mod bindings;
mod build_panel;
mod console;
mod crane;
mod fonts;
mod fruit_box;
mod hotbar;
mod hud;
mod notices;
mod overlay;
mod palette;
mod pause;
#[cfg(feature = "gamepad")]
mod pointer;
mod scale;
mod settings;
mod theme;
mod toy_panel;
mod toy_tools;
mod worlds;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};

use super::input::Attention;
use super::mode::Mode;
use super::session::Session;
pub use worlds::scene_title;

pub fn plugin(app: &mut App) {
    let panels = (
        (theme::apply, hotbar::load_icons).run_if(run_once),
        scale::fit,
        hud::show.run_if(|mode: Res<Mode>, session: Res<Session>| !session.display.bare && !mode.is_menu()),
        hotbar::show.run_if(|mode: Res<Mode>, session: Res<Session>| {
            (!session.display.bare && !session.game.has_no_hands() && !mode.is_menu())
                || *mode == Mode::Palette
        }),
        (fruit_box::show, crane::show)
            .run_if(|mode: Res<Mode>, session: Res<Session>| !session.display.bare && !mode.is_menu()),
        overlay::show.run_if(|session: Res<Session>| session.display.figures),
        palette::show.run_if(resource_equals(Mode::Palette)),
        toy_panel::show,
        build_panel::show,
        // The picture is judged by eye while its settings are changed.
        theme::shade.run_if(|mode: Res<Mode>| mode.is_menu() && *mode != Mode::Settings),
        worlds::show,
        pause::show.run_if(resource_equals(Mode::Paused)),
        settings::show.run_if(resource_equals(Mode::Settings)),
        console::show,
        notices::show,
        note_typing,
    );
    // Without arrays of textures, egui's shader is several times faster on a software driver.
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None })
        .add_plugins(fonts::plugin)
        .init_resource::<hotbar::Icons>()
        .add_systems(EguiPrimaryContextPass, panels.chain());
    #[cfg(feature = "gamepad")]
    app.add_plugins(pointer::plugin);
}

fn note_typing(mut contexts: EguiContexts, mut attention: ResMut<Attention>) -> Result {
    attention.typing = contexts.ctx_mut()?.text_edit_focused();
    Ok(())
}
