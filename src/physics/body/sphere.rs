//! A rigid, solid sphere with spin.

use glam::{DVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use super::set::BodyIndex;
use super::{Body, rotated};
use crate::math::squared;
use crate::physics::broad_phase::grid::BoundingSphere;
use crate::physics::narrow_phase::blocks::{Obstacle, SphereSweep};
use crate::physics::narrow_phase::cell_cache::CellCache;
use crate::physics::narrow_phase::clearance::{move_and_slide, nearest_free_place, push_out_of_blocks};
use crate::physics::solver::node::Node;
use crate::physics::solver::stepping::Stepping;
use crate::physics::tuning::{
    CALM_SPEED, DT, GRAZE_DEPTH, PARTING_SPEED, PINNED_MASS, ROLLING_RESISTANCE, SPECULATIVE_MARGIN,
    SWELL_CLEARANCE, SWELL_TIME, TOP_SPEED,
};
use crate::world::Reader;

/// A tick makes several passes over every sphere, so each is aligned to fill four cache lines and not straddle five.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[repr(align(64))]
pub struct Sphere {
    pub body: Body,
    /// The angular velocity, in rad/s.
    pub spin: Vec3A,
    pub orientation: Quat,
    /// A sphere that is smaller than this radius swells until it has it.
    pub full_radius: f32,
    /// Spheres of one family merge when they touch.
    pub family: u32,
    /// Whether anything has ever pressed on the sphere.
    pub touched: bool,
    pub overrides: Option<SphereOverrides>,
    inverse_mass: f32,
    /// What rolling resistance takes off the rim's velocity in a tick. It is kept to warm-start the next tick.
    pub braking: Vec3A,
    #[serde(skip, default = "CellCache::unknown")]
    pub cell_cache: CellCache,
    /// The sphere's index in the last tick. Of two spheres in contact, the one that came first has their impulse.
    pub last_index: BodyIndex,
    /// A sphere that passes through another, because of a joint, stays out of the pair cache.
    #[serde(skip)]
    pub shuns_cache: bool,
}

/// Rules that a machine lays on a sphere. World files hold them by these names.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SphereOverrides {
    /// The sphere has this mass in place of its own, in kg.
    pub mass: f32,
    #[serde(rename = "rail")]
    pub plane_lock: Option<PlaneLock>,
}

/// Keeps the centre of a sphere in an upright plane, and lets it turn only about that plane's normal.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PlaneLock {
    /// The axis that the plane's normal lies along.
    pub axis: usize,
    /// The plane's coordinate on that axis.
    pub at: f64,
}

impl Sphere {
    pub fn new(body: Body, orientation: Quat, mass: f32, family: u32) -> Self {
        Self {
            full_radius: body.radius,
            body,
            spin: Vec3A::ZERO,
            orientation,
            family,
            touched: false,
            overrides: None,
            inverse_mass: mass.recip(),
            braking: Vec3A::ZERO,
            cell_cache: CellCache::unknown(),
            last_index: BodyIndex::MAX,
            shuns_cache: false,
        }
    }

    /// The orientation at a share of the way through the last tick.
    pub fn orientation_at(&self, share: f32) -> Quat {
        let moved = self.body.last_move != Vec3A::ZERO;
        if moved { rotated(self.orientation, self.spin * (DT * (share - 1.0))) } else { self.orientation }
    }

    /// Whether the sphere reaches into an obstacle by more than a resting contact does.
    pub fn overlaps(&self, obstacle: Obstacle) -> bool {
        obstacle.offset_from(self.body.position).length() < f64::from(self.body.radius - GRAZE_DEPTH)
    }

    /// Moves the sphere to the nearest place where it is in no block.
    pub fn move_clear_of(&mut self, blocks: &mut Reader) {
        self.body.position = nearest_free_place(blocks, self.body.position, self.body.radius);
    }

    /// The bounds of two spheres each carry half of the speculative margin.
    #[inline]
    pub fn swept_bound(&self, origin: DVec3) -> BoundingSphere {
        self.body.swept_bound(origin, SPECULATIVE_MARGIN / 2.0)
    }

    #[inline(always)]
    pub fn sweep(&self) -> SphereSweep {
        SphereSweep {
            centre: self.body.position,
            radius: self.body.radius,
            motion: self.body.velocity * DT,
            margin: SPECULATIVE_MARGIN,
        }
    }

    /// The solver's node for this sphere. A pinned sphere is so heavy that nothing knocks it aside.
    #[inline]
    pub fn node(&self, is_pinned: bool) -> Node {
        let inverse_mass = match self.overrides {
            _ if is_pinned => PINNED_MASS.recip(),
            Some(overrides) => overrides.mass.recip(),
            None => self.inverse_mass,
        };
        let rim_velocity = self.spin * (self.body.radius * (1.0 - self.body.external.spin_drag * DT));
        Node::sphere(self.body.velocity, rim_velocity, inverse_mass)
    }

    /// Takes the result of a tick from the solver's node.
    #[inline(always)]
    pub fn finish_tick(&mut self, node: &Node, stepping: &Stepping, blocks: &mut Reader) {
        self.touched |= node.load() > 0.0;
        self.body.velocity = node.velocity().clamp_length_max(TOP_SPEED);
        let mut motion = node.displacement() + self.body.free_fall_correction([node], stepping);
        let mut unbraked_rim = self.braking + node.rim_velocity();
        if let Some(PlaneLock { axis, at }) = self.overrides.and_then(|overrides| overrides.plane_lock) {
            let normal = Vec3A::AXES[axis];
            let back =
                ((at - self.body.position[axis]) as f32).clamp(-PARTING_SPEED * DT, PARTING_SPEED * DT);
            motion = motion * (1.0 - normal) + normal * back;
            self.body.velocity *= 1.0 - normal;
            unbraked_rim *= normal;
        }
        self.move_by(motion, blocks);
        let rim_velocity = self.roll(unbraked_rim, node, stepping);

        // A sphere that is being moved out of an overlap has no velocity to show for it, so its move counts too.
        let velocities = [self.body.velocity, rim_velocity, self.body.last_move / DT];
        self.body
            .count_calm(velocities.iter().all(|velocity| velocity.length_squared() < squared(CALM_SPEED)));
        self.swell(blocks);
    }

    /// Moves the centre, but never into or through a block.
    #[inline(always)]
    fn move_by(&mut self, motion: Vec3A, blocks: &mut Reader) {
        let body = &mut self.body;
        let position = body.position + motion.as_dvec3();
        if self.cell_cache.is_free_at(&position) {
            (body.position, body.last_move) = (position, motion);
        } else {
            let position = move_and_slide(blocks, body.position, motion, &mut body.velocity);
            body.move_to(position);
        }
    }

    /// Applies rolling resistance, turns the sphere, and gives the velocity that its rim is left with.
    ///
    /// Rolling resistance is dry friction on the spin. It is solved once a tick, and warm-started as a contact is.
    #[inline(always)]
    fn roll(&mut self, unbraked_rim: Vec3A, node: &Node, stepping: &Stepping) -> Vec3A {
        let limit = ROLLING_RESISTANCE * node.load() * stepping.substeps as f32 * node.rim.w;
        let is_turning = unbraked_rim.length_squared() > limit * limit;
        self.braking = if is_turning { unbraked_rim * (limit / unbraked_rim.length()) } else { unbraked_rim };
        let rim_velocity = unbraked_rim - self.braking;
        self.spin = Vec3A::ZERO;
        if is_turning {
            self.spin = rim_velocity / self.body.radius;
            self.orientation = rotated(self.orientation, self.spin * DT);
        }
        rim_velocity
    }

    /// Grows by a tick's worth, if the sphere is not yet at its full radius and the blocks leave room.
    #[inline]
    fn swell(&mut self, blocks: &mut Reader) {
        if self.body.radius < self.full_radius {
            let radius = (self.body.radius + self.full_radius * DT / SWELL_TIME).min(self.full_radius);
            if push_out_of_blocks(blocks, self.body.position, radius + SWELL_CLEARANCE).is_some() {
                (self.body.radius, self.body.calm_ticks) = (radius, 0);
            }
        }
    }
}
