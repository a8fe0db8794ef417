//! A lattice against a sphere, kinematic or not, and against a shell.

use glam::Vec3A;

use super::collider::LatticeCollider;
use super::findings::Meeting;
use super::probe::{PointProbe, RIM, face_number};
use super::surface::LatticeSpot;
use crate::physics::body::lattice::skin::CellSolid;
use crate::physics::local_box::LocalBox;
use crate::physics::narrow_phase::geometry::{ContactPlane, advance_to_contact};
use crate::physics::narrow_phase::rigid::sphere::PassingSphere;
use crate::physics::narrow_phase::shell_collider::{ON_TRIANGLE, ShellCollider};
use crate::physics::solver::contact::{ContactSide, NodeBlend};
use crate::physics::tuning::{DENT_FACES, DT, FLUSH_DISTANCE, FRICTION, PROBE_RADIUS, TANGLE_DEPTH};

/// The probes of a shell are inset by this share of its radius.
const SHELL_INSET: f32 = 0.3;

/// Makes the contacts of a sphere, whose motion is its own. `side` is given the normal of each, which points at it.
pub fn collide_sphere(
    meeting: &mut Meeting,
    ours: LatticeCollider,
    sphere: &PassingSphere,
    side: impl Fn(Vec3A) -> ContactSide,
) {
    let mut spots = Vec::new();
    ours.cells_near(LocalBox::at(sphere.centre).grown(sphere.radius), sphere.motion, |nth, cell| {
        for number in cell.solids.clone() {
            spots.extend(meet_solid(ours, nth, number, sphere));
        }
    });
    spots.sort_by(|a, b| a.1.plane.gap.total_cmp(&b.1.plane.gap));
    if ours.holds(sphere.centre) {
        // A sphere that has only just sunk past its middle is pushed back, unless more of the lattice is in the way.
        let is_way_out = |(place, spot): &(Vec3A, LatticeSpot)| {
            (-2.0 * sphere.radius..=-sphere.radius).contains(&spot.plane.gap)
                && !ours.holds(*place + spot.plane.normal * (sphere.radius / 2.0))
        };
        if !spots.first().is_some_and(is_way_out) {
            return meeting.tangle();
        }
    }
    let mut kept = 0;
    for nth in 0..spots.len() {
        let (place, spot) = spots[nth];
        // A spot on or behind the plane of a nearer one is on a seam, or is out of reach anyway.
        let hides_it =
            |(at, nearer): &(Vec3A, LatticeSpot)| nearer.plane.normal.dot(place - *at) < FLUSH_DISTANCE;
        if kept < DENT_FACES && !spots[..kept].iter().any(hides_it) {
            spots.swap(kept, nth);
            kept += 1;
            let (nodes, theirs) = (ours.nodes_of_spot(&spot), side(spot.plane.normal));
            meeting.add(spot.feature, nodes, theirs, spot.plane.flipped(), spot.friction);
        }
    }
}

/// Gives the place where a sphere meets one solid of a cell, and the contact there.
fn meet_solid(
    ours: LatticeCollider,
    nth: usize,
    number: usize,
    &PassingSphere { centre, radius, motion, margin }: &PassingSphere,
) -> Option<(Vec3A, LatticeSpot)> {
    let (cell, own) = (&ours.lattice.shape.cells[nth], &ours.surface.cells[nth]);
    let solid = &ours.lattice.shape.solids[number];
    let (plane, (at, place)) = advance_to_contact(motion - own.motion, margin, |advance| {
        let (spot, normal) = nearest_on(solid, own.map.coordinates_of(centre + advance) * cell.half)?;
        let (at, normal) = (spot / cell.half, (own.normals * normal).try_normalize()?);
        let place = own.map.frame.place_of(at);
        Some((ContactPlane { normal, gap: normal.dot(centre + advance - place) - radius }, (at, place)))
    })?;
    let friction = solid.piece.surface.material().friction;
    Some((place, LatticeSpot { cell: nth, at, plane, feature: number as u32, friction }))
}

/// The nearest place of a solid's open surface to a point, and the normal there. There is none if it is on a seam.
fn nearest_on(CellSolid { piece, open }: &CellSolid, point: Vec3A) -> Option<(Vec3A, Vec3A)> {
    let (distance, normal) = piece.distance_to(point);
    let is_open = |axis: usize| normal[axis] != 0.0 && open.has(face_number(axis, normal[axis]));
    (piece.slope.is_some() || (0..3).any(is_open)).then(|| (point - normal * distance, normal))
}

/// Each point of the shell meets the solids as a probe, and the lattice's probes meet the triangles.
pub fn collide_shell(meeting: &mut Meeting, ours: LatticeCollider, skin: ShellCollider) {
    let (shell, offset) = (skin.shell, ours.offset_to(skin.shell.body.position));
    let is_swallowed = |core: Vec3A| {
        let contact = skin.collide(core - offset, 0.0, shell.body.velocity);
        contact.is_some_and(|(plane, spot)| spot.inside && plane.gap < -TANGLE_DEPTH)
    };
    let is_smaller = ours.lattice.body.radius < shell.body.radius;
    if ours.holds(offset) || (is_smaller && is_swallowed(Vec3A::ZERO)) {
        return meeting.tangle();
    }

    let (inset, thickness) = (SHELL_INSET * shell.material.scale, shell.material.thickness);
    let points = shell.points.iter().zip(&shell.velocities).take(shell.shape.skin_point_count());
    for (point, (&at, &velocity)) in (0_u32..).zip(points) {
        let (outward, reach) = (at.normalize_or(Vec3A::Y) * inset, ours.lattice.margin() + thickness);
        let probe = PointProbe { at: offset + at, outward, motion: velocity * DT, inset, rim: RIM, reach };
        for spot in ours.meet(&probe, thickness, |_| true).0 {
            let (nodes, theirs) = (ours.nodes_of_spot(&spot), ContactSide::node(skin.nodes.node(point)));
            meeting.add(point << 3 | spot.feature, nodes, theirs, spot.plane.flipped(), spot.friction);
        }
    }

    let near = LocalBox::at(offset).grown(shell.body.radius + skin.margin());
    ours.cells_near(near, shell.body.velocity * DT, |nth, cell| {
        for (number, own) in ours.probes_of(cell) {
            let probe = ours.surface.cells[nth].probe(own, ours.lattice, 0.0);
            let radius = PROBE_RADIUS.min(probe.inset);
            let centre = probe.at - offset - probe.outward * (radius / probe.inset);
            if let Some((plane, spot)) = skin.collide(centre, radius, probe.motion / DT)
                && plane.normal.dot(probe.outward) < 0.0
            {
                let corners = spot.corners.map(|corner| skin.nodes.node(corner));
                let theirs = ContactSide::Nodes(NodeBlend::from_iter(
                    corners.into_iter().zip(spot.weights.to_array()),
                ));
                meeting.add(ON_TRIANGLE | number, ours.nodes_of_probe(cell, own), theirs, plane, FRICTION);
            }
        }
    });
}
