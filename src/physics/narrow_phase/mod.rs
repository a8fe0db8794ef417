//! The narrow phase makes the contacts of a tick. Each pair of shapes has a module of its own.
//!
//! | | blocks | sphere | shell |
//! |---|---|---|---|
//! | sphere | [`sphere_blocks`] | [`sphere_sphere`] | [`shell_sphere`] |
//! | shell | [`shell_blocks`] | [`shell_sphere`] | [`shell_shell`] |
//! | kinematic sphere | never | [`sphere_sphere`] | [`shell_sphere`] |
//! | character | [`character_blocks`] | [`character_sphere`] | [`character_shell`] |
//!
//! A rigid body meets all of those, and other rigid bodies, in [`rigid`]. A lattice meets everything in [`lattice`].
//!
//! Contacts are *speculative*: one is made for whatever may touch within the tick, and the solver lets the two close
//! the gap between them but no more. That is what stops a fast body before it arrives.

pub mod block_cache;
pub mod blocks;
pub mod cell_cache;
pub mod census;
pub mod character;
pub mod character_blocks;
pub mod character_shell;
pub mod character_sphere;
pub mod clearance;
pub mod depenetration;
pub mod edge_probes;
pub mod geometry;
pub mod lattice;
pub mod partners;
pub mod paused;
pub mod rigid;
pub mod shell_blocks;
pub mod shell_collider;
pub mod shell_shell;
pub mod shell_sphere;
pub mod shell_windows;
pub mod skin_surface;
pub mod sphere_blocks;
pub mod sphere_sphere;

use rayon::prelude::*;

use super::StepInput;
use super::body::BodyKind;
use super::body::character::CharacterMove;
use super::body::set::{BodyIndex, BodySet};
use super::body::sphere::Sphere;
use super::broad_phase::rigid_pairs::RigidPartner;
use super::broad_phase::{BroadPhase, Pair, grid_origin};
use super::simd::LANES;
use super::solver::contact::Contacts;
use super::solver::layout::NodeLayout;
use super::solver::node::Node;
use super::tether::Tethers;
use super::tuning::SKIN_MARGIN;
use block_cache::BlockCache;
use census::ContactCensus;
use character::{CharacterContact, solved_move, with_rigids};
use depenetration::Depenetration;
use lattice::{LatticeContacts, LatticeScene};
use partners::PartnerCounts;
use rigid::shell::{ShellOnRigid, stop_core};
use rigid::tiles::BlockTiles;
use shell_collider::ShellCollider;
use shell_shell::ShellPairs;
use shell_windows::ShellWindowSearches;
use skin_surface::SkinSurface;
use sphere_blocks::BeltContact;

#[derive(Default)]
pub struct NarrowPhase {
    out: ContactSink,
    belt_contacts: Vec<Vec<BeltContact>>,
    block_cache: BlockCache,
    tiles: BlockTiles,
    /// There is one for each awake shell.
    surfaces: Vec<SkinSurface>,
    depenetration: Depenetration,
    shell_pairs: ShellPairs,
    shell_windows: ShellWindowSearches,
    lattices: LatticeContacts,
    /// The bodies that the character or a kinematic sphere may touch.
    disturbed: Vec<BodyIndex>,
    census: ContactCensus,
}

/// Where the module of each pair of shapes puts what it finds.
#[derive(Default)]
pub struct ContactSink {
    pub contacts: Contacts,
    /// The character's contacts with bodies are also listed here, to see afterwards which of them closed.
    pub character_contacts: Vec<CharacterContact>,
    pub partners: PartnerCounts,
}

/// The awake bodies as the narrow phase sees them.
#[derive(Clone, Copy)]
struct Colliders<'a> {
    bodies: &'a BodySet,
    shells: &'a [ShellCollider<'a>],
}

/// One awake sphere or shell as the narrow phase sees it. The node of a sphere has the sphere's own index.
enum Collider<'a> {
    Sphere(&'a Sphere),
    Shell(ShellCollider<'a>),
}

impl<'a> Colliders<'a> {
    #[inline]
    fn get(self, index: BodyIndex) -> Collider<'a> {
        match self.bodies.resolve(index) {
            (BodyKind::Sphere, nth) => Collider::Sphere(&self.bodies.spheres[nth]),
            (BodyKind::Shell, nth) => Collider::Shell(self.shells[nth]),
            (BodyKind::Rigid | BodyKind::Lattice, _) => unreachable!("the grids hold only round bodies"),
        }
    }
}

impl NarrowPhase {
    /// Makes every contact of the tick that is not in the pair cache. It changes the velocities of soft bodies that are
    /// about to hit something too hard, or are inside each other, and leaves all other motion to the solver.
    pub fn collide(
        &mut self,
        bodies: &mut BodySet,
        broad_phase: &BroadPhase,
        layout: &NodeLayout,
        tethers: &Tethers,
        input: &StepInput,
    ) {
        self.out.contacts.reset(layout.movable_count());
        self.out.character_contacts.clear();
        self.out.partners.reset(layout.movable_count());
        self.disturbed.clear();

        self.prepare_shells(bodies, broad_phase, layout);
        let lists = &mut self.out.contacts.sphere_blocks;
        sphere_blocks::collide_all(&mut bodies.spheres, input.world, lists, &mut self.belt_contacts);
        sphere_blocks::add_belt_contacts(&mut self.out, &bodies.spheres, &self.belt_contacts, layout);
        rigid::collide_all(bodies, broad_phase.rigid_pairs().list(), layout, &mut self.tiles, input);
        rigid::heaps::thin_out(&mut bodies.rigids, layout, &mut self.out.contacts.shifts);
        self.disturbed.extend(broad_phase.rigid_pairs().disturbed());

        // The colliders borrow the surfaces, while the steps below need the rest of `self`.
        let surfaces = std::mem::take(&mut self.surfaces);
        let shells = ShellCollider::all(bodies, &surfaces, layout);
        let colliders = Colliders { bodies, shells: &shells };
        self.collide_pairs(colliders, broad_phase, layout, input);
        let mut touches = Vec::new();
        for &[rigid, shell] in broad_phase.rigid_pairs().with_shells() {
            ShellOnRigid::new(shells[shell as usize], &bodies.rigids[rigid as usize], rigid, layout)
                .collide(&mut self.out, &mut touches);
        }
        self.collide_shells_with_blocks(&shells, layout, input);
        self.collide_kinematics(colliders, broad_phase, layout, input);
        let partners = broad_phase.lattice_pairs().partners();
        let scene = LatticeScene { bodies, shells: &shells, partners, tethers, layout, input };
        self.lattices.collide(&scene, &mut self.tiles, &mut self.out, &mut self.disturbed);
        self.collide_character(colliders, broad_phase, layout, input);
        self.lattices.move_wholes(bodies, layout, &mut self.out);
        self.surfaces = surfaces;
    }

    /// Lays out the skins for searching, and applies the rules for pairs of shells that contacts could not cope with.
    fn prepare_shells(&mut self, bodies: &mut BodySet, broad_phase: &BroadPhase, layout: &NodeLayout) {
        let as_shells = |pair: &Pair| match pair.map(|index| bodies.resolve(index)) {
            [(BodyKind::Shell, a), (BodyKind::Shell, b)] => Some([a, b]),
            _ => None,
        };
        let pairs: Vec<[usize; 2]> = broad_phase.fresh_pairs().iter().filter_map(as_shells).collect();
        let shells = &mut bodies.shells;
        for &pair in &pairs {
            let [a, b] = shells.get_disjoint_mut(pair).expect("a pair is of two awake bodies");
            a.limit_impact_speed(b);
        }
        let mut touches = Vec::new();
        for &[rigid, shell] in broad_phase.rigid_pairs().with_shells() {
            stop_core(&mut shells[shell as usize], &mut bodies.rigids[rigid as usize], &mut touches);
        }
        self.surfaces.resize_with(shells.len(), SkinSurface::default);
        self.surfaces
            .par_iter_mut()
            .zip(&*shells)
            .with_min_len(LANES)
            .for_each(|(surface, shell)| surface.update(shell));
        self.depenetration.sort(shells, &self.surfaces, &pairs);
        self.out.contacts.shifts.extend(self.depenetration.shifts(shells, layout));
    }

    fn collide_pairs(
        &mut self,
        colliders: Colliders,
        broad_phase: &BroadPhase,
        layout: &NodeLayout,
        input: &StepInput,
    ) {
        let out = &mut self.out;
        let with_belts = out.contacts.count_between_nodes();
        for &[a, b] in broad_phase.fresh_pairs() {
            match (colliders.get(a), colliders.get(b)) {
                (Collider::Sphere(ours), Collider::Sphere(theirs)) => {
                    sphere_sphere::collide(out, [a, b], ours, theirs);
                }
                (Collider::Sphere(sphere), Collider::Shell(shell)) => {
                    shell_sphere::collide(out, shell, a, &sphere.body);
                }
                // Spheres have the lower indices, so this is a pair of shells. Those are done all together, below.
                (Collider::Shell(_), _) => {}
            }
        }
        let (windows, pairs) = (&mut out.contacts.shell_windows, self.depenetration.clear_pairs());
        let in_no_window = self.shell_windows.collide(windows, colliders.shells, pairs, layout, input.world);
        self.shell_pairs.collide(out, colliders.shells, &in_no_window);
        let in_windows = out.contacts.shell_windows.iter().map(|it| it.contacts.count_between_nodes());
        let fresh = in_windows.sum::<usize>() + out.contacts.count_between_nodes() - with_belts;
        self.census = ContactCensus::of(colliders.bodies, broad_phase.cache().pair_count() + fresh);
    }

    /// Makes those that the windows have not made.
    fn collide_shells_with_blocks(
        &mut self,
        shells: &[ShellCollider],
        layout: &NodeLayout,
        input: &StepInput,
    ) {
        let (contacts, mut blocks) = (&mut self.out.contacts, input.world.reader());
        for &shell in shells {
            if contacts.shell_windows.is_empty() || shell_blocks::is_near_a_belt(shell, &mut blocks) {
                shell_blocks::collide_points(contacts, shell, layout, &mut self.block_cache, &mut blocks);
            }
            shell_blocks::collide_edges(contacts, shell, layout, &mut self.block_cache, &mut blocks);
        }
    }

    fn collide_kinematics(
        &mut self,
        colliders: Colliders,
        broad_phase: &BroadPhase,
        layout: &NodeLayout,
        input: &StepInput,
    ) {
        let origin = grid_origin(input.character);
        for (nth, kinematic) in input.kinematics.iter().enumerate() {
            let (body, node) = (kinematic.body(nth), layout.kinematic(nth));
            for index in broad_phase.query(body.swept_bound(origin, SKIN_MARGIN), |_| true) {
                self.disturbed.push(index);
                match colliders.get(index) {
                    Collider::Sphere(sphere) => {
                        sphere_sphere::collide_kinematic(&mut self.out, [node, index], &body, sphere);
                    }
                    Collider::Shell(shell) => shell_sphere::collide(&mut self.out, shell, node, &body),
                }
            }
        }
    }

    fn collide_character(
        &mut self,
        colliders: Colliders,
        broad_phase: &BroadPhase,
        layout: &NodeLayout,
        StepInput { world, character, .. }: &StepInput,
    ) {
        if !character.is_solid {
            return;
        }
        let (out, node, path) = (&mut self.out, layout.character(), character.swept_box());
        let is_in_the_way = |index| path.overlaps(colliders.bodies.get(index).body().swept_box());
        for index in broad_phase.query(character.swept_bound(grid_origin(character)), is_in_the_way) {
            self.disturbed.push(index);
            match colliders.get(index) {
                Collider::Sphere(sphere) => character_sphere::collide(out, character, node, sphere, index),
                Collider::Shell(shell) => character_shell::collide(out, character, node, shell),
            }
        }
        for pair in
            broad_phase.rigid_pairs().list().iter().filter(|pair| pair.partner == RigidPartner::Character)
        {
            let (rigid, index) = (
                &colliders.bodies.rigids[pair.owner as usize],
                colliders.bodies.index_of(BodyKind::Rigid, pair.owner),
            );
            rigid::character::collide_walls(out, rigid, index, character, layout);
        }
        if !out.character_contacts.is_empty()
            || with_rigids(&self.disturbed, colliders.bodies).next().is_some()
        {
            character_blocks::collide(out, character, node, &mut world.reader());
        }
    }

    /// The contacts of this tick, and the blocks that the solver must keep rigid bodies out of.
    pub fn for_solver(&mut self) -> (&mut Contacts, &mut BlockTiles) {
        (&mut self.out.contacts, &mut self.tiles)
    }

    /// The character's move as the solver left it, if any of its contacts closed.
    pub fn character_move(
        &self,
        bodies: &BodySet,
        nodes: &[Node],
        layout: &NodeLayout,
    ) -> Option<CharacterMove> {
        solved_move(
            &self.out.character_contacts,
            with_rigids(&self.disturbed, bodies),
            nodes,
            layout.character(),
        )
    }

    /// The bodies that the character or a kinematic sphere may have touched in this tick.
    pub fn disturbed(&self) -> &[BodyIndex] {
        &self.disturbed
    }

    pub fn census(&self) -> ContactCensus {
        self.census
    }
}
