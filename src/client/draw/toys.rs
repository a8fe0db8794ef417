//! Draws the toys, the player and what bursts scatter. Fruits are instanced, with less detail the smaller they look.

use std::ops::Range;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::Terrain;
use super::figure::Gait;
use super::frame::{Buffers, Frame, Layer};
use super::gpu::{Gpu, Stream};
use super::skins::{Draping, Skins};
use crate::client::Phase;
use crate::client::art::figure::{Limb, SKIN};
use crate::client::art::models::{EAR_RADIUS, Model};
use crate::client::art::toys::Coat;
use crate::client::art::{Colour, hex};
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
    /// Of the sun and of lamps.
    levels: Vec2,
}

/// Makes instances, in the light of their place.
#[derive(Clone, Copy)]
struct Stage<'a> {
    view: &'a View,
    terrain: &'a Terrain,
}

impl Stage<'_> {
    fn instance(self, position: DVec3, scale: f32, turn: Quat, coat: Coat, tint: Colour) -> Instance {
        Instance {
            centre: self.view.offset_to(position),
            scale,
            turn: turn.into(),
            tint: tint.truncate(),
            layer: coat.layer().into(),
            gloss: coat.gloss(),
            opacity: 1.0,
            levels: self.terrain.scenery.light_at(position),
        }
    }

    fn fruit(self, tier: Tier, position: DVec3, radius: f32, turn: Quat) -> Instance {
        self.instance(position, radius, turn, Coat::Fruit(tier), Colour::ONE)
    }

    fn plain(self, position: DVec3, radius: f32, colour: Colour) -> Instance {
        self.instance(position, radius, Quat::IDENTITY, Coat::Plain, colour)
    }
}

/// One of the rigid models.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Solid {
    Fruit(Tier),
    /// Of so many subdivisions.
    Sphere(u8),
    Cube,
    Limb(Limb),
}

impl Solid {
    fn all() -> impl Iterator<Item = Self> {
        [0, 1, 2]
            .map(Self::Sphere)
            .into_iter()
            .chain(Tier::all().map(Self::Fruit))
            .chain([Self::Cube])
            .chain(Limb::ALL.map(Self::Limb))
    }

    fn model(self) -> Model {
        match self {
            Self::Fruit(tier) => Model::fruit(tier),
            Self::Sphere(subdivisions) => Model::sphere(subdivisions),
            Self::Cube => Model::cube(),
            Self::Limb(limb) => limb.model(),
        }
    }
}

/// The rigid models in one pair of buffers.
struct Models {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Each with its indices, and this frame's instances of it.
    solids: Vec<(Solid, Range<u32>, Vec<Instance>)>,
    stream: Stream,
}

impl FromWorld for Models {
    fn from_world(world: &mut World) -> Self {
        let (mut all, mut solids) = (Model::default(), Vec::new());
        for (solid, model) in Solid::all().map(|solid| (solid, solid.model())) {
            let (first_vertex, first_index) = (all.vertices.len() as u32, all.indices.len() as u32);
            all.vertices.extend(model.vertices);
            all.indices.extend(model.indices.iter().map(|index| first_vertex + index));
            solids.push((solid, first_index..all.indices.len() as u32, Vec::new()));
        }
        let gpu = world.resource::<Gpu>();
        Self {
            vertices: gpu.upload(&all.vertices),
            indices: gpu.upload(&all.indices),
            solids,
            stream: default(),
        }
    }
}

impl Models {
    fn add(&mut self, solid: Solid, instance: Instance) {
        self.solids
            .iter_mut()
            .find(|entry| entry.0 == solid)
            .into_iter()
            .for_each(|entry| entry.2.push(instance));
    }

    /// Adds a fruit, or else a plain sphere, in as much detail as its size on screen deserves.
    fn add_round(&mut self, view: &View, tier: Option<Tier>, instance: Instance) {
        let pixels = view.pixels_across(instance.centre, instance.scale);
        match (DETAIL_PIXELS.iter().filter(|&&least| pixels >= least).count(), tier) {
            (3, Some(tier)) => self.add(Solid::Fruit(tier), instance),
            (detail, _) => self.add(Solid::Sphere(detail.min(2) as u8), instance),
        }
    }

    /// One draw call for each model, with its instances near to far.
    fn flush(&mut self, gpu: &Gpu, frame: &mut Frame) {
        let (mut all, mut draws) = (Vec::new(), Vec::new());
        for (_, indices, instances) in &mut self.solids {
            instances.sort_unstable_by_key(|instance| instance.centre.length_squared().to_bits());
            draws.push((indices.clone(), all.len() as u32..(all.len() + instances.len()) as u32));
            all.append(instances);
        }
        let instances = Some(self.stream.write(gpu, &all));
        let buffers = Buffers { vertices: self.vertices.clone(), instances, indices: self.indices.clone() };
        draws
            .into_iter()
            .for_each(|(indices, instances)| frame.add(Layer::Toys, &buffers, indices, instances));
    }
}

/// The little cloud that carries a box's next fruit, and the fruit once it is ready.
fn add_dropper(fruit_box: &FruitBox, stage: Stage, models: &mut Models) {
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
    let place = |local: DVec3| fruit_box.layout().to_world(local);
    if fruit_box.is_ready() {
        models.add_round(
            stage.view,
            Some(tier),
            stage.fruit(tier, place(centre), tier.radius(), fruit_box.turn()),
        );
    }
    for (puff, radius) in PUFFS {
        let at = place(centre + DVec3::from(puff) + DVec3::Y * 0.42);
        models.add_round(stage.view, None, stage.plain(at, radius, Colour::splat(1.25)));
    }
}

fn add_figure(gait: &Gait, session: &Session, stage: Stage, models: &mut Models) {
    let player = session.game.player();
    let levels = stage.terrain.scenery.light_at(session.feet().midpoint(session.eye()));
    for (limb, joint, turn, scale) in gait.limbs(player, session.feet()) {
        let instance = stage.instance(joint, scale, turn, Coat::Jelly, hex(SKIN));
        models.add(Solid::Limb(limb), Instance { gloss: 0.0, levels, ..instance });
    }
}

fn draw(
    (session, bursts, terrain): (Res<Session>, Res<Bursts>, Res<Terrain>),
    (view, quality, gpu): (Res<View>, Res<Quality>, Res<Gpu>),
    mut frame: ResMut<Frame>,
    (mut models, mut skins): (Local<Models>, Local<Skins>),
    (mut gait, mut last_time): (Local<Gait>, Local<f64>),
) {
    let (share, stage, xray) =
        (session.share(), Stage { view: &view, terrain: &terrain }, session.display.xray);
    let mut softs = Vec::new();
    for toy in session.game.toys() {
        let position = toy.position_at(share);
        let centre = view.offset_to(position);
        if f64::from(centre.xz().length() - toy.radius()) > quality.view_distance
            || !view.frustum.sees_sphere(centre, WITH_STEM * toy.radius())
        {
            continue;
        }
        match toy.toy() {
            Toy::Fruit(tier) => models.add_round(
                &view,
                Some(tier),
                stage.fruit(tier, position, toy.radius(), toy.orientation_at(share)),
            ),
            _ => softs.push((toy, position)),
        }
    }
    session.game.fruit_boxes().for_each(|fruit_box| add_dropper(fruit_box, stage, &mut models));
    for mote in bursts.motes(session.time()) {
        let instance = stage.plain(mote.position, mote.radius, mote.colour);
        match mote.tumble {
            Some(tumble) => {
                models.add(Solid::Cube, Instance { turn: Quat::from_scaled_axis(tumble).into(), ..instance })
            }
            None => models.add_round(&view, None, instance),
        }
    }
    let elapsed = session.time() - std::mem::replace(&mut *last_time, session.time());
    gait.advance(session.game.player(), elapsed.max(0.0) as f32);
    if view.shows_player() {
        add_figure(&gait, &session, stage, &mut models);
    }

    // Far to near, so that jellies show through each other.
    softs.sort_by(|(_, a), (_, b)| b.distance_squared(view.eye).total_cmp(&a.distance_squared(view.eye)));
    for (toy, position) in softs {
        let coat = Coat::of(toy.toy());
        let tint = coat.tint(toy.toy().colour(toy.id().number()));
        let (layer, opacity) = match coat {
            _ if xray => (Layer::Ghosts, XRAY_OPACITY),
            Coat::Jelly => (Layer::Jellies, JELLY_OPACITY),
            _ => (Layer::Toys, 1.0),
        };
        let instance = Instance { opacity, ..stage.instance(position, 1.0, Quat::IDENTITY, coat, tint) };
        let close_up = view.pixels_across(instance.centre, toy.radius()) > 2.0 * DETAIL_PIXELS[0];
        let ears = skins.add(&gpu, toy, Draping { share, close_up }, layer, instance);
        for ear in ears.into_iter().flatten().filter(|_| !xray) {
            let ear = stage.plain(position + ear.as_dvec3(), EAR_RADIUS * 0.85 * toy.toy().radius(), tint);
            models.add_round(&view, None, Instance { levels: instance.levels, ..ear });
        }
    }

    models.flush(&gpu, &mut frame);
    skins.flush(&gpu, &mut frame, &session.game);
}
