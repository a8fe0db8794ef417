//! The shapes of blocks. One table gives each shape its convex parts, and the player's sweep, the floor height, rays,
//! toys, light and meshing all read that table.

mod cache;
mod choices;
mod joinery;
mod joins;
mod part;
mod surface;
mod switches;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use cache::ShapeCache;
pub(crate) use joins::StairCorner;
pub(crate) use part::{Finish, Part, Parts, SlopePlane};
#[cfg(feature = "client")]
pub(crate) use surface::creases;
pub(crate) use surface::{DIRECTIONS, PartFace, Silhouette, direction_index};

use super::properties::{
    DOOR, FIXED, GATE, PLAQUE, Property, SLAB, SLOPE, STAIRS, TRAPDOOR, WIRED, WIRED_PLAQUE, WIRED_SLAB,
    WIRED_SLOPE, WIRED_STAIRS,
};

/// A shape that a material can be given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlockShape {
    /// A whole block.
    #[default]
    Cube,
    /// Half a block.
    Slab,
    /// A slab and a step. It turns a corner where it meets other stairs.
    Stairs,
    /// A wedge of 45°, or one half of a rise of 1 in 2.
    Slope,
    /// A layer a sixteenth of a block high.
    Carpet,
    /// A post, with rails to its neighbours.
    Fence,
    /// A thick post, with low walls to its neighbours.
    Wall,
    /// A thin sheet that reaches to its neighbours.
    Pane,
    /// The top or the bottom half of a door.
    Door,
    /// A flap that lies flat when it is closed.
    Trapdoor,
    /// A gate in a fence or a wall.
    Gate,
    /// A thin sheet on one side of its cell that stops nothing, such as a sign, a banner or a button.
    Plaque,
}

impl BlockShape {
    /// A block keeps its shape as an index into this list, so a new shape goes at the end.
    pub(super) const ALL: [Self; 12] = [
        Self::Cube,
        Self::Slab,
        Self::Stairs,
        Self::Slope,
        Self::Carpet,
        Self::Fence,
        Self::Wall,
        Self::Pane,
        Self::Door,
        Self::Trapdoor,
        Self::Gate,
        Self::Plaque,
    ];

    /// Every shape, starting with the cube.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter()
    }

    /// Its name in commands and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cube => "cube",
            Self::Slab => "slab",
            Self::Stairs => "stairs",
            Self::Slope => "slope",
            Self::Carpet => "carpet",
            Self::Fence => "fence",
            Self::Wall => "wall",
            Self::Pane => "pane",
            Self::Door => "door",
            Self::Trapdoor => "trapdoor",
            Self::Gate => "gate",
            Self::Plaque => "plaque",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::all().find(|shape| shape.name() == name)
    }

    /// Whether a block of this shape opens and closes.
    pub(crate) fn opens(self) -> bool {
        matches!(self, Self::Door | Self::Trapdoor | Self::Gate)
    }

    pub(super) fn properties(self) -> &'static [Property] {
        match self {
            Self::Cube | Self::Carpet | Self::Fence | Self::Wall | Self::Pane => FIXED,
            Self::Slab => SLAB,
            Self::Stairs => STAIRS,
            Self::Slope => SLOPE,
            Self::Door => DOOR,
            Self::Trapdoor => TRAPDOOR,
            Self::Gate => GATE,
            Self::Plaque => PLAQUE,
        }
    }

    pub(super) fn properties_of_lamp(self) -> &'static [Property] {
        match self {
            Self::Cube | Self::Carpet | Self::Fence | Self::Wall | Self::Pane => WIRED,
            Self::Slab => WIRED_SLAB,
            Self::Stairs => WIRED_STAIRS,
            Self::Slope => WIRED_SLOPE,
            Self::Plaque => WIRED_PLAQUE,
            Self::Door | Self::Trapdoor | Self::Gate => self.properties(),
        }
    }
}

/// What a block's parts are wanted for. For most shapes, every hull is the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hull {
    /// What the player's box meets. Fences, walls and closed gates reach half a block above their cells, so that a jump
    /// does not clear them. Nothing else that is solid leaves its cell.
    Walker,
    /// What toys meet. The gaps between rails and rungs are filled, so that no skin can wind through them.
    Toy,
    /// What the crosshair meets. It adds torches, plaques, switches and open gates, which everything else passes through.
    Aim,
    /// What is drawn, and what light meets. A handle stands out of its cell by a sixteenth.
    Drawn,
}
