//! The console: one line of the command language at a time, with a history.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::style::ScrollAnimation;
use bevy_egui::egui::text::{CCursor, CCursorRange};
use bevy_egui::egui::{self, Align, Align2, Event, Key, RichText, TextEdit};

use super::theme::{self, ACCENT, ERROR, GAP, PANEL, TEXT};
use super::{clip_banner, hotbar};
use crate::client::common::{ConsoleLine, FrameSet, Mode, ModeSwitch};
use crate::client::running::{Recorder, ScriptSource, Scripts};
use crate::client::settings::{Bindings, Control, Device, Settings, Trigger};
use crate::script::Script;

/// The log keeps this many entries.
const SCROLLBACK: usize = 200;
/// It shows this many bytes of each line. The whole of a report is on standard output.
const LONGEST: usize = 4000;

pub fn plugin(app: &mut App) {
    app.init_resource::<Console>()
        .add_systems(Update, collect_lines.in_set(FrameSet::Draw))
        .add_systems(OnExit(Mode::Console), |mut console: ResMut<Console>| console.close());
}

#[derive(Resource, Default)]
pub struct Console {
    line: String,
    log: VecDeque<ConsoleLine>,
    /// Whether the log has grown since it was last shown, so that its end must come into view.
    has_news: bool,
    history: Vec<String>,
    /// How many lines back in the history the player has gone. At 0 they are on the new line, which `draft` keeps
    /// meanwhile.
    recalled: usize,
    draft: String,
    /// Whether the console was open in the last frame.
    open: bool,
    /// Whether its line had the keyboard in the last frame.
    listening: bool,
    /// Typing that the line has not had yet. A slow frame can bring several lines at once.
    typing: Vec<Event>,
}

/// Keeps the log, whether or not the console is open.
fn collect_lines(mut lines: MessageReader<ConsoleLine>, mut console: ResMut<Console>) {
    console.has_news |= !lines.is_empty();
    console.log.extend(lines.read().cloned());
    let excess = console.log.len().saturating_sub(SCROLLBACK);
    console.log.drain(..excess);
}

pub fn show(
    mut contexts: EguiContexts,
    (mut scripts, mut mode): (ResMut<Scripts>, ModeSwitch),
    (settings, recorder): (Res<Settings>, Res<Recorder>),
    mut console: ResMut<Console>,
) -> Result {
    let context = contexts.ctx_mut()?;
    // The console stays out of a picture, and keeps what is typed meanwhile.
    let has_banner = recorder.rolling().map(|clip| clip.is_for_player());
    let is_hidden = scripts.wanted_screenshot().is_some() || has_banner == Some(false);
    console.listening &= !is_hidden;
    let key = console.feed_typing(context, &settings.bindings);
    match has_banner {
        _ if is_hidden => {}
        Some(_) => console.draw_in_banner(context),
        None => console.draw(context),
    }
    match key {
        Some(Key::Enter) if console.line.trim().is_empty() => {
            console.close();
            mode.set(Mode::Playing);
        }
        Some(Key::Enter) => console.submit(&mut scripts),
        Some(Key::ArrowUp) => console.recall(context, 1),
        Some(Key::ArrowDown) => console.recall(context, -1),
        _ => {}
    }
    Ok(())
}

fn shortened(line: &str) -> String {
    let end = line.floor_char_boundary(LONGEST);
    format!("{}{}", &line[..end], if end < line.len() { " …" } else { "" })
}

fn line_id() -> egui::Id {
    egui::Id::new("console line")
}

impl Console {
    /// Forgets the unfinished line and any typing. The log and the history stay.
    fn close(&mut self) {
        (self.open, self.listening, self.recalled) = (false, false, 0);
        self.line.clear();
        self.typing.clear();
    }

    /// Gives egui the typing up to the next key that the console handles itself, and returns that key.
    fn feed_typing(&mut self, context: &egui::Context, bindings: &Bindings) -> Option<Key> {
        let is_typing =
            |event: &mut Event| matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_));
        context.input_mut(|input| self.typing.extend(input.events.extract_if(.., is_typing)));
        if !std::mem::replace(&mut self.open, true) {
            // The key that opened the console is not for the line, and nor is anything before it.
            let openers =
                bindings.triggers(Control::Console, Device::Keyboard).filter_map(|trigger| match trigger {
                    Trigger::Key(key) => bevy_egui::helpers::bevy_to_egui_physical_key(&key),
                    _ => None,
                });
            let openers: Vec<Key> = openers.collect();
            let is_opener = |event: &Event| match event {
                Event::Key { physical_key: Some(key), pressed: true, .. } => openers.contains(key),
                _ => false,
            };
            let opener = self.typing.iter().position(is_opener);
            self.typing.drain(..opener.map_or(self.typing.len(), |at| at + 1));
        }
        if !self.listening {
            return None;
        }
        let own_key = self.typing.iter().enumerate().find_map(|(at, event)| match *event {
            Event::Key { key: key @ (Key::Enter | Key::ArrowUp | Key::ArrowDown), pressed: true, .. } => {
                Some((at, key))
            }
            _ => None,
        });
        let until = own_key.map_or(self.typing.len(), |(at, _)| at);
        context.input_mut(|input| input.events.extend(self.typing.drain(..until)));
        let (_, key) = own_key?;
        self.typing.remove(0);
        Some(key)
    }

    fn draw(&mut self, context: &egui::Context) {
        let screen = context.viewport_rect();
        let area = egui::Area::new("console".into()).anchor(Align2::CENTER_BOTTOM, [0.0, -hotbar::HEIGHT]);
        area.order(egui::Order::Foreground).show(context, |ui| {
            theme::frame(PANEL).show(ui, |ui| {
                ui.set_width((screen.width() - 4.0 * GAP).min(780.0));
                let height = 0.45 * screen.height();
                egui::ScrollArea::vertical()
                    .auto_shrink([false, true])
                    .min_scrolled_height(height)
                    .max_height(height)
                    .stick_to_bottom(true)
                    .show(ui, |ui| self.draw_log(ui));
                self.draw_line(ui, 6);
            });
        });
    }

    /// Shows only the line, where a clip does not see it. So the player can type what is to happen in the clip.
    fn draw_in_banner(&mut self, context: &egui::Context) {
        let room = clip_banner::middle(context);
        let area = egui::Area::new("console in banner".into()).pivot(Align2::LEFT_CENTER);
        area.fixed_pos(room.left_center()).show(context, |ui| {
            ui.set_width(room.width());
            self.draw_line(ui, 2);
        });
    }

    fn draw_line(&mut self, ui: &mut egui::Ui, margin: i8) {
        ui.memory_mut(|memory| memory.request_focus(line_id()));
        let line = TextEdit::singleline(&mut self.line).id(line_id()).code_editor().margin(margin);
        let line = line
            .desired_width(f32::INFINITY)
            .hint_text("Type help for the commands. Up recalls; Esc closes.");
        self.listening = ui.add(line).has_focus() && !ui.is_sizing_pass();
    }

    fn draw_log(&mut self, ui: &mut egui::Ui) {
        for entry in &self.log {
            let (prompt, text, colour) = match entry {
                ConsoleLine::Typed(text) => ("> ", text, ACCENT),
                ConsoleLine::Report(text) => ("", text, TEXT),
                ConsoleLine::Error(text) => ("", text, ERROR),
            };
            let lines: Vec<String> = text.lines().map(shortened).collect();
            ui.label(RichText::new(format!("{prompt}{}", lines.join("\n"))).monospace().color(colour));
        }
        if std::mem::take(&mut self.has_news) {
            ui.scroll_to_cursor_animation(Some(Align::BOTTOM), ScrollAnimation::none());
        }
    }

    fn submit(&mut self, scripts: &mut Scripts) {
        let line = std::mem::take(&mut self.line);
        self.log.push_back(ConsoleLine::Typed(line.clone()));
        match Script::parse("console", &line) {
            Ok(script) => scripts.start(script, ScriptSource::Console),
            Err(error) => {
                self.log.extend(error.problems().map(|problem| ConsoleLine::Error(problem.to_owned())))
            }
        }
        if self.history.last() != Some(&line) {
            self.history.push(line);
        }
        (self.recalled, self.has_news) = (0, true);
    }

    fn recall(&mut self, context: &egui::Context, back: isize) {
        if self.recalled == 0 {
            self.draft.clone_from(&self.line);
        }
        self.recalled = self.recalled.saturating_add_signed(back).min(self.history.len());
        self.line.clone_from(self.history.get(self.history.len() - self.recalled).unwrap_or(&self.draft));
        if let Some(mut state) = TextEdit::load_state(context, line_id()) {
            state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(self.line.chars().count()))));
            state.store(context, line_id());
        }
    }
}
