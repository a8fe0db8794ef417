//! Icons for the hotbar, drawn from the same models and textures as the things themselves.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::blocks::{self, Facet};
use super::models::{EAR_RADIUS, EARS, Model};
use super::toys::{Coat, Painter};
use super::{Colour, Picture, hex, shaded};
use crate::game::{BoxKind, Item};
use crate::toys::{Tier, Toy};
use crate::world::{Block, Finish};

/// Icons are drawn at this size and then halved, which smooths their edges.
const SIZE: usize = 160;

pub fn icon(item: Item) -> Picture {
    let mut canvas = Canvas(vec![(f32::NEG_INFINITY, Colour::ZERO); SIZE * SIZE]);
    match item {
        Item::Block(block) if block.finish() == Finish::Plant => {
            let texture = blocks::texture(block, Facet::Side);
            return Picture::new(SIZE / 2, |x, y| {
                texture.get(2 * x * blocks::SIZE / SIZE, 2 * y * blocks::SIZE / SIZE)
            });
        }
        Item::Block(block) => canvas.block(block),
        Item::Toy(toy) => canvas.toy(toy),
        Item::FruitBox(kind) => canvas.fruit_box(kind),
        Item::Crane => canvas.crane(),
        Item::Hand => canvas.hand(),
    }
    Picture::new(SIZE, |x, y| canvas.0[y * SIZE + x].1).halved(true)
}

/// The colour of a soft body's icon, and zero for anything else.
pub fn colour(item: Item) -> usize {
    match item {
        // An amber plush is a teddy bear.
        Item::Toy(toy @ Toy::Plush(_)) => toy.colour(5),
        Item::Toy(toy) => toy.colour(0),
        _ => 0,
    }
}

/// The nearness and colour of each pixel. It spans −1 to 1, with Y up and Z towards the viewer.
struct Canvas(Vec<(f32, Colour)>);

impl Canvas {
    fn block(&mut self, block: Block) {
        let turn = Quat::from_rotation_x(0.52) * Quat::from_rotation_y(-std::f32::consts::FRAC_PI_4);
        let sides = [
            (Facet::Top, Vec3::Y, Vec3::X, 1.0),
            (Facet::Side, Vec3::Z, Vec3::X, 0.72),
            (Facet::Side, Vec3::X, Vec3::NEG_Z, 0.48),
        ];
        for (facet, normal, right, light) in sides {
            let texture = if block == Block::GLASS {
                blocks::framed_glass(blocks::WHOLE_FRAME)
            } else {
                blocks::texture(block, facet)
            };
            let down = right.cross(normal);
            for far in [Vec2::X, Vec2::Y] {
                let uvs = [Vec2::ZERO, far, Vec2::ONE];
                let corners = uvs.map(|uv| {
                    let corner = normal + right * (uv.x * 2.0 - 1.0) + down * (uv.y * 2.0 - 1.0);
                    turn * if block.is_ramp() { corner.with_y(corner.y.min(-corner.z)) } else { corner } * 0.6
                });
                self.triangle(corners, |weights| {
                    let uv = (uvs[1] * weights.y + uvs[2] * weights.z) * (blocks::SIZE as f32 - 0.001);
                    let texel = texture.get(uv.x as usize, uv.y as usize);
                    // A pane is nearly invisible in the world, but its icon must not be.
                    shaded(texel, light).with_w(if block.finish() == Finish::Leafy {
                        1.0
                    } else {
                        texel.w.sqrt()
                    })
                });
            }
        }
    }

    fn toy(&mut self, toy: Toy) {
        let coat = Coat::of(toy);
        let tint = coat.tint(colour(Item::Toy(toy)));
        match toy {
            Toy::Fruit(tier) => {
                let model = Model::fruit(tier);
                let top = model.vertices.iter().map(|vertex| vertex.position.y).fold(1.0, f32::max);
                let scale = 1.85 / (top + 1.0) * (0.86 + 0.014 * f32::from(tier.number()));
                self.model(&model, coat, tint, |at| (at - Vec3::Y * (top - 1.0) / 2.0) * scale);
            }
            Toy::Jelly(_) => {
                self.model(&Model::sphere(3), coat, tint, |at| at.with_y(at.y.max(-0.8) * 0.9) * 0.9)
            }
            Toy::Plush(_) => {
                self.model(&Model::sphere(3), coat, tint, |at| at * 0.82);
                for ear in EARS {
                    self.model(&Model::sphere(2), Coat::Plain, tint, |at| {
                        Vec3::from(ear) * 0.86 + at * EAR_RADIUS
                    });
                }
            }
        }
    }

    /// A few fruits, on a flat board or in a glass block.
    fn fruit_box(&mut self, kind: BoxKind) {
        let scale = match kind {
            BoxKind::Flat => {
                for (size, depth, colour) in [
                    (Vec2::new(0.82, 0.95), -2.0, hex(0xd4ecf4)),
                    (Vec2::new(0.72, 0.85), -1.9, hex(0x4a5a78)),
                ] {
                    let rise = Vec2::Y * (0.95 - size.y);
                    for far in [Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)] {
                        self.triangle(
                            [-size, size * far, size].map(|corner| (corner + rise).extend(depth)),
                            |_| colour,
                        );
                    }
                }
                1.0
            }
            BoxKind::Deep => {
                self.block(Block::GLASS);
                self.0.iter_mut().for_each(|(nearness, _)| *nearness -= 9.0);
                0.85
            }
        };
        for (tier, centre, radius) in [
            (11, [-0.27, -0.3], 0.44),
            (6, [0.43, -0.46], 0.28),
            (4, [0.35, 0.07], 0.25),
            (3, [-0.1, 0.36], 0.22),
        ] {
            let Some(tier) = Tier::new(tier) else { continue };
            self.model(&Model::fruit(tier), Coat::Fruit(tier), Colour::ONE, |at| {
                (Vec2::from(centre).extend(0.0) + at * radius) * scale
            });
        }
    }

    /// A claw that holds a plush.
    fn crane(&mut self) {
        self.model(&Model::sphere(3), Coat::Plush, Coat::Plush.tint(1), |at| at * 0.5 - Vec3::Y * 0.3);
        self.model(&Model::sphere(2), Coat::Plain, hex(0xf5cc3e), |at| at * 0.22 + Vec3::Y * 0.68);
        for side in [-1.0, 1.0] {
            self.model(&Model::finger(), Coat::Plain, hex(0xd0d6e0), |at| {
                at * Vec3::new(1.5 * side, 1.5, 1.5) + Vec3::new(0.1 * side, 0.62, 0.0)
            });
        }
    }

    /// An open glove: its palm, its cuff, and five digits, each by its middle, its half length and its lean.
    fn hand(&mut self) {
        let (ball, white) = (Model::sphere(3), hex(0xfaf6ee));
        self.model(&ball, Coat::Plain, white, |at| {
            at * Vec3::new(0.48, 0.46, 0.25) + Vec3::new(0.08, -0.25, 0.0)
        });
        self.model(&ball, Coat::Plain, hex(0xf07838), |at| {
            at * Vec3::new(0.42, 0.17, 0.3) + Vec3::new(0.1, -0.74, 0.0)
        });
        for (x, y, half, lean) in [
            (-0.5, -0.15, 0.33, 0.9),
            (-0.25, 0.36, 0.44, 0.2),
            (0.04, 0.44, 0.48, 0.0),
            (0.32, 0.38, 0.44, -0.16),
            (0.55, 0.2, 0.36, -0.36),
        ] {
            self.model(&ball, Coat::Plain, white, |at| {
                Quat::from_rotation_z(lean) * (at * Vec3::new(0.15, half, 0.15)) + Vec3::new(x, y, 0.0)
            });
        }
    }

    fn model(&mut self, model: &Model, coat: Coat, tint: Colour, place: impl Fn(Vec3) -> Vec3) {
        let (painter, tilt, lamp) =
            (Painter::new(coat), Quat::from_rotation_x(0.2), Vec3::new(-0.4, 0.6, 0.7).normalize());
        for triangle in model.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| model.vertices[index as usize]);
            self.triangle([a, b, c].map(|vertex| tilt * place(vertex.position)), |weights| {
                let blend =
                    |a: Vec3, b: Vec3, c: Vec3| (a * weights.x + b * weights.y + c * weights.z).normalize();
                let texel = painter.paint(blend(a.direction, b.direction, c.direction));
                let own = Colour::from(a.colour.map(f32::from)) / 255.0;
                let paint = (texel * Colour::ONE.lerp(tint, texel.w)).lerp(own, own.w);
                let facing = (tilt * blend(a.normal, b.normal, c.normal)).dot(lamp).max(0.0);
                (paint * (0.45 + 0.6 * facing) + 0.7 * coat.gloss() * facing.powi(50)).with_w(1.0)
            });
        }
    }

    /// `paint` is given the weight of each corner.
    fn triangle(&mut self, corners: [Vec3; 3], paint: impl Fn(Vec3) -> Colour) {
        let [a, b, c] =
            corners.map(|corner| (corner.xy() * Vec2::new(1.0, -1.0) + 1.0) * (SIZE as f32 / 2.0));
        let [low, high] =
            [a.min(b).min(c), a.max(b).max(c) + 1.0].map(|end| end.as_usizevec2().min([SIZE; 2].into()));
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let [a, b, c] = [a, b, c].map(|corner| corner - Vec2::new(x as f32 + 0.5, y as f32 + 0.5));
            let areas = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
            let weights = areas / areas.element_sum();
            let nearness = weights.dot(corners.map(|corner| corner.z).into());
            let pixel = &mut self.0[y * SIZE + x];
            if weights.cmpge(Vec3::ZERO).all() && nearness > pixel.0 {
                *pixel = (nearness, paint(weights));
            }
        }
    }
}
