//! Rigid bodies against what mechanics says, and against the faults that such bodies are known for.

mod mechanics;
mod others;
mod shapes;
mod stacks;
mod state;

use std::convert::Infallible;
use std::num::NonZeroU32;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3A};

use super::Rigid;
use super::shape::RigidShape;
use crate::math::{BlockBox, BlockPos, ticks};
use crate::physics::{Activity, AnyBody, BodyDef, BodyId, CharacterProxy, Physics, StepInput};
use crate::world::{Block, Landform, Model, World};

/// A box of one block, by two of its corners.
type Filling = ([i32; 3], [i32; 3], Block);

fn region(&(a, b, _): &Filling) -> BlockBox {
    BlockBox::new(BlockPos(a.into()), BlockPos(b.into()))
}

fn block(text: &str) -> Block {
    Block::try_from(text.to_owned()).unwrap()
}

fn shape(fillings: &[Filling], scale: f32) -> Arc<RigidShape> {
    let Ok(model) = Model::build(|builder| {
        for filling in fillings {
            region(filling).iter().for_each(|cell| builder.put(cell, filling.2).unwrap());
        }
        Ok::<(), Infallible>(())
    });
    RigidShape::of(&model, scale).unwrap().into()
}

fn cuboid([x, y, z]: [i32; 3], block: Block, scale: f32) -> Arc<RigidShape> {
    shape(&[([0; 3], [x - 1, y - 1, z - 1], block)], scale)
}

fn cube() -> Arc<RigidShape> {
    cuboid([1; 3], Block::CRATE, 1.0)
}

/// A top of 5 × 5 blocks, on four legs of 3.
fn table(scale: f32) -> Arc<RigidShape> {
    let leg = |x, z| ([x, 0, z], [x, 2, z], Block::PLANKS);
    shape(&[leg(0, 0), leg(0, 4), leg(4, 0), leg(4, 4), ([0, 3, 0], [4, 3, 4], Block::PLANKS)], scale)
}

/// Some bodies in a world.
#[derive(Clone)]
struct TestBed {
    physics: Physics,
    world: World,
    defs: Vec<BodyDef>,
}

impl TestBed {
    /// Flat ground at y = 0, with some blocks on it.
    fn with(fillings: &[Filling]) -> Self {
        let mut bed =
            Self { physics: Physics::default(), world: World::new(Landform::Flat, 0), defs: Vec::new() };
        fillings.iter().for_each(|&filling| bed.fill(filling));
        bed
    }

    fn fill(&mut self, filling: Filling) {
        let known = self.physics.block_overlaps(&self.world, region(&filling));
        let mut draft = self.world.draft();
        draft.fill(region(&filling), filling.2);
        let mut patch = draft.finish();
        self.world.swap(&mut patch);
        self.physics.blocks_changed(&self.world, region(&filling), [&known; 2]);
    }

    fn add_body(&mut self, def: BodyDef, centre: [f64; 3], orientation: Quat) -> BodyId {
        let id = BodyId(NonZeroU32::MIN.saturating_add(self.defs.len() as u32));
        self.physics.add(AnyBody::new(id, def.clone(), centre.into(), Vec3A::ZERO, orientation));
        self.defs.push(def);
        id
    }

    fn add_turned(&mut self, shape: &Arc<RigidShape>, centre: [f64; 3], orientation: Quat) -> BodyId {
        self.add_body(BodyDef::Rigid { shape: Arc::clone(shape) }, centre, orientation)
    }

    fn add(&mut self, shape: &Arc<RigidShape>, centre: [f64; 3]) -> BodyId {
        self.add_turned(shape, centre, Quat::IDENTITY)
    }

    fn add_ball(&mut self, radius: f32, mass: f32, centre: [f64; 3]) -> BodyId {
        self.add_body(BodyDef::Sphere { radius, mass, family: 0 }, centre, Quat::IDENTITY)
    }

    fn throw(&mut self, id: BodyId, velocity: [f32; 3], spin: [f32; 3]) {
        self.physics.kick(id, |offset| Vec3A::from(velocity) + Vec3A::from(spin).cross(offset));
    }

    fn step(&mut self) {
        let character = &CharacterProxy::absent(DVec3::ZERO);
        self.physics.step(StepInput { world: &self.world, character, kinematics: &mut [], merging: false });
    }

    fn run(&mut self, seconds: f64) {
        self.watch(seconds, |_| {});
    }

    /// Calls `look` after each tick.
    fn watch(&mut self, seconds: f64, mut look: impl FnMut(&Self)) {
        for _ in 0..ticks(seconds) {
            self.step();
            look(self);
        }
    }

    fn rigid(&self, id: BodyId) -> &Rigid {
        self.physics.get(id).unwrap().0.as_rigid().unwrap()
    }

    fn rigids(&self) -> impl Iterator<Item = &Rigid> {
        self.physics.bodies().filter_map(|(body, _)| body.as_rigid())
    }

    fn position(&self, id: BodyId) -> DVec3 {
        self.physics.get(id).unwrap().0.body().position
    }

    fn velocity(&self, id: BodyId) -> Vec3A {
        self.physics.get(id).unwrap().0.body().velocity
    }

    /// The cosine between a body's own up and the world's.
    fn uprightness(&self, id: BodyId) -> f32 {
        (self.rigid(id).orientation * Vec3A::Y).y
    }

    fn awake(&self) -> usize {
        self.physics.bodies().filter(|&(_, activity)| activity == Activity::Awake).count()
    }

    fn deepest_overlap(&self) -> f32 {
        let all: Vec<&Rigid> = self.rigids().collect();
        let pairs = (0..all.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.map(|(a, b)| all[a].depth_in(all[b])).fold(0.0, f32::max)
    }
}

#[track_caller]
fn assert_near(found: impl Into<f64>, expected: impl Into<f64>, tolerance: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
