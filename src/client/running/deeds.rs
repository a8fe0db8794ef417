//! Notices which of the game's main activities the player has tried.
//!
//! An event does not say who caused it. So it counts only if the player's own input was at work in its tick, and a
//! command counts only if it came from a key or a panel. Whatever a script or an exhibit does is thereby left out.

use std::collections::{BTreeSet, VecDeque};

use bevy::prelude::*;

use crate::game::{Command, Event, Game};
use crate::player::{Action, Input};
use crate::toys::{Prop, ToyId};
use crate::world::Block;

/// A seat must move this fast under the player's controls to count as driven, m/s.
const DRIVING_SPEED: f64 = 3.0;
/// This many of the toys that the player has handled are remembered.
const MOST_HANDLED: usize = 64;

/// Something for a newcomer to try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Deed {
    Build,
    Merge,
    Loosen,
    Squish,
    Drive,
    Rewind,
}

impl Deed {
    /// Every deed, in the order in which a newcomer is led through them.
    pub const ALL: [Self; 6] =
        [Self::Build, Self::Merge, Self::Loosen, Self::Squish, Self::Drive, Self::Rewind];

    /// The deeds that a command from a key or a panel amounts to, if it succeeds.
    pub(super) fn of_command(command: &Command) -> &'static [Self] {
        let softens = |&(name, value): &(&str, f32)| name == Prop::squish_setting().name && value > 0.0;
        match *command {
            Command::Fill(_, block) | Command::Draw(_, block) if block != Block::AIR => &[Self::Build],
            Command::LoosenSoft(_, squish) | Command::LoosenBuild(_, squish) if squish > 0.0 => {
                &[Self::Loosen, Self::Squish]
            }
            Command::Loosen(_) | Command::LoosenSoft(..) | Command::LoosenBuild(..) => &[Self::Loosen],
            Command::Tune(_, ref changes) if changes.iter().any(softens) => &[Self::Squish],
            _ => &[],
        }
    }
}

#[derive(Resource, Default)]
pub struct Deeds {
    pub done: BTreeSet<Deed>,
    /// The toys that the player has lately tossed, dropped, poked or held. A merge is theirs if it takes one of these.
    handled: VecDeque<ToyId>,
}

impl Deeds {
    /// Looks at a tick that has just been played with the player's input.
    pub(super) fn note_tick(&mut self, input: Input, events: &[Event], game: &Game) {
        let uses = |action| (input.held | input.pressed).contains(action);
        if uses(Action::Place) {
            self.note_placing(events, game);
        }
        let drops =
            game.is_at_machine() && [Action::Remove, Action::Place, Action::Jump].into_iter().any(uses);
        for event in events {
            match *event {
                Event::Poked(toy) if uses(Action::Remove) => self.note_handled(toy),
                Event::Spawned(toy) if drops => self.note_handled(toy),
                Event::Merged(merge) if merge.points > 0 => {
                    let is_own = merge.parents.iter().any(|toy| self.handled.contains(toy));
                    self.done.extend(is_own.then_some(Deed::Merge));
                }
                _ => {}
            }
        }
        let accelerates = uses(Action::Forward) || uses(Action::Back) || input.stick.push().y != 0.0;
        if accelerates && game.seat().is_some() && game.player().velocity().length() > DRIVING_SPEED {
            self.done.insert(Deed::Drive);
        }
    }

    /// Takes note of the toy in hand, after something that the player has done.
    pub(super) fn note_grip(&mut self, game: &Game) {
        game.grip().into_iter().for_each(|grip| self.note_handled(grip.toy));
    }

    /// Forgets the toys, since another world gives their ids to others.
    pub(super) fn note_new_world(&mut self) {
        self.handled.clear();
    }

    /// The player's hands act first in a tick, so a toy that is spawned before their event is of their making.
    fn note_placing(&mut self, events: &[Event], game: &Game) {
        let mut made = None;
        for event in events {
            match (event, made) {
                (Event::Spawned(toy), _) => made = Some(*toy),
                (Event::Placed(..), _) => _ = self.done.insert(Deed::Build),
                (Event::Wanded(..), Some(_)) => _ = self.done.insert(Deed::Loosen),
                (Event::Tossed, Some(id)) => {
                    let prop = game.toy(id).and_then(|toy| toy.toy().as_prop());
                    self.done.extend(prop.is_some_and(Prop::is_softened).then_some(Deed::Squish));
                    self.note_handled(id);
                }
                _ => {}
            }
        }
        self.note_grip(game);
    }

    fn note_handled(&mut self, toy: ToyId) {
        if !self.handled.contains(&toy) {
            self.handled.truncate(MOST_HANDLED - 1);
            self.handled.push_front(toy);
        }
    }
}
