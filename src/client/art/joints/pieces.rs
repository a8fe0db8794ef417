//! The meshes that joints are put together from.

use std::f32::consts::{PI, TAU};

use glam::Vec3A;

use super::lathe::{Lathe, PieceDetail};
use crate::client::art::models::TriangleMesh;
use crate::client::art::{Colour, hex};
use crate::toys::WHEEL_WIDTH;

pub const STEEL: u32 = 0xc8d0dc;
pub const IRON: u32 = 0x4a5060;
const RUBBER: u32 = 0x34343c;
/// A part of this colour takes the tint of its instance.
const TINTED: Colour = Colour::ZERO;
/// A coil has this many turns.
pub const COIL_TURNS: u16 = 4;
/// A thruster is this long, m.
pub const THRUSTER_LENGTH: f32 = 0.62;

/// A mesh whose axis is X. The first four have no length until they are stretched. Those, a stud, a wheel and a balloon have a
/// radius of 1, and the rest are modelled in metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointPiece {
    /// A tube with enough rings to bend.
    Cord,
    Rod,
    Coil,
    Flame,
    Stud,
    /// The ring that holds a ball.
    Socket,
    /// The end of a hinge's pin. It has a lug, which shows how it turns.
    PinHead,
    Motor,
    Carriage,
    /// A bolted plate.
    Flange,
    /// Its axis is Y.
    Balloon,
    Thruster,
    Wheel,
    /// It faces −Z.
    Seat,
    SteeringWheel,
}

impl JointPiece {
    pub const ALL: [Self; 15] = {
        use JointPiece::*;
        [
            Cord,
            Rod,
            Coil,
            Flame,
            Stud,
            Socket,
            PinHead,
            Motor,
            Carriage,
            Flange,
            Balloon,
            Thruster,
            Wheel,
            Seat,
            SteeringWheel,
        ]
    };

    pub fn mesh(self, detail: PieceDetail) -> TriangleMesh {
        let mut lathe = Lathe { mesh: TriangleMesh::default(), detail };
        match self {
            Self::Cord => lathe.tube(TINTED, [lathe.count(24, 8), lathe.count(8, 3)], |_| 1.0),
            Self::Rod => lathe.tube(TINTED, [1, lathe.count(10, 4)], |_| 1.0),
            Self::Coil => lathe.helix(TINTED, COIL_TURNS, 0.2),
            Self::Flame => lathe.flame(),
            Self::Stud => lathe.mesh.add(lathe.count(2, 0) as u8, TINTED, |way| way),
            Self::Socket => lathe.ring(TINTED, 0.2, 0.055),
            Self::PinHead => lathe.pin_head(),
            Self::Motor => lathe.motor(),
            Self::Carriage => lathe.carriage(),
            Self::Flange => lathe.flange(),
            Self::Balloon => lathe.balloon(),
            Self::Thruster => lathe.thruster(),
            Self::Wheel => lathe.wheel(),
            Self::Seat => lathe.seat(),
            Self::SteeringWheel => lathe.steering_wheel(),
        }
        lathe.mesh
    }

    /// About how far its details are from its axis, at a scale of 1. A cord counts for more, since its bend is its detail.
    pub fn size(self) -> f32 {
        match self {
            Self::Cord => 8.0,
            Self::Rod | Self::Coil | Self::Flame | Self::Stud => 1.0,
            Self::Balloon | Self::Wheel | Self::Seat => 0.5,
            _ => 0.25,
        }
    }

    /// How glossy it is, from 0 for matte to 1 for wet.
    pub fn gloss(self) -> f32 {
        match self {
            Self::Cord | Self::Flame => 0.0,
            Self::Wheel | Self::Seat | Self::SteeringWheel => 0.15,
            Self::Balloon => 1.0,
            _ => 0.5,
        }
    }
}

/// Some angles that are evenly spread round a circle.
fn round(count: u16) -> impl Iterator<Item = f32> {
    (0..count).map(move |nth| TAU * f32::from(nth) / f32::from(count))
}

impl Lathe {
    /// Adds a closed cylinder. A fine one has bevelled rims.
    fn drum(&mut self, colour: Colour, [from, to]: [f32; 2], radius: f32) {
        let bevel = if self.detail == PieceDetail::Fine { 0.2 * radius.min(to - from) } else { 0.0 };
        let rim = radius - bevel;
        let mut profile = vec![
            [from, 0.0],
            [from, rim],
            [from + bevel, radius],
            [to - bevel, radius],
            [to, rim],
            [to, 0.0],
        ];
        profile.dedup();
        self.turn(colour, &profile);
    }

    fn ring(&mut self, colour: Colour, radius: f32, thickness: f32) {
        let section = round(self.count(8, 4)).chain([0.0]);
        let profile = section.map(|angle| [thickness * angle.sin(), radius + thickness * angle.cos()]);
        self.turn_smooth(colour, &profile.collect::<Vec<[f32; 2]>>());
    }

    /// The flame is white at the nozzle and red at its tip.
    fn flame(&mut self) {
        let (root, middle, tip) = (hex(0xfffbe0), hex(0xffb020), hex(0xf03810));
        self.tube(TINTED, [8, self.count(10, 5)], |along| (0.8 + 2.0 * along) * (1.0 - along).powf(1.4));
        for vertex in &mut self.mesh.vertices {
            let along = vertex.direction.x;
            let colour =
                root.lerp(middle, (along / 0.3).min(1.0)).lerp(tip, ((along - 0.3) / 0.5).clamp(0.0, 1.0));
            vertex.colour = colour.to_array().map(|channel| (channel * 255.0) as u8);
        }
    }

    fn pin_head(&mut self) {
        self.drum(TINTED, [0.0, 0.07], 0.22);
        self.drum(hex(STEEL), [0.0, 0.14], 0.1);
        self.block(hex(IRON), [0.06, 0.15, 0.0], [0.04, 0.075, 0.03], 0.0);
    }

    /// A motor is a can with cooling fins and a terminal box, on a foot.
    fn motor(&mut self) {
        self.drum(hex(IRON), [0.0, 0.06], 0.3);
        self.drum(TINTED, [0.04, 0.34], 0.21);
        self.drum(hex(STEEL), [0.3, 0.39], 0.16);
        self.block(hex(IRON), [0.19, 0.26, 0.0], [0.08, 0.05, 0.07], 0.0);
        for angle in round(self.count(12, 0)) {
            self.block(TINTED, [0.18, 0.22, 0.0], [0.11, 0.035, 0.014], angle);
        }
    }

    fn carriage(&mut self) {
        self.block(TINTED, [0.0; 3], [0.2, 0.15, 0.15], 0.0);
        self.drum(hex(IRON), [-0.25, 0.25], 0.11);
    }

    fn flange(&mut self) {
        self.drum(TINTED, [-0.05, 0.05], 0.27);
        self.drum(hex(IRON), [-0.075, 0.075], 0.1);
        for angle in round(self.count(6, 0)) {
            self.block(hex(STEEL), [0.0, 0.19, 0.0], [0.085, 0.03, 0.03], angle);
        }
    }

    /// A balloon is an egg that tapers down to its knot.
    fn balloon(&mut self) {
        self.blob(TINTED, |way| {
            let taper = (-way.y).max(0.0).powi(2);
            way * Vec3A::new(1.0 - 0.22 * taper, 1.05 + 0.15 * taper, 1.0 - 0.22 * taper)
        });
        self.mesh
            .add(self.count(1, 0) as u8, TINTED, |way| way * Vec3A::new(0.12, 0.09, 0.12) - Vec3A::Y * 1.24);
    }

    fn thruster(&mut self) {
        const END: f32 = THRUSTER_LENGTH;
        self.drum(hex(IRON), [-0.02, 0.06], 0.28);
        self.drum(hex(STEEL), [0.04, 0.38], 0.2);
        self.drum(TINTED, [0.12, 0.28], 0.225);
        self.turn_smooth(hex(IRON), &[[0.36, 0.11], [0.44, 0.19], [0.53, 0.24], [END, 0.26]]);
        self.turn(hex(0x242428), &[[END, 0.26], [END, 0.23], [0.44, 0.1], [0.44, 0.0]]);
    }

    /// The tread and the spokes show how a wheel rolls.
    fn wheel(&mut self) {
        const SIDE: f32 = WHEEL_WIDTH / 2.0;
        let half = [[0.8 * SIDE, 0.58], [SIDE, 0.7], [SIDE, 0.86], [0.7 * SIDE, 0.96]];
        let tyre: Vec<[f32; 2]> =
            half.map(|[x, radius]| [-x, radius]).into_iter().chain(half.into_iter().rev()).collect();
        self.turn_smooth(hex(RUBBER), &tyre);
        let (lip, dish) = (0.85 * SIDE, 0.3 * SIDE);
        self.turn(hex(IRON), &[[-dish, 0.0], [-dish, 0.5]]);
        self.turn(TINTED, &[[-dish, 0.5], [-lip, 0.53], [-lip, 0.62], [lip, 0.62], [lip, 0.53], [dish, 0.5]]);
        self.turn(hex(IRON), &[[dish, 0.5], [dish, 0.0]]);
        self.drum(hex(STEEL), [-SIDE, SIDE], 0.17);
        for angle in round(5) {
            self.block(TINTED, [0.0, 0.32, 0.0], [0.7 * SIDE, 0.22, 0.065], angle);
        }
        for angle in round(self.count(14, 0)) {
            for (side, stagger) in [(-1.0, 0.0), (1.0, PI / 14.0)] {
                self.block(
                    hex(RUBBER),
                    [side * 0.42 * SIDE, 0.95, 0.0],
                    [0.42 * SIDE, 0.05, 0.12],
                    angle + stagger,
                );
            }
        }
    }

    fn seat(&mut self) {
        const RECLINE: f32 = 0.16;
        self.block(hex(IRON), [0.0, 0.03, 0.02], [0.3, 0.04, 0.32], 0.0);
        self.cushion(TINTED, [0.0, 0.13, 0.0], [0.38, 0.09, 0.38], 0.0);
        self.cushion(TINTED, [0.0, 0.48, 0.38], [0.36, 0.36, 0.09], RECLINE);
        for side in [-0.37, 0.37] {
            self.cushion(hex(IRON), [side, 0.2, 0.05], [0.06, 0.14, 0.36], 0.0);
        }
    }

    fn steering_wheel(&mut self) {
        self.ring(hex(RUBBER), 0.21, 0.032);
        self.drum(TINTED, [-0.03, 0.035], 0.06);
        for angle in round(3) {
            self.block(hex(STEEL), [0.0, -0.11, 0.0], [0.012, 0.1, 0.02], angle);
        }
    }
}
