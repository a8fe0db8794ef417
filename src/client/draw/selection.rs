//! Draws the builder's box, or what the wand would take, or else the outline of the block in view.

use bevy::prelude::*;
use glam::DVec3;

use super::frame::DrawList;
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::marks::{HIGHLIGHT, Marks, edges};
use super::soft_props::SoftPose;
use crate::client::input::Builder;
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Crosshair, OfferedBuild, View, WandCatch};
use crate::math::{Aabb, BlockPos};
use crate::world::{Hull, Part, World, creases};

const OUTLINE_PIXELS: f32 = 2.4;
const OUTLINE_COLOUR: [f32; 4] = [0.0, 0.0, 0.0, 0.85];
/// The tint of what the wand would take, and of what is too large for it.
const CAUGHT: Vec3 = Vec3::new(0.75, 0.3, 1.0);
const TOO_LARGE: Vec3 = Vec3::new(1.0, 0.05, 0.05);
/// The tint is faint for the build that the toy panel offers, since the player may be standing in it.
const CAUGHT_OPACITY: f32 = 0.34;
const OFFERED_OPACITY: f32 = 0.06;
/// Only this many faces of it are tinted.
const MOST_GLAZED: usize = 30_000;

pub fn draw(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    (builder, crosshair, catch): (Res<Builder>, Res<Crosshair>, Res<WandCatch>),
    (offered, view, gpu): (Res<OfferedBuild>, Res<View>, Res<Gpu>),
    mut frame: ResMut<DrawList>,
    mut stream: Local<StreamBuffer>,
) {
    if moment.is_clean {
        return;
    }
    let mut marks = Marks::new(&view);
    if let Some(region) = builder.region(&game, moment.eye, moment.look) {
        cage(&mut marks, region.bounds());
    } else if catch.count() > 0 {
        glaze(&mut marks, &catch, if offered.0.is_some() { OFFERED_OPACITY } else { CAUGHT_OPACITY });
    } else if let Some(pos) = crosshair.block() {
        outline(&mut marks, game.world(), pos, 1, |point| point);
    } else if let Some(target) = game.prop_target().filter(|target| crosshair.is_on(target.toy)) {
        let (toy, pos) = (game.toy(target.toy), target.hit.pos);
        match toy.and_then(|toy| SoftPose::of(toy, moment.toy_share)) {
            Some(pose) => {
                outline(&mut marks, &target.grid, pos, SoftPose::PIECES, |point| pose.place(pos, point))
            }
            None => outline(&mut marks, &target.grid, pos, 1, |point| target.frame.to_world(point)),
        }
    }
    marks.flush(Layer::Marks, &gpu, &mut stream, &mut frame);
}

/// Outlines the faces of a block that are turned to the eye. A door is outlined with its other half. A plant or water
/// has no parts, so its cell is outlined. `place` takes a point of the block's grid to the world, and each edge is drawn
/// in some `pieces`, so that it can follow a bend.
fn outline(marks: &mut Marks, world: &World, pos: BlockPos, pieces: u32, place: impl Fn(DVec3) -> DVec3) {
    let mut parts = Vec::new();
    for (cell, _) in world.whole_block(pos) {
        let step = (cell.0 - pos.0) * Part::UNIT;
        let moved = |part: Part| Part { min: part.min + step, max: part.max + step, ..part };
        parts.extend(world.reader().parts(cell, Hull::Aim).into_iter().map(moved));
    }
    let mut seen = Vec::new();
    for (face, [from, to]) in creases(if parts.is_empty() { &[Part::CUBE] } else { &parts }) {
        let [start, end] = [from, to].map(|end| Part::point_in(pos, end));
        let along = |piece: u32| place(start.lerp(end, f64::from(piece) / f64::from(pieces)));
        let (middle, (first, second)) =
            (start.midpoint(end), face.normal.as_dvec3().normalize().any_orthonormal_pair());
        let [first, second] = [first, second].map(|way| place(middle + 0.1 * way) - place(middle));
        if (marks.view.eye - place(middle)).dot(first.cross(second)) > 0.0 && !seen.contains(&[to, from]) {
            seen.push([from, to]);
            (0..pieces)
                .for_each(|piece| marks.line([piece, piece + 1].map(along), OUTLINE_PIXELS, OUTLINE_COLOUR));
        }
    }
}

/// Tints the outer faces of what the wand would take.
fn glaze(marks: &mut Marks, catch: &WandCatch, opacity: f32) {
    let tint = if catch.is_too_large() { TOO_LARGE } else { CAUGHT };
    let (eye, colour) = (marks.view.eye, tint.extend(opacity).into());
    let faces = catch.faces.iter().filter_map(|&(pos, way)| Some((pos, Part::CUBE.face(way)?)));
    let seen = faces.filter(|(pos, face)| {
        (eye - Part::point_in(*pos, face.corners[0])).dot(face.normal.as_dvec3()) > 0.0
    });
    for (pos, face) in seen.take(MOST_GLAZED) {
        marks.piece_of_disc(face.corners.map(|corner| (Part::point_in(pos, corner), Vec2::ZERO)), colour);
    }
}

/// Adds all twelve edges of a box. A fainter copy just in front of the eye shows through the ground.
fn cage(marks: &mut Marks, bounds: Aabb) {
    for ends in edges(bounds) {
        marks.line(ends, 3.5, HIGHLIGHT);
        marks.line_through_all(ends, 1.5, [HIGHLIGHT[0], HIGHLIGHT[1], HIGHLIGHT[2], 0.5]);
    }
}
