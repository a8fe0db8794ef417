//! One tick for the bodies that are awake. Nothing here outlives the tick but spare capacity.
//!
//! Contacts are gathered once, and then the substeps run (Macklin et al., "Small Steps in Physics
//! Simulation"). The nodes are the balls in the grid's order, then the soft bodies' points, then the player.

use glam::{DVec3, Vec3A};
use rayon::prelude::*;

use super::ball::brake;
use super::contacts::{Label, Pass};
use super::grid::Grids;
use super::mingle::{Mingle, Skin};
use super::node::{Carry, Node};
use super::region::{Kin, Region, SEAM, between_balls};
use super::shapes::Plane;
use super::soft::{Surface, Workbench};
use super::tuning::{GRAVITY, H, REGION, SUBSTEPS, TOUCH};
use super::{Bodies, Pusher, Shove};
use crate::world::World;

#[derive(Default)]
pub struct Solver {
    pub grids: Grids,
    regions: Vec<Region>,
    mingle: Mingle,
    /// Pairs of bodies within reach of each other that are not both small balls, the lower index first.
    mixed_pairs: Vec<[u32; 2]>,
    /// Bodies within reach of the player.
    pub near_player: Vec<u32>,
    kin: Vec<Kin>,
    surfaces: Vec<Surface>,
    nodes: Vec<Node>,
    carries: Vec<Carry>,
    brakings: Vec<Vec3A>,
    bench: Workbench,
}

impl Solver {
    /// Builds the grids, and puts the balls in their order: neighbours in space become neighbours in memory.
    pub fn arrange(&mut self, bodies: &mut Bodies, origin: DVec3) {
        self.grids.build(
            (0..).zip(bodies.reaches(origin)).map(|(index, (reach, is_ball))| (index, reach, is_ball)),
        );
        let balls = bodies.balls.len() as u32;
        let Grids { small, large, .. } = &mut self.grids;
        let names = small.names_mut().iter_mut().chain(large.names_mut()).filter(|name| **name < balls);
        let mut sources: Vec<u32> =
            names.zip(0..).map(|(name, rank)| std::mem::replace(name, rank)).collect();
        // Walk each cycle of the permutation, marking its places as done.
        for start in 0..sources.len() {
            let mut at = start;
            loop {
                let source = std::mem::replace(&mut sources[at], at as u32) as usize;
                if source == start || source == at {
                    break;
                }
                bodies.balls.swap(at, source);
                at = source;
            }
        }
    }

    /// Moves arranged bodies on by a tick.
    pub fn step(
        &mut self,
        bodies: &mut Bodies,
        world: &World,
        player: &Pusher,
        origin: DVec3,
    ) -> Option<Shove> {
        self.load(bodies, player);
        self.gather(bodies, world, player, origin);
        for substep in 0..SUBSTEPS {
            self.apply_forces(bodies, substep == 0);
            if substep == 0 {
                self.run(Pass::WarmStart, bodies.balls.len());
            }
            self.run(Pass::Solve, bodies.balls.len());
            self.advance();
        }
        self.run(Pass::Relax, bodies.balls.len());
        self.store(bodies, world);
        self.shove()
    }

    /// Each pair of bodies that was within reach in the last tick.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> {
        self.regions.iter().flat_map(|region| &region.pairs).chain(&self.mixed_pairs).copied()
    }

    /// Each pair of balls of one family that touched in the last tick.
    pub fn touching_kin(&self) -> impl Iterator<Item = [u32; 2]> {
        let kin = self.regions.iter().flat_map(|region| &region.kin).chain(&self.kin);
        let moved = |ball: u32| self.nodes[ball as usize].displacement();
        kin.filter(move |kin| is_closed(kin.plane, moved(kin.balls[0]) - moved(kin.balls[1])))
            .map(|kin| kin.balls)
    }

    fn load(&mut self, bodies: &Bodies, player: &Pusher) {
        self.nodes.clear();
        self.nodes.extend(bodies.balls.iter().map(|ball| ball.node()));
        bodies.softs.iter().for_each(|soft| self.nodes.extend(soft.nodes()));
        self.nodes.push(Node::point(player.velocity, player.mass.recip()));
        self.carries.clear();
        self.carries.resize(self.nodes.len(), Carry::default());
        self.brakings.clear();
        self.brakings.extend(bodies.balls.iter().map(|ball| ball.braking));
    }

    fn gather(&mut self, Bodies { balls, softs }: &Bodies, world: &World, player: &Pusher, origin: DVec3) {
        let Self { grids, regions, mingle, mixed_pairs, near_player, kin, surfaces, .. } = self;
        regions.resize_with(balls.len().div_ceil(REGION), Region::default);
        (regions.par_iter_mut().enumerate()).for_each(|(index, region)| {
            region.gather(index * REGION, balls, &grids.small, &mut world.reader())
        });

        surfaces.resize_with(softs.len(), Surface::default);
        surfaces.iter_mut().zip(softs).for_each(|(surface, soft)| surface.update(soft));
        let mut next_node = balls.len() as u32;
        let skins: Vec<Skin> = ((next_node..).zip(softs.iter().zip(&*surfaces)))
            .map(|(index, (soft, surface))| {
                let first_node = next_node;
                next_node += soft.points.len() as u32;
                Skin { soft, surface, index, first_node }
            })
            .collect();
        let skin = |index: u32| (index as usize).checked_sub(balls.len()).map(|soft| skins[soft]);
        let (player_node, mut blocks) = (next_node, world.reader());

        mingle.reset(self.nodes.len());
        regions.iter().flat_map(|region| &region.strays).for_each(|&contact| mingle.points.add(contact));
        kin.clear();
        mixed_pairs.clear();
        let mut add = |a: u32, b: u32| mixed_pairs.push([a.min(b), a.max(b)]);
        grids.large.pairs(&mut add);
        grids.large.pairs_with(&grids.small, &mut add);
        for &[a, b] in &*mixed_pairs {
            match (skin(a), skin(b)) {
                (Some(first), Some(second)) => {
                    mingle.skin_on_skin(first, second);
                    mingle.skin_on_skin(second, first);
                }
                (None, Some(skin)) => mingle.skin_and_ball(skin, a, &balls[a as usize]),
                (_, None) => mingle.points.add(between_balls(balls, a, b, kin)),
            }
        }
        skins.iter().for_each(|&skin| mingle.skin_and_blocks(skin, &mut blocks));

        near_player.clear();
        grids.near(player.reach(origin), |index, _| match skin(index) {
            Some(skin) if player.path().overlaps(skin.soft.body.path()) => {
                near_player.push(index);
                mingle.player_and_skin(player, player_node, skin);
            }
            None if player.path().overlaps(balls[index as usize].body.path()) => {
                near_player.push(index);
                mingle.player_and_ball(player, player_node, index, &balls[index as usize]);
            }
            _ => {}
        });
        if !mingle.felt.is_empty() {
            mingle.player_and_blocks(player, player_node, &mut blocks);
        }
    }

    /// Gravity, springs and gas, then a repeat of the last substep's contacts, then rolling resistance.
    fn apply_forces(&mut self, bodies: &mut Bodies, first: bool) {
        let (ball_nodes, nodes) = self.nodes.split_at_mut(bodies.balls.len());
        let (ball_carries, carries) = self.carries.split_at_mut(bodies.balls.len());
        (
            ball_nodes.par_chunks_mut(REGION),
            ball_carries.par_chunks_mut(REGION),
            self.brakings.par_chunks_mut(REGION),
        )
            .into_par_iter()
            .for_each(|(nodes, carries, brakings)| {
                for ((node, carry), braking) in nodes.iter_mut().zip(carries).zip(brakings) {
                    node.accelerate(Vec3A::NEG_Y * (GRAVITY * H));
                    carry.begin(node);
                    // The load is not known until the warm start, so the first substep repeats the last.
                    if first {
                        node.rim -= braking.extend(0.0);
                    } else {
                        brake(node, braking);
                    }
                }
            });

        let mut rest = &mut *nodes;
        for soft in &mut bodies.softs {
            let own;
            (own, rest) = rest.split_at_mut(soft.points.len());
            soft.act(own, &mut self.bench);
        }
        nodes.iter_mut().zip(carries).for_each(|(node, carry)| carry.begin(node));
    }

    /// One pass over every contact.
    fn run(&mut self, pass: Pass, balls: usize) {
        let Self { regions, mingle, nodes, .. } = self;
        mingle.points.run(pass, nodes);
        mingle.triangles.run(pass, nodes);
        if let Some(shifted) = nodes[..balls].get_mut(SEAM..).filter(|_| regions.len() > 1) {
            regions
                .par_iter_mut()
                .zip(shifted.par_chunks_mut(REGION))
                .for_each(|(region, nodes)| region.seam.run(pass, nodes));
        }
        (regions.par_iter_mut().zip(nodes[..balls].par_chunks_mut(REGION)))
            .for_each(|(region, nodes)| region.inner.run(pass, nodes));
        mingle.walls.run(pass, nodes);
    }

    fn advance(&mut self) {
        self.nodes.iter_mut().zip(&mut self.carries).for_each(|(node, carry)| carry.end(node, H));
    }

    fn store(&mut self, bodies: &mut Bodies, world: &World) {
        bodies.iter_mut().for_each(|body| body.memory.clear());
        let mut keep = |Label { owner, key }, impulse| {
            if let Some(body) = bodies.get_mut(owner as usize) {
                body.memory.keep(key, impulse);
            }
        };
        self.mingle.points.harvest(&mut keep);
        self.mingle.triangles.harvest(&mut keep);
        self.mingle.walls.harvest(&mut keep);

        let (nodes, brakings) = (&self.nodes, &self.brakings);
        (self.regions.par_iter_mut().zip(bodies.balls.par_chunks_mut(REGION)).enumerate()).for_each(
            |(index, (region, balls))| {
                let first = index * REGION;
                let mut keep = |Label { owner, key }, impulse| {
                    balls[owner as usize - first].body.memory.keep(key, impulse)
                };
                region.inner.harvest(&mut keep);
                region.seam.harvest(&mut keep);
                let mut blocks = world.reader();
                for (rank, ball) in (first..).zip(balls) {
                    (ball.rank, ball.braking) = (rank as u32, brakings[rank]);
                    ball.finish(&nodes[rank], &mut blocks);
                    ball.swell(&mut blocks);
                }
            },
        );

        let (mut rest, mut blocks) = (&nodes[bodies.balls.len()..], world.reader());
        for soft in &mut bodies.softs {
            let own;
            (own, rest) = rest.split_at(soft.points.len());
            soft.finish(own, &mut blocks);
        }
    }

    /// What became of the player, if any of their contacts closed.
    fn shove(&self) -> Option<Shove> {
        let player = self.nodes.last()?;
        let mut closed = (self.mingle.felt.iter())
            .filter(|felt| {
                let [a, b, c] = felt.nodes.map(|node| self.nodes[node as usize].displacement());
                is_closed(
                    felt.plane,
                    player.displacement() - (a * felt.weights.x + b * felt.weights.y + c * felt.weights.z),
                )
            })
            .peekable();
        closed.peek()?;
        Some(Shove {
            displacement: player.displacement().as_dvec3(),
            velocity: player.velocity().as_dvec3(),
            carried: closed.any(|felt| Pusher::is_underfoot(felt.plane.normal)),
        })
    }
}

/// Whether a contact's two sides touch after one has moved relative to the other.
fn is_closed(plane: Plane, moved: Vec3A) -> bool {
    plane.gap + plane.normal.dot(moved) <= TOUCH
}
