//! Six numbers that describe how a rigid thing moves, or what pushes it.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use glam::{Mat3A, Vec3A};

/// A velocity and a spin, or an impulse and its moment about the centre of mass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spatial {
    pub linear: Vec3A,
    pub angular: Vec3A,
}

impl Spatial {
    pub const ZERO: Self = Self { linear: Vec3A::ZERO, angular: Vec3A::ZERO };

    /// A push at the end of an arm.
    #[inline(always)]
    pub fn push(along: Vec3A, arm: Vec3A) -> Self {
        Self { linear: along, angular: arm.cross(along) }
    }

    #[inline(always)]
    pub fn twist(about: Vec3A) -> Self {
        Self { linear: Vec3A::ZERO, angular: about }
    }

    /// The motion of the point at the end of an arm.
    #[inline(always)]
    pub fn at(self, arm: Vec3A) -> Vec3A {
        self.linear + self.angular.cross(arm)
    }

    /// The work of this impulse on a thing that has a motion.
    #[inline(always)]
    pub fn work(self, motion: Self) -> f32 {
        (self.linear * motion.linear + self.angular * motion.angular).element_sum()
    }

    /// The sum of the dot products of two pairs. It adds across the lanes only once, which is the slow part.
    #[inline(always)]
    pub fn dot([a, b]: [Self; 2], [c, d]: [Self; 2]) -> f32 {
        let sum =
            (a.linear * c.linear + a.angular * c.angular) + (b.linear * d.linear + b.angular * d.angular);
        sum.x + sum.y + sum.z
    }
}

/// The change in a thing's motion for an impulse on it. It is the inverse of its inertia, with whatever hangs on it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mobility([Spatial; 6]);

impl Mobility {
    #[inline(always)]
    pub fn of(inverse_mass: f32, inverse_inertia: &Mat3A) -> Self {
        let [x, y, z] = Vec3A::AXES.map(|axis| Spatial { linear: axis * inverse_mass, angular: Vec3A::ZERO });
        let Mat3A { x_axis, y_axis, z_axis } = *inverse_inertia;
        Self([x, y, z, Spatial::twist(x_axis), Spatial::twist(y_axis), Spatial::twist(z_axis)])
    }

    #[inline(always)]
    pub fn response(&self, Spatial { linear, angular }: Spatial) -> Spatial {
        let [a, b, c, d, e, f] = self.0;
        (a * linear.x + b * linear.y + c * linear.z) + (d * angular.x + e * angular.y + f * angular.z)
    }

    /// Takes away the motion that a row of constraint forbids. The row has this response and this effective mass.
    #[inline(always)]
    pub fn constrain(&mut self, response: Spatial, mass: f32) {
        let Spatial { linear, angular } = response * mass;
        for (column, share) in
            self.0.iter_mut().zip([linear.x, linear.y, linear.z, angular.x, angular.y, angular.z])
        {
            *column -= response * share;
        }
    }
}

impl Add for Spatial {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Sub for Spatial {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f32> for Spatial {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: f32) -> Self {
        Self { linear: self.linear * scale, angular: self.angular * scale }
    }
}

impl AddAssign for Spatial {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Spatial {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
