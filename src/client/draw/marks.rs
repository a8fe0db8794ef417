//! Builds flat marks on the world, such as lines, dots and shadows.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::frame::DrawList;
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use crate::client::view::View;
use crate::math::Aabb;

const SQUARE: [Vec2; 4] = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];
/// A mark that shows through all else is drawn this far from the eye, m.
pub const IN_FRONT: f64 = 0.3;
/// The colour of a selected box, and of the ring under a claw.
pub const HIGHLIGHT: [f32; 4] = [1.0, 0.64, 0.09, 1.0];
/// The colour of the marks that show where something will land.
pub const GUIDE: [f32; 4] = [1.0, 1.0, 1.0, 0.95];
/// A vertex as `marks.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MarkVertex {
    at: Vec3,
    spot: Vec2,
    colour: [f32; 4],
}

pub struct Marks<'a> {
    pub view: &'a View,
    quads: Vec<[MarkVertex; 4]>,
}

impl<'a> Marks<'a> {
    pub fn new(view: &'a View) -> Self {
        Self { view, quads: Vec::new() }
    }

    pub fn flush(self, layer: Layer, gpu: &Gpu, stream: &mut StreamBuffer, frame: &mut DrawList) {
        frame.add_quads(layer, gpu, stream, &self.quads);
    }

    /// Adds a shape beyond all else, in the direction that `turn` takes +X to. `size` is half its width, in radians.
    /// The shape is a square at a `roundness` of 0, and a soft disc at 1.
    pub fn in_the_sky(&mut self, turn: Quat, size: f32, roundness: f32, colour: Vec4) {
        const FAR: f32 = 1e5;
        if colour.w > 0.0 && self.view.frustum.sees_sphere(turn * Vec3::X, 1.5 * size) {
            self.quads.push(SQUARE.map(|corner| MarkVertex {
                at: turn * (corner * size).extend(1.0).zxy() * FAR,
                spot: corner * roundness,
                colour: colour.into(),
            }));
        }
    }

    /// Adds a piece of a soft disc. Each corner comes with its place on the disc, whose rim is the unit circle.
    pub fn piece_of_disc(&mut self, corners: [(DVec3, Vec2); 4], colour: [f32; 4]) {
        self.quads.push(corners.map(|(at, spot)| MarkVertex { at: self.view.offset_to(at), spot, colour }));
    }

    /// Adds a round spot that has the same size on screen at any distance.
    pub fn dot(&mut self, at: DVec3, pixels: f32, colour: [f32; 4]) {
        let at = self.view.offset_to(at);
        let radius = pixels / 2.0 * self.view.pixel() * at.length();
        self.quads.push(SQUARE.map(|spot| MarkVertex {
            at: at + self.view.turn * spot.extend(0.0) * radius,
            spot,
            colour,
        }));
    }

    /// Adds a line that has the same width on screen at any distance.
    pub fn line(&mut self, ends: [DVec3; 2], pixels: f32, colour: [f32; 4]) {
        let [from, to] = ends.map(|end| self.view.offset_to(end));
        let across = from.cross(to).normalize_or_zero() * (pixels / 2.0 * self.view.pixel());
        let corners = [(from, -1.0), (to, -1.0), (to, 1.0), (from, 1.0)];
        self.quads.push(corners.map(|(end, side)| MarkVertex {
            at: end + across * (side * end.length()),
            spot: Vec2::ZERO,
            colour,
        }));
    }

    /// Adds a line just in front of the eye, where it shows through whatever would hide it.
    pub fn line_through_all(&mut self, ends: [DVec3; 2], pixels: f32, colour: [f32; 4]) {
        let eye = self.view.eye;
        self.line(ends.map(|end| eye + (end - eye).normalize_or_zero() * IN_FRONT), pixels, colour);
    }

    /// Adds a dashed line from a point straight down to a height.
    pub fn dashes(&mut self, top: DVec3, bottom: f64) {
        const DASH: f64 = 0.24;
        for height in (0..).map(|dash| top.y - DASH * f64::from(dash)).take_while(|&height| height > bottom) {
            self.line([height, (height - DASH * 0.6).max(bottom)].map(|y| top.with_y(y)), 2.5, GUIDE);
        }
    }

    /// Adds a circle, which is given by its centre and two radii at right angles.
    pub fn ring(&mut self, centre: DVec3, [first, second]: [DVec3; 2], colour: [f32; 4]) {
        const STEPS: u32 = 32;
        let rim = |step: u32| {
            let (sine, cosine) = (std::f64::consts::TAU * f64::from(step) / f64::from(STEPS)).sin_cos();
            centre + first * cosine + second * sine
        };
        (0..STEPS).for_each(|step| self.line([rim(step), rim(step + 1)], 2.5, colour));
    }
}

/// The twelve edges of a box.
pub fn edges(Aabb { min, max }: Aabb) -> impl Iterator<Item = [DVec3; 2]> {
    let corner = move |bits: usize| DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
    let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
    pairs.filter(|[from, to]| from != to).map(move |ends| ends.map(corner))
}
