//! The trilinear map from a cell's own coordinates, which go from -1 to 1, to where its corners have taken it.

use std::ops::{Add, Sub};

use glam::{Mat3A, Vec3A};

/// A cell that has less than this share of its volume counts as flat.
const FLATTEST: f32 = 0.15;

/// Turns the values at the eight corners of a cell into eight times the coefficients of 1, x, y, xy, z, xz, yz and xyz.
/// It is the Walsh–Hadamard transform.
#[inline(always)]
pub fn to_modes<T: Copy + Add<Output = T> + Sub<Output = T>>(corners: [T; 8]) -> [T; 8] {
    #[inline(always)]
    fn pass<T: Copy + Add<Output = T> + Sub<Output = T>>([a, b, c, d, e, f, g, h]: [T; 8]) -> [T; 8] {
        [b + a, d + c, f + e, h + g, b - a, d - c, f - e, h - g]
    }
    pass(pass(pass(corners)))
}

/// Turns those coefficients into the values at the corners.
#[inline(always)]
pub fn to_corners<T: Copy + Add<Output = T> + Sub<Output = T>>(modes: [T; 8]) -> [T; 8] {
    #[inline(always)]
    fn pass<T: Copy + Add<Output = T> + Sub<Output = T>>([a, b, c, d, e, f, g, h]: [T; 8]) -> [T; 8] {
        [a - b, c - d, e - f, g - h, a + b, c + d, e + f, g + h]
    }
    pass(pass(pass(modes)))
}

/// The share that each corner has in a point of a cell.
#[inline(always)]
pub fn corner_weights(at: Vec3A) -> [f32; 8] {
    let [[x, y, z], [high_x, high_y, high_z]] = [0.5 - at * 0.5, 0.5 + at * 0.5].map(<[f32; 3]>::from);
    let [a, b, c, d] = [x * y, high_x * y, x * high_y, high_x * high_y];
    [a * z, b * z, c * z, d * z, a * high_z, b * high_z, c * high_z, d * high_z]
}

/// A cell as it lies at one moment.
#[derive(Clone, Copy, Debug)]
pub struct CellFrame {
    modes: [Vec3A; 8],
}

/// A cell's frame, with the inverse of its affine part.
#[derive(Clone, Copy, Debug)]
pub struct InvertedFrame {
    pub frame: CellFrame,
    /// Each column is the gradient of one of the cell's coordinates, and so is normal to two of its faces.
    pub gradients: Mat3A,
}

impl CellFrame {
    #[inline(always)]
    pub fn of(corners: &[u16; 8], points: &[Vec3A]) -> Self {
        Self::through(std::array::from_fn(|corner| points[usize::from(corners[corner])]))
    }

    #[inline(always)]
    pub fn through(corners: [Vec3A; 8]) -> Self {
        let mut modes = to_modes(corners);
        modes.iter_mut().for_each(|mode| *mode *= 0.125);
        Self { modes }
    }

    #[inline(always)]
    pub fn middle(&self) -> Vec3A {
        self.modes[0]
    }

    /// The mean offset from the middle to a face, along each of the cell's axes.
    #[inline(always)]
    pub fn axes(&self) -> Mat3A {
        Mat3A::from_cols(self.modes[1], self.modes[2], self.modes[4])
    }

    #[inline(always)]
    pub fn place_of(&self, at: Vec3A) -> Vec3A {
        let [one, x, y, xy, z, xz, yz, xyz] = self.modes;
        (one + x * at.x + (y + xy * at.x) * at.y) + (z + xz * at.x + (yz + xyz * at.x) * at.y) * at.z
    }

    /// The rotation that takes the cell's x axis and its xy plane to where they are.
    pub fn rotation(&self) -> Mat3A {
        let x = self.modes[1].normalize_or(Vec3A::X);
        let z = x.cross(self.modes[2]).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
        Mat3A::from_cols(x, z.cross(x), z)
    }

    /// How many times its volume at rest the cell has. It is negative if the cell is inside out.
    #[inline(always)]
    pub fn swelling(&self, half: Vec3A) -> f32 {
        self.axes().determinant() / half.element_product()
    }

    /// A cell that is flat or inside out has no inverse that is of use. It is given the axes that it has at rest when
    /// its lattice is turned by `rotation`.
    #[inline(always)]
    pub fn inverted(self, half: Vec3A, rotation: &Mat3A) -> InvertedFrame {
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = self.axes();
        let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let determinant = x.dot(cofactors.x_axis);
        let gradients = if determinant > FLATTEST * half.element_product() {
            cofactors * determinant.recip()
        } else {
            *rotation * Mat3A::from_diagonal(half.recip().into())
        };
        InvertedFrame { frame: self, gradients }
    }
}

impl InvertedFrame {
    /// The change in the cell's coordinates for an offset.
    #[inline(always)]
    pub fn step_for(&self, offset: Vec3A) -> Vec3A {
        self.gradients.mul_transpose_vec3a(offset)
    }

    /// The cell's coordinates of a point, if the cell were not bent.
    #[inline(always)]
    pub fn rough_coordinates_of(&self, point: Vec3A) -> Vec3A {
        self.step_for(point - self.frame.middle())
    }

    /// The most that the rough coordinates of a point in the cell can be off.
    #[inline(always)]
    pub fn bend(&self) -> Vec3A {
        let [_, _, _, xy, _, xz, yz, xyz] = self.frame.modes;
        let inverse = self.gradients.transpose();
        (inverse * xy).abs() + (inverse * xz).abs() + (inverse * yz).abs() + (inverse * xyz).abs()
    }

    /// Corrects rough coordinates for the bend, by one step of Newton's method from the nearest place in the cell.
    #[inline(always)]
    pub fn refined(&self, rough: Vec3A, point: Vec3A) -> Vec3A {
        let near = rough.clamp(Vec3A::NEG_ONE, Vec3A::ONE);
        near + self.step_for(point - self.frame.place_of(near))
    }

    #[inline(always)]
    pub fn coordinates_of(&self, point: Vec3A) -> Vec3A {
        self.refined(self.rough_coordinates_of(point), point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn a_frame_is_the_trilinear_blend_of_its_corners_and_gives_them_back() {
        let mut random = Random::new(4);
        let mut vector = || Vec3A::from([(); 3].map(|()| random.between(-1.0, 1.0)));
        let corners = [(); 8].map(|()| vector());
        let (frame, at) = (CellFrame::through(corners), vector());
        let blend: Vec3A =
            corners.iter().zip(corner_weights(at)).map(|(corner, weight)| corner * weight).sum();
        assert!(frame.place_of(at).abs_diff_eq(blend, 1e-5));
        assert!(
            to_corners(frame.modes).iter().zip(corners).all(|(back, corner)| back.abs_diff_eq(corner, 1e-5))
        );
    }
}
