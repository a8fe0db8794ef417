//! Surface chunks, beside two meshing crates.
//!
//! The peers are handed each chunk as a padded array, ready made, and keep their buffers from chunk to chunk. Ours
//! starts from the packed chunks of a world.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::time::{Duration, Instant};

use binary_greedy_meshing as binary;
use block_mesh::ndshape::ConstShape3u32;
use block_mesh::{
    GreedyQuadsBuffer, MergeVoxel, RIGHT_HANDED_Y_UP_CONFIG, Voxel, VoxelVisibility, greedy_quads,
};
use squishbox::bench::SurfaceChunk;

const SIZE: usize = 32;
const ROUNDS: usize = 31;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Cell(u16);

impl Voxel for Cell {
    fn get_visibility(&self) -> VoxelVisibility {
        match self.0 {
            0 => VoxelVisibility::Empty,
            SurfaceChunk::OPAQUE.. => VoxelVisibility::Opaque,
            _ => VoxelVisibility::Translucent,
        }
    }
}

impl MergeVoxel for Cell {
    type MergeValue = u16;

    fn merge_value(&self) -> u16 {
        self.0
    }
}

/// A name, and the work on one chunk, which gives its number of rectangles.
type Contender<'a> = (&'static str, Box<dyn FnMut(usize) -> usize + 'a>);

pub fn compare() -> Vec<(&'static str, f64)> {
    let chunks = SurfaceChunk::samples();
    let cells: Vec<Vec<Cell>> =
        chunks.iter().map(|chunk| chunk.padded.iter().copied().map(Cell).collect()).collect();
    // It looks every block up in this set, so each chunk's has only what that chunk holds.
    let clear: Vec<BTreeSet<u16>> = (chunks.iter())
        .map(|chunk| {
            chunk.padded.iter().copied().filter(|number| (1..SurfaceChunk::OPAQUE).contains(number)).collect()
        })
        .collect();
    let (mut mesher, mut buffer) = (binary::Mesher::<SIZE>::new(), GreedyQuadsBuffer::new(cells[0].len()));

    let mut contenders: [Contender; 5] = [
        ("squishbox: masks and merged faces", Box::new(|chunk| chunks[chunk].bare_faces()[0])),
        (
            "binary-greedy-meshing: the same",
            Box::new(|chunk| {
                let (blocks, clear) = (&chunks[chunk].padded, &clear[chunk]);
                let opaque = binary::compute_opaque_mask::<SIZE>(blocks, clear);
                mesher.clear();
                mesher.fast_mesh(blocks, &opaque, &binary::compute_transparent_mask::<SIZE>(blocks, clear));
                mesher.quads.iter().map(Vec::len).sum()
            }),
        ),
        ("squishbox: shaded and lit vertices", Box::new(|chunk| chunks[chunk].full_mesh())),
        (
            "block-mesh: bare greedy quads",
            Box::new(|chunk| {
                let (shape, faces) = (ConstShape3u32::<34, 34, 34>, &RIGHT_HANDED_Y_UP_CONFIG.faces);
                greedy_quads(&cells[chunk], &shape, [0; 3], [SIZE as u32 + 1; 3], faces, &mut buffer);
                buffer.quads.num_quads()
            }),
        ),
        (
            "squishbox: spreading the light",
            Box::new(|chunk| {
                chunks[chunk].spread_light();
                0
            }),
        ),
    ];

    // They take turns, so that a busy moment falls on all alike, and each is given its median round.
    let mut rounds = [(); 5].map(|()| Vec::<(Duration, usize)>::new());
    for _ in 0..ROUNDS {
        for ((_, work), rounds) in contenders.iter_mut().zip(&mut rounds) {
            let start = Instant::now();
            let rectangles = (0..chunks.len()).map(|chunk| black_box(work(chunk))).sum();
            rounds.push((start.elapsed(), rectangles));
        }
    }
    let faces: usize = chunks.iter().map(|chunk| chunk.bare_faces()[1]).sum();
    println!("{} chunks, with {} visible faces each", chunks.len(), faces / chunks.len());
    println!("{:<38}{:>12}{:>12}", "work", "µs a chunk", "rectangles");
    let [faces, binary, full, block_mesh, _] = std::array::from_fn(|contender| {
        rounds[contender].sort();
        let (time, rectangles) = rounds[contender][ROUNDS / 2];
        let micros = 1e6 * time.as_secs_f64() / chunks.len() as f64;
        println!("{:<38}{micros:>12.1}{:>12}", contenders[contender].0, rectangles / chunks.len());
        micros
    });
    vec![("mesh-faces", binary / faces), ("mesh-full", block_mesh / full)]
}
