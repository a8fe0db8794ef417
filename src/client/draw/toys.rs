//! Draws the toys, the player, the machines' parts and what bursts scatter.

use bevy::prelude::*;

use super::Terrain;
use super::figure::{Gait, add_figure};
use super::frame::{Frame, Layer};
use super::gpu::Gpu;
use super::machines::{add_claw, add_dropper, add_pin};
use super::skins::{Draping, Skins};
use super::solids::{DETAIL_PIXELS, Instance, Models, Solid, Stage};
use crate::client::Phase;
use crate::client::art::models::EAR_RADIUS;
use crate::client::art::toys::Coat;
use crate::client::bursts::Bursts;
use crate::client::quality::Quality;
use crate::client::session::Session;
use crate::client::view::View;
use crate::game::Form;
use crate::toys::Toy;

/// Stems and ears stay within this many radii of a toy's centre.
const WITH_STEM: f32 = 2.0;
const JELLY_OPACITY: f32 = 0.72;
const XRAY_OPACITY: f32 = 0.15;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, draw.in_set(Phase::Draw));
}

fn draw(
    (session, bursts, terrain): (Res<Session>, Res<Bursts>, Res<Terrain>),
    (view, quality, gpu): (Res<View>, Res<Quality>, Res<Gpu>),
    mut frame: ResMut<Frame>,
    (mut models, mut skins): (Local<Models>, Local<Skins>),
    (mut gait, mut last_time): (Local<Gait>, Local<f64>),
) {
    let (share, stage, xray) =
        (session.toy_share(), Stage { view: &view, terrain: &terrain }, session.display.xray);
    let (mut softs, ball) = (Vec::new(), session.game.ball());
    for toy in session.game.toys().chain(ball) {
        let position = toy.position_at(share);
        let centre = view.offset_to(position);
        if f64::from(centre.xz().length() - toy.radius()) > quality.view_distance
            || !view.frustum.sees_sphere(centre, WITH_STEM * toy.radius())
        {
            continue;
        }
        if let Some(pin) = session.game.pin_of(toy.id()) {
            add_pin(
                toy.spin().map_or(pin, |_| position.with_y(position.y + 0.9 * f64::from(toy.radius()))),
                stage,
                &mut models,
            );
        }
        match toy.toy() {
            Toy::Fruit(tier) => models.add_round(
                &view,
                Some(tier),
                stage.fruit(tier, position, toy.radius(), toy.orientation_at(share)),
            ),
            _ => softs.push((toy, position)),
        }
    }
    session.game.fruit_boxes().for_each(|fruit_box| add_dropper(fruit_box, stage, &mut models));
    for crane in session.game.cranes().filter(|crane| view.frustum.sees(crane.blocks().bounds())) {
        if view.offset_to(crane.blocks().bounds().centre()).length() < quality.view_distance as f32 {
            add_claw(crane, share, stage, &mut models);
        }
    }
    for mote in bursts.motes(session.time()) {
        let instance = stage.plain(mote.position, mote.radius, mote.colour);
        match mote.tumble {
            Some(tumble) => {
                models.add(Solid::Cube, Instance { turn: Quat::from_scaled_axis(tumble).into(), ..instance })
            }
            None => models.add_round(&view, None, instance),
        }
    }
    let elapsed = session.time() - std::mem::replace(&mut *last_time, session.time());
    gait.advance(session.game.player(), elapsed.max(0.0) as f32);
    if view.shows_player() && session.game.form() == Form::Walker {
        add_figure(&gait, &session, stage, &mut models);
    }

    // Far to near, so that jellies show through each other.
    softs.sort_by(|(_, a), (_, b)| b.distance_squared(view.eye).total_cmp(&a.distance_squared(view.eye)));
    for (toy, position) in softs {
        let coat =
            if Some(toy.id()) == ball.map(|ball| ball.id()) { Coat::Ball } else { Coat::of(toy.toy()) };
        let tint = coat.tint(toy.toy().colour(toy.id().number()));
        let (layer, opacity) = match coat {
            _ if xray => (Layer::XRay, XRAY_OPACITY),
            Coat::Jelly | Coat::Ball => (Layer::Jellies, JELLY_OPACITY),
            _ => (Layer::Toys, 1.0),
        };
        let instance = Instance { opacity, ..stage.instance(position, 1.0, Quat::IDENTITY, coat, tint) };
        let close_up = view.pixels_across(instance.centre, toy.radius()) > 2.0 * DETAIL_PIXELS[0];
        let ears = skins.add(&gpu, toy, Draping { share, close_up }, layer, instance);
        for ear in ears.into_iter().flatten().filter(|_| !xray) {
            let ear = stage.plain(position + ear.as_dvec3(), EAR_RADIUS * 0.85 * toy.toy().radius(), tint);
            models.add_round(&view, None, Instance { levels: instance.levels, ..ear });
        }
    }

    models.flush(&gpu, &mut frame);
    skins.flush(&gpu, &mut frame, &session.game);
}
