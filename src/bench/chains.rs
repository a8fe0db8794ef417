//! Chains of crates on ball joints, which hang from one end and are let go from level.

use glam::{DVec3, Quat, Vec3A};

use super::props::PropScene;
use super::{Benchmark, MeasuredProp, PropYard, SECONDS};
use crate::math::{BlockPos, TICK_RATE};
use crate::physics::{BodyId, Joint, JointKind, JointPose, JointState};

pub const BENCHMARKS: [Benchmark; 2] = [
    ("chains-100", |name| swing(name, Chains { count: 100 })),
    ("chains-10", |name| swing(name, Chains { count: 10 })),
];

/// The chains are side by side, too far apart to touch, and high enough not to reach the ground.
#[derive(Clone, Copy)]
pub struct Chains {
    /// How many there are.
    pub count: usize,
}

impl Chains {
    /// Each chain has this many unit cubes.
    pub const LINKS: usize = 20;
    /// The distance from one joint to the next, in metres. It leaves neighbours room to bend.
    pub const PITCH: f64 = 1.5;

    /// The joint that a cube hangs by, at the start. The cubes are counted through one chain after another.
    pub fn pivot(self, cube: usize) -> DVec3 {
        let (chain, link) = ((cube / Self::LINKS) as f64, (cube % Self::LINKS) as f64);
        DVec3::new(link * Self::PITCH, 40.0, 2.0 * chain - self.count as f64)
    }

    /// The centre of a cube at the start.
    pub fn centre(self, cube: usize) -> DVec3 {
        self.pivot(cube) + DVec3::X * (Self::PITCH / 2.0)
    }

    /// The cube that a cube hangs from. The first of each chain hangs from the world.
    pub fn above(cube: usize) -> Option<usize> {
        (!cube.is_multiple_of(Self::LINKS)).then(|| cube - 1)
    }

    /// The scene in the game's physics, with sleeping off.
    pub fn yard(self) -> PropYard {
        let cubes = 0..self.count * Self::LINKS;
        let starts = cubes.clone().map(|cube| (self.centre(cube) - 0.5, Quat::IDENTITY)).collect();
        let mut yard = PropScene { pit: None, boxes: vec![BlockPos::new(0, 0, 0).into()], starts }.yard();
        for cube in cubes {
            let (settings, pose) = (JointKind::Ball.into(), JointPose::along(self.pivot(cube), Vec3A::X));
            let end = |cube: Option<usize>| {
                let body = cube.map(|cube| BodyId(std::num::NonZeroU32::MIN.saturating_add(cube as u32)));
                yard.physics.joint_end(body, JointKind::Ball, pose).expect("the cubes have been added")
            };
            let ends = [end(Some(cube)), end(Self::above(cube))];
            let id = yard.physics.new_joint_id();
            yard.physics.add_joint(Joint { id, settings, ends, state: JointState::default() });
        }
        yard
    }

    /// How much longer the worst chain is than it should be, as a share of its length. Each cube is given by its centre and its
    /// orientation. All engines are measured by this one function.
    pub fn stretch(self, cubes: &[(DVec3, Quat)]) -> f64 {
        let end = |cube: usize, side: f64| {
            cubes[cube].0 + cubes[cube].1.as_dquat() * DVec3::X * (side * Self::PITCH / 2.0)
        };
        let gap = |cube: usize| {
            end(cube, -1.0).distance(Self::above(cube).map_or(self.pivot(cube), |above| end(above, 1.0)))
        };
        let chain = |chain: usize| (0..Self::LINKS).map(|link| gap(chain * Self::LINKS + link)).sum::<f64>();
        (0..self.count).map(chain).fold(0.0, f64::max) / (Self::PITCH * Self::LINKS as f64)
    }

    /// Runs the scene in the game's physics, untimed, and gives its greatest stretch in any tick.
    pub fn greatest_stretch(self) -> f64 {
        let mut yard = self.yard();
        let posed = |cube: MeasuredProp| {
            (cube.origin + cube.orientation.as_dquat() * DVec3::splat(0.5), cube.orientation)
        };
        let stretch = |_| {
            yard.step();
            self.stretch(&yard.props().into_iter().map(posed).collect::<Vec<(DVec3, Quat)>>())
        };
        (0..SECONDS * TICK_RATE).map(stretch).fold(0.0, f64::max)
    }
}

fn swing(name: &str, chains: Chains) -> (f64, String) {
    let time = chains.yard().time(name, SECONDS, 1);
    (time, format!("greatest stretch {:.3}%", 100.0 * chains.greatest_stretch()))
}
