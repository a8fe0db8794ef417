//! How water falls and spreads. Each stack is joined to its four neighbours by virtual pipes: a difference of head
//! speeds the flow in a pipe up, and friction slows it down. So water has momentum, which gives surges and currents.
//!
//! A round first plans every stream from the same heads, and only then moves any water, so it favours no direction.

use glam::{IVec3, Vec2};
use serde::{Deserialize, Serialize};

use super::cell::{Amount, FULL, Mark, WaterCell};
use super::grid::{Stack, WaterGrid};
use super::round::ROUND;
use super::{LAKE_HEAD, LAKE_REACH};
use crate::math::{BlockPos, SIDEWAYS};

/// In a round, the flow in a pipe gains this share of the difference of head. Above a quarter it would be unstable.
const ACCELERATION: f32 = 0.2;
/// Friction takes this share of a flow that runs downhill, divided by its depth in metres within `FRICTION_DEPTHS`.
const FRICTION: f32 = 0.03;
const FRICTION_DEPTHS: [f32; 2] = [1.0, 5.0];
/// It takes this share of one that runs uphill. Only a wave does that, so this calms pools and does not slow rivers.
const UPHILL_FRICTION: f32 = 0.08;
/// A difference of head of this much or less moves nothing, so that every wave ends. It is half a millimetre.
pub(super) const SLACK: Amount = FULL / 2048;
/// Water spreads onto a dry floor only from this depth, so a bucket makes a puddle and not a flood.
const PUDDLE: Amount = FULL / 8;
/// Water that is shallower than this does not run at all.
pub(super) const FILM: Amount = FULL / 256;
/// Water runs no faster than twice its wave speed, which is this many m/s at a depth of a metre.
const SPEED_AT_A_METRE: f32 = 6.3;
/// That limit is kept within these speeds, in m/s.
const SPEED_LIMITS: [f32; 2] = [1.5, 7.5];
/// Over a brink it may always run this fast.
const BRINK_SPEED: f32 = 5.0;
/// However thin it is, it may pass this much in a round, so that the last of a tank does not dribble out for minutes.
const SEEPAGE: Amount = FULL / 60;
/// At most this much falls from a stack in a round. It is under half a cell, so that a steady fall stays a chain of separate
/// stacks. If they joined, they would land as one tall stack, and the fall would pulse.
const FALL: Amount = FULL * 9 / 20;
/// A lake gives at most this much through one face in a round.
const LAKE_FLOW: Amount = FULL * 2 / 5;

/// A stack that moves, with what is to leave it in a round. World files hold these fields in this order.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Stream {
    pub base: BlockPos,
    /// What flows out in each of the [`SIDEWAYS`] directions.
    outflows: [Amount; 4],
    /// How many cells above the base each of those leaves.
    sills: [u16; 4],
    fall: Amount,
    /// What a lake gives, or takes if this is negative.
    from_lake: Amount,
}

impl Stream {
    pub fn at(base: BlockPos) -> Self {
        Self { base, outflows: [0; 4], sills: [0; 4], fall: 0, from_lake: 0 }
    }
}

impl WaterGrid<'_> {
    /// Works out what a stream will do in this round. It gives none if the stream has come to rest, or is now part of
    /// another.
    #[inline]
    pub fn plan(&mut self, last: Stream) -> Option<Stream> {
        let stack = self.stack_from(last.base);
        let is_base = stack.cell.is(Mark::Open) && self.base_of(last.base) == last.base;
        if !is_base || !stack.cell.is(Mark::Disturbed) {
            self.retire(stack, is_base);
            return None;
        }
        self.annotate(last.base, |cell| cell.mark(Mark::Disturbed, false));

        let mut stream = Stream::at(last.base);
        let mut lake_faces = self.lake_faces_at_ends(stack);
        if stack.is_choked && !stack.is_falling() {
            self.water.conduits.push(stack.foot);
        }
        // A stack over a hole in the bed of a pool falls, but is seen to only below that bed.
        let (mut bed, mut sides_in_pool) = (0, 0);
        for (side, way) in SIDEWAYS.into_iter().enumerate() {
            let Some(next) = self.neighbour(stack, way, &mut lake_faces) else { continue };
            let sill = next.foot.0.y - stack.foot.0.y;
            if next.cell.is_visible() && !next.cell.is(Mark::Falling) && sill > 0 {
                (bed, sides_in_pool) = (bed.max(sill), sides_in_pool + 1);
            }
            if next.head() > stack.head() + SLACK && next.depth > 0 {
                self.wake(next.foot);
            }
            if !stack.is_falling() {
                stream.outflows[side] = self.outflow(stack, next, last.outflows[side]);
                stream.sills[side] = sill as u16;
            }
        }
        stream.limit_to(stack.depth - 1);
        stream.fall = if stack.is_falling() { stack.depth.min(FALL) } else { 0 };
        stream.from_lake = lake_flow(stack, lake_faces, stream.outflows.iter().sum());
        let in_free_fall = if stream.fall == 0 {
            0
        } else if sides_in_pool > 1 {
            bed
        } else {
            stack.layers()
        };
        self.set_current(stack, stream.velocity(stack.depth), in_free_fall);
        if stack.crown.is(Mark::Open) {
            self.wake_if_wet(stack.foot.offset(IVec3::Y * (stack.depth / FULL + 1)));
        }
        Some(stream)
    }

    /// Moves the water as a stream has planned, as far as there is still water and room.
    #[inline]
    pub fn run(&mut self, stream: Stream) {
        let Stream { base, outflows, sills, fall, from_lake } = stream;
        let lake_steps = self.get(base).lake_steps;
        if fall > 0 {
            self.transfer([base, base.offset(IVec3::NEG_Y)], fall, lake_steps);
        }
        let mut in_hand = self.draw(base, outflows.iter().sum());
        for ((way, amount), sill) in SIDEWAYS.into_iter().zip(outflows).zip(sills) {
            let (into, given) = (base.offset(way.with_y(sill.into())), amount.min(in_hand));
            if given > 0 {
                in_hand -= given - self.pour(into, given, lake_steps.saturating_add((lake_steps > 0).into()));
            }
        }
        if in_hand > 0 {
            let lost = self.pour(base, in_hand, lake_steps);
            debug_assert_eq!(lost, 0);
        }
        if from_lake > 0 {
            // The lake need not make up for what found no room and came back.
            self.pour(base, (from_lake - in_hand).max(0), 1);
        } else if from_lake < 0 {
            self.draw(base, -from_lake);
        }
    }

    fn retire(&mut self, stack: Stack, is_base: bool) {
        self.annotate(stack.foot, |cell| {
            [Mark::Moving, Mark::Disturbed].into_iter().for_each(|it| cell.mark(it, false))
        });
        if is_base {
            self.set_current(stack, Vec2::ZERO, 0);
        } else if stack.cell.is(Mark::Open) {
            self.wake(stack.foot);
        }
    }

    /// The number of faces that a stack shares with a lake at its bottom and its top.
    pub fn lake_faces_at_ends(&mut self, stack: Stack) -> i32 {
        let above = stack.foot.offset(IVec3::Y * stack.layers());
        let is_under_lake = above.0.y * FULL < LAKE_HEAD && self.get(above).is(Mark::Lake);
        i32::from(stack.cell.is(Mark::OverLake)) + i32::from(is_under_lake)
    }

    /// The lowest water on one side of a stack that has room for more. It starts at the height where the two meet.
    /// On the way it counts the faces of any lake, and notes any conduit.
    #[inline(always)]
    fn neighbour(&mut self, stack: Stack, way: IVec3, lake_faces: &mut i32) -> Option<Stack> {
        let mut rise = 0;
        while rise < stack.layers() {
            let next = self.stack_from(stack.foot.offset(way.with_y(rise)));
            if next.is_choked && next.depth > 0 {
                self.water.conduits.push(next.foot);
            }
            if !next.is_brimful() {
                return Some(next);
            }
            *lake_faces += i32::from(next.cell.is(Mark::Lake));
            rise += next.layers();
        }
        None
    }

    /// The flow from a stack to its neighbour in this round, given that of the last.
    #[inline(always)]
    fn outflow(&mut self, stack: Stack, next: Stack, last: Amount) -> Amount {
        let (drop, over_sill) = (stack.head() - next.head() - SLACK, stack.head() - next.floor());
        let metres = over_sill as f32 / FULL as f32;
        let friction = if drop > 0 {
            FRICTION / metres.clamp(FRICTION_DEPTHS[0], FRICTION_DEPTHS[1])
        } else {
            UPHILL_FRICTION
        };
        let flow = (last as f32 * (1.0 - friction) + drop as f32 * ACCELERATION) as Amount;
        let is_dry_floor = next.depth == 0 && next.cell.is(Mark::Floored) && !next.cell.is(Mark::OverLake);
        let least_depth = if is_dry_floor { PUDDLE } else { FILM };
        if flow <= 0 || over_sill <= least_depth || stack.cell.lake_steps >= LAKE_REACH {
            return 0;
        }
        // The opening ends at the neighbour's ceiling, if that is under the surface.
        let mut opening = (next.depth / FULL + 1) * FULL;
        while opening < over_sill && self.get(next.foot.offset(IVec3::Y * (opening / FULL))).is(Mark::Open) {
            opening += FULL;
        }
        let is_brink =
            next.cell.is(Mark::OverLake) || !(next.cell.is(Mark::Floored) || self.is_on_full_cell(next.foot));
        let least_speed = if is_brink { BRINK_SPEED } else { SPEED_LIMITS[0] };
        let speed = (SPEED_AT_A_METRE * metres.sqrt()).clamp(least_speed, SPEED_LIMITS[1]);
        let seepage = SEEPAGE.min(over_sill * 3 / 4);
        flow.min(seepage.max((opening.min(over_sill) as f32 * speed * ROUND) as Amount))
    }

    /// Gives each cell of a stack its current, and marks some of the lowest as falling.
    #[inline(always)]
    fn set_current(&mut self, stack: Stack, velocity: Vec2, in_free_fall: i32) {
        let current = WaterCell::packed(velocity);
        for layer in 0..stack.layers() {
            self.change(stack.foot.offset(IVec3::Y * layer), |cell| {
                cell.current = current;
                cell.mark(Mark::Falling, layer < in_free_fall);
            });
        }
    }
}

impl Stream {
    /// Scales the outflows down, if they come to more than an amount.
    #[inline(always)]
    fn limit_to(&mut self, most: Amount) {
        let total: Amount = self.outflows.iter().sum();
        if total > most.max(0) {
            self.outflows =
                self.outflows.map(|flow| (i64::from(flow) * i64::from(most) / i64::from(total)) as Amount);
        }
    }

    /// The level velocity of water of a depth that has these outflows, in m/s. A film counts as a puddle, so that what
    /// seeps does not race.
    #[inline(always)]
    fn velocity(&self, depth: Amount) -> Vec2 {
        let [east, west, south, north] = self.outflows;
        Vec2::new((east - west) as f32, (south - north) as f32) / (depth.max(PUDDLE) as f32 * ROUND)
    }
}

/// What a lake gives a stack that it touches. It makes up for what flows out, and goes a third of the way to its own
/// level. If it went all of the way, the stacks along a shore would overshoot by turns for ever.
#[inline(always)]
fn lake_flow(stack: Stack, faces: i32, outflow: Amount) -> Amount {
    let lack = LAKE_HEAD - stack.head();
    match faces {
        0 => 0,
        _ if lack < 0 && stack.floor() >= LAKE_HEAD => -stack.depth,
        _ if lack > 0 && stack.is_brimful() && !stack.is_falling() => 0,
        _ if lack.abs() <= SLACK && outflow == 0 => lack,
        _ => (lack / 3 + if lack >= 0 { outflow } else { 0 }).clamp(-faces * LAKE_FLOW, faces * LAKE_FLOW),
    }
}
