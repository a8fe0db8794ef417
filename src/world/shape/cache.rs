//! Remembers what has been worked out from a shape's drawn parts, since a build repeats a few shapes many times.

use std::ops::Index;

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::{BlockShape, Hull, Parts, StairCorner};
use crate::world::Block;

/// All that a block's parts take from its neighbours.
#[derive(PartialEq, Eq, Hash)]
enum Joins {
    None,
    Corner(StairCorner),
    Arms(u8),
    Wall { arms: u8, has_post: bool, is_tall: bool },
}

impl Joins {
    fn of(block: Block, neighbour: impl Fn(IVec3) -> Block) -> Self {
        let bit = |way: &IVec3| 1 << (2 * way.x.abs() + way.element_sum().max(0));
        let arms = || block.arms(&neighbour).iter().map(bit).sum();
        match block.shape() {
            BlockShape::Stairs => Self::Corner(block.stair_corner(&neighbour)),
            BlockShape::Fence | BlockShape::Pane => Self::Arms(arms()),
            BlockShape::Wall => Self::Wall {
                arms: arms(),
                has_post: block.has_post(&neighbour),
                is_tall: block.is_tall_wall(neighbour(IVec3::Y)),
            },
            _ => Self::None,
        }
    }
}

/// A `T` for each block and each way that it joins its neighbours.
pub(crate) struct ShapeCache<T> {
    make: fn(Block, Parts) -> T,
    places: FxHashMap<(Block, Joins), usize>,
    made: Vec<T>,
}

impl<T> ShapeCache<T> {
    pub fn new(make: fn(Block, Parts) -> T) -> Self {
        Self { make, places: FxHashMap::default(), made: Vec::new() }
    }

    /// The index of what has been made for a block. `neighbour` is as for [`Block::parts`].
    pub fn find(&mut self, block: Block, neighbour: impl Fn(IVec3) -> Block) -> usize {
        *self.places.entry((block, Joins::of(block, &neighbour))).or_insert_with(|| {
            self.made.push((self.make)(block, block.parts(Hull::Drawn, neighbour)));
            self.made.len() - 1
        })
    }
}

impl<T> Index<usize> for ShapeCache<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.made[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;
    use crate::world::DIRECTIONS;

    #[test]
    fn a_cached_shape_is_the_one_that_its_neighbours_give_it() {
        let (mut random, mut cache) = (Random::new(5), ShapeCache::new(|_, parts| parts));
        let mut pick = || {
            let shape = BlockShape::ALL[random.below(BlockShape::ALL.len() as u32) as usize];
            let block = Block::BRICK.shaped(shape).unwrap();
            let block = block.with_state(random.below(block.count_states() as u32) as u16).unwrap();
            if random.below(8) == 0 { Block::TORCH } else { block }
        };
        for _ in 0..20_000 {
            let (block, round) = (pick(), DIRECTIONS.map(|way| (way, pick())));
            let neighbour = |way| round.iter().find(|other| other.0 == way).unwrap().1;
            let found = cache.find(block, neighbour);
            assert_eq!(cache[found], block.parts(Hull::Drawn, neighbour), "{block} among {round:?}");
        }
    }
}
