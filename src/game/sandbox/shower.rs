//! A shower of toys, and the search for room to start them in.
//!
//! The toys start on a lattice over the place that the player looks at. Where blocks or other toys take some of its
//! slots, the search floods outwards from the open ones. So a shower fills a room or a tunnel, and never crosses
//! a wall.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::{DVec3, IVec3, Vec3A};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Sandbox;
use crate::game::{CommandError, Event};
use crate::math::{Aabb, BlockPos, Random};
use crate::physics::push_out_of_blocks;
use crate::player::Player;
use crate::toys::{Mould, Tier, Toy, ToyId};
use crate::world::{Block, Reader};

/// The core is the slots that a shower takes in the open, four layers of five by five. These are its first and last.
const CORE: [IVec3; 2] = [IVec3::new(-2, 0, -2), IVec3::new(2, 3, 2)];
/// The number of toys in a whole shower.
const TOYS: usize = 100;
/// A prop in a shower has at most this radius, in metres.
pub(in crate::game) const SHOWER_RADIUS: f32 = 3.0;
/// The search goes this many slots beyond the core. In the open that is room for all the toys that a world can hold.
const SPREAD: i32 = 20;
/// A shower starts this far over the place that is looked at, in metres.
const HEIGHT: f64 = 5.0;
/// That place is at most this far from the eye, in metres.
const DISTANCE: f64 = 9.0;
/// Slots are this many radii apart.
const SPACING: f64 = 2.3;
/// A toy is off its slot by up to this share of the spacing, so that none lands dead on top of another. Two
/// neighbours that are both off by the most still do not touch.
const JITTER: f32 = 0.06;
/// A soft body may start squeezed by blocks to this share of its radius.
const SQUEEZE: f32 = 0.8;
/// A toy whose slot is behind a wall is tried this far in front of the wall, in metres.
const STANDOFF: f64 = 0.05;

impl Sandbox {
    /// Drops a hundred of a toy, or else of the five smallest fruits, or as many of them as there is room for.
    /// Returns the new toys.
    pub fn shower(&mut self, toy: Option<Mould>, player: &Player) -> Result<Vec<ToyId>, CommandError> {
        let choices = toy.map_or_else(
            || Tier::all().take(5).map(|tier| Toy::Fruit(tier).into()).collect(),
            |toy| vec![toy],
        );
        self.toys.check_room(choices[0].clone(), TOYS)?;
        if choices[0].model().is_some() && choices[0].radius() > SHOWER_RADIUS {
            return Err(CommandError::TooLargeToShower);
        }
        let facing_player = player.look().heading();
        let mut ids = Vec::new();
        for (toy, at) in self.find_room(&choices, player) {
            ids.push(self.toys.spawn(toy, at, Vec3A::ZERO, facing_player, &self.world)?);
        }
        self.events.extend(ids.iter().copied().map(Event::Spawned));
        if ids.len() < TOYS {
            self.events.push(Event::ShowerCutShort(ids.len()));
        }
        Ok(ids)
    }

    /// Picks each toy of a shower, and finds where it starts. The last of the `choices` must be the largest.
    fn find_room(&self, choices: &[Mould], player: &Player) -> Vec<(Mould, DVec3)> {
        let spacing = SPACING * f64::from(choices[choices.len() - 1].radius());
        let mut flood = SlotFlood::new(self.shower_base(spacing, player), spacing);
        let mut taken = self.space_taken_in(flood.bounds());

        let mut random = Random::at(self.ticks, self.toys.counts().fruits as i32, 0);
        let (mut blocks, mut found) = (self.world.reader(), Vec::new());
        while found.len() < TOYS
            && let Some((slot, from)) = flood.pop()
        {
            let jitter = DVec3::from([(); 3].map(|()| random.between(-JITTER, JITTER).into()));
            let toy = &choices[random.below(choices.len() as u32) as usize];
            let Some(centre) = fit(toy, from, flood.place_of(slot, jitter), &mut blocks) else { continue };
            flood.spread_from(centre);
            let occupant = Occupant { centre, radius: toy.radius().into() };
            if !taken.overlaps(occupant) {
                taken.insert(occupant);
                found.push((toy.clone(), centre));
            }
        }
        found
    }

    fn space_taken_in(&self, bounds: Aabb) -> TakenSpace {
        let mut taken = TakenSpace::default();
        for toy in self.toys.iter() {
            let occupant = Occupant { centre: toy.position(), radius: toy.radius().into() };
            // The sphere round a large prop says little about where it is.
            if occupant.bounds().overlaps(bounds) && (toy.model().is_none() || toy.radius() <= SHOWER_RADIUS)
            {
                taken.insert(occupant);
            }
        }
        taken
    }

    /// The middle of the underside of a shower. Indoors it is lower, so that the toys stay under the roof.
    fn shower_base(&self, spacing: f64, player: &Player) -> DVec3 {
        let (eye, direction) = (player.eye(), player.look().direction());
        let mut blocks = self.world.reader();
        let spot = match blocks.cast_ray(eye, direction, DISTANCE, Block::is_solid) {
            Some(hit) => eye + direction * hit.distance + hit.outward() * 0.5,
            None => eye + direction * DISTANCE,
        };
        let stack = spacing * f64::from(CORE[1].y + 1);
        let roof = blocks.cast_ray(spot, DVec3::Y, HEIGHT + stack, Block::is_solid);
        spot + DVec3::Y * roof.map_or(HEIGHT, |roof| (roof.distance - stack).max(0.0))
    }
}

/// The place nearest to `to` where a toy is clear of blocks and can be seen from `from`, if there is one.
fn fit(toy: &Mould, from: DVec3, to: DVec3, blocks: &mut Reader) -> Option<DVec3> {
    let wall_before =
        |to: DVec3, blocks: &mut Reader| blocks.cast_ray(from, to - from, from.distance(to), Block::is_solid);
    let start =
        wall_before(to, blocks).map_or(to, |wall| from.move_towards(to, (wall.distance - STANDOFF).max(0.0)));
    let centre = if !toy.toy.is_soft() {
        push_out_of_blocks(blocks, start, toy.radius())?
    } else {
        let squeezed = push_out_of_blocks(blocks, start, SQUEEZE * toy.radius())?;
        push_out_of_blocks(blocks, squeezed, toy.radius()).unwrap_or(squeezed)
    };
    (centre == start || wall_before(centre, blocks).is_none()).then_some(centre)
}

/// A flood fill of the lattice, which gives the core's slots first and then the nearest of the rest.
struct SlotFlood {
    base: DVec3,
    spacing: f64,
    /// The slots that are still to try, each with the open place that it was reached from.
    frontier: BTreeMap<SlotRank, (IVec3, DVec3)>,
    seen: FxHashSet<IVec3>,
}

/// Slots are tried by how far they are beyond the core, then from the top down, and then in the order found.
type SlotRank = (i32, Reverse<i32>, usize);

impl SlotFlood {
    fn new(base: DVec3, spacing: f64) -> Self {
        let mut flood = Self { base, spacing, frontier: BTreeMap::new(), seen: FxHashSet::default() };
        let [first, last] = CORE;
        for y in first.y..=last.y {
            for z in first.z..=last.z {
                (first.x..=last.x).for_each(|x| flood.push(IVec3::new(x, y, z), base));
            }
        }
        flood
    }

    fn push(&mut self, slot: IVec3, from: DVec3) {
        let beyond = (slot - slot.clamp(CORE[0], CORE[1])).abs().max_element();
        if beyond <= SPREAD && self.seen.insert(slot) {
            let height = if beyond == 0 { 0 } else { slot.y };
            self.frontier.insert((beyond, Reverse(height), self.seen.len()), (slot, from));
        }
    }

    fn pop(&mut self) -> Option<(IVec3, DVec3)> {
        self.frontier.pop_first().map(|(_, next)| next)
    }

    /// Adds the slots round a place that is open.
    fn spread_from(&mut self, place: DVec3) {
        let slot = ((place - self.base) / self.spacing - DVec3::Y * 0.5).round().as_ivec3();
        self.push(slot, place);
        for axis in IVec3::AXES {
            self.push(slot + axis, place);
            self.push(slot - axis, place);
        }
    }

    fn place_of(&self, slot: IVec3, jitter: DVec3) -> DVec3 {
        self.base + (slot.as_dvec3() + DVec3::Y * 0.5 + jitter) * self.spacing
    }

    /// All the space that the shower's toys can take, even those that blocks push off their slots.
    fn bounds(&self) -> Aabb {
        let [min, max] = CORE.map(|slot| self.place_of(slot, DVec3::ZERO));
        Aabb { min, max }.grown(2.0 * f64::from(SPREAD) * self.spacing)
    }
}

/// The sphere that a toy takes up.
#[derive(Clone, Copy)]
struct Occupant {
    centre: DVec3,
    radius: f64,
}

impl Occupant {
    fn bounds(self) -> Aabb {
        Aabb::around(self.centre, self.radius)
    }
}

/// The space that toys take, as a spatial hash: each occupant is listed in every cell that its box reaches into.
#[derive(Default)]
struct TakenSpace(FxHashMap<BlockPos, Vec<Occupant>>);

impl TakenSpace {
    fn insert(&mut self, occupant: Occupant) {
        for cell in occupant.bounds().blocks().iter() {
            self.0.entry(cell).or_default().push(occupant);
        }
    }

    fn overlaps(&self, occupant: Occupant) -> bool {
        let mut near = occupant.bounds().blocks().iter().filter_map(|cell| self.0.get(&cell)).flatten();
        near.any(|other| other.centre.distance(occupant.centre) < other.radius + occupant.radius)
    }
}
