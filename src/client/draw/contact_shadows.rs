//! Draws soft shadows under the toys, their wheels and balloons, and the player's figure. They show how high a thing is
//! even where the sun casts none.

use bevy::prelude::*;
use glam::{DVec3, IVec3};

use super::frame::DrawList;
use super::gpu::{Gpu, StreamBuffer};
use super::layer::Layer;
use super::marks::Marks;
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Quality, View};
use crate::game::Form;
use crate::math::{Aabb, BlockBox, BlockPos, smoothstep};
use crate::physics::JointKind;
use crate::toys::{BALLOON_RADIUS, JointView, ToyView};
use crate::world::{Block, Hull, Part, PartFace, Reader};

/// Only this many of the nearest toys cast a shadow.
const SHADOWS: usize = 256;
/// No toy beyond this distance casts a shadow, m.
const SHADOW_DISTANCE: f32 = 48.0;
/// A shadow has faded away when its toy is this high above the floor, m.
const SHADOW_HEIGHT: f32 = 8.0;
/// Nothing with a larger radius casts a shadow, m.
const LARGEST_CASTER: f32 = 12.0;
const SHADOW_DARKNESS: f32 = 0.36;
/// They have this share of their darkness where the sun casts shadows too.
const BESIDE_SUN_SHADOWS: f32 = 0.6;

struct ShadowCaster {
    /// The distance from the eye, m.
    distance: f32,
    centre: DVec3,
    radius: f32,
}

pub fn draw(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    (view, quality, gpu): (Res<View>, Res<Quality>, Res<Gpu>),
    mut frame: ResMut<DrawList>,
    mut stream: Local<StreamBuffer>,
) {
    let toys = game.toys().chain(game.ball()).map(|toy| ShadowCaster {
        distance: view.offset_to(toy.position()).length(),
        centre: toy.position_at(moment.toy_share),
        radius: shadow_radius(toy),
    });
    let attachments = game.joints().filter_map(|joint| attachment_caster(joint, moment.toy_share, &view));
    let mut casters: Vec<ShadowCaster> = (toys.chain(attachments))
        .filter(|caster| caster.distance < SHADOW_DISTANCE && caster.radius < LARGEST_CASTER)
        .collect();
    let farthest = keep_nearest(&mut casters);

    let (mut marks, full) = (Marks::new(&view), if quality.is_high() { BESIDE_SUN_SHADOWS } else { 1.0 });
    let mut blocks = game.world().reader();
    for ShadowCaster { distance, centre, radius } in casters {
        // Shadows fade towards the farthest that is drawn, so that none pops in or out.
        let strength = full * smoothstep(farthest, 0.7 * farthest, distance);
        add_shadow(&mut marks, &mut blocks, centre, radius, strength);
    }
    if view.shows_player() && game.form() == Form::Walker && game.seat().is_none() {
        let radius = 0.75 * game.player().table().width as f32;
        add_shadow(&mut marks, &mut blocks, moment.feet + DVec3::Y * 0.4, radius, full);
    }
    marks.flush(Layer::Marks, &gpu, &mut stream, &mut frame);
}

/// The shadow of a prop is about as large as its box, seen from above.
fn shadow_radius(toy: ToyView) -> f32 {
    let half = (toy.bounds().max - toy.bounds().min).as_vec3() / 2.0;
    match toy.model() {
        Some(model) if !model.shape.is_ball() => 1.3 * (half.x * half.z).sqrt() * toy.fate().presence(),
        _ => toy.radius(),
    }
}

/// Of all joints and attachments, only a wheel and a balloon are large enough to cast a shadow.
fn attachment_caster(joint: JointView, share: f32, view: &View) -> Option<ShadowCaster> {
    let radius = match joint.kind() {
        JointKind::Wheel => 0.85 * joint.settings().radius(),
        JointKind::Balloon => BALLOON_RADIUS as f32,
        _ => return None,
    };
    let (middle, reach) = joint.rough_bounds();
    let centre =
        (middle.distance(view.eye) - reach < SHADOW_DISTANCE.into()).then(|| joint.body_at(share).place)?;
    Some(ShadowCaster { distance: view.offset_to(centre).length(), centre, radius })
}

/// Drops all but the nearest casters, and gives the distance at which shadows then end.
fn keep_nearest(casters: &mut Vec<ShadowCaster>) -> f32 {
    if casters.len() <= SHADOWS {
        return SHADOW_DISTANCE;
    }
    let (_, first_dropped, _) =
        casters.select_nth_unstable_by(SHADOWS, |a, b| a.distance.total_cmp(&b.distance));
    let farthest = first_dropped.distance;
    casters.truncate(SHADOWS);
    farthest
}

/// A shadow has a piece for each face under it that looks up, so that it drapes over steps and stops at edges.
fn add_shadow(marks: &mut Marks, blocks: &mut Reader, centre: DVec3, radius: f32, strength: f32) {
    let disc = Aabb::around(centre, f64::from(radius) * 1.15);
    let mut add_piece = |cell: BlockPos, part: Part| {
        let Some(PartFace { corners, normal, .. }) = part.face(IVec3::Y) else { return };
        let (anchor, normal) = (Part::point_in(cell, corners[0]), normal.as_dvec3());
        let on_face = |at: DVec3| at.with_y(at.y - (at - anchor).dot(normal) / normal.y);
        let bounds = part.bounds_in(cell);
        let (low, high) = (bounds.min.max(disc.min), bounds.max.min(disc.max));
        let drop = centre.y - on_face(centre.clamp(bounds.min, bounds.max)).y;
        if drop >= 0.0 && low.xz().cmplt(high.xz()).all() {
            let corners =
                [(low.x, low.z), (high.x, low.z), (high.x, high.z), (low.x, high.z)].map(|(x, z)| {
                    let at = on_face(DVec3::new(x, centre.y, z));
                    (at, ((at - centre) / (disc.max - centre)).as_vec3().xz())
                });
            let closeness = 1.0 - ((drop as f32 - radius) / SHADOW_HEIGHT).clamp(0.0, 1.0);
            marks.piece_of_disc(corners, [0.0, 0.0, 0.0, SHADOW_DARKNESS * strength * closeness * closeness]);
        }
    };
    let level = |corner: DVec3| BlockPos::containing(corner.with_y(centre.y));
    for column in BlockBox::new(level(disc.min), level(disc.max)).iter() {
        // The shadow falls past fences and the like, as far as a block that covers its whole cell.
        for cell in (0..=(SHADOW_HEIGHT + radius) as i32 + 1).map(|down| column.offset(IVec3::NEG_Y * down)) {
            let block = blocks.block(cell);
            if block.is_solid() {
                blocks.parts(cell, Hull::Toy).into_iter().for_each(|part| add_piece(cell, part));
            }
            // A toy may lie under a top slab, in the same cell.
            if covers_cell(block) && !(cell == column && block.is_top()) {
                break;
            }
        }
    }
}

fn covers_cell(block: Block) -> bool {
    block.is_cube() || block.is_roofing()
}
