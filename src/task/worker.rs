//! Runs a task on a thread of its own, so that the caller can draw frames and heed signals meanwhile.

use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::terminal::ProgressLine;
use super::{Task, TaskPhase, locked};

/// Progress is shown only after this long, so that brief work does not make it flicker.
const BRIEF: Duration = Duration::from_millis(250);
/// A caller that waits for the work redraws its progress and checks for a stop this often.
const GLANCE: Duration = Duration::from_millis(50);

/// A task that is running on its own thread. Dropping it stops the work, and waits until that has cleaned up.
pub struct Worker<T> {
    task: Arc<Task>,
    thread: Option<JoinHandle<T>>,
    /// Nothing is ever sent on this channel. It disconnects when the thread ends, even by a panic.
    ending: Mutex<Receiver<()>>,
    started: Instant,
    line: ProgressLine,
}

impl<T: Send + 'static> Worker<T> {
    pub fn start(work: impl FnOnce(&Task) -> T + Send + 'static) -> Self {
        let (task, (running, ending)) = (Arc::<Task>::default(), channel());
        let shared = Arc::clone(&task);
        let thread = std::thread::spawn(move || {
            let _running = running;
            work(&shared)
        });
        Self {
            task,
            thread: Some(thread),
            ending: Mutex::new(ending),
            started: Instant::now(),
            line: ProgressLine::default(),
        }
    }

    pub fn task(&self) -> &Task {
        &self.task
    }

    /// The task's progress, once it has run for long enough to be worth showing.
    pub fn progress(&self) -> Option<TaskPhase> {
        Some(self.task.phase()).filter(|_| self.started.elapsed() > BRIEF)
    }

    /// Whether the work has ended. It does not wait, and shows nothing on a terminal.
    pub fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for at most `patience`, and says whether the work has ended. If it has not, a terminal shows its progress.
    pub fn ends_within(&mut self, patience: Duration) -> bool {
        let has_ended = locked(&self.ending).recv_timeout(patience) == Err(RecvTimeoutError::Disconnected);
        if let (false, Some(phase)) = (has_ended, self.progress()) {
            self.line.show(phase);
        }
        has_ended
    }

    /// Waits for the result.
    pub fn join(self) -> T {
        self.join_unless(|| false)
    }

    /// Waits for the result, and stops the work if `must_stop` returns true meanwhile.
    pub fn join_unless(mut self, must_stop: impl Fn() -> bool) -> T {
        while !self.ends_within(GLANCE) {
            must_stop().then(|| self.task.stop());
        }
        let thread = self.thread.take().expect("only joining and dropping take the thread");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.task.stop();
        drop(self.thread.take().map(JoinHandle::join));
    }
}
