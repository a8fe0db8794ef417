//! What lies over the world during play: the crosshair, the score and hints.

use bevy::prelude::*;
use bevy_egui::EguiContexts;
use bevy_egui::egui::{self, Align2, Color32, vec2};

use super::joints::hints::{self, AdviceRow};
use super::pause::FLOWING_SWITCH;
use super::theme::{self, ACCENT, GAP, SHEER_PANEL, TEXT};
use super::{builder_hint, notices};
use crate::client::art::CUT_COLOURS;
use crate::client::common::Mode;
use crate::client::input::{Builder, HeldActions, Labels};
use crate::client::running::{CurrentGame, Moment, Switches};
use crate::client::settings::{Control, Settings};
use crate::client::view::{Bursts, Crosshair, ToolAim, View, WandCatch};
use crate::game::{Form, Game, Item};
use crate::player::Action;
use crate::script::counted;
use crate::toys::{BLOCKS_IN_A_PROP, FRUIT_LIMIT, JOINT_LIMIT, PROP_LIMIT, SOFT_LIMIT, ToyCounts, ToyView};
use crate::world::{Block, Channel};

/// A new player's hint shows this many of the controls.
const HINT_ROWS: usize = 11;
/// It shows for this long, s.
const HINT_TIME: f32 = 40.0;

/// Rows of advice are this far apart, in points.
const ADVICE_SPACING: f32 = 33.0;

/// The score of one merge takes up about this much of the screen, in points.
const POINTS_ROOM: egui::Vec2 = vec2(42.0, 24.0);
/// An older score that would be pushed farther than this from its merge is left out, in points.
const FARTHEST_ASIDE: f32 = 2.5 * POINTS_ROOM.x;

/// Shows the points that float up from each merge.
pub fn show_points(
    mut contexts: EguiContexts,
    bursts: Res<Bursts>,
    view: Res<View>,
    moment: Res<Moment>,
) -> Result {
    let (screen, painter) = theme::backdrop(contexts.ctx_mut()?);
    let mut taken: Vec<egui::Pos2> = Vec::new();
    for (place, points, opacity) in bursts.points(moment.time) {
        let Some(at) = view.project(place) else { continue };
        let start = screen.lerp_inside(vec2(at.x, at.y));
        let mut at = start;
        // The points of a chain of merges come from one place, so each goes beside the one before.
        for earlier in &taken {
            if egui::Rect::from_center_size(*earlier, 2.0 * POINTS_ROOM).contains(at) {
                at.x = earlier.x + POINTS_ROOM.x;
            }
        }
        if at.x - start.x > FARTHEST_ASIDE {
            continue;
        }
        taken.push(at);
        let colour = ACCENT.gamma_multiply(opacity);
        theme::caption(&painter, at, Align2::CENTER_BOTTOM, &format!("+{points}"), 24.0, colour);
    }
    Ok(())
}

/// Shows the crosshair, and what a click would do.
pub fn show_aiming(
    mut contexts: EguiContexts,
    (game, moment, mode): (Res<CurrentGame>, Res<Moment>, Res<State<Mode>>),
    (builder, catch, labels): (Res<Builder>, Res<WandCatch>, Labels),
    (crosshair, tool, view): (Res<Crosshair>, ToolAim, Res<View>),
) -> Result {
    if !mode.is_in_world() || game.is_at_machine() {
        return Ok(());
    }
    let context = contexts.ctx_mut()?;
    let (screen, painter) = theme::backdrop(context);

    if builder.has_mouse()
        && let Some(region) = builder.region(&game, moment.eye, moment.look)
    {
        builder_hint::show(context, &builder, region, &labels);
    } else if game.grip().is_some() {
        show_holding(context, &game, &labels);
    } else if game.cuts_in_view().is_some() {
        let [across, upright] = CUT_COLOURS.map(|[red, green, blue]| Color32::from_rgb(red, green, blue));
        let [remove, place] = [Action::Remove, Action::Place].map(|action| labels.of(action));
        let cuts = [(format!("{remove} cuts across"), across), (format!("{place} cuts upright"), upright)];
        show_advice(context, &[cuts.into()]);
    } else {
        let preview = tool.preview();
        // A joint's tool and a seat take the click, whatever else is in view.
        let usual = advice(&game, &catch, &labels).filter(|_| preview.is_none() && !crosshair.offers_seat());
        let mut rows = Vec::from_iter(usual.map(|advice| vec![(advice, ACCENT)]));
        rows.extend(hints::advice(&game, &crosshair, preview, &labels));
        show_advice(context, &rows);
    }
    // The camera behind a seat does not look along the driver's line of sight.
    if game.form() == Form::Walker && !(game.seat().is_some() && view.shows_player()) {
        for (grow, colour) in [(1.0, Color32::from_black_alpha(150)), (0.0, Color32::WHITE)] {
            for size in [vec2(18.0, 2.0), vec2(2.0, 18.0)] {
                let bar = egui::Rect::from_center_size(screen.center(), size);
                painter.rect_filled(bar.expand(grow), 0, colour);
            }
        }
    }
    Ok(())
}

/// Says what can be done with the toy in hand. It takes the hotbar's place, which is clear of the toy.
fn show_holding(context: &egui::Context, game: &Game, labels: &Labels) {
    let [remove, place] = [Action::Remove, Action::Place].map(|action| labels.of(action));
    let [pin, turn, tip] = [Control::Pin, Control::NextShape, Control::PreviousShape].map(|it| labels.of(it));
    let all = [
        (&*remove, "throws"),
        (&place, "lets go"),
        (&labels.scrolling(), "moves it"),
        (&pin, "pins"),
        (&turn, "turns"),
        (&tip, "tips"),
    ];
    let is_prop = game.toy_at_hand().is_some_and(|toy| toy.model().is_some());
    theme::hint(context, if is_prop { &all } else { &all[..4] });
}

/// Shows some rows of advice under the crosshair. In a low window they move up, to leave room for a notice.
fn show_advice(context: &egui::Context, rows: &[AdviceRow]) {
    let height = context.viewport_rect().height();
    let first = (0.68 * height).min(height - notices::REACH - ADVICE_SPACING * rows.len() as f32);
    let frame = egui::Frame::new().fill(SHEER_PANEL).corner_radius(8).inner_margin(6);
    for (nth, pieces) in rows.iter().enumerate() {
        let row = |ui: &mut egui::Ui| {
            ui.spacing_mut().item_spacing.x = 24.0;
            for (text, colour) in pieces {
                ui.add(egui::Label::new(egui::RichText::new(text).color(*colour)).extend());
            }
        };
        let top = first + ADVICE_SPACING * nth as f32;
        let area = egui::Area::new(egui::Id::new(("advice", pieces))).interactable(false);
        area.anchor(Align2::CENTER_TOP, [0.0, top])
            .show(context, |ui| frame.show(ui, |ui| ui.horizontal(row)));
    }
}

/// Shows the score, the counts of toys and whatever is switched on, in the top right corner.
pub fn show_status(
    mut contexts: EguiContexts,
    (game, builder): (Res<CurrentGame>, Res<Builder>),
    (labels, held): (Labels, Res<HeldActions>),
) -> Result {
    // In a narrow window the builder's banner reaches the corner.
    if !builder.has_mouse() {
        let (screen, painter) = theme::backdrop(contexts.ctx_mut()?);
        corner(&painter, screen, status(&game, &labels, &held));
    }
    Ok(())
}

/// Shows the ball's controls, or the walker's during the first seconds of play. The list of things to try takes the
/// place of those.
pub fn show_controls(
    mut contexts: EguiContexts,
    (game, mode, switches): (Res<CurrentGame>, Res<State<Mode>>, Res<Switches>),
    (builder, labels, time): (Res<Builder>, Labels, Res<Time<Real>>),
    settings: Res<Settings>,
    mut seconds_shown: Local<f32>,
) -> Result {
    if settings.things_to_try {
        *seconds_shown = HINT_TIME;
    }
    let context = contexts.ctx_mut()?;
    if mode.is_in_world() && game.form() == Form::Ball {
        let roll = labels.walking();
        let [jump, sneak] = [Action::Jump, Action::Sneak].map(|action| labels.of(action));
        let stand = labels.of(Control::Become);
        theme::hint(
            context,
            &[(&roll, "rolls"), (&jump, "springs"), (&sneak, "goes slack"), (&stand, "stands up")],
        );
    }
    let is_playing = matches!(**mode, Mode::Opening | Mode::Playing);
    let is_walking = !game.has_no_hands();
    let has_room = !switches.figures && !builder.has_mouse();
    if is_playing && is_walking && has_room && *seconds_shown < HINT_TIME {
        *seconds_shown += time.delta_secs();
        theme::panel(context, "hint", Align2::LEFT_TOP, SHEER_PANEL, |ui| {
            theme::controls(ui, &labels.summary()[..HINT_ROWS])
        });
    }
    Ok(())
}

/// Says what can be done with the tool in hand, or with what is in view.
fn advice(game: &Game, catch: &WandCatch, labels: &Labels) -> Option<String> {
    let target = game.target().filter(|_| !game.has_no_hands());
    let [remove, place] = [Action::Remove, Action::Place].map(|action| labels.of(action));
    if catch.is_too_large() {
        Some(format!("Too large: one prop has at most {BLOCKS_IN_A_PROP} blocks"))
    } else if catch.count() > 0 {
        Some(format!("{place} loosens {}", counted(catch.count(), "block")))
    } else if game.hotbar().held() == Item::Wand && !game.has_no_hands() {
        let settles = ToyView::can_settle;
        let settling =
            match game.contraption_of(game.toy_in_view().filter(settles)?.id()).filter(settles).count() {
                1 => "turns it into blocks".to_owned(),
                count => format!("turns all {count} parts into blocks"),
            };
        Some(format!(
            "It is loose   ·   {}",
            theme::in_a_row(&[(&labels.of(Control::Grab), "grabs it"), (&place, &settling)])
        ))
    } else if game.hotbar().held() == Item::Knife && !game.has_no_hands() {
        Some(match game.toy_in_view().filter(|toy| toy.model().is_some()) {
            Some(prop) if prop.lattice().is_some() => "There is nothing to cut here".to_owned(),
            Some(_) => format!("Too hard to cut: {} gives it some squish", labels.of(Control::Tune)),
            None => "The knife cuts soft props".to_owned(),
        })
    } else if game.hotbar().held() == Item::Hand && !game.has_no_hands() && game.toy_in_view().is_some() {
        Some(theme::in_a_row(&[(&place, "grabs"), (&remove, "deletes")]))
    } else if let Some(switch) = game.switch_in_view() {
        let (channel, way) = (switch.channel()?.name(), if switch.is_thrown() { "off" } else { "on" });
        let time = if switch.kind() == Block::BUTTON { " for a second" } else { "" };
        let is_adjustable = game.block_to_adjust().is_some_and(|pos| game.world().block(pos) == switch);
        let work = labels.switching(game.seat().is_some());
        let steps = [
            (&*work, &*format!("turns the {channel} channel {way}{time}")),
            (&labels.of(Control::Tune), "adjusts it"),
        ];
        Some(theme::in_a_row(&steps[..1 + usize::from(is_adjustable)]))
    } else if game.is_machine(target?.pos) {
        Some(format!("{place} to play"))
    } else if game.is_dispenser_blocked(target?.pos) {
        Some("Blocked: it needs more room underneath".to_owned())
    } else if target?.block.is_tap() && !game.world().is_flowing() {
        Some(format!("Idle until you turn on \"{FLOWING_SWITCH}\" in the pause menu"))
    } else {
        let duty = duty(game.world().block(game.block_to_adjust()?))?;
        Some(format!("{duty}   ·   {} adjusts it", labels.of(Control::Tune)))
    }
}

/// Says what a block is set to do. A lamp or a door that has no channel needs no word.
fn duty(block: Block) -> Option<String> {
    let channel = block.channel().map(Channel::name);
    let work = match block.kind() {
        Block::CONVEYOR => format!("Runs at {} m/s", block.number("speed")?.abs()),
        Block::FAN => format!("Blows at strength {}", block.choice("strength")?),
        Block::DISPENSER => format!("Drops one {} every {} s", block.choice("toy")?, block.choice("every")?),
        Block::SPOUT => "Pours a block of water a second".to_owned(),
        Block::DRAIN => "Takes a block of water a second".to_owned(),
        _ if block.is_switch() => return Some(format!("Turns {} on", channel?)),
        _ if block.shape().opens() => channel.map(|_| "Opens".to_owned())?,
        _ => channel.map(|_| "Shines".to_owned())?,
    };
    Some(channel.map_or(work.clone(), |channel| format!("{work} while {channel} is on")))
}

/// Paints lines of text in the top right corner. They have a dark backing, since white text is lost against the
/// clouds.
fn corner(painter: &egui::Painter, screen: egui::Rect, lines: impl Iterator<Item = (String, f32, Color32)>) {
    const MARGIN: egui::Vec2 = vec2(10.0, 6.0);
    let (backing, mut at) =
        (painter.add(egui::Shape::Noop), screen.right_top() + vec2(-GAP - MARGIN.x, GAP + MARGIN.y));
    let covered = lines.map(|(text, size, colour)| {
        let line = painter.text(at, Align2::RIGHT_TOP, text, egui::FontId::proportional(size), colour);
        at.y = line.bottom();
        line
    });
    if let Some(covered) = covered.reduce(egui::Rect::union) {
        painter.set(backing, egui::Shape::rect_filled(covered.expand2(MARGIN), 10, SHEER_PANEL));
    }
}

/// Gives the lines for the corner, each with its size and colour.
fn status(game: &Game, labels: &Labels, held: &HeldActions) -> impl Iterator<Item = (String, f32, Color32)> {
    let on_foot = !game.is_at_machine();
    let note = |text: String| (text, 18.0, ACCENT);
    let toggled = |action, name| {
        held.is_toggled(action).then(|| note(format!("{name}: {} ends it", labels.of(action))))
    };
    let (clock, ToyCounts { fruits, soft_bodies: softs, props }) = (game.toy_clock(), game.toy_counts());
    // A count matters only once its limit is in sight.
    let count = |name: &str, count: usize, limit: usize| {
        (10 * count >= limit && on_foot).then(|| {
            (format!("{name} {count} / {limit}"), 17.0, if count < limit { TEXT } else { theme::ERROR })
        })
    };
    let lines = [
        (game.score() > 0 && on_foot).then(|| (format!("Score {}", game.score()), 24.0, TEXT)),
        count("Fruits", fruits, FRUIT_LIMIT),
        count("Soft toys", softs, SOFT_LIMIT),
        count("Props", props, PROP_LIMIT),
        count("Joints", game.joints().len(), JOINT_LIMIT),
        clock.paused.then(|| {
            note(format!(
                "Toys paused: {} goes on, {} steps",
                labels.of(Control::Pause),
                labels.of(Control::Step)
            ))
        }),
        clock.paused.then(|| note(format!("{} opens or closes the timeline", labels.of(Control::Timeline)))),
        (clock.slowdown > 1).then(|| {
            note(format!("Toys {} times slower: {} ends it", clock.slowdown, labels.of(Control::Slow)))
        }),
        toggled(Action::Sprint, "Sprinting"),
        toggled(Action::Sneak, "Sneaking"),
    ];
    lines.into_iter().flatten()
}
