//! The timeline's panel, and the sign that shows while the key that rewinds is held.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Pos2, RichText, Sense, vec2};
use glam::DVec2;

use super::theme::{self, ACCENT, FAINT, GAP, SHEER_PANEL, TEXT};
use crate::client::common::{Mode, ModeSwitch};
use crate::client::input::{Labels, RewindInput};
use crate::client::running::{CurrentGame, Driver, Rewinder};
use crate::client::settings::{Control, Settings};
use crate::client::view::FreeCamera;
use crate::game::REWIND_SECONDS;
use crate::math::TICK;

/// The widths of the panel, at most, and of the sign, in points.
const PANEL_WIDTH: f32 = 1000.0;
const SIGN_WIDTH: f32 = 262.0;
/// The bar has a mark every so many seconds.
const MARK_PERIOD: usize = 10;
/// The colours of the bar: where nothing is held, where the past is, and where playing on would forget it.
const EMPTY: Color32 = Color32::from_rgb(40, 46, 62);
const KEPT: Color32 = Color32::from_rgb(84, 150, 240);
const FORGOTTEN: Color32 = Color32::from_rgb(112, 120, 140);
/// The glow at the edges of the picture while it runs backwards, and its width as a share of the picture's height.
const GLOW: Color32 = Color32::from_rgba_premultiplied(16, 44, 110, 150);
const GLOW_WIDTH: f32 = 0.14;
/// At the usual sensitivity, a drag of one point turns the camera by this, degrees.
const DRAG_TURN: f64 = 0.2;

/// The last minute, with the present at its right end. Times are in seconds before the present.
#[derive(Clone, Copy)]
struct TimeBar {
    held: f64,
    cursor: f64,
}

impl TimeBar {
    /// The cursor is given in ticks before the present.
    fn new(game: &CurrentGame, cursor: f64) -> Self {
        let held = game.ticks_held() as f64 * TICK;
        Self { held, cursor: (cursor * TICK).clamp(0.0, held) }
    }

    fn point_of(seconds: f64, track: egui::Rect) -> Pos2 {
        track.lerp_inside(vec2(1.0 - (seconds / REWIND_SECONDS) as f32, 0.5))
    }

    fn seconds_at(point: Pos2, track: egui::Rect) -> f64 {
        f64::from((track.right() - point.x) / track.width()) * REWIND_SECONDS
    }

    fn paint(self, painter: &egui::Painter, track: egui::Rect) {
        let stretches =
            [(REWIND_SECONDS, 0.0, EMPTY), (self.held, 0.0, FORGOTTEN), (self.held, self.cursor, KEPT)];
        for (from, to, colour) in stretches {
            let [left, right] = [from, to].map(|seconds| Self::point_of(seconds, track).x);
            painter.rect_filled(egui::Rect::from_x_y_ranges(left..=right, track.y_range()), 4, colour);
        }
        painter.circle_filled(Self::point_of(self.cursor, track), track.height(), ACCENT);
    }

    /// Shows it with its marks, and gives the time that the pointer is pressed on, if any.
    fn slider(self, ui: &mut egui::Ui) -> Option<f64> {
        let (area, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 44.0), Sense::CLICK | Sense::DRAG);
        let track = egui::Rect::from_min_size(area.min + vec2(16.0, 10.0), vec2(area.width() - 32.0, 10.0));
        self.paint(ui.painter(), track);
        for seconds in (0..=REWIND_SECONDS as u32).step_by(MARK_PERIOD) {
            let text = if seconds == 0 { "now".to_owned() } else { format!("{seconds} s") };
            let at = Self::point_of(seconds.into(), track) + vec2(0.0, 13.0);
            ui.painter().text(at, Align2::CENTER_TOP, text, egui::FontId::proportional(13.0), FAINT);
        }
        response.interact_pointer_pos().map(|point| Self::seconds_at(point, track).clamp(0.0, self.held))
    }
}

/// Shows the button that opens the timeline, and says whether it was clicked.
pub fn button(ui: &mut egui::Ui, size: egui::Vec2, game: &CurrentGame) -> bool {
    let button = egui::Button::new("Timeline").min_size(size);
    ui.add(button).on_hover_text(format!("Look at the past. {}.", reach(game))).clicked()
}

/// Says how much of the past there is.
fn reach(game: &CurrentGame) -> String {
    let seconds = game.ticks_held() as f64 * TICK;
    match game.is_timeline_cut_short() {
        true => format!("Only {seconds:.0} s fit in memory"),
        false => format!("{seconds:.0} s are held"),
    }
}

/// Shows the panel of the timeline.
pub fn show(
    mut contexts: EguiContexts,
    (mut driver, mut mode): (Driver, ModeSwitch),
    (labels, camera): (Labels, Option<Res<FreeCamera>>),
    mut commands: Commands,
) -> Result {
    let context = contexts.ctx_mut()?;
    let cursor = driver.rewinder().cursor();
    let bar = TimeBar::new(driver.current(), cursor);
    theme::panel(context, "timeline", Align2::CENTER_BOTTOM, SHEER_PANEL, |ui| {
        ui.set_width(PANEL_WIDTH.min(context.viewport_rect().width() - 4.0 * GAP));
        theme::compact(ui);
        ui.horizontal(|ui| {
            heading(ui, bar, driver.current());
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.button(format!("Play from here ({})", labels.of(Control::PlayOn))).clicked() {
                    driver.play_on_from_here();
                    mode.set(Mode::Playing);
                }
                if ui.button(format!("Back to now ({})", labels.back())).clicked() {
                    mode.set(Mode::Paused);
                }
                if camera.is_some() && !labels.has_gamepad() && ui.button("My own view").clicked() {
                    commands.remove_resource::<FreeCamera>();
                }
            });
        });
        if let Some(seconds) = bar.slider(ui) {
            driver.rewinder().seek(seconds / TICK);
        }
        ui.add(egui::Label::new(hints(&labels, ui.available_width())).wrap());
    });
    Ok(())
}

fn heading(ui: &mut egui::Ui, bar: TimeBar, game: &CurrentGame) {
    ui.spacing_mut().item_spacing.x = 12.0;
    let time = if bar.cursor == 0.0 { "Now".to_owned() } else { format!("{:.2} s ago", bar.cursor) };
    ui.label(RichText::new(time).size(22.0).color(ACCENT));
    ui.colored_label(FAINT, reach(game));
    if let Some(machine) = game.machine() {
        ui.label(format!("Score {}", machine.score()));
    }
}

/// The controls, in one line. Those that take pictures are left out of a narrow one.
fn hints(labels: &Labels, width: f32) -> String {
    const ROOM_FOR_ALL: f32 = 900.0;
    let [earlier, later] = [Control::Earlier, Control::Later].map(|control| labels.of(control));
    let [screenshot, clip] = [Control::Screenshot, Control::Clip].map(|control| labels.of(control));
    let all = [
        (&*earlier, "winds back"),
        (&later, "winds on"),
        (&labels.scrolling(), "steps"),
        (&labels.walking(), "flies"),
        (if labels.has_gamepad() { "Right stick" } else { "Dragging" }, "looks round"),
        (&screenshot, "takes a picture"),
        (&clip, "saves a clip"),
    ];
    theme::in_a_row(if width < ROOM_FOR_ALL { &all[..5] } else { &all })
}

/// Turns the camera while the picture behind the timeline is dragged.
pub fn drag_camera(
    mut contexts: EguiContexts,
    settings: Res<Settings>,
    mut input: ResMut<RewindInput>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let screen = context.viewport_rect();
    let area = egui::Area::new(egui::Id::new("picture")).order(egui::Order::Background).fixed_pos(screen.min);
    let picture = area.show(context, |ui| ui.allocate_rect(screen, Sense::DRAG)).inner;
    // The first frame of a drag also has the pointer's way to where it was pressed.
    let drag = if picture.drag_started() { egui::Vec2::ZERO } else { picture.drag_delta() };
    let up = if settings.invert_y { drag.y } else { -drag.y };
    input.turn += DVec2::new(drag.x.into(), up.into()) * DRAG_TURN * f64::from(settings.sensitivity) / 100.0;
    Ok(())
}

/// Shows that the game is running backwards, and how far it can go.
pub fn show_sign(mut contexts: EguiContexts, game: Res<CurrentGame>, rewinder: Res<Rewinder>) -> Result {
    let (context, bar) = (contexts.ctx_mut()?, TimeBar::new(&game, rewinder.cursor()));
    glow(&context.layer_painter(egui::LayerId::background()), context.viewport_rect());
    let area = egui::Area::new(egui::Id::new("rewinding")).interactable(false).fade_in(false);
    area.anchor(Align2::LEFT_TOP, [GAP; 2]).show(context, |ui| {
        theme::frame(SHEER_PANEL).show(ui, |ui| {
            let (sign, _) = ui.allocate_exact_size(vec2(SIGN_WIDTH, 48.0), Sense::hover());
            let (painter, font) = (ui.painter(), egui::FontId::proportional(22.0));
            let (left, right) = (sign.left_top() + vec2(0.0, 13.0), sign.right_top() + vec2(0.0, 13.0));
            for tip in [left, left + vec2(16.0, 0.0)] {
                let arrow = vec![tip, tip + vec2(16.0, -11.0), tip + vec2(16.0, 11.0)];
                painter.add(egui::Shape::convex_polygon(arrow, ACCENT, egui::Stroke::NONE));
            }
            let title = match rewinder.speed().round() {
                _ if bar.cursor >= bar.held => "No further back".to_owned(),
                1.0 => "Rewinding".to_owned(),
                speed => format!("Rewinding ×{speed}"),
            };
            painter.text(left + vec2(44.0, 0.0), Align2::LEFT_CENTER, title, font.clone(), ACCENT);
            painter.text(right, Align2::RIGHT_CENTER, format!("{:.1} s", bar.cursor), font, TEXT);
            bar.paint(painter, sign.with_min_y(sign.bottom() - 7.0).shrink2(vec2(7.0, 0.0)));
        })
    });
    Ok(())
}

/// Tints the edges of the picture.
fn glow(painter: &egui::Painter, screen: egui::Rect) {
    let mut mesh = egui::Mesh::default();
    for (ring, colour) in
        [(screen, GLOW), (screen.shrink(GLOW_WIDTH * screen.height()), Color32::TRANSPARENT)]
    {
        let corners = [ring.left_top(), ring.right_top(), ring.right_bottom(), ring.left_bottom()];
        corners.into_iter().for_each(|corner| mesh.colored_vertex(corner, colour));
    }
    for (corner, next) in (0..4).map(|corner| (corner, (corner + 1) % 4)) {
        mesh.add_triangle(corner, next, corner + 4);
        mesh.add_triangle(next, next + 4, corner + 4);
    }
    painter.add(mesh);
}
