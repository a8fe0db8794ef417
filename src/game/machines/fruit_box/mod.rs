//! The fruit box: drop fruits, merge them, and keep the pile under the line.

mod layout;
mod rules;

use std::collections::BTreeMap;

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub(in crate::game) use layout::BOX_LIMIT;
pub use layout::{BoxKind, BoxLayout};

use super::{Machine, MachineKind};
use crate::game::Game;
use crate::math::{Random, squared, ticks};
use crate::toys::{Tier, ToyId, ToyView};

/// The dropper draws evenly from this many of the smallest tiers.
const DROPPED_TIERS: u32 = 5;
/// A fruit may stay over the line for this many ticks.
const PATIENCE: u32 = ticks(1.0);

/// Why a game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Ending {
    /// A fruit stayed over the line.
    OverTheLine,
    /// A fruit left the box.
    Spilled,
    /// One of the box's blocks was changed.
    Broken,
}

/// A fruit box, and the game in it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FruitBox {
    layout: BoxLayout,
    random: Random,
    held: Tier,
    next: Tier,
    /// The point of the floor that the dropper is sent to.
    aim: DVec2,
    /// The ticks until the held fruit appears.
    reload: u32,
    score: u64,
    ending: Option<Ending>,
    /// Each fruit in play, and for how many ticks it has been over the line.
    fruits: BTreeMap<ToyId, u32>,
    /// It is saved apart, so that it stays out of the state's hash.
    #[serde(skip)]
    is_rewound: bool,
}

impl FruitBox {
    fn new(layout: BoxLayout, mut random: Random) -> Self {
        let [held, next] = [(); 2].map(|()| draw_tier(&mut random));
        Self {
            layout,
            random,
            held,
            next,
            aim: layout.size().xz() / 2.0,
            reload: 0,
            score: 0,
            ending: None,
            fruits: BTreeMap::new(),
            is_rewound: false,
        }
    }

    /// Where it stands.
    pub fn layout(&self) -> &BoxLayout {
        &self.layout
    }

    /// The fruit that the next drop lets go.
    pub fn held(&self) -> Tier {
        self.held
    }

    /// The fruit after that.
    pub fn next(&self) -> Tier {
        self.next
    }

    /// Whether a drop would let a fruit go now.
    pub fn is_ready(&self) -> bool {
        self.reload == 0 && self.ending.is_none()
    }

    /// The points from this game's merges.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// Why the game is over, if it is.
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Whether this game has been rewound, and so sets no new best score.
    pub fn has_been_rewound(&self) -> bool {
        self.is_rewound
    }

    /// Whether this game can no longer set a best score, so that a restart by a stray key would cost nothing.
    pub(crate) fn has_nothing_to_lose(&self) -> bool {
        self.ending.is_some() || self.is_rewound
    }

    /// How near the game is to ending at the line: 0 when no fruit is over it, and 1 at the end.
    pub fn danger(&self) -> f32 {
        self.fruits.values().max().map_or(0.0, |&ticks| ticks.min(PATIENCE) as f32 / PATIENCE as f32)
    }

    /// The centre of the held fruit, in the box's own coordinates.
    pub fn dropper(&self) -> DVec3 {
        self.layout.dropper(self.aim, self.held.radius().into())
    }

    /// Where the held fruit's centre would be at its first touch, and the centre of the fruit that it would
    /// touch, in the box's own coordinates.
    pub(crate) fn landing<'g>(&self, toys: impl Iterator<Item = ToyView<'g>>) -> (DVec3, Option<DVec3>) {
        let (from, radius) = (self.dropper(), f64::from(self.held.radius()));
        let touches = toys.filter_map(|toy| {
            let centre = self.layout.to_local(toy.position());
            let reach = radius + f64::from(toy.radius());
            let rise_squared = squared(reach) - centre.xz().distance_squared(from.xz());
            let is_in_the_way = rise_squared > 0.0 && (0.0..from.y).contains(&centre.y);
            is_in_the_way.then(|| (centre.y + rise_squared.sqrt(), Some(centre)))
        });
        let floor = (radius, None);
        let (height, under) = touches.chain([floor]).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or(floor);
        (from.with_y(height.min(from.y)), under)
    }
}

/// Draws the tier of a fruit for the dropper.
fn draw_tier(random: &mut Random) -> Tier {
    Tier::all().nth(random.below(DROPPED_TIERS) as usize).unwrap_or(Tier::CHERRY)
}

impl Game {
    /// Every fruit box in the world.
    pub fn fruit_boxes(&self) -> impl Iterator<Item = &FruitBox> {
        self.machines().filter_map(as_fruit_box)
    }

    /// The fruit box that the player is using. While there is one, their controls steer its dropper.
    pub fn fruit_box(&self) -> Option<&FruitBox> {
        self.machine().and_then(as_fruit_box)
    }

    /// The highest score so far in any box of a kind. A game that has been rewound sets no new one.
    pub fn best_score(&self, kind: BoxKind) -> u64 {
        self.sandbox.machines.best_score(MachineKind::FruitBox(kind))
    }
}

fn as_fruit_box(machine: &Machine) -> Option<&FruitBox> {
    if let Machine::FruitBox(fruit_box) = machine { Some(fruit_box) } else { None }
}
