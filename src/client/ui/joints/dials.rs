//! The widgets for a joint's settings: a slider for each number, a switch for its motor, and swatches for its channel.

use std::f64::consts::TAU;
use std::ops::RangeInclusive;

use bevy_egui::egui;

use crate::client::ui::channels;
use crate::client::ui::theme::{self, FAINT};
use crate::physics::{GRAVITY, JointKind, JointSetting, JointSettings};
use crate::world::Channel;

const SLIDER_WIDTH: f32 = 170.0;

/// The forces that suit a contraption, in N.
#[derive(Clone, Copy)]
pub struct ForceScale {
    pub weight: f32,
    /// A slider reaches from this many times less than the weight to this many times more.
    pub spread: f32,
}

/// A unit that a player has a feel for, and how many of it make the setting's own unit.
#[derive(Clone, Copy)]
struct DialUnit(&'static str, f64);

const NO_UNIT: DialUnit = DialUnit("", 1.0);
const METRES: DialUnit = DialUnit("m", 1.0);
const METRES_A_SECOND: DialUnit = DialUnit("m/s", 1.0);
/// A car's speed is in the unit of its speedometer.
const KM_AN_HOUR: DialUnit = DialUnit("km/h", 3.6);
const TURNS_A_MINUTE: DialUnit = DialUnit("rpm", 60.0 / TAU);
/// A force is shown as the load that it would hold up.
const KILOGRAMS: DialUnit = DialUnit("kg", 1.0 / GRAVITY as f64);

/// How one number is shown.
struct Dial {
    title: &'static str,
    unit: DialUnit,
    /// The slider covers these values. Any other that the setting allows can be typed.
    range: RangeInclusive<f32>,
    /// The slider stands here while the number is left to the game.
    usual: f32,
    /// The name of the button that leaves it to the game, and what that means. A motor's speed has none.
    auto: Option<(&'static str, &'static str)>,
}

impl Dial {
    fn of(kind: JointKind, setting: JointSetting, ForceScale { weight, spread }: ForceScale) -> Self {
        use {JointKind::*, JointSetting::*};
        let dial = |title, unit, range, usual, auto| Self { title, unit, range, usual, auto };
        let force = |title, weights: f32, meaning| {
            let usual = weights * weight;
            dial(title, KILOGRAMS, usual / spread..=usual * spread, usual, Some(("Auto", meaning)))
        };
        match (setting, kind) {
            (Length, Slider) => {
                dial("Travel each way", METRES, 0.1..=32.0, 2.0, Some(("Endless", "It has no stops")))
            }
            (Length, _) => {
                dial("Length", METRES, 0.1..=64.0, 3.0, Some(("Fit", "As long as the gap between its ends")))
            }
            (Stiffness, _) => force(
                "Firmness: the load that stretches it by a metre",
                3.0,
                "It sags a little under its load",
            ),
            (Damping, _) => dial(
                "Calmness: how soon it stops bouncing",
                NO_UNIT,
                0.0..=1.0,
                0.2,
                Some(("Auto", "It bounces a few times")),
            ),
            (Speed, Hinge) => dial("Speed, in turns a minute", TURNS_A_MINUTE, 0.1..=45.0, 2.0, None),
            (Speed, Slider) => dial("Speed", METRES_A_SECOND, 0.1..=40.0, 1.0, None),
            (Speed, Balloon) => {
                dial("Fastest rise", METRES_A_SECOND, 0.2..=50.0, 3.0, Some(("Auto", "It rises gently")))
            }
            (Speed, _) => dial(
                "Top speed",
                KM_AN_HOUR,
                1.0..=40.0,
                12.0,
                Some(("Auto", "43 km/h, or more with a boost")),
            ),
            (Strength, Hinge) => force(
                "Strength: what it lifts on an arm of a metre",
                6.0,
                "It can lift the whole contraption",
            ),
            (Strength, _) => force("Strength: what it can lift", 3.0, "It can lift the whole contraption"),
            (Force, Balloon) => {
                force("Lift: what it can carry", 1.3, "Together, the balloons just lift their load")
            }
            (Force, _) => {
                force("Push: what it could hold up", 1.5, "Together, the thrusters can lift their load")
            }
            (Radius, _) => dial(
                "Size, from the axle to the ground",
                METRES,
                0.2..=4.0,
                0.7,
                Some(("Auto", "0.7 m, which climbs a block")),
            ),
        }
    }

    /// Shows the title, the button and the slider. Dragging the slider takes the number over from the game. It sets only
    /// the size of the number, so a motor keeps its direction.
    fn show(&self, ui: &mut egui::Ui, value: &mut Option<f32>) {
        ui.colored_label(FAINT, self.title);
        ui.horizontal(|ui| {
            let DialUnit(unit, factor) = self.unit;
            let mut shown = value.unwrap_or(self.usual).abs();
            let slider = egui::Slider::new(&mut shown, self.range.clone())
                .logarithmic(*self.range.start() > 0.0)
                .clamping(egui::SliderClamping::Never)
                .trailing_fill(value.is_some())
                .custom_formatter(|number, _| three_figures(number * factor))
                .custom_parser(|text| Some(text.trim().parse::<f64>().ok()? / factor))
                .suffix(format!(" {unit}"))
                .show_value(value.is_some());
            if ui.add(slider).changed() {
                *value = Some(shown.copysign(value.unwrap_or(1.0)));
            }
            let Some((auto, meaning)) = self.auto else { return };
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
        settings = settings.on_channel(channel_row(ui, settings.channel())).unwrap_or(settings);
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
        if speed.is_some() && theme::option(ui, "Reverse", speed.is_some_and(f32::is_sign_negative)) {
            speed = speed.map(|speed| -speed);
        }
    });
    let channel = settings.channel().filter(|_| speed.is_some());
    settings.with(JointSetting::Speed, speed).and_then(|it| it.on_channel(channel)).unwrap_or(settings)
}

fn channel_row(ui: &mut egui::Ui, chosen: Option<Channel>) -> Option<Channel> {
    ui.colored_label(FAINT, "Works only while this channel is on");
    let row = ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let choices = Channel::ALL.map(Some).into_iter().chain([None]);
        choices.filter(|&channel| channels::swatch(ui, channel, channel == chosen).clicked()).last()
    });
    row.inner.unwrap_or(chosen)
}

/// Writes a number with no more decimals than three figures need.
fn three_figures(number: f64) -> String {
    let decimals = [100.0, 10.0].into_iter().filter(|&limit| number.abs() < limit).count();
    format!("{number:.decimals$}")
}
