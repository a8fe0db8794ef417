//! How a rigid body's mass is spread, and how that makes it turn.

use glam::{DMat3, DQuat, DVec3, Mat3A, Quat, Vec3A};

use crate::math::{squared, unit_quat};
use crate::physics::body::rotated;

/// A rotation of fewer radians than this is too small for the body's precession to show in it.
pub const SLIGHT_TURN: f32 = 1e-3;

/// An orientation after a turn of less than a radian about a fixed axis. It uses the series for the tangent of half the angle.
#[inline(always)]
pub fn turned_steadily(orientation: Quat, turn: Vec3A) -> Quat {
    let square = turn.length_squared() / 4.0;
    rotated(orientation, turn * (1.0 + square * (1.0 / 3.0 + square * (2.0 / 15.0))))
}

/// The sums over some point masses from which their centre and their inertia follow.
#[derive(Clone, Copy)]
pub struct MassSums {
    pub mass: f64,
    first_moment: DVec3,
    second_moment: DMat3,
}

impl MassSums {
    pub const ZERO: Self = Self { mass: 0.0, first_moment: DVec3::ZERO, second_moment: DMat3::ZERO };

    pub fn add(&mut self, mass: f64, at: DVec3) {
        self.mass += mass;
        self.first_moment += at * mass;
        self.second_moment += outer_square(at) * mass;
    }

    pub fn centre(&self) -> DVec3 {
        self.first_moment / self.mass
    }

    /// The inertia about the centre of mass.
    pub fn inertia(&self) -> Inertia {
        let spread = self.second_moment - outer_square(self.centre()) * self.mass;
        Inertia::of(DMat3::IDENTITY * diagonal(spread).element_sum() - spread)
    }
}

fn outer_square(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

fn diagonal(matrix: DMat3) -> DVec3 {
    DVec3::new(matrix.x_axis.x, matrix.y_axis.y, matrix.z_axis.z)
}

/// An inertia tensor, as its principal axes and the moments about them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inertia {
    /// Turns the principal axes into the body's own frame.
    frame: Quat,
    /// The moments, in kg m².
    moments: Vec3A,
}

impl Inertia {
    /// Whether it is the same about every axis, as a cube's is. Such a body keeps its spin.
    #[inline]
    pub fn is_even(&self) -> bool {
        self.moments.min_element() > self.moments.max_element() * (1.0 - 1e-6)
    }

    /// Finds the principal axes of a tensor by Jacobi's method, which turns away one product of inertia after another.
    fn of(tensor: DMat3) -> Self {
        const SWEEPS: usize = 6;
        let in_frame = |frame: DQuat| DMat3::from_quat(frame.inverse()) * tensor * DMat3::from_quat(frame);
        let mut frame = DQuat::IDENTITY;
        for axis in (0..3).cycle().take(3 * SWEEPS) {
            let (now, u, v) = (in_frame(frame), (axis + 1) % 3, (axis + 2) % 3);
            let (product, moments) = (now.col(u)[v], diagonal(now));
            if product.abs() > moments.min_element() * f64::from(f32::EPSILON) {
                let angle = libm::atan(2.0 * product / (moments[u] - moments[v])) / 2.0;
                frame *= DQuat::from_axis_angle(DVec3::AXES[axis], angle);
            }
        }
        Self { frame: frame.as_quat(), moments: diagonal(in_frame(frame)).as_vec3a() }
    }

    /// The angular momentum of a body that has an orientation and a spin.
    #[inline]
    pub fn momentum(&self, orientation: Quat, spin: Vec3A) -> Vec3A {
        let axes = Mat3A::from_quat(orientation * self.frame);
        axes * (axes.mul_transpose_vec3a(spin) * self.moments)
    }

    /// The inverse of the tensor in the world's frame, which turns angular momentum into spin.
    #[inline]
    pub fn inverse(&self, orientation: Quat) -> Mat3A {
        let axes = Mat3A::from_quat(orientation * self.frame);
        let [x, y, z] = self.moments.recip().to_array();
        Mat3A::from_cols(axes.x_axis * x, axes.y_axis * y, axes.z_axis * z) * axes.transpose()
    }

    /// The orientation after tumbling freely for a time. `turn` is the spin at the start, times that time.
    ///
    /// The motion is split into steady rotations about the angular momentum and about two principal axes (McLachlan,
    /// "Explicit Lie-Poisson Integration and the Euler Equations"). Each is exact, so the energy does not drift.
    #[inline]
    pub fn tumbled(&self, orientation: Quat, turn: Vec3A) -> Quat {
        if turn.length_squared() < squared(SLIGHT_TURN) {
            return rotated(orientation, turn);
        }
        let (least, most) = (self.moments.min_position(), self.moments.max_position());
        let middle = self.moments[if least == most { most } else { 3 - least - most }];
        let mut frame = orientation * self.frame;
        let momentum = frame * (frame.inverse() * turn * self.moments);
        for (axis, share) in [(most, 0.5), (least, 1.0), (most, 0.5)] {
            let excess = self.moments[axis].recip() - middle.recip();
            if excess != 0.0 {
                let angle = (frame.inverse() * momentum)[axis] * excess * share;
                frame *= Quat::from_axis_angle(Vec3A::AXES[axis].into(), angle);
            }
        }
        unit_quat(Quat::from_scaled_axis((momentum / middle).into()) * frame * self.frame.inverse())
    }
}
