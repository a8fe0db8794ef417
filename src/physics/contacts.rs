//! Contacts, packed eight to a batch so that no two in a batch share a node, and the one routine that
//! solves them all.
//!
//! A contact is a soft constraint as in Catto's "Solver2D": a stiff, heavily damped spring, solved
//! implicitly, with Coulomb friction. One side is a node. The other is a node (`N = 1`) or a point on a
//! triangle of them (`N = 3`).

use std::f32::consts::TAU;

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use super::lanes::{LANES, Numbers, Vectors, Wide, widest};
use super::memory::ContactKey;
use super::node::{GROUND, Node};
use super::shapes::Plane;
use super::tuning::{CONTACT_DAMPING, CONTACT_HERTZ, H, PARTING_SPEED, SPRING_DEPTH};

const OMEGA: f32 = TAU * CONTACT_HERTZ;
/// The parting speed that a metre of overlap asks for, 1/s.
const BIAS_RATE: f32 = OMEGA / (2.0 * CONTACT_DAMPING + H * OMEGA);
/// The share of its impulse that a contact sheds in an iteration, which is what makes it a spring.
const GIVE: f32 = 1.0 / (1.0 + H * OMEGA * (2.0 * CONTACT_DAMPING + H * OMEGA));

#[derive(Clone, Copy, Debug)]
pub struct Contact<const N: usize> {
    pub a: u32,
    pub b: [u32; N],
    /// The share of each node of `b`. They sum to 1.
    pub weights: [f32; N],
    /// The normal points from `b` to `a`.
    pub plane: Plane,
    pub friction: f32,
    /// The impulse on `a` that the last tick ended with.
    pub impulse: Vec3A,
    pub label: Label,
}

/// Where a contact's impulse is to be remembered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Label {
    /// An index into the balls, or on from there into the soft bodies.
    pub owner: u32,
    pub key: ContactKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// Works out the masses, and applies the remembered impulses.
    WarmStart,
    /// Stops approach and pushes overlaps apart.
    Solve,
    /// Stops approach only, which takes back the speed that pushing apart has added.
    Relax,
}

#[derive(Clone, Debug)]
struct Batch<const N: usize> {
    a: [u32; LANES],
    b: [[u32; LANES]; N],
    weights: [Numbers; N],
    normal: Vectors,
    gap: Numbers,
    friction: Numbers,
    normal_mass: Numbers,
    tangent_mass: Numbers,
    push: Numbers,
    /// The friction impulse. Until the warm start it holds the whole remembered impulse.
    drag: Vectors,
}

/// Contacts among one run of nodes.
#[derive(Debug, Default)]
pub struct Contacts<const N: usize> {
    batches: Vec<Batch<N>>,
    labels: Vec<[Label; LANES]>,
    /// For each node, a bit for each colour it has a contact in. A batch is of one colour.
    colours: Vec<u32>,
    /// For each colour, the place (batch × 8 + lane) for its next contact. Lane 0 means a new batch.
    next: [u32; u32::BITS as usize],
}

impl<const N: usize> Contacts<N> {
    pub fn reset(&mut self, nodes: usize) {
        self.batches.clear();
        self.labels.clear();
        self.colours.clear();
        self.colours.resize(nodes, 0);
        self.next.fill(0);
    }

    #[inline(always)]
    pub fn add(&mut self, contact: Contact<N>) {
        let ends = || contact.b.into_iter().chain([contact.a]).map(|node| node as usize);
        let taken = ends().fold(0, |taken, node| taken | self.colours.get(node).unwrap_or(&0));
        let colour = taken.trailing_ones();
        // A node with more contacts than there are colours gets a batch for each further one.
        let mut spare = 0;
        let next = self.next.get_mut(colour as usize).unwrap_or(&mut spare);
        if (*next as usize).is_multiple_of(LANES) {
            *next = (self.batches.len() * LANES) as u32;
            self.batches.push(Batch::empty());
            self.labels.push(Default::default());
        }
        let (index, lane) = (*next as usize / LANES, *next as usize % LANES);
        *next += 1;
        for node in ends() {
            if let Some(colours) = self.colours.get_mut(node) {
                *colours |= 1_u32.unbounded_shl(colour);
            }
        }

        let batch = &mut self.batches[index];
        batch.a[lane] = contact.a;
        for corner in 0..N {
            batch.b[corner][lane] = contact.b[corner];
            batch.weights[corner].0[lane] = contact.weights[corner];
        }
        batch.normal.set(lane, contact.plane.normal);
        batch.gap.0[lane] = contact.plane.gap;
        batch.friction.0[lane] = contact.friction;
        batch.drag.set(lane, contact.impulse);
        self.labels[index][lane] = contact.label;
    }

    pub fn run(&mut self, pass: Pass, nodes: &mut [Node]) {
        let batches = &mut self.batches;
        match pass {
            _ if batches.is_empty() => {}
            Pass::WarmStart => widest!(simd => for batch in batches { batch.warm_start(simd, nodes) }),
            Pass::Solve => widest!(simd => for batch in batches { batch.solve::<_, true>(simd, nodes) }),
            Pass::Relax => widest!(simd => for batch in batches { batch.solve::<_, false>(simd, nodes) }),
        }
    }

    /// Reports each contact that is pushing, with its impulse on `a`.
    #[inline]
    pub fn harvest(&self, mut keep: impl FnMut(Label, Vec3A)) {
        for (batch, labels) in self.batches.iter().zip(&self.labels) {
            let mut pushing =
                (0..LANES).fold(0_u32, |bits, lane| bits | u32::from(batch.push.0[lane] > 0.0) << lane);
            while pushing != 0 {
                let lane = pushing.trailing_zeros() as usize % LANES;
                pushing &= pushing - 1;
                keep(labels[lane], batch.normal.get(lane) * batch.push.0[lane] + batch.drag.get(lane));
            }
        }
    }
}

/// Eight nodes in registers.
#[derive(Clone, Copy)]
struct Side<S: Simd> {
    velocity: Wide<S>,
    inverse_mass: f32x8<S>,
    rim: Wide<S>,
    rim_gain: f32x8<S>,
    moved: Wide<S>,
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn gather(simd: S, nodes: &[Node], indices: &[u32; LANES]) -> Self {
        let (mut linear, mut rim, mut moved) =
            ([&Node::GROUND.linear; 8], [&Node::GROUND.rim; 8], [&Node::GROUND.moved; 8]);
        for lane in 0..LANES {
            let node = nodes.get(indices[lane] as usize).unwrap_or(&Node::GROUND);
            (linear[lane], rim[lane], moved[lane]) = (&node.linear, &node.rim, &node.moved);
        }
        let (velocity, inverse_mass) = Wide::from_rows(simd, linear);
        let (rim, rim_gain) = Wide::from_rows(simd, rim);
        Self { velocity, inverse_mass, rim, rim_gain, moved: Wide::from_rows(simd, moved).0 }
    }

    /// Writes the nodes back, having given them an impulse and, if they can spin, a twist.
    #[inline(always)]
    fn scatter(&self, nodes: &mut [Node], indices: &[u32; LANES], impulse: Wide<S>, twist: Option<Wide<S>>) {
        let linear = (self.velocity + impulse * self.inverse_mass).to_rows(self.inverse_mass);
        let rim = (self.rim + twist.unwrap_or(self.rim) * self.rim_gain).to_rows(self.rim_gain);
        for lane in 0..LANES {
            if let Some(node) = nodes.get_mut(indices[lane] as usize) {
                linear[lane].store_array(node.linear.as_mut());
                if twist.is_some() {
                    rim[lane].store_array(node.rim.as_mut());
                }
            }
        }
    }
}

impl<const N: usize> Batch<N> {
    fn empty() -> Self {
        Self {
            a: [GROUND; LANES],
            b: [[GROUND; LANES]; N],
            weights: [Numbers::default(); N],
            normal: Vectors::default(),
            gap: Numbers::default(),
            friction: Numbers::default(),
            normal_mass: Numbers::default(),
            tangent_mass: Numbers::default(),
            push: Numbers::default(),
            drag: Vectors::default(),
        }
    }

    /// The nodes of side `b`, and the one node that they act as.
    #[inline(always)]
    fn gather_b<S: Simd>(&self, simd: S, nodes: &[Node]) -> ([Side<S>; N], Side<S>) {
        let mut corners = [Side::gather(simd, nodes, &self.b[0]); N];
        if N == 1 {
            return (corners, corners[0]);
        }
        let (zero, nil) = (Wide::splat(simd, Vec3A::ZERO), f32x8::splat(simd, 0.0));
        let mut blend = Side { velocity: zero, inverse_mass: nil, rim: zero, rim_gain: nil, moved: zero };
        for (index, corner) in corners.iter_mut().enumerate() {
            if index > 0 {
                *corner = Side::gather(simd, nodes, &self.b[index]);
            }
            let weight = self.weights[index].load(simd);
            blend.velocity = blend.velocity + corner.velocity * weight;
            blend.moved = blend.moved + corner.moved * weight;
            blend.inverse_mass += corner.inverse_mass * weight * weight;
        }
        (corners, blend)
    }

    /// Gives `a` an impulse at the contact, and `b` its opposite.
    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, nodes: &mut [Node], a: &Side<S>, b: &[Side<S>; N], impulse: Wide<S>) {
        let twist = impulse.cross(self.normal.load(simd));
        a.scatter(nodes, &self.a, impulse, Some(twist));
        for (index, corner) in b.iter().enumerate() {
            let share = if N == 1 { f32x8::splat(simd, -1.0) } else { -self.weights[index].load(simd) };
            corner.scatter(nodes, &self.b[index], impulse * share, (N == 1).then_some(twist));
        }
    }

    #[inline(always)]
    fn warm_start<S: Simd>(&mut self, simd: S, nodes: &mut [Node]) {
        let a = Side::gather(simd, nodes, &self.a);
        let (corners, b) = self.gather_b(simd, nodes);
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let inverse_mass = a.inverse_mass + b.inverse_mass;
        let used = inverse_mass.simd_gt(zero);
        self.normal_mass.store(used.select(one / inverse_mass, zero));
        self.tangent_mass.store(used.select(one / (inverse_mass + a.rim_gain + b.rim_gain), zero));

        let (normal, remembered) = (self.normal.load(simd), self.drag.load(simd));
        let along = remembered.dot(normal);
        let (push, drag) = (along.max(zero), remembered - normal * along);
        self.push.store(push);
        self.drag.store(drag);
        self.apply(simd, nodes, &a, &corners, normal * push + drag);

        for lane in 0..LANES {
            for index in self.b.iter().chain([&self.a]).map(|side| side[lane]) {
                if let Some(node) = nodes.get_mut(index as usize) {
                    node.moved.w += self.push.0[lane];
                }
            }
        }
    }

    #[inline(always)]
    fn solve<S: Simd, const PUSH_APART: bool>(&mut self, simd: S, nodes: &mut [Node]) {
        let a = Side::gather(simd, nodes, &self.a);
        let (corners, b) = self.gather_b(simd, nodes);
        let zero = f32x8::splat(simd, 0.0);
        let normal = self.normal.load(simd);
        let relative = a.velocity - b.velocity;
        let parting = relative.dot(normal);

        // Across a gap the two may approach just fast enough to close it. In overlap the spring acts.
        let gap = self.gap.load(simd) + (a.moved - b.moved).dot(normal);
        let open = gap.simd_gt(zero);
        let spring = if PUSH_APART { gap.max(-SPRING_DEPTH) * BIAS_RATE } else { zero };
        let bias = open.select(gap * (1.0 / H), spring);
        let old_push = self.push.load(simd);
        let rigid = (old_push - self.normal_mass.load(simd) * (parting + bias)).max(zero);
        let push = if PUSH_APART { open.select(rigid, rigid * (1.0 - GIVE)) } else { rigid };
        self.push.store(push);

        let slip = relative - normal * parting + normal.cross(a.rim + b.rim);
        let old_drag = self.drag.load(simd);
        let grip = old_drag - slip * self.tangent_mass.load(simd);
        let limit = push * self.friction.load(simd);
        let drag = grip * (limit / grip.dot(grip).sqrt().max(limit).max(f32::MIN_POSITIVE));
        self.drag.store(drag);

        self.apply(simd, nodes, &a, &corners, normal * (push - old_push) + (drag - old_drag));
        if PUSH_APART && gap.simd_lt(-SPRING_DEPTH).any_true() {
            self.separate(nodes, gap.to_array());
        }
    }

    /// Moves nodes out of the overlap that is too deep for the spring. It leaves their velocities alone, so a
    /// fruit that swells or is spawned in a pile nudges its neighbours and cannot launch them.
    #[cold]
    fn separate(&self, nodes: &mut [Node], gaps: [f32; LANES]) {
        for (lane, gap) in gaps.into_iter().enumerate().filter(|&(_, gap)| gap < -SPRING_DEPTH) {
            let shift = self.normal.get(lane)
                * ((-gap - SPRING_DEPTH).min(PARTING_SPEED * H) * self.normal_mass.0[lane]);
            let b = self.b.iter().zip(&self.weights).map(|(side, weights)| (side[lane], -weights.0[lane]));
            for (index, share) in b.chain([(self.a[lane], 1.0)]) {
                if let Some(node) = nodes.get_mut(index as usize) {
                    node.moved += (shift * (share * node.linear.w)).extend(0.0);
                }
            }
        }
    }
}
