//! The faces of parts, and how much of its cell's sides a shape covers.

use std::ops::BitOr;

use glam::IVec3;

use super::Part;

/// The six directions, in the order +X, −X, +Y, −Y, +Z, −Z.
pub(crate) const DIRECTIONS: [IVec3; 6] =
    [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

/// The place of a direction in [`DIRECTIONS`].
#[inline]
pub(crate) fn direction_index(way: IVec3) -> usize {
    (2 * way.y.abs() + 4 * way.z.abs()) as usize + usize::from(way.element_sum() < 0)
}

/// A flat face of a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PartFace {
    /// The corners go anticlockwise, as seen from outside. A triangle repeats one.
    pub corners: [IVec3; 4],
    /// The side of the part's box that it is on. For a slope, that is up or down.
    pub way: IVec3,
    /// It points out of the part, and differs from `way` only for a slope.
    pub normal: IVec3,
}

impl Part {
    /// The face on one side, unless the slope cuts that side away.
    pub fn face(self, way: IVec3) -> Option<PartFace> {
        let [axis, u, v] = axes(way);
        let mut corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(along, across)| {
            let mut corner = if way[axis] > 0 { self.max } else { self.min };
            (corner[u], corner[v]) = ([self.min, self.max][along][u], [self.min, self.max][across][v]);
            self.cut(corner)
        });
        if way[axis] < 0 {
            corners.reverse();
        }
        let normal = self.slope.map(|plane| plane.normal).filter(|normal| normal.y * way.y > 0);
        let has_area = (corners[2] - corners[0]).cross(corners[3] - corners[1]) != IVec3::ZERO;
        has_area.then(|| PartFace { corners, way, normal: normal.unwrap_or(way) })
    }

    pub fn faces(self) -> impl Iterator<Item = PartFace> {
        DIRECTIONS.into_iter().filter_map(move |way| self.face(way))
    }

    /// Whether a point is in the part or on its surface. The point is in halves of the part's units, so that it can
    /// lie between two of them.
    #[inline]
    pub fn touches_halves(&self, point: IVec3) -> bool {
        point.cmpge(2 * self.min).all()
            && point.cmple(2 * self.max).all()
            && self.slope.is_none_or(|plane| (point - 2 * plane.middle).dot(plane.normal) <= 0)
    }

    /// Whether one side of its box lies in that side of its cell.
    pub fn reaches(&self, way: IVec3) -> bool {
        let [axis, ..] = axes(way);
        if way[axis] > 0 { self.max[axis] == Self::UNIT } else { self.min[axis] == 0 }
    }

    /// Moves a corner of the box up or down onto the slope, if the slope cuts it away.
    pub fn cut(self, corner: IVec3) -> IVec3 {
        let Some(plane) = self.slope else { return corner };
        corner - IVec3::Y * ((corner - plane.middle).dot(plane.normal).max(0) / plane.normal.y)
    }
}

impl PartFace {
    /// Whether a flat surface ends at a point on the edge of this face, or else goes on into the next face. `beyond`
    /// points across the edge. Points are in halves of a part's units, and `is_filled` says whether one is inside.
    pub fn ends_at(&self, point: IVec3, beyond: IVec3, is_filled: impl Fn(IVec3) -> bool) -> bool {
        self.normal != self.way
            || !is_filled(point + beyond - self.way)
            || is_filled(point + beyond + self.way)
    }
}

/// The edges of a shape, each with a face that it bounds. Where two parts make one flat surface, there is no edge.
#[cfg(any(feature = "client", test))]
pub(crate) fn creases(parts: &[Part]) -> Vec<(PartFace, [IVec3; 2])> {
    let is_filled = |point: IVec3| parts.iter().any(|part| part.touches_halves(point));
    let mut creases = Vec::new();
    for (part, face) in parts.iter().flat_map(|part| part.faces().map(move |face| (part, face))) {
        let edges = (0..4).map(|corner| [face.corners[corner], face.corners[(corner + 1) % 4]]);
        for [from, to] in edges.filter(|[from, to]| from != to) {
            if part.slope.is_some() {
                creases.push((face, [from, to]));
                continue;
            }
            let step = (to - from).signum();
            let beyond = step.cross(face.way);
            let is_crease = |&unit: &i32| {
                let middle = 2 * (from + step * unit) + step;
                !is_filled(middle - beyond + face.way) && face.ends_at(middle, beyond, is_filled)
            };
            let units: Vec<i32> = (0..(to - from).dot(step)).filter(is_crease).collect();
            let runs = units.chunk_by(|unit, next| unit + 1 == *next);
            creases
                .extend(runs.map(|run| (face, [run[0], run[run.len() - 1] + 1].map(|at| from + step * at))));
        }
    }
    creases
}

/// The area that some parts cover in one side of their cell, as 32 × 32 samples. Opposite sides are sampled at the
/// same places, so the silhouettes of two blocks that touch can be compared.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Silhouette([u32; 32]);

impl Silhouette {
    const EMPTY: Self = Self([0; 32]);
    const FULL: Self = Self([u32::MAX; 32]);

    pub fn of(parts: &[Part], way: IVec3) -> Self {
        /// Each sixteenth has two samples each way, at these 64ths of it. They lie near its corners, so that a sliver
        /// is noticed, and never on a slope.
        const SAMPLES: [[i32; 2]; 2] = [[6, 58], [1, 63]];
        let [axis, u, v] = axes(way);
        let mut rows = Self::EMPTY.0;
        for part in parts.iter().filter(|part| part.reaches(way)) {
            let is_kept = |along: i32, across: i32| {
                let mut point = IVec3::ZERO;
                point[axis] = 64 * Part::UNIT * way[axis].max(0);
                point[u] = along / 2 * 64 + SAMPLES[0][along as usize % 2];
                point[v] = across / 2 * 64 + SAMPLES[1][across as usize % 2];
                part.slope.is_none_or(|plane| (point - 64 * plane.middle).dot(plane.normal) < 0)
            };
            let span = |axis: usize| 2 * part.min[axis].max(0)..2 * part.max[axis].min(Part::UNIT);
            let row = |across| span(u).fold(0, |row, along| row | u32::from(is_kept(along, across)) << along);
            let uncut = part.slope.is_none().then(|| ((1_u64 << span(u).end) - (1 << span(u).start)) as u32);
            span(v).for_each(|across| rows[across as usize] |= uncut.unwrap_or_else(|| row(across)));
        }
        Self(rows)
    }

    pub fn is_full(&self) -> bool {
        *self == Self::FULL
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::EMPTY
    }

    pub fn covers(&self, other: &Self) -> bool {
        *self | *other == *self
    }
}

impl BitOr for Silhouette {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] | other.0[row]))
    }
}

/// The axis of a direction, and the two after it in right-handed order.
fn axes(way: IVec3) -> [usize; 3] {
    let axis = way.abs().max_position();
    [axis, (axis + 1) % 3, (axis + 2) % 3]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::{Block, Hull, Parts};

    fn parts(text: &str, hull: Hull) -> Parts {
        Block::try_from(text.to_owned()).unwrap().parts(hull, |_| Block::AIR)
    }

    #[test]
    fn the_faces_of_every_part_close_round_it_and_point_outwards() {
        let blocks = [Block::BRICK, Block::LADDER, Block::TORCH, Block::LANTERN].map(Block::variants);
        for block in blocks.into_iter().flatten() {
            for part in block.parts(Hull::Drawn, |_| block) {
                let area = |PartFace { corners: [a, b, c, d], .. }| (c - a).cross(d - b);
                assert_eq!(part.faces().map(area).sum::<IVec3>(), IVec3::ZERO, "{block}");
                for face in part.faces() {
                    assert_eq!(area(face).cross(face.normal), IVec3::ZERO, "{block}");
                    assert!(area(face).dot(face.normal) > 0, "{block}");
                }
            }
        }
    }

    #[test]
    fn a_shape_is_outlined_along_its_edges_and_not_between_its_parts() {
        // An edge comes with both its faces, so it is counted twice. The foot of a riser comes only with the riser.
        for (text, length) in [("brick", 24.0), ("brick shape=slab", 20.0), ("brick shape=stairs", 27.0)] {
            let edges = creases(&parts(text, Hull::Aim));
            let total: f32 = edges.iter().map(|(_, [from, to])| (to - from).as_vec3().length()).sum();
            assert_eq!(total / 16.0, length, "{text}");
        }
        assert_eq!(creases(&parts("brick shape=slope", Hull::Aim)).len(), 2 * 9);
    }

    #[test]
    fn silhouettes_fit_together_as_the_shapes_do() {
        let side = |text: &str| Silhouette::of(&parts(&format!("brick shape={text}"), Hull::Drawn), IVec3::X);
        assert!((side("slab") | side("slab half=top")).is_full());
        assert!((side("slope") | side("slope half=top facing=south")).is_full());
        assert!((side("slope part=low") | side("slope part=high half=top facing=south")).is_full());
        assert!(!(side("slope") | side("slope half=top")).is_full());
        assert!(side("stairs").covers(&side("slope part=low")) && !side("slope").covers(&side("carpet")));
        assert!(side("slope facing=east").is_empty() && side("slope facing=west").is_full());
    }
}
