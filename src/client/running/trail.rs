//! The player's recent motion, which the game itself does not remember.

use std::collections::VecDeque;

use bevy::prelude::*;
use glam::DVec3;

use crate::game::{Event, REWIND_SECONDS};
use crate::math::{Look, ticks, wrapped_degrees};
use crate::player::{Movement, Player};

/// The camera keeps this share of its lag behind a step in each tick. Nine tenths are gone in a sixth of a second.
const LAG_KEPT: f64 = 0.8;

#[derive(Resource, Default)]
pub struct Trail {
    last: TickMotion,
    /// The motion of each tick that a rewind can reach, from the latest.
    past: VecDeque<TickMotion>,
    pub jump: JumpRecord,
}

/// What the camera needs to show the player at any time within one tick.
#[derive(Clone, Copy, Default)]
pub(super) struct TickMotion {
    /// How far the player moved. The camera interpolates along it.
    pub moved: DVec3,
    /// How far the camera was above the eye before the tick, and after it. It eases out the jolt of a step.
    step_lag: [f64; 2],
    is_on_ground: bool,
    look: Look,
}

impl TickMotion {
    /// How far the camera is above the eye, at a share of the way through the tick.
    pub fn step_lag(&self, share: f64) -> f64 {
        self.step_lag[0] + (self.step_lag[1] - self.step_lag[0]) * share
    }
}

/// The last jump, which the overlay plots.
#[derive(Default)]
pub struct JumpRecord {
    pub movement: Movement,
    /// The player's height above the take-off after each tick.
    pub heights: Vec<f64>,
    /// The height of the take-off. It is set only while the jump is being recorded.
    take_off: Option<f64>,
}

impl Trail {
    /// Records a tick that began with the player's feet at `before`.
    pub(super) fn note_tick(&mut self, before: DVec3, player: &Player, events: &[Event]) {
        if events.contains(&Event::Jumped) {
            self.jump =
                JumpRecord { movement: player.movement(), heights: vec![0.0], take_off: Some(before.y) };
        }
        if events.contains(&Event::Teleported) {
            self.interrupt();
        } else {
            self.last.moved = player.position() - before;
            self.jump.extend(player);
            self.note_step(player);
        }
        self.past.truncate(ticks(REWIND_SECONDS) as usize);
        self.past.push_front(TickMotion { look: player.look(), ..self.last });
    }

    /// The motion of the last tick, or of the one that was some ticks before it.
    pub(super) fn motion(&self, ticks_ago: u64) -> TickMotion {
        if ticks_ago == 0 {
            self.last
        } else {
            self.past.get(ticks_ago as usize).copied().unwrap_or_default()
        }
    }

    /// The look at a share of the way through an earlier tick, which ended with a given look.
    pub(super) fn past_look(&self, ticks_ago: u64, after: Look, share: f64) -> Look {
        let before = self.past.get(ticks_ago as usize + 1).map_or(after, |motion| motion.look);
        let turn = wrapped_degrees(before.yaw - after.yaw);
        Look { yaw: after.yaw + turn * (1.0 - share), pitch: before.pitch.lerp(after.pitch, share) }
    }

    /// Forgets the last ticks, because the game has gone back by as many.
    pub(super) fn go_back(&mut self, ticks: u64) {
        self.past.drain(..self.past.len().min(ticks as usize));
        self.last = self.past.front().copied().unwrap_or_default();
        self.jump.take_off = None;
    }

    /// A step is a change of height on the ground that is steeper than any slope.
    fn note_step(&mut self, player: &Player) {
        let last = &mut self.last;
        let is_walking = std::mem::replace(&mut last.is_on_ground, player.on_ground()) && player.on_ground();
        let DVec3 { x, y: rise, z } = last.moved;
        let is_step = is_walking && rise.abs() > 1.01 * (x.abs() + z.abs());
        let lag = last.step_lag[1];
        last.step_lag = [lag, (lag - if is_step { rise } else { 0.0 }) * LAG_KEPT];
    }

    /// Records that the player was put somewhere else, so that nothing is drawn or plotted between the two places.
    pub(super) fn interrupt(&mut self) {
        self.last = TickMotion::default();
        self.jump.take_off = None;
    }
}

impl JumpRecord {
    /// Adds the player's height. The record ends when they fly, land, or fall below the take-off.
    fn extend(&mut self, player: &Player) {
        self.take_off.take_if(|_| player.is_flying());
        let Some(take_off) = self.take_off else { return };
        let height = player.position().y - take_off;
        self.heights.push(height);
        if player.on_ground() || height < 0.0 {
            self.take_off = None;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Scene};
    use crate::player::Input;
    use crate::script::Script;

    #[test]
    fn the_camera_rises_gradually_up_a_step_and_does_not_lag_on_a_slope() {
        for (block, most_lag) in [("brick shape=stairs", 0.4..0.6), ("ramp", 0.0..1e-9)] {
            let (mut game, mut trail) = (Game::new(Scene::Flat, 0), Trail::default());
            let script = format!("fill 0 0 -2 0 0 -20 stone\nset 0 0 -2 {block} facing=south\nhold forward");
            Script::parse("test", &script).unwrap().run_quietly(&mut game).unwrap();
            let (mut camera, mut lag) = (0.0, 0.0_f64);
            for _ in 0..120 {
                let before = game.player().position();
                game.step(&Input::default());
                trail.note_tick(before, game.player(), &[]);
                let now = game.player().position().y + trail.last.step_lag(1.0);
                assert!((0.0..0.13).contains(&(now - camera)), "{block}: from {camera} to {now}");
                (camera, lag) = (now, lag.max(-trail.last.step_lag(1.0)));
            }
            assert!(most_lag.contains(&lag) && (camera - 1.0).abs() < 1e-6, "{block}: {lag} {camera}");
        }
    }
}
