//! Holding, pinning and pushing toys.

use glam::{DVec3, Quat, Vec3A};

use super::{ToyId, ToyView, Toys};
use crate::math::{Aabb, unit_quat};
use crate::physics::{Decking, Tether};

/// A copy of the tether on the toy in hand, which outlasts the toy's being taken out and put back.
pub(crate) struct SavedHold {
    toy: ToyId,
    tether: Tether,
    /// Where the held part was.
    anchor: DVec3,
}

impl Toys {
    /// Tethers a toy by the part that is nearest to a point, and gives where that part is. A soft body keeps the pins
    /// in its other parts.
    pub fn tie(&mut self, id: ToyId, at: DVec3, pinned: bool) -> Option<DVec3> {
        let toy = self.get(id)?;
        let mut tether = Tether::new(toy.body, at);
        tether.pinned = pinned;
        let (place, tether) = (tether.target, tether.keeping_pins_of(self.physics.tethers().get(&id.0)));
        self.physics.set_tether(id.0, Some(tether));
        Some(place)
    }

    /// Draws a tethered toy to a target. With no target, it pins the toy where it is.
    pub fn lead(&mut self, id: ToyId, target: Option<DVec3>) {
        if let (Some(mut tether), Some(anchor)) =
            (self.physics.tethers().get(&id.0).cloned(), self.anchor(id))
        {
            (tether.target, tether.pinned) = (target.unwrap_or(anchor), target.is_none());
            if let Some(clamp) = tether.clamp.as_mut().filter(|_| target.is_none()) {
                clamp.orientation = self.get(id).map_or(clamp.orientation, |toy| toy.orientation_at(1.0));
            }
            self.physics.set_tether(id.0, Some(tether));
        }
    }

    /// Turns the way that a tethered prop is held, about the world's axes.
    pub fn twist(&mut self, id: ToyId, by: Quat) {
        if let Some(mut tether) = self.physics.tethers().get(&id.0).cloned()
            && let Some(clamp) = &mut tether.clamp
        {
            clamp.orientation = unit_quat(by * clamp.orientation);
            self.physics.set_tether(id.0, Some(tether));
        }
    }

    /// Takes a toy out of the hand. It keeps any pins.
    pub fn release(&mut self, id: ToyId) {
        self.physics
            .set_tether(id.0, self.physics.tethers().get(&id.0).cloned().and_then(Tether::out_of_hand));
    }

    /// Takes out all of a toy's pins.
    pub fn unpin(&mut self, id: ToyId) {
        if let Some(tether) = self.physics.tethers().get(&id.0).filter(|it| it.pins().next().is_some()) {
            self.physics.set_tether(id.0, tether.clone().unpinned());
        }
    }

    pub fn is_in_hand(&self, id: ToyId) -> bool {
        self.physics.tethers().get(&id.0).is_some_and(|tether| !tether.pinned)
    }

    /// Copies the tether of the toy in hand.
    pub fn hold_on(&self, id: ToyId) -> Option<SavedHold> {
        Some(SavedHold {
            toy: id,
            tether: self.physics.tethers().get(&id.0)?.clone(),
            anchor: self.anchor(id)?,
        })
    }

    /// Takes hold again of a toy that has been taken out and put back, unless it has come back pinned.
    pub fn renew(&mut self, SavedHold { toy: id, tether, anchor }: SavedHold) {
        let Some(toy) = self.get(id).filter(|_| !self.physics.tethers().contains_key(&id.0)) else { return };
        // A prop may have come back with other points, or as another kind of body.
        if toy.lattice().is_some() || toy.body.as_rigid().is_some() != tether.clamp.is_some() {
            self.tie(id, anchor, false);
        } else {
            self.physics.set_tether(id.0, tether.unpinned());
        }
    }

    /// Where the tethered part of a toy is.
    pub fn anchor(&self, id: ToyId) -> Option<DVec3> {
        let (tether, toy) = (self.physics.tethers().get(&id.0)?, self.get(id)?);
        Some(tether.anchor(toy.body))
    }

    /// Each place where a toy is pinned, from the oldest.
    pub fn pins_of(&self, id: ToyId) -> impl Iterator<Item = DVec3> {
        self.physics.tethers().get(&id.0).into_iter().flat_map(Tether::pins).map(|pin| pin.target)
    }

    /// Where a toy was last pinned, if it is.
    pub fn pinned_at(&self, id: ToyId) -> Option<DVec3> {
        self.pins_of(id).last()
    }

    /// Adds to the velocity of each part of a toy. `change` is given the part's offset from the centre.
    pub fn kick(&mut self, id: ToyId, change: impl Fn(Vec3A) -> Vec3A) {
        self.physics.kick(id.0, change);
    }

    /// Gives a toy a velocity, and perhaps a spin.
    pub fn set_motion(&mut self, id: ToyId, velocity: Vec3A, spin: Option<Vec3A>) {
        self.physics.set_motion(id.0, velocity, spin);
    }

    /// The prop that bears a box, if one is within a distance under it, and the drop to it.
    pub fn prop_under(&self, decking: &Decking, bounds: Aabb, within: f64) -> Option<(ToyView<'_>, f64)> {
        let (body, drop) = decking.floor_under(bounds, within)?;
        Some((self.get(ToyId(body))?, drop))
    }
}
