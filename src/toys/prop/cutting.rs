//! Cuts and tears. Both part a soft prop along a plane between two layers of its blocks, and lose none of them.

use glam::{DVec3, IVec3, Vec3A};
use rustc_hash::FxHashSet;

use super::Wreckage;
use crate::math::BlockPos;
use crate::physics::Lattice;
use crate::toys::{StoredToys, ToyId, ToyLimit, ToyView, Toys};
use crate::world::{Cell, split_by_faces};

/// A prop that is drawn out between two holds tears once any of its cells is this many times as long as at rest.
const TEARING_STRETCH: f32 = 2.3;

/// A plane between two layers of a model's blocks, and the place on it where it is cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cut {
    pub axis: usize,
    /// The blocks whose coordinate along the axis is below this are on one side.
    pub layer: i32,
    /// It is measured in the model's blocks.
    pub spot: Vec3A,
}

impl Cut {
    /// The cut at a spot of a model of some size, whose plane is most nearly square to a normal. One block has none.
    pub fn near(spot: Vec3A, normal: Vec3A, size: IVec3) -> Option<Self> {
        let axis = (0..3)
            .filter(|&axis| size[axis] > 1)
            .max_by(|&a, &b| normal[a].abs().total_cmp(&normal[b].abs()))?;
        Some(Self { axis, layer: (spot[axis].round() as i32).clamp(1, size[axis] - 1), spot })
    }

    /// Parts some cells. Only what hangs together with the spot is cut through, so an arm comes off, and the leg that the
    /// plane also crosses stays on. It gives nothing if the plane runs between no two blocks.
    pub fn pieces_of(self, cells: Vec<Cell>) -> Option<Vec<Vec<Cell>>> {
        let (below, above): (Vec<Cell>, Vec<Cell>) =
            cells.iter().partition(|(pos, _)| pos.0[self.axis] < self.layer);
        let (step, upper) =
            (IVec3::AXES[self.axis], above.iter().map(|&(pos, _)| pos).collect::<FxHashSet<_>>());
        let distance = |pos: &BlockPos| pos.bounds().centre().as_vec3a().distance_squared(self.spot);
        let bonded = below.iter().map(|&(pos, _)| pos).filter(|pos| upper.contains(&pos.offset(step)));
        let lower = bonded.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let piece_with = |side: &[Cell], block: BlockPos| {
            split_by_faces(side).into_iter().find(|piece| piece.iter().any(|&(pos, _)| pos == block))
        };
        let sides = [piece_with(&below, lower)?, piece_with(&above, lower.offset(step))?];
        let smaller = sides.into_iter().min_by_key(Vec::len)?;
        let gone: FxHashSet<BlockPos> = smaller.iter().map(|&(pos, _)| pos).collect();
        let rest: Vec<Cell> = cells.into_iter().filter(|(pos, _)| !gone.contains(pos)).collect();
        let mut pieces = split_by_faces(&rest);
        pieces.push(smaller);
        // A flower or a torch could not be a prop by itself, and would be lost.
        pieces.iter().all(|piece| piece.iter().any(|(_, block)| block.is_solid())).then_some(pieces)
    }
}

impl ToyView<'_> {
    /// The cut of a soft prop that is nearest to a plane of the world.
    pub(crate) fn cut_at(&self, point: DVec3, normal: DVec3) -> Option<Cut> {
        let (lattice, point) = (self.lattice()?, (point - self.position()).as_vec3a());
        let (cell, frame) = (lattice.frames()).min_by(|a, b| {
            a.1.middle().distance_squared(point).total_cmp(&b.1.middle().distance_squared(point))
        })?;
        let map = lattice.inverted(cell, frame);
        let spot = cell.in_model(map.coordinates_of(point).clamp(Vec3A::NEG_ONE, Vec3A::ONE));
        Cut::near(spot, map.step_for(normal.as_vec3a()) * cell.half, self.model()?.blocks.size())
    }
}

impl Toys {
    /// Makes the props that would take a soft prop's place after a cut. There are none if the cut parts nothing.
    pub fn cut(&mut self, id: ToyId, cut: Cut) -> Result<StoredToys, ToyLimit> {
        let cells = self.get(id).and_then(|toy| toy.model()).map(|model| model.blocks.cells().collect());
        cells
            .and_then(|cells| cut.pieces_of(cells))
            .map_or(Ok(StoredToys::new()), |pieces| self.remade(id, pieces, false))
    }

    /// The first prop that is drawn out too far between its holds, and where it will give.
    fn overstretched(&self) -> Option<(ToyId, (Cut, DVec3))> {
        let stretched =
            self.physics.tethers().iter().filter(|(_, tether)| self.props.breaking && tether.is_stretching());
        let props = stretched.filter_map(|(&id, _)| self.get(ToyId(id)));
        props
            .filter(|toy| toy.is_built() && !toy.is_asleep())
            .find_map(|toy| Some((toy.id(), weakest_place(toy, toy.lattice()?)?)))
    }

    /// Tears one prop that has been drawn out too far, if there is any. A hand keeps the piece that it held.
    pub(in crate::toys) fn tear(&mut self, wreckage: &mut Wreckage) {
        let Some((id, (cut, place))) = self.overstretched() else { return };
        let in_hand = self.anchor(id).filter(|_| self.is_in_hand(id));
        let Some(pieces) = self.cut(id, cut).ok().filter(|pieces| !pieces.is_empty()) else { return };
        self.remove(vec![id]);
        let (pieces, _) = self.put_back(pieces);
        wreckage.pieces.extend(pieces.iter().filter(|&&piece| piece != id).map(|&piece| [id, piece]));
        wreckage.tear = Some(place);
        if let Some(hand) = in_hand.filter(|_| !self.is_in_hand(id)) {
            let distance = |&piece: &ToyId| {
                self.get(piece).and_then(|toy| toy.lattice()).map(|it| it.distance_to(hand).to_bits())
            };
            if let Some(piece) = pieces.into_iter().min_by_key(distance) {
                self.tie(piece, hand, false);
            }
        }
    }
}

/// The cut across the cell that is stretched most, and where that is, if it is stretched too far.
fn weakest_place(toy: ToyView, lattice: &Lattice) -> Option<(Cut, DVec3)> {
    let (nth, axis, _) = lattice.greatest_stretch().filter(|&(_, _, stretch)| stretch > TEARING_STRETCH)?;
    let (cell, frame) = lattice.frames().nth(nth)?;
    let cut = Cut::near(cell.in_model(Vec3A::ZERO), Vec3A::AXES[axis], toy.model()?.blocks.size())?;
    Some((cut, toy.position() + frame.middle().as_dvec3()))
}
