//! What lies over the world during play: the crosshair, the score and hints.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, vec2};

use super::theme::{self, ACCENT, GAP, SHEER_PANEL, TEXT};
use crate::client::builder::Builder;
use crate::client::bursts::Bursts;
use crate::client::input::{Held, Labels};
use crate::client::mode::Mode;
use crate::client::session::Session;
use crate::client::settings::Control;
use crate::client::view::View;
use crate::game::{Event, Form, Game, Item};
use crate::player::Action;
use crate::toys::{FRUIT_LIMIT, SOFT_LIMIT, ToyCounts};

/// The hint is the first few controls, for the first seconds of play.
const HINT_ROWS: usize = 9;
const HINT_TIME: f32 = 40.0;

/// A race's result shows for this long, s.
const RESULT_TIME: f32 = 8.0;
/// The player is told when time runs slower than this.
const SLOW: f64 = 0.9;

#[derive(Default)]
pub struct Hud {
    /// Seconds spent in play.
    played: f32,
    since_finish: Option<f32>,
}

pub fn show(
    mut contexts: EguiContexts,
    (session, bursts, view): (Res<Session>, Res<Bursts>, Res<View>),
    (mode, builder, time): (Res<Mode>, Res<Builder>, Res<Time<Real>>),
    (labels, held): (Labels, Res<Held>),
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
    let on_foot = !session.game.is_at_machine();
    if mode.is_in_world() && on_foot {
        if let Some([size, advice]) = builder.hint(&session, &labels) {
            theme::panel(context, "builder", Align2::CENTER_TOP, SHEER_PANEL, |ui| {
                ui.set_width(560.0);
                ui.vertical_centered(|ui| {
                    ui.heading(egui::RichText::new(size).color(ACCENT));
                    ui.label(advice);
                });
            });
        } else if let Some(advice) = advice(&session.game, &labels) {
            let area = egui::Area::new(egui::Id::new(("advice", &advice))).interactable(false);
            area.anchor(Align2::CENTER_TOP, [0.0, 0.68 * screen.height()]).show(context, |ui| {
                let frame = egui::Frame::new().fill(SHEER_PANEL).corner_radius(8).inner_margin(6);
                frame.show(ui, |ui| {
                    ui.add(egui::Label::new(egui::RichText::new(advice).color(ACCENT)).extend())
                });
            });
        }
        let strokes = [(1.0, Color32::from_black_alpha(150)), (0.0, Color32::WHITE)];
        for (grow, colour) in strokes.into_iter().filter(|_| session.game.form() == Form::Walker) {
            for size in [vec2(18.0, 2.0), vec2(2.0, 18.0)] {
                painter.rect_filled(
                    egui::Rect::from_center_size(screen.center(), size).expand(grow),
                    0,
                    colour,
                );
            }
        }
    }
    // In a narrow window the builder's banner reaches the corner.
    if !builder.has_mouse() {
        corner(&painter, screen, status(&session.game, &labels, &held));
    }
    let (mut middle, race) = (screen.center_top() + vec2(0.0, GAP), session.game.race());
    hud.since_finish = if session.events.contains(&Event::Finished) {
        Some(0.0)
    } else {
        hud.since_finish.map(|since| since + time.delta_secs())
    };
    let finished = race.last().filter(|_| hud.since_finish.is_some_and(|since| since < RESULT_TIME));
    let clock = race
        .running()
        .map(|time| format!("{time:.1}"))
        .or(finished.map(|time| format!("Finished in {time:.2} s")));
    let best = race.best().filter(|_| clock.is_some()).map(|best| format!("Best {best:.2} s"));
    let busy = (session.pacer.speed() < SLOW)
        .then(|| format!("Busy: time runs at {:.0}%", 100.0 * session.pacer.speed()));
    for (text, size) in
        [(clock, 36.0), (best, 18.0), (busy, 18.0)].into_iter().filter_map(|(text, size)| Some((text?, size)))
    {
        theme::caption(&painter, middle, Align2::CENTER_TOP, &text, size, ACCENT);
        middle.y += 1.2 * size;
    }
    if mode.is_in_world() && session.game.form() == Form::Ball {
        let [jump, sneak, stand] =
            [Action::Jump.into(), Action::Sneak.into(), Control::Become].map(|control| labels.of(control));
        theme::hint(
            context,
            &[
                (&labels.walking(), "rolls"),
                (&jump, "springs"),
                (&sneak, "goes slack"),
                (&stand, "stands up"),
            ],
        );
    }

    if matches!(*mode, Mode::Opening | Mode::Playing)
        && hud.played < HINT_TIME
        && !session.display.figures
        && on_foot
        && session.game.form() == Form::Walker
        && !builder.has_mouse()
    {
        hud.played += time.delta_secs();
        theme::panel(context, "hint", Align2::LEFT_TOP, SHEER_PANEL, |ui| {
            theme::controls(ui, &labels.summary()[..HINT_ROWS])
        });
    }
    Ok(())
}

/// What can be done with what is in hand or in view.
fn advice(game: &Game, labels: &Labels) -> Option<String> {
    let target = game.target().filter(|_| game.form() == Form::Walker);
    let [remove, place] = [Action::Remove, Action::Place].map(|action| labels.of(action));
    if game.grip().is_some() {
        let (wheel, pin) = (labels.scrolling(), labels.of(Control::Pin));
        Some(theme::in_a_row(&[
            (&remove, "throws"),
            (&place, "lets go"),
            (&wheel, "moves it"),
            (&pin, "pins"),
        ]))
    } else if game.hotbar().held() == Item::Hand
        && game.form() == Form::Walker
        && game.toy_in_view().is_some()
    {
        Some(theme::in_a_row(&[(&place, "grabs"), (&remove, "deletes")]))
    } else if game.is_machine(target?.pos) {
        Some(format!("{place} to play"))
    } else if game.is_dispenser_blocked(target?.pos) {
        Some("Blocked: it needs more room underneath".to_owned())
    } else {
        Some(format!("Drops a {} every {} s", target?.block.choice("toy")?, target?.block.choice("every")?))
    }
}

/// On a backing, since white text is lost against the clouds.
fn corner(painter: &egui::Painter, screen: egui::Rect, lines: impl Iterator<Item = (String, f32, Color32)>) {
    const MARGIN: egui::Vec2 = vec2(10.0, 6.0);
    let (backing, mut at) =
        (painter.add(egui::Shape::Noop), screen.right_top() + vec2(-GAP - MARGIN.x, GAP + MARGIN.y));
    let covered = lines.map(|(text, size, colour)| {
        let line = painter.text(at, Align2::RIGHT_TOP, text, egui::FontId::proportional(size), colour);
        at.y = line.bottom();
        line
    });
    if let Some(covered) = covered.reduce(egui::Rect::union) {
        painter.set(backing, egui::Shape::rect_filled(covered.expand2(MARGIN), 10, SHEER_PANEL));
    }
}

/// The lines in the corner, each with its size.
fn status(game: &Game, labels: &Labels, held: &Held) -> impl Iterator<Item = (String, f32, Color32)> {
    let on_foot = !game.is_at_machine();
    let note = |text: String| (text, 18.0, ACCENT);
    let toggled = |action, name| {
        held.is_toggled(action).then(|| note(format!("{name}: {} ends it", labels.of(action))))
    };
    let (clock, ToyCounts { fruits, soft_bodies: softs }) = (game.toy_clock(), game.toy_counts());
    let count = |name: &str, count: usize, limit: usize| {
        (count > 0 && on_foot).then(|| {
            (format!("{name} {count} / {limit}"), 17.0, if count < limit { TEXT } else { theme::ERROR })
        })
    };
    let lines = [
        (game.score() > 0 && on_foot).then(|| (format!("Score {}", game.score()), 24.0, TEXT)),
        count("Fruits", fruits, FRUIT_LIMIT),
        count("Soft toys", softs, SOFT_LIMIT),
        clock.paused.then(|| {
            note(format!(
                "Toys paused: {} goes on, {} steps",
                labels.of(Control::Pause),
                labels.of(Control::Step)
            ))
        }),
        (clock.slowdown > 1).then(|| {
            note(format!("Toys {} times slower: {} ends it", clock.slowdown, labels.of(Control::Slow)))
        }),
        toggled(Action::Sprint, "Sprinting"),
        toggled(Action::Sneak, "Sneaking"),
    ];
    lines.into_iter().flatten()
}
