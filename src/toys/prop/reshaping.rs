//! Makes props from pieces of the world, and from pieces of other props.

use std::cmp::Reverse;

use glam::{DVec3, Vec3};

use super::softening::inherit_pose;
use super::{Fate, LoosePiece, Prop, PropEntry, PropFrame, PropModel};
use crate::physics::{AnyBody, BodyId, BodyRef, Tether};
use crate::toys::{StoredToy, StoredToys, Toy, ToyId, ToyLimit, ToyView, Toys};
use crate::world::{Cell, split_by_faces};

/// A piece that breaks off is debris if it has no more blocks than this.
const DEBRIS_BLOCKS: usize = 2;

/// A prop that is being made of a piece of a grid.
struct NewProp<'p> {
    piece: &'p LoosePiece,
    prop: Prop,
    body: AnyBody,
}

impl<'p> NewProp<'p> {
    /// The prop goes on as that piece of the grid was going.
    fn of(id: BodyId, piece: &'p LoosePiece, frame: &PropFrame, squish: f32) -> Self {
        let LoosePiece { model, corner } = piece;
        let prop =
            Prop::built(model.scale).squished(squish).expect("the squish is a prop's, or has been checked");
        let position = frame.to_world(corner.0.as_dvec3()) + frame.turn() * model.shape.centre.as_dvec3();
        let mut body =
            AnyBody::new(id, prop.body_def(model), position, frame.velocity_at(position), frame.orientation);
        body.add_spin(frame.spin);
        Self { piece, prop, body }
    }

    fn stored(&self, fate: Fate) -> (ToyId, StoredToy) {
        let (entry, body) = (PropEntry { model: self.piece.model.clone(), fate }, self.body.as_ref());
        (ToyId(body.body().id), StoredToy::of(Toy::Prop(self.prop), body, Some(&entry)))
    }
}

impl Toys {
    /// Makes a new prop of a piece of a grid, ready to be put into the world.
    pub fn prop_of(
        &mut self,
        piece: &LoosePiece,
        frame: &PropFrame,
        squish: f32,
        fate: Fate,
    ) -> (ToyId, StoredToy) {
        NewProp::of(self.new_id(), piece, frame, squish).stored(fate)
    }

    /// Makes what would take a prop's place if its blocks were these. Each piece that hangs together is a prop, and each of
    /// the `chips` is a piece of its own.
    pub fn reshaped(
        &mut self,
        id: ToyId,
        cells: &[Cell],
        chips: &[Cell],
        is_broken: bool,
    ) -> Result<StoredToys, ToyLimit> {
        let mut groups = split_by_faces(cells);
        groups.extend(chips.iter().map(|&chip| vec![chip]));
        self.remade(id, groups, is_broken)
    }

    /// Makes a prop of each group of a prop's cells. The largest has the old id. Groups with nothing solid are lost. If the
    /// prop `is_broken`, its smallest pieces are debris, which is left out when there is no room for it.
    pub(super) fn remade(
        &mut self,
        id: ToyId,
        groups: Vec<Vec<Cell>>,
        is_broken: bool,
    ) -> Result<StoredToys, ToyLimit> {
        let pieces = self.pieces_that_fit(id, groups, is_broken)?;
        Ok(self.remade_of(id, &pieces))
    }

    /// Makes a prop of each piece of a prop. The first has the old id.
    pub(super) fn remade_of(&mut self, id: ToyId, pieces: &[(LoosePiece, Fate)]) -> StoredToys {
        let others: Vec<BodyId> = pieces.iter().skip(1).map(|_| self.new_id()).collect();
        let Some((old, frame)) = self.get(id).and_then(|toy| Some((toy, toy.frame()?))) else {
            return StoredToys::new();
        };
        let new_prop = |(piece, id)| {
            let mut new = NewProp::of(id, piece, &frame, old.squish());
            if let AnyBody::Lattice(lattice) = &mut new.body {
                inherit_pose(lattice, piece, old.body);
            }
            new
        };
        let ids = [id.0].into_iter().chain(others);
        let new: Vec<NewProp> = pieces.iter().map(|(piece, _)| piece).zip(ids).map(new_prop).collect();
        let named: Vec<(BodyId, &LoosePiece)> =
            new.iter().map(|new| (new.body.as_ref().body().id, new.piece)).collect();
        let joints = old.model().map(|model| self.joints_by_piece(id, model, &named)).unwrap_or_default();
        let stored = |(nth, (&(_, fate), joints)): (usize, (&(LoosePiece, Fate), _))| {
            let (id, toy) = new[nth].stored(fate);
            let tether =
                self.physics.tethers().get(&old.id().0).and_then(|it| inherited_tether(it, old, &new, nth));
            (id, toy.held_by(tether, joints))
        };
        pieces.iter().zip(joints).enumerate().map(stored).collect()
    }

    /// The model and the fate of each group, from the largest, unless the world has no room for them.
    fn pieces_that_fit(
        &self,
        id: ToyId,
        mut groups: Vec<Vec<Cell>>,
        is_broken: bool,
    ) -> Result<Vec<(LoosePiece, Fate)>, ToyLimit> {
        let Some((old, model)) = self.get(id).and_then(|toy| Some((toy, toy.model()?))) else {
            return Ok(Vec::new());
        };
        groups.sort_by_key(|group| Reverse(group.len()));
        let (mut room, mut pieces) = (self.room_for_props(old.squish()).with_room_of(model), Vec::new());
        for group in groups {
            let is_debris = is_broken && group.len() <= DEBRIS_BLOCKS && !pieces.is_empty();
            let fate = if pieces.is_empty() {
                old.fate()
            } else if is_debris {
                Fate::Debris
            } else {
                Fate::Lasting
            };
            match PropModel::of(group, model.scale, false)
                .and_then(|piece| room.take(&piece.model, 1).map(|()| piece))
            {
                Ok(piece) => pieces.push((piece, fate)),
                Err(ToyLimit::NothingSolid) => {}
                Err(_) if is_debris => {}
                Err(limit) => return Err(limit),
            }
        }
        Ok(pieces)
    }
}

/// What holds the `nth` of the props that take an old one's place. Only the first stays in the hand. It also has the pin of
/// a rigid prop, whereas each pin of a soft one goes with the piece that it is in.
fn inherited_tether(tether: &Tether, old: ToyView, new: &[NewProp], nth: usize) -> Option<Tether> {
    let NewProp { piece, body, .. } = &new[nth];
    if let BodyRef::Rigid(rigid) = old.body {
        let mut tether = Some(tether).filter(|_| nth == 0)?.clone();
        tether
            .clamp
            .iter_mut()
            .for_each(|clamp| clamp.spot += Vec3::from(rigid.shape.centre - piece.centre()));
        return Some(tether);
    }
    let is_in_it = |anchor: DVec3| {
        let distance =
            |&nth: &usize| new[nth].body.as_ref().as_lattice().map(|it| it.distance_to(anchor).to_bits());
        (0..new.len()).min_by_key(distance) == Some(nth)
    };
    let kept = tether.moved_to([old.body, body.as_ref()], is_in_it)?;
    if nth == 0 { Some(kept) } else { kept.out_of_hand() }
}
