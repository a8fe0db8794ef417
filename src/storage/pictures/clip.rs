//! Encodes a clip as a GIF or an animated PNG, one frame at a time.
//!
//! In both formats a frame is laid over the one before. So it holds only the pixels that have changed, and the rest are
//! clear, which takes almost no room.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use color_quant::NeuQuant;
use image::imageops;

use super::{PicturePlace, WindowPicture};
use crate::storage::StorageFault;

/// A larger picture is scaled down to fit in this size, in pixels.
const LARGEST: [f64; 2] = [640.0, 480.0];
/// A GIF keeps a pixel until one of its channels has changed by more than this. With less, a drifting sky would be
/// stored again in every frame. With more, what moves would leave a visible trail.
const GIF_TOLERANCE: u8 = 4;
/// A pixel whose nearest colour in the palette is off by more than this is stored again in the next frame. Otherwise
/// a colour that was rare in one frame would stay wrong, as a stain.
const PALETTE_TOLERANCE: u8 = 10;
/// The index of the clear entry in a GIF frame's palette. It is the last, so this is also the number of colours.
const CLEAR: u8 = 255;
/// A palette is learnt from about this many pixels. With far fewer, the quantiser does not converge.
const TRAINING_PIXELS: usize = 24_000;

/// What must be known of a clip before its first frame.
#[derive(Clone, Copy)]
pub struct ClipPlan {
    pub frames: u32,
    /// The frames in a second. For an even rate in a GIF, which counts in hundredths, it must divide 100.
    pub rate: u16,
    /// The share of each picture's height that is cut off at the top.
    pub top_margin: f32,
}

/// Saves a clip, and gives the path of its file. It is a GIF if the place's extension says so, and otherwise a PNG.
/// `next_picture` is called once for each frame, and an error from it leaves no file.
pub fn save_clip(
    place: &PicturePlace,
    plan: ClipPlan,
    mut next_picture: impl FnMut() -> Result<WindowPicture, StorageFault>,
) -> Result<PathBuf, StorageFault> {
    let mut draft = place.draft()?;
    let first = next_picture()?;
    let framing = Framing::of(&first, plan.top_margin);
    let pictures = [Ok(first)].into_iter().chain((1..plan.frames).map(|_| next_picture()));
    let frames = pictures.map(|picture| Ok(framing.apply(&picture?)));

    let mut file = BufWriter::new(draft.as_file_mut());
    if place.path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gif")) {
        write_gif(&mut file, framing.size, plan, frames)?;
    } else {
        write_apng(&mut file, framing.size, plan, frames)?;
    }
    file.flush()?;
    drop(file);
    Ok(place.keep(draft)?)
}

/// The pixels of one frame, row by row, or else why there are no more frames.
type FrameResult = Result<Vec<[u8; 3]>, StorageFault>;

/// How pictures of the window become frames. The first picture decides their size.
#[derive(Clone, Copy)]
struct Framing {
    size: [u16; 2],
    top_margin: f32,
}

impl Framing {
    fn of(picture: &WindowPicture, top_margin: f32) -> Self {
        let [width, height] = Self::below_margin(picture, top_margin).map(f64::from);
        let scale = (LARGEST[0] / width).min(LARGEST[1] / height).min(1.0);
        Self { size: [width, height].map(|side| (side * scale).round().max(1.0) as u16), top_margin }
    }

    fn below_margin(picture: &WindowPicture, top_margin: f32) -> [u32; 2] {
        let (width, height) = picture.pixels.dimensions();
        [width, ((height as f32 * (1.0 - top_margin)) as u32).max(1)]
    }

    /// If the window has changed its shape, the frame is the middle of the picture, so that nothing is stretched.
    fn apply(self, picture: &WindowPicture) -> Vec<[u8; 3]> {
        let ([room_x, room_y], size) =
            (Self::below_margin(picture, self.top_margin), self.size.map(f64::from));
        let scale = (f64::from(room_x) / size[0]).min(f64::from(room_y) / size[1]);
        let [width, height] = size.map(|side| (side * scale).round().max(1.0) as u32);
        let (left, top) = ((room_x - width) / 2, picture.pixels.height() - room_y + (room_y - height) / 2);
        let middle = imageops::crop_imm(&picture.pixels, left, top, width, height);
        let pixels = imageops::thumbnail(&*middle, self.size[0].into(), self.size[1].into());
        WindowPicture { pixels, is_blue_first: picture.is_blue_first }.rgb()
    }
}

/// The picture that the frames so far add up to.
struct ClipCanvas {
    pixels: Vec<Option<[u8; 3]>>,
    tolerance: u8,
}

impl ClipCanvas {
    fn new([width, height]: [u16; 2], tolerance: u8) -> Self {
        Self { pixels: vec![None; usize::from(width) * usize::from(height)], tolerance }
    }

    /// Paints a frame, and gives it as RGBA in which the pixels that need no change are clear.
    fn paint(&mut self, frame: &[[u8; 3]]) -> Vec<[u8; 4]> {
        let change = |(old, &new): (&mut Option<[u8; 3]>, &[u8; 3])| {
            if old.is_some_and(|old| are_alike(old, new, self.tolerance)) {
                return [0; 4];
            }
            let [red, green, blue] = *old.insert(new);
            [red, green, blue, u8::MAX]
        };
        self.pixels.iter_mut().zip(frame).map(change).collect()
    }

    /// Forgets the pixels that a palette has got wrong, so that the next frame paints them again.
    fn wipe_stains(&mut self, palette: &[[u8; 3]], indices: &[u8]) {
        for (pixel, &index) in self.pixels.iter_mut().zip(indices).filter(|&(_, &index)| index != CLEAR) {
            pixel.take_if(|wanted| !are_alike(*wanted, palette[usize::from(index)], PALETTE_TOLERANCE));
        }
    }
}

fn are_alike(a: [u8; 3], b: [u8; 3], tolerance: u8) -> bool {
    a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= tolerance)
}

fn write_gif(
    file: impl Write,
    size @ [width, height]: [u16; 2],
    plan: ClipPlan,
    frames: impl Iterator<Item = FrameResult>,
) -> Result<(), StorageFault> {
    let mut encoder = gif::Encoder::new(file, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut canvas = ClipCanvas::new(size, GIF_TOLERANCE);
    for frame in frames {
        let (palette, indices) = quantise(&canvas.paint(&frame?));
        canvas.wipe_stains(palette.as_chunks().0, &indices);
        let frame = gif::Frame::from_palette_pixels(width, height, indices, palette, Some(CLEAR));
        encoder.write_frame(&gif::Frame {
            delay: 100 / plan.rate,
            dispose: gif::DisposalMethod::Keep,
            ..frame
        })?;
    }
    Ok(encoder.into_inner().map(drop)?)
}

/// Gives a palette for the pixels that are not clear, and each pixel's index in it.
fn quantise(pixels: &[[u8; 4]]) -> (Vec<u8>, Vec<u8>) {
    let is_shown = |pixel: &&[u8; 4]| pixel[3] > 0;
    let shown: Vec<[u8; 4]> = pixels.iter().filter(is_shown).copied().collect();
    let samples = shown.repeat(TRAINING_PIXELS.div_ceil(shown.len().max(1)));
    let stride = (samples.len() / TRAINING_PIXELS).max(1) as i32;
    let quantiser = (!shown.is_empty()).then(|| NeuQuant::new(stride, CLEAR.into(), samples.as_flattened()));

    let mut palette = quantiser.as_ref().map_or(Vec::new(), NeuQuant::color_map_rgb);
    palette.resize(3 * (usize::from(CLEAR) + 1), 0);
    let index = |pixel| match &quantiser {
        Some(quantiser) if is_shown(&pixel) => quantiser.index_of(pixel) as u8,
        _ => CLEAR,
    };
    (palette, pixels.iter().map(index).collect())
}

fn write_apng(
    file: impl Write,
    size @ [width, height]: [u16; 2],
    plan: ClipPlan,
    frames: impl Iterator<Item = FrameResult>,
) -> Result<(), StorageFault> {
    let mut encoder = png::Encoder::new(file, width.into(), height.into());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(plan.frames, 0)?;
    encoder.set_frame_delay(1, plan.rate)?;
    encoder.set_blend_op(png::BlendOp::Over)?;
    let (mut writer, mut canvas) = (encoder.write_header()?, ClipCanvas::new(size, 0));
    for frame in frames {
        writer.write_image_data(canvas.paint(&frame?).as_flattened())?;
    }
    Ok(writer.finish()?)
}

impl From<gif::EncodingError> for StorageFault {
    fn from(error: gif::EncodingError) -> Self {
        match error {
            gif::EncodingError::Io(error) => error.into(),
            other => Self::Other(other.to_string()),
        }
    }
}

impl From<png::EncodingError> for StorageFault {
    fn from(error: png::EncodingError) -> Self {
        match error {
            png::EncodingError::IoError(error) => error.into(),
            other => Self::Other(other.to_string()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use image::{Rgba, RgbaImage};

    use super::*;
    use crate::task::Stopped;

    const PLAN: ClipPlan = ClipPlan { frames: 3, rate: 20, top_margin: 0.0 };
    const RED: [u8; 3] = [255, 0, 0];

    /// A blue picture with a red square of 200 pixels in its middle.
    fn picture(width: u32, height: u32) -> WindowPicture {
        let is_inside = |at: u32, side: u32| (side / 2 - 100..side / 2 + 100).contains(&at);
        let colour =
            |x, y| if is_inside(x, width) && is_inside(y, height) { [0, 0, 255, 0] } else { [255, 0, 0, 0] };
        WindowPicture {
            pixels: RgbaImage::from_fn(width, height, |x, y| Rgba(colour(x, y))),
            is_blue_first: true,
        }
    }

    #[test]
    fn a_square_stays_square_when_the_window_changes_its_shape() {
        let framing = Framing::of(&picture(1280, 720), 0.0);
        assert_eq!(framing.size, [640, 360]);
        for (width, height, side) in [(1280, 720, 100), (640, 900, 200), (3000, 1440, 50), (320, 400, 400)] {
            let frame = framing.apply(&picture(width, height));
            let across = frame[180 * 640..][..640].iter().filter(|&&pixel| pixel == RED).count();
            let down = frame.iter().skip(320).step_by(640).filter(|&&pixel| pixel == RED).count();
            assert!(
                across.abs_diff(side) <= 2 && down.abs_diff(side.min(360)) <= 2,
                "{width}: {across} × {down}"
            );
        }
    }

    #[test]
    fn a_gif_has_every_frame_at_an_even_rate_and_stores_a_still_picture_once() {
        let folder = tempfile::tempdir().unwrap();
        let place = PicturePlace::Named(folder.path().join("still.GIF"));
        let path = save_clip(&place, PLAN, || Ok(picture(400, 300))).unwrap();

        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let frames =
            options.read_info(fs::File::open(path).unwrap()).unwrap().into_iter().map(Result::unwrap);
        let summary = |frame: gif::Frame| {
            let shown = frame.buffer.as_chunks::<4>().0.iter().filter(|pixel| pixel[3] > 0);
            (
                frame.delay,
                shown.clone().count(),
                shown.filter(|pixel| pixel[0] > 240 && pixel[2] < 16).count(),
            )
        };
        assert_eq!(
            frames.map(summary).collect::<Vec<_>>(),
            [(5, 400 * 300, 200 * 200), (5, 0, 0), (5, 0, 0)]
        );
    }

    #[test]
    fn a_colour_that_a_palette_has_missed_is_painted_again() {
        let (mut canvas, frame) = (ClipCanvas::new([2, 1], GIF_TOLERANCE), [RED, [0, 0, 250]]);
        canvas.paint(&frame);
        canvas.wipe_stains(&[[0, 0, 255]], &[0, 0]);
        assert_eq!(canvas.paint(&frame), [[255, 0, 0, 255], [0; 4]]);
    }

    #[test]
    fn a_clip_that_is_stopped_leaves_the_folder_as_it_was() {
        for name in ["clip.gif", "clip.png"] {
            let folder = tempfile::tempdir().unwrap();
            let (path, mut pictures) = (folder.path().join(name), vec![picture(400, 300), picture(400, 300)]);
            fs::write(&path, "older").unwrap();
            let outcome =
                save_clip(&PicturePlace::Named(path.clone()), PLAN, || Ok(pictures.pop().ok_or(Stopped)?));
            assert!(matches!(outcome, Err(StorageFault::Stopped(_))));
            assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
            assert_eq!(fs::read_to_string(path).unwrap(), "older");
        }
    }
}
