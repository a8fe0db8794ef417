//! The sound device, looked after by a thread of its own. With none, the game is silent.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::prelude::Resource;
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Device, ErrorKind, FromSample, SampleFormat, SizedSample, Stream, StreamConfig};

use super::mixer::Mixer;

/// A device that is missing or has been unplugged is looked for this often.
const SEARCH_PERIOD: Duration = Duration::from_secs(5);
/// Sound is handed over in pieces of which this many last a second. Some drivers' own are far longer.
const PIECES: u32 = 60;

/// It has a mixer while there is a device.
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
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep_open(&self) {
        loop {
            // ALSA would print a page about each try.
            #[cfg(target_os = "linux")]
            let _complaints = alsa::Output::local_error_handler();
            let (lost, loss) = channel();
            if let Some(_playing) = self.open(&lost) {
                loss.recv().ok();
            }
            *self.mixer() = None;
            std::thread::sleep(SEARCH_PERIOD);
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
