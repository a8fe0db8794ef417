//! What water, wind and bounce pads do to a rigid body. Water and wind act on each of a few parts of it, which are its
//! floats. So it floats by its density and rights itself, a fan under one end tips it, and a current turns a paddle wheel.

use glam::{DVec3, Mat3A, UVec3, Vec3A};

use super::Rigid;
use crate::physics::body::external_force::{ExternalForce, MeanCurrent, water_drag, wet_share};
use crate::physics::local_box::LocalBox;
use crate::physics::tuning::{DT, FLOATING_SHARE, GRAVITY, TOUCH_DISTANCE, WIND_DRAG};
use crate::world::{Block, Reader, WIND_REACH};

/// A shape is divided into this many floats along each axis.
const FLOATS_ACROSS: u32 = 4;

/// A part of a body, on which water and wind act as a whole.
#[derive(Clone, Copy, Debug)]
pub struct Float {
    centre: Vec3A,
    /// The half-size of the box round it.
    half: Vec3A,
    pub volume: f32,
}

/// Collects small boxes into a few floats.
pub struct FloatGrid {
    cell_size: Vec3A,
    /// Each cell has the box round its contents, their volume, and the sum of their volumes times their centres.
    cells: [(LocalBox, f64, DVec3); FLOATS_ACROSS.pow(3) as usize],
}

impl FloatGrid {
    pub fn new(size: Vec3A) -> Self {
        Self { cell_size: size / FLOATS_ACROSS as f32, cells: [(LocalBox::EMPTY, 0.0, DVec3::ZERO); _] }
    }

    pub fn add(&mut self, centre: Vec3A, half: Vec3A) {
        let cell = (centre / self.cell_size).as_uvec3().min(UVec3::splat(FLOATS_ACROSS - 1));
        let (bounds, volume, moment) =
            &mut self.cells[(cell.x + FLOATS_ACROSS * (cell.y + FLOATS_ACROSS * cell.z)) as usize];
        let added = f64::from(8.0 * half.element_product());
        *bounds = bounds.union(LocalBox::around(centre, half));
        *volume += added;
        *moment += centre.as_dvec3() * added;
    }

    /// The floats, relative to an origin.
    pub fn finish(self, origin: Vec3A) -> Vec<Float> {
        let filled = self.cells.into_iter().filter(|&(_, volume, _)| volume > 0.0);
        let float = |(bounds, volume, moment): (LocalBox, f64, DVec3)| Float {
            centre: (moment / volume).as_vec3a() - origin,
            half: bounds.half(),
            volume: volume as f32,
        };
        filled.map(float).collect()
    }
}

impl Rigid {
    /// Works out the force of water, wind and bounce pads on the body, and gives its torque.
    pub fn find_external_force(&mut self, blocks: &mut Reader, is_hinged: impl FnOnce() -> bool) -> Vec3A {
        if !blocks.has_lively_chunk(self.body.bounds().blocks().grown(WIND_REACH)) {
            return Vec3A::ZERO;
        }
        let (axes, mass) = (Mat3A::from_quat(self.orientation), self.shape.mass);
        // These are the mass of the water that is displaced, and that of wood as large as what is in the wind.
        let (mut displaced, mut exposed) = (0.0, 0.0);
        let (mut force, mut torque) = (Vec3A::ZERO, Vec3A::ZERO);
        // The swirl is the moment of the current as each float feels it, weighted by the water that the float displaces.
        let (mut current, mut swirl, mut righting) = (MeanCurrent::default(), Vec3A::ZERO, Vec3A::ZERO);
        for float in &self.shape.floats {
            let (arm, reach) = (axes * float.centre, axes.row(1).abs().dot(float.half));
            let at = self.body.position + arm.as_dvec3();
            let (share, flow) = wet_share(at, reach.into(), blocks);
            let water = Block::WATER.density() * float.volume * share;
            current.weigh(flow.into(), water);
            righting += arm.cross(Vec3A::Y * water * GRAVITY);
            if flow != Vec3A::ZERO {
                swirl += arm.cross(flow - self.body.velocity - self.spin.cross(arm)) * water;
            }
            let wind = blocks.wind(at).as_vec3a();
            // A fan acts on wood as it does on a round toy, and moves stone less.
            let sail = if wind == Vec3A::ZERO { 0.0 } else { Block::PLANKS.density() * float.volume };
            let push = (Vec3A::Y * water + wind * sail) * GRAVITY;
            (displaced, exposed) = (displaced + water, exposed + sail);
            (force, torque) = (force + push, torque + arm.cross(push));
        }
        // A body that floats is dragged as much as a round toy that floats, however little of it is under.
        let (share, thickness) = (displaced / mass * FLOATING_SHARE, self.shape.bounds.half().min_element());
        let current = Vec3A::from(current.mean());
        let in_water = water_drag(share, thickness, (self.body.velocity - current).length());
        let drag = in_water + WIND_DRAG * exposed / mass;
        let mut acceleration = force / mass - self.body.velocity * drag + Vec3A::Y * self.launch();
        let mut spin_drag = drag;
        if current != Vec3A::ZERO {
            acceleration += current * in_water;
            torque += swirl * (in_water * mass / displaced);
            // Paddles that are a block thick would float so hard that only a torrent could push one under. So a
            // current lifts a body on a hinge by its centre of mass, and does not right it.
            if is_hinged() {
                // The swirl has the water's drag on the spin in it already.
                (torque, spin_drag) = (torque - righting, drag - in_water);
            }
        }
        self.body.external =
            ExternalForce { acceleration: acceleration.into(), spin_drag, is_windy: exposed > 0.0 };
        torque
    }

    /// The acceleration with which a bounce pad throws the body in this tick.
    fn launch(&self) -> f32 {
        let touched = self.contacts.with_blocks().iter().filter(|on| on.plane().gap < TOUCH_DISTANCE);
        let height = touched.map(|manifold| manifold.launch).fold(0.0, f32::max);
        if height > 0.0 {
            ((2.0 * GRAVITY * height).sqrt() - self.body.velocity.y).max(0.0) / DT
        } else {
            0.0
        }
    }
}
