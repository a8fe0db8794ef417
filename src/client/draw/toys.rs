//! Draws the round toys, the player's ball, and the pins that hold any toy in place.

use bevy::prelude::*;
use glam::DVec3;

use super::gpu::Gpu;
use super::layer::Layer;
use super::skins::{Draping, Skins};
use super::solids::{
    DETAIL_PIXELS, Instance, InstanceMaker, ROD_LENGTH, RigidModel, RigidModels, ToyPictures,
};
use crate::client::art::hex;
use crate::client::art::models::{CHROME, EAR_RADIUS};
use crate::client::art::toys::ToyTexture;
use crate::client::running::{CurrentGame, Moment, Switches};
use crate::client::view::{Crosshair, FacePlace, Faces};
use crate::toys::{Toy, ToyView};

/// Stems and ears stay within this many radii of a toy's centre.
pub const WITH_STEM: f32 = 2.0;
/// A toy whose radius covers fewer pixels than this is drawn without its face.
const FACE_PIXELS: f32 = 3.0;
const JELLY_OPACITY: f32 = 0.72;
const XRAY_OPACITY: f32 = 0.15;

pub fn add(
    (game, moment, switches): (Res<CurrentGame>, Res<Moment>, Res<Switches>),
    (crosshair, gpu): (Res<Crosshair>, Res<Gpu>),
    maker: InstanceMaker,
    (mut models, mut skins, mut faces): (ResMut<RigidModels>, ResMut<Skins>, ResMut<Faces>),
) {
    let (view, share) = (&*maker.view, moment.toy_share);
    let mut soft_bodies = Vec::new();
    for toy in game.toys().chain(game.ball()) {
        let position = toy.position_at(share);
        // A face is watched even when it is behind the viewer, who may turn round at any moment.
        let has_face = toy.toy().as_prop().is_none()
            && view.pixels_across(view.offset_to(position), toy.rest_radius()) >= FACE_PIXELS;
        let face = has_face.then(|| faces.watch(toy));
        if !maker.is_in_sight(position, WITH_STEM * toy.radius()) {
            continue;
        }
        if let Toy::Fruit(tier) = toy.toy() {
            let fruit = maker.fruit(tier, position, toy.radius(), toy.orientation_at(share));
            let fruit = Instance { pictures: ToyPictures::new(ToyTexture::Fruit(tier), face), ..fruit };
            models.add_round(view, Some(tier), fruit);
            if crosshair.is_on(toy.id()) {
                models.outline_round(view, Some(tier), fruit);
            }
            // A fruit's pin stands on top of it, whereas a soft body hangs from its pin.
            if game.is_pinned(toy.id()) {
                add_pin(position + DVec3::Y * 0.9 * f64::from(toy.radius()), &maker, &mut models);
            }
        } else {
            soft_bodies.extend(toy.toy().is_soft().then_some((toy, position, face)));
            for pin in game.pins_of(toy.id()) {
                add_pin(pin, &maker, &mut models);
            }
        }
    }

    // Soft bodies are drawn from far to near, so that jellies show through each other.
    soft_bodies.sort_by(|(_, a, _), (_, b, _)| {
        b.distance_squared(view.eye).total_cmp(&a.distance_squared(view.eye))
    });
    let ball = game.ball().map(|ball| ball.id());
    for (toy, position, face) in soft_bodies {
        let texture = if Some(toy.id()) == ball { ToyTexture::Ball } else { ToyTexture::of(toy.toy()) };
        let (layer, opacity) = match texture {
            _ if switches.xray => (Layer::XRay, XRAY_OPACITY),
            ToyTexture::Jelly | ToyTexture::Ball => (Layer::Jellies, JELLY_OPACITY),
            _ => (Layer::Toys, 1.0),
        };
        let tint = texture.tint(toy.toy().colour(toy.id().number()));
        let pictures = ToyPictures::new(texture, face);
        let skin =
            Instance { opacity, pictures, ..maker.instance(position, 1.0, Quat::IDENTITY, texture, tint) };
        let close_up = view.pixels_across(skin.centre, toy.radius()) > 2.0 * DETAIL_PIXELS[0];
        // Only a jelly's face can slide. The ball has spots round its face, and a plush has ears.
        let face = face
            .filter(|_| texture == ToyTexture::Jelly)
            .map_or_else(FacePlace::default, |face| faces.turn_to_viewer(toy, face.expression, -skin.centre));
        let ears = skins.add(&gpu, toy, Draping { share, close_up, face }, layer, skin);
        // The X-ray shows no ears. Its skins hide nothing, so an outline would fill them.
        if switches.xray {
            continue;
        }
        let is_outlined = crosshair.is_on(toy.id());
        if is_outlined {
            skins.outline_last();
        }
        for offset in ears.into_iter().flatten() {
            let ear = maker.plain(position + offset.as_dvec3(), ear_radius(toy), tint);
            models.add_round(view, None, Instance { levels: skin.levels, ..ear });
            if is_outlined {
                models.outline_round(view, None, ear);
            }
        }
    }
}

fn ear_radius(plush: ToyView) -> f32 {
    EAR_RADIUS * 0.85 * plush.toy().radius()
}

/// Adds a pin that stands on a point.
fn add_pin(place: DVec3, maker: &InstanceMaker, models: &mut RigidModels) {
    const SHAFT: f32 = 0.018;
    let head = place + DVec3::Y * f64::from(ROD_LENGTH * SHAFT);
    models.add(RigidModel::Rod, maker.plain(place, SHAFT, hex(CHROME)));
    models.add_round(&maker.view, None, Instance { gloss: 1.0, ..maker.plain(head, 0.085, hex(0x2c6cf0)) });
}
