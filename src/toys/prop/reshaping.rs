//! Makes props from pieces of the world, and from pieces of other props.

use std::cmp::Reverse;

use glam::{DQuat, DVec3, Quat, Vec3, Vec3A};

use super::{Fate, LoosePiece, Prop, PropEntry, PropModel};
use crate::math::BlockPos;
use crate::physics::{AnyBody, BodyId, Rigid};
use crate::toys::{StoredToy, StoredToys, Toy, ToyId, ToyLimit, Toys};
use crate::world::{Cell, split_by_faces};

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

    pub fn of(rigid: &Rigid, model: &PropModel) -> Self {
        let corner = rigid.orientation * -rigid.shape.centre;
        Self {
            origin: rigid.body.position + corner.as_dvec3(),
            orientation: rigid.orientation,
            scale: model.scale.into(),
            velocity: rigid.velocity_at(corner),
            spin: rigid.spin,
        }
    }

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

    /// The body of a piece of the grid, which goes on as that piece was going.
    fn body_of(&self, id: BodyId, LoosePiece { model, corner }: &LoosePiece) -> Rigid {
        let position = self.to_world(corner.0.as_dvec3()) + self.turn() * model.shape.centre.as_dvec3();
        let mut rigid =
            Rigid::new(id, model.shape.clone(), position, self.velocity_at(position), self.orientation);
        rigid.spin = self.spin;
        rigid
    }
}

impl Toys {
    /// Makes a new prop of a piece of a grid, ready to be put into the world.
    pub fn prop_of(&mut self, piece: &LoosePiece, frame: &PropFrame, fate: Fate) -> (ToyId, StoredToy) {
        let id = self.new_id();
        (ToyId(id), stored(frame.body_of(id, piece), piece, fate))
    }

    /// Makes what would take a prop's place if its blocks were these. Each piece that hangs together is a prop, and the
    /// largest has the old id and any pin. Each of the `chips` is a piece of its own. Pieces with nothing solid are lost.
    /// If the prop `is_broken`, its smallest pieces are debris, which is left out when there is no room for it.
    pub fn reshaped(
        &mut self,
        ToyId(id): ToyId,
        cells: &[Cell],
        chips: &[Cell],
        is_broken: bool,
    ) -> Result<StoredToys, ToyLimit> {
        /// A piece that breaks off is debris if it has no more blocks than this.
        const DEBRIS_BLOCKS: usize = 2;
        let Some((prop, frame)) = self.get(ToyId(id)).and_then(|toy| Some((toy.prop?.clone(), toy.frame()?)))
        else {
            return Ok(StoredToys::new());
        };
        let mut groups = split_by_faces(cells);
        groups.extend(chips.iter().map(|&chip| vec![chip]));
        groups.sort_by_key(|group| Reverse(group.len()));

        let (mut room, mut pieces) = (self.props.room_without(id), Vec::new());
        for group in groups {
            let is_debris = is_broken && group.len() <= DEBRIS_BLOCKS && !pieces.is_empty();
            match PropModel::of(group, prop.model.scale, false)
                .and_then(|piece| room.take(&piece.model, 1).map(|()| piece))
            {
                Ok(piece) => pieces.push((piece, if is_debris { Fate::Debris } else { Fate::Lasting })),
                Err(ToyLimit::NothingSolid) => {}
                Err(_) if is_debris => {}
                Err(limit) => return Err(limit),
            }
        }
        let Some(((largest, _), others)) = pieces.split_first() else { return Ok(StoredToys::new()) };
        let heir = frame.body_of(id, largest);
        let mut tether = self.physics.tethers().get(&id).cloned();
        if let Some(clamp) = tether.as_mut().and_then(|tether| tether.clamp.as_mut()) {
            let new_centre = largest.corner.0.as_vec3a() * prop.model.scale + largest.model.shape.centre;
            clamp.spot += Vec3::from(prop.model.shape.centre - new_centre);
        }
        let heir = (ToyId(id), stored(heir, largest, prop.fate).with_tether(tether));
        Ok(others.iter().map(|(piece, fate)| self.prop_of(piece, &frame, *fate)).chain([heir]).collect())
    }
}

fn stored(rigid: Rigid, LoosePiece { model, .. }: &LoosePiece, fate: Fate) -> StoredToy {
    let entry = PropEntry { model: model.clone(), fate };
    StoredToy::of(Toy::Prop(Prop::built(model.scale)), AnyBody::Rigid(rigid).as_ref(), Some(&entry))
}
