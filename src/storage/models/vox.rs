//! MagicaVoxel's scenes. Each voxel becomes paint of its colour.

use dot_vox::{DEFAULT_PALETTE, Dict, DotVoxData, SceneNode};
use glam::{DMat3, DVec3, IVec3};
use rustc_hash::FxHashMap;

use super::Bytes;
use super::ImportError::{self, Damaged};
use crate::math::BlockPos;
use crate::world::{Block, EDIT_LIMIT, Model, ModelLimit};

/// A scene may show one node in many places, so a small file can describe any number. No real one nears these.
const MOST_PARTS: usize = 1 << 18;
const FARTHEST: f64 = 1e7;

/// A turn and a move.
type Placement = (DMat3, DVec3);

/// The numbers that a file gives its nodes and layers, with the place of each in the file.
#[derive(Default)]
struct Outline {
    models: usize,
    nodes: FxHashMap<u32, usize>,
    layers: FxHashMap<u32, usize>,
}

pub fn read(file: &[u8]) -> Result<Model, ImportError> {
    let outline = outline(file)?;
    let scene = dot_vox::load_bytes(file).map_err(|_| Damaged("its parts cannot be read"))?;
    if (scene.models.len(), scene.scenes.len(), scene.layers.len())
        != (outline.models, outline.nodes.len(), outline.layers.len())
    {
        return Err(Damaged("one of its parts cannot be read"));
    }
    let shown = shown_models(&scene, &outline)?;
    if shown.iter().map(|(model, _)| model.voxels.len() as u64).sum::<u64>() > EDIT_LIMIT {
        return Err(ModelLimit::Blocks.into());
    }
    let colours = scene.palette.iter().chain(DEFAULT_PALETTE.iter().skip(scene.palette.len()));
    let paints: Vec<Block> = colours.map(|colour| Block::paint([colour.r, colour.g, colour.b])).collect();
    Model::build(|blocks| {
        for (model, (turn, shift)) in shown {
            let pivot =
                DVec3::from([model.size.x, model.size.y, model.size.z].map(|side| f64::from(side / 2)));
            for voxel in &model.voxels {
                let at =
                    turn * (DVec3::from([voxel.x, voxel.y, voxel.z].map(f64::from)) + 0.5 - pivot) + shift;
                if at.abs().max_element() > FARTHEST {
                    return Err(Damaged("one of its models is impossibly far away"));
                }
                let IVec3 { x, y, z } = BlockPos::containing(at).0;
                blocks.put(BlockPos::new(x, z, -1 - y), paints[usize::from(voxel.i)])?;
            }
        }
        Ok(())
    })
}

/// Checks how the file is framed. `dot_vox` passes over parts that it cannot read, and nests without a limit.
fn outline(file: &[u8]) -> Result<Outline, ImportError> {
    fn part<'a>(file: &mut Bytes<'a>) -> Result<([u8; 4], Bytes<'a>, Bytes<'a>), ImportError> {
        let (name, [own, children]) =
            (file.array()?, [file.array()?, file.array()?].map(|size| u32::from_le_bytes(size) as usize));
        Ok((name, Bytes(file.take(own)?), Bytes(file.take(children)?)))
    }
    let mut file = Bytes(file);
    file.take(8)?;
    let (name, _, mut parts) = part(&mut file)?;
    let (mut outline, mut count) = (Outline::default(), 0);
    while !parts.0.is_empty() || &name != b"MAIN" {
        let (name, mut own, children) =
            part(&mut parts).map_err(|_| Damaged("its parts do not fit together"))?;
        count += 1;
        if !children.0.is_empty() || !name.is_ascii() || count > MOST_PARTS {
            return Err(Damaged("its parts are not MagicaVoxel's"));
        }
        let places = match &name {
            b"nTRN" | b"nGRP" | b"nSHP" => &mut outline.nodes,
            b"LAYR" => &mut outline.layers,
            _ => {
                outline.models += usize::from(&name == b"XYZI");
                continue;
            }
        };
        places.insert(u32::from_le_bytes(own.array()?), places.len());
    }
    Ok(outline)
}

/// Follows the scene graph, leaving out what is hidden and taking each first keyframe.
fn shown_models<'s>(
    scene: &'s DotVoxData,
    outline: &Outline,
) -> Result<Vec<(&'s dot_vox::Model, Placement)>, ImportError> {
    let still: Placement = (DMat3::IDENTITY, DVec3::ZERO);
    if scene.scenes.is_empty() {
        // Before scene graphs, several models were the frames of an animation.
        return Ok(scene.models.iter().take(1).map(|model| (model, still)).collect());
    }
    let is_hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|flag| flag == "1");
    let (mut shown, mut left, mut visits) = (Vec::new(), vec![(0, still, 0)], 0);
    let mut path: Vec<usize> = Vec::new();
    let mut on_path = vec![false; scene.scenes.len()];
    while let Some((number, (turn, shift), depth)) = left.pop() {
        let place = *outline.nodes.get(&number).ok_or(Damaged("its scene names a node that is missing"))?;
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
                if outline.layers.get(layer_id).is_some_and(|&layer| scene.layers[layer].hidden()) => {}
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
                    shown.push((
                        scene
                            .models
                            .get(first.model_id as usize)
                            .ok_or(Damaged("its scene names a model that is missing"))?,
                        (turn, shift),
                    ));
                }
            }
        }
    }
    Ok(shown)
}

fn placement(frame: &Dict) -> Option<Placement> {
    let shift: Vec<i32> = frame
        .get("_t")
        .map_or("0 0 0", String::as_str)
        .split_whitespace()
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    // Two bits each for where the first two rows have their entry, and then a sign for each row.
    let bits: usize = frame.get("_r").map_or(Some(0b0100), |bits| bits.trim().parse().ok())?;
    let [first, second] = [bits & 3, bits >> 2 & 3];
    let third = (0..3)
        .find(|axis| ![first, second].contains(axis))
        .filter(|_| first != second && first.max(second) < 3)?;
    let [x, y, z] = [(first, 16), (second, 32), (third, 64)]
        .map(|(axis, sign)| DVec3::AXES[axis] * if bits & sign == 0 { 1.0 } else { -1.0 });
    Some((DMat3::from_cols(x, y, z).transpose(), IVec3::from_array(shift.try_into().ok()?).as_dvec3()))
}
