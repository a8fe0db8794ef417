//! Taking hold of toys: carrying, throwing, pinning and deleting them, and showers.

use glam::{DVec3, Vec3A};
use serde::{Deserialize, Serialize};

use super::history::Step;
use super::{CommandError, Event, Game};
use crate::math::{Aabb, Random};
use crate::physics::TOP_SPEED;
use crate::toys::{Merge, Tier, Toy, ToyId};
use crate::world::Block;

/// A toy is carried no farther off than this, m.
pub(crate) const LONGEST_REACH: f64 = 24.0;
/// It keeps this far clear of the eye, m.
const ELBOW_ROOM: f64 = 1.1;
/// And this far clear of the body, m.
const CLEARANCE: f64 = 0.25;
/// The grip slips once the toy is stuck this far from the hand for this many ticks, m.
const SLIP: f64 = 4.0;
const SLIP_TICKS: u32 = crate::math::ticks(1.0);
/// m/s.
pub(crate) const THROW_SPEED: f64 = 15.0;
/// A shower is so many layers of a square of so many toys.
const SHOWER: [usize; 2] = [4, 5];
/// It starts this far over the floor, and no farther ahead than this, m.
const SHOWER_HEIGHT: f64 = 5.0;
const SHOWER_DISTANCE: f64 = 9.0;

/// The toy in the player's hand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grip {
    /// Which it is.
    pub toy: ToyId,
    /// From the eye, m.
    pub distance: f64,
    stuck_for: u32,
}

impl Game {
    /// What the player is carrying.
    pub fn grip(&self) -> Option<Grip> {
        self.play.grip
    }

    /// Whether a toy is pinned where it is.
    pub fn is_pinned(&self, toy: ToyId) -> bool {
        self.pin_of(toy).is_some()
    }

    /// Where a toy is pinned, if it is.
    pub(crate) fn pin_of(&self, toy: ToyId) -> Option<DVec3> {
        self.toys.pinned_at(toy)
    }

    /// The toy that a command means, and the place on it: the one that it names, or else the one in hand or in view.
    fn meant(&self, named: Option<ToyId>) -> Result<(ToyId, DVec3), CommandError> {
        let Some(id) = named.or(self.play.grip.map(|grip| grip.toy)) else {
            let (toy, distance) = self.sight_toy().ok_or(CommandError::NoToyInView)?;
            return Ok((toy.id(), self.player.eye() + self.player.look().direction() * distance));
        };
        let toy = self.toys().find(|toy| toy.id() == id).ok_or(CommandError::NoToy(id))?;
        Ok((id, toy.position() + DVec3::Y * f64::from(toy.radius())))
    }

    pub(super) fn grab(&mut self, named: Option<ToyId>) -> Result<(), CommandError> {
        if self.has_no_hands() {
            return Err(CommandError::NoHands);
        }
        if named.is_none() && self.play.grip.is_some() {
            return Ok(());
        }
        let (toy, at) = self.meant(named)?;
        if at.distance(self.player.eye()) > LONGEST_REACH {
            return Err(CommandError::OutOfReach);
        }
        self.let_go();
        let distance = self.toys.tie(toy, at, false).unwrap_or(at).distance(self.player.eye());
        self.play.grip = Some(Grip { toy, distance, stuck_for: 0 });
        self.reach(distance)
    }

    pub(super) fn let_go(&mut self) {
        if let Some(grip) = self.play.grip.take() {
            self.toys.untie(grip.toy);
        }
    }

    /// As near to a distance as the toy can be held.
    pub(super) fn reach(&mut self, distance: f64) -> Result<(), CommandError> {
        let grip = self.play.grip.as_mut().ok_or(CommandError::EmptyHanded)?;
        let radius = self.toys.get(grip.toy).map_or(0.0, |toy| toy.toy().radius());
        grip.distance = distance.clamp(ELBOW_ROOM + f64::from(radius), LONGEST_REACH);
        Ok(())
    }

    pub(super) fn throw(&mut self, speed: f64) -> Result<(), CommandError> {
        let toy = self.play.grip.and_then(|grip| self.toys.get(grip.toy)).ok_or(CommandError::EmptyHanded)?;
        let wanted = (self.player.velocity() + self.player.look().direction() * speed)
            .as_vec3a()
            .clamp_length_max(TOP_SPEED);
        let (id, change) = (toy.id(), wanted - Vec3A::from(toy.velocity()));
        self.let_go();
        self.toys.kick(id, |_| change);
        self.events.push(Event::Tossed);
        Ok(())
    }

    pub(super) fn pin(&mut self, named: Option<ToyId>) -> Result<(), CommandError> {
        let (toy, at) = self.meant(named)?;
        if self.play.grip.take_if(|grip| grip.toy == toy).is_some() {
            self.toys.lead(toy, None);
        } else if !self.is_pinned(toy) {
            self.toys.tie(toy, at, true);
        }
        Ok(())
    }

    pub(super) fn unpin(&mut self, named: Option<ToyId>) -> Result<(), CommandError> {
        let (toy, _) = self.meant(named)?;
        if self.is_pinned(toy) {
            self.toys.untie(toy);
        }
        Ok(())
    }

    pub(super) fn unpin_all(&mut self) {
        self.toys.pinned().collect::<Vec<ToyId>>().into_iter().for_each(|toy| self.toys.untie(toy));
    }

    pub(super) fn delete(&mut self, named: Option<ToyId>) -> Result<(), CommandError> {
        let (toy, _) = self.meant(named)?;
        self.step_to_restore(|id| id == toy).into_iter().for_each(|step| self.history.record(step));
        self.toys.remove(vec![toy]);
        Ok(())
    }

    /// A hundred of a toy, or else of the five smallest fruits, over where the player looks.
    pub(super) fn shower(&mut self, toy: Option<Toy>) -> Result<(), CommandError> {
        let [layers, side] = SHOWER;
        let fruits: Vec<Toy> = Tier::all().take(5).map(Toy::Fruit).collect();
        let choices = toy.as_ref().map_or(&fruits[..], std::slice::from_ref);
        self.toys.check_room(choices[0], layers * side * side)?;

        let (eye, direction, mut blocks) =
            (self.player.eye(), self.player.look().direction(), self.world.reader());
        let spacing = 2.3 * f64::from(choices[choices.len() - 1].radius());
        let seen = blocks.cast_ray(eye, direction, SHOWER_DISTANCE, Block::is_solid);
        let spot = seen.map_or(eye + direction * SHOWER_DISTANCE, |hit| {
            eye + direction * hit.distance + hit.outward() * 0.5
        });
        // Indoors it starts lower, so as to stay under the roof.
        let stack = spacing * layers as f64;
        let roof = blocks.cast_ray(spot, DVec3::Y, SHOWER_HEIGHT + stack, Block::is_solid);
        let base = spot + DVec3::Y * roof.map_or(SHOWER_HEIGHT, |roof| (roof.distance - stack).max(0.0));
        let (mut random, mut ids) = (Random::at(self.ticks, self.toys.counts().fruits as i32, 0), Vec::new());
        for index in 0..layers * side * side {
            let cell = DVec3::new(
                (index % side) as f64,
                (index / side / side) as f64 + 2.5,
                (index / side % side) as f64,
            );
            let offset = (cell - (side / 2) as f64
                + DVec3::from([(); 3].map(|()| random.between(-0.06, 0.06).into())))
                * spacing;
            let wall = blocks.cast_ray(base, offset, offset.length(), Block::is_solid);
            let at = base
                + offset.clamp_length_max(
                    wall.map_or(f64::INFINITY, |wall| (wall.distance - spacing / 2.0).max(0.0)),
                );
            let toy = choices[random.below(choices.len() as u32) as usize];
            let facing_player = self.player.look().heading();
            ids.push(self.toys.spawn(toy, at, Vec3A::ZERO, facing_player, &self.world)?);
        }
        self.events.extend(ids.iter().copied().map(Event::Spawned));
        self.history.record(Step::Remove(ids));
        Ok(())
    }

    /// Before a tick of the toys: draws the toy in hand to where the player looks, short of any wall.
    pub(super) fn carry(&mut self) {
        let Some(grip) = &mut self.play.grip else { return };
        let (eye, direction) = (self.player.eye(), self.player.look().direction());
        let (Some(toy), Some(anchor)) = (self.toys.get(grip.toy), self.toys.anchor(grip.toy)) else {
            return self.let_go();
        };
        let (radius, far) = (f64::from(toy.toy().radius()), grip.distance);
        let wall = self.world.reader().cast_ray(eye, direction, far + radius, Block::is_solid);
        let target =
            eye + direction * wall.map_or(far, |wall| (wall.distance - radius).max(wall.distance / 2.0));

        // It is held out in front, or it would shove the player along. A soft body hangs well below the hand.
        let mut body = self.player.bounds().grown(radius + CLEARANCE);
        body.max.y += if toy.spin().is_some() { 0.0 } else { radius };
        let ahead = self.player.look().forward();
        let out = ((DVec3::select(ahead.cmpgt(DVec3::ZERO), body.max, body.min) - target) / ahead).abs();
        let target = if body.nearest(target) == target { target + ahead * out.x.min(out.z) } else { target };

        // Standing on what they hold, the player could lift themselves.
        let Aabb { min, max } = self.player.bounds();
        let soles = Aabb { min: min.with_y(min.y - 0.05), max: max.with_y(min.y) };
        let is_ridden = self.player.on_ground()
            && toy.position().y < min.y
            && soles.nearest(toy.position()).distance(toy.position()) < toy.radius().into();
        grip.stuck_for = if anchor.distance(target) > SLIP && toy.velocity().length() < 1.0 {
            grip.stuck_for + 1
        } else {
            0
        };
        if is_ridden || grip.stuck_for > SLIP_TICKS {
            self.let_go();
        } else {
            self.toys.lead(grip.toy, Some(target));
        }
    }

    /// A fruit that merges in the hand stays in it.
    pub(super) fn keep_hold(&mut self, merge: &Merge) {
        if let Some(grip) = self.play.grip.take_if(|grip| merge.parents.contains(&grip.toy))
            && let Some(toy) = merge.child
        {
            self.toys.tie(toy, merge.position, false);
            self.play.grip = Some(Grip { toy, ..grip });
            self.reach(grip.distance).ok();
        }
    }
}
