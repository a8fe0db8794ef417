//! Rigid models, drawn as instances, with less detail the smaller they look.

use std::ops::Range;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::TerrainMeshes;
use super::frame::{Buffers, DrawList};
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::sun_shadows::SunShadows;
use crate::client::art::Colour;
use crate::client::art::figure::Limb;
use crate::client::art::models::TriangleMesh;
use crate::client::art::toys::ToyTexture;
use crate::client::view::{FacePose, Quality, View};
use crate::toys::Tier;

/// A toy whose radius covers more pixels than the first of these has its own shape, stem and leaves. Below
/// that it is a sphere of 162 points, below the second of 42, and below the third of 12.
pub const DETAIL_PIXELS: [f32; 3] = [16.0, 9.0, 3.0];
/// A rod is this many times as long as its radius.
pub const ROD_LENGTH: f32 = 12.0;

/// An instance as `toys.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    pub centre: Vec3,
    pub scale: f32,
    pub turn: [f32; 4],
    pub tint: Vec3,
    pub pictures: ToyPictures,
    pub gloss: f32,
    pub opacity: f32,
    /// The levels of sunlight and lamplight at the instance, from 0 to 15.
    pub levels: Vec2,
}

impl Instance {
    /// An opaque instance at an offset from the eye, in a light that is known.
    pub fn lit(
        centre: Vec3,
        scale: f32,
        turn: Quat,
        texture: ToyTexture,
        tint: Colour,
        levels: Vec2,
    ) -> Self {
        Self {
            centre,
            scale,
            turn: turn.into(),
            tint: tint.truncate(),
            pictures: ToyPictures::new(texture, Some(FacePose::CALM)),
            gloss: texture.gloss(),
            opacity: 1.0,
            levels,
        }
    }
}

/// The skin and the face that an instance shows. It is a whole number of 24 bits or fewer, which a float holds exactly.
///
/// | bits | hold |
/// |---|---|
/// | 0 to 5 | the skin's layer |
/// | 6 to 11 | the face's layer |
/// | 12 to 14 | the expression |
/// | 15 | whether the face is lifted |
/// | 16 to 23 | the face's size in 128ths, or 0 for no face |
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct ToyPictures(f32);

impl ToyPictures {
    pub fn new(skin: ToyTexture, pose: Option<FacePose>) -> Self {
        let face = skin.face().zip(pose).map_or(0, |(design, pose)| {
            u32::from(ToyTexture::Faces(design).layer()) << 6
                | (pose.expression as u32) << 12
                | u32::from(skin.has_lifted_face()) << 15
                | u32::from((pose.size * 128.0) as u8) << 16
        });
        Self((u32::from(skin.layer()) | face) as f32)
    }
}

/// Makes instances relative to the eye, each lit by the light at its place.
#[derive(SystemParam)]
pub struct InstanceMaker<'w> {
    pub view: Res<'w, View>,
    pub terrain: Res<'w, TerrainMeshes>,
    quality: Res<'w, Quality>,
    shadows: Res<'w, SunShadows>,
}

impl InstanceMaker<'_> {
    /// Whether any of a sphere, or of its shadow, may be in the picture.
    pub fn is_in_sight(&self, centre: DVec3, radius: f32) -> bool {
        let centre = self.view.offset_to(centre);
        f64::from(centre.xz().length() - radius) <= self.quality.view_distance
            && self.shadows.casting.as_ref().unwrap_or(&self.view.frustum).sees_sphere(centre, radius)
    }

    pub fn instance(
        &self,
        position: DVec3,
        scale: f32,
        turn: Quat,
        texture: ToyTexture,
        tint: Colour,
    ) -> Instance {
        let levels = self.terrain.scenery.light_at(position);
        Instance::lit(self.view.offset_to(position), scale, turn, texture, tint, levels)
    }

    pub fn fruit(&self, tier: Tier, position: DVec3, radius: f32, turn: Quat) -> Instance {
        self.instance(position, radius, turn, ToyTexture::Fruit(tier), Colour::ONE)
    }

    pub fn plain(&self, position: DVec3, radius: f32, colour: Colour) -> Instance {
        self.instance(position, radius, Quat::IDENTITY, ToyTexture::Plain, colour)
    }
}

/// One of the rigid models.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RigidModel {
    Fruit(Tier),
    /// A plain sphere with this many subdivisions.
    Sphere(u8),
    Cube,
    Rod,
    Finger,
    Limb(Limb),
}

impl RigidModel {
    fn all() -> impl Iterator<Item = Self> {
        [0, 1, 2]
            .map(Self::Sphere)
            .into_iter()
            .chain(Tier::all().map(Self::Fruit))
            .chain([Self::Cube, Self::Rod, Self::Finger])
            .chain(Limb::ALL.map(Self::Limb))
    }

    fn round(view: &View, tier: Option<Tier>, instance: Instance) -> Self {
        let pixels = view.pixels_across(instance.centre, instance.scale);
        match (DETAIL_PIXELS.iter().filter(|&&least| pixels >= least).count(), tier) {
            (3, Some(tier)) => Self::Fruit(tier),
            (detail, _) => Self::Sphere(detail.min(2) as u8),
        }
    }

    fn model(self) -> TriangleMesh {
        match self {
            Self::Fruit(tier) => TriangleMesh::fruit(tier),
            Self::Sphere(subdivisions) => TriangleMesh::sphere(subdivisions),
            Self::Cube => TriangleMesh::cube(),
            Self::Rod => TriangleMesh::rod(ROD_LENGTH),
            Self::Finger => TriangleMesh::finger(),
            Self::Limb(limb) => limb.model(),
        }
    }
}

/// The rigid models in one pair of buffers.
#[derive(Resource)]
pub struct RigidModels {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Each model, with its range of indices and this frame's instances of it.
    solids: Vec<(RigidModel, Range<u32>, Vec<Instance>)>,
    /// The few instances that are in other layers: the outline of the toy in view, and what only casts a shadow.
    others: Vec<(Layer, RigidModel, Instance)>,
    stream: StreamBuffer,
}

impl FromWorld for RigidModels {
    fn from_world(world: &mut World) -> Self {
        let (mut all, mut solids) = (TriangleMesh::default(), Vec::new());
        for solid in RigidModel::all() {
            solids.push((solid, all.append(solid.model()), Vec::new()));
        }
        let gpu = world.resource::<Gpu>();
        Self {
            vertices: gpu.upload(&all.vertices),
            indices: gpu.upload(&all.indices),
            solids,
            others: Vec::new(),
            stream: default(),
        }
    }
}

impl RigidModels {
    pub fn add(&mut self, solid: RigidModel, instance: Instance) {
        if let Some((_, _, instances)) = self.solids.iter_mut().find(|entry| entry.0 == solid) {
            instances.push(instance);
        }
    }

    /// Adds a fruit, or else a plain sphere, in as much detail as its size on screen deserves.
    pub fn add_round(&mut self, view: &View, tier: Option<Tier>, instance: Instance) {
        self.add(RigidModel::round(view, tier, instance), instance);
    }

    /// Draws a line round what [`Self::add_round`] draws.
    pub fn outline_round(&mut self, view: &View, tier: Option<Tier>, instance: Instance) {
        self.others.push((Layer::Outline, RigidModel::round(view, tier, instance), instance));
    }

    /// Adds an instance that casts a shadow, but is not in the picture.
    pub fn add_unseen(&mut self, solid: RigidModel, instance: Instance) {
        self.others.push((Layer::Unseen, solid, instance));
    }

    /// Lists one draw call for each model, with its instances sorted from near to far.
    pub fn flush(&mut self, gpu: &Gpu, frame: &mut DrawList) {
        let (mut all, mut draws) = (Vec::new(), Vec::new());
        for (solid, indices, instances) in &mut self.solids {
            instances.sort_unstable_by_key(|instance| instance.centre.length_squared().to_bits());
            let [mut outlined, mut unseen] = [Layer::Outline, Layer::Unseen].map(|layer| {
                self.others
                    .extract_if(.., |other| (other.0, other.1) == (layer, *solid))
                    .map(|other| other.2)
                    .collect()
            });
            for (layer, instances) in
                [(Layer::Toys, instances), (Layer::Outline, &mut outlined), (Layer::Unseen, &mut unseen)]
            {
                draws.push((layer, indices.clone(), all.len() as u32..(all.len() + instances.len()) as u32));
                all.append(instances);
            }
        }
        let instances = Some(self.stream.write(gpu, &all));
        let buffers = Buffers { vertices: self.vertices.clone(), instances, indices: self.indices.clone() };
        for (layer, indices, instances) in draws {
            frame.add(layer, &buffers, indices, instances);
        }
    }
}
