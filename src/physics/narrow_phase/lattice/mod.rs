//! The contacts of lattices. Each lattice finds its own, with all else and with itself, so they are found on all cores.
//!
//! | with | in |
//! |---|---|
//! | another lattice, or itself | [`lattices`] |
//! | the blocks, or a rigid body | [`pieces`] |
//! | a sphere, kinematic or not, or a shell | [`round`] |
//! | the character | [`character`] |

pub mod character;
mod collider;
mod findings;
mod lattices;
mod pieces;
pub mod probe;
mod round;
mod surface;
mod wholes;

use glam::{Mat3A, Vec3A};
use rayon::prelude::*;

use super::ContactSink;
use super::character::CharacterContact;
use super::rigid::sphere::PassingSphere;
use super::rigid::tiles::BlockTiles;
use super::shell_collider::ShellCollider;
use crate::physics::StepInput;
use crate::physics::body::external_force::launch_from_pad;
use crate::physics::body::lattice::Lattice;
use crate::physics::body::rigid::Rigid;
use crate::physics::body::set::{BodyIndex, BodySet};
use crate::physics::body::{Body, BodyKind, BodyRef};
use crate::physics::broad_phase::ordered;
use crate::physics::local_box::LocalBox;
use crate::physics::solver::contact::{CachedImpulse, ContactSide, ImpulseOwner};
use crate::physics::solver::impulse_cache::ContactKey;
use crate::physics::solver::layout::NodeLayout;
use crate::physics::tether::{Tethers, is_in_hand};
use crate::physics::tuning::{DT, SKIN_MARGIN};
use collider::LatticeCollider;
use findings::{LatticeFindings, LatticeTouch, Meeting};
use pieces::{PieceCollider, PieceOwner, name_by_place};
use surface::LatticeSurface;

/// Each list has an entry for each awake lattice.
#[derive(Default)]
pub struct LatticeContacts {
    surfaces: Vec<LatticeSurface>,
    searches: Vec<(LatticeFindings, PieceCollider)>,
}

/// All that the contacts of any lattice are found from.
pub struct LatticeScene<'a> {
    pub bodies: &'a BodySet,
    pub shells: &'a [ShellCollider<'a>],
    pub partners: &'a [Vec<BodyIndex>],
    pub tethers: &'a Tethers,
    pub layout: &'a NodeLayout,
    pub input: &'a StepInput<'a>,
}

impl LatticeContacts {
    /// Finds what every lattice touches, and adds the contacts. It lists those that something lent may touch as `disturbed`.
    pub fn collide(
        &mut self,
        scene: &LatticeScene,
        tiles: &mut BlockTiles,
        out: &mut ContactSink,
        disturbed: &mut Vec<BodyIndex>,
    ) {
        let lattices = &scene.bodies.lattices;
        self.surfaces.resize_with(lattices.len(), Default::default);
        self.searches.resize_with(lattices.len(), Default::default);
        (&mut self.surfaces, lattices).into_par_iter().for_each(|(it, lattice)| it.update(lattice));
        for lattice in lattices {
            tiles.load(scene.input.world, lattice.body.position, lattice.swept_box(lattice.body.position));
        }
        let collider = |(nth, (lattice, surface))| LatticeCollider {
            lattice,
            surface,
            first_node: scene.layout.lattice(nth),
        };
        let colliders: Vec<LatticeCollider> =
            lattices.iter().zip(&self.surfaces).enumerate().map(collider).collect();
        self.searches.par_iter_mut().enumerate().for_each(|(nth, (found, pieces))| {
            found.clear();
            scene.search(nth, &colliders, tiles, found, pieces);
        });

        let tangles = self.tangles(scene.bodies);
        for ((nth, ours), (found, _)) in (0..).zip(colliders).zip(&self.searches) {
            let index = scene.bodies.index_of(BodyKind::Lattice, nth);
            let is_tangled = |other| tangles.binary_search(&ordered([index, other])).is_ok();
            for touch in found.touches.iter().filter(|touch| !touch.partner.is_some_and(is_tangled)) {
                if touch.key.other() == ContactKey::character(0).other() {
                    let (plane, bounce) =
                        (touch.plane.flipped(), character::bounce(ours, scene.input.character));
                    out.character_contacts.push(CharacterContact {
                        nodes: touch.ours.clone(),
                        plane,
                        bounce,
                    });
                }
                add_contact(out, touch, index, scene.layout);
            }
            disturbed.extend(scene.is_disturbed(ours.lattice).then_some(index));
        }
    }

    /// The pairs that either side has found to be tangled, in order.
    fn tangles(&self, bodies: &BodySet) -> Vec<[BodyIndex; 2]> {
        let own = (bodies.index_of(BodyKind::Lattice, 0)..).zip(&self.searches);
        let mut pairs: Vec<[BodyIndex; 2]> = own
            .flat_map(|(index, (found, _))| found.tangles.iter().map(move |&other| ordered([index, other])))
            .collect();
        pairs.sort_unstable();
        pairs.dedup();
        pairs
    }

    /// Slows the bodies that are about to hit too hard, slides apart those that are tangled, and throws those on pads.
    pub fn move_wholes(&mut self, bodies: &mut BodySet, layout: &NodeLayout, out: &mut ContactSink) {
        for (nth, (found, _)) in self.searches.iter_mut().enumerate() {
            let (index, lattice) =
                (bodies.index_of(BodyKind::Lattice, nth as u32), &mut bodies.lattices[nth]);
            let crushing_speed = lattice.material.crushing_speed;
            lattice.count_distress(self.surfaces[nth].flattest);
            if found.launch > 0.0 {
                lattice.add_velocity(Vec3A::Y * launch_from_pad(found.launch, lattice.body.velocity.y));
            }
            found.hard_hits.iter().for_each(|hit| hit.soften(bodies, index, crushing_speed));
        }
        let tangles = self.tangles(bodies);
        let mut slides: Vec<(BodyIndex, Vec3A)> =
            tangles.into_iter().flat_map(|it| wholes::untangle(bodies, it)).collect();
        let squeezes = (bodies.index_of(BodyKind::Lattice, 0)..)
            .zip(self.searches.iter().map(|(found, _)| found.squeeze));
        slides.extend(squeezes.filter(|&(_, slide)| slide != Vec3A::ZERO));
        slides.sort_by_key(|&(index, _)| index);
        for own in slides.chunk_by(|a, b| a.0 == b.0) {
            // The shift is within the margin of the body's contacts, so blocks still have the last word.
            let shift = own.iter().map(|&(_, slide)| slide).sum::<Vec3A>().clamp_length_max(SKIN_MARGIN);
            out.contacts.shifts.extend(layout.nodes_of(bodies, own[0].0).map(|node| (node, shift)));
        }
    }
}

#[inline(always)]
fn add_contact(out: &mut ContactSink, touch: &LatticeTouch, body: BodyIndex, layout: &NodeLayout) {
    let warm_start = CachedImpulse { impulse: touch.impulse, owner: ImpulseOwner { body, key: touch.key } };
    out.contacts.add_blended((&touch.ours, &touch.theirs), touch.plane, touch.friction, warm_start, layout);
}

impl LatticeScene<'_> {
    fn search(
        &self,
        nth: usize,
        colliders: &[LatticeCollider],
        tiles: &BlockTiles,
        out: &mut LatticeFindings,
        pieces: &mut PieceCollider,
    ) {
        let (ours, lattice) = (colliders[nth], colliders[nth].lattice);
        let Body { id, position, velocity, .. } = lattice.body;
        tiles.pieces_near(position, lattice.swept_box(position), |piece| {
            let name = name_by_place(((position + piece.centre.as_dvec3()) * 32.0).round().as_ivec3());
            pieces.add(ours, PieceOwner::Blocks, (name, piece), 0.0);
        });
        let mut meeting =
            Meeting { out, lattice, partner: None, key: ContactKey::blocks(0), velocity: Some(velocity) };
        pieces.finish(&mut meeting, ours, PieceOwner::Blocks);

        let own_index = self.bodies.index_of(BodyKind::Lattice, nth as u32);
        for &index in self.partners[nth].iter().chain(ours.surface.may_touch_itself.then_some(&own_index)) {
            let (theirs, nth) = (self.bodies.get(index), self.bodies.resolve(index).1);
            (meeting.partner, meeting.key) = (Some(index), ContactKey::body(theirs.body().id, 0));
            meeting.velocity = (theirs.body().id != id).then(|| velocity - theirs.body().velocity);
            match theirs {
                BodyRef::Sphere(sphere) => {
                    round::collide_sphere(&mut meeting, ours, &passing(ours, &sphere.body), |_| {
                        ContactSide::Sphere(index)
                    });
                }
                BodyRef::Shell(_) => round::collide_shell(&mut meeting, ours, self.shells[nth]),
                BodyRef::Rigid(rigid) => collide_rigid(&mut meeting, ours, (nth as u32, rigid), pieces),
                BodyRef::Lattice(_) => lattices::collide(&mut meeting, ours, colliders[nth]),
            }
        }

        (meeting.partner, meeting.velocity) = (None, None);
        for (nth, kinematic) in self.input.kinematics.iter().enumerate() {
            let (body, node) = (kinematic.body(nth), self.layout.kinematic(nth));
            meeting.key = ContactKey::body(body.id, 0);
            round::collide_sphere(&mut meeting, ours, &passing(ours, &body), |_| ContactSide::Sphere(node));
        }
        // The character passes through a body in its hand, which would otherwise push it and the hand along for ever.
        if self.input.character.is_solid && !is_in_hand(self.tethers, id) {
            character::collide(out, ours, (self.input.character, self.layout.character()), pieces);
        }
    }

    fn is_disturbed(&self, lattice: &Lattice) -> bool {
        let (StepInput { character, kinematics, .. }, position) = (self.input, lattice.body.position);
        let claws = kinematics.iter().enumerate().map(|(nth, kinematic)| kinematic.body(nth).swept_box());
        let mut paths = claws.chain(character.is_solid.then(|| character.swept_box()));
        paths.any(|path| LocalBox::of(path, position).overlaps(lattice.swept_box(position)))
    }
}

fn passing(ours: LatticeCollider, sphere: &Body) -> PassingSphere {
    let (centre, margin) = (ours.offset_to(sphere.position), ours.lattice.margin());
    PassingSphere { centre, radius: sphere.radius, motion: sphere.velocity * DT, margin }
}

fn collide_rigid(
    meeting: &mut Meeting,
    ours: LatticeCollider,
    (nth, rigid): (u32, &Rigid),
    pieces: &mut PieceCollider,
) {
    let (centre, axes) = (ours.offset_to(rigid.body.position), Mat3A::from_quat(rigid.orientation));
    if rigid.shape.is_ball() {
        let side = |normal: Vec3A| ContactSide::anchor(nth, normal * -rigid.body.radius);
        return round::collide_sphere(meeting, ours, &passing(ours, &rigid.body), side);
    } else if rigid.shape.cores().next().is_some_and(|core| ours.holds(centre + axes * core)) {
        return meeting.tangle();
    }
    let owner = PieceOwner::Rigid { nth, centre, velocity: rigid.body.velocity, spin: rigid.spin };
    let path = ours.surface.tree.bounds().swept(ours.travel() - rigid.free_motion().shift);
    rigid.shape.numbered_pieces_near(&axes, path.grown(rigid.margin()).moved(-centre), |number, piece| {
        pieces.add(ours, owner, (number.into(), piece.moved(centre)), rigid.margin());
    });
    pieces.finish(meeting, ours, owner);
}
