//! Keeps the sound device open, on a thread of its own. With no device, the game is silent.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use bevy::prelude::Resource;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};

use super::mixer::Mixer;
use crate::task::locked;

/// A device that is missing is looked for this often.
const SEARCH_PERIOD: Duration = Duration::from_secs(5);
/// After a stream is lost, the first try that fails is followed by another this soon.
const FIRST_RETRY: Duration = Duration::from_millis(100);
/// A stream that is lost sooner than this never worked.
const WORKING_TIME: Duration = Duration::from_secs(1);
/// The device is asked for buffers so short that this many last a second. Some drivers' defaults are far longer.
const PIECES: u32 = 60;

/// The handle that the game and the sound thread share. It holds a mixer while there is a device.
#[derive(Resource, Clone, Default)]
pub struct Speaker(Arc<Mutex<Option<Mixer>>>);

impl Speaker {
    pub fn start() -> Self {
        let speaker = Self::default();
        let keeper = speaker.clone();
        std::thread::spawn(move || keeper.keep_open());
        speaker
    }

    pub fn mixer(&self) -> MutexGuard<'_, Option<Mixer>> {
        locked(&self.0)
    }

    fn keep_open(&self) {
        let mut pause = SEARCH_PERIOD;
        loop {
            // ALSA would print a page about each try.
            #[cfg(target_os = "linux")]
            let _complaints = alsa::Output::local_error_handler();
            let (lost, loss) = channel();
            let played = self.open(&lost).map_or(Duration::ZERO, |_playing| {
                let start = Instant::now();
                loss.recv().ok();
                start.elapsed()
            });
            *self.mixer() = None;
            pause = next_pause(pause, played);
            std::thread::sleep(pause);
        }
    }

    fn open(&self, lost: &Sender<()>) -> Option<Stream> {
        let device = cpal::default_host().default_output_device()?;
        let usual = device.default_output_config().ok()?;
        let sizes = [BufferSize::Fixed(usual.sample_rate() / PIECES), BufferSize::Default];
        let stream = sizes.into_iter().find_map(|buffer_size| {
            let build = match usual.sample_format() {
                SampleFormat::I16 => Self::stream::<i16>,
                SampleFormat::I32 => Self::stream::<i32>,
                _ => Self::stream::<f32>,
            };
            build(self.clone(), &device, StreamConfig { buffer_size, ..usual.config() }, lost.clone())
        })?;
        let mixer = Mixer::new(usual.sample_rate());
        *self.mixer() = Some(mixer);
        stream.play().ok().map(|()| stream)
    }

    fn stream<T: SizedSample + FromSample<f32>>(
        self,
        device: &Device,
        config: StreamConfig,
        lost: Sender<()>,
    ) -> Option<Stream> {
        let channels = usize::from(config.channels);
        let fill = move |samples: &mut [T], _: &_| {
            samples.fill(T::EQUILIBRIUM);
            let mut mixer = self.mixer();
            let Some(mixer) = &mut *mixer else { return };
            for frame in samples.chunks_mut(channels) {
                let both = mixer.next_frame();
                match frame {
                    [left, right, ..] => [*left, *right] = both.to_array().map(T::from_sample),
                    mono => mono.fill(T::from_sample(both.element_sum() / 2.0)),
                }
            }
        };
        let fail = move |error: cpal::Error| {
            if !matches!(error.kind(), ErrorKind::Xrun | ErrorKind::DeviceChanged | ErrorKind::RealtimeDenied)
            {
                lost.send(()).ok();
            }
        };
        device.build_output_stream(config, fill, fail, None).ok()
    }
}

/// How long to wait before opening the device again. A stream that worked is replaced at once: Windows ends it
/// whenever the player changes the output, and any system does when headphones are pulled out. Tries that fail come
/// ever more slowly, so that a broken device does not keep a core busy.
fn next_pause(last_pause: Duration, played: Duration) -> Duration {
    if played >= WORKING_TIME { Duration::ZERO } else { (2 * last_pause).clamp(FIRST_RETRY, SEARCH_PERIOD) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_stream_is_reopened_at_once_and_a_missing_device_ever_more_rarely() {
        let after_loss = next_pause(SEARCH_PERIOD, Duration::from_secs(60));
        let pauses = std::iter::successors(Some(after_loss), |&last| Some(next_pause(last, Duration::ZERO)));
        let milliseconds: Vec<u128> = pauses.take(9).map(|pause| pause.as_millis()).collect();
        assert_eq!(milliseconds, [0, 100, 200, 400, 800, 1600, 3200, 5000, 5000]);
    }
}
