//! Works out what there is to hear of flowing water. Whatever runs babbles, and whatever falls roars.

use glam::{DVec3, IVec3};
use rustc_hash::FxHashSet;

use super::hums::{Hum, HumCue};
use super::mixer::EARSHOT;
use crate::game::{Event, Game};
use crate::math::{BlockBox, BlockPos};
use crate::world::World;

/// Water is heard by patches, which are cubes of this many blocks.
const PATCH: i32 = 8;
/// It is listened to this often, s, and only in this many of the nearest patches where it has moved.
const PERIOD: f64 = 0.2;
const MOST_PATCHES: usize = 64;
/// Water that runs more slowly than this is silent, m/s.
const QUIET_SPEED: f32 = 0.25;
/// A patch is half as loud as it can be with this much running in it, as the sum of each cell's depth times its speed
/// squared, or with this many blocks of water in the air.
const HALF_RUSH: f32 = 60.0;
const HALF_FALL: f32 = 2.0;

#[derive(Default)]
pub struct WaterSounds {
    /// The patches in earshot in which water has moved since it was last listened to.
    stirred: FxHashSet<IVec3>,
    listened: f64,
    pub hums: Vec<HumCue>,
}

impl WaterSounds {
    pub fn listen(&mut self, game: &Game, events: &[Event]) {
        let distance = |patch: IVec3| blocks_of(patch).bounds().centre().distance(game.player().eye());
        let moved = events.iter().filter_map(|event| match event {
            Event::WaterMoved(region) => Some(region.min().0.div_euclid(IVec3::splat(PATCH))),
            _ => None,
        });
        self.stirred.extend(moved.filter(|&patch| distance(patch) < EARSHOT.into()));
        if (game.time() - self.listened).abs() < PERIOD {
            return;
        }
        let mut patches: Vec<IVec3> = self.stirred.drain().collect();
        patches.sort_by_cached_key(|&patch| (distance(patch) as u32, patch.to_array()));
        let nearest = patches.into_iter().take(MOST_PATCHES);
        self.hums = nearest.flat_map(|patch| hums_in(game.world(), blocks_of(patch))).collect();
        self.listened = game.time();
    }
}

fn blocks_of(patch: IVec3) -> BlockBox {
    BlockBox::new(BlockPos(patch * PATCH), BlockPos(patch * PATCH + (PATCH - 1)))
}

/// How much water makes a sound, and the sum of its places weighted by that.
#[derive(Default)]
struct Commotion {
    amount: f32,
    moment: DVec3,
}

impl Commotion {
    fn add(&mut self, pos: BlockPos, amount: f32) {
        self.amount += amount;
        self.moment += pos.bounds().centre() * f64::from(amount);
    }

    /// More water is louder, up to a limit, and deeper.
    fn cue(&self, hum: Hum, half_amount: f32, loudest: f32) -> Option<HumCue> {
        let size = 1.0 / (1.0 + (half_amount / self.amount).sqrt());
        let place = || self.moment / f64::from(self.amount);
        (self.amount > 0.0).then(|| HumCue {
            hum,
            place: place(),
            loudness: loudest * size,
            pitch: 1.2 - 0.45 * size,
        })
    }
}

fn hums_in(world: &World, patch: BlockBox) -> impl Iterator<Item = HumCue> + use<> {
    let (mut running, mut falling) = (Commotion::default(), Commotion::default());
    world.for_each_water_sample(patch, |pos, water| match water.is_falling {
        true => falling.add(pos, water.depth),
        false => running.add(pos, water.depth * (water.current.length() - QUIET_SPEED).max(0.0).powi(2)),
    });
    [running.cue(Hum::Stream, HALF_RUSH, 0.55), falling.cue(Hum::Waterfall, HALF_FALL, 0.8)]
        .into_iter()
        .flatten()
}
