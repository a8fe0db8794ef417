//! Luanti's schematics. A node that is only placed by chance counts as there.

use flate2::read::ZlibDecoder;

use super::ImportError::{self, Damaged};
use super::{Bytes, SIZE_LIMIT, Translator, unpacked};
use crate::math::BlockPos;
use crate::world::{Block, Model};

const NEWEST: u16 = 4;

/// `file` starts after the signature.
pub fn read(mut file: Bytes, names: &mut Translator) -> Result<Model, ImportError> {
    let version = file.short()?;
    if !(1..=NEWEST).contains(&version) {
        return Err(ImportError::Unsupported(format!("a Luanti schematic of version {version}")));
    }
    let [width, height, depth] = [file.short()?, file.short()?, file.short()?].map(usize::from);
    // Each layer's chance.
    file.take(if version >= 3 { height } else { 0 })?;
    let blocks: Vec<Block> =
        (0..file.short()?).map(|_| file.text().map(|name| names.block(name))).collect::<Result<_, _>>()?;

    // Two bytes for each node's number, and then a byte for its chance and one for its turn.
    let volume = width as u64 * height as u64 * depth as u64;
    if 4 * volume > SIZE_LIMIT {
        return Err(ImportError::TooLarge);
    }
    let nodes = match unpacked(ZlibDecoder::new(file.0), 4 * volume) {
        Err(ImportError::TooLarge) => Err(Damaged("it has more blocks than its size says")),
        Ok(nodes) if (nodes.len() as u64) < 4 * volume => Err(ImportError::CutShort),
        nodes => nodes,
    }?;
    Model::build(|model| {
        for (index, &number) in nodes.as_chunks().0[..volume as usize].iter().enumerate() {
            let [x, y, z] =
                [index % width, index / width % height, index / width / height].map(|at| at as i32);
            match *blocks
                .get(usize::from(u16::from_be_bytes(number)))
                .ok_or(Damaged("it has a block with no name"))?
            {
                Block::AIR => {}
                // Luanti's axes are left-handed.
                block => model.put(BlockPos::new(x, y, -z), block)?,
            }
        }
        Ok(())
    })
}
