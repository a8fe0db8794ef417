//! A convex part of a block, at its place in the world. Every query that is exact about shapes works on these.

use glam::{DVec3, IVec3, Vec2, Vec3A};

use super::block::NaturalShape;
use super::{Block, Hull, Part, Reader};
use crate::math::{Aabb, BlockBox, BlockPos};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlacedPart {
    pub cell: BlockPos,
    pub block: Block,
    pub part: Part,
}

/// The plane that cuts a sloping part.
#[derive(Clone, Copy, Debug)]
pub(super) struct Incline {
    /// It points out of the part, and its level component has a length of 1.
    pub normal: DVec3,
    middle: DVec3,
}

impl Incline {
    /// How far a point is in front of the plane, measured level.
    pub fn lead(self, point: DVec3) -> f64 {
        (point - self.middle).dot(self.normal)
    }

    /// The least [`Self::lead`] of any point in a box.
    fn clearance(self, bounds: Aabb) -> f64 {
        self.lead(DVec3::select(self.normal.cmpgt(DVec3::ZERO), bounds.min, bounds.max))
    }
}

impl PlacedPart {
    #[inline]
    pub fn bounds(self) -> Aabb {
        self.part.bounds_in(self.cell)
    }

    pub(super) fn incline(self) -> Option<Incline> {
        let plane = self.part.slope?;
        Some(Incline { normal: plane.normal.as_dvec3(), middle: Part::point_in(self.cell, plane.middle) })
    }

    /// Whether its top slopes. The top of an upside-down slope is level.
    pub fn has_sloping_top(self) -> bool {
        self.part.slope.is_some_and(|plane| plane.normal.y > 0)
    }

    /// The height of the plane of its top, in a point's column.
    pub fn top_at(self, point: DVec3) -> f64 {
        let top = self.incline().filter(|_| self.has_sloping_top());
        top.map_or(self.bounds().max.y, |top| -top.lead(point.with_y(0.0)) / top.normal.y)
    }

    /// Whether it shares any space with a box. Touching does not count.
    pub fn overlaps(self, bounds: Aabb) -> bool {
        self.bounds().overlaps(bounds)
            && self.incline().is_none_or(|incline| incline.clearance(bounds) < -Aabb::FLUSH)
    }

    /// The distances at which a box enters the part and leaves it, as it moves along an axis in the direction of `sign`.
    /// Either may be negative. There are none if the box passes by.
    pub fn passage(self, bounds: Aabb, axis: usize, sign: f64) -> Option<[f64; 2]> {
        let (own, mut track) = (self.bounds(), bounds);
        (track.min[axis], track.max[axis]) = (f64::NEG_INFINITY, f64::INFINITY);
        let [ahead, behind] =
            [own.min[axis] - bounds.max[axis], own.max[axis] - bounds.min[axis]].map(|gap| gap * sign);
        let (mut enters, mut leaves) = (ahead.min(behind), ahead.max(behind));
        if let Some(incline) = self.incline() {
            let clearance = incline.clearance(bounds);
            match incline.normal[axis] * sign {
                0.0 if clearance >= -Aabb::FLUSH => return None,
                0.0 => {}
                rate @ ..0.0 => enters = enters.max(clearance / -rate),
                rate => leaves = leaves.min(-clearance / rate),
            }
        }
        own.overlaps(track).then_some([enters, leaves])
    }

    /// Its innermost points, as a flat box. That is the axis of a post, the middle layer of a sheet, and one point of a
    /// cube or a slope.
    pub fn core(self) -> Aabb {
        let bounds = self.bounds();
        match self.part.slope {
            Some(plane) => Aabb::around(Part::point_in(self.cell, plane.middle - plane.normal), 0.0),
            None => bounds.grown(-(bounds.max - bounds.min).min_element() / 2.0),
        }
    }

    /// The middle of its cell, which is the origin for [`Self::nearest`].
    #[inline]
    pub fn cell_centre(self) -> DVec3 {
        self.cell.bounds().centre()
    }

    /// The point of the part that is nearest to another point. Both are relative to the centre of the cell.
    #[inline]
    pub fn nearest(self, point: Vec3A) -> Vec3A {
        let local = |corner: IVec3| corner.as_vec3a() / Part::UNIT as f32 - 0.5;
        let in_box = point.max(local(self.part.min)).min(local(self.part.max));
        let Some(plane) = self.part.slope else { return in_box };
        let (normal, middle) = (plane.normal.as_vec3a(), local(plane.middle));
        if (in_box - middle).dot(normal) <= 0.0 {
            return in_box;
        }
        // The rest is a problem in the slope's profile, whose sloping side spans the cell.
        let (outward, side) = (normal.with_y(0.0), Vec2::new(1.0, -normal.y.recip()));
        let profile = Vec2::new(point.dot(outward), point.y - middle.y);
        let along = (profile.dot(side) / side.length_squared()).clamp(-0.5, 0.5);
        (in_box - outward * in_box.dot(outward) + outward * along).with_y(middle.y + side.y * along)
    }

    /// The offset from a point in the world to the nearest point of the part.
    pub fn offset_from(self, point: DVec3) -> DVec3 {
        if self.part.slope.is_none() {
            return self.bounds().nearest(point) - point;
        }
        let local = point - self.cell_centre();
        self.nearest(local.as_vec3a()).as_dvec3() - local
    }
}

impl Block {
    /// Whether it has parts that are not one whole cube. It need not be solid, as a torch is not.
    #[inline]
    pub(crate) fn is_shaped(self) -> bool {
        self.natural_shape() != NaturalShape::None && !self.is_cube()
    }
}

impl Hull {
    /// Whether a box can meet a block's parts. Open doors, open trapdoors and ladders do not narrow the way for a walker
    /// who is as wide as a cell, and who could otherwise use no doorway or hatch.
    pub(super) fn hinders(self, block: Block, bounds: Aabb) -> bool {
        /// A box counts as that wide from this width, in metres.
        const WIDE: f64 = 0.95;
        let size = bounds.max - bounds.min;
        self != Self::Walker
            || size.x.min(size.z) < WIDE
            || !(block.kind() == Block::LADDER || block.is_open())
    }

    /// The cells whose parts may reach into a region.
    #[inline]
    pub(super) fn cells_reaching(self, region: BlockBox) -> BlockBox {
        let below = IVec3::NEG_Y * i32::from(self == Self::Walker);
        BlockBox::new(region.min().offset(below), region.max())
    }
}

impl Reader<'_> {
    /// The parts of the block in a cell.
    pub fn placed_parts(&mut self, cell: BlockPos, hull: Hull) -> impl Iterator<Item = PlacedPart> + use<> {
        let block = self.block(cell);
        self.parts(cell, hull).into_iter().map(move |part| PlacedPart { cell, block, part })
    }

    /// The parts that overlap a box, including whole cubes.
    pub fn parts_in(&mut self, bounds: Aabb, hull: Hull) -> impl Iterator<Item = PlacedPart> {
        let cells = hull.cells_reaching(bounds.blocks()).iter();
        cells
            .flat_map(move |cell| self.placed_parts(cell, hull))
            .filter(move |part| part.overlaps(bounds) && hull.hinders(part.block, bounds))
    }

    /// The parts of shaped blocks that may reach into a region. It is quick where there are none.
    pub fn shaped_parts_near(&mut self, region: BlockBox, hull: Hull) -> impl Iterator<Item = PlacedPart> {
        let region = hull.cells_reaching(region);
        let cells = self.any(region, Block::is_shaped).then(|| region.iter()).into_iter().flatten();
        let shaped = move |cell| self.block(cell).is_shaped().then(|| self.placed_parts(cell, hull));
        cells.filter_map(shaped).flatten()
    }

    /// Whether a box shares any space with a solid block.
    pub fn overlaps(&mut self, bounds: Aabb, hull: Hull) -> bool {
        let region = bounds.blocks();
        self.any_solid(hull.cells_reaching(region))
            && (self.any(region, Block::is_cube)
                || self
                    .shaped_parts_near(region, hull)
                    .any(|part| part.overlaps(bounds) && hull.hinders(part.block, bounds)))
    }
}
