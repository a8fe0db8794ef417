//! A moving sphere against the block grid. The blocks are read directly, and there is no collider mesh.

use glam::{DVec3, IVec3, Vec3A};

use super::geometry::{ContactPlane, advance_to_contact};
use crate::math::{Aabb, BlockBox, BlockPos, scramble, unit};
use crate::physics::body::rigid::convex::Convex;
use crate::physics::local_box::LocalBox;
use crate::physics::tuning::{FLUSH_DISTANCE, TINY};
use crate::world::{Block, Hull, Part, PlacedPart, Reader};

/// Names a face, edge or corner of the blocks near a body, in 16 bits. Blocks that share the plane of a face or the
/// line of an edge share its id, so a contact keeps its impulse across seams.
pub type FeatureId = u32;

/// This bit is set in the id of a feature that does not lie on the grid. The bits below it are then a hash.
const OFF_GRID: FeatureId = 1 << 15;
/// A contact is on the running side of a belt if its normal has more than this cosine with that of the belt's top.
pub const ON_BELT: f32 = 0.7;

/// A sphere's move in a tick, and how near a block must come to it for a contact.
#[derive(Clone, Copy, Debug)]
pub struct SphereSweep {
    pub centre: DVec3,
    pub radius: f32,
    pub motion: Vec3A,
    pub margin: f32,
}

/// A plane that keeps a sphere out of a block.
#[derive(Clone, Copy, Debug)]
pub struct BlockContact {
    pub plane: ContactPlane,
    pub feature: FeatureId,
    pub block: Block,
}

impl BlockContact {
    #[inline(always)]
    pub fn friction(&self) -> f32 {
        self.block.material().friction
    }

    /// Whether the contact is on the top of a conveyor.
    #[inline(always)]
    pub fn is_on_belt(&self) -> bool {
        self.block.material().is_belt && self.plane.normal.dot(self.block.belt_normal().as_vec3a()) > ON_BELT
    }

    pub fn belt_velocity(&self) -> Vec3A {
        self.block.belt_velocity(self.plane.normal.as_dvec3()).as_vec3a()
    }
}

/// A part of a block, or any box.
#[derive(Clone, Copy)]
pub enum Obstacle {
    Box(Aabb),
    Part(PlacedPart),
}

impl Obstacle {
    pub fn bounds(self) -> Aabb {
        match self {
            Self::Box(bounds) => bounds,
            Self::Part(part) => part.bounds(),
        }
    }

    /// The obstacle as a piece that is relative to an origin.
    pub fn convex_round(self, origin: DVec3) -> Convex {
        match self {
            Self::Box(bounds) => Convex::cuboid(LocalBox::of(bounds, origin)),
            Self::Part(PlacedPart { cell, part, block }) => {
                Convex::of(part, block, 1.0).moved((cell.bounds().min - origin).as_vec3a())
            }
        }
    }

    /// The offset from a point to the nearest point of the obstacle.
    pub fn offset_from(self, point: DVec3) -> DVec3 {
        match self {
            Self::Box(bounds) => bounds.nearest(point) - point,
            Self::Part(part) => part.offset_from(point),
        }
    }
}

/// A contact, and where it happens. Both places are relative to the sphere's centre at the start of the tick.
#[derive(Clone, Copy)]
struct Touch {
    contact: BlockContact,
    /// Where the sphere's centre is when they meet.
    centre: Vec3A,
    /// The spot on the block that is met.
    spot: Vec3A,
}

/// Finds every contact that a sphere may have with blocks in this tick.
#[inline(never)]
pub fn collide_blocks(blocks: &mut Reader, sweep: &SphereSweep) -> Vec<BlockContact> {
    let SphereSweep { centre, radius, motion, margin } = *sweep;
    let cells = Aabb::around(centre, f64::from(radius + margin)).swept(motion.as_dvec3()).blocks();
    if blocks.any(cells, |block| block.is_shaped() && block.is_solid()) {
        return collide_shapes(blocks, cells, sweep);
    }
    let mut contacts: Vec<BlockContact> = Vec::new();
    for cell in cells.iter() {
        let block = blocks.block(cell);
        if block.is_cube()
            && let Some((plane, side, _)) = collide_cube(cell, sweep)
            && contacts.iter().all(|known| known.feature != feature_id(cell, side))
            && is_exposed(blocks, cell, side)
        {
            contacts.push(BlockContact { plane, feature: feature_id(cell, side), block });
        }
    }
    contacts
}

/// Does the same for cells that have shaped blocks among them. It treats all their parts as one solid with no seams.
fn collide_shapes(blocks: &mut Reader, cells: BlockBox, sweep: &SphereSweep) -> Vec<BlockContact> {
    let mut parts: Vec<PlacedPart> = Vec::new();
    for cell in cells.iter() {
        if blocks.is_solid(cell) {
            parts.extend(blocks.placed_parts(cell, Hull::Toy));
        }
    }
    let mut touches: Vec<Touch> = Vec::new();
    // Among only ramps and cubes `drop_hidden` works alone, so that machines built of them run exactly as they always have.
    let checks_seams = parts.iter().any(|part| part.block.is_shaped() && !part.block.is_ramp());
    for &part in &parts {
        let touch = if part.block.is_cube() {
            let is_new =
                |touch: &Touch| touches.iter().all(|known| known.contact.feature != touch.contact.feature);
            touch_cube(part, sweep, blocks).filter(is_new)
        } else {
            touch_part(part, sweep)
        };
        let is_on_seam = |touch: &Touch| parts.iter().any(|&other| touch.is_covered_by(other, sweep.centre));
        touches.extend(touch.filter(|touch| !(checks_seams && is_on_seam(touch))));
    }
    if checks_seams && touches.len() > 1 {
        let all = touches.clone();
        touches.retain(|&touch| !all.iter().any(|&other| touch.is_screened_by(other)));
    }
    if touches.iter().any(|touch| touch.contact.block.is_shaped()) {
        drop_hidden(&mut touches);
    }
    touches.into_iter().map(|touch| touch.contact).collect()
}

impl Touch {
    /// Whether its spot lies against a part that is nearer to the sphere. The spot is then on a seam or on a face between
    /// two blocks, where the sphere would catch on nothing.
    fn is_covered_by(self, part: PlacedPart, origin: DVec3) -> bool {
        let middle = (part.cell_centre() - origin).as_vec3a();
        let is_at_spot =
            |from: Vec3A| (middle + part.nearest(from - middle)).distance(self.spot) < FLUSH_DISTANCE;
        is_at_spot(self.spot) && !is_at_spot(self.centre)
    }

    /// Whether its spot is behind a surface that the sphere meets sooner, as a joist is under a thin floor.
    fn is_screened_by(self, other: Self) -> bool {
        other.centre.length_squared() < self.centre.length_squared()
            && other.height_of(self.spot) < -FLUSH_DISTANCE
    }

    /// How far a point is in front of the surface that is touched.
    fn height_of(self, point: Vec3A) -> f32 {
        self.contact.plane.normal.dot(point - self.spot)
    }
}

/// Leaves out each touch whose spot is on or behind the plane of a nearer one, which keeps the sphere from it anyway.
fn drop_hidden(touches: &mut Vec<Touch>) {
    touches.sort_by(|a, b| a.contact.plane.gap.total_cmp(&b.contact.plane.gap));
    for touch in std::mem::take(touches) {
        if touches.iter().all(|nearer| nearer.height_of(touch.spot) > FLUSH_DISTANCE) {
            touches.push(touch);
        }
    }
}

fn touch_cube(
    PlacedPart { cell, block, .. }: PlacedPart,
    sweep: &SphereSweep,
    blocks: &mut Reader,
) -> Option<Touch> {
    let (plane, side, [centre, spot]) = collide_cube(cell, sweep)?;
    let contact = BlockContact { plane, feature: feature_id(cell, side), block };
    is_exposed(blocks, cell, side).then_some(Touch { contact, centre, spot })
}

fn touch_part(
    part: PlacedPart,
    &SphereSweep { centre, radius, motion, margin }: &SphereSweep,
) -> Option<Touch> {
    let middle = (part.cell_centre() - centre).as_vec3a();
    let (plane, (at, spot)) = advance_to_contact(motion, margin, |at: Vec3A| {
        let spot = middle + part.nearest(at - middle);
        let distance = at.distance(spot);
        (distance > TINY)
            .then(|| (ContactPlane { normal: (at - spot) / distance, gap: distance - radius }, (at, spot)))
    })?;
    let contact = BlockContact { plane, feature: part_feature_id(part, plane.normal), block: part.block };
    Some(Touch { contact, centre: at, spot })
}

/// The id of the side of a part that has a normal. A side that lies on the grid has the id that a cube's would have.
fn part_feature_id(PlacedPart { cell, part, .. }: PlacedPart, normal: Vec3A) -> FeatureId {
    /// A smaller component of a normal is only rounding.
    const ASKEW: f32 = 1e-4;
    let hash = |kind: IVec3, place: IVec3| {
        let numbers = kind.to_array().into_iter().chain(place.to_array());
        let hash = numbers.fold(0, |hash, number| scramble(hash ^ u64::from(number.cast_unsigned())));
        OFF_GRID | (hash as FeatureId % OFF_GRID)
    };
    let origin = cell.0 * Part::UNIT;
    match part.slope {
        Some(plane) if normal.dot(unit(plane.normal.as_vec3a())) > 1.0 - ASKEW => {
            hash(plane.normal * 2, IVec3::splat((origin + plane.middle).dot(plane.normal)))
        }
        // The level top of an upside-down slope goes on into its neighbours, as the top of a box does.
        Some(plane) if plane.normal.y > 0 || normal.y < 1.0 - ASKEW => hash(IVec3::ZERO, origin),
        _ => {
            let side = IVec3::from(normal.cmpgt(Vec3A::splat(ASKEW)))
                - IVec3::from(normal.cmplt(Vec3A::splat(-ASKEW)));
            let [own, cubes] = [part, Part::CUBE]
                .map(|part| IVec3::select(side.cmpgt(IVec3::ZERO), part.max, part.min) * side);
            if own == cubes { feature_id(cell, side) } else { hash(side, origin * side + own) }
        }
    }
}

/// Gives the contact with one cube, the side of it that is met, and the centre and the spot of the [`Touch`]. The side
/// has one axis for a face, two for an edge and three for a corner.
#[inline]
pub fn collide_cube(
    cell: BlockPos,
    &SphereSweep { centre, radius, motion, margin }: &SphereSweep,
) -> Option<(ContactPlane, IVec3, [Vec3A; 2])> {
    let low = (cell.bounds().min - centre).as_vec3a();
    let (plane, (offset, at)) = advance_to_contact(motion, margin, |at: Vec3A| {
        let offset = at - at.max(low).min(low + 1.0);
        let distance = offset.length();
        (distance > TINY)
            .then(|| (ContactPlane { normal: offset / distance, gap: distance - radius }, (offset, at)))
    })?;
    let side = IVec3::from(offset.cmpgt(Vec3A::ZERO)) - IVec3::from(offset.cmplt(Vec3A::ZERO));
    Some((plane, side, [at, at - offset]))
}

/// Whether a side of a block can be touched. It cannot if another cube lies against it, because the faces between
/// two cubes do not exist.
pub fn is_exposed(blocks: &mut Reader, cell: BlockPos, side: IVec3) -> bool {
    !BlockBox::new(cell, cell.offset(side)).iter().any(|at| at != cell && blocks.block(at).is_cube())
}

/// The id of a side of a cube.
#[inline]
pub fn feature_id(cell: BlockPos, side: IVec3) -> FeatureId {
    let name: IVec3 = (side + 1) | ((cell.0 & (side.abs() * 7)) * 4);
    name.dot(IVec3::new(1, 32, 32 * 32)).cast_unsigned()
}
