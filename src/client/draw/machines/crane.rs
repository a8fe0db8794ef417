//! Draws a crane's claw and its plumb line.

use bevy::prelude::*;
use glam::DVec3;

use crate::client::art::hex;
use crate::client::art::models::{CHROME, CLAW_HUB};
use crate::client::art::toys::ToyTexture;
use crate::client::draw::marks::{HIGHLIGHT, Marks};
use crate::client::draw::solids::{Instance, InstanceMaker, RigidModel, RigidModels};
use crate::game::{CABINET, Crane, CranePhase, HUB_RADIUS};
use crate::world::{Hull, Reader};

/// Adds the claw, its cable, and the gantry that it runs on.
pub fn add_claw(crane: &Crane, share: f32, maker: &InstanceMaker, models: &mut RigidModels) {
    let (stand, pose, size) = (crane.stand(), crane.pose(share), CABINET.as_dvec3());
    let facing = stand.turn();
    let metal = |at: DVec3, scale: f32, turn: Quat, colour: u32| Instance {
        gloss: 0.8,
        ..maker.instance(stand.to_world(at), scale, facing * turn, ToyTexture::Plain, hex(colour))
    };
    let carriage = pose.hub.with_y(size.y - 0.14);
    models.add(RigidModel::Sphere(2), metal(pose.hub, HUB_RADIUS, Quat::IDENTITY, CLAW_HUB));
    models.add(RigidModel::Cube, metal(carriage, 0.14, Quat::IDENTITY, CLAW_HUB));
    for (hinge, turn) in pose.fingers() {
        models.add(RigidModel::Finger, metal(hinge, 1.0, turn, CHROME));
    }

    let mut rod = |from: DVec3, to: DVec3, radius: f32, colour: u32| {
        let look = metal(from.midpoint(to), radius, Quat::IDENTITY, colour);
        super::add_rod([from, to].map(|end| stand.to_world(end)), look, maker, models);
    };
    rod(pose.hub, carriage, 0.028, 0x30323c);
    rod(carriage.with_x(0.0), carriage.with_x(size.x), 0.05, CHROME);
    for x in [0.06, size.x - 0.06] {
        rod(DVec3::new(x, carriage.y, 0.0), DVec3::new(x, carriage.y, size.z), 0.05, CHROME);
    }
}

/// Adds a dashed line from the claw down to a ring round what it will close on.
pub fn plumb_line(marks: &mut Marks, crane: &Crane, blocks: &mut Reader) {
    const RADIUS: f64 = 0.6;
    let hub = crane.stand().to_world(crane.claw());
    if let Some(floor) = blocks.floor_height(hub, Hull::Toy).filter(|_| crane.phase() == CranePhase::Ready) {
        marks.dashes(hub, floor);
        marks.ring(hub.with_y(floor + 0.02), [DVec3::X * RADIUS, DVec3::Z * RADIUS], HIGHLIGHT);
    }
}
