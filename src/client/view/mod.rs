//! What the picture shows, whatever draws it: the camera, the crosshair's target, the toys' faces, the effects
//! and the quality.

mod bursts;
mod camera;
mod chase;
mod crosshair;
mod faces;
mod free_camera;
mod prize;
mod quality;
mod recentring;
mod render_scale;
mod ride;
mod seat_camera;
mod shot;
mod wand;

use bevy::prelude::*;

pub use bursts::Bursts;
pub use camera::View;
pub use crosshair::{Crosshair, ToolAim};
pub use faces::{FacePlace, FacePose, Faces};
pub use free_camera::FreeCamera;
pub use prize::Prize;
pub use quality::Quality;
pub use render_scale::RenderScale;
pub use ride::{Ride, SEATED_HIPS};
pub use wand::{OfferedBuild, WandCatch, build_in_view};

pub fn plugin(app: &mut App) {
    app.add_plugins((
        camera::plugin,
        crosshair::plugin,
        faces::plugin,
        quality::plugin,
        render_scale::plugin,
        bursts::plugin,
        wand::plugin,
    ));
}
