//! The block table. Each row gives one kind of block its name, shape, appearance and behaviour.

use serde::{Deserialize, Serialize};

use super::BlockShape;
use super::material::{BLOWING, FINISHING, Material, PLAIN, RUNNING, SLIPPERY, SPRINGY, STARTING};
use super::properties::{
    BELT, BLOWER, FIXED, HUNG, LEVEL, LOG, MOUNTED, POURING, PRESSED, Property, SLOPED_BELT, STOCKED, THROWN,
    WIRED,
};

/// What fills one cell of the world: a material, a [shape](BlockShape), and settings such as a facing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Block(u32);

// The 32 bits, from the lowest:
//
//   14  the material: a row of the table, or else a colour (12 bits) and an index into `TINTABLE` (2)
//    1  `ACTIVE`, which is never stored
//    1  `TINTED`, which says that the material is of the second sort
//   12  the state, which counts through the choices of the block's properties
//    4  the shape
const MATERIAL_MASK: u32 = 0xffff & !ACTIVE;
const STATE_SHIFT: u32 = 16;
const SHAPE_SHIFT: u32 = 28;
pub(super) const MOST_STATES: usize = 1 << (SHAPE_SHIFT - STATE_SHIFT);
const ACTIVE: u32 = 1 << 14;
const TINTED: u32 = 1 << 15;
const COLOUR_BITS: u32 = 12;
/// A colour is kept as this minus its three hex digits.
const WHITE: u32 = 0xfff;
const TINTABLE: [Block; 3] = [Block::PAINT, Block::GLASS, Block::WOOL];

/// The shape that a kind of block has by nature. Only a cube can be given another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NaturalShape {
    None,
    Cube,
    Ramp,
    Ladder,
    Torch,
    Lantern,
    Switch,
}

/// How a block's material is drawn, whatever its shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Appearance {
    Invisible,
    Opaque,
    /// Opaque, and a source of light. `Dim` is a weaker source.
    Bright,
    Dim,
    /// Its texture has holes. It stops direct sunlight, but light spreads through it.
    Leafy,
    Glassy,
    /// It is translucent. Like leaves, it stops direct sunlight.
    Liquid,
    /// It is drawn as two crossed quads.
    Plant,
    /// It is an opaque wedge that stops direct sunlight, but light spreads through its cell.
    Sloped,
    /// It is a thin thing that stops no light, such as a ladder.
    Fitting,
    /// It is a thin thing that gives light.
    Flame,
}

struct BlockDefinition {
    name: &'static str,
    shape: NaturalShape,
    appearance: Appearance,
    /// Its colour as seen from afar, in sRGB.
    colour: u32,
    /// The mass of a whole block, in kg.
    density: u8,
    /// Whether it has a shape or a behaviour of its own, as ramps, ice and fans do.
    acts: bool,
    material: Material,
    properties: &'static [Property],
}

macro_rules! block_table {
    ($($constant:ident $name:literal $shape:ident $appearance:ident $colour:literal $density:literal $properties:ident $($material:ident)?,)*) => {
        #[allow(clippy::upper_case_acronyms, non_camel_case_types)]
        enum BlockIndex { $($constant),* }

        const TABLE: &[BlockDefinition] =
            &[$(BlockDefinition {
                name: $name,
                shape: NaturalShape::$shape,
                appearance: Appearance::$appearance,
                colour: $colour,
                density: $density,
                acts: !stringify!($($material)?).is_empty(),
                material: [$($material,)? PLAIN][0],
                properties: $properties,
            }),*];

        impl Block {
            $(
                #[doc = concat!("The block named `", $name, "`.")]
                pub const $constant: Self = Self(BlockIndex::$constant as u32);
            )*
        }
    };
}

// The columns are the constant, the name, the shape, the appearance, the colour, the density and the properties. A block
// that acts also has a material.
block_table! {
    AIR          "air"          None    Invisible 0x000000   0 FIXED,
    STONE        "stone"        Cube    Opaque    0x888b91  25 FIXED,
    COBBLESTONE  "cobblestone"  Cube    Opaque    0x7b7d80  25 FIXED,
    MOSSY_STONE  "mossy-stone"  Cube    Opaque    0x6d8062  25 FIXED,
    STONE_BRICKS "stone-bricks" Cube    Opaque    0x8d9096  25 FIXED,
    SLATE        "slate"        Cube    Opaque    0x404c68  27 FIXED,
    GRANITE      "granite"      Cube    Opaque    0xa87868  27 FIXED,
    MARBLE       "marble"       Cube    Opaque    0xe8e6e0  27 FIXED,
    BASALT       "basalt"       Cube    Opaque    0x45464c  28 FIXED,
    OBSIDIAN     "obsidian"     Cube    Opaque    0x241a36  25 FIXED,
    CONCRETE     "concrete"     Cube    Opaque    0xb4b4ae  25 FIXED,
    DIRT         "dirt"         Cube    Opaque    0x855e3c  22 FIXED,
    GRASS        "grass"        Cube    Opaque    0x69ac43  22 FIXED,
    MOSS         "moss"         Cube    Opaque    0x55802f  12 FIXED,
    MUD          "mud"          Cube    Opaque    0x54402f  22 FIXED,
    CLAY         "clay"         Cube    Opaque    0xa2a8b6  22 FIXED,
    GRAVEL       "gravel"       Cube    Opaque    0x8f8880  22 FIXED,
    SAND         "sand"         Cube    Opaque    0xe0ce97  22 FIXED,
    RED_SAND     "red-sand"     Cube    Opaque    0xc8743a  22 FIXED,
    SANDSTONE    "sandstone"    Cube    Opaque    0xd6bf86  25 FIXED,
    SNOW         "snow"         Cube    Opaque    0xf0f5fb   6 FIXED,
    WOOD         "wood"         Cube    Opaque    0x6b4d2e  10 LOG,
    BIRCH_WOOD   "birch-wood"   Cube    Opaque    0xdcd8cc  10 LOG,
    DARK_WOOD    "dark-wood"    Cube    Opaque    0x57402a  10 LOG,
    PLANKS       "planks"       Cube    Opaque    0xb08a54  10 FIXED,
    BIRCH_PLANKS "birch-planks" Cube    Opaque    0xdcc894  10 FIXED,
    DARK_PLANKS  "dark-planks"  Cube    Opaque    0x654428  10 FIXED,
    RED_PLANKS   "red-planks"   Cube    Opaque    0xa85838  10 FIXED,
    CRATE        "crate"        Cube    Opaque    0xa47c44  10 FIXED,
    BOOKSHELF    "bookshelf"    Cube    Opaque    0x7c5a40  12 FIXED,
    LEAVES       "leaves"       Cube    Leafy     0x48902f   2 FIXED,
    PINE_NEEDLES "pine-needles" Cube    Leafy     0x2f6a44   2 FIXED,
    BLOSSOM      "blossom"      Cube    Leafy     0xf0a8c4   2 FIXED,
    MAPLE_LEAVES "maple-leaves" Cube    Leafy     0xd8782c   2 FIXED,
    TUFT         "tuft"         None    Plant     0x62a83e   2 FIXED,
    FERN         "fern"         None    Plant     0x448838   2 FIXED,
    DRY_BUSH     "dry-bush"     None    Plant     0x9c7844   2 FIXED,
    REEDS        "reeds"        None    Plant     0x84a848   2 FIXED,
    POPPY        "poppy"        None    Plant     0xe03830   2 FIXED,
    BUTTERCUP    "buttercup"    None    Plant     0xf8d434   2 FIXED,
    DAISY        "daisy"        None    Plant     0xf8f8f0   2 FIXED,
    CORNFLOWER   "cornflower"   None    Plant     0x5878e8   2 FIXED,
    CACTUS       "cactus"       Cube    Opaque    0x4c9040  12 FIXED,
    HAY          "hay"          Cube    Opaque    0xd4b048   5 FIXED,
    WOOL         "wool"         Cube    Opaque    0xece8e0   4 FIXED,
    BRICK        "brick"        Cube    Opaque    0xb2664e  22 FIXED,
    TERRACOTTA   "terracotta"   Cube    Opaque    0xb8704c  22 FIXED,
    ROOF_TILES   "roof-tiles"   Cube    Opaque    0x9c4030  22 FIXED,
    CHECKERS     "checkers"     Cube    Opaque    0x909094  25 FIXED,
    COAL         "coal"         Cube    Opaque    0x232326  22 FIXED,
    IRON         "iron"         Cube    Opaque    0xc8ccd2  75 FIXED,
    COPPER       "copper"       Cube    Opaque    0xd07c48  85 FIXED,
    GOLD         "gold"         Cube    Opaque    0xf5cc3e 190 FIXED,
    CRYSTAL      "crystal"      Cube    Opaque    0x6ce0dc  26 FIXED,
    GLASS        "glass"        Cube    Glassy    0xc8e8f6  22 FIXED,
    WATER        "water"        None    Liquid    0x3a80dc  20 FIXED,
    LAMP         "lamp"         Cube    Bright    0xffe08a  15 WIRED,
    EMBERS       "embers"       Cube    Dim       0xe8601c  15 FIXED,
    RAMP         "ramp"         Ramp    Sloped    0xc8a064  10 LEVEL   PLAIN,
    ICE          "ice"          Cube    Opaque    0xa4d4f4  18 FIXED   SLIPPERY,
    BOUNCE_PAD   "bounce-pad"   Cube    Opaque    0xf4508c  15 FIXED   SPRINGY,
    CONVEYOR     "conveyor"     Cube    Opaque    0x484c58  25 BELT    RUNNING,
    FAN          "fan"          Cube    Opaque    0x58a8c0  25 BLOWER  BLOWING,
    DISPENSER    "dispenser"    Cube    Opaque    0xe05848  25 STOCKED PLAIN,
    START_LINE   "start-line"   Cube    Opaque    0x48c068  25 FIXED   STARTING,
    FINISH_LINE  "finish-line"  Cube    Opaque    0x989898  25 FIXED   FINISHING,
    DAMAGED      "damaged"      Cube    Opaque    0xc020c0  25 FIXED,
    PAINT        "paint"        Cube    Opaque    0xffffff  10 FIXED,
    LADDER       "ladder"       Ladder  Fitting   0xa47c48  10 LEVEL,
    TORCH        "torch"        Torch   Flame     0xffc850  10 MOUNTED,
    LANTERN      "lantern"      Lantern Flame     0xf8c060  25 HUNG,
    TEAK_PLANKS  "teak-planks"  Cube    Opaque    0xa07351  10 FIXED,
    BLACK_PLANKS "black-planks" Cube    Opaque    0x40291a  10 FIXED,
    LEVER        "lever"        Switch  Fitting   0xb4bac6  25 THROWN,
    BUTTON       "button"       Switch  Fitting   0xb4bac6  25 PRESSED,
    PLATE        "plate"        Switch  Fitting   0xb4bac6  25 PRESSED,
    SPOUT        "spout"        Cube    Opaque    0x4c8cc8  25 POURING PLAIN,
    DRAIN        "drain"        Cube    Opaque    0x5a626e  25 WIRED   PLAIN,
}

impl Block {
    /// The number of rows in the table.
    pub(crate) const KINDS: usize = TABLE.len();

    /// Every kind of block that can be placed, air first. The paint is white.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::kinds().filter(|&kind| kind != Self::DAMAGED)
    }

    /// Every row of the table, including `damaged`, which stands in for a chunk that could not be read.
    pub(crate) fn kinds() -> impl Iterator<Item = Self> {
        (0..TABLE.len() as u32).map(Self)
    }

    /// The name of its kind, in commands and reports.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The block of the same kind in its default state: a cube with no colour of its own. For paint, that is white.
    #[inline]
    pub fn kind(self) -> Self {
        let material = self.0 & MATERIAL_MASK;
        if material < TINTED {
            Self(material)
        } else {
            TINTABLE[((material - TINTED) >> COLOUR_BITS) as usize]
        }
    }

    /// The block of the same kind and colour, with the default shape and settings.
    #[inline]
    pub fn plain_material(self) -> Self {
        Self(self.0 & MATERIAL_MASK)
    }

    /// Whether the player and toys collide with any part of it.
    #[inline]
    pub fn is_solid(self) -> bool {
        match self.natural_shape() {
            NaturalShape::None | NaturalShape::Torch | NaturalShape::Switch => false,
            _ => match self.shape() {
                BlockShape::Gate => !self.is_open(),
                shape => shape != BlockShape::Plaque,
            },
        }
    }

    /// Whether a block that is placed by hand replaces it, as it does air, water and plants.
    pub(crate) fn gives_way(self) -> bool {
        self.natural_shape() == NaturalShape::None
    }

    /// Whether it is solid throughout its cell.
    #[inline]
    pub(crate) fn is_cube(self) -> bool {
        self.natural_shape() == NaturalShape::Cube && self.shape() == BlockShape::Cube
    }

    #[inline]
    pub(crate) fn is_ramp(self) -> bool {
        self.natural_shape() == NaturalShape::Ramp
    }

    /// Whether it is one of the blocks that act, as ramps, ice and fans do.
    #[inline]
    pub(crate) fn acts(self) -> bool {
        self.row().acts
    }

    #[inline]
    pub(crate) fn material(self) -> &'static Material {
        &self.row().material
    }

    /// The mass of a cubic metre of it, in kg.
    #[inline]
    pub(crate) fn density(self) -> f32 {
        self.row().density.into()
    }

    #[inline]
    pub(crate) fn appearance(self) -> Appearance {
        self.row().appearance
    }

    /// Whether it is a plant, which is removed along with the block that it stands on.
    #[inline]
    pub(crate) fn is_plant(self) -> bool {
        self.appearance() == Appearance::Plant
    }

    /// Whether it fills its cell and hides what is behind it.
    #[inline]
    pub(crate) fn is_opaque(self) -> bool {
        matches!(self.appearance(), Appearance::Opaque | Appearance::Bright | Appearance::Dim)
            && self.shape() == BlockShape::Cube
    }

    /// The row of its kind in the table.
    #[inline]
    pub(crate) fn index(self) -> u16 {
        self.kind().0 as u16
    }

    #[inline]
    pub(super) fn natural_shape(self) -> NaturalShape {
        self.row().shape
    }

    #[inline]
    fn row(self) -> &'static BlockDefinition {
        &TABLE[usize::from(self.index())]
    }
}

/// Colours.
impl Block {
    /// The paint that is nearest to an sRGB colour. Paint comes in 4,096 colours.
    pub fn paint(colour: [u8; 3]) -> Self {
        Self::PAINT.tinted(colour).expect("paint takes a colour")
    }

    /// The same block in the nearest of 4,096 colours to an sRGB one. Only paint, glass and wool take a colour.
    pub fn tinted(self, colour: [u8; 3]) -> Option<Self> {
        let kind = TINTABLE.iter().position(|&kind| kind == self.kind())? as u32;
        let digits =
            colour.into_iter().fold(0, |digits, channel| digits << 4 | ((u32::from(channel) + 8) / 17));
        let material = match (self.kind(), digits) {
            (Self::PAINT, WHITE) => Self::PAINT.0,
            _ => TINTED | kind << COLOUR_BITS | (WHITE - digits),
        };
        Some(Self(self.0 & !MATERIAL_MASK | material))
    }

    /// Whether it is paint, glass or wool.
    pub fn takes_colour(self) -> bool {
        TINTABLE.contains(&self.kind())
    }

    /// The colour that it has been given, in sRGB. Paint always has one.
    #[inline]
    pub fn tint(self) -> Option<[u8; 3]> {
        let digit = |shift: u16| (!self.tint_code() >> shift & 15) as u8 * 17;
        (self.0 & TINTED != 0 || self.kind() == Self::PAINT).then(|| [8, 4, 0].map(digit))
    }

    /// `0xfff` minus the three hex digits of its tint. That makes it 0 both for white and for no tint.
    #[inline]
    pub(crate) fn tint_code(self) -> u16 {
        if self.0 & TINTED == 0 { 0 } else { (self.0 & WHITE) as u16 }
    }

    /// Its colour as seen from afar, in sRGB.
    pub fn colour(self) -> [u8; 3] {
        let [_, red, green, blue] = self.row().colour.to_be_bytes();
        self.tint().unwrap_or([red, green, blue])
    }
}

/// Shapes and states.
impl Block {
    /// The shape that it has been given. It is `Cube` for a kind that takes no shape, whatever that looks like.
    #[inline]
    pub fn shape(self) -> BlockShape {
        BlockShape::ALL[(self.0 >> SHAPE_SHIFT) as usize]
    }

    /// The shapes that its material takes, starting with `Cube`. There are none if it has only a shape of its own.
    pub fn shapes(self) -> &'static [BlockShape] {
        match self.kind() {
            Self::CONVEYOR => &[BlockShape::Cube, BlockShape::Slope],
            Self::ICE => &BlockShape::ALL,
            kind if kind.is_cube() && !kind.acts() && kind != Self::DAMAGED => &BlockShape::ALL,
            _ => &[],
        }
    }

    /// The same material in another shape, or none if it does not take that shape. It keeps each setting that the new
    /// shape also has.
    pub fn shaped(self, shape: BlockShape) -> Option<Self> {
        let blank = Self(self.plain_material().0 | (shape as u32) << SHAPE_SHIFT);
        self.shapes().contains(&shape).then(|| blank.with_settings_of(self))
    }

    #[inline]
    pub(super) fn properties(self) -> &'static [Property] {
        match self.shape() {
            BlockShape::Cube => self.row().properties,
            BlockShape::Slope if self.kind() == Self::CONVEYOR => SLOPED_BELT,
            shape if self.kind() == Self::LAMP => shape.properties_of_lamp(),
            shape => shape.properties(),
        }
    }

    /// The number that counts through the choices of its properties, with those of the first changing fastest.
    #[inline]
    pub(crate) fn state(self) -> u16 {
        ((self.0 >> STATE_SHIFT) % MOST_STATES as u32) as u16
    }

    pub(crate) fn with_state(self, state: u16) -> Option<Self> {
        let change = u32::from(self.state() ^ state) << STATE_SHIFT;
        (usize::from(state) < self.count_states()).then_some(Self(self.0 ^ change))
    }

    /// Whether it follows a channel that is on, or is a button or a plate that is pressed. Only a block that has been
    /// read from a world can be active, and its text does not say so.
    #[inline]
    pub fn is_active(self) -> bool {
        self.0 & ACTIVE != 0
    }

    #[inline]
    pub(super) fn with_active(self, is_active: bool) -> Self {
        Self(if is_active { self.0 | ACTIVE } else { self.0 & !ACTIVE })
    }

    /// The block in each of the states that its material and shape have.
    pub fn states(self) -> impl Iterator<Item = Self> {
        (0..).map_while(move |state| self.with_state(state))
    }

    pub(super) fn count_states(self) -> usize {
        self.properties().iter().map(|property| property.choices.len()).product()
    }

    /// A number that no other block has, as its low and its high half. World files hold a
    /// [hash](super::Chunk::digest) of these, so they must not change: a new kind goes at the end of the table, and a
    /// new property at the end of its list. Every block of world format 1 has a high half of 0.
    pub(crate) fn digest_words(self) -> [u16; 2] {
        const KIND_BITS: u32 = 7;
        let (material, rest) = (self.0 as u16, (self.0 >> STATE_SHIFT) as u16);
        let is_short =
            if u32::from(material) < TINTED { material < 1 << KIND_BITS && rest < 256 } else { rest == 0 };
        if is_short { [material | rest << KIND_BITS, 0] } else { [material, !rest] }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn every_block() -> impl Iterator<Item = Block> {
        let tinted =
            TINTABLE.into_iter().flat_map(|kind| [[255, 136, 0], [0; 3]].map(|rgb| kind.tinted(rgb)));
        Block::kinds().chain(tinted.flatten()).flat_map(Block::variants)
    }

    #[test]
    fn every_block_has_its_own_digest_and_reads_back_from_its_text() {
        let mut seen = HashSet::new();
        for block in every_block() {
            assert!(block.count_states() <= MOST_STATES, "{block}");
            assert!(seen.insert(block.digest_words()), "{block}");
            assert_eq!(Block::try_from(block.to_string()), Ok(block));
        }
        assert!(seen.len() > 5000);
    }

    #[test]
    fn the_blocks_of_the_first_world_format_keep_their_numbers_and_their_text() {
        for (text, number) in [
            ("wood", 21),
            ("conveyor facing=east", 61 + 128),
            ("fan facing=west", 62 + 5 * 128),
            ("dispenser toy=plush every=60", 63 + 181 * 128),
            ("paint colour=#fff", 67),
            ("paint colour=#f80", 0x807f),
        ] {
            let block = Block::try_from(text.to_owned()).unwrap();
            assert_eq!((block.digest_words(), block.to_string().as_str()), ([number, 0], text));
        }
    }
}
