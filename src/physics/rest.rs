//! Bodies that cost nothing: groups that are asleep, and groups parked far from the player.

use glam::{DVec3, Vec3A, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::grid::{Grid, Grids, Reach};
use super::tuning::{CALM_TICKS, PARK_DISTANCE, RESUME_DISTANCE};
use super::{Bodies, Body, Pusher};
use crate::math::Aabb;

/// Bodies that touch each other, and so stop and start together.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    pub bodies: Bodies,
    bounds: Aabb,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Rest {
    pub asleep: Vec<Group>,
    pub parked: Vec<Group>,
    /// Every sleeper, named by its group.
    #[serde(skip)]
    sleepers: Grids,
    /// The origin that `sleepers` was built round; none when it is out of date.
    #[serde(skip)]
    origin: Option<DVec3>,
}

/// The grids are left behind, to be built again.
impl Clone for Rest {
    fn clone(&self) -> Self {
        Self { asleep: self.asleep.clone(), parked: self.parked.clone(), ..Self::default() }
    }
}

impl Group {
    fn new(mut bodies: Bodies) -> Self {
        bodies.iter_mut().for_each(|body| body.last_move = Vec3A::ZERO);
        bodies.softs.iter_mut().for_each(|soft| soft.last_points.clone_from(&soft.points));
        let bounds =
            Aabb::enclosing(bodies.iter().map(Body::bounds).flat_map(|bounds| [bounds.min, bounds.max]));
        Self { bodies, bounds }
    }

    pub fn reaches_into(&self, space: Aabb) -> bool {
        self.bounds.overlaps(space) && self.bodies.iter().any(|body| body.bounds().overlaps(space))
    }
}

impl Rest {
    /// Wakes the groups that an awake body or the player is about to touch. Says whether there were any.
    pub fn wake_touched(
        &mut self,
        awake: &mut Bodies,
        grids: [&Grid; 3],
        player: &Pusher,
        origin: DVec3,
    ) -> bool {
        if self.asleep.is_empty() {
            return false;
        }
        if self.origin.replace(origin) != Some(origin) {
            // With no margin, a neighbour that was left out of the group does not wake it by lying still.
            let bodies = (0..)
                .zip(&self.asleep)
                .flat_map(|(index, group)| group.bodies.iter().map(move |body| (index, body)));
            self.sleepers.build(bodies.map(|(index, body)| (index, body.reach(origin, 0.0))));
        }
        let mut touched = Vec::new();
        for (ours, theirs) in self.sleepers.both().iter().flat_map(|ours| grids.map(|theirs| (ours, theirs)))
        {
            ours.pairs_with(theirs, &mut |group, _| touched.push(group));
        }
        let path = player.path().moved(-origin);
        for grid in self.sleepers.both().iter().filter(|_| player.is_solid) {
            grid.near(player.reach(origin), |group, Reach { centre, radius }| {
                if path.nearest(centre.as_dvec3()).distance(centre.as_dvec3()) < radius.into() {
                    touched.push(group);
                }
            });
        }
        if touched.is_empty() {
            return false;
        }
        touched.sort_unstable();
        self.wake(awake, |index, _| touched.binary_search(&(index as u32)).is_ok());
        true
    }

    /// Wakes or resumes the chosen groups.
    pub fn disturb(&mut self, awake: &mut Bodies, chosen: impl Fn(&Group) -> bool) {
        self.wake(awake, |_, group| chosen(group));
        self.parked.extract_if(.., |group| chosen(group)).for_each(|group| awake.absorb(group.bodies));
    }

    pub fn wake(&mut self, awake: &mut Bodies, mut chosen: impl FnMut(usize, &Group) -> bool) {
        let mut indices = 0..;
        for mut group in
            self.asleep.extract_if(.., |group| indices.next().is_some_and(|index| chosen(index, group)))
        {
            group.bodies.iter_mut().for_each(|body| body.calm = 0);
            awake.absorb(group.bodies);
            self.origin = None;
        }
    }

    /// Lets the parked groups near the player carry on.
    pub fn resume_near(&mut self, awake: &mut Bodies, player: DVec3) {
        let is_near = |group: &mut Group| {
            group.bounds.nearest(player).xz().distance(player.xz()) < RESUME_DISTANCE
                && group.bodies.iter().any(|body| body.is_within(RESUME_DISTANCE, player))
        };
        self.parked.extract_if(.., is_near).for_each(|group| awake.absorb(group.bodies));
    }

    /// Parks groups, just as they are.
    pub fn park(&mut self, groups: Vec<Bodies>) {
        self.parked.extend(groups.into_iter().map(Group::new));
    }

    /// Puts groups to sleep.
    pub fn lull(&mut self, groups: Vec<Bodies>) {
        for mut bodies in groups {
            bodies.iter_mut().for_each(|body| body.velocity = Vec3A::ZERO);
            bodies.balls.iter_mut().for_each(|ball| ball.spin = Vec3A::ZERO);
            bodies.softs.iter_mut().for_each(|soft| soft.velocities.fill(Vec3A::ZERO));
            self.asleep.push(Group::new(bodies));
            self.origin = None;
        }
    }
}

/// Whole groups of bodies that are to stop.
pub struct Leavers {
    count: usize,
    /// The group of each body that leaves.
    groups: Vec<Option<usize>>,
}

impl Leavers {
    /// The groups that are wholly far from the player.
    pub fn far(awake: &Bodies, player: DVec3, origin: DVec3) -> Option<Self> {
        let is_near = |body: &Body| body.is_within(PARK_DISTANCE, player);
        if awake.iter().all(is_near) {
            return None;
        }
        let (mut grids, mut pairs) = (Grids::default(), Vec::new());
        grids.build((0..).zip(awake.reaches(origin)));
        grids.pairs(|a, b| pairs.push([a, b]));
        Self::find(pairs.into_iter(), awake.iter().map(is_near).collect())
    }

    /// The calm groups, but for those that hold one of the `kept` bodies.
    pub fn calm(awake: &Bodies, pairs: impl Iterator<Item = [u32; 2]>, kept: &[u32]) -> Option<Self> {
        let mut restless: Vec<bool> = awake.iter().map(|body| body.calm < CALM_TICKS).collect();
        kept.iter().for_each(|&index| restless[index as usize] = true);
        restless.contains(&false).then(|| Self::find(pairs, restless))?
    }

    pub fn take_from(self, bodies: &mut Bodies) -> Vec<Bodies> {
        bodies.deal(self.count, |index| self.groups[index])
    }

    /// Joins bodies into groups by `pairs`, and finds each group in which none `stays`.
    fn find(pairs: impl Iterator<Item = [u32; 2]>, mut stays: Vec<bool>) -> Option<Self> {
        // Union–find, in which a parent always comes before its child.
        let mut parents: Vec<usize> = (0..stays.len()).collect();
        for pair in pairs {
            let [a, b] = pair.map(|index| {
                let mut at = index as usize;
                while parents[at] != at {
                    parents[at] = parents[parents[at]];
                    at = parents[at];
                }
                at
            });
            parents[a.max(b)] = a.min(b);
            stays[a.min(b)] |= stays[a.max(b)];
        }
        let mut count = 0;
        let mut groups: Vec<Option<usize>> = Vec::with_capacity(parents.len());
        for (index, &parent) in parents.iter().enumerate() {
            let group = if parent == index { (!stays[index]).then_some(count) } else { groups[parent] };
            count += usize::from(group == Some(count));
            groups.push(group);
        }
        (count > 0).then_some(Self { count, groups })
    }
}
