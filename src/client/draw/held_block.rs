//! Draws the block that the player's figure holds.

use super::frame::{Buffers, DrawList, Layer};
use super::gpu::{Gpu, StreamBuffer};
use super::solids::Instance;
use crate::client::art::models::TriangleMesh;
use crate::world::Block;

/// The model of the block in hand, which is made again whenever that changes.
#[derive(Default)]
pub struct HeldBlock {
    model: Option<(Block, Buffers, u32)>,
    stream: StreamBuffer,
}

impl HeldBlock {
    pub fn draw(&mut self, block: Block, instance: Instance, gpu: &Gpu, frame: &mut DrawList) {
        self.model.take_if(|(held, ..)| *held != block);
        let (_, buffers, count) = self.model.get_or_insert_with(|| {
            let TriangleMesh { vertices, indices } = TriangleMesh::block(block);
            let buffers =
                Buffers { vertices: gpu.upload(&vertices), instances: None, indices: gpu.upload(&indices) };
            (block, buffers, indices.len() as u32)
        });
        buffers.instances = Some(self.stream.write(gpu, &[instance]));
        frame.add(Layer::Toys, buffers, 0..*count, 0..1);
    }
}
