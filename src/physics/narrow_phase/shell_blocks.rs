//! A shell against the blocks. Each point meets the blocks as a small sphere does. Probes along the blocks' sharp edges
//! meet the triangles, so that an edge cannot poke in between the points.

use glam::Vec3A;

use super::block_cache::BlockCache;
use super::clearance::FreeBox;
use super::geometry::ContactPlane;
use super::shell_collider::ShellCollider;
use crate::math::BlockBox;
use crate::physics::solver::contact::{Contact, Contacts};
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeLayout;
use crate::physics::tuning::{
    BLOCK_CONTACTS_PER_POINT, DT, PROBE_RADIUS, SKIN_MARGIN, SNAG_STRETCH, SPARE_BLOCK_CONTACTS,
};
use crate::world::Reader;

/// The blocks that a shell may touch in this tick.
fn region_of(collider: ShellCollider) -> BlockBox {
    let motion = (collider.shell.body.velocity * DT).as_dvec3();
    collider.shell.bounds().swept(motion).grown(collider.margin().into()).blocks()
}

/// A contact with a belt needs a stand-in, which only the list of all contacts can have.
pub fn is_near_a_belt(collider: ShellCollider, blocks: &mut Reader) -> bool {
    blocks.holds(region_of(collider).grown(1), |block| block.material().is_belt)
}

pub fn collide_points(
    contacts: &mut Contacts,
    collider: ShellCollider,
    layout: &NodeLayout,
    cache: &mut BlockCache,
    blocks: &mut Reader,
) {
    let shell = collider.shell;
    let Some(free) = FreeBox::within(blocks, region_of(collider), shell.body.position) else { return };
    let mut room = 0..SPARE_BLOCK_CONTACTS + BLOCK_CONTACTS_PER_POINT * shell.points.len();
    for (point, (&at, &velocity)) in (0..).zip(shell.points.iter().zip(&shell.velocities)) {
        if free.holds(at, at + velocity * DT, shell.point_radius(point as usize) + SKIN_MARGIN) {
            continue;
        }
        let is_hub = point as usize == shell.shape.skin_point_count();
        cache.collide(blocks, &collider.sweep(point), |found| {
            if room.next().is_none() {
                return;
            }
            let node = collider.nodes.node(point);
            let warm_start = collider.warm_start(ContactKey::blocks(point << 16 | found.feature));
            if found.is_on_belt() {
                let belt = contacts.belt_node(found.belt_velocity(), layout);
                let with_belt = Contact::between([node, belt], found.plane, warm_start);
                contacts.skin_points.add(with_belt.with_friction(found.friction()));
            } else {
                let list = if is_hub { &mut contacts.hub_blocks } else { &mut contacts.skin_blocks };
                list.add(Contact::with_blocks(node, found.plane, found.friction(), warm_start));
            }
        });
    }
}

pub fn collide_edges(
    contacts: &mut Contacts,
    collider: ShellCollider,
    layout: &NodeLayout,
    cache: &mut BlockCache,
    blocks: &mut Reader,
) {
    let region = region_of(collider);
    if !blocks.any_solid(region) {
        return;
    }
    let mut room = 0..SPARE_BLOCK_CONTACTS + collider.shell.points.len() / 2;
    cache.edge_probes(blocks, region, |probe, name| {
        let at = collider.offset_to(probe.position);
        // A probe that holds an overstretched skin out from its body is a hook, and is left out.
        let is_hook = |plane: ContactPlane| {
            at.length() > SNAG_STRETCH * collider.shell.material.scale && plane.normal.dot(at) < 0.0
        };
        if !room.is_empty()
            && let Some((plane, spot)) = collider.collide(at, PROBE_RADIUS, Vec3A::ZERO)
            && plane.normal.dot(probe.outward) < 0.0
        {
            collider.manifold(at, PROBE_RADIUS, (plane, spot), |plane, spot| {
                if !is_hook(plane) && room.next().is_some() {
                    let warm_start = collider.warm_start(ContactKey::edge_probe(name, spot.face()));
                    contacts.skin_triangles.add(collider.contact_at(
                        layout.ground(),
                        spot,
                        plane,
                        warm_start,
                    ));
                }
            });
        }
    });
}
