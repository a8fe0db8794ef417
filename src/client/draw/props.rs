//! Draws the rigid props. All those of one model are instances of one mesh.

use std::ops::Range;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use glam::DVec3;
use rustc_hash::FxHashMap;

use super::frame::DrawList;
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::solids::InstanceMaker;
use super::terrain::ChunkBuffers;
use super::toys::WITH_STEM;
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::Crosshair;
use crate::math::ChunkPos;
use crate::meshing::{ChunkMesh, MeshPart, ShapeGroup};
use crate::toys::{Fate, PropModel, ToyView};

/// New models may be meshed for this long in a frame. Any others appear in the next.
const MESHING_TIME: Duration = Duration::from_millis(12);
/// A mesh is dropped once it has not been drawn for this many frames.
pub const MESH_LIFETIME: u32 = 600;
/// A prop loses this many levels of its own shade, or more if it is scaled down.
const LIFTED_SHADE: f32 = 2.0;
/// The prop in view is this much brighter.
const AIMED_AT: f32 = 1.25;
/// A bomb flashes this much brighter, once in this many ticks, and three times as often in its last second.
const FLASH: f32 = 14.0;
const FLASH_PERIOD: u32 = 30;

/// An instance as `props.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PropInstance {
    origin: Vec3,
    scale: f32,
    turn: [f32; 4],
    light: PropLight,
}

/// How a prop is lit, whether it is rigid or soft.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PropLight {
    levels: Vec2,
    lifted_shade: f32,
    brightness: f32,
}

impl PropLight {
    pub fn of(toy: ToyView, model: &PropModel, share: f32, is_aimed_at: bool, maker: &InstanceMaker) -> Self {
        // The centre of mass may be inside a block, as that of a ring round a post is.
        let light_at = |rise: f64| maker.terrain.scenery.light_at(toy.position_at(share) + DVec3::Y * rise);
        let top = (toy.bounds().max.y - toy.position().y - 0.1).max(0.0);
        let brightness = match toy.fate() {
            Fate::Lit(left) if left % (FLASH_PERIOD / if left < 2 * FLASH_PERIOD { 3 } else { 1 }) < 5 => {
                FLASH
            }
            _ if is_aimed_at => AIMED_AT,
            _ => 1.0,
        };
        Self {
            levels: light_at(0.0).max(light_at(top)),
            lifted_shade: LIFTED_SHADE / model.scale,
            brightness,
        }
    }
}

/// Times the meshing in a frame. It starts at the first new model, so that one is meshed however many props come before.
#[derive(Default)]
pub struct MeshingBudget(Option<Instant>);

impl MeshingBudget {
    pub fn allows_more(&mut self) -> bool {
        self.0.get_or_insert_with(Instant::now).elapsed() < MESHING_TIME
    }
}

/// Meshes each chunk of a model, lit as if it stood alone under the sky.
pub fn chunk_meshes(model: &PropModel) -> impl Iterator<Item = (ChunkPos, ChunkMesh)> {
    let world = model.blocks.staged();
    model.blocks.chunks().map(move |pos| (pos, ChunkMesh::alone(&world, pos)))
}

/// The meshes of the models that have been in view, by their digests.
#[derive(Default)]
pub struct PropMeshes {
    meshes: FxHashMap<u64, PropMesh>,
    stream: StreamBuffer,
}

struct PropMesh {
    chunks: Vec<PropChunk>,
    instances: Vec<PropInstance>,
    idle_frames: u32,
}

struct PropChunk {
    pos: ChunkPos,
    buffers: ChunkBuffers,
    /// The quads to draw in each layer, of the cubes and of the shapes.
    runs: [Vec<(Layer, Range<u32>)>; 2],
}

impl PropMesh {
    fn new(gpu: &Gpu, model: &PropModel) -> Self {
        let chunk = |(pos, mesh): (ChunkPos, ChunkMesh)| {
            let (part, glass) = (|part| mesh.ranges.whole(part), mesh.shapes.ranges.of(ShapeGroup::Glass));
            let cubes = vec![
                (Layer::Props, part(MeshPart::Lit).start..part(MeshPart::Unlit).end),
                (Layer::PropLeaves, part(MeshPart::Leaves)),
                (Layer::PropPlants, part(MeshPart::Plants)),
                (Layer::PropGlass, part(MeshPart::Glass)),
            ];
            let shapes = vec![(Layer::PropShapes, 0..glass.start), (Layer::PropGlassShapes, glass)];
            PropChunk { pos, buffers: ChunkBuffers::new(gpu, &mesh), runs: [cubes, shapes] }
        };
        Self { chunks: chunk_meshes(model).map(chunk).collect(), instances: Vec::new(), idle_frames: 0 }
    }
}

pub fn draw(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    (crosshair, gpu): (Res<Crosshair>, Res<Gpu>),
    maker: InstanceMaker,
    mut frame: ResMut<DrawList>,
    mut props: Local<PropMeshes>,
) {
    let mut budget = MeshingBudget::default();
    for (toy, model) in game.toys().filter_map(|toy| Some((toy, toy.model()?))) {
        if toy.lattice().is_some() || !maker.is_in_sight(toy.position(), WITH_STEM * toy.radius()) {
            continue;
        }
        if props.meshes.contains_key(&model.digest) || budget.allows_more() {
            let mesh = props.meshes.entry(model.digest).or_insert_with(|| PropMesh::new(&gpu, model));
            mesh.instances.push(instance(toy, model, moment.toy_share, crosshair.is_on(toy.id()), &maker));
        }
    }
    props.flush(&gpu, &mut frame);
}

fn instance(
    toy: ToyView,
    model: &PropModel,
    share: f32,
    is_aimed_at: bool,
    maker: &InstanceMaker,
) -> PropInstance {
    let (position, turn, presence) =
        (toy.position_at(share), toy.orientation_at(share), toy.fate().presence());
    PropInstance {
        origin: maker.view.offset_to(position) - turn * Vec3::from(model.shape.centre) * presence,
        scale: model.scale * presence,
        turn: turn.into(),
        light: PropLight::of(toy, model, share, is_aimed_at, maker),
    }
}

impl PropMeshes {
    /// Lists a draw call for each layer of each chunk of each model in view.
    fn flush(&mut self, gpu: &Gpu, frame: &mut DrawList) {
        let (mut all, mut draws) = (Vec::new(), Vec::new());
        self.meshes.retain(|_, mesh| mesh.idle_frames < MESH_LIFETIME);
        for PropMesh { chunks, instances, idle_frames } in self.meshes.values_mut() {
            *idle_frames = if instances.is_empty() { *idle_frames + 1 } else { 0 };
            instances.sort_unstable_by_key(|instance| instance.origin.length_squared().to_bits());
            for chunk in chunks.iter().filter(|_| !instances.is_empty()) {
                let (first, corner) = (all.len() as u32, chunk.pos.origin().0.as_vec3());
                all.extend(instances.iter().map(|&it| PropInstance {
                    origin: it.origin + Quat::from_array(it.turn) * corner * it.scale,
                    ..it
                }));
                draws.push((chunk, first..all.len() as u32));
            }
            instances.clear();
        }
        let stream = self.stream.write(gpu, &all);
        for (chunk, instances) in draws {
            for (buffers, runs) in chunk.buffers.with_instances(gpu, &stream).into_iter().zip(&chunk.runs) {
                for (buffers, (layer, quads)) in
                    buffers.iter().flat_map(|buffers| runs.iter().map(move |run| (buffers, run)))
                {
                    frame.add(*layer, buffers, 6 * quads.start..6 * quads.end, instances.clone());
                }
            }
        }
    }
}
