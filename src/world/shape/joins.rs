//! How a block's shape depends on its neighbours. The arms of fences, walls and panes and the corners of stairs are
//! worked out when they are needed, and are never stored.
//!
//! Each function takes `neighbour`, which gives the block one step away in a direction.

use arrayvec::ArrayVec;
use glam::IVec3;

use super::BlockShape::{Carpet, Fence, Gate, Pane, Slab, Slope, Stairs, Wall};
use crate::world::{Appearance, Block};

const SIDES: [IVec3; 4] = [IVec3::NEG_Z, IVec3::X, IVec3::Z, IVec3::NEG_X];

/// How stairs turn. A corner holds the second way in which the stairs rise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StairCorner {
    Straight,
    /// The step covers one quarter of the cell.
    Outer(IVec3),
    /// The step covers three quarters of the cell.
    Inner(IVec3),
}

impl Block {
    /// Whether its shape depends on its neighbours.
    pub(crate) fn follows_neighbours(self) -> bool {
        matches!(self.shape(), Fence | Wall | Pane | Stairs | Gate)
    }

    /// The level directions in which a fence, a wall or a pane reaches out to a neighbour.
    pub(crate) fn arms(self, mut neighbour: impl FnMut(IVec3) -> Self) -> ArrayVec<IVec3, 4> {
        SIDES.into_iter().filter(|&way| self.joins(neighbour(way), way)).collect()
    }

    fn joins(self, other: Self, way: IVec3) -> bool {
        match (self.shape(), other.shape()) {
            (Fence | Wall, Fence | Wall) | (Wall | Pane, Wall | Pane) => true,
            (Fence | Wall, Gate) => other.facing().is_some_and(|facing| facing.dot(way) == 0),
            (_, Stairs) => other.facing() == Some(way),
            _ => other.is_cube() && other.appearance() != Appearance::Leafy,
        }
    }

    /// Whether a wall has a post. A straight run has none, unless something slender stands on it.
    pub(crate) fn has_post(self, mut neighbour: impl FnMut(IVec3) -> Self) -> bool {
        let above = neighbour(IVec3::Y);
        let is_straight = matches!(self.arms(neighbour)[..], [one, other] if one == -other);
        !is_straight || above.shape() == Fence || above.appearance() == Appearance::Flame
    }

    /// Whether a wall rises to the top of its cell, to meet the block above it.
    pub(crate) fn is_tall_wall(self, above: Self) -> bool {
        above.is_cube()
            || matches!(above.shape(), Wall | Pane | Carpet)
            || (matches!(above.shape(), Slab | Stairs | Slope) && !above.is_top())
    }

    /// Stairs turn to meet others that cross their top or their foot, unless that would break a straight row.
    pub(crate) fn stair_corner(self, mut neighbour: impl FnMut(IVec3) -> Self) -> StairCorner {
        let Some(uphill) = self.facing().map(|downhill| -downhill) else { return StairCorner::Straight };
        let mut rise_at = |way: IVec3| {
            let other = neighbour(way);
            let is_alike = other.shape() == Stairs && other.is_top() == self.is_top();
            other.facing().filter(|_| is_alike).map(|downhill| -downhill)
        };
        let crosses = |rise: &IVec3| rise.dot(uphill) == 0;
        if let Some(rise) = rise_at(uphill).filter(crosses)
            && rise_at(-rise) != Some(uphill)
        {
            StairCorner::Outer(rise)
        } else if let Some(rise) = rise_at(-uphill).filter(crosses)
            && rise_at(rise) != Some(uphill)
        {
            StairCorner::Inner(rise)
        } else {
            StairCorner::Straight
        }
    }
}
