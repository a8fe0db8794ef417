//! A soak: seeded random play in the playground, twice over. One game runs without a break, and the other is saved
//! and reopened. Both must stay sound, and end each minute in the same state.

use std::path::Path;

use glam::{DVec2, DVec3};

use super::{progress_bar, resident_bytes};
use crate::game::{Command, Form, Game, Item, Scene};
use crate::math::{Aabb, BlockPos, Random, TICK_RATE};
use crate::player::{Action, Actions, Input, Stick};
use crate::script::Script;
use crate::storage::Keeper;
use crate::toys::{ToyId, ToyView};
use crate::world::Block;

const MINUTE: u32 = 60 * TICK_RATE;
/// Play keeps within this of the spawn, m, and to so many fruits and soft bodies, so that memory has no cause to grow.
const RANGE: f32 = 24.0;
const MOST_FRUITS: usize = 500;
const MOST_SOFT_BODIES: usize = 40;
/// The most that the process may hold in the second half, beyond the most that it did in the first.
const MOST_GROWTH: usize = 24 << 20;
/// Something that is this deep in blocks, m, has this many ticks to get out.
const DEEP: f64 = 0.1;
const GRACE: u32 = TICK_RATE;

/// Gives its findings, or what went wrong.
pub fn soak(seed: u64, minutes: u32) -> Result<String, String> {
    let bar = progress_bar("soak", (2 * minutes).into());
    let (mut game, mut monkey) = (Game::new(Scene::Playground, seed), Monkey::new(seed));
    let (mut hashes, mut sizes) = (Vec::new(), Vec::new());
    for _ in bar.wrap_iter(0..minutes) {
        (0..MINUTE).try_for_each(|_| monkey.tick(&mut game))?;
        // A world that is reopened has none.
        game.forget_history();
        hashes.push(game.state_hash());
        sizes.push(resident_bytes().unwrap_or(0));
    }
    let (first, second) = sizes.split_at(sizes.len().div_ceil(2));
    let [early, late] = [first, second].map(|half| half.iter().copied().max().unwrap_or(0));
    let memory =
        format!("at most {} MiB in the first half and {} MiB in the second", early >> 20, late >> 20);
    if late > early + MOST_GROWTH {
        return Err(format!("memory grows: {memory}"));
    }

    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let mut twin = Monkey::new(seed);
    for (minute, &hash) in bar.wrap_iter((1..).zip(&hashes)) {
        if twin.play_a_minute_in(&folder.path().join("soak"), seed).map_err(|error| error.to_string())?
            != hash
        {
            return Err(format!("the reopened world differs after minute {minute}"));
        }
    }
    bar.finish_and_clear();
    Ok(format!("{} commands, hash {:016x} both times, {memory}", monkey.commands, game.state_hash()))
}

/// A player who does anything at all, and watches for what must never be.
struct Monkey {
    random: Random,
    input: Input,
    /// Those that were carried out.
    commands: u32,
    /// The toys that are in blocks, and for how many ticks they have been.
    sunken: Vec<(ToyId, u32)>,
}

impl Monkey {
    fn new(seed: u64) -> Self {
        Self { random: Random::new(seed), input: Input::default(), commands: 0, sunken: Vec::new() }
    }

    fn play_a_minute_in(&mut self, path: &Path, seed: u64) -> Result<u64, Box<dyn std::error::Error>> {
        let (mut keeper, mut game, _) = Keeper::open_or_create(path, || Game::new(Scene::Playground, seed))?;
        for _ in 0..4 {
            (0..MINUTE / 4).try_for_each(|_| self.tick(&mut game))?;
            keeper.save(&mut game)?;
        }
        keeper.close();
        Ok(game.state_hash())
    }

    fn tick(&mut self, game: &mut Game) -> Result<(), String> {
        self.input.pressed = Actions::default();
        if self.one_in(20) {
            let held: Actions = Action::all().filter(|_| self.one_in(4)).collect();
            let push = DVec2::from([(); 2].map(|()| self.random.between(-1.0, 1.0).into()));
            self.input = Input { held, pressed: held - self.input.held, stick: Stick::new(push) };
        }
        if self.one_in(30) {
            let text = self.whim(game);
            let script =
                Script::parse("soak", &text.replace(';', "\n")).map_err(|error| error.to_string())?;
            // Many are refused, as they would be for a player.
            self.commands += u32::from(script.run(game, std::io::sink()).is_ok());
        }
        if game.fruit_box().is_some_and(|fruit_box| fruit_box.ending().is_some()) {
            game.apply(Command::Restart).ok();
        }
        game.step(&self.input);
        self.inspect(game).map_err(|fault| format!("at {:.2} s, {fault}", game.time()))
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.random.below(chances) == 0
    }

    fn any<T>(&mut self, things: impl IntoIterator<Item = T>) -> T {
        let mut things: Vec<T> = things.into_iter().collect();
        things.swap_remove(self.random.below(things.len() as u32) as usize)
    }

    /// Three numbers, each within `reach` of zero, with a prefix.
    fn vector(&mut self, prefix: &str, reach: f32) -> String {
        [(); 3].map(|()| format!("{prefix}{:.2}", self.random.between(-reach, reach))).join(" ")
    }

    fn whim(&mut self, game: &Game) -> String {
        let home = [RANGE, 1.0, RANGE].map(|reach| self.random.between(-reach, reach).to_string()).join(" ");
        if game.player().position().abs().max_element() > f64::from(2.0 * RANGE) {
            return format!("tp {home}");
        } else if game.toy_counts().fruits > MOST_FRUITS || game.toy_counts().soft_bodies > MOST_SOFT_BODIES {
            return "clear".to_owned();
        }
        let [here, there] = [(); 2].map(|()| self.vector("~", 5.0));
        let speed = self.any([0.0, 3.0, 3.0, 20.0, 110.0]);
        let (velocity, switch) = (self.vector("", speed), self.any(["on", "off", "off"]));
        let block = self
            .any(Block::all().chain([Block::AIR; 30]).chain(Block::all().filter(|block| block.acts())))
            .name();
        let [yaw, pitch, share] =
            [(0.0, 360.0), (-90.0, 50.0), (0.0, 1.0)].map(|(low, high)| self.random.between(low, high));
        match self.random.below(40) {
            0..=5 => format!("look {yaw} {pitch}"),
            6..=8 => format!("fruit {} {here} {velocity}", 1 + self.random.below(11)),
            9 | 10 => {
                format!("jelly {here} {velocity} stiffness={share} radius={}", self.random.between(0.3, 1.5))
            }
            11 => format!("plush {here} {velocity} spokes={}", 1.0 + 29.0 * share),
            12 | 13 => format!("select {}", self.any(Item::all()).name()),
            14 | 15 => format!("fill {here} {there} {block}"),
            16 => format!("set {here} {block}"),
            17 => format!("sphere {here} 3 {block}"),
            18 => format!("copy {here} {there}; turn; paste {there}"),
            19..=21 => self.any(["undo", "undo; undo; undo", "redo"]).to_owned(),
            22..=24 => format!(
                "{}; reach {}",
                self.any(["grab", "grab", "pin", "delete", "throw 60", "unpin all"]),
                9.0 * share
            ),
            25 => self.any(["shower", "shower pear", "merging on", "merging off", "sleeping on"]).to_owned(),
            26 => format!("become {}", self.any(["ball", "walker", "walker"])),
            27 => format!("fly {switch}; movement {}", self.any(["standard", "standard", "classic"])),
            28 => self.any(["pause on", "step 30", "slow 4"]).to_owned(),
            29..=32 => "pause off; slow 1".to_owned(),
            33 if self.one_in(4) => {
                format!("build {} {home}", self.any(["fruit-box", "fruit-box-3d", "crane"]))
            }
            33 | 34 => "use".to_owned(),
            35 => "leave".to_owned(),
            // Far enough for toys to be parked and chunks dropped, until the next whim.
            36 if self.one_in(4) => "tp 400 90 0".to_owned(),
            _ => format!("tp {home}"),
        }
    }

    fn inspect(&mut self, game: &Game) -> Result<(), String> {
        let (player, mut blocks) = (game.player(), game.world().reader());
        if !(player.position().is_finite() && player.velocity().is_finite()) {
            return Err("the player is not finite".to_owned());
        } else if game.form() == Form::Walker && blocks.overlaps(player.bounds()) {
            return Err(format!("the player is in a block at {}", player.position()));
        }
        let mut is_sunken = |point: DVec3| {
            blocks.block(BlockPos::containing(point)).is_cube()
                && Aabb::around(point, DEEP).blocks().iter().all(|cell| blocks.block(cell).is_cube())
        };
        let before = std::mem::take(&mut self.sunken);
        for toy in game.toys().chain(game.ball()) {
            let name = || format!("{} {} at {}", toy.toy().name(), toy.id().number(), toy.position());
            if !(toy.velocity().is_finite() && points(toy).all(DVec3::is_finite)) {
                return Err(format!("{} is not finite", name()));
            } else if points(toy).any(&mut is_sunken) {
                let ticks = before.iter().find(|(id, _)| *id == toy.id()).map_or(0, |&(_, ticks)| ticks);
                if ticks > GRACE {
                    return Err(format!("{} is in a block", name()));
                }
                self.sunken.push((toy.id(), ticks + 1));
            }
        }
        Ok(())
    }
}

/// A fruit's centre, or the points of a skin.
fn points(toy: ToyView<'_>) -> impl Iterator<Item = DVec3> {
    let offsets = toy.cage().map_or(&[glam::Vec3A::ZERO][..], |(points, _)| points);
    offsets.iter().map(move |offset| toy.position() + offset.as_dvec3())
}
