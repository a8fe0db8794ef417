//! A game is a scene, a seed and a log of inputs and commands, and all of those can be serialised.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use squishbox::glam::{DVec2, DVec3, IVec3, Vec3};
use squishbox::{
    Action, Actions, Axis, Block, BlockBox, BlockPos, BoxKind, BoxLayout, Command, CommandError, Event,
    Facing, Figure, Form, Game, Input, Item, Joining, JointId, JointKind, JointSetting, Look, Model,
    Movement, Scene, Slot, Stand, Stick, Toy, ToyId,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::rig::play;

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Entry {
    Tick(Input),
    Command(Command),
}

impl Entry {
    fn play(self, game: &mut Game) -> Result<Vec<Event>, CommandError> {
        match self {
            Self::Tick(input) => Ok(game.step(&input).to_vec()),
            Self::Command(command) => game.apply(command).map(<[Event]>::to_vec),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Recording {
    scene: Scene,
    seed: u64,
    log: Vec<Entry>,
}

/// All that can be seen of a game's course: the answer to each entry, and the state's hash now and then.
#[derive(Debug, Default, PartialEq)]
struct Course {
    answers: Vec<Result<Vec<Event>, CommandError>>,
    hashes: Vec<u64>,
}

impl Course {
    fn play(&mut self, entry: Entry, game: &mut Game) {
        self.answers.push(entry.play(game));
        if self.answers.len().is_multiple_of(50) {
            self.hashes.push(game.state_hash());
        }
    }
}

/// Makes random inputs and commands from a seed.
struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    fn new(seed: u64) -> Self {
        Self { seed, throws: 0 }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.throws += 1;
        xxh3_64_with_seed(&self.throws.to_le_bytes(), self.seed) as usize % limit
    }

    fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    /// The numbers use all their digits, so that any rounding on the way through text would show.
    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.below(1_000_003) as f64 / 1_000_003.0
    }

    fn any<T>(&mut self, things: impl IntoIterator<Item = T>) -> T {
        let mut things: Vec<T> = things.into_iter().collect();
        things.swap_remove(self.below(things.len()))
    }

    fn vector(&mut self, reach: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(-reach, reach)))
    }

    fn look(&mut self) -> Look {
        Look { yaw: self.between(-400.0, 400.0), pitch: self.between(-100.0, 30.0) }
    }

    fn actions(&mut self) -> Actions {
        Action::all().filter(|_| self.one_in(5)).collect()
    }

    fn input(&mut self) -> Input {
        let mut input = Input::default();
        input.held = self.actions();
        input.pressed = if self.one_in(6) { self.actions() } else { Actions::default() };
        input.stick = Stick::new(self.vector(1.0).truncate());
        input.look = self.one_in(2).then(|| self.look());
        input
    }

    /// One command of each kind, for the neighbourhood of a game's player.
    fn commands(&mut self, game: &Game) -> Vec<Command> {
        let here = game.player().position();
        let [a, b] = [(); 2].map(|()| BlockPos::containing(here + self.vector(4.0)));
        let region = BlockBox::new(a, b);
        let site = BlockPos::containing((here + self.vector(9.0)).with_y(2.0));
        let above = here + DVec3::Y * 4.0 + self.vector(2.0);
        let odd_blocks = [Block::paint([200, 30, 90]), Block::RAMP.with("facing", "west").unwrap()];
        let block = self.any(Block::all().chain([odd_blocks; 10].concat()));
        let model = game.clipboard().cloned().unwrap_or_else(sample_model);
        let toy = self.any(Toy::all());
        let toy = toy.with(&[("radius", self.between(0.3, 0.9) as f32)]).unwrap_or(toy);
        let id = self.any(game.toys().map(|toy| toy.id()).chain(ToyId::new(9999)));
        let soft_bodies = game.toys().filter(|toy| toy.skin().is_some());
        let soft_body = self.any(soft_bodies.map(|toy| toy.id()).chain([id]));
        let prop = game.toys().filter(|toy| toy.prop().is_some()).map(|toy| toy.id()).max();
        let meant = self.any([Some(id), Some(id), None]);
        let (facing, slot) = (self.any(Facing::all()), self.any(Slot::all()));
        let blueprint = game.copied().cloned().unwrap_or_else(|| model.clone().into());
        let (kind, spot) = (
            self.any(JointKind::all()),
            game.toys().find(|toy| toy.id() == id).map_or(above, |toy| toy.position()),
        );
        let joining = match kind.is_attachment() {
            true => Joining::on(kind, id, spot),
            false => Joining::between(kind, [Some(id), prop.filter(|&prop| prop != id)], [spot, above]),
        };
        let joints = game.joints().map(|joint| (joint.id(), joint.settings()));
        let (joint, settings) = self.any(joints.chain(JointId::new(9999).zip(Some(kind.into()))));
        let length = Some(self.between(0.0, 5.0) as f32);
        vec![
            Command::Join(joining),
            Command::Join(Joining::on(JointKind::Seat, id, spot)),
            Command::Unjoin(Some(joint)),
            Command::TuneJoint(joint, settings.with(JointSetting::Length, length).unwrap_or(settings)),
            Command::Sit(None),
            Command::SetBlueprint(blueprint.clone()),
            Command::PlaceBlueprint(blueprint, a),
            Command::Scene(self.any([Scene::Flat, Scene::Stairs, Scene::Crane]), self.below(99) as u64),
            Command::Movement(self.any(Movement::all())),
            Command::Fill(region, block),
            Command::Draw(
                self.any([
                    Figure::Hollow(region),
                    Figure::Ball(region),
                    Figure::Walls(region),
                    Figure::Line(a, b),
                ]),
                block,
            ),
            Command::Replace(region, Block::AIR, block),
            Command::ReplaceMaterial(region, Block::GRASS, block),
            Command::Move(region, self.vector(4.0).as_ivec3()),
            Command::Stack(region, self.any([Axis::X, Axis::Y, Axis::Z]), self.any([-2, 1, 3])),
            Command::Copy(region),
            Command::SetClipboard(model.clone()),
            Command::Turn(self.below(4) as u8),
            Command::Mirror(self.any([Axis::X, Axis::Y, Axis::Z])),
            Command::Paste(a),
            Command::Place(model, b),
            Command::Undo,
            Command::Redo,
            Command::Teleport(above),
            Command::Home,
            Command::SetHome,
            Command::Fly(self.one_in(3)),
            Command::Look(self.look()),
            Command::Select(self.any(Item::all())),
            Command::Slot(slot),
            Command::Stock(slot, self.any([Item::Toy(toy), Item::Block(block), Item::Hand, Item::Crane])),
            Command::Pick,
            Command::Hold(self.actions()),
            Command::Release(Action::all().collect()),
            Command::Tap(self.actions()),
            Command::Spawn(toy, above, self.vector(5.0).as_vec3()),
            Command::Tune(soft_body, vec![("damping", self.between(0.0, 1.0) as f32)]),
            Command::Merging(!self.one_in(3)),
            Command::Sleeping(!self.one_in(3)),
            Command::Time(self.between(0.0, 24.0)),
            Command::Cycle(self.one_in(2)),
            Command::Channel(self.any(squishbox::Channel::ALL), self.one_in(2)),
            Command::Clear,
            Command::BuildFruitBox(BoxLayout::new(self.any(BoxKind::all()), site, facing)),
            Command::BuildCrane(Stand::new(site, facing)),
            Command::Use,
            Command::Leave,
            Command::Aim(self.between(0.0, 4.0), self.one_in(2).then(|| self.between(0.0, 4.0))),
            Command::Drop,
            Command::Restart,
            Command::Grab(meant),
            Command::LetGo,
            Command::Reach(self.between(0.0, 9.0)),
            Command::Throw(self.between(0.0, 30.0)),
            Command::Pin(meant),
            Command::Unpin(meant),
            Command::UnpinAll,
            Command::Delete(meant),
            Command::Shower(self.any([None, Toy::all().next()])),
            Command::Pause(self.one_in(5)),
            Command::Step(self.below(200) as u32),
            Command::Slow(self.any([1, 1, 1, 3])),
            Command::Become(self.any([Form::Walker, Form::Walker, Form::Ball])),
            Command::Spawn(Toy::Prop(self.any(squishbox::Prop::all())), above, self.vector(5.0).as_vec3()),
            Command::Loosen(region),
            Command::LoosenSoft(region, self.between(0.0, 1.0) as f32),
            Command::LoosenBuild(region.min(), self.between(0.0, 1.0) as f32),
            Command::Tune(prop.unwrap_or(id), vec![("squish", self.any([0.0, 0.3, 1.0]))]),
            Command::Cut(prop.unwrap_or(id), above, self.vector(1.0)),
            Command::Settle(prop),
            Command::Grab(prop),
            Command::Twist(self.between(-90.0, 90.0), self.between(-90.0, 90.0)),
            Command::Push(id, self.vector(9.0).as_vec3(), self.one_in(2).then(|| self.vector(9.0).as_vec3())),
            Command::Blast(above, self.between(1.0, 6.0)),
            Command::Breaking(!self.one_in(3)),
            Command::Collapse(self.one_in(2)),
            Command::Flowing(!self.one_in(4)),
        ]
    }

    fn entry(&mut self, game: &Game) -> Entry {
        if !self.one_in(3) {
            return Entry::Tick(self.input());
        }
        let newest_prop = game.toys().filter(|toy| toy.prop().is_some()).map(|toy| toy.id()).max();
        if newest_prop.is_some() && game.grip().is_none() && self.one_in(12) {
            return Entry::Command(Command::Grab(newest_prop));
        }
        // A toy is seldom in hand, so the commands that need one get more chances while one is.
        let needs_toy =
            |command: &Command| matches!(command, Command::Reach(_) | Command::Throw(_) | Command::Twist(..));
        let uses_toy = game.grip().is_some() && self.one_in(2);
        let commands = self.commands(game).into_iter().filter(|command| !uses_toy || needs_toy(command));
        Entry::Command(self.any(commands))
    }
}

/// A model with air round its blocks, that lies across the edges of chunks.
fn sample_model() -> Model {
    let rig = play("fill -2 1 -1 1 1 0 gold; set 0 2 0 ramp facing=east; copy -3 1 -2 2 3 1");
    rig.0.clipboard().unwrap().clone()
}

fn record(seed: u64) -> (Recording, Course) {
    let mut dice = Dice::new(seed);
    let scene = dice.any([Scene::Flat, Scene::Crane, Scene::FruitBox(BoxKind::Deep), Scene::Factory]);
    let (mut game, mut log, mut course) = (Game::new(scene, seed), Vec::new(), Course::default());
    for _ in 0..600 {
        let entry = dice.entry(&game);
        log.push(entry.clone());
        course.play(entry, &mut game);
    }
    (Recording { scene, seed, log }, course)
}

fn replay(Recording { scene, seed, log }: Recording) -> Course {
    let (mut game, mut course) = (Game::new(scene, seed), Course::default());
    log.into_iter().for_each(|entry| course.play(entry, &mut game));
    course
}

fn kind_of(command: &Command) -> String {
    format!("{command:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}

/// The name of every variant of `Command`. No match outside the crate can list them, but serde's error does.
fn all_kinds() -> BTreeSet<String> {
    let error = serde_json::from_value::<Command>(json!("?")).unwrap_err().to_string();
    let kinds: BTreeSet<String> = error.split('`').skip(3).step_by(2).map(str::to_owned).collect();
    assert!(kinds.contains("Scene") && kinds.contains("Become"), "{error}");
    kinds
}

#[test]
fn random_play_that_is_sent_through_json_replays_to_the_same_state() {
    let mut carried_out = BTreeSet::new();
    for seed in 0..16 {
        let (recording, course) = record(seed);
        let text = serde_json::to_string(&recording).unwrap();
        assert!(replay(serde_json::from_str(&text).unwrap()) == course, "seed {seed}");

        for (entry, answer) in recording.log.iter().zip(&course.answers) {
            if let (Entry::Command(command), Ok(_)) = (entry, answer) {
                carried_out.insert(kind_of(command));
            }
        }
    }
    assert_eq!(carried_out, all_kinds());
}

#[test]
fn a_look_in_the_input_acts_as_the_command_does_before_the_tick() {
    let (mut recording, course) = record(99);
    let mut game = Game::new(recording.scene, recording.seed);
    for entry in &mut recording.log {
        if let Entry::Tick(input) = entry
            && let Some(look) = input.look.take()
        {
            game.apply(Command::Look(look)).unwrap();
        }
        entry.clone().play(&mut game).ok();
    }
    assert_eq!(Some(&game.state_hash()), course.hashes.last());
    assert_ne!(replay(recording).hashes.last(), course.hashes.last(), "without its looks it is another game");
}

#[test]
fn a_model_comes_back_with_its_blocks_and_the_air_round_them() {
    let text = serde_json::to_string(&sample_model()).unwrap();
    let model: Model = serde_json::from_str(&text).unwrap();
    assert_eq!((model.size(), model.count()), (IVec3::new(6, 3, 4), 9));

    let mut rig = play("");
    rig.0.apply(Command::Place(model, BlockPos::new(17, 1, 18))).unwrap();
    assert_eq!(
        rig.show("region 10 0 10 30 9 30"),
        json!({"count": 9, "min": [18, 1, 19], "max": [21, 2, 20]})
    );
    assert_eq!(Some(rig.block(20, 2, 20)), Block::RAMP.with("facing", "east"));
}

/// Every copy of a value in which one number has been replaced.
fn with_each_number_replaced(value: &Value, number: &Value) -> Vec<Value> {
    let inside = |key: &dyn serde_json::value::Index, part: &Value| -> Vec<Value> {
        let put_back = |changed: Value| {
            let mut copy = value.clone();
            copy[key] = changed;
            copy
        };
        with_each_number_replaced(part, number).into_iter().map(put_back).collect()
    };
    match value {
        Value::Number(_) => vec![number.clone()],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, item)| inside(&index, item)).collect()
        }
        Value::Object(fields) => fields.iter().flat_map(|(name, field)| inside(name, field)).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn an_entry_with_any_one_number_out_of_range_is_refused_or_does_no_harm() {
    let extremes = json!([-128, 255, 100_000_000, i32::MAX, i32::MIN, u32::MAX, u64::MAX, 1e308, -1e308]);
    let start = || play("jelly 0.5 1 -2; build fruit-box 4 1 -6; copy 0 -1 0 1 0 1; grab 1").0;
    let mut dice = Dice::new(1);
    let mut input = dice.input();
    input.look = Some(dice.look());
    let mut commands = dice.commands(&start());
    commands.extend([Command::SetClipboard(sample_model()), Command::Aim(1.0, Some(1.0))]);

    let (mut unreadable, mut refused, mut accepted) = (0, 0, 0);
    for entry in commands.into_iter().map(Entry::Command).chain([Entry::Tick(input)]) {
        let spoil = |number| with_each_number_replaced(&json!(entry), number);
        for spoilt in extremes.as_array().unwrap().iter().flat_map(spoil) {
            let Ok(entry) = Entry::deserialize(&spoilt) else {
                unreadable += 1;
                continue;
            };
            let mut game = start();
            if matches!(entry, Entry::Command(Command::Aim(..))) {
                game.apply(Command::Use).unwrap();
            }
            let before = game.state_hash();
            if entry.play(&mut game).is_err() {
                assert_eq!(game.state_hash(), before, "{spoilt}");
                refused += 1;
                continue;
            }
            accepted += 1;
            for command in [Command::Mirror(Axis::X), Command::Turn(1), Command::Drop] {
                game.apply(command).ok();
            }
            game.step(&Input::default());
            assert!(
                game.player().eye().is_finite() && game.player().look().direction().is_finite(),
                "{spoilt}"
            );
            assert!(game.toys().all(|toy| toy.position().is_finite()), "{spoilt}");
        }
    }
    assert!(unreadable > 0 && refused > 0 && accepted > 0);
}

/// JSON has no such numbers, but MessagePack has.
#[test]
fn numbers_that_are_not_finite_are_refused_when_they_are_read_back() {
    let mut game = play("jelly 0.5 1 -2; grab 1; look 30 10").0;
    let (jelly, toy) = (game.grip().unwrap().toy, Toy::all().next().unwrap());
    let send = |entry: Entry| rmp_serde::from_slice::<Entry>(&rmp_serde::to_vec(&entry).unwrap()).unwrap();
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let look = Look { yaw: 5.0, pitch: bad };
        let commands = [
            Command::Look(look),
            Command::Teleport(DVec3::ZERO.with_z(bad)),
            Command::Spawn(toy, DVec3::ZERO.with_x(bad), Vec3::ZERO),
            Command::Spawn(toy, DVec3::ZERO, Vec3::ZERO.with_y(bad as f32)),
            Command::Tune(jelly, vec![("radius", bad as f32)]),
            Command::Time(bad),
            Command::Reach(bad),
            Command::Throw(bad),
        ];
        for command in commands {
            assert!(send(Entry::Command(command.clone())).play(&mut game).is_err(), "{command:?}");
        }
        assert_eq!(
            send(Entry::Command(Command::Aim(1.0, Some(bad)))).play(&mut game),
            Err(CommandError::NotFinite)
        );

        let mut input = Input::default();
        (input.look, input.stick) = (Some(look), Stick::new(DVec2::X));
        let events = send(Entry::Tick(input)).play(&mut game).unwrap();
        assert!(events.contains(&Event::Refused(CommandError::NotFinite)));
        assert_eq!(game.player().look(), Look { yaw: 30.0, pitch: 10.0 });
        assert!(game.player().velocity().length() > 0.0, "the rest of the input still counts");
    }
}

#[test]
fn a_model_or_a_setting_that_makes_no_sense_is_not_read() {
    let problem = |command: Value| Command::deserialize(command).unwrap_err().to_string();
    let model = |extent: Value, start: Value| json!({"SetClipboard": {"extent": extent, "runs": [{"start": start, "length": 3, "block": "gold"}]}});
    assert!(Command::deserialize(model(json!([[2, 0, 0], [0, 0, 0]]), json!([0, 0, 0]))).is_ok());
    assert!(
        problem(model(json!([[0, 0, 0], [2, 0, 0]]), json!([1, 0, 0]))).contains("block 3 0 0 is outside")
    );
    assert!(problem(model(json!([[0, 0, 0], [i32::MAX, 0, 0]]), json!([0, 0, 0]))).contains("too far"));
    assert!(problem(json!({"Tune": [1, [["flavour", 1.0]]]})).contains("no setting 'flavour'"));
}
