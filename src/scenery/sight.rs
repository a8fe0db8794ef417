//! Chooses what of the scenery to draw: nothing behind the eye, turned away from it, or sealed in the dark.

use std::ops::Range;

use glam::Vec3;

use super::column::Piece;
use super::{Scenery, level_distance};
use crate::math::Frustum;
use crate::meshing::{Part, Side};

/// Unlit cave walls are drawn within the first distance from an eye in daylight, and the second from one without, m.
/// The block shader has faded them to black before the first.
const CAVE_SIGHT: [f64; 2] = [20.0, 72.0];

/// How far off a chunk may be and still have each kind of detail, m.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    pub plants: f64,
    /// The holes in them.
    pub leaves: f64,
    /// And shaded corners. With none, no chunk needs a [`Part::Sketch`].
    pub textures: Option<f64>,
}

impl Detail {
    pub const FULL: Self = Self { plants: 80.0, leaves: 80.0, textures: None };
    /// For drawing without a graphics card.
    pub const SPARE: Self = Self { plants: 32.0, leaves: 12.0, textures: Some(44.0) };
}

/// A way of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    Opaque,
    /// With holes.
    Leaves,
    Plants,
    /// With no texture.
    Distance,
    /// Blended.
    Glass,
    Water,
}

/// A chunk in view.
pub(crate) struct Sighting<'s, M> {
    piece: &'s Piece<M>,
    /// Of its lowest corner, from the eye.
    pub offset: Vec3,
    /// To its nearest face, m.
    distance: f64,
    detail: Detail,
    shows_caves: bool,
    /// The box round its faces, from the eye.
    span: [Vec3; 2],
}

impl<M: Send + 'static> Scenery<M> {
    /// Near to far.
    pub fn in_view(&self, view: &Frustum, view_distance: f64) -> Vec<Sighting<'_, M>> {
        let cave_sight = CAVE_SIGHT[usize::from(self.light_at(view.eye).x < 4.0)];
        let mut sightings = Vec::new();
        for column in self.columns.values() {
            for piece in column.pieces().filter(|piece| {
                level_distance(piece.bounds, view.eye) < view_distance && view.sees(piece.bounds)
            }) {
                let distance = piece.bounds.nearest(view.eye).distance(view.eye);
                sightings.push(Sighting {
                    piece,
                    offset: view.offset_to(piece.pos.origin().0.as_dvec3()),
                    distance,
                    detail: self.detail,
                    // The dark under something built may have a view through it, which a curtain would block.
                    shows_caves: distance < cave_sight || !column.is_wild,
                    span: [piece.bounds.min, piece.bounds.max].map(|corner| view.offset_to(corner)),
                });
            }
        }
        sightings.sort_by_cached_key(|Sighting { piece, .. }| {
            (piece.pos.blocks().bounds().centre().distance_squared(view.eye) as u64, piece.pos.0.to_array())
        });
        sightings
    }
}

impl<M> Sighting<'_, M> {
    pub fn mesh(&self) -> &M {
        &self.piece.mesh
    }

    /// Reports each run of quads to draw.
    pub fn runs(&self, mut draw: impl FnMut(Pass, Range<u32>)) {
        let Self { piece: Piece { contents, .. }, distance, detail, span, .. } = *self;
        let dark = if self.shows_caves { Part::Unlit } else { Part::Curtain };
        let parts: &[(Part, Pass)] = if detail.textures.is_some_and(|reach| distance > reach) {
            &[(Part::Sketch, Pass::Distance), (dark, Pass::Distance)]
        } else {
            let leaves = if distance < detail.leaves { Pass::Leaves } else { Pass::Opaque };
            &[(Part::Leaves, leaves), (Part::Lit, Pass::Opaque), (dark, Pass::Opaque)]
        };
        let faces_the_eye = |side: &Side| match side.normal().element_sum() {
            1 => span[0][side.axis()] < 0.0,
            _ => span[1][side.axis()] > 0.0,
        };
        for &(part, pass) in parts {
            Side::all()
                .into_iter()
                .filter(faces_the_eye)
                .for_each(|side| draw(pass, contents.side(part, side)));
        }
        draw(Pass::Opaque, contents.whole(Part::Ramps));
        if distance < detail.plants {
            draw(Pass::Plants, contents.whole(Part::Plants));
        }
        draw(Pass::Glass, contents.whole(Part::Glass));
        draw(Pass::Water, contents.whole(Part::Water));
    }
}
