//! Reads MagicaVoxel's scenes. Each voxel becomes paint of its colour, unless its material is glass or glows.

use dot_vox::{DEFAULT_PALETTE, Dict, DotVoxData, Material, SceneNode};
use glam::{DMat3, DVec3, IVec3};
use rustc_hash::FxHashMap;

use super::ByteReader;
use super::ImportError::{self, Damaged};
use super::vox_parts::{MOST_PARTS, VoxParts};
use crate::math::BlockPos;
use crate::task::Task;
use crate::world::{Block, EDIT_LIMIT, Model, ModelLimit};

/// A voxel farther than this from the origin means that the file is damaged. No real scene comes near it.
const FARTHEST: f64 = 1e7;

/// A rotation and a translation.
type NodeTransform = (DMat3, DVec3);

/// Maps the ids that a file gives its nodes and layers to their indices in the order of the file.
#[derive(Default)]
struct SceneIndex {
    nodes: FxHashMap<u32, usize>,
    layers: FxHashMap<u32, usize>,
}

pub fn read(file: &[u8], task: &Task) -> Result<Model, ImportError> {
    let parts = VoxParts::of(file)?;
    if parts.list.iter().any(|(name, _)| name == b"TDCZ") {
        let advice = "decompress it with Teardown's VoxTool";
        return Err(ImportError::Unsupported(
            "a .vox with Teardown's compressed TDCZ chunks".to_owned(),
            advice,
        ));
    }
    let index = index_scene(&parts)?;
    let scene = dot_vox::load_bytes(&parts.skeleton()?).map_err(|_| Damaged("its parts cannot be read"))?;
    let is_whole = (scene.scenes.len(), scene.layers.len()) == (index.nodes.len(), index.layers.len());
    let voxels = parts.voxels().filter(|voxels| is_whole && voxels.len() == scene.models.len());
    let voxels = voxels.ok_or(Damaged("one of its parts cannot be read"))?;
    let shown = shown_models(&scene, &index)?;
    // The stored voxels are bounded by the file's size, and an export of ours may have more than the edit limit. So the
    // limit applies only to a scene that repeats models, which could come to any number.
    let stored: usize = voxels.iter().map(|model| model.len()).sum();
    let count: u64 = shown.iter().map(|&(model, _)| voxels[model].len() as u64).sum();
    if count > EDIT_LIMIT.max(stored as u64) {
        return Err(ModelLimit::Blocks.into());
    }
    let colours = scene.palette.iter().chain(DEFAULT_PALETTE.iter().skip(scene.palette.len()));
    let mut paints: Vec<Block> = colours.map(|colour| Block::paint([colour.r, colour.g, colour.b])).collect();
    for material in old_materials(&parts).iter().chain(&scene.materials) {
        // A material's id is its index in the palette, counted from 1.
        if let Some(paint) = material.id.checked_sub(1).and_then(|index| paints.get_mut(index as usize)) {
            *paint = in_material(*paint, material);
        }
    }
    Model::build(|blocks| {
        blocks.make_room(count);
        let all = shown.iter().flat_map(|shown| voxels[shown.0].iter().map(move |voxel| (shown, voxel)));
        for next in task.track("Importing", count as usize, all) {
            let (&(model, (turn, shift)), &[x, y, z, colour]) = next?;
            let size = scene.models[model].size;
            let pivot = DVec3::from([size.x, size.y, size.z].map(|side| f64::from(side / 2)));
            let at = turn * (DVec3::from([x, y, z].map(f64::from)) + 0.5 - pivot) + shift;
            if at.abs().max_element() > FARTHEST {
                return Err(Damaged("one of its models is impossibly far away"));
            }
            blocks
                .put(block_at(BlockPos::containing(at).0), paints[usize::from(colour.saturating_sub(1))])?;
        }
        Ok(())
    })
}

/// Older files keep each material in a `MATT` part, which `dot_vox` skips. It starts with an id and a type.
fn old_materials(parts: &VoxParts) -> Vec<Material> {
    let material = |content: &[u8]| {
        let &[id, kind, ..] = content.as_chunks().0 else { return None };
        let kind = ["_diffuse", "_metal", "_glass", "_emit"].get(u32::from_le_bytes(kind) as usize)?;
        let properties = Dict::from([("_type".to_owned(), kind.to_string())]);
        Some(Material { id: u32::from_le_bytes(id), properties })
    };
    parts
        .list
        .iter()
        .filter(|(name, _)| name == b"MATT")
        .filter_map(|(_, content)| material(content))
        .collect()
}

/// A blended material has a share of each of the others, and counts as glass if it is mostly that.
fn in_material(paint: Block, material: &Material) -> Block {
    let glass = Block::GLASS.tinted(paint.colour()).unwrap_or(Block::GLASS);
    match material.material_type() {
        Some("_glass" | "_media") => glass,
        Some("_blend") if material.transparency().or(material.opacity()) >= Some(0.5) => glass,
        Some("_emit") if material.emission().or(material.weight()) != Some(0.0) => Block::LAMP,
        _ => paint,
    }
}

/// Converts a voxel's position to ours. MagicaVoxel's Z is our Y, and its Y is our −Z.
#[inline]
pub fn block_at(IVec3 { x, y, z }: IVec3) -> BlockPos {
    BlockPos::new(x, z, -1 - y)
}

fn index_scene(parts: &VoxParts) -> Result<SceneIndex, ImportError> {
    let mut index = SceneIndex::default();
    for (name, content) in &parts.list {
        let places = match name {
            b"nTRN" | b"nGRP" | b"nSHP" => &mut index.nodes,
            b"LAYR" => &mut index.layers,
            _ => continue,
        };
        places.insert(u32::from_le_bytes(ByteReader(content).array()?), places.len());
    }
    Ok(index)
}

/// Walks the scene graph, and returns the index and the transform of each model that it shows. Hidden nodes are left
/// out, and an animation is taken at its first keyframe.
fn shown_models(scene: &DotVoxData, index: &SceneIndex) -> Result<Vec<(usize, NodeTransform)>, ImportError> {
    let still: NodeTransform = (DMat3::IDENTITY, DVec3::ZERO);
    if scene.scenes.is_empty() {
        // In a file with no scene graph, the models are the frames of an animation, so only the first is taken.
        return Ok((0..scene.models.len()).take(1).map(|model| (model, still)).collect());
    }
    let is_hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|flag| flag == "1");
    let (mut shown, mut left, mut visits) = (Vec::new(), vec![(0, still, 0)], 0);
    let mut path: Vec<usize> = Vec::new();
    let mut on_path = vec![false; scene.scenes.len()];
    while let Some((number, (turn, shift), depth)) = left.pop() {
        let place = *index.nodes.get(&number).ok_or(Damaged("its scene names a node that is missing"))?;
        path.drain(depth..).for_each(|node| on_path[node] = false);
        if std::mem::replace(&mut on_path[place], true) {
            return Err(Damaged("its scene contains itself, in a cycle"));
        }
        path.push(place);
        visits += 1;
        if visits + left.len() > MOST_PARTS {
            return Err(Damaged("its scene repeats its models beyond any limit"));
        }
        match &scene.scenes[place] {
            SceneNode::Transform { attributes, .. }
            | SceneNode::Group { attributes, .. }
            | SceneNode::Shape { attributes, .. }
                if is_hidden(attributes) => {}
            SceneNode::Transform { layer_id, .. }
                if index.layers.get(layer_id).is_some_and(|&layer| scene.layers[layer].hidden()) => {}
            SceneNode::Transform { frames, child, .. } => {
                let own = frames.first().map_or(Some(still), |frame| placement(&frame.attributes));
                let (own_turn, own_shift) = own.ok_or(Damaged("it has a turn or a move that is not one"))?;
                left.push((*child, (turn * own_turn, turn * own_shift + shift), depth + 1));
            }
            SceneNode::Group { children, .. } => {
                left.extend(children.iter().rev().map(|&child| (child, (turn, shift), depth + 1)))
            }
            SceneNode::Shape { models, .. } => {
                for first in models.iter().take(1) {
                    let model = Some(first.model_id as usize).filter(|&model| model < scene.models.len());
                    shown.push((
                        model.ok_or(Damaged("its scene names a model that is missing"))?,
                        (turn, shift),
                    ));
                }
            }
        }
    }
    Ok(shown)
}

fn placement(frame: &Dict) -> Option<NodeTransform> {
    let shift: Vec<i32> = frame
        .get("_t")
        .map_or("0 0 0", String::as_str)
        .split_whitespace()
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    // `_r` packs a rotation matrix. Two bits each give the column of the non-zero entry in the first two rows, and then
    // one bit gives the sign of each row.
    let bits: usize = frame.get("_r").map_or(Some(0b0100), |bits| bits.trim().parse().ok())?;
    let [first, second] = [bits & 3, bits >> 2 & 3];
    let third = (0..3)
        .find(|axis| ![first, second].contains(axis))
        .filter(|_| first != second && first.max(second) < 3)?;
    let [x, y, z] = [(first, 16), (second, 32), (third, 64)]
        .map(|(axis, sign)| DVec3::AXES[axis] * if bits & sign == 0 { 1.0 } else { -1.0 });
    Some((DMat3::from_cols(x, y, z).transpose(), IVec3::from_array(shift.try_into().ok()?).as_dvec3()))
}
