//! Draws the moving parts of machines, and the marks that help to play them. Each kind of machine has a file.

mod crane;
mod fruit_box;
mod lining;

use bevy::prelude::*;
use glam::DVec3;

use super::frame::DrawList;
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::marks::Marks;
use super::solids::{Instance, InstanceMaker, ROD_LENGTH, RigidModel, RigidModels};
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Faces, Prize, View};
use crate::game::Machine;

/// A machine beyond this distance has no marks, m.
const MARK_DISTANCE: f32 = 48.0;

pub fn add_parts(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    (maker, faces): (InstanceMaker, Res<Faces>),
    mut models: ResMut<RigidModels>,
) {
    let is_in_sight = |machine: &Machine| {
        let bounds = machine.blocks().bounds();
        maker.is_in_sight(bounds.centre(), bounds.min.distance(bounds.max) as f32 / 2.0)
    };
    for machine in game.machines() {
        match machine {
            Machine::FruitBox(fruit_box) => {
                // A dropper hangs above its box, so it can be in sight when the box is not.
                fruit_box::add_dropper(fruit_box, &faces, &maker, &mut models);
                if is_in_sight(machine) && !machine.is_broken() {
                    lining::add_frame(fruit_box.layout(), &maker, &mut models);
                }
            }
            Machine::Crane(crane) if is_in_sight(machine) => {
                crane::add_claw(crane, moment.toy_share, &maker, &mut models)
            }
            Machine::Crane(_) => {}
        }
    }
}

pub fn draw_marks(
    (game, prize): (Res<CurrentGame>, Option<Res<Prize>>),
    (view, gpu): (Res<View>, Res<Gpu>),
    mut frame: ResMut<DrawList>,
    mut stream: Local<StreamBuffer>,
) {
    let mut marks = Marks::new(&view);
    for machine in game.machines().filter(|machine| distance_to(machine, &view) < MARK_DISTANCE) {
        if let Machine::FruitBox(fruit_box) = machine {
            if !machine.is_broken() {
                lining::panels(&mut marks, fruit_box.layout());
            }
            fruit_box::limit_line(&mut marks, fruit_box);
        }
    }
    match game.machine().filter(|machine| !machine.is_over() && prize.is_none()) {
        Some(Machine::FruitBox(fruit_box)) => fruit_box::guide(&mut marks, fruit_box, &game),
        Some(Machine::Crane(crane)) => crane::plumb_line(&mut marks, crane, &mut game.world().reader()),
        None => {}
    }
    marks.flush(Layer::Marks, &gpu, &mut stream, &mut frame);
}

/// Adds a rod between two points, with the radius and the look of an instance. It is made of short rods laid end to end,
/// and the last overlaps its neighbour.
fn add_rod([from, to]: [DVec3; 2], look: Instance, maker: &InstanceMaker, models: &mut RigidModels) {
    let (length, piece) = (from.distance(to), f64::from(ROD_LENGTH * look.scale));
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize().as_vec3()).into();
    for index in 0..(length / piece).ceil() as u32 {
        let start = from.move_towards(to, (piece * f64::from(index)).min(length - piece).max(0.0));
        models.add(RigidModel::Rod, Instance { centre: maker.view.offset_to(start), turn, ..look });
    }
}

fn distance_to(machine: &Machine, view: &View) -> f32 {
    view.offset_to(machine.blocks().bounds().centre()).length()
}
