//! The solver's part for lattices: their nodes, and the forces of their cells in each substep. Each lattice is done on
//! whichever core is free, since it reads and writes only its own nodes.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3A, Vec4};
use rayon::prelude::*;

use super::SolverPass;
use super::cell_batch::CellMaterial;
use super::node::Node;
use super::shell_regions::runs_of;
use crate::physics::body::external_force::ExternalForce;
use crate::physics::body::lattice::Lattice;
use crate::physics::body::lattice::shape::LatticeShape;
use crate::physics::simd::widest;
use crate::physics::tether::Tethers;
use crate::physics::tuning::SUBSTEP;
use crate::world::World;

#[derive(Default)]
pub struct LatticeSolver {
    bodies: Vec<LatticeSubstep>,
}

/// What is kept of one lattice from substep to substep. Each list has an entry for each point.
#[derive(Default)]
struct LatticeSubstep {
    nodes: Range<usize>,
    shape: Arc<LatticeShape>,
    material: CellMaterial,
    spin: Vec3A,
    /// Where the point was when the tick began.
    starts: Vec<Vec3A>,
    /// What all but its cells and its contacts do to it, in m/s².
    accelerations: Vec<Vec3A>,
    /// Its velocity before contacts acted on it. While the cells act, it is what the contacts added instead.
    replays: Vec<Vec4>,
    /// Where it is about to be.
    places: Vec<Vec4>,
    /// What its cells do to it. It is zero between substeps.
    impulses: Vec<Vec4>,
}

impl LatticeSolver {
    /// Works out the forces that hold for the whole tick, and appends the nodes.
    pub fn prepare(
        &mut self,
        lattices: &mut [Lattice],
        tethers: &Tethers,
        world: &World,
        nodes: &mut Vec<Node>,
    ) {
        self.bodies.resize_with(lattices.len(), LatticeSubstep::default);
        (&mut self.bodies, &mut *lattices).into_par_iter().for_each(|(own, lattice)| {
            lattice.body.external = ExternalForce::default();
            if let Some(tether) = tethers.get(&lattice.body.id) {
                tether.steady(&mut lattice.body);
            }
            lattice.find_accelerations(&mut world.reader(), &mut own.accelerations);
            lattice.body.impulses.clear();
            own.load(lattice);
        });
        for (own, Lattice { shape, velocities, .. }) in self.bodies.iter_mut().zip(&*lattices) {
            own.nodes = nodes.len()..nodes.len() + velocities.len();
            let node =
                |(&velocity, share): (&Vec3A, &f32)| Node::point(velocity, (share * shape.mass).recip());
            nodes.extend(velocities.iter().zip(&shape.shares).map(node));
        }
    }

    /// Ends one substep and begins the next.
    pub fn integrate(&mut self, nodes: &mut [Node], last: SolverPass) {
        let nodes = runs_of(nodes, self.bodies.iter().map(|own| own.nodes.clone()));
        (&mut self.bodies, nodes).into_par_iter().for_each(|(own, nodes)| own.integrate(nodes, last));
    }

    /// Moves the lattices to where their nodes are.
    pub fn finish(&self, lattices: &mut [Lattice], nodes: &[Node], world: &World) {
        (lattices, &self.bodies).into_par_iter().for_each(|(lattice, own)| {
            lattice.finish_tick(&nodes[own.nodes.clone()], &mut world.reader());
        });
    }
}

impl LatticeSubstep {
    fn load(&mut self, lattice: &Lattice) {
        self.shape = Arc::clone(&lattice.shape);
        self.material = if lattice.may_be_knotted() { CellMaterial::LIMP } else { lattice.material.cells };
        self.starts.clone_from(&lattice.points);
        self.spin = lattice.spin;
        self.replays.clear();
        self.replays.extend(lattice.velocities.iter().map(|velocity| velocity.extend(0.0)));
        self.places.resize(self.starts.len(), Vec4::ZERO);
        self.impulses.resize(self.starts.len(), Vec4::ZERO);
    }

    /// Does what an [`ImpulseReplay`](super::node::ImpulseReplay) does for any other node. The cells act after the
    /// contacts' last effect has been added, so that a body at rest bears its weight without a tremor.
    fn integrate(&mut self, nodes: &mut [Node], last: SolverPass) {
        const MOTION: Vec4 = Vec4::new(1.0, 1.0, 1.0, 0.0);
        let Self { shape, material, spin, starts, accelerations, replays, places, impulses, .. } = self;
        widest!(simd => {
            let points = starts.iter().zip(&*accelerations).zip(replays.iter_mut().zip(places.iter_mut()));
            for (node, ((start, acceleration), (replay, place))) in nodes.iter_mut().zip(points) {
                *replay = (node.linear - *replay) * MOTION;
                match last {
                    SolverPass::WarmStart => node.linear -= *replay,
                    SolverPass::Solve => node.travel(SUBSTEP),
                }
                // The cells look ahead by all but the body's spin, which their forces would otherwise slow.
                let (now, gain) = (start + node.displacement(), Vec3A::from_vec4(*replay) + acceleration * SUBSTEP);
                let ahead = (node.velocity() - spin.cross(now)) * (SUBSTEP + material.foresight) + gain * SUBSTEP;
                *place = (now + ahead).extend(0.0);
                node.accelerate(gain);
            }
            for batch in &shape.batches {
                batch.push(simd, *material, places, impulses);
            }
            for (node, (replay, impulse)) in nodes.iter_mut().zip(replays.iter_mut().zip(impulses.iter_mut())) {
                node.linear += std::mem::take(impulse) * (MOTION * node.linear.w);
                *replay = node.linear - *replay;
            }
        });
    }
}
