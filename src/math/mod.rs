//! Coordinates, boxes, directions and seeded randomness.
//!
//! Units are metres, seconds and degrees. Y is up, north is −Z and east is +X.

mod aabb;
mod copy_on_write;
mod disjoint_sets;
mod footprint;
mod frustum;
mod grid;
mod icosphere;
mod look;
mod portable;
mod random;
mod rotations;
mod timings;

pub use aabb::Aabb;
pub(crate) use copy_on_write::CopyOnWrite;
pub(crate) use disjoint_sets::DisjointSets;
pub(crate) use footprint::{hash_map_bytes, tree_bytes, vec_bytes};
pub(crate) use frustum::Frustum;
pub use grid::{BlockBox, BlockPos};
pub(crate) use grid::{CHUNK_SIZE, ChunkPos, SIDEWAYS};
pub(crate) use icosphere::{Icosphere, vertex_normals};
pub use look::Look;
#[cfg(feature = "client")]
pub(crate) use look::wrapped_degrees;
pub(crate) use portable::{cubed, squared, unit, unit_quat};
pub(crate) use random::{Random, scramble};
pub(crate) use rotations::{mirror_along, nearest_axes, quarter_turns, turn_between};
pub(crate) use timings::Timings;

/// The number of ticks in one second of game time.
pub const TICK_RATE: u32 = 60;

/// The length of a tick, in seconds.
pub(crate) const TICK: f64 = 1.0 / TICK_RATE as f64;

/// The whole number of ticks nearest to a time in seconds.
pub(crate) const fn ticks(seconds: f64) -> u32 {
    (seconds * TICK_RATE as f64 + 0.5) as u32
}

/// Eases from 0 at `from` to 1 at `to`. Either of the two may be the greater.
pub(crate) fn smoothstep(from: f32, to: f32, at: f32) -> f32 {
    let t = ((at - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The indices of the bits that are set, lowest first.
#[inline]
pub(crate) fn ones(bits: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut left: u64 = bits.into();
    std::iter::from_fn(move || {
        let place = (left != 0).then(|| left.trailing_zeros() as usize);
        left &= left.wrapping_sub(1);
        place
    })
}
