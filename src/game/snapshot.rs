//! A game at one moment, apart from the game itself: what is hashed, saved and opened again.

use glam::DVec3;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::ball::Spring;
use super::crane::Cranes;
use super::dispensers::Dispensers;
use super::fruit_box::FruitBoxes;
use super::hands::Repeater;
use super::{Day, Game, Grip, Hotbar, Race, ToyClock};
use crate::player::{Actions, Input, Player};
use crate::toys::Toys;
use crate::world::World;

/// Taking one copies no blocks.
pub(crate) struct Snapshot {
    pub world: World,
    pub progress: Progress,
    pub toys: Toys,
}

/// All that is neither a block nor a toy. World files hold it by these names.
#[derive(Serialize, Deserialize)]
pub(crate) struct Progress {
    ticks: u64,
    spawn: DVec3,
    pub player: Player,
    hotbar: Hotbar,
    #[serde(rename = "machines")]
    fruit_boxes: FruitBoxes,
    score: u64,
    #[serde(default)]
    day: Day,
    #[serde(default)]
    play: Play,
    held: Actions,
    tapped: Actions,
    held_before: Actions,
    double_tap: u32,
    placing: Repeater,
    removing: Repeater,
}

/// What the player is doing with the toys, and the machines that do things to them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Play {
    pub clock: ToyClock,
    pub grip: Option<Grip>,
    pub spring: Spring,
    pub race: Race,
    pub dispensers: Dispensers,
    pub cranes: Cranes,
}

impl Game {
    /// A digest of all that decides what happens next, but for the undo history and the clipboard.
    pub fn state_hash(&self) -> u64 {
        let state = (self.progress(), &self.world, &self.toys);
        xxh3_64(&rmp_serde::to_vec(&state).expect("the state is plain data"))
    }

    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot { world: self.world.clone(), progress: self.progress(), toys: self.toys.clone() }
    }

    pub(crate) fn resume(Snapshot { world, progress, toys }: Snapshot) -> Self {
        let Progress {
            ticks,
            spawn,
            player,
            hotbar,
            fruit_boxes,
            score,
            day,
            play,
            held,
            tapped,
            held_before,
            double_tap,
            placing,
            removing,
        } = progress;
        Self {
            ticks,
            world,
            spawn,
            player,
            hotbar,
            toys,
            fruit_boxes,
            score,
            day,
            play,
            scripted: Input { held, pressed: tapped, ..Input::default() },
            scripted_before: held_before,
            double_tap,
            placing,
            removing,
            history: Default::default(),
            clipboard: None,
            events: Vec::new(),
        }
    }

    /// For a save to tell the world what it has kept.
    pub(crate) fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    fn progress(&self) -> Progress {
        Progress {
            ticks: self.ticks,
            spawn: self.spawn,
            player: self.player.clone(),
            hotbar: self.hotbar.clone(),
            fruit_boxes: self.fruit_boxes.clone(),
            score: self.score,
            day: self.day,
            play: self.play.clone(),
            held: self.scripted.held,
            tapped: self.scripted.pressed,
            held_before: self.scripted_before,
            double_tap: self.double_tap,
            placing: self.placing,
            removing: self.removing,
        }
    }
}
