//! Solves manifolds eight at a time with SIMD. No two in a batch share a movable node.
//!
//! The points of a manifold lie in one plane, so they see only three numbers of the motion of its two sides: how fast they
//! part at the centre, and how fast they tilt about two axes. The points are solved in those three numbers, which is so
//! cheap that it is done twice, and the bodies are given the sum.
//!
//! These contacts are not springs, since a spring's late push would feed the sway of a tower. They only stop an
//! approach, and overlap beyond the slop is undone by moving the two apart with no change of velocity.

use fearless_simd::{f32x8, prelude::*};
use glam::{Mat3A, Vec3A, Vec4};

use super::layout::NodeIndex;
use super::manifold::{Manifold, POINTS};
use super::node::Node;
use super::stepping::Stepping;
use crate::physics::simd::{FloatLanes, LANES, VectorLanes, WideVec3};
use crate::physics::tuning::{MANIFOLD_SLOP, PARTING_SPEED};

/// The most that a manifold's warm start may change its speed by in a substep, in m/s. A hard landing is not repeated.
const MANIFOLD_WARM_START_LIMIT: f32 = 2.0;
/// A manifold undoes this share of its overlap beyond the slop in each substep.
const OVERLAP_SHARE: f32 = 0.2;

/// How many times the points of a manifold are solved in each pass.
const SWEEPS: usize = 2;
const RATE: f32 = Stepping::RIGID.rate;

/// Up to eight manifolds. A lane that is not in use repeats lane 0, so the hot loops need no test for it.
#[derive(Default)]
pub struct ManifoldBatch {
    sides: [BatchSide; 2],
    normal: VectorLanes,
    tangent: VectorLanes,
    points: [BatchPoint; POINTS],
    friction: FloatLanes,
    /// The velocity of a belt, along the two tangents.
    belt: [FloatLanes; 2],
    sliding_mass: FloatLanes,
    twisting_mass: FloatLanes,
    grip: VectorLanes,
}

#[derive(Default)]
struct BatchSide {
    nodes: [NodeIndex; LANES],
    arm: VectorLanes,
    /// The diagonal of the tensor, and its elements yz, zx and xy.
    inverse_inertia: [VectorLanes; 2],
}

#[derive(Default)]
struct BatchPoint {
    x: FloatLanes,
    y: FloatLanes,
    /// The distance from the centre, at which its friction resists a twist.
    radius: FloatLanes,
    gap: FloatLanes,
    mass: FloatLanes,
    /// What a unit push at this point does to the three numbers of the plane's motion.
    response: VectorLanes,
    push: FloatLanes,
}

/// The velocity and spin of eight nodes, or else their moves and turns.
#[derive(Clone, Copy)]
struct WideMotion<S: Simd> {
    linear: WideVec3<S>,
    angular: WideVec3<S>,
    /// The fourth parts of the two rows that these came from.
    spare: [f32x8<S>; 2],
}

/// The axes of eight manifolds.
#[derive(Clone, Copy)]
struct WideFrame<S: Simd> {
    x: WideVec3<S>,
    y: WideVec3<S>,
    normal: WideVec3<S>,
}

impl<S: Simd> WideFrame<S> {
    /// The three numbers of a plane's motion: how it rises at the centre, and how much more for each metre of x and y.
    #[inline(always)]
    fn plane_motion(self, (linear, angular): (WideVec3<S>, WideVec3<S>)) -> WideVec3<S> {
        WideVec3 { x: linear.dot(self.normal), y: -angular.dot(self.y), z: angular.dot(self.x) }
    }

    /// The impulse and the torque of some pushes, from their sum and their moments in x and y.
    #[inline(always)]
    fn wrench(self, pushes: WideVec3<S>) -> (WideVec3<S>, WideVec3<S>) {
        (self.normal * pushes.x, self.x * pushes.z - self.y * pushes.y)
    }

    #[inline(always)]
    fn wrench_of_grip(self, grip: WideVec3<S>) -> (WideVec3<S>, WideVec3<S>) {
        (self.x * grip.x + self.y * grip.y, self.normal * grip.z)
    }
}

impl BatchPoint {
    /// This point's part in a motion of the plane.
    #[inline(always)]
    fn share_of<S: Simd>(&self, motion: WideVec3<S>) -> f32x8<S> {
        motion.x + (motion.y * self.x.load(motion.x.simd) + motion.z * self.y.load(motion.x.simd))
    }

    /// A push at this point, with its moments.
    #[inline(always)]
    fn moments<S: Simd>(&self, push: f32x8<S>) -> WideVec3<S> {
        WideVec3 { x: push, y: push * self.x.load(push.simd), z: push * self.y.load(push.simd) }
    }
}

impl BatchSide {
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, nodes: &[Node], rows: impl Fn(&Node) -> [&Vec4; 2]) -> WideMotion<S> {
        let mut eight = [&Node::GROUND; LANES];
        for (node, &index) in eight.iter_mut().zip(&self.nodes) {
            *node = &nodes[index as usize];
        }
        let (linear, first) = WideVec3::from_rows(simd, eight, |node| rows(node)[0]);
        let (angular, second) = WideVec3::from_rows(simd, eight, |node| rows(node)[1]);
        WideMotion { linear, angular, spare: [first, second] }
    }

    #[inline(always)]
    fn scatter<S: Simd>(
        &self,
        motion: WideMotion<S>,
        nodes: &mut [Node],
        rows: impl Fn(&mut Node) -> [&mut Vec4; 2],
    ) {
        let (linear, angular) =
            (motion.linear.to_rows(motion.spare[0]), motion.angular.to_rows(motion.spare[1]));
        for lane in 0..LANES {
            let [first, second] = rows(&mut nodes[self.nodes[lane] as usize]);
            linear[lane].store_array(first.as_mut());
            angular[lane].store_array(second.as_mut());
        }
    }

    /// The change of spin for an angular impulse.
    #[inline(always)]
    fn spun_by<S: Simd>(&self, torque: WideVec3<S>) -> WideVec3<S> {
        let simd = torque.x.simd;
        let (diagonal, off) = (self.inverse_inertia[0].load(simd), self.inverse_inertia[1].load(simd));
        WideVec3 {
            x: diagonal.x * torque.x + off.z * torque.y + off.y * torque.z,
            y: off.z * torque.x + diagonal.y * torque.y + off.x * torque.z,
            z: off.y * torque.x + off.x * torque.y + diagonal.z * torque.z,
        }
    }
}

impl ManifoldBatch {
    /// Fills the batch, and works out its effective masses.
    #[inline(always)]
    pub fn load<S: Simd>(
        &mut self,
        simd: S,
        manifolds: [&Manifold; LANES],
        indices: [[NodeIndex; LANES]; 2],
        nodes: &[Node],
        inverse_inertia: impl Fn(NodeIndex) -> Mat3A,
    ) {
        for (nth, side) in self.sides.iter_mut().enumerate() {
            side.nodes = indices[nth];
            side.arm.store(WideVec3::gather(simd, |lane| manifolds[lane].arms[nth]));
            let tensors = indices[nth].map(&inverse_inertia);
            let x = WideVec3::gather(simd, |lane| tensors[lane].x_axis);
            let y = WideVec3::gather(simd, |lane| tensors[lane].y_axis);
            let z = WideVec3::gather(simd, |lane| tensors[lane].z_axis);
            side.inverse_inertia[0].store(WideVec3 { x: x.x, y: y.y, z: z.z });
            side.inverse_inertia[1].store(WideVec3 { x: y.z, y: z.x, z: x.y });
        }
        self.normal.store(WideVec3::gather(simd, |lane| manifolds[lane].normal));
        self.tangent.store(WideVec3::gather(simd, |lane| manifolds[lane].tangent));
        self.grip.store(WideVec3::gather(simd, |lane| manifolds[lane].grip));
        self.friction.0 = manifolds.map(|manifold| manifold.friction);
        let (frame, belt) = (self.frame(simd), WideVec3::gather(simd, |lane| manifolds[lane].belt));
        self.belt[0].store(belt.dot(frame.x));
        self.belt[1].store(belt.dot(frame.y));

        let (x, y) = (by_point(simd, manifolds, |of| &of.x), by_point(simd, manifolds, |of| &of.y));
        let (gaps, pushes) =
            (by_point(simd, manifolds, |of| &of.gaps), by_point(simd, manifolds, |of| &of.pushes));
        for (nth, point) in self.points.iter_mut().enumerate() {
            point.x.store(x[nth]);
            point.y.store(y[nth]);
            point.radius.store((x[nth] * x[nth] + y[nth] * y[nth]).sqrt());
            point.gap.store(gaps[nth]);
            point.push.store(pushes[nth]);
        }
        self.find_masses(simd, nodes);
    }

    /// Works out the effective masses, and limits the warm start by them.
    #[inline(always)]
    fn find_masses<S: Simd>(&mut self, simd: S, nodes: &[Node]) {
        let (frame, nothing) = (self.frame(simd), WideVec3::splat(simd, Vec3A::ZERO));
        let masses = self.inverse_masses(&self.velocities(simd, nodes));
        let at_centre = frame.plane_motion(self.response(masses, (frame.normal, nothing)));
        let along_x = frame.plane_motion(self.response(masses, (nothing, nothing - frame.y)));
        let along_y = frame.plane_motion(self.response(masses, (nothing, frame.x)));
        let mut push = f32x8::splat(simd, 0.0);
        for point in &mut self.points {
            push += point.push.load(simd);
            let response = at_centre + along_x * point.x.load(simd) + along_y * point.y.load(simd);
            point.response.store(response);
            point.mass.store(1.0 / point.share_of(response));
        }
        let kept =
            MANIFOLD_WARM_START_LIMIT / (push * (masses[0] + masses[1])).max(MANIFOLD_WARM_START_LIMIT);
        for point in &mut self.points {
            point.push.store(point.push.load(simd) * kept);
        }
        self.grip.store(self.grip.load(simd) * kept);

        // Sliding has one mass for all directions, the least, so that friction always acts straight against the slip.
        let (slid_x, _) = self.response(masses, (frame.x, nothing));
        let (slid_y, _) = self.response(masses, (frame.y, nothing));
        let (xx, xy, yy) = (slid_x.dot(frame.x), slid_x.dot(frame.y), slid_y.dot(frame.y));
        self.sliding_mass.store(2.0 / (xx + yy + ((xx - yy) * (xx - yy) + xy * xy * 4.0).sqrt()));
        self.twisting_mass.store(1.0 / self.response(masses, (nothing, frame.normal)).1.dot(frame.normal));
    }

    /// The relative motion that an impulse and a torque would cause.
    #[inline(always)]
    fn response<S: Simd>(
        &self,
        masses: [f32x8<S>; 2],
        wrench: (WideVec3<S>, WideVec3<S>),
    ) -> (WideVec3<S>, WideVec3<S>) {
        let nothing = WideVec3::splat(masses[0].simd, Vec3A::ZERO);
        let mut motion = [WideMotion { linear: nothing, angular: nothing, spare: masses }; 2];
        self.apply(&mut motion, masses, wrench);
        self.relative(&motion)
    }

    #[inline(always)]
    fn frame<S: Simd>(&self, simd: S) -> WideFrame<S> {
        let (x, normal) = (self.tangent.load(simd), self.normal.load(simd));
        WideFrame { x, y: normal.cross(x), normal }
    }

    #[inline(always)]
    fn velocities<S: Simd>(&self, simd: S, nodes: &[Node]) -> [WideMotion<S>; 2] {
        let [a, b] = &self.sides;
        [a.gather(simd, nodes, Node::velocity_rows), b.gather(simd, nodes, Node::velocity_rows)]
    }

    #[inline(always)]
    fn moves<S: Simd>(&self, simd: S, nodes: &[Node]) -> [WideMotion<S>; 2] {
        let [a, b] = &self.sides;
        [a.gather(simd, nodes, Node::move_rows), b.gather(simd, nodes, Node::move_rows)]
    }

    #[inline(always)]
    fn inverse_masses<S: Simd>(&self, velocities: &[WideMotion<S>; 2]) -> [f32x8<S>; 2] {
        [velocities[0].spare[0], velocities[1].spare[0]]
    }

    /// The motion of `a` relative to `b` at the centre of the manifold, and their relative rotation.
    #[inline(always)]
    fn relative<S: Simd>(&self, [a, b]: &[WideMotion<S>; 2]) -> (WideVec3<S>, WideVec3<S>) {
        let simd = a.linear.x.simd;
        let ours = a.linear + a.angular.cross(self.sides[0].arm.load(simd));
        let theirs = b.linear + b.angular.cross(self.sides[1].arm.load(simd));
        (ours - theirs, a.angular - b.angular)
    }

    /// Gives `a` an impulse at the centre of the manifold and a torque, and gives `b` their opposites.
    #[inline(always)]
    fn apply<S: Simd>(
        &self,
        [a, b]: &mut [WideMotion<S>; 2],
        inverse_masses: [f32x8<S>; 2],
        (impulse, torque): (WideVec3<S>, WideVec3<S>),
    ) {
        let (simd, [ours, theirs]) = (impulse.x.simd, &self.sides);
        a.linear += impulse * inverse_masses[0];
        a.angular += ours.spun_by(ours.arm.load(simd).cross(impulse) + torque);
        b.linear = b.linear - impulse * inverse_masses[1];
        b.angular = b.angular - theirs.spun_by(theirs.arm.load(simd).cross(impulse) + torque);
    }

    #[inline(always)]
    fn store_velocities<S: Simd>(&self, [a, b]: [WideMotion<S>; 2], nodes: &mut [Node]) {
        self.sides[0].scatter(a, nodes, Node::velocity_rows_mut);
        self.sides[1].scatter(b, nodes, Node::velocity_rows_mut);
    }

    /// Applies the impulses that the last tick ended with.
    #[inline(always)]
    pub fn warm_start<S: Simd>(&self, simd: S, nodes: &mut [Node]) {
        let (frame, mut pushes) = (self.frame(simd), WideVec3::splat(simd, Vec3A::ZERO));
        for point in &self.points {
            pushes += point.moments(point.push.load(simd));
        }
        let (pushed, gripped) = (frame.wrench(pushes), frame.wrench_of_grip(self.grip.load(simd)));
        let mut velocities = self.velocities(simd, nodes);
        let masses = self.inverse_masses(&velocities);
        self.apply(&mut velocities, masses, (pushed.0 + gripped.0, pushed.1 + gripped.1));
        self.store_velocities(velocities, nodes);
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&mut self, simd: S, nodes: &mut [Node]) {
        let frame = self.frame(simd);
        let gaps = self.gaps(frame, nodes);
        let mut velocities = self.velocities(simd, nodes);
        let masses = self.inverse_masses(&velocities);
        let pushes = self.solve_points(frame.plane_motion(self.relative(&velocities)), gaps);
        self.apply(&mut velocities, masses, frame.wrench(pushes));
        let grip = self.solve_friction(frame, self.relative(&velocities));
        self.apply(&mut velocities, masses, frame.wrench_of_grip(grip));
        self.store_velocities(velocities, nodes);
        if gaps[0].min(gaps[1]).min(gaps[2].min(gaps[3])).simd_lt(-MANIFOLD_SLOP).any_true() {
            self.separate(frame, gaps, masses, nodes);
        }
    }

    /// The gap at each point, after the moves that the nodes have made in this tick.
    #[inline(always)]
    fn gaps<S: Simd>(&self, frame: WideFrame<S>, nodes: &[Node]) -> [f32x8<S>; POINTS] {
        let simd = frame.x.x.simd;
        let moved = frame.plane_motion(self.relative(&self.moves(simd, nodes)));
        let mut gaps = [moved.x; POINTS];
        for (gap, point) in gaps.iter_mut().zip(&self.points) {
            *gap = point.gap.load(simd) + point.share_of(moved);
        }
        gaps
    }

    /// Lets each point approach just fast enough to close its gap, and gives the change in the pushes.
    #[inline(always)]
    fn solve_points<S: Simd>(&mut self, mut speeds: WideVec3<S>, gaps: [f32x8<S>; POINTS]) -> WideVec3<S> {
        let simd = speeds.x.simd;
        let mut total = WideVec3::splat(simd, Vec3A::ZERO);
        for _ in 0..SWEEPS {
            for (point, gap) in self.points.iter_mut().zip(gaps) {
                let old = point.push.load(simd);
                let change =
                    (-point.mass.load(simd) * (point.share_of(speeds) + gap.max(0.0) * RATE)).max(-old);
                point.push.store(old + change);
                speeds += point.response.load(simd) * change;
                total += point.moments(change);
            }
        }
        total
    }

    /// Stops the slip and the twist as far as Coulomb's law allows, and gives the change in the friction.
    #[inline(always)]
    fn solve_friction<S: Simd>(
        &mut self,
        frame: WideFrame<S>,
        (slip, spin): (WideVec3<S>, WideVec3<S>),
    ) -> WideVec3<S> {
        let (simd, zero) = (slip.x.simd, f32x8::splat(slip.x.simd, 0.0));
        let (mut push, mut leverage) = (zero, zero);
        for point in &self.points {
            push += point.push.load(simd);
            leverage += point.push.load(simd) * point.radius.load(simd);
        }
        let (old, mass, friction) =
            (self.grip.load(simd), self.sliding_mass.load(simd), self.friction.load(simd));
        let x = old.x - (slip.dot(frame.x) - self.belt[0].load(simd)) * mass;
        let y = old.y - (slip.dot(frame.y) - self.belt[1].load(simd)) * mass;
        let twist = old.z - spin.dot(frame.normal) * self.twisting_mass.load(simd);
        let grip = WideVec3 {
            z: twist.min(leverage * friction).max(-leverage * friction),
            ..WideVec3 { x, y, z: zero }.clamp_length_max(push * friction)
        };
        self.grip.store(grip);
        grip - old
    }

    /// The position correction.
    #[inline(always)]
    fn separate<S: Simd>(
        &self,
        frame: WideFrame<S>,
        gaps: [f32x8<S>; POINTS],
        masses: [f32x8<S>; 2],
        nodes: &mut [Node],
    ) {
        let simd = masses[0].simd;
        let (mut moved, mut total) = (WideVec3::splat(simd, Vec3A::ZERO), WideVec3::splat(simd, Vec3A::ZERO));
        for (point, gap) in self.points.iter().zip(gaps) {
            let wanted = ((-gap - MANIFOLD_SLOP) * OVERLAP_SHARE).min(PARTING_SPEED / RATE);
            // What cannot be moved gives no ground, however many other bodies have shoved this one towards it.
            let sunk = point.gap.load(simd).min(-MANIFOLD_SLOP) - gap;
            let wanted = masses[1].simd_gt(0.0).select(wanted, wanted.max(sunk));
            let push = (wanted - point.share_of(moved)).max(0.0) * point.mass.load(simd);
            let push = gap.simd_lt(-MANIFOLD_SLOP).select(push, f32x8::splat(simd, 0.0));
            moved += point.response.load(simd) * push;
            total += point.moments(push);
        }
        let mut moves = self.moves(simd, nodes);
        self.apply(&mut moves, masses, frame.wrench(total));
        self.sides[0].scatter(moves[0], nodes, Node::move_rows_mut);
        self.sides[1].scatter(moves[1], nodes, Node::move_rows_mut);
    }

    /// Gives the gaps, the pushes and the grip that each lane ends the tick with.
    #[inline(always)]
    pub fn results<S: Simd>(
        &self,
        simd: S,
        nodes: &[Node],
        mut report: impl FnMut(usize, Vec4, Vec4, Vec3A),
    ) {
        let [a, b, c, d] = self.gaps(self.frame(simd), nodes);
        let gaps = WideVec3 { x: a, y: b, z: c }.to_rows(d);
        let [a, b, c, d] = &self.points;
        let pushes = WideVec3 { x: a.push.load(simd), y: b.push.load(simd), z: c.push.load(simd) }
            .to_rows(d.push.load(simd));
        for lane in 0..LANES {
            report(lane, gaps[lane].to_array().into(), pushes[lane].to_array().into(), self.grip.get(lane));
        }
    }
}

/// Loads a number for each point of eight manifolds.
#[inline(always)]
fn by_point<S: Simd>(
    simd: S,
    manifolds: [&Manifold; LANES],
    row: impl Fn(&Manifold) -> &Vec4,
) -> [f32x8<S>; POINTS] {
    let (WideVec3 { x, y, z }, w) = WideVec3::from_rows(simd, manifolds, row);
    [x, y, z, w]
}
