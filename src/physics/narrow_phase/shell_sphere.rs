//! A shell against a sphere, kinematic or not. The sphere meets the nearest triangle, the other triangles of the dent
//! that it lies in, the hub, and each point that it covers.

use glam::Vec3A;

use super::ContactSink;
use super::geometry::collide_spheres;
use super::shell_collider::{ON_TRIANGLE, ShellCollider};
use crate::physics::body::Body;
use crate::physics::solver::contact::Contact;
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeIndex;
use crate::physics::tuning::{
    DT, LEAST_AGREEMENT, PARTING_SPEED, SHELLS_ROUND_A_SPHERE, SKIN_MARGIN, TANGLE_DEPTH,
};

/// A sphere inside a skin that is going deeper faster than this has been shot in, and a contact stops it. The unit is m/s.
const DIVING_SPEED: f32 = 10.0;

pub fn collide(out: &mut ContactSink, collider: ShellCollider, node: NodeIndex, sphere: &Body) {
    if !out.partners.has_room(node, SHELLS_ROUND_A_SPHERE) {
        return;
    }
    let (shell, centre) = (collider.shell, collider.offset_to(sphere.position));
    let Some((plane, spot)) = collider.collide(centre, sphere.radius, sphere.velocity) else { return };
    if spot.inside {
        out.partners.add(node);
    }

    // A contact would draw the skin in to a sphere that is deep inside, so only the sphere is moved.
    let diving_speed = (shell.body.velocity - sphere.velocity).dot(plane.normal);
    if spot.inside && plane.gap < -sphere.radius - TANGLE_DEPTH && diving_speed < DIVING_SPEED {
        if out.partners.is_movable(node) {
            out.contacts.shifts.push((node, plane.normal * (PARTING_SPEED * DT)));
        }
        return;
    }

    let warm_start = |part: u32| collider.warm_start(ContactKey::body(sphere.id, part));
    collider.manifold(centre, sphere.radius, (plane, spot), |plane, spot| {
        let contact = collider.contact_at(node, spot, plane, warm_start(ON_TRIANGLE | spot.face()));
        out.contacts.skin_triangles.add(contact);
    });
    if let Some(hub) = collider.hub() {
        let (motion, radii) =
            ((sphere.velocity - hub.velocity) * DT, sphere.radius + shell.material.hub_radius);
        let touch = collide_spheres(centre - hub.offset, motion, radii, || plane.normal);
        out.contacts.rigid.add(Contact::between(
            [node, collider.nodes.node(hub.point)],
            touch,
            warm_start(hub.point),
        ));
    }
    if !spot.inside {
        collide_points(out, collider, node, sphere, plane.normal);
    }
}

/// `normal` is that of the sphere's nearest contact, for where no other direction is defined.
fn collide_points(
    out: &mut ContactSink,
    collider: ShellCollider,
    node: NodeIndex,
    sphere: &Body,
    normal: Vec3A,
) {
    let (shell, centre) = (collider.shell, collider.offset_to(sphere.position));
    let (radii, motion) =
        (sphere.radius + shell.material.thickness, (sphere.velocity - shell.body.velocity) * DT);
    collider.surface.points_near(centre, motion, radii + SKIN_MARGIN, |point| {
        let point_node = collider.nodes.node(point as u32);
        if !out.partners.has_room(point_node, shell.partner_limit()) {
            return;
        }
        let motion = (sphere.velocity - shell.velocities[point]) * DT;
        let touch = collide_spheres(centre - shell.points[point], motion, radii, || normal);
        // The far side of the skin must not hold a sphere in.
        if touch.normal.dot(centre.normalize_or(normal)) > -LEAST_AGREEMENT {
            let warm_start = collider.warm_start(ContactKey::body(sphere.id, point as u32));
            out.contacts.skin_points.add(Contact::between([node, point_node], touch, warm_start));
            out.partners.add(point_node);
        }
    });
}
