//! Writes a model as a MagicaVoxel scene.

use std::collections::BTreeMap;
use std::io::{self, Write};

use dot_vox::{Color, Dict, DotVoxData, Frame, SceneNode, ShapeModel, Size};
use glam::{IVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::export::ExportError;
use super::vox::block_at;
use super::vox_parts::{VoxParts, Voxel};
use crate::task::{Stopped, Task};
use crate::world::{Block, Model, SPREAD_LIMIT};

/// A MagicaVoxel model is no larger than this along any axis.
const MODEL_SIDE: i32 = 256;
const COLOURS: usize = 255;

pub fn write(model: &Model, file: impl Write, task: &Task) -> Result<(), ExportError> {
    let ((scene, voxels), mut skeleton) = (scene(model, task)?, Vec::new());
    scene.write_vox(&mut skeleton)?;
    let parts = VoxParts::of(&skeleton).map_err(io::Error::other)?;
    task.begin("Writing", model.count() as usize);
    Ok(parts.write_with(&voxels, file, task)?)
}

/// Splits a model into tiles. It returns a scene with an empty model for each tile, and the voxels of each tile.
fn scene(model: &Model, task: &Task) -> Result<(DotVoxData, Vec<Vec<Voxel>>), ExportError> {
    let mut counts: FxHashMap<Block, u64> = FxHashMap::default();
    model.visit(task, "Colouring", |_, block| {
        *counts.entry(block).or_default() += 1;
        Ok::<(), Stopped>(())
    })?;
    let (palette, entries) = palette(counts);
    // MagicaVoxel's Z is our Y, and its Y is our −Z. The export stands on the ground, centred on the origin.
    let size = model.size().xzy();
    let origin = size.with_z(0) / 2;
    let (mut tiles, mut imported) = (BTreeMap::<[i32; 3], Vec<Voxel>>::new(), FxHashSet::default());
    model.visit(task, "Exporting", |at, block| {
        let at = IVec3::new(at.x, size.y - 1 - at.z, at.y);
        let [x, y, z] = (at % MODEL_SIDE).as_u8vec3().into();
        tiles.entry((at / MODEL_SIDE).into()).or_default().push([x, y, z, entries[&block] + 1]);
        // An import will cut the model into chunks at other places than the world does, so those chunks are counted.
        imported.insert(block_at(at - origin).chunk());
        if imported.len() > SPREAD_LIMIT { Err(ExportError::TooWide) } else { Ok(()) }
    })?;

    let group = SceneNode::Group {
        attributes: Dict::new(),
        children: (0..tiles.len() as u32).map(|tile| 2 + 2 * tile).collect(),
    };
    let mut scenes = vec![translation(1, IVec3::ZERO), group];
    let mut models = Vec::new();
    for &tile in tiles.keys() {
        let corner = IVec3::from(tile) * MODEL_SIDE;
        let sides = (size - corner).min(IVec3::splat(MODEL_SIDE));
        // MagicaVoxel places a model by its centre.
        scenes.push(translation(scenes.len() + 1, corner + sides / 2 - origin));
        let shown = ShapeModel { model_id: models.len() as u32, attributes: Dict::new() };
        scenes.push(SceneNode::Shape { attributes: Dict::new(), models: vec![shown] });
        let [x, y, z] = sides.as_uvec3().into();
        models.push(dot_vox::Model { size: Size { x, y, z }, voxels: Vec::new() });
    }
    let layers = vec![dot_vox::Layer { attributes: Dict::new() }];
    let (index_map, materials) = Default::default();
    let scene = DotVoxData { version: 150, index_map, models, palette, materials, scenes, layers };
    Ok((scene, tiles.into_values().collect()))
}

/// A node of the scene that moves its child. Only the root, whose child is node 1, is in no layer.
fn translation(child: usize, IVec3 { x, y, z }: IVec3) -> SceneNode {
    let frame = Frame::new(Dict::from([("_t".to_owned(), format!("{x} {y} {z}"))]));
    let layer_id = if child == 1 { u32::MAX } else { 0 };
    SceneNode::Transform { attributes: Dict::new(), frames: vec![frame], child: child as u32, layer_id }
}

/// Returns a palette for the blocks, and each block's index in it. Colours are chosen greedily, each time the one with
/// the greatest error, and a block whose colour is left out takes the nearest.
fn palette(counts: FxHashMap<Block, u64>) -> (Vec<Color>, FxHashMap<Block, u8>) {
    let rgb = |block: Block| IVec3::from(block.colour().map(i32::from));
    // Each item is a block, its count, and the index and squared distance of the nearest colour so far.
    let mut wants: Vec<(Block, u64, u8, i32)> =
        counts.into_iter().map(|(block, count)| (block, count, 0, i32::MAX)).collect();
    wants.sort_unstable_by_key(|want| want.0.digest_words());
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
