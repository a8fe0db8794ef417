//! The whole game, with no window, clock or file: [`Game::step`] plays a tick, [`Game::apply`] does
//! everything else, and both answer with [`Event`]s.

mod building;
mod command;
mod day;
mod fruit_box;
mod hands;
mod history;
mod hotbar;
mod machines;
mod pacing;
mod scene;
mod snapshot;

use glam::{DVec3, Quat};

pub use command::{Axis, Command, CommandError, Event, Splash};
pub use day::Day;
pub use fruit_box::{BoxKind, Ending, Facing, FruitBox, Layout};
use hands::Repeater;
use history::{History, Way};
pub use hotbar::{Hotbar, Item, Slot};
use machines::Machines;
pub use pacing::{Controls, Pacer};
pub use scene::Scene;
pub(crate) use snapshot::Snapshot;

use crate::math::{BlockPos, TICK, TICK_RATE, ticks};
use crate::physics::{GRAVITY, Pusher};
use crate::player::{Action, Actions, Input, Player};
use crate::toys::{ToyView, Toys};
use crate::world::{ABYSS, Block, Model, WORLD, World};

/// The player presses on toys as this mass would under the toys' gravity, kg.
const PLAYER_WEIGHT: f32 = 70.0;
/// Two presses of jump within this many ticks start or end a flight.
const DOUBLE_TAP: u32 = ticks(0.3);
/// Whatever falls into water faster than this makes a splash, m/s.
const SPLASH_SPEED: f32 = 2.0;
/// Far chunks are dropped once in this many ticks.
const UNLOAD_PERIOD: u64 = ticks(2.0) as u64;

/// A world with a player and toys in it. The same calls always give the same state, bit for bit.
pub struct Game {
    ticks: u64,
    world: World,
    spawn: DVec3,
    player: Player,
    hotbar: Hotbar,
    toys: Toys,
    machines: Machines,
    score: u64,
    day: Day,
    /// What commands hold down and have tapped, and what they held in the last tick.
    scripted: Input,
    scripted_before: Actions,
    /// Ticks left in which a press of jump makes a double tap.
    double_tap: u32,
    placing: Repeater,
    removing: Repeater,
    history: History,
    clipboard: Option<Model>,
    events: Vec<Event>,
}

impl Game {
    /// A new game.
    pub fn new(scene: Scene, seed: u64) -> Self {
        let world = World::new(scene.landform(), seed);
        let spawn = on_top(&world, scene.spawn());
        let player = Player::new(spawn, &mut world.reader());
        let mut game = Self {
            ticks: 0,
            world,
            spawn,
            player,
            hotbar: Hotbar::default(),
            toys: Toys::default(),
            machines: Machines::new(seed),
            score: 0,
            day: Day::default(),
            scripted: Input::default(),
            scripted_before: Actions::default(),
            double_tap: 0,
            placing: Repeater::default(),
            removing: Repeater::default(),
            history: History::default(),
            clipboard: None,
            events: Vec::new(),
        };
        for command in scene.furnishings() {
            game.apply(command).expect("scenes keep within the limits");
        }
        game.history = History::default();
        game
    }

    /// Advances the game by one tick, and says what happened.
    pub fn step(&mut self, input: &Input) -> &[Event] {
        self.events.clear();
        let all_input = self.with_scripted_actions(input);
        if self.work_box(&all_input) {
            self.move_player_and_toys(&Input::default());
        } else {
            self.fly_on_double_tap(input);
            self.use_hands(&all_input);
            self.move_player_and_toys(&all_input);
        }
        if self.player.position().y < ABYSS {
            self.respawn();
        }
        self.ticks += 1;
        self.day.tick();
        if self.ticks.is_multiple_of(UNLOAD_PERIOD) {
            self.world.unload_far_from(self.player.position());
        }
        &self.events
    }

    /// Carries out a command, and says what happened.
    pub fn apply(&mut self, command: Command) -> Result<&[Event], CommandError> {
        command.check()?;
        self.events.clear();
        match command {
            Command::Scene(scene, seed) => {
                *self = Self {
                    events: vec![Event::NewWorld],
                    clipboard: self.clipboard.take(),
                    ..Self::new(scene, seed)
                }
            }
            Command::Movement(movement) => self.player.set_movement(movement, &mut self.world.reader()),
            Command::Fill(region, block) => self.fill(region, block),
            Command::Draw(figure, block) => self.edit(|draft, _| figure.draw(block, draft)),
            Command::Replace(region, old, new) => self.replace(region, old, new),
            Command::Copy(region) => self.clipboard = Some(Model::copy(&self.world, region)?),
            Command::Carry(model) => self.clipboard = Some(model),
            Command::Turn(quarters) => self.rework_clipboard(|model| model.turned(quarters))?,
            Command::Mirror(axis) => self.rework_clipboard(|model| model.mirrored(axis as usize))?,
            Command::Paste(corner) => self.paste(corner)?,
            Command::Place(model, corner) => self.place(&model, corner),
            Command::Undo => self.retrace(Way::Back),
            Command::Redo => self.retrace(Way::Forward),
            Command::Teleport(position) => self.teleport(position),
            Command::Fly(flying) => self.player.set_flying(flying),
            Command::Look(look) => self.player.set_look(look),
            Command::Select(item) => self.hotbar.take_up(item),
            Command::Slot(slot) => self.hotbar.chosen = slot,
            Command::Stock(slot, item) => self.hotbar.put(slot, item),
            Command::Pick => self.pick(),
            Command::Hold(actions) => self.scripted.held = self.scripted.held | actions,
            Command::Release(actions) => {
                self.scripted.held = self.scripted.held - actions;
                self.scripted_before = self.scripted_before - actions;
            }
            Command::Tap(actions) => self.scripted.pressed = self.scripted.pressed | actions,
            Command::Spawn(toy, position, velocity) => self.spawn(toy, position, velocity, Quat::IDENTITY)?,
            Command::Tune(id, changes) => {
                let toy = self.toys.soft_body(id).ok_or(CommandError::NoSoftBody(id))?.with(&changes)?;
                self.toys.tune(id, toy, &self.world);
            }
            Command::Merging(merging) => self.toys.set_merging(merging),
            Command::Sleeping(sleeping) => self.toys.physics.set_sleeping(sleeping),
            Command::Time(hour) => self.day.hour = hour % Day::HOURS,
            Command::Cycle(cycle) => self.day.cycle = cycle,
            Command::Clear => self.clear_toys(),
            Command::Build(layout) => self.build_box(layout)?,
            Command::Use => self.use_box()?,
            Command::Leave => self.leave_box(),
            Command::Aim(x, z) => self.aim_dropper(x, z)?,
            Command::Drop => self.drop_fruit()?,
            Command::Restart => self.restart_box()?,
        }
        Ok(&self.events)
    }

    /// Game time since the world began, s.
    pub fn time(&self) -> f64 {
        self.ticks as f64 / f64::from(TICK_RATE)
    }

    /// The time of day.
    pub fn day(&self) -> Day {
        self.day
    }

    /// The blocks.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The player.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// What the player has at hand.
    pub fn hotbar(&self) -> &Hotbar {
        &self.hotbar
    }

    /// Every toy, in no set order.
    pub fn toys(&self) -> impl Iterator<Item = ToyView<'_>> {
        self.toys.iter()
    }

    /// The points from all merges outside fruit boxes.
    pub fn score(&self) -> u64 {
        self.score
    }

    fn fly_on_double_tap(&mut self, input: &Input) {
        self.double_tap = match (input.pressed.contains(Action::Jump), self.double_tap) {
            (true, 0) => DOUBLE_TAP,
            (true, _) => {
                self.player.set_flying(!self.player.is_flying());
                0
            }
            (false, left) => left.saturating_sub(1),
        };
    }

    fn with_scripted_actions(&mut self, input: &Input) -> Input {
        let Input { held, pressed } = self.scripted;
        let pressed = pressed | (held - self.scripted_before);
        (self.scripted.pressed, self.scripted_before) = (Actions::default(), held);
        Input { held: input.held | held, pressed: input.pressed | pressed }
    }

    fn move_player_and_toys(&mut self, input: &Input) {
        let mut stride = self.player.plan(input, &mut self.world.reader());
        let pusher = Pusher {
            bounds: self.player.bounds(),
            velocity: stride.velocity.as_vec3a(),
            fall: if self.player.is_flying() || self.player.is_swimming() {
                0.0
            } else {
                (self.player.table().gravity * TICK) as f32
            },
            mass: PLAYER_WEIGHT * GRAVITY / self.player.table().gravity as f32,
        };
        let (shove, merges) = self.toys.step(&self.world, &pusher);
        self.keep_score(&merges);
        merges.iter().for_each(|merge| self.history.follow(merge));
        self.events.extend(merges.into_iter().map(Event::Merged));
        if let Some(shove) = shove {
            (stride.displacement, stride.velocity, stride.on_toy) =
                (shove.displacement, shove.velocity, shove.footing.map(f64::from));
        }
        let before = self.player.position();
        self.player.advance(stride, &mut self.world.reader());
        self.note_splashes(before);
        if stride.jumped {
            self.events.push(Event::Jumped);
        }
    }

    /// `feet` is where the player's were a tick ago.
    fn note_splashes(&mut self, feet: DVec3) {
        let player = (
            self.player.position(),
            (self.player.position() - feet).as_vec3a(),
            self.player.table().width as f32,
        );
        let toys = self.toys.physics.awake().map(|body| (body.position, body.last_move, body.radius));
        let mut blocks = self.world.reader();
        for (position, moved, size) in
            toys.chain([player]).filter(|(_, moved, _)| -moved.y > SPLASH_SPEED * TICK as f32)
        {
            let [now, before] = [position, position - moved.as_dvec3()].map(BlockPos::containing);
            if now != before && blocks.block(now) == Block::WATER && blocks.block(before) != Block::WATER {
                let position = position.with_y(before.bounds().min.y);
                self.events.push(Event::Splashed(Splash { position, size, speed: -moved.y / TICK as f32 }));
            }
        }
    }

    fn teleport(&mut self, position: DVec3) {
        self.player.teleport(position, &mut self.world.reader());
        self.events.push(Event::Teleported);
    }

    /// Back to the spawn point. If the floor there has been dug right through, to the nearest one, so that
    /// the player does not fall for ever.
    fn respawn(&mut self) {
        const SEARCH: i32 = 16;
        let square = (-SEARCH..=SEARCH)
            .flat_map(|x| (-SEARCH..=SEARCH).map(move |z| DVec3::new(x.into(), 0.0, z.into())));
        let mut offsets: Vec<DVec3> = square.collect();
        offsets.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let floored = offsets
            .into_iter()
            .map(|offset| self.spawn + offset)
            .find_map(|at| Some(at.with_y(self.world.floor_height(at)?)));
        self.teleport(floored.unwrap_or_else(|| on_top(&self.world, self.spawn)));
    }
}

/// The point on the highest floor of a column, or the point itself if there is none.
fn on_top(world: &World, point: DVec3) -> DVec3 {
    point.with_y(world.floor_height(point.with_y(WORLD.bounds().max.y)).unwrap_or(point.y))
}
