//! Who is near whom.
//!
//! Finding and packing contacts costs more than solving them, so for small balls it is done seldom. A plan
//! gives each a berth, a sphere with some leeway round its path, and links the balls whose berths overlap.
//! A ball that leaves its berth is a stray: it keeps its links, and looks for further neighbours in every
//! tick, as large balls and soft bodies always do. Once that has cost as much as a new plan would, one is made.
//!
//! The berths are part of the state and all else follows from them, so a plan's age decides nothing by itself.

use glam::{DVec3, Vec3A};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::batch::Impulses;
use super::grid::{Grid, Grids, Reach};
use super::links::Links;
use super::memory::ContactKey;
use super::tuning::{LEEWAY, PLAN_COST};
use super::{Ball, Bodies};

#[derive(Default)]
pub struct Plan {
    /// What the grids are relative to; none while there is no plan.
    origin: Option<DVec3>,
    /// The berths. Their balls are the first of the awake ones, in this grid's order.
    berths: Grid,
    /// Where each of those balls was when the plan was made.
    anchors: Vec<DVec3>,
    pub links: Links,
    /// Searches made for strays since then.
    searches: usize,
    /// In place of all that, in a copy that has not been used yet.
    resumed: Option<Outline>,

    /// In this tick: the bodies that have no berth or have left it, and for each berth whether it is empty.
    loose: Grids,
    vacated: Vec<bool>,
    /// The pairs within reach that are not linked, the lower index first.
    pub unlinked: Vec<[u32; 2]>,
}

impl Plan {
    /// Gets ready for a tick. It may reorder the balls.
    pub fn review(&mut self, bodies: &mut Bodies, origin: DVec3) {
        self.resume(&bodies.balls);
        let mut loose = Vec::new();
        if self.origin != Some(origin) || !self.find_strays(&bodies.balls, origin, &mut loose) {
            self.abandon(&mut bodies.balls);
            self.make(&mut bodies.balls, origin);
            loose.clear();
            loose.extend(
                (0..)
                    .zip(&bodies.balls)
                    .skip(self.berths.len())
                    .map(|(index, ball)| (index, ball.reach(origin))),
            );
        }
        loose.extend((bodies.balls.len() as u32..).zip(bodies.softs.iter().map(|soft| soft.reach(origin))));

        let Self { berths, vacated, unlinked, .. } = self;
        unlinked.clear();
        let mut add = |a: u32, b: u32| {
            let [low, high] = [a.min(b), a.max(b)];
            if high as usize >= berths.len()
                || !berths.reach(low as usize).overlaps(&berths.reach(high as usize))
            {
                unlinked.push([low, high]);
            }
        };
        for &(index, reach) in &loose {
            berths.near(reach, |other, _| {
                if !vacated[other as usize] {
                    add(index, other);
                }
            });
        }
        self.loose.build(loose.into_iter());
        self.loose.pairs(add);
    }

    /// Gives the plan up, handing each link's impulse to its ball to remember.
    pub fn abandon(&mut self, balls: &mut [Ball]) {
        self.resume(balls);
        if self.origin.take().is_some() {
            self.links.harvest(|[a, b], impulse| {
                let key = ContactKey::body(balls[b].body.id, 0);
                balls[a].body.memory.keep(key, impulse);
            });
        }
    }

    /// Grids that between them hold the reach of every body.
    pub fn grids(&self) -> [&Grid; 3] {
        let [small, large] = self.loose.both();
        [&self.berths, small, large]
    }

    /// Calls `found` once with each body that may reach into a sphere.
    pub fn near(&self, reach: impl Fn(DVec3) -> Reach, mut found: impl FnMut(u32)) {
        let Some(reach) = self.origin.map(reach) else { return };
        self.berths.near(reach, |ball, _| {
            if !self.vacated[ball as usize] {
                found(ball);
            }
        });
        self.loose.both().iter().for_each(|grid| grid.near(reach, |body, _| found(body)));
    }

    /// Each pair of bodies that are near each other.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.links.pairs().chain(self.unlinked.iter().copied())
    }

    /// How far a ball has come since the plan was made.
    #[inline]
    pub fn drift(&self, index: usize, ball: &Ball) -> Vec3A {
        self.anchors.get(index).map_or(Vec3A::ZERO, |&anchor| (ball.body.position - anchor).as_vec3a())
    }

    /// Lists the balls that are not in a berth. It gives up, with `false`, once a new plan would be cheaper.
    fn find_strays(&mut self, balls: &[Ball], origin: DVec3, loose: &mut Vec<(u32, Reach)>) -> bool {
        let affordable = (PLAN_COST * balls.len() as f32) as usize;
        for (index, ball) in balls.iter().enumerate() {
            let reach = ball.reach(origin);
            let strayed = match self.vacated.get_mut(index) {
                Some(vacated) => {
                    *vacated = !self.berths.reach(index).encloses(&reach);
                    if !*vacated {
                        continue;
                    }
                    true
                }
                None => reach.is_small(),
            };
            loose.push((index as u32, reach));
            self.searches += usize::from(strayed);
            if self.searches > affordable {
                return false;
            }
        }
        true
    }

    fn make(&mut self, balls: &mut [Ball], origin: DVec3) {
        let (mut small, mut large) = (Vec::with_capacity(balls.len()), Vec::new());
        for (index, reach) in (0..).zip(balls.iter().map(|ball| ball.reach(origin))) {
            if reach.is_small() {
                small.push((index, Reach { radius: reach.radius + LEEWAY, ..reach }));
            } else {
                large.push(index);
            }
        }
        self.berths.build(&small);
        // Neighbours in space become neighbours in memory.
        let sources =
            self.berths.names_mut().iter_mut().zip(0..).map(|(name, rank)| std::mem::replace(name, rank));
        permute(balls, sources.chain(large).collect());

        self.anchors.clear();
        self.anchors.extend(balls[..small.len()].iter().map(|ball| ball.body.position));
        self.vacated.clear();
        self.vacated.resize(small.len(), false);
        self.links.build(balls, &self.berths);
        (self.origin, self.searches) = (Some(origin), 0);
    }
}

/// Puts in each place the item that was at that place's source.
fn permute<T>(items: &mut [T], mut sources: Vec<u32>) {
    // Walk each cycle, marking its places as done.
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at as u32) as usize;
            if source == start || source == at {
                break;
            }
            items.swap(at, source);
            at = source;
        }
    }
}

/// What a plan follows from.
#[derive(Clone, Serialize, Deserialize)]
struct Outline {
    origin: DVec3,
    berths: Vec<Reach>,
    anchors: Vec<DVec3>,
    searches: usize,
    impulses: Vec<Impulses>,
}

impl Plan {
    fn outline(&self) -> Option<Outline> {
        self.resumed.clone().or_else(|| {
            Some(Outline {
                origin: self.origin?,
                berths: (0..self.berths.len()).map(|at| self.berths.reach(at)).collect(),
                anchors: self.anchors.clone(),
                searches: self.searches,
                impulses: self.links.impulses(),
            })
        })
    }

    /// Makes the same plan again as was copied or read back, now that its balls are at hand.
    fn resume(&mut self, balls: &[Ball]) {
        let Some(Outline { origin, berths, anchors, searches, impulses }) = self.resumed.take() else {
            return;
        };
        let mut then = balls[..anchors.len().min(balls.len())].to_vec();
        then.iter_mut().zip(&anchors).for_each(|(ball, &anchor)| ball.body.position = anchor);
        if then.len() == berths.len() {
            self.berths.build(&(0..).zip(berths).collect::<Vec<(u32, Reach)>>());
            self.links.build(&then, &self.berths);
            self.links.restore(impulses);
            (self.origin, self.searches, self.vacated, self.anchors) =
                (Some(origin), searches, vec![false; then.len()], anchors);
        }
    }
}

impl Clone for Plan {
    fn clone(&self) -> Self {
        Self { resumed: self.outline(), ..Self::default() }
    }
}

impl Serialize for Plan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.outline().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Plan {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self { resumed: Option::deserialize(deserializer)?, ..Self::default() })
    }
}
