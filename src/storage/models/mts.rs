//! Reads Luanti's schematics. A node that Luanti would place only by chance is always imported.

use flate2::read::ZlibDecoder;
use rustc_hash::FxHashMap;

use super::ImportError::{self, Damaged};
use super::foreign::NameTranslator;
use super::foreign::param2::{self, ABOVE_DOOR};
use super::{ByteReader, SIZE_LIMIT, grid, unpacked};
use crate::math::BlockPos;
use crate::task::Task;
use crate::world::{Block, BlockShape, Model};

const NEWEST: u16 = 4;

/// Reads a schematic. `file` starts after the signature.
pub fn read(mut file: ByteReader, names: &mut NameTranslator, task: &Task) -> Result<Model, ImportError> {
    let version = file.short()?;
    if !(1..=NEWEST).contains(&version) {
        return Err(ImportError::Unsupported(
            format!("a Luanti schematic of version {version}"),
            "save it as version 4",
        ));
    }
    let [width, height, depth] = [file.short()?, file.short()?, file.short()?].map(usize::from);
    // The probability of each layer is skipped.
    file.take(if version >= 3 { height } else { 0 })?;
    let kinds: Vec<(&[u8], Block)> = (0..file.short()?)
        .map(|_| file.text().and_then(|name| Ok((name, names.block(name)?))))
        .collect::<Result<_, _>>()?;

    // The data are two bytes for each node's number, then a byte for each one's probability, then its `param2`.
    let volume = width as u64 * height as u64 * depth as u64;
    if 4 * volume > SIZE_LIMIT {
        return Err(ImportError::TooLarge);
    }
    let nodes = match unpacked(ZlibDecoder::new(file.0), 4 * volume, task) {
        Err(ImportError::TooLarge) => Err(grid::TOO_MANY),
        Ok(nodes) if (nodes.len() as u64) < 4 * volume => Err(ImportError::CutShort),
        nodes => nodes,
    }?;
    let (numbers, rest) = nodes.split_at(2 * volume as usize);
    let (numbers, params) = (numbers.as_chunks().0, &rest[volume as usize..]);
    let kind = |index: usize| {
        kinds
            .get(usize::from(u16::from_be_bytes(numbers[index])))
            .ok_or(Damaged("it has a block with no name"))
    };
    let mut turned: FxHashMap<([u8; 2], u8), Block> = FxHashMap::default();
    let mut node = |index: usize| {
        let (&(name, block), param) = (kind(index)?, params[index]);
        let oriented = || param2::oriented(block, name, param);
        Ok::<Block, ImportError>(*turned.entry((numbers[index], param)).or_insert_with(oriented))
    };
    Model::build(|model| {
        for index in task.track("Importing", numbers.len(), 0..numbers.len()) {
            let index = index?;
            let [x, y, z] =
                [index % width, index / width % height, index / width / height].map(|at| at as i32);
            let block = if y > 0 && kind(index)?.0 == ABOVE_DOOR {
                let below = node(index - width)?;
                if below.shape() == BlockShape::Door { below.with_top(true) } else { Block::AIR }
            } else {
                node(index)?
            };
            // Luanti's axes are left-handed.
            model.put(BlockPos::new(x, y, -z), block)?;
        }
        Ok(())
    })
}
