//! A lattice against another, and against itself. The probes of each meet the solids of the other.

use super::collider::LatticeCollider;
use super::findings::Meeting;
use super::probe::{LATTICE_RIM, PointProbe};
use crate::physics::body::lattice::shape::LatticeCell;
use crate::physics::solver::contact::ContactSide;
use crate::physics::tuning::{CELLS_FOR_EACH_BURIED, friction_between};

/// Makes the contacts of one lattice's probes with the `host`'s solids. If the two are one, cells that share a corner
/// do not meet.
pub fn collide(meeting: &mut Meeting, guest: LatticeCollider, host: LatticeCollider) {
    let is_itself = guest.first_node == host.first_node;
    let offset = host.offset_to(guest.lattice.body.position);
    let reach = guest.lattice.margin().max(host.lattice.margin());
    let mut room = buried_cells_allowed(guest.lattice.shape.cells.len().min(host.lattice.shape.cells.len()));
    let mut is_tangled = false;
    guest.cells_near(host.surface.tree.bounds().moved(-offset), host.travel(), |nth, cell| {
        let mut is_deep = false;
        for (number, own) in guest.probes_of(cell).take_while(|_| !is_tangled) {
            let probe = guest.surface.cells[nth].probe(own, guest.lattice, reach);
            let is_wanted = |other: &LatticeCell| !(is_itself && cell.shares_a_corner_with(other));
            let (faces, is_inside) =
                host.meet(&PointProbe { at: probe.at + offset, rim: LATTICE_RIM, ..probe }, 0.0, is_wanted);
            is_deep |= is_inside;
            for spot in faces {
                let friction = friction_between(spot.friction, own.surface.material().friction);
                let (ours, theirs) = (guest.nodes_of_probe(cell, own), host.nodes_of_spot(&spot));
                meeting.add(
                    number << 3 | spot.feature,
                    ours,
                    ContactSide::Nodes(theirs),
                    spot.plane,
                    friction,
                );
            }
        }
        if is_deep && !is_itself && guest.core_of(nth).is_some_and(|core| host.holds(core + offset)) {
            is_tangled |= room.next().is_none();
        }
    });
    if is_tangled {
        meeting.tangle();
    }
}

/// A lattice of some cells is tangled once more of their cores are inside another body than this range has numbers.
pub fn buried_cells_allowed(cells: usize) -> std::ops::Range<usize> {
    0..cells / CELLS_FOR_EACH_BURIED
}
