//! Rewinding. A game is deterministic, so any past moment is a keyframe and the ticks and commands that followed it.
//!
//! | type | its job |
//! |---|---|
//! | [`Timeline`] | records a game as it is played, within a budget of memory, and takes it back |
//! | [`Segment`](segment::Segment) | one keyframe, and the log of all that was done up to the next |
//! | [`Keyframe`](keyframe::Keyframe) | a copy of the game just after a tick |
//! | [`Scrubber`] | works out the moments round a cursor ahead of need, so that they can be shown in any order |
//!
//! A moment is named by its tick, and is the state just after that tick, before any command that followed it.

mod keyframe;
mod scrubber;
mod segment;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use scrubber::Scrubber;
pub(crate) use timeline::Timeline;

/// A game can go back by at most this many seconds.
pub(crate) const REWIND_SECONDS: f64 = 60.0;

/// Rewinding takes at most 256 MiB. A timeline and a scrubber share this much of it, in bytes. The rest is for the buffers
/// of the game that is being replayed, and for the gaps that the allocator leaves between frames.
const MEMORY_BUDGET: usize = 208 << 20;
/// A timeline takes at most this much, and a scrubber has whatever that leaves.
const TIMELINE_BUDGET: usize = 96 << 20;
