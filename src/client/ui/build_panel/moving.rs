//! The rows for Move and Stack. The selection goes along with the blocks that are moved, and back with an undo.

use bevy_egui::egui;
use glam::IVec3;

use crate::client::common::ViewWay;
use crate::client::running::Driver;
use crate::game::{Axis, Command};
use crate::math::{BlockBox, BlockPos};
use crate::world::WORLD;

/// The selection follows the undo of this many moves.
const REMEMBERED: usize = 100;

type Corners = [BlockPos; 2];

pub struct MoveRows {
    way: ViewWay,
    distance: i32,
    copies: i32,
    trail: SelectionTrail,
}

impl Default for MoveRows {
    fn default() -> Self {
        Self { way: ViewWay::default(), distance: 1, copies: 1, trail: SelectionTrail::default() }
    }
}

impl MoveRows {
    pub fn show(&mut self, ui: &mut egui::Ui, corners: &mut Corners, driver: &mut Driver) {
        let blocks = driver.game().world().digest();
        self.trail.follow(blocks, corners);
        ui.horizontal(|ui| {
            for way in ViewWay::ALL {
                let button = egui::Button::new(way.title()).selected(way == self.way);
                if ui.add(button.min_size(egui::vec2(50.0, 0.0))).clicked() {
                    self.way = way;
                }
            }
        });
        let (region, step) = (BlockBox::new(corners[0], corners[1]), self.way.step(driver.look()));
        ui.horizontal(|ui| {
            let moves = ui.button("Move").clicked();
            ui.add(counter(&mut self.distance, "block", "blocks"));
            ui.add_space(16.0);
            let stacks = ui.button("Stack").clicked();
            ui.add(counter(&mut self.copies, "copy", "copies"));

            if moves && driver.attempt(Command::Move(region, step * self.distance)) {
                self.trail.shift(blocks, corners, step * self.distance);
            }
            if stacks {
                let axis = [Axis::X, Axis::Y, Axis::Z][step.abs().max_position()];
                driver.order(Command::Stack(region, axis, step.element_sum() * self.copies));
            }
        });
    }
}

/// A number of things to drag or type.
fn counter<'a>(count: &'a mut i32, one: &str, many: &str) -> egui::DragValue<'a> {
    let suffix = format!(" {}", if *count == 1 { one } else { many });
    egui::DragValue::new(count).range(1..=WORLD.size().max_element()).speed(0.1).suffix(suffix)
}

/// The last moves of the selection. An undo or a redo of one is recognised by the digest of the world's blocks, so it
/// does not matter whether a button, a key or a script asked for it.
#[derive(Default)]
struct SelectionTrail {
    moves: Vec<SelectionMove>,
    last_digest: u64,
}

struct SelectionMove {
    from: Corners,
    to: Corners,
    digest_before: u64,
    /// This is learnt when the move is undone, since a large move is not over at once.
    digest_after: Option<u64>,
}

impl SelectionTrail {
    fn shift(&mut self, digest_before: u64, corners: &mut Corners, by: IVec3) {
        let to = corners.map(|corner| corner.offset(by));
        self.moves.insert(0, SelectionMove { from: *corners, to, digest_before, digest_after: None });
        self.moves.truncate(REMEMBERED);
        *corners = to;
    }

    fn follow(&mut self, digest: u64, corners: &mut Corners) {
        let last = std::mem::replace(&mut self.last_digest, digest);
        if last == digest {
            return;
        }
        for step in &mut self.moves {
            if (step.digest_before, step.to) == (digest, *corners) {
                (*corners, step.digest_after) = (step.from, Some(last));
                return;
            } else if (step.digest_after, step.from) == (Some(digest), *corners) {
                *corners = step.to;
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_selection_goes_back_and_forth_with_the_undo_of_a_move_and_of_nothing_else() {
        let (mut trail, mut corners) = (SelectionTrail::default(), [BlockPos::new(0, 0, 0); 2]);
        for digest in [10, 11] {
            trail.follow(digest, &mut corners);
            trail.shift(digest, &mut corners, IVec3::Y);
            // The move is still under way.
            trail.follow(digest, &mut corners);
        }
        let (moved, filled) = (12, 13);
        let heights = [moved, filled, moved, 11, 10, 9, 10, 11, moved].map(|digest| {
            trail.follow(digest, &mut corners);
            corners[0].0.y
        });
        assert_eq!(heights, [2, 2, 2, 1, 0, 0, 0, 1, 2]);
    }
}
