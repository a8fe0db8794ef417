//! Parts shells that are inside each other, as those are that were spawned on one spot or enlarged in a pile.
//!
//! Contacts push single points. Given such a pair, they would draw out spikes, or wind up the springs of a whole
//! heap until it burst. So the two are slid apart as wholes, with no gain in speed, and only then do their skins
//! meet.

use glam::Vec3A;
use rayon::prelude::*;

use super::skin_surface::SkinSurface;
use crate::physics::body::shell::Shell;
use crate::physics::simd::widest;
use crate::physics::solver::layout::{NodeIndex, NodeLayout};
use crate::physics::tuning::{
    DT, PARTING_SPEED, SHELL_REGION, SKIN_MARGIN, TANGLE_DEPTH, TANGLES_IN_A_HEAP, TINY,
};

/// Bodies slide upwards at this share of the speed, so that a heap spreads out where it has room to.
const CLIMB: f32 = 0.25;
/// A body of under this share of another's radius is buried in it as soon as they are tangled.
const MUCH_SMALLER: f32 = 0.5;

#[derive(Default)]
pub struct Depenetration {
    clear_pairs: Vec<[usize; 2]>,
    tangles: Vec<Tangle>,
    /// How many others each shell is tangled with.
    counts: Vec<usize>,
    /// How far each shell is to slide in this tick. It is empty if none is.
    slides: Vec<Vec3A>,
}

/// Two shells that reach into each other.
struct Tangle {
    /// The upper shell comes first.
    pair: [usize; 2],
    /// The direction from the lower shell to the upper.
    axis: Vec3A,
    /// How far they overlap along that axis, in metres.
    depth: f32,
    /// Whether it is too deep for their skins to undo.
    is_buried: bool,
}

impl Depenetration {
    /// Sorts pairs of shells into the tangled and the clear, and stops the tangled ones from going any deeper.
    pub fn sort(&mut self, shells: &mut [Shell], surfaces: &[SkinSurface], pairs: &[[usize; 2]]) {
        self.clear_pairs.clear();
        self.counts.clear();
        self.counts.resize(shells.len(), 0);
        self.slides.clear();
        let tangles: Vec<Option<Tangle>> = pairs
            .par_iter()
            .with_min_len(SHELL_REGION)
            .map(|&pair| Tangle::between(shells, surfaces, pair))
            .collect();
        for (&pair, tangle) in pairs.iter().zip(tangles) {
            match tangle {
                Some(tangle) => {
                    pair.into_iter().for_each(|body| self.counts[body] += 1);
                    self.tangles.push(tangle);
                }
                None => self.clear_pairs.push(pair),
            }
        }
        // They are parted from the bottom up, so that a heap stands on the ground after one pass.
        let height = |tangle: &Tangle| shells[tangle.pair[1]].body.position.y;
        self.tangles.sort_by(|a, b| height(a).total_cmp(&height(b)));
        for tangle in self.tangles.drain(..) {
            // Skins deal with a few shallow tangles, and can squash to make room where sliding cannot.
            if tangle.is_buried || tangle.pair.iter().any(|&body| self.counts[body] >= TANGLES_IN_A_HEAP) {
                self.slides.resize(shells.len(), Vec3A::ZERO);
                tangle.part(shells, &mut self.slides);
            } else {
                self.clear_pairs.push(tangle.pair);
            }
        }
    }

    /// The shift of each node of the tangled shells. It is within the margin of their contacts, so blocks still
    /// have the last word.
    pub fn shifts(&self, shells: &[Shell], layout: &NodeLayout) -> impl Iterator<Item = (NodeIndex, Vec3A)> {
        shells.iter().zip(&self.slides).enumerate().flat_map(|(nth, (shell, slide))| {
            let (nodes, shift) = (layout.shell(nth), slide.clamp_length_max(SKIN_MARGIN));
            (0..shell.points.len() as u32).map(move |point| (nodes.node(point), shift))
        })
    }

    /// The pairs whose skins are to meet in this tick.
    pub fn clear_pairs(&self) -> &[[usize; 2]] {
        &self.clear_pairs
    }
}

impl Tangle {
    fn between(shells: &[Shell], surfaces: &[SkinSurface], [first, second]: [usize; 2]) -> Option<Self> {
        let [small, large] = if shells[first].material.scale <= shells[second].material.scale {
            [first, second]
        } else {
            [second, first]
        };
        let (a, b) = (&shells[small], &shells[large]);
        let offset = (a.body.position - b.body.position).as_vec3a();
        let (distance, thickness) = (offset.length(), a.material.thickness + b.material.thickness);
        // Skins that meet only where they bulge beyond their rest poses are left to their contacts.
        if distance > a.material.scale + b.material.scale + thickness - TANGLE_DEPTH {
            return None;
        }
        let axis = if distance > TINY { offset / distance } else { a.body.id.direction_from(b.body.id) };
        let supports =
            widest!(simd => [surfaces[small].support(simd, -axis), surfaces[large].support(simd, axis)]);
        let overlap = supports[0] + supports[1] + thickness - distance;
        if overlap < TANGLE_DEPTH {
            return None;
        }
        let contact_with_large = |at, radius| surfaces[large].collide(b, at, radius, Vec3A::ZERO, 0.0);
        let is_swallowed =
            distance < supports[1] && contact_with_large(offset, 0.0).is_some_and(|(_, spot)| spot.inside);
        if !is_swallowed {
            // The smaller may only be lying in a dent.
            let foremost = a.points.iter().copied().min_by(|p, q| p.dot(axis).total_cmp(&q.dot(axis)))?;
            contact_with_large(offset + foremost, a.material.thickness)
                .filter(|(plane, _)| plane.gap < -TANGLE_DEPTH)?;
        }
        let (pair, axis) = if axis.y < 0.0 { ([large, small], -axis) } else { ([small, large], axis) };
        let is_buried = is_swallowed || a.material.scale < MUCH_SMALLER * b.material.scale;
        Some(Self { pair, axis, depth: overlap, is_buried })
    }

    /// Stops the two from closing, and slides them apart. They share the level part of that by their masses. The
    /// upper takes all of the rest, as the ground is usually in the way of the lower.
    fn part(&self, shells: &mut [Shell], slides: &mut [Vec3A]) {
        let Self { pair: [upper, lower], axis, depth, .. } = *self;
        let closing = (shells[lower].body.velocity - shells[upper].body.velocity).dot(axis).max(0.0);
        let share = 1.0 / (1.0 + shells[lower].material.mass / shells[upper].material.mass);
        let level = axis.with_y(0.0);
        for (body, share, rise) in [(upper, 1.0 - share, axis - level), (lower, -share, Vec3A::ZERO)] {
            slides[body] +=
                (level.normalize_or_zero() * share + rise * CLIMB) * depth.min(PARTING_SPEED * DT);
            shells[body].add_velocity((level * share + rise) * closing);
        }
    }
}
