//! Turns a rigid prop soft and back, and passes a soft prop's pose on to the props that take its place.

use glam::Vec3A;

use super::{LoosePiece, Prop};
use crate::math::BlockPos;
use crate::physics::{AnyBody, BodyRef, Lattice};
use crate::toys::{Mould, SOFT_LIMIT, Toy, ToyId, ToyLimit, Toys};

impl Toys {
    /// Gives a prop the squish of these settings. It keeps its place, its velocity, its spin, and whatever holds it.
    pub fn set_squish(&mut self, id: ToyId, prop: Prop) -> Result<(), ToyLimit> {
        let Some(old) = self.get(id).filter(|toy| toy.prop.is_some()) else { return Ok(()) };
        let mould = Mould { toy: Toy::Prop(prop), prop: old.prop.cloned() };
        if old.lattice().is_some() == prop.is_soft() {
            self.settings.insert(id.0, mould.toy);
            self.physics.set_squish(id.0, prop.squish());
            return Ok(());
        } else if prop.is_soft() && self.counts().soft_bodies >= SOFT_LIMIT {
            return Err(ToyLimit::SoftBodies);
        }
        let mut body = AnyBody::new(
            id.0,
            mould.body_def(),
            old.position(),
            old.velocity().into(),
            old.orientation_at(1.0),
        );
        body.add_spin(old.spin().unwrap_or_default().into());
        let tether =
            self.physics.tethers().get(&id.0).and_then(|it| it.moved_to([old.body, body.as_ref()], |_| true));
        let joints = self.joints_on(id);
        self.remove(vec![id]);
        self.insert(mould, body);
        self.add_joints(joints);
        self.physics.set_tether(id.0, tether);
        Ok(())
    }
}

/// Bends a piece's new lattice as its blocks are bent in the `old` one, and moves it as they move. Each point follows the
/// old cell of the block that is nearest to it. One that has only new blocks round it stays as it is.
pub(super) fn inherit_pose(new: &mut Lattice, LoosePiece { model, corner }: &LoosePiece, old: BodyRef) {
    let Some(old) = old.as_lattice() else { return };
    let spot_of = |point: usize| (new.shape.rest[point] + model.shape.centre) / model.scale;
    let mut nearest: Vec<Option<(f32, BlockPos)>> = vec![None; new.points.len()];
    for (block, _) in
        model.blocks.cells().filter(|(block, _)| old.shape.cell_of(block.offset(corner.0)).is_some())
    {
        let corners = new.shape.cell_of(block).into_iter().flat_map(|cell| new.shape.cells[cell].corners);
        for point in corners.map(usize::from) {
            let distance = spot_of(point).distance_squared(block.0.as_vec3a() + 0.5);
            if nearest[point].is_none_or(|(least, _)| distance < least) {
                nearest[point] = Some((distance, block.offset(corner.0)));
            }
        }
    }
    let offset = (old.body.position - new.body.position).as_vec3a();
    let (mut points, mut velocities) = (new.points.clone(), new.velocities.clone());
    for (point, &(_, block)) in
        nearest.iter().enumerate().filter_map(|(point, it)| Some((point, it.as_ref()?)))
    {
        let spot = spot_of(point) + corner.0.as_vec3a();
        let blend = |values: &[Vec3A]| old.shape.blend(values, block, spot).unwrap_or_default();
        (points[point], velocities[point]) = (offset + blend(&old.points), blend(&old.velocities));
    }
    new.take_pose(points, velocities);
}
