//! A gamepad works the panels with a pointer of its own: the left stick moves it, A clicks, the right stick scrolls.

use bevy::prelude::*;
use bevy_egui::egui::PointerButton::{Primary, Secondary};
use bevy_egui::egui::{self, Color32, Event, Pos2, Stroke, vec2};
use bevy_egui::{EguiContext, EguiContexts, EguiInput, EguiPrimaryContextPass};

use super::theme::ACCENT;
use crate::client::common::{FrameSet, Mode};
use crate::client::input::{Labels, Pad};

/// The pointer's speed at a full push of the stick, in points a second.
const SPEED: f32 = 700.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Pointer>()
        .add_systems(Update, steer.in_set(FrameSet::Follow))
        .add_systems(EguiPrimaryContextPass, draw);
}

/// The pointer's position, while it is in use.
#[derive(Resource, Default)]
struct Pointer(Option<Pos2>);

fn steer(
    egui: Single<(&mut EguiContext, &mut EguiInput)>,
    (pad, labels): (Res<Pad>, Labels),
    (mode, time): (Res<State<Mode>>, Res<Time<Real>>),
    mut pointer: ResMut<Pointer>,
) {
    let (mut context, mut input) = egui.into_inner();
    let (screen, modifiers) = (context.get_mut().viewport_rect(), default());
    let click = |pos, (button, pressed)| Event::PointerButton { pos, button, pressed, modifiers };
    if !labels.has_gamepad() || !mode.has_pad_pointer() {
        // The buttons are released, or egui would go on holding the press that closed the panel.
        if pointer.0.take().is_some() {
            input.events.extend([Primary, Secondary].map(|button| click(screen.min, (button, false))));
            input.events.push(Event::PointerGone);
        }
        return;
    }
    let [moved, scrolled] = pad
        .sticks()
        .map(|stick| vec2(stick.x, -stick.y) * stick.length() * SPEED * time.delta_secs().min(0.1));
    let at = screen.clamp(pointer.0.unwrap_or(screen.center()) + moved);
    pointer.0 = Some(at);
    input.events.push(Event::PointerMoved(at));
    input.events.extend(pad.clicks.iter().map(|&change| click(at, change)));
    if scrolled != egui::Vec2::ZERO {
        let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
        input.events.push(Event::MouseWheel { unit, delta: -scrolled, phase, modifiers });
    }
}

fn draw(mut contexts: EguiContexts, pointer: Res<Pointer>) -> Result {
    if let Some(at) = pointer.0 {
        let arrow = vec![at, at + vec2(15.0, 14.0), at + vec2(0.0, 21.0)];
        let painter =
            contexts.ctx_mut()?.layer_painter(egui::LayerId::new(egui::Order::Debug, "pointer".into()));
        painter.add(egui::Shape::convex_polygon(arrow, ACCENT, Stroke::new(1.5, Color32::BLACK)));
    }
    Ok(())
}
