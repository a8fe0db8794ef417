//! Merges the parts of many blocks into a few convex pieces. A floor becomes one piece, and a table five.

use glam::IVec3;

use super::convex::Convex;
use crate::math::{BlockBox, BlockPos};
use crate::world::{Block, Hull, PLAIN, Part, SlopePlane, World};

/// The solid parts of the blocks in a region, each with its block. They are measured from the region's lowest corner.
pub fn parts_of(world: &World, region: BlockBox) -> Vec<(Part, Block)> {
    let (mut blocks, mut parts) = (world.reader(), Vec::new());
    for (BlockPos(cell), block) in world.blocks_in(region).filter(|(_, block)| block.is_solid()) {
        let shift = (cell - region.min().0) * Part::UNIT;
        parts.extend(blocks.parts(BlockPos(cell), Hull::Toy).iter().map(|&part| {
            let slope = part.slope.map(|plane| SlopePlane { middle: plane.middle + shift, ..plane });
            (Part { min: part.min + shift, max: part.max + shift, slope, ..part }, block)
        }));
    }
    parts
}

/// Joins parts into rows, the rows into layers, and the layers into stacks. Parts join if they have the same cross
/// section and feel alike. A block becomes `scale` wide.
pub fn merged(mut parts: Vec<(Part, Block)>, scale: f32) -> impl Iterator<Item = Convex> {
    for (_, block) in &mut parts {
        *block = if *block.material() == PLAIN { Block::STONE } else { *block };
    }
    for axis in [0, 2, 1] {
        let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
        let section = |part: &Part| [part.min[u], part.min[v], part.max[u], part.max[v]];
        parts.sort_by_key(|(part, _)| (section(part), part.min[axis]));
        parts.dedup_by(|(next, next_surface), (run, surface)| {
            let goes_on = run.max[axis] == next.min[axis]
                && (section(run), *surface) == (section(next), *next_surface)
                && has_same_profile(run, next, IVec3::AXES[axis]);
            if goes_on {
                run.max[axis] = next.max[axis];
            }
            goes_on
        });
    }
    parts.into_iter().map(move |(part, surface)| Convex::of(part, surface, scale))
}

/// Whether two parts are both whole boxes, or are cut by one slope that is level along a direction.
fn has_same_profile(a: &Part, b: &Part, along: IVec3) -> bool {
    match (a.slope, b.slope) {
        (Some(a), Some(b)) => {
            a.normal == b.normal && a.normal.dot(along) == 0 && a.normal.dot(a.middle - b.middle) == 0
        }
        (a, b) => a.is_none() && b.is_none(),
    }
}
