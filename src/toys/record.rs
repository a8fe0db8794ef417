//! Toys as any version of the game can read them. The solver's own state is more exact, but belongs to one version.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use glam::{DVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use super::view::Form;
use super::{Toy, ToyId, ToyLimit, ToyView, Toys, fruit};
use crate::physics::{BodyId, Pen, Physics, Soft, Tether, Tethers};

/// World files hold this by these names.
#[derive(Serialize, Deserialize)]
pub(crate) struct Roster {
    next_id: NonZeroU32,
    merging: bool,
    sleeping: bool,
    toys: Vec<Record>,
    #[serde(default)]
    tethers: Tethers,
    #[serde(default)]
    avatar: Option<ToyId>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Record {
    id: BodyId,
    toy: Toy,
    position: DVec3,
    velocity: Vec3A,
    turn: Quat,
    motion: Motion,
}

#[derive(Debug, Serialize, Deserialize)]
enum Motion {
    Ball {
        radius: f32,
        spin: Vec3A,
        touched: bool,
        pen: Option<Pen>,
    },
    /// The points are relative to the position.
    Skin {
        points: Vec<Vec3A>,
        velocities: Vec<Vec3A>,
    },
}

/// A toy that has been taken out of the world, as it was and with its pin, to be put back under the same id.
#[derive(Debug)]
pub(crate) struct Keepsake(Record, Option<Tether>);

impl Keepsake {
    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + if let Motion::Skin { points, .. } = &self.0.motion { 2 * size_of_val(&**points) } else { 0 }
    }
}

impl Toys {
    pub fn keepsake(&self, toy: ToyView) -> Keepsake {
        let mut record = Record::of(toy);
        // A machine that it is put back in takes it up afresh.
        if let Motion::Ball { pen, .. } = &mut record.motion {
            *pen = None;
        }
        Keepsake(record, self.physics.tethers().get(&toy.id().0).filter(|tether| tether.pinned).cloned())
    }

    pub fn put_back(&mut self, Keepsake(record, pin): Keepsake) -> Result<ToyId, ToyLimit> {
        let (id, toy) = (record.id, record.toy);
        self.check_room(toy, 1)?;
        self.softs.extend(toy.make().map(|_| (id, toy)));
        record.add_to(&mut self.physics);
        if pin.is_some() {
            self.physics.tether(id, pin);
        }
        Ok(ToyId(id))
    }

    pub fn roster(&self) -> Roster {
        Roster {
            next_id: self.next_id,
            merging: self.merging,
            sleeping: self.physics.allows_sleep(),
            toys: self.iter().map(Record::of).collect(),
            tethers: self.physics.tethers().clone(),
            avatar: self.avatar,
        }
    }

    /// With the solver's `exact` state, they go on as if never saved. Without it they start awake, from where they were.
    pub fn recall(roster: Roster, exact: Option<Physics>) -> Self {
        let softs: BTreeMap<BodyId, Toy> = roster
            .toys
            .iter()
            .filter(|record| !matches!(record.toy, Toy::Fruit(_)))
            .map(|record| (record.id, record.toy))
            .collect();
        let exact = exact.and_then(|physics| physics.revived(|id| softs.get(&id)?.make()));
        let physics = exact.unwrap_or_else(|| {
            let mut physics = Physics::default();
            physics.set_sleeping(roster.sleeping);
            roster.toys.into_iter().for_each(|record| record.add_to(&mut physics));
            roster.tethers.into_iter().for_each(|(id, tether)| physics.tether(id, Some(tether)));
            physics
        });
        let avatar = roster.avatar.filter(|avatar| softs.contains_key(&avatar.0));
        Self { physics, softs, next_id: roster.next_id, merging: roster.merging, avatar }
    }
}

impl Record {
    fn of(view: ToyView) -> Self {
        let (turn, motion) = match view.form {
            Form::Ball(ball) => (
                ball.orientation,
                Motion::Ball {
                    radius: ball.body.radius,
                    spin: ball.spin,
                    touched: ball.touched,
                    pen: ball.pen,
                },
            ),
            Form::Soft(soft) => {
                (soft.pose, Motion::Skin { points: soft.points.clone(), velocities: soft.velocities.clone() })
            }
        };
        Self {
            id: view.id().0,
            toy: view.toy,
            position: view.position(),
            velocity: view.velocity().into(),
            turn,
            motion,
        }
    }

    fn add_to(self, physics: &mut Physics) {
        let Self { id, toy, position, velocity, turn, motion } = self;
        match (toy, toy.make(), motion) {
            (Toy::Fruit(tier), _, motion) => {
                let mut ball = fruit(id, tier, position, velocity);
                ball.orientation = turn;
                if let Motion::Ball { radius, spin, touched, pen } = motion {
                    (ball.body.radius, ball.spin, ball.touched, ball.pen) = (radius, spin, touched, pen);
                }
                physics.add_ball(ball);
            }
            (_, Some((shape, fabric)), motion) => {
                let mut soft = Soft::new(id, shape, fabric, position, velocity, turn);
                if let Motion::Skin { points, velocities } = motion {
                    soft.deform(points, velocities);
                }
                physics.add_soft(soft);
            }
            (_, None, _) => {}
        }
    }
}
