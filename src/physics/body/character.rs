//! The character proxy stands in for the player during a tick. It is a box with a mass, and does not turn.
//!
//! The player moves by their own rules, and sweeps their own box against the blocks. The proxy only finds out how
//! bodies change that move, and pushes those bodies in return.

use glam::{DVec3, Vec3A};

use crate::math::Aabb;
use crate::physics::broad_phase::grid::BoundingSphere;
use crate::physics::narrow_phase::blocks::SphereSweep;
use crate::physics::narrow_phase::geometry::{ContactPlane, advance_to_contact};
use crate::physics::tuning::{DT, FRICTION, SPECULATIVE_MARGIN, TINY};

/// A contact is under the character's feet if the upward part of its normal is greater than this.
const UNDERFOOT: f32 = 0.7;
/// A point inside the box leaves by a face whose normal has at least this cosine with its body's exit direction.
const EXIT_AGREEMENT: f32 = 0.3;

/// The player at the start of a tick.
#[derive(Clone, Copy, Debug)]
pub struct CharacterProxy {
    pub bounds: Aabb,
    /// The velocity that the player would have, if nothing were in the way.
    pub velocity: Vec3A,
    /// How much of the downward velocity is this tick's gravity. The solver adds it substep by substep, as it does
    /// for bodies.
    pub fall: f32,
    pub mass: f32,
    /// The player would step onto a block that is no higher than this above their feet, so that is no wall to them.
    pub step: f64,
    /// This is false while the player is a ball, and the box then touches nothing.
    pub is_solid: bool,
}

/// The character's move in a tick in which bodies were in its way.
#[derive(Clone, Copy, Debug)]
pub struct CharacterMove {
    pub displacement: DVec3,
    pub velocity: DVec3,
    /// If a body bears the character up, this is the share of a landing speed that it gives back.
    pub footing: Option<f32>,
}

impl CharacterProxy {
    /// A character that touches nothing. Bodies are still parked by their distance from it.
    pub fn absent(at: DVec3) -> Self {
        Self {
            bounds: Aabb::around(at, 0.0),
            velocity: Vec3A::ZERO,
            fall: 0.0,
            mass: 1.0,
            step: 0.0,
            is_solid: false,
        }
    }

    pub fn motion(&self) -> Vec3A {
        self.velocity * DT
    }

    /// The box round this tick's path, with a margin.
    pub fn swept_box(&self) -> Aabb {
        self.bounds.swept(self.motion().as_dvec3()).grown(SPECULATIVE_MARGIN.into())
    }

    pub fn swept_bound(&self, origin: DVec3) -> BoundingSphere {
        let path = self.swept_box();
        BoundingSphere {
            centre: (path.centre() - origin).as_vec3a(),
            radius: path.min.distance(path.max) as f32 / 2.0,
        }
    }

    /// The direction in which a body centred at a point is to leave the box.
    pub fn exit_direction(&self, centre: DVec3) -> Vec3A {
        let level = || (centre - self.bounds.centre()).with_y(0.0).normalize_or(DVec3::X);
        (centre - self.bounds.nearest(centre)).try_normalize().unwrap_or_else(level).as_vec3a()
    }

    /// The contact of a sphere with the box. A centre that is inside leaves by a face on the side of `exit`, so
    /// that all the points of one body agree.
    pub fn collide(
        &self,
        SphereSweep { centre, radius, motion, margin }: SphereSweep,
        exit: Vec3A,
    ) -> Option<ContactPlane> {
        let (low, high) = ((self.bounds.min - centre).as_vec3a(), (self.bounds.max - centre).as_vec3a());
        let closest = |at: Vec3A| {
            let offset = at - at.max(low).min(high);
            let distance = offset.length();
            if distance > TINY {
                return Some((ContactPlane { normal: offset / distance, gap: distance - radius }, ()));
            }
            let depths = Vec3A::select(exit.cmpgt(Vec3A::ZERO), high - at, at - low);
            let faces_the_exit = exit.abs().cmpgt(Vec3A::splat(EXIT_AGREEMENT));
            let axis = Vec3A::select(faces_the_exit, depths, Vec3A::INFINITY).min_position();
            let normal = Vec3A::AXES[axis] * exit[axis].signum();
            Some((ContactPlane { normal, gap: -depths[axis] - radius }, ()))
        };
        advance_to_contact(motion - self.motion(), margin, closest).map(|(plane, ())| plane)
    }

    /// Points along the edges of the box, each with its outward direction. They meet the triangles of a skin, so
    /// that a corner of the box cannot poke in between the skin's points.
    pub fn edge_probes(&self) -> impl Iterator<Item = (DVec3, Vec3A)> {
        let Aabb { min, max } = self.bounds;
        let shares = [0.0, 0.25, 0.5, 0.75, 1.0].into_iter();
        let corners = shares
            .flat_map(|y| [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)].map(|(x, z)| DVec3::new(x, y, z)));
        corners.map(move |share| (min + (max - min) * share, (share * 2.0 - 1.0).trunc().as_vec3a()))
    }

    /// Whether a push in this direction bears the character up.
    pub fn is_underfoot(push: Vec3A) -> bool {
        push.y > UNDERFOOT * push.length()
    }

    /// The friction of a contact that pushes the character in this direction. Only the feet grip, so a sphere rolls
    /// ahead of the player and cannot be climbed.
    pub fn friction(push: Vec3A) -> f32 {
        if Self::is_underfoot(push) { FRICTION } else { 0.0 }
    }
}
