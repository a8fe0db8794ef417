//! A block on its own, as it is shown in an icon or in the figure's hand.

use glam::{IVec3, Vec2, Vec3, Vec3A};

use super::models::TriangleMesh;
use super::{Bitmap, Colour, blocks, shaded, srgb};
use crate::meshing::{Facet, TextureLayer};
use crate::world::{Appearance, Block, BlockShape, Part};

/// A flat piece of a block's model, which fits in a cube from −1 to 1.
pub struct PaintedFace {
    /// They go anticlockwise, as seen from outside. A triangle repeats one.
    pub corners: [Vec3; 4],
    /// The texture coordinates of the corners, in texels.
    pub uvs: [Vec2; 4],
    pub normal: Vec3,
    pub glows: bool,
    texture: Bitmap,
    tint: Colour,
}

impl PaintedFace {
    pub fn colour(&self, uv: Vec2) -> Colour {
        let texel = uv.as_usizevec2().min([blocks::SIZE - 1; 2].into());
        self.texture.get(texel.x, texel.y) * self.tint
    }
}

/// The faces of a block, posed so that it is easy to recognise from the south-east. A door has both its halves, and a
/// fence, a wall or a pane has arms.
pub fn painted_faces(block: Block) -> Vec<PaintedFace> {
    let posed = posed(block);
    let beside =
        |way: IVec3| if way.x != 0 && block.shape() != BlockShape::Stairs { posed } else { Block::AIR };
    let cells = match block.shape() {
        BlockShape::Door => vec![(posed.with_top(false), IVec3::ZERO), (posed.with_top(true), IVec3::Y)],
        _ => vec![(posed, IVec3::ZERO)],
    };
    let facets: Vec<(Facet, IVec3)> = (cells.into_iter())
        .flat_map(|(block, cell)| Facet::of_lone(block, beside).into_iter().map(move |facet| (facet, cell)))
        .collect();
    let corners =
        |(facet, cell): &(Facet, IVec3)| facet.face.corners.map(|at| (at + cell * Part::UNIT).as_vec3());
    let (low, high) = (facets.iter().flat_map(corners))
        .fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(at), high.max(at)));
    // A small thing is enlarged, but not so much that its texels look coarse beside a cube's.
    let half_size = ((high - low).max_element() / 2.0).max(5.5);

    let mut textures: Vec<(TextureLayer, Bitmap)> = Vec::new();
    let mut texture = |layer: TextureLayer| {
        let known = textures.iter().position(|(known, _)| *known == layer).unwrap_or_else(|| {
            textures.push((layer, blocks::layer(layer)));
            textures.len() - 1
        });
        textures[known].1.clone()
    };
    let paint = |placed @ (facet, _): &(Facet, IVec3)| PaintedFace {
        corners: corners(placed).map(|at| (at - low.midpoint(high)) / half_size),
        uvs: facet.uvs.map(|uv| uv.as_vec2()),
        normal: facet.face.normal.as_vec3().normalize(),
        glows: facet.glows,
        texture: texture(facet.layer),
        tint: shaded(srgb(facet.tint), facet.shade),
    };
    facets.iter().map(paint).collect()
}

/// A block that has not been turned is shown with its front to the south, and a lamp is shown lit.
fn posed(block: Block) -> Block {
    let block = if block.kind() == Block::LAMP && !block.shape().opens() { block.activated() } else { block };
    let is_turned = block.facing() != Some(IVec3::NEG_Z) || (block.is_cube() && block.acts());
    if is_turned { block } else { block.faced(IVec3::Z) }
}

impl TriangleMesh {
    /// A block with a square of plain colour for each texel, which the toys' shader can draw. Clear texels are holes.
    pub fn block(block: Block) -> Self {
        let faces = match block.appearance() {
            Appearance::Plant => flat_picture(block).into(),
            _ => painted_faces(block),
        };
        let mut model = Self::default();
        for face in faces {
            let [a, b, c, d] = face.corners;
            let [width, height] = [[b - a, c - d], [d - a, c - b]].map(|[one, other]| {
                (one.abs().max(other.abs()).max_element() * blocks::SIZE as f32 / 2.0).ceil().max(1.0)
            });
            for (x, y) in (0..width as u32).flat_map(|x| (0..height as u32).map(move |y| (x, y))) {
                let share = |dx: f32, dy: f32| Vec2::new((x as f32 + dx) / width, (y as f32 + dy) / height);
                let colour = face.colour(bilinear(face.uvs, share(0.5, 0.5)));
                if colour.w > 0.3 {
                    let corners = [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)]
                        .map(|(dx, dy)| Vec3A::from(bilinear(face.corners, share(dx, dy))));
                    let normals = [face.normal.into(); 4];
                    model.add_mesh(&corners, &normals, &normals, &[[0, 1, 2], [0, 2, 3]], colour.with_w(1.0));
                }
            }
        }
        model
    }
}

/// The two sides of an upright picture, for a plant.
fn flat_picture(block: Block) -> [PaintedFace; 2] {
    [1.0, -1.0].map(|side| {
        let corners = [(-side, -1.0), (side, -1.0), (side, 1.0), (-side, 1.0)].map(Vec2::from);
        PaintedFace {
            corners: corners.map(|corner| corner.extend(0.0)),
            uvs: corners.map(|corner| (corner * Vec2::new(1.0, -1.0) + 1.0) * blocks::SIZE as f32 / 2.0),
            normal: Vec3::Z * side,
            glows: false,
            texture: blocks::texture(block, blocks::TextureFace::Side),
            tint: Colour::ONE,
        }
    })
}

fn bilinear<T: std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>(
    [a, b, c, d]: [T; 4],
    at: Vec2,
) -> T {
    (a * (1.0 - at.x) + b * at.x) * (1.0 - at.y) + (d * (1.0 - at.x) + c * at.x) * at.y
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::client::art::icons::icon;
    use crate::game::Item;

    #[test]
    fn each_block_that_can_be_held_has_its_own_icon_and_a_model() {
        let red_glass = Block::GLASS.tinted([255, 0, 0]).unwrap();
        let shaped = [Block::BRICK, red_glass, Block::CONVEYOR].into_iter().flat_map(Block::shape_choices);
        let (blocks, mut seen) =
            (shaped.chain(Block::all().skip(1)).collect::<HashSet<Block>>(), HashSet::new());
        for block in blocks {
            let pixels = icon(Item::Block(block)).bytes();
            let covered = pixels.as_chunks::<4>().0.iter().filter(|pixel| pixel[3] > 100).count();
            assert!(covered > 200 && seen.insert(pixels), "{block} covers {covered} pixels");
            assert!(!TriangleMesh::block(block).indices.is_empty(), "{block}");
        }
        assert!(icon(Item::Block(Block::AIR)).bytes().iter().all(|&byte| byte == 0));
    }
}
