//! Shares the work on many shells among the cores.
//!
//! The shells are sorted along the way that they are most spread out, and cut into *regions*, so each region is a slab of
//! space and a run of nodes. Nearly every contact is then within a *window*, which is a region and the next one. The even
//! windows share no nodes, so they are done at once, and then the odd ones. The regions depend only on how many shells
//! there are, so the number of cores changes no result.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;

use crate::math::Aabb;
use crate::physics::body::shell::Shell;
use crate::physics::simd::LANES;
use crate::physics::tuning::SHELL_REGION;

/// The number of regions is a multiple of this, so that two cores have equal shares of the even windows and of the odd.
const EVEN_SHARES: usize = 4;

/// A run of the awake shells, with their batches and their nodes.
#[derive(Clone, Debug, Default)]
pub struct ShellRegion {
    pub shells: Range<usize>,
    pub groups: Range<usize>,
    pub nodes: Range<usize>,
}

/// Sorts the shells in space if they are more than one region, and says whether it did.
pub fn sort(shells: &mut [Shell]) -> bool {
    let is_divided = shells.len() > SHELL_REGION;
    if is_divided {
        let Aabb { min, max } = Aabb::enclosing(shells.iter().map(|shell| shell.body.position));
        let way = DVec3::AXES[(max - min).max_position()];
        shells.sort_by(|a, b| a.body.position.dot(way).total_cmp(&b.body.position.dot(way)));
    }
    is_divided
}

/// Cuts a number of shells into regions. Each but the last is a whole number of batches.
pub fn divide(shells: usize) -> impl Iterator<Item = Range<usize>> {
    let regions = match shells.div_ceil(SHELL_REGION) {
        few @ (0 | 1) => few,
        many => many.next_multiple_of(EVEN_SHARES),
    };
    let start = move |region: usize| (region * shells.div_ceil(LANES) / regions * LANES).min(shells);
    (0..regions).map(move |region| start(region)..start(region + 1))
}

/// Cuts some runs out of a list. They must be in order, and must not overlap.
pub fn runs_of<T>(mut list: &mut [T], runs: impl Iterator<Item = Range<usize>>) -> Vec<&mut [T]> {
    let mut passed = 0;
    let cut = |run: Range<usize>| {
        let head = list.split_off_mut(..run.end - passed).expect("the runs are within the list");
        let skipped = run.start - std::mem::replace(&mut passed, run.end);
        &mut head[skipped..]
    };
    runs.map(cut).collect()
}

/// Works on each even window and then on each odd one, with the run of a list that it spans.
pub fn in_two_waves<W: Send, T: Send>(
    windows: &mut [W],
    list: &mut [T],
    span: impl Fn(&W) -> Range<usize>,
    work: impl Fn(&mut W, &mut [T]) + Sync,
) {
    for first in 0..windows.len().min(2) {
        let wave: Vec<&mut W> = windows.iter_mut().skip(first).step_by(2).collect();
        let runs = runs_of(list, wave.iter().map(|window| span(window)));
        (wave, runs).into_par_iter().for_each(|(window, run)| work(window, run));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_regions_hold_each_shell_once_and_none_is_empty_or_too_large() {
        for shells in 0..=520 {
            assert!(divide(shells).flatten().eq(0..shells));
            assert!(divide(shells).all(|region| (1..=SHELL_REGION).contains(&region.len())), "{shells}");
        }
    }
}
