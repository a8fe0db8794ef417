//! The panel that tunes the joint in view as it runs, or sets up the tool in hand.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Stroke};

use super::dials::{self, ForceScale};
use super::{name, purpose};
use crate::client::common::{Mode, ModeSwitch};
use crate::client::input::Labels;
use crate::client::running::{CurrentGame, Driver};
use crate::client::ui::theme::{self, FAINT, PANEL};
use crate::game::{Command, Game, Item};
use crate::physics::{GRAVITY, JointId, JointKind, JointSettings};
use crate::toys::{JointView, ToyId};

const WIDTH: f32 = 340.0;
/// A tool may be used on anything from a cherry to a house, whereas a joint's load is known.
const TOOL_FORCES: ForceScale = ForceScale { weight: 5000.0, spread: 1000.0 };
const LIVE_SPREAD: f32 = 30.0;

pub fn plugin(app: &mut App) {
    app.add_systems(OnEnter(Mode::TuningJoint), |game: Res<CurrentGame>, mut commands: Commands| {
        commands.insert_resource(JointPanel::new(&game))
    });
}

#[derive(Resource)]
pub struct JointPanel {
    /// The joint that was in view when the panel opened. It stays chosen if it moves away.
    live: Option<LiveJoint>,
    /// Whether the panel acts on the tool in hand instead.
    is_on_tool: bool,
}

struct LiveJoint {
    id: JointId,
    forces: ForceScale,
    /// The joints of its kind in its contraption, itself included.
    alike: Vec<JointId>,
    /// Whether a change goes to all of those.
    is_for_all: bool,
}

impl JointPanel {
    fn new(game: &Game) -> Self {
        let live =
            game.joint_in_view().filter(|_| !game.is_joint_begun()).map(|joint| LiveJoint::new(joint, game));
        Self { is_on_tool: live.is_none(), live }
    }
}

impl LiveJoint {
    fn new(joint: JointView, game: &Game) -> Self {
        let toys = joint.toys().into_iter().flatten().flat_map(|toy| game.contraption_of(toy));
        let toys: BTreeSet<ToyId> = toys.map(|toy| toy.id()).collect();
        let is_alike = |other: &JointView| {
            other.kind() == joint.kind() && other.toys().iter().flatten().any(|toy| toys.contains(toy))
        };
        Self {
            id: joint.id(),
            forces: ForceScale { weight: joint.contraption_mass() * GRAVITY, spread: LIVE_SPREAD },
            alike: game.joints().filter(is_alike).map(|joint| joint.id()).collect(),
            is_for_all: joint.kind() == JointKind::Wheel,
        }
    }

    /// Shows the joint's controls, and carries out what the player does with them.
    fn show(&mut self, ui: &mut egui::Ui, old: JointSettings, driver: &mut Driver) {
        let new = controls(ui, old, self.forces);
        if self.alike.len() > 1 && !old.kind().settings().is_empty() {
            ui.scope(|ui| {
                ui.visuals_mut().widgets.inactive.bg_stroke = Stroke::new(1.0, FAINT);
                let text =
                    format!("For all {} {}s of this contraption", self.alike.len(), name(old.kind().into()));
                ui.checkbox(&mut self.is_for_all, text);
            });
        }
        if new != old {
            self.alike.retain(|&id| driver.game().joint(id).is_some());
            let chosen = self.alike.iter().filter(|&&id| self.is_for_all || id == self.id);
            chosen.for_each(|&id| driver.order(Command::TuneJoint(id, new)));
        }
    }
}

pub fn show(
    mut contexts: EguiContexts,
    (mut driver, mut mode): (Driver, ModeSwitch),
    labels: Labels,
    mut panel: ResMut<JointPanel>,
) -> Result {
    let (context, JointPanel { live, is_on_tool }) = (contexts.ctx_mut()?, &mut *panel);
    let (slot, held) = (driver.game().hotbar().chosen(), driver.game().hotbar().held());
    let tool = match held {
        Item::Joint(tool) if !tool.kind().settings().is_empty() => Some(tool),
        _ => None,
    };
    let in_view = live.as_ref().and_then(|live| driver.game().joint(live.id)).map(|joint| joint.settings());
    let Some(settings) = (if *is_on_tool { tool } else { in_view }) else {
        mode.set(Mode::Playing);
        return Ok(());
    };
    let was_on_tool = *is_on_tool;
    theme::panel(context, "joint panel", Align2::RIGHT_TOP, PANEL, |ui| {
        ui.set_width(WIDTH);
        theme::compact(ui);
        ui.horizontal(|ui| {
            if let Some(joint) = in_view {
                ui.selectable_value(is_on_tool, false, format!("The {} in view", name(joint)));
            }
            if let Some(tool) = tool {
                ui.selectable_value(is_on_tool, true, format!("Next {}", name(tool)));
            }
        });
        ui.separator();
        if let Some(live) = live.as_mut().filter(|_| !was_on_tool) {
            live.show(ui, settings, &mut driver);
        } else if let Some(new) = Some(controls(ui, settings, TOOL_FORCES)).filter(|&new| new != settings) {
            driver.order(Command::Stock(slot, Item::Joint(new)));
        }
        ui.separator();
        ui.horizontal(|ui| {
            ui.colored_label(FAINT, format!("{} closes.", labels.back()));
            if let Some(live) = live.as_ref().filter(|_| !was_on_tool) {
                let remove = ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                    ui.button("Remove it")
                });
                remove.inner.clicked().then(|| driver.order(Command::Unjoin(Some(live.id))));
            }
        });
    });
    if theme::pressed_outside(context) {
        mode.set(Mode::Playing);
    }
    Ok(())
}

fn controls(ui: &mut egui::Ui, settings: JointSettings, forces: ForceScale) -> JointSettings {
    if settings.kind().settings().is_empty() {
        ui.label(format!("{}. It has nothing to tune.", theme::capitalised(purpose(settings.kind()))));
    }
    dials::show(ui, settings, forces)
}
