//! What one lattice finds in a tick. Lattices are searched on all cores, and their findings are then taken in turn.

use glam::Vec3A;

use crate::physics::body::lattice::Lattice;
use crate::physics::body::set::BodyIndex;
use crate::physics::narrow_phase::geometry::ContactPlane;
use crate::physics::solver::contact::{ContactSide, NodeBlend};
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::tuning::{DT, LATTICE_RECOVERY, LATTICE_SINKING, TOUCH_DISTANCE};

#[derive(Default)]
pub struct LatticeFindings {
    pub touches: Vec<LatticeTouch>,
    pub hard_hits: Vec<HardHit>,
    /// The bodies that it is so deep in that contacts could not part them.
    pub tangles: Vec<BodyIndex>,
    /// The height to which a bounce pad that it touches throws it, in metres.
    pub launch: f32,
    /// How far it is to slide out from under the character in this tick.
    pub squeeze: Vec3A,
}

/// A contact between a lattice and something else.
pub struct LatticeTouch {
    pub ours: NodeBlend,
    pub theirs: ContactSide,
    /// The normal points at the lattice.
    pub plane: ContactPlane,
    pub friction: f32,
    pub key: ContactKey,
    /// The impulse that it ended the last tick with.
    pub impulse: Vec3A,
    /// The other side, if that is a body.
    pub partner: Option<BodyIndex>,
}

/// A contact that is about to close faster than the lattice could recover from.
#[derive(Clone, Copy)]
pub struct HardHit {
    /// It is `None` for the blocks.
    pub partner: Option<BodyIndex>,
    /// The normal points at the lattice.
    pub plane: ContactPlane,
}

/// A lattice and one thing that it may touch.
pub struct Meeting<'a> {
    pub out: &'a mut LatticeFindings,
    pub lattice: &'a Lattice,
    pub partner: Option<BodyIndex>,
    /// The key of its contacts, but for their parts.
    pub key: ContactKey,
    /// The velocity of the lattice relative to the other, if a hit between them can be too hard.
    pub velocity: Option<Vec3A>,
}

impl LatticeFindings {
    pub fn clear(&mut self) {
        self.touches.clear();
        self.hard_hits.clear();
        self.tangles.clear();
        (self.launch, self.squeeze) = (0.0, Vec3A::ZERO);
    }
}

impl Meeting<'_> {
    /// Adds a contact whose normal points at the lattice. No other contact of this meeting may have the same `part`.
    #[inline]
    pub fn add(
        &mut self,
        part: u32,
        ours: NodeBlend,
        theirs: ContactSide,
        plane: ContactPlane,
        friction: f32,
    ) {
        let (key, partner) = (self.key.with_part(part), self.partner);
        let closing = self.velocity.map_or(0.0, |velocity| -plane.normal.dot(velocity));
        if closing > self.lattice.material.crushing_speed && plane.gap < closing * DT + TOUCH_DISTANCE {
            self.out.hard_hits.push(HardHit { partner, plane });
        }
        let plane = ContactPlane { gap: partner.map_or(plane.gap, |_| felt_gap(plane.gap)), ..plane };
        let impulse = self.lattice.body.impulses.get_sorted(key);
        self.out.touches.push(LatticeTouch { ours, theirs, plane, friction, key, impulse, partner });
    }

    /// Notes that the two are tangled.
    pub fn tangle(&mut self) {
        self.out.tangles.extend(self.partner);
    }
}

/// The gap that a contact between a lattice and a body is solved with.
#[inline]
fn felt_gap(gap: f32) -> f32 {
    let [shallowest, deepest] = LATTICE_SINKING;
    gap.max(-LATTICE_RECOVERY) + gap.clamp(-deepest, -shallowest) + shallowest
}
