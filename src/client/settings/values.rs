//! The settings, and the one table that describes them to both the file and the menu.

use std::ops::RangeInclusive;

use bevy::prelude::Resource;

use super::bindings::Bindings;
use crate::player::Movement;
use crate::scenery::VIEW_DISTANCES;
use crate::script::QualityLevel;

#[derive(Resource, Clone, Debug, PartialEq)]
pub struct Settings {
    /// This and the next three are percentages.
    pub sensitivity: u32,
    pub stick_sensitivity: u32,
    pub interface_scale: u32,
    pub volume: u32,
    pub invert_y: bool,
    /// Whether the view follows the pointer's position on the screen, and not the mouse's raw motion.
    pub pointer_look: bool,
    pub sprint: HoldMode,
    pub sneak: HoldMode,
    /// The movement table of each world that the player enters. With none, each world keeps its own.
    pub movement: Option<Movement>,
    /// The vertical field of view, in degrees.
    pub field_of_view: u32,
    /// When this or the quality is none, it is chosen to suit the graphics adapter.
    pub view_distance: Option<u32>,
    pub quality: Option<QualityLevel>,
    /// The percentage of the window's width and height that the world is drawn with. With none, it follows the frame rate.
    pub render_scale: Option<u32>,
    pub full_screen: bool,
    pub vsync: bool,
    pub frame_cap: Option<u32>,
    pub motion_effects: bool,
    pub home_marker: bool,
    pub things_to_try: bool,
    pub bindings: Bindings,
}

/// Whether an action lasts while its key is held, or from one press to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HoldMode {
    Hold,
    Toggle,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            sensitivity: 100,
            stick_sensitivity: 100,
            interface_scale: 100,
            volume: 70,
            invert_y: false,
            pointer_look: false,
            sprint: HoldMode::Hold,
            sneak: HoldMode::Hold,
            movement: None,
            field_of_view: 70,
            view_distance: None,
            quality: None,
            render_scale: None,
            full_screen: false,
            vsync: true,
            frame_cap: None,
            motion_effects: true,
            home_marker: true,
            things_to_try: true,
            bindings: Bindings::default(),
        }
    }
}

/// One setting's description, with access to its value.
pub struct Field<'s> {
    /// The setting's name in the file.
    pub name: &'static str,
    pub title: &'static str,
    pub meaning: &'static str,
    pub value: FieldValue<'s>,
}

pub enum FieldValue<'s> {
    Switch(&'s mut bool),
    Number(&'s mut u32, NumberRange),
    /// A number, or else none, which is written as the given word.
    NumberOr(&'s mut Option<u32>, NumberRange, &'static str),
    Choice(&'s mut dyn Choice),
}

pub struct NumberRange {
    pub range: RangeInclusive<u32>,
    /// The unit as it is written after a number, with any space before it.
    pub unit: &'static str,
}

/// A value that is one of a few named ones.
pub trait Choice {
    fn names(&self) -> Vec<&'static str>;
    fn name(&self) -> &'static str;
    /// Sets the value by its name. An unknown name changes nothing.
    fn choose(&mut self, name: &str);
}

trait Named: Copy + PartialEq + 'static {
    const ALL: &[(Self, &str)];
}

impl<T: Named> Choice for T {
    fn names(&self) -> Vec<&'static str> {
        T::ALL.iter().map(|&(_, name)| name).collect()
    }

    fn name(&self) -> &'static str {
        T::ALL.iter().find(|(value, _)| value == self).map_or("", |&(_, name)| name)
    }

    fn choose(&mut self, name: &str) {
        *self = T::ALL.iter().find(|&&(_, other)| other == name).map_or(*self, |&(value, _)| value);
    }
}

impl Named for HoldMode {
    const ALL: &[(Self, &str)] = &[(Self::Hold, "hold"), (Self::Toggle, "toggle")];
}

impl Named for Option<QualityLevel> {
    const ALL: &[(Self, &str)] =
        &[(None, "auto"), (Some(QualityLevel::Low), "low"), (Some(QualityLevel::High), "high")];
}

impl Named for Option<Movement> {
    const ALL: &[(Self, &str)] =
        &[(None, "auto"), (Some(Movement::Standard), "standard"), (Some(Movement::Classic), "classic")];
}

/// A page of the settings menu.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum SettingsPage {
    #[default]
    Playing,
    Picture,
    /// This page has the bindings, and no fields.
    Controls,
}

impl Settings {
    #[rustfmt::skip]
    fn pages(&mut self) -> [Vec<Field<'_>>; 2] {
        use FieldValue::*;
        let field = |name, title, value, meaning| Field { name, title, meaning, value };
        let scale = |range, unit| NumberRange { range, unit };
        let distances = *VIEW_DISTANCES.start() as u32..=*VIEW_DISTANCES.end() as u32;
        [
            vec![
                field("sensitivity", "Mouse sensitivity", Number(&mut self.sensitivity, scale(10..=500, "%")),
                    "How fast the mouse turns the view"),
                field("stick_sensitivity", "Stick sensitivity", Number(&mut self.stick_sensitivity, scale(10..=300, "%")),
                    "How fast a gamepad turns the view"),
                field("invert_y", "Invert Y", Switch(&mut self.invert_y),
                    "Pushing forward looks down"),
                field("sprint_mode", "Sprint", Choice(&mut self.sprint),
                    "Hold the key, or press it once to start and again to stop"),
                field("sneak_mode", "Sneak", Choice(&mut self.sneak),
                    "Hold the key, or press it once to start and again to stop"),
                field("movement", "Movement", Choice(&mut self.movement),
                    "Classic is fast and floaty, with no steering in the air; auto leaves each world as it is"),
                field("motion_effects", "Motion effects", Switch(&mut self.motion_effects),
                    "The view widens at a sprint, and the camera glides from place to place"),
                field("pointer_look", "Look by the pointer", Switch(&mut self.pointer_look),
                    "For virtual machines, remote desktops and tablets, where the view would spin"),
                field("home_marker", "Home marker", Switch(&mut self.home_marker),
                    "A marker points to home while you are away from it"),
                field("things_to_try", "Things to try", Switch(&mut self.things_to_try),
                    "A list in the corner leads you through the game, and leaves when you have tried it all"),
            ],
            vec![
                field("volume", "Volume", Number(&mut self.volume, scale(0..=100, "%")),
                    "Of all sounds"),
                field("field_of_view", "Field of view", Number(&mut self.field_of_view, scale(30..=110, "°")),
                    "From the bottom of the picture to the top"),
                field("view_distance", "View distance", NumberOr(&mut self.view_distance, scale(distances, " m"), "auto"),
                    "How far the land is drawn; auto suits the graphics card"),
                field("quality", "Quality", Choice(&mut self.quality),
                    "High has shadows, reflections and a far horizon; auto suits the graphics card"),
                field("render_scale", "Render scale", NumberOr(&mut self.render_scale, scale(25..=100, "%"), "auto"),
                    "The world is drawn with fewer pixels; auto lowers it only while frames are slow"),
                field("full_screen", "Full screen", Switch(&mut self.full_screen),
                    "The window covers its monitor"),
                field("vsync", "Vsync", Switch(&mut self.vsync),
                    "Each frame waits for the monitor, so that none tears"),
                field("frame_cap", "Frame cap", NumberOr(&mut self.frame_cap, scale(10..=360, " a second"), "none"),
                    "Fewer frames spare the battery"),
                field("interface_scale", "Interface scale", Number(&mut self.interface_scale, scale(50..=200, "%")),
                    "Panels and text grow only as far as the window has room for them"),
            ],
        ]
    }

    pub fn page(&mut self, page: SettingsPage) -> Vec<Field<'_>> {
        self.pages().into_iter().nth(page as usize).unwrap_or_default()
    }

    /// Gives a page its usual values. The things to try stay as they are, since bringing them back starts them afresh.
    pub fn reset(&mut self, page: SettingsPage) {
        let mut usual = Self { things_to_try: self.things_to_try, ..Self::default() };
        for (field, usual) in self.page(page).into_iter().zip(usual.page(page)) {
            match (field.value, usual.value) {
                (FieldValue::Switch(value), FieldValue::Switch(usual)) => *value = *usual,
                (FieldValue::Number(value, _), FieldValue::Number(usual, _)) => *value = *usual,
                (FieldValue::NumberOr(value, ..), FieldValue::NumberOr(usual, ..)) => *value = *usual,
                (FieldValue::Choice(value), FieldValue::Choice(usual)) => value.choose(usual.name()),
                _ => {}
            }
        }
        if page == SettingsPage::Controls {
            self.bindings = usual.bindings;
        }
    }

    pub fn fields(&mut self) -> impl Iterator<Item = Field<'_>> {
        self.pages().into_iter().flatten()
    }
}
