//! Drawing. Each plugin adds draw calls to the frame's list, and one pass with our own small shaders makes
//! them. Bevy supplies the window and the device, but no materials or entities.

mod figure;
mod frame;
mod ghost;
mod gpu;
mod interface;
mod machines;
mod marks;
mod pass;
mod pipelines;
mod skins;
mod sky;
mod solids;
mod terrain;
mod toys;
mod xray;

use bevy::prelude::*;

pub use gpu::Gpu;
pub use terrain::Terrain;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        frame::plugin,
        pass::plugin,
        interface::plugin,
        terrain::plugin,
        sky::plugin,
        toys::plugin,
        marks::plugin,
        xray::plugin,
        ghost::plugin,
    ));
}
