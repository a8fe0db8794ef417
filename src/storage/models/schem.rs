//! Reads Sponge schematics of versions 1, 2 and 3, as WorldEdit saves them. It writes version 2, which older releases of
//! WorldEdit load too.

use std::collections::BTreeMap;
use std::io::Write;

use rustc_hash::FxHashMap;

use super::ImportError::{self, Damaged};
use super::cutout::Cutout;
use super::export::{ExportError, write_gzipped};
use super::foreign::{DATA_VERSION, JoinedBlock, MOST_NAMES, NameTranslator};
use super::grid::{self, CellGrid};
use super::nbt::{NbtValue, NbtWriter};
use super::{ByteReader, push_varint};
use crate::math::BlockPos;
use crate::task::Task;
use crate::world::{Block, Model};

/// The most cells, full or empty, in a box that is written. Each takes a byte or two, and the file must stay small
/// enough to import.
pub const MOST_CELLS: u64 = 1 << 27;

pub fn read(
    root: NbtValue,
    version: i32,
    names: &mut NameTranslator,
    task: &Task,
) -> Result<Model, ImportError> {
    let [palette, data] = match version {
        1 | 2 => root.pick(["Palette", "BlockData"]),
        3 => match root.get("Blocks") {
            Some(blocks) => blocks.pick(["Palette", "Data"]),
            None => return Model::build(|_| Ok(())),
        },
        _ => {
            let advice = "save it as version 2 or 3";
            return Err(ImportError::Unsupported(format!("a Sponge schematic of version {version}"), advice));
        }
    };
    let grid = CellGrid::of_schematic(root)?;
    let (palette, data) = palette.zip(data.and_then(NbtValue::bytes)).ok_or(grid::NO_BLOCKS)?;

    let mut blocks: FxHashMap<u64, Block> = FxHashMap::default();
    for (count, (name, number)) in palette.fields().enumerate() {
        if count == MOST_NAMES {
            return Err(ImportError::TooManyNames);
        }
        let number = number.number().ok_or(Damaged("its palette is not a list of blocks"))?;
        blocks.insert(number.cast_unsigned().into(), names.block(name)?);
    }
    let mut data = ByteReader(data);
    Model::build(|model| {
        for at in task.track("Importing", data.0.len(), grid.cells()) {
            let number = data.varint().ok_or(grid::TOO_FEW)?;
            model.put(BlockPos(at?), *blocks.get(&number).ok_or(grid::NOT_IN_PALETTE)?)?;
        }
        if data.0.is_empty() { Ok(()) } else { Err(grid::TOO_MANY) }
    })
}

/// Writes a box whose sides each fit in 16 bits.
pub fn write(cutout: &Cutout, file: impl Write, task: &Task) -> Result<(), ExportError> {
    // Air is entry 0, so that the cells between blocks are bytes of zero.
    let mut palette = BTreeMap::from([("minecraft:air".to_owned(), 0)]);
    let mut entries: FxHashMap<JoinedBlock, i32> = FxHashMap::default();
    let (mut data, mut written, mut blocks) = (Vec::new(), 0, cutout.reader());
    cutout.visit(task, |index, pos, block| {
        let joined = JoinedBlock::new(block, |way| blocks.block(pos.offset(way)));
        let entry = *entries.entry(joined).or_insert_with(|| {
            let next = palette.len() as i32;
            *palette.entry(joined.to_minecraft()).or_insert(next)
        });
        data.resize(data.len() + (index - written) as usize, 0);
        push_varint(&mut data, entry as u64);
        written = index + 1;
    })?;
    data.resize(data.len() + (cutout.grid().volume() - written) as usize, 0);

    let mut nbt = NbtWriter::default();
    nbt.compound("Schematic", |root| {
        root.int("Version", 2);
        root.int("DataVersion", DATA_VERSION);
        for (name, side) in ["Width", "Height", "Length"].into_iter().zip(cutout.grid().size.to_array()) {
            root.short(name, side as u16);
        }
        root.ints("Offset", &[0; 3]);
        root.int("PaletteMax", palette.len() as i32);
        root.compound("Palette", |fields| palette.iter().for_each(|(name, &entry)| fields.int(name, entry)));
        root.bytes("BlockData", &data);
        root.empty_list("BlockEntities");
    });
    write_gzipped(&nbt.0, file, task)
}
