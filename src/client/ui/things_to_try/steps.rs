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
        Deed::Drive if game.seat().is_some() => vec![Some(press(labels.throttle(), "drive on and back."))],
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
                Some(press(place, "tosses it. Toss another of its kind onto it.")),
            ]
        }
        Deed::Loosen => vec![
            take("the wand", |item| item == Item::Wand),
            Some(press(place, "a house, a tree or anything that you have built.")),
        ],
        Deed::Squish if labels.is_at_hand(Control::Tune) => vec![
            Some(remark("Aim at a house or a tree, loose or not.")),
            Some(press(labels.of(Control::Tune), "opens its panel. Choose Jelly.")),
        ],
        Deed::Squish => vec![
            Some(press(labels.of(Control::Palette), "opens the palette. Take the crate, and choose Jelly.")),
            Some(press(place, "tosses it.")),
        ],
        Deed::Drive => vec![
            // The wand would turn the car into blocks.
            (game.hotbar().held() == Item::Wand)
                .then(|| take("a block, in place of the wand", is_block))
                .flatten(),
            Some(press(place, "a car's seat to get in.")),
            Some(match labels.is_at_hand(Control::Blueprints) {
                true => press(labels.of(Control::Blueprints), "has a car to paste, if none is near."),
                false => {
                    press(labels.of(Control::Palette), "and then Blueprints has a car, if none is near.")
                }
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
