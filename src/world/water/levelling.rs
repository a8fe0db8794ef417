//! Levels surfaces that are joined under water. Both uses move water only from above a level to below it.
//!
//! A conduit is a connected set of choked stacks, such as the bend of a U-tube. Pipes between stacks cannot carry
//! pressure through it, so the surfaces at its mouths are levelled with each other directly. A pool that has all but
//! come to rest is levelled as a whole, since its last slope would otherwise take minutes to go.

use glam::{IVec3, Vec3Swizzles};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cell::{Amount, FULL, Mark, WaterCell};
use super::grid::{Stack, WaterGrid};
use super::round::ROUND;
use super::streams::{FILM, SLACK};
use super::{LAKE_HEAD, LAKE_REACH};
use crate::math::{BlockPos, SIDEWAYS};

/// The searches of a round stop after this much work. That is enough for a pipe of some 10,000 blocks.
const SEARCH_BUDGET: u32 = 400_000;
/// Keeping track of a stack in a search counts as this much work.
const VISIT_WORK: u32 = 16;
/// A mouth gives or takes at most this much in a round.
const MOUTH_FLOW: Amount = FULL * 2 / 5;
/// A pool is calm if no current in it is faster than this, in m/s, and its surfaces are within `CALM_SPREAD`.
const CALM_SPEED: f32 = 0.1;
const CALM_SPREAD: Amount = FULL / 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// The search goes on only through choked stacks.
    Conduit,
    Pool,
}

/// The stacks that one search has found.
#[derive(Default)]
struct Vessel {
    /// Each starts at its base, and comes with the index of the one that it was found from.
    stacks: Vec<(Stack, usize)>,
    /// The stack that is the fewest steps from a lake, with that number, if any has water from one.
    nearest_lake: Option<(u8, BlockPos)>,
    touches_lake: bool,
}

/// The bases of the stacks that have been found in a round, each with the number of the search that found it last.
type Found = FxHashMap<BlockPos, usize>;

impl WaterGrid<'_> {
    /// Levels the conduit or the calm pool that each of some cells is in.
    pub fn level(&mut self, reach: Reach, seeds: &[BlockPos]) {
        let mut found = Found::with_capacity_and_hasher(seeds.len(), FxBuildHasher);
        let limit = self.work + SEARCH_BUDGET;
        for (search, &seed) in seeds.iter().enumerate() {
            if reach == Reach::Pool && self.work > limit {
                break;
            }
            let base = self.base_of(seed);
            let stack = self.stack_from(base);
            if found.contains_key(&base) || !reach.passes_through(stack) {
                continue;
            }
            if self.work > limit {
                self.wake(base);
            } else if reach.gives_up_at(stack) {
                // Most of a flood is too fast to level. Later searches must still meet this stack.
                found.insert(base, search);
            } else if let Some(vessel) = self.search(reach, stack, (&mut found, search), limit) {
                self.even_out(reach, &vessel);
            }
        }
    }

    /// Finds what is joined to a stack, nearest first. It gives up on a pool that is not calm.
    fn search(
        &mut self,
        reach: Reach,
        start: Stack,
        (found, search): (&mut Found, usize),
        limit: u32,
    ) -> Option<Vessel> {
        let mut vessel = Vessel { stacks: vec![(start, 0)], ..Vessel::default() };
        found.insert(start.foot, search);
        let mut index = 0;
        while let Some(&(stack, _)) = vessel.stacks.get(index).filter(|_| self.work <= limit) {
            if reach.gives_up_at(stack) {
                return None;
            }
            self.work += VISIT_WORK;
            if reach.passes_through(stack) {
                let mut meets_earlier = false;
                let touches_lake = self.for_each_neighbour(stack, |next| {
                    if reach == Reach::Conduit || reach.passes_through(next) {
                        let earlier = found.insert(next.foot, search);
                        meets_earlier |= earlier.is_some_and(|earlier| earlier != search);
                        vessel.stacks.extend((earlier != Some(search)).then_some((next, index)));
                    }
                });
                // Two conduits may share a mouth, but an earlier search of the same pool has given up.
                if meets_earlier && reach == Reach::Pool {
                    return None;
                }
                vessel.touches_lake |= touches_lake;
                vessel.note_lake_steps(if touches_lake { 1 } else { stack.cell.lake_steps }, stack.foot);
            } else {
                vessel.note_lake_steps(stack.cell.lake_steps, stack.foot);
            }
            index += 1;
        }
        Some(vessel)
    }

    /// Visits each stack that shares a face with one, and says whether a lake does.
    fn for_each_neighbour(&mut self, stack: Stack, mut visit: impl FnMut(Stack)) -> bool {
        let mut touches_lake = self.lake_faces_at_ends(stack) > 0;
        for way in SIDEWAYS {
            let mut rise = 0;
            while rise < stack.layers() {
                let pos = stack.foot.offset(way.with_y(rise));
                let cell = self.get(pos);
                touches_lake |= cell.is(Mark::Lake);
                rise += 1;
                if cell.is(Mark::Open) {
                    let base = self.base_of(pos);
                    let next = self.stack_from(base);
                    rise = rise.max(base.0.y + next.layers() - stack.foot.0.y);
                    visit(next);
                }
            }
        }
        touches_lake
    }

    /// Brings the surfaces of a vessel nearer to their mean height, or to that of its lake.
    fn even_out(&mut self, reach: Reach, vessel: &Vessel) {
        let mut surfaces = vessel.surfaces(reach);
        let heads =
            || surfaces.iter().map(|surface| surface.head).chain(vessel.touches_lake.then_some(LAKE_HEAD));
        let (Some(lowest), Some(highest)) = (heads().min(), heads().max()) else { return };
        if highest - lowest <= 4 * SLACK || (reach == Reach::Pool && highest - lowest > CALM_SPREAD) {
            return;
        }
        let mean = (heads().map(i64::from).sum::<i64>() / heads().count() as i64) as Amount;
        let level = if vessel.touches_lake { LAKE_HEAD } else { mean };
        let steps = match reach {
            Reach::Conduit => 3,
            Reach::Pool if highest - lowest > 2 * FILM => 2,
            Reach::Pool => 1,
        };
        for surface in &mut surfaces {
            surface.gain =
                ((level - surface.head) / steps).clamp(-surface.spare.min(MOUTH_FLOW), surface.room);
        }

        let total = |sign: Amount| surfaces.iter().map(|it| i64::from((it.gain * sign).max(0))).sum::<i64>();
        let (offered, wanted) = (total(-1), total(1));
        if vessel.touches_lake {
            self.trade_with_lake(&surfaces);
        } else if offered.min(wanted) > 0 {
            self.trade(&surfaces, [offered, wanted]);
        }
        if reach == Reach::Conduit {
            self.set_conduit_current(vessel, &surfaces, offered.min(wanted));
        }
    }

    fn trade_with_lake(&mut self, surfaces: &[Surface]) {
        for surface in surfaces {
            self.draw(surface.base, -surface.gain);
            self.pour(surface.base, surface.gain.max(0), surface.lake_steps);
        }
    }

    /// Moves the lesser of what is offered and what is wanted. Each surface has its share of that.
    fn trade(&mut self, surfaces: &[Surface], [offered, wanted]: [i64; 2]) {
        let share = |amount: Amount, of: i64| {
            (i64::from(amount) * offered.min(wanted)).unsigned_abs().div_ceil(of as u64) as Amount
        };
        let mut givers =
            surfaces.iter().filter(|it| it.gain < 0).map(|it| (it.base, share(it.gain, offered)));
        let mut giver = givers.next();
        for taker in surfaces.iter().filter(|it| it.gain > 0) {
            let mut lack = share(taker.gain, wanted);
            while let Some((base, left)) = giver.as_mut().filter(|_| lack > 0) {
                let amount = lack.min(*left);
                self.transfer([*base, taker.base], amount, taker.lake_steps);
                (lack, *left) = (lack - amount, *left - amount);
                if *left == 0 {
                    giver = givers.next();
                }
            }
        }
    }

    /// Gives a conduit the current that carries what its mouths trade, along the paths of the search.
    fn set_conduit_current(&mut self, vessel: &Vessel, surfaces: &[Surface], traded: i64) {
        let mut gains = vec![0; vessel.stacks.len()];
        let most = traded.min(MOUTH_FLOW.into()) as Amount;
        surfaces.iter().for_each(|surface| gains[surface.index] = surface.gain);
        for (index, &(stack, parent)) in vessel.stacks.iter().enumerate().skip(1).rev() {
            gains[parent] += gains[index];
            let way = (stack.foot.0 - vessel.stacks[parent].0.foot.0).xz().as_vec2();
            let current = WaterCell::packed(
                way * gains[index].clamp(-most, most) as f32 / (stack.depth as f32 * ROUND),
            );
            if stack.is_choked && current != [0; 2] {
                (0..stack.layers()).for_each(|layer| {
                    self.change(stack.foot.offset(IVec3::Y * layer), |cell| cell.current = current)
                });
                // The current stops when the stack is next looked at, unless it is set again after that.
                self.wake(stack.foot);
            }
        }
    }
}

impl Reach {
    fn gives_up_at(self, stack: Stack) -> bool {
        self == Self::Pool && stack.cell.velocity().length() > CALM_SPEED
    }

    fn passes_through(self, stack: Stack) -> bool {
        !stack.is_falling() && stack.depth >= FILM && (self == Self::Pool || stack.is_choked)
    }
}

/// The top of a stack that takes part in a levelling.
struct Surface {
    /// Where the stack is among the vessel's.
    index: usize,
    base: BlockPos,
    head: Amount,
    /// The most that it can give, and the most that it may take.
    spare: Amount,
    room: Amount,
    /// What it is to take, or to give if this is negative.
    gain: Amount,
    /// How far from a lake any water that it takes has come.
    lake_steps: u8,
}

impl Vessel {
    fn note_lake_steps(&mut self, steps: u8, base: BlockPos) {
        if steps > 0 && self.nearest_lake.is_none_or(|(fewest, _)| steps < fewest) {
            self.nearest_lake = Some((steps, base));
        }
    }

    /// The surfaces of a pool, or the mouths of a conduit. A conduit also counts each of its own stacks that is higher
    /// than a mouth, since no vacuum holds water up.
    fn surfaces(&self, reach: Reach) -> Vec<Surface> {
        let stacks = || self.stacks.iter().map(|&(stack, _)| stack);
        let is_open =
            |stack: &Stack| !stack.is_brimful() && (reach == Reach::Pool || !reach.passes_through(*stack));
        let lowest = stacks().filter(is_open).map(|stack| stack.head()).min();
        let lowest =
            lowest.into_iter().chain(self.touches_lake.then_some(LAKE_HEAD)).min().unwrap_or(Amount::MAX);
        let takes_part = |stack: &Stack| is_open(stack) || (reach == Reach::Conduit && stack.head() > lowest);
        let surface = |(index, &(stack, parent)): (usize, &(Stack, usize))| {
            let lake_steps = self.lake_steps_to(stack);
            let has_room = !stack.is_brimful() && lake_steps <= LAKE_REACH;
            // It gives only what lies above the opening by which it was found.
            let sill = stack.floor().max(self.stacks[parent].0.floor());
            takes_part(&stack).then_some(Surface {
                index,
                base: stack.foot,
                head: stack.head(),
                spare: (stack.head() - sill - FILM).max(0),
                room: if has_room { MOUTH_FLOW } else { 0 },
                gain: 0,
                lake_steps,
            })
        };
        self.stacks.iter().enumerate().filter_map(surface).collect()
    }

    fn lake_steps_to(&self, stack: Stack) -> u8 {
        match (stack.cell.lake_steps, self.nearest_lake) {
            (0, Some((steps, from))) => {
                let way = (stack.foot.0 - from.0).xz().abs().element_sum();
                steps.saturating_add(way.try_into().unwrap_or(u8::MAX))
            }
            (own, _) => own,
        }
    }
}
