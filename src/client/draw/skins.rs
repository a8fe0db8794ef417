//! The meshes of soft bodies. One that is awake is skinned afresh between ticks; one that sleeps keeps its mesh.

use std::collections::HashMap;
use std::ops::Range;

use bevy::prelude::*;
use glam::{DVec3, Vec3A};

use super::frame::{Buffers, Frame, Layer};
use super::gpu::{Gpu, Stream};
use super::solids::Instance;
use crate::client::art::Colour;
use crate::client::art::models::{EARS, Model};
use crate::game::Game;
use crate::toys::{Skin, Toy, ToyId, ToyView};

/// Where a plush's ears are, from its position.
type Ears = Option<[Vec3; 2]>;

#[derive(Clone, Copy)]
pub struct Draping {
    /// Of the way through the last tick.
    pub share: f32,
    pub close_up: bool,
}

#[derive(Default)]
pub struct Skins {
    skin: Skin,
    /// This frame's meshes of the bodies that are awake.
    awake: Model,
    sleepers: HashMap<ToyId, Sleeper>,
    draws: Vec<(Layer, Mesh)>,
    instances: Vec<Instance>,
    streams: [Stream; 3],
}

enum Mesh {
    Awake(Range<u32>),
    Asleep(ToyId),
}

struct Sleeper {
    /// What the mesh was made from. A body may wake and fall asleep again between two frames.
    made_from: (Toy, DVec3, bool),
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    count: u32,
    ears: Ears,
}

impl Skins {
    pub fn add(
        &mut self,
        gpu: &Gpu,
        toy: ToyView,
        draping: Draping,
        layer: Layer,
        instance: Instance,
    ) -> Ears {
        self.instances.push(instance);
        if !toy.is_asleep() {
            let first = self.awake.indices.len() as u32;
            let ears = drape(toy, draping, &mut self.skin, &mut self.awake);
            self.draws.push((layer, Mesh::Awake(first..self.awake.indices.len() as u32)));
            return ears;
        }
        let made_from = (toy.toy(), toy.position(), draping.close_up);
        if self.sleepers.get(&toy.id()).is_none_or(|sleeper| sleeper.made_from != made_from) {
            let mut model = Model::default();
            let ears = drape(toy, draping, &mut self.skin, &mut model);
            let (vertices, indices) = (gpu.upload(&model.vertices), gpu.upload(&model.indices));
            self.sleepers.insert(
                toy.id(),
                Sleeper { made_from, vertices, indices, count: model.indices.len() as u32, ears },
            );
        }
        self.draws.push((layer, Mesh::Asleep(toy.id())));
        self.sleepers[&toy.id()].ears
    }

    /// Draws the skins in the order they were added, and forgets the meshes of bodies that have woken or gone.
    pub fn flush(&mut self, gpu: &Gpu, frame: &mut Frame, game: &Game) {
        let [vertices, instances, indices] = &mut self.streams;
        let shared = Buffers {
            vertices: vertices.write(gpu, &self.awake.vertices),
            instances: Some(instances.write(gpu, &self.instances)),
            indices: indices.write(gpu, &self.awake.indices),
        };
        for (index, (layer, mesh)) in (0..).zip(self.draws.drain(..)) {
            match mesh {
                Mesh::Awake(indices) => frame.add(layer, &shared, indices, index..index + 1),
                Mesh::Asleep(id) => {
                    let Sleeper { vertices, indices, count, .. } = &self.sleepers[&id];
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
            let asleep = game.toys().filter(|toy| toy.is_asleep() && toy.spin().is_none());
            self.sleepers = asleep.filter_map(|toy| self.sleepers.remove_entry(&toy.id())).collect();
        }
    }
}

fn drape(toy: ToyView, Draping { share, close_up }: Draping, skin: &mut Skin, model: &mut Model) -> Ears {
    let pattern = toy.drape(share, close_up, skin)?;
    model.add_mesh(&skin.points, &skin.normals, &pattern.directions, &pattern.triangles, Colour::ZERO);
    // An ear sits on a blend of the points round it, and so moves with the skin.
    let place = |ear: Vec3A| {
        let weights = pattern.directions.iter().map(|direction| (direction.dot(ear) - 0.95).max(0.0));
        let root = weights.zip(&skin.points).map(|(weight, point)| point.extend(1.0) * weight).sum::<Vec4>();
        root.truncate() / root.w * 1.06
    };
    matches!(toy.toy(), Toy::Plush(_)).then(|| EARS.map(place))
}
