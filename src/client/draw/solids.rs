//! Rigid models, drawn as instances, with less detail the smaller they look.

use std::ops::Range;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::Terrain;
use super::frame::{Buffers, Frame, Layer};
use super::gpu::{Gpu, Stream};
use crate::client::art::Colour;
use crate::client::art::figure::Limb;
use crate::client::art::models::Model;
use crate::client::art::toys::Coat;
use crate::client::view::View;
use crate::toys::Tier;

/// A toy whose radius covers more pixels than the first of these has its own shape, stem and leaves. Below
/// that it is a sphere of 162 points, below the second of 42, and below the third of 12.
pub const DETAIL_PIXELS: [f32; 3] = [16.0, 9.0, 3.0];
/// A rod is this many times as long as its radius.
pub const ROD_LENGTH: f32 = 12.0;

/// As the toy shader reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub centre: Vec3,
    pub scale: f32,
    pub turn: [f32; 4],
    pub tint: Vec3,
    pub layer: f32,
    pub gloss: f32,
    pub opacity: f32,
    /// Of the sun and of lamps.
    pub levels: Vec2,
}

/// Makes instances, in the light of their place.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub view: &'a View,
    pub terrain: &'a Terrain,
}

impl Stage<'_> {
    pub fn instance(self, position: DVec3, scale: f32, turn: Quat, coat: Coat, tint: Colour) -> Instance {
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

    pub fn fruit(self, tier: Tier, position: DVec3, radius: f32, turn: Quat) -> Instance {
        self.instance(position, radius, turn, Coat::Fruit(tier), Colour::ONE)
    }

    pub fn plain(self, position: DVec3, radius: f32, colour: Colour) -> Instance {
        self.instance(position, radius, Quat::IDENTITY, Coat::Plain, colour)
    }
}

/// One of the rigid models.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Solid {
    Fruit(Tier),
    /// Of so many subdivisions.
    Sphere(u8),
    Cube,
    Rod,
    Finger,
    Limb(Limb),
}

impl Solid {
    fn all() -> impl Iterator<Item = Self> {
        [0, 1, 2]
            .map(Self::Sphere)
            .into_iter()
            .chain(Tier::all().map(Self::Fruit))
            .chain([Self::Cube, Self::Rod, Self::Finger])
            .chain(Limb::ALL.map(Self::Limb))
    }

    fn model(self) -> Model {
        match self {
            Self::Fruit(tier) => Model::fruit(tier),
            Self::Sphere(subdivisions) => Model::sphere(subdivisions),
            Self::Cube => Model::cube(),
            Self::Rod => Model::rod(ROD_LENGTH),
            Self::Finger => Model::finger(),
            Self::Limb(limb) => limb.model(),
        }
    }
}

/// The rigid models in one pair of buffers.
pub struct Models {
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
    pub fn add(&mut self, solid: Solid, instance: Instance) {
        self.solids
            .iter_mut()
            .find(|entry| entry.0 == solid)
            .into_iter()
            .for_each(|entry| entry.2.push(instance));
    }

    /// Adds a fruit, or else a plain sphere, in as much detail as its size on screen deserves.
    pub fn add_round(&mut self, view: &View, tier: Option<Tier>, instance: Instance) {
        let pixels = view.pixels_across(instance.centre, instance.scale);
        match (DETAIL_PIXELS.iter().filter(|&&least| pixels >= least).count(), tier) {
            (3, Some(tier)) => self.add(Solid::Fruit(tier), instance),
            (detail, _) => self.add(Solid::Sphere(detail.min(2) as u8), instance),
        }
    }

    /// One draw call for each model, with its instances near to far.
    pub fn flush(&mut self, gpu: &Gpu, frame: &mut Frame) {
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
