//! The block or the toy that a click would act on, which is outlined.

use bevy::prelude::*;

use crate::client::common::FrameSet;
use crate::client::input::Builder;
use crate::client::running::{CurrentGame, Moment, Switches};
use crate::game::Aim;
use crate::math::BlockPos;
use crate::toys::ToyId;

/// A toy nearer to the eye than this has no outline, m. The near plane may cut it open, and the outline would fill it.
const TOO_NEAR: f64 = 0.25;

pub fn plugin(app: &mut App) {
    app.init_resource::<Crosshair>().add_systems(Update, take_aim.in_set(FrameSet::Follow));
}

#[derive(Resource, Default)]
pub struct Crosshair(Option<Aim>);

impl Crosshair {
    pub fn block(&self) -> Option<BlockPos> {
        if let Some(Aim::Block(hit)) = self.0 { Some(hit.pos) } else { None }
    }

    pub fn is_on(&self, toy: ToyId) -> bool {
        matches!(self.0, Some(Aim::Toy(id, _)) if id == toy)
    }
}

fn take_aim(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    (builder, switches): (Res<Builder>, Res<Switches>),
    mut crosshair: ResMut<Crosshair>,
) {
    let is_free = !game.has_no_hands() && game.grip().is_none() && matches!(*builder, Builder::Idle);
    crosshair.0 = if is_free && !switches.bare { game.aim_from(moment.eye, moment.look) } else { None };
    crosshair.0.take_if(|aim| matches!(aim, Aim::Toy(_, at) if at.distance(moment.eye) < TOO_NEAR));
}
