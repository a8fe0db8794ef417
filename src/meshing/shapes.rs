//! The blocks that are not cubes, which are meshed one by one.

use glam::IVec3;

use super::Side;
use super::faces::{Cells, occupied};
use super::shading::{brightest_round, own_light};
use super::vertex::{Look, Quad};
use crate::math::ones;
use crate::world::{Block, Chunk, ChunkLight, Sort};

pub fn plants(chunk: &Chunk, light: &ChunkLight) -> impl Iterator<Item = Quad> {
    shaped(chunk)
        .filter(|(_, block)| !block.is_ramp())
        .flat_map(|(cell, block)| Look::new(block, [own_light(light, cell); 4]).sprigs(cell))
}

pub fn ramps(chunk: &Chunk, light: &ChunkLight, opaque: &Cells) -> impl Iterator<Item = Quad> {
    shaped(chunk).filter(|(_, block)| block.is_ramp()).flat_map(move |(cell, block)| {
        let down = block.facing().unwrap_or_default();
        let left = down.cross(IVec3::Y);
        // A corner of the cell, by its sign downhill, up and to the left of someone at its foot.
        let at = move |[d, u, l]: [i32; 3]| cell + (down * d + IVec3::Y * u + left * l + 1) / 2;
        // A triangle has one corner twice.
        let faces = [
            (None, [[1, -1, 1], [1, -1, -1], [-1, 1, -1], [-1, 1, 1]]),
            (Some(-down), [[-1, -1, -1], [-1, -1, 1], [-1, 1, 1], [-1, 1, -1]]),
            (Some(IVec3::NEG_Y), [[-1, -1, 1], [-1, -1, -1], [1, -1, -1], [1, -1, 1]]),
            (Some(left), [[-1, -1, 1], [1, -1, 1], [-1, 1, 1], [-1, 1, 1]]),
            (Some(-left), [[1, -1, -1], [-1, -1, -1], [-1, 1, -1], [-1, 1, -1]]),
        ];
        faces
            .into_iter()
            .filter(move |(normal, _)| normal.is_none_or(|normal| !opaque.has(cell + normal)))
            .map(move |(normal, corners)| {
                let side = Side::all().into_iter().find(|side| Some(side.normal()) == normal);
                Look::new(block, corners.map(|corner| brightest_round(light, at(corner))))
                    .facet(side, corners.map(at))
            })
    })
}

fn shaped(chunk: &Chunk) -> impl Iterator<Item = (IVec3, Block)> {
    let layers = (0..).zip(chunk.masks().rows(Sort::Shaped)).filter(|_| chunk.masks().has(Sort::Shaped));
    let cells = layers.flat_map(|(y, rows)| {
        ones(occupied(rows)).flat_map(move |z| ones(rows[z]).map(move |x| IVec3::new(x as i32, y, z as i32)))
    });
    cells.map(|cell| (cell, chunk.get(cell)))
}
