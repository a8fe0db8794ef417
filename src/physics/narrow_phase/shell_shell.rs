//! A shell against another: the points of each meet the triangles of the other.
//!
//! The line between the two centres is a separating axis of sorts. It decides which points may touch, and which way
//! they may be pushed. Each shell collects such points from all its neighbours, and then finds their spots on its skin
//! eight at a time.

use fearless_simd::prelude::*;
use glam::Vec3A;

use super::ContactSink;
use super::geometry::{ContactPlane, collide_spheres};
use super::partners::PartnerCounts;
use super::shell_collider::{ON_TRIANGLE, ShellCollider};
use super::skin_surface::{SkinSpot, SkinSpots};
use crate::math::{squared, unit};
use crate::physics::simd::{LANES, WideVec3, widest};
use crate::physics::solver::contact::Contact;
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::tuning::{DT, LEAST_AGREEMENT, SKIN_MARGIN, TINY};

/// A point that moves past a skin by more than this share of the skin's radius in a tick is followed along its path.
const FAST_MOVE: f32 = 0.25;

/// The buffers in which the pairs of shells are collided.
#[derive(Default)]
pub struct ShellPairs {
    /// For each shell, the others whose points may touch its triangles.
    neighbours: Vec<Vec<ShellNeighbour>>,
    /// Those points, for one shell at a time.
    candidates: Vec<CandidatePoint>,
}

/// A shell whose points may touch the triangles of another, which is called its host.
#[derive(Clone, Copy)]
struct ShellNeighbour {
    shell: u32,
    /// Its position relative to the host.
    offset: Vec3A,
    /// The direction from the host to it.
    axis: Vec3A,
    /// Only its points that get this far from its centre towards the host may touch, in metres.
    threshold: f32,
}

/// A point of a [`ShellNeighbour`] that may touch the host.
#[derive(Clone, Copy)]
struct CandidatePoint {
    shell: u32,
    point: u32,
    /// Its position relative to the host.
    offset: Vec3A,
    /// The direction from the host to the point's own shell.
    axis: Vec3A,
}

impl ShellPairs {
    /// Each pair is two indices into `shells`.
    pub fn collide(&mut self, out: &mut ContactSink, shells: &[ShellCollider], pairs: &[[usize; 2]]) {
        self.neighbours.resize_with(shells.len(), Vec::new);
        widest!(simd => for &pair in pairs { self.test_axis(simd, out, shells, pair) });
        widest!(simd => for (host, neighbours) in shells.iter().zip(&mut self.neighbours) {
            self.candidates.clear();
            for neighbour in neighbours.drain(..) {
                neighbour.list_candidates(simd, shells, &out.partners, &mut self.candidates);
            }
            for eight in self.candidates.chunks(LANES) {
                collide_candidates(simd, out, host, eight, shells);
            }
        });
    }

    /// Makes each shell a neighbour of the other, unless the line between their centres separates them.
    #[inline(always)]
    fn test_axis<S: Simd>(
        &mut self,
        simd: S,
        out: &mut ContactSink,
        shells: &[ShellCollider],
        pair: [usize; 2],
    ) {
        let [first, second] = pair;
        let (a, b) = (&shells[first], &shells[second]);
        let (ours, theirs) = (&a.shell.body, &b.shell.body);
        let (offset, motion) = (b.offset_to(ours.position), (ours.velocity - theirs.velocity) * DT);
        let axis = if offset.length() > TINY { unit(offset) } else { ours.id.direction_from(theirs.id) };
        let thickness = a.shell.material.thickness + b.shell.material.thickness;
        let room = (offset.dot(axis) + motion.dot(axis).min(0.0)) - thickness - SKIN_MARGIN;
        let supports = [a.surface.swept_support(simd, -axis), b.surface.swept_support(simd, axis)];
        if supports[0] + supports[1] < room {
            return;
        }
        collide_hubs(out, [a, b], offset, axis);
        for (shell, host, side, support) in
            [(first, second, 1.0, supports[1]), (second, first, -1.0, supports[0])]
        {
            // Only the near half of a skin counts, however deep the two are in each other.
            let threshold = (room - support).max(-LEAST_AGREEMENT * shells[shell].shell.material.scale);
            let neighbour =
                ShellNeighbour { shell: shell as u32, offset: offset * side, axis: axis * side, threshold };
            self.neighbours[host].push(neighbour);
        }
    }
}

/// `offset` and `axis` lead from the second shell to the first.
#[inline(always)]
fn collide_hubs(out: &mut ContactSink, [a, b]: [&ShellCollider; 2], offset: Vec3A, axis: Vec3A) {
    let (Some(ours), Some(theirs)) = (a.hub(), b.hub()) else { return };
    let radii = a.shell.material.hub_radius + b.shell.material.hub_radius;
    let motion = (ours.velocity - theirs.velocity) * DT;
    let plane = collide_spheres(offset + ours.offset - theirs.offset, motion, radii, || axis);
    // The older shell keeps the impulse, so that it is found again whichever of the two comes first.
    let ([a, b], [ours, theirs], plane) = if a.shell.body.id < b.shell.body.id {
        ([a, b], [ours, theirs], plane)
    } else {
        ([b, a], [theirs, ours], plane.flipped())
    };
    let warm_start = a.warm_start(ContactKey::body(b.shell.body.id, ours.point));
    out.contacts.rigid.add(Contact::between(
        [a.nodes.node(ours.point), b.nodes.node(theirs.point)],
        plane,
        warm_start,
    ));
}

impl ShellNeighbour {
    /// Lists the points that may touch the host, and that have room for another contact.
    #[inline(always)]
    fn list_candidates<S: Simd>(
        self,
        simd: S,
        shells: &[ShellCollider],
        partners: &PartnerCounts,
        candidates: &mut Vec<CandidatePoint>,
    ) {
        let ShellCollider { shell, surface, nodes, .. } = &shells[self.shell as usize];
        let limit = shell.partner_limit();
        surface.points_beyond(
            simd,
            -self.axis,
            self.threshold,
            #[inline(always)]
            |point| {
                if partners.has_room(nodes.node(point as u32), limit) {
                    let offset = self.offset + shell.points[point];
                    candidates.push(CandidatePoint {
                        shell: self.shell,
                        point: point as u32,
                        offset,
                        axis: self.axis,
                    });
                }
            },
        );
    }
}

/// Makes the contacts of up to eight points with one host.
#[inline(always)]
fn collide_candidates<S: Simd>(
    simd: S,
    out: &mut ContactSink,
    host: &ShellCollider,
    candidates: &[CandidatePoint],
    shells: &[ShellCollider],
) {
    let (mut spots, material) = (SkinSpots::default(), &host.shell.material);
    let offsets = WideVec3::gather(simd, |lane| candidates[lane.min(candidates.len() - 1)].offset);
    host.surface.nearest_spots(simd, host.shell, offsets, &mut spots);

    for (lane, &CandidatePoint { shell, point, offset, axis }) in candidates.iter().enumerate() {
        let guest = &shells[shell as usize];
        let (radius, velocity) = (guest.shell.material.thickness, guest.shell.velocities[point as usize]);
        let mut spot = spots.get(lane);
        let gap = spots.distances.0[lane] - radius - material.thickness;
        let mut plane = ContactPlane { normal: spots.normals.get(lane), gap };
        let motion = (velocity - host.shell.velocities[usize::from(spot.corners[0])]) * DT;
        if motion.length_squared() > squared(FAST_MOVE * material.scale) {
            let Some(along_its_path) = host.collide(offset, radius, velocity) else { continue };
            (plane, spot) = along_its_path;
        } else if plane.gap + plane.normal.dot(motion).min(0.0) > SKIN_MARGIN {
            continue;
        }

        // A normal that does not part the two shells is dropped, or replaced by the axis if the point has got in.
        if plane.normal.dot(axis) < LEAST_AGREEMENT {
            if !spot.inside && (plane.gap > 0.0 || plane.normal.dot(axis) > -LEAST_AGREEMENT) {
                continue;
            }
            plane = ContactPlane { normal: axis, gap: -host.shell.body.radius };
        }

        let node = guest.nodes.node(point);
        out.partners.add(node);
        let mut add = |plane: ContactPlane, spot: SkinSpot, part: u32| {
            let warm_start = guest.warm_start(ContactKey::body(host.shell.body.id, part));
            out.contacts.skin_triangles.add(host.contact_at(node, spot, plane, warm_start));
        };
        // A bead makes a dent in a thin skin, as a sphere does.
        if radius > material.thickness && !host.shell.has_beads() {
            host.manifold(offset, radius, (plane, spot), |plane, spot| {
                add(plane, spot, ON_TRIANGLE | point << 20 | spot.face());
            });
        } else {
            add(plane, spot, point);
        }
    }
}
