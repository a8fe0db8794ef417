//! Draws the moving parts of machines, and the marks that help to play them. Each kind of machine has a file.

mod crane;
mod fruit_box;

use bevy::prelude::*;

use super::frame::DrawList;
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::marks::Marks;
use super::solids::{InstanceMaker, RigidModels};
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Faces, Quality, View};
use crate::game::Machine;

/// A machine beyond this distance has no marks, m.
const MARK_DISTANCE: f32 = 48.0;

pub fn add_parts(
    (game, moment, quality): (Res<CurrentGame>, Res<Moment>, Res<Quality>),
    (maker, faces): (InstanceMaker, Res<Faces>),
    mut models: ResMut<RigidModels>,
) {
    let is_in_sight = |machine: &Machine| {
        maker.view.frustum.sees(machine.blocks().bounds())
            && distance_to(machine, &maker.view) < quality.view_distance as f32
    };
    for machine in game.machines() {
        match machine {
            // A dropper hangs above its box, so it can be in sight when the box is not.
            Machine::FruitBox(fruit_box) => fruit_box::add_dropper(fruit_box, &faces, &maker, &mut models),
            Machine::Crane(crane) if is_in_sight(machine) => {
                crane::add_claw(crane, moment.toy_share, &maker, &mut models)
            }
            Machine::Crane(_) => {}
        }
    }
}

pub fn draw_marks(
    game: Res<CurrentGame>,
    (view, gpu): (Res<View>, Res<Gpu>),
    mut frame: ResMut<DrawList>,
    mut stream: Local<StreamBuffer>,
) {
    let mut marks = Marks::new(&view);
    for machine in game.machines().filter(|machine| distance_to(machine, &view) < MARK_DISTANCE) {
        if let Machine::FruitBox(fruit_box) = machine {
            fruit_box::limit_line(&mut marks, fruit_box);
        }
    }
    match game.machine().filter(|machine| !machine.is_over()) {
        Some(Machine::FruitBox(fruit_box)) => fruit_box::guide(&mut marks, fruit_box, &game),
        Some(Machine::Crane(crane)) => crane::plumb_line(&mut marks, crane, &mut game.world().reader()),
        None => {}
    }
    marks.flush(Layer::Marks, &gpu, &mut stream, &mut frame);
}

fn distance_to(machine: &Machine, view: &View) -> f32 {
    view.offset_to(machine.blocks().bounds().centre()).length()
}
