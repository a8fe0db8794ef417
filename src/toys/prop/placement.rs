//! Where the blocks of a prop are in the world, whether it is rigid or bent.

use glam::{DQuat, DVec3, Quat, Vec3A};

use crate::math::{BlockPos, squared};
use crate::physics::{BodyRef, Lattice};
use crate::toys::ToyView;
use crate::world::{RayHit, World};

/// Where a grid of blocks lies in the world, and how it moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PropFrame {
    /// The place of the lowest corner of cell (0, 0, 0).
    pub origin: DVec3,
    pub orientation: Quat,
    pub scale: f64,
    /// The velocity at the origin.
    pub velocity: Vec3A,
    pub spin: Vec3A,
}

impl PropFrame {
    /// The grid of the world's own blocks.
    pub const WORLD: Self = Self {
        origin: DVec3::ZERO,
        orientation: Quat::IDENTITY,
        scale: 1.0,
        velocity: Vec3A::ZERO,
        spin: Vec3A::ZERO,
    };

    pub fn turn(&self) -> DQuat {
        self.orientation.as_dquat()
    }

    /// The place in the world of a point that is measured in cells.
    pub fn to_world(self, point: DVec3) -> DVec3 {
        self.origin + self.turn() * (point * self.scale)
    }

    pub fn to_cells(self, point: DVec3) -> DVec3 {
        self.turn().inverse() * (point - self.origin) / self.scale
    }

    pub fn centre_of(&self, cell: BlockPos) -> DVec3 {
        self.to_world(cell.bounds().centre())
    }

    pub fn velocity_at(&self, point: DVec3) -> Vec3A {
        self.velocity + self.spin.cross((point - self.origin).as_vec3a())
    }
}

impl ToyView<'_> {
    /// Where the grid of a prop's blocks lies. For a soft prop, it is the grid that fits best.
    pub(crate) fn frame(&self) -> Option<PropFrame> {
        let (orientation, spin) = match self.body {
            BodyRef::Rigid(rigid) => (rigid.orientation, rigid.spin),
            BodyRef::Lattice(lattice) => (lattice.orientation, lattice.spin),
            BodyRef::Sphere(_) | BodyRef::Shell(_) => return None,
        };
        let (model, body) = (self.model()?, self.body.body());
        let corner = orientation * -model.shape.centre;
        let (origin, velocity) = (body.position + corner.as_dvec3(), body.velocity + spin.cross(corner));
        Some(PropFrame { origin, orientation, scale: model.scale.into(), velocity, spin })
    }

    /// The grid that fits one block of a prop.
    pub(crate) fn frame_at(&self, block: BlockPos) -> Option<PropFrame> {
        let (whole, orientation) = (self.frame()?, self.turn_at(block));
        let Some(orientation) = orientation else { return Some(whole) };
        let turned = PropFrame { orientation, ..whole };
        Some(PropFrame {
            origin: turned.origin + (self.centre_of(block)? - turned.centre_of(block)),
            ..turned
        })
    }

    /// How a block of a soft prop is turned.
    pub(crate) fn turn_at(&self, block: BlockPos) -> Option<Quat> {
        let lattice = self.lattice()?;
        Some(Quat::from_mat3a(&lattice.frame_of(lattice.shape.cell_of(block)?).rotation()))
    }

    /// Where the middle of one of a prop's blocks is.
    pub(crate) fn centre_of(&self, block: BlockPos) -> Option<DVec3> {
        let Some(Lattice { shape, points, body, .. }) = self.lattice() else {
            return Some(self.frame()?.centre_of(block));
        };
        Some(body.position + shape.blend(points, block, block.0.as_vec3a() + 0.5)?.as_dvec3())
    }

    /// The block of a prop that a ray hits. All of the hit is measured in the prop's cells, but for its distance.
    pub(crate) fn block_along(&self, origin: DVec3, direction: DVec3) -> Option<RayHit> {
        let (model, frame) = (self.model()?, self.frame()?);
        let (to_middle, radius) = (self.position() - origin, model.size().length().max(self.radius().into()));
        if to_middle.reject_from_normalized(direction).length() > radius {
            return None;
        } else if let Some(lattice) = self.lattice() {
            return bent_block_along(
                lattice,
                &model.blocks.staged(),
                -to_middle.as_vec3a(),
                direction.as_vec3a(),
            );
        }
        let skipped = (to_middle.dot(direction) - radius).max(0.0);
        let start = frame.to_cells(origin + direction * skipped);
        let reach = (to_middle.dot(direction) + radius - skipped) / frame.scale;
        let mut hit = model.blocks.staged().cast_ray(start, frame.turn().inverse() * direction, reach)?;
        hit.distance = skipped + hit.distance * frame.scale;
        Some(hit)
    }
}

/// Casts a ray through each cell that it passes, as that cell is at rest. Its origin is relative to the lattice.
fn bent_block_along(lattice: &Lattice, blocks: &World, origin: Vec3A, direction: Vec3A) -> Option<RayHit> {
    /// A ray is followed this far from a cell's middle in its coordinates, so that none slips between two bent cells.
    const REACH: f32 = 1.25;
    let hits = lattice.frames().filter_map(|(cell, frame)| {
        let (along, axes) = ((frame.middle() - origin).dot(direction), frame.axes());
        let radius = REACH * (axes.x_axis.length() + axes.y_axis.length() + axes.z_axis.length());
        let nearest = Some(origin + direction * along)
            .filter(|it| it.distance_squared(frame.middle()) < squared(radius))?;
        let map = lattice.inverted(cell, frame);
        let (at, step) = (map.coordinates_of(nearest), map.step_for(direction));
        let [low, high] = [-REACH, REACH].map(|side| (side - at) / step);
        let (enters, leaves) = (low.min(high).max_element().max(-along), low.max(high).min_element());
        let [from, to] = [enters, leaves].map(|distance| cell.in_model(at + step * distance).as_dvec3());
        let mut hit = (enters < leaves).then(|| blocks.cast_ray(from, to - from, from.distance(to)))??;
        let share = (hit.distance / from.distance(to)) as f32;
        hit.distance = (along + enters + (leaves - enters) * share).into();
        Some(hit)
    });
    hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
}
