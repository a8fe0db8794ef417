//! The panels, the menus and the HUD, which are made with egui.

mod banner;
mod bindings;
mod block_options;
mod block_panel;
mod blueprints;
mod build_panel;
mod builder_hint;
mod channels;
mod console;
mod folders;
mod fonts;
mod home_marker;
mod hotbar;
mod hud;
mod icons;
mod import;
mod joints;
mod machines;
mod notices;
mod overlay;
mod palette;
mod pause;
#[cfg(feature = "gamepad")]
mod pointer;
mod progress;
mod race;
mod scale;
mod settings;
mod shape_strip;
mod squish;
mod theme;
mod timeline;
mod toy_panel;
mod toy_tools;
mod worlds;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};

use super::common::{InMenu, Mode};
use super::input::InputState;
use super::running::{CurrentGame, Rewinder, Switches};
use super::view::Ride;

pub fn plugin(app: &mut App) {
    // The order is fixed, since panels that share a layer are painted in it.
    let panels = (
        (theme::apply, icons::load).run_if(run_once),
        scale::fit,
        (
            timeline::show_sign.run_if(|rewinder: Res<Rewinder>| rewinder.is_held()),
            home_marker::show.run_if(not(race::is_on_course)),
            hud::show_points,
            hud::show_aiming.run_if(not(is_rewinding)),
            hud::show_status,
            race::show_clocks,
            channels::show_those_on,
            hud::show_controls.run_if(not(is_rewinding)),
            joints::dashboard::show.run_if(resource_exists::<Ride>),
        )
            .chain()
            .run_if(shows_hud),
        hotbar::show.run_if(
            shows_hud
                .and_then(has_hands)
                .and_then(not(in_state(Mode::Timeline)))
                .or_else(in_state(Mode::Palette)),
        ),
        (shape_strip::show.run_if(has_hands), machines::show)
            .chain()
            .run_if(shows_hud.and_then(not(in_state(Mode::Timeline)))),
        (timeline::drag_camera, timeline::show.run_if(shows_hud)).chain().run_if(in_state(Mode::Timeline)),
        overlay::show.run_if(|switches: Res<Switches>| switches.figures),
        palette::show.run_if(in_state(Mode::Palette)),
        blueprints::show.run_if(in_state(Mode::Blueprints)),
        (
            (toy_panel::follow_loosening, toy_panel::show).chain().run_if(in_state(Mode::Tuning)),
            block_panel::show.run_if(in_state(Mode::Adjusting)),
            joints::panel::show.run_if(in_state(Mode::TuningJoint)),
        )
            .chain(),
        (build_panel::notice_edits, build_panel::show).chain().run_if(in_state(Mode::Building)),
        // The picture is not dimmed under the settings, since the player judges them by it.
        theme::shade.run_if(in_state(InMenu).and_then(not(in_state(Mode::Settings)))),
        worlds::show.run_if(in_state(Mode::Worlds)),
        import::show.run_if(in_state(Mode::Importing).or_else(in_state(Mode::ImportingWorld))),
        pause::show.run_if(in_state(Mode::Paused)),
        settings::show.run_if(in_state(Mode::Settings)),
        console::show.run_if(in_state(Mode::Console)),
        notices::show,
        progress::show,
        note_typing,
    );
    // Without arrays of textures, egui's shader is several times faster on a software driver.
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None })
        .init_resource::<icons::Icons>()
        .add_systems(EguiPrimaryContextPass, panels.chain());
    app.add_plugins((
        block_panel::plugin,
        blueprints::plugin,
        build_panel::plugin,
        console::plugin,
        fonts::plugin,
        import::plugin,
        joints::panel::plugin,
        notices::plugin,
        palette::plugin,
        #[cfg(feature = "gamepad")]
        pointer::plugin,
        toy_panel::plugin,
        worlds::plugin,
    ));
}

fn shows_hud(mode: Res<State<Mode>>, switches: Res<Switches>) -> bool {
    !switches.bare && !mode.is_menu()
}

fn is_rewinding(rewinder: Res<Rewinder>) -> bool {
    rewinder.is_active()
}

fn has_hands(game: Res<CurrentGame>) -> bool {
    !game.has_no_hands()
}

fn note_typing(mut contexts: EguiContexts, mut input_state: ResMut<InputState>) -> Result {
    input_state.typing = contexts.ctx_mut()?.text_edit_focused();
    Ok(())
}
