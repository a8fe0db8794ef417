//! The block table: one row gives a kind of block its name, shape and look.

use std::fmt;

use serde::{Serialize, Serializer};

/// What fills one cell of the world.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Block(u16);

/// What a block is to the things that move.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    None,
    Cube,
}

/// How a block is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finish {
    Invisible,
    Opaque,
    /// Opaque, and never shaded.
    Glowing,
    /// What lies behind it shows through.
    Clear,
}

struct Row {
    name: &'static str,
    shape: Shape,
    finish: Finish,
}

macro_rules! block_table {
    ($($constant:ident $name:literal $shape:ident $finish:ident,)*) => {
        #[allow(clippy::upper_case_acronyms)]
        enum RowNumber { $($constant),* }

        const TABLE: &[Row] = &[$(Row { name: $name, shape: Shape::$shape, finish: Finish::$finish }),*];

        impl Block {
            $(
                #[doc = concat!("The block named `", $name, "`.")]
                pub const $constant: Self = Self(RowNumber::$constant as u16);
            )*
        }
    };
}

block_table! {
    AIR    "air"    None Invisible,
    STONE  "stone"  Cube Opaque,
    SLATE  "slate"  Cube Opaque,
    DIRT   "dirt"   Cube Opaque,
    GRASS  "grass"  Cube Opaque,
    SAND   "sand"   Cube Opaque,
    SNOW   "snow"   Cube Opaque,
    WOOD   "wood"   Cube Opaque,
    PLANKS "planks" Cube Opaque,
    LEAVES "leaves" Cube Opaque,
    GLASS  "glass"  Cube Clear,
    BRICK  "brick"  Cube Opaque,
    GOLD   "gold"   Cube Opaque,
    WATER  "water"  None Clear,
    LAMP   "lamp"   Cube Glowing,
}

impl Block {
    /// Every kind of block, air first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len() as u16).map(Self)
    }

    /// The block's name in commands and reports.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// Whether the player and toys collide with it.
    #[inline]
    pub fn is_solid(self) -> bool {
        self.row().shape == Shape::Cube
    }

    #[inline]
    pub(crate) fn finish(self) -> Finish {
        self.row().finish
    }

    /// Whether it hides what is behind it.
    #[inline]
    pub(crate) fn is_opaque(self) -> bool {
        matches!(self.finish(), Finish::Opaque | Finish::Glowing)
    }

    /// Its place in [`Self::all`]. This may change between versions: store names instead.
    #[inline]
    pub(crate) fn index(self) -> u16 {
        self.0
    }

    #[inline]
    fn row(self) -> &'static Row {
        &TABLE[usize::from(self.0)]
    }
}

impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl Serialize for Block {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
