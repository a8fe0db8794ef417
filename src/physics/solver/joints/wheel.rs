//! A wheel is no body. It is a spring from its mount to the [road](super::road), and a tyre that grips there. So it has no
//! seam to catch on, and a heavy car does not crush it.

use glam::{Quat, Vec3A};

use super::JointSolver;
use super::driving::Drivetrain;
use super::part::{JointPart, PartIndex, PartSource, WORLD_PART, WeighedBodies};
use super::plan::PlannedJoint;
use super::road::{RoadHit, Roads, WheelShape};
use super::rows::SpringRow;
use super::spatial::Spatial;
use crate::math::squared;
use crate::physics::joint::settings::JointSetting;
use crate::physics::joint::{Joint, JointPose, MOST_ROWS};
use crate::physics::solver::SolverPass;
use crate::physics::solver::node::Node;
use crate::physics::tuning::{DT, GRAVITY, PARTING_SPEED, SUBSTEP, friction_between};

/// Under its share of the weight, a hub hangs this many radii below its mount, and its spring is squeezed by this many.
pub const RIDE_DROP: f32 = 0.6;
const SAG: f32 = 0.25;
const DAMPING_RATIO: f32 = 0.6;
/// A spring pushes with at most this many times its share of the weight.
const HARDEST_PUSH: f32 = 6.0;
/// On the ramp to a step, a wheel is shown up to this many radii lower than it acts, so that it does not seem to float.
const SHOWN_DROOP: f32 = 0.7;
/// The coefficient of friction of a tyre on plain blocks.
const GRIP: f32 = 1.6;
/// A wheel's top speed, in m/s, and how many times that it has with sprint down and in reverse.
const TOP_SPEED: f32 = 12.0;
const BOOST: f32 = 1.7;
const REVERSE: f32 = 0.5;
/// The wheels pull with this share of the weight when driven, coast against this much, and roll freely against this.
const PULL: f32 = 1.0;
const COASTING: f32 = 0.25;
const ROLLING: f32 = 0.02;
/// The front wheels steer by up to this angle, at this rate in rad/s.
const STEERING_LOCK: f32 = 0.6;
const STEERING_RATE: f32 = 3.0;
/// At speed they steer only enough to turn with this acceleration, in m/s², so that a key does not spin the car.
const CORNERING: f32 = 11.0;
/// A wheel is a front one if it is this far ahead of the mean of all, in metres.
const AHEAD: f32 = 0.1;

/// The rows of one wheel's contact with the ground or with a wall.
pub struct WheelContact {
    /// Its place in the list of all joints, and where its impulses start among that joint's.
    joint: usize,
    first_impulse: usize,
    /// The wheel's carrier, and what it touches.
    parts: [PartIndex; 2],
    /// The push, the drive and the grip to the side.
    rows: [WheelRow; 3],
    /// How far its spring is squeezed along the normal when the tick begins.
    squeeze: f32,
    /// A wall has none, and only stops the wheel.
    spring: Option<SpringRow>,
    friction: f32,
}

#[derive(Clone, Copy, Default)]
struct WheelRow {
    jacobian: [Spatial; 2],
    /// The change of speed for a unit of impulse.
    give: f32,
    target: f32,
    /// The greatest impulse in one substep, and the one that it has.
    limit: f32,
    impulse: f32,
}

impl JointSolver {
    /// Steers a wheel, finds its contacts, and says whether it is on the ground.
    pub(super) fn add_wheel(
        &mut self,
        joint: &mut Joint,
        planned: &PlannedJoint,
        scene: WeighedBodies,
        roads: &mut Roads,
    ) -> bool {
        let (drivetrain, whole) =
            (self.drivetrains[planned.contraption], self.contraptions[planned.contraption]);
        let (mount, radius) =
            (self.parts[planned.parts[0]].mount.pose_of(&joint.ends[0]), joint.settings.radius());
        let (up, longest_drop) = (mount.up(), (RIDE_DROP + SAG) * radius);
        let straight = up.cross(axle_of(mount, drivetrain.seat.map(|(seat, _)| seat)));
        joint.state.skew = libm::atan2f(straight.dot(mount.axis()), straight.dot(mount.forward()));
        steer(joint, mount, straight, &drivetrain, whole.motion.linear);
        let forward = Quat::from_axis_angle(up.into(), -joint.state.steer) * straight;

        let is_own = |body| self.plan.contraption_of(body) == Some(planned.contraption);
        let road = roads.round(mount.place, radius, scene.bodies, is_own);
        let footing = road.footing(WheelShape { radius, up, forward, longest_drop });
        let drop = footing.ground.map_or(longest_drop, |ground| ground.distance.min(longest_drop));
        let shown = footing.true_drop.unwrap_or(drop).min(drop + SHOWN_DROOP * radius);
        let is_on_ground = drop < longest_drop;
        joint.state.drop = if is_on_ground { shown } else { longest_drop };

        let hub = JointPose { place: mount.place - (up * drop).as_dvec3(), ..mount };
        let (speed, pull) = drive(joint, &drivetrain, whole.motion.linear.dot(straight));
        let (load, impulses) = (whole.mass / drivetrain.wheels, std::mem::take(&mut joint.state.impulses));
        if let Some(wall) = footing.wall.filter(|wall| wall.distance < radius) {
            let contact = self.wheel_contact(planned, hub, wall, forward, scene);
            self.wheels.push(contact.against_wall(wall.distance, impulses[3]));
        }
        joint.state.effort = drivetrain.way().y.abs();
        // A contact is made a little early, since the spring may reach the ground within the tick.
        match footing.ground.filter(|ground| ground.distance < longest_drop + SAG * radius) {
            Some(ground) => {
                let mut contact = self.wheel_contact(planned, hub, ground, forward, scene);
                let velocities = contact.parts.map(|part| self.parts[part].velocity(scene.nodes));
                joint.state.rate =
                    (Spatial::dot(contact.rows[1].jacobian, velocities) - contact.rows[1].target) / radius;
                contact.squeeze = (longest_drop - ground.distance) * ground.normal.dot(up);
                contact.bear(load, radius, drivetrain.wheels, [speed, pull], impulses);
                self.wheels.push(contact);
            }
            None if joint.state.effort > 0.0 => joint.state.rate = speed / radius,
            None => joint.state.rate *= 1.0 - DT,
        }
        joint.state.roll = (joint.state.roll + joint.state.rate * DT) % std::f32::consts::TAU;
        is_on_ground
    }

    /// The rows of a hub against something, with no limits as yet.
    fn wheel_contact(
        &mut self,
        planned: &PlannedJoint,
        hub: JointPose,
        RoadHit { normal, surface, body, .. }: RoadHit,
        forward: Vec3A,
        scene: WeighedBodies,
    ) -> WheelContact {
        let other = body.map_or(WORLD_PART, |body| {
            let source =
                PartSource { body, patch: Vec::new(), overlaps: 1, contraption: planned.contraption };
            self.parts.push(JointPart::new(&source, scene));
            self.parts.len() - 1
        });
        let (parts, centre) = ([planned.parts[0], other], self.contraptions[planned.contraption].centre);
        let is_on_belt = body.is_none() && surface.material().is_belt;
        let belt = if is_on_belt { surface.belt_velocity(normal.as_dvec3()).as_vec3a() } else { Vec3A::ZERO };
        let row = |along: Vec3A, lift: Vec3A| {
            let arm = |part: PartIndex| (hub.place - self.parts[part].mount.centre).as_vec3a();
            let theirs = body.map_or(Spatial::ZERO, |_| Spatial::push(-along, arm(other)));
            let jacobian = [Spatial::push(along, arm(parts[0]) + lift), theirs];
            let give =
                Spatial::dot(jacobian, [0, 1].map(|side| self.parts[parts[side]].response(jacobian[side])));
            WheelRow { jacobian, give, target: belt.dot(along), limit: 0.0, impulse: 0.0 }
        };
        // The tyre's forces act nearly level with the centre of mass, so that a tall car neither rolls over nor rears up.
        let lift = hub.up() * (0.8 * (centre - hub.place).as_vec3a().dot(hub.up()));
        let along = forward.reject_from_normalized(normal).normalize_or(hub.up());
        WheelContact {
            joint: planned.joint,
            first_impulse: 0,
            parts,
            rows: [row(normal, Vec3A::ZERO), row(along, lift), row(along.cross(normal), lift)],
            squeeze: 0.0,
            spring: None,
            friction: friction_between(GRIP, surface.material().friction),
        }
    }
}

/// The direction of a wheel's axle. Beside a seat it lies across the seat, so that any wheel rolls the way the driver faces.
fn axle_of(mount: JointPose, seat: Option<JointPose>) -> Vec3A {
    seat.map_or(mount.axis(), |seat| {
        seat.axis().reject_from_normalized(mount.up()).normalize_or(mount.axis())
    })
}

/// Turns a front wheel towards where the driver steers.
fn steer(joint: &mut Joint, mount: JointPose, straight: Vec3A, drivetrain: &Drivetrain, velocity: Vec3A) {
    let ahead = (mount.place - drivetrain.wheelbase_centre).as_vec3a().dot(straight);
    let lock = (2.0 * ahead * CORNERING / squared(velocity.dot(straight)).max(1.0)).min(STEERING_LOCK);
    let wanted = if ahead > AHEAD { drivetrain.way().x * lock } else { 0.0 };
    joint.state.steer += (wanted - joint.state.steer).clamp(-STEERING_RATE * DT, STEERING_RATE * DT);
}

/// The speed that a wheel is to roll at, and the share of its load that it may pull with. A car with nobody in it is braked.
fn drive(joint: &Joint, drivetrain: &Drivetrain, speed: f32) -> (f32, f32) {
    let top_speed = joint.settings.get(JointSetting::Speed).unwrap_or(TOP_SPEED);
    match (drivetrain.seat, drivetrain.steering) {
        (None, _) => (0.0, ROLLING),
        (_, None) => (0.0, GRIP),
        (_, Some(steering)) if steering.is_jumping => (0.0, GRIP),
        // A car that has all but stopped is held, so that it does not creep down a hill.
        (_, Some(steering)) if steering.way.y == 0.0 => {
            (0.0, if speed.abs() < 1.0 { GRIP } else { COASTING })
        }
        (_, Some(steering)) => {
            let gear = if steering.way.y < 0.0 { REVERSE } else { 1.0 }
                * if steering.is_boosting { BOOST } else { 1.0 };
            let wanted = steering.way.y * top_speed * gear;
            // A thruster or a hill may take the car faster than its wheels would.
            (wanted, if speed / wanted > 1.05 { ROLLING } else { PULL })
        }
    }
}

impl WheelContact {
    /// Makes it the spring and the tyre of one of some wheels, which each bear a mass.
    fn bear(
        &mut self,
        load: f32,
        radius: f32,
        wheels: f32,
        [speed, pull]: [f32; 2],
        impulses: [f32; MOST_ROWS],
    ) {
        let (stiffness, weight) = (load * GRAVITY / (SAG * radius), load * GRAVITY * SUBSTEP);
        let damping = 2.0 * DAMPING_RATIO * (stiffness * load).sqrt();
        self.spring = Some(SpringRow::new(stiffness, damping, self.rows[0].give * wheels));
        self.rows[1].target += speed;
        for ((row, limit), impulse) in
            self.rows.iter_mut().zip([HARDEST_PUSH, pull, f32::INFINITY]).zip(impulses)
        {
            (row.limit, row.impulse) = (limit * weight, impulse);
        }
    }

    fn against_wall(mut self, gap: f32, impulse: f32) -> Self {
        (self.rows[0].limit, self.rows[0].impulse) =
            (f32::INFINITY, impulse.min(PARTING_SPEED / self.rows[0].give));
        Self { first_impulse: 3, squeeze: -gap, ..self }
    }

    pub fn run(&mut self, pass: SolverPass, parts: &[JointPart], nodes: &mut [Node]) {
        let parts = self.parts.map(|part| &parts[part]);
        let (before, travels) =
            (parts.map(|part| part.velocity(nodes)), parts.map(|part| part.travel(nodes)));
        let squeeze = self.squeeze - Spatial::dot(self.rows[0].jacobian, travels);
        let (mut velocities, mut grip) = (before, 0.0);
        for (nth, row) in self.rows.iter_mut().enumerate() {
            let (target, compliance, [least, most]) = match (nth, self.spring) {
                (0, _) if squeeze < 0.0 && self.spring.is_some() => (0.0, 0.0, [0.0; 2]),
                (0, Some(spring)) => (squeeze * spring.rate, spring.compliance, [0.0, row.limit]),
                (0, None) => ((squeeze / SUBSTEP).min(PARTING_SPEED / 4.0), 0.0, [0.0, row.limit]),
                _ => (row.target, 0.0, [-row.limit.min(grip), row.limit.min(grip)]),
            };
            let change = match pass {
                SolverPass::WarmStart => row.impulse,
                SolverPass::Solve => {
                    let shortfall =
                        target - compliance * row.impulse - Spatial::dot(row.jacobian, velocities);
                    let impulse = (row.impulse + shortfall / (row.give + compliance)).max(least).min(most);
                    impulse - std::mem::replace(&mut row.impulse, impulse)
                }
            };
            velocities =
                [0, 1].map(|side| velocities[side] + parts[side].response(row.jacobian[side] * change));
            grip = if nth == 0 { self.friction * row.impulse } else { grip };
        }
        (0..2).for_each(|side| parts[side].accelerate(velocities[side] - before[side], nodes));
    }

    pub fn store(&self, joints: &mut [Joint]) {
        let kept = &mut joints[self.joint].state.impulses[self.first_impulse..];
        kept.iter_mut().zip(&self.rows).for_each(|(kept, row)| *kept = row.impulse);
    }
}
