//! The solver's view of anything with a mass: a ball, a point of a soft body, or the player.

use glam::{Vec3A, Vec4};

use super::blocks::BELT_WAYS;

/// Each row carries a scalar in its fourth part, so that one load fetches both.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Node {
    /// Velocity, and inverse mass.
    pub linear: Vec4,
    /// Spin × radius, and the change in it per unit of impulse at the surface. With spin in these units a
    /// contact needs no radii.
    pub rim: Vec4,
    /// The move since the tick began, and the sum of the normal impulses that the tick began with.
    pub moved: Vec4,
    /// For a ball: its move from when its neighbours were planned to when the tick began, and its radius.
    pub drift: Vec4,
}

impl Node {
    /// Immovable.
    pub const GROUND: Self =
        Self { linear: Vec4::ZERO, rim: Vec4::ZERO, moved: Vec4::ZERO, drift: Vec4::ZERO };

    /// A mass that does not turn.
    pub fn point(velocity: Vec3A, inverse_mass: f32) -> Self {
        Self { linear: velocity.extend(inverse_mass), ..Self::GROUND }
    }

    /// A solid sphere: its moment of inertia is ⅖ m r².
    pub fn sphere(velocity: Vec3A, rim_velocity: Vec3A, inverse_mass: f32) -> Self {
        Self { rim: rim_velocity.extend(2.5 * inverse_mass), ..Self::point(velocity, inverse_mass) }
    }

    #[inline]
    pub fn velocity(&self) -> Vec3A {
        Vec3A::from_vec4(self.linear)
    }

    #[inline]
    pub fn rim_velocity(&self) -> Vec3A {
        Vec3A::from_vec4(self.rim)
    }

    #[inline]
    pub fn displacement(&self) -> Vec3A {
        Vec3A::from_vec4(self.moved)
    }

    /// How hard contacts press on it, as an impulse a substep.
    #[inline]
    pub fn load(&self) -> f32 {
        self.moved.w
    }

    #[inline]
    pub fn travel(&mut self, seconds: f32) {
        self.moved += self.linear * Vec4::new(seconds, seconds, seconds, 0.0);
    }

    #[inline]
    pub fn accelerate(&mut self, change: Vec3A) {
        self.linear += change.extend(0.0);
    }
}

/// Warm-starts a node without a pass over its contacts. Normals hold still within a tick, so applying all
/// of a node's contact impulses again changes its velocity just as the last substep's contacts did.
#[derive(Clone, Copy, Debug, Default)]
pub struct Carry {
    linear: Vec4,
    rim: Vec4,
}

impl Carry {
    /// Before the warm start: notes the node's velocity.
    #[inline]
    pub fn of(node: &Node) -> Self {
        Self { linear: node.linear, rim: node.rim }
    }

    /// After the warm start: notes its effect, and takes that off the node until forces have acted.
    #[inline]
    pub fn lift(&mut self, node: &mut Node) {
        let effect = Self { linear: node.linear - self.linear, rim: node.rim - self.rim };
        (node.linear, node.rim) = (self.linear, self.rim);
        *self = effect;
    }

    /// After forces, before contacts: repeats the contacts' last effect and notes the velocity without it.
    #[inline]
    pub fn begin(&mut self, node: &mut Node) {
        let free = Self::of(node);
        node.linear += self.linear;
        node.rim += self.rim;
        *self = free;
    }

    /// After contacts: notes their effect, and moves the node on by `seconds`.
    #[inline]
    pub fn end(&mut self, node: &mut Node, seconds: f32) {
        *self = Self { linear: node.linear - self.linear, rim: node.rim - self.rim };
        node.travel(seconds);
    }
}

/// Where the nodes after those of the bodies are. The first is the player's, and the rest are immovable: the ground,
/// a belt that runs each way, and then the prongs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tail(pub u32);

impl Tail {
    pub fn player(self) -> u32 {
        self.0
    }

    pub fn ground(self) -> u32 {
        self.0 + 1
    }

    pub fn belt(self, way: usize) -> u32 {
        self.0 + 2 + way as u32
    }

    pub fn prong(self, index: usize) -> u32 {
        self.belt(BELT_WAYS.len()) + index as u32
    }
}
