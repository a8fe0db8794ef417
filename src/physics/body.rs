//! What every body has, and a set of bodies of both kinds.

use std::num::NonZeroU32;

use glam::{DVec3, Vec3A, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::flow::Flow;
use super::grid::Reach;
use super::memory::Memory;
use super::node::Node;
use super::tuning::{DT, GRAVITY, SKIN_MARGIN, Stepping};
use super::{Ball, Soft};
use crate::math::{Aabb, scramble};

/// Names a body for all its life. No two in a world ever share one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct BodyId(pub NonZeroU32);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Body {
    pub id: BodyId,
    /// Of the centre of mass.
    pub position: DVec3,
    pub velocity: Vec3A,
    /// All of the body is within this distance of its position.
    pub radius: f32,
    /// How far it came in the last tick, for drawing between ticks.
    #[serde(skip)]
    pub last_move: Vec3A,
    /// For this tick.
    #[serde(skip)]
    pub(super) flow: Flow,
    /// Ticks for which it has hardly moved.
    pub(super) calm: u32,
    pub(super) memory: Memory,
}

impl Body {
    pub(super) fn new(id: BodyId, position: DVec3, velocity: Vec3A, radius: f32) -> Self {
        Self {
            id,
            position,
            velocity,
            radius,
            last_move: Vec3A::ZERO,
            flow: Flow::default(),
            calm: 0,
            memory: Memory::default(),
        }
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.position, self.radius.into())
    }

    /// A level direction in which it leaves another body, when both are on one spot.
    #[cold]
    pub(super) fn any_way_from(&self, other: &Self) -> Vec3A {
        let spot = |body: &Self| {
            let bits = scramble(body.id.0.get().into());
            Vec3A::new(f32::from(bits as u16), 0.0, f32::from((bits >> 16) as u16))
        };
        (spot(self) - spot(other)).normalize_or(Vec3A::X)
    }

    /// The box round this tick's path, with room for a skin to quiver.
    pub(super) fn path(&self) -> Aabb {
        self.bounds().swept((self.velocity * DT).as_dvec3()).grown(SKIN_MARGIN.into())
    }

    /// The sphere round this tick's path, with `slack` to spare.
    #[inline]
    pub(super) fn reach(&self, origin: DVec3, slack: f32) -> Reach {
        let half_way = self.velocity * (DT / 2.0);
        Reach {
            centre: (self.position - origin).as_vec3a() + half_way,
            radius: self.radius + half_way.length() + slack,
        }
    }

    /// Whether it is within a distance of a point, counting only level distance.
    #[inline]
    pub(super) fn is_within(&self, distance: f64, of: DVec3) -> bool {
        (self.position - of).xz().length_squared() < distance * distance
    }

    #[inline]
    pub(super) fn move_to(&mut self, position: DVec3) {
        self.last_move = (position - self.position).as_vec3a();
        self.position = position;
    }

    #[inline]
    pub(super) fn note_calm(&mut self, calm: bool) {
        self.calm = if calm && !self.flow.is_windy { self.calm.saturating_add(1) } else { 0 };
    }

    /// When it touches nothing, m/s².
    #[inline]
    pub(super) fn acceleration(&self) -> Vec3A {
        Vec3A::NEG_Y * GRAVITY + Vec3A::from(self.flow.push)
    }

    /// Substeps fall a little farther than the parabola. This puts a body that touches nothing back on it.
    #[inline]
    pub(super) fn free_fall_correction<'n>(
        &self,
        nodes: impl IntoIterator<Item = &'n Node>,
        stepping: &Stepping,
    ) -> Vec3A {
        if self.memory.is_empty() && nodes.into_iter().all(|node| node.load() == 0.0) {
            self.acceleration() * -(DT / 2.0 / stepping.rate)
        } else {
            Vec3A::ZERO
        }
    }
}

/// Bodies. An index counts through the balls and then on through the soft bodies.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bodies {
    pub balls: Vec<Ball>,
    pub softs: Vec<Soft>,
}

impl Bodies {
    pub fn iter(&self) -> impl Iterator<Item = &Body> {
        self.balls.iter().map(|ball| &ball.body).chain(self.softs.iter().map(|soft| &soft.body))
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut Body> {
        self.balls
            .iter_mut()
            .map(|ball| &mut ball.body)
            .chain(self.softs.iter_mut().map(|soft| &mut soft.body))
    }

    pub(super) fn body_mut(&mut self, index: usize) -> &mut Body {
        match index.checked_sub(self.balls.len()) {
            None => &mut self.balls[index].body,
            Some(soft) => &mut self.softs[soft].body,
        }
    }

    /// Each body's reach. Two reaches overlap when a contact is due.
    pub(super) fn reaches(&self, origin: DVec3) -> impl Iterator<Item = Reach> {
        self.balls
            .iter()
            .map(move |ball| ball.reach(origin))
            .chain(self.softs.iter().map(move |soft| soft.reach(origin)))
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.balls.extend(other.balls);
        self.softs.extend(other.softs);
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&Body) -> bool) {
        self.balls.retain(|ball| keep(&ball.body));
        self.softs.retain(|soft| keep(&soft.body));
    }

    /// Takes bodies out into numbered sets. `set_of` is given each body's index, and keeps it with `None`.
    pub(super) fn deal(&mut self, sets: usize, set_of: impl Fn(usize) -> Option<usize>) -> Vec<Self> {
        let mut dealt = vec![Self::default(); sets];
        let Self { balls, softs } = std::mem::take(self);
        let first_soft = balls.len();
        for (index, ball) in balls.into_iter().enumerate() {
            set_of(index).map_or(&mut *self, |set| &mut dealt[set]).balls.push(ball);
        }
        for (index, soft) in softs.into_iter().enumerate() {
            set_of(first_soft + index).map_or(&mut *self, |set| &mut dealt[set]).softs.push(soft);
        }
        dealt
    }
}
