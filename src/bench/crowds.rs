//! Toys at their worst: all on one spot, or all at top speed in a closed room. Each scene is run at two sizes, and
//! beside the same toys in an ordinary pile.

use glam::{DVec3, Vec3};

use super::tick_times::TickTimes;
use super::{Benchmark, Pit, SECONDS, time_game};
use crate::game::{Command, Game};
use crate::math::{BlockBox, BlockPos, Random};
use crate::player::Input;
use crate::toys::{Tier, Toy};
use crate::world::Block;

pub const BENCHMARKS: [Benchmark; 10] = [
    ("heap-fruit-2k", |name| heap(name, Pit::fruits(2000, 9))),
    ("heap-fruit-20k", |name| heap(name, Pit::fruits(20_000, 28))),
    ("heap-jelly-50", |name| heap(name, Pit::jellies(50, 4))),
    ("heap-jelly-500", |name| heap(name, Pit::jellies(500, 13))),
    ("heap-plush-50", |name| heap(name, Pit::of_plushes(50, 3))),
    ("heap-plush-500", |name| heap(name, Pit::of_plushes(500, 10))),
    ("swarm-500", |name| swarm(name, 500)),
    ("swarm-5k", |name| swarm(name, 5000)),
    ("deep-20k", |name| deep_pile(name, 20)),
    ("deep-20k-narrow", |name| deep_pile(name, 8)),
];

/// What some seconds of a game cost, on one thread.
struct TickCosts {
    ticks: TickTimes,
    /// The greatest speed of any toy, in m/s.
    fastest: f32,
    /// The most contacts in any tick.
    contacts: usize,
}

impl TickCosts {
    fn of(label: &str, seconds: u32, game: impl Fn() -> Game) -> Self {
        let (mut fastest, mut contacts) = (0.0, 0);
        let watch = |game: &Game| {
            fastest = game.toys().map(|toy| toy.velocity().length()).fold(fastest, f32::max);
            contacts = game.census().contacts.max(contacts);
        };
        let (ticks, _) = TickTimes::of(label, seconds, game, |game| _ = game.step(&Input::default()), watch);
        Self { ticks, fastest, contacts }
    }
}

/// A pit's toys, spawned on one spot of open ground.
fn heap(name: &str, pit: Pit) -> (f64, String) {
    let on_one_spot = || {
        let mut game = Pit::ground();
        pit.toys.iter().for_each(|&(toy, _)| spawn(&mut game, toy, DVec3::new(20.0, 1.0, 20.0), Vec3::ZERO));
        game
    };
    let (heap, pile) = (
        TickCosts::of(name, SECONDS, on_one_spot),
        TickCosts::of("the same in a pit", SECONDS, || pit.game()),
    );
    let findings = format!(
        "worst tick {:.1} ms, or {:.1} mean ticks and {:.1} worst ticks of a pile; {:.1} contacts a toy; top speed {:.1} m/s",
        heap.ticks.worst(),
        heap.ticks.worst() / pile.ticks.mean(),
        heap.ticks.worst() / pile.ticks.worst(),
        heap.contacts as f64 / pit.toys.len() as f64,
        heap.fastest,
    );
    (heap.ticks.time(), findings)
}

fn swarm(name: &str, count: usize) -> (f64, String) {
    let run = TickCosts::of(name, 1, || swarm_in_a_room(count));
    (
        run.ticks.time(),
        format!(
            "worst tick {:.1} ms; {:.1} contacts a toy",
            run.ticks.worst(),
            run.contacts as f64 / count as f64
        ),
    )
}

/// Cherries that fly every way at 199 m/s in a glass cube of 20 m.
fn swarm_in_a_room(count: usize) -> Game {
    const SIDE: i32 = 20;
    let (mut game, mut random) = (Pit::ground(), Random::new(1));
    let room = BlockBox::new(BlockPos::new(0, 0, 0), BlockPos::new(SIDE - 1, SIDE - 1, SIDE - 1));
    for command in [Command::Fill(room.grown(1), Block::GLASS), Command::Fill(room, Block::AIR)] {
        game.apply(command).expect("the room is small");
    }
    for _ in 0..count {
        let [at, way] = [(0.5, SIDE as f32 - 0.5), (-1.0, 1.0)]
            .map(|(low, high)| Vec3::from([(); 3].map(|()| random.between(low, high))));
        spawn(&mut game, Toy::Fruit(Tier::CHERRY), at.as_dvec3(), way.normalize_or(Vec3::X) * 199.0);
    }
    game
}

/// Runs as many fruits as a world holds, until they sleep.
fn deep_pile(name: &str, width: i32) -> (f64, String) {
    const PATIENCE: u32 = 120;
    let mut game = Pit::fruits(20_000, width).game();
    game.apply(Command::Sleeping(true)).expect("a switch is never refused");
    let awake = |game: &Game| game.toys().filter(|toy| !toy.is_asleep()).count();
    let mut times = Vec::new();
    while awake(&game) > 0 && game.time() < PATIENCE.into() {
        times.push(time_game(name, 1, 1, &mut game));
    }
    let depth = game.toys().map(|toy| toy.position().y).fold(0.0, f64::max);
    let findings = format!("{depth:.0} m deep; {} awake after {} s", awake(&game), game.time());
    (times.iter().sum::<f64>() / times.len() as f64, findings)
}

fn spawn(game: &mut Game, toy: Toy, at: DVec3, velocity: Vec3) {
    game.apply(Command::Spawn(toy, at, velocity)).expect("the scenes keep within the limits");
}
