//! One solver for every toy. A ball, each point of a soft body and the player are all nodes with a mass,
//! and one kind of contact joins any two of them, or one of them and the blocks.
//!
//! Positions are `f64`. Within a tick everything is an `f32` offset from where it began, so toys behave
//! the same anywhere in the world. `docs/physics.md` explains the method.

mod ball;
mod batch;
mod blocks;
mod body;
mod contacts;
mod flow;
mod frozen;
mod grid;
mod handling;
mod huddle;
mod lanes;
mod links;
mod memory;
mod mingle;
mod node;
mod plan;
mod prong;
mod pusher;
mod rest;
mod shapes;
mod site;
mod skin;
mod soft;
mod solver;
mod surroundings;
mod tether;
mod tuning;

use glam::DVec3;
use serde::{Deserialize, Serialize};

pub(crate) use ball::{Ball, Pen, Rail};
pub(crate) use blocks::way_clear;
pub(crate) use body::{Bodies, Body, BodyId};
pub(crate) use prong::Prong;
pub(crate) use pusher::{Pusher, Shove};
use rest::{Leavers, Rest};
pub(crate) use soft::{Fabric, Gas, LEAST_DAMPING, Shape, Soft, Spring, Stuffing, volume};
use solver::{Movers, Solver};
pub(crate) use tether::{Tether, Tethers};
pub(crate) use tuning::{GRAVITY, TOP_SPEED};
use tuning::{GROUPING_PERIOD, REGION, SKIN_MARGIN};

use crate::math::{Aabb, BlockBox, BlockPos};
use crate::world::{ABYSS, WIND_REACH, World};

/// The grids' origin follows the player in steps of this, m.
const ORIGIN_STEP: f64 = 64.0;

/// Every body in a world. Read back from its serial form, it must be [revived](Self::revived).
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Physics {
    awake: Bodies,
    rest: Rest,
    sleepless: bool,
    ticks_since_grouping: u32,
    solver: Solver,
    tethers: Tethers,
}

/// What a tick has to tell.
#[derive(Default)]
pub(crate) struct Outcome {
    pub shove: Option<Shove>,
    /// Balls that touched one of their family and were taken out, if that was asked for.
    pub paired: Vec<[Ball; 2]>,
    /// Bodies that fell out of the world.
    pub lost: Vec<BodyId>,
}

impl Physics {
    /// Advances by one tick. With `pairing`, balls of one family that touch are taken out, two by two.
    pub fn step(&mut self, world: &World, player: &Pusher, prongs: &mut [Prong], pairing: bool) -> Outcome {
        if self.awake.balls.len() > REGION {
            // Forking is far cheaper from within the thread pool than from outside it.
            rayon::scope(|_| self.step_here(world, player, prongs, pairing))
        } else {
            self.step_here(world, player, prongs, pairing)
        }
    }

    fn step_here(&mut self, world: &World, player: &Pusher, prongs: &mut [Prong], pairing: bool) -> Outcome {
        let centre = player.bounds.centre();
        let origin = ((centre / ORIGIN_STEP).round() * ORIGIN_STEP).with_y(0.0);

        self.rest.resume_near(&mut self.awake, centre);
        if let Some(leavers) = Leavers::far(&self.awake, centre, origin) {
            let groups = leavers.take_from(self.reshuffle());
            self.rest.park(groups);
        }
        let Self { awake, rest, solver, tethers, .. } = self;
        for prong in &*prongs {
            rest.wake(awake, |_, group| group.reaches_into(prong.body(0).path()));
        }
        solver.plan.review(awake, origin);
        if rest.wake_touched(awake, solver.plan.grids(), player, origin) {
            solver.plan.review(awake, origin);
        }
        let shove = solver.step(awake, world, Movers { player, prongs, tethers }, pairing);

        let pairs = if pairing { self.choose_pairs() } else { Vec::new() };
        let paired: Vec<[Ball; 2]> =
            pairs.iter().map(|pair| pair.map(|ball| self.awake.balls[ball as usize].clone())).collect();
        // With nothing awake the count stands still, so that the state does too and need not be saved again.
        let awake = self.awake.iter().next().is_some();
        self.ticks_since_grouping = (self.ticks_since_grouping + u32::from(awake)) % GROUPING_PERIOD;
        if self.ticks_since_grouping == 0 && !self.sleepless {
            let kept = [&self.solver.jostled, pairs.as_flattened()].concat();
            if let Some(leavers) = Leavers::calm(&self.awake, self.solver.plan.pairs(), &kept) {
                let groups = leavers.take_from(self.reshuffle());
                self.rest.lull(groups);
            }
        }

        let lost: Vec<BodyId> =
            self.awake.iter().filter(|body| body.position.y < ABYSS).map(|body| body.id).collect();
        let mut gone: Vec<BodyId> =
            paired.as_flattened().iter().map(|ball| ball.body.id).chain(lost.clone()).collect();
        if !gone.is_empty() {
            gone.sort_unstable();
            self.tethers.retain(|id, _| gone.binary_search(id).is_err());
            self.reshuffle().retain(|body| gone.binary_search(&body.id).is_err());
        }
        Outcome { shove, paired, lost }
    }

    /// The awake bodies, for taking some out. The plan names balls by their index, so it is given up first.
    fn reshuffle(&mut self) -> &mut Bodies {
        self.solver.plan.abandon(&mut self.awake.balls);
        &mut self.awake
    }

    /// Touching balls of one family, each in at most one pair. The oldest choose first, and a pinned
    /// one is in none.
    fn choose_pairs(&self) -> Vec<[u32; 2]> {
        let mut pairs: Vec<[u32; 2]> = self.solver.touching_kin().collect();
        let id = |ball: u32| self.awake.balls[ball as usize].body.id;
        pairs.retain(|pair| {
            pair.iter().all(|&ball| self.tethers.get(&id(ball)).is_none_or(|tether| !tether.pinned))
        });
        pairs.sort_unstable_by_key(|&[a, b]| (id(a).min(id(b)), id(a).max(id(b))));
        let mut taken = vec![false; self.awake.balls.len()];
        pairs.retain(|&[a, b]| {
            let free = !taken[a as usize] && !taken[b as usize];
            taken[a as usize] |= free;
            taken[b as usize] |= free;
            free
        });
        pairs
    }

    pub fn add_ball(&mut self, ball: Ball) {
        self.awake.balls.push(ball);
    }

    pub fn add_soft(&mut self, soft: Soft) {
        self.awake.softs.push(soft);
    }

    /// Makes a soft body of something else, and wakes it. One of another size or shape starts from its rest pose.
    pub fn refit(&mut self, id: BodyId, shape: &'static Shape, fabric: Fabric, world: &World) {
        self.rouse(id);
        if let Some(soft) = self.awake.softs.iter_mut().find(|soft| soft.body.id == id) {
            let is_reshaped = !std::ptr::eq(shape, soft.shape);
            soft.refit(shape, fabric, &mut world.reader());
            if is_reshaped {
                self.retie(id);
            }
        }
    }

    pub fn awake_softs(&self) -> impl Iterator<Item = &Body> {
        self.awake.softs.iter().map(|soft| &soft.body)
    }

    /// Every body that may have come into water in the last tick.
    pub fn near_water(&self) -> impl Iterator<Item = &Body> {
        let balls = if self.solver.has_flow() { &self.awake.balls[..] } else { &[] };
        balls.iter().map(|ball| &ball.body).chain(self.awake_softs())
    }

    /// The balls that are awake.
    pub fn awake_balls(&self) -> &[Ball] {
        &self.awake.balls
    }

    /// Lays a machine's rules on a ball, or lifts them.
    pub fn pen(&mut self, id: BodyId, pen: Option<Pen>) {
        let resting = self
            .rest
            .asleep
            .iter_mut()
            .chain(&mut self.rest.parked)
            .flat_map(|group| &mut group.bodies.balls);
        // The newest balls are last.
        if let Some(ball) = self.awake.balls.iter_mut().rev().chain(resting).find(|ball| ball.body.id == id) {
            ball.pen = pen;
        }
    }

    /// Removes bodies, and wakes whatever they touched.
    pub fn remove(&mut self, mut ids: Vec<BodyId>) {
        ids.sort_unstable();
        let is_doomed = |body: &Body| ids.binary_search(&body.id).is_ok();
        self.rest.disturb(&mut self.awake, |group| group.bodies.iter().any(is_doomed));
        self.reshuffle().retain(|body| !is_doomed(body));
        self.tethers.retain(|id, _| ids.binary_search(id).is_err());
    }

    pub fn clear(&mut self) {
        *self = Self { sleepless: self.sleepless, ..Self::default() };
    }

    /// Every set of bodies, and whether it is asleep.
    pub fn sets(&self) -> impl Iterator<Item = (&Bodies, bool)> {
        let parked = self.rest.parked.iter().map(|group| (&group.bodies, false));
        [(&self.awake, false)]
            .into_iter()
            .chain(parked)
            .chain(self.rest.asleep.iter().map(|group| (&group.bodies, true)))
    }

    /// Gives each soft body back what it is made of. There is none if that does not fit.
    pub fn revived(mut self, make: impl Fn(BodyId) -> Option<(&'static Shape, Fabric)>) -> Option<Self> {
        let resting = self.rest.asleep.iter_mut().chain(&mut self.rest.parked).map(|group| &mut group.bodies);
        for soft in resting.chain([&mut self.awake]).flat_map(|bodies| &mut bodies.softs) {
            let (shape, fabric) =
                make(soft.body.id).filter(|(shape, _)| shape.rest.len() == soft.points.len())?;
            soft.revive(shape, fabric);
        }
        Some(self)
    }

    pub fn allows_sleep(&self) -> bool {
        !self.sleepless
    }

    pub fn set_sleeping(&mut self, allowed: bool) {
        self.sleepless = !allowed;
        if !allowed {
            self.wake_all();
        }
    }

    pub fn wake_all(&mut self) {
        self.rest.wake(&mut self.awake, |_, _| true);
    }

    /// Wakes what is near blocks that have changed, and moves out what they now overlap.
    pub fn blocks_changed(&mut self, world: &World, region: BlockBox) {
        let space = region.bounds().grown(f64::from(2.0 * SKIN_MARGIN));
        self.rest.disturb(&mut self.awake, |group| group.reaches_into(space));
        self.awake.iter_mut().filter(|body| body.bounds().overlaps(space)).for_each(|body| body.calm = 0);

        let mut blocks = world.reader();
        let downwind = space.grown(WIND_REACH.into());
        self.rest.wake(&mut self.awake, |_, group| {
            group.reaches_into(downwind)
                && group.bodies.iter().any(|body| blocks.wind(body.position) != DVec3::ZERO)
        });
        let mut solids_in = |body: &Body| -> Vec<Aabb> {
            let cells = body.bounds().blocks().intersection(region).into_iter().flat_map(BlockBox::iter);
            cells.filter(|&cell| blocks.is_solid(cell)).map(BlockPos::bounds).collect()
        };
        for ball in &mut self.awake.balls {
            if solids_in(&ball.body).into_iter().any(|solid| ball.overlaps(solid)) {
                ball.body.position = way_clear(&mut world.reader(), ball.body.position, ball.body.radius);
            }
        }
        for soft in &mut self.awake.softs {
            if solids_in(&soft.body).into_iter().any(|solid| soft.overlaps(solid)) {
                soft.start_over(soft.shape, soft.fabric.clone(), &mut world.reader());
            }
        }
    }

    /// Whether any body overlaps a box.
    pub fn overlaps(&self, space: Aabb) -> bool {
        self.sets().any(|(bodies, _)| {
            bodies.balls.iter().any(|ball| ball.overlaps(space))
                || bodies.softs.iter().any(|soft| soft.overlaps(space))
        })
    }
}
