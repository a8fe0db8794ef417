//! Drawing. Each plugin adds draw calls to the frame's list, and one pass with our own small shaders makes
//! them. Bevy supplies the window, the device and the pass for the interface, but no materials or entities.

mod frame;
mod ghost;
mod gpu;
mod marks;
mod skins;
mod terrain;
mod toys;
mod xray;

use bevy::prelude::*;

pub use gpu::Gpu;
pub use terrain::Terrain;

pub fn plugin(app: &mut App) {
    app.add_plugins((
        frame::plugin,
        terrain::plugin,
        toys::plugin,
        marks::plugin,
        xray::plugin,
        ghost::plugin,
    ));
}
