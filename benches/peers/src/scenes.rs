//! What the comparisons have in common.

use squishbox::bench::Pit;
use squishbox::glam::DVec3;

pub const FRICTION: f32 = 0.5;

/// One engine at one setting. It runs a scene, and gives the ms that each simulated second took and its findings.
pub type Contender<'a, T> = (String, Box<dyn Fn() -> (f64, T) + 'a>);

/// The centre and the half-size of each slab of a pit, or else of open ground. That is the peers' fastest form of it.
pub fn slabs(pit: Option<i32>) -> Vec<[DVec3; 2]> {
    let Some(width) = pit.map(f64::from) else {
        return vec![[DVec3::Y * -0.5, DVec3::new(100.0, 0.5, 100.0)]];
    };
    let (half, rise) = (width / 2.0, f64::from(Pit::DEPTH) / 2.0);
    let mut slabs = vec![[DVec3::new(half, -0.5, half), DVec3::new(half + 1.0, 0.5, half + 1.0)]];
    for side in [-0.5, width + 0.5] {
        slabs.push([DVec3::new(side, rise, half), DVec3::new(0.5, rise, half + 1.0)]);
        slabs.push([DVec3::new(half, rise, side), DVec3::new(half + 1.0, rise, 0.5)]);
    }
    slabs
}

/// Runs the contenders in turns for some rounds, so that a busy moment spoils none alone. It gives each one's median run.
pub fn medians<T>(rounds: usize, contenders: &[Contender<T>]) -> Vec<(f64, T)> {
    let mut runs: Vec<Vec<(f64, T)>> = contenders.iter().map(|_| Vec::new()).collect();
    for _ in 0..rounds {
        runs.iter_mut().zip(contenders).for_each(|(runs, (_, run))| runs.push(run()));
    }
    let median = |mut runs: Vec<(f64, T)>| {
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        runs.swap_remove(rounds / 2)
    };
    runs.into_iter().map(median).collect()
}

/// The time of the fastest peer whose findings are valid, over that of the first run, which is ours. If no peer is
/// valid, all of them count.
pub fn ratio<T>(runs: &[(f64, T)], is_valid: impl Fn(&T) -> bool) -> f64 {
    let [(ours, _), peers @ ..] = runs else { return f64::NAN };
    let any_is_valid = peers.iter().any(|(_, findings)| is_valid(findings));
    let counted = peers.iter().filter(|(_, findings)| is_valid(findings) || !any_is_valid);
    counted.map(|(time, _)| time / ours).fold(f64::INFINITY, f64::min)
}
