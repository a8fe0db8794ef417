//! The X-ray: a soft body's points, its springs or its lattice's edges coloured by their strain, and where contacts press on it.

use bevy::prelude::*;
use glam::{DVec3, Vec3A};
use rustc_hash::FxHashSet;

use super::frame::DrawList;
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::marks::Marks;

use crate::client::running::{CurrentGame, Moment};
use crate::client::view::View;
use crate::physics::{Lattice, Shell};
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
    let is_soft = |toy: &ToyView| toy.shell().is_some() || toy.lattice().is_some();
    let mut toys: Vec<ToyView> = game.toys().chain(game.ball()).filter(is_soft).filter(seen).collect();
    toys.sort_by_key(|toy| view.offset_to(toy.position()).length_squared().to_bits());

    let (mut marks, mut points, share) = (Marks::new(&view), 0, moment.toy_share);
    for toy in toys {
        let of_shell = toy.shell().map(|shell| Skeleton::of_shell(shell, share));
        let Some(skeleton) = of_shell.or_else(|| Some(Skeleton::of_lattice(toy.lattice()?, share))) else {
            continue;
        };
        points += skeleton.points.len();
        if points > MOST_POINTS {
            break;
        }
        let position = toy.position_at(share);
        let fine = view.pixels_across(view.offset_to(position), skeleton.spacing);
        skeleton.add_to(&mut marks, position, (fine / 8.0).clamp(0.5, 2.0));
    }
    marks.flush(Layer::Marks, &gpu, &mut stream, &mut frame);
}

/// What the X-ray shows of one body.
struct Skeleton<'g> {
    /// These are relative to the body's position.
    points: Vec<Vec3A>,
    /// The ends of each spring or edge, and its length at rest.
    springs: Vec<([u16; 2], f32)>,
    /// The contact force on each point, N. It may be empty.
    loads: &'g [f32],
    /// The marks are as bold as this length is on screen, m. It is less than the points are apart.
    spacing: f32,
    /// No spike is longer than this, m.
    longest_spike: f32,
}

impl<'g> Skeleton<'g> {
    fn of_shell(shell: &'g Shell, share: f32) -> Self {
        let (springs, scale) =
            (shell.shape.springs.iter().flat_map(|springs| &springs.list), shell.material.scale);
        Self {
            points: between(&shell.last_points, &shell.points, share),
            springs: springs.map(|&(ends, rest)| (ends, rest * scale)).collect(),
            loads: &shell.loads,
            spacing: scale / (shell.points.len() as f32).sqrt(),
            longest_spike: f32::INFINITY,
        }
    }

    fn of_lattice(lattice: &'g Lattice, share: f32) -> Self {
        let (rest, mut known) = (&lattice.shape.rest, FxHashSet::default());
        let edges = lattice.shape.cells.iter().flat_map(|cell| {
            let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
            pairs.filter(|[from, to]| from != to).map(|ends| ends.map(|corner| cell.corners[corner]))
        });
        let measured = |ends @ [a, b]: [u16; 2]| (ends, rest[usize::from(a)].distance(rest[usize::from(b)]));
        let springs: Vec<([u16; 2], f32)> = edges.filter(|&ends| known.insert(ends)).map(measured).collect();
        Self {
            points: between(&lattice.last_points, &lattice.points, share),
            spacing: lattice.shape.cell_radius / 2.5,
            longest_spike: lattice.shape.cell_radius,
            springs,
            loads: &lattice.loads,
        }
    }

    /// `pen` is the width of a line, in pixels.
    fn add_to(&self, marks: &mut Marks, position: DVec3, pen: f32) {
        let place = |offset: Vec3A| position + offset.as_dvec3();
        for &(ends, rest) in &self.springs {
            let [a, b] = ends.map(|point| self.points[usize::from(point)]);
            let strain = a.distance(b) / rest - 1.0;
            let colour = SLACK
                .lerp(if strain < 0.0 { SQUEEZED } else { STRETCHED }, (strain.abs() / FULL_STRAIN).min(1.0));
            marks.line([a, b].map(place), pen, colour.into());
        }
        self.points.iter().for_each(|&point| marks.dot(place(point), 4.5 * pen, POINT));
        for (&point, &load) in self.points.iter().zip(self.loads).filter(|&(_, &load)| load > 0.0) {
            let spike = point.clamp_length_max((SPIKE * load.sqrt()).min(self.longest_spike));
            marks.line([point, point - spike].map(place), 1.5 * pen, CONTACT);
            marks.dot(place(point), 7.0 * pen, CONTACT);
        }
    }
}

fn between(last: &[Vec3A], now: &[Vec3A], share: f32) -> Vec<Vec3A> {
    last.iter().zip(now).map(|(last, &now)| last.lerp(now, share)).collect()
}
