//! Draws the joints and attachments, and the ghost of the one that a click would make. All the pieces of one mesh are one
//! draw call, however many joints there are.

mod guides;
mod models;

use bevy::prelude::*;

pub use guides::draw as draw_guides;
pub use models::PieceModels;
use models::{PieceInstance, PieceStyle};

use super::frame::DrawList;
use super::gpu::Gpu;
use super::solids::{Instance, InstanceMaker};
use crate::client::art::joints::{JointLook, JointPiece, PieceDetail, PlacedPiece};
use crate::client::art::toys::ToyTexture;
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Crosshair, Ride, ToolAim, View};
use crate::physics::JointKind;
use crate::toys::JointView;
use crate::world::Reader;

/// A piece whose radius covers more pixels than this has its fine mesh. One that covers fewer than the second is left out,
/// unless it is a line.
const FINE_PIXELS: f32 = 7.0;
const LEAST_PIXELS: f32 = 1.0;
/// A rope or a rod is widened so that its radius covers this many pixels, but to no more than this many times its own. It
/// would break up into dots otherwise.
const LINE_PIXELS: f32 = 0.55;
const MOST_WIDENING: f32 = 4.0;
/// Half of a joint may be inside a block, where it is dark. So its light is taken from this much nearer to the eye, m.
const LIGHT_OFFSET: f64 = 0.6;
const GHOST_OPACITY: f32 = 0.5;

pub fn draw(
    (game, moment, ride): (Res<CurrentGame>, Res<Moment>, Option<Res<Ride>>),
    (crosshair, aim): (Res<Crosshair>, ToolAim),
    (maker, gpu): (InstanceMaker, Res<Gpu>),
    (mut models, mut frame): (ResMut<PieceModels>, ResMut<DrawList>),
) {
    let mut painter = JointPainter {
        maker: &maker,
        moment: &moment,
        ride: ride.as_deref(),
        blocks: game.world().reader(),
        models: &mut models,
        pieces: Vec::new(),
    };
    for joint in game.joints().filter(|joint| is_in_sight(joint, &maker)) {
        painter.add(joint, PieceStyle::Solid);
        if crosshair.takes(&joint) {
            painter.add(joint, PieceStyle::Outline);
        }
    }
    if let Some(Ok(planned)) = aim.preview().and_then(|preview| preview.joint) {
        painter.add(planned, PieceStyle::Ghost);
    }
    models.flush(&gpu, &mut frame);
}

fn is_in_sight(joint: &JointView, maker: &InstanceMaker) -> bool {
    let (centre, radius) = joint.rough_bounds();
    maker.is_in_sight(centre, radius as f32)
}

/// Turns joints into instances of pieces, for one frame.
struct JointPainter<'a> {
    maker: &'a InstanceMaker<'a>,
    moment: &'a Moment,
    ride: Option<&'a Ride>,
    blocks: Reader<'a>,
    models: &'a mut PieceModels,
    pieces: Vec<PlacedPiece>,
}

impl JointPainter<'_> {
    fn add(&mut self, joint: JointView, style: PieceStyle) {
        let (look, view) = (self.look_of(joint), &*self.maker.view);
        look.assemble(&mut self.pieces);
        let struts = joint.struts_at(self.moment.toy_share, &mut self.blocks);
        self.pieces.extend(struts.into_iter().flatten().map(PlacedPiece::strut));

        let levels =
            self.maker.terrain.scenery.light_at(look.shape.middle().move_towards(view.eye, LIGHT_OFFSET));
        for placed in self.pieces.drain(..) {
            let is_flame = placed.piece == JointPiece::Flame;
            let Some((detail, scale)) =
                fitted(&placed, view).filter(|_| !is_flame || style == PieceStyle::Solid)
            else {
                continue;
            };
            let rigid = Instance {
                gloss: placed.piece.gloss(),
                opacity: if style == PieceStyle::Ghost { GHOST_OPACITY } else { 1.0 },
                ..Instance::lit(
                    view.offset_to(placed.origin),
                    scale,
                    placed.turn,
                    ToyTexture::Plain,
                    placed.tint,
                    levels,
                )
            };
            let instance = PieceInstance {
                rigid,
                sag: placed.sag,
                stretch: placed.stretch,
                floor: ((placed.floor - view.eye.y) as f32).max(f32::MIN),
                twists: placed.twists,
                glow: f32::from(is_flame || style == PieceStyle::Ghost),
            };
            self.models.add(placed.piece, detail, style, instance);
        }
    }

    fn look_of(&mut self, joint: JointView) -> JointLook {
        let (shape, number) = (joint.shape_at(self.moment.toy_share, &mut self.blocks), joint.id().number());
        let flame = || joint.state().effort * flicker(self.moment.time + number as f64);
        JointLook {
            number,
            is_powered: joint.is_powered(),
            flame: if joint.kind() == JointKind::Thruster { flame() } else { 0.0 },
            steer: self.ride.filter(|ride| ride.joint == joint.id()).map_or(0.0, |ride| ride.steer),
            ..JointLook::at_rest(shape, joint.settings())
        }
    }
}

/// The mesh and the scale that suit a piece's size on screen. It has none if it is too small to see.
fn fitted(placed: &PlacedPiece, view: &View) -> Option<(PieceDetail, f32)> {
    let (start, axis) = (view.offset_to(placed.origin), placed.turn * Vec3::X);
    let nearest = start + axis * (-start.dot(axis)).clamp(0.0, placed.stretch);
    let pixels = view.pixels_across(nearest, placed.scale * placed.piece.size());
    let detail = if pixels > FINE_PIXELS { PieceDetail::Fine } else { PieceDetail::Coarse };
    if matches!(placed.piece, JointPiece::Cord | JointPiece::Rod) {
        let widening = (LINE_PIXELS / view.pixels_across(nearest, placed.scale)).max(1.0);
        return (widening < MOST_WIDENING).then_some((detail, placed.scale * widening));
    }
    (pixels > LEAST_PIXELS).then_some((detail, placed.scale))
}

/// The length of a flame at a time, as a multiple of its mean.
fn flicker(time: f64) -> f32 {
    (1.0 + 0.1 * (47.0 * time).sin() + 0.07 * (83.0 * time).sin()) as f32
}
