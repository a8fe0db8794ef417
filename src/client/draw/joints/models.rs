//! The meshes of the joints' pieces on the graphics card, and this frame's instances of each.

use std::ops::Range;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use crate::client::art::joints::{JointPiece, PieceDetail};
use crate::client::art::models::TriangleMesh;
use crate::client::draw::frame::{Buffers, DrawList, Layer};
use crate::client::draw::gpu::{Gpu, StreamBuffer};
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
    /// The layer of each style, in their order.
    const LAYERS: [Layer; 3] = [Layer::Joints, Layer::JointOutline, Layer::JointGhost];
}

#[derive(Resource)]
pub struct PieceModels {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Each piece at each level of detail, with its range of indices and its instances in each style.
    meshes: Vec<(Range<u32>, [Vec<PieceInstance>; 3])>,
    all: Vec<PieceInstance>,
    stream: StreamBuffer,
}

impl FromWorld for PieceModels {
    fn from_world(world: &mut World) -> Self {
        let (mut all, mut meshes) = (TriangleMesh::default(), Vec::new());
        for mesh in
            JointPiece::ALL.into_iter().flat_map(|piece| PieceDetail::ALL.map(|detail| piece.mesh(detail)))
        {
            meshes.push((all.append(mesh), default()));
        }
        let gpu = world.resource::<Gpu>();
        let (vertices, indices) = (gpu.upload(&all.vertices), gpu.upload(&all.indices));
        Self { vertices, indices, meshes, all: Vec::new(), stream: default() }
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
        self.meshes[piece as usize * PieceDetail::ALL.len() + detail as usize].1[style as usize]
            .push(instance);
    }

    /// Lists one draw call for each mesh in each style.
    pub fn flush(&mut self, gpu: &Gpu, frame: &mut DrawList) {
        let mut draws = Vec::new();
        self.all.clear();
        for (indices, styles) in &mut self.meshes {
            for (layer, instances) in
                PieceStyle::LAYERS.into_iter().zip(styles).filter(|(_, list)| !list.is_empty())
            {
                let first = self.all.len() as u32;
                self.all.append(instances);
                draws.push((layer, indices.clone(), first..self.all.len() as u32));
            }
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
