//! The benchmark scenes: toys dropped into a square pit from a jittered lattice.

use glam::{DVec3, Vec3};

use crate::game::{Command, Game, Scene};
use crate::math::{BlockBox, BlockPos, Random};
use crate::toys::{Jelly, Plush, Tier, Toy};
use crate::world::Block;

/// Each toy is up to this many metres off its place in the lattice, along each axis.
const JITTER: f32 = 0.02;

/// A pit whose floor is at y = 0 and spans x and z from 0 to its width.
pub struct Pit {
    /// The width of the pit, in metres.
    pub width: i32,
    /// Each toy and its centre. None touches another.
    pub toys: Vec<(Toy, DVec3)>,
}

impl Pit {
    /// The height of the walls in metres, unless the toys start higher.
    pub const DEPTH: i32 = 48;

    /// A pit of fruits of tiers 1 to 5, in equal shares.
    pub fn fruits(count: usize, width: i32) -> Self {
        let mut random = Random::new(1);
        Self { width, toys: Vec::new() }
            .with_layers((0..count).filter_map(|_| Tier::new(1 + random.below(5) as u8)).map(Toy::Fruit))
    }

    /// A pit of default jellies.
    pub fn jellies(count: usize, width: i32) -> Self {
        Self { width, toys: Vec::new() }.with_layers(vec![Toy::Jelly(Jelly::default()); count])
    }

    /// A pit of default plushes.
    pub(super) fn of_plushes(count: usize, width: i32) -> Self {
        Self { width, toys: Vec::new() }.with_layers(vec![Toy::Plush(Plush::default()); count])
    }

    /// A pit of 500 default plushes.
    pub fn plushes() -> Self {
        Self::of_plushes(500, 10)
    }

    /// A pit of 50 jellies and 50 plushes, with a thousand fruits below them and a thousand above.
    pub fn mixed() -> Self {
        let (fruits, softs) =
            (Self::fruits(1000, 12), [Toy::Jelly(Jelly::default()), Toy::Plush(Plush::default())].repeat(50));
        let again: Vec<Toy> = fruits.toys.iter().map(|&(toy, _)| toy).collect();
        fruits.with_layers(softs).with_layers(again)
    }

    /// Adds toys above those there are, on the closest cubic lattice that has room for the largest.
    fn with_layers(mut self, toys: impl IntoIterator<Item = Toy>) -> Self {
        let toys: Vec<Toy> = toys.into_iter().collect();
        let room = 2.0 * f64::from(toys.iter().map(|toy| toy.radius()).fold(0.0, f32::max) + JITTER);
        let across = (f64::from(self.width) / room) as usize;
        let spacing = f64::from(self.width) / across as f64;
        let base = self.toys.iter().map(|(toy, at)| at.y + f64::from(toy.radius())).fold(0.0, f64::max);
        let mut random = Random::new(self.toys.len() as u64);
        self.toys.extend(toys.into_iter().enumerate().map(|(index, toy)| {
            let cell = DVec3::from(
                [index % across, index / across / across, index / across % across]
                    .map(|step| step as f64 + 0.5),
            );
            let jitter = Vec3::from([(); 3].map(|()| random.between(-JITTER, JITTER)));
            (toy, cell * DVec3::new(spacing, room, spacing) + DVec3::Y * base + jitter.as_dvec3())
        }));
        self
    }

    /// The scene as a game, with merging and sleeping off.
    pub fn game(&self) -> Game {
        let depth = self.toys.iter().map(|(_, at)| at.y as i32).fold(Self::DEPTH, i32::max);
        let square = |low: i32, high: i32| {
            BlockBox::new(BlockPos::new(low, 0, low), BlockPos::new(high, depth - 1, high))
        };
        let walls = [
            Command::Fill(square(-1, self.width), Block::GLASS),
            Command::Fill(square(0, self.width - 1), Block::AIR),
        ];
        let mut game = Self::ground();
        for command in
            walls.into_iter().chain(self.toys.iter().map(|&(toy, at)| Command::Spawn(toy, at, Vec3::ZERO)))
        {
            game.apply(command).expect("the scenes keep within the limits");
        }
        game
    }

    /// The same game with no pit and no toys.
    pub(super) fn ground() -> Game {
        let mut game = Game::new(Scene::Flat, 0);
        for command in [
            Command::Teleport(DVec3::new(-9.0, 0.0, -9.0)),
            Command::Merging(false),
            Command::Sleeping(false),
        ] {
            game.apply(command).expect("these are never refused");
        }
        game
    }
}
