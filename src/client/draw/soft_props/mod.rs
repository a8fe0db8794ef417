//! Draws the soft props. Each model is meshed once, and the vertex shader skins that mesh to the lattice of each prop, so
//! a frame uploads only the lattices' points.

mod mesh;
mod pose;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use self::mesh::CutMesh;
use self::pose::PosedPoint;
pub use self::pose::SoftPose;
use super::frame::{Buffers, DrawList};
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::props::{MESH_LIFETIME, MeshingBudget, PropLight};
use super::solids::InstanceMaker;
use super::toys::WITH_STEM;
use crate::client::running::{CurrentGame, Moment, Switches};
use crate::client::view::{Crosshair, View};
use crate::physics::Lattice;
use crate::toys::{PropModel, ToyView};

/// A finer mesh is drawn where a division of a cell would be wider than this on screen, in pixels.
const DIVISION_PIXELS: f32 = 44.0;
/// A frame draws no more props once it has this many points, whose buffer is then within every driver's limit.
const MOST_POINTS: usize = 1_000_000;

/// An instance as `soft_props.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct SoftInstance {
    centre: Vec3,
    presence: f32,
    light: PropLight,
    radius: f32,
    gloss: f32,
    divisions: f32,
    first_point: u32,
}

/// The meshes of the models that have been in view, by their digests.
#[derive(Default)]
pub struct SoftMeshes {
    models: FxHashMap<u64, SoftModel>,
    points: Vec<PosedPoint>,
    streams: [StreamBuffer; 2],
}

struct SoftModel {
    /// Each level of detail from the coarsest, with the props that this frame draws from it.
    levels: Vec<(CutMesh, Vec<SoftInstance>)>,
    idle_frames: u32,
}

pub fn draw(
    (game, moment, switches): (Res<CurrentGame>, Res<Moment>, Res<Switches>),
    (crosshair, gpu): (Res<Crosshair>, Res<Gpu>),
    maker: InstanceMaker,
    mut frame: ResMut<DrawList>,
    mut meshes: Local<SoftMeshes>,
) {
    let (mut budget, share, view) = (MeshingBudget::default(), moment.toy_share, &*maker.view);
    let SoftMeshes { models, points, .. } = &mut *meshes;
    for (toy, lattice, model) in game.toys().filter_map(|toy| Some((toy, toy.lattice()?, toy.model()?))) {
        if points.len() > MOST_POINTS
            || !maker.is_in_sight(toy.position(), WITH_STEM * toy.radius())
            || !(models.contains_key(&model.digest) || budget.allows_more())
        {
            continue;
        }
        let SoftModel { levels, .. } = models.entry(model.digest).or_insert_with(|| {
            let levels = CutMesh::levels(&gpu, model, &lattice.shape);
            SoftModel { levels: levels.into_iter().map(|mesh| (mesh, Vec::new())).collect(), idle_frames: 0 }
        });
        let (pixels, finest) = (cell_pixels(toy, lattice, model, view), levels.len() - 1);
        let level = levels.iter().position(|(mesh, _)| pixels <= DIVISION_PIXELS * mesh.divisions as f32);
        let (mesh, instances) = &mut levels[level.unwrap_or(finest)];
        instances.push(SoftInstance {
            centre: view.offset_to(toy.position_at(share)),
            presence: toy.fate().presence(),
            light: PropLight::of(toy, model, share, crosshair.is_on(toy.id()), &maker),
            radius: model.outer_radius(),
            gloss: toy.squish().sqrt(),
            divisions: mesh.divisions as f32,
            first_point: points.len() as u32,
        });
        pose::add_points(lattice, share, points);
    }
    meshes.flush(&gpu, switches.xray, &mut frame);
}

/// How wide the nearest of a prop's cells may be on screen, in pixels.
fn cell_pixels(toy: ToyView, lattice: &Lattice, model: &PropModel, view: &View) -> f32 {
    let blocks = lattice.shape.cells.first().map_or(1, |cell| cell.blocks.size().max_element());
    let distance = view.offset_to(toy.bounds().nearest(view.eye)).length().max(0.1);
    blocks as f32 * model.scale / (view.pixel() * distance)
}

impl SoftMeshes {
    /// Uploads the points, and lists a draw call for each batch of each mesh in view.
    fn flush(&mut self, gpu: &Gpu, xray: bool, frame: &mut DrawList) {
        let (mut all, mut draws) = (Vec::new(), Vec::new());
        self.models.retain(|_, model| model.idle_frames < MESH_LIFETIME);
        for SoftModel { levels, idle_frames } in self.models.values_mut() {
            *idle_frames += 1;
            for (mesh, instances) in levels.iter_mut().rev().filter(|(_, instances)| !instances.is_empty()) {
                let first = all.len() as u32;
                instances.sort_unstable_by_key(|instance| instance.centre.length_squared().to_bits());
                all.append(instances);
                draws.push((&*mesh, first..all.len() as u32));
                *idle_frames = 0;
            }
        }
        if all.is_empty() {
            return;
        }
        let [instance_stream, point_stream] = &mut self.streams;
        let stream = instance_stream.write(gpu, &all);
        frame.lattices = Some(gpu.bind_lattices(&point_stream.write(gpu, &self.points)));
        self.points.clear();
        for (mesh, instances) in draws {
            for (layer, vertices, quads) in &mesh.batches {
                let layer = match layer {
                    Layer::SoftPlants if xray => continue,
                    _ if xray => Layer::SoftXRay,
                    _ => *layer,
                };
                let buffers = Buffers {
                    vertices: vertices.clone(),
                    instances: Some(stream.clone()),
                    indices: gpu.quad_indices.clone(),
                };
                frame.add(layer, &buffers, 0..6 * quads, instances.clone());
            }
        }
    }
}
