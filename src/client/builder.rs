//! Building on a large scale: selecting a box with two clicks, and aiming a paste.

use std::path::Path;

use bevy::prelude::*;
use glam::IVec3;

use super::Phase;
use super::input::Labels;
use super::mode::Mode;
use super::session::{Message, Notice, Session};
use super::settings::Control;
use crate::game::{Axis, Command, Event};
use crate::math::{BlockBox, BlockPos};
use crate::player::Action;
use crate::storage::models;

/// How far the builder points, and how far ahead when there is no block that way, m.
const REACH: f64 = 128.0;
const IN_THE_AIR: f64 = 10.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Builder>().add_systems(Update, follow_game.in_set(Phase::Follow));
}

#[derive(Resource, Clone, Copy, Default)]
pub enum Builder {
    #[default]
    Idle,
    /// With the first corner, once that is clicked. The next is raised by some blocks.
    Selecting { first: Option<BlockPos>, lift: i32 },
    /// The tools are shown.
    Selected([BlockPos; 2]),
    /// The clipboard follows the crosshair, raised by some blocks.
    Pasting { lift: i32 },
}

impl Builder {
    pub fn has_mouse(&self) -> bool {
        matches!(self, Self::Selecting { .. } | Self::Pasting { .. })
    }

    /// The box that is selected, or that a click would select or paste into.
    pub fn region(&self, session: &Session) -> Option<BlockBox> {
        let [block, before_it] = aim(session);
        match *self {
            Self::Idle => None,
            Self::Selecting { first, lift } => {
                let corner = block.offset(IVec3::Y * lift);
                Some(BlockBox::new(first.unwrap_or(corner), corner))
            }
            Self::Selected([first, second]) => Some(BlockBox::new(first, second)),
            Self::Pasting { lift } => {
                let model = session.game.clipboard()?;
                Some(model.placed_at(before_it.offset((model.size() / -2).with_y(lift))))
            }
        }
    }

    /// The box's size, and what to do next.
    pub fn hint(&self, session: &Session, labels: &Labels) -> Option<[String; 2]> {
        let ([first, second], wheel) =
            ([Action::Remove, Action::Place].map(|action| labels.of(action)), labels.scrolling());
        let advice = match self {
            Self::Idle | Self::Selected(_) => return None,
            Self::Selecting { first: None, .. } => {
                format!("First corner: {first} a block, or {second} for the air next to it.")
            }
            Self::Selecting { .. } => format!("Opposite corner: {first} sets it. {wheel} raises it."),
            Self::Pasting { .. } => {
                let [turn, mirror] = [Control::Turn, Control::Mirror].map(|control| labels.of(control));
                format!("{first} pastes. {turn} turns, {mirror} mirrors, {wheel} raises.")
            }
        };
        Some([size_text(self.region(session)?), format!("{advice} {} stops.", labels.back())])
    }

    pub fn act(&mut self, control: Control, session: &mut Session) {
        match (control, *self) {
            (Control::Select, Self::Idle | Self::Pasting { .. }) => {
                *self = Self::Selecting { first: None, lift: 0 }
            }
            (Control::Select, _) => *self = Self::Idle,
            (Control::Paste, _) if session.game.clipboard().is_none() => {
                let advice = "Nothing is copied. Select a box and copy it, or drop a model's file here.";
                session.notice = Some(Notice::Problem(advice.to_owned()));
            }
            (Control::Paste, _) => *self = Self::Pasting { lift: 0 },
            (Control::Turn, _) => session.order(Command::Turn(1)),
            (Control::Mirror, _) => {
                // Left and right, as the player sees it.
                let right = session.game.player().look().right().abs();
                session.order(Command::Mirror(if right.x > right.z { Axis::X } else { Axis::Z }));
            }
            _ => {}
        }
    }

    /// With the button that removes or the one that places. Gives the mode that follows.
    pub fn click(&mut self, button: Action, session: &mut Session) -> Mode {
        let corner = |lift: i32| aim(session)[usize::from(button == Action::Place)].offset(IVec3::Y * lift);
        match (*self, button) {
            (Self::Selecting { first: None, lift }, _) => {
                *self = Self::Selecting { first: Some(corner(lift)), lift: 0 }
            }
            (Self::Selecting { first: Some(first), lift }, _) => {
                *self = Self::Selected([first, corner(lift)]);
                return Mode::Building;
            }
            (Self::Pasting { .. }, Action::Remove) => self
                .region(session)
                .into_iter()
                .for_each(|region| session.order(Command::Paste(region.min()))),
            _ => *self = Self::Idle,
        }
        Mode::Playing
    }

    /// Says whether the wheel is the builder's.
    pub fn scroll(&mut self, steps: i32) -> bool {
        let (Self::Selecting { lift, .. } | Self::Pasting { lift }) = self else { return false };
        *lift -= steps;
        true
    }

    /// Takes up a file that was dropped on the window. Says whether it is a model.
    pub fn take_file(&mut self, path: &Path, session: &mut Session) -> bool {
        let name = path.file_name().unwrap_or_default().display();
        let import = models::import(path).map_err(|error| {
            session.notice = Some(Notice::Problem(format!("cannot import '{name}': {error}")))
        });
        let Ok(import) = import else { return false };
        if let Some(remark) = import.remark() {
            let count = import.guesses.len();
            session.notice = Some(Notice::News(if count > 0 {
                format!("Guessed {count} of its blocks. The console says which.")
            } else {
                remark.clone()
            }));
            session.messages.push(Message::Report(format!("{name}: {remark}")));
        }
        import.model.count() > 0 && session.attempt(Command::SetClipboard(import.model))
    }
}

pub fn size_text(region: BlockBox) -> String {
    let IVec3 { x, y, z } = region.size();
    format!("{x} × {y} × {z}")
}

/// The block under the crosshair, and the space in front of it.
fn aim(session: &Session) -> [BlockPos; 2] {
    let (eye, way) = (session.eye(), session.game.player().look().direction());
    let hit = session.game.world().cast_ray(eye, way, REACH);
    hit.map_or([BlockPos::containing(eye + way * IN_THE_AIR); 2], |hit| [hit.pos, hit.pos.offset(hit.normal)])
}

fn follow_game(mut session: ResMut<Session>, mode: Res<Mode>, mut builder: ResMut<Builder>) {
    let is_closed = matches!(*builder, Builder::Selected(_)) && *mode != Mode::Building;
    if is_closed || session.events.contains(&Event::NewWorld) || session.game.is_at_machine() {
        *builder = Builder::Idle;
    }
    if std::mem::take(&mut session.imported) {
        *builder = Builder::Pasting { lift: 0 };
    }
}
