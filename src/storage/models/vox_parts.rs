//! Splits a MagicaVoxel file into its parts, which that format calls chunks, and keeps the voxels apart from the rest.
//!
//! `dot_vox` reads or writes a file in one call, which copies every voxel and cannot be stopped. So it is given only a
//! skeleton, in which every model is empty.

use std::borrow::Cow;
use std::io::{self, Write};

use super::ByteReader;
use super::ImportError::{self, Damaged};
use crate::task::Task;

/// The most parts in a file, and the most nodes visited in its scene. A scene may show one node in many places, so a
/// small file could describe any number. No real file comes near this.
pub const MOST_PARTS: usize = 1 << 18;
/// A file starts with its signature and its version, in this many bytes.
const PREAMBLE: usize = 8;
const VOXELS: [u8; 4] = *b"XYZI";
/// Voxels are written this many at a time.
const PIECE: usize = 1 << 18;

/// A voxel's x, y and z within its model, and its index in the palette, counted from 1.
pub type Voxel = [u8; 4];

/// The name and the content of each part inside a file's `MAIN` part.
pub struct VoxParts<'a> {
    preamble: &'a [u8],
    pub list: Vec<([u8; 4], &'a [u8])>,
}

impl<'a> VoxParts<'a> {
    /// Splits a file and checks its framing, since `dot_vox` skips parts that it cannot read and nests without a limit.
    pub fn of(file: &'a [u8]) -> Result<Self, ImportError> {
        let mut file = ByteReader(file);
        let preamble = file.take(PREAMBLE)?;
        let (main, _, mut rest) = part(&mut file)?;
        let mut list = Vec::new();
        while !rest.0.is_empty() || &main != b"MAIN" {
            let (name, own, children) =
                part(&mut rest).map_err(|_| Damaged("its parts do not fit together"))?;
            if !children.0.is_empty() || !name.is_ascii() || list.len() == MOST_PARTS {
                return Err(Damaged("its parts are not MagicaVoxel's"));
            }
            list.push((name, own));
        }
        Ok(Self { preamble, list })
    }

    /// The voxels of each model, or none if a model has fewer than it says.
    pub fn voxels(&self) -> Option<Vec<&'a [Voxel]>> {
        let voxels = |content: &'a [u8]| {
            let (&count, voxels) = content.as_chunks().0.split_first()?;
            voxels.get(..u32::from_le_bytes(count) as usize)
        };
        self.list.iter().filter(|(name, _)| *name == VOXELS).map(|&(_, content)| voxels(content)).collect()
    }

    /// The file with every model emptied, and with the names of its nodes and layers in ASCII.
    pub fn skeleton(&self) -> io::Result<Vec<u8>> {
        let clean = |&(name, own): &([u8; 4], &'a [u8])| match &name {
            b"nTRN" | b"nGRP" | b"nSHP" | b"LAYR" | b"MATL" => Cow::Owned(with_ascii_attributes(own)),
            _ => Cow::Borrowed(own),
        };
        let contents: Vec<Cow<[u8]>> = self.list.iter().map(clean).collect();
        let list = self.list.iter().zip(&contents).map(|(&(name, _), own)| (name, own.as_ref())).collect();
        let mut skeleton = Vec::new();
        VoxParts { preamble: self.preamble, list }.write_with(&[], &mut skeleton, &Task::default())?;
        Ok(skeleton)
    }

    /// Writes the file with other voxels in its models. Each voxel is a step of the task.
    pub fn write_with(&self, models: &[Vec<Voxel>], mut file: impl Write, task: &Task) -> io::Result<()> {
        let others: usize =
            self.list.iter().map(|&(name, own)| if name == VOXELS { 4 } else { own.len() }).sum();
        let headers = self.list.len() * header(VOXELS, 0, 0).len();
        let count: usize = models.iter().map(Vec::len).sum();
        file.write_all(self.preamble)?;
        file.write_all(&header(*b"MAIN", 0, headers + others + count * size_of::<Voxel>()))?;
        let mut models = models.iter().map(Vec::as_slice);
        for &(name, own) in &self.list {
            if name != VOXELS {
                file.write_all(&[&header(name, own.len(), 0), own].concat())?;
                continue;
            }
            let voxels = models.next().unwrap_or_default();
            file.write_all(&header(name, 4 + size_of_val(voxels), 0))?;
            file.write_all(&(voxels.len() as u32).to_le_bytes())?;
            for piece in voxels.chunks(PIECE) {
                task.advance(piece.len()).map_err(io::Error::other)?;
                file.write_all(piece.as_flattened())?;
            }
        }
        file.flush()
    }
}

/// Copies a part that starts with an id and a dictionary, with a question mark for each byte of text that is not ASCII.
/// MagicaVoxel writes names in the system's own encoding, and `dot_vox` drops a part whose text is not UTF-8.
fn with_ascii_attributes(part: &[u8]) -> Vec<u8> {
    let (mut copy, mut rest) = (part.to_owned(), ByteReader(part));
    let number = |rest: &mut ByteReader| rest.array().map(|number| u32::from_le_bytes(number) as usize);
    let pairs = number(&mut rest).and_then(|_id| number(&mut rest)).unwrap_or(0);
    for _ in 0..pairs.saturating_mul(2) {
        let Ok(text) = number(&mut rest).and_then(|length| rest.take(length)) else { break };
        let end = part.len() - rest.0.len();
        copy[end - text.len()..end].iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
    }
    copy
}

/// Reads one part, and returns its name, its own content and the parts within it.
fn part<'a>(file: &mut ByteReader<'a>) -> Result<([u8; 4], &'a [u8], ByteReader<'a>), ImportError> {
    let name = file.array()?;
    let [own, children] = [file.array()?, file.array()?].map(|size| u32::from_le_bytes(size) as usize);
    Ok((name, file.take(own)?, ByteReader(file.take(children)?)))
}

fn header(name: [u8; 4], own: usize, children: usize) -> Vec<u8> {
    [name, (own as u32).to_le_bytes(), (children as u32).to_le_bytes()].concat()
}
