//! The contacts that no plan covers: those of large and stray balls, of soft bodies and of the player.

use glam::Vec3A;

use super::blocks::Wall;
use super::contacts::{Contact, Contacts, Label};
use super::memory::ContactKey;
use super::shapes::Plane;
use super::site::Site;
use super::skin::{ON_TRIANGLE, Skin};
use super::tuning::{AGREES, FRICTION};
use super::{Ball, Pusher};
use crate::world::Reader;

/// Contacts among any nodes.
#[derive(Default)]
pub struct Mingle {
    /// Of balls and hubs with each other, and of balls with the player.
    pub balls: Contacts<1>,
    /// Of a skin: at its points, on its triangles, and at its points with blocks.
    pub points: Contacts<1>,
    pub triangles: Contacts<3>,
    pub walls: Contacts<0>,
    /// Of a hub with blocks.
    pub hub_walls: Contacts<0>,
    /// Of the player with blocks. Nobody remembers these.
    pub player_walls: Contacts<0>,
    /// The player's contacts.
    pub felt: Vec<Felt>,
    pub site: Site,
}

/// A contact of the player's, kept to see afterwards whether it closed.
#[derive(Clone, Copy, Debug)]
pub struct Felt {
    pub nodes: [u32; 3],
    pub weights: Vec3A,
    /// The normal points at the player.
    pub plane: Plane,
    pub bounce: f32,
}

impl Mingle {
    pub fn reset(&mut self, nodes: usize) {
        self.points.batches.reset(nodes);
        self.triangles.batches.reset(nodes);
        self.walls.batches.reset(nodes);
        self.balls.batches.reset(nodes);
        self.hub_walls.batches.reset(nodes);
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

    pub fn ball_and_belt(&mut self, a: u32, ball: &Ball, belt: u32, Wall { plane, feature, block }: Wall) {
        let (key, friction) = (ContactKey::blocks(feature), block.material().friction);
        let (impulse, label) = (ball.body.memory.recall(key), Label { owner: a, key });
        self.balls.add(Contact { a, b: [belt], weights: [1.0], plane, friction, impulse, label });
    }

    pub fn player_and_ball(&mut self, player: &Pusher, player_node: u32, node: u32, ball: &Ball) {
        let body = &ball.body;
        let way_off = player.way_off(body.position);
        if let Some(plane) = player.meet(ball.sweep(), way_off) {
            let key = ContactKey::player(0);
            let (impulse, label) = (body.memory.recall(key), Label { owner: node, key });
            let contact = self.feel(
                0.0,
                Contact { a: node, b: [player_node], weights: [1.0], plane, friction: 0.0, impulse, label },
            );
            self.balls.add(contact);
        }
    }

    pub fn player_and_skin(&mut self, player: &Pusher, player_node: u32, skin: Skin) {
        let (way_off, bounce) = (player.way_off(skin.soft.body.position), skin.soft.fabric.bounce);
        for index in 0..skin.soft.points.len() as u32 {
            if let Some(plane) = player.meet(skin.sweep(index), way_off)
                && plane.normal.dot(way_off) > -AGREES
            {
                let key = ContactKey::player(index);
                let contact =
                    self.feel(bounce, skin.contact(skin.roll.node(index), [player_node], [1.0], plane, key));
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
                self.felt.push(Felt { nodes, weights: spot.weights, plane, bounce });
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
    fn feel(&mut self, bounce: f32, contact: Contact<1>) -> Contact<1> {
        let plane = Plane { normal: -contact.plane.normal, ..contact.plane };
        self.felt.push(Felt { nodes: [contact.a; 3], weights: Vec3A::X, plane, bounce });
        Contact { friction: Pusher::friction(plane.normal), ..contact }
    }
}
