//! Long work that reports its progress, can be stopped, and is shared among the cores.
//!
//! The work is given a [`Task`]. A caller that wants to watch it or stop it runs it on a [`Worker`].

mod terminal;
mod worker;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub use worker::Worker;

/// Each thread is handed this many items at once. More would hold more results in memory, and would keep a command
/// waiting behind a save. With fewer, threads would stand idle at the end of each batch.
const BATCH: usize = 64;
/// Up to this many items are done on the caller's thread. An edit by hand has no more, so a tick never waits for the
/// pool.
const HANDFUL: usize = 4;

/// The threads for long work. They are separate from the solver's, so that a tick never queues behind a save.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    ThreadPoolBuilder::new().thread_name(|_| "long work".to_owned()).build().expect("threads can be started")
});

/// The error of work that was told to stop. The work has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("stopped, with nothing changed")]
pub struct Stopped;

/// The progress and the stop flag that a piece of work shares with its watcher. Work that nobody watches is given a
/// default one.
#[derive(Default)]
pub struct Task {
    phase: Mutex<TaskPhase>,
    is_stopped: AtomicBool,
}

/// What a task is doing now, and how far it has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TaskPhase {
    pub name: &'static str,
    done: usize,
    /// The number of steps in the phase, or zero if that is not known.
    pub total: usize,
}

impl TaskPhase {
    /// The fraction of the phase that is done, from 0 to 1.
    pub fn share(self) -> f32 {
        if self.total == 0 { 0.0 } else { (self.done as f32 / self.total as f32).min(1.0) }
    }

    pub fn percent(self) -> u32 {
        (self.share() * 100.0) as u32
    }
}

impl Task {
    pub fn phase(&self) -> TaskPhase {
        *locked(&self.phase)
    }

    /// Makes every later step fail.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    /// Fails if the task has been stopped.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_stopped.load(Ordering::Relaxed) { Err(Stopped) } else { Ok(()) }
    }

    /// Starts a phase of `total` steps. The total is zero if it is not known.
    pub fn begin(&self, name: &'static str, total: usize) {
        *locked(&self.phase) = TaskPhase { name, done: 0, total };
    }

    /// Counts steps of the phase, and fails if the task has been stopped. A step should take milliseconds at most,
    /// since work stops only between steps.
    pub fn advance(&self, steps: usize) -> Result<(), Stopped> {
        locked(&self.phase).done += steps;
        self.check()
    }

    /// Starts a phase over very many small items, and counts a step for each as it is taken.
    pub fn track<I>(
        &self,
        name: &'static str,
        total: usize,
        items: impl Iterator<Item = I>,
    ) -> impl Iterator<Item = Result<I, Stopped>> {
        const STRIDE: usize = 4096;
        self.begin(name, total);
        (1..).zip(items).map(
            |(count, item): (usize, I)| {
                if count % STRIDE == 0 { self.advance(STRIDE).map(|()| item) } else { Ok(item) }
            },
        )
    }

    /// Starts a phase that works on items with all cores. The results come in the order of the items, and they are made
    /// a batch at a time as they are asked for.
    pub fn in_parallel<I: Send, T: Send>(
        &self,
        name: &'static str,
        mut items: impl ExactSizeIterator<Item = I>,
        work: impl Fn(I) -> T + Sync,
    ) -> impl Iterator<Item = Result<T, Stopped>> {
        self.begin(name, items.len());
        let next_batch = move || {
            let step = |item: I| self.advance(1).map(|()| work(item));
            let results: Vec<Result<T, Stopped>> = match items.len() {
                0 => return None,
                1..=HANDFUL => items.by_ref().map(step).collect(),
                _ => {
                    let batch: Vec<I> = items.by_ref().take(BATCH * POOL.current_num_threads()).collect();
                    POOL.install(|| batch.into_par_iter().with_max_len(1).map(step).collect())
                }
            };
            Some(results)
        };
        std::iter::from_fn(next_batch).flatten()
    }
}

/// Locks a mutex and ignores poisoning, since a panic leaves nothing that the game locks half changed.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn results_keep_their_order_and_the_share_follows_them() {
        let task = Task::default();
        let squares: Result<Vec<usize>, Stopped> = task.in_parallel("Squaring", 0..5000, |n| n * n).collect();
        assert!(squares.unwrap().into_iter().eq((0..5000).map(|n| n * n)));
        assert_eq!((task.phase().name, task.phase().share()), ("Squaring", 1.0));
    }

    #[test]
    fn once_stopped_no_thread_takes_another_item() {
        let (task, begun) = (Task::default(), AtomicUsize::new(0));
        let work = |_| {
            task.stop();
            begun.fetch_add(1, Ordering::Relaxed)
        };
        assert_eq!(task.in_parallel("", 0..5000, work).collect::<Result<Vec<_>, _>>(), Err(Stopped));
        assert!(begun.into_inner() <= POOL.current_num_threads());
    }
}
