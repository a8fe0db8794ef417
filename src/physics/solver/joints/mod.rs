//! The solver's part for joints and attachments.
//!
//! | module | its job |
//! |---|---|
//! | [`plan`] | sorts the awake joints into contraptions and trees |
//! | [`part`] | lets a joint treat any body, or a patch of one, as rigid |
//! | [`rows`] | turns each joint into rows of constraint |
//! | [`tree`] | solves the rows of a tree exactly |
//! | [`governor`] | keeps joints from adding energy |
//! | [`driving`] | works out what balloons, thrusters and axles do, with a driver or without |
//! | [`wheel`], [`road`] | finds what each wheel stands on, and makes it bear and grip |

mod contraption;
mod driving;
mod governor;
mod part;
mod plan;
pub mod road;
mod rows;
mod spatial;
mod tree;
pub mod wheel;

use glam::Vec3A;

use super::SolverPass;
use super::node::Node;
use crate::physics::body::BodyKind;
use crate::physics::body::moments::trace;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::directory::Directory;
use crate::physics::joint::list::Joints;
use crate::physics::joint::settings::JointKind;
use crate::physics::simd::widest;
use crate::physics::tuning::{DT, SUBSTEP};
use contraption::Contraption;
use driving::Drivetrain;
use governor::EnergyAccount;
pub use part::WeighedBodies;
use part::{JointPart, PartIndex};
use plan::{Grove, JointPlan};
use road::Roads;
use rows::{JointLink, PartPose};
use spatial::Spatial;
use tree::{JointRow, TreePart};
use wheel::WheelContact;

/// A joint's strain rises and falls at these rates, in 1/s.
const STRAIN_RATES: [f32; 2] = [12.0, 3.0];

/// Only the plan outlives the tick, and it changes no result.
#[derive(Default)]
pub struct JointSolver {
    plan: JointPlan,
    contraptions: Vec<Contraption>,
    drivetrains: Vec<Drivetrain>,
    accounts: Vec<EnergyAccount>,
    /// The world comes first, then the plan's parts, and then the props that wheels stand on.
    parts: Vec<JointPart>,
    /// These three have an entry for the world and for each of the plan's parts.
    poses: Vec<PartPose>,
    loads: Vec<PartLoad>,
    tree_parts: Vec<TreePart>,
    /// There is one for each of the plan's links.
    links: Vec<JointLink>,
    rows: Vec<JointRow>,
    has_bounds: bool,
    /// Whether the rows have been laid for where the parts are now.
    are_rows_fresh: bool,
    /// The impulses that act alike in every substep.
    thrusts: Vec<(PartIndex, Spatial)>,
    wheels: Vec<WheelContact>,
}

/// What its joints do to one part.
#[derive(Clone, Copy, Default)]
struct PartLoad {
    /// The sum of their last impulses, and of their pulls times their arms.
    impulse: Spatial,
    on_arms: f32,
    /// The share of a twist that it feels.
    lightness: f32,
    /// Its velocity without them. Its nodes replay the difference in the next substep, as they do that of contacts.
    free_velocity: Spatial,
    gain: Spatial,
}

impl PartLoad {
    #[inline(always)]
    fn add(&mut self, rows: &[JointRow], side: usize) {
        self.impulse = rows.iter().fold(self.impulse, |sum, row| sum + row.jacobian[side] * row.impulse);
    }
}

impl JointSolver {
    /// Finds the joints that are awake, and does to their bodies what must be done before those have nodes.
    pub fn plan(&mut self, joints: &Joints, bodies: &mut BodySet, directory: &Directory) {
        self.plan.update(joints, bodies, directory);
        Contraption::measure_all(&mut self.contraptions, &self.plan, joints.all(), bodies);
        Contraption::drag_all(&mut self.contraptions, &self.plan, bodies);
    }

    pub fn is_idle(&self) -> bool {
        self.plan.members.is_empty()
    }

    /// How many times a body's mass its whole contraption has.
    pub fn heft(&self, index: BodyIndex, bodies: &BodySet) -> f32 {
        self.plan
            .contraption_of(index)
            .map_or(1.0, |nth| self.contraptions[nth].mass / bodies.get(index).mass())
    }

    /// The upward impulse that each joint gave a rigid body in the last substep, with the body's index among its kind.
    pub fn lifts(&self, joints: &Joints, bodies: &BodySet) -> impl Iterator<Item = (usize, f32)> {
        let ends = self.plan.links.iter().flat_map(|link| {
            let lift = joints.all()[link.joint].state.lift;
            [(link.parts[0], lift), (link.parts[1], -lift)]
        });
        let first = bodies.index_of(BodyKind::Rigid, 0);
        let rigids = first..first + bodies.rigids.len() as BodyIndex;
        ends.filter_map(move |(part, lift)| {
            let body =
                self.plan.source(part).map(|source| source.body).filter(|body| rigids.contains(body))?;
            Some(((body - first) as usize, lift))
        })
    }

    /// Makes the parts, the links and the wheels' contacts, once the bodies have their nodes.
    pub fn prepare(&mut self, joints: &mut Joints, scene: WeighedBodies, roads: &mut Roads) {
        self.parts.clear();
        self.parts.push(JointPart::WORLD);
        self.parts.extend(self.plan.sources.iter().map(|source| JointPart::new(source, scene)));
        self.loads.clear();
        self.loads.resize(self.parts.len(), PartLoad::default());
        self.poses.resize(self.parts.len(), PartPose::default());
        self.tree_parts.resize(self.parts.len(), TreePart::default());
        self.accounts.clear();
        self.accounts.resize(self.contraptions.len(), EnergyAccount::default());
        self.prepare_links(joints, scene.bodies);
        self.prepare_driving(joints, scene, roads);
        self.thrusts.iter_mut().for_each(|(part, impulse)| *impulse = self.parts[*part].bearable(*impulse));
        self.has_bounds = self.links.iter().any(JointLink::has_bounds);
        self.are_rows_fresh = false;
    }

    fn prepare_links(&mut self, joints: &Joints, bodies: &BodySet) {
        let Self { plan, parts, links, rows, .. } = self;
        let mut lines = vec![0.0_f32; parts.len()];
        for link in plan.links.iter().filter(|link| joints.all()[link.joint].kind().is_line()) {
            link.parts.into_iter().for_each(|part| lines[part] += 1.0);
        }
        rows.resize(plan.row_count(), JointRow::default());
        links.clear();
        links.extend(plan.links.iter().map(|planned| {
            let (joint, ends) = (&joints.all()[planned.joint], planned.parts.map(|part| &parts[part]));
            let (whole, is_powered) =
                (&self.contraptions[planned.contraption], joints.channels.powers(joint.settings.channel()));
            let joined =
                || planned.parts.into_iter().filter_map(|part| Some(bodies.get(plan.source(part)?.body)));
            let mut link = JointLink::new(joint, ends, whole, is_powered);
            if link.kind.is_line() {
                link.fit_line(
                    joint,
                    joined().map(|body| body.mass().recip()).sum::<f32>().recip(),
                    |side, arm| {
                        let turning = trace(ends[side].inverse_inertia) * arm.length_squared();
                        (ends[side].inverse_mass + turning) * lines[planned.parts[side]]
                    },
                );
            }
            for (row, impulse) in rows[planned.rows.clone()].iter_mut().zip(joint.state.impulses) {
                row.impulse = impulse;
            }
            link
        }));
    }

    /// Passes once over every wheel and every joint.
    pub fn run(&mut self, pass: SolverPass, nodes: &mut [Node]) {
        if self.is_idle() {
            return;
        }
        if pass == SolverPass::WarmStart {
            self.parts.iter().for_each(|part| part.mark_as_borne(nodes));
            for &(part, impulse) in &self.thrusts {
                self.parts[part].accelerate(self.parts[part].response(impulse), nodes);
            }
        }
        self.wheels.iter_mut().for_each(|wheel| wheel.run(pass, &self.parts, nodes));
        widest!(_ => self.run_links(pass, nodes));
    }

    #[inline(always)]
    fn run_links(&mut self, pass: SolverPass, nodes: &mut [Node]) {
        if !std::mem::replace(&mut self.are_rows_fresh, true) {
            self.lay_rows(nodes);
        }
        self.apply_last_impulses(nodes);
        if pass == SolverPass::Solve {
            for Grove { edges, parts } in &self.plan.groves {
                tree::solve(
                    &self.plan.edges[edges.clone()],
                    parts,
                    &mut self.rows,
                    &mut self.tree_parts,
                    self.has_bounds,
                );
            }
            self.govern();
        }
        for ((part, load), solved) in self.parts.iter().zip(&mut self.loads).zip(&self.tree_parts) {
            let gain = solved.velocity - load.free_velocity;
            part.accelerate(gain - std::mem::replace(&mut load.gain, gain), nodes);
        }
    }

    /// Lays every row for where the parts are now, and adds up what the last impulses would do along them.
    #[inline(always)]
    fn lay_rows(&mut self, nodes: &[Node]) {
        for ((part, pose), load) in self.parts.iter().zip(&mut self.poses).zip(&mut self.loads) {
            let travel = part.travel(nodes);
            *pose = PartPose { moved: travel.linear, orientation: part.orientation_after(travel.angular) };
            (load.impulse, load.on_arms) = (Spatial::ZERO, 0.0);
        }
        for (link, planned) in self.links.iter().zip(&self.plan.links) {
            let (rows, poses) =
                (&mut self.rows[planned.rows.clone()], planned.parts.map(|part| &self.poses[part]));
            let on_arms = link.lay(poses, planned.is_flipped, rows);
            for (side, part) in planned.parts.into_iter().enumerate() {
                self.loads[part].add(rows, side ^ usize::from(planned.is_flipped));
                self.loads[part].on_arms += on_arms[side];
            }
        }
    }

    /// Gives the trees each part's velocity, with the last impulses acting along the new rows in place of the old.
    ///
    /// A light part that is pulled very hard would turn to and fro faster than a substep can follow. Its joints give
    /// it just enough inertia not to (Andrews et al., "Geometric Stiffness for Real-time Constrained Multibody Dynamics").
    #[inline(always)]
    fn apply_last_impulses(&mut self, nodes: &[Node]) {
        for ((part, load), own) in self.parts.iter().zip(&mut self.loads).zip(&mut self.tree_parts) {
            load.lightness = (load.on_arms * trace(part.inverse_inertia) * SUBSTEP).max(1.0).recip();
            (own.inverse_mass, own.inverse_inertia) =
                (part.inverse_mass, part.inverse_inertia * load.lightness);
            load.free_velocity = part.velocity(nodes) - load.gain;
            (own.velocity, own.impulse) = (load.free_velocity + own.response(load.impulse), load.impulse);
        }
    }

    /// Takes note of a substep whose velocities are final, just before the nodes are moved on.
    pub fn end_substep(&mut self, nodes: &[Node]) {
        self.parts.iter_mut().for_each(|part| part.end_substep(nodes));
        self.are_rows_fresh = false;
    }

    /// Stores what each joint has done, once the bodies have been moved.
    pub fn finish(&self, joints: &mut Joints, bodies: &mut BodySet) {
        self.parts.iter().for_each(|part| part.finish(bodies));
        for (link, planned) in self.links.iter().zip(&self.plan.links) {
            let (state, rows) =
                (&mut joints.all_mut()[planned.joint].state, &self.rows[planned.rows.clone()]);
            state.impulses.iter_mut().zip(rows).for_each(|(kept, row)| *kept = row.impulse);
            let (first, last) = (usize::from(planned.is_flipped), &rows[rows.len() - 1]);
            state.lift = rows.iter().map(|row| row.jacobian[first].linear * row.impulse).sum::<Vec3A>().y;
            let is_strained = link.is_strained(rows) || self.accounts[planned.contraption].is_overdrawn;
            state.strain = (state.strain + if is_strained { STRAIN_RATES[0] } else { -STRAIN_RATES[1] } * DT)
                .clamp(0.0, 1.0);
            if matches!(link.kind, JointKind::Ball | JointKind::Weld) {
                continue;
            }
            let velocities = planned.child_and_parent().map(|part| self.tree_parts[part].velocity);
            state.rate = Spatial::dot(last.jacobian, velocities);
            state.effort =
                if link.motor.strength > 0.0 { (last.impulse / last.bounds[1]).abs() } else { 0.0 };
            // However slowly a motor turns, it must not fall asleep unless it has stalled.
            if link.motor.speed != 0.0 && link.motor.strength > 0.0 && state.effort < 1.0 {
                let sources = planned.parts.into_iter().filter_map(|part| self.plan.source(part));
                sources.for_each(|source| bodies.body_mut(source.body).calm_ticks = 0);
            }
        }
        self.wheels.iter().for_each(|wheel| wheel.store(joints.all_mut()));
    }
}
