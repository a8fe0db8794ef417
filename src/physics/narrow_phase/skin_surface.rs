//! Closest-point queries on a skin. Each finds the nearest point first, and then the nearest triangle round that.

use fearless_simd::{f32x8, prelude::*, u32x8};
use glam::Vec3A;

use super::geometry::{ContactPlane, advance_to_contact, nearest_on_triangle};
use crate::math::ones;
use crate::physics::body::shell::Shell;
use crate::physics::body::shell::shape::{RING, winding};
use crate::physics::simd::{FloatLanes, LANES, VectorLanes, WideVec3, widest};
use crate::physics::tuning::{DT, FLUSH_DISTANCE, SMOOTH_NORMAL_DISTANCE, TINY};

/// An edge that is this many times a sphere's radius counts as wide for that sphere.
const WIDE: f32 = 3.0;
/// A point's index is kept in these low bits of its distance, so that one minimum finds both.
const INDEX_BITS: u32 = (1 << 10) - 1;

/// A skin as it lies at the start of a tick, laid out for searching.
#[derive(Debug, Default)]
pub struct SkinSurface {
    /// Where the points are, and where their velocities take them in a tick, in groups of eight and relative to the
    /// body. The last point fills up the last group.
    paths: Vec<[VectorLanes; 2]>,
    /// The outward normal at each point. Its length is twice the area of the triangles round that point.
    normals: Vec<Vec3A>,
    /// How many points the skin has.
    count: usize,
}

/// A place on a skin, as a triangle and barycentric weights.
#[derive(Clone, Copy, Debug)]
pub struct SkinSpot {
    pub corners: [u16; 3],
    pub weights: Vec3A,
    /// Whether the centre of the sphere that found it is within the skin.
    pub inside: bool,
}

impl SkinSpot {
    /// Names the spot's triangle in 20 bits. It is zero if the spot is on an edge.
    pub fn face(&self) -> u32 {
        let first = (0..3).min_by_key(|&corner| self.corners[corner]).unwrap_or(0);
        let name = u32::from(self.corners[first]) << 10 | u32::from(self.corners[(first + 1) % 3]);
        if self.weights.min_element() > 0.0 { name } else { 0 }
    }
}

/// The nearest spots on a skin to eight points.
#[derive(Default)]
pub struct SkinSpots {
    corners: [[u16; LANES]; 3],
    weights: VectorLanes,
    /// These point out of the skin.
    pub normals: VectorLanes,
    /// These are negative for points inside the skin.
    pub distances: FloatLanes,
}

impl SkinSpots {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> SkinSpot {
        let [a, b, c] = &self.corners;
        SkinSpot {
            corners: [a[lane], b[lane], c[lane]],
            weights: self.weights.get(lane),
            inside: self.distances.0[lane] < 0.0,
        }
    }
}

impl SkinSurface {
    pub fn update(&mut self, shell: &Shell) {
        self.count = shell.shape.skin_point_count();
        self.paths.resize(self.count.div_ceil(LANES), Default::default());
        let (points, velocities) = (&shell.points[..self.count], &shell.velocities[..self.count]);
        self.normals.clear();
        self.normals.extend(shell.shape.rings.iter().map(|ring| {
            let at = |side: usize| points[usize::from(ring[side])];
            (at(2) - at(0)).cross(at(3) - at(1)) + (at(5) - at(3)).cross(at(0) - at(4))
        }));
        widest!(simd => for (eight, [from, to]) in self.paths.iter_mut().enumerate() {
            let at = WideVec3::eight_of(simd, points, eight);
            let wobble = WideVec3::eight_of(simd, velocities, eight) - WideVec3::splat(simd, shell.body.velocity);
            from.store(at);
            to.store(at + wobble * f32x8::splat(simd, DT));
        });
    }

    /// How far the skin reaches in a direction as the tick begins.
    #[inline(always)]
    pub fn support<S: Simd>(&self, simd: S, direction: Vec3A) -> f32 {
        let (direction, mut support) = (WideVec3::splat(simd, direction), f32x8::splat(simd, 0.0));
        for [from, _] in &self.paths {
            support = support.max(from.load(simd).dot(direction));
        }
        support.reduce_max()
    }

    /// How far the skin reaches in a direction during the tick.
    #[inline(always)]
    pub fn swept_support<S: Simd>(&self, simd: S, direction: Vec3A) -> f32 {
        let (direction, mut swept_support) = (WideVec3::splat(simd, direction), f32x8::splat(simd, 0.0));
        for [from, to] in &self.paths {
            swept_support =
                swept_support.max(from.load(simd).dot(direction).max(to.load(simd).dot(direction)));
        }
        swept_support.reduce_max()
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
        let direction = WideVec3::splat(simd, direction);
        for (word, paths) in self.paths.chunks(LANES).enumerate() {
            let mut beyond = 0;
            for (eight, [from, to]) in paths.iter().enumerate() {
                let swept_support = from.load(simd).dot(direction).max(to.load(simd).dot(direction));
                beyond |= swept_support.simd_gt(distance).to_bitmask() << (eight * LANES);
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
            let start = from.load(simd) - WideVec3::splat(simd, centre);
            let end = to.load(simd) - WideVec3::splat(simd, centre + motion);
            let (middle, path) = (start + end, end - start);
            let reach = path.dot(path).sqrt() + 2.0 * distance;
            let near = middle.dot(middle).simd_lt(reach * reach).to_bitmask();
            let points = ones(near).map(|lane| eight * LANES + lane);
            points.filter(|&point| point < self.count).for_each(&mut found);
        });
    }

    /// The contact of a sphere with the skin. `centre` and `motion` are relative to the body.
    pub fn collide(
        &self,
        shell: &Shell,
        centre: Vec3A,
        radius: f32,
        motion: Vec3A,
        margin: f32,
    ) -> Option<(ContactPlane, SkinSpot)> {
        advance_to_contact(motion, margin, |moved| {
            self.project(shell, centre + moved, radius).map(|projection| projection.contact(shell, radius))
        })
    }

    fn project(&self, shell: &Shell, to: Vec3A, radius: f32) -> Option<Projection> {
        let nearest = self.nearest_point(to);
        let mut best: Option<Projection> = None;
        let mut consider = |corners: [u16; 3]| {
            let projection = Projection::on(shell, corners, to);
            if best
                .as_ref()
                .is_none_or(|best| projection.offset.length_squared() < best.offset.length_squared())
            {
                best = Some(projection);
            }
        };
        shell.shape.fan(nearest).for_each(&mut consider);
        // Where triangles are far wider than the sphere, the nearest point may belong to another layer of a fold.
        let edge = shell.shape.edge() * shell.material.scale;
        if edge > WIDE * (radius + shell.material.thickness).max(SMOOTH_NORMAL_DISTANCE) {
            self.triangles_near(shell, to, shell.points[nearest].distance(to), consider);
        }
        best
    }

    /// Calls `found` once with each triangle that may be within a distance of a point.
    fn triangles_near(&self, shell: &Shell, to: Vec3A, distance: f32, mut found: impl FnMut([u16; 3])) {
        /// Edges are seldom stretched to more than this many times their length.
        const STRETCH: f32 = 1.5;
        let edge = shell.shape.edge() * shell.material.scale * STRETCH;
        self.points_near(to, Vec3A::ZERO, (distance * distance + edge * edge).sqrt(), |point| {
            shell.shape.fan(point).filter(|&[a, b, c]| a < b && a < c).for_each(&mut found);
        });
    }

    /// Calls `found` with each triangle whose face is near a sphere that is outside the skin. In a dent there are
    /// several, and in one that reaches the far side they include the backs of that side.
    pub fn faces_under(
        &self,
        shell: &Shell,
        centre: Vec3A,
        radius: f32,
        margin: f32,
        mut found: impl FnMut(ContactPlane, SkinSpot),
    ) {
        self.triangles_near(shell, centre, radius + shell.material.thickness + margin, |corners| {
            let [a, b, c] = corners.map(|corner| shell.points[usize::from(corner)] - centre);
            let (outward, sides) = ((b - a).cross(c - a), [b.cross(c), c.cross(a), a.cross(b)]);
            if sides.iter().all(|side| side.dot(outward) > 0.0) {
                let Projection { weights, offset, .. } = Projection::on(shell, corners, centre);
                let plane = ContactPlane {
                    normal: offset.normalize_or_zero(),
                    gap: offset.length() - radius - shell.material.thickness,
                };
                if plane.gap < margin && offset.length() > FLUSH_DISTANCE {
                    found(plane, SkinSpot { corners, weights, inside: false });
                }
            }
        });
    }

    fn nearest_point(&self, to: Vec3A) -> usize {
        widest!(simd => {
            let (to, mut least) = (WideVec3::splat(simd, to), u32x8::splat(simd, u32::MAX));
            let mut indices = u32x8::from_fn(simd, |lane| lane as u32);
            for [points, _] in &self.paths {
                least = least.min(ranked(points.load(simd) - to, indices));
                indices += LANES as u32;
            }
            (least.reduce_min() & INDEX_BITS) as usize
        })
    }
}

/// Makes numbers that sort as the offsets' lengths do, each with an index in its low bits.
#[inline(always)]
fn ranked<S: Simd>(offsets: WideVec3<S>, indices: u32x8<S>) -> u32x8<S> {
    offsets.dot(offsets).to_bits() & !INDEX_BITS | indices
}

/// The place on one triangle that is nearest to a point.
struct Projection {
    corners: [u16; 3],
    weights: Vec3A,
    to: Vec3A,
    /// From the place to the point.
    offset: Vec3A,
}

impl Projection {
    #[inline]
    fn on(shell: &Shell, corners: [u16; 3], to: Vec3A) -> Self {
        let [a, b, c] = corners.map(|corner| shell.points[usize::from(corner)] - to);
        let weights = nearest_on_triangle([a, b, c]);
        Self { corners, weights, to, offset: -(a * weights.x + b * weights.y + c * weights.z) }
    }

    fn contact(self, shell: &Shell, radius: f32) -> (ContactPlane, SkinSpot) {
        let Self { corners, weights, to, offset } = self;
        let [a, b, c] = corners.map(|corner| shell.points[usize::from(corner)]);
        let outward = (b - a).cross(c - a);
        // Behind a triangle may still be outside: where the skin is pressed flat, or a patch is inside out.
        let inside = offset.dot(outward) < 0.0 && winding(&shell.points, &shell.shape.triangles, to) > 0;
        let distance = if inside { -offset.length() } else { offset.length() };
        let normal =
            if distance.abs() > FLUSH_DISTANCE { offset / distance } else { outward.normalize_or(Vec3A::Y) };
        (
            ContactPlane { normal, gap: distance - radius - shell.material.thickness },
            SkinSpot { corners, weights, inside },
        )
    }
}

impl SkinSurface {
    /// Finds the nearest point of the skin to each of eight targets. A subdivided icosphere lists its coarser
    /// points first, so on a fine skin only those are searched, and then the ring round the nearest.
    #[inline(always)]
    fn nearest_points<S: Simd>(&self, simd: S, shell: &Shell, to: WideVec3<S>) -> [usize; LANES] {
        const FINE: usize = 100;
        let points = &shell.points[..self.count];
        let coarse = if self.count > FINE { (self.count - 2) / 4 + 2 } else { self.count };
        let mut least = u32x8::splat(simd, u32::MAX);
        for (index, &point) in (0..).zip(&points[..coarse]) {
            least = least.min(ranked(WideVec3::splat(simd, point) - to, u32x8::splat(simd, index)));
        }
        if coarse < self.count {
            let rings = (least & INDEX_BITS).to_array().map(|middle| &shell.shape.rings[middle as usize]);
            for side in 0..RING {
                let indices = u32x8::from_fn(simd, |lane| rings[lane][side].into());
                let neighbours = WideVec3::gather(simd, |lane| points[usize::from(rings[lane][side])]);
                least = least.min(ranked(neighbours - to, indices));
            }
        }
        (least & INDEX_BITS).to_array().map(|middle| middle as usize)
    }

    /// Finds what [`Self::collide`] finds for a point at rest, for eight points at a time.
    #[inline(always)]
    pub fn nearest_spots<S: Simd>(&self, simd: S, shell: &Shell, to: WideVec3<S>, spots: &mut SkinSpots) {
        let points = &shell.points[..self.count];
        let middles = self.nearest_points(simd, shell, to);
        let rings = middles.map(|middle| &shell.shape.rings[middle]);
        let middle = WideVec3::gather(simd, |lane| points[middles[lane]]);
        let target = to - middle;

        let mut best = FanSearch::none(simd);
        let first = WideVec3::gather(simd, |lane| points[usize::from(rings[lane][0])]) - middle;
        let mut spoke = first;
        for side in 0..RING {
            let next = if side + 1 < RING {
                WideVec3::gather(simd, |lane| points[usize::from(rings[lane][side + 1])]) - middle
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
        let spoke = WideVec3::gather(simd, |lane| points[usize::from(spots.corners[1][lane])]) - middle;
        let next = WideVec3::gather(simd, |lane| points[usize::from(spots.corners[2][lane])]) - middle;
        let (offset, outward) = (target - spoke * best.s - next * best.t, spoke.cross(next));
        // Behind a triangle but away from the centre is a patch turned inside out, which must not swallow its neighbours.
        let inside = offset.dot(outward).simd_lt(0.0) & offset.dot(to - offset).simd_lt(0.0);
        let length = offset.dot(offset).sqrt();
        let distance = inside.select(-length, length);
        let own_normal = outward * (1.0 / outward.dot(outward).sqrt().max(TINY * TINY));
        let mut smooth = WideVec3::splat(simd, Vec3A::ZERO);
        for (corners, weight) in spots.corners.iter().zip([1.0 - best.s - best.t, best.s, best.t]) {
            smooth += WideVec3::gather(simd, |lane| self.normals[usize::from(corners[lane])]) * weight;
        }
        let smooth = smooth * (1.0 / smooth.dot(smooth).sqrt().max(TINY * TINY));
        let exact = (offset * (1.0 / distance)).or(length.simd_gt(FLUSH_DISTANCE), own_normal);
        spots
            .normals
            .store(smooth.or(length.simd_lt(SMOOTH_NORMAL_DISTANCE) & smooth.dot(exact).simd_gt(0.0), exact));
        spots.distances.store(distance);
        spots.weights.store(WideVec3 { x: 1.0 - best.s - best.t, y: best.s, z: best.t });
    }
}

/// The nearest spot so far in a fan of triangles. It is `s` of the way along one spoke, plus `t` along the next.
struct FanSearch<S: Simd> {
    side: f32x8<S>,
    s: f32x8<S>,
    t: f32x8<S>,
    /// The spot's squared distance from the target, less that of the fan's middle.
    score: f32x8<S>,
}

impl<S: Simd> FanSearch<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        let zero = f32x8::splat(simd, 0.0);
        Self { side: zero, s: zero, t: zero, score: zero }
    }

    /// Tries the face, the far edge and the first spoke. The second spoke is the next triangle's first.
    #[inline(always)]
    fn try_triangle(&mut self, side: f32x8<S>, [a, b]: [WideVec3<S>; 2], target: WideVec3<S>) {
        let (aa, ab, bb, at, bt) = (a.dot(a), a.dot(b), b.dot(b), a.dot(target), b.dot(target));
        let area = aa * bb - ab * ab;
        let per_area = 1.0 / area;
        let (s, t) = ((bb * at - ab * bt) * per_area, (aa * bt - ab * at) * per_area);
        // A ring of five has one triangle with no area, which is left out.
        let has_area = area.simd_gt(aa * bb * 1e-5);
        let on_face = s.min(t).simd_gt(0.0) & (s + t).simd_lt(1.0);
        let across = ((bt - at - ab + aa) / (aa - ab - ab + bb).max(TINY * TINY)).max(0.0).min(1.0);
        let along = (at / aa.max(TINY * TINY)).max(0.0).min(1.0);
        for (s, t) in [(on_face.select(s, 1.0 - across), on_face.select(t, across)), (along, along * 0.0)] {
            let score = s * (s * aa + (t * ab - at) * 2.0) + t * (t * bb - bt * 2.0);
            let better = score.simd_lt(self.score) & has_area;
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
        let (mut random, mut shell, mut surface) = (Random::new(3), Shell::sample(), SkinSurface::default());
        let mut vector = |size: f32| Vec3A::from([(); 3].map(|()| random.between(-size, size)));
        shell.points.iter_mut().for_each(|point| *point = *point * Vec3A::new(1.1, 0.8, 1.0) + vector(0.01));
        surface.update(&shell);
        for point in 0..shell.points.len() {
            let targets = [(); LANES].map(|()| shell.points[point] + vector(0.1));
            let mut spots = SkinSpots::default();
            widest!(simd => {
                let targets = WideVec3::gather(simd, |lane| targets[lane]);
                surface.nearest_spots(simd, &shell, targets, &mut spots);
            });
            for (lane, to) in targets.into_iter().enumerate() {
                let distance = |corners: [u16; 3], weights: Option<Vec3A>| {
                    let [a, b, c] = corners.map(|corner| shell.points[usize::from(corner)] - to);
                    let weights = weights.unwrap_or_else(|| nearest_on_triangle([a, b, c]));
                    (a * weights.x + b * weights.y + c * weights.z).length()
                };
                let least =
                    shell.shape.triangles.iter().map(|&corners| distance(corners, None)).fold(9.0, f32::min);
                let (spot, (plane, _)) =
                    (spots.get(lane), surface.collide(&shell, to, 0.0, Vec3A::ZERO, 9.0).unwrap());
                assert!(distance(spot.corners, Some(spot.weights)) < least + 2e-3);
                assert!((spots.distances.0[lane] - shell.material.thickness - plane.gap).abs() < 1e-4);
            }
        }
    }
}
