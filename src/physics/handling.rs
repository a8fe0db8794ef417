//! What the game does with bodies between ticks: it adds, finds, removes, holds and pushes them.

use glam::Vec3A;

use super::Physics;
use super::body::lattice::Lattice;
use super::body::lattice::material::LatticeMaterial;
use super::body::rigid::Rigid;
use super::body::shell::material::ShellMaterial;
use super::body::shell::shape::ShellShape;
use super::body::sphere::SphereOverrides;
use super::body::{AnyBody, BodyId, BodyKind, BodyRef};
use super::directory::{BodyLocation, SetId};
use super::tether::{Tether, Tethers};
use crate::world::World;

/// Whether a body takes part in ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Awake,
    /// It is at rest, and wakes when something disturbs it.
    Asleep,
    /// It was stopped in mid-motion because the player is far away.
    Parked,
}

impl From<SetId> for Activity {
    fn from(set: SetId) -> Self {
        match set {
            SetId::Awake => Self::Awake,
            SetId::Asleep(_) => Self::Asleep,
            SetId::Parked(_) => Self::Parked,
        }
    }
}

impl Physics {
    /// Adds a body, awake. No other body may have its id.
    pub fn add(&mut self, body: AnyBody) {
        let (id, kind) = (body.as_ref().body().id, body.as_ref().kind());
        debug_assert!(self.directory.get(id).is_none(), "{id:?} is in use");
        let index = self.awake.count(kind) as u32;
        self.directory.insert(id, BodyLocation { set: SetId::Awake, kind, index });
        self.awake.push(body);
    }

    pub fn get(&self, id: BodyId) -> Option<(BodyRef<'_>, Activity)> {
        let BodyLocation { set, kind, index } = self.directory.get(id)?;
        let bodies = if set == SetId::Awake { &self.awake } else { self.islands.set(set)? };
        Some((bodies.nth_of_kind(kind, index as usize), set.into()))
    }

    /// Every body: first the awake ones, then the parked ones, and then the sleeping ones.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyRef<'_>, Activity)> {
        let sets = [(SetId::Awake, &self.awake)].into_iter().chain(self.islands.sets());
        sets.flat_map(|(set, bodies)| bodies.refs().map(move |body| (body, set.into())))
    }

    /// Every rigid body, awake or not.
    pub fn rigids(&self) -> impl Iterator<Item = &Rigid> {
        self.awake.rigids.iter().chain(self.islands.sets().flat_map(|(_, bodies)| &bodies.rigids))
    }

    /// Every lattice, awake or not.
    pub fn lattices(&self) -> impl Iterator<Item = &Lattice> {
        self.awake.lattices.iter().chain(self.islands.sets().flat_map(|(_, bodies)| &bodies.lattices))
    }

    /// The awake bodies of one kind.
    pub fn awake(&self, kind: BodyKind) -> impl Iterator<Item = BodyRef<'_>> {
        self.awake.of_kind(kind)
    }

    /// How many bodies of a kind there are, awake or not.
    pub fn count(&self, kind: BodyKind) -> usize {
        self.directory.count(kind)
    }

    /// Removes bodies with their joints, and wakes whatever they touched.
    pub fn remove(&mut self, ids: Vec<BodyId>) {
        self.activate_islands_of(ids.iter().copied());
        self.broad_phase.invalidate(&mut self.awake.spheres);
        self.remove_awake(ids);
    }

    pub(super) fn remove_awake(&mut self, mut ids: Vec<BodyId>) {
        if ids.is_empty() {
            return;
        }
        ids.sort_unstable();
        for id in &ids {
            self.directory.remove(*id);
            self.tethers.remove(id);
        }
        self.joints.extract(|joint| joint.bodies().any(|body| ids.binary_search(&body).is_ok()));
        self.broad_phase.invalidate(&mut self.awake.spheres);
        self.awake.retain(|body| ids.binary_search(&body.id).is_err());
        self.directory.record(SetId::Awake, &self.awake);
    }

    /// Removes every body.
    pub fn clear(&mut self) {
        let (is_sleep_forbidden, joints) = (self.is_sleep_forbidden, self.joints.emptied());
        *self = Self { is_sleep_forbidden, joints, ..Self::default() };
    }

    /// Gives a shell another shape or material, and wakes it. If its size or shape changes, it starts again from its
    /// rest pose.
    pub fn refit(&mut self, id: BodyId, shape: &'static ShellShape, material: ShellMaterial, world: &World) {
        let Some(BodyLocation { kind: BodyKind::Shell, index, .. }) = self.wake(id) else { return };
        let shell = &mut self.awake.shells[index as usize];
        let is_reshaped = !shell.has_rest_pose(shape, material.scale);
        let radii = [&shell.material, &material].map(|it| it.scale + it.thickness);
        shell.refit(shape, material, &mut world.reader());
        if is_reshaped && let Some(tether) = self.tethers.get_mut(&id) {
            tether.follow_reshaping(shell);
        }
        if is_reshaped {
            self.regrow_joint_ends(id, radii);
        }
    }

    /// Gives a lattice another squish, and wakes it.
    pub fn set_squish(&mut self, id: BodyId, squish: f32) {
        if let Some(BodyLocation { kind: BodyKind::Lattice, index, .. }) = self.wake(id) {
            let lattice = &mut self.awake.lattices[index as usize];
            lattice.material = LatticeMaterial::new(squish, &lattice.shape);
        }
    }

    /// Adds to the velocity of each part of a body, and wakes it. `change` is given the part's offset from the centre.
    pub fn kick(&mut self, id: BodyId, change: impl Fn(Vec3A) -> Vec3A) {
        let Some(BodyLocation { kind, index, .. }) = self.wake(id) else { return };
        match kind {
            BodyKind::Sphere => self.awake.spheres[index as usize].body.velocity += change(Vec3A::ZERO),
            BodyKind::Shell => self.awake.shells[index as usize].kick(change),
            BodyKind::Rigid => self.awake.rigids[index as usize].kick(change),
            BodyKind::Lattice => self.awake.lattices[index as usize].kick(change),
        }
    }

    /// Gives a body a velocity and perhaps a spin, and wakes it. A soft body that is given a spin stops wobbling.
    pub fn set_motion(&mut self, id: BodyId, velocity: Vec3A, spin: Option<Vec3A>) {
        let Some(BodyLocation { kind, index, .. }) = self.wake(id) else { return };
        match kind {
            BodyKind::Sphere => {
                let sphere = &mut self.awake.spheres[index as usize];
                (sphere.body.velocity, sphere.spin) = (velocity, spin.unwrap_or(sphere.spin));
            }
            BodyKind::Shell => {
                let shell = &mut self.awake.shells[index as usize];
                let change = if spin.is_some() { velocity } else { velocity - shell.body.velocity };
                if spin.is_some() {
                    shell.velocities.fill(Vec3A::ZERO);
                }
                shell.kick(|offset| change + spin.unwrap_or_default().cross(offset));
            }
            BodyKind::Rigid => {
                let rigid = &mut self.awake.rigids[index as usize];
                (rigid.body.velocity, rigid.spin) = (velocity, spin.unwrap_or(rigid.spin));
            }
            BodyKind::Lattice => {
                let lattice = &mut self.awake.lattices[index as usize];
                if spin.is_some() {
                    lattice.stop();
                }
                let change = velocity - lattice.body.velocity;
                lattice.kick(|offset| change + spin.unwrap_or_default().cross(offset));
            }
        }
    }

    /// Lays a machine's rules on a sphere, or lifts them. It does not wake the sphere.
    pub fn set_overrides(&mut self, id: BodyId, overrides: Option<SphereOverrides>) {
        let Some(BodyLocation { set, kind: BodyKind::Sphere, index }) = self.directory.get(id) else {
            return;
        };
        let bodies = if set == SetId::Awake { Some(&mut self.awake) } else { self.islands.set_mut(set) };
        if let Some(bodies) = bodies {
            bodies.spheres[index as usize].overrides = overrides;
        }
    }

    pub fn tethers(&self) -> &Tethers {
        &self.tethers
    }

    /// Gives a body a tether or takes it away, and wakes the body.
    pub fn set_tether(&mut self, id: BodyId, tether: Option<Tether>) {
        match self.wake(id).and(tether) {
            Some(tether) => self.tethers.insert(id, tether),
            None => self.tethers.remove(&id),
        };
    }

    /// Takes out every pin, and wakes what hung on them.
    pub fn unpin_all(&mut self) {
        let with_pins = self.tethers.iter().filter(|(_, tether)| tether.pins().next().is_some());
        let pinned: Vec<BodyId> = with_pins.map(|(&id, _)| id).collect();
        let tethers = std::mem::take(&mut self.tethers).into_iter();
        self.tethers = tethers.filter_map(|(id, tether)| Some((id, tether.unpinned()?))).collect();
        self.activate_islands_of(pinned.iter().copied());
        for id in pinned {
            self.wake(id);
        }
    }

    /// Wakes a body with its island, restarts its wait for sleep, and says where it now is.
    pub(super) fn wake(&mut self, id: BodyId) -> Option<BodyLocation> {
        self.activate_islands_of([id]);
        let location = self.directory.get(id)?;
        let index = self.awake.index_of(location.kind, location.index);
        self.awake.body_mut(index).calm_ticks = 0;
        Some(location)
    }
}
