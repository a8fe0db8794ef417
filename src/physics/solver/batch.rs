//! The contact solver. Contacts are packed eight to a batch, so that no two in a batch share a movable node, and
//! each batch is solved with SIMD.
//!
//! A contact is a soft constraint, as in Catto's "Solver2D": a stiff, heavily damped spring that is solved
//! implicitly, with Coulomb friction. Side `a` is a node. Side `b` is the blocks (`N = 0`), a node (`N = 1`), a
//! spot on a triangle of nodes (`N = 3`), or a larger blend of nodes. The normal points from `b` to `a`.

use fearless_simd::{f32x8, prelude::*};
use glam::{Vec3A, Vec4};
use serde::{Deserialize, Serialize};

use super::SolverPass;
use super::colouring::Colouring;
use super::layout::NodeIndex;
use super::node::Node;
use super::stepping::Stepping;
use crate::math::{ones, vec_bytes};
use crate::physics::narrow_phase::geometry::collide_spheres_wide;
use crate::physics::simd::{FloatLanes, LANES, VectorLanes, WideVec3, widest};
use crate::physics::tuning::{DT, FRICTION, LIFT, LIFT_ONSET, PARTING_RATE, PARTING_SPEED};

/// Up to eight contacts. A lane that is not in use has the nodes of lane 0 and no mass, so the hot loops need no
/// test for it.
#[derive(Clone, Debug)]
pub struct ContactBatch<const N: usize> {
    pub a: [NodeIndex; LANES],
    pub b: [[NodeIndex; LANES]; N],
    pub weights: [FloatLanes; N],
    pub normal: VectorLanes,
    pub gap: FloatLanes,
    /// The coefficient of friction.
    pub friction: FloatLanes,
    /// The effective mass along the normal. It is above zero in each lane that is in use, even before the warm
    /// start has worked it out.
    normal_mass: FloatLanes,
    tangent_mass: FloatLanes,
    /// The whole impulse on `a` is `normal` × `normal_impulse` + `friction_impulse`.
    normal_impulse: FloatLanes,
    friction_impulse: VectorLanes,
}

/// The batches of some contacts among one run of nodes.
#[derive(Debug, Default)]
pub struct ContactBatches<const N: usize> {
    pub list: Vec<ContactBatch<N>>,
    /// The stored impulses are those of this share of a tick.
    span: f32,
    /// All the contacts of a batch have one colour.
    colouring: Colouring,
    /// The place for the next contact of each colour, as batch × 8 + lane. Lane 0 means that a new batch is needed.
    next: Vec<u32>,
    contacts: usize,
}

/// The exact impulses of some batches, for cloning and saving.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedImpulses {
    span: f32,
    /// The place, normal, normal impulse and friction impulse of each lane that is pushing.
    lanes: Vec<(u32, Vec3A, f32, Vec3A)>,
}

impl SavedImpulses {
    /// The memory that they hold, in bytes.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + vec_bytes(&self.lanes)
    }
}

impl<const N: usize> ContactBatches<N> {
    pub fn save_impulses(&self) -> SavedImpulses {
        let lanes = self.list.iter().flat_map(|batch| (0..LANES).map(move |lane| (batch, lane)));
        let pushing = (0..).zip(lanes).filter(|(_, (batch, lane))| batch.normal_impulse.0[*lane] > 0.0);
        let lanes = pushing
            .map(|(place, (batch, lane))| {
                (
                    place,
                    batch.normal.get(lane),
                    batch.normal_impulse.0[lane],
                    batch.friction_impulse.get(lane),
                )
            })
            .collect();
        SavedImpulses { span: self.span, lanes }
    }

    pub fn restore_impulses(&mut self, SavedImpulses { span, lanes }: SavedImpulses) {
        self.span = span;
        self.list.iter_mut().for_each(|batch| batch.friction_impulse = VectorLanes::ZERO);
        for (place, normal, push, friction) in lanes {
            let lane = place as usize % LANES;
            if let Some(batch) = self.list.get_mut(place as usize / LANES) {
                batch.normal.set(lane, normal);
                batch.normal_impulse.0[lane] = push;
                batch.friction_impulse.set(lane, friction);
            }
        }
    }

    /// Empties the batches. Any node beyond the first `nodes` must be immovable, because many lanes may share it.
    pub fn reset(&mut self, nodes: usize) {
        self.list.clear();
        self.colouring.reset(nodes);
        self.next.clear();
        (self.span, self.contacts) = (1.0, 0);
    }

    /// How many contacts the batches hold.
    pub fn len(&self) -> usize {
        self.contacts
    }

    /// Finds a batch and a lane for a contact between these nodes.
    #[inline(always)]
    pub fn allocate(&mut self, a: NodeIndex, b: [NodeIndex; N]) -> (usize, usize) {
        let colour = self.colouring.choose(a, b);
        if colour >= self.next.len() {
            self.next.resize(colour + 1, 0);
        }
        let next = &mut self.next[colour];
        if (*next as usize).is_multiple_of(LANES) {
            *next = (self.list.len() * LANES) as u32;
            self.list.push(ContactBatch::new(a, b));
        }
        let (index, lane) = (*next as usize / LANES, *next as usize % LANES);
        *next += 1;
        self.contacts += 1;
        let batch = &mut self.list[index];
        debug_assert!(
            b.into_iter()
                .chain([a])
                .all(|node| !self.colouring.is_movable(node) || !batch.has_node(node, lane)),
            "two lanes of a batch would write to one node"
        );
        batch.normal_mass.0[lane] = 1.0;
        batch.a[lane] = a;
        (0..N).for_each(|corner| batch.b[corner][lane] = b[corner]);
        (index, lane)
    }

    /// Passes once over every contact. If there are `offsets`, the contacts are between spheres that were that far
    /// apart before they drifted, and a warm start works their planes out again.
    pub fn run(
        &mut self,
        pass: SolverPass,
        nodes: &mut [Node],
        stepping: &Stepping,
        offsets: Option<&[VectorLanes]>,
    ) {
        match pass {
            _ if self.list.is_empty() => {}
            SolverPass::WarmStart => self.warm_start(nodes, stepping, offsets),
            SolverPass::Solve => {
                widest!(simd => for batch in &mut self.list { batch.solve(simd, nodes, stepping) })
            }
        }
    }

    /// Works out the effective masses, and applies the impulses that the last tick ended with.
    fn warm_start(&mut self, nodes: &mut [Node], stepping: &Stepping, offsets: Option<&[VectorLanes]>) {
        let span = 1.0 / stepping.substeps as f32;
        let scale = span / std::mem::replace(&mut self.span, span);
        match offsets {
            None => widest!(simd => for batch in &mut self.list {
                batch.warm_start(simd, nodes, stepping, scale, None);
            }),
            Some(offsets) => widest!(simd => for (batch, offset) in self.list.iter_mut().zip(offsets) {
                batch.warm_start(simd, nodes, stepping, scale, Some(offset));
            }),
        }
    }

    /// Reports the batch and lane of each contact that is pushing, with its impulse on `a` for a whole tick.
    #[inline]
    pub fn for_each_impulse(&self, mut report: impl FnMut(usize, usize, Vec3A)) {
        let scale = self.span.recip();
        for (index, batch) in self.list.iter().enumerate() {
            let pushing = (0..LANES)
                .fold(0_u32, |bits, lane| bits | u32::from(batch.normal_impulse.0[lane] > 0.0) << lane);
            for lane in ones(pushing) {
                let along_normal = batch.normal.get(lane) * batch.normal_impulse.0[lane];
                report(index, lane, (along_normal + batch.friction_impulse.get(lane)) * scale);
            }
        }
    }
}

/// Eight nodes in registers.
#[derive(Clone, Copy)]
struct WideNode<S: Simd> {
    velocity: WideVec3<S>,
    inverse_mass: f32x8<S>,
    rim: WideVec3<S>,
    rim_response: f32x8<S>,
    moved: WideVec3<S>,
    load: f32x8<S>,
    drift: WideVec3<S>,
    radius: f32x8<S>,
}

impl<S: Simd> WideNode<S> {
    #[inline(always)]
    fn ground(simd: S) -> Self {
        let (still, zero) = (WideVec3::splat(simd, Vec3A::ZERO), f32x8::splat(simd, 0.0));
        Self {
            velocity: still,
            inverse_mass: zero,
            rim: still,
            rim_response: zero,
            moved: still,
            load: zero,
            drift: still,
            radius: zero,
        }
    }

    #[inline(always)]
    fn gather(simd: S, nodes: &[Node], indices: &[NodeIndex; LANES]) -> Self {
        let mut eight = [&Node::GROUND; LANES];
        for lane in 0..LANES {
            eight[lane] = &nodes[indices[lane] as usize];
        }
        // Rows that a pass does not use are never loaded.
        let (velocity, inverse_mass) = WideVec3::from_rows(simd, eight, |node| &node.linear);
        let (rim, rim_response) = WideVec3::from_rows(simd, eight, |node| &node.rim);
        let (moved, load) = WideVec3::from_rows(simd, eight, |node| &node.moved);
        let (drift, radius) = WideVec3::from_rows(simd, eight, |node| &node.drift);
        Self { velocity, inverse_mass, rim, rim_response, moved, load, drift, radius }
    }

    /// Gives the nodes an impulse and, if they can spin, an angular impulse, and writes them back.
    #[inline(always)]
    fn scatter(
        &self,
        nodes: &mut [Node],
        indices: &[NodeIndex; LANES],
        impulse: WideVec3<S>,
        twist: Option<WideVec3<S>>,
    ) {
        let linear = (self.velocity + impulse * self.inverse_mass).to_rows(self.inverse_mass);
        let rim = (self.rim + twist.unwrap_or(self.rim) * self.rim_response).to_rows(self.rim_response);
        // Lane 0 is written last, so that it overwrites the unused lanes that share its nodes.
        for lane in (0..LANES).rev() {
            let node = &mut nodes[indices[lane] as usize];
            linear[lane].store_array(node.linear.as_mut());
            if twist.is_some() {
                rim[lane].store_array(node.rim.as_mut());
            }
        }
    }
}

impl<const N: usize> ContactBatch<N> {
    #[inline]
    fn new(a: NodeIndex, b: [NodeIndex; N]) -> Self {
        Self {
            a: [a; LANES],
            b: b.map(|node| [node; LANES]),
            weights: [FloatLanes([1.0; LANES]); N],
            normal: VectorLanes::ZERO,
            gap: FloatLanes([1.0; LANES]),
            friction: FloatLanes([FRICTION; LANES]),
            normal_mass: FloatLanes::ZERO,
            tangent_mass: FloatLanes::ZERO,
            normal_impulse: FloatLanes::ZERO,
            friction_impulse: VectorLanes::ZERO,
        }
    }

    /// Whether any of the first `lanes` contacts has a node.
    fn has_node(&self, node: NodeIndex, lanes: usize) -> bool {
        self.b.iter().chain([&self.a]).any(|side| side[..lanes].contains(&node))
    }

    /// Gives a new contact the impulse on `a` that it is to be warm-started with. The warm start splits it into its
    /// normal part and its friction.
    #[inline(always)]
    pub fn set_last_impulse(&mut self, lane: usize, impulse: Vec3A) {
        self.friction_impulse.set(lane, impulse);
    }

    /// Loads the nodes of side `b`, and also blends them into the one node that they act as.
    #[inline(always)]
    fn gather_b<S: Simd>(&self, simd: S, nodes: &[Node]) -> ([WideNode<S>; N], WideNode<S>) {
        let mut blend = WideNode::ground(simd);
        let mut corners = [blend; N];
        for (index, corner) in corners.iter_mut().enumerate() {
            *corner = WideNode::gather(simd, nodes, &self.b[index]);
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
    fn apply<S: Simd>(
        &self,
        simd: S,
        nodes: &mut [Node],
        a: &WideNode<S>,
        b: &[WideNode<S>; N],
        impulse: WideVec3<S>,
    ) {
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
        offset: Option<&VectorLanes>,
    ) {
        let a = WideNode::gather(simd, nodes, &self.a);
        let (corners, b) = self.gather_b(simd, nodes);
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let inverse_mass = a.inverse_mass + b.inverse_mass;
        let used = self.normal_mass.load(simd).simd_gt(zero);
        self.normal_mass.store(used.select(one / inverse_mass, zero));
        self.tangent_mass.store(used.select(one / (inverse_mass + a.rim_response + b.rim_response), zero));

        let along_old_normal = self.normal.load(simd) * self.normal_impulse.load(simd);
        let last_impulse = (along_old_normal + self.friction_impulse.load(simd)) * f32x8::splat(simd, scale);
        if let Some(offset) = offset {
            let motion = (a.velocity - b.velocity) * f32x8::splat(simd, DT);
            let (normal, gap) =
                collide_spheres_wide(offset.load(simd) + a.drift - b.drift, motion, a.radius + b.radius);
            self.normal.store(normal);
            self.gap.store(used.select(gap, one));
        }
        let normal = self.normal.load(simd);
        let along = last_impulse.dot(normal);
        let (mut push, mut friction) = (along.max(zero), last_impulse - normal * along);
        if stepping.warm_start_limit.is_finite() {
            let kept = stepping.warm_start_limit / (push * inverse_mass).max(stepping.warm_start_limit);
            (push, friction) = (push * kept, friction * kept);
        }
        self.normal_impulse.store(push);
        self.friction_impulse.store(friction);
        self.apply(simd, nodes, &a, &corners, normal * push + friction);

        // Each node sums the normal impulses on it, as its load.
        for lane in 0..LANES {
            nodes[self.a[lane] as usize].moved.w += self.normal_impulse.0[lane];
            for (corner, weights) in self.b.iter().zip(&self.weights) {
                let weight = if N == 1 {
                    1.0
                } else if N == 3 {
                    weights.0[lane]
                } else {
                    weights.0[lane].abs()
                };
                nodes[corner[lane] as usize].moved.w += self.normal_impulse.0[lane] * weight;
            }
        }
    }

    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S, nodes: &mut [Node], stepping: &Stepping) {
        let a = WideNode::gather(simd, nodes, &self.a);
        let (corners, b) = self.gather_b(simd, nodes);
        let zero = f32x8::splat(simd, 0.0);
        let normal = self.normal.load(simd);
        let relative = a.velocity - b.velocity;
        let normal_speed = relative.dot(normal);

        // Across a gap, the contact is speculative: the two may approach just fast enough to close it. In overlap
        // the spring acts, unless it bears so much that it only holds.
        let gap = self.gap.load(simd) + (a.moved - b.moved).dot(normal);
        let open = gap.simd_gt(zero);
        let load_share = (a.load * a.inverse_mass).max(b.load * b.inverse_mass) * stepping.per_heavy_load;
        let spring = (2.0 - load_share).min(1.0).max(0.0);
        let bias = open.select(gap * stepping.rate, gap.max(-stepping.depth) * stepping.bias_rate * spring);
        let old_push = self.normal_impulse.load(simd);
        let rigid = (old_push - self.normal_mass.load(simd) * (normal_speed + bias)).max(zero);
        let push = open.select(rigid, rigid * (1.0 - spring * stepping.softness));
        self.normal_impulse.store(push);

        // Friction stops the slip at the contact, as far as the Coulomb cone allows.
        let slip = relative - normal * normal_speed + normal.cross(a.rim + b.rim);
        let old_friction = self.friction_impulse.load(simd);
        let sticking = old_friction - slip * self.tangent_mass.load(simd);
        let friction = sticking.clamp_length_max(push * self.friction.load(simd));
        self.friction_impulse.store(friction);

        self.apply(simd, nodes, &a, &corners, normal * (push - old_push) + (friction - old_friction));
        if gap.simd_lt(-stepping.depth).any_true() {
            self.separate(nodes, &a, &corners, (-gap - stepping.depth).max(0.0), load_share, stepping);
        }
    }

    /// The position correction. It moves nodes out of the `excess` overlap that is too deep for the spring. It
    /// leaves their velocities alone, so a fruit that swells or is spawned in a pile nudges its neighbours and
    /// cannot launch them.
    #[inline(always)]
    fn separate<S: Simd>(
        &self,
        nodes: &mut [Node],
        a: &WideNode<S>,
        b: &[WideNode<S>; N],
        excess: f32x8<S>,
        load_share: f32x8<S>,
        stepping: &Stepping,
    ) {
        let simd = excess.simd;
        let (normal, speed) = (self.normal.load(simd), (excess * PARTING_RATE).max(PARTING_SPEED));
        let shift = normal * excess.min(speed * stepping.rate.recip());
        if let [b] = &b[..] {
            // In a pile the upper of the two gives way more, so that overlap rises to the surface and ends there.
            let lift = normal.y * (load_share * LIFT_ONSET).min(1.0) * LIFT;
            let (ours, theirs) = (a.inverse_mass * (1.0 + lift), b.inverse_mass * (1.0 - lift));
            let share = ours / (ours + theirs).max(f32::MIN_POSITIVE);
            slide(nodes, &self.a, shift * share);
            return slide(nodes, &self.b[0], shift * (share - 1.0));
        }
        let shift = shift * self.normal_mass.load(simd);
        slide(nodes, &self.a, shift * a.inverse_mass);
        for (index, corner) in b.iter().enumerate() {
            slide(nodes, &self.b[index], shift * (corner.inverse_mass * -self.weights[index].load(simd)));
        }
    }
}

/// Moves nodes without a change of velocity.
#[inline(always)]
fn slide<S: Simd>(nodes: &mut [Node], indices: &[NodeIndex; LANES], by: WideVec3<S>) {
    for (&index, row) in indices.iter().zip(by.to_rows(by.x * 0.0)) {
        nodes[index as usize].moved += Vec4::from(row.to_array());
    }
}
