//! What a player in a seat is shown: their speed, their controls, and how to right a car that has flipped.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, vec2};

use crate::client::common::Mode;
use crate::client::input::Labels;
use crate::client::settings::Control;
use crate::client::ui::theme::{self, ACCENT, FAINT, GAP, SHEER_PANEL, TEXT};
use crate::client::view::Ride;
use crate::player::Action;

const KM_PER_HOUR: f32 = 3.6;
/// A car that is flipped is offered to be righted once it is slower than this, m/s. Until then it may be in a loop.
const STRANDED: f32 = 3.0;
/// The dial has this radius and is this far above the bottom of the window, in points.
const DIAL_RADIUS: f32 = 44.0;
const DIAL_RISE: f32 = 64.0;
/// Its arc spans this angle, in radians, and is full at this speed, m/s.
const DIAL_SWEEP: f32 = 4.4;
const FULL_SCALE: f32 = 25.0;

pub fn show(mut contexts: EguiContexts, ride: Res<Ride>, mode: Res<State<Mode>>, labels: Labels) -> Result {
    if !mode.is_in_world() {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    let (screen, painter) = theme::backdrop(context);
    speedometer(
        &painter,
        screen.left_bottom() + vec2(GAP + DIAL_RADIUS, -DIAL_RISE - DIAL_RADIUS),
        ride.speed,
    );
    if ride.is_flipped() && ride.speed < STRANDED {
        let text = format!("{} turns it upright", labels.of(Action::Jump));
        theme::caption(
            &painter,
            screen.lerp_inside(vec2(0.5, 0.3)),
            Align2::CENTER_CENTER,
            &text,
            28.0,
            ACCENT,
        );
    }
    let controls = controls(&ride, &labels);
    theme::hint(
        context,
        &controls.iter().map(|(key, effect)| (key.as_str(), *effect)).collect::<Vec<(&str, &str)>>(),
    );
    Ok(())
}

/// The controls that do something to this vehicle.
fn controls(Ride { vehicle, .. }: &Ride, labels: &Labels) -> Vec<(String, &'static str)> {
    let moving = if vehicle.is_anchored {
        vec![(labels.throttle(), "swings")]
    } else if labels.has_gamepad() {
        vec![(labels.throttle(), "drives"), (labels.walking(), "steers")]
    } else {
        vec![(labels.walking(), "drives")]
    };
    let jumping = vehicle.has_lift.then_some("lifts").or(vehicle.has_wheels.then_some("brakes"));
    let others = [
        vehicle.has_wheels.then(|| (labels.of(Action::Sprint), "boosts")),
        jumping.map(|effect| (labels.of(Action::Jump), effect)),
        Some((labels.of(Control::Camera), "changes the view")),
        Some((labels.of(Action::Sneak), "gets out")),
    ];
    moving.into_iter().chain(others.into_iter().flatten()).collect()
}

fn speedometer(painter: &egui::Painter, centre: egui::Pos2, speed: f32) {
    let arc = |share: f32, colour: egui::Color32| {
        let angles = (0..=32_u8).map(|step| DIAL_SWEEP * (share * f32::from(step) / 32.0 - 0.5));
        let points = angles.map(|angle| centre + vec2(angle.sin(), -angle.cos()) * (DIAL_RADIUS - 7.0));
        painter.line(points.collect(), egui::Stroke::new(5.0, colour));
    };
    painter.circle_filled(centre, DIAL_RADIUS, SHEER_PANEL);
    arc(1.0, FAINT.gamma_multiply(0.25));
    if speed > 0.1 {
        arc((speed / FULL_SCALE).min(1.0), ACCENT);
    }
    theme::caption(
        painter,
        centre,
        Align2::CENTER_CENTER,
        &format!("{:.0}", speed * KM_PER_HOUR),
        28.0,
        TEXT,
    );
    painter.text(
        centre + vec2(0.0, 24.0),
        Align2::CENTER_CENTER,
        "km/h",
        egui::FontId::proportional(12.0),
        FAINT,
    );
}
