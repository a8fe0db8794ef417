//! The kinds of body, and the state that they all share.
//!
//! | kind | is | in the game |
//! |---|---|---|
//! | [`Sphere`] | a rigid sphere with spin | a fruit |
//! | [`Shell`] | a soft body of point masses in a closed skin | a jelly or a plush |
//! | [`Rigid`] | a rigid body of convex pieces | a model of blocks |
//! | [`Lattice`] | a soft body of blocks in cells that share their corners | a model of blocks with squish |
//! | [`character`] proxy | a box with a mass, which does not turn | the player |
//! | [`kinematic`] sphere | a sphere that nothing turns aside | a part of the claw |
//!
//! The physics owns the first four. The game lends it the other two for one tick at a time.

mod calm;
pub mod character;
pub mod external_force;
pub mod kinematic;
pub mod lattice;
pub mod moments;
pub mod rigid;
pub mod set;
pub mod shell;
pub mod sphere;

use std::num::NonZeroU32;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3A, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::broad_phase::grid::BoundingSphere;
use super::narrow_phase::blocks::Obstacle;
use super::solver::impulse_cache::ImpulseCache;
use super::solver::node::Node;
use super::solver::stepping::Stepping;
use super::tuning::{DT, GRAVITY, SKIN_MARGIN};
use crate::math::{Aabb, scramble, unit_quat};
use crate::world::{ABYSS, Reader};
use external_force::ExternalForce;
use lattice::Lattice;
use lattice::shape::LatticeShape;
use rigid::Rigid;
use rigid::shape::RigidShape;
use shell::Shell;
use shell::material::ShellMaterial;
use shell::shape::ShellShape;
use sphere::Sphere;

/// Names a body for all its life. No two bodies in a world ever share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId(pub NonZeroU32);

impl BodyId {
    /// A horizontal direction in which this body is to leave another that is on the very same spot. The other body
    /// gets the opposite one.
    #[cold]
    pub fn direction_from(self, other: Self) -> Vec3A {
        let spot = |id: Self| {
            let bits = scramble(id.0.get().into());
            Vec3A::new(f32::from(bits as u16), 0.0, f32::from((bits >> 16) as u16))
        };
        (spot(self) - spot(other)).normalize_or(Vec3A::X)
    }
}

/// The kinds of body that the physics owns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    Sphere,
    Shell,
    Rigid,
    Lattice,
}

impl BodyKind {
    pub const ALL: [Self; 4] = [Self::Sphere, Self::Shell, Self::Rigid, Self::Lattice];

    /// Whether the broad phase bounds it by a sphere, and not by a box.
    pub fn is_round(self) -> bool {
        matches!(self, Self::Sphere | Self::Shell)
    }
}

/// What a body is made of, apart from where it is and how it moves.
#[derive(Clone, Debug)]
pub enum BodyDef {
    Sphere { radius: f32, mass: f32, family: u32 },
    Shell { shape: &'static ShellShape, material: ShellMaterial },
    Rigid { shape: Arc<RigidShape> },
    Lattice { shape: Arc<LatticeShape>, squish: f32 },
}

/// A body of any kind.
#[derive(Debug)]
pub enum AnyBody {
    Sphere(Sphere),
    Shell(Shell),
    Rigid(Rigid),
    Lattice(Lattice),
}

impl AnyBody {
    pub fn new(id: BodyId, def: BodyDef, position: DVec3, velocity: Vec3A, orientation: Quat) -> Self {
        match def {
            BodyDef::Sphere { radius, mass, family } => Self::Sphere(Sphere::new(
                Body::new(id, position, velocity, radius),
                orientation,
                mass,
                family,
            )),
            BodyDef::Shell { shape, material } => {
                Self::Shell(Shell::new(id, shape, material, position, velocity, orientation))
            }
            BodyDef::Rigid { shape } => Self::Rigid(Rigid::new(id, shape, position, velocity, orientation)),
            BodyDef::Lattice { shape, squish } => {
                Self::Lattice(Lattice::new(id, shape, squish, position, velocity, orientation))
            }
        }
    }

    pub fn as_ref(&self) -> BodyRef<'_> {
        match self {
            Self::Sphere(sphere) => BodyRef::Sphere(sphere),
            Self::Shell(shell) => BodyRef::Shell(shell),
            Self::Rigid(rigid) => BodyRef::Rigid(rigid),
            Self::Lattice(lattice) => BodyRef::Lattice(lattice),
        }
    }

    /// Adds to the spin of a new rigid body or lattice.
    pub fn add_spin(&mut self, spin: Vec3A) {
        match self {
            Self::Rigid(rigid) => rigid.spin += spin,
            Self::Lattice(lattice) => lattice.kick(|offset| spin.cross(offset)),
            Self::Sphere(_) | Self::Shell(_) => {}
        }
    }

    /// Moves a new body out of any blocks that it is in.
    pub fn move_clear_of(&mut self, blocks: &mut Reader) {
        match self {
            Self::Sphere(sphere) => sphere.move_clear_of(blocks),
            Self::Shell(shell) => shell.move_clear_of(blocks),
            Self::Rigid(rigid) => rigid.move_clear_of(blocks),
            Self::Lattice(lattice) => lattice.move_clear_of(blocks),
        }
    }
}

/// A reference to a body of any kind.
#[derive(Clone, Copy, Debug)]
pub enum BodyRef<'a> {
    Sphere(&'a Sphere),
    Shell(&'a Shell),
    Rigid(&'a Rigid),
    Lattice(&'a Lattice),
}

impl<'a> BodyRef<'a> {
    pub fn kind(self) -> BodyKind {
        match self {
            Self::Sphere(_) => BodyKind::Sphere,
            Self::Shell(_) => BodyKind::Shell,
            Self::Rigid(_) => BodyKind::Rigid,
            Self::Lattice(_) => BodyKind::Lattice,
        }
    }

    /// The state that bodies of every kind have.
    #[inline]
    pub fn body(self) -> &'a Body {
        match self {
            Self::Sphere(sphere) => &sphere.body,
            Self::Shell(shell) => &shell.body,
            Self::Rigid(rigid) => &rigid.body,
            Self::Lattice(lattice) => &lattice.body,
        }
    }

    /// The point masses of a soft body, relative to its position. Any other body has none.
    pub fn points(self) -> &'a [Vec3A] {
        match self {
            Self::Shell(shell) => &shell.points,
            Self::Lattice(lattice) => &lattice.points,
            Self::Sphere(_) | Self::Rigid(_) => &[],
        }
    }

    /// The mass of the whole body, in kg.
    pub fn mass(self) -> f32 {
        match self {
            Self::Sphere(sphere) => sphere.node(false).linear.w.recip(),
            Self::Shell(shell) => shell.material.mass,
            Self::Rigid(rigid) => rigid.shape.mass,
            Self::Lattice(lattice) => lattice.shape.mass,
        }
    }

    pub fn as_sphere(self) -> Option<&'a Sphere> {
        if let Self::Sphere(sphere) = self { Some(sphere) } else { None }
    }

    pub fn as_shell(self) -> Option<&'a Shell> {
        if let Self::Shell(shell) = self { Some(shell) } else { None }
    }

    pub fn as_rigid(self) -> Option<&'a Rigid> {
        if let Self::Rigid(rigid) = self { Some(rigid) } else { None }
    }

    pub fn as_lattice(self) -> Option<&'a Lattice> {
        if let Self::Lattice(lattice) = self { Some(lattice) } else { None }
    }

    /// A box that holds the body closely.
    pub fn bounds(self) -> Aabb {
        match self {
            Self::Sphere(sphere) => sphere.body.bounds(),
            Self::Shell(shell) => shell.bounds(),
            Self::Rigid(rigid) => rigid.bounds(),
            Self::Lattice(lattice) => lattice.bounds(),
        }
    }

    /// Whether the body reaches into an obstacle by more than a resting contact does.
    pub fn overlaps(self, obstacle: Obstacle) -> bool {
        match self {
            Self::Sphere(sphere) => sphere.overlaps(obstacle),
            Self::Shell(shell) => shell.overlaps(obstacle),
            Self::Rigid(rigid) => rigid.overlaps(obstacle),
            Self::Lattice(lattice) => lattice.overlaps(obstacle),
        }
    }

    /// Whether the body reaches into a box by more than a resting contact does.
    pub fn reaches_into(self, space: Aabb) -> bool {
        self.overlaps(Obstacle::Box(space))
    }

    /// The sphere round all that the body may touch in this tick. A contact is due when two of these overlap.
    /// A rigid body and a lattice have none, because they are bounded by boxes.
    pub fn swept_bound(self, origin: DVec3) -> Option<BoundingSphere> {
        match self {
            Self::Sphere(sphere) => Some(sphere.swept_bound(origin)),
            Self::Shell(shell) => Some(shell.swept_bound(origin)),
            Self::Rigid(_) | Self::Lattice(_) => None,
        }
    }
}

/// The state that bodies of every kind have.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub id: BodyId,
    /// The position of the centre of mass.
    pub position: DVec3,
    pub velocity: Vec3A,
    /// All of the body is within this distance of its position.
    pub radius: f32,
    /// How far the body moved in the last tick. It is kept for drawing between ticks.
    #[serde(skip)]
    pub last_move: Vec3A,
    /// What water, wind and the floor do to the body in this tick.
    #[serde(skip)]
    pub external: ExternalForce,
    /// For how many ticks in a row the body has hardly moved.
    pub calm_ticks: u32,
    /// The impulses that warm-start its contacts in the next tick.
    pub impulses: ImpulseCache,
}

impl Body {
    pub fn new(id: BodyId, position: DVec3, velocity: Vec3A, radius: f32) -> Self {
        Self {
            id,
            position,
            velocity,
            radius,
            last_move: Vec3A::ZERO,
            external: ExternalForce::default(),
            calm_ticks: 0,
            impulses: ImpulseCache::default(),
        }
    }

    /// The box round the body's bounding sphere.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.position, self.radius.into())
    }

    /// The box round this tick's path, with room for a skin to wobble.
    pub fn swept_box(&self) -> Aabb {
        self.bounds().swept((self.velocity * DT).as_dvec3()).grown(SKIN_MARGIN.into())
    }

    /// The sphere round this tick's path, grown by a margin, relative to the broad phase's origin.
    #[inline]
    pub fn swept_bound(&self, origin: DVec3, margin: f32) -> BoundingSphere {
        let half_way = self.velocity * (DT / 2.0);
        BoundingSphere {
            centre: (self.position - origin).as_vec3a() + half_way,
            radius: self.radius + half_way.length() + margin,
        }
    }

    /// Whether the body is within a horizontal distance of a point.
    #[inline]
    pub fn is_within(&self, distance: f64, of: DVec3) -> bool {
        (self.position - of).xz().length_squared() < distance * distance
    }

    /// Whether it has fallen out of the world.
    #[inline(always)]
    pub fn has_fallen(&self) -> bool {
        self.position.y < ABYSS
    }

    #[inline]
    fn move_to(&mut self, position: DVec3) {
        self.last_move = (position - self.position).as_vec3a();
        self.position = position;
    }

    /// Counts one more calm tick, or starts the count again.
    #[inline]
    fn count_calm(&mut self, is_calm: bool) {
        let is_calm = is_calm && !self.external.is_windy;
        self.calm_ticks = if is_calm { self.calm_ticks.saturating_add(1) } else { 0 };
    }

    /// The acceleration of the body when it touches nothing, in m/s².
    #[inline]
    pub fn acceleration(&self) -> Vec3A {
        Vec3A::NEG_Y * GRAVITY + Vec3A::from(self.external.acceleration)
    }

    /// Semi-implicit Euler falls a little farther than the true parabola. This is the move that puts a body back on
    /// it, and is zero if the body touches anything.
    #[inline]
    fn free_fall_correction<'n>(
        &self,
        nodes: impl IntoIterator<Item = &'n Node>,
        stepping: &Stepping,
    ) -> Vec3A {
        if self.impulses.is_empty() && nodes.into_iter().all(|node| node.load() == 0.0) {
            self.acceleration() * -(DT / 2.0 / stepping.rate)
        } else {
            Vec3A::ZERO
        }
    }
}

/// An orientation after a small rotation, which is given as axis × angle.
#[inline]
fn rotated(orientation: Quat, rotation: Vec3A) -> Quat {
    unit_quat(Quat::from_vec4((rotation * 0.5).extend(1.0)) * orientation)
}
