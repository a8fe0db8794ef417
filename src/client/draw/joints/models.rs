//! The meshes of the joints' pieces on the graphics card, and this frame's instances of each.

use std::ops::Range;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use crate::client::art::joints::{JointPiece, PieceDetail};
use crate::client::art::models::TriangleMesh;
use crate::client::draw::frame::{Buffers, DrawList};
use crate::client::draw::gpu::{Gpu, StreamBuffer};
use crate::client::draw::layer::Layer;
use crate::client::draw::solids::Instance;

/// An instance as `joints.wgsl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PieceInstance {
    pub rigid: Instance,
    pub sag: Vec3,
    pub stretch: f32,
    pub floor: f32,
    pub twists: f32,
    pub glow: f32,
}

/// The ways in which a piece can be drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PieceStyle {
    Solid,
    Outline,
    Ghost,
}

impl PieceStyle {
    const COUNT: usize = 3;
}

/// All the instances of one mesh in one layer.
struct PieceBatch {
    layer: Layer,
    indices: Range<u32>,
    instances: Vec<PieceInstance>,
}

#[derive(Resource)]
pub struct PieceModels {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// For each piece at each level of detail, there is a batch of each style.
    batches: Vec<[PieceBatch; PieceStyle::COUNT]>,
    all: Vec<PieceInstance>,
    stream: StreamBuffer,
}

impl FromWorld for PieceModels {
    fn from_world(world: &mut World) -> Self {
        let mut all = TriangleMesh::default();
        let meshes =
            JointPiece::ALL.into_iter().flat_map(|piece| PieceDetail::ALL.map(|detail| piece.mesh(detail)));
        let styled = |mesh: TriangleMesh| {
            let (creased, smooth) = (all.append(mesh.clone()), all.append(mesh.smoothed()));
            [(Layer::Joints, creased.clone()), (Layer::JointOutline, smooth), (Layer::JointGhost, creased)]
                .map(|(layer, indices)| PieceBatch { layer, indices, instances: Vec::new() })
        };
        let batches = meshes.map(styled).collect();
        let gpu = world.resource::<Gpu>();
        let (vertices, indices) = (gpu.upload(&all.vertices), gpu.upload(&all.indices));
        Self { vertices, indices, batches, all: Vec::new(), stream: default() }
    }
}

impl PieceModels {
    pub fn add(
        &mut self,
        piece: JointPiece,
        detail: PieceDetail,
        style: PieceStyle,
        instance: PieceInstance,
    ) {
        let mesh = piece as usize * PieceDetail::ALL.len() + detail as usize;
        self.batches[mesh][style as usize].instances.push(instance);
    }

    /// Lists one draw call for each batch that has any instances.
    pub fn flush(&mut self, gpu: &Gpu, frame: &mut DrawList) {
        let mut draws = Vec::new();
        self.all.clear();
        for batch in self.batches.iter_mut().flatten().filter(|batch| !batch.instances.is_empty()) {
            let first = self.all.len() as u32;
            self.all.append(&mut batch.instances);
            draws.push((batch.layer, batch.indices.clone(), first..self.all.len() as u32));
        }
        if draws.is_empty() {
            return;
        }
        let instances = Some(self.stream.write(gpu, &self.all));
        let buffers = Buffers { vertices: self.vertices.clone(), instances, indices: self.indices.clone() };
        for (layer, indices, instances) in draws {
            frame.add(layer, &buffers, indices, instances);
        }
    }
}
