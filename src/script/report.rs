//! The `show` reports: one line of JSON each.

use std::collections::BTreeMap;

use glam::{DVec3, IVec3, Vec3};
use serde::Serialize;

use crate::game::{Day, Game};
use crate::math::{BlockBox, BlockPos};
use crate::toys::{Tier, Toy, ToyId, ToyView};
use crate::world::{Block, Light};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Query {
    Player,
    Floor(DVec3),
    Block(BlockPos),
    Light(BlockPos),
    Day,
    Region(BlockBox),
    Toys,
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
    },
    Floor {
        floor: Option<f64>,
    },
    Block {
        block: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        colour: Option<String>,
        #[serde(flatten)]
        choices: BTreeMap<&'static str, &'static str>,
    },
    Light(Light),
    Day(Day),
    Region {
        count: u64,
        min: Option<IVec3>,
        max: Option<IVec3>,
    },
    Toys {
        toys: Vec<ToyReport>,
        paused: bool,
        slow: u8,
    },
    Score {
        score: u64,
        over: bool,
        next: Option<Tier>,
        #[serde(flatten)]
        in_box: Option<InBox>,
    },
    Crane {
        crane: Option<CraneReport>,
    },
    Race {
        running: Option<f64>,
        last: Option<f64>,
        best: Option<f64>,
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
struct InBox {
    held: Tier,
    best: u64,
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
    details: Option<Details>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Details {
    Fruit { tier: u8, radius: f32, spin: Option<Vec3> },
    Soft { volume: f32, min: DVec3, max: DVec3, settings: BTreeMap<&'static str, SettingValue> },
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
            },
            Self::Floor(point) => Report::Floor { floor: world.floor_height(point) },
            Self::Block(pos) => {
                let (block, [red, green, blue]) = (world.block(pos), world.block(pos).colour());
                Report::Block {
                    block: block.name(),
                    colour: (block.kind() == Block::PAINT)
                        .then(|| format!("#{red:02x}{green:02x}{blue:02x}")),
                    choices: block.choices().map(|(property, choice)| (property.name, choice)).collect(),
                }
            }
            Self::Light(pos) => Report::Light(world.light(pos)),
            Self::Day => Report::Day(game.day()),
            Self::Region(region) => {
                let survey = world.survey(region);
                let corner = |of: fn(BlockBox) -> BlockPos| survey.extent.map(|extent| of(extent).0);
                Report::Region { count: survey.count, min: corner(BlockBox::min), max: corner(BlockBox::max) }
            }
            Self::Toys => {
                let mut toys: Vec<ToyReport> = game.toys().map(|toy| ToyReport::of(toy, game)).collect();
                toys.sort_unstable_by_key(|toy| toy.id);
                Report::Toys { toys, paused: game.toy_clock().paused, slow: game.toy_clock().slowdown }
            }
            Self::Score => match game.fruit_box() {
                None => Report::Score {
                    score: game.crane().map_or(game.score(), |crane| crane.prizes().into()),
                    over: false,
                    next: None,
                    in_box: None,
                },
                Some(fruit_box) => Report::Score {
                    score: fruit_box.score(),
                    over: fruit_box.ending().is_some(),
                    next: Some(fruit_box.next()),
                    in_box: Some(InBox {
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
            },
            Self::Hash => Report::Hash { hash: format!("{:016x}", game.state_hash()) },
        };
        serde_json::to_string(&report).expect("a report is plain data")
    }
}

impl ToyReport {
    fn of(view: ToyView, game: &Game) -> Self {
        let details = match view.toy() {
            Toy::Fruit(tier) => {
                Some(Details::Fruit { tier: tier.number(), radius: view.radius(), spin: view.spin() })
            }
            _ => view.skin().map(|skin| Details::Soft {
                volume: skin.volume,
                min: skin.bounds.min,
                max: skin.bounds.max,
                settings: view
                    .toy()
                    .settings()
                    .map(|(setting, value)| {
                        (
                            setting.name,
                            setting
                                .choices
                                .get(value as usize)
                                .map_or(SettingValue::Amount(value), |name| SettingValue::Choice(name)),
                        )
                    })
                    .collect(),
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
