//! The contacts that no plan covers: those of large and stray balls, of soft bodies and of the player.

use glam::{DVec3, Vec3A};

use super::blocks::{Feature, barbs_in, planes_round};
use super::contacts::{Contact, Contacts, Label};
use super::memory::ContactKey;
use super::shapes::{Plane, TINY, meet_sphere};
use super::soft::{Spot, Surface};
use super::tuning::{DT, FRICTION, MARGIN, SKIN_MARGIN};
use super::{Ball, Pusher, Soft};
use crate::world::Reader;

/// Marks the part of a contact's key as being on a triangle, not a point.
const ON_TRIANGLE: u32 = 1 << 31;
/// A skin is pushed no more steeply across the line between two bodies than this cosine allows. All the
/// contacts of a pair then part them the same way, so two skins cannot lock together.
const AGREES: f32 = 0.1;

/// Contacts among any nodes.
#[derive(Debug, Default)]
pub struct Mingle {
    /// Of balls with each other and the player.
    pub balls: Contacts<1>,
    /// Of a skin: at its points, on its triangles, and at its points with blocks.
    pub points: Contacts<1>,
    pub triangles: Contacts<3>,
    pub walls: Contacts<0>,
    /// Of the player with blocks. Nobody remembers these.
    pub player_walls: Contacts<0>,
    /// The player's contacts.
    pub felt: Vec<Felt>,
    planes: Vec<(Plane, Feature)>,
}

/// A contact of the player's, kept to see afterwards whether it closed.
#[derive(Clone, Copy, Debug)]
pub struct Felt {
    pub nodes: [u32; 3],
    pub weights: Vec3A,
    /// The normal points at the player.
    pub plane: Plane,
}

/// A soft body and its place in the solver.
#[derive(Clone, Copy)]
pub struct Skin<'a> {
    pub soft: &'a Soft,
    pub surface: &'a Surface,
    pub index: u32,
    pub first_node: u32,
}

impl Skin<'_> {
    fn margin(&self) -> f32 {
        SKIN_MARGIN + self.soft.quiver()
    }

    fn offset_to(&self, point: DVec3) -> Vec3A {
        (point - self.soft.body.position).as_vec3a()
    }

    /// The contact of a sphere with the skin's triangles.
    fn meet(&self, centre: Vec3A, radius: f32, velocity: Vec3A) -> Option<(Plane, Spot)> {
        let motion = (velocity - self.soft.body.velocity) * DT;
        let nearest = meet_sphere(centre, motion, self.soft.body.radius + radius, || Vec3A::Y);
        let within = nearest.gap + nearest.normal.dot(motion).min(0.0) < self.margin();
        within.then(|| self.surface.meet(self.soft, centre, radius, motion, self.margin()))?
    }

    /// A contact that this body remembers.
    fn contact<const N: usize>(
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

    fn nodes_at(&self, spot: Spot) -> [u32; 3] {
        spot.corners.map(|corner| self.first_node + u32::from(corner))
    }

    /// The hub's index, place and velocity, if there is one. It is a hard core that other things meet once
    /// they have pressed the skin in.
    fn hub(&self) -> Option<(u32, Vec3A, Vec3A)> {
        let index = self.soft.shape.skin_points;
        Some((index as u32, *self.soft.points.get(index)?, self.soft.velocities[index]))
    }

    /// Each point of the skin: its index, place and velocity.
    fn points(&self) -> impl Iterator<Item = (u32, Vec3A, Vec3A)> {
        let points = self.soft.points.iter().zip(&self.soft.velocities).take(self.soft.shape.skin_points);
        (0..).zip(points).map(|(index, (&point, &velocity))| (index, point, velocity))
    }
}

impl Mingle {
    pub fn reset(&mut self, nodes: usize) {
        self.points.batches.reset(nodes);
        self.triangles.batches.reset(nodes);
        self.walls.batches.reset(nodes);
        self.balls.batches.reset(nodes);
        self.player_walls.batches.reset(nodes);
        self.felt.clear();
    }

    /// The lower index comes first.
    pub fn ball_and_ball(&mut self, balls: &[Ball], a: u32, b: u32) {
        let (ours, theirs) = (&balls[a as usize], &balls[b as usize]);
        let (plane, impulse) = (ours.meet(theirs), ours.recall(theirs));
        let label = Label { owner: a, key: ContactKey::body(theirs.body.id, 0) };
        self.balls.add(Contact { a, b: [b], weights: [1.0], plane, friction: FRICTION, impulse, label });
    }

    pub fn skin_and_blocks(&mut self, skin: Skin, ground_node: u32, blocks: &mut Reader) {
        let Soft { body, points, velocities, .. } = skin.soft;
        let region =
            skin.soft.bounds().swept((body.velocity * DT).as_dvec3()).grown(skin.margin().into()).blocks();
        if !blocks.any_solid(region) {
            return;
        }
        for (index, (point, &velocity)) in (0..).zip(points.iter().zip(velocities)) {
            let (centre, radius) = (body.position + point.as_dvec3(), skin.soft.point_radius(index as usize));
            planes_round(blocks, centre, radius, velocity * DT, SKIN_MARGIN, &mut self.planes);
            for &(plane, feature) in &self.planes {
                let key = ContactKey::blocks(index << 16 | feature);
                self.walls.add(skin.contact(skin.first_node + index, [], [], plane, key));
            }
        }
        barbs_in(blocks, region, |barb| {
            if let Some((plane, spot)) = skin.meet(skin.offset_to(barb.position), 0.0, Vec3A::ZERO)
                && plane.normal.dot(barb.outward) < 0.0
            {
                let key = ContactKey::blocks(ON_TRIANGLE | barb.name);
                self.triangles.add(skin.contact(
                    ground_node,
                    skin.nodes_at(spot),
                    spot.weights.into(),
                    plane,
                    key,
                ));
            }
        });
    }

    /// A small ball meets the nearest triangle; a large one also meets each point that it covers.
    pub fn skin_and_ball(&mut self, skin: Skin, node: u32, Ball { body, .. }: &Ball) {
        let centre = skin.offset_to(body.position);
        let Some((plane, spot)) = skin.meet(centre, body.radius, body.velocity) else { return };
        let key = ContactKey::body(body.id, ON_TRIANGLE);
        self.triangles.add(skin.contact(node, skin.nodes_at(spot), spot.weights.into(), plane, key));
        if let Some((index, hub, velocity)) = skin.hub() {
            let (motion, radii) =
                ((body.velocity - velocity) * DT, body.radius + skin.soft.fabric.hub_radius);
            let touch = meet_sphere(centre - hub, motion, radii, || plane.normal);
            self.points.add(skin.contact(
                node,
                [skin.first_node + index],
                [1.0],
                touch,
                ContactKey::body(body.id, index),
            ));
        }
        if spot.inside {
            return;
        }
        let radii = body.radius + skin.soft.fabric.thickness;
        for (index, point, velocity) in skin.points() {
            let (offset, motion) = (centre - point, (body.velocity - velocity) * DT);
            if (offset + motion / 2.0).length() < radii + SKIN_MARGIN + motion.length() / 2.0 {
                let touch = meet_sphere(offset, motion, radii, || plane.normal);
                // The far side of the skin must not hold a ball in.
                if touch.normal.dot(skin.surface.normals[index as usize]) > 0.0 {
                    let key = ContactKey::body(body.id, index);
                    self.points.add(skin.contact(node, [skin.first_node + index], [1.0], touch, key));
                }
            }
        }
    }

    /// The points of one skin against the triangles of another.
    pub fn skin_on_skin(&mut self, ours: Skin, theirs: Skin) {
        let (body, other) = (&ours.soft.body, &theirs.soft.body);
        let offset = theirs.offset_to(body.position);
        let apart = if offset.length() > TINY { offset.normalize() } else { body.any_way_from(other) };
        if let (Some((a, hub, velocity)), Some((b, other_hub, other_velocity)), true) =
            (ours.hub(), theirs.hub(), ours.index < theirs.index)
        {
            let radii = ours.soft.fabric.hub_radius + theirs.soft.fabric.hub_radius;
            let touch =
                meet_sphere(offset + hub - other_hub, (velocity - other_velocity) * DT, radii, || apart);
            let key = ContactKey::body(other.id, a);
            self.points.add(ours.contact(ours.first_node + a, [theirs.first_node + b], [1.0], touch, key));
        }

        let thickness = ours.soft.fabric.thickness;
        let front = theirs.soft.points.iter().map(|point| point.dot(apart)).fold(0.0, f32::max)
            + theirs.soft.fabric.thickness
            + thickness
            + theirs.margin();
        for (index, point, velocity) in ours.points() {
            let centre = offset + point;
            let advance = ((velocity - other.velocity).dot(apart) * DT).min(0.0);
            if centre.dot(apart) + advance > front || ours.surface.normals[index as usize].dot(apart) > AGREES
            {
                continue;
            }
            let Some((mut plane, spot)) = theirs.meet(centre, thickness, velocity) else { continue };
            if plane.normal.dot(apart) < AGREES {
                if !spot.inside && (plane.gap > 0.0 || plane.normal.dot(apart) > -AGREES) {
                    continue;
                }
                plane = Plane { normal: apart, gap: -other.radius };
            }
            let key = ContactKey::body(other.id, index);
            let (a, b) = (ours.first_node + index, theirs.nodes_at(spot));
            self.triangles.add(ours.contact(a, b, spot.weights.into(), plane, key));
        }
    }

    pub fn player_and_ball(
        &mut self,
        player: &Pusher,
        player_node: u32,
        node: u32,
        Ball { body, .. }: &Ball,
    ) {
        let way_off = player.way_off(body.position);
        if let Some(plane) = player.meet(body.position, body.radius, body.velocity, MARGIN, way_off) {
            let key = ContactKey::player(0);
            let (impulse, label) = (body.memory.recall(key), Label { owner: node, key });
            let contact = self.feel(Contact {
                a: node,
                b: [player_node],
                weights: [1.0],
                plane,
                friction: 0.0,
                impulse,
                label,
            });
            self.balls.add(contact);
        }
    }

    pub fn player_and_skin(&mut self, player: &Pusher, player_node: u32, skin: Skin) {
        let position = skin.soft.body.position;
        let way_off = player.way_off(position);
        for (index, point, velocity) in skin.points().chain(skin.hub()) {
            let (centre, radius) = (position + point.as_dvec3(), skin.soft.point_radius(index as usize));
            if let Some(plane) = player.meet(centre, radius, velocity, SKIN_MARGIN, way_off)
                && plane.normal.dot(way_off) > -AGREES
            {
                let key = ContactKey::player(index);
                let contact =
                    self.feel(skin.contact(skin.first_node + index, [player_node], [1.0], plane, key));
                self.points.add(contact);
            }
        }
        for (index, (barb, outward)) in (0..).zip(player.barbs()) {
            if let Some((plane, spot)) = skin.meet(skin.offset_to(barb), 0.0, player.velocity)
                && plane.normal.dot(outward) < 0.0
                && plane.normal.dot(way_off) < AGREES
            {
                let (nodes, key) = (skin.nodes_at(spot), ContactKey::player(ON_TRIANGLE | index));
                let contact = skin.contact(player_node, nodes, spot.weights.into(), plane, key);
                self.triangles.add(Contact { friction: Pusher::friction(plane.normal), ..contact });
                self.felt.push(Felt { nodes, weights: spot.weights, plane });
            }
        }
    }

    pub fn player_and_blocks(&mut self, player: &Pusher, a: u32, blocks: &mut Reader) {
        for plane in player.walls(blocks) {
            let label = Label::default();
            self.player_walls.add(Contact {
                a,
                b: [],
                weights: [],
                plane,
                friction: 0.0,
                impulse: Vec3A::ZERO,
                label,
            });
        }
    }

    /// Notes a contact whose side `b` is the player, and gives it their friction.
    fn feel(&mut self, contact: Contact<1>) -> Contact<1> {
        let plane = Plane { normal: -contact.plane.normal, ..contact.plane };
        self.felt.push(Felt { nodes: [contact.a; 3], weights: Vec3A::X, plane });
        Contact { friction: Pusher::friction(plane.normal), ..contact }
    }
}
