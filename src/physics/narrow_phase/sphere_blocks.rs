//! Every awake sphere against the blocks. Each region of the spheres is done on a thread of its own.

use rayon::prelude::*;

use super::ContactSink;
use super::blocks::BlockContact;
use super::cell_cache::RecentCells;
use crate::physics::body::set::BodyIndex;
use crate::physics::body::sphere::Sphere;
use crate::physics::simd::widest;
use crate::physics::solver::contact::{Contact, ContactList};
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeLayout;
use crate::physics::tuning::REGION;
use crate::world::{Reader, World};

/// A sphere on the top of a conveyor. That is a contact with a moving node, which all regions share, so it is added
/// after the threads have finished.
pub struct BeltContact {
    /// The index of the sphere within its region.
    sphere: u32,
    contact: BlockContact,
}

/// Fills one list of contacts, and one of contacts with belts, for each region.
pub fn collide_all(
    spheres: &mut [Sphere],
    world: &World,
    lists: &mut Vec<ContactList<0>>,
    belts: &mut Vec<Vec<BeltContact>>,
) {
    lists.resize_with(spheres.len().div_ceil(REGION), ContactList::default);
    belts.resize_with(lists.len(), Vec::new);
    (spheres.par_chunks_mut(REGION), lists, belts).into_par_iter().for_each(|(spheres, list, belts)| {
        let (mut blocks, mut recent) = (world.reader(), RecentCells::default());
        list.reset(spheres.len());
        belts.clear();
        widest!(_ => for (index, sphere) in (0..).zip(spheres) {
            collide(index, sphere, &mut blocks, &mut recent, list, belts);
        });
    });
}

#[inline(always)]
fn collide(
    index: u32,
    sphere: &mut Sphere,
    blocks: &mut Reader,
    recent: &mut RecentCells,
    list: &mut ContactList<0>,
    belts: &mut Vec<BeltContact>,
) {
    // The centre is read from the body, because a load from the sweep would wait for the stores that have just made it.
    sphere.cell_cache.follow(&sphere.body.position, blocks, recent);
    let Sphere { body, cell_cache, .. } = &*sphere;
    cell_cache.collide(
        blocks,
        &sphere.sweep(),
        #[inline(always)]
        |contact| {
            if contact.is_on_belt() {
                belts.push(BeltContact { sphere: index, contact });
            } else {
                let warm_start = body.impulses.warm_start(index, ContactKey::blocks(contact.feature));
                list.add(Contact::with_blocks(index, contact.plane, contact.friction(), warm_start));
            }
        },
    );
}

pub fn add_belt_contacts(
    out: &mut ContactSink,
    spheres: &[Sphere],
    belts: &[Vec<BeltContact>],
    layout: &NodeLayout,
) {
    for (first, region) in (0..).step_by(REGION).zip(belts) {
        for &BeltContact { sphere, contact } in region {
            let index: BodyIndex = first + sphere;
            let impulses = &spheres[index as usize].body.impulses;
            let warm_start = impulses.warm_start(index, ContactKey::blocks(contact.feature));
            let belt = out.contacts.belt_node(contact.belt_velocity(), layout);
            let with_belt = Contact::between([index, belt], contact.plane, warm_start);
            out.contacts.rigid.add(with_belt.with_friction(contact.friction()));
        }
    }
}
