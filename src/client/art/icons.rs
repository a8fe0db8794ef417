//! Icons for the hotbar, drawn from the same models and textures as the things themselves.

use glam::{IVec3, Quat, Vec2, Vec3, Vec3Swizzles};

use super::block_model::painted_faces;
use super::blocks::{self, TextureFace};
use super::models::{CHROME, CLAW_HUB, EAR_RADIUS, EARS, TriangleMesh};
use super::toys::{ToyPainter, ToyTexture};
use super::{Bitmap, Colour, hex, joints, shaded, srgb};
use crate::game::{BoxKind, Item};
use crate::physics::JointSetting;
use crate::toys::{Prop, ReadyProp, Tier, Toy};
use crate::world::{Appearance, Block, Part};

/// Icons are drawn at this size and then halved, which smooths their edges.
const SIZE: usize = 160;

pub fn icon(item: Item) -> Bitmap {
    let mut canvas = Canvas(vec![(f32::NEG_INFINITY, Colour::ZERO); SIZE * SIZE]);
    match item {
        Item::Block(block) if block.appearance() == Appearance::Plant => {
            let texture = blocks::texture(block, TextureFace::Side);
            return Bitmap::new(SIZE / 2, |x, y| {
                texture.get(2 * x * blocks::SIZE / SIZE, 2 * y * blocks::SIZE / SIZE)
            });
        }
        Item::Block(block) => canvas.block(block),
        Item::Toy(toy) => canvas.toy(toy),
        Item::FruitBox(kind) => canvas.fruit_box(kind),
        Item::Crane => canvas.crane(),
        Item::Hand => canvas.hand(),
        Item::Wand => canvas.wand(),
        Item::Knife => canvas.knife(),
        Item::Joint(tool) => {
            canvas.model(&joints::sample(tool), ToyTexture::Plain, Colour::ONE, |at| at * 0.92)
        }
    }
    Bitmap::new(SIZE, |x, y| canvas.0[y * SIZE + x].1).halved(true)
}

/// The number of the colour that a soft body's icon is drawn in, or of the channel and the motor that a joint's shows. It is
/// zero for any other item.
pub fn colour(item: Item) -> usize {
    match item {
        // A plush with no colour of its own is drawn amber, like a teddy bear.
        Item::Toy(toy @ Toy::Plush(_)) => toy.colour(5),
        Item::Toy(toy @ Toy::Jelly(_)) => toy.colour(0),
        Item::Joint(tool) => {
            let channel = tool.channel().map_or(0, |channel| 1 + channel as usize);
            2 * channel + usize::from(tool.get(JointSetting::Speed).is_some())
        }
        _ => 0,
    }
}

/// A small software rasteriser, which holds the nearness and the colour of each pixel. It spans −1 to 1, with Y up and
/// Z towards the viewer.
struct Canvas(Vec<(f32, Colour)>);

impl Canvas {
    fn block(&mut self, block: Block) {
        self.turned_block(
            block,
            Quat::from_rotation_x(0.52) * Quat::from_rotation_y(-std::f32::consts::FRAC_PI_4),
        );
    }

    fn turned_block(&mut self, block: Block, turn: Quat) {
        let mut faces = painted_faces(block);
        faces.retain(|face| (turn * face.normal).z > 0.0);
        // What is small or thin is enlarged until it nearly fills the tile.
        let corners = faces.iter().flat_map(|face| face.corners);
        let reach = corners.map(|corner| (turn * corner).xy().abs().max_element()).fold(0.0, f32::max);
        let scale = if block.is_roofing() { 0.6 } else { (0.94 / reach).min(0.9) };
        for face in faces {
            let shares = face.normal * face.normal;
            let light =
                if face.glows && !block.is_cube() { 1.0 } else { shares.dot(Vec3::new(0.48, 1.0, 0.72)) };
            for triangle in [[0, 1, 2], [0, 2, 3]] {
                self.triangle(triangle.map(|corner| turn * face.corners[corner] * scale), |weights| {
                    let [a, b, c] = triangle.map(|corner| face.uvs[corner]);
                    let texel = face.colour(a * weights.x + b * weights.y + c * weights.z);
                    // A pane is nearly invisible in the world, but its icon must not be.
                    let alpha = if block.appearance() == Appearance::Leafy { 1.0 } else { texel.w.sqrt() };
                    shaded(texel, light).with_w(alpha)
                });
            }
        }
    }

    fn toy(&mut self, toy: Toy) {
        let toy_texture = ToyTexture::of(toy);
        let tint = toy_texture.tint(colour(Item::Toy(toy)));
        match toy {
            Toy::Fruit(tier) => {
                let model = TriangleMesh::fruit(tier);
                let top = model.vertices.iter().map(|vertex| vertex.position.y).fold(1.0, f32::max);
                let scale = 1.85 / (top + 1.0) * (0.86 + 0.014 * f32::from(tier.number()));
                self.model(&model, toy_texture, tint, |at| (at - Vec3::Y * (top - 1.0) / 2.0) * scale);
            }
            Toy::Prop(prop) => self.prop(prop),
            Toy::Jelly(_) => self.model(&TriangleMesh::sphere(3), toy_texture, tint, |at| {
                at.with_y(at.y.max(-0.8) * 0.9) * 0.9
            }),
            Toy::Plush(_) => {
                self.model(&TriangleMesh::sphere(3), toy_texture, tint, |at| at * 0.82);
                for ear in EARS {
                    self.model(&TriangleMesh::sphere(2), ToyTexture::Plain, tint, |at| {
                        Vec3::from(ear) * 0.86 + at * EAR_RADIUS
                    });
                }
            }
        }
    }

    /// Draws a prop aslant, to tell it from a block. One that has no blocks of its own is drawn as a few coloured ones.
    fn prop(&mut self, prop: Prop) {
        let turn = Quat::from_rotation_z(-0.25) * Quat::from_rotation_x(0.45) * Quat::from_rotation_y(-0.55);
        let cells: Vec<(IVec3, Block)> = match prop.ready() {
            Some(ReadyProp::Crate) => return self.turned_block(Block::CRATE, turn),
            Some(_) => prop.own_model().blocks.cells().map(|(pos, block)| (pos.0, block)).collect(),
            None => vec![
                (IVec3::ZERO, Block::BRICK),
                (IVec3::X, Block::GOLD),
                (IVec3::Y, Block::GRASS),
                (IVec3::Z, Block::ICE),
            ],
        };
        let faces = cells.iter().flat_map(|&(cell, block)| {
            let corner = move |at: IVec3| turn * (cell.as_vec3() + at.as_vec3() / Part::UNIT as f32);
            let ways = [IVec3::X, IVec3::Y, IVec3::Z].into_iter().filter_map(|way| Part::CUBE.face(way));
            ways.map(move |face| {
                (
                    face.corners.map(corner),
                    shaded(srgb(block.colour()), face.normal.as_vec3().dot(Vec3::new(0.55, 1.0, 0.8))),
                )
            })
        });
        let (low, high) = faces
            .clone()
            .flat_map(|(corners, _)| corners)
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
        for (corners, colour) in faces {
            let [a, b, c, d] =
                corners.map(|at| (at - low.midpoint(high)) * (1.85 / (high - low).xy().max_element()));
            [[a, b, c], [a, c, d]]
                .into_iter()
                .for_each(|triangle| self.triangle(triangle, |_| colour.with_w(1.0)));
        }
    }

    /// Draws a stick with a star of four rays at its tip.
    fn wand(&mut self) {
        let (ball, tip) = (TriangleMesh::sphere(3), Vec3::new(0.38, 0.38, 0.2));
        self.model(&ball, ToyTexture::Plain, hex(0xb08a54), |at| {
            Quat::from_rotation_z(-0.78) * (at * Vec3::new(0.11, 0.95, 0.11)) - Vec3::new(0.2, 0.2, 0.0)
        });
        for ray in [Vec3::new(0.56, 0.12, 0.12), Vec3::new(0.12, 0.56, 0.12), Vec3::splat(0.24)] {
            self.model(&ball, ToyTexture::Plain, hex(0xd890ff), |at| at * ray + tip);
        }
    }

    /// Draws a kitchen knife that points up and to the right: a blade with a bright edge, and a riveted handle.
    fn knife(&mut self) {
        let lean = Quat::from_rotation_z(0.78);
        let spine = |x: f32| Vec3::new(x, 0.2 - 0.05 * x.max(0.0).powi(3), 0.0);
        let depth = |x: f32| 0.5 * (1.0 - (x.max(0.0) / 1.24).powf(2.6));
        let stations: Vec<f32> = (0..=16_u8).map(|step| -0.26 + 1.5 * f32::from(step) / 16.0).collect();
        for &[from, to] in stations.array_windows() {
            for ([top, bottom], colour) in [([0.0, 0.72], hex(0xa8b4c4)), ([0.72, 1.0], hex(0xf4f8fc))] {
                let [a, b, c, d] = [(from, top), (to, top), (to, bottom), (from, bottom)]
                    .map(|(x, share)| lean * (spine(x) - Vec3::Y * (depth(x) * share)));
                [[a, b, c], [a, c, d]].into_iter().for_each(|triangle| self.triangle(triangle, |_| colour));
            }
        }
        let ball = TriangleMesh::sphere(3);
        self.model(&ball, ToyTexture::Plain, hex(0xc8503c), |at| {
            let squared = at.with_x(at.x.signum() * at.x.abs().sqrt());
            lean * (squared * Vec3::new(0.48, 0.16, 0.1) + Vec3::new(-0.68, 0.06, 0.1))
        });
        for x in [-0.88, -0.52] {
            self.model(&ball, ToyTexture::Plain, hex(0xf4e8c8), |at| {
                lean * (at * 0.05 + Vec3::new(x, 0.07, 0.2))
            });
        }
    }

    /// Draws a few fruits, on a flat board or in a glass block.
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
            self.model(&TriangleMesh::fruit(tier), ToyTexture::Fruit(tier), Colour::ONE, |at| {
                (Vec2::from(centre).extend(0.0) + at * radius) * scale
            });
        }
    }

    /// Draws a claw that holds a plush.
    fn crane(&mut self) {
        self.model(&TriangleMesh::sphere(3), ToyTexture::Plush, ToyTexture::Plush.tint(1), |at| {
            at * 0.5 - Vec3::Y * 0.3
        });
        self.model(&TriangleMesh::sphere(2), ToyTexture::Plain, hex(CLAW_HUB), |at| {
            at * 0.22 + Vec3::Y * 0.68
        });
        for side in [-1.0, 1.0] {
            self.model(&TriangleMesh::finger(), ToyTexture::Plain, hex(CHROME), |at| {
                at * Vec3::new(1.5 * side, 1.5, 1.5) + Vec3::new(0.1 * side, 0.62, 0.0)
            });
        }
    }

    /// Draws an open glove: a palm, a cuff and five digits. Each digit is given by its centre, half length and lean.
    fn hand(&mut self) {
        let (ball, white) = (TriangleMesh::sphere(3), hex(0xfaf6ee));
        self.model(&ball, ToyTexture::Plain, white, |at| {
            at * Vec3::new(0.48, 0.46, 0.25) + Vec3::new(0.08, -0.25, 0.0)
        });
        self.model(&ball, ToyTexture::Plain, hex(0xf07838), |at| {
            at * Vec3::new(0.42, 0.17, 0.3) + Vec3::new(0.1, -0.74, 0.0)
        });
        for (x, y, half, lean) in [
            (-0.5, -0.15, 0.33, 0.9),
            (-0.25, 0.36, 0.44, 0.2),
            (0.04, 0.44, 0.48, 0.0),
            (0.32, 0.38, 0.44, -0.16),
            (0.55, 0.2, 0.36, -0.36),
        ] {
            self.model(&ball, ToyTexture::Plain, white, |at| {
                Quat::from_rotation_z(lean) * (at * Vec3::new(0.15, half, 0.15)) + Vec3::new(x, y, 0.0)
            });
        }
    }

    fn model(
        &mut self,
        model: &TriangleMesh,
        toy_texture: ToyTexture,
        tint: Colour,
        place: impl Fn(Vec3) -> Vec3,
    ) {
        let painter = ToyPainter::new(toy_texture);
        let tilt = Quat::from_rotation_x(0.2);
        let lamp = Vec3::new(-0.4, 0.6, 0.7).normalize();
        for triangle in model.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| model.vertices[index as usize]);
            self.triangle([a, b, c].map(|vertex| tilt * place(vertex.position)), |weights| {
                let blend =
                    |a: Vec3, b: Vec3, c: Vec3| (a * weights.x + b * weights.y + c * weights.z).normalize();
                let texel = painter.paint(blend(a.direction, b.direction, c.direction));
                let own = Colour::from(a.colour.map(f32::from)) / 255.0;
                let paint = (texel * Colour::ONE.lerp(tint, texel.w)).lerp(own, own.w);
                let facing = (tilt * blend(a.normal, b.normal, c.normal)).dot(lamp).max(0.0);
                (paint * (0.45 + 0.6 * facing) + 0.7 * toy_texture.gloss() * facing.powi(50)).with_w(1.0)
            });
        }
    }

    /// Draws a triangle with a depth test. `paint` is given each pixel's barycentric weights.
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
