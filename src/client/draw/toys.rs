//! Draws the toys. Fruits are instanced, with less detail the smaller they look.

use std::ops::Range;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::frame::{Buffers, Frame, Layer};
use super::gpu::{Gpu, Stream};
use super::skins::{Draping, Skins};
use crate::client::Phase;
use crate::client::art::Colour;
use crate::client::art::models::{EAR_RADIUS, Model};
use crate::client::art::toys::Coat;
use crate::client::bursts::Bursts;
use crate::client::quality::Quality;
use crate::client::session::Session;
use crate::client::view::View;
use crate::game::FruitBox;
use crate::toys::{Tier, Toy};

/// A toy whose radius covers more pixels than the first of these has its own shape, stem and leaves. Below
/// that it is a sphere of 162 points, below the second of 42, and below the third of 12.
const DETAIL_PIXELS: [f32; 3] = [16.0, 9.0, 3.0];
/// Stems and ears stay within this many radii of a toy's centre.
const WITH_STEM: f32 = 2.0;
const JELLY_OPACITY: f32 = 0.72;
const XRAY_OPACITY: f32 = 0.15;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(Phase::Draw));
}

/// As the toy shader reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    centre: Vec3,
    scale: f32,
    turn: [f32; 4],
    tint: Vec3,
    layer: f32,
    gloss: f32,
    opacity: f32,
}

impl Instance {
    fn new(centre: Vec3, scale: f32, turn: Quat, coat: Coat, tint: Colour) -> Self {
        let opacity = if coat == Coat::Jelly { JELLY_OPACITY } else { 1.0 };
        Self {
            centre,
            scale,
            turn: turn.into(),
            tint: tint.truncate(),
            layer: coat.layer().into(),
            gloss: coat.gloss(),
            opacity,
        }
    }
}

/// The rigid models in one pair of buffers: each fruit, then the spheres from fine to coarse.
struct Models {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    ranges: Vec<Range<u32>>,
    /// This frame's instances of each.
    instances: Vec<Vec<Instance>>,
    stream: Stream,
}

impl FromWorld for Models {
    fn from_world(world: &mut World) -> Self {
        let (mut all, mut ranges) = (Model::default(), Vec::new());
        for model in Tier::all().map(Model::fruit).chain([2, 1, 0].map(Model::sphere)) {
            let (first_vertex, first_index) = (all.vertices.len() as u32, all.indices.len() as u32);
            all.vertices.extend(model.vertices);
            all.indices.extend(model.indices.iter().map(|index| first_vertex + index));
            ranges.push(first_index..all.indices.len() as u32);
        }
        let gpu = world.resource::<Gpu>();
        Self {
            vertices: gpu.upload(&all.vertices),
            indices: gpu.upload(&all.indices),
            instances: vec![Vec::new(); ranges.len()],
            ranges,
            stream: default(),
        }
    }
}

impl Models {
    /// Adds a fruit, or else a plain sphere, in as much detail as its size on screen deserves.
    fn add(&mut self, view: &View, tier: Option<Tier>, instance: Instance) {
        let pixels = view.pixels_across(instance.centre, instance.scale);
        let model = match (DETAIL_PIXELS.iter().filter(|&&least| pixels < least).count(), tier) {
            (0, Some(tier)) => usize::from(tier.number() - 1),
            (coarseness, _) => usize::from(Tier::WATERMELON.number()) + coarseness.saturating_sub(1),
        };
        self.instances[model].push(instance);
    }

    /// One draw call for each model, with its instances near to far.
    fn flush(&mut self, gpu: &Gpu, frame: &mut Frame) {
        for instances in &mut self.instances {
            instances.sort_unstable_by_key(|instance| instance.centre.length_squared().to_bits());
        }
        let instances = Some(self.stream.write(gpu, &self.instances.concat()));
        let buffers = Buffers { vertices: self.vertices.clone(), instances, indices: self.indices.clone() };
        let mut first = 0;
        for (range, instances) in self.ranges.iter().zip(&mut self.instances) {
            frame.add(Layer::Toys, &buffers, range.clone(), first..first + instances.len() as u32);
            first += instances.drain(..).len() as u32;
        }
    }
}

/// The little cloud that carries a box's next fruit, and the fruit once it is ready.
fn add_dropper(fruit_box: &FruitBox, view: &View, models: &mut Models) {
    /// The offset and radius of each puff, m.
    const PUFFS: [([f64; 3], f32); 4] = [
        ([0.0, 0.28, 0.0], 0.27),
        ([-0.3, 0.2, 0.0], 0.2),
        ([0.3, 0.2, 0.0], 0.2),
        ([0.13, 0.42, -0.05], 0.2),
    ];
    if fruit_box.ending().is_some() {
        return;
    }
    let (tier, centre) = (fruit_box.held(), fruit_box.dropper());
    let offset = |local: DVec3| view.offset_to(fruit_box.layout().to_world(local));
    if fruit_box.is_ready() {
        models.add(
            view,
            Some(tier),
            Instance::new(offset(centre), tier.radius(), fruit_box.turn(), Coat::Fruit(tier), Colour::ONE),
        );
    }
    for (puff, radius) in PUFFS {
        let at = offset(centre + DVec3::from(puff) + DVec3::Y * 0.42);
        models.add(view, None, Instance::new(at, radius, Quat::IDENTITY, Coat::Plain, Colour::splat(1.25)));
    }
}

fn draw(
    (session, bursts): (Res<Session>, Res<Bursts>),
    (view, quality, gpu): (Res<View>, Res<Quality>, Res<Gpu>),
    mut frame: ResMut<Frame>,
    mut models: Local<Models>,
    mut skins: Local<Skins>,
) {
    let share = session.share();
    let mut softs = Vec::new();
    for toy in session.game.toys() {
        let centre = view.offset_to(toy.position_at(share));
        if f64::from(centre.xz().length() - toy.radius()) > quality.view_distance
            || !view.sees_sphere(centre, WITH_STEM * toy.radius())
        {
            continue;
        }
        match toy.toy() {
            Toy::Fruit(tier) => {
                let instance = Instance::new(
                    centre,
                    toy.radius(),
                    toy.orientation_at(share),
                    Coat::Fruit(tier),
                    Colour::ONE,
                );
                models.add(&view, Some(tier), instance);
            }
            _ => softs.push((toy, centre)),
        }
    }
    session.game.fruit_boxes().for_each(|fruit_box| add_dropper(fruit_box, &view, &mut models));
    for (position, radius, colour) in bursts.drops(session.time()) {
        models.add(
            &view,
            None,
            Instance::new(view.offset_to(position), radius, Quat::IDENTITY, Coat::Plain, colour),
        );
    }
    // Far to near, so that jellies show through each other.
    softs.sort_by(|(_, a), (_, b)| b.length_squared().total_cmp(&a.length_squared()));
    for (toy, centre) in softs {
        let coat = Coat::of(toy.toy());
        let mut instance =
            Instance::new(centre, 1.0, Quat::IDENTITY, coat, coat.tint(toy.toy().colour(toy.id().number())));
        let mut layer = if coat == Coat::Jelly { Layer::Jellies } else { Layer::Toys };
        if session.xray {
            (layer, instance.opacity) = (Layer::Ghosts, XRAY_OPACITY);
        }
        let close_up = view.pixels_across(centre, toy.radius()) > 2.0 * DETAIL_PIXELS[0];
        let ears = skins.add(&gpu, toy, Draping { share, close_up }, layer, instance);
        for ear in ears.into_iter().flatten().filter(|_| !session.xray) {
            let radius = EAR_RADIUS * 0.85 * toy.toy().radius();
            models.add(
                &view,
                None,
                Instance::new(centre + ear, radius, Quat::IDENTITY, Coat::Plain, instance.tint.extend(1.0)),
            );
        }
    }

    models.flush(&gpu, &mut frame);
    skins.flush(&gpu, &mut frame, &session.game);
}
