//! Draws the marks that guide a joint's tool: where a click would land, the first point, and where a toy would be brought.

use bevy::prelude::*;
use glam::DVec3;

use crate::client::draw::frame::DrawList;
use crate::client::draw::gpu::{Gpu, StreamBuffer};
use crate::client::draw::layer::Layer;
use crate::client::draw::marks::{GUIDE, HIGHLIGHT, IN_FRONT, Marks, edges};
use crate::client::running::CurrentGame;
use crate::client::view::{Crosshair, ToolAim, View};
use crate::game::{Game, JointPreview, LONGEST_REACH};
use crate::math::Aabb;
use crate::physics::JointKind;
use crate::toys::ToyView;

const REFUSED: [f32; 4] = [1.0, 0.08, 0.05, 0.95];
const BROUGHT: [f32; 4] = [0.16, 0.75, 1.0, 0.95];
const SHADE: [f32; 4] = [0.0, 0.0, 0.0, 0.6];
/// The ring round a point has this radius, and its axis this length, m.
const RING_RADIUS: f64 = 0.26;
const AXIS_LENGTH: f64 = 0.9;
/// Only this many hidden joints are marked.
const MOST_MARKED: usize = 256;

pub fn draw(
    (game, crosshair, aim): (Res<CurrentGame>, Res<Crosshair>, ToolAim),
    (view, gpu): (Res<View>, Res<Gpu>),
    mut frame: ResMut<DrawList>,
    mut stream: Local<StreamBuffer>,
) {
    let Some(preview) = aim.preview() else { return };
    let mut marks = Marks::new(&view);
    if preview.kind.is_close_fit() && preview.first.is_none() {
        mark_hidden_joints(&mut marks, &game, &crosshair);
    }
    mark_points(&mut marks, &preview);
    if let Some(bringing) = preview.bringing
        && let Some(toy) = game.toy(bringing.toy)
    {
        outline_toy(&mut marks, toy, |point| bringing.carry(point));
    }
    marks.flush(Layer::Marks, &gpu, &mut stream, &mut frame);
}

fn mark_points(marks: &mut Marks, JointPreview { kind, first, aimed, joint, .. }: &JointPreview) {
    let has_axis = matches!(kind, JointKind::Hinge | JointKind::Slider);
    if let Some(aimed) = aimed {
        let colour = if matches!(joint, Some(Err(_))) { REFUSED } else { GUIDE };
        target(marks, aimed.place, aimed.normal, has_axis, colour);
    }
    if let Some(first) = first {
        target(marks, first.place, first.normal, has_axis, HIGHLIGHT);
        dot_through_all(marks, first.place, 9.0, HIGHLIGHT);
    }
    // A rope and a spring have a ghost in place of this line.
    if let (Some(first), Some(aimed), Some(_), false) = (first, aimed, joint, kind.is_line()) {
        marks.line([first.place, aimed.place], 2.0, HIGHLIGHT);
    }
}

/// Adds a ring round a point of a surface, and perhaps the axis that stands on it.
fn target(marks: &mut Marks, place: DVec3, normal: DVec3, has_axis: bool, colour: [f32; 4]) {
    let (centre, (first, second)) = (place + normal * 0.01, normal.any_orthonormal_pair());
    marks.ring(centre, [first, second].map(|way| way * RING_RADIUS), colour);
    marks.dot(centre, 8.0, colour);
    if has_axis {
        marks.line([centre, centre + normal * AXIS_LENGTH], 3.5, colour);
    }
}

/// A joint that fits closely may be hidden between its toys. With such a tool in hand, each one nearby has a dot.
fn mark_hidden_joints(marks: &mut Marks, game: &Game, crosshair: &Crosshair) {
    let eye = marks.view.eye;
    let near = game
        .joints()
        .filter(|joint| joint.kind().is_close_fit() && joint.rough_bounds().0.distance(eye) < LONGEST_REACH);
    for joint in near.take(MOST_MARKED) {
        let (pixels, colour) =
            if crosshair.joint() == Some(joint.id()) { (14.0, GUIDE) } else { (8.0, BROUGHT) };
        dot_through_all(marks, joint.points()[0], pixels, colour);
    }
}

fn dot_through_all(marks: &mut Marks, place: DVec3, pixels: f32, colour: [f32; 4]) {
    let in_front = marks.view.eye.move_towards(place, IN_FRONT);
    marks.dot(in_front, pixels + 5.0, SHADE);
    marks.dot(in_front, pixels, colour);
}

/// Outlines a prop's box or a round toy, as it would be once `moved`.
fn outline_toy(marks: &mut Marks, toy: ToyView, moved: impl Fn(DVec3) -> DVec3) {
    match toy.model().filter(|model| !model.shape.is_ball()).zip(toy.frame()) {
        Some((model, frame)) => {
            for ends in edges(Aabb { min: DVec3::ZERO, max: model.blocks.size().as_dvec3() }) {
                marks.line(ends.map(|corner| moved(frame.to_world(corner))), 2.5, BROUGHT);
            }
        }
        None => {
            let [x, y, z] = DVec3::AXES.map(|way| way * f64::from(toy.rest_radius()));
            [[x, y], [y, z], [z, x]]
                .into_iter()
                .for_each(|radii| marks.ring(moved(toy.position()), radii, BROUGHT));
        }
    }
}
