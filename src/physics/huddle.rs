//! Contacts between skins: the points of each against the triangles of the other.
//!
//! The line between two bodies' centres decides which points may touch, and which way they are pushed. Each
//! body collects such points from all its neighbours, and then finds their places on its skin eight at a time.

use fearless_simd::prelude::*;
use glam::Vec3A;

use super::lanes::{LANES, Wide, widest};
use super::memory::ContactKey;
use super::mingle::Mingle;
use super::shapes::{Plane, TINY, meet_sphere};
use super::skin::{ON_TRIANGLE, Skin};
use super::soft::{Spot, Spots};
use super::tuning::{AGREES, DT, SKIN_MARGIN};

/// A point that moves past a skin by more than this share of its radius in a tick is followed along its path.
const FAST: f32 = 0.25;

/// For each skin, the points of others that may touch it.
#[derive(Default)]
pub struct Huddle(Vec<Vec<Visitor>>);

#[derive(Clone, Copy)]
struct Visitor {
    /// Relative to the body that it visits.
    at: Vec3A,
    /// The direction from that body to its own.
    apart: Vec3A,
    skin: u32,
    point: u32,
}

impl Huddle {
    /// `pairs` are indices into `skins`.
    pub fn gather(&mut self, skins: &[Skin], pairs: impl Iterator<Item = [usize; 2]>, mingle: &mut Mingle) {
        self.0.resize_with(skins.len(), Vec::new);
        widest!(simd => for pair in pairs { self.introduce(simd, skins, pair, mingle) });
        widest!(simd => for (host, visitors) in skins.iter().zip(&mut self.0) {
            for eight in visitors.chunks(LANES) {
                receive(simd, host, eight, skins, mingle);
            }
            visitors.clear();
        });
    }

    /// Lists the points of each that reach past the front of the other.
    #[inline(always)]
    fn introduce<S: Simd>(
        &mut self,
        simd: S,
        skins: &[Skin],
        [first, second]: [usize; 2],
        mingle: &mut Mingle,
    ) {
        let (a, b) = (&skins[first], &skins[second]);
        let (offset, motion) =
            (b.offset_to(a.soft.body.position), (a.soft.body.velocity - b.soft.body.velocity) * DT);
        let apart =
            if offset.length() > TINY { offset.normalize() } else { a.soft.body.any_way_from(&b.soft.body) };
        let thickness = a.soft.fabric.thickness + b.soft.fabric.thickness;
        let room = (offset.dot(apart) + motion.dot(apart).min(0.0)) - thickness - SKIN_MARGIN;
        let fronts = [a.surface.extent(simd, -apart), b.surface.extent(simd, apart)];
        if fronts[0] + fronts[1] < room {
            return;
        }
        if let (Some((hub, at, velocity)), Some((other_hub, other_at, other_velocity))) = (a.hub(), b.hub()) {
            let radii = a.soft.fabric.hub_radius + b.soft.fabric.hub_radius;
            let touch =
                meet_sphere(offset + at - other_at, (velocity - other_velocity) * DT, radii, || apart);
            // The older body remembers it, whichever comes first.
            let ([a, b], [hub, other_hub], touch) = if a.soft.body.id < b.soft.body.id {
                ([a, b], [hub, other_hub], touch)
            } else {
                ([b, a], [other_hub, hub], Plane { normal: -touch.normal, ..touch })
            };
            let key = ContactKey::body(b.soft.body.id, hub);
            mingle.balls.add(a.contact(a.roll.node(hub), [b.roll.node(other_hub)], [1.0], touch, key));
        }
        for (guest, host, side, front) in [(first, second, 1.0, fronts[1]), (second, first, -1.0, fronts[0])]
        {
            let (Skin { soft, surface, .. }, visitors) = (&skins[guest], &mut self.0[host]);
            let (offset, apart) = (offset * side, apart * side);
            // Only the near half, however deep the two are in each other.
            let beyond = (room - front).max(-AGREES * soft.fabric.scale);
            surface.points_beyond(
                simd,
                -apart,
                beyond,
                #[inline(always)]
                |point| {
                    visitors.push(Visitor {
                        at: offset + soft.points[point],
                        apart,
                        skin: guest as u32,
                        point: point as u32,
                    });
                },
            );
        }
    }
}

/// Makes the contacts of up to eight points with one skin.
#[inline(always)]
fn receive<S: Simd>(simd: S, host: &Skin, visitors: &[Visitor], skins: &[Skin], mingle: &mut Mingle) {
    let (mut spots, soft) = (Spots::default(), host.soft);
    host.surface.nearest_spots(
        simd,
        soft,
        Wide::gather(simd, |lane| visitors[lane.min(visitors.len() - 1)].at),
        &mut spots,
    );
    for (lane, &Visitor { at, apart, skin, point }) in visitors.iter().enumerate() {
        let guest = &skins[skin as usize];
        let (radius, velocity) = (guest.soft.fabric.thickness, guest.soft.velocities[point as usize]);
        let mut spot = spots.get(lane);
        let mut plane = Plane {
            normal: spots.normals.get(lane),
            gap: spots.distances.0[lane] - radius - soft.fabric.thickness,
        };
        let motion = (velocity - soft.velocities[usize::from(spot.corners[0])]) * DT;
        if motion.length_squared() > (FAST * soft.fabric.scale).powi(2) {
            let Some(met) = host.meet(at, radius, velocity) else { continue };
            (plane, spot) = met;
        } else if plane.gap + plane.normal.dot(motion).min(0.0) > SKIN_MARGIN {
            continue;
        }
        if plane.normal.dot(apart) < AGREES {
            if !spot.inside && (plane.gap > 0.0 || plane.normal.dot(apart) > -AGREES) {
                continue;
            }
            plane = Plane { normal: apart, gap: -soft.body.radius };
        }
        let mut add = |plane: Plane, spot: Spot, part: u32| {
            let (a, key) = (guest.roll.node(point), ContactKey::body(soft.body.id, part));
            mingle.triangles.add(guest.contact(a, host.nodes_at(spot), spot.weights.into(), plane, key));
        };
        // A bead makes a dent in a thin skin, as a ball does.
        if radius > soft.fabric.thickness && host.hub().is_none() {
            host.cradle(at, radius, (plane, spot), |plane, spot| {
                add(plane, spot, ON_TRIANGLE | point << 20 | spot.face())
            });
        } else {
            add(plane, spot, point);
        }
    }
}
