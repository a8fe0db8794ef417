//! What the attachments of a contraption do in a tick. A seat takes charge of all that has no channel, with no wiring.

use glam::{DVec3, Vec2, Vec3A};

use super::JointSolver;
use super::contraption::Contraption;
use super::part::{PartIndex, WeighedBodies};
use super::plan::PlannedJoint;
use super::road::Roads;
use super::rows::{MOST_WEIGHTS, Motor};
use super::spatial::Spatial;
use crate::math::smoothstep;
use crate::physics::body::BodyRef;
use crate::physics::body::moments::trace;
use crate::physics::body::set::BodySet;
use crate::physics::joint::list::Joints;
use crate::physics::joint::settings::{JointKind, JointSetting};
use crate::physics::joint::{DriverInput, Joint, JointPose};
use crate::physics::tuning::{GRAVITY, SUBSTEP};
use crate::world::WORLD;

/// The balloons that are given no force bear their contraption's weight between them, give or take this share. They rise at
/// this speed in m/s. Beside a seat they do so only while the driver holds jump, and otherwise sink at half of it.
const GENTLE_LIFT: f32 = 0.3;
const GENTLE_RISE: f32 = 3.0;
/// The lift of a balloon that is given a force fades away at about this speed, in m/s.
const TOP_RISE: f32 = 30.0;
/// A balloon's lift fades away over this height below the top of the world, in metres.
const THIN_AIR: f32 = 128.0;
/// A balloon drags on the swing of what hangs from it as a mass of its own lift would at this rate, in 1/s.
const BALLOON_DRAG: f32 = 2.0;
/// The thrusters that are given no force push with this many times the weight between them.
const THRUST: f32 = 1.5;
/// Toys on axles are driven at up to this speed, in m/s, and with up to this share of the weight.
const AXLE_SPEED: f32 = 7.0;
const AXLE_PULL: f32 = 0.6;
/// With no key down they brake with this share of that.
const AXLE_BRAKING: f32 = 0.3;
/// A hinge is an axle if it lies across the seat with this cosine, and passes within this share of a toy's radius of its centre.
const ACROSS_SEAT: f32 = 0.9;
const THROUGH_MIDDLE: f32 = 0.3;
/// Without wheels that steer, a driver turns the whole at up to this rate in rad/s, which is reached at this rate in 1/s.
const YAW_RATE: f32 = 1.5;
const YAW_QUICKNESS: f32 = 8.0;
/// With nothing else to drive, leaning pushes at this acceleration in m/s², up to this speed in m/s. It pumps a swing, and
/// paddles a raft.
const LEAN: f32 = 2.0;
const LEAN_SPEED: f32 = 8.0;
/// A driven car in the air is turned upright at this rate in 1/s², and loses its tumble at this rate in 1/s.
const UPRIGHTING: [f32; 2] = [14.0, 6.0];

/// What a contraption has to drive with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Drivetrain {
    /// The seat that the player is in, or else its first, and the part that it is on.
    pub seat: Option<(JointPose, PartIndex)>,
    /// It is `None` unless the player sits there.
    pub steering: Option<DriverInput>,
    pub wheels: f32,
    /// The mean place of its wheels.
    pub wheelbase_centre: DVec3,
    wheels_on_ground: u32,
    axles: f32,
    /// How many of its balloons and its thrusters have been given no force.
    balloons: f32,
    thrusters: f32,
}

impl Drivetrain {
    /// How the driver pushes, to the right and forward.
    pub fn way(&self) -> Vec2 {
        self.steering.map_or(Vec2::ZERO, |steering| steering.way)
    }

    fn is_jumping(&self) -> bool {
        self.steering.is_some_and(|steering| steering.is_jumping)
    }

    fn add(&mut self, joint: &Joint, pose: JointPose, part: PartIndex, steering: Option<DriverInput>) {
        let unset = f32::from(joint.settings.get(JointSetting::Force).is_none());
        match joint.kind() {
            JointKind::Seat if steering.is_some_and(|steering| steering.seat == joint.id) => {
                (self.seat, self.steering) = (Some((pose, part)), steering);
            }
            JointKind::Seat => self.seat = self.seat.or(Some((pose, part))),
            JointKind::Wheel => {
                self.wheels += 1.0;
                self.wheelbase_centre += (pose.place - self.wheelbase_centre) / f64::from(self.wheels);
            }
            JointKind::Balloon => self.balloons += unset,
            _ => self.thrusters += unset,
        }
    }

    /// The share of its force that a thruster with no channel gives. Beside a seat, it fires when it would help the driver.
    fn throttle(&self, thruster: JointPose, whole: &Contraption) -> f32 {
        let Some((seat, _)) = self.seat else { return 1.0 };
        let wanted = seat.forward() * self.way().y + seat.up() * f32::from(self.is_jumping());
        let turning =
            (thruster.place - whole.centre).as_vec3a().cross(thruster.axis()).dot(seat.up()) / whole.radius;
        (thruster.axis().dot(wanted) - turning.clamp(-1.0, 1.0) * self.way().x).clamp(0.0, 1.0)
    }
}

impl JointSolver {
    /// Works out the thrusts, the motors of the axles, and the contacts of the wheels.
    pub(super) fn prepare_driving(&mut self, joints: &mut Joints, scene: WeighedBodies, roads: &mut Roads) {
        self.thrusts.clear();
        self.wheels.clear();
        self.drivetrains.clear();
        if self.plan.attachments.is_empty() {
            return;
        }
        self.drivetrains.resize(self.contraptions.len(), Drivetrain::default());
        for planned in &self.plan.attachments {
            let (joint, part) = (&joints.all()[planned.joint], planned.parts[0]);
            let pose = self.parts[part].mount.pose_of(&joint.ends[0]);
            self.drivetrains[planned.contraption].add(joint, pose, part, joints.steering);
        }
        for nth in 0..self.plan.attachments.len() {
            let (planned, channels) = (self.plan.attachments[nth].clone(), joints.channels);
            let joint = &mut joints.all_mut()[planned.joint];
            let is_powered = channels.powers(joint.settings.channel());
            match joint.kind() {
                JointKind::Balloon | JointKind::Thruster if !is_powered => joint.state.effort = 0.0,
                JointKind::Balloon => self.add_balloon(joint, &planned, scene),
                JointKind::Thruster => self.add_thruster(joint, &planned),
                JointKind::Wheel => {
                    let is_on_ground = self.add_wheel(joint, &planned, scene, roads);
                    self.drivetrains[planned.contraption].wheels_on_ground += u32::from(is_on_ground);
                }
                _ => {}
            }
        }
        self.drive_axles(joints, scene.bodies);
        (0..self.contraptions.len()).for_each(|nth| self.add_driver(nth));
    }

    fn add_balloon(&mut self, joint: &mut Joint, planned: &PlannedJoint, scene: WeighedBodies) {
        let (part, whole) = (&self.parts[planned.parts[0]], &self.contraptions[planned.contraption]);
        let (drivetrain, setting) =
            (&self.drivetrains[planned.contraption], |setting| joint.settings.get(setting));
        let (place, rise) = (part.mount.pose_of(&joint.ends[0]).place, whole.motion.linear.y);
        let lift = match setting(JointSetting::Force) {
            Some(force) => {
                let top_speed = setting(JointSetting::Speed).unwrap_or(TOP_RISE);
                force * smoothstep(1.5 * top_speed, 0.5 * top_speed, rise)
            }
            None => {
                let sinks = drivetrain.seat.is_some()
                    && joint.settings.channel().is_none()
                    && !drivetrain.is_jumping();
                let wanted = if sinks {
                    -GENTLE_RISE / 2.0
                } else {
                    setting(JointSetting::Speed).unwrap_or(GENTLE_RISE)
                };
                GRAVITY * whole.mass / drivetrain.balloons
                    * (1.0 + GENTLE_LIFT * (wanted - rise).clamp(-1.0, 1.0))
            }
        }
        .min(MOST_WEIGHTS * GRAVITY * whole.mass)
            * smoothstep(0.0, THIN_AIR, (WORLD.bounds().max.y - place.y) as f32);

        // The drag is explicit, so it acts on no more mass than the part has at that spot.
        let arm = (place - part.mount.centre).as_vec3a();
        let mass = (part.inverse_mass + trace(part.inverse_inertia) * arm.length_squared())
            .recip()
            .min(lift / GRAVITY);
        let drag = (whole.motion.linear - part.velocity(scene.nodes).at(arm)) * (BALLOON_DRAG * mass);
        self.thrusts.push((planned.parts[0], Spatial::push(Vec3A::Y * lift + drag, arm) * SUBSTEP));
        joint.state.effort = 1.0;
    }

    fn add_thruster(&mut self, joint: &mut Joint, planned: &PlannedJoint) {
        let (mount, whole) = (&self.parts[planned.parts[0]].mount, &self.contraptions[planned.contraption]);
        let (pose, drivetrain) = (mount.pose_of(&joint.ends[0]), &self.drivetrains[planned.contraption]);
        let usual = || THRUST * GRAVITY * whole.mass / drivetrain.thrusters;
        joint.state.effort =
            if joint.settings.channel().is_some() { 1.0 } else { drivetrain.throttle(pose, whole) };
        let force = joint
            .settings
            .get(JointSetting::Force)
            .unwrap_or_else(usual)
            .min(MOST_WEIGHTS * GRAVITY * whole.mass)
            * joint.state.effort;
        let arm = (pose.place - mount.centre).as_vec3a();
        self.thrusts.push((planned.parts[0], Spatial::push(pose.axis() * force, arm) * SUBSTEP));
    }

    /// Gives a motor to each hinge that is an axle. The axles on the inside of a turn run slower.
    fn drive_axles(&mut self, joints: &Joints, bodies: &BodySet) {
        let axles: Vec<(usize, Axle)> = (self.plan.links.iter().enumerate())
            .filter_map(|(nth, planned)| {
                Some((nth, self.axle(&joints.all()[planned.joint], planned, bodies)?))
            })
            .collect();
        axles.iter().for_each(|&(nth, _)| self.drivetrains[self.plan.links[nth].contraption].axles += 1.0);
        for (nth, Axle { radius, forward, side }) in axles {
            let contraption = self.plan.links[nth].contraption;
            let (drivetrain, weight) =
                (&self.drivetrains[contraption], self.contraptions[contraption].mass * GRAVITY);
            let (way, is_idle) = (drivetrain.way(), drivetrain.steering.is_some_and(DriverInput::is_idle));
            self.links[nth].motor = Motor {
                speed: forward * (way.y * AXLE_SPEED - side * way.x * YAW_RATE) / radius,
                strength: AXLE_PULL * weight * radius / drivetrain.axles
                    * if is_idle { AXLE_BRAKING } else { 1.0 },
            };
        }
    }

    fn axle(&self, joint: &Joint, planned: &PlannedJoint, bodies: &BodySet) -> Option<Axle> {
        let is_free = joint.settings.get(JointSetting::Speed).is_none() && joint.settings.channel().is_none();
        let (seat, seat_part) = self.drivetrains[planned.contraption]
            .seat
            .filter(|_| is_free && joint.kind() == JointKind::Hinge)?;
        let [a, b] = [self.plan.source(planned.parts[0])?.body, self.plan.source(planned.parts[1])?.body];
        let seat_body = self.plan.source(seat_part)?.body;
        let is_first = b == seat_body || (a != seat_body && bodies.get(a).mass() < bodies.get(b).mass());
        let (side, wheel) = (usize::from(!is_first), bodies.get(if is_first { a } else { b }));
        let pose = self.parts[planned.parts[side]].mount.pose_of(&joint.ends[side]);
        let (across, radius) = (pose.axis().dot(seat.axis()), rolling_radius(wheel));
        let miss =
            (wheel.body().position - pose.place).as_vec3a().reject_from_normalized(pose.axis()).length();
        (across.abs() > ACROSS_SEAT && miss < THROUGH_MIDDLE * radius).then(|| Axle {
            radius,
            forward: -across.signum() * if is_first { 1.0 } else { -1.0 },
            side: (wheel.body().position - self.contraptions[planned.contraption].centre)
                .as_vec3a()
                .dot(seat.axis()),
        })
    }

    /// Adds what a driver does beyond working the attachments.
    fn add_driver(&mut self, nth: usize) {
        let (drivetrain, whole) = (&self.drivetrains[nth], &self.contraptions[nth]);
        let Some((seat, part)) = drivetrain.seat.filter(|_| drivetrain.steering.is_some()) else { return };
        if drivetrain.wheels_on_ground > 0 {
            return;
        }
        let (way, Spatial { linear: velocity, angular: spin }) = (drivetrain.way(), whole.motion);
        let mut change = Spatial::ZERO;
        if drivetrain.axles == 0.0 && velocity.dot(seat.forward()) * way.y < LEAN_SPEED {
            change.linear = seat.forward().with_y(0.0) * (way.y * LEAN);
        }
        if !whole.is_anchored {
            let lacking = -way.x * YAW_RATE - spin.y;
            change.angular.y = lacking * YAW_QUICKNESS * if way.x == 0.0 { 0.25 } else { 1.0 };
        }
        if drivetrain.wheels > 0.0 && seat.up().y > 0.0 {
            change.angular += seat.up().cross(Vec3A::Y) * UPRIGHTING[0] - spin.with_y(0.0) * UPRIGHTING[1];
        }
        let arm = (whole.centre - self.parts[part].mount.centre).as_vec3a();
        let push =
            Spatial::push(change.linear * whole.mass, if whole.is_anchored { Vec3A::ZERO } else { arm });
        // A light seat that hangs from the rest could not pass on all of that, and would only be flung about.
        let share = (4.0 / (self.parts[part].inverse_mass * whole.mass)).min(1.0);
        self.thrusts
            .push((part, (push + Spatial::twist(whole.inertia * change.angular)) * (share * SUBSTEP)));
    }
}

/// A hinge through the middle of a toy that the contraption rolls on.
struct Axle {
    radius: f32,
    /// The sign of the hinge's speed that rolls it forward.
    forward: f32,
    /// How far it is to the right of the contraption's centre, in metres.
    side: f32,
}

fn rolling_radius(body: BodyRef) -> f32 {
    match body {
        BodyRef::Sphere(sphere) => sphere.body.radius,
        BodyRef::Shell(shell) => shell.material.scale,
        BodyRef::Rigid(rigid) => rigid.shape.bounds.half().max_element(),
        BodyRef::Lattice(lattice) => lattice.shape.width / 2.0,
    }
}
