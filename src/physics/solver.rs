//! One tick for the bodies that are awake.
//!
//! Contacts are gathered once, and then the substeps run (Macklin et al., "Small Steps in Physics
//! Simulation"). The nodes are the balls, then the soft bodies' points, and then the [`Tail`].

use glam::Vec3A;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::blocks::{BELT_WAYS, Wall};
use super::contacts::{Contact, Contacts, Label};
use super::huddle::Huddle;
use super::lanes::widest;
use super::links::Pass;
use super::memory::ContactKey;
use super::mingle::Mingle;
use super::node::{Carry, Node, Tail};
use super::plan::Plan;
use super::shapes::Plane;
use super::skin::Skin;
use super::soft::{Crews, Surface};
use super::tether::{self, Pull};
use super::tuning::{REGION, SKIN_MARGIN, Stepping, TOUCH};
use super::{Ball, Bodies, Prong, Pusher, Shove, Tethers};
use crate::world::{Block, Reader, World};

/// Nothing here outlives the tick but the plan, and spare capacity.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Solver {
    pub plan: Plan,
    /// Bodies within reach of the player or a prong.
    #[serde(skip)]
    pub jostled: Vec<u32>,
    #[serde(skip)]
    work: Work,
}

impl Clone for Solver {
    fn clone(&self) -> Self {
        Self { plan: self.plan.clone(), ..Self::default() }
    }
}

#[derive(Default)]
struct Work {
    nodes: Vec<Node>,
    /// For the balls, and then the player.
    carries: Vec<Carry>,
    shares: Vec<Share>,
    mingle: Mingle,
    /// Pairs of balls of one family that may touch, and the plane between them.
    kin: Vec<([u32; 2], Plane)>,
    surfaces: Vec<Surface>,
    crews: Crews,
    huddle: Huddle,
    pulls: Vec<Pull>,
    tail: Tail,
}

/// What one thread keeps for its run of the balls.
#[derive(Default)]
struct Share {
    /// With blocks.
    walls: Contacts<0>,
    /// With conveyors, for the main thread to add.
    belts: Vec<(u32, usize, Wall)>,
    /// Whether any of them is near water or a block that acts.
    has_flow: bool,
    /// What each ball's velocity gains in a substep, and what rolling resistance takes off its rim.
    changes: Vec<[Vec3A; 2]>,
}

/// What acts on bodies from outside in a tick.
pub struct Movers<'a> {
    pub player: &'a Pusher,
    pub prongs: &'a mut [Prong],
    pub tethers: &'a Tethers,
}

impl Solver {
    /// Moves the bodies on by a tick, once the plan has been reviewed. `pairing` asks for [`Self::touching_kin`].
    pub fn step(
        &mut self,
        bodies: &mut Bodies,
        world: &World,
        movers: Movers,
        pairing: bool,
    ) -> Option<Shove> {
        let stepping = &if bodies.softs.is_empty() { Stepping::BALLS_ALONE } else { Stepping::BALLS };
        for pair in soft_pairs(&self.plan, bodies.balls.len()) {
            if let Ok([a, b]) = bodies.softs.get_disjoint_mut(pair) {
                a.soften_hit(b);
            }
        }
        self.load(bodies, world, &movers, stepping);
        self.gather(bodies, world, &movers);
        self.note_kin(&bodies.balls, pairing);
        self.run(Pass::WarmStart, stepping);
        for substep in 0..stepping.substeps {
            self.apply_forces(stepping, movers.player.fall, substep == 0);
            self.run(Pass::Solve, stepping);
        }
        self.store(bodies, world, movers.prongs, stepping);
        self.shove()
    }

    /// Whether any ball was near water or a block that acts in the last tick.
    pub fn has_flow(&self) -> bool {
        self.work.shares.iter().any(|share| share.has_flow)
    }

    /// Each pair of balls of one family that touched in the last tick.
    pub fn touching_kin(&self) -> impl Iterator<Item = [u32; 2]> {
        let moved = |ball: u32| self.work.nodes[ball as usize].displacement();
        self.work
            .kin
            .iter()
            .filter(move |&&([a, b], plane)| is_closed(plane, moved(a) - moved(b)))
            .map(|&(pair, _)| pair)
    }

    /// Makes the nodes, and the balls' contacts with blocks.
    fn load(&mut self, bodies: &mut Bodies, world: &World, movers: &Movers, stepping: &Stepping) {
        let Movers { player, prongs, tethers } = movers;
        let (Work { nodes, carries, shares, crews, pulls, tail, .. }, plan) = (&mut self.work, &self.plan);
        nodes.resize(bodies.balls.len(), Node::GROUND);
        carries.resize(nodes.len(), Carry::default());
        shares.resize_with(nodes.len().div_ceil(REGION), Share::default);
        let regions = (
            shares.par_iter_mut(),
            bodies.balls.par_chunks_mut(REGION),
            nodes.par_chunks_mut(REGION),
            carries.par_chunks_mut(REGION),
        );
        regions.into_par_iter().enumerate().for_each(|(region, (share, balls, nodes, carries))| {
            let mut blocks = world.reader();
            share.walls.batches.reset(balls.len());
            share.belts.clear();
            share.has_flow = false;
            share.changes.resize(balls.len(), [Vec3A::ZERO; 2]);
            widest!(_ => for (index, ball) in balls.iter_mut().enumerate() {
                share.add_walls(index as u32, ball, &mut blocks);
                let flow = ball.surroundings.flow(&ball.body, &mut blocks);
                (ball.body.flow, share.has_flow) = (flow.unwrap_or_default(), share.has_flow || flow.is_some());
                tether::steady(&mut ball.body, tethers);
                let node = Node { drift: plan.drift(region * REGION + index, ball).extend(ball.body.radius), ..ball.node(tethers) };
                (nodes[index], carries[index]) = (node, Carry::of(&node));
                share.changes[index] = [ball.body.acceleration() * stepping.rate.recip(), ball.braking * (stepping.substeps as f32).recip()];
            });
        });
        let mut blocks = world.reader();
        for soft in &mut bodies.softs {
            soft.feel_flow(&mut blocks);
            tether::steady(&mut soft.body, tethers);
        }
        crews.muster(&bodies.softs, nodes);
        *pulls = Pull::all(tethers, bodies, crews, nodes, stepping);

        *tail = Tail(nodes.len() as u32);
        nodes.extend([
            Node::point(player.velocity + Vec3A::Y * player.fall, player.mass.recip()),
            Node::GROUND,
        ]);
        let belts = BELT_WAYS.map(|way| Block::CONVEYOR.faced(way).surface_velocity().as_vec3a());
        nodes.extend(
            belts
                .into_iter()
                .chain(prongs.iter().map(|prong| prong.velocity))
                .map(|velocity| Node::point(velocity, 0.0)),
        );
        carries.push(Carry::of(&nodes[tail.player() as usize]));
    }

    fn gather(
        &mut self,
        Bodies { balls, softs }: &Bodies,
        world: &World,
        Movers { player, prongs, .. }: &Movers,
    ) {
        let (tail, Work { shares, mingle, surfaces, crews, huddle, .. }) = (self.work.tail, &mut self.work);
        surfaces.resize_with(softs.len(), Surface::default);
        surfaces.iter_mut().zip(softs).for_each(|(surface, soft)| surface.update(soft));
        let skins: Vec<Skin> = (softs.iter().zip(&*surfaces).enumerate())
            .map(|(index, (soft, surface))| Skin {
                soft,
                surface,
                index: (balls.len() + index) as u32,
                roll: crews.roll(index),
            })
            .collect();
        let skin = |index: u32| (index as usize).checked_sub(balls.len()).map(|soft| skins[soft]);
        let (player_node, mut blocks) = (tail.player(), world.reader());

        mingle.reset(tail.ground() as usize);
        for (first, share) in (0..).step_by(REGION).zip(&*shares) {
            for &(ball, belt, wall) in &share.belts {
                mingle.ball_and_belt(first + ball, &balls[(first + ball) as usize], tail.belt(belt), wall);
            }
        }
        for &[a, b] in &self.plan.unlinked {
            match (skin(a), skin(b)) {
                (Some(_), _) => {}
                (None, Some(skin)) => mingle.skin_and_ball(skin, a, &balls[a as usize].body),
                (None, None) => mingle.ball_and_ball(balls, a, b),
            }
        }
        huddle.gather(&skins, soft_pairs(&self.plan, balls.len()), mingle);
        skins.iter().for_each(|&skin| mingle.skin_and_blocks(skin, tail, &mut blocks));

        self.jostled.clear();
        for (index, prong) in prongs.iter().enumerate() {
            let (body, node) = (prong.body(index), tail.prong(index));
            self.plan.near(
                |origin| body.reach(origin, SKIN_MARGIN),
                |other| {
                    self.jostled.push(other);
                    match skin(other) {
                        Some(skin) => mingle.skin_and_ball(skin, node, &body),
                        None => mingle.prong_and_ball(&body, node, &balls[other as usize], other),
                    }
                },
            );
        }
        self.plan.near(
            |origin| player.reach(origin),
            |index| match skin(index) {
                _ if !player.is_solid => {}
                Some(skin) if player.path().overlaps(skin.soft.body.path()) => {
                    self.jostled.push(index);
                    mingle.player_and_skin(player, player_node, skin);
                }
                None if player.path().overlaps(balls[index as usize].body.path()) => {
                    self.jostled.push(index);
                    mingle.player_and_ball(player, player_node, index, &balls[index as usize]);
                }
                _ => {}
            },
        );
        if !mingle.felt.is_empty() {
            mingle.player_and_blocks(player, player_node, &mut blocks);
        }
    }

    fn note_kin(&mut self, balls: &[Ball], wanted: bool) {
        self.work.kin.clear();
        if wanted {
            self.work.kin.extend(self.plan.pairs().filter_map(|pair| {
                let (a, b) = balls.get(pair[0] as usize).zip(balls.get(pair[1] as usize))?;
                (a.family == b.family).then(|| (pair, a.meet(b)))
            }));
        }
    }

    /// Ends the substep before and begins the next: moves each node, and then gives it gravity, springs and
    /// gas, and a repeat of its contacts. In the `first`, the warm start stands in for the substep before.
    fn apply_forces(&mut self, stepping: &Stepping, player_fall: f32, first: bool) {
        let Work { nodes, carries, shares, crews, tail, .. } = &mut self.work;
        let ((nodes, [player, immovable @ ..]), [ball_carries @ .., player_carry]) =
            (nodes.split_at_mut(tail.player() as usize), carries.as_mut_slice())
        else {
            return;
        };
        let (ball_nodes, soft_nodes) = nodes.split_at_mut(ball_carries.len());
        let seconds = stepping.rate.recip();
        let end = move |node: &mut Node, carry: &mut Carry| {
            if first { carry.lift(node) } else { carry.end(node, seconds) }
        };
        (ball_nodes.par_chunks_mut(REGION), ball_carries.par_chunks_mut(REGION), &*shares)
            .into_par_iter()
            .for_each(|(nodes, carries, share)| {
                for ((node, carry), &[gain, braking]) in nodes.iter_mut().zip(carries).zip(&share.changes) {
                    end(node, carry);
                    node.accelerate(gain);
                    node.rim -= braking.extend(0.0);
                    carry.begin(node);
                }
            });

        crews.apply_forces(soft_nodes, first);
        immovable.iter_mut().filter(|_| !first).for_each(|node| node.travel(seconds));
        end(player, player_carry);
        player.accelerate(Vec3A::NEG_Y * (player_fall / stepping.substeps as f32));
        player_carry.begin(player);
    }

    /// One pass over every contact. Blocks come last, so that they have the last word.
    fn run(&mut self, pass: Pass, stepping: &Stepping) {
        let Work { nodes, shares, mingle, pulls, .. } = &mut self.work;
        pulls.iter_mut().for_each(|pull| pull.run(pass, nodes));
        self.plan.links.run(pass, nodes, stepping);
        pass.run(&mut mingle.balls.batches, nodes, stepping, None);
        pass.run(&mut mingle.points.batches, nodes, &Stepping::SKINS, None);
        pass.run(&mut mingle.triangles.batches, nodes, &Stepping::SKINS, None);
        (shares.par_iter_mut().zip(nodes.par_chunks_mut(REGION)))
            .for_each(|(share, nodes)| pass.run(&mut share.walls.batches, nodes, stepping, None));
        pass.run(&mut mingle.walls.batches, nodes, &Stepping::SKINS, None);
        pass.run(&mut mingle.hub_walls.batches, nodes, stepping, None);
        pass.run(&mut mingle.player_walls.batches, nodes, stepping, None);
    }

    fn store(&mut self, bodies: &mut Bodies, world: &World, prongs: &mut [Prong], stepping: &Stepping) {
        let Work { nodes, shares, mingle, crews, pulls, .. } = &mut self.work;
        nodes.iter_mut().for_each(|node| node.travel(stepping.rate.recip()));
        bodies.iter_mut().for_each(|body| body.memory.clear());
        pulls.iter().for_each(|pull| pull.remember(bodies, stepping));
        let mut keep = |Label { owner, key }, impulse| {
            bodies.body_mut(owner as usize).memory.keep(key, impulse);
            Prong::feel(prongs, key, impulse);
        };
        mingle.balls.harvest(&mut keep);
        mingle.points.harvest(&mut keep);
        mingle.triangles.harvest(&mut keep);
        mingle.walls.harvest(&mut keep);
        mingle.hub_walls.harvest(&mut keep);

        (&*shares, bodies.balls.par_chunks_mut(REGION), nodes.par_chunks(REGION)).into_par_iter().enumerate().for_each(|(index, (share, balls, nodes))| {
            share.walls.harvest(|Label { owner, key }, impulse| balls[owner as usize].body.memory.keep(key, impulse));
            let mut blocks = world.reader();
            widest!(_ => for (rank, (ball, node)) in ((index * REGION) as u32..).zip(balls.iter_mut().zip(nodes)) {
                ball.rank = rank;
                ball.finish(node, stepping, &mut blocks);
                ball.swell(&mut blocks);
            });
        });

        crews.dismiss(&mut bodies.softs);
        let mut blocks = world.reader();
        for (index, soft) in bodies.softs.iter_mut().enumerate() {
            soft.finish(nodes, crews.roll(index), &mut blocks);
        }
    }

    /// What became of the player, if any of their contacts closed.
    fn shove(&self) -> Option<Shove> {
        let Work { nodes, mingle, tail, .. } = &self.work;
        let player = &nodes[tail.player() as usize];
        let mut closed = (mingle.felt.iter())
            .filter(|felt| {
                let [a, b, c] = felt.nodes.map(|node| nodes[node as usize].displacement());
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
            footing: closed
                .filter(|felt| Pusher::is_underfoot(felt.plane.normal))
                .map(|felt| felt.bounce)
                .reduce(f32::max),
        })
    }
}

impl Share {
    #[inline(always)]
    fn add_walls(&mut self, a: u32, ball: &mut Ball, blocks: &mut Reader) {
        let (sweep, Ball { body, surroundings, .. }) = (ball.sweep(), ball);
        surroundings.walls(
            blocks,
            &sweep,
            #[inline(always)]
            |wall| {
                let (key, friction) = (ContactKey::blocks(wall.feature), wall.block.material().friction);
                let (impulse, label) = (body.memory.recall(key), Label { owner: a, key });
                match wall.belt() {
                    None => self.walls.add(Contact {
                        a,
                        b: [],
                        weights: [],
                        plane: wall.plane,
                        friction,
                        impulse,
                        label,
                    }),
                    Some(belt) => self.belts.push((a, belt, wall)),
                }
            },
        );
    }
}

/// The soft bodies that are within reach of each other, by their places among the soft bodies.
fn soft_pairs(plan: &Plan, balls: usize) -> impl Iterator<Item = [usize; 2]> {
    plan.unlinked
        .iter()
        .filter(move |&&[low, _]| low as usize >= balls)
        .map(move |pair| pair.map(|index| index as usize - balls))
}

/// Whether a contact's two sides touch after one has moved relative to the other.
fn is_closed(plane: Plane, moved: Vec3A) -> bool {
    plane.gap + plane.normal.dot(moved) <= TOUCH
}
