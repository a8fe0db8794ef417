//! The list of the kinds of machine. All other code in the simulation reaches a machine through its life cycle.

use std::mem::discriminant;
use std::ops::{Deref, DerefMut};

use super::MachineSite;
use super::crane::{Crane, CraneDesign};
use super::fruit_box::{BoxKind, FruitBox};
use super::life_cycle::{Design, Rules};
use crate::game::Command;

/// A kind of machine. It dereferences to its [`Design`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MachineKind {
    FruitBox(BoxKind),
    Crane,
}

impl MachineKind {
    /// Every kind, in the order in which machines act in a tick.
    pub fn all() -> impl Iterator<Item = Self> {
        BoxKind::all().map(Self::FruitBox).chain([Self::Crane])
    }

    /// The kind's place in that order. The kinds of one variant share a place, and also share a limit.
    pub(super) fn rank(self) -> usize {
        Self::all().take_while(|other| discriminant(other) != discriminant(&self)).count()
    }
}

impl Deref for MachineKind {
    type Target = dyn Design;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::FruitBox(kind) => kind,
            Self::Crane => &CraneDesign,
        }
    }
}

impl Command {
    /// The site of the machine that the command builds, if it builds one. This reverses [`Design::build_command`].
    pub(in crate::game) fn machine_site(&self) -> Option<MachineSite> {
        match *self {
            Self::BuildFruitBox(layout) => Some(layout.site()),
            Self::BuildCrane(stand) => Some(MachineKind::Crane.at(stand)),
            _ => None,
        }
    }
}

/// A machine of any kind. It dereferences to its [`Rules`].
#[derive(Clone, Debug)]
pub(crate) enum Machine {
    FruitBox(FruitBox),
    Crane(Crane),
}

impl Deref for Machine {
    type Target = dyn Rules;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::FruitBox(fruit_box) => fruit_box,
            Self::Crane(crane) => crane,
        }
    }
}

impl DerefMut for Machine {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::FruitBox(fruit_box) => fruit_box,
            Self::Crane(crane) => crane,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Facing, Game, Scene, Stand};
    use crate::math::BlockPos;
    use crate::world::Block;

    /// A new kind is tested here as soon as it is listed.
    #[test]
    fn every_kind_goes_through_the_whole_life_cycle() {
        for kind in MachineKind::all() {
            let site = kind.at(Stand::new(BlockPos::new(0, 2, -9), Facing::South));
            let (mut game, build) = (Game::new(Scene::Flat, 0), kind.build_command(site.stand));
            assert_eq!((build.machine_site(), kind.item().machine()), (Some(site), Some(kind)));
            let in_use = |game: &Game| game.machine().map(|machine| (machine.site(), machine.is_broken()));

            game.apply(build.clone()).unwrap();
            assert_eq!(game.apply(build).err(), Some(kind.no_room()));
            for command in [Command::Use, Command::Aim(1.5, Some(1.5)), Command::Drop] {
                game.apply(command).unwrap();
            }
            game.step(&Default::default());
            let machine = game.machine().unwrap();
            assert_eq!(machine.aim().x, 1.5);
            assert!(machine.is_busy() || machine.is_getting_ready(), "{kind:?} has taken a turn");

            game = Game::resume(game.snapshot());
            let toys = game.toy_counts();
            assert_eq!(in_use(&game), Some((site, false)));

            game.apply(Command::Fill(site.blocks(), Block::AIR)).unwrap();
            assert_ne!(in_use(&game), Some((site, false)));
            game.apply(Command::Undo).unwrap();
            assert_eq!((in_use(&game), game.toy_counts()), (Some((site, false)), toys));

            game.apply(Command::Restart).unwrap();
            let machine = game.machine().unwrap();
            assert!(!machine.is_busy() && !machine.is_getting_ready(), "{kind:?} starts afresh");
        }
    }
}
