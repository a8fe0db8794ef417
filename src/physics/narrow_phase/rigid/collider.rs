//! A rigid body as the narrow phase sees it, and its manifolds with other solids.

use glam::{DVec3, Mat3A, Vec3A};

use super::manifold_cache::ManifoldCache;
use super::solids::{Encounter, SolidCollider};
use super::tiles::BlockTiles;
use crate::math::unit;
use crate::physics::body::BodyId;
use crate::physics::body::rigid::Rigid;
use crate::physics::body::rigid::convex::Convex;
use crate::physics::body::rigid::shape::RigidShape;
use crate::physics::local_box::LocalBox;
use crate::physics::solver::manifold::Manifold;
use crate::physics::tuning::{BURIED, GRAZE_DEPTH, RIGID_MARGIN};

/// In a heap, the way that two bodies part is this much steeper, so that the heap swells upwards into a pile.
const HEAP_LIFT: f32 = 2.0;

pub struct RigidCollider<'a> {
    pub id: BodyId,
    pub position: DVec3,
    pub axes: Mat3A,
    /// How far its centre is about to move.
    pub motion: Vec3A,
    pub margin: f32,
    /// Its odometer now, and after that move.
    pub odometer: [f64; 2],
    pub is_in_heap: bool,
    pub shape: &'a RigidShape,
}

impl<'a> RigidCollider<'a> {
    pub fn of(rigid: &'a Rigid) -> Self {
        let motion = rigid.free_motion();
        Self {
            id: rigid.body.id,
            position: rigid.body.position,
            axes: Mat3A::from_quat(rigid.orientation),
            motion: motion.shift,
            margin: rigid.margin(),
            odometer: [rigid.odometer, rigid.odometer + f64::from(motion.reach(rigid.body.radius))],
            is_in_heap: rigid.heap_slide.is_some(),
            shape: &rigid.shape,
        }
    }

    /// Parts what other bodies read of a body from the cache that it writes.
    pub fn split(rigid: &'a mut Rigid) -> (Self, &'a mut ManifoldCache) {
        let RigidCollider { id, position, axes, motion, margin, odometer, is_in_heap, .. } =
            RigidCollider::of(rigid);
        (
            Self { id, position, axes, motion, margin, odometer, is_in_heap, shape: &rigid.shape },
            &mut rigid.contacts,
        )
    }

    /// How the body meets something that is not rigid, and that is about to move by `motion`.
    pub fn meeting(&self, motion: Vec3A) -> Encounter {
        Encounter { other: None, motion: self.motion - motion, margin: self.margin + RIGID_MARGIN / 2.0 }
    }

    /// The box round all that the body may touch in an encounter, relative to its centre.
    pub fn path(&self, encounter: &Encounter) -> LocalBox {
        self.shape.bounds.turned(&self.axes).swept(encounter.motion).grown(encounter.margin)
    }

    /// Pairs a piece of another solid with each of the body's own that it may touch.
    #[inline]
    pub fn add_pairs(&self, theirs: &Convex, encounter: &Encounter, solids: &mut SolidCollider) {
        if solids.is_full() {
            return;
        }
        let reach = theirs.bounds().swept(-encounter.motion).grown(encounter.margin);
        self.shape.pieces_near(&self.axes, reach, |ours| solids.add(&ours, theirs, encounter));
    }

    pub fn collide_blocks(
        &self,
        tiles: &BlockTiles,
        solids: &mut SolidCollider,
        manifolds: &mut Vec<Manifold>,
    ) {
        let encounter = self.meeting(Vec3A::ZERO);
        tiles.pieces_near(self.position, self.path(&encounter), |theirs| {
            self.add_pairs(&theirs, &encounter, solids)
        });
        solids.finish(&encounter, manifolds);
    }

    pub fn collide(&self, other: &Self, solids: &mut SolidCollider, manifolds: &mut Vec<Manifold>) {
        let offset = (other.position - self.position).as_vec3a();
        // Two boxes whose middles are this near are in a heap, and need no closer look.
        let thickness = (self.shape.thinnest + other.shape.thinnest) / 2.0;
        if offset.length() < BURIED * thickness && self.shape.is_solid_lump() && other.shape.is_solid_lump() {
            return manifolds.push(self.parting_from(other, thickness - offset.length()));
        }
        let encounter = Encounter {
            other: Some(offset),
            motion: self.motion - other.motion,
            margin: self.margin + other.margin,
        };
        other.shape.pieces_near(&other.axes, self.path(&encounter).moved(-offset), |theirs| {
            self.add_pairs(&theirs.moved(offset), &encounter, solids);
        });
        let known = manifolds.len();
        solids.finish(&encounter, manifolds);
        if let Some(depth) = self.tangle_depth(other, &manifolds[known..]) {
            manifolds.truncate(known);
            manifolds.push(self.parting_from(other, depth));
        }
    }

    /// The manifold that slides the body out of another that it is deep in.
    fn parting_from(&self, other: &Self, depth: f32) -> Manifold {
        let on_one_spot = || self.id.direction_from(other.id);
        let way_out = (self.position - other.position).as_vec3a().try_normalize().unwrap_or_else(on_one_spot);
        let lift = if self.is_in_heap && other.is_in_heap { HEAP_LIFT.copysign(way_out.y) } else { 0.0 };
        Manifold { is_tangle: true, ..Manifold::through_centres(unit(way_out + Vec3A::Y * lift), -depth) }
    }

    /// If two bodies are tangled, this gives how deep they are in each other. They are then slid apart as wholes.
    ///
    /// They are tangled if their manifolds push both ways, and so could never part them. They are also tangled if they
    /// are nearly on one spot, since the manifolds of a heap would draw it out into a row.
    fn tangle_depth(&self, other: &Self, manifolds: &[Manifold]) -> Option<f32> {
        /// Two normals oppose each other if the cosine between them is below this.
        const OPPOSED: f32 = -0.5;
        let deep = manifolds.iter().map(Manifold::plane).filter(|plane| plane.gap < -GRAZE_DEPTH);
        let depth = deep.clone().map(|plane| -plane.gap).reduce(f32::max)?;
        let is_locked = deep.clone().any(|a| deep.clone().any(|b| a.normal.dot(b.normal) < OPPOSED));
        let is_heaped = 2.0 * depth > self.shape.thinnest.min(other.shape.thinnest)
            && self.position.distance(other.position) < self.shape.radius.min(other.shape.radius).into();
        (is_locked || is_heaped).then_some(depth)
    }
}
