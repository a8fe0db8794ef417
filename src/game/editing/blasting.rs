//! A blast digs a crater, loosens what that cuts off, and throws debris and toys. One undo step mends it all.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec3A};

use super::{Loosening, UndoStep};
use crate::game::{Blast, Event, PlayerState, Sandbox};
use crate::math::{Aabb, BlockPos, Random};
use crate::toys::{BLOCKS_IN_A_PROP, Fate, PropFrame, PropModel, ToyId, ToyView, Wreckage};
use crate::world::{Block, Cell, WORLD};

/// The radii that a blast can have, in metres.
pub(in crate::game) const BLAST_RADII: RangeInclusive<f64> = 1.0..=16.0;
pub(in crate::game) const BOMB_RADIUS: f64 = 4.0;
/// A blast throws the toys within this many radii.
const THROWING_REACH: f64 = 2.0;
/// It knocks the blocks off props within this many radii.
const WRECKING_REACH: f64 = 0.5;
/// A small toy at the centre leaves at this speed times the square root of the radius, in m/s.
const THROW: f64 = 7.0;
/// A toy that is larger than this radius is thrown more slowly, in metres.
const BULKY: f32 = 1.5;
/// Toys are thrown away from a point this many radii under the centre, so that they leave the ground.
const LOFT: f64 = 0.4;
/// A thrown prop tumbles at this many rad/s for each m/s.
const TUMBLE: f32 = 0.3;
/// A blast leaves this many pieces of debris for each metre of its radius, and each is a block at this scale.
const DEBRIS_PER_METRE: f64 = 4.0;
const DEBRIS_SCALE: f32 = 0.4;

impl PlayerState {
    pub(in crate::game) fn set_off(&mut self, blast: Blast, sandbox: &mut Sandbox) {
        let (crater, is_caught) =
            (blast.crater(sandbox), |toy: &ToyView| blast.distance_to(toy) < THROWING_REACH * blast.radius);
        // A bomb is not put back, or it would go off again after the undo.
        let props = sandbox
            .toys
            .store(|toy| is_caught(toy) && toy.model().is_some() && !matches!(toy.fate(), Fate::Lit(_)));
        let others = sandbox.toys.store(|toy| is_caught(toy) && toy.model().is_none());

        let patch = sandbox.world.patch_setting(crater.iter().map(|&(pos, _)| (pos, Block::AIR)));
        let step = Loosening::after(patch, &sandbox.world, BLOCKS_IN_A_PROP, sandbox.toys.props.room())
            .into_step(sandbox);
        let mut back = self.perform(step, sandbox);

        let (mut wreckage, caught): (_, Vec<ToyId>) =
            (Wreckage::default(), sandbox.toys.iter().filter(is_caught).map(|toy| toy.id()).collect());
        for id in caught {
            sandbox.toys.blow_apart(id, blast.centre, WRECKING_REACH * blast.radius, &mut wreckage);
        }
        let debris = blast.scatter(&crater, sandbox);
        blast.throw_toys(sandbox);

        back.remove.extend(wreckage.pieces.iter().map(|&[_, piece]| piece).chain(debris.remove));
        back.displaced.retain(|id, _| !props.contains_key(id));
        back.displaced.extend(others.into_iter().filter(|(id, _)| !back.restore.contains_key(id)));
        back.restore.extend(props);
        self.history.record(back);
        sandbox.events.push(Event::Blasted(blast));
        sandbox.report_chips(&wreckage);
    }
}

impl Blast {
    /// The blocks that it removes. It leaves water, so that a lake has no hole.
    fn crater(self, sandbox: &Sandbox) -> Vec<Cell> {
        let region = Aabb::around(self.centre, self.radius).blocks().grown(1).intersection(WORLD);
        let is_removed = |&(pos, block): &Cell| {
            !matches!(block.kind(), Block::OBSIDIAN | Block::WATER)
                && pos.bounds().centre().distance(self.centre) <= self.radius
        };
        region.into_iter().flat_map(|region| sandbox.world.blocks_in(region)).filter(is_removed).collect()
    }

    fn distance_to(self, toy: &ToyView) -> f64 {
        toy.bounds().nearest(self.centre).distance(self.centre)
    }

    /// Leaves small copies of a few of the crater's blocks where they were, and gives the step that removes those.
    fn scatter(self, crater: &[Cell], sandbox: &mut Sandbox) -> UndoStep {
        let mut solid: Vec<Cell> = crater.iter().copied().filter(|(_, block)| block.is_cube()).collect();
        let (mut random, mut debris) = (Random::new(sandbox.ticks), Vec::new());
        for _ in 0..solid.len().min((DEBRIS_PER_METRE * self.radius) as usize) {
            let (pos, block) = solid.swap_remove(random.below(solid.len() as u32) as usize);
            let Ok(piece) = PropModel::of(vec![(BlockPos::new(0, 0, 0), block)], DEBRIS_SCALE, false) else {
                continue;
            };
            let frame =
                PropFrame { origin: pos.bounds().centre() - piece.model.size() / 2.0, ..PropFrame::WORLD };
            debris.push(sandbox.toys.prop_of(&piece, &frame, 0.0, Fate::Debris));
        }
        UndoStep::removing(sandbox.toys.put_back(debris.into_iter().collect()).0)
    }

    fn throw_toys(self, sandbox: &mut Sandbox) {
        let throw = |toy: ToyView| {
            let force = Some(1.0 - self.distance_to(&toy) / (THROWING_REACH * self.radius))
                .filter(|&force| force > 0.0)?;
            let way = (toy.position() - self.centre + DVec3::Y * (LOFT * self.radius)).normalize_or(DVec3::Y);
            // What is below the centre would only be driven into the floor of the crater.
            let way = way.with_y(way.y.abs()).as_vec3a();
            let speed = (THROW * self.radius.sqrt() * force) as f32 * (BULKY / toy.radius()).min(1.0);
            // A toy is brought up to that speed, so a chain of blasts does not send it out of sight.
            let velocity = way * (speed - way.dot(toy.velocity().into()).max(0.0)).max(0.0);
            let spin = if toy.model().is_some() {
                Vec3A::Y.cross(velocity) * (TUMBLE / toy.radius().max(1.0))
            } else {
                Vec3A::ZERO
            };
            Some((toy.id(), velocity, spin))
        };
        for (id, velocity, spin) in sandbox.toys.iter().filter_map(throw).collect::<Vec<_>>() {
            sandbox.toys.kick(id, |offset| velocity + spin.cross(offset));
        }
    }
}
