//! What lies over the world during play: the crosshair, the score and hints.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, vec2};

use super::OverlayShown;
use super::theme::{self, ACCENT, GAP, SHEER_PANEL, TEXT};
use crate::client::builder::Builder;
use crate::client::bursts::Bursts;
use crate::client::input::CONTROLS;
use crate::client::mode::Mode;
use crate::client::session::Session;
use crate::client::view::View;

/// The hint is the first few controls, for the first seconds of play.
const HINT_ROWS: usize = 9;
const HINT_TIME: f32 = 40.0;

/// The player is told when time runs slower than this.
const SLOW: f64 = 0.9;

#[derive(Default)]
pub struct Hud {
    /// Seconds spent in play.
    played: f32,
}

pub fn show(
    mut contexts: EguiContexts,
    (session, bursts, view): (Res<Session>, Res<Bursts>, Res<View>),
    (mode, overlay, time): (Res<Mode>, Res<OverlayShown>, Res<Time<Real>>),
    builder: Res<Builder>,
    mut hud: Local<Hud>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let (screen, painter) = (context.viewport_rect(), context.layer_painter(egui::LayerId::background()));

    for (place, points, opacity) in bursts.points(session.time()) {
        if let Some(at) = view.project(place) {
            let at = screen.lerp_inside(vec2(at.x, at.y));
            theme::caption(
                &painter,
                at,
                Align2::CENTER_BOTTOM,
                &format!("+{points}"),
                24.0,
                ACCENT.gamma_multiply(opacity),
            );
        }
    }
    let on_foot = session.game.fruit_box().is_none();
    if mode.is_in_world() && on_foot {
        if let Some([size, advice]) = builder.hint(&session) {
            theme::panel(context, "builder", Align2::CENTER_TOP, SHEER_PANEL, |ui| {
                ui.set_width(560.0);
                ui.vertical_centered(|ui| {
                    ui.heading(egui::RichText::new(size).color(ACCENT));
                    ui.label(advice);
                });
            });
        } else if session.game.target().is_some_and(|hit| session.game.box_at(hit.pos).is_some()) {
            theme::caption(
                &painter,
                screen.center() + vec2(0.0, 24.0),
                Align2::CENTER_TOP,
                "Right click to play",
                18.0,
                ACCENT,
            );
        }
        for (grow, colour) in [(1.0, Color32::from_black_alpha(150)), (0.0, Color32::WHITE)] {
            for size in [vec2(18.0, 2.0), vec2(2.0, 18.0)] {
                painter.rect_filled(
                    egui::Rect::from_center_size(screen.center(), size).expand(grow),
                    0,
                    colour,
                );
            }
        }
    }
    if session.game.score() > 0 && on_foot {
        let score = format!("Score {}", session.game.score());
        theme::caption(
            &painter,
            screen.right_top() + vec2(-GAP - 4.0, GAP),
            Align2::RIGHT_TOP,
            &score,
            24.0,
            TEXT,
        );
    }
    if session.pacer.speed() < SLOW {
        let text = format!("Busy: time runs at {:.0}%", 100.0 * session.pacer.speed());
        theme::caption(
            &painter,
            screen.center_top() + vec2(0.0, GAP),
            Align2::CENTER_TOP,
            &text,
            18.0,
            ACCENT,
        );
    }

    if matches!(*mode, Mode::Opening | Mode::Playing)
        && hud.played < HINT_TIME
        && !overlay.0
        && on_foot
        && !builder.has_mouse()
    {
        hud.played += time.delta_secs();
        theme::panel(context, "hint", Align2::LEFT_TOP, SHEER_PANEL, |ui| {
            theme::controls(ui, &CONTROLS[..HINT_ROWS])
        });
    }
    Ok(())
}
