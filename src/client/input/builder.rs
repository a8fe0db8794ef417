//! The builder's tools, which select a box with two clicks, and aim or park a paste.

use bevy::prelude::*;
use glam::{DVec3, IVec3};

use crate::client::common::{FrameSet, Mode, ViewWay};
use crate::client::running::{CurrentGame, Driver, GameEvent, ModelImported};
use crate::client::settings::Control;
use crate::game::{Axis, Command, Event, Game, Item};
use crate::math::{BlockBox, BlockPos, Look};
use crate::player::Action;
use crate::toys::{Prop, Toy};

/// The builder reaches blocks up to this far away, m.
const REACH: f64 = 128.0;
/// With no block in that direction, it points this far ahead, m.
const IN_THE_AIR: f64 = 10.0;
/// A paste that is taken in hand is at first scaled down to this size, m. The palette can change that.
const TOSSED_SIZE: f32 = 3.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<Builder>().add_systems(Update, follow_game.in_set(FrameSet::Follow));
}

#[derive(Resource, Clone, Copy, Default)]
pub enum Builder {
    #[default]
    Idle,
    /// A box is being selected. `first` is its first corner, once that is clicked, and the wheel raises the next
    /// corner by `lift` blocks.
    Selecting { first: Option<BlockPos>, lift: i32 },
    /// The box between these corners is selected, and the build panel is open.
    Selected([BlockPos; 2]),
    /// The clipboard is shown where a click would paste it.
    Pasting(PasteAnchor),
}

/// Where the middle of a paste's base is. A paste turns about that.
#[derive(Clone, Copy)]
pub enum PasteAnchor {
    /// It follows the crosshair, raised by `lift` blocks.
    Aimed { lift: i32 },
    /// It stays in a cell, wherever the player goes.
    Parked(BlockPos),
}

impl PasteAnchor {
    fn cell(self, game: &Game, eye: DVec3, look: Look) -> BlockPos {
        match self {
            Self::Aimed { lift } => aim(game, eye, look)[1].offset(IVec3::Y * lift),
            Self::Parked(cell) => cell,
        }
    }
}

impl Builder {
    /// A paste that has just begun.
    pub const NEW_PASTE: Self = Self::Pasting(PasteAnchor::Aimed { lift: 0 });

    pub fn is_parked(&self) -> bool {
        matches!(self, Self::Pasting(PasteAnchor::Parked(_)))
    }

    /// The mode that closing the palette leads back to.
    pub fn mode_under_palette(&self) -> Mode {
        if matches!(self, Self::Selected(_)) { Mode::Building } else { Mode::Playing }
    }

    pub fn has_mouse(&self) -> bool {
        matches!(self, Self::Selecting { .. } | Self::Pasting { .. })
    }

    /// The box that is selected, or that a click would select or paste into.
    pub fn region(&self, game: &Game, eye: DVec3, look: Look) -> Option<BlockBox> {
        match *self {
            Self::Idle => None,
            Self::Selecting { first, lift } => {
                let corner = aim(game, eye, look)[0].offset(IVec3::Y * lift);
                Some(BlockBox::new(first.unwrap_or(corner), corner))
            }
            Self::Selected([first, second]) => Some(BlockBox::new(first, second)),
            Self::Pasting(anchor) => {
                let model = game.clipboard()?;
                Some(model.placed_at(anchor.cell(game, eye, look).offset((model.size() / -2).with_y(0))))
            }
        }
    }

    pub(super) fn act(&mut self, control: Control, eye: DVec3, driver: &mut Driver) {
        match (control, *self) {
            (Control::Select, Self::Idle | Self::Pasting { .. }) => {
                *self = Self::Selecting { first: None, lift: 0 }
            }
            (Control::Select, _) => *self = Self::Idle,
            (Control::Paste, _) if driver.game().clipboard().is_none() => {
                let advice = "Nothing is copied. Select a box and copy it, or choose a blueprint.";
                driver.feedback.problem(advice);
            }
            (Control::Paste, _) | (Control::Park, Self::Pasting(PasteAnchor::Parked(_))) => {
                *self = Self::NEW_PASTE
            }
            (Control::Park, Self::Pasting(aimed)) => {
                *self = Self::Pasting(PasteAnchor::Parked(aimed.cell(driver.game(), eye, driver.look())))
            }
            (Control::Nudge(way), _) => self.nudge(way, driver.look()),
            (Control::Grab, _) => {
                let size = driver.game().clipboard().map_or(1, |model| model.size().max_element());
                driver.order(Command::Select(Item::Toy(Toy::Prop(Prop::built(TOSSED_SIZE / size as f32)))));
                *self = Self::Idle;
            }
            (Control::Turn, _) => driver.order(Command::Turn(1)),
            (Control::Mirror, _) => {
                // The model's left and right are swapped, as the player sees them.
                let right = driver.look().right().abs();
                driver.order(Command::Mirror(if right.x > right.z { Axis::X } else { Axis::Z }));
            }
            _ => {}
        }
    }

    /// Handles a click of the button that removes or the one that places. Gives the mode that follows.
    pub(super) fn click(&mut self, button: Action, eye: DVec3, driver: &mut Driver) -> Mode {
        let (game, look) = (driver.game(), driver.look());
        let corner =
            |lift: i32| aim(game, eye, look)[usize::from(button == Action::Place)].offset(IVec3::Y * lift);
        match (*self, button) {
            (Self::Selecting { first: None, lift }, _) => {
                *self = Self::Selecting { first: Some(corner(lift)), lift: 0 }
            }
            (Self::Selecting { first: Some(first), lift }, _) => {
                *self = Self::Selected([first, corner(lift)]);
                return Mode::Building;
            }
            (Self::Pasting { .. }, Action::Remove) => {
                if let Some(region) = self.region(game, eye, look) {
                    driver.order(Command::Paste(region.min()));
                }
            }
            _ => *self = Self::Idle,
        }
        Mode::Playing
    }

    /// Raises or lowers what is being aimed. Says whether the builder had a use for the wheel.
    pub(super) fn scroll(&mut self, steps: i32) -> bool {
        match self {
            Self::Selecting { lift, .. } | Self::Pasting(PasteAnchor::Aimed { lift }) => *lift -= steps,
            Self::Pasting(PasteAnchor::Parked(cell)) => cell.0.y -= steps,
            Self::Idle | Self::Selected(_) => return false,
        }
        true
    }

    fn nudge(&mut self, way: ViewWay, look: Look) {
        if let Self::Pasting(PasteAnchor::Parked(cell)) = self {
            *cell = cell.offset(way.step(look));
        }
    }
}

/// Gives the block under the crosshair, and the cell in front of it.
fn aim(game: &Game, eye: DVec3, look: Look) -> [BlockPos; 2] {
    let direction = look.direction();
    match game.world().cast_ray(eye, direction, REACH) {
        Some(hit) => [hit.pos, hit.pos.offset(hit.normal)],
        None => [BlockPos::containing(eye + direction * IN_THE_AIR); 2],
    }
}

/// Ends a selection or a paste that no longer makes sense, and starts pasting a model that has been imported.
fn follow_game(
    (game, mode): (Res<CurrentGame>, Res<State<Mode>>),
    (mut events, mut imports): (MessageReader<GameEvent>, MessageReader<ModelImported>),
    mut builder: ResMut<Builder>,
) {
    let is_closed =
        matches!(*builder, Builder::Selected(_)) && !matches!(**mode, Mode::Building | Mode::Palette);
    let is_replaced =
        events.read().filter(|event| matches!(event.0, Event::NewWorld | Event::Rewound)).count() > 0;
    if is_closed || is_replaced || game.is_at_machine() {
        *builder = Builder::Idle;
    }
    if imports.read().count() > 0 {
        *builder = Builder::NEW_PASTE;
    }
}
