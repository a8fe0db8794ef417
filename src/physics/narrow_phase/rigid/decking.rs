//! Finds floors and steps for the player among the rigid bodies and the lattices. The solver only keeps the two apart, so walking up
//! stairs and down slopes is done with these queries, as it is on blocks.

use glam::{DVec3, Mat3A, Vec3A};

use super::separating_axis::separation;
use crate::math::Aabb;
use crate::physics::Physics;
use crate::physics::body::character::CharacterProxy;
use crate::physics::body::rigid::convex::Convex;
use crate::physics::body::{Body, BodyId, BodyRef};
use crate::physics::local_box::LocalBox;
use crate::physics::tether::is_in_hand;
use crate::physics::tuning::{FLUSH_DISTANCE, GRAZE_DEPTH, SHOVABLE_MASS};

/// The pieces of such bodies in some space. A ball is left out, since it cannot be walked on.
pub struct Decking {
    origin: DVec3,
    pieces: Vec<(BodyId, Convex)>,
}

impl Physics {
    pub fn decking_in(&self, space: Aabb) -> Decking {
        self.pieces_in(space, |_| true)
    }

    /// The pieces of only those bodies that the player cannot shove and does not hold.
    pub fn masonry_in(&self, space: Aabb) -> Decking {
        self.pieces_in(space, |body| {
            body.mass() > SHOVABLE_MASS && !is_in_hand(&self.tethers, body.body().id)
        })
    }

    fn pieces_in(&self, space: Aabb, is_wanted: impl Fn(BodyRef) -> bool) -> Decking {
        let (origin, mut pieces) = (space.centre(), Vec::new());
        let bodies = self.rigids().map(BodyRef::Rigid).chain(self.lattices().map(BodyRef::Lattice));
        for body in bodies.filter(|&body| body.body().bounds().overlaps(space) && is_wanted(body)) {
            let &Body { id, position, .. } = body.body();
            let add = |piece: Convex| pieces.push((id, piece.moved((position - origin).as_vec3a())));
            match body {
                BodyRef::Rigid(rigid) if !rigid.shape.is_ball() => {
                    rigid.shape.pieces_near(
                        &Mat3A::from_quat(rigid.orientation),
                        LocalBox::of(space, position),
                        add,
                    );
                }
                BodyRef::Lattice(lattice) => lattice.pieces_near(LocalBox::of(space, position), add),
                _ => {}
            }
        }
        Decking { origin, pieces }
    }
}

impl Decking {
    /// The highest floor that is within a distance under a box, with the body that it is part of. The drop to it is
    /// negative if the box is a little way into it.
    pub fn floor_under(&self, bounds: Aabb, within: f64) -> Option<(BodyId, f64)> {
        let raised = self.cuboid(bounds).moved(Vec3A::Y * GRAZE_DEPTH);
        let drops = self
            .pieces
            .iter()
            .filter_map(|(body, piece)| Some((*body, drop_onto(&raised, piece)? - GRAZE_DEPTH)));
        drops
            .map(|(body, drop)| (body, f64::from(drop)))
            .filter(|floor| floor.1 <= within)
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The least lift that takes a box onto what it overlaps, if that is no higher than a limit and leaves it room.
    pub fn step_for(&self, bounds: Aabb, highest: f64) -> Option<f64> {
        let (cuboid, highest) = (self.cuboid(bounds), highest as f32);
        let raised = cuboid.moved(Vec3A::Y * highest);
        let lifts = self.overlapping(cuboid).map(|piece| Some(highest - drop_onto(&raised, piece)?));
        let lift = lifts.reduce(|a, b| Some(a?.max(b?)))??;
        self.overlapping(cuboid.moved(Vec3A::Y * lift)).next().is_none().then_some(lift.into())
    }

    pub fn overlaps(&self, bounds: Aabb) -> bool {
        self.overlapping(self.cuboid(bounds)).next().is_some()
    }

    fn cuboid(&self, bounds: Aabb) -> Convex {
        Convex::cuboid(LocalBox::of(bounds, self.origin))
    }

    fn overlapping(&self, cuboid: Convex) -> impl Iterator<Item = &Convex> {
        let pieces = self.pieces.iter().map(|(_, piece)| piece);
        pieces.filter(move |piece| separation(&cuboid, piece, 0.0).gap < -GRAZE_DEPTH)
    }
}

/// How far a box can go down before it stands on a piece, by conservative advancement. It is `None` if the box would
/// miss the piece, or meet it too steeply to stand.
fn drop_onto(cuboid: &Convex, piece: &Convex) -> Option<f32> {
    const STEPS: usize = 5;
    let mut drop = 0.0;
    for _ in 0..STEPS {
        let plane = separation(&cuboid.moved(Vec3A::NEG_Y * drop), piece, f32::MAX);
        if plane.gap < FLUSH_DISTANCE {
            return (plane.gap > -GRAZE_DEPTH && CharacterProxy::is_underfoot(plane.normal)).then_some(drop);
        } else if plane.normal.y <= 0.0 {
            return None;
        }
        drop += plane.gap / plane.normal.y;
    }
    None
}
