//! A node is the solver's view of anything with a mass: a sphere, a point of a soft body, a rigid body, or the character.

use glam::{Vec3A, Vec4};

use super::SolverPass;

/// One node fills a cache line. Each row is a vector with a scalar in its fourth part, so that one load fetches
/// both.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Node {
    /// The velocity, and the inverse mass.
    pub linear: Vec4,
    /// The rim velocity, which is spin × radius, and its change for a unit of impulse at the surface. With spin in
    /// these units, a contact needs no radii. A rigid body has its plain spin here.
    pub rim: Vec4,
    /// The move since the tick began, and the node's [load](Self::load).
    pub moved: Vec4,
    /// A cached sphere's move from when the pair cache was built to when the tick began, and its radius. A rigid
    /// body has its [turn](Self::turn) here.
    pub drift: Vec4,
}

impl Node {
    /// A node that is at rest and that nothing can move.
    pub const GROUND: Self =
        Self { linear: Vec4::ZERO, rim: Vec4::ZERO, moved: Vec4::ZERO, drift: Vec4::ZERO };

    /// A mass that does not turn.
    pub fn point(velocity: Vec3A, inverse_mass: f32) -> Self {
        Self { linear: velocity.extend(inverse_mass), ..Self::GROUND }
    }

    /// A solid sphere, whose moment of inertia is ⅖ m r².
    pub fn sphere(velocity: Vec3A, rim_velocity: Vec3A, inverse_mass: f32) -> Self {
        Self { rim: rim_velocity.extend(2.5 * inverse_mass), ..Self::point(velocity, inverse_mass) }
    }

    /// A rigid body. Its inertia is a tensor, which the solver keeps beside the node.
    pub fn rigid(velocity: Vec3A, spin: Vec3A, inverse_mass: f32) -> Self {
        Self { rim: spin.extend(0.0), ..Self::point(velocity, inverse_mass) }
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

    /// How a rigid body has turned since the tick began, as axis × angle.
    #[inline]
    pub fn turn(&self) -> Vec3A {
        Vec3A::from_vec4(self.drift)
    }

    #[inline(always)]
    pub fn velocity_rows(&self) -> [&Vec4; 2] {
        [&self.linear, &self.rim]
    }

    #[inline(always)]
    pub fn velocity_rows_mut(&mut self) -> [&mut Vec4; 2] {
        [&mut self.linear, &mut self.rim]
    }

    /// The rows with a rigid body's move and turn. A manifold meets a sphere on the line to its centre, so whatever a
    /// sphere has in place of a turn changes no gap.
    #[inline(always)]
    pub fn move_rows(&self) -> [&Vec4; 2] {
        [&self.moved, &self.drift]
    }

    #[inline(always)]
    pub fn move_rows_mut(&mut self) -> [&mut Vec4; 2] {
        [&mut self.moved, &mut self.drift]
    }

    /// How hard contacts press on the node. It is the sum of the normal impulses that it was warm-started with.
    #[inline]
    pub fn load(&self) -> f32 {
        self.moved.w
    }

    #[inline]
    pub fn travel(&mut self, seconds: f32) {
        self.moved += self.linear * Vec4::new(seconds, seconds, seconds, 0.0);
    }

    /// Turns the node of a rigid body on by its spin.
    #[inline]
    pub fn rotate(&mut self, seconds: f32) {
        self.drift += self.rim * seconds;
    }

    #[inline]
    pub fn accelerate(&mut self, change: Vec3A) {
        self.linear += change.extend(0.0);
    }
}

/// Warm-starts a node in each substep without a pass over its contacts.
///
/// Normals hold still within a tick, so applying all of a node's contact impulses again would change its velocity just
/// as the last substep's contacts did. This keeps that change and adds it again. While the contacts are being solved it
/// holds the velocity that the node had before them, and between substeps it holds their effect.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImpulseReplay {
    linear: Vec4,
    rim: Vec4,
}

impl ImpulseReplay {
    /// Notes a node's velocity before any contact acts on it.
    #[inline]
    pub fn of(node: &Node) -> Self {
        Self { linear: node.linear, rim: node.rim }
    }

    /// Notes the effect of the `last` pass over the contacts. After a solve, the node is moved on by `seconds`. After
    /// the warm start, its effect is taken off the node until the forces have acted.
    #[inline]
    pub fn end_substep(&mut self, node: &mut Node, last: SolverPass, seconds: f32) {
        let effect = Self { linear: node.linear - self.linear, rim: node.rim - self.rim };
        match last {
            SolverPass::WarmStart => (node.linear, node.rim) = (self.linear, self.rim),
            SolverPass::Solve => node.travel(seconds),
        }
        *self = effect;
    }

    /// Adds the last effect of the contacts again, and notes the velocity without it. Call this after the forces.
    #[inline]
    pub fn begin_substep(&mut self, node: &mut Node) {
        let free = Self::of(node);
        node.linear += self.linear;
        node.rim += self.rim;
        *self = free;
    }
}
