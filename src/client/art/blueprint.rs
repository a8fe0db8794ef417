//! Pictures of models, for the list of blueprints. They are made by casting rays, so they need no GPU.

use glam::{DVec2, DVec3, IVec3};

use super::likeness::likeness;
use super::{Bitmap, Colour, shaded, srgb};
use crate::game::Blueprint;
use crate::math::{Aabb, BlockPos};
use crate::task::{Stopped, Task};
use crate::world::{Block, Model, ModelLimit, World};

/// A picture is drawn at this size and then halved, which smooths its edges.
const SIZE: usize = 288;
/// A model that is longer than this is shrunk first, which bounds the length of every ray.
const LONGEST_SIDE: i32 = 128;
/// The model is seen from above its south-east corner, and lit from the south-west.
const SIGHT: DVec3 = DVec3::new(-0.55, -0.5, -0.8);
const SUN: DVec3 = DVec3::new(-0.3, 0.8, 0.52);
/// The joints between blocks are drawn if a block is at least this many pixels wide.
const LEAST_JOINTED: f64 = 7.0;

/// The picture of a blueprint, with its toys and its joints.
pub fn picture_of_all<E>(blueprint: &Blueprint, task: &Task) -> Result<Bitmap, E>
where
    E: From<ModelLimit> + From<Stopped>,
{
    let detail = (LONGEST_SIDE / (blueprint.model.size().max_element() + 4)).clamp(1, 8);
    picture(likeness(blueprint, detail).as_ref().unwrap_or(&blueprint.model), task)
}

fn picture<E>(model: &Model, task: &Task) -> Result<Bitmap, E>
where
    E: From<ModelLimit> + From<Stopped>,
{
    let model = shrunk::<E>(model, task)?;
    let (world, bounds) = (model.staged(), model.extent().bounds());
    let sight = SIGHT.normalize();
    let right = sight.cross(DVec3::Y).normalize();
    let up = right.cross(sight);
    let size = bounds.max - bounds.min;
    let pixel = 1.02 * right.abs().dot(size).max(up.abs().dot(size)) / SIZE as f64;
    let picture = Bitmap::new(SIZE, |x, y| {
        let from_middle = (DVec2::new(x as f64, y as f64) + 0.5 - SIZE as f64 / 2.0) * pixel;
        let point = bounds.centre() + right * from_middle.x - up * from_middle.y;
        task.check().ok().and_then(|()| trace(&world, bounds, point, sight, pixel)).unwrap_or(Colour::ZERO)
    });
    task.check()?;
    Ok(picture.halved(true))
}

/// The model with its lowest corner at the origin, and with one block for each cube of several if it is large.
fn shrunk<E>(model: &Model, task: &Task) -> Result<Model, E>
where
    E: From<ModelLimit> + From<Stopped>,
{
    let scale = (model.size().max_element() - 1) / LONGEST_SIDE + 1;
    Model::build(|builder| {
        builder.make_room(model.count());
        model.visit(task, "Drawing", |at: IVec3, block| {
            let kept = if scale == 1 { block } else { block.plain_material() };
            Ok(builder.put(BlockPos(at / scale), if block.is_plant() { Block::AIR } else { kept })?)
        })
    })
}

/// The colour of the first block on the line of sight through a point, if there is one.
fn trace(world: &World, bounds: Aabb, point: DVec3, sight: DVec3, pixel: f64) -> Option<Colour> {
    let [near, far] = span(bounds.grown(0.01), point, sight)?;
    let hit = world.cast_ray(point + sight * near, sight, far - near)?;
    let normal = hit.outward();
    let place = point + sight * (near + hit.distance) + normal * 1e-3;

    let to_edge = span(bounds, place, SUN).map_or(0.0, |[_, far]| far);
    let sunshine = if world.cast_ray(place, SUN, to_edge).is_some() { 0.0 } else { normal.dot(SUN).max(0.0) };
    let to_joints = (place - place.round()).abs() + normal.abs();
    let is_joint = pixel * LEAST_JOINTED < 1.0 && to_joints.min_element() < 0.6 * pixel;
    let light =
        (0.42 + 0.1 * normal.y + 0.08 * normal.z + 0.62 * sunshine) * if is_joint { 0.7 } else { 1.0 };
    Some(shaded(srgb(hit.block.colour()), light as f32))
}

/// The distances from a point, along a direction that is on no axis, at which a line enters and leaves a box.
fn span(bounds: Aabb, point: DVec3, direction: DVec3) -> Option<[f64; 2]> {
    let [a, b] = [bounds.min, bounds.max].map(|corner| (corner - point) / direction);
    Some([a.min(b).max_element(), a.max(b).min_element()]).filter(|[near, far]| near < far)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::CommandError;
    use crate::world::BlockShape;

    fn picture_of(blocks: impl IntoIterator<Item = (BlockPos, Block)>) -> Bitmap {
        let model =
            Model::build(|builder| blocks.into_iter().try_for_each(|(pos, block)| builder.put(pos, block)));
        picture::<CommandError>(&model.unwrap(), &Task::default()).unwrap()
    }

    fn cover(picture: &Bitmap) -> f32 {
        picture.pixels.iter().map(|pixel| pixel.w).sum::<f32>() / picture.pixels.len() as f32
    }

    #[test]
    fn a_picture_shows_colours_and_shapes_wherever_the_model_lies() {
        let (far, red) = (BlockPos::new(5000, -9000, 0), Block::paint([255, 0, 0]));
        let cube = picture_of([(far, red)]);
        let middle = cube.get(SIZE / 4, SIZE / 4);
        assert!(middle.x > 0.2 && middle.y == 0.0 && middle.w == 1.0 && cube.get(0, 0).w == 0.0, "{middle}");
        assert!(cover(&picture_of([(far, red.shaped(BlockShape::Slab).unwrap())])) < 0.8 * cover(&cube));
    }

    #[test]
    fn a_model_as_wide_as_the_world_or_with_no_blocks_has_a_picture() {
        let ends = [-1_000_000, 1_000_000].map(|x| (BlockPos::new(x, 0, x), Block::GOLD));
        assert!((1e-5..0.01).contains(&cover(&picture_of(ends))));
        assert_eq!(cover(&picture_of([])), 0.0);
    }
}
