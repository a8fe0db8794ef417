//! Times each tick of a scene, for the benchmarks that are about the worst one.

use super::{milliseconds, on_threads, progress_bar};
use crate::math::TICK_RATE;

/// The time that each tick took on one thread, in ms.
pub struct TickTimes(Vec<f64>);

impl TickTimes {
    /// Plays a scene twice, and also gives its state at the end. Both runs do the very same work, so the lesser time of
    /// each tick is the truer one. `watch` is called after each tick, and is not timed.
    pub fn of<T: Send>(
        label: &str,
        seconds: u32,
        start: impl Fn() -> T,
        step: impl Fn(&mut T) + Sync,
        mut watch: impl FnMut(&T) + Send,
    ) -> (Self, T) {
        let mut times = vec![f64::INFINITY; (seconds * TICK_RATE) as usize];
        let bar = progress_bar(label, 2 * times.len() as u64);
        let [_, scene] = [(); 2].map(|()| {
            let mut scene = start();
            on_threads(1, || {
                for time in bar.wrap_iter(times.iter_mut()) {
                    *time = time.min(milliseconds(|| step(&mut scene)));
                    watch(&scene);
                }
            });
            scene
        });
        bar.finish_and_clear();
        (Self(times), scene)
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    pub fn worst(&self) -> f64 {
        self.0.iter().copied().fold(0.0, f64::max)
    }

    /// The ms that each simulated second took, for the table.
    pub fn time(&self) -> f64 {
        self.mean() * f64::from(TICK_RATE)
    }
}
