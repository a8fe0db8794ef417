//! Turns the time that frames take into ticks.

use std::time::Duration;

use bevy::prelude::*;

use super::driver::Driver;
use crate::client::common::Mode;
use crate::game::Pacer;

/// The weight of the latest tick in [`Clock::tick_time`].
const LATEST_WEIGHT: f32 = 0.05;

#[derive(Resource, Default)]
pub struct Clock {
    pub pacer: Pacer,
    /// A running average of the time that a tick takes.
    pub tick_time: Duration,
}

/// Plays the scripts, and then the ticks that are due. Both wait while the player rewinds.
pub fn advance(mut driver: Driver, mut clock: ResMut<Clock>, mode: Res<State<Mode>>, time: Res<Time<Real>>) {
    if driver.rewinder().is_active() {
        return driver.input().drop_presses();
    }
    driver.play_scripts();
    if driver.is_busy() {
        // Clicks and presses would otherwise pile up, and all act at the end.
        driver.input().drop_presses();
    }
    if mode.is_menu() || **mode == Mode::Timeline || driver.holds_time() {
        // No tick will carry the look for a while, and the hints and automatic saves go by the game's.
        driver.commit_look();
        return;
    }
    let Clock { pacer, tick_time } = &mut *clock;
    pacer.frame(time.delta(), || {
        if driver.holds_time() {
            return Duration::ZERO;
        }
        let spent = driver.tick();
        *tick_time = tick_time.mul_f32(1.0 - LATEST_WEIGHT) + spent.mul_f32(LATEST_WEIGHT);
        spent
    });
}
