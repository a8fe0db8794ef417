//! A read-only view of one toy in the world.

use glam::{DVec3, Quat, Vec3, Vec3A};

use super::prop::{Fate, PropEntry, PropFrame, PropModel};
use super::skin::{SkinMesh, SkinPattern};
use super::{Toy, ToyId};
use crate::math::{Aabb, squared};
use crate::physics::{BodyRef, Shell, volume};
use crate::world::RayHit;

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
    /// The volume of its solid parts, in m³.
    pub volume: f32,
    /// The size of one block, in metres.
    pub scale: f32,
    /// How it is turned from the way that it was made.
    pub rotation: Quat,
    /// The smallest box that holds it.
    pub bounds: Aabb,
    /// Whether it is debris, which fades away once there is too much.
    pub is_debris: bool,
}

impl<'g> ToyView<'g> {
    /// The toy's id, which no other toy in this world ever has.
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

    /// The angular velocity of a fruit or a prop, in rad/s. A soft body has none.
    pub fn spin(&self) -> Option<Vec3> {
        let of_sphere = self.body.as_sphere().map(|sphere| sphere.spin);
        of_sphere.or(self.body.as_rigid().map(|rigid| rigid.spin)).map(Vec3::from)
    }

    /// The measures of a prop.
    pub fn prop(&self) -> Option<PropMeasures> {
        let (PropEntry { model, fate }, rigid) = self.prop.zip(self.body.as_rigid())?;
        Some(PropMeasures {
            blocks: model.count(),
            mass: model.shape.mass,
            volume: model.shape.volume,
            scale: model.scale,
            rotation: rigid.orientation,
            bounds: rigid.tight_bounds(),
            is_debris: fate.is_debris(),
        })
    }

    pub(crate) fn model(&self) -> Option<&'g PropModel> {
        self.prop.map(|prop| &*prop.model)
    }

    pub(crate) fn fate(&self) -> Fate {
        self.prop.map_or(Fate::Lasting, |prop| prop.fate)
    }

    /// Where the grid of a prop's blocks lies.
    pub(crate) fn frame(&self) -> Option<PropFrame> {
        Some(PropFrame::of(self.body.as_rigid()?, self.model()?))
    }

    /// Whether it is a prop that is not ready-made. Only such a prop can be broken or built on.
    pub(crate) fn is_built(&self) -> bool {
        self.toy.as_prop().is_some_and(|prop| prop.ready().is_none())
    }

    /// Its outer radius at rest, in metres.
    pub(crate) fn rest_radius(&self) -> f32 {
        if self.prop.is_some() { self.radius() } else { self.toy.radius() }
    }

    /// The block of a prop that a ray hits. All of the hit is measured in the prop's cells, but for its distance.
    pub(crate) fn block_along(&self, origin: DVec3, direction: DVec3) -> Option<RayHit> {
        let (model, frame, radius) = (self.model()?, self.frame()?, self.model()?.size().length());
        let to_middle = self.position() - origin;
        if to_middle.reject_from_normalized(direction).length() > radius {
            return None;
        }
        let skipped = (to_middle.dot(direction) - radius).max(0.0);
        let start = frame.to_cells(origin + direction * skipped);
        let reach = (to_middle.dot(direction) + radius - skipped) / frame.scale;
        let mut hit = model.blocks.staged().cast_ray(start, frame.turn().inverse() * direction, reach)?;
        hit.distance = skipped + hit.distance * frame.scale;
        Some(hit)
    }

    /// Points that are deep in a prop, relative to its position.
    pub(crate) fn cores(&self) -> impl Iterator<Item = Vec3A> + use<'g> {
        self.body
            .as_rigid()
            .into_iter()
            .flat_map(|rigid| rigid.shape.cores().map(|core| rigid.orientation * core))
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

    pub(crate) fn is_fruit(&self) -> bool {
        self.toy.is_fruit()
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
