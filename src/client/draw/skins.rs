//! The meshes of soft bodies. One that is awake is skinned afresh between ticks; one that sleeps keeps its mesh,
//! except while its face slides.

use std::collections::HashMap;
use std::ops::Range;

use bevy::prelude::*;
use glam::{DVec3, Vec3A};

use super::frame::{Buffers, DrawList};
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::solids::Instance;
use crate::client::art::Colour;
use crate::client::art::models::{EARS, TriangleMesh};
use crate::client::view::FacePlace;
use crate::game::Game;
use crate::toys::{SkinMesh, Toy, ToyId, ToyView};

/// The offsets of a plush's ears from its position. Other toys have none.
type EarOffsets = Option<[Vec3; 2]>;

#[derive(Clone, Copy)]
pub struct Draping {
    /// How far the picture is between the toys' last two ticks, from 0 to 1.
    pub share: f32,
    pub close_up: bool,
    pub face: FacePlace,
}

#[derive(Resource, Default)]
pub struct Skins {
    skin: SkinMesh,
    /// This frame's meshes of the bodies that are awake.
    awake: TriangleMesh,
    sleepers: HashMap<ToyId, SleepingMesh>,
    draws: Vec<(Layer, SkinSource)>,
    instances: Vec<Instance>,
    streams: [StreamBuffer; 3],
}

#[derive(Clone)]
enum SkinSource {
    Awake(Range<u32>),
    Asleep(ToyId),
}

struct SleepingMesh {
    /// What the mesh was made from. A body may wake and fall asleep again between two frames.
    made_from: (Toy, DVec3, bool, FacePlace),
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    count: u32,
    ears: EarOffsets,
}

impl Skins {
    pub fn add(
        &mut self,
        gpu: &Gpu,
        toy: ToyView,
        draping: Draping,
        layer: Layer,
        instance: Instance,
    ) -> EarOffsets {
        self.instances.push(instance);
        if !toy.is_asleep() || draping.face.is_sliding {
            let first = self.awake.indices.len() as u32;
            let ears = drape(toy, draping, &mut self.skin, &mut self.awake);
            self.draws.push((layer, SkinSource::Awake(first..self.awake.indices.len() as u32)));
            return ears;
        }
        let made_from = (toy.toy(), toy.position(), draping.close_up, draping.face);
        if self.sleepers.get(&toy.id()).is_none_or(|sleeper| sleeper.made_from != made_from) {
            let mut model = TriangleMesh::default();
            let ears = drape(toy, draping, &mut self.skin, &mut model);
            let (vertices, indices) = (gpu.upload(&model.vertices), gpu.upload(&model.indices));
            self.sleepers.insert(
                toy.id(),
                SleepingMesh { made_from, vertices, indices, count: model.indices.len() as u32, ears },
            );
        }
        self.draws.push((layer, SkinSource::Asleep(toy.id())));
        self.sleepers[&toy.id()].ears
    }

    /// Draws a line round the skin that was added last.
    pub fn outline_last(&mut self) {
        self.instances.extend(self.instances.last().copied());
        self.draws.extend(self.draws.last().map(|(_, mesh)| (Layer::Outline, mesh.clone())));
    }

    /// Draws the skins in the order they were added, and forgets the meshes of bodies that have woken or gone.
    pub fn flush(&mut self, gpu: &Gpu, frame: &mut DrawList, game: &Game) {
        let [vertices, instances, indices] = &mut self.streams;
        let shared = Buffers {
            vertices: vertices.write(gpu, &self.awake.vertices),
            instances: Some(instances.write(gpu, &self.instances)),
            indices: indices.write(gpu, &self.awake.indices),
        };
        for (index, (layer, mesh)) in (0..).zip(self.draws.drain(..)) {
            match mesh {
                SkinSource::Awake(indices) => frame.add(layer, &shared, indices, index..index + 1),
                SkinSource::Asleep(id) => {
                    let SleepingMesh { vertices, indices, count, .. } = &self.sleepers[&id];
                    let own =
                        Buffers { vertices: vertices.clone(), indices: indices.clone(), ..shared.clone() };
                    frame.add(layer, &own, 0..*count, index..index + 1);
                }
            }
        }
        self.awake.vertices.clear();
        self.awake.indices.clear();
        self.instances.clear();
        if !self.sleepers.is_empty() {
            let asleep = game.toys().chain(game.ball()).filter(|toy| toy.is_asleep() && toy.toy().is_soft());
            self.sleepers = asleep.filter_map(|toy| self.sleepers.remove_entry(&toy.id())).collect();
        }
    }
}

fn drape(
    toy: ToyView,
    Draping { share, close_up, face }: Draping,
    skin: &mut SkinMesh,
    model: &mut TriangleMesh,
) -> EarOffsets {
    let pattern = toy.drape(share, close_up, skin)?;
    let first = model.vertices.len();
    model.add_mesh(&skin.points, &skin.normals, &pattern.directions, &pattern.triangles, Colour::ZERO);
    if face.turn != Quat::IDENTITY {
        let to_face = Mat3::from_quat(face.turn.inverse());
        model.vertices[first..].iter_mut().for_each(|vertex| vertex.direction = to_face * vertex.direction);
    }
    // An ear sits on a blend of the points round it, and so moves with the skin.
    let place = |ear: Vec3A| {
        let weights = pattern.directions.iter().map(|direction| (direction.dot(ear) - 0.95).max(0.0));
        let root = weights.zip(&skin.points).map(|(weight, point)| point.extend(1.0) * weight).sum::<Vec4>();
        root.truncate() / root.w * 1.06
    };
    matches!(toy.toy(), Toy::Plush(_)).then(|| EARS.map(place))
}
