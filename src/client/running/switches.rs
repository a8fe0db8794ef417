//! The switches that change what the window shows, and nothing in the game.

use bevy::prelude::*;

use crate::script::{QualityLevel, WindowOption};

/// A line of a script that is meant for the window, such as `xray on` or `frames`.
#[derive(Message)]
pub struct DisplayRequest(pub WindowOption);

#[derive(Resource, Default)]
pub struct Switches {
    /// Whether soft bodies show their points, springs and contacts.
    pub xray: bool,
    /// Whether the crosshair, hotbar and score are hidden.
    pub bare: bool,
    /// Whether the panel of figures is drawn.
    pub figures: bool,
    /// Whether the camera follows from behind.
    pub third_person: bool,
    /// Whether the camera is at the eyes of a player in a seat. It follows from behind otherwise.
    pub drivers_view: bool,
    /// The quality that a command chose. It overrides the setting until the setting is changed.
    pub quality: Option<QualityLevel>,
    /// The view distance that a command chose, m. It overrides the setting in the same way.
    pub view_distance: Option<f64>,
    /// Whether `--size` keeps the game in a window although the settings ask for full screen.
    pub windowed: bool,
}

pub fn obey_scripts(mut requests: MessageReader<DisplayRequest>, mut switches: ResMut<Switches>) {
    for request in requests.read() {
        match request.0 {
            WindowOption::XRay(on) => switches.xray = on,
            WindowOption::Hud(on) => switches.bare = !on,
            WindowOption::ThirdPerson(on) => (switches.third_person, switches.drivers_view) = (on, !on),
            WindowOption::ViewDistance(distance) => switches.view_distance = Some(distance),
            WindowOption::Quality(level) => switches.quality = Some(level),
            // The frame timer reads this request itself.
            WindowOption::Frames => {}
        }
    }
}
