//! Dispensers are blocks that drop a toy at regular times.

use std::collections::BTreeSet;

use glam::{DVec3, IVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use super::Sandbox;
use crate::game::Event;
use crate::game::machines::is_live;
use crate::math::{Aabb, BlockPos, ChunkPos, Random, scramble, ticks};
use crate::player::Player;
use crate::toys::Toy;
use crate::world::{Block, Hull, Patch};

/// Every dispenser's period is a multiple of this many ticks.
const BEAT: u64 = ticks(0.25) as u64;
/// At most this many dispensers try to drop a toy on one beat. Which of them do changes from beat to beat.
const MOST_AT_ONCE: usize = 64;
/// A dispenser holds off while this many toys of its own sort are within `CROWD_DISTANCE` of it.
const CROWD_OF_FRUITS: usize = 300;
const CROWD_OF_SOFT_BODIES: usize = 40;
/// The radius within which toys count towards a crowd, in metres.
const CROWD_DISTANCE: f64 = 32.0;
/// A toy starts up to this far off centre, in metres, so that it does not balance on the one before.
const SCATTER: f32 = 0.03;

/// The places of the chunks that have a dispenser in them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(in crate::game) struct Dispensers(BTreeSet<[i32; 3]>);

impl Dispensers {
    /// Takes note of a patch that has just been swapped into the world.
    pub fn note_edit(&mut self, patch: &Patch) {
        for (ChunkPos(pos), has_any) in patch.dispensers() {
            if has_any {
                self.0.insert(pos.to_array());
            } else {
                self.0.remove(&pos.to_array());
            }
        }
    }

    fn chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.0.iter().map(|&pos| ChunkPos(pos.into()))
    }
}

impl Sandbox {
    /// Drops a toy from each dispenser near the player whose time has come.
    pub fn dispense(&mut self, player: &Player) {
        let now = self.toy_clock.ticks;
        let clocks = self.channels().iter().filter_map(|channel| self.switchboard.ticks_on(channel, now));
        if !clocks.chain([now]).any(|clock| clock.is_multiple_of(BEAT)) {
            return;
        }
        let mut due = self.dispensers_due(player.position());
        if due.len() > MOST_AT_ONCE {
            let first = scramble(now) as usize % due.len();
            due.rotate_left(first);
        }
        for (dispenser, toy) in due.into_iter().take(MOST_AT_ONCE) {
            self.drop_from(dispenser, toy, player);
        }
    }

    /// Whether blocks leave a dispenser no room for its toy.
    pub fn is_dispenser_blocked(&self, pos: BlockPos) -> bool {
        toy_of(self.world.block(pos))
            .is_some_and(|toy| self.world.reader().overlaps(outlet(pos, toy), Hull::Toy))
    }

    /// Each dispenser near the player that is due in this tick and has no cube under it, with its toy.
    fn dispensers_due(&self, player: DVec3) -> Vec<(BlockPos, Toy)> {
        let (mut due, mut blocks) = (Vec::new(), self.world.reader());
        for chunk in self.dispensers.chunks().filter(|chunk| is_live(chunk.blocks(), player)) {
            for (local, block) in self.world.chunk(chunk).find(Block::DISPENSER) {
                let pos = chunk.origin().offset(local);
                if !blocks.block(pos.offset(IVec3::NEG_Y)).is_cube() {
                    due.extend(self.toy_due(block).map(|toy| (pos, toy)));
                }
            }
        }
        due
    }

    /// A dispenser's toy, if this tick is a multiple of its period. One that has a channel counts from when that came
    /// on, so a press of a button drops a toy at once.
    fn toy_due(&self, dispenser: Block) -> Option<Toy> {
        let (period, now) = (ticks(dispenser.choice("every")?.parse().ok()?), self.toy_clock.ticks);
        let clock =
            dispenser.channel().map_or(Some(now), |channel| self.switchboard.ticks_on(channel, now))?;
        clock.is_multiple_of(period.into()).then(|| toy_of(dispenser))?
    }

    /// Drops one toy. The dispenser misses its turn if there is a crowd, or if anything is in the way.
    fn drop_from(&mut self, dispenser: BlockPos, toy: Toy, player: &Player) {
        let seed = self.toy_clock.ticks ^ scramble(self.world.origins().1);
        let mut random = Random::at(seed, dispenser.0.x, dispenser.0.z);
        let [x, z] = [(); 2].map(|()| f64::from(random.between(-SCATTER, SCATTER)));
        let space = outlet(dispenser, toy);
        let start = space.centre() + DVec3::new(x, 0.0, z);

        let misses_turn = self.is_crowded(toy, start)
            || self.toys.physics.overlaps(space)
            || player.bounds().overlaps(space)
            || self.world.reader().overlaps(space, Hull::Toy);
        if !misses_turn && let Ok(id) = self.toys.spawn(toy, start, Vec3A::ZERO, Quat::IDENTITY, &self.world)
        {
            self.exhibit.note_drop(dispenser, id);
            self.events.push(Event::Spawned(id));
        }
    }

    /// Whether there are too many toys of the same sort, fruits or soft bodies, round a point.
    fn is_crowded(&self, toy: Toy, point: DVec3) -> bool {
        let alike =
            self.playthings().filter(|other| other.is_fruit() == toy.is_fruit() && other.model().is_none());
        let near = alike.filter(|other| other.position().distance(point) < CROWD_DISTANCE);
        near.count() >= if toy.is_fruit() { CROWD_OF_FRUITS } else { CROWD_OF_SOFT_BODIES }
    }
}

/// The space that must be clear under a dispenser.
fn outlet(dispenser: BlockPos, toy: Toy) -> Aabb {
    let radius = f64::from(toy.radius());
    Aabb::around(dispenser.bounds().centre() - DVec3::Y * (0.5 + radius), 0.7 * radius)
}

fn toy_of(dispenser: Block) -> Option<Toy> {
    Toy::all().find(|toy| Some(toy.name()) == dispenser.choice("toy"))
}
