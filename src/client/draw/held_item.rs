//! Draws the block or the joint that the player's figure holds.

use super::frame::{Buffers, DrawList};
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::solids::Instance;
use crate::client::art::joints;
use crate::client::art::models::TriangleMesh;
use crate::game::Item;

/// A joint is held this many times as large as a block, since it is far thinner.
const JOINT_SCALE: f32 = 1.6;

/// The model of the item in hand, which is made again whenever that changes.
#[derive(Default)]
pub struct HeldItem {
    model: Option<(Item, Buffers, u32)>,
    stream: StreamBuffer,
}

impl HeldItem {
    pub fn draw(&mut self, item: Item, instance: Instance, gpu: &Gpu, frame: &mut DrawList) {
        if self.model.as_ref().is_none_or(|(held, ..)| *held != item) {
            self.model = model_of(item).map(|TriangleMesh { vertices, indices }| {
                let buffers = Buffers {
                    vertices: gpu.upload(&vertices),
                    instances: None,
                    indices: gpu.upload(&indices),
                };
                (item, buffers, indices.len() as u32)
            });
        }
        let Some((_, buffers, count)) = &mut self.model else { return };
        let scale = instance.scale * if matches!(item, Item::Joint(_)) { JOINT_SCALE } else { 1.0 };
        buffers.instances = Some(self.stream.write(gpu, &[Instance { scale, ..instance }]));
        frame.add(Layer::Toys, buffers, 0..*count, 0..1);
    }
}

fn model_of(item: Item) -> Option<TriangleMesh> {
    match item {
        Item::Block(block) => Some(TriangleMesh::block(block)),
        Item::Joint(tool) => Some(joints::sample(tool)),
        _ => None,
    }
}
