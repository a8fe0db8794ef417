//! The sky, the sun, the moon, the stars and the clouds.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3};

use super::daylight::Daylight;
use super::frame::{DrawCall, DrawList};
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::marks::Marks;
use crate::client::common::FrameSet;
use crate::client::running::Moment;
use crate::client::view::View;
use crate::math::{Random, smoothstep};

/// The sky's dome has this many sectors, each of this many bands.
pub const SKY_SECTORS: u32 = 32;
pub const SKY_BANDS: u32 = 10;
const STARS: usize = 1100;
/// Clouds are made of boxes of this size, m.
const CELL: Vec3 = Vec3::new(14.0, 5.0, 14.0);
/// The height of the clouds' undersides, m.
const CLOUD_BASE: f64 = 148.0;
/// The speed at which the clouds drift east, m/s.
const DRIFT: f64 = 1.2;
/// Clouds are drawn this many cells out from the eye.
const CLOUD_SIGHT: i32 = 44;
/// Their pattern repeats after this many cells.
const PERIOD: i32 = 144;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw_sky.in_set(FrameSet::Draw)).add_systems(
        Update,
        (draw_heavens, draw_clouds)
            .run_if(|view: Res<View>, daylight: Res<Daylight>| !view.under_water && daylight.outdoors > 0.3)
            .in_set(FrameSet::Draw),
    );
}

fn draw_sky(daylight: Res<Daylight>, mut frame: ResMut<DrawList>) {
    frame.background = LinearRgba::from_vec3(daylight.colours.horizon).into();
    let indices = 0..6 * SKY_SECTORS * SKY_BANDS;
    frame.draws.push(DrawCall { layer: Layer::Sky, buffers: None, indices, instances: 0..1, paint: None });
}

fn draw_heavens(
    view: Res<View>,
    daylight: Res<Daylight>,
    gpu: Res<Gpu>,
    mut frame: ResMut<DrawList>,
    mut stream: Local<StreamBuffer>,
) {
    let (mut marks, mut random) = (Marks::new(&view), Random::new(7));
    let mut add = |turn: Quat, [size, roundness]: [f32; 2], colour: Vec3, opacity: f32| {
        let opacity = opacity * smoothstep(-0.09, 0.0, (turn * Vec3::X).y);
        marks.in_the_sky(turn, size, roundness, colour.extend(opacity));
    };
    for _ in 0..if daylight.night > 0.0 { STARS } else { 0 } {
        let way = Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0))).normalize_or(Vec3::Y);
        let (size, warmth) = (random.between(0.0, 1.0).powi(3), random.between(-0.2, 0.2));
        let turn = daylight.heavens * Quat::from_rotation_arc(Vec3::X, way);
        let opacity = daylight.night * (0.45 + 0.55 * size) * smoothstep(0.0, 0.3, (turn * Vec3::X).y);
        add(
            turn,
            [(0.0011 + 0.0015 * size).max(0.6 * view.pixel()), 0.0],
            Vec3::new(0.9 + warmth, 0.9, 0.9 - warmth),
            opacity,
        );
    }

    // The squares of the sun and the moon stand upright, wherever they are in the sky.
    let [sun, moon] = [Vec3::X, Vec3::NEG_X].map(|way| {
        let way = daylight.heavens * way;
        Quat::from_rotation_y((-way.z).atan2(way.x)) * Quat::from_rotation_z(way.y.asin())
    });
    let warm =
        Vec3::new(1.0, 0.5, 0.14).lerp(Vec3::new(1.0, 0.93, 0.66), smoothstep(0.0, 0.35, (sun * Vec3::X).y));
    for (size, opacity) in [(0.26, 0.2), (0.13, 0.36)] {
        add(sun, [size, 1.0], warm, opacity);
    }
    add(sun, [0.058, 0.0], warm * 1.3, 0.75);
    add(sun, [0.048, 0.0], warm + 0.55, 1.0);
    add(moon, [0.13, 1.0], Vec3::new(0.3, 0.4, 0.7), 0.2 * daylight.night);
    add(moon, [0.04, 0.0], Vec3::new(0.8, 0.85, 0.95), 0.15 + 0.85 * daylight.night);
    for (y, z, size) in [(0.016, 0.012, 0.011), (-0.017, -0.004, 0.008), (0.008, -0.022, 0.005)] {
        let crater = moon * Quat::from_rotation_y(y) * Quat::from_rotation_z(z);
        add(crater, [size, 0.0], Vec3::new(0.48, 0.54, 0.68), daylight.night);
    }
    marks.flush(Layer::Heavens, &gpu, &mut stream, &mut frame);
}

/// A vertex as `clouds.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct CloudVertex {
    at: Vec3,
    normal_and_cover: [f32; 4],
}

/// How many boxes deep the cloud is in each cell.
struct Clouds(Vec<u8>);

impl Default for Clouds {
    fn default() -> Self {
        let noise = |cell: IVec2, length: i32| {
            let (low, share) = (cell / length, (cell % length).as_vec2() / length as f32);
            let at = |x: i32, z: i32| {
                let post = (low + IVec2::new(x, z)) % (PERIOD / length);
                Random::at(length as u64, post.x, post.y).between(0.0, 1.0)
            };
            at(0, 0).lerp(at(1, 0), share.x).lerp(at(0, 1).lerp(at(1, 1), share.x), share.y)
        };
        let depth = |cell: IVec2| match 0.25 * noise(cell, 12) + 0.5 * noise(cell, 4) + 0.25 * noise(cell, 2)
        {
            0.69.. => 2,
            0.6.. => 1,
            _ => 0,
        };
        Self((0..PERIOD * PERIOD).map(|cell| depth(IVec2::new(cell % PERIOD, cell / PERIOD))).collect())
    }
}

impl Clouds {
    fn depth(&self, cell: IVec2) -> f32 {
        self.0[(cell.y.rem_euclid(PERIOD) * PERIOD + cell.x.rem_euclid(PERIOD)) as usize].into()
    }
}

fn draw_clouds(
    moment: Res<Moment>,
    view: Res<View>,
    gpu: Res<Gpu>,
    mut frame: ResMut<DrawList>,
    (clouds, mut stream): (Local<Clouds>, Local<StreamBuffer>),
) {
    let wind = DVec2::X * moment.time * DRIFT;
    let middle = ((view.eye.xz() - wind) / f64::from(CELL.x)).floor();
    let corner = middle * f64::from(CELL.x) + wind;
    let (origin, mut quads) = (view.offset_to(DVec3::new(corner.x, CLOUD_BASE, corner.y)), Vec::new());
    for step in
        (-CLOUD_SIGHT..=CLOUD_SIGHT).flat_map(|z| (-CLOUD_SIGHT..=CLOUD_SIGHT).map(move |x| IVec2::new(x, z)))
    {
        let (cell, low) = (middle.as_ivec2() + step, origin + step.extend(0).xzy().as_vec3() * CELL);
        let depth = clouds.depth(cell);
        if depth == 0.0
            || step.length_squared() > CLOUD_SIGHT.pow(2)
            || !view.frustum.sees_sphere(low + CELL / 2.0, CELL.x)
        {
            continue;
        }
        for normal in Vec3::AXES.into_iter().flat_map(|way| [way, -way]) {
            // A side shows only where it rises above the neighbouring cell's cloud.
            let hidden = if normal.y == 0.0 { clouds.depth(cell + normal.xz().as_ivec2()) } else { 0.0 };
            let (from, to) = (low + Vec3::Y * CELL * hidden, low + CELL * Vec3::new(1.0, depth, 1.0));
            let (from, to) = (
                Vec3::select(normal.cmpgt(Vec3::ZERO), to, from),
                Vec3::select(normal.cmplt(Vec3::ZERO), from, to),
            );
            if hidden < depth && normal.dot(from) < 0.0 {
                let along = (to - from) * normal.yzx().abs();
                quads.push([from, from + along, to, to - along].map(|at| {
                    let cover = 0.9 * smoothstep(0.97, 0.3, at.xz().length() / (CLOUD_SIGHT as f32 * CELL.x));
                    CloudVertex { at, normal_and_cover: normal.extend(cover).into() }
                }));
            }
        }
    }
    frame.add_quads(Layer::Clouds, &gpu, &mut stream, &quads);
}
