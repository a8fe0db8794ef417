//! Sponge schematics, versions 2 and 3, as WorldEdit saves them.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::ImportError::{self, Damaged, Unsupported};
use super::Translator;
use super::nbt::Value;
use crate::math::{BlockBox, BlockPos};
use crate::world::{Block, Model};

/// Minecraft itself has about 30,000 block states.
const MOST_NAMES: usize = 1 << 17;

pub fn read(file: &[u8], names: &mut Translator) -> Result<Model, ImportError> {
    let root = Value::root(file)?;
    let root = root.get("Schematic").unwrap_or(root);
    let (palette, data) = match root.get("Version").and_then(Value::number) {
        _ if root.get("Regions").is_some() => return Err(Unsupported("a Litematica .litematic".to_owned())),
        None if root.get("Blocks").is_some() => {
            return Err(Unsupported("an old MCEdit .schematic".to_owned()));
        }
        None => return Err(ImportError::Unknown),
        Some(1 | 2) => (root.get("Palette"), root.get("BlockData")),
        Some(3) => match root.get("Blocks") {
            Some(blocks) => (blocks.get("Palette"), blocks.get("Data")),
            None => return Model::build(|_| Ok(())),
        },
        Some(version) => return Err(Unsupported(format!("a Sponge schematic of version {version}"))),
    };
    let side = |name: &str| {
        root.get(name).and_then(Value::number).filter(|&side| side >= 0).ok_or(Damaged("its size is missing"))
    };
    let size = IVec3::new(side("Width")?, side("Height")?, side("Length")?);
    let (palette, data) =
        palette.zip(data.and_then(Value::bytes)).ok_or(Damaged("its blocks are missing"))?;

    let mut blocks: FxHashMap<i32, Block> = FxHashMap::default();
    for (count, (name, number)) in palette.fields().enumerate() {
        let number = number
            .number()
            .filter(|_| count < MOST_NAMES)
            .ok_or(Damaged("its palette is not a list of blocks"))?;
        blocks.insert(number, names.block(name));
    }
    let mut data = data.iter();
    let cells = BlockBox::new(BlockPos(IVec3::ZERO), BlockPos(size - 1))
        .iter()
        .take_while(|_| size.min_element() > 0);
    Model::build(|model| {
        for pos in cells {
            let number = varint(&mut data).ok_or(Damaged("it has fewer blocks than its size says"))?;
            match *blocks.get(&number).ok_or(Damaged("it has a block that is not in its palette"))? {
                Block::AIR => {}
                block => model.put(pos, block)?,
            }
        }
        data.next().map_or(Ok(()), |_| Err(Damaged("it has more blocks than its size says")))
    })
}

/// Seven bits a byte, the lowest first.
fn varint(bytes: &mut std::slice::Iter<u8>) -> Option<i32> {
    let mut number = 0;
    for (shift, byte) in (0..32).step_by(7).zip(bytes) {
        number |= i32::from(byte & 0x7f) << shift;
        if byte & 0x80 == 0 {
            return Some(number);
        }
    }
    None
}
