//! Chooses what to draw. It culls chunks outside the view, sides that face away from the eye, and distant cave walls.
//! With spare detail it also culls the faces that the land hides.

use std::ops::Range;

use glam::{DVec3, IVec2, Vec3};

use super::column::UploadedMesh;
use super::viewshed::{QuadSieve, Viewshed};
use super::{Scenery, column_distance};
use crate::math::Frustum;
use crate::meshing::{MeshPart, ShapeGroup, Side};

/// Unlit cave walls are drawn within this many metres of the eye. The first distance is for an eye that the sky lights,
/// and the second for one in the dark. The block shader fades the walls to black before the first.
const CAVE_SIGHT: [f64; 2] = [20.0, 72.0];
/// An eye with this level of sunlight is far from any unlit cave. With spare detail it then sees only their curtains.
const OPEN_AIR: f32 = 13.0;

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
    /// These three are drawn with holes.
    Leaves,
    Plants,
    Weeds,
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
    pub span: [Vec3; 2],
    pub(super) sieve: Option<QuadSieve>,
}

impl<M: Send + 'static> Scenery<M> {
    /// Whether a column is drawn, if it is in view.
    pub fn shows_column(&self, place: IVec2, eye: DVec3, view_distance: f64) -> bool {
        column_distance(place, eye) < view_distance && self.columns.contains_key(&place)
    }

    /// The chunks that are in view, from near to far.
    pub fn in_view(&self, view: &Frustum, view_distance: f64) -> Vec<VisibleChunk<'_, M>> {
        let sun_level = self.light_at(view.eye).x;
        let is_in_the_open = self.options.is_spare && sun_level >= OPEN_AIR;
        let cave_sight = if is_in_the_open { 0.0 } else { CAVE_SIGHT[usize::from(sun_level < 4.0)] };
        let viewshed = self.options.is_spare.then(|| {
            let floors_of = |place| Some(&self.columns.get(&place).filter(|_| is_in_the_open)?.floors);
            Viewshed::new(view, view_distance, floors_of)
        });
        let mut visible = Vec::new();
        for (_, column) in
            self.columns.iter().filter(|(place, _)| self.shows_column(**place, view.eye, view_distance))
        {
            for uploaded in column.meshes().filter(|uploaded| view.sees(uploaded.bounds)) {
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
                    sieve: viewshed.as_ref().map(|viewshed| viewshed.sieve(uploaded.pos)),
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

    /// Whether its cubes are sifted one by one, so that they come in many short runs.
    pub fn is_sifted(&self) -> bool {
        self.sieve.is_some()
    }

    /// Calls `draw` for each range of quads that should be drawn.
    pub fn runs(&self, mut draw: impl FnMut(BlockPass, Range<u32>)) {
        let Self {
            uploaded: UploadedMesh { ranges, shape_ranges, spans, .. }, distance, detail, span, ..
        } = *self;
        let faces_the_eye = |side: &Side| match side.normal().element_sum() {
            1 => span[0][side.axis()] < 0.0,
            _ => span[1][side.axis()] > 0.0,
        };
        let sides = || Side::all().into_iter().filter(faces_the_eye);
        let groups = sides().map(ShapeGroup::Side).chain([ShapeGroup::Slopes]);
        groups.for_each(|group| draw(BlockPass::Shapes, shape_ranges.of(group)));
        draw(BlockPass::LeafyShapes, shape_ranges.of(ShapeGroup::Leaves));
        draw(BlockPass::GlassShapes, shape_ranges.of(ShapeGroup::Glass));

        let mut draw_cubes = |pass: BlockPass, quads: Range<u32>| match &self.sieve {
            Some(sieve) => sieve.sift(spans, quads, |run| draw(pass, run)),
            None => draw(pass, quads),
        };
        let dark = if self.shows_caves { MeshPart::Unlit } else { MeshPart::Curtain };
        let parts: &[(MeshPart, BlockPass)] = if detail.textures.is_some_and(|reach| distance > reach) {
            &[(MeshPart::Sketch, BlockPass::Distance), (dark, BlockPass::Distance)]
        } else {
            let leaves = if distance < detail.leaves { BlockPass::Leaves } else { BlockPass::Opaque };
            &[(MeshPart::Leaves, leaves), (MeshPart::Lit, BlockPass::Opaque), (dark, BlockPass::Opaque)]
        };
        for &(part, pass) in parts {
            sides().for_each(|side| draw_cubes(pass, ranges.side(part, side)));
        }
        let wholes = [
            (MeshPart::Plants, BlockPass::Plants, distance < detail.plants),
            (MeshPart::Weeds, BlockPass::Weeds, distance < detail.plants),
            (MeshPart::Glass, BlockPass::Glass, true),
            (MeshPart::Water, BlockPass::Water, !self.has_flowed),
        ];
        for (part, pass, _) in wholes.into_iter().filter(|&(.., is_shown)| is_shown) {
            draw_cubes(pass, ranges.whole(part));
        }
    }

    /// Calls `draw` for each range of quads that casts a shadow, with the sun in a direction.
    pub fn shadow_runs(&self, sun: Vec3, mut draw: impl FnMut(BlockPass, Range<u32>)) {
        let UploadedMesh { ranges, shape_ranges, .. } = self.uploaded;
        for side in Side::all().into_iter().filter(|side| side.normal().as_vec3().dot(sun) > 0.0) {
            draw(BlockPass::Opaque, ranges.side(MeshPart::Lit, side));
            draw(BlockPass::Leaves, ranges.side(MeshPart::Leaves, side));
            draw(BlockPass::Shapes, shape_ranges.of(ShapeGroup::Side(side)));
        }
        draw(BlockPass::Shapes, shape_ranges.of(ShapeGroup::Slopes));
        draw(BlockPass::LeafyShapes, shape_ranges.of(ShapeGroup::Leaves));
    }
}
