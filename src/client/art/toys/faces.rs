//! The pictures of the toys' faces, which are laid over their skins. A cube map holds the six expressions of one design,
//! with one on each side.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{SOFT, disc, within};
use crate::client::art::{Colour, hex};
use crate::math::smoothstep;

/// A picture reaches this far from the middle of the face, on the unit sphere. It must equal `FACE_REACH` in
/// `toys.wgsl`.
const REACH: f32 = 0.7;
/// A jelly's face sits this far above its equator, in radians, so that it shows when the jelly slumps. It must equal
/// `FACE_LIFT` in `toys.wgsl`.
pub const LIFT: f32 = 0.25;
/// Half the width of a line of ink.
const PEN: f32 = 0.019;

/// What a face shows. Its number is the side of the cube map that has its picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expression {
    Calm,
    Blinking,
    Wincing,
    Surprised,
    Delighted,
    Dozing,
}

impl Expression {
    const ALL: [Self; 6] =
        [Self::Calm, Self::Blinking, Self::Wincing, Self::Surprised, Self::Delighted, Self::Dozing];
}

/// The features that a toy has, whatever its expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaceDesign {
    Smiling,
    Laughing,
    /// Its lips are two curves, like a cat's.
    Kitten,
    Bear,
}

impl FaceDesign {
    pub const ALL: [Self; 4] = [Self::Smiling, Self::Laughing, Self::Kitten, Self::Bear];
}

/// Paints faces. Each colour that it gives is premultiplied by its alpha, which is how much of the skin it covers.
pub struct FacePainter {
    design: FaceDesign,
    ink: Colour,
    blush: Colour,
    cream: Colour,
}

impl FacePainter {
    pub fn new(design: FaceDesign) -> Self {
        Self { design, ink: hex(0x2a1614), blush: hex(0xff8496), cream: hex(0xfbeedc) }
    }

    /// The colour of the design's cube map in a direction. `face_colour` in `toys.wgsl` finds the direction again.
    pub fn paint_cube(&self, direction: Vec3) -> Colour {
        let axis = direction.abs().max_position();
        let side = 2 * axis + usize::from(direction[axis] < 0.0);
        let across = [direction.yz(), direction.zx(), direction.xy()][axis];
        self.paint(Expression::ALL[side], across / direction[axis] * REACH)
    }

    /// The colour at a point of the face, as it is seen from straight ahead on a sphere of radius 1.
    pub fn paint(&self, expression: Expression, at: Vec2) -> Colour {
        let is_bear = self.design == FaceDesign::Bear;
        let (eye, cheek) = if is_bear {
            (Vec2::new(0.33, 0.14), Vec2::new(0.51, -0.1))
        } else {
            (Vec2::new(0.29, 0.08), Vec2::new(0.47, -0.11))
        };
        let mirrored = Vec2::new(at.x.abs(), at.y);
        let flush =
            if matches!(expression, Expression::Wincing | Expression::Delighted) { 0.8 } else { 0.55 };
        let face = self.blush * flush * smoothstep(0.13, 0.05, mirrored.distance(cheek));
        let face = if is_bear {
            self.with_muzzle(face, expression, at)
        } else {
            self.with_mouth(face, expression, at)
        };
        let face = self.with_eye(face, expression, mirrored - eye, at.x.signum());
        if expression == Expression::Dozing { self.with_snores(face, at) } else { face }
    }

    /// `at` is measured outwards and upwards from the middle of the eye, and `side` is the sign of its x.
    fn with_eye(&self, face: Colour, expression: Expression, at: Vec2, side: f32) -> Colour {
        // The light comes from one side, so the glints are not mirrored.
        let glint = |x: f32, y: f32, radius: f32| disc(Vec2::new(at.x * side - x, at.y - y), radius);
        let line = |distance: f32| face.lerp(self.ink, within(distance, PEN));
        match expression {
            Expression::Calm => {
                let ball = face.lerp(self.ink, disc(at * Vec2::new(1.12, 1.0), 0.09));
                ball.lerp(Colour::ONE, glint(0.022, 0.034, 0.027).max(0.6 * glint(-0.026, -0.04, 0.012)))
            }
            Expression::Blinking => line(from_curve(at + Vec2::Y * 0.025, 0.075, 0.018)),
            Expression::Dozing => line(from_curve(at + Vec2::Y * 0.06, 0.085, 0.055)),
            Expression::Delighted => line(from_curve(at - Vec2::Y * 0.05, 0.08, -0.075)),
            Expression::Wincing => {
                let folded = Vec2::new(at.x, at.y.abs());
                line(from_path(folded, &[[-0.075, 0.0], [0.07, 0.07]]) - 0.003)
            }
            Expression::Surprised => {
                let oval = (at - Vec2::Y * 0.015) * Vec2::new(1.08, 1.0);
                line(from_curve(at - Vec2::new(0.015, 0.235), 0.06, -0.025) + 0.005)
                    .lerp(self.ink, disc(oval, 0.132))
                    .lerp(Colour::ONE, disc(oval, 0.115))
                    .lerp(self.ink, disc(oval + Vec2::X * 0.008, 0.082))
                    .lerp(Colour::ONE, glint(0.024 - 0.008 * side, 0.048, 0.026))
            }
        }
    }

    fn with_mouth(&self, face: Colour, expression: Expression, at: Vec2) -> Colour {
        let line = |distance: f32| face.lerp(self.ink, within(distance, 0.9 * PEN));
        match (expression, self.design) {
            (Expression::Calm | Expression::Blinking, FaceDesign::Laughing) => {
                self.with_grin(face, at + Vec2::Y * 0.07, 0.13)
            }
            (Expression::Calm | Expression::Blinking, FaceDesign::Kitten) => {
                line(from_smile(Vec2::new(at.x.abs() - 0.062, at.y + 0.065), 0.066))
            }
            (Expression::Calm | Expression::Blinking, _) => line(from_smile(at + Vec2::Y * 0.06, 0.11)),
            (Expression::Delighted, _) => self.with_grin(face, at + Vec2::Y * 0.05, 0.18),
            (Expression::Wincing, _) => line(from_zigzag(at + Vec2::Y * 0.145, 0.048)),
            (Expression::Surprised, _) => self.with_gape(face, at + Vec2::Y * 0.19, Vec2::new(0.075, 0.098)),
            (Expression::Dozing, _) => self.with_gape(face, at + Vec2::Y * 0.13, Vec2::new(0.044, 0.038)),
        }
    }

    fn with_muzzle(&self, face: Colour, expression: Expression, at: Vec2) -> Colour {
        let nose = disc((at + Vec2::Y * 0.04) * Vec2::new(0.7, 1.0), 0.055);
        let face = face.lerp(self.cream, disc((at + Vec2::Y * 0.15) * Vec2::new(0.82, 1.0), 0.22));
        let face = face.lerp(self.ink, nose.max(within(from_path(at, &[[0.0, -0.05], [0.0, -0.16]]), 0.012)));
        let line = |distance: f32| face.lerp(self.ink, within(distance, 0.013));
        match expression {
            Expression::Calm | Expression::Blinking | Expression::Dozing => {
                line(from_smile(Vec2::new(at.x.abs() - 0.066, at.y + 0.145), 0.07))
            }
            Expression::Delighted => self.with_grin(face, at + Vec2::Y * 0.165, 0.135),
            Expression::Wincing => line(from_zigzag(at + Vec2::Y * 0.195, 0.043)),
            Expression::Surprised => self.with_gape(face, at + Vec2::Y * 0.235, Vec2::new(0.062, 0.08)),
        }
    }

    /// Adds an open mouth with a tongue. It is the lower half of a disc.
    fn with_grin(&self, face: Colour, at: Vec2, radius: f32) -> Colour {
        let open = disc(at, radius) * smoothstep(SOFT, -SOFT, at.y);
        let tongue = disc(at + Vec2::Y * radius, 0.6 * radius) * disc(at, radius - 0.016);
        face.lerp(self.ink.lerp(self.blush, tongue), open)
    }

    /// Adds an oval mouth with a tongue.
    fn with_gape(&self, face: Colour, at: Vec2, radii: Vec2) -> Colour {
        let round = at / radii * radii.y;
        let tongue = disc(round + Vec2::Y * radii.y, 0.75 * radii.y) * disc(round, radii.y - 0.018);
        face.lerp(self.ink.lerp(self.blush, tongue), disc(round, radii.y))
    }

    /// Adds two letters Z that rise from one eye. They are white with a dark edge, so they show on any skin.
    fn with_snores(&self, face: Colour, at: Vec2) -> Colour {
        let from_letter = |middle: Vec2, half: f32| {
            let at = Vec2::from_angle(0.2).rotate(at - middle);
            from_path(at, &[[-half, half], [half, half], [-half, -half], [half, -half]])
        };
        let distance =
            from_letter(Vec2::new(0.27, 0.25), 0.036).min(from_letter(Vec2::new(0.41, 0.37), 0.052));
        face.lerp(self.ink, 0.7 * within(distance, 0.023)).lerp(Colour::ONE, within(distance, 0.013))
    }
}

/// The distance from the lower arc of a circle.
fn from_smile(at: Vec2, radius: f32) -> f32 {
    from_arc(at, radius, Vec2::new(0.94, -0.34))
}

/// The distance from an arc through the origin, whose ends are `half_width` to each side and `rise` higher.
fn from_curve(at: Vec2, half_width: f32, rise: f32) -> f32 {
    let (height, rise) = (at.y * rise.signum(), rise.abs());
    let radius = (half_width * half_width + rise * rise) / (2.0 * rise);
    from_arc(Vec2::new(at.x, height - radius), radius, Vec2::new(half_width, rise - radius) / radius)
}

/// The distance from the bottom of a circle round the origin, as far up each side as the direction `end`.
fn from_arc(at: Vec2, radius: f32, end: Vec2) -> f32 {
    let at = Vec2::new(at.x.abs(), at.y);
    if end.perp_dot(at) < 0.0 { (at.length() - radius).abs() } else { at.distance(end * radius) }
}

/// The distance from a level zigzag of six strokes, each `step` wide.
fn from_zigzag(at: Vec2, step: f32) -> f32 {
    let height = 0.45 * step;
    let corners = [[0.0, height], [step, -height], [2.0 * step, height], [3.0 * step, -height]];
    from_path(Vec2::new(at.x.abs(), at.y), &corners)
}

/// The distance from the straight strokes that join some corners.
fn from_path(at: Vec2, corners: &[[f32; 2]]) -> f32 {
    let from_stroke = |ends: &[[f32; 2]]| {
        let (offset, stroke) = (at - Vec2::from(ends[0]), Vec2::from(ends[1]) - Vec2::from(ends[0]));
        offset.distance(stroke * (offset.dot(stroke) / stroke.length_squared()).clamp(0.0, 1.0))
    };
    corners.windows(2).map(from_stroke).fold(f32::INFINITY, f32::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_face_lies_within_the_circle_that_the_shader_looks_in() {
        for (design, expression) in FaceDesign::ALL
            .into_iter()
            .flat_map(|design| Expression::ALL.map(|expression| (design, expression)))
        {
            let painter = FacePainter::new(design);
            for degree in 0..360 {
                let edge = Vec2::from_angle((degree as f32).to_radians()) * REACH;
                assert_eq!(
                    painter.paint(expression, edge),
                    Colour::ZERO,
                    "{design:?} {expression:?} {degree}"
                );
            }
        }
    }
}
