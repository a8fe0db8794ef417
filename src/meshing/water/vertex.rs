//! Packs the corners of flowed water for `water.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// A position is kept in steps of which this many make a metre. The surface of still water lies on one.
const STEPS: f32 = 640.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WaterVertex {
    /// Its place within the chunk, and how far it has risen since the last mesh, in [`STEPS`].
    pub(super) place: [i16; 4],
    /// The normal in 127ths, and then whether the face is an upright side of a pool.
    pub(super) normal: [i8; 4],
    /// | part | meaning |
    /// |---|---|
    /// | surface | the current along X and Z |
    /// | falls | how far the water has come from its lip in 127ths of a metre, and whether the face lies along Z |
    /// | spray | the corner of the quad, and two random numbers |
    pub(super) motion: [i8; 4],
    /// The levels of the sun and the lamps in sixteenths, and in 255ths how much water there is and how much it foams.
    pub(super) shade: [u8; 4],
}

/// Four vertices, to be split along the diagonal from the first.
pub(crate) type WaterQuad = [WaterVertex; 4];

/// Rounds a number. It is much faster than `round` where that is not one instruction.
#[inline(always)]
pub fn nearest(value: f32) -> i16 {
    (value + 0.5_f32.copysign(value)) as i16
}

impl WaterVertex {
    #[inline(always)]
    pub(super) fn new(at: Vec3, normal: Vec3, light: Vec2, [amount, foam]: [f32; 2]) -> Self {
        Self {
            place: Self::place_of(at),
            normal: (normal * 127.0).extend(0.0).to_array().map(|share| share as i8),
            motion: [0; 4],
            shade: [light.x * 16.0, light.y * 16.0, amount * 255.0, foam * 255.0].map(|value| value as u8),
        }
    }

    #[inline(always)]
    pub(super) fn place_of(at: Vec3) -> [i16; 4] {
        (at * STEPS).extend(0.0).to_array().map(nearest)
    }

    #[inline(always)]
    pub(super) fn position(self) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| f32::from(self.place[axis]))) / STEPS
    }

    /// Says that the vertex was at another height in the last mesh.
    #[inline(always)]
    pub(super) fn risen_from(mut self, height: f32) -> Self {
        self.place[3] = self.place[1] - nearest(height * STEPS);
        self
    }

    /// The same vertex, with nothing to say where it is along X and Z.
    #[inline(always)]
    pub(super) fn anywhere(mut self) -> Self {
        (self.place[0], self.place[2]) = (0, 0);
        self
    }

    pub(super) fn facing(self, normal: Vec3, is_side: bool) -> Self {
        Self {
            normal: (normal * 127.0).extend(127.0 * f32::from(is_side)).to_array().map(|share| share as i8),
            ..self
        }
    }
}
