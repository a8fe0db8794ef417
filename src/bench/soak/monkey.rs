//! The soak's player.

use glam::DVec2;

use super::watch::{Ledger, Watch};
use crate::game::{Command, Game, Item, Machine, MachineKind, Timeline};
use crate::math::{BlockBox, Random};
use crate::player::{Action, Actions, Input, Stick};
use crate::script::{Script, ShippedBlueprint};
use crate::toys::{ReadyProp, ToyCounts, ToyView};
use crate::world::{Block, BlockShape, Channel};

/// Play keeps within this many metres of the spawn, and to so many toys of each sort, so that memory has no
/// cause to grow.
const RANGE: f32 = 24.0;
const MOST_FRUITS: usize = 500;
const MOST_SOFT_BODIES: usize = 40;
const MOST_PROPS: usize = 150;
/// A heap has at most so many fruits, or other toys.
const HEAPS: [u32; 2] = [600, 40];
/// Long lines end at one of these, so that the chunks that they edit are bounded in number.
const FAR_ENDS: [&str; 4] = ["900 0 0", "-600 60 600", "0 -200 -900", "40 500 40"];

/// A player who does anything at all, and watches for what must never be.
pub struct Monkey {
    random: Random,
    input: Input,
    /// How many commands were carried out.
    pub commands: u32,
    pub hostile_moves: u32,
    watch: Watch,
    /// All that it does goes through this. It records nothing unless it is replaced by one that does.
    pub timeline: Timeline,
}

impl Monkey {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Random::new(seed),
            input: Input::default(),
            commands: 0,
            hostile_moves: 0,
            watch: Watch::default(),
            timeline: Timeline::default(),
        }
    }

    pub fn tick(&mut self, game: &mut Game) -> Result<(), String> {
        self.play(game).map_err(|fault| format!("at {:.2} s, {fault}", game.time()))
    }

    fn play(&mut self, game: &mut Game) -> Result<(), String> {
        self.input.pressed = Actions::default();
        if self.one_in(20) {
            let held: Actions = Action::all().filter(|_| self.one_in(4)).collect();
            let push = DVec2::from([(); 2].map(|()| self.random.between(-1.0, 1.0).into()));
            self.input = Input { held, pressed: held - self.input.held, stick: Stick::new(push), look: None };
        }
        if self.one_in(30) {
            let text = self.whim(game);
            self.commands += u32::from(self.run(&text, game)?);
        } else if self.one_in(600) && !is_crowded(game) {
            self.hostile_moves += 1;
            self.hostile_move(game)?;
        }
        if game.machine().is_some_and(|machine| machine.is_over()) {
            self.timeline.apply(game, Command::Restart).ok();
        }
        self.timeline.step(game, &self.input);
        self.watch.inspect(game)
    }

    /// Says whether all of a script was carried out. Many are refused, as they would be for a player.
    fn run(&mut self, text: &str, game: &mut Game) -> Result<bool, String> {
        let script = Script::parse("soak", &text.replace(';', "\n")).map_err(|error| error.to_string())?;
        Ok(script.run_recorded(&mut self.timeline, game).is_ok())
    }

    fn one_in(&mut self, chances: u32) -> bool {
        self.random.below(chances) == 0
    }

    fn any<T>(&mut self, things: impl IntoIterator<Item = T>) -> T {
        let mut things: Vec<T> = things.into_iter().collect();
        things.swap_remove(self.random.below(things.len() as u32) as usize)
    }

    /// Writes three random numbers that are within `reach` of zero, each with a prefix.
    fn vector(&mut self, prefix: &str, reach: f32) -> String {
        [(); 3].map(|()| format!("{prefix}{:.2}", self.random.between(-reach, reach))).join(" ")
    }

    /// A third of the time it is air, and a third of the time a shape in any of its states.
    fn any_block(&mut self) -> Block {
        let kind = self.any(Block::all().chain(Block::all().filter(|block| block.acts())));
        let block = match self.random.below(3) {
            0 => Block::AIR,
            1 => kind,
            _ => kind.shaped(self.any(BlockShape::all())).unwrap_or(kind),
        };
        self.any(block.states())
    }

    fn whim(&mut self, game: &Game) -> String {
        let home = [RANGE, 1.0, RANGE].map(|reach| self.random.between(-reach, reach).to_string()).join(" ");
        if game.player().position().abs().max_element() > f64::from(2.0 * RANGE) {
            return format!("tp {home}");
        } else if is_crowded(game) {
            return "clear".to_owned();
        }
        let [here, there] = [(); 2].map(|()| self.vector("~", 5.0));
        let speed = self.any([0.0, 3.0, 3.0, 20.0, 110.0]);
        let (velocity, switch) = (self.vector("", speed), self.any(["on", "off", "off"]));
        let block = self.any_block();
        let [yaw, pitch, share] =
            [(0.0, 360.0), (-90.0, 50.0), (0.0, 1.0)].map(|(low, high)| self.random.between(low, high));
        match self.random.below(61) {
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
                format!("build {} {home}", self.any(MachineKind::all()).name())
            }
            33 | 34 => "use".to_owned(),
            35 => "leave".to_owned(),
            // This is far enough for toys to be parked and chunks dropped, until the next whim.
            36 if self.one_in(4) => "tp 400 90 0".to_owned(),
            37 => {
                let tools = [
                    format!("move {here} {there} 2 1 -3"),
                    format!("stack {here} {there} 2 east"),
                    format!("walls {here} {there} {block}"),
                    format!("replace-material {here} {there} grass ice"),
                ];
                self.any(tools.into_iter().chain(["home", "home set"].map(str::to_owned)))
            }
            58 => format!("flowing {}; fill {here} {there} water", self.any(["on", "on", "on", "off"])),
            59 => format!("set {here} {}", self.any(["spout", "spout channel=red", "drain"])),
            // This keeps the flood from growing for ever.
            60 => "replace -90 -20 -90 90 40 90 water air; replace -90 -20 -90 90 40 90 spout air".to_owned(),
            50.. => self.whim_with_joints(game, [&here, &there]),
            46.. => self.whim_with_switches([&here, &there]),
            40.. => self.whim_with_props(game, [&here, &there], &velocity),
            _ => format!("tp {home}"),
        }
    }

    fn whim_with_props(&mut self, game: &Game, [here, there]: [&str; 2], velocity: &str) -> String {
        let id = self.any(game.toys().map(|toy| toy.id().number()).chain([1]));
        let squish = self.random.between(-1.0, 1.0).max(0.0);
        match self.random.below(15) {
            0..=2 => format!("loosen {here} {there} squish={squish}"),
            3 => format!(
                "copy {here} {there}; prop {there} {velocity} scale={} squish={squish}",
                self.random.between(0.03, 1.0)
            ),
            4 | 5 => format!("prop {here} {velocity} model={}", self.any(ReadyProp::NAMES)),
            6 => format!("settle {id}"),
            7 | 8 => format!("push {id} {velocity} {}", self.vector("", 30.0)),
            9 => format!("blast {here} {}", self.random.between(1.0, 5.0)),
            10 => format!("breaking {}; collapse {}", self.any(["on", "on", "off"]), self.any(["on", "off"])),
            11 | 12 => format!("tune {id} squish={squish}"),
            13 => format!("cut {id} {here} {}", self.vector("", 1.0)),
            _ => "twist 45 45".to_owned(),
        }
    }

    fn whim_with_joints(&mut self, game: &Game, [here, there]: [&str; 2]) -> String {
        let is_near =
            |toy: &ToyView| toy.position().distance(game.player().position()) < f64::from(2.0 * RANGE);
        let toys: Vec<ToyView> = game.toys().filter(is_near).collect();
        let [(a, from), (b, to)] =
            [here, there].map(|place| match self.any(toys.iter().map(Some).chain([None; 2])) {
                Some(toy) => {
                    let spot = toy
                        .position()
                        .to_array()
                        .map(|at| (at + f64::from(self.random.between(-0.7, 0.7))).to_string());
                    (toy.id().number().to_string(), spot.join(" "))
                }
                None => ("world".to_owned(), place.to_owned()),
            });
        let joint = self.any(game.joints().map(|joint| joint.id().number()).chain([1]));
        let (amount, channel) = (self.random.between(0.0, 9.0), self.any(["none", "none", "red"]));
        let id = if a == "world" { "1" } else { &a };
        match self.random.below(12) {
            0..=4 if a == b => format!("attach seat {id} {from}; sit"),
            0 | 1 => format!("join {} {a} {b} {from} {to} length={amount}", self.any(["rope", "spring"])),
            2 | 3 => format!("join {} {a} {b} {from}", self.any(["ball", "weld", "hinge", "slider"])),
            4 => format!(
                "join {} {a} {b} {from} axis=x speed={amount} channel={channel}",
                self.any(["hinge", "slider"])
            ),
            5 => format!("attach {} {id} {from}", self.any(["balloon", "wheel", "seat"])),
            6 => format!("attach thruster {id} {from} 1 {amount} -3 channel={channel}"),
            7 => format!("unjoin {joint}"),
            8 => {
                format!("tune-joint {joint} {}={amount}", self.any(["length", "speed", "force", "stiffness"]))
            }
            9 => format!("blueprint {} {there}; sit", self.any(ShippedBlueprint::ALL).name),
            _ => "sit".to_owned(),
        }
    }

    /// It keeps to two channels, so that switches and their followers often meet.
    fn whim_with_switches(&mut self, [here, there]: [&str; 2]) -> String {
        let channel = self.any([Channel::Red, Channel::Blue]).name();
        let followers =
            ["lamp", "conveyor", "fan", "planks shape=door", "iron shape=trapdoor", "planks shape=gate"];
        let (switch, follower) = (self.any(["lever", "button", "plate"]), self.any(followers));
        match self.random.below(6) {
            0 => format!("channel {channel} {}", self.any(["on", "off", "off"])),
            1 => format!("fill ~-3 ~ ~-3 ~3 ~ ~3 plate channel={channel}"),
            2 => format!("set ~ ~ ~ {switch} channel={channel}; look 0 -90; tap place"),
            3 => format!("set {here} dispenser channel={channel}; select {switch} channel={channel}"),
            4 => format!("fill {here} {there} {follower} channel={channel}"),
            _ => format!(
                "fill ~-1 ~ ~2 ~1 ~ ~4 {follower} channel={channel}; fill ~-1 ~1 ~2 ~1 ~1 ~4 {switch} channel={channel}; \
                 loosen ~-1 ~ ~2 ~1 ~1 ~4 squish={}",
                self.any([0.0, 0.5])
            ),
        }
    }

    /// Does one of the things that a player tries to see whether the game breaks.
    fn hostile_move(&mut self, game: &mut Game) -> Result<(), String> {
        if game.player().position().abs().max_element() > f64::from(2.0 * RANGE) {
            self.run("tp 0 9 0", game)?;
        }
        let text = match self.random.below(7) {
            0 => self.showers_in_a_closed_room(),
            1 => self.heap(),
            // All that is done in the pause meets in one tick.
            2 => format!("pause on; {}; shower; step 2", self.heap()),
            3 => format!(
                "line {} {} {}",
                self.vector("~", 5.0),
                self.any(FAR_ENDS),
                self.any(["gold", "air", "ramp"])
            ),
            4 => self.doors_slamming(),
            _ => return self.undo_across_machines(game),
        };
        self.run(&text, game).map(drop)
    }

    fn showers_in_a_closed_room(&mut self) -> String {
        let [x, y, z] = [(); 3].map(|()| 1 + self.random.below(4));
        let toy = self.any(["", "watermelon", "jelly", "jelly preset=trampoline", "plush", "die", "frog"]);
        format!("hollow ~-{x} ~-1 ~-{z} ~{x} ~{} ~{z} stone; shower {toy}; shower {toy}", y + 1)
    }

    /// Opens and closes a thicket of doors, trapdoors or gates on the player and on toys.
    fn doors_slamming(&mut self) -> String {
        let shape = self.any(BlockShape::all().filter(|shape| shape.opens()));
        let door = self.any(Block::PLANKS.shaped(shape).into_iter().flat_map(Block::states));
        let [open, closed] = [(true, "on"), (false, "off")].map(|(is_open, switch)| {
            let fill = format!("fill ~-2 ~ ~-2 ~2 ~1 ~2 {}", door.with_open(is_open));
            door.channel()
                .map_or(fill.clone(), |channel| format!("{fill}; channel {} {switch}", channel.name()))
        });
        let toy = self.any(["fruit 2", "fruit 8", "jelly", "plush"]);
        format!("{open}; {toy} {}; {closed}; {open}; {closed}", self.vector("~", 2.0))
    }

    /// Spawns many toys on one spot.
    fn heap(&mut self) -> String {
        let (toy, most) = self.any([
            ("fruit 1", HEAPS[0]),
            ("fruit 6", HEAPS[0]),
            ("jelly", HEAPS[1]),
            ("plush", HEAPS[1]),
            ("prop", HEAPS[1]),
        ]);
        let model =
            if toy == "prop" { format!("model={}", self.any(&ReadyProp::NAMES[1..])) } else { String::new() };
        format!("{toy} {} {model};", self.vector("~", 5.0)).repeat(2 + self.random.below(most - 1) as usize)
    }

    /// Wrecks or empties a machine and undoes that, twice over. Each undo must leave all as it was.
    fn undo_across_machines(&mut self, game: &mut Game) -> Result<(), String> {
        let machines: Vec<BlockBox> = game.machines().map(Machine::blocks).collect();
        if machines.is_empty() {
            let kind = self.any(MachineKind::all()).name();
            return self.run(&format!("build {kind} ~4 ~2 ~4"), game).map(drop);
        }
        let machine = self.any(machines);
        let [low, high] = [machine.min(), machine.max()]
            .map(|corner| corner.0.to_array().map(|at| at.to_string()).join(" "));
        let wreck = self.any([
            "clear".to_owned(),
            format!("fill {low} {high} air"),
            format!("line {low} {high} hay"),
        ]);
        let (before, channels) = (Ledger::of(game), game.channels());
        for step in [&wreck, "redo"] {
            self.run(step, game)?;
            if Ledger::of(game) == before {
                break;
            }
            self.run("undo", game)?;
            // No undo presses a button or a plate again, and a prop whose door then swings has another centre of mass.
            if game.channels() != channels {
                break;
            } else if Ledger::of(game) != before {
                return Err(format!(
                    "undoing `{wreck}` leaves {:?} where there was {before:?}",
                    Ledger::of(game)
                ));
            }
        }
        Ok(())
    }
}

fn is_crowded(game: &Game) -> bool {
    let ToyCounts { fruits, soft_bodies, props } = game.toy_counts();
    fruits > MOST_FRUITS || soft_bodies > MOST_SOFT_BODIES || props > MOST_PROPS
}
