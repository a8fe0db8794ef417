//! Sleeping and parking. An island is a group of bodies that touch or are joined, and so stop and start together.
//!
//! An island that has come to rest falls asleep, and one that is far from the player is parked in mid-motion. Either
//! way its bodies leave the awake set, and cost nothing in a tick. Awake bodies are not kept in islands: those are
//! found from the broad phase's pairs whenever some may have to stop.

use glam::{DVec3, Vec3A, Vec3Swizzles};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Physics;
use super::body::character::CharacterProxy;
use super::body::lattice::Lattice;
use super::body::set::{BodyIndex, BodySet};
use super::body::{Body, BodyId, BodyKind};
use super::broad_phase::box_tree::BoxTree;
use super::broad_phase::grid::{BoundingSphere, TwoLevelGrid};
use super::broad_phase::neighbours::{Nearness, NeighbourSearch};
use super::broad_phase::{BroadPhase, Pair, grid_origin, uncached_pairs};
use super::directory::{Directory, SetId};
use super::local_box::LocalBox;
use super::tuning::{CALM_TICKS, PARK_DISTANCE, RESUME_DISTANCE, SLEEP_CHECK_PERIOD};
use crate::math::{Aabb, BlockBox, CopyOnWrite, DisjointSets, vec_bytes};

/// Names an island for as long as it is stopped. Later islands have higher numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct IslandId(u64);

/// An island that is asleep or parked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Island {
    /// The snapshots and the keyframes of a game share them for as long as the island is stopped.
    pub bodies: CopyOnWrite<BodySet>,
    bounds: Aabb,
    #[serde(skip)]
    id: IslandId,
}

/// All the stopped islands. Each list is in the order of its ids.
#[derive(Default, Serialize, Deserialize)]
pub struct Islands {
    asleep: Vec<Island>,
    parked: Vec<Island>,
    #[serde(skip)]
    last_id: IslandId,
    /// Every sleeping sphere and shell, under the index of its island in `asleep`.
    #[serde(skip)]
    sleepers: TwoLevelGrid,
    /// The same for the bodies that are bounded by boxes.
    #[serde(skip)]
    boxed_sleepers: BoxTree,
    /// The origin that those two were built round. It is `None` while they are out of date.
    #[serde(skip)]
    origin: Option<DVec3>,
}

/// A clone builds its own grid of sleepers when it first needs one.
impl Clone for Islands {
    fn clone(&self) -> Self {
        Self {
            asleep: self.asleep.clone(),
            parked: self.parked.clone(),
            last_id: self.last_id,
            ..Self::default()
        }
    }
}

impl Physics {
    /// Resumes the parked islands that the player has come near, and parks those that are wholly far away.
    pub(super) fn park_and_resume_islands(&mut self, character: &CharacterProxy) {
        let player = character.bounds.centre();
        self.resume_islands(|island| island.is_within(RESUME_DISTANCE, player));

        let is_near = |body: &Body| body.is_within(PARK_DISTANCE, player);
        // A large pile does not fit in the processor's cache. Read backwards, it starts with the bodies that the last
        // tick left there, and ends with those that the broad phase wants first.
        if self.awake.iter().rev().all(is_near) {
            return;
        }
        let pairs = uncached_pairs(&self.awake, grid_origin(character));
        let far = IslandPartition::find(
            pairs.into_iter().chain(self.joined_pairs()),
            self.awake.iter().map(is_near).collect(),
        );
        for bodies in self.take_islands(far) {
            let island = self.islands.create(bodies);
            self.directory.record(SetId::Parked(island.id), &island.bodies);
            self.islands.parked.push(island);
        }
    }

    /// Puts to sleep each island whose bodies have all been calm for long enough. An island stays awake if it holds
    /// one of the `busy` bodies, or one that the character or a kinematic sphere may touch.
    pub(super) fn sleep_calm_islands(&mut self, busy: &[BodyIndex]) {
        // With nothing awake the count stands still, so that the state does too and need not be saved again.
        let elapsed = u32::from(self.awake.len() > 0);
        self.ticks_since_sleep_check = (self.ticks_since_sleep_check + elapsed) % SLEEP_CHECK_PERIOD;
        if self.ticks_since_sleep_check != 0 || self.is_sleep_forbidden {
            return;
        }
        let mut is_restless: Vec<bool> = self.awake.iter().map(|body| body.calm_ticks < CALM_TICKS).collect();
        for &index in self.scratch.narrow_phase.disturbed().iter().chain(busy) {
            is_restless[index as usize] = true;
        }
        if !is_restless.contains(&false) {
            return;
        }
        let calm = IslandPartition::find(self.broad_phase.pairs().chain(self.joined_pairs()), is_restless);
        for mut bodies in self.take_islands(calm) {
            bodies.iter_mut().for_each(|body| body.velocity = Vec3A::ZERO);
            bodies.spheres.iter_mut().for_each(|sphere| sphere.spin = Vec3A::ZERO);
            bodies.rigids.iter_mut().for_each(|rigid| rigid.spin = Vec3A::ZERO);
            bodies.shells.iter_mut().for_each(|shell| shell.velocities.fill(Vec3A::ZERO));
            bodies.lattices.iter_mut().for_each(Lattice::stop);
            let island = self.islands.create(bodies);
            self.directory.record(SetId::Asleep(island.id), &island.bodies);
            self.islands.asleep.push(island);
            self.islands.origin = None;
        }
    }

    /// Takes the bodies of some islands out of the awake set.
    fn take_islands(&mut self, partition: IslandPartition) -> Vec<BodySet> {
        if partition.count == 0 {
            return Vec::new();
        }
        self.broad_phase.invalidate(&mut self.awake.spheres);
        let islands = self.awake.split_off(partition.count, |index| partition.island_of[index]);
        self.directory.record(SetId::Awake, &self.awake);
        islands
    }

    /// Wakes the islands that an awake body or the character is about to touch, and says whether there were any.
    pub(super) fn wake_touched_islands(&mut self, character: &CharacterProxy, origin: DVec3) -> bool {
        let touched = self.islands.touched(&self.awake, &self.broad_phase, character, origin);
        self.activate_islands(&touched);
        !touched.is_empty()
    }

    /// Wakes the sleeping islands that `is_chosen` picks.
    pub(super) fn wake_islands(&mut self, mut is_chosen: impl FnMut(&Island) -> bool) {
        let chosen = self.islands.asleep.iter().filter(|island| is_chosen(island));
        self.activate_islands(&chosen.map(|island| SetId::Asleep(island.id)).collect::<Vec<SetId>>());
    }

    /// Resumes the parked islands that `is_chosen` picks.
    pub(super) fn resume_islands(&mut self, mut is_chosen: impl FnMut(&Island) -> bool) {
        let chosen = self.islands.parked.iter().filter(|island| is_chosen(island));
        self.activate_islands(&chosen.map(|island| SetId::Parked(island.id)).collect::<Vec<SetId>>());
    }

    /// Wakes or resumes the islands that hold any of these bodies.
    pub(super) fn activate_islands_of(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        let locations = ids.into_iter().filter_map(|id| self.directory.get(id));
        let mut sets: Vec<SetId> = locations.map(|at| at.set).filter(|&set| set != SetId::Awake).collect();
        sets.sort_unstable();
        self.activate_islands(&sets);
    }

    /// Moves the bodies of some islands to the end of the awake set. The list must be sorted.
    fn activate_islands(&mut self, sets: &[SetId]) {
        debug_assert!(sets.is_sorted());
        let (asleep, parked) = sets.split_at(sets.partition_point(|set| matches!(set, SetId::Asleep(_))));
        for mut island in extract(&mut self.islands.asleep, asleep, SetId::Asleep) {
            self.validate_set(SetId::Asleep(island.id), &island.bodies);
            island.bodies.iter_mut().for_each(|body| body.calm_ticks = 0);
            self.append_awake(island.bodies.into_inner());
            self.islands.origin = None;
        }
        for island in extract(&mut self.islands.parked, parked, SetId::Parked) {
            self.validate_set(SetId::Parked(island.id), &island.bodies);
            self.append_awake(island.bodies.into_inner());
        }
    }

    fn append_awake(&mut self, bodies: BodySet) {
        self.directory.record_after(SetId::Awake, &bodies, &self.awake);
        self.awake.append(bodies);
    }

    /// Wakes each sleeping body whose cells pass a test. Any box round such cells must pass it too.
    pub fn wake_where(&mut self, test: impl Fn(BlockBox) -> bool) {
        self.wake_islands(|island| {
            test(island.bounds.blocks()) && island.bodies.iter().any(|body| test(body.bounds().blocks()))
        });
    }

    pub fn wake_all(&mut self) {
        self.wake_islands(|_| true);
    }

    pub fn allows_sleep(&self) -> bool {
        !self.is_sleep_forbidden
    }

    pub fn set_sleeping(&mut self, allowed: bool) {
        self.is_sleep_forbidden = !allowed;
        if !allowed {
            self.wake_all();
        }
    }
}

/// Takes the `chosen` islands out of a list, and looks only at those between the first and the last of them.
fn extract(islands: &mut Vec<Island>, chosen: &[SetId], name: fn(IslandId) -> SetId) -> Vec<Island> {
    let (Some(&first), Some(&last)) = (chosen.first(), chosen.last()) else { return Vec::new() };
    let start = islands.partition_point(|island| name(island.id) < first);
    let end = islands.partition_point(|island| name(island.id) <= last);
    islands.extract_if(start..end, |island| chosen.binary_search(&name(island.id)).is_ok()).collect()
}

impl Island {
    /// Whether the bounding box of any of its bodies overlaps a box.
    pub fn overlaps(&self, space: Aabb) -> bool {
        self.bounds.overlaps(space) && self.bodies.iter().any(|body| body.bounds().overlaps(space))
    }

    /// Whether any of its bodies is within a horizontal distance of a point.
    fn is_within(&self, distance: f64, of: DVec3) -> bool {
        self.bounds.nearest(of).xz().distance(of.xz()) < distance
            && self.bodies.iter().any(|body| body.is_within(distance, of))
    }
}

impl Islands {
    /// Makes an island of bodies that are stopping. They are drawn where they are, and no longer between two ticks.
    fn create(&mut self, mut bodies: BodySet) -> Island {
        bodies.iter_mut().for_each(|body| body.last_move = Vec3A::ZERO);
        bodies.rigids.iter_mut().for_each(|rigid| rigid.last_turn = Vec3A::ZERO);
        bodies.shells.iter_mut().for_each(|shell| shell.last_points.clone_from(&shell.points));
        bodies.lattices.iter_mut().for_each(|lattice| lattice.last_points.clone_from(&lattice.points));
        let corners = bodies.iter().map(Body::bounds).flat_map(|bounds| [bounds.min, bounds.max]);
        self.last_id.0 += 1;
        Island { bounds: Aabb::enclosing(corners), bodies: CopyOnWrite::new(bodies), id: self.last_id }
    }

    /// Numbers the islands of a deserialised state, and enters their bodies in the directory.
    pub fn register(&mut self, directory: &mut Directory) {
        for island in self.asleep.iter_mut().chain(&mut self.parked) {
            self.last_id.0 += 1;
            island.id = self.last_id;
        }
        self.sets().for_each(|(set, bodies)| directory.record(set, bodies));
    }

    /// The bodies of each parked island, and then of each sleeping one.
    pub fn sets(&self) -> impl Iterator<Item = (SetId, &BodySet)> {
        let parked = self.parked.iter().map(|island| (SetId::Parked(island.id), &*island.bodies));
        parked.chain(self.asleep.iter().map(|island| (SetId::Asleep(island.id), &*island.bodies)))
    }

    pub fn sets_mut(&mut self) -> impl Iterator<Item = &mut BodySet> {
        self.chosen_sets_mut(|_| true)
    }

    /// The sets that `is_chosen` picks. The others stay shared with any clones.
    pub fn chosen_sets_mut(
        &mut self,
        is_chosen: impl Fn(&BodySet) -> bool,
    ) -> impl Iterator<Item = &mut BodySet> {
        let islands = self.parked.iter_mut().chain(&mut self.asleep);
        islands.filter(move |island| is_chosen(&island.bodies)).map(|island| &mut *island.bodies)
    }

    /// The memory that these hold and do not share with others, in bytes.
    pub fn bytes_beyond(&self, other: &Self) -> usize {
        let shared: FxHashSet<usize> =
            other.asleep.iter().chain(&other.parked).map(|island| island.bodies.address()).collect();
        let sets = self.asleep.iter().chain(&self.parked).map(|island| &island.bodies);
        let own = sets.filter(|set| !shared.contains(&set.address()));
        let bodies: usize = own.map(|set| size_of::<BodySet>() + set.bytes()).sum();
        bodies + vec_bytes(&self.asleep) + vec_bytes(&self.parked)
    }

    pub fn set(&self, set: SetId) -> Option<&BodySet> {
        let (islands, id) = match set {
            SetId::Awake => return None,
            SetId::Asleep(id) => (&self.asleep, id),
            SetId::Parked(id) => (&self.parked, id),
        };
        Some(&*islands[position(islands, id)?].bodies)
    }

    pub fn set_mut(&mut self, set: SetId) -> Option<&mut BodySet> {
        let (islands, id) = match set {
            SetId::Awake => return None,
            SetId::Asleep(id) => (&mut self.asleep, id),
            SetId::Parked(id) => (&mut self.parked, id),
        };
        position(islands, id).map(|at| &mut *islands[at].bodies)
    }

    /// The sleeping islands that the character or an awake body is about to touch, in order.
    ///
    /// A crowd may hide an island from this search. It is found in a later tick, once those that hide it are awake.
    fn touched(
        &mut self,
        awake: &BodySet,
        broad_phase: &BroadPhase,
        character: &CharacterProxy,
        origin: DVec3,
    ) -> Vec<SetId> {
        if self.asleep.is_empty() {
            return Vec::new();
        }
        self.update_sleepers(origin);
        let (mut search, mut touched) = (NeighbourSearch::default(), Vec::new());
        for sleepers in self.sleepers.levels() {
            for awake in broad_phase.grids() {
                search.pairs_between(sleepers, awake, &|_, _| Nearness::Touching, |island, _| {
                    touched.push(island)
                });
            }
        }
        self.add_touched_by_boxes(awake, broad_phase, origin, &mut touched);
        if character.is_solid {
            let path = character.swept_box().moved(-origin);
            let nearness = |_, bound: BoundingSphere| {
                let centre = bound.centre.as_dvec3();
                (path.nearest(centre).distance(centre) < bound.radius.into()).then_some(Nearness::Touching)
            };
            self.boxed_sleepers.for_each(LocalBox::of(path, DVec3::ZERO), |island| touched.push(island));
            for sleepers in self.sleepers.levels() {
                touched.extend(search.near(sleepers, character.swept_bound(origin), 0, nearness));
            }
        }
        touched.sort_unstable();
        touched.into_iter().map(|index| SetId::Asleep(self.asleep[index as usize].id)).collect()
    }

    /// Adds the islands that are touched in a pair that has a box in it. These are some of the pairs that would
    /// join the two into one island, so an island that is woken can go back to sleep with whatever woke it.
    fn add_touched_by_boxes(
        &self,
        awake: &BodySet,
        broad_phase: &BroadPhase,
        origin: DVec3,
        touched: &mut Vec<u32>,
    ) {
        let mut search = NeighbourSearch::default();
        for path in broad_phase.boxes() {
            self.boxed_sleepers.for_each(path, |island| touched.push(island));
            let round_path = BoundingSphere { centre: path.centre(), radius: path.half().length() };
            let nearness = |_, BoundingSphere { centre, radius }| {
                path.overlaps(LocalBox::around(centre, Vec3A::splat(radius))).then_some(Nearness::Touching)
            };
            for sleepers in self.sleepers.levels() {
                touched.extend(search.near(sleepers, round_path, 0, nearness));
            }
        }
        let round = awake.of_kind(BodyKind::Sphere).chain(awake.of_kind(BodyKind::Shell));
        for body in round.take_while(|_| !self.boxed_sleepers.is_empty()) {
            self.boxed_sleepers
                .for_each(LocalBox::of(body.body().swept_box(), origin), |island| touched.push(island));
        }
    }

    fn update_sleepers(&mut self, origin: DVec3) {
        if self.origin.replace(origin) != Some(origin) {
            // The bounds have no margin, so that a neighbour outside the island does not wake it by lying still.
            let bounds = (0..).zip(&self.asleep).flat_map(|(index, island)| {
                let round = island.bodies.refs().filter(|body| body.kind().is_round());
                round.map(move |body| (index, body.body().swept_bound(origin, 0.0)))
            });
            self.sleepers.build(bounds);
            let boxes = (0..).zip(&self.asleep).flat_map(|(index, island)| {
                let boxy = island.bodies.refs().filter(|body| !body.kind().is_round());
                boxy.map(move |body| (index, LocalBox::of(body.bounds(), origin)))
            });
            self.boxed_sleepers.build(&boxes.collect::<Vec<(u32, LocalBox)>>());
        }
    }
}

fn position(islands: &[Island], id: IslandId) -> Option<usize> {
    islands.binary_search_by_key(&id, |island| island.id).ok()
}

/// The islands among the awake bodies that are to stop.
struct IslandPartition {
    count: usize,
    /// The island of each awake body, or `None` if it stays awake.
    island_of: Vec<Option<usize>>,
}

impl IslandPartition {
    /// Joins the bodies into islands by `pairs`, and numbers each island in which no body `stays` awake.
    fn find(pairs: impl Iterator<Item = Pair>, mut stays: Vec<bool>) -> Self {
        let mut islands = DisjointSets::new(stays.len());
        for pair in pairs {
            let [a, b] = pair.map(|index| islands.find(index as usize));
            islands.join(a, b);
            stays[a.min(b)] |= stays[a.max(b)];
        }
        let mut partition = Self { count: 0, island_of: Vec::with_capacity(stays.len()) };
        for (index, stays) in stays.into_iter().enumerate() {
            let first = islands.find(index);
            let island = if first != index {
                partition.island_of[first]
            } else if stays {
                None
            } else {
                partition.count += 1;
                Some(partition.count - 1)
            };
            partition.island_of.push(island);
        }
        partition
    }
}
