//! The whole game, with no window, clock or file: [`Game::step`] plays a tick, [`Game::apply`] does
//! everything else, and both answer with [`Event`]s.

mod ball;
mod building;
mod command;
mod crane;
mod day;
mod dispensers;
mod fruit_box;
mod grip;
mod hands;
mod history;
mod hotbar;
mod machines;
mod pacing;
mod race;
mod scene;
mod snapshot;
mod stand;
mod tick;
mod toy_clock;

use glam::{DVec3, Quat};

pub use ball::Form;
pub use command::{Axis, Command, CommandError, Event, Splash};
#[cfg(feature = "client")]
pub(crate) use crane::{CABINET, FINGER, FINGER_RADIUS, HUB_RADIUS};
pub use crane::{Crane, CranePhase};
pub use day::Day;
use fruit_box::FruitBoxes;
pub use fruit_box::{BoxKind, BoxLayout, Ending, FruitBox};
pub use grip::Grip;
pub(crate) use grip::THROW_SPEED;
use hands::Repeater;
use history::{History, Way};
pub use hotbar::{Hotbar, Item, Slot};
pub use pacing::{Controls, Pacer};
pub use race::Race;
pub use scene::Scene;
use snapshot::Play;
pub(crate) use snapshot::Snapshot;
pub use stand::{Facing, Stand};
pub use toy_clock::ToyClock;

use crate::math::TICK_RATE;
use crate::player::{Actions, Input, Player};
use crate::toys::{ToyCounts, ToyView, Toys};
use crate::world::{Model, WORLD, World};

/// A world with a player and toys in it. The same calls always give the same state, bit for bit.
pub struct Game {
    ticks: u64,
    world: World,
    spawn: DVec3,
    player: Player,
    hotbar: Hotbar,
    toys: Toys,
    fruit_boxes: FruitBoxes,
    score: u64,
    day: Day,
    play: Play,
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
            fruit_boxes: FruitBoxes::new(seed),
            score: 0,
            day: Day::default(),
            play: Play::default(),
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
        game.forget_history();
        game
    }

    /// Carries out a command, and says what happened.
    pub fn apply(&mut self, command: Command) -> Result<&[Event], CommandError> {
        self.events.clear();
        self.carry_out(command)?;
        Ok(&self.events)
    }

    /// For what the player does by hand within a tick.
    fn attempt(&mut self, command: Command) {
        let outcome = self.carry_out(command);
        self.events.extend(outcome.err().map(Event::Refused));
    }

    fn carry_out(&mut self, command: Command) -> Result<(), CommandError> {
        command.check()?;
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
            Command::SetClipboard(model) => self.clipboard = Some(model),
            Command::Turn(quarters) => self.rework_clipboard(|model| model.turned(quarters))?,
            Command::Mirror(axis) => self.rework_clipboard(|model| model.mirrored(axis as usize))?,
            Command::Paste(corner) => self.paste(corner)?,
            Command::Place(model, corner) => self.place(&model, corner),
            Command::Undo => self.retrace(Way::Back),
            Command::Redo => self.retrace(Way::Forward),
            Command::Teleport(position) => self.teleport(position),
            Command::Fly(flying) => self.player.set_flying(flying && self.form() == Form::Walker),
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
                let toy = self
                    .toys
                    .soft_body(id)
                    .filter(|_| Some(id) != self.toys.avatar)
                    .ok_or(CommandError::NoSoftBody(id))?
                    .with(&changes)?;
                self.toys.tune(id, toy, &self.world);
            }
            Command::Merging(merging) => self.toys.set_merging(merging),
            Command::Sleeping(sleeping) => self.toys.physics.set_sleeping(sleeping),
            Command::Time(hour) => self.day.hour = hour % Day::HOURS,
            Command::Cycle(cycle) => self.day.cycle = cycle,
            Command::Clear => self.clear_toys(),
            Command::BuildFruitBox(layout) => self.build_box(layout)?,
            Command::BuildCrane(stand) => self.build_crane(stand)?,
            Command::Use => self.use_machine()?,
            Command::Leave => self.leave_machine(),
            Command::Aim(x, z) if self.crane().is_some() => self.aim_claw(x, z),
            Command::Aim(x, z) => self.aim_dropper(x, z)?,
            Command::Drop if self.crane().is_some() => self.drop_claw(),
            Command::Drop => self.drop_fruit()?,
            Command::Restart if self.crane().is_some() => self.restock_crane()?,
            Command::Restart => self.restart_box()?,
            Command::Grab(toy) => self.grab(toy)?,
            Command::LetGo => self.let_go(),
            Command::Reach(distance) => self.reach(distance)?,
            Command::Throw(speed) => self.throw(speed)?,
            Command::Pin(toy) => self.pin(toy)?,
            Command::Unpin(toy) => self.unpin(toy)?,
            Command::UnpinAll => self.unpin_all(),
            Command::Delete(toy) => self.delete(toy)?,
            Command::Shower(toy) => self.shower(toy)?,
            Command::Pause(paused) => (self.play.clock.paused, self.play.clock.steps) = (paused, 0),
            Command::Step(ticks) => {
                (self.play.clock.paused, self.play.clock.steps) =
                    (true, self.play.clock.steps.saturating_add(ticks))
            }
            Command::Slow(slowdown) => self.play.clock.slowdown = slowdown,
            Command::Become(form) => self.take_form(form)?,
        }
        // A command may have removed the toy in hand, or moved the ball.
        self.play.grip.take_if(|grip| self.toys.anchor(grip.toy).is_none());
        self.follow_ball(self.player.on_ground());
        Ok(())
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
        self.toys.iter().filter(|toy| Some(toy.id()) != self.toys.avatar)
    }

    /// The number of fruits, and of soft bodies.
    pub fn toy_counts(&self) -> ToyCounts {
        self.toys.counts()
    }

    /// How the toys' time runs.
    pub fn toy_clock(&self) -> ToyClock {
        self.play.clock
    }

    /// The points from all merges outside fruit boxes.
    pub fn score(&self) -> u64 {
        self.score
    }

    fn teleport(&mut self, position: DVec3) {
        self.let_go();
        self.play.race.call_off();
        match self.form() {
            Form::Walker => self.player.teleport(position, &mut self.world.reader()),
            Form::Ball => self.place_ball(position, DVec3::ZERO),
        }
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
