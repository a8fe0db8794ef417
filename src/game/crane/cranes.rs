//! The cranes that stand in a world.

use glam::{DVec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::claw::PRONGS;
use super::{BERTHS, Crane, CranePhase, cabinet};
use crate::game::machines::LIVE_DISTANCE;
use crate::game::{CommandError, Event, Game, Stand};
use crate::math::{BlockBox, Random};
use crate::physics::Prong;
use crate::toys::{Plush, Toy};

/// The most cranes in a world.
pub const CRANE_LIMIT: usize = 16;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cranes {
    all: Vec<Crane>,
    pub in_use: Option<usize>,
    /// Those whose claws are among the toys in this tick.
    #[serde(skip)]
    digging: Vec<usize>,
}

impl Cranes {
    /// Once all toys are gone.
    pub fn forget_stock(&mut self) {
        self.all.iter_mut().for_each(|crane| crane.stock.clear());
    }

    fn used(&mut self) -> Option<&mut Crane> {
        self.all.get_mut(self.in_use?)
    }
}

impl Game {
    /// Every crane in the world.
    pub fn cranes(&self) -> impl Iterator<Item = &Crane> {
        self.play.cranes.all.iter()
    }

    /// The crane that the player is using. While there is one, their controls steer its claw.
    pub fn crane(&self) -> Option<&Crane> {
        self.play.cranes.all.get(self.play.cranes.in_use?)
    }

    pub(in crate::game) fn build_crane(&mut self, stand: Stand) -> Result<(), CommandError> {
        if self.cranes().count() >= CRANE_LIMIT {
            return Err(CommandError::TooManyCranes);
        }
        if self.meets_machine(cabinet::blocks(stand)) {
            return Err(CommandError::NoRoomForCrane);
        }
        self.toys.check_room(Toy::Plush(Plush::default()), BERTHS.len())?;
        self.edit(|draft, _| {
            cabinet::parts(stand).into_iter().for_each(|(part, block)| draft.fill(part, block))
        });
        self.restore_crane(stand);
        Ok(())
    }

    /// Starts a crane whose blocks are in place, unless it is running. It takes over any plushes that are inside.
    pub(in crate::game) fn restore_crane(&mut self, stand: Stand) {
        if self.cranes().all(|crane| crane.stand != stand) {
            let mut crane = Crane::new(stand, Random::new(self.fruit_boxes.random.bits()));
            let inside = self.toys().filter(|toy| {
                matches!(toy.toy(), Toy::Plush(_)) && cabinet::holds(stand.to_local(toy.position()))
            });
            crane.stock.extend(inside.map(|toy| toy.id()));
            if crane.stock.is_empty() {
                self.events.extend(
                    crane
                        .restock(&mut self.toys, &self.world)
                        .err()
                        .map(|limit| Event::Refused(limit.into())),
                );
            }
            self.play.cranes.all.push(crane);
        }
    }

    /// A crane that an edit has broken stops. Its plushes are then ordinary toys, unless they have gone with its floor.
    pub(in crate::game) fn inspect_cranes(&mut self, edited: BlockBox) {
        let (used, Cranes { all, in_use, .. }) = (self.crane().map(Crane::stand), &mut self.play.cranes);
        let is_broken = |crane: &mut Crane| {
            crane.blocks().intersection(edited).is_some() && !cabinet::is_whole(crane.stand, &self.world)
        };
        for crane in all.extract_if(.., is_broken).filter(|crane| !cabinet::has_bed(crane.stand, &self.world))
        {
            self.toys.remove(crane.stock);
        }
        *in_use = all.iter().position(|crane| Some(crane.stand) == used);
    }

    /// An axis that is not given stays as it is.
    pub(in crate::game) fn aim_claw(&mut self, x: f64, z: Option<f64>) {
        if let Some(crane) = self.play.cranes.used() {
            crane.steer(DVec2::new(x, z.unwrap_or(crane.aim.y)));
        }
    }

    pub(in crate::game) fn drop_claw(&mut self) {
        if let Some(crane) = self.play.cranes.used() {
            crane.dropping = crane.phase == CranePhase::Ready;
        }
    }

    /// The claw starts again too.
    pub(in crate::game) fn restock_crane(&mut self) -> Result<(), CommandError> {
        if let Some(crane) = self.play.cranes.used() {
            crane.restock(&mut self.toys, &self.world)?;
            *crane = Crane {
                stock: std::mem::take(&mut crane.stock),
                tries: crane.tries,
                prizes: crane.prizes,
                ..Crane::new(crane.stand, crane.random.clone())
            };
        }
        Ok(())
    }

    /// Before a tick of the toys: moves each claw, and gives the prongs of those that are at work.
    pub(in crate::game) fn move_claws(&mut self) -> Vec<Prong> {
        let (Cranes { all, digging, .. }, here, mut prongs) =
            (&mut self.play.cranes, self.player.position().xz(), Vec::new());
        digging.clear();
        for (index, crane) in all
            .iter_mut()
            .enumerate()
            .filter(|(_, crane)| crane.blocks().bounds().centre().xz().distance(here) < LIVE_DISTANCE)
        {
            crane.advance(&self.world);
            if crane.phase != CranePhase::Ready {
                digging.push(index);
                prongs.extend(crane.poses[0].prongs(&crane.poses[1], crane.stand));
            }
        }
        prongs
    }

    /// After it: takes up what pressed on them, and counts the prizes.
    pub(in crate::game) fn feel_claws(&mut self, prongs: &[Prong]) {
        let Cranes { all, digging, .. } = &mut self.play.cranes;
        for (&index, prongs) in digging.iter().zip(prongs.chunks(PRONGS)) {
            all[index].loads = all[index].poses[0].loads(prongs, all[index].stand);
        }
        for Crane { stand, stock, prizes, .. } in all {
            stock.retain(|&id| self.toys.soft_body(id).is_some());
            for (id, position) in self.toys.awake_soft_bodies() {
                let local = stand.to_local(position);
                match stock.iter().position(|&stocked| stocked == id) {
                    Some(index) if cabinet::is_down_the_chute(local) => {
                        self.events.push(Event::Won(stock.remove(index)));
                        *prizes += 1;
                    }
                    // However a plush came to be inside, it can be won.
                    None if cabinet::holds(local)
                        && matches!(self.toys.soft_body(id), Some(Toy::Plush(_))) =>
                    {
                        stock.push(id)
                    }
                    _ => {}
                }
            }
        }
    }
}
