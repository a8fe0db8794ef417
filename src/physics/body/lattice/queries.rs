//! What the game asks of a lattice between ticks: where its blocks are, what they overlap, and how they are stretched.

use glam::{DVec3, Mat3A, Vec3A};

use super::Lattice;
use super::cell_frame::{CellFrame, InvertedFrame};
use super::shape::LatticeCell;
use crate::math::Aabb;
use crate::physics::body::rigid::convex::Convex;
use crate::physics::local_box::LocalBox;
use crate::physics::narrow_phase::blocks::Obstacle;
use crate::physics::narrow_phase::rigid::separating_axis::separation;
use crate::physics::tuning::{GRAZE_DEPTH, SKIN_SLOP};
use crate::world::{Hull, Reader};

impl Lattice {
    /// Each cell, and how it lies relative to the body's position.
    pub fn frames(&self) -> impl Iterator<Item = (&LatticeCell, CellFrame)> {
        self.shape.cells.iter().map(|cell| (cell, CellFrame::of(&cell.corners, &self.points)))
    }

    pub fn frame_of(&self, cell: usize) -> CellFrame {
        CellFrame::of(&self.shape.cells[cell].corners, &self.points)
    }

    pub fn inverted(&self, cell: &LatticeCell, frame: CellFrame) -> InvertedFrame {
        frame.inverted(cell.half, &Mat3A::from_quat(self.orientation))
    }

    /// The distance from a place to the nearest of its points.
    pub fn distance_to(&self, place: DVec3) -> f32 {
        let place = (place - self.body.position).as_vec3a();
        self.points.iter().map(|point| point.distance(place)).fold(f32::MAX, f32::min)
    }

    /// The volume of its solid parts as they are squashed now.
    pub fn volume(&self) -> f32 {
        self.frames().map(|(cell, frame)| cell.volume * frame.swelling(cell.half)).sum()
    }

    /// The smallest box that holds its blocks. It takes longer to find.
    pub fn tight_bounds(&self) -> Aabb {
        let probes = self.frames().flat_map(|(cell, frame)| {
            self.shape.probes[cell.probes.clone()].iter().map(move |probe| frame.place_of(probe.at))
        });
        Aabb::enclosing(probes.map(|at| self.body.position + at.as_dvec3()))
    }

    /// A point that is deep in each cell, relative to the body's position.
    pub fn cores(&self) -> impl Iterator<Item = Vec3A> {
        self.frames().filter_map(|(cell, frame)| Some(frame.place_of(cell.core?)))
    }

    /// Calls `found` with a rigid likeness of each solid that may overlap a box. Both are relative to the body's position.
    /// The likeness lies just within the solid, and is truest at its top.
    pub fn pieces_near(&self, bounds: LocalBox, mut found: impl FnMut(Convex)) {
        let is_near = |cell: &&LatticeCell| {
            LocalBox::enclosing(cell.corners.map(|point| self.points[usize::from(point)])).overlaps(bounds)
        };
        for cell in self.shape.cells.iter().filter(is_near) {
            let frame = CellFrame::of(&cell.corners, &self.points);
            let axes = frame.rotation();
            let up = axes.row(1);
            let top = Vec3A::AXES[up.abs().max_position()] * up.signum();
            let stretch = Vec3A::from([0, 1, 2].map(|axis| frame.axes().col(axis).length())) / cell.half;
            for &piece in self.shape.solids[cell.solids.clone()].iter().map(|solid| &solid.piece) {
                let half = piece.half * if piece.slope.is_some() { Vec3A::ONE } else { stretch };
                let centre =
                    frame.place_of((piece.centre + top * piece.half) / cell.half) - axes * (top * half);
                let half = (half - SKIN_SLOP / 2.0).max(half / 2.0);
                found(Convex { centre, axes, half, ..piece });
            }
        }
    }

    /// Whether the body reaches into an obstacle by more than a resting contact does.
    pub fn overlaps(&self, obstacle: Obstacle) -> bool {
        let (obstacle, mut overlaps) = (obstacle.convex_round(self.body.position), false);
        if obstacle.bounds().overlaps(self.box_round_centre()) {
            self.pieces_near(obstacle.bounds(), |piece| {
                overlaps |= separation(&piece, &obstacle, 0.0).gap < -GRAZE_DEPTH;
            });
        }
        overlaps
    }

    /// If the body is in any block, this moves it to the nearest place where its whole box is in none.
    pub fn move_clear_of(&mut self, blocks: &mut Reader) {
        let bounds = self.tight_bounds();
        if blocks.parts_in(bounds, Hull::Toy).any(|part| self.overlaps(Obstacle::Part(part))) {
            self.body.position += blocks.way_out(bounds, Hull::Toy);
            self.body.calm_ticks = 0;
        }
    }

    /// The cell that is stretched most, the axis of that stretch, and how many times its length at rest it has.
    pub fn greatest_stretch(&self) -> Option<(usize, usize, f32)> {
        let stretches = self.frames().enumerate().flat_map(|(nth, (cell, frame))| {
            (0..3).map(move |axis| (nth, axis, frame.axes().col(axis).length() / cell.half[axis]))
        });
        stretches.max_by(|a, b| a.2.total_cmp(&b.2))
    }

    /// The points that a hand holds if it grabs the body at a place. They are a patch of a size that suits the body's.
    pub fn patch_near(&self, at: DVec3) -> Vec<u16> {
        /// A patch reaches this share of the body's width.
        const PATCH: f32 = 0.12;
        let at = (at - self.body.position).as_vec3a();
        let distance = |point: usize| self.points[point].distance(at);
        let nearest =
            (0..self.points.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let middle = self.shape.rest[nearest] + self.orientation.inverse() * (at - self.points[nearest]);
        let reach = distance(nearest) + (PATCH * self.shape.width).max(self.shape.cell_radius);
        (0..)
            .zip(&self.shape.rest)
            .filter(|(_, rest)| rest.distance(middle) <= reach)
            .map(|(nth, _)| nth)
            .collect()
    }
}
