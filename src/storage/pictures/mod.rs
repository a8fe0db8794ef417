//! Writes pictures of the window: screenshots and clips. A file appears only once it is complete.

mod clip;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use image::RgbaImage;
use tempfile::NamedTempFile;

pub use clip::{ClipPlan, save_clip};

use super::{StorageFault, draft_beside, folder_of};

/// What the window showed in one frame.
pub struct WindowPicture {
    /// The fourth channel means nothing.
    pub pixels: RgbaImage,
    /// Whether the first channel is blue and the third red, as most windows have them.
    pub is_blue_first: bool,
}

impl WindowPicture {
    /// Encodes the picture as a PNG file.
    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.pixels.width(), self.pixels.height());
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.rgb().as_flattened())?;
        writer.finish()?;
        Ok(file)
    }

    /// Saves the picture as a PNG, and gives the path of its file.
    pub fn save(&self, place: &PicturePlace) -> Result<PathBuf, StorageFault> {
        let mut draft = place.draft()?;
        draft.write_all(&self.to_png()?)?;
        Ok(place.keep(draft)?)
    }

    fn rgb(&self) -> Vec<[u8; 3]> {
        let channels = if self.is_blue_first { [2, 1, 0] } else { [0, 1, 2] };
        self.pixels.pixels().map(|pixel| channels.map(|channel| pixel[channel])).collect()
    }
}

/// Where a picture is to be saved.
#[derive(Clone)]
pub enum PicturePlace {
    /// In this file, which is replaced if it exists.
    Named(PathBuf),
    /// In the next file of a series, so `clip.gif` stands for `clip-0001.gif` and so on. Nothing is ever replaced, and
    /// the folder is made if need be.
    Numbered(PathBuf),
}

impl PicturePlace {
    /// Says why nothing could be saved here.
    pub fn refusal(&self, fault: &StorageFault) -> String {
        match self {
            Self::Named(path) => format!("cannot save '{}': {fault}", path.display()),
            Self::Numbered(series) => format!("cannot save in {}: {fault}", folder_of(series).display()),
        }
    }

    fn path(&self) -> &Path {
        let (Self::Named(path) | Self::Numbered(path)) = self;
        path
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        match self {
            Self::Named(path) if path.is_dir() => return Err(io::Error::other("it is a folder")),
            Self::Numbered(series) if folder_of(series).is_file() => {
                return Err(io::Error::other("it is a file, not a folder"));
            }
            Self::Named(_) => {}
            Self::Numbered(series) => fs::create_dir_all(folder_of(series))?,
        }
        draft_beside(self.path())
    }

    /// Gives a finished draft its name, and returns its whole path.
    fn keep(&self, draft: NamedTempFile) -> io::Result<PathBuf> {
        std::path::absolute(match self {
            Self::Named(path) => draft.persist(path).map(|_| path.clone())?,
            Self::Numbered(series) => keep_as_next(draft, series)?,
        })
    }
}

/// Numbers go on from the highest in the folder, so the names sort by age even after some files have been deleted.
fn keep_as_next(mut draft: NamedTempFile, series: &Path) -> io::Result<PathBuf> {
    let prefix = format!("{}-", series.file_stem().unwrap_or_default().display());
    let number_of =
        |file: fs::DirEntry| file.path().file_stem()?.to_str()?.strip_prefix(&prefix)?.parse().ok();
    let highest: Option<u32> = fs::read_dir(folder_of(series))?.flatten().filter_map(number_of).max();
    let mut number = u64::from(highest.unwrap_or(0));
    loop {
        number += 1;
        let name = format!("{prefix}{number:04}.{}", series.extension().unwrap_or_default().display());
        let path = series.with_file_name(name);
        match draft.persist_noclobber(&path) {
            // Another Squishbox has just taken this number.
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => draft = taken.file,
            outcome => return Ok(outcome.map(|_| path)?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numbered_picture_comes_after_all_the_others_and_replaces_none() {
        let home = tempfile::tempdir().unwrap();
        let (folder, pixels) = (home.path().join("new"), RgbaImage::new(2, 2));
        let picture = WindowPicture { pixels, is_blue_first: false };
        let save = || picture.save(&PicturePlace::Numbered(folder.join("shot.png"))).unwrap();
        assert_eq!([save(), save()], ["shot-0001.png", "shot-0002.png"].map(|name| folder.join(name)));

        fs::remove_file(folder.join("shot-0001.png")).unwrap();
        fs::write(folder.join("shot-0041.png"), "mine").unwrap();
        assert_eq!(save(), folder.join("shot-0042.png"));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 3, "no draft is left");
    }
}
