//! A part is a [`Mount`] as the solver sees it. It reads and moves the nodes behind it as one rigid thing, whether those
//! are of a rigid body, a sphere, or a patch of a soft body.

use glam::{Mat3A, Quat, Vec3A};

use super::spatial::Spatial;
use crate::physics::body::BodyRef;
use crate::physics::body::moments::{inertia_of, outer};
use crate::physics::body::rigid::inertia::turned_steadily;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::joint::mount::Mount;
use crate::physics::solver::layout::{NodeIndex, NodeLayout};
use crate::physics::solver::node::Node;
use crate::physics::tuning::{GRAVITY, SUBSTEP};

/// A joint pulls on a shell with at most this many times the shell's weight.
const SHELL_PULL: f32 = 100.0;
/// On a lattice it pulls with this share of what would draw the whole out a long way.
const LATTICE_PULL: f32 = 0.5;
/// It eases off to this many weights while the lattice is getting out of a knot.
const KNOTTED_PULL: f32 = 5.0;

/// The place of a part in the solver's list.
pub type PartIndex = usize;
/// The first part is the world.
pub const WORLD_PART: PartIndex = 0;

/// Which points of which body a part is.
#[derive(Clone, Debug)]
pub struct PartSource {
    pub body: BodyIndex,
    pub patch: Vec<u16>,
    /// The most patches that any of those points is in. Patches that overlap do not see each other within a pass, so
    /// they share out the mass, and cannot together overshoot.
    pub overlaps: u16,
    pub contraption: usize,
}

/// What a patch of a soft body can bear. More would draw it out without end.
#[derive(Clone, Copy, Debug)]
pub struct PatchStrength {
    /// The greatest impulse in a substep, and the arm at which that gives the greatest twist.
    pub pull: f32,
    pub radius: f32,
}

impl PatchStrength {
    pub fn twist(self) -> f32 {
        self.pull * self.radius
    }

    /// The greatest impulse at the end of an arm.
    pub fn pull_at(self, arm: f32) -> f32 {
        self.pull * (2.0 * self.radius / arm).min(1.0)
    }

    pub fn share_used_by(self, impulse: Spatial) -> f32 {
        (impulse.linear.length() / self.pull).max(impulse.angular.length() / self.twist())
    }
}

pub struct JointPart {
    /// Where it was when the tick began.
    pub mount: Mount,
    pub inverse_mass: f32,
    pub inverse_inertia: Mat3A,
    /// Only a patch has a limit.
    pub strength: Option<PatchStrength>,
    nodes: PartNodes,
}

enum PartNodes {
    World,
    Rigid(NodeIndex),
    /// A sphere's node does not keep how it has turned in this tick, so that is kept here.
    Sphere {
        node: NodeIndex,
        radius: f32,
        turn: Vec3A,
    },
    /// The matrix is the patch's inverse inertia for a mass of 1.
    Patch(Vec<PatchPoint>, Mat3A),
}

struct PatchPoint {
    node: NodeIndex,
    /// Its share of the patch's mass.
    share: f32,
    /// Where it was when the tick began, and where it is now, from the patch's centre.
    start: Vec3A,
    arm: Vec3A,
}

/// All that a part is made from, once the solver has made its nodes.
#[derive(Clone, Copy)]
pub struct WeighedBodies<'a> {
    pub bodies: &'a BodySet,
    pub layout: &'a NodeLayout,
    pub nodes: &'a [Node],
    /// Those of the rigid bodies.
    pub inverse_inertias: &'a [Mat3A],
}

impl JointPart {
    pub const WORLD: Self = Self {
        mount: Mount::WORLD,
        inverse_mass: 0.0,
        inverse_inertia: Mat3A::ZERO,
        strength: None,
        nodes: PartNodes::World,
    };

    pub fn new(source: &PartSource, scene: WeighedBodies) -> Self {
        let (body, nth) = (scene.bodies.get(source.body), scene.bodies.resolve(source.body).1);
        let mount = Mount::of(body, &source.patch);
        let inverse_mass_of = |node: NodeIndex| scene.nodes[node as usize].linear.w;
        match body {
            BodyRef::Rigid(_) => {
                let (node, inverse_inertia) = (scene.layout.rigid(nth), scene.inverse_inertias[nth]);
                Self {
                    mount,
                    inverse_mass: inverse_mass_of(node),
                    inverse_inertia,
                    strength: None,
                    nodes: PartNodes::Rigid(node),
                }
            }
            BodyRef::Sphere(sphere) => {
                let (node, radius) = (source.body, sphere.body.radius);
                let inverse_inertia =
                    Mat3A::IDENTITY * (scene.nodes[node as usize].rim.w / (radius * radius));
                let nodes = PartNodes::Sphere { node, radius, turn: Vec3A::ZERO };
                Self { mount, inverse_mass: inverse_mass_of(node), inverse_inertia, strength: None, nodes }
            }
            BodyRef::Shell(_) | BodyRef::Lattice(_) => Self::of_patch(source, mount, scene),
        }
    }

    fn of_patch(source: &PartSource, mount: Mount, scene: WeighedBodies) -> Self {
        let (body, nodes) = (scene.bodies.get(source.body), scene.layout.nodes_of(scene.bodies, source.body));
        let centre = (mount.centre - body.body().position).as_vec3a();
        let point = |&nth: &u16| {
            let (node, start) = (nodes.clone().nth(nth.into())?, body.points()[usize::from(nth)] - centre);
            Some(PatchPoint { node, share: scene.nodes[node as usize].linear.w.recip(), start, arm: start })
        };
        let mut points: Vec<PatchPoint> = source.patch.iter().filter_map(point).collect();
        let mass: f32 = points.iter().map(|point| point.share).sum();
        points.iter_mut().for_each(|point| point.share /= mass);
        let per_mass = inertia_of(points.iter().map(|it| outer(it.arm * it.share, it.arm)).sum()).inverse();
        let inverse_mass = f32::from(source.overlaps) / mass;
        let weights = match body.as_lattice() {
            Some(lattice) if lattice.may_be_knotted() => KNOTTED_PULL,
            Some(lattice) => LATTICE_PULL * lattice.material.stretching_pull,
            None => SHELL_PULL,
        };
        let radius = points.iter().map(|point| point.arm.length_squared() * point.share).sum::<f32>().sqrt();
        Self {
            mount,
            inverse_mass,
            inverse_inertia: per_mass * inverse_mass,
            strength: Some(PatchStrength { pull: weights * GRAVITY * body.mass() * SUBSTEP, radius }),
            nodes: PartNodes::Patch(points, per_mass),
        }
    }

    #[inline(always)]
    pub fn velocity(&self, nodes: &[Node]) -> Spatial {
        let of = |node: NodeIndex, per_radius: f32| {
            let node = &nodes[node as usize];
            Spatial { linear: node.velocity(), angular: node.rim_velocity() * per_radius }
        };
        match &self.nodes {
            PartNodes::World => Spatial::ZERO,
            PartNodes::Rigid(node) => of(*node, 1.0),
            PartNodes::Sphere { node, radius, .. } => of(*node, radius.recip()),
            PartNodes::Patch(points, per_mass) => fit(points, per_mass, nodes, Node::velocity),
        }
    }

    /// Its move and its turn since the tick began.
    #[inline(always)]
    pub fn travel(&self, nodes: &[Node]) -> Spatial {
        let moved = |node: NodeIndex| nodes[node as usize].displacement();
        match &self.nodes {
            PartNodes::World => Spatial::ZERO,
            PartNodes::Rigid(node) => Spatial { linear: moved(*node), angular: nodes[*node as usize].turn() },
            PartNodes::Sphere { node, turn, .. } => Spatial { linear: moved(*node), angular: *turn },
            PartNodes::Patch(points, per_mass) => fit(points, per_mass, nodes, Node::displacement),
        }
    }

    /// Its orientation after a turn of less than a radian.
    #[inline(always)]
    pub fn orientation_after(&self, turn: Vec3A) -> Quat {
        turned_steadily(self.mount.orientation, turn)
    }

    /// The change in its motion for an impulse.
    #[inline(always)]
    pub fn response(&self, impulse: Spatial) -> Spatial {
        Spatial {
            linear: impulse.linear * self.inverse_mass,
            angular: self.inverse_inertia * impulse.angular,
        }
    }

    /// As much of a thrust as it can take, with strength to spare for its joints.
    pub fn bearable(&self, impulse: Spatial) -> Spatial {
        self.strength.map_or(impulse, |it| impulse * (2.0 * it.share_used_by(impulse)).max(1.0).recip())
    }

    #[inline(always)]
    pub fn accelerate(&self, change: Spatial, nodes: &mut [Node]) {
        let mut add = |node: NodeIndex, radius: f32| {
            nodes[node as usize].accelerate(change.linear);
            nodes[node as usize].rim += (change.angular * radius).extend(0.0);
        };
        match &self.nodes {
            PartNodes::World => {}
            PartNodes::Rigid(node) => add(*node, 1.0),
            PartNodes::Sphere { node, radius, .. } => add(*node, *radius),
            PartNodes::Patch(points, _) => {
                points.iter().for_each(|point| nodes[point.node as usize].accelerate(change.at(point.arm)));
            }
        }
    }

    /// Marks it as borne by something, so that its body is not taken to be in free fall.
    pub fn mark_as_borne(&self, nodes: &mut [Node]) {
        let first = match &self.nodes {
            PartNodes::World => return,
            PartNodes::Rigid(node) | PartNodes::Sphere { node, .. } => *node,
            PartNodes::Patch(points, _) => points[0].node,
        };
        nodes[first as usize].moved.w += f32::EPSILON;
    }

    /// Takes note of a substep whose velocities are final, just before the nodes are moved on.
    #[inline(always)]
    pub fn end_substep(&mut self, nodes: &[Node]) {
        match &mut self.nodes {
            PartNodes::World | PartNodes::Rigid(_) => {}
            PartNodes::Sphere { node, radius, turn } => {
                *turn += nodes[*node as usize].rim_velocity() * (SUBSTEP / *radius)
            }
            PartNodes::Patch(points, per_mass) => {
                let moved = |it: &PatchPoint| {
                    nodes[it.node as usize].displacement() + nodes[it.node as usize].velocity() * SUBSTEP
                };
                let mean: Vec3A = points.iter().map(|point| moved(point) * point.share).sum();
                points.iter_mut().for_each(|point| point.arm = point.start + moved(point) - mean);
                *per_mass =
                    inertia_of(points.iter().map(|it| outer(it.arm * it.share, it.arm)).sum()).inverse();
                self.inverse_inertia = *per_mass * self.inverse_mass;
            }
        }
    }

    /// Gives a sphere the very turn that its joints saw. By itself it would turn at its last spin for the whole tick.
    pub fn finish(&self, bodies: &mut BodySet) {
        if let PartNodes::Sphere { node, turn, .. } = self.nodes {
            bodies.spheres[node as usize].orientation = self.orientation_after(turn);
        }
    }
}

/// The rigid motion that is nearest to that of a patch's points.
fn fit(points: &[PatchPoint], per_mass: &Mat3A, nodes: &[Node], motion: fn(&Node) -> Vec3A) -> Spatial {
    let sum = (points.iter()).fold(Spatial::ZERO, |sum, it| {
        sum + Spatial::push(motion(&nodes[it.node as usize]) * it.share, it.arm)
    });
    Spatial { linear: sum.linear, angular: *per_mass * sum.angular }
}
