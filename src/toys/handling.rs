//! Holding, pinning and pushing toys.

use glam::{DVec3, Vec3A};

use super::{FRUIT_LIMIT, SOFT_LIMIT, Toy, ToyId, ToyLimit, ToyView, Toys};
use crate::physics::Tether;

/// How many toys a world has, without the player's ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToyCounts {
    /// Of every tier.
    pub fruits: usize,
    /// Jellies and plushes.
    pub soft_bodies: usize,
}

impl Toys {
    pub fn get(&self, id: ToyId) -> Option<ToyView<'_>> {
        self.iter().find(|toy| toy.id() == id)
    }

    pub fn counts(&self) -> ToyCounts {
        let has_ball = self.avatar.is_some_and(|avatar| self.softs.contains_key(&avatar.0));
        ToyCounts {
            fruits: self.physics.sets().map(|(bodies, _)| bodies.balls.len()).sum(),
            soft_bodies: self.softs.len() - usize::from(has_ball),
        }
    }

    /// Whether the world can take so many more of a toy.
    pub fn check_room(&self, toy: Toy, count: usize) -> Result<(), ToyLimit> {
        let ToyCounts { fruits, soft_bodies } = self.counts();
        match toy {
            Toy::Fruit(_) if fruits + count > FRUIT_LIMIT => Err(ToyLimit::Fruits),
            Toy::Jelly(_) | Toy::Plush(_) if soft_bodies + count > SOFT_LIMIT => Err(ToyLimit::SoftBodies),
            _ => Ok(()),
        }
    }

    /// Ties a toy by the part nearest to a point, and gives where that part is.
    pub fn tie(&mut self, id: ToyId, at: DVec3, pinned: bool) -> Option<DVec3> {
        let toy = self.get(id)?;
        let mut tether = Tether::new(toy.body(), toy.innards(), at);
        tether.pinned = pinned;
        let place = tether.target;
        self.physics.tether(id.0, Some(tether));
        Some(place)
    }

    /// Draws a tied toy to a place, or with none pins it where it is.
    pub fn lead(&mut self, id: ToyId, target: Option<DVec3>) {
        if let (Some(mut tether), Some(anchor)) =
            (self.physics.tethers().get(&id.0).cloned(), self.anchor(id))
        {
            (tether.target, tether.pinned) = (target.unwrap_or(anchor), target.is_none());
            self.physics.tether(id.0, Some(tether));
        }
    }

    pub fn untie(&mut self, id: ToyId) {
        self.physics.tether(id.0, None);
    }

    /// Where a toy is tied.
    pub fn anchor(&self, id: ToyId) -> Option<DVec3> {
        let (tether, toy) = (self.physics.tethers().get(&id.0)?, self.get(id)?);
        Some(tether.anchor(toy.body(), toy.innards()))
    }

    pub fn pinned(&self) -> impl Iterator<Item = ToyId> {
        self.physics.tethers().iter().filter(|(_, tether)| tether.pinned).map(|(&id, _)| ToyId(id))
    }

    /// Where a toy is pinned, if it is.
    pub fn pinned_at(&self, id: ToyId) -> Option<DVec3> {
        self.physics.tethers().get(&id.0).filter(|tether| tether.pinned).map(|tether| tether.target)
    }

    /// Adds to the velocity of each part of a toy. `change` is given the part's offset from the centre.
    pub fn kick(&mut self, id: ToyId, change: impl Fn(Vec3A) -> Vec3A) {
        self.physics.kick(id.0, change);
    }
}
