//! Rewinds the soak's random play, in a world that is saved as it goes.

use std::collections::BTreeMap;

use super::monkey::Monkey;
use crate::game::{Command, Game, Scene, Scrubber, Timeline};
use crate::math::{BlockBox, BlockPos, Random, ticks};
use crate::storage::Autosave;
use crate::world::Survey;

/// The monkey edits little outside this box.
const NEAR_HOME: BlockBox = BlockBox::new(BlockPos::new(-48, -16, -48), BlockPos::new(47, 31, 47));

/// The state's hash, and the blocks themselves, of which the hash has only a running sum.
fn fingerprint(game: &Game) -> (u64, Vec<u64>) {
    let chunks = NEAR_HOME.by_chunk().map(|(pos, _)| game.world().chunk(pos).digest(pos));
    (game.state_hash(), chunks.collect())
}

/// A game that is recorded and saved, and what some of its moments were.
struct Trial {
    game: Game,
    timeline: Timeline,
    autosave: Autosave,
    moments: BTreeMap<u64, (u64, Vec<u64>)>,
    folder: tempfile::TempDir,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let folder = tempfile::tempdir().unwrap();
        // Every other game is by the dam, where water flows from the start.
        let new = || Game::new([Scene::Playground, Scene::Dam][seed as usize % 2], seed);
        let (autosave, game, _) = Autosave::open_or_create(&folder.path().join("world"), new).unwrap();
        let moments = [(0, fingerprint(&game))].into();
        Self { timeline: Timeline::of(&game), game, autosave, moments, folder }
    }

    /// Lets a new monkey play. It starts a save now and then, and the last may still be under way at the end.
    fn play(&mut self, seed: u64, seconds: f64) {
        let mut monkey = Monkey::new(seed);
        std::mem::swap(&mut monkey.timeline, &mut self.timeline);
        for left in (0..ticks(seconds)).rev() {
            monkey.tick(&mut self.game).unwrap();
            if self.game.ticks().is_multiple_of(7) || left == 0 {
                self.moments.insert(self.game.ticks(), fingerprint(&self.game));
            }
            if left % 150 == 0 {
                self.autosave.request(&mut self.game);
            }
            self.autosave.tend(&mut self.game, true);
        }
        self.timeline = monkey.timeline;
    }

    fn any_moment(&self, random: &mut Random) -> u64 {
        *self.moments.keys().nth(random.below(self.moments.len() as u32) as usize).unwrap()
    }

    #[track_caller]
    fn rewind_to(&mut self, tick: u64) {
        let by = self.game.ticks() - tick;
        self.timeline.rewind(&mut self.game, by as u32).unwrap();
        self.moments.retain(|&moment, _| moment <= tick);
        assert!(fingerprint(&self.game) == self.moments[&tick], "going back {by} ticks to {tick}");
    }

    /// Undoes all that can be undone, and gives the state that this leaves.
    fn undo_all(&mut self) -> ((u64, Vec<u64>), Survey) {
        (0..40).for_each(|_| _ = self.timeline.apply(&mut self.game, Command::Undo));
        (fingerprint(&self.game), self.game.world().survey(NEAR_HOME))
    }

    /// The game in a copy of the world's file, after a save.
    fn reopened(&mut self) -> (Autosave, Game) {
        self.autosave.save(&mut self.game).unwrap();
        let copy = self.folder.path().join("copy");
        std::fs::copy(self.autosave.path(), &copy).unwrap();
        Autosave::open(&copy).unwrap()
    }
}

#[test]
fn random_play_goes_back_exactly_and_then_has_the_same_future() {
    for seed in 0..4 {
        let (mut trial, mut random) = (Trial::new(seed), Random::new(seed));
        for round in 0..3 {
            let monkey = 100 * seed + 10 * round;
            trial.play(monkey, 6.0);
            trial.rewind_to(trial.any_moment(&mut random).max(trial.game.ticks() / 14 * 7));
            let fork = trial.game.ticks();
            let futures = [(); 2].map(|()| {
                trial.play(monkey + 1, 4.0);
                let future = (trial.moments.clone(), trial.undo_all());
                trial.rewind_to(fork);
                future
            });
            assert!(futures[0] == futures[1], "seed {seed}, round {round}");
            assert!(fingerprint(&trial.reopened().1) == trial.moments[&fork], "seed {seed}, round {round}");
        }
        trial.rewind_to(0);
    }
}

#[test]
fn scrubbing_shows_each_moment_as_it_was_and_leaves_the_present_to_be_saved() {
    for seed in 10..13 {
        let (mut trial, mut random) = (Trial::new(seed), Random::new(seed));
        trial.play(seed, 12.0);
        let (present, mut scrubber) = (fingerprint(&trial.game), Scrubber::new(&trial.timeline));
        let backwards = trial.moments.keys().rev().take(30).copied();
        let tour: Vec<u64> = backwards.chain((0..12).map(|_| trial.any_moment(&mut random))).collect();
        for &tick in &tour {
            while scrubber.show(tick, &trial.timeline, &trial.game).is_none() {
                assert!(scrubber.work(tick, &trial.timeline, &trial.game));
            }
            trial.autosave.request(&mut trial.game);
            let shown = fingerprint(scrubber.shown().unwrap_or(&trial.game));
            assert!(shown == trial.moments[&tick], "seed {seed}, tick {tick}");
        }
        assert!(fingerprint(&trial.reopened().1) == present, "seed {seed}");
        scrubber.resume(&mut trial.timeline, &mut trial.game);
        assert!(fingerprint(&trial.reopened().1) == trial.moments[tour.last().unwrap()], "seed {seed}");
    }
}
