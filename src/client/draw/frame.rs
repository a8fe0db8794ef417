//! The list of what to draw in a frame.

use std::ops::{Range, RangeInclusive};

use bevy::prelude::*;
use bytemuck::Pod;

use super::gpu::{Gpu, StreamBuffer};
use super::layer::{Layer, LayerStage};

/// The buffers of a draw call.
#[derive(Clone, PartialEq)]
pub struct Buffers {
    pub vertices: wgpu::Buffer,
    pub instances: Option<wgpu::Buffer>,
    pub indices: wgpu::Buffer,
}

/// The texture of a piece of the interface, and the rectangle of pixels that it is clipped to.
pub struct InterfacePaint {
    pub picture: wgpu::BindGroup,
    pub within: URect,
}

pub struct DrawCall {
    pub layer: Layer,
    pub buffers: Option<Buffers>,
    pub indices: Range<u32>,
    pub instances: Range<u32>,
    pub paint: Option<InterfacePaint>,
}

/// This frame's draw calls. Within a layer they are made in the order they were added.
#[derive(Resource, Default)]
pub struct DrawList {
    pub draws: Vec<DrawCall>,
    /// The colour of the picture wherever nothing is drawn.
    pub background: Srgba,
    /// The points of the soft props in view, if there are any.
    pub lattices: Option<wgpu::BindGroup>,
    /// The shadow maps to draw, each with the terrain that casts into it. Toys and props cast from the list above.
    pub shadow_casters: Vec<(usize, DrawList)>,
}

impl DrawList {
    /// The draw calls of some stages. They must have been sorted.
    pub fn stages(&self, stages: RangeInclusive<LayerStage>) -> &[DrawCall] {
        let start = self.draws.partition_point(|draw| draw.layer.stage() < *stages.start());
        &self.draws[start..self.draws.partition_point(|draw| draw.layer.stage() <= *stages.end())]
    }

    pub fn add_interface(
        &mut self,
        layer: Layer,
        buffers: &Buffers,
        indices: Range<u32>,
        paint: InterfacePaint,
    ) {
        self.draws.push(DrawCall {
            layer,
            buffers: Some(buffers.clone()),
            indices,
            instances: 0..1,
            paint: Some(paint),
        });
    }

    pub fn add_quads<V: Pod>(
        &mut self,
        layer: Layer,
        gpu: &Gpu,
        stream: &mut StreamBuffer,
        quads: &[[V; 4]],
    ) {
        let buffers = Buffers {
            vertices: stream.write(gpu, quads),
            instances: None,
            indices: gpu.quad_indices.clone(),
        };
        self.add(layer, &buffers, 0..6 * quads.len() as u32, 0..1);
    }

    pub fn add(&mut self, layer: Layer, buffers: &Buffers, indices: Range<u32>, instances: Range<u32>) {
        if indices.is_empty() || instances.is_empty() {
            return;
        }
        match self.draws.last_mut() {
            Some(last)
                if (last.layer, last.buffers.as_ref(), last.indices.end, &last.instances)
                    == (layer, Some(buffers), indices.start, &instances) =>
            {
                last.indices.end = indices.end;
            }
            _ => self.draws.push(DrawCall {
                layer,
                buffers: Some(buffers.clone()),
                indices,
                instances,
                paint: None,
            }),
        }
    }
}
