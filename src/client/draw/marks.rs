//! Flat marks on the world: the outline of the block in view, soft shadows under toys, and a fruit box's
//! line and guide.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::frame::{Frame, Layer};
use super::gpu::{Gpu, Stream};
use crate::client::Phase;
use crate::client::builder::Builder;
use crate::client::session::Session;
use crate::client::view::View;
use crate::game::{BoxKind, Crane, CranePhase, Form, FruitBox};
use crate::math::{Aabb, BlockBox, BlockPos};
use crate::world::{Reader, Wedge};

const SQUARE: [Vec2; 4] = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];
const OUTLINE_PIXELS: f32 = 2.4;
const OUTLINE_COLOUR: [f32; 4] = [0.0, 0.0, 0.0, 0.85];
const CALM_LINE: [f32; 4] = [1.0, 0.45, 0.08, 0.9];
const ALARMED_LINE: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
const SELECTION: [f32; 4] = [1.0, 0.64, 0.09, 1.0];
const GUIDE: [f32; 4] = [1.0, 1.0, 1.0, 0.95];
/// Only this many toys cast a shadow, the nearest, and none beyond this distance, m.
const SHADOWS: usize = 256;
const SHADOW_DISTANCE: f32 = 48.0;
/// A shadow has faded away when its toy is this high above the floor, m.
const SHADOW_HEIGHT: f32 = 8.0;
const SHADOW_DARKNESS: f32 = 0.6;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(Phase::Draw));
}

/// As the mark shader reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MarkVertex {
    at: Vec3,
    spot: Vec2,
    colour: [f32; 4],
}

pub struct Marks<'a> {
    view: &'a View,
    quads: Vec<[MarkVertex; 4]>,
}

impl<'a> Marks<'a> {
    pub fn new(view: &'a View) -> Self {
        Self { view, quads: Vec::new() }
    }

    pub fn flush(self, layer: Layer, gpu: &Gpu, stream: &mut Stream, frame: &mut Frame) {
        frame.add_quads(layer, gpu, stream, &self.quads);
    }

    /// Far beyond all else, in the direction that `turn` takes +X to. `size` is half its width, in radians. It is a
    /// square at a `roundness` of 0, and a soft disc at 1.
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

    /// A round spot of even size on screen.
    pub fn dot(&mut self, at: DVec3, pixels: f32, colour: [f32; 4]) {
        let at = self.view.offset_to(at);
        let radius = pixels / 2.0 * self.view.pixel() * at.length();
        self.quads.push(SQUARE.map(|spot| MarkVertex {
            at: at + self.view.turn * spot.extend(0.0) * radius,
            spot,
            colour,
        }));
    }

    /// A line of even width on screen.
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

    /// The edges of the faces that are turned to the eye.
    fn outline(&mut self, bounds: Aabb) {
        let eye = self.view.eye;
        for ends in edges(bounds) {
            // An edge lies in two faces, one across each axis along which its ends agree.
            let in_seen_face = |axis: usize| {
                ends[0][axis] == ends[1][axis]
                    && (ends[0][axis] == bounds.max[axis]) == (eye[axis] > ends[0][axis])
            };
            if (0..3).any(in_seen_face) {
                self.line(ends, OUTLINE_PIXELS, OUTLINE_COLOUR);
            }
        }
    }

    /// All twelve edges of a box. They are drawn as if just in front of the eye, so that they show through the ground.
    fn cage(&mut self, bounds: Aabb) {
        for ends in edges(bounds) {
            self.line(ends, 3.5, SELECTION);
            let near = |end: DVec3| self.view.eye + (end - self.view.eye).normalize_or_zero() * 0.3;
            self.line(ends.map(near), 1.5, [SELECTION[0], SELECTION[1], SELECTION[2], 0.5]);
        }
    }

    /// The line that the pile must stay under. It turns red and thickens while a fruit is over it.
    fn limit_line(&mut self, fruit_box: &FruitBox) {
        let (layout, danger) = (fruit_box.layout(), fruit_box.danger().min(1.0));
        let corner = |(x, z): (f64, f64)| {
            layout.to_world((layout.size() * DVec3::new(x, 0.0, z)).with_y(layout.line()))
        };
        let path: &[(f64, f64)] = match layout.kind() {
            BoxKind::Flat => &[(-0.1, 0.5), (1.1, 0.5)],
            BoxKind::Deep => &[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)],
        };
        for ends in path.windows(2) {
            let colour = Vec4::from(CALM_LINE).lerp(ALARMED_LINE.into(), (3.0 * danger).min(1.0));
            self.line([corner(ends[0]), corner(ends[1])], 3.0 + 5.0 * danger, colour.into());
        }
    }

    /// A dashed line down from the held fruit, to its outline where it will land.
    fn guide(&mut self, fruit_box: &FruitBox, landing: DVec3) {
        let (layout, radius) = (fruit_box.layout(), f64::from(fruit_box.held().radius()));
        let centre = layout.to_world(landing);
        self.dashes(layout.to_world(landing.with_y(fruit_box.dropper().y - radius)), centre.y + radius);
        self.ring(centre, [Vec3::X, Vec3::Y].map(|way| (self.view.turn * way).as_dvec3() * radius), GUIDE);
    }

    /// A dashed line down from the claw, to a ring round what it will close on.
    fn plumb_line(&mut self, crane: &Crane, blocks: &mut Reader) {
        const RADIUS: f64 = 0.6;
        let hub = crane.stand().to_world(crane.claw());
        if let Some(floor) = blocks.floor_height(hub).filter(|_| crane.phase() == CranePhase::Ready) {
            self.dashes(hub, floor);
            self.ring(hub.with_y(floor + 0.02), [DVec3::X * RADIUS, DVec3::Z * RADIUS], SELECTION);
        }
    }

    /// Straight down to a height.
    fn dashes(&mut self, top: DVec3, bottom: f64) {
        const DASH: f64 = 0.24;
        for height in (0..).map(|dash| top.y - DASH * f64::from(dash)).take_while(|&height| height > bottom) {
            self.line([height, (height - DASH * 0.6).max(bottom)].map(|y| top.with_y(y)), 2.5, GUIDE);
        }
    }

    /// By two radii at right angles.
    fn ring(&mut self, centre: DVec3, [first, second]: [DVec3; 2], colour: [f32; 4]) {
        const STEPS: u32 = 32;
        let rim = |step: u32| {
            let (sine, cosine) = (std::f64::consts::TAU * f64::from(step) / f64::from(STEPS)).sin_cos();
            centre + first * cosine + second * sine
        };
        (0..STEPS).for_each(|step| self.line([rim(step), rim(step + 1)], 2.5, colour));
    }

    /// A piece for each column under a toy, so that the shadow drapes over steps and stops at edges.
    fn shadow(&mut self, blocks: &mut Reader, centre: DVec3, radius: f32, strength: f32) {
        let disc = Aabb::around(centre, f64::from(radius) * 1.15);
        let level = |corner: DVec3| BlockPos::containing(corner.with_y(centre.y));
        for column in BlockBox::new(level(disc.min), level(disc.max)).iter() {
            let floor = blocks
                .floor_height(column.bounds().centre().with_y(centre.y))
                .filter(|_| !blocks.block(column).is_cube());
            let Some(floor) = floor else { continue };
            let under = BlockPos(column.0.with_y(floor.ceil() as i32 - 1));
            let slope = Wedge::of(under, blocks.block(under));
            let closeness = 1.0 - (((centre.y - floor) as f32 - radius) / SHADOW_HEIGHT).clamp(0.0, 1.0);
            let colour = [0.0, 0.0, 0.0, SHADOW_DARKNESS * strength * closeness * closeness];
            let (low, high) = (column.bounds().min.max(disc.min), column.bounds().max.min(disc.max));
            self.quads.push([(low.x, low.z), (high.x, low.z), (high.x, high.z), (low.x, high.z)].map(
                |(x, z)| {
                    let at = DVec3::new(x, floor, z);
                    let at = slope.map_or(at, |wedge| at.with_y(wedge.top_at(at)));
                    MarkVertex {
                        at: self.view.offset_to(at),
                        spot: ((at - centre) / (disc.max - centre)).as_vec3().xz(),
                        colour,
                    }
                },
            ));
        }
    }
}

fn draw(
    session: Res<Session>,
    view: Res<View>,
    builder: Res<Builder>,
    gpu: Res<Gpu>,
    mut frame: ResMut<Frame>,
    mut stream: Local<Stream>,
) {
    let mut marks = Marks::new(&view);
    let mut toys: Vec<(f32, DVec3, f32)> = (session.game.toys().chain(session.game.ball()))
        .map(|toy| {
            (view.offset_to(toy.position()).length(), toy.position_at(session.toy_share()), toy.radius())
        })
        .filter(|&(distance, ..)| distance < SHADOW_DISTANCE)
        .collect();
    // Shadows fade towards the farthest that is drawn, so that none pops in or out.
    let mut farthest = SHADOW_DISTANCE;
    if toys.len() > SHADOWS {
        farthest = toys.select_nth_unstable_by(SHADOWS, |a, b| a.0.total_cmp(&b.0)).1.0;
        toys.truncate(SHADOWS);
    }
    let mut blocks = session.game.world().reader();
    for (distance, centre, radius) in toys {
        marks.shadow(
            &mut blocks,
            centre,
            radius,
            crate::math::smoothstep(farthest, 0.7 * farthest, distance),
        );
    }
    let game = &session.game;
    if view.shows_player() && game.form() == Form::Walker {
        marks.shadow(
            &mut blocks,
            session.feet() + DVec3::Y * 0.4,
            0.75 * game.player().table().width as f32,
            1.0,
        );
    }
    game.fruit_boxes()
        .filter(|fruit_box| {
            view.offset_to(fruit_box.layout().blocks().bounds().centre()).length() < SHADOW_DISTANCE
        })
        .for_each(|fruit_box| marks.limit_line(fruit_box));
    match game.fruit_box() {
        Some(fruit_box) if fruit_box.ending().is_none() => {
            // The fruit dropped last may still be falling, and will not be there by then.
            marks.guide(
                fruit_box,
                fruit_box.landing(game.toys().filter(|toy| toy.spin().is_none() || toy.has_touched())).0,
            )
        }
        None if let Some(region) = builder.region(&session) => marks.cage(region.bounds()),
        None if let Some(crane) = game.crane() => marks.plumb_line(crane, &mut blocks),
        None if !session.display.bare && game.form() == Form::Walker && game.grip().is_none() => {
            game.target_from(session.eye()).into_iter().for_each(|hit| marks.outline(hit.pos.bounds()))
        }
        _ => {}
    }

    marks.flush(Layer::Marks, &gpu, &mut stream, &mut frame);
}

fn edges(Aabb { min, max }: Aabb) -> impl Iterator<Item = [DVec3; 2]> {
    let corner = move |bits: usize| DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), max, min);
    let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
    pairs.filter(|[from, to]| from != to).map(move |ends| ends.map(corner))
}
