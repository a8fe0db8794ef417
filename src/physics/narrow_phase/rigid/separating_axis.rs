//! The separating axis test. Two convex pieces are apart if some face of either, or some pair of their edges, has a gap
//! along its normal. If they overlap, the normal with the least overlap is the shortest way out.

use arrayvec::ArrayVec;
use glam::{Vec3A, Vec3Swizzles};

use crate::math::unit;
use crate::physics::body::rigid::convex::Convex;
use crate::physics::narrow_phase::geometry::ContactPlane;
use crate::physics::tuning::FLUSH_DISTANCE;

/// Two edges are parallel, and have no normal, if the square of the sine between them is less than this.
const PARALLEL: f32 = 1e-4;

/// The plane with the widest gap between two pieces, whose normal points at the first. Any gap over `enough` ends the
/// search. In a near tie a face of the second piece wins, and a face beats two edges, so a resting contact keeps its
/// normal.
#[inline]
pub fn separation(a: &Convex, b: &Convex, enough: f32) -> ContactPlane {
    if a.is_ball {
        from_ball(a, b)
    } else if b.is_ball {
        from_ball(b, a).flipped()
    } else if a.slope.is_none() && b.slope.is_none() {
        between_boxes(a, b, enough)
    } else {
        between_any(a, b)
    }
}

fn from_ball(ball: &Convex, other: &Convex) -> ContactPlane {
    let (distance, normal) = other.distance_to(ball.centre);
    ContactPlane { normal, gap: distance - ball.half.x }
}

/// The gap between two pieces along a unit normal that points at the first.
#[inline]
pub fn gap_along(normal: Vec3A, a: &Convex, b: &Convex) -> f32 {
    -a.support(-normal) - b.support(normal)
}

/// Tests the 15 axes of two boxes, three at a time, in the frame of the second (Gottschalk et al., "OBBTree").
#[inline]
fn between_boxes(a: &Convex, b: &Convex, enough: f32) -> ContactPlane {
    let (axes, offset) = (b.axes.transpose() * a.axes, b.axes.mul_transpose_vec3a(a.centre - b.centre));
    let spans = axes.abs();
    let gaps = offset.abs() - b.half - spans * a.half;
    let (mut gap, mut normal) = (gaps.max_element(), Vec3A::AXES[gaps.max_position()]);

    let gaps = axes.mul_transpose_vec3a(offset).abs() - a.half - spans.mul_transpose_vec3a(b.half);
    if gaps.max_element() > gap + FLUSH_DISTANCE {
        (gap, normal) = (gaps.max_element(), axes.col(gaps.max_position()));
    }
    if gap <= enough {
        let mut to_beat = gap + FLUSH_DISTANCE;
        for (ours, next, last) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            let (edge, span) = (axes.col(ours), spans.col(ours));
            let reach_a = spans.col(last) * a.half[next] + spans.col(next) * a.half[last];
            let reach_b = b.half.yzx() * span.zxy() + b.half.zxy() * span.yzx();
            let squared_sines = span.yzx() * span.yzx() + span.zxy() * span.zxy();
            let gaps = (edge.cross(offset).abs() - reach_a - reach_b) / squared_sines.sqrt();
            let gaps = Vec3A::select(squared_sines.cmpgt(Vec3A::splat(PARALLEL)), gaps, Vec3A::NEG_INFINITY);
            if gaps.max_element() > to_beat {
                (gap, normal) = (gaps.max_element(), unit(Vec3A::AXES[gaps.max_position()].cross(edge)));
                to_beat = gap;
            }
        }
    }
    ContactPlane { normal: b.axes * (normal * normal.dot(offset).signum()), gap }
}

fn between_any(a: &Convex, b: &Convex) -> ContactPlane {
    let ((faces_a, edges_a), (faces_b, edges_b)) = (normals_and_edges(a), normals_and_edges(b));
    let crosses = edges_a.iter().flat_map(|ours| edges_b.iter().map(|theirs| ours.cross(*theirs)));
    let crosses: ArrayVec<Vec3A, 16> =
        crosses.filter(|cross| cross.length_squared() > PARALLEL).map(unit).collect();
    let widest = |axes: &[Vec3A]| {
        let normals = axes.iter().flat_map(|&axis| [axis, -axis]);
        let planes = normals.map(|normal| ContactPlane { normal, gap: gap_along(normal, a, b) });
        planes.max_by(|ours, theirs| ours.gap.total_cmp(&theirs.gap))
    };
    [&faces_b[..], &faces_a, &crosses]
        .into_iter()
        .filter_map(widest)
        .reduce(|best, next| if next.gap > best.gap + FLUSH_DISTANCE { next } else { best })
        .expect("a piece has faces")
}

/// The directions of a piece's normals and of its edges, leaving out their opposites.
fn normals_and_edges(piece: &Convex) -> (ArrayVec<Vec3A, 4>, ArrayVec<Vec3A, 4>) {
    let with =
        |sloping: Option<Vec3A>| Vec3A::AXES.into_iter().chain(sloping).map(|way| piece.axes * way).collect();
    (with(piece.slope.map(|slope| slope.normal)), with(piece.slope.map(|slope| slope.directions()[1])))
}

#[cfg(test)]
mod tests {
    use glam::{Mat3A, Quat};

    use super::*;
    use crate::math::Random;
    use crate::physics::local_box::LocalBox;

    #[test]
    fn the_quick_test_for_boxes_agrees_with_the_one_for_any_piece() {
        let mut random = Random::new(4);
        let mut any_box = || {
            let mut vector = |low, high| Vec3A::from([(); 3].map(|()| random.between(low, high)));
            let axes = Mat3A::from_quat(Quat::from_scaled_axis(vector(-2.0, 2.0).into()));
            Convex::cuboid(LocalBox::around(vector(-1.0, 1.0), vector(0.05, 1.0))).turned(&axes)
        };
        for _ in 0..2000 {
            let (a, b) = (any_box(), any_box());
            let (quick, plain) = (between_boxes(&a, &b, f32::MAX), between_any(&a, &b));
            assert!((quick.gap - plain.gap).abs() < 2.0 * FLUSH_DISTANCE, "{quick:?} and {plain:?}");
            assert!((quick.gap - gap_along(quick.normal, &a, &b)).abs() < 1e-4);
        }
    }
}
