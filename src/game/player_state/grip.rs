//! Taking hold of toys: carrying, throwing, pinning and deleting them.

use glam::{DQuat, DVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use super::PlayerState;
use super::deck::SOLE_DEPTH;
use crate::game::editing::UndoStep;
use crate::game::{CommandError, Event, Sandbox};
use crate::math::{Aabb, ticks};
use crate::physics::TOP_SPEED;
use crate::toys::{Merge, ToyId, ToyView};
use crate::world::World;

/// A toy is grabbed and carried no farther from the eye than this, in metres.
pub(crate) const LONGEST_REACH: f64 = 24.0;
/// A carried toy keeps this far clear of the eye, in metres.
const ELBOW_ROOM: f64 = 1.1;
/// It keeps this far clear of the player's box, in metres.
const CLEARANCE: f64 = 0.25;
/// A prop is held by a spot on its surface, so however large it is, it needs no more room than this, in metres.
const PROP_BERTH: f32 = 0.8;
/// A toy is stuck while it is farther than this from the hand, in metres, and slower than `STUCK_SPEED`, in m/s.
const STUCK_DISTANCE: f64 = 4.0;
const STUCK_SPEED: f32 = 1.0;
/// The grip slips once the toy has been stuck for more than this many ticks.
const SLIP_TICKS: u32 = ticks(1.0);
/// The speed of a throw for which none is given, in m/s.
pub(crate) const THROW_SPEED: f64 = 15.0;

/// The toy in the player's hand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grip {
    /// Which toy it is.
    pub toy: ToyId,
    /// How far from the eye it is held, in metres.
    pub distance: f64,
    /// For how many ticks it has been stuck.
    stuck_for: u32,
    /// A prop turns with the player. This is their yaw when it last did, in degrees.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    yaw: Option<f64>,
}

impl PlayerState {
    pub(in crate::game) fn grab(
        &mut self,
        named: Option<ToyId>,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        if self.has_no_hands() {
            return Err(CommandError::NoHands);
        }
        if named.is_none() && self.grip.is_some() {
            return Ok(());
        }
        let (toy, at) = self.toy_meant(named, sandbox)?;
        if at.distance(self.body.eye()) > LONGEST_REACH {
            return Err(CommandError::OutOfReach);
        }
        self.let_go(sandbox);
        let distance = sandbox.toys.tie(toy, at, false).unwrap_or(at).distance(self.body.eye());
        let yaw = sandbox.toys.get(toy).and_then(|toy| toy.model()).map(|_| self.body.look().yaw);
        self.grip = Some(Grip { toy, distance, stuck_for: 0, yaw });
        sandbox.exhibit.claim(toy);
        self.reach(distance, sandbox)
    }

    pub(in crate::game) fn let_go(&mut self, sandbox: &mut Sandbox) {
        if let Some(grip) = self.grip.take() {
            sandbox.toys.release(grip.toy);
        }
    }

    /// Holds the toy in hand as near to a distance from the eye as it can be held.
    pub(in crate::game) fn reach(&mut self, distance: f64, sandbox: &Sandbox) -> Result<(), CommandError> {
        let grip = self.grip.as_mut().ok_or(CommandError::EmptyHanded)?;
        let radius = sandbox.toys.get(grip.toy).map_or(0.0, berth);
        grip.distance = distance.clamp(ELBOW_ROOM + f64::from(radius), LONGEST_REACH);
        Ok(())
    }

    /// Turns the prop in hand to the right, and tips it away from the player, by some degrees.
    pub(in crate::game) fn twist(
        &self,
        right: f64,
        away: f64,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let grip = self.grip.ok_or(CommandError::EmptyHanded)?;
        grip.yaw.ok_or(CommandError::NotAProp(grip.toy))?;
        if sandbox.toys.get(grip.toy).is_some_and(|toy| toy.lattice().is_some()) {
            return Err(CommandError::TooLimp);
        }
        let tip = DQuat::from_axis_angle(self.body.look().right(), -(away % 360.0).to_radians());
        sandbox.toys.twist(grip.toy, tip.as_quat() * turn_to_the_right(right));
        Ok(())
    }

    pub(in crate::game) fn throw(&mut self, speed: f64, sandbox: &mut Sandbox) -> Result<(), CommandError> {
        let toy = self.grip.and_then(|grip| sandbox.toys.get(grip.toy)).ok_or(CommandError::EmptyHanded)?;
        let wanted = self.body.velocity() + self.body.look().direction() * speed;
        let change = wanted.as_vec3a().clamp_length_max(TOP_SPEED) - Vec3A::from(toy.velocity());
        let thrown = sandbox.toys.contraptions_of([toy.id()]);
        self.let_go(sandbox);
        thrown.into_iter().for_each(|id| sandbox.toys.kick(id, |_| change));
        sandbox.events.push(Event::Tossed);
        Ok(())
    }

    pub(in crate::game) fn pin(
        &mut self,
        named: Option<ToyId>,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let (toy, at) = self.toy_meant(named, sandbox)?;
        if self.grip.take_if(|grip| grip.toy == toy).is_some() {
            sandbox.toys.lead(toy, None);
        } else if sandbox.toys.pinned_at(toy).is_none() {
            sandbox.toys.tie(toy, at, true);
        }
        Ok(())
    }

    pub(in crate::game) fn unpin(
        &self,
        named: Option<ToyId>,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        let (toy, _) = self.toy_meant(named, sandbox)?;
        sandbox.toys.unpin(toy);
        Ok(())
    }

    pub(in crate::game) fn delete(
        &mut self,
        named: Option<ToyId>,
        sandbox: &mut Sandbox,
    ) -> Result<(), CommandError> {
        if named.is_none() && self.grip.is_none() && self.joint_in_view(sandbox).is_some() {
            return self.unjoin(None, sandbox);
        }
        let (toy, _) = self.toy_meant(named, sandbox)?;
        self.commit(UndoStep::removing([toy]), sandbox);
        Ok(())
    }

    /// Draws the toy in hand towards where the player looks, before a tick of the toys. The player lets go of a toy
    /// that stays stuck, and of one that they stand on, by which they could otherwise lift themselves.
    pub(in crate::game) fn carry(&mut self, sandbox: &mut Sandbox) {
        let Some(grip) = self.grip else { return };
        let toy = sandbox.toys.get(grip.toy).filter(|_| sandbox.toys.is_in_hand(grip.toy));
        let (Some(toy), Some(anchor)) = (toy, sandbox.toys.anchor(grip.toy)) else {
            return self.let_go(sandbox);
        };
        let hand = self.hand_position(toy, grip.distance, &sandbox.world);
        let is_stuck = anchor.distance(hand) > STUCK_DISTANCE && toy.velocity().length() < STUCK_SPEED;
        let stuck_for = if is_stuck { grip.stuck_for + 1 } else { 0 };
        if stuck_for > SLIP_TICKS || self.stands_on(toy, sandbox) {
            self.let_go(sandbox);
        } else {
            let yaw = self.body.look().yaw;
            if let Some(last) = grip.yaw {
                sandbox.toys.twist(grip.toy, turn_to_the_right(yaw - last));
            }
            self.grip = Some(Grip { stuck_for, yaw: grip.yaw.and(Some(yaw)), ..grip });
            sandbox.toys.lead(grip.toy, Some(hand));
        }
    }

    /// Keeps hold of what a fruit in the hand has merged into.
    pub(super) fn keep_hold(&mut self, merge: &Merge, sandbox: &mut Sandbox) {
        if let Some(grip) = self.grip.take_if(|grip| merge.parents.contains(&grip.toy))
            && let Some(toy) = merge.child
        {
            sandbox.toys.tie(toy, merge.position, false);
            self.grip = Some(Grip { toy, ..grip });
            self.reach(grip.distance, sandbox).ok();
        }
    }

    /// Keeps hold of the piece that has torn off the prop in hand. Each piece comes after the prop that it was part of.
    pub(in crate::game) fn keep_hold_of_piece(&mut self, pieces: &[[ToyId; 2]], sandbox: &Sandbox) {
        for &[prop, piece] in pieces.iter().filter(|&&[_, piece]| sandbox.toys.is_in_hand(piece)) {
            self.grip =
                self.grip.map(|grip| if grip.toy == prop { Grip { toy: piece, ..grip } } else { grip });
        }
    }

    /// Finds the toy that a command means, and a place on it. That is the top of the toy that it names or else of
    /// the one in hand, or else the place that is looked at on the one in view. For a prop, the top is its centre.
    pub(in crate::game) fn toy_meant(
        &self,
        named: Option<ToyId>,
        sandbox: &Sandbox,
    ) -> Result<(ToyId, DVec3), CommandError> {
        let Some(id) = named.or(self.grip.map(|grip| grip.toy)) else {
            let sight = self.sightline();
            let (toy, distance) = sight.toy(sandbox).ok_or(CommandError::NoToyInView)?;
            return Ok((toy.id(), sight.at(distance)));
        };
        let toy = sandbox.plaything(id)?;
        Ok((id, toy.position() + DVec3::Y * toy.model().map_or(toy.radius().into(), |_| 0.0)))
    }

    /// Where the hand holds a toy: on the line of sight, short of any wall, and clear of the player's own box.
    fn hand_position(&self, toy: ToyView, distance: f64, world: &World) -> DVec3 {
        let (sight, radius) = (self.sightline(), f64::from(berth(toy)));
        let wall = sight.distance_to_wall(distance + radius, world);
        let hand = sight.at(wall.map_or(distance, |wall| (wall - radius).max(wall / 2.0)));

        // A toy against the box would shove the player along. A soft body hangs well below the hand.
        let mut keep_out = self.body.bounds().grown(radius + CLEARANCE);
        keep_out.max.y += if toy.toy().is_soft() { radius } else { 0.0 };
        if keep_out.nearest(hand) != hand {
            return hand;
        }
        let ahead = self.body.look().forward();
        let corner_ahead = DVec3::select(ahead.cmpgt(DVec3::ZERO), keep_out.max, keep_out.min);
        let way_out = ((corner_ahead - hand) / ahead).abs();
        hand + ahead * way_out.x.min(way_out.z)
    }

    fn stands_on(&self, toy: ToyView, sandbox: &Sandbox) -> bool {
        if toy.model().is_some_and(|model| !model.shape.is_ball()) {
            let under = self
                .decking(sandbox)
                .and_then(|deck| sandbox.toys.prop_under(&deck, self.body.bounds(), SOLE_DEPTH));
            return under.is_some_and(|(under, _)| under.id() == toy.id());
        }
        let Aabb { min, max } = self.body.bounds();
        let soles = Aabb { min: min.with_y(min.y - SOLE_DEPTH), max: max.with_y(min.y) };
        let centre = toy.position();
        self.body.on_ground()
            && centre.y < min.y
            && soles.nearest(centre).distance(centre) < toy.radius().into()
    }
}

/// How far the held part of a toy is kept from the player and from walls, in metres.
fn berth(toy: ToyView) -> f32 {
    if toy.model().is_some() { toy.radius().min(PROP_BERTH) } else { toy.rest_radius() }
}

fn turn_to_the_right(degrees: f64) -> Quat {
    Quat::from_rotation_y(-(degrees % 360.0).to_radians() as f32)
}
