//! A soft body as its contacts see it, and its contacts with blocks and balls.

use glam::{DVec3, Vec3A};

use super::blocks::{Clearing, Sweep};
use super::contacts::{Contact, Label};
use super::memory::ContactKey;
use super::mingle::Mingle;
use super::node::Tail;
use super::shapes::{Plane, meet_sphere};
use super::soft::{Roll, Spot, Surface};
use super::tuning::{AGREES, DT, FRICTION, MARGIN, SKIN_MARGIN, SNAG};
use super::{Body, Soft};
use crate::world::Reader;

/// Marks the part of a contact's key as being on a triangle, not a point.
pub const ON_TRIANGLE: u32 = 1 << 31;

/// A barb is a ball of this radius, so that it also meets the faces beside the nearest, m.
const BARB_RADIUS: f32 = 0.03;

/// A soft body and its place in the solver.
#[derive(Clone, Copy)]
pub struct Skin<'a> {
    pub soft: &'a Soft,
    pub surface: &'a Surface,
    pub index: u32,
    pub roll: Roll,
}

impl Skin<'_> {
    pub fn margin(&self) -> f32 {
        SKIN_MARGIN + self.soft.quiver()
    }

    #[inline]
    pub fn offset_to(&self, point: DVec3) -> Vec3A {
        (point - self.soft.body.position).as_vec3a()
    }

    /// The contact of a sphere with the skin's triangles.
    pub fn meet(&self, centre: Vec3A, radius: f32, velocity: Vec3A) -> Option<(Plane, Spot)> {
        let motion = (velocity - self.soft.body.velocity) * DT;
        let nearest = meet_sphere(centre, motion, self.soft.body.radius + radius, || Vec3A::Y);
        let within = nearest.gap + nearest.normal.dot(motion).min(0.0) < self.margin();
        within.then(|| self.surface.meet(self.soft, centre, radius, motion, self.margin()))?
    }

    /// Reports a sphere's nearest contact, and those with the other faces of the dent that it lies in. With just
    /// the nearest it would rattle from face to face.
    pub fn cradle(
        &self,
        centre: Vec3A,
        radius: f32,
        (plane, nearest): (Plane, Spot),
        mut found: impl FnMut(Plane, Spot),
    ) {
        let sinking = self.soft.sinking(radius);
        let plane = Plane { gap: plane.gap + sinking, ..plane };
        found(plane, nearest);
        // A sphere that rests on points is seldom near a face at all.
        let margin = if sinking > 0.0 { MARGIN / 2.0 } else { self.margin() };
        if !nearest.inside && plane.gap < margin {
            self.surface.faces_under(self.soft, centre, radius - sinking, 2.0 * margin, |plane, spot| {
                if spot.face() != nearest.face() {
                    found(plane, spot);
                }
            });
        }
    }

    /// A contact that this body remembers.
    #[inline(always)]
    pub fn contact<const N: usize>(
        &self,
        a: u32,
        b: [u32; N],
        weights: [f32; N],
        plane: Plane,
        key: ContactKey,
    ) -> Contact<N> {
        let impulse = self.soft.body.memory.recall_sorted(key);
        Contact { a, b, weights, plane, friction: FRICTION, impulse, label: Label { owner: self.index, key } }
    }

    /// The same, of a node with a place on the skin.
    pub fn contact_at(&self, a: u32, spot: Spot, plane: Plane, key: ContactKey) -> Contact<3> {
        self.contact(a, self.nodes_at(spot), spot.weights.into(), plane, key)
    }

    #[inline(always)]
    pub fn nodes_at(&self, Spot { corners: [a, b, c], .. }: Spot) -> [u32; 3] {
        [self.roll.node(a), self.roll.node(b), self.roll.node(c)]
    }

    /// The hub's index, place and velocity, if there is one. It is a hard core that other things meet once
    /// they have pressed the skin in.
    pub fn hub(&self) -> Option<(u32, Vec3A, Vec3A)> {
        let index = self.soft.shape.skin_points();
        Some((index as u32, *self.soft.points.get(index)?, self.soft.velocities[index]))
    }

    /// The move of one of its points.
    #[inline(always)]
    pub fn sweep(&self, index: u32) -> Sweep {
        let (Soft { body, points, velocities, .. }, index) = (self.soft, index as usize);
        Sweep {
            centre: body.position + points[index].as_dvec3(),
            radius: self.soft.point_radius(index),
            motion: velocities[index] * DT,
            margin: SKIN_MARGIN,
        }
    }
}

impl Mingle {
    pub fn skin_and_blocks(&mut self, skin: Skin, tail: Tail, blocks: &mut Reader) {
        let motion = (skin.soft.body.velocity * DT).as_dvec3();
        let region = skin.soft.bounds().swept(motion).grown(skin.margin().into()).blocks();
        let Some(clearing) = Clearing::within(blocks, region, skin.soft.body.position) else { return };
        let Soft { points, velocities, .. } = skin.soft;
        let near = (0..).zip(points.iter().zip(velocities)).filter(|&(index, (&at, &velocity))| {
            !clearing.holds(at, at + velocity * DT, skin.soft.point_radius(index as usize) + SKIN_MARGIN)
        });
        for (index, _) in near {
            let walls = if index as usize == skin.soft.shape.skin_points() {
                &mut self.hub_walls
            } else {
                &mut self.walls
            };
            self.site.walls(blocks, &skin.sweep(index), |wall| {
                let (node, key) = (skin.roll.node(index), ContactKey::blocks(index << 16 | wall.feature));
                let friction = wall.block.material().friction;
                match wall.belt() {
                    None => walls.add(Contact { friction, ..skin.contact(node, [], [], wall.plane, key) }),
                    Some(belt) => self.points.add(Contact {
                        friction,
                        ..skin.contact(node, [tail.belt(belt)], [1.0], wall.plane, key)
                    }),
                }
            });
        }
        self.site.barbs(blocks, region, |barb| {
            let at = skin.offset_to(barb.position);
            // A barb that pulled the skin out from the body would be a hook.
            let is_hook =
                |plane: Plane| at.length() > SNAG * skin.soft.fabric.scale && plane.normal.dot(at) < 0.0;
            if let Some((plane, spot)) = skin.meet(at, BARB_RADIUS, Vec3A::ZERO)
                && plane.normal.dot(barb.outward) < 0.0
            {
                skin.cradle(at, BARB_RADIUS, (plane, spot), |plane, spot| {
                    let key = ContactKey::barb(barb.name, spot.face());
                    if !is_hook(plane) {
                        self.triangles.add(skin.contact_at(tail.ground(), spot, plane, key));
                    }
                });
            }
        });
    }

    /// A ball meets the nearest triangle, the others of a dent that it lies in, and each point that it covers.
    pub fn skin_and_ball(&mut self, skin: Skin, node: u32, body: &Body) {
        let (centre, Soft { points, velocities, fabric, .. }) = (skin.offset_to(body.position), skin.soft);
        let Some((plane, spot)) = skin.meet(centre, body.radius, body.velocity) else { return };
        let key = |part: u32| ContactKey::body(body.id, part);
        skin.cradle(centre, body.radius, (plane, spot), |plane, spot| {
            self.triangles.add(skin.contact_at(node, spot, plane, key(ON_TRIANGLE | spot.face())));
        });
        if let Some((index, hub, velocity)) = skin.hub() {
            let motion = (body.velocity - velocity) * DT;
            let touch = meet_sphere(centre - hub, motion, body.radius + fabric.hub_radius, || plane.normal);
            self.balls.add(skin.contact(node, [skin.roll.node(index)], [1.0], touch, key(index)));
        }
        if spot.inside {
            return;
        }
        let (radii, motion) =
            (body.radius + fabric.thickness, (body.velocity - skin.soft.body.velocity) * DT);
        skin.surface.points_near(centre, motion, radii + SKIN_MARGIN, |index| {
            let touch =
                meet_sphere(centre - points[index], (body.velocity - velocities[index]) * DT, radii, || {
                    plane.normal
                });
            // The far side of the skin must not hold a ball in.
            if touch.normal.dot(centre.normalize_or(plane.normal)) > -AGREES {
                self.points.add(skin.contact(
                    node,
                    [skin.roll.node(index as u32)],
                    [1.0],
                    touch,
                    key(index as u32),
                ));
            }
        });
    }
}
