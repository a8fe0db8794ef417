//! Remembers the prize that a crane has just given, for as long as it is shown off.

use bevy::prelude::*;

use crate::client::running::{CurrentGame, GameEvent, Moment};
use crate::game::{Event, Game};
use crate::toys::{ToyId, ToyView};

/// A prize is shown off for this long, s.
const SHOW_TIME: f32 = 3.6;

/// It exists only while a prize is shown off.
#[derive(Resource)]
pub struct Prize {
    toy: ToyId,
    /// The game time at which it was won, s.
    won_at: f64,
}

impl Prize {
    pub fn toy<'g>(&self, game: &'g Game) -> Option<ToyView<'g>> {
        game.toy(self.toy)
    }

    /// The time since it was won, and the time for which it is still shown, s.
    pub fn times(&self, now: f64) -> [f32; 2] {
        let age = (now - self.won_at).max(0.0) as f32;
        [age, SHOW_TIME - age]
    }
}

/// A show ends early when the player drops the claw again, so that it never keeps them waiting.
pub fn note_wins(
    mut events: MessageReader<GameEvent>,
    (game, moment, prize): (Res<CurrentGame>, Res<Moment>, Option<Res<Prize>>),
    mut commands: Commands,
) {
    let is_trying_again = game.crane().is_some_and(|crane| crane.is_dropping());
    if prize.is_some_and(|prize| is_trying_again || prize.times(moment.time)[1] <= 0.0) {
        commands.remove_resource::<Prize>();
    }
    for event in events.read() {
        match event.0 {
            Event::Won(toy) => commands.insert_resource(Prize { toy, won_at: moment.time }),
            Event::NewWorld | Event::Rewound => commands.remove_resource::<Prize>(),
            _ => {}
        }
    }
}
