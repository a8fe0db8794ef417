//! The widgets for a joint's settings: a slider for each number, a switch for its motor, and chips for its channel.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Align2, Color32, Sense, Stroke};

use crate::client::ui::theme::{self, ACCENT, FAINT, WELL};
use crate::physics::{JointKind, JointSetting, JointSettings};
use crate::world::Channel;

const SLIDER_WIDTH: f32 = 170.0;
const CHIP: f32 = 26.0;

/// The forces that suit a contraption, in N.
#[derive(Clone, Copy)]
pub struct ForceScale {
    pub weight: f32,
    /// A slider reaches from this many times less than the weight to this many times more.
    pub spread: f32,
}

/// How one number is shown.
struct Dial {
    title: &'static str,
    unit: &'static str,
    /// The slider covers these values. Any other that the setting allows can be typed.
    range: RangeInclusive<f32>,
    /// The slider stands here while the number is left to the game.
    usual: f32,
    /// The name of the button that leaves it to the game, and what that means.
    auto: (&'static str, &'static str),
}

impl Dial {
    fn of(kind: JointKind, setting: JointSetting, ForceScale { weight, spread }: ForceScale) -> Self {
        use {JointKind::*, JointSetting::*};
        let dial = |title, unit, range, usual, auto| Self { title, unit, range, usual, auto };
        let force = |title, unit, weights: f32, meaning| {
            let usual = weights * weight;
            dial(title, unit, usual / spread..=usual * spread, usual, ("Auto", meaning))
        };
        match (setting, kind) {
            (Length, Slider) => dial("Travel each way", "m", 0.1..=32.0, 2.0, ("Endless", "It has no stops")),
            (Length, _) => {
                dial("Length", "m", 0.1..=64.0, 3.0, ("Fit", "As long as the gap between its ends"))
            }
            (Stiffness, _) => force("Stiffness", "N/m", 3.0, "It sags a little under its load"),
            (Damping, _) => dial("Damping", "", 0.0..=1.0, 0.2, ("Auto", "It bounces a few times")),
            (Speed, Hinge) => dial("Speed", "rad/s", -20.0..=20.0, 2.0, ("", "")),
            (Speed, Slider) => dial("Speed", "m/s", -20.0..=20.0, 1.0, ("", "")),
            (Speed, Balloon) => dial("Fastest rise", "m/s", 0.2..=50.0, 3.0, ("Auto", "It rises gently")),
            (Speed, _) => {
                dial("Top speed", "m/s", 1.0..=40.0, 12.0, ("Auto", "12 m/s, or more with a boost"))
            }
            (Strength, Hinge) => force("Strength", "N m", 6.0, "It can lift the whole contraption"),
            (Strength, _) => force("Strength", "N", 3.0, "It can lift the whole contraption"),
            (Force, Balloon) => force("Lift", "N", 1.3, "Together, the balloons just lift their load"),
            (Force, _) => force("Thrust", "N", 1.5, "Together, the thrusters can lift their load"),
            (Radius, _) => dial("Radius", "m", 0.2..=4.0, 0.7, ("Auto", "0.7 m, which climbs a block")),
        }
    }

    /// Shows the title, the button and the slider. Dragging the slider takes the number over from the game.
    fn show(&self, ui: &mut egui::Ui, value: &mut Option<f32>) {
        let (auto, meaning) = self.auto;
        ui.colored_label(FAINT, self.title);
        ui.horizontal(|ui| {
            let mut shown = value.unwrap_or(self.usual);
            let slider = egui::Slider::new(&mut shown, self.range.clone())
                .logarithmic(*self.range.start() > 0.0)
                .clamping(egui::SliderClamping::Never)
                .trailing_fill(value.is_some())
                .custom_formatter(|number, _| three_figures(number))
                .suffix(format!(" {}", self.unit))
                .show_value(value.is_some());
            if ui.add(slider).changed() {
                *value = Some(shown);
            }
            if auto.is_empty() {
                return;
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.add(egui::Button::new(auto).selected(value.is_none())).on_hover_text(meaning).clicked()
                {
                    *value = value.is_none().then_some(self.usual);
                }
            });
        });
    }
}

/// Shows all the settings of a joint, and gives them as the player has left them.
pub fn show(ui: &mut egui::Ui, mut settings: JointSettings, forces: ForceScale) -> JointSettings {
    let kind = settings.kind();
    let takes_motor = matches!(kind, JointKind::Hinge | JointKind::Slider);
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    if takes_motor {
        settings = motor_switch(ui, settings, Dial::of(kind, JointSetting::Speed, forces).usual);
    }
    let is_idle = takes_motor && settings.get(JointSetting::Speed).is_none();
    for (setting, allowed) in kind.settings() {
        if is_idle && *setting != JointSetting::Length {
            continue;
        }
        let mut value = settings.get(*setting);
        Dial::of(kind, *setting, forces).show(ui, &mut value);
        let value = value.map(|value| value.clamp(*allowed.start(), *allowed.end()));
        settings = settings.with(*setting, value).unwrap_or(settings);
    }
    if kind.takes_channel() && !is_idle {
        settings = settings.on_channel(channel_chips(ui, settings.channel())).unwrap_or(settings);
    }
    settings
}

/// A hinge or a slider has a motor if it has a speed.
fn motor_switch(ui: &mut egui::Ui, settings: JointSettings, usual_speed: f32) -> JointSettings {
    let mut speed = settings.get(JointSetting::Speed);
    ui.horizontal(|ui| {
        if theme::option(ui, "Free", speed.is_none()) {
            speed = None;
        }
        if theme::option(ui, "Motor", speed.is_some()) {
            speed = speed.or(Some(usual_speed));
        }
        if speed.is_some() && theme::option(ui, "Reverse", false) {
            speed = speed.map(|speed| -speed);
        }
    });
    let channel = settings.channel().filter(|_| speed.is_some());
    settings.with(JointSetting::Speed, speed).and_then(|it| it.on_channel(channel)).unwrap_or(settings)
}

fn channel_chips(ui: &mut egui::Ui, mut chosen: Option<Channel>) -> Option<Channel> {
    let meaning = chosen.map_or("It needs no switch".to_owned(), |channel| {
        format!("It works while {} is on", channel.name())
    });
    ui.colored_label(FAINT, meaning);
    ui.horizontal(|ui| {
        for channel in [None].into_iter().chain(Channel::ALL.map(Some)) {
            let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(CHIP), Sense::CLICK);
            let fill = channel.map_or(WELL, |channel| {
                let [_, red, green, blue] = channel.colour().to_be_bytes();
                Color32::from_rgb(red, green, blue)
            });
            let ring = if channel == chosen { Stroke::new(2.5, ACCENT) } else { Stroke::new(1.0, FAINT) };
            ui.painter().circle(rect.center(), CHIP / 2.0 - 1.0, fill, ring);
            if channel.is_none() {
                theme::caption(ui.painter(), rect.center(), Align2::CENTER_CENTER, "×", 15.0, FAINT);
            }
            if response
                .on_hover_text(theme::capitalised(channel.map_or("no channel", Channel::name)))
                .clicked()
            {
                chosen = channel;
            }
        }
    });
    chosen
}

/// Writes a number with no more decimals than three figures need.
fn three_figures(number: f64) -> String {
    let decimals = [100.0, 10.0].into_iter().filter(|&limit| number.abs() < limit).count();
    format!("{number:.decimals$}")
}
