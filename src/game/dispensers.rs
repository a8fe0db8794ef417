//! Blocks that drop toys.

use std::collections::BTreeSet;

use glam::{DVec3, IVec3, Quat, Vec3A, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::machines::LIVE_DISTANCE;
use super::{Event, Game};
use crate::math::{Aabb, BlockPos, ChunkPos, Random, scramble, ticks};
use crate::toys::Toy;
use crate::world::{Block, World};

/// Every dispenser's period is a multiple of this many ticks.
const BEAT: u64 = ticks(0.25) as u64;
/// On one beat no more than this many try, and on the next others may.
const MOST_AT_ONCE: usize = 64;
/// One holds off while there are so many fruits, or soft bodies, within this distance, m.
const CROWD: [usize; 2] = [300, 40];
const CROWD_DISTANCE: f64 = 32.0;
/// A toy starts this far off centre at most, so that it does not balance on the last, m.
const SCATTER: f32 = 0.03;

/// The chunks that have any.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Dispensers(BTreeSet<[i32; 3]>);

impl Dispensers {
    pub fn note_edit(&mut self, world: &World, pos: ChunkPos) {
        if world.chunk(pos).find(Block::DISPENSER).next().is_some() {
            self.0.insert(pos.0.into());
        } else {
            self.0.remove(&pos.0.to_array());
        }
    }
}

impl Game {
    pub(super) fn dispense(&mut self) {
        let now = self.play.clock.ticks;
        if !now.is_multiple_of(BEAT) {
            return;
        }
        let is_live = |pos: &ChunkPos| {
            pos.blocks().bounds().centre().xz().distance(self.player.position().xz()) < LIVE_DISTANCE
        };
        let (mut due, mut blocks) = (Vec::new(), self.world.reader());
        for pos in self.play.dispensers.0.iter().map(|&pos| ChunkPos(pos.into())).filter(is_live) {
            let chunk = self.world.chunk(pos);
            let open = chunk.find(Block::DISPENSER).map(|(local, block)| (pos.origin().offset(local), block));
            let open = open.filter(|(at, _)| !blocks.block(at.offset(IVec3::NEG_Y)).is_cube());
            due.extend(open.filter_map(|(at, block)| Some((at, toy_due(block, now)?))));
        }
        if due.len() > MOST_AT_ONCE {
            let first = scramble(now) as usize % due.len();
            due.rotate_left(first);
        }
        due.into_iter().take(MOST_AT_ONCE).for_each(|(at, toy)| self.drop_from(at, toy));
    }

    /// Whether blocks leave a dispenser no room for its toy.
    pub(crate) fn is_dispenser_blocked(&self, pos: BlockPos) -> bool {
        toy_of(self.world.block(pos)).is_some_and(|toy| self.world.reader().overlaps(outlet(pos, toy)))
    }

    /// It passes its turn if anything is in the way.
    fn drop_from(&mut self, dispenser: BlockPos, toy: Toy) {
        let seed = self.play.clock.ticks ^ scramble(self.world.origins().1);
        let (mut random, space) = (Random::at(seed, dispenser.0.x, dispenser.0.z), outlet(dispenser, toy));
        let [x, z] = [(); 2].map(|()| f64::from(random.between(-SCATTER, SCATTER)));
        let (at, is_fruit) =
            (space.centre() + DVec3::new(x, 0.0, z), |toy: Toy| matches!(toy, Toy::Fruit(_)));
        let alike = self.toys().filter(|other| {
            is_fruit(other.toy()) == is_fruit(toy) && other.position().distance(at) < CROWD_DISTANCE
        });
        let is_crowded = alike.count() >= CROWD[usize::from(!is_fruit(toy))];
        if !(is_crowded
            || self.toys.physics.overlaps(space)
            || self.player.bounds().overlaps(space)
            || self.world.reader().overlaps(space))
        {
            self.events.extend(
                self.toys.spawn(toy, at, Vec3A::ZERO, Quat::IDENTITY, &self.world).map(Event::Spawned),
            );
        }
    }
}

/// What must be clear under a dispenser.
fn outlet(dispenser: BlockPos, toy: Toy) -> Aabb {
    let radius = f64::from(toy.radius());
    Aabb::around(dispenser.bounds().centre() - DVec3::Y * (0.5 + radius), 0.7 * radius)
}

fn toy_of(dispenser: Block) -> Option<Toy> {
    Toy::all().find(|toy| Some(toy.name()) == dispenser.choice("toy"))
}

fn toy_due(dispenser: Block, now: u64) -> Option<Toy> {
    let period = ticks(dispenser.choice("every")?.parse().ok()?);
    now.is_multiple_of(period.into()).then(|| toy_of(dispenser))?
}
