//! The game's behaviour, through the public API and the binary. None of it needs a window.

#![allow(clippy::disallowed_methods, reason = "expected values need not have the same bits everywhere")]

mod acting_blocks;
mod ball;
mod blueprints;
mod box_edits;
mod breaking;
mod building;
mod command_line;
mod contraption_blueprints;
mod contraptions;
mod crane;
mod crowds;
mod currents;
mod determinism;
mod digests;
mod driving;
mod flood_ordeals;
mod flowing;
mod footing;
mod foreign_blocks;
mod fruit_box;
mod fruits;
mod hands;
mod home;
mod joint_tools;
mod joints;
mod lakes;
mod land;
mod light;
mod limits;
#[cfg(target_os = "linux")]
mod long_commands;
mod manual;
#[cfg(unix)]
mod migration;
mod minecraft_files;
mod models;
mod pacing;
mod placing;
mod player;
mod player_and_toys;
mod playground;
mod props;
mod props_and_player;
mod props_and_toys;
mod replay;
mod rewind;
#[cfg(unix)]
mod rewind_and_saves;
mod rig;
#[cfg(unix)]
mod saved_progress;
#[cfg(unix)]
mod saving;
mod scripts;
mod shape_oracle;
mod shapes_and_player;
mod shapes_and_toys;
mod showers;
mod sky_course;
mod soft_bodies;
mod soft_contacts;
mod soft_ordeals;
mod soft_prop_ordeals;
mod soft_props;
mod soft_props_and_others;
mod switches;
mod tools;
mod tuning;
mod undo;
mod water;
mod world;
