//! The figures that F3 shows, and the last jump plotted over its parabola.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, RichText};
use egui_plot::{AxisHints, Line, Plot, PlotPoints, Points};
use glam::DVec3;

use super::theme::{self, ACCENT, FAINT, SHEER_PANEL, TEXT};
use crate::client::draw::TerrainMeshes;
use crate::client::running::{Clock, CurrentGame, JumpRecord, Trail};
use crate::client::view::RenderScale;
use crate::math::TICK;
use crate::toys::ToyCounts;

const WIDTH: f32 = 350.0;
const THEORY: Color32 = Color32::from_rgb(120, 190, 255);

pub fn show(
    mut contexts: EguiContexts,
    (game, clock, trail): (Res<CurrentGame>, Res<Clock>, Res<Trail>),
    (terrain, scale): (Res<TerrainMeshes>, Res<RenderScale>),
    time: Res<Time<Real>>,
    mut frame_time: Local<f32>,
) -> Result {
    *frame_time = frame_time.lerp(time.delta_secs(), if *frame_time == 0.0 { 1.0 } else { 0.1 });
    let player = game.player();
    let vector = |v: DVec3| format!("{:.3} {:.3} {:.3}", v.x + 0.0, v.y + 0.0, v.z + 0.0);
    let ToyCounts { fruits, soft_bodies: softs, props } = game.toy_counts();
    let awake = game.toys().filter(|toy| !toy.is_asleep()).count();
    let light = terrain.scenery.light_at(player.eye());
    let rows = [
        ("position", vector(player.position())),
        ("velocity", vector(player.velocity())),
        ("look", format!("yaw {:.1}, pitch {:.1}", player.look().yaw, player.look().pitch)),
        (
            "on ground",
            format!(
                "{}{}",
                if player.on_ground() { "yes" } else { "no" },
                if player.is_flying() { ", flying" } else { "" }
            ),
        ),
        (
            "floor",
            game.world()
                .floor_height(player.position())
                .map_or("none".to_owned(), |height| height.to_string()),
        ),
        (
            "target",
            game.target().map_or("none".to_owned(), |hit| format!("{} at {}", hit.block.name(), hit.pos)),
        ),
        ("light", format!("sun {:.0}, lamp {:.0}", light.x, light.y)),
        ("frame", format!("{:.1} ms ({:.0} a second)", 1e3 * *frame_time, frame_time.recip())),
        ("scale", format!("{}%", scale.percent())),
        ("tick", format!("{:.2} ms", 1e3 * clock.tick_time.as_secs_f32())),
        (
            "chunks",
            format!(
                "{} loaded, {} meshed, {} drawn",
                game.world().loaded_chunks(),
                terrain.scenery.meshed(),
                terrain.chunks_drawn
            ),
        ),
        ("toys", format!("{fruits} fruit, {props} props, {softs} soft, {awake} awake")),
    ];
    theme::panel(contexts.ctx_mut()?, "overlay", Align2::LEFT_TOP, SHEER_PANEL, |ui| {
        ui.set_width(WIDTH);
        egui::Grid::new("figures").spacing([10.0, 0.0]).show(ui, |ui| {
            for (name, value) in rows {
                ui.label(RichText::new(name).monospace().color(FAINT));
                ui.label(RichText::new(value).monospace().color(TEXT));
                ui.end_row();
            }
        });
        ui.add_space(6.0);
        plot(ui, &trail.jump);
    });
    Ok(())
}

fn plot(ui: &mut egui::Ui, jump: &JumpRecord) {
    let table = jump.movement.table();
    let parabola = |time: f64| table.launch * time - table.gravity / 2.0 * time * time;
    let airtime = 2.0 * table.launch / table.gravity;
    let ticks: Vec<[f64; 2]> =
        (0..).zip(&jump.heights).map(|(tick, &height)| [f64::from(tick) * TICK, height]).collect();
    let apex = jump.heights.iter().copied().reduce(f64::max);
    ui.horizontal(|ui| {
        ui.colored_label(
            ACCENT,
            apex.map_or("No jump yet".to_owned(), |apex| format!("Last jump: {apex:.3} m")),
        );
        ui.colored_label(THEORY, format!("Parabola: {:.3} m", parabola(airtime / 2.0)));
    });
    let seconds =
        AxisHints::new_x().label_spacing(30.0..=36.0).formatter(|mark, _| format!("{:.1} s", mark.value));
    let plot = Plot::new("jump")
        .height(140.0)
        .custom_x_axes(vec![seconds])
        .show_background(false)
        .show_x(false)
        .show_y(false)
        .sense(egui::Sense::hover());
    plot.allow_scroll(false).allow_zoom(false).show(ui, |plot| {
        plot.line(
            Line::new("parabola", PlotPoints::from_explicit_callback(parabola, 0.0..=airtime, 64))
                .color(THEORY),
        );
        plot.points(Points::new("ticks", ticks).radius(1.8).color(ACCENT));
    });
}
