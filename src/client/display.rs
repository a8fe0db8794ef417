//! The switches that change what the window shows, and nothing in the game.

use crate::script::{Display, Grade};

#[derive(Default)]
pub struct Switches {
    /// Whether soft bodies show their points, springs and contacts.
    pub xray: bool,
    /// Whether the crosshair, hotbar and score are hidden.
    pub bare: bool,
    /// Whether the panel of figures is drawn.
    pub figures: bool,
    /// Whether the camera follows from behind.
    pub third_person: bool,
    /// These two are in place of the settings, until those are changed.
    pub grade: Option<Grade>,
    pub view_distance: Option<f64>,
    pub wants_frames: bool,
    /// Whether `--size` keeps it in a window, in spite of the setting.
    pub windowed: bool,
}

impl Switches {
    pub fn set(&mut self, display: Display) {
        match display {
            Display::XRay(on) => self.xray = on,
            Display::Hud(on) => self.bare = !on,
            Display::ThirdPerson(on) => self.third_person = on,
            Display::ViewDistance(distance) => self.view_distance = Some(distance),
            Display::Quality(grade) => self.grade = Some(grade),
            Display::Frames => self.wants_frames = true,
        }
    }
}
