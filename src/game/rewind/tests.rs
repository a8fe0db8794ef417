use glam::{DVec3, Vec3};

use super::{Scrubber, Timeline};
use crate::game::{Command, Event, Game, Scene};
use crate::math::{BlockBox, BlockPos, Random, ticks};
use crate::player::Input;
use crate::toys::{Tier, Toy};
use crate::world::{Block, Channel, Model, ModelLimit};

/// Flat land with a grid of cherries that do not touch.
fn orchard(side: u32, may_sleep: bool) -> Game {
    let mut game = Game::new(Scene::Flat, 0);
    game.apply(Command::Sleeping(may_sleep)).unwrap();
    for nth in 0..side * side {
        let at = DVec3::new(f64::from(nth % side) + 3.0, 0.3, f64::from(nth / side) + 3.0);
        game.apply(Command::Spawn(Toy::Fruit(Tier::CHERRY), at, Vec3::ZERO)).unwrap();
    }
    game.forget_history();
    game
}

fn wait(seconds: f64, timeline: &mut Timeline, game: &mut Game) {
    (0..ticks(seconds)).for_each(|_| _ = timeline.step(game, &Input::default()));
}

/// Shows a moment, and says how many ticks had to be replayed for it.
fn show(tick: u64, scrubber: &mut Scrubber, timeline: &Timeline, game: &Game) -> u32 {
    let mut replayed = 0;
    while scrubber.show(tick, timeline, game).is_none() {
        assert!(scrubber.work(tick, timeline, game));
        replayed += 1;
    }
    replayed
}

#[test]
fn a_timeline_over_its_budget_holds_less_and_still_goes_back_exactly() {
    const BUDGET: usize = 512 << 10;
    let mut game = orchard(20, false);
    let mut timeline = Timeline::with_budget(&game, BUDGET);
    let hashes: Vec<u64> = (0..30)
        .map(|_| {
            wait(1.0, &mut timeline, &mut game);
            assert!(timeline.bytes() <= BUDGET);
            game.state_hash()
        })
        .collect();
    // 400 spheres of 192 bytes or more make a keyframe of over 75 KiB, so at most 6 fit.
    let seconds = timeline.held(&game) as u32 / 60;
    assert!((4..6 * 256 / 60).contains(&seconds), "{seconds}");
    assert!(timeline.is_cut_short() && timeline.rewind(&mut game, 60 * (seconds + 1)).is_err());
    timeline.rewind(&mut game, 60 * seconds).unwrap();
    assert_eq!(game.state_hash(), hashes[29 - seconds as usize]);
}

#[test]
fn an_edit_that_is_over_the_whole_budget_is_forgotten_and_recording_goes_on() {
    let mut game = Game::new(Scene::Flat, 0);
    let mut timeline = Timeline::with_budget(&game, 1 << 18);
    wait(1.0, &mut timeline, &mut game);
    // Noise of six bits a block cannot be compressed to less than 375 KiB.
    let (region, mut random) =
        (BlockBox::new(BlockPos::new(9, 0, 0), BlockPos::new(88, 79, 79)), Random::new(1));
    let mut paint = || Block::paint([(); 3].map(|()| random.below(4) as u8 * 85));
    let noise = Model::build::<ModelLimit>(|model| region.iter().try_for_each(|pos| model.put(pos, paint())));
    timeline.apply(&mut game, Command::Place(noise.unwrap(), region.min())).unwrap();
    assert_eq!((timeline.bytes(), timeline.rewind(&mut game, 0).is_err()), (0, true));
    wait(1.0, &mut timeline, &mut game);
    assert_eq!(timeline.held(&game), 59);
}

#[test]
fn keyframes_share_what_sleeps() {
    let [asleep, awake] = [true, false].map(|may_sleep| {
        let mut game = orchard(30, may_sleep);
        wait(5.0, &mut Timeline::default(), &mut game);
        let mut timeline = Timeline::of(&game);
        wait(5.0, &mut timeline, &mut game);
        timeline.bytes()
    });
    assert!(2 * asleep < awake, "{asleep} {awake}");
}

#[test]
fn a_timeline_without_a_budget_holds_nothing() {
    let (mut game, mut timeline) = (orchard(3, false), Timeline::default());
    timeline.apply(&mut game, Command::Scene(Scene::Flat, 1)).unwrap();
    wait(3.0, &mut timeline, &mut game);
    assert_eq!((timeline.bytes(), timeline.held(&game), game.ticks()), (0, 0, 180));
}

#[test]
fn playing_backwards_never_waits_if_a_few_ticks_are_replayed_for_each() {
    // With plenty of memory a tick backwards takes one forwards. With little, it takes one for each level.
    for (timeline_budget, budget, allowance) in [(64 << 20, 64 << 20, 2), (2 << 20, 5 << 20, 5)] {
        let mut game = orchard(20, false);
        let mut timeline = Timeline::with_budget(&game, timeline_budget);
        wait(20.0, &mut timeline, &mut game);
        let mut scrubber = Scrubber::with_budget(budget);
        while scrubber.work(game.ticks(), &timeline, &game) {}
        for tick in (timeline.earliest().unwrap()..game.ticks()).rev() {
            assert_eq!(show(tick, &mut scrubber, &timeline, &game), 0, "tick {tick} within {budget}");
            assert_eq!(scrubber.shown().map(Game::ticks), Some(tick));
            (0..allowance).for_each(|_| _ = scrubber.work(tick, &timeline, &game));
            assert!(scrubber.bytes() <= budget);
        }
    }
}

#[test]
fn a_scrubber_with_no_room_for_every_tick_skips_some() {
    let mut game = orchard(20, false);
    let mut timeline = Timeline::of(&game);
    wait(5.0, &mut timeline, &mut game);
    let mut scrubber = Scrubber::with_budget(3600 << 10);
    let mut shown: Vec<u64> = (0..300)
        .rev()
        .map(|tick| {
            show(tick, &mut scrubber, &timeline, &game);
            assert!(scrubber.bytes() <= 3600 << 10);
            scrubber.shown().unwrap().ticks()
        })
        .collect();
    shown.dedup();
    assert!(shown.is_sorted_by(|a, b| a > b) && (10..200).contains(&shown.len()), "{shown:?}");
}

#[test]
fn going_back_or_forth_reports_the_blocks_and_lamps_that_differ_and_no_old_event() {
    let mut game = Game::new(Scene::Flat, 0);
    let [lamp, brick] = [40, 80].map(|x| BlockBox::from(BlockPos::new(x, 1, 0)));
    game.apply(Command::Fill(lamp, Block::LAMP.with("channel", "red").unwrap())).unwrap();
    let mut timeline = Timeline::of(&game);
    let cherry = Command::Spawn(Toy::Fruit(Tier::CHERRY), DVec3::splat(3.0), Vec3::ZERO);
    for command in [Command::Channel(Channel::Red, true), cherry, Command::Fill(brick, Block::BRICK)] {
        wait(1.0, &mut timeline, &mut game);
        timeline.apply(&mut game, command).unwrap();
    }
    let mut scrubber = Scrubber::new(&timeline);
    let mut events_at = |tick| {
        while scrubber.work(tick, &timeline, &game) {}
        scrubber.show(tick, &timeline, &game).unwrap()
    };
    let [lamp, brick] = [lamp, brick].map(Event::BlocksChanged);
    assert_eq!(events_at(179), [Event::Rewound, brick.clone()]);
    assert_eq!(events_at(61), [Event::Rewound]);
    assert_eq!(events_at(60), [Event::Rewound, lamp.clone()]);
    assert_eq!(events_at(180), [Event::Rewound, lamp, brick]);
}

#[test]
fn going_back_reports_every_cell_whose_water_differs() {
    let mut game = Game::new(Scene::Flat, 0);
    game.apply(Command::Flowing(true)).unwrap();
    game.apply(Command::Fill(BlockBox::new(BlockPos::new(5, 0, 5), BlockPos::new(9, 4, 9)), Block::WATER))
        .unwrap();
    let mut timeline = Timeline::of(&game);
    wait(3.0, &mut timeline, &mut game);
    let later = game.world().clone();
    let events = timeline.rewind(&mut game, 170).unwrap();
    let is_reported =
        |pos| events.iter().any(|event| matches!(event, Event::WaterMoved(part) if part.contains(pos)));
    let lawn = BlockBox::new(BlockPos::new(-20, 0, -20), BlockPos::new(35, 5, 35));
    let differing: Vec<BlockPos> =
        lawn.iter().filter(|&pos| game.world().block(pos) != later.block(pos)).collect();
    assert!(differing.len() > 100 && differing.into_iter().all(is_reported));
}
