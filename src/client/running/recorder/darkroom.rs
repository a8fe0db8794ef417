//! Turns pictures of the window into a file, on a thread of its own.
//!
//! Each picture has a channel of its own, which is queued when its frame is chosen and filled when that frame is drawn.
//! The queue is short, which bounds the memory.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

use crate::storage::StorageFault;
use crate::storage::pictures::{PicturePlace, WindowPicture};
use crate::task::{Stopped, Task, Worker};

/// This many pictures may wait for the thread.
const QUEUE: usize = 4;
/// While it waits for a picture, the thread checks for a stop this often.
const GLANCE: Duration = Duration::from_millis(20);
const NO_PICTURE: &str = "the window gave no picture";

pub type PictureResult = Result<WindowPicture, StorageFault>;
/// The channel on which one picture is to be sent.
pub type Exposure = SyncSender<PictureResult>;

/// Dropping it stops the work, and leaves no file.
pub(super) struct Darkroom {
    pub place: PicturePlace,
    /// This is dropped before the worker, which wakes the thread if it is waiting for the next channel.
    queue: SyncSender<Receiver<PictureResult>>,
    worker: Worker<Result<PathBuf, StorageFault>>,
}

impl Darkroom {
    /// Starts the thread. `save` is given a function that waits for the next picture, and may call it `count` times.
    pub fn start(
        place: PicturePlace,
        count: u32,
        save: impl FnOnce(&PicturePlace, &mut dyn FnMut() -> PictureResult) -> Result<PathBuf, StorageFault>
        + Send
        + 'static,
    ) -> Self {
        let ((queue, channels), destination) = (sync_channel(QUEUE), place.clone());
        let worker = Worker::start(move |task| {
            task.begin("Saving", count as usize);
            save(&destination, &mut || receive(&channels.recv().map_err(|_| Stopped)?, task))
        });
        Self { place, queue, worker }
    }

    /// Gives the channel for the next picture, unless the queue is full.
    pub fn expose(&self) -> Option<Exposure> {
        let (exposure, channel) = sync_channel(1);
        self.queue.try_send(channel).ok().map(|()| exposure)
    }

    pub fn has_ended(&self) -> bool {
        self.worker.has_ended()
    }

    /// Stops the work if it is still under way, and gives the path of the file if there is one.
    pub fn finish(self) -> Result<PathBuf, StorageFault> {
        self.worker.task().stop();
        drop(self.queue);
        self.worker.join()
    }
}

fn receive(channel: &Receiver<PictureResult>, task: &Task) -> PictureResult {
    task.advance(1)?;
    loop {
        match channel.recv_timeout(GLANCE) {
            Ok(picture) => return picture,
            Err(RecvTimeoutError::Timeout) => task.check()?,
            Err(RecvTimeoutError::Disconnected) => return Err(StorageFault::Other(NO_PICTURE.to_owned())),
        }
    }
}
