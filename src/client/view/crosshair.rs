//! The block, the toys or the joint that a click would act on, which is outlined.

use std::collections::BTreeSet;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::client::common::{FrameSet, Mode};
use crate::client::input::Builder;
use crate::client::running::{CurrentGame, Moment, PendingInput, Rewinder, Switches};
use crate::game::{Aim, Game, Item, JointPreview, SEAT_REACH};
use crate::math::BlockPos;
use crate::physics::{JointId, JointKind};
use crate::player::Action;
use crate::toys::{JointView, ToyId};

/// A toy nearer to the eye than this has no outline, m. The near plane may cut it open, and the outline would fill it.
const TOO_NEAR: f64 = 0.25;

pub fn plugin(app: &mut App) {
    app.init_resource::<Crosshair>().add_systems(Update, take_aim.in_set(FrameSet::Follow));
}

#[derive(Resource, Default)]
pub struct Crosshair {
    /// Whether the player's hands are free to act on what is in view.
    is_free: bool,
    aim: Option<Aim>,
    joint: Option<JointId>,
    /// Whether that joint is a seat that a click would sit the player in.
    offers_seat: bool,
    /// The toys of the contraption in view, while the wand or the hand would take all of it.
    contraption: BTreeSet<ToyId>,
}

impl Crosshair {
    pub fn block(&self) -> Option<BlockPos> {
        if let Some(Aim::Block(hit)) = self.aim { Some(hit.pos) } else { None }
    }

    pub fn is_on(&self, toy: ToyId) -> bool {
        matches!(self.aim, Some(Aim::Toy(id, _)) if id == toy) || self.contraption.contains(&toy)
    }

    pub fn joint(&self) -> Option<JointId> {
        self.joint
    }

    pub fn offers_seat(&self) -> bool {
        self.offers_seat
    }

    /// Whether a joint is in view, or is part of the contraption that would be taken.
    pub fn takes(&self, joint: &JointView) -> bool {
        self.joint == Some(joint.id())
            || joint.toys().iter().flatten().any(|toy| self.contraption.contains(toy))
    }

    fn new(game: &Game, moment: &Moment, is_sneaking: bool) -> Self {
        let (held, joint) = (game.hotbar().held(), game.joint_in_view().filter(|_| !game.is_joint_begun()));
        let is_near_seat = |joint: JointView| {
            joint.kind() == JointKind::Seat && joint.points()[0].distance(moment.eye) < SEAT_REACH
        };
        let mut aim = game.aim_from(moment.eye, moment.look);
        aim.take_if(|aim| matches!(aim, Aim::Toy(_, at) if at.distance(moment.eye) < TOO_NEAR));
        let contraption = match (aim, held) {
            (Some(Aim::Toy(toy, _)), Item::Wand | Item::Hand) => {
                game.contraption_of(toy).map(|toy| toy.id()).collect()
            }
            _ => BTreeSet::new(),
        };
        Self {
            is_free: true,
            aim,
            joint: joint.map(|joint| joint.id()),
            offers_seat: held != Item::Wand && !is_sneaking && joint.is_some_and(is_near_seat),
            contraption,
        }
    }
}

/// Says what the joint's tool in hand would do, as this frame shows it.
#[derive(SystemParam)]
pub struct ToolAim<'w> {
    game: Res<'w, CurrentGame>,
    moment: Res<'w, Moment>,
    input: Res<'w, PendingInput>,
    crosshair: Res<'w, Crosshair>,
    mode: Res<'w, State<Mode>>,
}

impl ToolAim<'_> {
    pub fn preview(&self) -> Option<JointPreview<'_>> {
        let is_aiming = self.crosshair.is_free && !self.crosshair.offers_seat && self.mode.is_in_world();
        is_aiming.then(|| {
            self.game.joint_preview(self.moment.eye, self.moment.look, self.input.is_held(Action::Sneak))
        })?
    }
}

fn take_aim(
    (game, moment, input): (Res<CurrentGame>, Res<Moment>, Res<PendingInput>),
    (builder, switches, rewinder): (Res<Builder>, Res<Switches>, Res<Rewinder>),
    mut crosshair: ResMut<Crosshair>,
) {
    let is_free = game.has_free_hands() && matches!(*builder, Builder::Idle);
    *crosshair = match is_free && !switches.bare && !moment.is_clean && !rewinder.is_active() {
        true => Crosshair::new(&game, &moment, input.is_held(Action::Sneak)),
        false => Crosshair::default(),
    };
}
