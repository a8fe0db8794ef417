//! What hands and machines do to bodies between ticks.

use glam::{DVec3, Vec3A};

use super::{Body, BodyId, Physics, Soft, Tether, Tethers};

impl Physics {
    pub fn tethers(&self) -> &Tethers {
        &self.tethers
    }

    /// Ties a body, or with none lets it go, and wakes it.
    pub fn tether(&mut self, id: BodyId, tether: Option<Tether>) {
        self.rouse(id);
        match tether {
            Some(tether) => drop(self.tethers.insert(id, tether)),
            None => drop(self.tethers.remove(&id)),
        }
    }

    /// Adds to the velocity of each part of a body, and wakes it. `change` is given the part's offset from the centre.
    pub fn kick(&mut self, id: BodyId, change: impl Fn(Vec3A) -> Vec3A) {
        self.rouse(id);
        match self.awake.softs.iter_mut().find(|soft| soft.body.id == id) {
            Some(soft) => soft.kick(change),
            None => self
                .awake
                .iter_mut()
                .filter(|body| body.id == id)
                .for_each(|body| body.velocity += change(Vec3A::ZERO)),
        }
    }

    /// A soft body of another shape is held at the same place as before.
    pub(super) fn retie(&mut self, id: BodyId) {
        if let (Some(tether), Some(soft)) =
            (self.tethers.get_mut(&id), self.awake.softs.iter().find(|soft| soft.body.id == id))
        {
            let Tether { target, pinned, .. } = *tether;
            *tether = Tether::new(&soft.body, Some(soft), target);
            (tether.target, tether.pinned) = (target, pinned);
        }
    }

    pub(super) fn rouse(&mut self, id: BodyId) {
        let is_it = |body: &Body| body.id == id;
        if !self.awake.iter().any(is_it) {
            self.rest.disturb(&mut self.awake, |group| group.bodies.iter().any(is_it));
        }
        self.awake.iter_mut().filter(|body| is_it(body)).for_each(|body| body.calm = 0);
    }
}

impl Soft {
    /// Of the whole, as if it were a hollow ball, rad/s.
    pub fn spin(&self) -> Vec3A {
        let points = self.points.iter().zip(&self.velocities);
        let whirl: Vec3A = points.map(|(point, &velocity)| point.cross(velocity - self.body.velocity)).sum();
        whirl * 1.5 / self.points.iter().map(|point| point.length_squared()).sum::<f32>().max(f32::EPSILON)
    }

    /// Whether anything pressed on its underside in the last tick.
    pub fn is_borne(&self) -> bool {
        self.points
            .iter()
            .zip(&self.loads)
            .any(|(point, &load)| load > 0.0 && point.y < -0.6 * point.length())
    }

    /// Under its centre, at its lowest point.
    pub fn foot(&self) -> DVec3 {
        self.body.position.with_y(self.bounds().min.y)
    }
}
