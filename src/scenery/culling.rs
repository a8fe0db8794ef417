//! Chooses what to draw. It culls chunks outside the view, sides that face away from the eye, and distant cave walls.

use std::ops::Range;

use glam::Vec3;

use super::column::UploadedMesh;
use super::{Scenery, level_distance};
use crate::math::Frustum;
use crate::meshing::{MeshPart, ShapeGroup, Side};

/// Unlit cave walls are drawn within this many metres of the eye. The first distance is for an eye that the sky lights,
/// and the second for one in the dark. The block shader fades the walls to black before the first.
const CAVE_SIGHT: [f64; 2] = [20.0, 72.0];

/// The distances, in metres, up to which a chunk is drawn with each kind of detail.
#[derive(Clone, Copy)]
pub(crate) struct DetailDistances {
    pub plants: f64,
    /// Beyond this, leaves are drawn without their holes.
    pub leaves: f64,
    /// Beyond this, a chunk is drawn from its [`MeshPart::Sketch`], with no textures or ambient occlusion. If it is
    /// none, no sketches are made.
    pub textures: Option<f64>,
}

impl DetailDistances {
    pub const FULL: Self = Self { plants: 80.0, leaves: 80.0, textures: None };
    /// The distances for drawing without a graphics card.
    pub const SPARE: Self = Self { plants: 32.0, leaves: 12.0, textures: Some(44.0) };
}

/// The kind of pipeline that draws a range of quads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockPass {
    Opaque,
    /// This and plants are drawn with holes.
    Leaves,
    Plants,
    /// Distant chunks are drawn with no texture.
    Distance,
    /// This and water are blended.
    Glass,
    Water,
    /// These three draw from the mesh of the shapes, at any distance.
    Shapes,
    LeafyShapes,
    GlassShapes,
}

/// A chunk that is in view.
pub(crate) struct VisibleChunk<'s, M> {
    uploaded: &'s UploadedMesh<M>,
    /// The position of its lowest corner, relative to the eye.
    pub offset: Vec3,
    /// The distance from the eye to its bounding box, in metres.
    distance: f64,
    detail: DetailDistances,
    shows_caves: bool,
    /// Whether its water is drawn from a mesh of flowed water instead.
    has_flowed: bool,
    /// The corners of its bounding box, relative to the eye.
    span: [Vec3; 2],
}

impl<M: Send + 'static> Scenery<M> {
    /// The chunks that are in view, from near to far.
    pub fn in_view(&self, view: &Frustum, view_distance: f64) -> Vec<VisibleChunk<'_, M>> {
        let cave_sight = CAVE_SIGHT[usize::from(self.light_at(view.eye).x < 4.0)];
        let mut visible = Vec::new();
        for column in self.columns.values() {
            for uploaded in column.meshes().filter(|uploaded| {
                level_distance(uploaded.bounds, view.eye) < view_distance && view.sees(uploaded.bounds)
            }) {
                let distance = uploaded.bounds.nearest(view.eye).distance(view.eye);
                visible.push(VisibleChunk {
                    uploaded,
                    offset: view.offset_to(uploaded.pos.origin().0.as_dvec3()),
                    distance,
                    detail: self.detail,
                    // The player may see right through the dark under a building, and a curtain would block that.
                    shows_caves: distance < cave_sight || !column.is_untouched,
                    has_flowed: self.water.is_shown(uploaded.pos),
                    span: [uploaded.bounds.min, uploaded.bounds.max].map(|corner| view.offset_to(corner)),
                });
            }
        }
        visible.sort_by_cached_key(|VisibleChunk { uploaded, .. }| {
            (
                uploaded.pos.blocks().bounds().centre().distance_squared(view.eye) as u64,
                uploaded.pos.0.to_array(),
            )
        });
        visible
    }
}

impl<M> VisibleChunk<'_, M> {
    pub fn mesh(&self) -> &M {
        &self.uploaded.mesh
    }

    /// Calls `draw` for each range of quads that should be drawn.
    pub fn runs(&self, mut draw: impl FnMut(BlockPass, Range<u32>)) {
        let Self { uploaded: UploadedMesh { ranges, shape_ranges, .. }, distance, detail, span, .. } = *self;
        let dark = if self.shows_caves { MeshPart::Unlit } else { MeshPart::Curtain };
        let parts: &[(MeshPart, BlockPass)] = if detail.textures.is_some_and(|reach| distance > reach) {
            &[(MeshPart::Sketch, BlockPass::Distance), (dark, BlockPass::Distance)]
        } else {
            let leaves = if distance < detail.leaves { BlockPass::Leaves } else { BlockPass::Opaque };
            &[(MeshPart::Leaves, leaves), (MeshPart::Lit, BlockPass::Opaque), (dark, BlockPass::Opaque)]
        };
        let faces_the_eye = |side: &Side| match side.normal().element_sum() {
            1 => span[0][side.axis()] < 0.0,
            _ => span[1][side.axis()] > 0.0,
        };
        for &(part, pass) in parts {
            Side::all()
                .into_iter()
                .filter(faces_the_eye)
                .for_each(|side| draw(pass, ranges.side(part, side)));
        }
        let sides = Side::all().into_iter().filter(faces_the_eye).map(ShapeGroup::Side);
        sides.chain([ShapeGroup::Slopes]).for_each(|group| draw(BlockPass::Shapes, shape_ranges.of(group)));
        draw(BlockPass::LeafyShapes, shape_ranges.of(ShapeGroup::Leaves));
        if distance < detail.plants {
            draw(BlockPass::Plants, ranges.whole(MeshPart::Plants));
        }
        draw(BlockPass::GlassShapes, shape_ranges.of(ShapeGroup::Glass));
        draw(BlockPass::Glass, ranges.whole(MeshPart::Glass));
        if !self.has_flowed {
            draw(BlockPass::Water, ranges.whole(MeshPart::Water));
        }
    }
}
