//! Draws a hoop of beads at each checkpoint that the run has still to pass, and at the finish.

use std::f64::consts::TAU;

use bevy::prelude::*;
use glam::DVec3;

use super::solids::{Instance, InstanceMaker, RigidModels};
use crate::client::art::{Colour, hex};
use crate::client::running::{CurrentGame, Moment};

const HOOP_RADIUS: f64 = 2.3;
const BEADS: u32 = 24;
/// The beads of the next hoop go round at this rate, radians a second.
const SPIN: f64 = 0.6;
/// A bead that is nearer to the camera than this would hide the track, and is left out, m.
const NEAREST: f64 = 3.5;
const GOLD: u32 = 0xffc81e;

/// The next hoop is large, gold and turning. Those beyond it are pale and still. There is none where the player is.
pub fn add_hoops(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    maker: InstanceMaker,
    mut models: ResMut<RigidModels>,
) {
    let Some(course) = game.course() else { return };
    let legs = course.stages().zip(course.stages().skip(1));
    let to_come = legs.skip(game.race().checkpoints()).enumerate();
    for (ahead, (from, to)) in to_come.filter(|(_, (_, to))| !to.holds(moment.feet)) {
        let (radius, colour, turned) =
            if ahead == 0 { (0.24, hex(GOLD), SPIN * moment.time) } else { (0.13, Colour::ONE, 0.0) };
        let across = from.onward.step().as_dvec3().cross(DVec3::Y);
        for bead in 0..BEADS {
            let (sine, cosine) = (turned + TAU * f64::from(bead) / f64::from(BEADS)).sin_cos();
            let place = to.middle + HOOP_RADIUS * (across * cosine + DVec3::Y * (sine + 0.8));
            // The lowest beads pass under the floor.
            if place.y + f64::from(radius) > to.middle.y && place.distance(maker.view.eye) > NEAREST {
                let bead =
                    Instance { gloss: 0.8, levels: Vec2::splat(15.0), ..maker.plain(place, radius, colour) };
                models.add_round(&maker.view, None, bead);
            }
        }
    }
}
