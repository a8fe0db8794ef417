//! The forces within a soft body.
//!
//! They are explicit, so they add no damping of their own and a spring rings at its true frequency. An
//! explicit step is stable while K h² + 2 C h < 4 for the fastest mode, with K and C the stiffness and
//! damping per unit mass. Each force gets a fixed share of that 4 and is capped to it, so no setting can
//! blow up: past its cap a force just gets no stiffer.

use glam::{Mat3A, Quat, Vec3A};
use serde::Serialize;

use super::Shape;
use crate::math::smoothstep;
use crate::physics::ball::turned;
use crate::physics::node::Node;
use crate::physics::tuning::{GRAVITY, H};

/// Shares of the stability limit. The rest is for the springs.
const LIMIT: f32 = 3.6;
const PULL_SHARE: f32 = 0.8;
const GAS_SHARE: f32 = 0.5;
const DRAG_SHARE: f32 = 0.5;
/// Of the springs' share, stiffness may take this much. Damping gets what is left.
const STIFFNESS_PORTION: f32 = 0.75;
/// Springs that are bent out of their rest pose can line up and ring this much faster, squared.
const OUT_OF_POSE: f32 = 1.2;
/// The fastest mode of a triangle mesh's edges, in stiffness per mass of a point.
const MESH_MODE: f32 = 9.0;
/// The pull grows to the rescue as the points' mean distance from the pose grows over these shares of the
/// body's size. A body that merely slumps stays below the first.
const OUT_OF_SHAPE: (f32, f32) = (0.36, 0.9);

/// What a soft body is made of.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Fabric {
    /// Distance of the skin's points from the centre at rest, m.
    pub scale: f32,
    /// kg.
    pub mass: f32,
    /// The radius of each point of the skin, and of the hub, m.
    pub thickness: f32,
    pub hub_radius: f32,
    /// For the edges and for the spokes.
    pub springs: [Spring; 2],
    /// Pulls each edge towards its direction at rest, as well as its length, N/m. It is what keeps a skin
    /// from folding into a zigzag.
    pub tension: f32,
    /// Pulls each point towards its place in the rest pose, rad/s. It is what undoes an inversion.
    pub pull: f32,
    /// What the pull grows to when the body is far out of shape, rad/s. It outmatches any tangle.
    pub rescue: f32,
    /// The rate at which motion other than the body's own travel and spin dies away, 1/s.
    pub drag: f32,
    /// More of the same for a point that is touching something, towards and away from the centre, 1/s.
    /// It ends a run of small bounces without deadening the wobble.
    pub cushion: f32,
    pub gas: Option<Gas>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Spring {
    /// N/m.
    pub stiffness: f32,
    /// N s/m.
    pub damping: f32,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Gas {
    /// The gas presses on the skin whenever it has less than this share of the rest pose's volume.
    pub fill: f32,
    /// The frequency at which the gas alone would make the skin breathe, rad/s.
    pub springiness: f32,
}

/// Room to work in, for one body at a time.
#[derive(Default)]
pub(in crate::physics) struct Workbench {
    points: Vec<Vec3A>,
    forces: Vec<Vec3A>,
    swelling: Vec<Vec3A>,
}

impl Fabric {
    /// Caps each force to its share of the stability limit.
    pub(super) fn stabilised(mut self, shape: &Shape) -> Self {
        self.rescue = self.rescue.max(self.pull).min(PULL_SHARE.sqrt() / H);
        self.pull = self.pull.min(self.rescue);
        self.drag = self.drag.min(DRAG_SHARE / (2.0 * H));
        self.cushion = self.cushion.min(DRAG_SHARE / (2.0 * H));
        let mut left = LIMIT - (self.rescue * H).powi(2) - 2.0 * (self.drag + self.cushion) * H;
        if let Some(gas) = &mut self.gas {
            gas.springiness = gas.springiness.min(GAS_SHARE.sqrt() / H);
            left -= GAS_SHARE;
        }

        let modes = shape.springs.each_ref().map(|springs| springs.fastest_mode * OUT_OF_POSE / self.mass);
        let sum =
            |part: fn(&Spring) -> f32| part(&self.springs[0]) * modes[0] + part(&self.springs[1]) * modes[1];
        let tension = self.tension * MESH_MODE / (self.mass * shape.shares[0]);
        let stiffness = (sum(|spring| spring.stiffness) + tension) * H * H;
        let damping = sum(|spring| spring.damping) * 2.0 * H;
        let stiffness_kept = (left * STIFFNESS_PORTION / stiffness).min(1.0);
        let damping_kept = ((left - stiffness * stiffness_kept) / damping).min(1.0);
        self.tension *= stiffness_kept;
        for spring in &mut self.springs {
            spring.stiffness *= stiffness_kept;
            spring.damping *= damping_kept;
        }
        self
    }

    /// Applies one substep of gravity and of the body's own forces. `start` is where the points were when
    /// the tick began, and `pose` is the turn of the rest pose that fits them best, kept up to date.
    pub(super) fn act(
        &self,
        shape: &Shape,
        start: &[Vec3A],
        pose: &mut Quat,
        nodes: &mut [Node],
        bench: &mut Workbench,
    ) {
        let Workbench { points, forces, swelling } = bench;
        let shift: Vec3A =
            nodes.iter().zip(&shape.shares).map(|(node, &share)| node.displacement() * share).sum();
        points.clear();
        points.extend(start.iter().zip(&*nodes).map(|(&start, node)| start + node.displacement() - shift));

        self.pull_to_pose(shape, points, pose, forces);
        self.add_springs(shape, points, nodes, forces);
        if let Some(gas) = self.gas {
            self.add_gas(gas, shape, points, swelling, forces);
        }

        let (travel, spin) = rigid_motion(shape, points, nodes);
        let mut recoil = Vec3A::ZERO;
        for (((node, &point), &force), &share) in
            nodes.iter_mut().zip(&*points).zip(&*forces).zip(&shape.shares)
        {
            let wobble = node.velocity() - travel - spin.cross(point);
            let mut slowing = wobble * self.drag;
            if node.load() > 0.0 {
                let cushioning =
                    point * (self.cushion * wobble.dot(point) / point.length_squared().max(f32::EPSILON));
                slowing += cushioning;
                recoil += cushioning * share;
            }
            node.accelerate((force * node.linear.w - slowing) * H);
        }
        let shared = (recoil - Vec3A::Y * GRAVITY) * H;
        nodes.iter_mut().for_each(|node| node.accelerate(shared));
    }

    /// Starts the forces off with the pull on each point, and the rest pose's half of the tension. The
    /// pose is fitted with the same weights, so these forces have no net torque.
    fn pull_to_pose(&self, shape: &Shape, points: &[Vec3A], pose: &mut Quat, forces: &mut Vec<Vec3A>) {
        let pull = self.mass * self.pull * self.pull;
        forces.clear();
        forces.extend(
            (shape.rest.iter().zip(&shape.spread).zip(&shape.shares)).map(|((&rest, &spread), &share)| {
                (rest * (pull * share) + spread * self.tension) * self.scale
            }),
        );
        let fit =
            points.iter().zip(&*forces).fold(Mat3A::ZERO, |fit, (&point, lift)| fit + outer(point, *lift));
        *pose = nearest_rotation(fit, *pose);
        let turn = Mat3A::from_quat(*pose);
        let (mut astray, mut size) = (0.0, 0.0);
        for (((force, &point), &share), &rest) in
            forces.iter_mut().zip(points).zip(&shape.shares).zip(&shape.rest)
        {
            *force = turn * *force - point * (pull * share);
            astray += share * point.distance_squared(turn * rest * self.scale);
            size += share * rest.length_squared();
        }

        let urgency = smoothstep(OUT_OF_SHAPE.0, OUT_OF_SHAPE.1, (astray / size).sqrt() / self.scale);
        if urgency > 0.0 {
            let extra = (self.mass * self.rescue * self.rescue - pull) * urgency;
            for (((force, &point), &share), &rest) in
                forces.iter_mut().zip(points).zip(&shape.shares).zip(&shape.rest)
            {
                *force += (turn * rest * self.scale - point) * (extra * share);
            }
        }
    }

    fn add_springs(&self, shape: &Shape, points: &[Vec3A], nodes: &[Node], forces: &mut [Vec3A]) {
        for ((springs, spring), tension) in shape.springs.iter().zip(self.springs).zip([self.tension, 0.0]) {
            for &(ends, rest) in &springs.links {
                let [a, b] = ends.map(usize::from);
                let (edge, rest) = (points[b] - points[a], rest * self.scale);
                // Below half its length a spring's push fades, so that it cannot outgrow its cap sideways.
                let per_length = edge.length().max(rest / 2.0).recip();
                let stretching =
                    (nodes[b].velocity() - nodes[a].velocity()).dot(edge) * per_length * per_length;
                let force = edge
                    * (tension + spring.stiffness * (1.0 - rest * per_length) + spring.damping * stretching);
                forces[a] += force;
                forces[b] -= force;
            }
        }
    }

    fn add_gas(
        &self,
        gas: Gas,
        shape: &Shape,
        points: &[Vec3A],
        swelling: &mut Vec<Vec3A>,
        forces: &mut [Vec3A],
    ) {
        // Six times the volume gained as each point moves.
        swelling.clear();
        swelling.resize(points.len(), Vec3A::ZERO);
        for triangle in &shape.triangles {
            let [a, b, c] = triangle.map(usize::from);
            let area = (points[b] - points[a]).cross(points[c] - points[a]);
            swelling[a] += area;
            swelling[b] += area;
            swelling[c] += area;
        }
        let volume =
            points.iter().zip(&*swelling).map(|(&point, &area)| point * area).sum::<Vec3A>().element_sum()
                / 18.0;
        let full = shape.volume * self.scale.powi(3);
        let area = 3.0 * full / self.scale;
        let pressure = (gas.fill * full - volume).max(0.0) * self.mass * (gas.springiness / area).powi(2);
        // Pressure also stiffens the skin across its triangles, by about an edge's length × the pressure.
        let edge = shape.springs[0].links[0].1 * self.scale;
        let pressure = pressure.min(GAS_SHARE * self.mass * shape.shares[0] / (edge * H * H));
        for (force, &area) in forces.iter_mut().zip(&*swelling) {
            *force += area * (pressure / 6.0);
        }
    }
}

#[inline]
fn outer(a: Vec3A, b: Vec3A) -> Mat3A {
    Mat3A::from_cols(a * b.x, a * b.y, a * b.z)
}

/// The velocity and spin of the rigid motion that has the same momentum and angular momentum.
fn rigid_motion(shape: &Shape, points: &[Vec3A], nodes: &[Node]) -> (Vec3A, Vec3A) {
    let (mut travel, mut whirl, mut moments) = (Vec3A::ZERO, Vec3A::ZERO, Mat3A::ZERO);
    for ((node, &point), &share) in nodes.iter().zip(points).zip(&shape.shares) {
        travel += node.velocity() * share;
        whirl += point.cross(node.velocity() * share);
        moments += outer(point * share, point);
    }
    // The small extra keeps a body that is crushed to a line invertible.
    let size = (moments.x_axis.x + moments.y_axis.y + moments.z_axis.z) * 1.0001 + 1e-9;
    (travel, (Mat3A::IDENTITY * size - moments).inverse() * whirl)
}

/// The rotation part of a matrix, improved from a guess (Müller et al., "A Robust Method to Extract the
/// Rotational Part of Deformations"). It stays a true rotation when the body is flat or inside out.
fn nearest_rotation(fit: Mat3A, mut guess: Quat) -> Quat {
    for _ in 0..4 {
        let turn = Mat3A::from_quat(guess);
        let axes = [(turn.x_axis, fit.x_axis), (turn.y_axis, fit.y_axis), (turn.z_axis, fit.z_axis)];
        let torque: Vec3A = axes.iter().map(|(ours, theirs)| ours.cross(*theirs)).sum();
        let size: f32 = axes.iter().map(|(_, theirs)| theirs.length()).sum();
        // For a round body 3/2 makes this Newton's step.
        guess = turned(guess, torque * (1.5 / size.max(f32::EPSILON)));
    }
    guess
}
