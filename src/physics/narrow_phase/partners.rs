//! Bounds the contacts of skins, however many bodies are on one spot.

use crate::physics::solver::layout::NodeIndex;

/// For a point of a skin, this counts the bodies that it touches. For a sphere, it counts the skins that it is inside.
#[derive(Debug, Default)]
pub struct PartnerCounts(Vec<u8>);

impl PartnerCounts {
    /// Starts a tick. Immovable nodes are never counted.
    pub fn reset(&mut self, movable_nodes: usize) {
        self.0.clear();
        self.0.resize(movable_nodes, 0);
    }

    pub fn is_movable(&self, node: NodeIndex) -> bool {
        (node as usize) < self.0.len()
    }

    #[inline(always)]
    pub fn has_room(&self, node: NodeIndex, limit: u8) -> bool {
        self.0.get(node as usize).is_none_or(|&count| count < limit)
    }

    #[inline(always)]
    pub fn add(&mut self, node: NodeIndex) {
        if let Some(count) = self.0.get_mut(node as usize) {
            *count += 1;
        }
    }
}
