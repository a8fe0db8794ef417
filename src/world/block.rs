//! The block table: one row gives a kind of block its name, shape, look and behaviour.

use serde::{Deserialize, Serialize};

use super::material::{BLOWING, FINISHING, Material, PLAIN, RUNNING, SLIPPERY, SPRINGY, STARTING};
use super::state::{ANY_WAY, FIXED, LEVEL, Property, STOCKED};

/// What fills one cell of the world: a kind, and a little state such as a facing or a colour.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Block(u16);

/// What a block is to the things that move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    None,
    Cube,
    Ramp,
}

/// How a block is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finish {
    Invisible,
    Opaque,
    /// Opaque, and giving off light.
    Bright,
    Dim,
    /// With gaps that show what is behind. It breaks the sun's beam, but lets light by.
    Leafy,
    Glassy,
    /// It too breaks the sun's beam.
    Liquid,
    /// Two crossed sprigs.
    Plant,
    /// Opaque where it is, but light passes through the rest of its cell.
    Sloped,
}

struct Row {
    name: &'static str,
    shape: Shape,
    finish: Finish,
    /// As seen from afar, in sRGB.
    colour: u32,
    /// Whether it is anything but a plain cube, or nothing, to what moves.
    acts: bool,
    material: Material,
    properties: &'static [Property],
}

macro_rules! block_table {
    ($($constant:ident $name:literal $shape:ident $finish:ident $colour:literal $($material:ident $properties:ident)?,)*) => {
        #[allow(clippy::upper_case_acronyms, non_camel_case_types)]
        enum RowNumber { $($constant),* }

        const TABLE: &[Row] =
            &[$(Row {
                name: $name,
                shape: Shape::$shape,
                finish: Finish::$finish,
                colour: $colour,
                acts: !stringify!($($material)?).is_empty(),
                material: [$($material,)? PLAIN][0],
                properties: [$($properties,)? FIXED][0],
            }),*];

        impl Block {
            $(
                #[doc = concat!("The block named `", $name, "`.")]
                pub const $constant: Self = Self(RowNumber::$constant as u16);
            )*
        }
    };
}

// A block that acts also has a material and its properties.
block_table! {
    AIR          "air"          None Invisible 0x000000,
    STONE        "stone"        Cube Opaque    0x888b91,
    COBBLESTONE  "cobblestone"  Cube Opaque    0x7b7d80,
    MOSSY_STONE  "mossy-stone"  Cube Opaque    0x6d8062,
    STONE_BRICKS "stone-bricks" Cube Opaque    0x8d9096,
    SLATE        "slate"        Cube Opaque    0x404c68,
    GRANITE      "granite"      Cube Opaque    0xa87868,
    MARBLE       "marble"       Cube Opaque    0xe8e6e0,
    BASALT       "basalt"       Cube Opaque    0x45464c,
    OBSIDIAN     "obsidian"     Cube Opaque    0x241a36,
    CONCRETE     "concrete"     Cube Opaque    0xb4b4ae,
    DIRT         "dirt"         Cube Opaque    0x855e3c,
    GRASS        "grass"        Cube Opaque    0x69ac43,
    MOSS         "moss"         Cube Opaque    0x55802f,
    MUD          "mud"          Cube Opaque    0x54402f,
    CLAY         "clay"         Cube Opaque    0xa2a8b6,
    GRAVEL       "gravel"       Cube Opaque    0x8f8880,
    SAND         "sand"         Cube Opaque    0xe0ce97,
    RED_SAND     "red-sand"     Cube Opaque    0xc8743a,
    SANDSTONE    "sandstone"    Cube Opaque    0xd6bf86,
    SNOW         "snow"         Cube Opaque    0xf0f5fb,
    WOOD         "wood"         Cube Opaque    0x6b4d2e,
    BIRCH_WOOD   "birch-wood"   Cube Opaque    0xdcd8cc,
    DARK_WOOD    "dark-wood"    Cube Opaque    0x57402a,
    PLANKS       "planks"       Cube Opaque    0xb08a54,
    BIRCH_PLANKS "birch-planks" Cube Opaque    0xdcc894,
    DARK_PLANKS  "dark-planks"  Cube Opaque    0x654428,
    RED_PLANKS   "red-planks"   Cube Opaque    0xa85838,
    CRATE        "crate"        Cube Opaque    0xa47c44,
    BOOKSHELF    "bookshelf"    Cube Opaque    0x7c5a40,
    LEAVES       "leaves"       Cube Leafy     0x48902f,
    PINE_NEEDLES "pine-needles" Cube Leafy     0x2f6a44,
    BLOSSOM      "blossom"      Cube Leafy     0xf0a8c4,
    MAPLE_LEAVES "maple-leaves" Cube Leafy     0xd8782c,
    TUFT         "tuft"         None Plant     0x62a83e,
    FERN         "fern"         None Plant     0x448838,
    DRY_BUSH     "dry-bush"     None Plant     0x9c7844,
    REEDS        "reeds"        None Plant     0x84a848,
    POPPY        "poppy"        None Plant     0xe03830,
    BUTTERCUP    "buttercup"    None Plant     0xf8d434,
    DAISY        "daisy"        None Plant     0xf8f8f0,
    CORNFLOWER   "cornflower"   None Plant     0x5878e8,
    CACTUS       "cactus"       Cube Opaque    0x4c9040,
    HAY          "hay"          Cube Opaque    0xd4b048,
    WOOL         "wool"         Cube Opaque    0xece8e0,
    BRICK        "brick"        Cube Opaque    0xb2664e,
    TERRACOTTA   "terracotta"   Cube Opaque    0xb8704c,
    ROOF_TILES   "roof-tiles"   Cube Opaque    0x9c4030,
    CHECKERS     "checkers"     Cube Opaque    0x909094,
    COAL         "coal"         Cube Opaque    0x232326,
    IRON         "iron"         Cube Opaque    0xc8ccd2,
    COPPER       "copper"       Cube Opaque    0xd07c48,
    GOLD         "gold"         Cube Opaque    0xf5cc3e,
    CRYSTAL      "crystal"      Cube Opaque    0x6ce0dc,
    GLASS        "glass"        Cube Glassy    0xc8e8f6,
    WATER        "water"        None Liquid    0x3a80dc,
    LAMP         "lamp"         Cube Bright    0xffe08a,
    EMBERS       "embers"       Cube Dim       0xe8601c,
    RAMP         "ramp"         Ramp Sloped    0xc8a064 PLAIN     LEVEL,
    ICE          "ice"          Cube Opaque    0xa4d4f4 SLIPPERY  FIXED,
    BOUNCE_PAD   "bounce-pad"   Cube Opaque    0xf4508c SPRINGY   FIXED,
    CONVEYOR     "conveyor"     Cube Opaque    0x484c58 RUNNING   LEVEL,
    FAN          "fan"          Cube Opaque    0x58a8c0 BLOWING   ANY_WAY,
    DISPENSER    "dispenser"    Cube Opaque    0xe05848 PLAIN     STOCKED,
    START_LINE   "start-line"   Cube Opaque    0x48c068 STARTING  FIXED,
    FINISH_LINE  "finish-line"  Cube Opaque    0x989898 FINISHING FIXED,
    DAMAGED      "damaged"      Cube Opaque    0xc020c0,
    PAINT        "paint"        Cube Opaque    0xffffff,
}

const WHITE: u16 = 0xfff;
/// A block is its kind in this many bits, under its state. Paint that is not white needs more room, so it is a flag
/// over its state.
const KIND_BITS: u32 = 7;
const TINTED: u16 = 1 << 15;
const _: () = assert!(TABLE.len() <= 1 << KIND_BITS);

impl Block {
    /// Every kind of block that can be placed, air first. The paint is white.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::kinds().filter(|&kind| kind != Self::DAMAGED)
    }

    /// Paint of the nearest of its 4,096 colours, given in sRGB.
    pub fn paint(colour: [u8; 3]) -> Self {
        let digits =
            colour.into_iter().fold(0, |digits, channel| digits << 4 | ((u16::from(channel) + 8) / 17));
        if digits == WHITE { Self::PAINT } else { Self(TINTED | (WHITE - digits)) }
    }

    /// The name of its kind, in commands and reports.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Its colour as seen from afar, in sRGB.
    pub fn colour(self) -> [u8; 3] {
        let [_, red, green, blue] = self.row().colour.to_be_bytes();
        let digit = |shift: u16| ((WHITE - self.state()) >> shift & 15) as u8 * 17;
        if self.kind() == Self::PAINT { [8, 4, 0].map(digit) } else { [red, green, blue] }
    }

    /// The plain block of its kind: for paint, white.
    #[inline]
    pub fn kind(self) -> Self {
        if self.0 < TINTED { Self(self.0 % (1 << KIND_BITS)) } else { Self::PAINT }
    }

    /// Whether the player and toys collide with it.
    #[inline]
    pub fn is_solid(self) -> bool {
        self.row().shape != Shape::None
    }

    #[inline]
    pub(crate) fn is_cube(self) -> bool {
        self.row().shape == Shape::Cube
    }

    #[inline]
    pub(crate) fn is_ramp(self) -> bool {
        self.row().shape == Shape::Ramp
    }

    /// Whether it has a shape or a behaviour of its own.
    #[inline]
    pub(crate) fn acts(self) -> bool {
        self.row().acts
    }

    #[inline]
    pub(crate) fn material(self) -> &'static Material {
        &self.row().material
    }

    #[inline]
    pub(super) fn properties(self) -> &'static [Property] {
        self.row().properties
    }

    /// Every row of the table. `damaged` stands in for a chunk that could not be read.
    pub(crate) fn kinds() -> impl Iterator<Item = Self> {
        (0..TABLE.len() as u16).map(Self)
    }

    /// What sets it apart within its kind. For paint, it is `0xfff` less the colour's three hex digits. For any other,
    /// it counts through the choices of its properties, those of the first changing fastest.
    #[inline]
    pub(crate) fn state(self) -> u16 {
        if self.0 < TINTED { self.0 >> KIND_BITS } else { self.0 - TINTED }
    }

    pub(crate) fn with_state(self, state: u16) -> Option<Self> {
        let states: usize = self.properties().iter().map(|property| property.choices.len()).product();
        match self.kind() {
            Self::PAINT if state > 0 => (state <= WHITE).then_some(Self(TINTED | state)),
            kind => (usize::from(state) < states).then_some(Self(kind.0 | state << KIND_BITS)),
        }
    }

    #[inline]
    pub(crate) fn finish(self) -> Finish {
        self.row().finish
    }

    /// Whether it hides what is behind it.
    #[inline]
    pub(crate) fn is_opaque(self) -> bool {
        matches!(self.finish(), Finish::Opaque | Finish::Bright | Finish::Dim)
    }

    /// For a kind, its place in [`Self::kinds`]. This may change between versions: store
    /// names instead.
    #[inline]
    pub(crate) fn index(self) -> u16 {
        self.0
    }

    #[inline]
    fn row(self) -> &'static Row {
        &TABLE[usize::from(self.kind().0)]
    }
}
