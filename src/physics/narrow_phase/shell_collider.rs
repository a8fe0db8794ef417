//! A shell as the narrow phase sees it: its state, its skin laid out for searching, and its nodes.

use glam::{DVec3, Vec3A};

use super::blocks::SphereSweep;
use super::geometry::{ContactPlane, collide_spheres};
use super::skin_surface::{SkinSpot, SkinSurface};
use crate::physics::body::BodyKind;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::body::shell::Shell;
use crate::physics::solver::contact::{CachedImpulse, Contact, ImpulseOwner};
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::{NodeIndex, NodeLayout, ShellNodes};
use crate::physics::tuning::{DENT_FACES, DT, FRICTION, SKIN_MARGIN, SPECULATIVE_MARGIN};

/// This bit in the part of a [`ContactKey`] says that the contact is on a triangle, and not at a point.
pub const ON_TRIANGLE: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub struct ShellCollider<'a> {
    pub shell: &'a Shell,
    pub surface: &'a SkinSurface,
    pub index: BodyIndex,
    pub nodes: ShellNodes,
}

/// The hard core of a plush. Other things meet it once they have pressed the skin in.
pub struct Hub {
    /// Its index among the shell's points.
    pub point: u32,
    /// Its position, relative to the shell's.
    pub offset: Vec3A,
    pub velocity: Vec3A,
}

impl<'a> ShellCollider<'a> {
    /// Makes one for each shell of a set.
    pub fn all(bodies: &'a BodySet, surfaces: &'a [SkinSurface], layout: &NodeLayout) -> Vec<Self> {
        let collider = |(nth, (shell, surface))| Self {
            shell,
            surface,
            index: bodies.index_of(BodyKind::Shell, nth as u32),
            nodes: layout.shell(nth),
        };
        bodies.shells.iter().zip(surfaces).enumerate().map(collider).collect()
    }

    /// The speculative margin of the skin's triangles, which is wider the more the skin wobbles.
    pub fn margin(&self) -> f32 {
        SKIN_MARGIN + self.shell.wobble_distance()
    }

    #[inline]
    pub fn offset_to(&self, point: DVec3) -> Vec3A {
        (point - self.shell.body.position).as_vec3a()
    }

    /// The contact of a sphere with the nearest triangle. Its centre is relative to the shell, and its velocity is not.
    pub fn collide(&self, centre: Vec3A, radius: f32, velocity: Vec3A) -> Option<(ContactPlane, SkinSpot)> {
        let motion = (velocity - self.shell.body.velocity) * DT;
        let outermost = collide_spheres(centre, motion, self.shell.body.radius + radius, || Vec3A::Y);
        let comes_near = outermost.gap + outermost.normal.dot(motion).min(0.0) < self.margin();
        comes_near.then(|| self.surface.collide(self.shell, centre, radius, motion, self.margin()))?
    }

    /// Reports the contact manifold of a sphere: its nearest contact, and those with the other faces of the dent that
    /// it lies in. With only the nearest, it would rattle from face to face.
    pub fn manifold(
        &self,
        centre: Vec3A,
        radius: f32,
        (plane, nearest): (ContactPlane, SkinSpot),
        mut found: impl FnMut(ContactPlane, SkinSpot),
    ) {
        let dip = self.shell.dip_allowance(radius);
        let plane = ContactPlane { gap: plane.gap + dip, ..plane };
        found(plane, nearest);
        // A sphere that rests on the points is seldom near a face at all, so a narrow margin is enough for it.
        let margin = if dip > 0.0 { SPECULATIVE_MARGIN / 2.0 } else { self.margin() };
        if !nearest.inside && plane.gap < margin {
            let mut room = 0..DENT_FACES;
            self.surface.faces_under(self.shell, centre, radius - dip, 2.0 * margin, |plane, spot| {
                if spot.face() != nearest.face() && room.next().is_some() {
                    found(plane, spot);
                }
            });
        }
    }

    /// The warm start of a contact whose impulse this shell keeps.
    #[inline(always)]
    pub fn warm_start(&self, key: ContactKey) -> CachedImpulse {
        let impulse = self.shell.body.impulses.get_sorted(key);
        CachedImpulse { impulse, owner: ImpulseOwner { body: self.index, key } }
    }

    /// The contact of a node with a spot on this shell's skin.
    #[inline(always)]
    pub fn contact_at(
        &self,
        a: NodeIndex,
        spot: SkinSpot,
        plane: ContactPlane,
        warm_start: CachedImpulse,
    ) -> Contact<3> {
        let [first, second, third] = spot.corners;
        let b = [self.nodes.node(first), self.nodes.node(second), self.nodes.node(third)];
        Contact { a, b, weights: spot.weights.into(), plane, friction: FRICTION, warm_start }
    }

    pub fn hub(&self) -> Option<Hub> {
        let point = self.shell.shape.skin_point_count();
        Some(Hub {
            point: point as u32,
            offset: *self.shell.points.get(point)?,
            velocity: self.shell.velocities[point],
        })
    }

    /// The path of one of the shell's points in this tick.
    #[inline(always)]
    pub fn sweep(&self, point: u32) -> SphereSweep {
        let (Shell { body, points, velocities, .. }, point) = (self.shell, point as usize);
        SphereSweep {
            centre: body.position + points[point].as_dvec3(),
            radius: self.shell.point_radius(point),
            motion: velocities[point] * DT,
            margin: SKIN_MARGIN,
        }
    }
}
