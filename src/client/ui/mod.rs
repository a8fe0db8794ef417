//! The panels, the menus and the HUD, which are made with egui.

mod banner;
mod bindings;
mod block_options;
mod block_panel;
mod blueprints;
mod build_panel;
mod builder_hint;
mod channels;
mod clip_banner;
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
mod things_to_try;
mod timeline;
mod titles;
mod toy_panel;
mod toy_tools;
mod worlds;

use bevy::prelude::*;
use bevy_egui::{EguiContexts, EguiPlugin, EguiPrimaryContextPass};

use super::common::{InMenu, Mode};
use super::input::InputState;
use super::running::{CurrentGame, Moment, Recorder, Rewinder, Switches};
use super::view::Ride;

pub fn plugin(app: &mut App) {
    // The order is fixed, since panels that share a layer are painted in it.
    let panels = (
        (
            timeline::show_sign.run_if(|rewinder: Res<Rewinder>| rewinder.is_held()),
            home_marker::show.run_if(not(race::is_on_course)),
            hud::show_points,
            hud::show_aiming.run_if(not(is_rewinding)),
            hud::show_status,
            race::show_clocks,
            channels::show_those_on,
            hud::show_controls.run_if(not(is_rewinding)),
            things_to_try::show.run_if(things_to_try::is_shown.and_then(not(is_rewinding))),
            joints::dashboard::show.run_if(resource_exists::<Ride>),
        )
            .chain()
            .run_if(shows_hud),
        hotbar::show.run_if(
            shows_hud
                .and_then(has_hands)
                .and_then(not(is_holding_toy))
                .and_then(not(in_state(Mode::Timeline)))
                .or_else(in_state(Mode::Palette)),
        ),
        (shape_strip::show.run_if(has_hands), machines::show)
            .chain()
            .run_if(shows_hud.and_then(not(in_state(Mode::Timeline)))),
        (timeline::drag_camera, timeline::show.run_if(shows_hud)).chain().run_if(in_state(Mode::Timeline)),
        overlay::show
            .run_if(|switches: Res<Switches>, moment: Res<Moment>| switches.figures && !moment.is_clean),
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
        notices::show.run_if(not(is_recording)),
        progress::show,
        note_typing,
    );
    let interface = (
        (theme::apply, icons::load).run_if(run_once),
        scale::fit,
        panels.chain().run_if(not(is_replaying)),
        clip_banner::show,
    );
    app.add_plugins(EguiPlugin::default())
        .init_resource::<icons::Icons>()
        .add_systems(EguiPrimaryContextPass, interface.chain());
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
        things_to_try::plugin,
        toy_panel::plugin,
        worlds::plugin,
    ));
}

fn shows_hud(mode: Res<State<Mode>>, switches: Res<Switches>, moment: Res<Moment>) -> bool {
    !switches.bare && !moment.is_clean && !mode.is_menu()
}

fn is_rewinding(rewinder: Res<Rewinder>) -> bool {
    rewinder.is_active()
}

fn is_replaying(recorder: Res<Recorder>) -> bool {
    recorder.is_replaying()
}

fn is_recording(recorder: Res<Recorder>) -> bool {
    recorder.rolling().is_some()
}

fn has_hands(game: Res<CurrentGame>) -> bool {
    !game.has_no_hands()
}

fn is_holding_toy(game: Res<CurrentGame>, mode: Res<State<Mode>>) -> bool {
    game.grip().is_some() && mode.is_in_world()
}

fn note_typing(mut contexts: EguiContexts, mut input_state: ResMut<InputState>) -> Result {
    input_state.typing = contexts.ctx_mut()?.text_edit_focused();
    Ok(())
}
