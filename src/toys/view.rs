//! A look at one toy in the world.

use glam::{DVec3, Quat, Vec3, Vec3A};

use super::skin::{Pattern, Skin};
use super::{Toy, ToyId};
use crate::math::Aabb;
use crate::physics::{Ball, Body, Soft, volume};

/// One toy, as it is now.
#[derive(Clone, Copy, Debug)]
pub struct ToyView<'g> {
    pub(super) toy: Toy,
    pub(super) form: Form<'g>,
    pub(super) asleep: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form<'g> {
    Ball(&'g Ball),
    Soft(&'g Soft),
}

/// The measures of a soft body's skin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinMeasures {
    /// What it encloses, m³; negative if it is inside out.
    pub volume: f32,
    /// The box round it.
    pub bounds: Aabb,
}

impl<'g> ToyView<'g> {
    /// Its number, which no other toy in this world ever has.
    pub fn id(&self) -> ToyId {
        ToyId(self.body().id)
    }

    /// What it is.
    pub fn toy(&self) -> Toy {
        self.toy
    }

    /// Its centre of mass.
    pub fn position(&self) -> DVec3 {
        self.body().position
    }

    /// The velocity of its centre of mass, m/s.
    pub fn velocity(&self) -> Vec3 {
        self.body().velocity.into()
    }

    /// Whether it is asleep: at rest, and costing nothing until something disturbs it.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }

    /// A fruit's present radius, or the distance to the farthest part of a soft body, m.
    pub fn radius(&self) -> f32 {
        self.body().radius
    }

    /// A fruit's spin, rad/s.
    pub fn spin(&self) -> Option<Vec3> {
        match self.form {
            Form::Ball(ball) => Some(ball.spin.into()),
            Form::Soft(_) => None,
        }
    }

    /// The measures of a soft body's skin.
    pub fn skin(&self) -> Option<SkinMeasures> {
        let mut skin = Skin::default();
        let pattern = self.drape(1.0, false, &mut skin)?;
        let bounds = Aabb::enclosing(skin.points.iter().map(|point| self.position() + point.as_dvec3()));
        Some(SkinMeasures { volume: volume(&skin.points, &pattern.triangles), bounds })
    }

    /// Whether anything has ever pressed on a fruit.
    pub(crate) fn has_touched(&self) -> bool {
        matches!(self.form, Form::Ball(ball) if ball.touched)
    }

    /// The point masses of a soft body's skin, relative to its position, and the triangles between them.
    pub(crate) fn cage(&self) -> Option<(&'g [Vec3A], &'g [[u16; 3]])> {
        let Form::Soft(soft) = self.form else { return None };
        Some((&soft.points[..soft.shape.skin_points()], &soft.shape.triangles))
    }

    /// The points, springs and loads of a soft body.
    pub(crate) fn innards(&self) -> Option<&'g Soft> {
        match self.form {
            Form::Soft(soft) => Some(soft),
            Form::Ball(_) => None,
        }
    }

    /// How far along a ray it is met, from outside.
    pub(crate) fn distance_along(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let (offset, direction) = ((self.position() - origin).as_vec3a(), direction.as_vec3a());
        let half_chord =
            (self.radius().powi(2) - offset.reject_from_normalized(direction).length_squared()).sqrt();
        let mut distance =
            Some(offset.dot(direction) - half_chord).filter(|distance| distance.is_finite())?;
        let mut skin = Skin::default();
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

    /// Its position at a share of the way through the last tick.
    pub(crate) fn position_at(&self, share: f32) -> DVec3 {
        self.position() + (self.body().last_move * (share - 1.0)).as_dvec3()
    }

    /// How a fruit is turned at a share of the way through the last tick.
    pub(crate) fn orientation_at(&self, share: f32) -> Quat {
        match self.form {
            Form::Ball(ball) => ball.orientation_at(share),
            Form::Soft(_) => Quat::IDENTITY,
        }
    }

    /// Lays out a soft body's skin at a share of the way through the last tick.
    pub(crate) fn drape(&self, share: f32, close_up: bool, skin: &mut Skin) -> Option<&'static Pattern> {
        let Form::Soft(soft) = self.form else { return None };
        let pattern = match self.toy {
            Toy::Jelly(jelly) if close_up => Pattern::rounded(jelly.detail()),
            Toy::Jelly(jelly) => Pattern::plain(jelly.detail()),
            _ => Pattern::plush(),
        };
        let cage = soft.last_points.iter().zip(&soft.points).map(|(last, &now)| last.lerp(now, share));
        pattern.drape(cage, soft.fabric.thickness, skin);
        Some(pattern)
    }

    pub(super) fn body(&self) -> &'g Body {
        match self.form {
            Form::Ball(ball) => &ball.body,
            Form::Soft(soft) => &soft.body,
        }
    }
}
