//! The shape and the mass of a rigid body, worked out once from its blocks.

use glam::{Mat3A, Vec3A};

use super::convex::{Convex, corner_signs};
use super::floats::{Float, FloatGrid};
use super::inertia::{Inertia, MassSums};
use super::pieces::{merged, parts_of};
use crate::physics::broad_phase::box_tree::BoxTree;
use crate::physics::local_box::LocalBox;
use crate::physics::narrow_phase::rigid::separating_axis::separation;
use crate::world::Model;

/// Eight masses at this share of the way to the corners of a box have exactly its inertia (Gauss–Legendre quadrature).
const GAUSS_POINT: f32 = 0.577_350_26;

/// All bodies of one model and scale share a shape. Its origin is their centre of mass.
#[derive(Debug, Default)]
pub struct RigidShape {
    pieces: Vec<Convex>,
    tree: BoxTree,
    pub bounds: LocalBox,
    /// All of it is within this distance of the origin.
    pub radius: f32,
    /// The least width of any piece.
    pub thinnest: f32,
    /// The centre of mass, measured from the lowest corner of the model's box.
    pub centre: Vec3A,
    pub mass: f32,
    pub volume: f32,
    pub inertia: Inertia,
    pub floats: Vec<Float>,
}

impl RigidShape {
    /// The shape of a model in which a block is `scale` wide. There is none if no block of the model is solid.
    pub fn of(model: &Model, scale: f32) -> Option<Self> {
        let parts = parts_of(&model.staged(), model.extent());
        let (mut sums, mut floats) = (MassSums::ZERO, FloatGrid::new(model.size().as_vec3a() * scale));
        for &(part, block) in &parts {
            let piece = Convex::of(part, block, scale);
            for signs in corner_signs() {
                let (at, eighth) = eighth_of(&piece, signs * GAUSS_POINT);
                sums.add((8.0 * eighth.element_product() * block.density()).into(), at.as_dvec3());
                let (at, eighth) = eighth_of(&piece, signs * 0.5);
                floats.add(at, eighth);
            }
        }
        let centre = (!parts.is_empty()).then(|| sums.centre().as_vec3a())?;
        let pieces: Vec<Convex> = merged(parts, scale).map(|piece| piece.moved(-centre)).collect();
        let boxes: Vec<(u32, LocalBox)> = (0..).zip(pieces.iter().map(Convex::bounds)).collect();
        let floats = floats.finish(centre);
        let mut tree = BoxTree::default();
        tree.build(&boxes);
        Some(Self {
            tree,
            bounds: boxes.iter().fold(LocalBox::EMPTY, |all, &(_, bounds)| all.union(bounds)),
            radius: pieces.iter().map(|piece| (piece.centre.abs() + piece.half).length()).fold(0.0, f32::max),
            thinnest: pieces.iter().map(|piece| 2.0 * piece.half.min_element()).fold(f32::MAX, f32::min),
            centre,
            mass: sums.mass as f32,
            volume: floats.iter().map(|float| float.volume).sum(),
            inertia: sums.inertia(),
            floats,
            pieces,
        })
    }

    /// The same mass, as the ball that fits in the shape's box.
    pub fn rounded(self) -> Self {
        let radius = self.bounds.half().min_element();
        let bounds = LocalBox::around(Vec3A::ZERO, Vec3A::splat(radius));
        let pieces = vec![Convex { is_ball: true, ..Convex::cuboid(bounds) }];
        Self { pieces, tree: BoxTree::default(), bounds, radius, thinnest: 2.0 * radius, ..self }
    }

    /// Whether it is one box or one ball.
    pub fn is_solid_lump(&self) -> bool {
        matches!(self.pieces[..], [Convex { slope: None, .. }])
    }

    pub fn is_ball(&self) -> bool {
        self.pieces[0].is_ball
    }

    /// The smallest box that holds the shape when it is turned by `axes`. It looks at every piece.
    pub fn tight_bounds(&self, axes: &Mat3A) -> LocalBox {
        let reach = |way: Vec3A| {
            let way = axes.mul_transpose_vec3a(way);
            self.pieces.iter().map(|piece| piece.support(way)).fold(f32::MIN, f32::max)
        };
        let [min, max] = [-1.0, 1.0].map(|sign| Vec3A::from(Vec3A::AXES.map(|way| reach(way * sign) * sign)));
        LocalBox { min, max }
    }

    /// The middle of each piece that is not a wedge.
    pub fn cores(&self) -> impl Iterator<Item = Vec3A> {
        self.pieces.iter().filter(|piece| piece.slope.is_none()).map(|piece| piece.centre)
    }

    /// How much memory it holds, in bytes.
    pub fn bytes(&self) -> usize {
        size_of_val(&*self.pieces) + size_of_val(&*self.floats)
    }

    #[cfg(test)]
    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    /// How far any piece is inside an obstacle, when the shape is turned by `axes`.
    pub fn depth_in(&self, axes: &Mat3A, obstacle: &Convex) -> f32 {
        let mut depth = 0.0_f32;
        self.pieces_near(axes, obstacle.bounds(), |piece| {
            depth = depth.max(-separation(&piece, obstacle, 0.0).gap)
        });
        depth
    }

    /// Calls `found` with each piece that may overlap a box, as it lies when the shape is turned by `axes`.
    #[inline]
    pub fn pieces_near(&self, axes: &Mat3A, bounds: LocalBox, mut found: impl FnMut(Convex)) {
        self.numbered_pieces_near(axes, bounds, |_, piece| found(piece));
    }

    /// Does the same, and also gives the number of each piece.
    #[inline]
    pub fn numbered_pieces_near(&self, axes: &Mat3A, bounds: LocalBox, mut found: impl FnMut(u32, Convex)) {
        let mut test = |number: u32| {
            let piece = self.pieces[number as usize].turned(axes);
            if piece.bounds().overlaps(bounds) {
                found(number, piece);
            }
        };
        match self.pieces.len() {
            1 => test(0),
            _ => self.tree.for_each(bounds.turned(&axes.transpose()), test),
        }
    }
}

/// A point in a piece, whose coordinates go from -1 to 1 between its faces, and the half-size of an eighth of the piece
/// at that point.
fn eighth_of(piece: &Convex, at: Vec3A) -> (Vec3A, Vec3A) {
    let [bottom, top] = [-1.0, 1.0].map(|end| piece.corner(at.with_y(end)));
    (
        piece.centre + bottom.midpoint(top) + (top - bottom) * (at.y / 2.0),
        piece.half.with_y((top.y - bottom.y) / 2.0) / 2.0,
    )
}
