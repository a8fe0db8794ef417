//! The words of the list. They follow the player's own keys, and what is in their hotbar, so they hold in any world.

use std::collections::BTreeSet;

use crate::client::input::Labels;
use crate::client::running::Deed;
use crate::client::settings::Control;
use crate::game::{Game, Item, Slot};
use crate::player::Action;
use crate::toys::Toy;

/// One line of advice. It starts with the keys that it is about, if there are any.
pub struct Instruction {
    pub keys: String,
    pub text: String,
}

fn press(keys: String, text: impl Into<String>) -> Instruction {
    Instruction { keys, text: text.into() }
}

fn remark(text: &str) -> Instruction {
    press(String::new(), text)
}

pub fn title(deed: Deed) -> &'static str {
    match deed {
        Deed::Build => "Build something",
        Deed::Merge => "Merge two fruits",
        Deed::Loosen => "Set a house loose",
        Deed::Squish => "Turn something to jelly",
        Deed::Drive => "Drive a car",
        Deed::Rewind => "Turn back time",
    }
}

/// The step to explain: one that the player is ready for, or else the first that is left.
pub fn next(done: &BTreeSet<Deed>, game: &Game) -> Option<Deed> {
    let at_hand = match game.hotbar().held() {
        _ if game.seat().is_some() => Some(Deed::Drive),
        Item::Wand => Some(Deed::Loosen),
        item if is_fruit(item) => Some(Deed::Merge),
        _ => None,
    };
    at_hand.into_iter().chain(Deed::ALL).find(|deed| !done.contains(deed))
}

/// Says how to do a step, from where the player is now.
pub fn how_to(deed: Deed, game: &Game, labels: &Labels) -> Vec<Instruction> {
    let [place, remove] = [Action::Place, Action::Remove].map(|action| labels.of(action));
    let take = |name, is_wanted| taking(name, is_wanted, game, labels);
    let lines = match deed {
        Deed::Rewind => {
            vec![Some(press(labels.rewinding(), "runs time backwards for as long as you hold it."))]
        }
        Deed::Drive if game.seat().is_some() => {
            vec![Some(press(labels.throttle(), "drives forwards and back."))]
        }
        _ if game.seat().is_some() => {
            vec![Some(press(labels.of(Action::Sneak), "gets you out of the seat."))]
        }
        _ if game.has_no_hands() => vec![Some(press(labels.of(Control::Become), "stands you up again."))],
        Deed::Build => vec![
            take("a block", is_block),
            Some(press(place, "places a block.")),
            Some(press(remove, "removes one.")),
        ],
        Deed::Merge => {
            vec![
                take("a fruit", is_fruit),
                Some(press(place, "tosses it. Toss two into a hole or a corner, so that they touch.")),
            ]
        }
        Deed::Loosen => vec![
            take("the wand", |item| item == Item::Wand),
            Some(press(place, "loosens a house or a tree. Walk up to one, until it lights up.")),
        ],
        Deed::Squish if labels.is_at_hand(Control::Tune) => vec![
            Some(remark("Aim at a house or a tree.")),
            Some(press(labels.of(Control::Tune), "opens its panel. Choose Jelly.")),
        ],
        Deed::Squish => vec![
            Some(press(labels.of(Control::Palette), "opens the palette. Take the crate, and choose Jelly.")),
            Some(press(place, "tosses it.")),
        ],
        Deed::Drive => vec![
            // The wand would turn the car into blocks.
            (game.hotbar().held() == Item::Wand)
                .then(|| take("a block, so that the wand is away", is_block))
                .flatten(),
            Some(press(place, "on a car's seat gets you in.")),
            Some(match labels.is_at_hand(Control::Blueprints) {
                true => press(labels.of(Control::Blueprints), "opens the blueprints, if no car is near."),
                false => press(labels.of(Control::Palette), "leads to the blueprints, if no car is near."),
            }),
        ],
    };
    lines.into_iter().flatten().collect()
}

/// The lines under the steps. A player who has done nothing yet is told how to move.
pub fn asides(is_new: bool, labels: &Labels) -> Vec<Instruction> {
    let moving = [press(labels.walking(), "walks."), press(labels.of(Action::Jump), "jumps.")];
    let leaving = match labels.is_at_hand(Control::ThingsToTry) {
        true => vec![
            press(labels.of(Control::Menu), "shows all the controls."),
            press(labels.of(Control::ThingsToTry), "hides this list."),
        ],
        false => vec![press(labels.of(Control::Menu), "shows all the controls, and can hide this list.")],
    };
    moving.into_iter().filter(|_| is_new).chain(leaving).collect()
}

/// The lines under a list that is complete.
pub fn farewell(labels: &Labels) -> Vec<Instruction> {
    let clip = match labels.is_at_hand(Control::Clip) {
        true => press(labels.of(Control::Clip), "saves a clip of what you just did."),
        false => press(labels.of(Control::Menu), "can save a clip of what you just did."),
    };
    vec![press(labels.of(Control::Palette), "has many more toys."), clip]
}

/// Says how to get a kind of item in hand, unless it is there already.
fn taking(name: &str, is_wanted: fn(Item) -> bool, game: &Game, labels: &Labels) -> Option<Instruction> {
    let slot = Slot::all().find(|&slot| is_wanted(game.hotbar().item(slot)));
    let own_key = slot.map(|slot| Control::Slot(slot.number())).filter(|&key| labels.is_at_hand(key));
    Some(match (slot, own_key) {
        _ if is_wanted(game.hotbar().held()) => return None,
        (_, Some(key)) => press(labels.of(key), format!("takes {name}.")),
        (Some(slot), None) => press(labels.scrolling(), format!("to slot {} for {name}.", slot.number())),
        (None, None) => press(labels.of(Control::Palette), format!("opens the palette. Take {name}.")),
    })
}

fn is_block(item: Item) -> bool {
    matches!(item, Item::Block(_))
}

fn is_fruit(item: Item) -> bool {
    matches!(item, Item::Toy(Toy::Fruit(_)))
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;
    use bevy::prelude::*;

    use super::*;
    use crate::client::input::{InputState, KeyboardLayout};
    use crate::client::settings::{Device, Settings, Trigger};
    use crate::game::Scene;

    /// The advice for a step on a lawn, whose hotbar has a cherry in slot 7 and no wand.
    fn advice(deed: Deed, device: Device, settings: Settings) -> Vec<String> {
        let mut world = World::new();
        world.insert_resource(settings);
        world.insert_resource(InputState { device, ..default() });
        world.init_resource::<KeyboardLayout>();
        let lines =
            world.run_system_once(move |labels: Labels| how_to(deed, &Game::new(Scene::Flat, 0), &labels));
        lines.unwrap().into_iter().map(|line| format!("{} {}", line.keys, line.text)).collect()
    }

    #[test]
    fn a_step_names_the_players_own_keys_and_the_palette_for_what_the_hotbar_lacks() {
        let mut settings = Settings::default();
        settings
            .bindings
            .bind(Control::Palette, Device::Keyboard, &[Some(Trigger::Key(KeyCode::KeyI))])
            .unwrap();
        assert_eq!(advice(Deed::Merge, Device::Keyboard, settings.clone())[0], "7 takes a fruit.");
        assert_eq!(
            advice(Deed::Loosen, Device::Keyboard, settings)[0],
            "I opens the palette. Take the wand."
        );
    }

    #[test]
    fn every_step_can_be_done_with_a_gamepad_alone() {
        for line in Deed::ALL.into_iter().flat_map(|deed| advice(deed, Device::Gamepad, default())) {
            assert!(["LT ", "RT ", "Y ", "LB"].iter().any(|button| line.starts_with(button)), "{line}");
        }
    }
}
