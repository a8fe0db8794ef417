//! Which texture each face of a block has, and how it lies there. Cubes, shapes and icons all ask here.

use glam::{IVec2, IVec3};

use super::Side;
use super::weeds::Weed;
use crate::world::{Block, BlockShape, Channel};

/// The three textures that each kind of block has, in the order of their layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureFace {
    Side,
    Top,
    Bottom,
}

/// A layer of the blocks' texture array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextureLayer {
    /// From its lowest bit, `frame` says whether the left, right, top and bottom edges are framed. Stained glass is
    /// denser than clear glass, and is white so that it can take any tint.
    Glass {
        is_stained: bool,
        frame: u8,
    },
    Kind(Block, TextureFace),
    /// The texture of one of the [`MARKED`] kinds, with a border in the colour of the channel that it follows.
    Marked(Block, TextureFace, Channel),
    Weed(Weed),
}

/// The kinds whose textures show their channel. A door shows it in its handle and its window instead.
const MARKED: [Block; 6] =
    [Block::LAMP, Block::CONVEYOR, Block::FAN, Block::DISPENSER, Block::SPOUT, Block::DRAIN];
/// A lamp that is off is tinted with this grey.
pub(super) const UNLIT: [u8; 3] = [0x99; 3];

/// The array starts with a set of layers for clear glass and one for stained glass, and goes on with a set of three for
/// each kind of block, and then for each marked kind on each channel. It ends with the weeds. `blocks.wgsl` counts them in
/// the same way.
const GLASS_SETS: u32 = 2;
const FIRST_MARKED_SET: u32 = GLASS_SETS + Block::KINDS as u32;
const SETS: u32 = FIRST_MARKED_SET + (MARKED.len() * Channel::ALL.len()) as u32;
const _: () = assert!(SETS <= 128, "a vertex has 7 bits for it");
const FRAMES: u32 = 16;

impl TextureLayer {
    /// Every layer, in order.
    #[cfg(any(feature = "client", test))]
    pub fn all() -> impl Iterator<Item = Self> {
        let glass = |is_stained| (0..FRAMES as u8).map(move |frame| Self::Glass { is_stained, frame });
        let faces = [TextureFace::Side, TextureFace::Top, TextureFace::Bottom];
        let kinds = Block::kinds().flat_map(move |kind| faces.map(|face| Self::Kind(kind, face)));
        let marked = MARKED.into_iter().flat_map(|kind| Channel::ALL.map(|channel| (kind, channel)));
        let marked =
            marked.flat_map(move |(kind, channel)| faces.map(|face| Self::Marked(kind, face, channel)));
        glass(false).chain(glass(true)).chain(kinds).chain(marked).chain(Weed::ALL.map(Self::Weed))
    }

    /// The layer of one face of a block that is not glass.
    pub(super) fn of(block: Block, face: TextureFace) -> Self {
        let channel = block.followed_channel().filter(|_| MARKED.contains(&block.kind()));
        channel.map_or(Self::Kind(block.kind(), face), |channel| Self::Marked(block.kind(), face, channel))
    }

    pub fn index(self) -> u32 {
        match self {
            Self::Glass { is_stained, frame } => FRAMES * u32::from(is_stained) + u32::from(frame),
            Self::Kind(kind, face) => FRAMES * GLASS_SETS + 3 * u32::from(kind.index()) + face as u32,
            Self::Marked(kind, face, channel) => {
                FRAMES * GLASS_SETS + 3 * (marked_set(kind, channel) - GLASS_SETS) + face as u32
            }
            Self::Weed(weed) => FRAMES * GLASS_SETS + 3 * (SETS - GLASS_SETS) + weed as u32,
        }
    }
}

/// The number of the set of layers that a block's textures are in.
#[inline(always)]
pub fn texture_set(block: Block) -> u32 {
    match block.kind() {
        Block::GLASS => block.tint().is_some().into(),
        kind if let Some(channel) = block.followed_channel() => marked_set(kind, channel),
        kind => GLASS_SETS + u32::from(kind.index()),
    }
}

#[cold]
fn marked_set(kind: Block, channel: Channel) -> u32 {
    let nth = MARKED.iter().position(|&marked| marked == kind).unwrap_or_default();
    FIRST_MARKED_SET + (nth * Channel::ALL.len()) as u32 + channel as u32
}

/// The index of the first layer in a [`texture_set`], and whether that is a set of glass.
#[cfg(feature = "client")]
pub fn first_layer(set: u32) -> (u32, bool) {
    set.checked_sub(GLASS_SETS).map_or((FRAMES * set, true), |kind| (FRAMES * GLASS_SETS + 3 * kind, false))
}

/// How the texture lies on one face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextureLayout {
    pub face: TextureFace,
    /// On a level face, the top of the picture points north after 0 quarter turns, and east after 1.
    pub quarter_turns: u32,
    /// The picture runs towards its top at this speed, m/s.
    pub speed: f32,
    pub spins: bool,
}

impl TextureLayout {
    /// The layout on the face of a block that has a normal.
    #[cold]
    pub fn of(block: Block, normal: IVec3) -> Self {
        let face =
            [TextureFace::Bottom, TextureFace::Side, TextureFace::Top][(normal.y.signum() + 1) as usize];
        let plain = Self { face, quarter_turns: 0, speed: 0.0, spins: false };
        let pointing = |way: IVec3| {
            let turns = [IVec3::X, IVec3::Z, IVec3::NEG_X].iter().position(|&known| known == way);
            Self { quarter_turns: turns.map_or(0, |turns| turns as u32 + 1), ..plain }
        };
        let side = Self { face: TextureFace::Side, ..plain };
        match (block.kind(), block.facing(), block.axis()) {
            // A log's rings are on its ends, and its bark runs along it.
            (_, _, Some(axis)) if normal[axis] != 0 && axis != 1 => Self { face: TextureFace::Top, ..plain },
            (_, _, Some(axis @ (0 | 2))) => {
                Self { quarter_turns: (axis == 0 || normal.y == 0).into(), ..side }
            }
            (Block::FAN, Some(facing), _) if normal == facing => {
                Self { face: TextureFace::Top, spins: block.output("strength") != 0.0, ..plain }
            }
            (Block::SPOUT, Some(facing), _) if normal == facing => Self { face: TextureFace::Top, ..plain },
            (Block::SPOUT, Some(facing), _) if normal == -facing => {
                Self { face: TextureFace::Bottom, ..plain }
            }
            // The picture on a spout's side has its bottom at the mouth.
            (Block::SPOUT, Some(facing), _) => {
                let [right, down] = Side::facing(normal).texture_axes();
                let turns = [down, -right, -down, right].iter().position(|&way| way == facing);
                Self { quarter_turns: turns.unwrap_or_default() as u32, ..side }
            }
            (Block::CONVEYOR, Some(facing), _) if normal.y > 0 => {
                let way = if block.is_reversed() { -facing } else { facing };
                Self { speed: block.output("speed").abs(), ..pointing(way) }
            }
            (Block::FAN | Block::CONVEYOR, ..) => side,
            // A door's boards are upright.
            (Block::PLANKS | Block::BIRCH_PLANKS | Block::DARK_PLANKS | Block::RED_PLANKS, ..)
                if block.shape() == BlockShape::Door =>
            {
                Self { quarter_turns: 1, ..plain }
            }
            // Courses of tiles and boards run across a slope, with the top of the picture uphill.
            (_, Some(facing), _) if normal.abs().element_sum() > 1 => pointing(-facing),
            _ => plain,
        }
    }

    /// Turns texture coordinates about the middle of the texture, as the block shader does.
    pub fn turned(self, uv: IVec2) -> IVec2 {
        (0..self.quarter_turns).fold(uv, |uv, _| -uv.perp())
    }
}
