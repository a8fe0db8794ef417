//! The player, as the solver sees them: a box with a mass that does not turn.

use glam::{DVec3, Vec3A};

use super::blocks::Sweep;
use super::grid::Reach;
use super::shapes::{Plane, TINY, meet};
use super::tuning::{DT, FRICTION, MARGIN};
use crate::math::Aabb;
use crate::world::Reader;

/// A contact whose normal is steeper than this is under the player's feet.
const UNDERFOOT: f32 = 0.7;

/// The player at the start of a tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pusher {
    pub bounds: Aabb,
    /// What the player would move at, but for toys and blocks.
    pub velocity: Vec3A,
    /// How much of that is this tick's gravity, downwards. It acts substep by substep, as on the toys.
    pub fall: f32,
    pub mass: f32,
    /// While the player is a toy, their box touches nothing.
    pub is_solid: bool,
}

/// What becomes of the player's tick when toys are in the way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shove {
    pub displacement: DVec3,
    pub velocity: DVec3,
    /// If a toy bears the player up: the share of their landing speed that it gives back.
    pub footing: Option<f32>,
}

impl Pusher {
    pub(super) fn motion(&self) -> Vec3A {
        self.velocity * DT
    }

    /// The box round this tick's path, with a margin.
    pub(super) fn path(&self) -> Aabb {
        self.bounds.swept(self.motion().as_dvec3()).grown(MARGIN.into())
    }

    pub(super) fn reach(&self, origin: DVec3) -> Reach {
        let path = self.path();
        Reach {
            centre: (path.centre() - origin).as_vec3a(),
            radius: path.min.distance(path.max) as f32 / 2.0,
        }
    }

    /// The direction in which a body centred at a point is to leave the box.
    pub(super) fn way_off(&self, centre: DVec3) -> Vec3A {
        let level = || (centre - self.bounds.centre()).with_y(0.0).normalize_or(DVec3::X);
        (centre - self.bounds.nearest(centre)).try_normalize().unwrap_or_else(level).as_vec3a()
    }

    /// The contact of a sphere with the box. If its centre is within, it leaves by a face on the side of
    /// `way_off`, so that all the points of one body agree.
    pub(super) fn meet(
        &self,
        Sweep { centre, radius, motion, margin }: Sweep,
        way_off: Vec3A,
    ) -> Option<Plane> {
        let (low, high) = ((self.bounds.min - centre).as_vec3a(), (self.bounds.max - centre).as_vec3a());
        let probe = |at: Vec3A| {
            let offset = at - at.max(low).min(high);
            let distance = offset.length();
            if distance > TINY {
                return Some((Plane { normal: offset / distance, gap: distance - radius }, ()));
            }
            let depths = Vec3A::select(way_off.cmpgt(Vec3A::ZERO), high - at, at - low);
            let axis =
                Vec3A::select(way_off.abs().cmpgt(Vec3A::splat(0.3)), depths, Vec3A::INFINITY).min_position();
            Some((
                Plane { normal: Vec3A::AXES[axis] * way_off[axis].signum(), gap: -depths[axis] - radius },
                (),
            ))
        };
        meet(motion - self.motion(), margin, probe).map(|(plane, ())| plane)
    }

    /// Points along the box's edges, each with the way it faces, to keep a skin off between its own points.
    pub(super) fn barbs(&self) -> impl Iterator<Item = (DVec3, Vec3A)> {
        let Aabb { min, max } = self.bounds;
        let shares = [0.0, 0.25, 0.5, 0.75, 1.0].into_iter();
        let corners = shares
            .flat_map(|y| [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0)].map(|(x, z)| DVec3::new(x, y, z)));
        corners.map(move |share| (min + (max - min) * share, (share * 2.0 - 1.0).trunc().as_vec3a()))
    }

    /// The planes of the blocks round the box, so that a toy cannot press the player into them.
    pub(super) fn walls(&self, blocks: &mut Reader) -> Vec<Plane> {
        let reach = f64::from(self.motion().length()) + 1.0;
        let ways = (0..3).flat_map(|axis| [(axis, -reach), (axis, reach)]);
        ways.filter_map(|(axis, way)| {
            // A slope is no wall to walk against.
            let room = if axis == 1 {
                blocks.sweep(self.bounds, axis, way)
            } else {
                blocks.sweep_cubes(self.bounds, axis, way)
            };
            (room != way)
                .then(|| Plane { normal: Vec3A::AXES[axis] * -way.signum() as f32, gap: room.abs() as f32 })
        })
        .collect()
    }

    /// Whether a push in this direction bears the player up.
    pub(super) fn is_underfoot(push: Vec3A) -> bool {
        push.y > UNDERFOOT * push.length()
    }

    /// Feet grip. The rest of the box does not, so a ball rolls ahead of the player and cannot be climbed.
    pub(super) fn friction(push: Vec3A) -> f32 {
        if Self::is_underfoot(push) { FRICTION } else { 0.0 }
    }
}
