//! A tether holds a body in the hand or on a pin. It says which part of the body is held, and where that is drawn to.

use std::collections::BTreeMap;

use glam::{DVec3, Quat, Vec3, Vec3A};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use super::body::moments::nearest_of;
use super::body::rigid::Rigid;
use super::body::shell::Shell;
use super::body::{Body, BodyId, BodyRef};

/// The points within an angle of the one that was grabbed are held with it. This is the cosine of that angle.
const PATCH_COSINE: f32 = 0.945;
/// A soft body is held in at most this many places at once.
const PINS_IN_A_BODY: usize = 8;
/// A tether stops a toy's swing at this rate, in 1/s.
const HOLD_DRAG: f32 = 2.0;
/// A tether stops a toy's spin at this rate, in 1/s.
const HOLD_SPIN_DRAG: f32 = 5.0;

pub type Tethers = BTreeMap<BodyId, Tether>;

pub fn is_pinned(tethers: &Tethers, id: BodyId) -> bool {
    tethers.get(&id).is_some_and(|tether| tether.pinned)
}

pub fn is_in_hand(tethers: &Tethers, id: BodyId) -> bool {
    tethers.get(&id).is_some_and(|tether| !tether.pinned)
}

/// World files hold a tether by these names.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Tether {
    /// The points of a soft body that are held. Any other body has none.
    pub(super) points: Vec<u16>,
    pub target: DVec3,
    pub pinned: bool,
    #[serde(default)]
    pub clamp: Option<Clamp>,
    /// The pins that hold other parts of a soft body, from the oldest. None has any of its own.
    #[serde(default)]
    earlier: Vec<Tether>,
}

/// The solver's state holds the fields by their order, so the clamp is written whenever something follows it.
impl Serialize for Tether {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let extras = if self.earlier.is_empty() { usize::from(self.clamp.is_some()) } else { 2 };
        let mut fields = serializer.serialize_struct("Tether", 3 + extras)?;
        fields.serialize_field("points", &self.points)?;
        fields.serialize_field("target", &self.target)?;
        fields.serialize_field("pinned", &self.pinned)?;
        if extras > 0 {
            fields.serialize_field("clamp", &self.clamp)?;
        }
        if extras > 1 {
            fields.serialize_field("earlier", &self.earlier)?;
        }
        fields.end()
    }
}

/// How a rigid body is held. It does not dangle, but keeps the way that it is turned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clamp {
    /// The spot that is held, from the centre of mass and in the body's own frame.
    pub spot: Vec3,
    /// The orientation that the body is drawn to.
    pub orientation: Quat,
}

impl Tether {
    /// Holds a body where it is. A sphere is held by its centre, a soft body by the patch of it that is nearest to
    /// `at`, and a rigid body at that very spot.
    pub fn new(body: BodyRef, at: DVec3) -> Self {
        let points = match body {
            BodyRef::Shell(shell) => patch_near(shell, at),
            BodyRef::Lattice(lattice) => lattice.patch_near(at),
            BodyRef::Sphere(_) | BodyRef::Rigid(_) => Vec::new(),
        };
        let clamp = body.as_rigid().map(|&Rigid { orientation, ref body, .. }| Clamp {
            spot: orientation.inverse() * (at - body.position).as_vec3(),
            orientation,
        });
        let tether = Self { points, target: at, pinned: false, clamp, earlier: Vec::new() };
        Self { target: tether.anchor(body), ..tether }
    }

    /// Takes over the pins of a soft body's last tether, but for any that holds some of the same points. If there are
    /// too many, the oldest come out.
    pub fn keeping_pins_of(self, last: Option<&Self>) -> Self {
        let is_elsewhere =
            |pin: &&Self| !pin.points.is_empty() && pin.points.iter().all(|it| !self.points.contains(it));
        let pins = last.into_iter().flat_map(Self::pins).filter(is_elsewhere);
        let mut earlier: Vec<Self> = pins.map(|pin| Self { earlier: Vec::new(), ..pin.clone() }).collect();
        earlier.drain(..earlier.len().saturating_sub(PINS_IN_A_BODY - 1));
        Self { earlier, ..self }
    }

    /// Each place where the body is held, from the oldest.
    pub fn holds(&self) -> impl Iterator<Item = &Self> {
        self.earlier.iter().chain([self])
    }

    pub fn pins(&self) -> impl Iterator<Item = &Self> {
        self.holds().filter(|hold| hold.pinned)
    }

    /// Whether the body is held in several places, and so can be drawn out between them.
    pub fn is_stretching(&self) -> bool {
        !self.earlier.is_empty()
    }

    /// What is left when the hand lets go.
    pub fn out_of_hand(mut self) -> Option<Self> {
        if self.pinned {
            Some(self)
        } else {
            self.earlier.pop().map(|last| Self { earlier: self.earlier, ..last })
        }
    }

    /// What is left when the pins are taken out.
    pub fn unpinned(self) -> Option<Self> {
        (!self.pinned).then(|| Self { earlier: Vec::new(), ..self })
    }

    /// Holds a body that has taken another's place where that was held. It keeps the holds that `is_kept` accepts the
    /// anchors of. A hand stays where it is, and a pin moves to the part that it now holds.
    pub fn moved_to(&self, [old, new]: [BodyRef; 2], is_kept: impl Fn(DVec3) -> bool) -> Option<Self> {
        self.holds().filter(|hold| is_kept(hold.anchor(old))).fold(None, |last, hold| {
            let tether = Self::new(new, hold.anchor(old));
            let target = if hold.pinned { tether.target } else { hold.target };
            Some(Self { target, pinned: hold.pinned, ..tether }.keeping_pins_of(last.as_ref()))
        })
    }

    /// Where the held part of the body is.
    pub fn anchor(&self, body: BodyRef) -> DVec3 {
        if let Some((rigid, clamp)) = body.as_rigid().zip(self.clamp) {
            return rigid.body.position + (rigid.orientation * clamp.spot).as_dvec3();
        }
        let held = self.points.iter().filter_map(|&point| body.points().get(usize::from(point)));
        body.body().position + (held.sum::<Vec3A>() / self.points.len().max(1) as f32).as_dvec3()
    }

    /// How far the middle of the held nodes is from where the tether wants it.
    pub(super) fn gap(&self, body: BodyRef) -> Vec3A {
        let centre_to_target = |clamp: Clamp| {
            (self.target - body.body().position).as_vec3a() - Vec3A::from(clamp.orientation * clamp.spot)
        };
        self.clamp.map_or_else(|| (self.target - self.anchor(body)).as_vec3a(), centre_to_target)
    }

    /// Holds a shell whose shape or size has changed by the same side as before. A hand stays where it is. A pin moves
    /// with that side, or it would drag the skin in or out to where the old one was.
    pub fn follow_reshaping(&mut self, shell: &Shell) {
        self.earlier.iter_mut().for_each(|pin| pin.follow_reshaping(shell));
        let Self { points, target, .. } = Self::new(BodyRef::Shell(shell), self.target);
        self.points = points;
        if self.pinned {
            self.target = target;
        }
    }

    /// Damps the swing and spin of the body in this tick. A body in the hand is also kept awake.
    #[inline(always)]
    pub fn steady(&self, body: &mut Body) {
        body.external.spin_drag = body.external.spin_drag.max(HOLD_SPIN_DRAG);
        body.external.acceleration -= Vec3::from(body.velocity) * HOLD_DRAG;
        if !self.pinned {
            body.calm_ticks = 0;
        }
    }
}

fn patch_near(shell: &Shell, at: DVec3) -> Vec<u16> {
    let at = (at - shell.body.position).as_vec3a();
    let skin = 0..shell.shape.skin_point_count();
    let middle = shell.shape.rest[nearest_of(&shell.points[skin.clone()], at)];
    skin.filter(|&point| shell.shape.rest[point].dot(middle) > PATCH_COSINE)
        .map(|point| point as u16)
        .collect()
}
