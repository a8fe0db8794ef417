//! Rigid bodies made of blocks: crates and tables dropped into a pit, and a pyramid of crates.

use std::convert::Infallible;
use std::num::NonZeroU32;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3, Vec3A};

use super::tick_times::TickTimes;
use super::{Benchmark, Pit, SECONDS, milliseconds, on_threads, time, time_game};
use crate::game::{Command, Game, Scene};
use crate::math::{Aabb, BlockBox, BlockPos, Random, unit_quat};
use crate::physics::{Activity, AnyBody, BodyDef, BodyId, CharacterProxy, Physics, RigidShape, StepInput};
use crate::world::{Block, Figure, Model, World};

pub const BENCHMARKS: [Benchmark; 11] = [
    ("props-crates-1k", |name| pile(name, &PropScene::crates(1000, 12), 1)),
    ("props-crates-4k", |name| pile(name, &PropScene::crates(4000, 24), 1)),
    ("props-4k-threads", |name| pile(name, &PropScene::crates(4000, 24), 0)),
    ("props-4k-asleep", sleepers),
    ("props-pyramid-50", |name| pile(name, &PropScene::pyramid(50), 1)),
    ("props-tables-200", |name| pile(name, &PropScene::tables(), 1)),
    ("props-tumbled-200", |name| pile(name, &PropScene::tumbled_tables(), 1)),
    ("props-heap-400", |name| heap(name, PropScene::crates(400, 9))),
    ("props-heap-4k", |name| heap(name, PropScene::crates(4000, 24))),
    ("props-loosen-65k", loosening),
    ("props-blast-8", blasts),
];

/// Copies of one model of wooden blocks, on a floor at y = 0.
pub struct PropScene {
    /// The width of the [`Pit`] that they are in, if any.
    pub pit: Option<i32>,
    /// The model is these boxes, which do not overlap.
    pub boxes: Vec<BlockBox>,
    /// Where the point (0, 0, 0) of each copy starts, and how the copy is turned about it.
    pub starts: Vec<(DVec3, Quat)>,
}

/// One copy of the model, as an engine has left it.
pub struct MeasuredProp {
    /// Where its point (0, 0, 0) is.
    pub origin: DVec3,
    /// How it is turned about that point.
    pub orientation: Quat,
    /// The speed of its centre of mass, in m/s.
    pub speed: f64,
}

/// How steady some props are.
pub struct PropPile {
    /// The deepest overlap of two props, in metres.
    pub deepest_overlap: f64,
    /// Their mean speed, in m/s.
    pub mean_speed: f64,
    /// How far the last prop is from where it began, in metres. It is the top of a pyramid.
    pub last_moved: f64,
}

/// A scene that is running in the game's physics.
pub struct PropYard {
    pub(super) physics: Physics,
    world: World,
}

impl PropScene {
    /// Crates that fall into a pit from a lattice of 1.7 m.
    pub fn crates(count: usize, width: i32) -> Self {
        Self::dropped(vec![BlockPos::new(0, 0, 0).into()], count, width, 1.7)
    }

    /// A wall of crates, with some at its base and one at its top.
    pub fn pyramid(base: i32) -> Self {
        let row = |y: i32| (0..base - y).map(move |x| DVec3::new(f64::from(2 * x + y) / 2.0, y.into(), 0.0));
        Self {
            pit: None,
            boxes: vec![BlockPos::new(0, 0, 0).into()],
            starts: (0..base).flat_map(row).map(|origin| (origin, Quat::IDENTITY)).collect(),
        }
    }

    /// 200 tables that fall upright into a pit, and land in stacks.
    pub fn tables() -> Self {
        Self::dropped(Self::table(), 200, 42, 6.0)
    }

    /// The same tables, each turned at random, so that they land in a tangle. Their lattice has room for any turn.
    pub fn tumbled_tables() -> Self {
        let (mut scene, mut random) = (Self::dropped(Self::table(), 200, 42, 8.4), Random::new(2));
        let middle = scene.middle();
        for (origin, orientation) in &mut scene.starts {
            *orientation = unit_quat(Quat::from_array([(); 4].map(|()| random.between(-1.0, 1.0))));
            *origin += middle - (*orientation * middle.as_vec3a()).as_dvec3();
        }
        scene
    }

    /// A top of 5 × 5 blocks, on four legs of 3.
    fn table() -> Vec<BlockBox> {
        let leg = |(x, z)| BlockBox::new(BlockPos::new(x, 0, z), BlockPos::new(x, 2, z));
        let top = BlockBox::new(BlockPos::new(0, 3, 0), BlockPos::new(4, 3, 4));
        [(0, 0), (0, 4), (4, 0), (4, 4)].map(leg).into_iter().chain([top]).collect()
    }

    fn dropped(boxes: Vec<BlockBox>, count: usize, width: i32, spacing: f64) -> Self {
        const JITTER: f32 = 0.3;
        let scene = Self { pit: Some(width), boxes, starts: Vec::new() };
        let middle = scene.middle();
        let (across, mut random) = ((f64::from(width) / spacing) as usize, Random::new(1));
        let origin = |index: usize| {
            let cell = [index % across, index / across / across, index / across % across];
            let jitter = Vec3::from([(); 3].map(|()| random.between(-JITTER, JITTER)));
            DVec3::from(cell.map(|step| step as f64 + 0.5)) * spacing - middle + jitter.as_dvec3()
        };
        Self { starts: (0..count).map(origin).map(|origin| (origin, Quat::IDENTITY)).collect(), ..scene }
    }

    /// The middle of the box round the model.
    fn middle(&self) -> DVec3 {
        self.boxes.iter().map(|part| part.bounds().max).fold(DVec3::ZERO, DVec3::max) / 2.0
    }

    fn shape(&self) -> Arc<RigidShape> {
        shape_of(self.boxes.iter().flat_map(|part| part.iter()))
    }

    /// The scene in the game's physics, with sleeping off.
    pub fn yard(&self) -> PropYard {
        let game = self.pit.map_or_else(Pit::ground, |width| Pit { width, toys: Vec::new() }.game());
        let (shape, mut physics) = (self.shape(), Physics::default());
        physics.set_sleeping(false);
        for (nth, &(origin, orientation)) in self.starts.iter().enumerate() {
            physics.add(body(&shape, nth, origin, orientation));
        }
        PropYard { physics, world: game.world().clone() }
    }

    /// Measures the copies, which are in the order of the starts. All engines are measured by this one function.
    pub fn measure(&self, props: &[MeasuredProp]) -> PropPile {
        let shape = self.shape();
        let bodies: Vec<AnyBody> =
            props.iter().map(|prop| body(&shape, 0, prop.origin, prop.orientation)).collect();
        let rigids: Vec<_> = bodies.iter().filter_map(|body| body.as_ref().as_rigid()).collect();
        let overlaps = (1..rigids.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let last = props.last().zip(self.starts.last());
        PropPile {
            deepest_overlap: overlaps.map(|(a, b)| rigids[a].depth_in(rigids[b])).fold(0.0, f32::max).into(),
            mean_speed: props.iter().map(|prop| prop.speed).sum::<f64>() / props.len() as f64,
            last_moved: last.map_or(0.0, |(prop, &(start, _))| prop.origin.distance(start)),
        }
    }
}

fn shape_of(cells: impl Iterator<Item = BlockPos>) -> Arc<RigidShape> {
    let Ok(model) = Model::build(|builder| {
        cells.for_each(|cell| builder.put(cell, Block::CRATE).expect("the models are small"));
        Ok::<(), Infallible>(())
    });
    RigidShape::of(&model, 1.0).expect("a crate is solid").into()
}

fn body(shape: &Arc<RigidShape>, nth: usize, origin: DVec3, orientation: Quat) -> AnyBody {
    let (id, centre) = (BodyId(NonZeroU32::MIN.saturating_add(nth as u32)), orientation * shape.centre);
    let def = BodyDef::Rigid { shape: Arc::clone(shape) };
    AnyBody::new(id, def, origin + centre.as_dvec3(), Vec3A::ZERO, orientation)
}

impl PropYard {
    pub(super) fn step(&mut self) {
        let character = &CharacterProxy::absent(DVec3::ZERO);
        self.physics.step(StepInput { world: &self.world, character, kinematics: &mut [], merging: false });
    }

    /// Gives the ms that each of some simulated seconds takes on a number of threads; 0 is one for each core.
    pub fn time(&mut self, label: &str, seconds: u32, threads: usize) -> f64 {
        on_threads(threads, || time(label, seconds, || self.step()))
    }

    /// The copies as they are now, in the order of the scene's starts.
    pub fn props(&self) -> Vec<MeasuredProp> {
        let mut rigids: Vec<_> = self.physics.bodies().filter_map(|(body, _)| body.as_rigid()).collect();
        rigids.sort_by_key(|rigid| rigid.body.id);
        let measured = rigids.into_iter().map(|rigid| MeasuredProp {
            origin: rigid.body.position - (rigid.orientation * rigid.shape.centre).as_dvec3(),
            orientation: rigid.orientation,
            speed: rigid.body.velocity.length().into(),
        });
        measured.collect()
    }
}

fn pile(name: &str, scene: &PropScene, threads: usize) -> (f64, String) {
    let mut yard = scene.yard();
    let time = yard.time(name, SECONDS, threads);
    let PropPile { deepest_overlap, mean_speed, last_moved } = scene.measure(&yard.props());
    let top = if scene.pit.is_none() {
        format!(", the top moved {:.0} mm", 1e3 * last_moved)
    } else {
        String::new()
    };
    (
        time,
        format!(
            "deepest overlap {:.1} mm, mean speed {:.2} mm/s{top}",
            1e3 * deepest_overlap,
            1e3 * mean_speed
        ),
    )
}

fn sleepers(name: &str) -> (f64, String) {
    const PATIENCE: u32 = 60;
    let mut yard = PropScene::crates(4000, 24).yard();
    yard.physics.set_sleeping(true);
    let awake =
        |yard: &PropYard| yard.physics.bodies().filter(|&(_, activity)| activity == Activity::Awake).count();
    let mut seconds = 0;
    while awake(&yard) > 0 && seconds < PATIENCE {
        yard.time("falling asleep", 1, 0);
        seconds += 1;
    }
    (yard.time(name, SECONDS, 1), format!("{} awake after {seconds} s", awake(&yard)))
}

/// A pit's crates, all on one spot of open ground.
fn heap(name: &str, pit: PropScene) -> (f64, String) {
    let starts = vec![(DVec3::new(20.0, 1.0, 20.0), Quat::IDENTITY); pit.starts.len()];
    let heap = PropScene { pit: None, starts, boxes: pit.boxes.clone() };
    let ((in_pit, _), (in_heap, yard)) = (time_ticks("the same in a pit", &pit), time_ticks(name, &heap));
    let (worst, overlap) = (in_heap.worst(), 1e3 * heap.measure(&yard.props()).deepest_overlap);
    let ticks = worst / in_pit.mean();
    (
        in_heap.time(),
        format!(
            "worst tick {worst:.1} ms, or {ticks:.1} mean ticks of a pile; deepest overlap at the end {overlap:.0} mm"
        ),
    )
}

fn time_ticks(label: &str, scene: &PropScene) -> (TickTimes, PropYard) {
    TickTimes::of(label, SECONDS, || scene.yard(), PropYard::step, |_| {})
}

/// Loosens a ball of about 65,000 blocks, and rolls it over flat ground.
fn loosening(name: &str) -> (f64, String) {
    let (mut game, region) =
        (Pit::ground(), BlockBox::new(BlockPos::new(10, 0, 10), BlockPos::new(58, 49, 59)));
    game.apply(Command::Draw(Figure::Ball(region), Block::STONE)).expect("the ball is small");
    let loosened = time_command(&mut game, Command::Loosen(region));
    let (id, blocks) =
        game.toys().find_map(|toy| Some((toy.id(), toy.prop()?.blocks))).expect("it is one prop");
    game.apply(Command::Push(id, Vec3::new(4.0, 0.0, 2.0), Some(Vec3::NEG_Z * 0.3)))
        .expect("the speed is allowed");
    (time_game(name, SECONDS, 1, &mut game), format!("loosening {blocks} blocks takes {loosened:.0} ms"))
}

/// Blasts of 8 in the hills, and the debris that they throw.
fn blasts(name: &str) -> (f64, String) {
    let mut game = Game::new(Scene::Hills, 0);
    let mut blast = |nth: i32| {
        let above = DVec3::new(f64::from(nth % 3 - 1) * 30.0, 500.0, f64::from(nth / 3 - 1) * 30.0);
        // The land round a player has been generated already.
        game.world().survey(Aabb::around(above.with_y(0.0), 24.0).blocks());
        let floor = game.world().floor_height(above).unwrap_or_default();
        time_command(&mut game, Command::Blast(above.with_y(floor), 8.0))
    };
    let mut times: Vec<f64> = (0..9).map(&mut blast).collect();
    times.sort_by(f64::total_cmp);
    (
        time_game(name, SECONDS, 1, &mut game),
        format!("a blast takes {:.1} ms at the median, and {:.1} at worst", times[4], times[8]),
    )
}

/// The ms that a command takes.
fn time_command(game: &mut Game, command: Command) -> f64 {
    milliseconds(|| _ = game.apply(command).expect("the command is within the limits"))
}
