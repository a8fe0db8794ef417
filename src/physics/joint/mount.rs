//! A mount is the part of a body that one end of a joint holds. It is the whole of a rigid body or a sphere. Of a soft body
//! it is a patch of points, which the joint moves as if it were rigid.
//!
//! A patch follows from the end's spot alone, so it is never saved, and a prop keeps its joints when it turns soft.

use glam::{DVec3, Mat3A, Quat, Vec3A};

use super::settings::JointKind;
use super::{JointEnd, JointPose};
use crate::math::unit_quat;
use crate::physics::body::BodyRef;
use crate::physics::body::lattice::shape::{LatticeCell, LatticeShape};
use crate::physics::body::moments::{best_fit, nearest_of, outer, trace};
use crate::physics::body::shell::Shell;

/// The smallest patch of a skin reaches as far from its spot as the angle that has this cosine.
const SKIN_PATCH: f32 = 0.7;
/// A spot is on the skin if it is between these many radii from the centre. Any other holds the whole shell.
const ON_SKIN: std::ops::Range<f32> = 0.5..1.5;
/// A patch of a lattice reaches this share of its width, or the second if the joint holds its turn.
const LATTICE_PATCH: [f32; 2] = [0.12, 0.3];

/// Where a mount is.
#[derive(Clone, Copy, Debug)]
pub struct Mount {
    /// Its centre of mass.
    pub centre: DVec3,
    /// How it is turned from the rest pose.
    pub orientation: Quat,
    /// Its centre in the rest pose.
    pub rest_centre: Vec3A,
}

impl Mount {
    /// The mount of every end that is on the world.
    pub const WORLD: Self =
        Self { centre: DVec3::ZERO, orientation: Quat::IDENTITY, rest_centre: Vec3A::ZERO };

    /// The mount that is made of a [`patch`] of a body.
    #[inline]
    pub fn of(body: BodyRef, patch: &[u16]) -> Self {
        let whole = |orientation| Self { centre: body.body().position, orientation, ..Self::WORLD };
        match body {
            BodyRef::Sphere(sphere) => whole(sphere.orientation),
            BodyRef::Rigid(rigid) => whole(rigid.orientation),
            BodyRef::Shell(Shell { shape, material, points, orientation, .. }) => {
                let point = |nth: usize| (shape.shares[nth], shape.rest[nth] * material.scale, points[nth]);
                whole(*orientation).fitted_to(patch.iter().map(|&nth| point(nth.into())))
            }
            BodyRef::Lattice(lattice) => {
                let point =
                    |nth: usize| (lattice.shape.shares[nth], lattice.shape.rest[nth], lattice.points[nth]);
                whole(lattice.orientation).fitted_to(patch.iter().map(|&nth| point(nth.into())))
            }
        }
    }

    /// Narrows the mount of a whole body to some points. Each has its share of the mass, its place at rest and its place now.
    fn fitted_to(self, points: impl Iterator<Item = (f32, Vec3A, Vec3A)> + Clone) -> Self {
        let total: f32 = points.clone().map(|(share, ..)| share).sum();
        let rest_centre = points.clone().map(|(share, rest, _)| rest * share).sum::<Vec3A>() / total;
        let centre = points.clone().map(|(share, _, now)| now * share).sum::<Vec3A>() / total;
        let (mut covariance, mut rest_spread, mut spread) = (Mat3A::ZERO, Mat3A::ZERO, 0.0);
        for (share, rest, now) in points {
            let (share, rest, now) = (share / total, rest - rest_centre, now - centre);
            covariance += outer(now * share, rest);
            rest_spread += outer(rest * share, rest);
            spread += now.length_squared() * share;
        }
        let swelling = (spread / trace(rest_spread)).sqrt().max(1.0);
        let orientation = best_fit(self.orientation, covariance, rest_spread * swelling);
        Self { centre: self.centre + centre.as_dvec3(), orientation, rest_centre }
    }

    #[inline]
    pub fn pose_of(&self, end: &JointEnd) -> JointPose {
        let arm = self.orientation.as_dquat() * (end.spot - self.rest_centre.as_dvec3());
        JointPose { place: self.centre + arm, frame: self.orientation * end.frame }
    }
}

impl JointEnd {
    /// The end of a kind of joint that is in a pose now, on a body or else on the world.
    pub fn at(body: Option<BodyRef>, kind: JointKind, JointPose { place, frame }: JointPose) -> Self {
        let on = |mount: Mount| Self {
            body: body.map(|body| body.body().id),
            spot: mount.rest_centre.as_dvec3()
                + mount.orientation.as_dquat().inverse() * (place - mount.centre),
            frame: unit_quat(mount.orientation.inverse() * frame),
        };
        let Some(body) = body else { return on(Mount::WORLD) };
        // The patch of a body that is out of shape is found from a first guess at the spot, and then from a better one.
        let guess = on(Mount::of(body, &patch(body, kind, rough_spot(body, place))));
        on(Mount::of(body, &patch(body, kind, guess.spot.as_vec3a())))
    }

    /// Where it is now. `body` must be its own.
    pub fn pose(&self, body: Option<BodyRef>, kind: JointKind) -> JointPose {
        body.map_or(Mount::WORLD, |body| Mount::of(body, &patch(body, kind, self.spot.as_vec3a())))
            .pose_of(self)
    }

    /// Keeps a spot that is on a round body at the same place on it, as that changes from one radius to another.
    pub fn follow_growth(&mut self, [old, new]: [f32; 2]) {
        if self.spot.length() < f64::from(ON_SKIN.end * old) {
            self.spot *= f64::from(new / old);
        }
    }
}

/// The spot of a soft body's rest pose that is now at a place, judged by its nearest point.
fn rough_spot(body: BodyRef, place: DVec3) -> Vec3A {
    let (rest, scale, orientation) = match body {
        BodyRef::Shell(shell) => (&shell.shape.rest, shell.material.scale, shell.orientation),
        BodyRef::Lattice(lattice) => (&lattice.shape.rest, 1.0, lattice.orientation),
        BodyRef::Sphere(_) | BodyRef::Rigid(_) => return Vec3A::ZERO,
    };
    let (place, points) = ((place - body.body().position).as_vec3a(), body.points());
    let nearest = nearest_of(points, place);
    rest[nearest] * scale + orientation.inverse() * (place - points[nearest])
}

/// The points of a soft body that a kind of joint holds at a spot, in order. They are never on one line. Any other body has
/// none.
pub fn patch(body: BodyRef, kind: JointKind, spot: Vec3A) -> Vec<u16> {
    match body {
        BodyRef::Shell(shell) => shell_patch(shell, kind, spot),
        BodyRef::Lattice(lattice) => lattice_patch(&lattice.shape, kind, spot),
        BodyRef::Sphere(_) | BodyRef::Rigid(_) => Vec::new(),
    }
}

fn shell_patch(Shell { shape, material, .. }: &Shell, kind: JointKind, spot: Vec3A) -> Vec<u16> {
    let all = 0..shape.rest.len() as u16;
    let distance = spot.length() / (material.scale + material.thickness);
    if kind.holds_turn() || !ON_SKIN.contains(&distance) {
        return all.collect();
    }
    let middle = nearest_of(&shape.rest[..shape.skin_point_count()], spot);
    // The centre of the patch is kept within the spot, or a pull would turn the patch over.
    let cosine = (1.6 * distance - 1.0).min(SKIN_PATCH);
    let is_near = |nth: &u16| shape.rest[usize::from(*nth)].dot(shape.rest[middle]) > cosine;
    all.filter(|nth| is_near(nth) || shape.rings[middle].contains(nth)).collect()
}

fn lattice_patch(shape: &LatticeShape, kind: JointKind, spot: Vec3A) -> Vec<u16> {
    let distance = |cell: &&LatticeCell| {
        let [low, high] = [0, 7].map(|corner| shape.rest[usize::from(cell.corners[corner])]);
        low.midpoint(high).distance_squared(spot)
    };
    let cell =
        shape.cells.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("a lattice has cells");
    // A spot that is far off has a long lever, and so holds more.
    let reach = 2.0 * shape.rest[nearest_of(&shape.rest, spot)].distance(spot)
        + LATTICE_PATCH[usize::from(kind.holds_turn())] * shape.width;
    let is_held =
        |nth: &u16| cell.corners.contains(nth) || shape.rest[usize::from(*nth)].distance(spot) <= reach;
    (0..shape.rest.len() as u16).filter(is_held).collect()
}
