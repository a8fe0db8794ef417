//! The moving parts of machines, and the heads of pins.

use bevy::prelude::*;
use glam::DVec3;

use super::solids::{Instance, Models, ROD_LENGTH, Solid, Stage};
use crate::client::art::toys::Coat;
use crate::client::art::{Colour, hex};
use crate::game::{CABINET, Crane, FruitBox, HUB_RADIUS};

const CHROME: u32 = 0xd0d6e0;
const BRASS: u32 = 0xf5c23e;

/// The little cloud that carries a box's next fruit, and the fruit once it is ready.
pub fn add_dropper(fruit_box: &FruitBox, stage: Stage, models: &mut Models) {
    /// The offset and radius of each puff, m.
    const PUFFS: [([f64; 3], f32); 4] = [
        ([0.0, 0.28, 0.0], 0.27),
        ([-0.3, 0.2, 0.0], 0.2),
        ([0.3, 0.2, 0.0], 0.2),
        ([0.13, 0.42, -0.05], 0.2),
    ];
    if fruit_box.ending().is_some() {
        return;
    }
    let (tier, centre) = (fruit_box.held(), fruit_box.dropper());
    let place = |local: DVec3| fruit_box.layout().to_world(local);
    if fruit_box.is_ready() {
        models.add_round(
            stage.view,
            Some(tier),
            stage.fruit(tier, place(centre), tier.radius(), fruit_box.layout().stand().turn()),
        );
    }
    for (puff, radius) in PUFFS {
        let at = place(centre + DVec3::from(puff) + DVec3::Y * 0.42);
        models.add_round(stage.view, None, stage.plain(at, radius, Colour::splat(1.25)));
    }
}

/// The claw, its cable, and the gantry that it runs on.
pub fn add_claw(crane: &Crane, share: f32, stage: Stage, models: &mut Models) {
    let (stand, pose, size) = (crane.stand(), crane.pose(share), CABINET.as_dvec3());
    let facing = stand.turn();
    let metal = |at: DVec3, scale: f32, turn: Quat, colour: u32| Instance {
        gloss: 0.8,
        ..stage.instance(stand.to_world(at), scale, facing * turn, Coat::Plain, hex(colour))
    };
    let carriage = pose.hub.with_y(size.y - 0.14);
    models.add(Solid::Sphere(2), metal(pose.hub, HUB_RADIUS, Quat::IDENTITY, BRASS));
    models.add(Solid::Cube, metal(carriage, 0.14, Quat::IDENTITY, BRASS));
    pose.fingers().for_each(|(hinge, turn)| models.add(Solid::Finger, metal(hinge, 1.0, turn, CHROME)));

    // A long rod is short ones end to end, the last overlapping its neighbour.
    let mut rod = |from: DVec3, to: DVec3, radius: f32, colour: u32| {
        let (piece, turn) = (
            f64::from(ROD_LENGTH * radius),
            Quat::from_rotation_arc(Vec3::Y, (to - from).normalize().as_vec3()),
        );
        for index in 0..(from.distance(to) / piece).ceil() as u32 {
            let along = (piece * f64::from(index)).min(from.distance(to) - piece).max(0.0);
            models.add(Solid::Rod, metal(from.move_towards(to, along), radius, turn, colour));
        }
    };
    rod(pose.hub, carriage, 0.028, 0x30323c);
    rod(carriage.with_x(0.0), carriage.with_x(size.x), 0.05, CHROME);
    [0.06, size.x - 0.06]
        .into_iter()
        .for_each(|x| rod(DVec3::new(x, carriage.y, 0.0), DVec3::new(x, carriage.y, size.z), 0.05, CHROME));
}

/// A pin's head, on top of a fruit or else where a soft body hangs from.
pub fn add_pin(place: DVec3, stage: Stage, models: &mut Models) {
    const SHAFT: f32 = 0.018;
    let head = place + DVec3::Y * f64::from(ROD_LENGTH * SHAFT);
    models.add(Solid::Rod, stage.plain(place, SHAFT, hex(CHROME)));
    models.add_round(stage.view, None, Instance { gloss: 1.0, ..stage.plain(head, 0.085, hex(0x2c6cf0)) });
}
