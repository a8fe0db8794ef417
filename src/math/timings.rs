//! A set of measured times.

use std::time::Duration;

#[derive(Default)]
pub(crate) struct Timings(Vec<Duration>);

impl Timings {
    pub fn note(&mut self, time: Duration) {
        self.0.push(time);
    }

    /// A percentile of the times, in milliseconds. It is zero if there are no times.
    pub fn percentile(&self, percent: usize) -> f64 {
        let mut times = self.0.clone();
        times.sort_unstable();
        times
            .get((times.len() * percent).div_ceil(100).saturating_sub(1))
            .map_or(0.0, |time| 1e3 * time.as_secs_f64())
    }
}
