//! A rigid body against a shell. Each point of the shell meets the pieces as a small sphere does. Probes along the
//! pieces' edges meet the triangles, so that an edge cannot poke in between the points. Every contact acts on the rigid
//! body through an [anchor](crate::physics::solver::anchors).

use glam::Vec3A;

use super::collider::RigidCollider;
use super::sphere::{PassingSphere, PieceTouch};
use crate::math::scramble;
use crate::physics::body::rigid::Rigid;
use crate::physics::body::rigid::convex::{Convex, EDGES};
use crate::physics::body::shell::Shell;
use crate::physics::local_box::LocalBox;
use crate::physics::narrow_phase::ContactSink;
use crate::physics::narrow_phase::shell_collider::{ON_TRIANGLE, ShellCollider};
use crate::physics::solver::contact::Contact;
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeLayout;
use crate::physics::tuning::{
    DT, LEAST_AGREEMENT, PARTING_SPEED, PROBE_RADIUS, PROBES_IN_A_PAIR, SKIN_MARGIN, TANGLE_DEPTH,
};

/// Probes are at most this far apart, in metres.
const PROBE_SPACING: f32 = 0.25;
/// The core of a shell has this share of its radius.
const CORE: f32 = 0.25;
/// A point of a skin touches at most this many pieces of one body, as it does in a corner.
const PIECES_AT_A_POINT: usize = 3;

pub struct ShellOnRigid<'a> {
    skin: ShellCollider<'a>,
    rigid: &'a Rigid,
    solid: RigidCollider<'a>,
    /// The rigid body's index among its kind.
    nth: u32,
    /// The shell's centre, from that of the rigid body.
    offset: Vec3A,
    layout: &'a NodeLayout,
}

impl<'a> ShellOnRigid<'a> {
    pub fn new(skin: ShellCollider<'a>, rigid: &'a Rigid, nth: u32, layout: &'a NodeLayout) -> Self {
        let offset = (skin.shell.body.position - rigid.body.position).as_vec3a();
        Self { skin, rigid, solid: RigidCollider::of(rigid), nth, offset, layout }
    }

    pub fn collide(&self, out: &mut ContactSink, touches: &mut Vec<PieceTouch>) {
        match self.way_out_of_tangle(touches) {
            Some(direction) => self.slide_apart(out, direction),
            None => {
                self.collide_points(out, touches);
                self.collide_edges(out);
            }
        }
    }

    /// If the middle of one of the two is inside the other, this gives the direction in which the shell is to leave.
    /// Contacts would then only draw spikes out of its skin.
    fn way_out_of_tangle(&self, touches: &mut Vec<PieceTouch>) -> Option<Vec3A> {
        PassingSphere { centre: self.offset, radius: 0.0, motion: Vec3A::ZERO, margin: 0.0 }
            .find_touches(&self.solid, touches);
        if let Some(touch) = touches.first().filter(|touch| touch.plane.gap < 0.0) {
            return Some(touch.way_out());
        }
        let (shell, size) = (&self.skin.shell.body, self.rigid.body.radius);
        let (plane, spot) =
            self.skin.collide(-self.offset, 0.0, shell.velocity).filter(|_| size < shell.radius)?;
        (spot.inside && plane.gap < -TANGLE_DEPTH).then_some(-plane.normal)
    }

    /// Moves the smaller of the two, with no change of velocity.
    fn slide_apart(&self, out: &mut ContactSink, direction: Vec3A) {
        let (shell, shift) = (self.skin.shell, direction * (PARTING_SPEED * DT));
        if self.rigid.body.radius < shell.body.radius {
            out.contacts.shifts.push((self.layout.rigid(self.nth as usize), -shift));
        } else {
            out.contacts
                .shifts
                .extend((0..shell.points.len() as u32).map(|point| (self.skin.nodes.node(point), shift)));
        }
    }

    fn collide_points(&self, out: &mut ContactSink, touches: &mut Vec<PieceTouch>) {
        let shell = self.skin.shell;
        for (point, (&at, &velocity)) in (0_u32..).zip(shell.points.iter().zip(&shell.velocities)) {
            let (node, centre) = (self.skin.nodes.node(point), self.offset + at);
            if !out.partners.has_room(node, shell.partner_limit()) {
                continue;
            }
            let (radius, motion) =
                (shell.point_radius(point as usize), (velocity - self.rigid.velocity_at(centre)) * DT);
            PassingSphere { centre, radius, motion, margin: SKIN_MARGIN }.find_touches(&self.solid, touches);
            // A point that has got through a thin piece must not be held on its far side.
            touches.retain(|touch| touch.plane.normal.dot(at) <= LEAST_AGREEMENT * at.length());
            for (rank, touch) in (0..).zip(touches.iter().take(PIECES_AT_A_POINT)) {
                let anchor = out.contacts.anchor_node(self.nth, touch.spot, self.layout);
                let warm_start = self.skin.warm_start(ContactKey::body(self.solid.id, rank << 16 | point));
                out.contacts.skin_points.add(
                    Contact::between([node, anchor], touch.plane, warm_start).with_friction(touch.friction),
                );
            }
            if !touches.is_empty() {
                out.partners.add(node);
            }
        }
    }

    fn collide_edges(&self, out: &mut ContactSink) {
        let shell = &self.skin.shell.body;
        let reach = shell.radius
            + self.skin.margin()
            + self.solid.margin
            + (shell.velocity * DT - self.solid.motion).length();
        let mut room = 0..PROBES_IN_A_PAIR;
        let near = LocalBox::around(self.offset, Vec3A::splat(reach));
        self.solid.shape.numbered_pieces_near(&self.solid.axes, near, |number, piece| {
            // The probes lie just within the piece, so that a seam between two pieces is no bump.
            let radius =
                if piece.is_ball { piece.half.x } else { PROBE_RADIUS.min(piece.half.min_element()) };
            let ball = piece.is_ball.then_some((0, piece.centre, self.offset - piece.centre));
            for (name, centre, outward) in
                probes_near(&piece, radius, self.offset, reach).take_while(|_| !piece.is_ball).chain(ball)
            {
                if !room.is_empty()
                    && let Some((plane, spot)) =
                        self.skin.collide(centre - self.offset, radius, self.rigid.velocity_at(centre))
                    && plane.normal.dot(outward) < 0.0
                {
                    room.next();
                    let part = ON_TRIANGLE | scramble(u64::from(number) << 32 | u64::from(name)) as u32;
                    let anchor =
                        out.contacts.anchor_node(self.nth, centre - plane.normal * radius, self.layout);
                    let contact = self.skin.contact_at(
                        anchor,
                        spot,
                        plane,
                        self.skin.warm_start(ContactKey::body(self.solid.id, part)),
                    );
                    out.contacts.skin_triangles.add(contact.with_friction(piece.surface.material().friction));
                }
            }
        });
    }
}

/// Stops the core of a shell at a rigid body, if it is about to go in. A hit that hard is more than the skin's contacts
/// can stop, so the two are slowed as wholes. Their momentum is kept.
pub fn stop_core(shell: &mut Shell, rigid: &mut Rigid, touches: &mut Vec<PieceTouch>) {
    let centre = (shell.body.position - rigid.body.position).as_vec3a();
    let velocity = shell.body.velocity - rigid.velocity_at(centre);
    let core =
        PassingSphere { centre, radius: CORE * shell.material.scale, motion: velocity * DT, margin: 0.0 };
    core.find_touches(&RigidCollider::of(rigid), touches);
    let Some(&PieceTouch { plane, spot, .. }) =
        touches.first().filter(|touch| touch.plane.gap > -core.radius)
    else {
        return;
    };
    let excess = -velocity.dot(plane.normal) - plane.gap.max(0.0) / DT;
    if excess > 0.0 {
        let spin = rigid.shape.inertia.inverse(rigid.orientation) * spot.cross(plane.normal);
        let give =
            shell.material.mass.recip() + rigid.shape.mass.recip() + spin.cross(spot).dot(plane.normal);
        let (impulse, mass) = (excess / give, shell.material.mass);
        shell.kick(|_| plane.normal * (impulse / mass));
        rigid.body.velocity -= plane.normal * (impulse / rigid.shape.mass);
        rigid.spin -= spin * impulse;
    }
}

/// The probes of a piece that may be within a reach of a point. Each has a name that lasts, a centre that is `inset` from
/// its edge, and the direction in which that edge sticks out.
fn probes_near(
    piece: &Convex,
    inset: f32,
    point: Vec3A,
    reach: f32,
) -> impl Iterator<Item = (u32, Vec3A, Vec3A)> {
    (0_u32..).zip(EDGES).flat_map(move |(edge, [along, side])| {
        let [from, to] = [side - along, side + along]
            .map(|signs| piece.centre + piece.axes * (piece.corner(signs) - signs * inset));
        let steps = (from.distance(to) / PROBE_SPACING).ceil().max(1.0);
        let stride = (to - from) / steps;
        let per_stride = stride.length().max(PROBE_RADIUS).recip();
        let (nearest, spread) = ((point - from).dot(stride) * per_stride * per_stride, reach * per_stride);
        // The four edges along x have the corners, and the others leave them out.
        let ends = if edge < 4 { 0.0 } else { 1.0 };
        let [first, last] =
            [(nearest - spread).ceil().max(ends), (nearest + spread).floor().min(steps - ends)];
        (first as i32..=last as i32)
            .map(move |step| (edge << 16 | step as u32, from + stride * step as f32, piece.axes * side))
    })
}
