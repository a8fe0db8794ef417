//! The game's behaviour, through the public API and the binary. None of it needs a window.

mod acting_blocks;
mod ball;
mod building;
mod command_line;
mod crane;
mod determinism;
mod fruit_box;
mod fruits;
mod hands;
mod land;
mod light;
mod limits;
mod manual;
mod models;
mod pacing;
mod player;
mod player_and_toys;
mod rig;
#[cfg(unix)]
mod saving;
mod scripts;
mod soft_bodies;
mod soft_contacts;
mod soft_ordeals;
mod tools;
mod tuning;
mod water;
mod world;
