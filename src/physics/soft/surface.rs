//! Finds the nearest place on a skin: first the nearest point, and then the nearest triangle round that.

use fearless_simd::{f32x8, prelude::*, u32x8};
use glam::Vec3A;

use super::Soft;
use super::shape::{RING, winding};
use crate::math::ones;
use crate::physics::lanes::{LANES, Numbers, Vectors, Wide, widest};
use crate::physics::shapes::{Plane, TINY, meet, nearest_on_triangle};
use crate::physics::tuning::DT;

/// Nearer to a skin than this, an offset is mostly rounding and the triangle's own normal is used, m.
const ON_SKIN: f32 = 1e-3;
/// Nearer than this, a point of another skin meets the smooth normal. A triangle's own turns so sharply with each
/// corner that a loaded contact would flutter from tick to tick, m.
const SMOOTH_WITHIN: f32 = 0.08;
/// An edge of this many times a sphere's radius is wide for it.
const WIDE: f32 = 3.0;
/// A point's index is kept in these low bits of its distance, so that one minimum finds both.
const INDEX_BITS: u32 = (1 << 10) - 1;

/// A skin as it lies at the start of a tick, laid out for searching.
#[derive(Debug, Default)]
pub(in crate::physics) struct Surface {
    /// The points, eight at a time: where they are, and where their velocities take them in a tick, both
    /// relative to the body. The last point fills up the last eight.
    paths: Vec<[Vectors; 2]>,
    /// At each point: twice the area of the triangles round it, facing out.
    normals: Vec<Vec3A>,
    count: usize,
}

/// A place on a skin.
#[derive(Clone, Copy, Debug)]
pub(in crate::physics) struct Spot {
    pub corners: [u16; 3],
    pub weights: Vec3A,
    /// Whether the centre of the sphere that found it is within the skin.
    pub inside: bool,
}

impl Spot {
    /// Names its triangle in 20 bits if it is on the face, and is zero if it is on an edge.
    pub fn face(&self) -> u32 {
        let first = (0..3).min_by_key(|&corner| self.corners[corner]).unwrap_or(0);
        let name = u32::from(self.corners[first]) << 10 | u32::from(self.corners[(first + 1) % 3]);
        if self.weights.min_element() > 0.0 { name } else { 0 }
    }
}

/// The nearest places to eight points.
#[derive(Default)]
pub(in crate::physics) struct Spots {
    corners: [[u16; LANES]; 3],
    weights: Vectors,
    /// Out of the skin.
    pub normals: Vectors,
    /// Negative inside.
    pub distances: Numbers,
}

impl Spots {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Spot {
        let [a, b, c] = &self.corners;
        Spot {
            corners: [a[lane], b[lane], c[lane]],
            weights: self.weights.get(lane),
            inside: self.distances.0[lane] < 0.0,
        }
    }
}

impl Surface {
    pub fn update(&mut self, soft: &Soft) {
        self.count = soft.shape.skin_points();
        self.paths.resize(self.count.div_ceil(LANES), Default::default());
        let (points, velocities) = (&soft.points[..self.count], &soft.velocities[..self.count]);
        self.normals.clear();
        self.normals.extend(soft.shape.rings.iter().map(|ring| {
            let at = |side: usize| points[usize::from(ring[side])];
            (at(2) - at(0)).cross(at(3) - at(1)) + (at(5) - at(3)).cross(at(0) - at(4))
        }));
        widest!(simd => for (eight, [from, to]) in self.paths.iter_mut().enumerate() {
                    let at = Wide::eight_of(simd, points, eight);
        let velocity = Wide::eight_of(simd, velocities, eight) - Wide::splat(simd, soft.body.velocity);
                    from.store(at);
                    to.store(at + velocity * f32x8::splat(simd, DT));
                });
    }

    /// How far the skin reaches in a direction during the tick.
    #[inline(always)]
    pub fn extent<S: Simd>(&self, simd: S, direction: Vec3A) -> f32 {
        let (direction, mut extent) = (Wide::splat(simd, direction), f32x8::splat(simd, 0.0));
        for [from, to] in &self.paths {
            extent = extent.max(from.load(simd).dot(direction).max(to.load(simd).dot(direction)));
        }
        extent.reduce_max()
    }

    /// Calls `found` with each point that gets beyond a distance in a direction.
    #[inline(always)]
    pub fn points_beyond<S: Simd>(
        &self,
        simd: S,
        direction: Vec3A,
        distance: f32,
        mut found: impl FnMut(usize),
    ) {
        let direction = Wide::splat(simd, direction);
        for (word, paths) in self.paths.chunks(LANES).enumerate() {
            let mut beyond = 0;
            for (eight, [from, to]) in paths.iter().enumerate() {
                let extent = from.load(simd).dot(direction).max(to.load(simd).dot(direction));
                beyond |= extent.simd_gt(distance).to_bitmask() << (eight * LANES);
            }
            for point in
                ones(beyond).map(|bit| word * LANES * LANES + bit).filter(|&point| point < self.count)
            {
                found(point);
            }
        }
    }

    /// Calls `found` with each point that may come within a distance of a moving centre.
    pub fn points_near(&self, centre: Vec3A, motion: Vec3A, distance: f32, mut found: impl FnMut(usize)) {
        widest!(simd => for (eight, [from, to]) in self.paths.iter().enumerate() {
            let (start, end) = (from.load(simd) - Wide::splat(simd, centre), to.load(simd) - Wide::splat(simd, centre + motion));
            let (middle, path) = (start + end, end - start);
            let reach = path.dot(path).sqrt() + 2.0 * distance;
            let near = middle.dot(middle).simd_lt(reach * reach).to_bitmask();
            ones(near).map(|lane| eight * LANES + lane).filter(|&point| point < self.count).for_each(&mut found);
        });
    }

    /// The contact of a sphere with the skin. `centre` and `motion` are relative to the body.
    pub fn meet(
        &self,
        soft: &Soft,
        centre: Vec3A,
        radius: f32,
        motion: Vec3A,
        margin: f32,
    ) -> Option<(Plane, Spot)> {
        meet(motion, margin, |moved| {
            self.foot(soft, centre + moved, radius).map(|foot| foot.contact(soft, radius))
        })
    }

    fn foot(&self, soft: &Soft, to: Vec3A, radius: f32) -> Option<Foot> {
        let nearest = self.nearest_point(to);
        let mut best: Option<Foot> = None;
        let mut consider = |corners: [u16; 3]| {
            let foot = Foot::on(soft, corners, to);
            if best.as_ref().is_none_or(|best| foot.offset.length_squared() < best.offset.length_squared()) {
                best = Some(foot);
            }
        };
        soft.shape.fan(nearest).for_each(&mut consider);
        // Where triangles are far wider than the sphere, the nearest point may belong to another layer of a fold.
        let edge = soft.shape.edge() * soft.fabric.scale;
        if edge > WIDE * (radius + soft.fabric.thickness).max(SMOOTH_WITHIN) {
            self.triangles_near(soft, to, soft.points[nearest].distance(to), consider);
        }
        best
    }

    /// Calls `found` once with each triangle that may be within a distance of a point.
    fn triangles_near(&self, soft: &Soft, to: Vec3A, distance: f32, mut found: impl FnMut([u16; 3])) {
        /// Edges are seldom stretched to more than this many times their length.
        const STRETCH: f32 = 1.5;
        let edge = soft.shape.edge() * soft.fabric.scale * STRETCH;
        self.points_near(to, Vec3A::ZERO, (distance * distance + edge * edge).sqrt(), |point| {
            soft.shape.fan(point).filter(|&[a, b, c]| a < b && a < c).for_each(&mut found);
        });
    }

    /// Calls `found` with each triangle whose face is near a sphere that is outside the skin. In a dent there are
    /// several, and in one that reaches the far side they include the backs of that side.
    pub fn faces_under(
        &self,
        soft: &Soft,
        centre: Vec3A,
        radius: f32,
        margin: f32,
        mut found: impl FnMut(Plane, Spot),
    ) {
        self.triangles_near(soft, centre, radius + soft.fabric.thickness + margin, |corners| {
            let [a, b, c] = corners.map(|corner| soft.points[usize::from(corner)] - centre);
            let (outward, sides) = ((b - a).cross(c - a), [b.cross(c), c.cross(a), a.cross(b)]);
            if sides.iter().all(|side| side.dot(outward) > 0.0) {
                let Foot { weights, offset, .. } = Foot::on(soft, corners, centre);
                let plane = Plane {
                    normal: offset.normalize_or_zero(),
                    gap: offset.length() - radius - soft.fabric.thickness,
                };
                if plane.gap < margin && offset.length() > ON_SKIN {
                    found(plane, Spot { corners, weights, inside: false });
                }
            }
        });
    }

    fn nearest_point(&self, to: Vec3A) -> usize {
        widest!(simd => {
            let (to, mut least) = (Wide::splat(simd, to), u32x8::splat(simd, u32::MAX));
            let mut indices = u32x8::from_fn(simd, |lane| lane as u32);
            for [points, _] in &self.paths {
                least = least.min(ranked(points.load(simd) - to, indices));
                indices += LANES as u32;
            }
            (least.reduce_min() & INDEX_BITS) as usize
        })
    }
}

/// Numbers that sort as the offsets' lengths do, with an index in each.
#[inline(always)]
fn ranked<S: Simd>(offsets: Wide<S>, indices: u32x8<S>) -> u32x8<S> {
    offsets.dot(offsets).to_bits() & !INDEX_BITS | indices
}

/// The place on one triangle that is nearest to a point.
struct Foot {
    corners: [u16; 3],
    weights: Vec3A,
    to: Vec3A,
    /// From the place to the point.
    offset: Vec3A,
}

impl Foot {
    #[inline]
    fn on(soft: &Soft, corners: [u16; 3], to: Vec3A) -> Self {
        let [a, b, c] = corners.map(|corner| soft.points[usize::from(corner)] - to);
        let weights = nearest_on_triangle([a, b, c]);
        Self { corners, weights, to, offset: -(a * weights.x + b * weights.y + c * weights.z) }
    }

    fn contact(self, soft: &Soft, radius: f32) -> (Plane, Spot) {
        let Self { corners, weights, to, offset } = self;
        let [a, b, c] = corners.map(|corner| soft.points[usize::from(corner)]);
        let outward = (b - a).cross(c - a);
        // Behind a triangle may still be outside: where the skin is pressed flat, or a patch is inside out.
        let inside = offset.dot(outward) < 0.0 && winding(&soft.points, &soft.shape.triangles, to) > 0;
        let distance = if inside { -offset.length() } else { offset.length() };
        let normal =
            if distance.abs() > ON_SKIN { offset / distance } else { outward.normalize_or(Vec3A::Y) };
        (Plane { normal, gap: distance - radius - soft.fabric.thickness }, Spot { corners, weights, inside })
    }
}

impl Surface {
    /// A subdivided icosphere lists its coarser points first. On a fine skin only those are searched, and then the
    /// ring round the nearest.
    #[inline(always)]
    fn nearest_points<S: Simd>(&self, simd: S, soft: &Soft, to: Wide<S>) -> [usize; LANES] {
        const FINE: usize = 100;
        let points = &soft.points[..self.count];
        let coarse = if self.count > FINE { (self.count - 2) / 4 + 2 } else { self.count };
        let mut least = u32x8::splat(simd, u32::MAX);
        for (index, &point) in (0..).zip(&points[..coarse]) {
            least = least.min(ranked(Wide::splat(simd, point) - to, u32x8::splat(simd, index)));
        }
        if coarse < self.count {
            let rings = (least & INDEX_BITS).to_array().map(|middle| &soft.shape.rings[middle as usize]);
            for side in 0..RING {
                let indices = u32x8::from_fn(simd, |lane| rings[lane][side].into());
                least = least.min(ranked(
                    Wide::gather(simd, |lane| points[usize::from(rings[lane][side])]) - to,
                    indices,
                ));
            }
        }
        (least & INDEX_BITS).to_array().map(|middle| middle as usize)
    }

    /// What [`Self::meet`] finds for a point at rest, for eight at a time.
    #[inline(always)]
    pub fn nearest_spots<S: Simd>(&self, simd: S, soft: &Soft, to: Wide<S>, spots: &mut Spots) {
        let points = &soft.points[..self.count];
        let middles = self.nearest_points(simd, soft, to);
        let rings = middles.map(|middle| &soft.shape.rings[middle]);
        let middle = Wide::gather(simd, |lane| points[middles[lane]]);
        let target = to - middle;

        let mut best = Nearest::none(simd);
        let first = Wide::gather(simd, |lane| points[usize::from(rings[lane][0])]) - middle;
        let mut spoke = first;
        for side in 0..RING {
            let next = if side + 1 < RING {
                Wide::gather(simd, |lane| points[usize::from(rings[lane][side + 1])]) - middle
            } else {
                first
            };
            best.try_triangle(f32x8::splat(simd, side as f32), [spoke, next], target);
            spoke = next;
        }

        for (lane, side) in best.side.to_array().into_iter().enumerate() {
            spots.corners[0][lane] = middles[lane] as u16;
            spots.corners[1][lane] = rings[lane][side as usize];
            spots.corners[2][lane] = rings[lane][(side as usize + 1) % RING];
        }
        let spoke = Wide::gather(simd, |lane| points[usize::from(spots.corners[1][lane])]) - middle;
        let next = Wide::gather(simd, |lane| points[usize::from(spots.corners[2][lane])]) - middle;
        let (offset, outward) = (target - spoke * best.s - next * best.t, spoke.cross(next));
        // Behind a triangle but away from the centre is a patch turned inside out, which must not swallow its neighbours.
        let inside = offset.dot(outward).simd_lt(0.0) & offset.dot(to - offset).simd_lt(0.0);
        let length = offset.dot(offset).sqrt();
        let distance = inside.select(-length, length);
        let own_normal = outward * (1.0 / outward.dot(outward).sqrt().max(TINY * TINY));
        let mut smooth = Wide::splat(simd, Vec3A::ZERO);
        for (corners, weight) in spots.corners.iter().zip([1.0 - best.s - best.t, best.s, best.t]) {
            smooth += Wide::gather(simd, |lane| self.normals[usize::from(corners[lane])]) * weight;
        }
        let smooth = smooth * (1.0 / smooth.dot(smooth).sqrt().max(TINY * TINY));
        let exact = (offset * (1.0 / distance)).or(length.simd_gt(ON_SKIN), own_normal);
        spots.normals.store(smooth.or(length.simd_lt(SMOOTH_WITHIN) & smooth.dot(exact).simd_gt(0.0), exact));
        spots.distances.store(distance);
        spots.weights.store(Wide { x: 1.0 - best.s - best.t, y: best.s, z: best.t });
    }
}

/// The nearest place so far in a fan of triangles: `s` along one spoke and `t` along the next.
struct Nearest<S: Simd> {
    side: f32x8<S>,
    s: f32x8<S>,
    t: f32x8<S>,
    /// Its squared distance from the target, less that of the fan's middle.
    score: f32x8<S>,
}

impl<S: Simd> Nearest<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self { side: zero, s: zero, t: zero, score: zero }
    }

    /// Tries the face, the far edge and the first spoke. The second spoke is the next triangle's first.
    #[inline(always)]
    fn try_triangle(&mut self, side: f32x8<S>, [a, b]: [Wide<S>; 2], target: Wide<S>) {
        let (aa, ab, bb, at, bt) = (a.dot(a), a.dot(b), b.dot(b), a.dot(target), b.dot(target));
        let area = aa * bb - ab * ab;
        let per_area = 1.0 / area;
        let (s, t) = ((bb * at - ab * bt) * per_area, (aa * bt - ab * at) * per_area);
        // A ring of five has one triangle with no area, which is left out.
        let solid = area.simd_gt(aa * bb * 1e-5);
        let on_face = s.min(t).simd_gt(0.0) & (s + t).simd_lt(1.0);
        let across = ((bt - at - ab + aa) / (aa - ab - ab + bb).max(TINY * TINY)).max(0.0).min(1.0);
        let along = (at / aa.max(TINY * TINY)).max(0.0).min(1.0);
        for (s, t) in [(on_face.select(s, 1.0 - across), on_face.select(t, across)), (along, along * 0.0)] {
            let score = s * (s * aa + (t * ab - at) * 2.0) + t * (t * bb - bt * 2.0);
            let better = score.simd_lt(self.score) & solid;
            (self.side, self.score) = (better.select(side, self.side), better.select(score, self.score));
            (self.s, self.t) = (better.select(s, self.s), better.select(t, self.t));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    #[test]
    fn eight_places_at_a_time_are_as_near_as_any_triangle_is() {
        let (mut random, mut soft, mut surface) = (Random::new(3), Soft::sample(), Surface::default());
        let mut vector = |size: f32| Vec3A::from([(); 3].map(|()| random.between(-size, size)));
        soft.points.iter_mut().for_each(|point| *point = *point * Vec3A::new(1.1, 0.8, 1.0) + vector(0.01));
        surface.update(&soft);
        for point in 0..soft.points.len() {
            let targets = [(); LANES].map(|()| soft.points[point] + vector(0.1));
            let mut spots = Spots::default();
            widest!(simd => surface.nearest_spots(simd, &soft, Wide::gather(simd, |lane| targets[lane]), &mut spots));
            for (lane, to) in targets.into_iter().enumerate() {
                let distance = |corners: [u16; 3], weights: Option<Vec3A>| {
                    let [a, b, c] = corners.map(|corner| soft.points[usize::from(corner)] - to);
                    let weights = weights.unwrap_or_else(|| nearest_on_triangle([a, b, c]));
                    (a * weights.x + b * weights.y + c * weights.z).length()
                };
                let least =
                    soft.shape.triangles.iter().map(|&corners| distance(corners, None)).fold(9.0, f32::min);
                let (spot, (plane, _)) =
                    (spots.get(lane), surface.meet(&soft, to, 0.0, Vec3A::ZERO, 9.0).unwrap());
                assert!(distance(spot.corners, Some(spot.weights)) < least + 2e-3);
                assert!((spots.distances.0[lane] - soft.fabric.thickness - plane.gap).abs() < 1e-4);
            }
        }
    }
}
