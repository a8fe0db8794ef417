//! Soft bodies of one shape, moved eight at a time: a body to each lane.
//!
//! A crew's nodes are interleaved, all eight bodies' first points and then all their second, so that each
//! substep reads and writes them in one sweep. Lanes never mix, so a body moves the same in any crew.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec3A, Vec4};

use super::forces::{Forces, Point};
use super::{Shape, Soft};
use crate::physics::lanes::{LANES, Vectors, Wide, widest};
use crate::physics::node::Node;
use crate::physics::tuning::H;

/// All the soft bodies that are awake.
#[derive(Default)]
pub(in crate::physics) struct Crews {
    crews: Vec<Crew>,
    /// For each body.
    first_nodes: Vec<u32>,
    /// For the points of every crew in turn.
    tracks: Vec<Track>,
    /// Room to work in, for one crew at a time.
    points: Vec<Point>,
    carried: Vec<Vectors>,
}

struct Crew {
    shape: &'static Shape,
    /// A lane that is not needed repeats the first body, and nothing touches it.
    members: [usize; LANES],
    count: usize,
    forces: Forces,
}

/// What is kept of a point from one substep to the next, beside its node.
#[derive(Clone, Copy, Default)]
struct Track {
    /// Where it was when the tick began.
    start: Vectors,
    /// Its velocity before contacts.
    free: Vectors,
}

/// Where one body's nodes are.
#[derive(Clone, Copy, Debug)]
pub(in crate::physics) struct Roll(u32);

impl Roll {
    #[inline(always)]
    pub fn node(self, point: impl Into<u32>) -> u32 {
        self.0 + point.into() * LANES as u32
    }
}

impl Crews {
    /// Forms the crews for a tick, and adds their nodes.
    pub fn muster(&mut self, softs: &[Soft], nodes: &mut Vec<Node>) {
        self.crews.clear();
        for (index, soft) in softs.iter().enumerate() {
            match self.crews.iter_mut().rfind(|crew| std::ptr::eq(crew.shape, soft.shape)) {
                Some(crew) if crew.count < LANES => {
                    crew.members[crew.count] = index;
                    crew.count += 1;
                }
                _ => self.crews.push(Crew {
                    shape: soft.shape,
                    members: [index; LANES],
                    count: 1,
                    forces: Forces::default(),
                }),
            }
        }

        self.first_nodes.resize(softs.len(), 0);
        self.tracks.clear();
        for crew in &mut self.crews {
            for (lane, &member) in crew.members[..crew.count].iter().enumerate() {
                self.first_nodes[member] = (nodes.len() + lane) as u32;
            }
            let members = crew.members.map(|member| &softs[member]);
            crew.forces = Forces::of(members);
            let lightness = members.map(|soft| soft.fabric.mass.recip());
            widest!(simd => for (point, share) in crew.shape.shares.iter().enumerate() {
                let mut track = Track::default();
                track.start.store(Wide::gather(simd, |lane| members[lane].points[point]));
                track.free.store(Wide::gather(simd, |lane| members[lane].velocities[point]));
                self.tracks.push(track);
                let per_share = share.recip();
                nodes.extend((0..LANES).map(|lane| Node::point(members[lane].velocities[point], lightness[lane] * per_share)));
            });
        }
    }

    pub fn roll(&self, soft: usize) -> Roll {
        Roll(self.first_nodes[soft])
    }

    /// Does for the crews' nodes what a [`Carry`](crate::physics::node::Carry) does for any other, with the
    /// bodies' own forces in between.
    pub fn apply_forces(&mut self, mut nodes: &mut [Node], first: bool) {
        let mut tracks = self.tracks.as_mut_slice();
        for Crew { shape, forces, .. } in &mut self.crews {
            let count = shape.rest.len();
            if self.points.len() < count {
                self.points.resize(count, Point::default());
                self.carried.resize(count, Vectors::ZERO);
            }
            let (points, carried, own_nodes, own_tracks);
            (points, carried) = (&mut self.points[..count], &mut self.carried[..count]);
            (own_nodes, nodes) = nodes.split_at_mut(count * LANES);
            (own_tracks, tracks) = tracks.split_at_mut(count);
            let own_nodes = own_nodes.as_chunks_mut().0;
            widest!(simd => end_substep(simd, own_nodes, own_tracks, points, carried, first));
            forces.act(shape, points);
            widest!(simd => begin_substep(simd, own_nodes, own_tracks, points, carried));
        }
    }

    /// Hands back what the crews have kept for their bodies.
    pub fn dismiss(&self, softs: &mut [Soft]) {
        for crew in &self.crews {
            for (lane, &member) in crew.members[..crew.count].iter().enumerate() {
                crew.forces.hand_back(lane, &mut softs[member]);
            }
        }
    }
}

/// Notes the effect of the contacts, moves the nodes on, and lays them out in lanes.
#[inline(always)]
fn end_substep<S: Simd>(
    simd: S,
    nodes: &mut [[Node; LANES]],
    tracks: &[Track],
    points: &mut [Point],
    carried: &mut [Vectors],
    first: bool,
) {
    for (((eight, track), point), carried) in nodes.iter_mut().zip(tracks).zip(points).zip(carried) {
        if !first {
            eight.iter_mut().for_each(|node| node.travel(H));
        }
        let (velocity, _) = Wide::from_rows(simd, eight.each_ref(), |node| &node.linear);
        let (moved, load) = Wide::from_rows(simd, eight.each_ref(), |node| &node.moved);
        let free = track.free.load(simd);
        carried.store(velocity - free);
        point.velocity.store(if first { free } else { velocity });
        point.at.store(track.start.load(simd) + moved);
        point.load.store(load);
    }
}

/// Gives the nodes their new velocities, and a repeat of their contacts.
#[inline(always)]
fn begin_substep<S: Simd>(
    simd: S,
    nodes: &mut [[Node; LANES]],
    tracks: &mut [Track],
    points: &[Point],
    carried: &[Vectors],
) {
    for (((eight, track), point), carried) in nodes.iter_mut().zip(tracks).zip(points).zip(carried) {
        track.free = point.velocity;
        let rows = (point.velocity.load(simd) + carried.load(simd)).to_rows(f32x8::splat(simd, 0.0));
        for (node, row) in eight.iter_mut().zip(rows) {
            node.linear = node.linear * Vec4::W + Vec3A::from_vec4(row.to_array().into()).extend(0.0);
        }
    }
}
