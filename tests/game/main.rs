//! The game's behaviour, through the public API and the binary. None of it needs a window.

mod building;
mod command_line;
mod determinism;
mod fruit_box;
mod fruits;
mod manual;
mod pacing;
mod player;
mod player_and_toys;
mod rig;
mod scripts;
mod soft_bodies;
mod soft_contacts;
mod soft_ordeals;
mod tuning;
mod world;
