//! The benchmark scenes of soft props: cubes of jelly that are dropped into a square pit.

use glam::{DVec3, Vec3};

use super::{Benchmark, MeasuredSkin, Pit, time_game};
use crate::game::{Command, Game};
use crate::math::{BlockBox, BlockPos, Random};
use crate::physics::Lattice;
use crate::toys::{Prop, Toy, ToyView};
use crate::world::Block;

pub(super) const BENCHMARKS: [Benchmark; 3] = [
    ("soft-cubes-20", |name| SoftCubes::twenty().measure(name, 1)),
    ("soft-cells-10k", |name| SoftCubes::new(160, 30).measure(name, 1)),
    ("soft-cells-10k-threads", |name| SoftCubes::new(160, 30).measure(name, 0)),
];

/// Each cube is up to this many metres off its place in the lattice, along each axis.
const JITTER: f32 = 0.4;

/// Cubes of planks in a pit whose floor is at y = 0, and that spans x and z from 0 to its width.
pub struct SoftCubes {
    /// The width of the pit, in metres.
    pub width: i32,
    /// The centre of each cube. None touches another.
    pub centres: Vec<DVec3>,
}

impl SoftCubes {
    /// A cube is this many blocks wide, and has as many cells along each edge.
    pub const SIDE: i32 = 4;
    /// The squish of every cube.
    pub const SQUISH: f32 = 0.5;
    /// The simulated length of a run, in seconds.
    pub const SECONDS: u32 = 5;

    /// Twenty cubes in a pit of 12 × 12.
    pub fn twenty() -> Self {
        Self::new(20, 12)
    }

    /// Lays cubes out on the closest lattice that has room for their jitter. Each layer is set off from the one below,
    /// so that they tumble into a pile and do not land in columns.
    fn new(count: usize, width: i32) -> Self {
        let room = f64::from(Self::SIDE as f32 + 2.0 * JITTER);
        let across = (f64::from(width) / room) as usize;
        let (slack, mut random) = (f64::from(width) - room * across as f64, Random::new(1));
        let centre = |index: usize| {
            let [x, y, z] = [index % across, index / across / across, index / across % across];
            let stagger = DVec3::new((y % 2) as f64, 0.0, (y.div_ceil(2) % 2) as f64) * slack;
            let jitter = Vec3::from([(); 3].map(|()| random.between(-JITTER, JITTER)));
            DVec3::from([x, y, z].map(|step| step as f64 + 0.5)) * room + stagger + jitter.as_dvec3()
        };
        Self { width, centres: (0..count).map(centre).collect() }
    }

    /// The scene as a game, with sleeping and breaking off.
    pub fn game(&self) -> Game {
        let mut game = Pit { width: self.width, toys: Vec::new() }.game();
        let cube = BlockBox::new(BlockPos::new(0, 0, 0), BlockPos([Self::SIDE - 1; 3].into()));
        let copying =
            [Command::Fill(cube, Block::PLANKS), Command::Copy(cube), Command::Fill(cube, Block::AIR)];
        let toy = Toy::Prop(Prop::default().squished(Self::SQUISH).expect("the squish is in its range"));
        let cubes = self.centres.iter().map(|&at| Command::Spawn(toy, at, Vec3::ZERO));
        for command in copying.into_iter().chain([Command::Breaking(false)]).chain(cubes) {
            game.apply(command).expect("the scenes keep within the limits");
        }
        game
    }

    /// The outer faces of each cube of a game.
    pub fn skins(game: &Game) -> Vec<MeasuredSkin> {
        /// The corners of each face of a cell, anticlockwise from outside. The low x comes first, and then the high x.
        const FACES: [[usize; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let skin = |toy: ToyView| {
            let Lattice { shape, points, .. } = toy.lattice()?;
            let outer = shape.cells.iter().flat_map(|cell| {
                let open =
                    (0..).zip(FACES).filter(|&(face, _)| shape.solids[cell.solids.start].open.has(face));
                open.map(|(_, corners)| corners.map(|corner| usize::from(cell.corners[corner])))
            });
            Some(MeasuredSkin {
                points: points.iter().map(|point| toy.position() + point.as_dvec3()).collect(),
                triangles: outer.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
            })
        };
        game.toys().filter_map(skin).collect()
    }

    fn measure(&self, name: &str, threads: usize) -> (f64, String) {
        let mut game = self.game();
        let full = MeasuredSkin::volume(&Self::skins(&game));
        let time = time_game(name, Self::SECONDS, threads, &mut game);
        let cells: usize = game.toys().filter_map(|toy| Some(toy.lattice()?.shape.cells.len())).sum();
        (
            time,
            format!(
                "{cells} cells, volume kept {:.1}%",
                100.0 * MeasuredSkin::volume(&Self::skins(&game)) / full
            ),
        )
    }
}
