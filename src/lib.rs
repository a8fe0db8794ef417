//! A first-person voxel sandbox with merging fruits, jellies, plushes and props made of blocks.
//!
//! A [`Game`] needs no window. [`Game::step`] plays one tick, a [`Command`] does everything else, and a
//! [`Script`] is a list of commands in words.
//!
//! ```
//! use squishbox::glam::{DVec3, Vec3};
//! use squishbox::{Command, Game, Input, Scene, TICK_RATE, Tier, Toy};
//!
//! let mut game = Game::new(Scene::Flat, 0);
//! for height in [1.0, 2.0] {
//!     let cherry = Toy::Fruit(Tier::CHERRY);
//!     game.apply(Command::Spawn(cherry, DVec3::new(5.0, height, 5.0), Vec3::ZERO))?;
//! }
//! for _ in 0..TICK_RATE {
//!     game.step(&Input::default());
//! }
//! let names: Vec<&str> = game.toys().map(|toy| toy.toy().name()).collect();
//! assert_eq!(names, ["strawberry"]);
//! # Ok::<(), squishbox::CommandError>(())
//! ```
//!
//! Types implement `serde`'s traits for the world file. What they serialise to is not part of the stable interface.

// What only the window uses is judged in the build that has one.
#![cfg_attr(not(feature = "client"), allow(dead_code))]

// Each module uses only those before it in this list.
mod math;

mod task;

mod world;

mod meshing;

mod scenery;

mod physics;

mod player;

mod toys;

mod game;

mod storage;

mod script;

#[cfg(feature = "client")]
#[allow(clippy::disallowed_methods, reason = "pictures and sounds need not have the same bits everywhere")]
mod client;

#[doc(hidden)]
pub mod bench;

#[doc(hidden)]
pub mod cli;

pub use game::{
    Axis, Blast, Blueprint, BoxKind, BoxLayout, Command, CommandError, Controls, Crane, CranePhase, Day,
    Ending, Event, Facing, Form, FruitBox, Game, Grip, Hotbar, Item, Pacer, Race, Scene, Slot, Splash, Stand,
    ToyClock,
};
pub use glam;
pub use math::{Aabb, BlockBox, BlockPos, Look, TICK_RATE};
pub use physics::{JointId, JointKind, JointSetting, JointSettingError, JointSettings};
pub use player::{Action, Actions, Input, Movement, Player, Stick};
pub use script::{Script, ScriptError};
pub use toys::{
    Changes, Jelly, Joining, JointView, Merge, Plush, Prop, PropMeasures, Setting, SettingError,
    SkinMeasures, Tier, Toy, ToyCounts, ToyId, ToyLimit, ToyView,
};
pub use world::{
    Block, BlockShape, Channel, Channels, Figure, Light, Model, ModelLimit, Property, RayHit, Survey, WORLD,
    WaterSurvey, Wetness, World,
};
