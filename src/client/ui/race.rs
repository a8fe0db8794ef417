//! The race clock, and what a course tells its runner: checkpoints, falls, the result, and how to start again.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Pos2, Stroke, vec2};

use super::banner::Banner;
use super::icons::Icons;
use super::theme::{self, ACCENT, GAP, SHEER_PANEL, TEXT};
use crate::client::input::Labels;
use crate::client::running::{Clock, CurrentGame, GameEvent, Moment};
use crate::client::settings::{Control, Settings};
use crate::game::{Course, Event, Form, Game};

/// A race's result shows for this long, and any other news of it for this long, s.
const RESULT_TIME: f32 = 8.0;
const NEWS_TIME: f32 = 2.5;
/// The player is told when game time runs at less than this share of real time.
const SLOW: f64 = 0.9;
/// The dots that stand for checkpoints are this far apart, in points.
const DOT_SPACING: f32 = 22.0;

/// The last thing that happened in a race.
#[derive(Clone, Copy, PartialEq)]
pub enum RaceNews {
    Checkpoint(usize),
    Fell,
    Finished,
}

impl RaceNews {
    fn lasts(self) -> f32 {
        if self == Self::Finished { RESULT_TIME } else { NEWS_TIME }
    }
}

/// Whether the player is a ball in a world that has a course.
pub fn is_on_course(game: Res<CurrentGame>) -> bool {
    game.course().is_some() && game.form() == Form::Ball
}

/// Shows a race's time and news, and a warning if game time is running slow.
pub fn show_clocks(
    mut contexts: EguiContexts,
    mut events: MessageReader<GameEvent>,
    (game, clock, moment): (Res<CurrentGame>, Res<Clock>, Res<Moment>),
    (labels, icons, settings): (Labels, Res<Icons>, Res<Settings>),
    mut latest: Local<Option<(RaceNews, f64)>>,
) -> Result {
    for event in events.read() {
        *latest = match event.0 {
            Event::Checkpoint(number) => Some((RaceNews::Checkpoint(number), moment.time)),
            Event::Fell => Some((RaceNews::Fell, moment.time)),
            Event::Finished => Some((RaceNews::Finished, moment.time)),
            Event::Rewound | Event::NewWorld | Event::Teleported => None,
            _ => *latest,
        };
    }
    let aged = latest.map(|(news, time)| (news, (moment.time - time).max(0.0) as f32));
    let news = aged.filter(|&(news, age)| age < news.lasts());

    let context = contexts.ctx_mut()?;
    let mut column = TopColumn::new(context);
    match (game.course(), news) {
        (Some(_), Some((RaceNews::Finished, age))) => {
            result(&game, &labels).show(context, &icons, [age, RESULT_TIME - age], settings.motion_effects)
        }
        (Some(course), news) => show_run(&mut column, &game, course, news.map(|(news, _)| news), &labels),
        (None, news) => show_time(&mut column, &game, news.is_some()),
    }
    let speed = clock.pacer.speed();
    if speed < SLOW {
        column.line(&format!("Busy: time runs at {:.0}%", 100.0 * speed), 18.0, ACCENT);
    }
    Ok(())
}

/// Shows the time of a run between two lines.
fn show_time(column: &mut TopColumn, game: &Game, has_just_finished: bool) {
    let time = match (game.race().running(), game.race().last()) {
        (Some(time), _) => format!("{time:.1}"),
        (None, Some(time)) if has_just_finished => format!("Finished in {time:.2} s"),
        (None, _) => return,
    };
    column.line(&time, 36.0, ACCENT);
    show_best(column, game);
}

fn show_best(column: &mut TopColumn, game: &Game) {
    if let Some(best) = game.race().best() {
        column.line(&format!("Best {best:.2} s"), 18.0, ACCENT);
    }
    if game.is_race_rewound() {
        column.line("Rewound: no best time", 18.0, ACCENT);
    }
}

/// Shows how far a run of a course has come, or else how to begin one.
fn show_run(column: &mut TopColumn, game: &Game, course: &Course, news: Option<RaceNews>, labels: &Labels) {
    let (race, count, restart) = (game.race(), course.checkpoints.len(), labels.of(Control::Restart));
    let Some(time) = race.running() else {
        // A gamepad's button has another use for a walker.
        let key = if game.form() == Form::Walker && labels.has_gamepad() {
            Control::Become
        } else {
            Control::Restart
        };
        let deed = if key == Control::Become { "makes you a ball" } else { "starts a run" };
        return column.line(&format!("{} {deed}", labels.of(key)), 22.0, TEXT);
    };
    column.line(&format!("{time:.1}"), 36.0, ACCENT);
    column.dots(race.checkpoints(), count);
    show_best(column, game);
    column.line(&format!("{restart} starts again"), 16.0, TEXT);

    let is_past_next =
        course.stages().skip(race.checkpoints() + 2).any(|stage| stage.holds(game.player().position()));
    let words = match news {
        _ if time == 0.0 => "Roll through every hoop to the finish".to_owned(),
        _ if is_past_next => format!("You have missed checkpoint {}", race.checkpoints() + 1),
        Some(RaceNews::Checkpoint(number)) => format!("Checkpoint {number} of {count}"),
        Some(RaceNews::Fell) if race.checkpoints() > 0 => {
            format!("Back to checkpoint {}", race.checkpoints())
        }
        _ => return,
    };
    column.news(&words);
}

/// The banner at the finish of a course.
fn result(game: &Game, labels: &Labels) -> Banner {
    let race = game.race();
    let verdict = match race.best() {
        _ if game.is_race_rewound() => "Rewound: no best time".to_owned(),
        Some(best) if race.last() != Some(best) => format!("Best {best:.2} s"),
        _ => "Your best!".to_owned(),
    };
    Banner {
        title: format!("Finished in {:.2} s", race.last().unwrap_or_default()),
        detail: format!("{verdict}   ·   {} starts again", labels.of(Control::Restart)),
        icon: None,
    }
}

/// Paints one thing under another, down from the middle of the window's top.
struct TopColumn {
    painter: egui::Painter,
    at: Pos2,
}

impl TopColumn {
    fn new(context: &egui::Context) -> Self {
        let painter = context.layer_painter(egui::LayerId::background());
        Self { painter, at: context.viewport_rect().center_top() + vec2(0.0, GAP) }
    }

    fn line(&mut self, text: &str, size: f32, colour: Color32) {
        theme::caption(&self.painter, self.at, Align2::CENTER_TOP, text, size, colour);
        self.at.y += 1.2 * size;
    }

    /// Paints a line on a dark backing.
    fn news(&mut self, text: &str) {
        const SIZE: f32 = 28.0;
        self.at.y += 2.0 * GAP;
        let size =
            self.painter.layout_no_wrap(text.to_owned(), egui::FontId::proportional(SIZE), TEXT).size();
        let backing = Align2::CENTER_TOP.anchor_size(self.at, size).expand2(vec2(16.0, 8.0));
        self.painter.rect_filled(backing, 12, SHEER_PANEL);
        self.line(text, SIZE, ACCENT);
        self.at.y += GAP;
    }

    /// Paints a row of dots, of which the first few are lit.
    fn dots(&mut self, lit: usize, count: usize) {
        for nth in 0..count {
            let centre = self.at + DOT_SPACING * vec2(nth as f32 - (count as f32 - 1.0) / 2.0, 0.5);
            self.painter.circle(
                centre,
                7.0,
                if nth < lit { ACCENT } else { SHEER_PANEL },
                Stroke::new(1.5, TEXT),
            );
        }
        self.at.y += 1.2 * DOT_SPACING;
    }
}
