//! Drives a game with script text, and reads its state.

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;
use squishbox::glam::DVec3;
use squishbox::{Block, BlockPos, Game, Input, Scene, Script, TICK_RATE, ToyView};

use crate::shape_oracle::walker_depth;

pub const TICK: f64 = 1.0 / TICK_RATE as f64;

pub struct Rig(pub Game);

/// A game in the flat scene that has played a script. A semicolon also ends a line.
pub fn play(script: &str) -> Rig {
    let mut rig = Rig(Game::new(Scene::Flat, 0));
    rig.run(script);
    rig
}

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

/// How many cases an ordeal has. The variable `SQUISHBOX_ORDEALS` asks for another number than the usual one.
pub fn ordeal_count(usual: u32) -> u32 {
    std::env::var("SQUISHBOX_ORDEALS").ok().and_then(|count| count.parse().ok()).unwrap_or(usual)
}

#[track_caller]
pub fn assert_near(actual: impl Into<f64>, expected: f64, tolerance: f64) {
    let actual = actual.into();
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

/// Commands for a walled pit over x and z from 0 up to `width`, with the player out of the way.
pub fn pit(width: i32) -> String {
    format!("fill -1 0 -1 {width} 40 {width} stone; fill 0 0 0 {0} 40 {0} air; tp -5 0 -5;", width - 1)
}

impl Rig {
    /// Plays more of the script, and gives its reports.
    #[track_caller]
    pub fn run(&mut self, script: &str) -> Vec<Value> {
        let mut output = Vec::new();
        Script::parse("test", &script.replace(';', "\n")).unwrap().run(&mut self.0, &mut output).unwrap();
        serde_json::Deserializer::from_slice(&output).into_iter().map(Result::unwrap).collect()
    }

    /// What is wrong with more of the script, which must fail.
    #[track_caller]
    pub fn refusal(&mut self, script: &str) -> String {
        let script = Script::parse("test", &script.replace(';', "\n"));
        script.and_then(|script| script.run(&mut self.0, std::io::sink())).unwrap_err().to_string()
    }

    #[track_caller]
    pub fn show(&mut self, report: &str) -> Value {
        self.run(&format!("show {report}")).remove(0)
    }

    /// What `measure` gives after each tick of some seconds.
    pub fn trace<T>(&mut self, seconds: f64, mut measure: impl FnMut(&Self) -> T) -> Vec<T> {
        let tick = |_| {
            self.0.step(&Input::default());
            measure(self)
        };
        (0..(seconds / TICK).round() as u32).map(tick).collect()
    }

    /// The greatest that `measure` is over some seconds.
    pub fn peak(&mut self, seconds: f64, measure: impl FnMut(&Self) -> f64) -> f64 {
        let trace = self.trace(seconds, measure);
        assert!(trace.iter().all(|value| value.is_finite()));
        trace.into_iter().fold(f64::NEG_INFINITY, f64::max)
    }

    pub fn position(&self) -> DVec3 {
        self.0.player().position()
    }

    pub fn velocity(&self) -> DVec3 {
        self.0.player().velocity()
    }

    pub fn on_ground(&self) -> bool {
        self.0.player().on_ground()
    }

    pub fn block(&self, x: i32, y: i32, z: i32) -> Block {
        self.0.world().block(BlockPos::new(x, y, z))
    }

    pub fn player_is_in_a_block(&self) -> bool {
        walker_depth(self.0.world(), self.0.player().bounds()) > 2e-7
    }

    /// Oldest first.
    pub fn toys(&self) -> Vec<ToyView<'_>> {
        let mut toys: Vec<ToyView> = self.0.toys().collect();
        toys.sort_by_key(ToyView::id);
        toys
    }

    #[track_caller]
    pub fn toy(&self, index: usize) -> ToyView<'_> {
        self.toys()[index]
    }

    /// Of fruits, and of soft bodies.
    pub fn counts(&self) -> [usize; 2] {
        [self.0.toy_counts().fruits, self.0.toy_counts().soft_bodies]
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.toys().iter().map(|toy| toy.toy().name()).collect()
    }

    pub fn fastest_toy(&self) -> f64 {
        self.0.toys().map(|toy| f64::from(toy.velocity().length())).fold(0.0, f64::max)
    }
}
