//! How well a pile has come out, measured the same way for every engine.

use std::f64::consts::PI;

use glam::DVec3;

use crate::game::Game;
use crate::math::Aabb;

/// A ball at the end of a run.
#[derive(Clone, Copy)]
pub struct MeasuredBall {
    /// The position of its centre, in metres.
    pub centre: DVec3,
    /// Its radius, in metres.
    pub radius: f64,
    /// Its speed, in m/s.
    pub speed: f64,
}

/// The state of a pile of balls. An overlap is a share of the smaller radius.
pub struct BallPile {
    /// The worst overlap of two balls, or of a ball and the pit.
    pub deepest_overlap: f64,
    /// The mean depth of all the overlaps.
    pub mean_overlap: f64,
    /// The mean speed of the balls, in m/s.
    pub mean_speed: f64,
}

impl BallPile {
    /// Measures balls in a pit of this width.
    pub fn measure(mut balls: Vec<MeasuredBall>, width: i32) -> Self {
        balls.sort_by(|a, b| a.centre.x.total_cmp(&b.centre.x));
        let largest = balls.iter().map(|ball| ball.radius).fold(0.0, f64::max);
        let mut overlaps = Vec::new();
        for (index, a) in balls.iter().enumerate() {
            let to_pit = a.centre.min_element().min(f64::from(width) - a.centre.x.max(a.centre.z));
            let near = balls[index + 1..].iter().take_while(|b| b.centre.x - a.centre.x < a.radius + largest);
            let with_balls =
                near.map(|b| (a.radius + b.radius - a.centre.distance(b.centre)) / a.radius.min(b.radius));
            overlaps.extend(with_balls.chain([1.0 - to_pit / a.radius]).filter(|&overlap| overlap > 0.0));
        }
        Self {
            deepest_overlap: overlaps.iter().copied().fold(0.0, f64::max),
            mean_overlap: overlaps.iter().sum::<f64>() / overlaps.len().max(1) as f64,
            mean_speed: balls.iter().map(|ball| ball.speed).sum::<f64>() / balls.len().max(1) as f64,
        }
    }

    /// Measures the fruits of a game.
    pub fn of(game: &Game, width: i32) -> Self {
        let fruits = game.toys().filter(|toy| toy.is_fruit());
        let sphere = |toy: crate::ToyView| MeasuredBall {
            centre: toy.position(),
            radius: toy.radius().into(),
            speed: toy.velocity().length().into(),
        };
        Self::measure(fruits.map(sphere).collect(), width)
    }
}

/// The point masses of a soft body's skin, and the triangles between them.
pub struct MeasuredSkin {
    /// The positions of the points, in metres.
    pub points: Vec<DVec3>,
    /// Each triangle is anticlockwise as seen from outside.
    pub triangles: Vec<[usize; 3]>,
}

impl MeasuredSkin {
    /// The skin of each soft body in a game.
    pub fn all_of(game: &Game) -> Vec<Self> {
        let shell = |toy: crate::ToyView| {
            let (points, triangles) = toy.cage()?;
            Some(Self {
                points: points.iter().map(|point| toy.position() + point.as_dvec3()).collect(),
                triangles: triangles.iter().map(|triangle| triangle.map(usize::from)).collect(),
            })
        };
        game.toys().filter_map(shell).collect()
    }

    /// The volume of all the skins together, in m³.
    pub fn volume(shells: &[Self]) -> f64 {
        shells
            .iter()
            .flat_map(|shell| shell.corners_from(shell.points[0]))
            .map(|[a, b, c]| a.dot(b.cross(c)) / 6.0)
            .sum()
    }

    /// How many points are inside a skin other than their own.
    pub fn points_inside(shells: &[Self]) -> usize {
        Self::points_deeper_than(0.0, shells)
    }

    /// How many of those would still be inside if they were moved by some metres along any axis.
    pub fn points_deeper_than(depth: f64, shells: &[Self]) -> usize {
        let ways = DVec3::AXES.map(|way| [way * depth, way * -depth]);
        let mut count = 0;
        for (index, shell) in shells.iter().enumerate() {
            let bounds = Aabb::enclosing(shell.points.iter().copied());
            let others = shells
                .iter()
                .enumerate()
                .filter(|&(other, _)| other != index)
                .flat_map(|(_, other)| &other.points);
            let is_deep = |point: DVec3| ways.as_flattened().iter().all(|&way| shell.holds(point + way));
            count += others.filter(|&&point| bounds.nearest(point) == point && is_deep(point)).count();
        }
        count
    }

    /// From inside, the triangles cover the whole sphere of directions; from outside they cancel.
    pub fn holds(&self, point: DVec3) -> bool {
        let solid_angle = |corners: [DVec3; 3]| {
            let [a, b, c] = corners.map(DVec3::normalize);
            2.0 * libm::atan2(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.corners_from(point).map(solid_angle).sum::<f64>().abs() > 2.0 * PI
    }

    fn corners_from(&self, origin: DVec3) -> impl Iterator<Item = [DVec3; 3]> {
        self.triangles.iter().map(move |triangle| triangle.map(|corner| self.points[corner] - origin))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Icosphere;

    #[test]
    fn overlaps_are_shares_of_the_smaller_radius() {
        let ball =
            |x: f64, y: f64, radius: f64| MeasuredBall { centre: DVec3::new(x, y, 5.0), radius, speed: x };
        let pile = BallPile::measure(vec![ball(5.4, 2.0, 0.5), ball(4.0, 2.0, 1.0), ball(8.0, 0.9, 1.0)], 10);
        let measured = DVec3::new(pile.deepest_overlap, pile.mean_overlap, pile.mean_speed);
        assert!(measured.abs_diff_eq(DVec3::new(0.2, 0.15, 5.8), 1e-9));
    }

    #[test]
    fn points_are_counted_when_inside_another_shell() {
        let shell = |x: f64, radius: f64| {
            let Icosphere { points, triangles } = Icosphere::new(1);
            let points = points.iter().map(|point| point.as_dvec3() * radius + DVec3::X * x).collect();
            MeasuredSkin {
                points,
                triangles: triangles.iter().map(|triangle| triangle.map(usize::from)).collect(),
            }
        };
        assert_eq!(MeasuredSkin::points_inside(&[shell(0.0, 1.0), shell(0.2, 0.3), shell(2.01, 1.0)]), 42);
    }
}
