//! Draws the drops, crumbs and smoke that bursts scatter.

use bevy::prelude::*;

use super::solids::{Instance, InstanceMaker, RigidModel, RigidModels};
use crate::client::running::Moment;
use crate::client::view::Bursts;

pub fn add(bursts: Res<Bursts>, moment: Res<Moment>, maker: InstanceMaker, mut models: ResMut<RigidModels>) {
    for particle in bursts.particles(moment.time) {
        let instance = maker.plain(particle.position, particle.radius, particle.colour);
        let instance =
            if particle.glows { Instance { levels: Vec2::splat(15.0), ..instance } } else { instance };
        match particle.tumble.map(Quat::from_scaled_axis) {
            Some(turn) => models.add(RigidModel::Cube, Instance { turn: turn.into(), ..instance }),
            None => models.add_round(&maker.view, None, instance),
        }
    }
}
