//! A lattice against the character's box. As on a rigid body, the player rides a lattice by matching its speed, so these
//! contacts have no friction.

use glam::Vec3A;

use super::collider::LatticeCollider;
use super::findings::{LatticeFindings, Meeting};
use super::pieces::{PieceCollider, PieceOwner};
use super::surface::LatticeSurface;
use crate::physics::body::character::CharacterProxy;
use crate::physics::body::lattice::Lattice;
use crate::physics::body::rigid::convex::Convex;
use crate::physics::local_box::LocalBox;
use crate::physics::narrow_phase::blocks::Obstacle;
use crate::physics::narrow_phase::geometry::ContactPlane;
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeIndex;
use crate::physics::tuning::{DT, PARTING_SPEED};

/// A lattice throws the player back if it is solid at all these depths under their feet, in metres.
const SPRINGY_DEPTHS: [f32; 3] = [0.5, 0.9, 1.3];
/// A lattice that is too light to bear the player slips out from underfoot once a cell has only this share of its volume.
const TRODDEN: f32 = 0.6;
/// It goes on slipping for as long as it is this deep in the character's box, in metres.
const IN_THE_BOX: f64 = 0.05;

pub fn collide(
    out: &mut LatticeFindings,
    ours: LatticeCollider,
    (character, node): (&CharacterProxy, NodeIndex),
    pieces: &mut PieceCollider,
) {
    let (known, key) = (out.touches.len(), ContactKey::character(0));
    let owner = PieceOwner::Character { node, velocity: character.velocity };
    let cuboid = Convex::cuboid(LocalBox::of(character.bounds, ours.lattice.body.position));
    pieces.add(ours, owner, (0, cuboid), 0.0);
    pieces.finish(
        &mut Meeting { out, lattice: ours.lattice, partner: None, key, velocity: None },
        ours,
        owner,
    );
    let mut is_trodden = false;
    for touch in &mut out.touches[known..] {
        touch.friction = 0.0;
        // Without friction they would slide off any slope, so one that they can stand on bears them straight up.
        let ContactPlane { normal, gap } = touch.plane;
        if CharacterProxy::is_underfoot(-normal) {
            touch.plane = ContactPlane { normal: Vec3A::NEG_Y, gap: gap / -normal.y };
            is_trodden |= ours.surface.flattest < TRODDEN;
        }
    }
    // Contacts would hook a part of it round the character's box, so it has none until it is clear.
    let is_in_box = || ours.lattice.overlaps(Obstacle::Box(character.bounds.grown(-IN_THE_BOX)));
    if ours.lattice.shape.mass < character.mass && (is_trodden || is_in_box()) {
        let away = -ours.offset_to(character.bounds.centre()).with_y(0.0);
        out.squeeze = away.normalize_or(Vec3A::X) * (PARTING_SPEED * DT);
        out.touches.truncate(known);
    }
}

/// The share of a landing speed that a lattice gives back to the character. A thin floor gives none.
pub fn bounce(ours: LatticeCollider, character: &CharacterProxy) -> f32 {
    let feet = ours.offset_to(character.bounds.centre().with_y(character.bounds.min.y)) + character.motion();
    let is_thick = SPRINGY_DEPTHS.into_iter().all(|depth| ours.holds(feet - Vec3A::Y * depth));
    if is_thick { ours.lattice.material.bounce } else { 0.0 }
}

/// The planes of a lattice whose time stands still. Their normals point at the character.
pub fn planes_of_paused(lattice: &Lattice, character: &CharacterProxy) -> impl Iterator<Item = ContactPlane> {
    let (mut still, mut surface, mut out) =
        (lattice.clone(), LatticeSurface::default(), LatticeFindings::default());
    still.stop();
    surface.update(&still);
    let ours = LatticeCollider { lattice: &still, surface: &surface, first_node: 0 };
    collide(&mut out, ours, (character, 0), &mut PieceCollider::default());
    out.touches.into_iter().map(|touch| touch.plane.flipped())
}
