//! A rigid body against a sphere.

use glam::Vec3A;

use super::clipping::ContactPoint;
use super::collider::RigidCollider;
use crate::physics::body::Body;
use crate::physics::body::rigid::convex::Convex;
use crate::physics::local_box::LocalBox;
use crate::physics::narrow_phase::geometry::{ContactPlane, advance_to_contact};
use crate::physics::solver::manifold::Manifold;
use crate::physics::tuning::{DT, FLUSH_DISTANCE, MANIFOLDS_IN_A_PAIR};

/// A sphere on its way past a rigid body. Its centre and its motion are relative to the body's.
pub struct PassingSphere {
    pub centre: Vec3A,
    pub radius: f32,
    pub motion: Vec3A,
    pub margin: f32,
}

/// Where a sphere may touch one piece of a rigid body.
#[derive(Clone, Copy)]
pub struct PieceTouch {
    /// The normal points at the sphere.
    pub plane: ContactPlane,
    /// The spot on the piece, from the body's centre of mass.
    pub spot: Vec3A,
    pub friction: f32,
}

/// Adds a manifold of one point for each piece that the sphere may touch.
pub fn collide(
    rigid: &RigidCollider,
    sphere: &Body,
    touches: &mut Vec<PieceTouch>,
    manifolds: &mut Vec<Manifold>,
) {
    let (centre, encounter) =
        ((sphere.position - rigid.position).as_vec3a(), rigid.meeting(sphere.velocity * DT));
    PassingSphere { centre, radius: sphere.radius, motion: -encounter.motion, margin: encounter.margin }
        .find_touches(rigid, touches);
    if let Some(touch) = touches.first_mut().filter(|touch| touch.plane.gap < -sphere.radius) {
        (touch.plane.normal, touch.friction) = (touch.way_out(), 0.0);
    }
    manifolds.extend(touches.iter().map(
        |&PieceTouch { plane: ContactPlane { normal, gap }, spot, friction }| {
            let (frame, point) = (Manifold::frame_round(-normal), ContactPoint { at: Vec3A::ZERO, gap });
            // The node of a sphere has its spin times its radius, so its arm is of unit length.
            Manifold { arms: [spot, -normal], ..Manifold::new(&frame, &[point], friction) }
        },
    ));
}

impl PieceTouch {
    /// The way out for a centre that is inside the piece. The shortest way may be down into the ground, if a heavy body
    /// has crushed it, so from the underside it is squeezed out sideways.
    pub fn way_out(&self) -> Vec3A {
        if self.plane.normal.y < -0.5 {
            self.spot.with_y(0.0).normalize_or(Vec3A::X)
        } else {
            self.plane.normal
        }
    }
}

impl PassingSphere {
    /// Fills a list with the sphere's touches, from the nearest.
    pub fn find_touches(&self, rigid: &RigidCollider, touches: &mut Vec<PieceTouch>) {
        let path = LocalBox::around(self.centre, Vec3A::splat(self.radius + self.margin)).swept(self.motion);
        touches.clear();
        rigid.shape.pieces_near(&rigid.axes, path, |piece| touches.extend(self.touch(&piece)));
        touches.sort_by(|a, b| a.plane.gap.total_cmp(&b.plane.gap));
        let mut kept = 0;
        for nth in 0..touches.len() {
            // A spot on or behind the plane of a nearer one is on a seam, or is out of reach anyway.
            let hides_it = |nearer: &PieceTouch| {
                nearer.plane.normal.dot(touches[nth].spot - nearer.spot) < FLUSH_DISTANCE
            };
            if kept < MANIFOLDS_IN_A_PAIR && !touches[..kept].iter().any(hides_it) {
                touches.swap(kept, nth);
                kept += 1;
            }
        }
        touches.truncate(kept);
    }

    fn touch(&self, piece: &Convex) -> Option<PieceTouch> {
        let (plane, spot) = advance_to_contact(self.motion, self.margin, |advance| {
            let (distance, normal) = piece.distance_to(self.centre + advance);
            Some((
                ContactPlane { normal, gap: distance - self.radius },
                self.centre + advance - normal * distance,
            ))
        })?;
        Some(PieceTouch { plane, spot, friction: piece.surface.material().friction })
    }
}
