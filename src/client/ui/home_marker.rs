//! The marker that points to home. It lies over home while that is in view, and otherwise at the window's edge.

use bevy::prelude::{Res, Result};
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use glam::{DVec3, Vec3};

use super::theme::{self, ACCENT, SHEER_PANEL, TEXT};
use crate::client::running::{CurrentGame, Moment};
use crate::client::settings::Settings;
use crate::client::view::View;

/// Nearer to home than this, the player needs no marker, m.
const NEAR: f64 = 24.0;
/// It points this far above the spawn point, which is where a player's head would be, m.
const HEIGHT: f64 = 1.6;
const RADIUS: f32 = 13.0;
/// It keeps this far from the sides, and from the top and the bottom, where the banners, the hotbar and the speedometer are.
const MARGIN: Vec2 = vec2(44.0, 190.0);

pub fn show(
    mut contexts: EguiContexts,
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    (view, settings): (Res<View>, Res<Settings>),
) -> Result {
    let distance = moment.feet.distance(game.home());
    if !settings.home_marker || distance < NEAR || game.is_at_machine() {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    let (screen, painter) = theme::backdrop(context);
    let in_view = view.turn.inverse() * view.offset_to(game.home() + DVec3::Y * HEIGHT);
    let (at, beyond) = place(in_view, view.spread, screen);

    painter.circle_filled(at, RADIUS, SHEER_PANEL);
    paint_house(&painter, at);
    if let Some(way) = beyond {
        let corners = [way * 10.0, way.rot90() * 6.0, way.rot90() * -6.0]
            .map(|corner| at + way * (RADIUS + 2.0) + corner);
        painter.add(Shape::convex_polygon(
            corners.into(),
            ACCENT,
            Stroke::new(1.0, Color32::from_black_alpha(160)),
        ));
    }
    let (side, anchor) = if beyond.is_some_and(|way| way.y > 0.5) {
        (-1.0, Align2::CENTER_BOTTOM)
    } else {
        (1.0, Align2::CENTER_TOP)
    };
    theme::caption(
        &painter,
        at + vec2(0.0, side * (RADIUS + 2.0)),
        anchor,
        &distance_text(distance),
        14.0,
        TEXT,
    );
    Ok(())
}

/// Gives the marker's place for a point in the camera's frame, and the way that the point lies if it is out of view.
fn place(point: Vec3, spread: glam::Vec2, screen: Rect) -> (Pos2, Option<Vec2>) {
    let (half, room) = (screen.size() / 2.0, screen.size() / 2.0 - MARGIN);
    let across = vec2(point.x / spread.x, -point.y / spread.y) * half;
    let is_ahead = point.z < 0.0;
    if is_ahead && (across.abs() / room).max_elem() <= -point.z {
        return (screen.center() + across / -point.z, None);
    }
    // The farther behind a point is, the more it counts as to one side, since turning is the way to see it.
    let way = (across + vec2((point.z.max(0.0) * half.x).copysign(point.x), 0.0)).normalized();
    (screen.center() + way / (way.abs() / room).max_elem(), Some(way))
}

fn paint_house(painter: &egui::Painter, at: Pos2) {
    let roof = [vec2(0.0, -9.0), vec2(9.0, -0.5), vec2(-9.0, -0.5)].map(|corner| at + corner);
    painter.add(Shape::convex_polygon(roof.into(), ACCENT, Stroke::NONE));
    painter.rect_filled(Rect::from_min_max(at + vec2(-6.0, -1.0), at + vec2(6.0, 7.0)), 0, ACCENT);
    painter.rect_filled(Rect::from_min_max(at + vec2(-2.0, 2.0), at + vec2(2.0, 7.0)), 0, theme::PANEL);
}

fn distance_text(metres: f64) -> String {
    if metres < 999.5 { format!("{metres:.0} m") } else { format!("{:.1} km", metres / 1000.0) }
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::pos2;

    use super::*;

    #[test]
    fn the_marker_lies_over_what_is_in_view_and_at_the_edge_points_the_way_to_turn() {
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0));
        let place = |x, y, z| place(Vec3::new(x, y, z), glam::Vec2::new(1.0, 0.75), screen);
        assert_eq!(place(50.0, 15.0, -100.0), (pos2(600.0, 240.0), None));
        assert_eq!(place(-200.0, 0.0, -100.0), (pos2(44.0, 300.0), Some(Vec2::LEFT)));
        assert_eq!(place(0.0, -100.0, 0.0), (pos2(400.0, 410.0), Some(Vec2::DOWN)));
        assert_eq!(place(-1.0, 0.0, 100.0).1, Some(Vec2::LEFT));
        assert_eq!(place(0.0, 0.0, 100.0).1, Some(Vec2::RIGHT), "straight behind, either side will do");
    }
}
