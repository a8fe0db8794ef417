//! The reports of `show`. Each is one line of JSON.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3, Quat, Vec3};
use serde::Serialize;

use crate::game::{Day, Game};
use crate::math::{BlockBox, BlockPos};
use crate::physics::JointId;
use crate::task::{Stopped, Task};
use crate::toys::{JointView, Setting, Tier, Toy, ToyId, ToyView};
use crate::world::{BlockShape, Channel, Light, Survey, WaterSurvey, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Query {
    Player,
    Floor(DVec3),
    Block(BlockPos),
    Light(BlockPos),
    Day,
    Channels,
    Home,
    Toys,
    Joints,
    Score,
    Crane,
    Race,
    Hash,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Report {
    Player {
        time: f64,
        position: DVec3,
        velocity: DVec3,
        on_ground: bool,
        flying: bool,
        swimming: bool,
        yaw: f64,
        pitch: f64,
        holding: &'static str,
        form: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        carrying: Option<ToyId>,
        #[serde(skip_serializing_if = "Option::is_none")]
        seat: Option<JointId>,
    },
    Floor {
        floor: Option<f64>,
    },
    Block {
        block: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        colour: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        shape: Option<&'static str>,
        #[serde(flatten)]
        choices: BTreeMap<&'static str, &'static str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        active: Option<bool>,
    },
    Light(Light),
    Day(Day),
    Channels {
        on: Vec<Channel>,
    },
    Home {
        home: DVec3,
    },
    Region {
        count: u64,
        min: Option<IVec3>,
        max: Option<IVec3>,
    },
    Water {
        volume: f64,
        moving: u64,
        flowing: bool,
    },
    Toys {
        toys: Vec<ToyReport>,
        paused: bool,
        slow: u8,
    },
    Joints {
        joints: Vec<JointReport>,
    },
    Score {
        score: u64,
        over: bool,
        next: Option<Tier>,
        #[serde(flatten)]
        in_box: Option<FruitBoxReport>,
    },
    Crane {
        crane: Option<CraneReport>,
    },
    Race {
        running: Option<f64>,
        last: Option<f64>,
        best: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        checkpoints: Option<usize>,
    },
    Hash {
        hash: String,
    },
}

#[derive(Serialize)]
struct CraneReport {
    phase: &'static str,
    claw: DVec3,
    tries: u32,
    prizes: u32,
    stock: usize,
}

#[derive(Serialize)]
struct FruitBoxReport {
    held: Tier,
    best: u64,
}

#[derive(Serialize)]
struct JointReport {
    id: JointId,
    kind: &'static str,
    a: Option<ToyId>,
    b: Option<ToyId>,
    error: f64,
    points: [DVec3; 2],
    #[serde(flatten)]
    settings: BTreeMap<&'static str, f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    channel: Option<Channel>,
}

#[derive(Serialize)]
struct ToyReport {
    id: ToyId,
    kind: &'static str,
    position: DVec3,
    velocity: Vec3,
    asleep: bool,
    pinned: bool,
    #[serde(flatten)]
    details: Option<ToyDetails>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ToyDetails {
    Fruit {
        tier: u8,
        radius: f32,
        spin: Option<Vec3>,
    },
    Shell {
        volume: f32,
        min: DVec3,
        max: DVec3,
        settings: BTreeMap<&'static str, SettingValue>,
    },
    Prop {
        blocks: usize,
        mass: f32,
        scale: f32,
        squish: f32,
        rotation: Quat,
        spin: Option<Vec3>,
        min: DVec3,
        max: DVec3,
        volume: f32,
        model: Option<&'static str>,
        debris: bool,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
enum SettingValue {
    Amount(f32),
    Choice(&'static str),
}

impl Query {
    pub fn answer(self, game: &Game) -> String {
        let (player, world) = (game.player(), game.world());
        let report = match self {
            // Adding zero turns −0 into 0.
            Self::Player => Report::Player {
                time: game.time(),
                position: player.position() + 0.0,
                velocity: player.velocity() + 0.0,
                on_ground: player.on_ground(),
                flying: player.is_flying(),
                swimming: player.is_swimming(),
                yaw: player.look().yaw,
                pitch: player.look().pitch,
                holding: game.hotbar().held().name(),
                form: game.form().name(),
                carrying: game.grip().map(|grip| grip.toy),
                seat: game.seat().map(|seat| seat.id()),
            },
            Self::Floor(point) => Report::Floor { floor: world.floor_height(point) },
            Self::Block(pos) => {
                let block = world.block(pos);
                let choices = block.choices().map(|(property, choice)| (property.name, choice));
                Report::Block {
                    block: block.name(),
                    colour: block.tint().map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}")),
                    shape: (block.shape() != BlockShape::Cube).then(|| block.shape().name()),
                    choices: choices.filter(|&choice| choice != ("channel", "none")).collect(),
                    active: block.channel().map(|_| block.is_active() || block.is_thrown()),
                }
            }
            Self::Light(pos) => Report::Light(world.light(pos)),
            Self::Day => Report::Day(game.day()),
            Self::Channels => Report::Channels { on: game.channels().iter().collect() },
            Self::Home => Report::Home { home: game.home() },
            Self::Toys => {
                let mut toys: Vec<ToyReport> = game.toys().map(|toy| ToyReport::of(toy, game)).collect();
                toys.sort_unstable_by_key(|toy| toy.id);
                Report::Toys { toys, paused: game.toy_clock().paused, slow: game.toy_clock().slowdown }
            }
            Self::Joints => Report::Joints { joints: game.joints().map(JointReport::of).collect() },
            Self::Score => match game.fruit_box() {
                None => Report::Score {
                    score: game.machine().map_or(game.score(), |machine| machine.score()),
                    over: false,
                    next: None,
                    in_box: None,
                },
                Some(fruit_box) => Report::Score {
                    score: fruit_box.score(),
                    over: fruit_box.ending().is_some(),
                    next: Some(fruit_box.next()),
                    in_box: Some(FruitBoxReport {
                        held: fruit_box.held(),
                        best: game.best_score(fruit_box.layout().kind()),
                    }),
                },
            },
            Self::Crane => Report::Crane {
                crane: game.crane().map(|crane| CraneReport {
                    phase: crane.phase().name(),
                    claw: crane.claw(),
                    tries: crane.tries(),
                    prizes: crane.prizes(),
                    stock: crane.stock(),
                }),
            },
            Self::Race => Report::Race {
                running: game.race().running(),
                last: game.race().last(),
                best: game.race().best(),
                checkpoints: game.course().map(|_| game.race().checkpoints()),
            },
            Self::Hash => Report::Hash { hash: format!("{:016x}", game.state_hash()) },
        };
        report.line()
    }
}

/// What a report about a box counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Surveyed {
    Blocks,
    Water,
}

impl Surveyed {
    pub(super) fn report(self, world: &World, region: BlockBox, task: &Task) -> Result<String, Stopped> {
        let report = match self {
            Self::Blocks => {
                let Survey { count, extent } = world.survey_as(task, region)?;
                let corner = |of: fn(BlockBox) -> BlockPos| extent.map(|extent| of(extent).0);
                Report::Region { count, min: corner(BlockBox::min), max: corner(BlockBox::max) }
            }
            Self::Water => {
                let WaterSurvey { volume, moving } = world.survey_water_as(task, region)?;
                Report::Water { volume, moving, flowing: world.is_flowing() }
            }
        };
        Ok(report.line())
    }
}

impl Report {
    fn line(&self) -> String {
        serde_json::to_string(self).expect("a report is plain data")
    }
}

impl SettingValue {
    /// Pairs a setting's name with its value, which is a word if the setting has choices.
    fn named((setting, value): (&Setting, f32)) -> (&'static str, Self) {
        let choice = setting.choices.get(value as usize);
        (setting.name, choice.map_or(Self::Amount(value), |name| Self::Choice(name)))
    }
}

impl JointReport {
    fn of(view: JointView) -> Self {
        let ([a, b], settings) = (view.toys(), view.settings());
        Self {
            id: view.id(),
            kind: view.kind().name(),
            a,
            b,
            error: view.error(),
            points: view.points(),
            settings: settings.given().map(|(setting, value)| (setting.name(), value)).collect(),
            channel: settings.channel(),
        }
    }
}

impl ToyReport {
    fn of(view: ToyView, game: &Game) -> Self {
        let details = match view.toy() {
            Toy::Fruit(tier) => {
                Some(ToyDetails::Fruit { tier: tier.number(), radius: view.radius(), spin: view.spin() })
            }
            Toy::Prop(prop) => view.prop().map(|it| ToyDetails::Prop {
                blocks: it.blocks,
                mass: it.mass,
                scale: it.scale,
                squish: it.squish,
                rotation: it.rotation,
                spin: view.spin(),
                min: it.bounds.min,
                max: it.bounds.max,
                volume: it.volume,
                model: prop.ready().map(|_| prop.name()),
                debris: it.is_debris,
            }),
            _ => view.skin().map(|skin| ToyDetails::Shell {
                volume: skin.volume,
                min: skin.bounds.min,
                max: skin.bounds.max,
                settings: view.toy().settings().map(SettingValue::named).collect(),
            }),
        };
        Self {
            id: view.id(),
            kind: view.toy().kind(),
            position: view.position(),
            velocity: view.velocity(),
            asleep: view.is_asleep(),
            pinned: game.is_pinned(view.id()),
            details,
        }
    }
}
