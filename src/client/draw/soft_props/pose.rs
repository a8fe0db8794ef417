//! The smooth bend of a soft prop between the points of its lattice. This is Phong deformation: each point has a
//! deformation gradient, and an edge of a cell bows by the difference between the gradients at its ends. It passes
//! through every point, and it is trilinear wherever the lattice is only turned, stretched or sheared.

use bytemuck::{Pod, Zeroable};
use glam::{BVec3, DVec3, Vec3, Vec3A, Vec4};

use crate::math::BlockPos;
use crate::physics::{Lattice, LatticeShape};
use crate::toys::ToyView;

/// A point of a lattice as `soft_props.wgsl` reads it. For each axis of the model it has the step that one block makes
/// along that axis here, followed by that coordinate of the point's position.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct PosedPoint([Vec4; 3]);

/// Adds the points of a lattice to a list, as they are at a share of the way through the last tick.
pub fn add_points(lattice: &Lattice, share: f32, posed: &mut Vec<PosedPoint>) {
    let points: Vec<Vec3A> =
        lattice.last_points.iter().zip(&lattice.points).map(|(last, &now)| last.lerp(now, share)).collect();
    // A point's gradient is the mean of those that its cells have at that corner.
    let mut sums = vec![([Vec3A::ZERO; 3], 0.0_f32); points.len()];
    for cell in &lattice.shape.cells {
        let corners = cell.corners.map(|point| points[usize::from(point)]);
        let per_block = cell.blocks.size().as_vec3().recip();
        for (corner, &point) in cell.corners.iter().enumerate() {
            let (steps, count) = &mut sums[usize::from(point)];
            for (axis, step) in steps.iter_mut().enumerate() {
                *step += (corners[corner | 1 << axis] - corners[corner & !(1 << axis)]) * per_block[axis];
            }
            *count += 1.0;
        }
    }
    posed.extend(points.iter().zip(sums).map(|(point, (steps, count))| {
        PosedPoint(std::array::from_fn(|axis| (steps[axis] / count.max(1.0)).extend(point[axis])))
    }));
}

/// A soft prop as a frame shows it, for the marks that lie on it.
pub struct SoftPose<'g> {
    position: DVec3,
    shape: &'g LatticeShape,
    points: Vec<PosedPoint>,
}

impl<'g> SoftPose<'g> {
    /// A line along one block follows the bend closely enough if it is drawn in this many pieces.
    pub const PIECES: u32 = 4;

    pub fn of(toy: ToyView<'g>, share: f32) -> Option<Self> {
        let (lattice, mut points) = (toy.lattice()?, Vec::new());
        add_points(lattice, share, &mut points);
        Some(Self { position: toy.position_at(share), shape: &lattice.shape, points })
    }

    /// Where a point of a block is in the world. The point is measured in the model's cells. This is `bent` in
    /// `soft_props.wgsl`, at its finest.
    pub fn place(&self, block: BlockPos, point: DVec3) -> DVec3 {
        let Some(cell) = self.shape.cell_of(block).map(|cell| &self.shape.cells[cell]) else {
            return self.position;
        };
        let size = cell.blocks.size().as_vec3();
        let share = (point - cell.blocks.bounds().min).as_vec3() / size;
        let bow = (share * (1.0 - share)).max(Vec3::ZERO) * size / 2.0;
        let pulls = cell.corners.iter().enumerate().map(|(corner, &point)| {
            let PosedPoint([x, y, z]) = self.points[usize::from(point)];
            let is_high = BVec3::from([1, 2, 4].map(|bit| corner & bit != 0));
            let (near, bow) = (Vec3::select(is_high, share, 1.0 - share), Vec3::select(is_high, -bow, bow));
            let bowed =
                x * (bow.x * near.y * near.z) + y * (near.x * bow.y * near.z) + z * (near.x * near.y * bow.z);
            Vec3::new(x.w, y.w, z.w) * near.element_product() + bowed.truncate()
        });
        self.position + pulls.sum::<Vec3>().as_dvec3()
    }
}
