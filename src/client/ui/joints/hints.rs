//! Says what each button does to the joint in view, and at each stage of a joint's tool.

use bevy_egui::egui::Color32;

use super::name;
use crate::client::input::Labels;
use crate::client::settings::Control;
use crate::client::ui::theme::{self, ACCENT, ERROR, FAINT};
use crate::client::view::Crosshair;
use crate::game::{CommandError, Game, Item, JointPreview};
use crate::physics::JointKind;
use crate::player::Action;
use crate::toys::JointView;

/// The colour in which the button that brings a toy is named. The toy's outline has it too.
const BRINGING: Color32 = Color32::from_rgb(110, 225, 255);

/// A row of pieces of advice, each in its own colour.
pub type AdviceRow = Vec<(String, Color32)>;

/// Gives the rows of advice. There are none unless a joint is in view or its tool is in hand.
pub fn advice(
    game: &Game,
    crosshair: &Crosshair,
    preview: Option<JointPreview>,
    labels: &Labels,
) -> Vec<AdviceRow> {
    let in_view = crosshair.joint().and_then(|id| game.joint(id));
    let about_joint =
        in_view.map(|joint| about_joint(joint, game.hotbar().held(), crosshair.offers_seat(), labels));
    match preview {
        Some(preview) => {
            vec![next_click(&preview, labels), about_joint.unwrap_or_else(|| asides(&preview, labels))]
        }
        None => about_joint.into_iter().collect(),
    }
}

fn about_joint(joint: JointView, held: Item, offers_seat: bool, labels: &Labels) -> AdviceRow {
    let is_clicked_away = matches!(held, Item::Joint(_) | Item::Hand);
    let remove = if is_clicked_away { labels.of(Action::Remove) } else { labels.of(Control::Delete) };
    let (place, tune) = (labels.of(Action::Place), labels.of(Control::Tune));
    let steps = [
        offers_seat.then_some((&*place, "sits down")),
        (!joint.kind().settings().is_empty()).then_some((&*tune, "tunes it")),
        Some((&*remove, "removes it")),
    ];
    let steps: Vec<(&str, &str)> = steps.into_iter().flatten().collect();
    vec![(format!("{}:  {}", theme::capitalised(name(joint.settings())), theme::in_a_row(&steps)), ACCENT)]
}

fn next_click(JointPreview { kind, first, aimed, joint, .. }: &JointPreview, labels: &Labels) -> AdviceRow {
    let [place, remove] = [Action::Place, Action::Remove].map(|action| labels.of(action));
    let only = |text: String| vec![(text, ACCENT)];
    let both = |on_place: &str, on_remove: &str| {
        vec![(format!("{place} {on_place}"), ACCENT), (format!("{remove} {on_remove}"), BRINGING)]
    };
    match (joint, first, aimed) {
        (Some(Err(CommandError::NothingToAttachTo)), ..) | (_, _, None) if kind.is_attachment() => {
            only(format!("A {} goes on a toy. The wand makes a toy of any build.", kind.name()))
        }
        (Some(Err(refusal)), ..) => vec![(theme::capitalised(&refusal.to_string()), ERROR)],
        (Some(Ok(_)), ..) if kind.is_attachment() => only(format!("{place} {}", attaching(*kind))),
        (Some(Ok(_)), ..) if kind.is_line() => both("ties it here", "ties it shorter, so that it pulls"),
        (Some(Ok(_)), ..) => both("joins them where they are", "moves them together first"),
        (None, ..) if kind.is_attachment() => only(format!("There is a {} here already", kind.name())),
        (None, None, None) => only("Aim at a toy or a block".to_owned()),
        (None, None, Some(_)) => only(format!("{place} {}", marking(*kind))),
        (None, Some(first), _) => {
            let other = if first.toy.is_some() {
                "another toy, or at a block"
            } else {
                "a toy. The wand makes one of any build."
            };
            vec![(format!("Now aim at {other}"), ACCENT), (format!("{remove} cancels"), FAINT)]
        }
    }
}

fn attaching(kind: JointKind) -> &'static str {
    match kind {
        JointKind::Balloon => "ties a balloon here",
        JointKind::Thruster => "fits a thruster, which pushes into this face",
        JointKind::Wheel => "fits a wheel here",
        _ => "fits a seat here",
    }
}

fn marking(kind: JointKind) -> &'static str {
    match kind {
        JointKind::Hinge => "sets the axle, which sticks out of this face",
        JointKind::Slider => "sets the rail, which sticks out of this face",
        JointKind::Ball | JointKind::Weld => "marks the point to join",
        _ => "fixes the first end",
    }
}

/// The controls that matter less.
fn asides(preview: &JointPreview, labels: &Labels) -> AdviceRow {
    let [sneak, tune, pause] = [Action::Sneak.into(), Control::Tune, Control::Pause].map(|it| labels.of(it));
    let tuning = (!preview.kind.settings().is_empty()).then_some((&*tune, "sets it up"));
    let steps: Vec<(&str, &str)> =
        tuning.into_iter().chain([(&*sneak, "aims freely"), (&*pause, "pauses the toys")]).collect();
    vec![(theme::in_a_row(&steps), FAINT)]
}
