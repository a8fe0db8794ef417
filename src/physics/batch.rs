//! Contacts packed eight to a batch, so that no two in a batch share a node, and the one routine that
//! solves them all.
//!
//! A contact is a soft constraint as in Catto's "Solver2D": a stiff, heavily damped spring, solved
//! implicitly, with Coulomb friction. Side `a` is a node. Side `b` is the blocks (`N = 0`), a node (`N = 1`)
//! or a point on a triangle of nodes (`N = 3`). The normal points from `b` to `a`.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;
use serde::{Deserialize, Serialize};

use super::lanes::{LANES, Numbers, Vectors, Wide, widest};
use super::node::Node;
use super::shapes::meet_spheres;
use super::tuning::{DT, FRICTION, PARTING_SPEED, Stepping};
use crate::math::ones;

/// A lane that is not in use has the nodes of lane 0 and no mass, so the hot loops need no test for it.
#[derive(Clone, Debug)]
pub struct Batch<const N: usize> {
    pub a: [u32; LANES],
    pub b: [[u32; LANES]; N],
    pub weights: [Numbers; N],
    pub normal: Vectors,
    pub gap: Numbers,
    pub friction: Numbers,
    /// Above zero in each lane that is in use, even before the warm start has worked it out.
    normal_mass: Numbers,
    tangent_mass: Numbers,
    /// The impulse on `a` is `normal` × `push` + `drag`. After the warm start, `drag` is just the friction.
    push: Numbers,
    pub drag: Vectors,
}

/// Batches among one run of nodes.
#[derive(Debug, Default)]
pub struct Batches<const N: usize> {
    pub list: Vec<Batch<N>>,
    /// The impulses are for this share of a tick.
    span: f32,
    /// For each node, a bit for each colour it has a contact in. A batch is of one colour.
    colours: Vec<u32>,
    /// For each colour, the place (batch × 8 + lane) for its next contact. Lane 0 means a new batch.
    next: [u32; u32::BITS as usize],
}

/// What batches carry from one tick to the next.
#[derive(Clone, Serialize, Deserialize)]
pub struct Impulses {
    span: f32,
    /// For each lane that is pushing: its place, normal, push and drag.
    lanes: Vec<(u32, Vec3A, f32, Vec3A)>,
}

impl<const N: usize> Batches<N> {
    pub fn impulses(&self) -> Impulses {
        let lanes = self.list.iter().flat_map(|batch| (0..LANES).map(move |lane| (batch, lane)));
        let pushing = (0..).zip(lanes).filter(|(_, (batch, lane))| batch.push.0[*lane] > 0.0);
        let lanes = pushing
            .map(|(place, (batch, lane))| {
                (place, batch.normal.get(lane), batch.push.0[lane], batch.drag.get(lane))
            })
            .collect();
        Impulses { span: self.span, lanes }
    }

    pub fn restore(&mut self, Impulses { span, lanes }: Impulses) {
        self.span = span;
        self.list.iter_mut().for_each(|batch| batch.drag = Vectors::ZERO);
        for (place, normal, push, drag) in lanes {
            let lane = place as usize % LANES;
            if let Some(batch) = self.list.get_mut(place as usize / LANES) {
                batch.normal.set(lane, normal);
                batch.push.0[lane] = push;
                batch.drag.set(lane, drag);
            }
        }
    }

    /// Empties the batches. Any node beyond the first `nodes` must be immovable, as many lanes may share it.
    /// New contacts come with their impulse for a whole tick.
    pub fn reset(&mut self, nodes: usize) {
        if !self.list.is_empty() {
            self.colours.clear();
        }
        self.list.clear();
        self.span = 1.0;
        self.colours.resize(nodes, 0);
        self.next.fill(0);
    }

    /// Finds a batch and a lane for a contact between these nodes.
    #[inline(always)]
    pub fn seat(&mut self, a: u32, b: [u32; N]) -> (usize, usize) {
        let ends = || b.into_iter().chain([a]).map(|node| node as usize);
        let taken = ends().fold(0, |taken, node| taken | self.colours.get(node).unwrap_or(&0));
        let colour = taken.trailing_ones();
        // A node with more contacts than there are colours gets a batch for each further one.
        let mut spare = 0;
        let next = self.next.get_mut(colour as usize).unwrap_or(&mut spare);
        if (*next as usize).is_multiple_of(LANES) {
            *next = (self.list.len() * LANES) as u32;
            self.list.push(Batch::new(a, b));
        }
        let (index, lane) = (*next as usize / LANES, *next as usize % LANES);
        *next += 1;
        for node in ends() {
            if let Some(colours) = self.colours.get_mut(node) {
                *colours |= 1_u32.unbounded_shl(colour);
            }
        }
        let batch = &mut self.list[index];
        batch.normal_mass.0[lane] = 1.0;
        batch.a[lane] = a;
        (0..N).for_each(|corner| batch.b[corner][lane] = b[corner]);
        (index, lane)
    }

    /// Works out the masses, and applies the impulses that the last tick ended with. With `offsets`, the
    /// contacts are between balls that were that far apart before they drifted, and their planes are laid
    /// afresh.
    pub fn warm_start(&mut self, nodes: &mut [Node], stepping: &Stepping, offsets: Option<&[Vectors]>) {
        let span = 1.0 / stepping.substeps as f32;
        let scale = span / std::mem::replace(&mut self.span, span);
        match offsets {
            None => {
                widest!(simd => for batch in &mut self.list { batch.warm_start(simd, nodes, stepping, scale, None) })
            }
            Some(offsets) => widest!(simd => for (batch, offset) in self.list.iter_mut().zip(offsets) {
                batch.warm_start(simd, nodes, stepping, scale, Some(offset));
            }),
        }
    }

    /// One iteration over every contact.
    pub fn solve(&mut self, nodes: &mut [Node], stepping: &Stepping) {
        widest!(simd => for batch in &mut self.list { batch.solve(simd, nodes, stepping) });
    }

    /// Reports the batch and lane of each contact that is pushing, with its impulse on `a` for a whole tick.
    #[inline]
    pub fn harvest(&self, mut keep: impl FnMut(usize, usize, Vec3A)) {
        let scale = self.span.recip();
        for (index, batch) in self.list.iter().enumerate() {
            let pushing =
                (0..LANES).fold(0_u32, |bits, lane| bits | u32::from(batch.push.0[lane] > 0.0) << lane);
            for lane in ones(pushing) {
                keep(
                    index,
                    lane,
                    (batch.normal.get(lane) * batch.push.0[lane] + batch.drag.get(lane)) * scale,
                );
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
    drift: Wide<S>,
    radius: f32x8<S>,
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn ground(simd: S) -> Self {
        let (still, zero) = (Wide::splat(simd, Vec3A::ZERO), f32x8::splat(simd, 0.0));
        Self {
            velocity: still,
            inverse_mass: zero,
            rim: still,
            rim_gain: zero,
            moved: still,
            drift: still,
            radius: zero,
        }
    }

    #[inline(always)]
    fn gather(simd: S, nodes: &[Node], indices: &[u32; LANES]) -> Self {
        let mut eight = [&Node::GROUND; LANES];
        for lane in 0..LANES {
            eight[lane] = &nodes[indices[lane] as usize];
        }
        // Rows that a pass does not use are never loaded.
        let (velocity, inverse_mass) = Wide::from_rows(simd, eight, |node| &node.linear);
        let (rim, rim_gain) = Wide::from_rows(simd, eight, |node| &node.rim);
        let (moved, _) = Wide::from_rows(simd, eight, |node| &node.moved);
        let (drift, radius) = Wide::from_rows(simd, eight, |node| &node.drift);
        Self { velocity, inverse_mass, rim, rim_gain, moved, drift, radius }
    }

    /// Writes the nodes back, having given them an impulse and, if they can spin, a twist.
    #[inline(always)]
    fn scatter(&self, nodes: &mut [Node], indices: &[u32; LANES], impulse: Wide<S>, twist: Option<Wide<S>>) {
        let linear = (self.velocity + impulse * self.inverse_mass).to_rows(self.inverse_mass);
        let rim = (self.rim + twist.unwrap_or(self.rim) * self.rim_gain).to_rows(self.rim_gain);
        // Lane 0 goes last, over the unused lanes that share its nodes.
        for lane in (0..LANES).rev() {
            let node = &mut nodes[indices[lane] as usize];
            linear[lane].store_array(node.linear.as_mut());
            if twist.is_some() {
                rim[lane].store_array(node.rim.as_mut());
            }
        }
    }
}

impl<const N: usize> Batch<N> {
    #[inline]
    fn new(a: u32, b: [u32; N]) -> Self {
        Self {
            a: [a; LANES],
            b: b.map(|node| [node; LANES]),
            weights: [Numbers([1.0; LANES]); N],
            normal: Vectors::ZERO,
            gap: Numbers([1.0; LANES]),
            friction: Numbers([FRICTION; LANES]),
            normal_mass: Numbers::ZERO,
            tangent_mass: Numbers::ZERO,
            push: Numbers::ZERO,
            drag: Vectors::ZERO,
        }
    }

    /// The nodes of side `b`, and the one node that they act as.
    #[inline(always)]
    fn gather_b<S: Simd>(&self, simd: S, nodes: &[Node]) -> ([Side<S>; N], Side<S>) {
        let mut blend = Side::ground(simd);
        let mut corners = [blend; N];
        for (index, corner) in corners.iter_mut().enumerate() {
            *corner = Side::gather(simd, nodes, &self.b[index]);
            if N == 1 {
                blend = *corner;
                break;
            }
            let weight = self.weights[index].load(simd);
            blend.velocity += corner.velocity * weight;
            blend.moved += corner.moved * weight;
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
    fn warm_start<S: Simd>(
        &mut self,
        simd: S,
        nodes: &mut [Node],
        stepping: &Stepping,
        scale: f32,
        offset: Option<&Vectors>,
    ) {
        let a = Side::gather(simd, nodes, &self.a);
        let (corners, b) = self.gather_b(simd, nodes);
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let inverse_mass = a.inverse_mass + b.inverse_mass;
        let used = self.normal_mass.load(simd).simd_gt(zero);
        self.normal_mass.store(used.select(one / inverse_mass, zero));
        self.tangent_mass.store(used.select(one / (inverse_mass + a.rim_gain + b.rim_gain), zero));

        let remembered = (self.normal.load(simd) * self.push.load(simd) + self.drag.load(simd))
            * f32x8::splat(simd, scale);
        if let Some(offset) = offset {
            let motion = (a.velocity - b.velocity) * f32x8::splat(simd, DT);
            let (normal, gap) =
                meet_spheres(offset.load(simd) + a.drift - b.drift, motion, a.radius + b.radius);
            self.normal.store(normal);
            self.gap.store(used.select(gap, one));
        }
        let normal = self.normal.load(simd);
        let along = remembered.dot(normal);
        let (mut push, mut drag) = (along.max(zero), remembered - normal * along);
        if stepping.kick.is_finite() {
            let kept = stepping.kick / (push * inverse_mass).max(stepping.kick);
            (push, drag) = (push * kept, drag * kept);
        }
        self.push.store(push);
        self.drag.store(drag);
        self.apply(simd, nodes, &a, &corners, normal * push + drag);

        for lane in 0..LANES {
            nodes[self.a[lane] as usize].moved.w += self.push.0[lane];
            for (corner, weights) in self.b.iter().zip(&self.weights) {
                nodes[corner[lane] as usize].moved.w +=
                    self.push.0[lane] * if N == 1 { 1.0 } else { weights.0[lane] };
            }
        }
    }

    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, nodes: &mut [Node], stepping: &Stepping) {
        let a = Side::gather(simd, nodes, &self.a);
        let (corners, b) = self.gather_b(simd, nodes);
        let zero = f32x8::splat(simd, 0.0);
        let normal = self.normal.load(simd);
        let relative = a.velocity - b.velocity;
        let parting = relative.dot(normal);

        // Across a gap the two may approach just fast enough to close it. In overlap the spring acts.
        let gap = self.gap.load(simd) + (a.moved - b.moved).dot(normal);
        let open = gap.simd_gt(zero);
        let bias = open.select(gap * stepping.rate, gap.max(-stepping.depth) * stepping.bias_rate);
        let old_push = self.push.load(simd);
        let rigid = (old_push - self.normal_mass.load(simd) * (parting + bias)).max(zero);
        let push = open.select(rigid, rigid * stepping.firmness);
        self.push.store(push);

        let slip = relative - normal * parting + normal.cross(a.rim + b.rim);
        let old_drag = self.drag.load(simd);
        let grip = old_drag - slip * self.tangent_mass.load(simd);
        let drag = grip.no_longer_than(push * self.friction.load(simd));
        self.drag.store(drag);

        self.apply(simd, nodes, &a, &corners, normal * (push - old_push) + (drag - old_drag));
        if gap.simd_lt(-stepping.depth).any_true() {
            self.separate(nodes, gap.to_array(), stepping);
        }
    }

    /// Moves nodes out of the overlap that is too deep for the spring. It leaves their velocities alone, so a
    /// fruit that swells or is spawned in a pile nudges its neighbours and cannot launch them.
    #[cold]
    fn separate(&self, nodes: &mut [Node], gaps: [f32; LANES], stepping: &Stepping) {
        for (lane, gap) in gaps.into_iter().enumerate().filter(|&(_, gap)| gap < -stepping.depth) {
            let shift = self.normal.get(lane)
                * ((-gap - stepping.depth).min(PARTING_SPEED / stepping.rate) * self.normal_mass.0[lane]);
            let b = self.b.iter().zip(&self.weights).map(|(side, weights)| (side[lane], -weights.0[lane]));
            for (index, share) in b.chain([(self.a[lane], 1.0)]) {
                let node = &mut nodes[index as usize];
                node.moved += (shift * (share * node.linear.w)).extend(0.0);
            }
        }
    }
}
