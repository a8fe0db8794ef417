//! Draws the builder's box, or what the wand would take, or else the outline of the block in view.

use bevy::prelude::*;
use glam::DVec3;

use super::frame::{DrawList, Layer};
use super::gpu::{Gpu, StreamBuffer};
use super::marks::{HIGHLIGHT, Marks};
use crate::client::input::Builder;
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Crosshair, View, WandCatch};
use crate::math::{Aabb, BlockPos};
use crate::toys::PropFrame;
use crate::world::{Hull, Part, World, creases};

const OUTLINE_PIXELS: f32 = 2.4;
const OUTLINE_COLOUR: [f32; 4] = [0.0, 0.0, 0.0, 0.85];
/// The tint of what the wand would take, and of what is too large for it.
const CAUGHT: [f32; 4] = [0.75, 0.3, 1.0, 0.34];
const TOO_LARGE: [f32; 4] = [1.0, 0.05, 0.05, 0.34];
/// Only this many faces of it are tinted.
const MOST_GLAZED: usize = 30_000;

pub fn draw(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    (builder, crosshair, catch): (Res<Builder>, Res<Crosshair>, Res<WandCatch>),
    (view, gpu): (Res<View>, Res<Gpu>),
    mut frame: ResMut<DrawList>,
    mut stream: Local<StreamBuffer>,
) {
    let mut marks = Marks::new(&view);
    if let Some(region) = builder.region(&game, moment.eye, moment.look) {
        cage(&mut marks, region.bounds());
    } else if catch.count() > 0 {
        glaze(&mut marks, &catch);
    } else if let Some(pos) = crosshair.block() {
        outline(&mut marks, game.world(), pos, PropFrame::WORLD);
    } else if let Some(target) = game.prop_target().filter(|target| crosshair.is_on(target.toy)) {
        outline(&mut marks, &target.grid, target.hit.pos, target.frame);
    }
    marks.flush(Layer::Marks, &gpu, &mut stream, &mut frame);
}

/// Outlines the faces of a block that are turned to the eye. A door is outlined with its other half. A plant or water
/// has no parts, so its cell is outlined.
fn outline(marks: &mut Marks, world: &World, pos: BlockPos, frame: PropFrame) {
    let mut parts = Vec::new();
    for (cell, _) in world.whole_block(pos) {
        let step = (cell.0 - pos.0) * Part::UNIT;
        let moved = |part: Part| Part { min: part.min + step, max: part.max + step, ..part };
        parts.extend(world.reader().parts(cell, Hull::Aim).into_iter().map(moved));
    }
    let mut seen = Vec::new();
    for (face, [from, to]) in creases(if parts.is_empty() { &[Part::CUBE] } else { &parts }) {
        let ends = [from, to].map(|end| frame.to_world(Part::point_in(pos, end)));
        if (marks.view.eye - ends[0]).dot(frame.turn() * face.normal.as_dvec3()) > 0.0
            && !seen.contains(&[to, from])
        {
            seen.push([from, to]);
            marks.line(ends, OUTLINE_PIXELS, OUTLINE_COLOUR);
        }
    }
}

/// Tints the outer faces of what the wand would take.
fn glaze(marks: &mut Marks, catch: &WandCatch) {
    let (eye, colour) = (marks.view.eye, if catch.is_too_large() { TOO_LARGE } else { CAUGHT });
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
        let near = |end: DVec3| marks.view.eye + (end - marks.view.eye).normalize_or_zero() * 0.3;
        marks.line(ends.map(near), 1.5, [HIGHLIGHT[0], HIGHLIGHT[1], HIGHLIGHT[2], 0.5]);
    }
}

fn edges(Aabb { min, max }: Aabb) -> impl Iterator<Item = [DVec3; 2]> {
    let corner = move |bits: usize| DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
    let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
    pairs.filter(|[from, to]| from != to).map(move |ends| ends.map(corner))
}
