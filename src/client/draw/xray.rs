//! The X-ray: a soft body's points, its springs coloured by their strain, and where contacts press on it.

use bevy::prelude::*;
use glam::DVec3;

use super::frame::{DrawList, Layer};
use super::gpu::{Gpu, StreamBuffer};
use super::marks::Marks;

use crate::client::running::{CurrentGame, Moment};
use crate::client::view::View;
use crate::physics::Shell;
use crate::toys::ToyView;

/// Bodies are drawn, the nearest first, until they have this many points between them.
const MOST_POINTS: usize = 16_000;
const SLACK: Vec4 = Vec4::new(0.02, 0.03, 0.08, 0.9);
const SQUEEZED: Vec4 = Vec4::new(0.0, 0.35, 1.0, 1.0);
const STRETCHED: Vec4 = Vec4::new(1.0, 0.75, 0.0, 1.0);
/// A spring has its full colour at this share of its length.
const FULL_STRAIN: f32 = 0.2;
const POINT: [f32; 4] = [1.0; 4];
const CONTACT: [f32; 4] = [1.0, 0.02, 0.05, 1.0];
/// A contact's spike is this long at one newton, m. It grows with the square root of the force.
const SPIKE: f32 = 0.035;

pub fn draw(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    view: Res<View>,
    gpu: Res<Gpu>,
    mut frame: ResMut<DrawList>,
    mut stream: Local<StreamBuffer>,
) {
    let seen = |toy: &ToyView| view.frustum.sees_sphere(view.offset_to(toy.position()), toy.radius());
    let mut bodies: Vec<(DVec3, &Shell)> = game
        .toys()
        .chain(game.ball())
        .filter(seen)
        .filter_map(|toy| Some((toy.position_at(moment.toy_share), toy.shell()?)))
        .collect();
    bodies.sort_by_key(|&(position, _)| view.offset_to(position).length_squared().to_bits());

    let (mut marks, mut points) = (Marks::new(&view), 0);
    for (position, shell) in bodies {
        points += shell.points.len();
        if points > MOST_POINTS {
            break;
        }
        let fine = view.pixels_across(view.offset_to(position), shell.material.scale)
            / (shell.points.len() as f32).sqrt();
        add_body(&mut marks, position, shell, moment.toy_share, (fine / 8.0).clamp(0.5, 2.0));
    }
    marks.flush(Layer::Marks, &gpu, &mut stream, &mut frame);
}

/// `pen` is the width of a line, in pixels.
fn add_body(marks: &mut Marks, position: DVec3, shell: &Shell, share: f32, pen: f32) {
    let offset = |point: usize| shell.last_points[point].lerp(shell.points[point], share);
    let place = |point: usize| position + offset(point).as_dvec3();
    for &(ends, rest) in shell.shape.springs.iter().flat_map(|springs| &springs.list) {
        let [a, b] = ends.map(usize::from);
        let strain = offset(a).distance(offset(b)) / (rest * shell.material.scale) - 1.0;
        let colour = SLACK
            .lerp(if strain < 0.0 { SQUEEZED } else { STRETCHED }, (strain.abs() / FULL_STRAIN).min(1.0));
        marks.line([place(a), place(b)], pen, colour.into());
    }
    (0..shell.points.len()).for_each(|point| marks.dot(place(point), 4.5 * pen, POINT));
    for (point, &load) in shell.loads.iter().enumerate().filter(|&(_, &load)| load > 0.0) {
        let spike = offset(point).clamp_length_max(SPIKE * load.sqrt());
        marks.line([place(point), place(point) - spike.as_dvec3()], 1.5 * pen, CONTACT);
        marks.dot(place(point), 7.0 * pen, CONTACT);
    }
}
