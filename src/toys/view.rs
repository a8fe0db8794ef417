//! A read-only view of one toy in the world.

use glam::{DVec3, Quat, Vec3, Vec3A};

use super::prop::{Fate, PropEntry, PropModel};
use super::skin::{SkinMesh, SkinPattern};
use super::{Prop, Toy, ToyId};
use crate::math::{Aabb, squared};
use crate::physics::{BodyRef, Lattice, Shell, volume};

/// One toy, as it is now.
#[derive(Clone, Copy, Debug)]
pub struct ToyView<'g> {
    pub(super) toy: Toy,
    pub(super) body: BodyRef<'g>,
    pub(super) prop: Option<&'g PropEntry>,
    pub(super) asleep: bool,
}

/// The measures of a soft body's skin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinMeasures {
    /// The volume that the skin encloses, in m³. It is negative if the skin is inside out.
    pub volume: f32,
    /// The smallest box that holds the skin.
    pub bounds: Aabb,
}

/// The measures of a prop.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropMeasures {
    /// How many blocks it has.
    pub blocks: usize,
    /// Its mass, in kg.
    pub mass: f32,
    /// The volume of its solid parts, in m³. That of a soft prop changes as it is squashed.
    pub volume: f32,
    /// The size of one block, in metres.
    pub scale: f32,
    /// How soft it is, from 0 for rigid to 1 for slack jelly.
    pub squish: f32,
    /// How it is turned from the way that it was made. For a soft prop, it is the turn that fits best.
    pub rotation: Quat,
    /// The smallest box that holds it.
    pub bounds: Aabb,
    /// Whether it is debris, which fades away once there is too much.
    pub is_debris: bool,
}

impl<'g> ToyView<'g> {
    /// The toy's id, which no other toy in this world ever has, unless a rewind takes this one's making back.
    pub fn id(&self) -> ToyId {
        ToyId(self.body.body().id)
    }

    /// The kind of toy that it is, with its settings.
    pub fn toy(&self) -> Toy {
        self.toy
    }

    /// The position of the toy's centre of mass.
    pub fn position(&self) -> DVec3 {
        self.body.body().position
    }

    /// The velocity of the toy's centre of mass, in m/s.
    pub fn velocity(&self) -> Vec3 {
        self.body.body().velocity.into()
    }

    /// Whether the toy is asleep. It is then at rest, and costs nothing until something disturbs it.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }

    /// A fruit's present radius, or the distance from the centre to the farthest part of any other toy, in metres.
    pub fn radius(&self) -> f32 {
        self.body.body().radius
    }

    /// The angular velocity of a fruit or a prop, in rad/s. A jelly or a plush has none.
    pub fn spin(&self) -> Option<Vec3> {
        match self.body {
            BodyRef::Sphere(sphere) => Some(sphere.spin.into()),
            BodyRef::Shell(_) => None,
            BodyRef::Rigid(rigid) => Some(rigid.spin.into()),
            BodyRef::Lattice(lattice) => Some(lattice.spin.into()),
        }
    }

    /// The measures of a prop.
    pub fn prop(&self) -> Option<PropMeasures> {
        let PropEntry { model, fate } = self.prop?;
        let (volume, rotation, bounds) = match self.body {
            BodyRef::Rigid(rigid) => (model.shape.volume, rigid.orientation, rigid.tight_bounds()),
            BodyRef::Lattice(lattice) => (lattice.volume(), lattice.orientation, lattice.tight_bounds()),
            BodyRef::Sphere(_) | BodyRef::Shell(_) => return None,
        };
        Some(PropMeasures {
            blocks: model.count(),
            mass: model.shape.mass,
            volume,
            scale: model.scale,
            squish: self.squish(),
            rotation,
            bounds,
            is_debris: fate.is_debris(),
        })
    }

    pub(crate) fn model(&self) -> Option<&'g PropModel> {
        self.prop.map(|prop| &*prop.model)
    }

    pub(crate) fn fate(&self) -> Fate {
        self.prop.map_or(Fate::Lasting, |prop| prop.fate)
    }

    /// The squish of a prop. Any other toy has 0.
    pub(crate) fn squish(&self) -> f32 {
        self.toy.as_prop().map_or(0.0, Prop::squish)
    }

    /// The lattice of a soft prop.
    pub(crate) fn lattice(&self) -> Option<&'g Lattice> {
        self.body.as_lattice()
    }

    /// Whether it is a prop that is not ready-made. Only such a prop can be broken or built on.
    pub(crate) fn is_built(&self) -> bool {
        self.toy.as_prop().is_some_and(|prop| prop.ready().is_none())
    }

    /// Its outer radius at rest, in metres.
    pub(crate) fn rest_radius(&self) -> f32 {
        if self.prop.is_some() { self.radius() } else { self.toy.radius() }
    }

    /// Points that are deep in a prop, relative to its position.
    pub(crate) fn cores(&self) -> impl Iterator<Item = Vec3A> + use<'g> {
        let of_rigid =
            self.body.as_rigid().map(|rigid| rigid.shape.cores().map(|core| rigid.orientation * core));
        of_rigid.into_iter().flatten().chain(self.lattice().into_iter().flat_map(Lattice::cores))
    }

    /// The measures of a soft body's skin.
    pub fn skin(&self) -> Option<SkinMeasures> {
        let mut skin = SkinMesh::default();
        let pattern = self.drape(1.0, false, &mut skin)?;
        let bounds = Aabb::enclosing(skin.points.iter().map(|point| self.position() + point.as_dvec3()));
        Some(SkinMeasures { volume: volume(&skin.points, &pattern.triangles), bounds })
    }

    /// Whether it is in play in a fruit box, whose rules then decide its mass and may keep it to a plane.
    pub fn is_in_play(&self) -> bool {
        self.body.as_sphere().is_some_and(|sphere| sphere.overrides.is_some())
    }

    /// Whether it is a prop whose blocks are the size of the world's, and so could become part of it.
    pub(crate) fn can_settle(&self) -> bool {
        self.model().is_some_and(|model| model.scale == 1.0)
    }

    pub(crate) fn is_fruit(&self) -> bool {
        self.toy.is_fruit()
    }

    /// Whether the toy reaches into a box by more than a resting contact does.
    pub(crate) fn reaches_into(&self, space: Aabb) -> bool {
        self.body.reaches_into(space)
    }

    /// A box that holds the toy closely.
    pub(crate) fn bounds(&self) -> Aabb {
        self.body.bounds()
    }

    /// Whether anything has ever pressed on a fruit.
    pub(crate) fn has_touched(&self) -> bool {
        self.body.as_sphere().is_some_and(|sphere| sphere.touched)
    }

    /// The point masses of a soft body's skin, relative to its position, and the triangles between them.
    pub(crate) fn cage(&self) -> Option<(&'g [Vec3A], &'g [[u16; 3]])> {
        let shell = self.body.as_shell()?;
        Some((&shell.points[..shell.shape.skin_point_count()], &shell.shape.triangles))
    }

    /// The point masses of any soft body, relative to its position, and their velocities.
    pub(crate) fn point_masses(&self) -> Option<(&'g [Vec3A], &'g [Vec3A])> {
        let of_shell = self.shell().map(|shell| (&shell.points[..], &shell.velocities[..]));
        of_shell.or(self.lattice().map(|lattice| (&lattice.points[..], &lattice.velocities[..])))
    }

    /// The shell of a soft body, with its points, springs and loads.
    pub(crate) fn shell(&self) -> Option<&'g Shell> {
        self.body.as_shell()
    }

    /// How far along a ray the toy is hit. A ray from inside it does not hit it.
    pub(crate) fn distance_along(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        if self.prop.is_some() {
            return self.block_along(origin, direction).map(|hit| hit.distance);
        }
        let (offset, direction) = ((self.position() - origin).as_vec3a(), direction.as_vec3a());
        let half_chord =
            (squared(self.radius()) - offset.reject_from_normalized(direction).length_squared()).sqrt();
        let mut distance =
            Some(offset.dot(direction) - half_chord).filter(|distance| distance.is_finite())?;
        let mut skin = SkinMesh::default();
        if let Some(pattern) = self.drape(1.0, false, &mut skin) {
            let crossing = |triangle: &[u16; 3]| {
                let [a, b, c] = triangle.map(|corner| skin.points[usize::from(corner)] + offset);
                let weights = Vec3A::new(
                    b.cross(c).dot(direction),
                    c.cross(a).dot(direction),
                    a.cross(b).dot(direction),
                );
                (weights.max_element() <= 0.0).then(|| a.dot(b.cross(c)) / weights.element_sum())
            };
            distance = pattern.triangles.iter().filter_map(crossing).reduce(f32::min)?;
        }
        (distance >= 0.0).then_some(distance.into())
    }

    /// The toy's position at a share of the way through the last tick.
    pub(crate) fn position_at(&self, share: f32) -> DVec3 {
        self.position() + (self.body.body().last_move * (share - 1.0)).as_dvec3()
    }

    /// How a fruit or a prop is turned at a share of the way through the last tick.
    pub(crate) fn orientation_at(&self, share: f32) -> Quat {
        match self.body {
            BodyRef::Sphere(sphere) => sphere.orientation_at(share),
            BodyRef::Shell(_) => Quat::IDENTITY,
            BodyRef::Rigid(rigid) => rigid.orientation_at(share),
            BodyRef::Lattice(lattice) => lattice.orientation,
        }
    }

    /// Lays out a soft body's skin at a share of the way through the last tick.
    pub(crate) fn drape(
        &self,
        share: f32,
        close_up: bool,
        skin: &mut SkinMesh,
    ) -> Option<&'static SkinPattern> {
        let shell = self.body.as_shell()?;
        let pattern = match self.toy {
            Toy::Jelly(jelly) if close_up => SkinPattern::rounded(jelly.detail()),
            Toy::Jelly(jelly) => SkinPattern::plain(jelly.detail()),
            _ => SkinPattern::plush(),
        };
        let cage = shell.last_points.iter().zip(&shell.points).map(|(last, &now)| last.lerp(now, share));
        pattern.drape(cage, shell.material.thickness, skin);
        Some(pattern)
    }
}
