//! Draws the picture. Each plugin adds draw calls to the frame's list, and a few render passes with our own small
//! shaders make them. Bevy supplies the window, and wgpu the device.

mod art_textures;
mod blitter;
mod contact_shadows;
mod course;
mod cuts;
mod daylight;
mod figure;
mod frame;
mod ghost;
mod gpu;
mod held_item;
mod horizon;
mod interface;
mod joints;
mod layer;
mod machines;
mod marks;
mod particles;
mod passes;
mod pipelines;
mod props;
mod read_back;
mod scene;
mod screen;
mod selection;
mod skins;
mod sky;
mod soft_props;
mod solids;
mod sun_shadows;
mod swapchain;
mod terrain;
mod toys;
mod water;
mod xray;

use bevy::prelude::*;

use frame::DrawList;
use gpu::Gpu;
pub use read_back::Exposures;
use skins::Skins;
use solids::RigidModels;
pub use terrain::TerrainMeshes;

use super::common::FrameSet;
use super::running::{CurrentGame, Switches};
use super::view::Quality;

pub fn plugin(app: &mut App) {
    let bodies = (
        toys::add,
        props::draw,
        soft_props::draw,
        joints::draw,
        machines::add_parts,
        course::add_hoops,
        particles::add,
        figure::add,
        flush_bodies,
    );
    // Marks are blended, so each of these is painted over the one before.
    let marks = (
        contact_shadows::draw,
        machines::draw_marks,
        selection::draw,
        cuts::draw,
        joints::draw_guides,
        xray::draw.run_if(|switches: Res<Switches>| switches.xray),
    );
    app.init_resource::<Skins>()
        .init_resource::<DrawList>()
        .add_systems(Startup, (follow_quality, upload_models).chain())
        .add_systems(Update, follow_quality.after(FrameSet::Follow).before(FrameSet::Scenery))
        .add_systems(Update, (bodies.chain(), marks.chain()).in_set(FrameSet::Draw));
    app.add_plugins((
        daylight::plugin,
        scene::plugin,
        screen::plugin,
        sun_shadows::plugin,
        horizon::plugin,
        interface::plugin,
        terrain::plugin,
        water::plugin,
        sky::plugin,
        ghost::plugin,
    ));
}

/// Makes the graphics card's resources and the terrain's meshes, at first and whenever the level of quality changes.
fn follow_quality(world: &mut World) {
    let level = world.resource::<Quality>().level;
    if world.get_resource::<Gpu>().is_none_or(|gpu| gpu.level != level) {
        let gpu = Gpu::from_world(world);
        world.insert_resource(gpu);
        let terrain = TerrainMeshes::from_world(world);
        world.insert_resource(terrain);
    }
}

fn upload_models(world: &mut World) {
    world.init_resource::<RigidModels>();
    world.init_resource::<joints::PieceModels>();
}

/// Turns the models and skins that this frame has gathered into draw calls.
fn flush_bodies(
    (game, gpu): (Res<CurrentGame>, Res<Gpu>),
    (mut models, mut skins): (ResMut<RigidModels>, ResMut<Skins>),
    mut frame: ResMut<DrawList>,
) {
    models.flush(&gpu, &mut frame);
    skins.flush(&gpu, &mut frame, &game);
}
