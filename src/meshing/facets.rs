//! The textured faces of one block, made from its drawn parts. Chunks, icons and the block in hand are drawn from these.

use glam::{IVec2, IVec3};

use super::Side;
use super::textures::{TextureFace, TextureLayer, TextureLayout, UNLIT};
use crate::world::{Appearance, Block, DIRECTIONS, Finish, Part, PartFace};

const UNIT: i32 = Part::UNIT;
/// Trim has this share of its material's brightness.
const TRIM_SHADE: f32 = 0.62;
/// The colour of a channel has this share of its brightness on a switch or a door that is off.
const DORMANT_SHADE: f32 = 0.7;
/// While it is on it takes no light, so its faces across X, Y and Z get these shares to keep their edges plain.
const GLOWING_SHADES: [f32; 3] = [0.7, 1.0, 0.85];
/// The texture of a flame rises through it at this speed, m/s.
const FLAME_SPEED: f32 = 0.375;

/// A face of a part, or the piece of one that no other part hides.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facet {
    pub face: PartFace,
    /// The piece of the part that the face bounds.
    pub(super) piece: Part,
    /// The texture coordinates of the corners, in texels. They match those of a cube in the same cell.
    pub uvs: [IVec2; 4],
    pub layer: TextureLayer,
    /// The texture is multiplied by this sRGB colour, and by `shade`.
    pub tint: [u8; 3],
    pub shade: f32,
    pub glows: bool,
    /// The texture runs towards its top by this many of its own lengths in a second.
    pub scroll: f32,
}

impl Facet {
    /// The facets of a block that has some parts.
    pub fn all(block: Block, parts: &[Part]) -> Vec<Self> {
        let is_glass = block.appearance() == Appearance::Glassy;
        let mut facets = Vec::new();
        for (way, &part) in DIRECTIONS.into_iter().flat_map(|way| parts.iter().map(move |part| (way, part))) {
            let mut pieces = exposed_pieces(part, way, parts);
            // Where nothing shows through, one face that is partly hidden costs less than several that are not.
            if pieces.len() > 1 && !is_glass {
                pieces = vec![part];
            }
            facets.extend(
                pieces.into_iter().filter_map(|piece| Some(Self::new(block, piece, piece.face(way)?))),
            );
        }
        facets
    }

    /// The facets of a block whose glass joins no other block's. Water is a cube. `neighbour` is as for [`Block::parts`].
    #[cfg(any(feature = "client", test))]
    pub fn of_lone(block: Block, neighbour: impl Fn(IVec3) -> Block) -> Vec<Self> {
        let mut parts = block.parts(crate::world::Hull::Drawn, neighbour);
        parts.extend((block == Block::WATER).then_some(Part::CUBE));
        let is_glass = |point: IVec3| parts.iter().any(|part| part.touches_halves(point));
        Self::all(block, &parts).into_iter().map(|facet| facet.framed(is_glass)).collect()
    }

    fn new(block: Block, piece: Part, face: PartFace) -> Self {
        let layout = TextureLayout::of(block, face.normal);
        let [right, down] = Side::facing(face.way).texture_axes();
        // The turf on grass and the belt on a conveyor follow the top of the part, however high that is.
        let hangs_from_top = matches!(block.kind(), Block::GRASS | Block::CONVEYOR) && block.is_roofing();
        let uv = |corner: IVec3| {
            let from_middle = corner - UNIT / 2;
            let uv = layout.turned(IVec2::new(from_middle.dot(right), from_middle.dot(down))) + UNIT / 2;
            let top = piece.cut(corner.with_y(piece.max.y)).y;
            if hangs_from_top && face.way.y == 0 { uv.with_y(top - corner.y) } else { uv }
        };
        // One length of texture covers a slope, which is longer than its cell.
        let stretch = face.normal.as_vec3().length() / face.normal.abs().max_element() as f32;
        let layer = match block.appearance() {
            Appearance::Glassy => TextureLayer::Glass { is_stained: block.tint().is_some(), frame: 0 },
            _ => TextureLayer::of(block, layout.face),
        };
        let is_unlit = block.kind() == Block::LAMP && block.is_idle();
        let plain = Self {
            face,
            piece,
            uvs: face.corners.map(uv),
            layer,
            tint: block.tint().unwrap_or(if is_unlit { UNLIT } else { [u8::MAX; 3] }),
            shade: 1.0,
            glows: block.shines(),
            scroll: layout.speed / stretch,
        };
        let fitting =
            |kind, face| Self { layer: TextureLayer::Kind(kind, face), tint: [u8::MAX; 3], ..plain };
        match piece.finish {
            Finish::Channel | Finish::Handle if let Some(channel) = block.channel() => {
                let [_, tint @ ..] = channel.colour().to_be_bytes();
                let glows = block.is_active() || block.is_thrown();
                let shade = if glows { GLOWING_SHADES[face.way.abs().max_position()] } else { DORMANT_SHADE };
                Self { tint, glows, shade, ..fitting(Block::PAINT, TextureFace::Side) }
            }
            Finish::Plain | Finish::Channel => plain,
            Finish::Trim => Self { shade: TRIM_SHADE, ..plain },
            Finish::Iron | Finish::Handle => {
                Self { glows: false, ..fitting(Block::LANTERN, TextureFace::Side) }
            }
            Finish::Flame => {
                Self { glows: true, scroll: FLAME_SPEED, ..fitting(Block::TORCH, TextureFace::Top) }
            }
        }
    }

    /// Gives a facet of glass a frame along each edge at which its sheet ends. `is_glass` is asked about points in
    /// halves of a part's units, in and next to the block's cell.
    pub(super) fn framed(self, is_glass: impl Fn(IVec3) -> bool) -> Self {
        let TextureLayer::Glass { is_stained, .. } = self.layer else { return self };
        let Self { face, mut uvs, .. } = self;
        let (low, high) = bounds(face.corners, IVec3::min, IVec3::max);
        let (first, last) = bounds(uvs, IVec2::min, IVec2::max);
        let mut frame = 0;
        for (axis, way) in Side::facing(face.way).texture_axes().into_iter().enumerate() {
            let ends =
                [-way, way].map(|beyond| face.ends_at(low + high + (high - low) * beyond, beyond, &is_glass));
            frame |= (u8::from(ends[0]) | u8::from(ends[1]) << 1) << (2 * axis);
            // The texture has its frame at its own edges, so it is moved or squeezed to put those at the facet's.
            let length = last[axis] - first[axis];
            let span = match ends {
                [true, true] if length <= 3 => [0, 1],
                [true, true] => [0, UNIT],
                [false, true] => [UNIT - length, UNIT],
                [_, false] => [0, length],
            };
            for uv in &mut uvs {
                uv[axis] = span[0] + (uv[axis] - first[axis]) * (span[1] - span[0]) / length;
            }
        }
        Self { uvs, layer: TextureLayer::Glass { is_stained, frame }, ..self }
    }

    /// Whether it lies in a side of its cell.
    pub(super) fn is_on_boundary(&self) -> bool {
        self.face.normal == self.face.way && self.piece.reaches(self.face.way)
    }
}

fn bounds<T: Copy>(corners: [T; 4], min: fn(T, T) -> T, max: fn(T, T) -> T) -> (T, T) {
    corners.into_iter().fold((corners[0], corners[0]), |(low, high), at| (min(low, at), max(high, at)))
}

/// Cuts a part into pieces, and keeps those whose face on one side no other part lies against.
fn exposed_pieces(part: Part, way: IVec3, parts: &[Part]) -> Vec<Part> {
    let axis = way.abs().max_position();
    let across = [(axis + 1) % 3, (axis + 2) % 3];
    let lies_against = |other: &&Part| {
        if way[axis] > 0 { other.min[axis] == part.max[axis] } else { other.max[axis] == part.min[axis] }
    };
    let mut pieces = vec![part];
    for cover in parts.iter().filter(lies_against) {
        let overlaps = |piece: &mut Part| {
            across.iter().all(|&axis| piece.min[axis] < cover.max[axis] && cover.min[axis] < piece.max[axis])
        };
        for mut rest in pieces.extract_if(.., overlaps).collect::<Vec<Part>>() {
            for axis in across {
                let (mut before, mut after) = (rest, rest);
                rest.min[axis] = rest.min[axis].max(cover.min[axis]);
                rest.max[axis] = rest.max[axis].min(cover.max[axis]);
                (before.max[axis], after.min[axis]) = (rest.min[axis], rest.max[axis]);
                pieces.extend([before, after].into_iter().filter(|piece| piece.min[axis] < piece.max[axis]));
            }
        }
    }
    pieces
}
