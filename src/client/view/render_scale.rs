//! Chooses how many pixels the world is drawn with. The interface always has all of the window's.

use std::time::Duration;

use bevy::prelude::*;

use crate::client::common::FrameSet;
use crate::client::running::{Moment, Recorder, Scripts};
use crate::client::settings::Settings;

/// The percentages of the window's width and height that the automatic scale chooses between.
const STEPS: [u32; 4] = [100, 80, 65, 50];
/// A frame is too slow above the first time, and has room to spare below the second, s.
const SLOW: f32 = 1.0 / 36.0;
const BRISK: f32 = 1.0 / 54.0;
/// If a frame at full scale took less than this many seconds, that scale is tried again even with no room to spare.
/// Stretching the picture has a cost of its own, so the steps between may be no quicker.
const CLOSE: f32 = 1.0 / 24.0;
/// The frames of this long are judged together, s.
const TRIAL: f32 = 1.0;
/// The smallest step is kept only if its frames take at most this share of the time that full ones do.
const WORTHWHILE: f32 = 0.88;
/// The trials that pass before a step that has failed is tried again. Each failure doubles them, up to the second number.
const PATIENCE: [u32; 2] = [4, 256];

pub fn plugin(app: &mut App) {
    app.init_resource::<RenderScale>()
        .add_systems(Update, choose.after(FrameSet::Tick).before(FrameSet::Follow));
}

#[derive(Resource, Default)]
pub struct RenderScale {
    /// The percentage for this frame. With none, it is 100.
    reduced: Option<u32>,
    /// How long the last frame waited for its drawing, if it was drawn.
    drawing: Option<Duration>,
    governor: ScaleGovernor,
}

impl RenderScale {
    /// The percentage of the window's width and height.
    pub fn percent(&self) -> u32 {
        self.reduced.unwrap_or(100)
    }

    pub fn share(&self) -> f32 {
        self.percent() as f32 / 100.0
    }

    pub fn note_drawing(&mut self, time: Duration) {
        self.drawing = Some(time);
    }
}

/// A script may be timing frames, so the automatic scale is full while one runs. A picture that is saved is always full.
fn choose(
    (settings, scripts, recorder): (Res<Settings>, Res<Scripts>, Res<Recorder>),
    (time, moment): (Res<Time<Real>>, Res<Moment>),
    mut scale: ResMut<RenderScale>,
) {
    let is_automatic = settings.render_scale.is_none() && scripts.is_empty();
    if let Some(drawing) = scale.drawing.take().filter(|_| is_automatic && !moment.is_cut && !moment.is_clean)
    {
        scale.governor.note(time.delta_secs(), drawing.as_secs_f32());
    }
    let wanted = if is_automatic { Some(STEPS[scale.governor.step]) } else { settings.render_scale };
    let is_saved = moment.is_clean || recorder.rolling().is_some() || scripts.wanted_screenshot().is_some();
    scale.reduced = wanted.filter(|_| !is_saved);
}

/// Steps down while drawing makes the frames slow, and now and then tries a step up. It has to try, since vsync hides how
/// much time is left over.
#[derive(Default)]
struct ScaleGovernor {
    step: usize,
    /// The time of each frame in this trial, and the part of it that went on drawing, s.
    frames: Vec<[f32; 2]>,
    /// The time of a frame when the full scale was last left, s.
    full_time: f32,
    /// Whether this trial is the first after a step up.
    has_risen: bool,
    failures: u32,
    /// The trials that must pass before it steps up, or before it leaves the full scale again.
    waiting: u32,
}

impl ScaleGovernor {
    fn note(&mut self, frame: f32, drawing: f32) {
        self.frames.push([frame, drawing]);
        if self.frames.len() >= 5 && self.frames.iter().map(|[frame, _]| frame).sum::<f32>() >= TRIAL {
            self.frames.sort_by(|a, b| a[0].total_cmp(&b[0]));
            let median = self.frames[self.frames.len() / 2];
            self.frames.clear();
            self.judge(median);
        }
    }

    fn judge(&mut self, [frame, drawing]: [f32; 2]) {
        let (is_slow, has_risen) =
            (frame > SLOW && drawing > frame / 2.0, std::mem::take(&mut self.has_risen));
        self.waiting = self.waiting.saturating_sub(1);
        if self.step == 0 {
            self.full_time = frame;
        }
        if !is_slow {
            // Frames may be slow for another reason, such as a cap, and then fewer pixels do not help either.
            let (has_room, was_close) = (frame < BRISK || drawing < BRISK / 2.0, self.full_time < CLOSE);
            if self.step > 0 && self.waiting == 0 && (has_room || was_close) {
                (self.step, self.has_risen) = (if was_close { 0 } else { self.step - 1 }, true);
            }
        } else if self.step + 1 < STEPS.len() {
            if self.step > 0 || self.waiting == 0 {
                self.step += 1;
                self.wait(has_risen);
            }
        } else if frame > WORTHWHILE * self.full_time {
            self.step = 0;
            self.wait(true);
        } else if self.waiting == 0 {
            // The full scale may have been slow for a passing reason, such as land that was loading.
            (self.step, self.has_risen) = (0, true);
        }
    }

    fn wait(&mut self, has_failed: bool) {
        self.failures += u32::from(has_failed);
        self.waiting = (PATIENCE[0] << self.failures.min(16)).min(PATIENCE[1]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The percentage in each second of ten minutes, on a machine whose frames take these milliseconds for the game, for
    /// drawing at any scale, and for drawing all the pixels. Vsync holds it to 60 frames a second.
    fn scales(governor: &mut ScaleGovernor, [game, fixed, pixels]: [f32; 3]) -> Vec<u32> {
        let (mut time, mut scales) = (0.0, Vec::new());
        while scales.len() < 600 {
            let share = STEPS[governor.step] as f32 / 100.0;
            let frame = (game + fixed + pixels * share * share).max(1000.0 / 60.0) / 1000.0;
            governor.note(frame, frame - game / 1000.0);
            time += frame;
            scales.resize(time as usize, STEPS[governor.step]);
        }
        scales
    }

    fn share_at(scales: &[u32], percent: u32) -> f32 {
        scales.iter().filter(|&&scale| scale == percent).count() as f32 / scales.len() as f32
    }

    #[test]
    fn a_weak_card_settles_on_the_largest_smooth_scale_and_goes_back_when_the_load_does() {
        let mut governor = ScaleGovernor::default();
        // Frames take 54, 36 and 25 ms at the first three steps.
        let heavy = scales(&mut governor, [2.0, 2.0, 50.0]);
        assert!(heavy[4] == 65 && share_at(&heavy, 65) > 0.99);
        assert_eq!(scales(&mut governor, [2.0, 2.0, 8.0])[10..], [100; 590]);
    }

    #[test]
    fn the_picture_stays_sharp_where_fewer_pixels_would_not_help() {
        assert_eq!(scales(&mut default(), [2.0, 2.0, 10.0]), [100; 600]);
        assert_eq!(scales(&mut default(), [60.0, 2.0, 10.0]), [100; 600]);
        assert!(share_at(&scales(&mut default(), [2.0, 45.0, 3.0]), 100) > 0.95);
    }

    #[test]
    fn a_slow_start_does_not_leave_the_picture_coarse_for_nothing() {
        let mut governor = ScaleGovernor::default();
        (0..11).for_each(|_| governor.note(0.1, 0.09));
        assert!(share_at(&scales(&mut governor, [2.0, 30.0, 3.0]), 100) > 0.9);
        assert!(share_at(&scales(&mut default(), [2.0, 20.0, 60.0]), 50) > 0.9);
    }

    #[test]
    fn a_busy_moment_does_not_leave_the_picture_coarse_where_the_full_scale_is_smooth_enough() {
        let mut governor = ScaleGovernor::default();
        assert!(share_at(&scales(&mut governor, [2.0, 22.0, 9.0]), 50) > 0.9);
        // Frames now take 25 ms at full scale and 19 at the least, which leaves no room to spare.
        assert_eq!(scales(&mut governor, [2.0, 15.0, 8.0])[260..], [100; 340]);
    }

    #[test]
    fn a_scale_that_is_just_too_slow_is_tried_ever_more_seldom() {
        // Frames take 28.0 ms at full scale and 17.9 at the next step.
        let scales = scales(&mut default(), [0.0, 0.0, 28.0]);
        assert!((2..9).contains(&scales.windows(2).filter(|pair| pair[1] > pair[0]).count()));
    }
}
