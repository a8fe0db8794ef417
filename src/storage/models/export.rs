//! Writes a box of the world as a MagicaVoxel scene.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use dot_vox::{Color, Dict, DotVoxData, Frame, SceneNode, ShapeModel, Size, Voxel};
use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::math::{BlockBox, BlockPos};
use crate::storage::draft_beside;
use crate::world::{Block, World};

/// A model is no larger than this along any axis.
const MODEL_SIDE: i32 = 256;
const COLOURS: usize = 255;
/// Each takes four bytes of a file that must be small enough to import.
const MOST_BLOCKS: u64 = 1 << 26;

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error("only .vox can be exported; end the name with that")]
    Format,
    #[error("that file is already there; choose another name, or add the word `overwrite`")]
    Exists,
    #[error("the box has more than {MOST_BLOCKS} blocks, which is the limit for one export")]
    TooManyBlocks,
    #[error("{0}")]
    Damaged(String),
    #[error("{0}")]
    Unwritable(#[from] io::Error),
}

/// Gives the number of blocks written. The file appears whole or not at all.
pub fn export(world: &World, region: BlockBox, path: &Path, overwrite: bool) -> Result<u64, ExportError> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("vox")) {
        return Err(ExportError::Format);
    }
    if !overwrite && path.symlink_metadata().is_ok() {
        return Err(ExportError::Exists);
    }
    let survey = world.survey(region);
    if let Some(damage) = world.damage() {
        return Err(ExportError::Damaged(damage));
    }
    if survey.count > MOST_BLOCKS {
        return Err(ExportError::TooManyBlocks);
    }
    let mut draft = draft_beside(path)?;
    let mut writer = BufWriter::new(draft.as_file_mut());
    scene(world, survey.extent).write_vox(&mut writer).and_then(|()| writer.flush())?;
    drop(writer);
    if overwrite { draft.persist(path) } else { draft.persist_noclobber(path) }
        .map_err(|error| error.error)?;
    Ok(survey.count)
}

fn scene(world: &World, extent: Option<BlockBox>) -> DotVoxData {
    let blocks = || extent.into_iter().flat_map(|extent| world.blocks_in(extent));
    let (palette, entries) = palette(blocks().map(|(_, block)| block));
    let extent = extent.unwrap_or(BlockPos(IVec3::ZERO).into());
    // MagicaVoxel has Z up, and Y where we have −Z.
    let size = IVec3::new(extent.size().x, extent.size().z, extent.size().y);
    let mut tiles: BTreeMap<[i32; 3], Vec<Voxel>> = BTreeMap::new();
    for (BlockPos(pos), block) in blocks() {
        let at = IVec3::new(pos.x - extent.min().0.x, extent.max().0.z - pos.z, pos.y - extent.min().0.y);
        let [x, y, z] = (at % MODEL_SIDE).as_u8vec3().into();
        tiles.entry((at / MODEL_SIDE).into()).or_default().push(Voxel { x, y, z, i: entries[&block] });
    }

    let moved = |child: usize, shift: IVec3| SceneNode::Transform {
        attributes: Dict::new(),
        frames: vec![Frame::new(Dict::from([(
            "_t".to_owned(),
            format!("{} {} {}", shift.x, shift.y, shift.z),
        )]))],
        child: child as u32,
        layer_id: if child == 1 { u32::MAX } else { 0 },
    };
    let group = SceneNode::Group {
        attributes: Dict::new(),
        children: (0..tiles.len() as u32).map(|tile| 2 + 2 * tile).collect(),
    };
    let (mut scenes, mut models) = (vec![moved(1, IVec3::ZERO), group], Vec::new());
    for (tile, voxels) in tiles {
        let corner = IVec3::from(tile) * MODEL_SIDE;
        let sides = (size - corner).min(IVec3::splat(MODEL_SIDE));
        // A model is placed by its middle. The whole stands on the ground, round the origin.
        scenes.push(moved(scenes.len() + 1, corner + sides / 2 - size.with_z(0) / 2));
        let shown = ShapeModel { model_id: models.len() as u32, attributes: Dict::new() };
        scenes.push(SceneNode::Shape { attributes: Dict::new(), models: vec![shown] });
        let [x, y, z] = sides.as_uvec3().into();
        models.push(dot_vox::Model { size: Size { x, y, z }, voxels });
    }
    let layers = vec![dot_vox::Layer { attributes: Dict::new() }];
    DotVoxData { version: 150, index_map: Vec::new(), models, palette, materials: Vec::new(), scenes, layers }
}

/// The colours of the blocks, and each block's place among them. If there are too many, each next one chosen is
/// the one that is missed most, and the rest take the nearest.
fn palette(blocks: impl Iterator<Item = Block>) -> (Vec<Color>, FxHashMap<Block, u8>) {
    let mut counts: FxHashMap<Block, u64> = FxHashMap::default();
    blocks.for_each(|block| *counts.entry(block).or_default() += 1);
    let rgb = |block: Block| IVec3::from(block.colour().map(i32::from));
    // Each block, how many there are, and the place and squared distance of the nearest colour so far.
    let mut wants: Vec<(Block, u64, u8, i32)> =
        counts.into_iter().map(|(block, count)| (block, count, 0, i32::MAX)).collect();
    wants.sort_unstable_by_key(|want| want.0.index());
    let mut palette = vec![Color { r: 0, g: 0, b: 0, a: 255 }; COLOURS + 1];
    for (place, colour) in (0..=u8::MAX).zip(&mut palette[..COLOURS.min(wants.len())]) {
        let Some(&(chosen, ..)) = wants.iter().max_by_key(|&&(_, count, _, miss)| count * miss as u64) else {
            break;
        };
        [colour.r, colour.g, colour.b] = chosen.colour();
        for (block, _, nearest, miss) in &mut wants {
            (*miss, *nearest) = (*miss, *nearest).min((rgb(*block).distance_squared(rgb(chosen)), place));
        }
    }
    (palette, wants.into_iter().map(|(block, _, place, _)| (block, place)).collect())
}
