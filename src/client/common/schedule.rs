//! The order of the work in a frame.

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy_egui::EguiPostUpdateSet;

/// The parts of a frame, in order. The panels run in egui's own schedule, between `Draw` and `Requests`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrameSet {
    /// Keys, buttons and sticks act. This is in `PreUpdate`, so a change of mode applies to the rest of the frame.
    Input,
    /// Scripts play, and so do the ticks that are due. This and the next four are in `Update`.
    Tick,
    /// The camera and the effects catch up with the game.
    Follow,
    /// The chunks round the camera are lit and meshed.
    Scenery,
    /// The colours of the daylight are worked out.
    Light,
    /// The frame's draw calls are listed, and its sounds are started.
    Draw,
    /// What the panels have asked for is carried out. This is in `PostUpdate`.
    Requests,
    /// The world is saved, and the program exits if it has been asked to. This is in `Last`.
    Save,
}

/// The schedule that ends a frame by drawing its list into the window.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Present;

pub fn plugin(app: &mut App) {
    use FrameSet::*;
    app.configure_sets(Update, (Tick, Follow, Scenery, Light, Draw).chain())
        .configure_sets(PostUpdate, Requests.after(EguiPostUpdateSet::EndPass));
    // Bevy changes states only after `PreUpdate`. Changing them after the panels too means that a panel which closes
    // itself has closed before the next frame's input can open it again.
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    order.insert_after(PostUpdate, StateTransition);
    order.insert_after(Last, Present);
}
