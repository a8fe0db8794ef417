//! Solves all the rows of a tree at once, in time that grows in step with their number. So a chain does not stretch under a
//! heavy load, as it would if its joints took turns.
//!
//! It is Cholesky's method, in an order in which nothing fills in (Baraff, "Linear-Time Dynamics using Lagrange
//! Multipliers"). From the leaves to the root, each row takes the motion that it forbids out of its parent's [`Mobility`].
//! From the root back to the leaves, each row then learns its impulse from those that came after it.

use glam::Mat3A;

use super::part::PartIndex;
use super::plan::TreeEdge;
use super::spatial::{Mobility, Spatial};

/// A row is taken to give way by this share more than its parts could. Without it, rounding would decide the impulse of a
/// row that others have made redundant.
const ROUNDING: f32 = 1e-5;
/// A tree is solved again while rows reach or leave their bounds. In the first few rounds they may do either, and after that
/// they may only reach them.
const FREEING_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 6;

/// One number that a joint holds, such as the gap along an axis.
#[derive(Clone, Copy, Debug, Default)]
pub struct JointRow {
    /// What a unit of its impulse does to the child and to the parent. It also measures their speed along the row.
    pub jacobian: [Spatial; 2],
    /// The speed that it asks for.
    pub target: f32,
    /// How much less speed it settles for with each unit of impulse.
    pub compliance: f32,
    /// The least and the greatest impulse.
    pub bounds: [f32; 2],
    /// Its impulse in one substep.
    pub impulse: f32,
    /// A row that is at one of its bounds keeps that impulse, and is left out of the solve.
    pub is_bound: bool,
    /// What a unit of its impulse does to the two, while all the earlier rows hold.
    response: [Spatial; 2],
    mass: f32,
    /// The change in its impulse, if there were no later rows.
    step: f32,
}

/// What the solve keeps for one part.
#[derive(Clone, Copy, Debug, Default)]
pub struct TreePart {
    pub inverse_mass: f32,
    pub inverse_inertia: Mat3A,
    pub velocity: Spatial,
    /// The sum of its rows' impulses.
    pub impulse: Spatial,
    /// There is none until an edge has been eliminated into it.
    mobility: Option<Mobility>,
    /// On the way to the root, it is the velocity with the earlier rows solved. On the way back, it is the sum of the later
    /// rows' impulses.
    running: Spatial,
}

impl TreePart {
    #[inline(always)]
    fn push(&mut self, impulse: Spatial) {
        self.impulse += impulse;
        self.velocity += self.response(impulse);
    }

    /// Its response with all that hangs on it, and without.
    #[inline(always)]
    fn responses(&self, impulse: Spatial) -> [Spatial; 2] {
        let alone = self.response(impulse);
        [if let Some(mobility) = &self.mobility { mobility.response(impulse) } else { alone }, alone]
    }

    #[inline(always)]
    pub fn response(&self, impulse: Spatial) -> Spatial {
        Spatial {
            linear: impulse.linear * self.inverse_mass,
            angular: self.inverse_inertia * impulse.angular,
        }
    }
}

impl JointRow {
    pub const UNBOUNDED: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

    /// Brings the last impulse within the bounds, which may have changed.
    #[inline(always)]
    pub fn begin_substep(&mut self) {
        let [least, most] = self.bounds;
        self.impulse = self.impulse.max(least).min(most);
        self.is_bound = self.impulse == least || self.impulse == most;
    }

    /// How much more speed it wants than its two parts have.
    #[inline(always)]
    fn shortfall(&self, velocities: [Spatial; 2]) -> f32 {
        self.target - self.compliance * self.impulse - Spatial::dot(self.jacobian, velocities)
    }
}

/// Changes the impulses of some trees' rows and the velocities of their parts, until each row holds or is at a bound.
#[inline(always)]
pub fn solve(
    edges: &[TreeEdge],
    own_parts: &[PartIndex],
    rows: &mut [JointRow],
    parts: &mut [TreePart],
    has_bounds: bool,
) {
    for round in 1..=MOST_ROUNDS {
        for &part in own_parts {
            (parts[part].mobility, parts[part].running) = (None, parts[part].velocity);
        }
        eliminate(edges, rows, parts);
        for &part in own_parts {
            parts[part].running = Spatial::ZERO;
        }
        substitute(edges, rows, parts);
        for &part in own_parts {
            let part = &mut parts[part];
            part.push(part.running);
        }
        if !has_bounds || round == MOST_ROUNDS || !update_bounds(edges, rows, parts, round < FREEING_ROUNDS) {
            break;
        }
    }
}

#[inline(always)]
fn eliminate(edges: &[TreeEdge], rows: &mut [JointRow], parts: &mut [TreePart]) {
    for edge in edges {
        let [child, parent] = parts.get_disjoint_mut(edge.parts).expect("an edge is between two parts");
        let (rows, mut velocities) = (&mut rows[edge.rows.clone()], [child.running, parent.running]);
        for nth in 0..rows.len() {
            let (earlier, [row, ..]) = rows.split_at_mut(nth) else { break };
            if row.is_bound {
                continue;
            }
            let (ours, theirs) = (child.responses(row.jacobian[0]), parent.responses(row.jacobian[1]));
            let mut response = [ours[0], theirs[0]];
            for other in earlier.iter().filter(|other| !other.is_bound) {
                let share = Spatial::dot(row.jacobian, other.response) * other.mass;
                response = [response[0] - other.response[0] * share, response[1] - other.response[1] * share];
            }
            let unhindered = Spatial::dot(row.jacobian, [ours[1], theirs[1]]);
            let give = Spatial::dot(row.jacobian, response).max(0.0) + ROUNDING * unhindered + row.compliance;
            (row.response, row.mass) = (response, give.recip());
            row.step = row.shortfall(velocities) * row.mass;
            velocities = [velocities[0] + response[0] * row.step, velocities[1] + response[1] * row.step];
        }
        parent.running = velocities[1];
        let mut mobility =
            parent.mobility.unwrap_or(Mobility::of(parent.inverse_mass, &parent.inverse_inertia));
        for row in rows.iter().filter(|row| !row.is_bound) {
            mobility.constrain(row.response[1], row.mass);
        }
        parent.mobility = Some(mobility);
    }
}

#[inline(always)]
fn substitute(edges: &[TreeEdge], rows: &mut [JointRow], parts: &mut [TreePart]) {
    for edge in edges.iter().rev() {
        let mut impulses = [Spatial::ZERO, parts[edge.parts[1]].running];
        for row in rows[edge.rows.clone()].iter_mut().rev().filter(|row| !row.is_bound) {
            let change = row.step - Spatial::dot(row.response, impulses) * row.mass;
            row.impulse += change;
            impulses = [impulses[0] + row.jacobian[0] * change, impulses[1] + row.jacobian[1] * change];
        }
        (parts[edge.parts[0]].running, parts[edge.parts[1]].running) = (impulses[0], impulses[1]);
    }
}

/// Binds each row that has gone past a bound, and perhaps frees each that wants to leave one. It says whether any has changed.
fn update_bounds(edges: &[TreeEdge], rows: &mut [JointRow], parts: &mut [TreePart], may_free: bool) -> bool {
    let mut has_changed = false;
    // Binding changes velocities, and only the next solve makes sense of them. So the rows are freed first.
    for edge in edges.iter().filter(|_| may_free) {
        for row in rows[edge.rows.clone()].iter_mut().filter(|row| row.is_bound) {
            let (shortfall, [least, most]) =
                (row.shortfall(edge.parts.map(|part| parts[part].velocity)), row.bounds);
            row.is_bound = !(shortfall > 0.0 && row.impulse < most || shortfall < 0.0 && row.impulse > least);
            has_changed |= !row.is_bound;
        }
    }
    for edge in edges {
        for row in &mut rows[edge.rows.clone()] {
            let allowed = row.impulse.max(row.bounds[0]).min(row.bounds[1]);
            if allowed != row.impulse {
                for (part, jacobian) in edge.parts.into_iter().zip(row.jacobian) {
                    parts[part].push(jacobian * (allowed - row.impulse));
                }
                (row.impulse, row.is_bound, has_changed) = (allowed, true, true);
            }
        }
    }
    has_changed
}
