//! Keeps track of the faces of the toys that are near enough to show one. It only reads the game, and none of it is
//! saved.

mod expression;
mod gaze;

use bevy::prelude::*;
use rustc_hash::FxHashMap;

use crate::client::art::toys::faces::Expression;
use crate::client::common::FrameSet;
use crate::client::running::{CurrentGame, GameEvent, Moment};
use crate::game::Event;
use crate::math::TICK;
use crate::physics::GRAVITY;
use crate::toys::{ToyId, ToyView};
use expression::{Mood, ToySigns};
use gaze::{Gaze, JellyPose};

pub fn plugin(app: &mut App) {
    app.init_resource::<Faces>().add_systems(Update, begin_frame.in_set(FrameSet::Follow));
}

/// A face as it is to be drawn.
#[derive(Clone, Copy)]
pub struct FacePose {
    pub expression: Expression,
    /// Its size, as a multiple of the usual one.
    pub size: f32,
}

impl FacePose {
    pub const CALM: Self = Self { expression: Expression::Calm, size: 1.0 };
}

/// Where a face is on its skin.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct FacePlace {
    /// How the face is turned from where it was made.
    pub turn: Quat,
    pub is_sliding: bool,
}

/// A face is remembered for as long as it is asked for in every frame.
#[derive(Resource, Default)]
pub struct Faces {
    moods: FxHashMap<ToyId, (Mood, u32)>,
    gazes: FxHashMap<ToyId, Gaze>,
    /// The number of this frame, which is noted beside each mood that is asked for, and how many have been.
    frame: u32,
    watched: usize,
    /// The toys' time at their last tick, and how much of it has passed since the last frame, s.
    time: f64,
    passed: f32,
    /// The same two for the moment that the picture shows, which lies between ticks.
    shown_time: f64,
    shown_passed: f32,
    in_hand: Option<ToyId>,
    ball: Option<ToyId>,
    /// The fruits that merges have made since the last frame.
    merged: Vec<ToyId>,
}

impl Faces {
    /// Brings a toy's face up to date. Call it once a frame for each toy.
    pub fn watch(&mut self, toy: ToyView) -> FacePose {
        let load = toy.shell().map(|shell| shell.loads.iter().sum::<f32>() / (shell.material.mass * GRAVITY));
        let signs = ToySigns {
            velocity: toy.velocity(),
            load: load.unwrap_or(0.0),
            is_asleep: toy.is_asleep(),
            is_held: self.in_hand == Some(toy.id()),
            is_steered: self.ball == Some(toy.id()),
        };
        let (mood, frame) = self.moods.entry(toy.id()).or_insert_with(|| {
            let mut mood = Mood::new(toy.id().number(), signs);
            if self.merged.contains(&toy.id()) {
                mood.cheer();
            }
            (mood, self.frame)
        });
        mood.update(signs, self.passed);
        (*frame, self.watched) = (self.frame, self.watched + 1);
        FacePose { expression: mood.expression(self.time), size: mood.size(self.time) }
    }

    /// The face of something that is not yet a toy, and so only blinks. `seed` gives it its own rhythm.
    pub fn idle(&self, seed: u64) -> FacePose {
        FacePose { expression: Mood::new(seed, ToySigns::default()).expression(self.time), size: 1.0 }
    }

    /// Slides the face of a jelly that has been watched in this frame towards the viewer.
    pub fn turn_to_viewer(&mut self, jelly: ToyView, expression: Expression, to_viewer: Vec3) -> FacePlace {
        let Some(shell) = jelly.shell() else { return FacePlace::default() };
        // A jelly in the hand looks at its holder however it swings.
        let may_roll = !jelly.is_asleep() && self.in_hand != Some(jelly.id());
        let pose = JellyPose {
            orientation: shell.orientation,
            spin: if may_roll { shell.spin().length() } else { 0.0 },
            to_viewer,
            is_dozing: expression == Expression::Dozing,
        };
        let first = || if jelly.is_asleep() { Gaze::settled(pose) } else { Gaze::default() };
        let gaze = self.gazes.entry(jelly.id()).or_insert_with(first);
        gaze.update(pose, self.shown_passed);
        FacePlace { turn: gaze.turn, is_sliding: gaze.is_sliding() }
    }

    fn forget_unwatched(&mut self) {
        if std::mem::take(&mut self.watched) < self.moods.len() {
            self.moods.retain(|_, (_, frame)| *frame == self.frame);
            self.gazes.retain(|id, _| self.moods.contains_key(id));
        }
        self.frame = self.frame.wrapping_add(1);
    }
}

fn begin_frame(
    (game, moment): (Res<CurrentGame>, Res<Moment>),
    mut events: MessageReader<GameEvent>,
    mut faces: ResMut<Faces>,
) {
    faces.forget_unwatched();
    faces.merged.clear();
    for event in events.read() {
        match &event.0 {
            Event::NewWorld => *faces = Faces::default(),
            // A mood follows from what has just happened to its toy, and none of that has happened now.
            Event::Rewound => faces.moods.clear(),
            Event::Merged(merge) => faces.merged.extend(merge.child),
            _ => {}
        }
    }
    let time = game.toy_clock().ticks as f64 * TICK;
    let shown_time = time + f64::from(moment.toy_share - 1.0) * TICK;
    faces.passed = (time - faces.time) as f32;
    faces.shown_passed = (shown_time - faces.shown_time).abs() as f32;
    (faces.time, faces.shown_time) = (time, shown_time);
    faces.in_hand = game.grip().map(|grip| grip.toy);
    faces.ball = game.ball().map(|ball| ball.id());
}
