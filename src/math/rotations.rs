//! The turns and mirrors of the grid, and the least turn between two directions.

use glam::{DMat3, DVec3, IVec3, Quat, Vec3A};

use super::unit_quat;

/// Of the 24 rotations that take the grid to itself, the one that is nearest to another.
pub(crate) fn nearest_axes(rotation: DMat3) -> DMat3 {
    let ways = || DVec3::AXES.into_iter().flat_map(|way| [way, -way]);
    let all = ways().flat_map(|x| {
        ways().filter(move |y| x.dot(*y) == 0.0).map(move |y| DMat3::from_cols(x, y, x.cross(y)))
    });
    let likeness = |axes: &DMat3| (0..3).map(|axis| axes.col(axis).dot(rotation.col(axis))).sum::<f64>();
    all.max_by(|a, b| likeness(a).total_cmp(&likeness(b))).unwrap_or(DMat3::IDENTITY)
}

/// The least turn that takes one unit vector to another. Opposite ones are turned about the most upright axis.
pub(crate) fn turn_between(from: Vec3A, to: Vec3A) -> Quat {
    let cosine = from.dot(to);
    if cosine < -0.9999 {
        return Quat::from_vec4(Vec3A::Y.reject_from_normalized(from).normalize_or(Vec3A::X).extend(0.0));
    }
    unit_quat(Quat::from_vec4(from.cross(to).extend(1.0 + cosine)))
}

/// Takes each direction to its image after some quarter turns, clockwise as seen from above.
pub(crate) fn quarter_turns(quarters: u8) -> impl Fn(IVec3) -> IVec3 {
    move |at| (0..quarters % 4).fold(at, |at, _| IVec3::new(-at.z, at.y, at.x))
}

/// Takes each direction to its image in a mirror that is square to an axis.
pub(crate) fn mirror_along(axis: usize) -> impl Fn(IVec3) -> IVec3 {
    move |at| at - IVec3::AXES[axis] * at * 2
}
