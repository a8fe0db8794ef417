//! Finds what a wheel stands on, with a few rays through the blocks and the props near it.
//!
//! The land is made of steps that are higher than a wheel's hub. So a wheel meets a low step as if a ramp led up to it.

use glam::{DVec3, Mat3A, Vec3A};

use crate::physics::body::BodyKind;
use crate::physics::body::rigid::convex::Convex;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::broad_phase::rigid_pairs::RigidPairs;
use crate::physics::local_box::LocalBox;
use crate::physics::narrow_phase::rigid::tiles::BlockTiles;
use crate::world::{Block, World};

/// A wheel climbs a step that is up to this many of its radii high.
const STEP_HEIGHT: f32 = 1.6;
/// The ramp to a step has this slope, and ends this many radii before it.
const RAMP_SLOPE: f32 = 0.5;
const LANDING: f32 = 0.6;
/// A step is looked for this many radii above the ground, so that no seam counts as one.
const KERB: f32 = 0.08;
/// A face is a wall if the upward part of its normal is under this.
const WALL: f32 = 0.3;
/// A wheel stands on nothing that is tilted from it by more than the angle with this cosine.
const STEEPEST: f32 = 0.45;

/// All that wheels may stand on.
pub struct Roads<'a> {
    pub world: &'a World,
    pub tiles: &'a mut BlockTiles,
    pub rigid_pairs: &'a RigidPairs,
}

/// The pieces round one wheel, relative to its mount. Each has the index of its body, unless it is of the blocks.
pub struct Road(Vec<(Convex, Option<BodyIndex>)>);

/// Where a wheel is, relative to its mount.
#[derive(Clone, Copy)]
pub struct WheelShape {
    pub radius: f32,
    pub up: Vec3A,
    pub forward: Vec3A,
    /// Its hub hangs no farther than this below its mount.
    pub longest_drop: f32,
}

/// Something that a ray has met.
#[derive(Clone, Copy)]
pub struct RoadHit {
    pub distance: f32,
    pub normal: Vec3A,
    pub surface: Block,
    pub body: Option<BodyIndex>,
}

/// What is under and in front of a wheel.
#[derive(Default)]
pub struct WheelGround {
    /// How far the hub would have to drop to touch the true ground.
    pub true_drop: Option<f32>,
    /// What bears it, which may be the ramp to a step. The distance is the drop of the hub.
    pub ground: Option<RoadHit>,
    /// The nearest wall that is too high to climb. The distance is its gap from the tyre.
    pub wall: Option<RoadHit>,
}

impl Roads<'_> {
    /// The road round a wheel that is mounted at a place. It leaves out the bodies that `is_own`.
    pub fn round(
        &mut self,
        mount: DVec3,
        radius: f32,
        bodies: &BodySet,
        is_own: impl Fn(BodyIndex) -> bool,
    ) -> Road {
        let reach =
            LocalBox::around(Vec3A::ZERO, Vec3A::splat(radius * (STEP_HEIGHT / RAMP_SLOPE + LANDING)));
        let mut pieces = Vec::new();
        self.tiles.load(self.world, mount, reach);
        self.tiles.pieces_near(mount, reach, |piece| pieces.push((piece, None)));
        self.rigid_pairs.rigids_in(reach.in_world(mount), |nth| {
            let (rigid, index) = (&bodies.rigids[nth as usize], bodies.index_of(BodyKind::Rigid, nth));
            let (offset, axes) =
                ((rigid.body.position - mount).as_vec3a(), Mat3A::from_quat(rigid.orientation));
            if !is_own(index) {
                let add = |piece: Convex| pieces.push((piece.moved(offset), Some(index)));
                rigid.shape.pieces_near(&axes, reach.moved(-offset), add);
            }
        });
        Road(pieces)
    }
}

impl Road {
    pub fn footing(&self, wheel: WheelShape) -> WheelGround {
        let WheelShape { radius, up, longest_drop, .. } = wheel;
        let floor = self
            .cast(up * radius, -up, 4.0 * radius + longest_drop)
            .filter(|hit| hit.normal.dot(up) > STEEPEST);
        let ground =
            floor.map(|hit| RoadHit { distance: hit.distance - radius - radius / hit.normal.dot(up), ..hit });
        let mut footing = WheelGround { true_drop: ground.map(|hit| hit.distance), ground, wall: None };
        if up.y > STEEPEST {
            let foot = -up * floor.map_or(f32::MAX, |hit| hit.distance - radius).min(longest_drop + radius);
            let ahead = wheel.forward.with_y(0.0).normalize_or_zero();
            [ahead, -ahead].into_iter().for_each(|way| self.look_for_step(foot, way, wheel, &mut footing));
        }
        footing
    }

    /// Looks along a level way from the foot of a wheel, and notes the step or the wall that is there.
    fn look_for_step(
        &self,
        foot: Vec3A,
        way: Vec3A,
        WheelShape { radius, up, .. }: WheelShape,
        footing: &mut WheelGround,
    ) {
        let (start, height) = (foot + Vec3A::Y * (KERB * radius), STEP_HEIGHT * radius);
        let face = self.cast(start, way, height / RAMP_SLOPE + LANDING * radius);
        let Some(face) = face.filter(|face| face.normal.y.abs() < WALL) else { return };
        let over_the_edge = start + way * face.distance - face.normal * (KERB * radius) + Vec3A::Y * height;
        let Some(top) = self.cast(over_the_edge, Vec3A::NEG_Y, height) else {
            let gap = (face.distance - radius) * -way.dot(face.normal);
            if footing.wall.is_none_or(|nearest| gap < nearest.distance) {
                footing.wall = Some(RoadHit { distance: gap, ..face });
            }
            return;
        };
        let run = (face.distance - LANDING * radius).max(0.0);
        let rise = over_the_edge.y - top.distance - RAMP_SLOPE * run - foot.y;
        let drop = -foot.dot(up) - radius - rise * up.y;
        if footing.ground.is_none_or(|ground| drop < ground.distance) {
            let normal =
                if run > 0.0 { (Vec3A::Y - way * RAMP_SLOPE).normalize_or(Vec3A::Y) } else { Vec3A::Y };
            footing.ground =
                Some(RoadHit { distance: drop, normal, ..top }).filter(|_| normal.dot(up) > STEEPEST);
        }
    }

    /// The first piece that a ray meets. One that starts inside any piece meets nothing.
    fn cast(&self, origin: Vec3A, direction: Vec3A, reach: f32) -> Option<RoadHit> {
        let hits = self.0.iter().filter_map(|&(ref piece, body)| {
            let (distance, normal) = piece.cast(origin, direction)?;
            Some(RoadHit { distance, normal, surface: piece.surface, body })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
            .filter(|hit| (0.0..=reach).contains(&hit.distance))
    }
}
