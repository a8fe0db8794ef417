//! What each kind of joint looks like. It is put together from a few pieces, each of which can be stretched and bent.

mod lathe;
mod pieces;
mod samples;

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{DVec3, Quat, Vec3};

pub use lathe::PieceDetail;
pub use pieces::JointPiece;
use pieces::{COIL_TURNS, IRON, STEEL, THRUSTER_LENGTH};
pub use samples::sample;

use super::{Colour, hex};
use crate::physics::{JointPose, JointSetting, JointSettings};
use crate::toys::{BALLOON_RADIUS, HangingLine, JointShape};

const HEMP: u32 = 0xd8b070;
const BRASS: u32 = 0xf0b840;
const ENAMEL: u32 = 0x30a8b8;
const RACING_RED: u32 = 0xf05038;
const CREAM: u32 = 0xf8f0dc;
/// The balloons that have no channel take these colours in turn.
const PARTY_COLOURS: [u32; 5] = [0x40b0ff, 0xff4868, 0xffc830, 0x58d868, 0xc070ff];
/// The radii of a rope and of a spring, m.
const ROPE_RADIUS: f32 = 0.045;
const SPRING_RADIUS: f32 = 0.15;
/// The strands of a rope go round it once in this many of its radii.
const ROPE_LAY: f32 = 9.0;
/// The turns of a spring at rest are about this far apart, m. It is made of no more than this many coils.
const SPRING_PITCH: f32 = 0.16;
const MOST_COILS: f32 = 24.0;
/// A flame is this long at full effort, m.
const FLAME_LENGTH: f32 = 1.9;
/// The middle of the steering wheel, from the seat's point, m.
const STEERING_WHEEL: Vec3 = Vec3::new(0.0, 0.66, -0.42);
/// It turns this far each way, radians.
const STEERING_TURN: f32 = 0.9;

/// A piece in its place.
#[derive(Clone, Copy)]
pub struct PlacedPiece {
    pub piece: JointPiece,
    pub origin: DVec3,
    pub turn: Quat,
    pub scale: f32,
    /// How far it is stretched along its X, m.
    pub stretch: f32,
    /// How far its middle is bent aside, and the height that it then lies on.
    pub sag: Vec3,
    pub floor: f64,
    /// How many times the strands of a rope go round it.
    pub twists: f32,
    pub tint: Colour,
}

impl PlacedPiece {
    fn at(piece: JointPiece, JointPose { place, frame }: JointPose, tint: Colour) -> Self {
        let (sag, floor) = (Vec3::ZERO, f64::NEG_INFINITY);
        Self { piece, origin: place, turn: frame, scale: 1.0, stretch: 0.0, sag, floor, twists: 0.0, tint }
    }

    fn between(piece: JointPiece, [from, to]: [DVec3; 2], radius: f32, tint: Colour) -> Self {
        let way = (to - from).as_vec3();
        let frame = Quat::from_rotation_arc(Vec3::X, way.normalize_or(Vec3::X));
        Self {
            stretch: way.length(),
            ..Self::at(piece, JointPose { place: from, frame }, tint).scaled(radius)
        }
    }

    fn stud(place: DVec3, radius: f32, tint: Colour) -> Self {
        Self::at(JointPiece::Stud, JointPose { place, frame: Quat::IDENTITY }, tint).scaled(radius)
    }

    /// A rod that carries a joint across a gap.
    pub fn strut(ends: [DVec3; 2]) -> Self {
        Self::between(JointPiece::Rod, ends, 0.06, hex(IRON))
    }

    fn scaled(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    fn turned(self, by: Quat) -> Self {
        Self { turn: self.turn * by, ..self }
    }
}

/// All that decides how one joint looks in one frame.
#[derive(Clone, Copy)]
pub struct JointLook {
    pub shape: JointShape,
    pub settings: JointSettings,
    /// It picks the colour of a balloon.
    pub number: u64,
    /// A balloon whose channel is off hangs half empty.
    pub is_powered: bool,
    /// How long a thruster's flame is, from 0 to about 1.
    pub flame: f32,
    /// How far a seat's steering wheel is turned to the right, from −1 to 1.
    pub steer: f32,
}

impl JointLook {
    pub fn at_rest(shape: JointShape, settings: JointSettings) -> Self {
        Self { shape, settings, number: 1, is_powered: true, flame: 0.0, steer: 0.0 }
    }

    /// Adds its pieces to a list.
    pub fn assemble(&self, pieces: &mut Vec<PlacedPiece>) {
        match self.shape {
            JointShape::Rope(line) => rope(line, pieces),
            JointShape::Spring(ends, length) => spring(ends, length, pieces),
            JointShape::Ball([ball, socket]) => pieces.extend([
                PlacedPiece::stud(ball.place, 0.19, hex(STEEL)),
                PlacedPiece::at(JointPiece::Socket, socket, hex(BRASS)),
                PlacedPiece::at(JointPiece::Socket, socket, hex(BRASS))
                    .turned(Quat::from_rotation_y(FRAC_PI_2)),
            ]),
            JointShape::Hinge(heads) => self.hinge(heads, pieces),
            JointShape::Slider { rail, carriage } => self.slider(rail, carriage, pieces),
            JointShape::Weld(pose) => pieces.push(PlacedPiece::at(JointPiece::Flange, pose, hex(0xe88838))),
            JointShape::Balloon { tie, middle } => self.balloon(tie, middle, pieces),
            JointShape::Thruster(pose) => self.thruster(pose, pieces),
            JointShape::Wheel { mount, hub, radius } => wheel(mount, hub, radius, pieces),
            JointShape::Seat(pose) => self.seat(pose, pieces),
        }
    }

    /// The colour of its channel, or else its usual one.
    fn tint(&self, usual: u32) -> Colour {
        hex(self.settings.channel().map_or(usual, |channel| channel.colour()))
    }

    fn has_motor(&self) -> bool {
        self.settings.get(JointSetting::Speed).is_some()
    }

    fn hinge(&self, [back, front]: [JointPose; 2], pieces: &mut Vec<PlacedPiece>) {
        let (head, usual) =
            if self.has_motor() { (JointPiece::Motor, ENAMEL) } else { (JointPiece::PinHead, BRASS) };
        pieces.extend([
            PlacedPiece::between(JointPiece::Rod, [back.place, front.place], 0.07, hex(STEEL)),
            PlacedPiece::at(head, back, self.tint(usual)).turned(Quat::from_rotation_y(PI)),
            PlacedPiece::at(head, front, self.tint(usual)),
        ]);
    }

    /// A slider that has a motor is a lead screw, with the motor at one end.
    fn slider(&self, rail: [DVec3; 2], carriage: JointPose, pieces: &mut Vec<PlacedPiece>) {
        let (tint, rod) = (self.tint(ENAMEL), PlacedPiece::between(JointPiece::Rod, rail, 0.07, hex(STEEL)));
        let [back, front] = rail.map(|place| JointPose { place, ..carriage });
        let (head, twists) =
            if self.has_motor() { (JointPiece::Motor, 5.0) } else { (JointPiece::PinHead, 0.0) };
        pieces.extend([
            PlacedPiece { twists: twists * rod.stretch, ..rod },
            PlacedPiece::at(JointPiece::Carriage, carriage, tint),
            PlacedPiece::at(JointPiece::PinHead, back, tint).turned(Quat::from_rotation_y(PI)).scaled(0.7),
            PlacedPiece::at(head, front, tint).scaled(if self.has_motor() { 1.0 } else { 0.7 }),
        ]);
    }

    fn balloon(&self, tie: DVec3, middle: JointPose, pieces: &mut Vec<PlacedPiece>) {
        let tint = self.tint(PARTY_COLOURS[self.number as usize % PARTY_COLOURS.len()]);
        let radius = BALLOON_RADIUS as f32 * if self.is_powered { 1.0 } else { 0.55 };
        pieces.extend([
            PlacedPiece::at(JointPiece::Balloon, middle, tint).scaled(radius),
            PlacedPiece::between(JointPiece::Rod, [tie, middle.place], 0.012, hex(CREAM)),
            PlacedPiece::stud(tie, 0.05, tint),
        ]);
    }

    /// A thruster pushes along its axis, so its nozzle points the other way.
    fn thruster(&self, pose: JointPose, pieces: &mut Vec<PlacedPiece>) {
        let body = PlacedPiece::at(JointPiece::Thruster, pose, self.tint(RACING_RED))
            .turned(Quat::from_rotation_y(PI));
        let origin = pose.place - (pose.axis() * (THRUSTER_LENGTH - 0.08)).as_dvec3();
        let flame =
            PlacedPiece { piece: JointPiece::Flame, origin, stretch: FLAME_LENGTH * self.flame, ..body };
        pieces.push(body);
        pieces.extend((self.flame > 0.0).then(|| flame.scaled(0.13 + 0.1 * self.flame)));
    }

    fn seat(&self, pose: JointPose, pieces: &mut Vec<PlacedPiece>) {
        let place = |offset: Vec3| pose.place + (pose.frame * offset).as_dvec3();
        let (foot, tint) = (Vec3::new(0.0, 0.04, -0.8), hex(0x3878e0));
        let column = Quat::from_rotation_x(-0.5) * Quat::from_rotation_y(-FRAC_PI_2);
        let wheel = JointPose { place: place(STEERING_WHEEL), frame: pose.frame * column };
        pieces.extend([
            PlacedPiece::at(JointPiece::Seat, pose, tint),
            PlacedPiece::between(JointPiece::Rod, [pose.place, place(foot)], 0.035, hex(IRON)),
            PlacedPiece::stud(place(foot), 0.06, hex(IRON)),
            PlacedPiece::between(JointPiece::Rod, [place(foot), wheel.place], 0.028, hex(IRON)),
            PlacedPiece::at(JointPiece::SteeringWheel, wheel, tint)
                .turned(Quat::from_rotation_x(-STEERING_TURN * self.steer)),
        ]);
    }
}

fn rope(HangingLine { ends, sag, floor }: HangingLine, pieces: &mut Vec<PlacedPiece>) {
    let (cord, sag) = (PlacedPiece::between(JointPiece::Cord, ends, ROPE_RADIUS, hex(HEMP)), sag.as_vec3());
    // This is about the length of the parabola, so the strands stay as they are when the rope goes slack.
    let length = cord.stretch.hypot(2.2 * sag.length());
    let twists = length / (ROPE_LAY * ROPE_RADIUS);
    pieces.push(PlacedPiece { sag, floor: floor + f64::from(ROPE_RADIUS), twists, ..cord });
    pieces.extend(ends.map(|end| PlacedPiece::stud(end, 2.0 * ROPE_RADIUS, hex(IRON))));
}

/// A spring has as many turns as suit its length at rest, so their spacing shows how far it is stretched.
fn spring([from, to]: [DVec3; 2], length: f32, pieces: &mut Vec<PlacedPiece>) {
    let coils = f64::from((length / (SPRING_PITCH * f32::from(COIL_TURNS))).round().clamp(1.0, MOST_COILS));
    let first =
        PlacedPiece::between(JointPiece::Coil, [from, from.lerp(to, 1.0 / coils)], SPRING_RADIUS, hex(STEEL));
    let coil = |nth: u32| PlacedPiece { origin: from.lerp(to, f64::from(nth) / coils), ..first };
    pieces.extend((0..coils as u32).map(coil));
    let cup = |place: DVec3| {
        PlacedPiece::at(JointPiece::Flange, JointPose { place, frame: first.turn }, hex(RACING_RED))
    };
    pieces.extend([from, to].map(|end| cup(end).scaled(0.75)));
}

/// A wheel's spring stands between it and its toy, from above the mount down to the axle.
fn wheel(mount: JointPose, hub: JointPose, radius: f32, pieces: &mut Vec<PlacedPiece>) {
    let (up, reach) = (mount.up().as_dvec3(), hub.place - mount.place);
    let aside = reach.reject_from_normalized(up);
    let (top, bottom) = (mount.place + up * f64::from(0.45 * radius), hub.place - aside);
    let tower = [top, bottom].map(|end| end + aside * 0.22);
    pieces.extend([
        PlacedPiece::at(JointPiece::Wheel, hub, hex(CREAM)).scaled(radius),
        PlacedPiece::between(JointPiece::Coil, tower, 0.14 * radius, hex(BRASS)),
        PlacedPiece::between(JointPiece::Rod, tower, 0.06 * radius, hex(STEEL)),
        PlacedPiece::between(JointPiece::Rod, [tower[1], hub.place], 0.09 * radius, hex(IRON)),
    ]);
    pieces.extend(tower.map(|end| PlacedPiece::stud(end, 0.17 * radius, hex(IRON))));
}
