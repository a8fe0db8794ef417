//! The plan says which joints are awake, which parts they join, and in what order they are solved. It follows from the
//! joints and the order of the bodies, so it is kept until either changes.
//!
//! All the joints between two parts are one *edge*. The edges are sorted into trees, which are each solved exactly. An edge
//! that would close a loop goes into a later tree. The world is a fresh leaf for each of its edges, so it closes no loop.

use std::collections::VecDeque;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::part::{PartIndex, PartSource, WORLD_PART};
use super::rows::row_count;
use crate::math::DisjointSets;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::directory::{Directory, SetId};
use crate::physics::joint::list::Joints;
use crate::physics::joint::mount::patch;
use crate::physics::joint::{Joint, JointEnd};

/// An edge has at most this many rows, since its cost grows with their square. Further joints make another edge.
const ROWS_IN_AN_EDGE: usize = 14;
const TREES_IN_A_GROVE: usize = 4;

#[derive(Default)]
pub struct JointPlan {
    /// The revisions of the joints and of the directory that it was made for.
    revisions: Option<[u64; 2]>,
    /// There is one for each part but the world's.
    pub sources: Vec<PartSource>,
    /// The joints in the order of their rows.
    pub links: Vec<PlannedJoint>,
    pub attachments: Vec<PlannedJoint>,
    /// Each comes before the one that leads from its parent to the root.
    pub edges: Vec<TreeEdge>,
    pub groves: Vec<Grove>,
    /// Each body that has a joint, with the number of its contraption, in the order of their indices.
    pub members: Vec<(BodyIndex, usize)>,
    pub contraption_count: usize,
}

#[derive(Clone, Debug)]
pub struct PlannedJoint {
    /// Its place in the list of all joints.
    pub joint: usize,
    pub parts: [PartIndex; 2],
    pub contraption: usize,
    pub rows: Range<usize>,
    /// Whether its second end is the child of its edge. A row has the child's side first.
    pub is_flipped: bool,
}

impl PlannedJoint {
    /// Its parts in the order of its rows' sides.
    pub fn child_and_parent(&self) -> [PartIndex; 2] {
        let [a, b] = self.parts;
        if self.is_flipped { [b, a] } else { [a, b] }
    }
}

#[derive(Clone, Debug)]
pub struct TreeEdge {
    /// The child, which may be the world, and the parent.
    pub parts: [PartIndex; 2],
    pub rows: Range<usize>,
}

/// A few trees that share no part, and are solved together. Each edge of a tree must wait for the last, so a processor is
/// kept busy only if the edges of several take turns.
pub struct Grove {
    pub edges: Range<usize>,
    pub parts: Vec<PartIndex>,
}

/// The joints between two parts, of which the lower is first.
struct JointBundle {
    parts: [PartIndex; 2],
    joints: Vec<PlannedJoint>,
    rows: usize,
}

impl JointPlan {
    pub fn update(&mut self, joints: &Joints, bodies: &BodySet, directory: &Directory) {
        let revisions =
            Some([joints.revision(), if joints.all().is_empty() { 0 } else { directory.revision() }]);
        if self.revisions == revisions {
            return;
        }
        *self = Self { revisions, ..Self::default() };
        let mut awake = self.find_parts(joints.all(), bodies, directory);
        self.count_overlaps();
        self.find_contraptions(&mut awake, bodies.len());
        self.attachments = awake.extract_if(.., |it| joints.all()[it.joint].kind().is_attachment()).collect();
        let mut bundles = bundled(awake, joints.all());
        while !bundles.is_empty() {
            bundles = self.add_forest(bundles, joints.all());
        }
    }

    pub fn source(&self, part: PartIndex) -> Option<&PartSource> {
        self.sources.get(part.checked_sub(1)?)
    }

    /// The number of the contraption that a body is in, if any.
    pub fn contraption_of(&self, body: BodyIndex) -> Option<usize> {
        self.members.binary_search_by_key(&body, |&(member, _)| member).ok().map(|at| self.members[at].1)
    }

    /// Lists the joints that are awake, and makes a source for each part that they are on.
    fn find_parts(&mut self, joints: &[Joint], bodies: &BodySet, directory: &Directory) -> Vec<PlannedJoint> {
        let mut known: FxHashMap<(BodyIndex, Vec<u16>), PartIndex> = FxHashMap::default();
        let mut part_of = |joint: &Joint, end: &JointEnd| {
            let Some(id) = end.body else { return Some(WORLD_PART) };
            let location = directory.get(id).filter(|location| location.set == SetId::Awake)?;
            let body = bodies.index_of(location.kind, location.index);
            let key = (body, patch(bodies.get(body), joint.kind(), end.spot.as_vec3a()));
            Some(*known.entry(key).or_insert_with_key(|(_, patch)| {
                self.sources.push(PartSource { body, patch: patch.clone(), overlaps: 1, contraption: 0 });
                self.sources.len()
            }))
        };
        let planned = |(nth, joint): (usize, &Joint)| {
            let parts = [part_of(joint, &joint.ends[0])?, part_of(joint, &joint.ends[1])?];
            Some(PlannedJoint { joint: nth, parts, contraption: 0, rows: 0..0, is_flipped: false })
        };
        joints.iter().enumerate().filter_map(planned).collect()
    }

    fn count_overlaps(&mut self) {
        let mut uses: FxHashMap<(BodyIndex, u16), u16> = FxHashMap::default();
        for PartSource { body, patch, .. } in &self.sources {
            patch.iter().for_each(|&point| *uses.entry((*body, point)).or_default() += 1);
        }
        for PartSource { body, patch, overlaps, .. } in &mut self.sources {
            *overlaps = patch.iter().map(|&point| uses[&(*body, point)]).max().unwrap_or(1);
        }
    }

    fn find_contraptions(&mut self, awake: &mut [PlannedJoint], body_count: usize) {
        let mut sets = DisjointSets::new(body_count);
        for [a, b] in
            awake.iter().filter_map(|it| Some([self.source(it.parts[0])?, self.source(it.parts[1])?]))
        {
            sets.join(a.body as usize, b.body as usize);
        }
        let mut members: Vec<BodyIndex> = self.sources.iter().map(|source| source.body).collect();
        members.sort_unstable();
        members.dedup();
        // A set is known by its lowest body, which has been numbered before any other of the set.
        for body in members {
            let number =
                self.contraption_of(sets.find(body as usize) as BodyIndex).unwrap_or(self.contraption_count);
            self.contraption_count = self.contraption_count.max(number + 1);
            self.members.push((body, number));
        }
        for nth in 0..self.sources.len() {
            self.sources[nth].contraption = self.contraption_of(self.sources[nth].body).unwrap_or_default();
        }
        for joint in awake {
            joint.contraption =
                self.source(joint.parts[0].max(joint.parts[1])).map_or(0, |it| it.contraption);
        }
    }

    /// Makes trees of as many bundles as close no loop, and gives the rest back.
    fn add_forest(&mut self, bundles: Vec<JointBundle>, joints: &[Joint]) -> Vec<JointBundle> {
        let count = self.sources.len() + 1;
        let (mut sets, mut branches, mut loops) = (DisjointSets::new(count), Vec::new(), Vec::new());
        let mut branches_of: FxHashMap<PartIndex, Vec<usize>> = FxHashMap::default();
        for bundle in bundles {
            let [a, b] = bundle.parts;
            if a != WORLD_PART && sets.find(a) == sets.find(b) {
                loops.push(bundle);
                continue;
            } else if a != WORLD_PART {
                sets.join(a, b);
                branches_of.entry(a).or_default().push(branches.len());
            }
            branches_of.entry(b).or_default().push(branches.len());
            branches.push(Some(bundle));
        }
        let mut seen = FxHashSet::default();
        let roots = branches.iter().flatten().map(|bundle| bundle.parts[1]);
        let roots: Vec<PartIndex> = roots.filter(|&part| seen.insert(sets.find(part))).collect();
        for roots in roots.chunks(TREES_IN_A_GROVE) {
            // The trees are walked from their roots, breadth first, and their edges are then laid out from their leaves.
            let (mut walk, mut parents) = (Vec::new(), VecDeque::from(roots.to_vec()));
            while let Some(parent) = parents.pop_front() {
                for bundle in branches_of[&parent].iter().filter_map(|&branch| branches[branch].take()) {
                    let child = bundle.parts[usize::from(bundle.parts[0] == parent)];
                    parents.extend((child != WORLD_PART).then_some(child));
                    walk.push(([child, parent], bundle.joints));
                }
            }
            let parts = walk.iter().map(|([child, _], _)| *child).chain(roots.iter().copied()).collect();
            self.groves.push(Grove { edges: self.edges.len()..self.edges.len() + walk.len(), parts });
            walk.into_iter().rev().for_each(|(parts, links)| self.add_edge(parts, links, joints));
        }
        loops
    }

    fn add_edge(&mut self, parts: [PartIndex; 2], links: Vec<PlannedJoint>, joints: &[Joint]) {
        let first = self.row_count();
        for link in links {
            let rows = self.row_count()..self.row_count() + row_count(joints[link.joint].kind());
            self.links.push(PlannedJoint { rows, is_flipped: link.parts[0] != parts[0], ..link });
        }
        self.edges.push(TreeEdge { parts, rows: first..self.row_count() });
    }

    pub fn row_count(&self) -> usize {
        self.links.last().map_or(0, |link| link.rows.end)
    }
}

/// Bundles the joints by their parts. Those that hold most come first, so that a loop is closed by its loosest.
fn bundled(mut links: Vec<PlannedJoint>, joints: &[Joint]) -> Vec<JointBundle> {
    links.sort_by_key(|link| std::cmp::Reverse(row_count(joints[link.joint].kind())));
    let (mut bundles, mut latest) =
        (Vec::<JointBundle>::new(), FxHashMap::<[PartIndex; 2], usize>::default());
    for link in links {
        let ([a, b], rows) = (link.parts, row_count(joints[link.joint].kind()));
        let parts = [a.min(b), a.max(b)];
        match latest.get(&parts).map(|&at| &mut bundles[at]).filter(|it| it.rows + rows <= ROWS_IN_AN_EDGE) {
            Some(bundle) => {
                bundle.joints.push(link);
                bundle.rows += rows;
            }
            None => {
                latest.insert(parts, bundles.len());
                bundles.push(JointBundle { parts, joints: vec![link], rows });
            }
        }
    }
    bundles
}
