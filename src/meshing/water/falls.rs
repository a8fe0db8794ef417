//! Makes the falls. The simulation says only how much water is in a cell, so its shape is taken from where it came from.
//! What runs over a lip is a sheet as wide as the lip, and anything else is a jet down the middle of its column. Both are
//! tubes through a ring at each height, and both are as thick as the root of their amount.

use glam::{IVec3, Vec3, Vec3Swizzles};

use super::field::{POURED, WaterField};
use super::lattice::drawn_depth;
use super::surface::SurfaceMesher;
use super::vertex::{WaterQuad, WaterVertex};
use super::voxel::{VoxelKind, WaterVoxel};
use crate::math::{Random, SIDEWAYS};
use crate::world::Block;

/// A fall's source is looked for this many cells above a chunk, and across a gap of this many dry ones.
const LONGEST_FALL: i32 = 128;
const LONGEST_GAP: i32 = 12;
/// A sheet leaps this far clear of its lip, in m, by the time that it has fallen this far.
const LEAP: f32 = 0.35;
const LEAP_HEIGHT: f32 = 3.0;
/// A fall is white with air once it has dropped this far, in m.
const WHITENING: f32 = 3.5;
/// The foot of a fall goes this far into its pool, in m, since the surface there may slope.
const PLUNGE: f32 = 0.12;
/// Each foot throws up this many drops and puffs of mist, and a chunk has at most this many.
const DROPS: usize = 14;
const MOST_DROPS: usize = 2048;

/// What feeds a fall.
#[derive(Clone, Copy, Default)]
struct FallSource {
    /// For each of the [`SIDEWAYS`], the lowest layer in which water runs in over a lip on that side.
    lips: [Option<i32>; 4],
    /// The layer at which the fall begins.
    head: i32,
    /// The way to a spout that pours into the head from its side.
    nozzle: Option<IVec3>,
}

/// A cut across a tube. The side that starts at its first corner is the front.
type Ring = [WaterVertex; 4];

pub struct FallMesher<'a> {
    field: &'a WaterField<'a>,
    surface: &'a SurfaceMesher<'a>,
    quads: Vec<WaterQuad>,
    /// A vertex at the middle of each foot.
    feet: Vec<WaterVertex>,
}

impl<'a> FallMesher<'a> {
    pub fn new(field: &'a WaterField, surface: &'a SurfaceMesher) -> Self {
        Self { field, surface, quads: Vec::new(), feet: Vec::new() }
    }

    /// Gives the quads of the falls, and those of their spray.
    pub fn mesh(mut self) -> [Vec<WaterQuad>; 2] {
        let mut cells = self.field.falls.clone();
        cells.sort_unstable_by_key(|cell| (cell.z, cell.x, -cell.y));
        for run in cells.chunk_by(|upper, lower| *upper == lower + IVec3::Y) {
            let mut source = self.source_of(run[0]);
            for &cell in run {
                self.add_lips(cell, &mut source);
                if source.lips == [None; 4] {
                    self.add_jet(cell, source);
                }
                for (way, lip) in SIDEWAYS.into_iter().zip(source.lips) {
                    lip.into_iter().for_each(|lip| self.add_sheet(cell, way, lip));
                }
            }
        }
        for &(cell, way) in &self.field.short_jets {
            let nozzle = Some(way).filter(|way| way.y == 0);
            self.add_jet(cell, FallSource { head: cell.y, nozzle, ..FallSource::default() });
        }
        let spray = self.spray();
        [self.quads, spray]
    }

    /// Follows a fall up to its head. If nothing feeds that, the fall has been cut off, and its source is higher still.
    fn source_of(&self, cell: IVec3) -> FallSource {
        let (field, up) = (self.field, |rise: i32| cell + IVec3::Y * rise);
        let rise = (1..LONGEST_FALL).take_while(|&rise| field.anywhere(up(rise)).is_fall()).count() as i32;
        let mut source = FallSource { head: cell.y + rise, ..FallSource::default() };
        for at in (rise..=rise + LONGEST_GAP).map(up) {
            let pours_in = |way: IVec3| {
                let block = field.block(at + way);
                block.kind() == Block::SPOUT
                    && !block.is_idle()
                    && (way == IVec3::Y || block.facing() == Some(-way))
            };
            source.nozzle = SIDEWAYS.into_iter().find(|&way| at.y == source.head && pours_in(way));
            if source.nozzle.is_some() || pours_in(IVec3::Y) || field.anywhere(at).is_pool() {
                break;
            }
            let feeds = |voxel: WaterVoxel| voxel.depth() > 0.0 && !voxel.is_fall();
            source.lips = SIDEWAYS.map(|way| feeds(field.anywhere(at + way)).then(|| self.sill(at, way)));
            if source.lips != [None; 4] || field.anywhere(at + IVec3::Y).is_closed() {
                break;
            }
        }
        source
    }

    /// Takes note of any water that joins a fall on its way down. The pool that it lands in is no lip.
    fn add_lips(&self, cell: IVec3, source: &mut FallSource) {
        for (way, lip) in SIDEWAYS.into_iter().zip(&mut source.lips) {
            let under = self.field.at(cell + way - IVec3::Y);
            let is_same_pool = under.is_pool() && self.field.at(cell - IVec3::Y).is_pool();
            if self.field.at(cell + way).is_pool() && !is_same_pool {
                lip.get_or_insert_with(|| self.sill(cell, way));
            }
        }
    }

    /// The lowest layer of the water that runs into a cell from one side. It is the same all along a lip, however uneven the
    /// top of the fall is.
    fn sill(&self, cell: IVec3, way: IVec3) -> i32 {
        let is_fed =
            |at: IVec3| self.field.anywhere(at + way).is_pool() && !self.field.anywhere(at).is_pool();
        cell.y - (1..LONGEST_FALL).take_while(|&drop| is_fed(cell - IVec3::Y * drop)).count() as i32
    }

    /// Adds one cell's piece of a sheet, whose lip is in a direction and in a layer.
    fn add_sheet(&mut self, cell: IVec3, way: IVec3, lip: i32) {
        let along = way.cross(IVec3::Y);
        let ends = [-along, along];
        let steps = ends.map(|end| (way + end).max(IVec3::ZERO));
        // `rise` is 1 at the top of the cell and 0 at its bottom. The ring may lie lower than that.
        let ring = |rise: i32, height: f32| {
            let fallen = (lip as f32 - height).max(0.0);
            let leap = (fallen / LEAP_HEIGHT).min(1.0).sqrt();
            let [[front, back], [other_front, other_back]] = [0, 1].map(|end| {
                let corner = cell + steps[end].with_y(rise);
                let thickness = self.thickness([cell, cell + ends[end]], corner.y);
                let front = (thickness * (0.6 + 0.4 * leap) + LEAP * leap).min(1.0);
                [front, (front - thickness).max(0.0)].map(|out| {
                    let at = corner.as_vec3().with_y(height) - way.as_vec3() * out;
                    self.vertex(at, corner, [thickness, fallen], out)
                })
            });
            [front, other_front, other_back, back]
        };
        let foot = self.foot_of(cell).map(|height| ring(0, height));
        let [top, bottom] = [ring(1, (cell.y + 1) as f32), ring(0, cell.y as f32)];
        let is_bare = |way: IVec3| !self.hides_side(cell, way);
        let goes_on_up = |column: IVec3| self.field.at(column + IVec3::Y).is_fall();
        let has_side = |end: IVec3| match self.field.at(cell + end).kind {
            VoxelKind::Fall => goes_on_up(cell) != goes_on_up(cell + end),
            other => other != VoxelKind::Wall,
        };
        let sides = [is_bare(-way), has_side(along), false, has_side(-along)];
        let is_fed = self.field.at(cell + way).is_pool() && cell.y >= lip;
        if is_fed && !(goes_on_up(cell) && self.field.at(cell + way + IVec3::Y).is_pool()) {
            let brink = steps.map(|step| self.surface.corner(cell + way, (step - way).with_y(1)));
            self.add_nappe(brink, bottom, sides, way);
        } else if is_fed || cell.y < lip {
            self.add_tube([top, bottom], sides);
        }
        if let Some(foot) = foot {
            self.add_foot([bottom, foot], sides);
        }
    }

    /// Curves a sheet from the two corners of the surface at its brink down to a ring.
    fn add_nappe(&mut self, brink: [WaterVertex; 2], bottom: Ring, sides: [bool; 4], way: IVec3) {
        const BULGE: f32 = std::f32::consts::FRAC_1_SQRT_2;
        let ring = |out: f32, up: f32| {
            let [front, other_front] = [0, 1].map(|end| {
                let (from, to) = (brink[end].position(), bottom[end].position());
                let at = from.lerp(to, out).with_y(to.y + (from.y - to.y) * up);
                let mut vertex = WaterVertex { place: WaterVertex::place_of(at), ..bottom[end] };
                vertex.place[3] = if out == 0.0 { brink[end].place[3] } else { 0 };
                vertex.motion[0] = (f32::from(vertex.motion[0]) * out) as i8;
                vertex
            });
            [front, other_front, bottom[2], bottom[3]]
        };
        let [start, middle] = [ring(0.0, 1.0), ring(BULGE, BULGE)];
        let first = self.quads.len();
        self.add_tube([start, middle], [true, sides[1], false, sides[3]]);
        self.add_tube([middle, bottom], sides);
        // The first piece is lit as the level water behind it is.
        let tilted = (Vec3::Y - way.as_vec3() * 0.3).normalize();
        self.quads[first] = self.quads[first].map(|vertex| vertex.facing(tilted, false));
    }

    /// Adds one cell's piece of a jet. If the cell holds a pool, the jet ends in that.
    fn add_jet(&mut self, cell: IVec3, source: FallSource) {
        let back = source.nozzle.unwrap_or(IVec3::X);
        let (middle, ahead, along) = (cell.as_vec3() + 0.5, -back.as_vec3(), back.cross(IVec3::Y).as_vec3());
        // The ring lies across the stream, and `front` is the way from its middle to its front.
        let ring = |centre: Vec3, front: Vec3, rise: i32| {
            let thickness = self.thickness([cell; 2], cell.y + rise);
            let fallen = ((source.head + 1) as f32 - centre.y).max(0.0);
            let half = (0.62 * thickness).min(0.5);
            [front - along, front + along, along - front, -along - front].map(|way| {
                let out = (centre - middle).dot(ahead) + 0.5;
                self.vertex(centre + way * half, cell + IVec3::Y * rise, [thickness, fallen], out)
            })
        };
        let level = |height: f32, rise: i32| ring(middle.with_y(height), ahead, rise);
        let landing = self.field.at(cell).is_pool().then(|| self.foot_of(cell + IVec3::Y)).flatten();
        let [top, bottom] = [level((cell.y + 1) as f32, 1), level(landing.unwrap_or(cell.y as f32), 0)];
        let foot = self.foot_of(cell).filter(|_| landing.is_none()).map(|height| level(height, 0));
        let sides =
            [-back, back.cross(IVec3::Y), back, -back.cross(IVec3::Y)].map(|way| !self.hides_side(cell, way));
        if source.nozzle.is_some() && cell.y == source.head {
            let mouth = ring(middle - ahead * 0.5, Vec3::Y, 1);
            let bend = ring(middle - ahead * 0.15 - Vec3::Y * 0.12, (ahead + Vec3::Y).normalize(), 1);
            [[mouth, bend], [bend, bottom]].into_iter().for_each(|rings| self.add_tube(rings, [true; 4]));
        } else {
            self.add_tube([top, bottom], sides);
            self.add_cap(top, cell, IVec3::Y);
        }
        match foot {
            Some(foot) => self.add_foot([bottom, foot], sides),
            None if landing.is_some() => self.add_splash(bottom),
            None => self.add_cap(bottom, cell, IVec3::NEG_Y),
        }
    }

    /// Whether a fall fills its cell, and so does the water or the block on one side of it.
    fn hides_side(&self, cell: IVec3, way: IVec3) -> bool {
        let is_thick = |voxel: WaterVoxel| voxel.depth() > 0.8 || voxel.kind == VoxelKind::Wall;
        is_thick(self.field.at(cell)) && is_thick(self.field.at(cell + way))
    }

    /// The thickness of the falls in two columns, at the height where two layers meet. A short jet has no falling
    /// cell, and is as thick as any spout's.
    fn thickness(&self, columns: [IVec3; 2], height: i32) -> f32 {
        let voxels =
            columns.into_iter().flat_map(|cell| [height - 1, height].map(|y| self.field.at(cell.with_y(y))));
        let (sum, count) = voxels
            .filter(|voxel| voxel.is_fall())
            .fold((0.0, 0.0), |(sum, count), voxel| (sum + voxel.depth(), count + 1.0));
        f32::sqrt(if count > 0.0 { sum / count } else { POURED.depth })
    }

    /// The height at which a fall ends, if it lands in the cell under this one.
    fn foot_of(&self, cell: IVec3) -> Option<f32> {
        let [pool, under] = [1, 2].map(|drop| self.field.at(cell - IVec3::Y * drop));
        let surface = match pool.kind {
            VoxelKind::Pool => drawn_depth(pool, under) - PLUNGE,
            VoxelKind::Dry if under.is_closed() => 0.0,
            _ => return None,
        };
        Some((cell.y - 1) as f32 + surface)
    }

    /// A vertex of a fall that has a thickness and has dropped some way. It is `out` metres from its lip.
    fn vertex(&self, at: Vec3, corner: IVec3, [thickness, fallen]: [f32; 2], out: f32) -> WaterVertex {
        let foam = (0.25 + 0.75 * fallen / WHITENING).min(1.0);
        let vertex = WaterVertex::new(at, Vec3::Y, self.surface.light_at(corner), [thickness, foam]);
        WaterVertex { motion: [(out * 127.0) as i8, 0, 0, 0], ..vertex }
    }

    fn add_tube(&mut self, [upper, lower]: [Ring; 2], sides: [bool; 4]) {
        for (from, to) in (0..4).filter(|&side| sides[side]).map(|side| (side, (side + 1) % 4)) {
            let quad = [upper[from], lower[from], lower[to], upper[to]];
            let [a, b, c, d] = quad.map(WaterVertex::position);
            let (normal, across) = ((c - a).cross(d - b).normalize_or(Vec3::Y), (c + d - a - b).abs());
            let lies_along_z = if across.z > across.x { i8::MAX } else { 0 };
            let turned = |vertex: WaterVertex| WaterVertex {
                motion: [vertex.motion[0], lies_along_z, 0, 0],
                ..vertex.facing(normal, false)
            };
            self.quads.push(quad.map(turned));
        }
    }

    /// Closes the end of a jet, if there is air beyond it.
    fn add_cap(&mut self, ring: Ring, cell: IVec3, way: IVec3) {
        self.quads.extend((self.field.at(cell + way).kind == VoxelKind::Dry).then_some(ring));
    }

    fn add_foot(&mut self, rings @ [_, foot]: [Ring; 2], sides: [bool; 4]) {
        self.add_tube(rings, sides);
        self.add_splash(foot);
    }

    fn add_splash(&mut self, foot: Ring) {
        let middle = foot.map(WaterVertex::position).into_iter().sum::<Vec3>() / 4.0 + Vec3::Y * PLUNGE;
        let vertex = foot[0].facing((foot[1].position() - foot[0].position()).clamp_length_max(1.0), false);
        self.feet.push(WaterVertex { place: WaterVertex::place_of(middle), ..vertex });
    }

    /// Makes a quad for each drop, which the shader throws from its foot again and again. In place of a normal, it has the
    /// width of the foot. A column's drops keep their random numbers from mesh to mesh.
    fn spray(&self) -> Vec<WaterQuad> {
        let each = DROPS.min(MOST_DROPS / self.feet.len().max(1)).max(1);
        let drops = self.feet.iter().take(MOST_DROPS).flat_map(|&foot| {
            let column = self.field.origin.0.xz() + foot.position().xz().as_ivec2();
            let mut random = Random::at(0, column.x, column.y);
            (0..each).map(move |_| {
                let [first, second] = [(); 2].map(|()| random.bits() as i8);
                [[-1, -1], [1, -1], [1, 1], [-1, 1]]
                    .map(|[x, y]| WaterVertex { motion: [x * i8::MAX, y * i8::MAX, first, second], ..foot })
            })
        });
        drops.collect()
    }
}
