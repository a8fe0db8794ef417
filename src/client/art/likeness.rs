//! A blueprint as blocks alone, with its toys and its joints roughly traced in them. It is what its picture and the preview of
//! its paste show.

use glam::DVec3;

use crate::game::Blueprint;
use crate::math::{Aabb, BlockBox, BlockPos};
use crate::physics::JointKind;
use crate::toys::{BALLOON_RADIUS, KitToy, Toy, WHEEL_WIDTH};
use crate::world::{Block, Hull, Model};

/// With more cells than this, the toys are left out.
const MOST_CELLS: usize = 1 << 21;

/// The cells that have been traced so far, of which there are `detail` to a metre.
struct Tracing {
    detail: f64,
    cells: Vec<(BlockPos, Block)>,
}

/// The likeness that has a number of cells to a metre. Its origin is the lowest corner of the blueprint's box.
pub fn likeness(Blueprint { model, kit }: &Blueprint, detail: i32) -> Option<Model> {
    let blocks = kit.toys.iter().filter_map(|toy| toy.mould.model()).map(|it| it.count()).sum::<usize>();
    if kit.is_empty() || blocks + model.count() as usize > MOST_CELLS / detail.pow(3) as usize {
        return None;
    }
    let mut tracing = Tracing { detail: detail.into(), cells: Vec::new() };
    tracing.add_blocks(model, 1.0, |at| at - model.extent().bounds().min);
    kit.toys.iter().for_each(|toy| tracing.add_toy(toy));
    for joint in kit.joints.iter().take_while(|_| detail > 1) {
        let ([a, b], radius) = (kit.poses_of(joint), f64::from(joint.settings.radius()));
        let (up, dark) = (a.up().as_dvec3(), Block::paint([0x33; 3]));
        match joint.settings.kind() {
            JointKind::Rope | JointKind::Spring => tracing.add_line([a.place, b.place]),
            JointKind::Wheel => {
                let hub = a.place - up * (0.6 * radius);
                let is_in_tyre = |at: DVec3| {
                    (at - hub).dot(a.axis().as_dvec3()).abs() < f64::from(WHEEL_WIDTH) / 2.0 * radius
                };
                tracing.add_ball(hub, radius, dark, is_in_tyre);
            }
            JointKind::Balloon => {
                tracing.add_line([a.place, a.place + DVec3::Y * 2.0]);
                tracing.add_ball(
                    a.place + DVec3::Y * 2.0,
                    BALLOON_RADIUS,
                    Block::paint([0xee, 0x44, 0x55]),
                    |_| true,
                );
            }
            JointKind::Seat | JointKind::Thruster => {
                tracing.add_ball(a.place + up * 0.2, 0.45, dark, |_| true)
            }
            _ => {}
        }
    }
    Model::build(|builder| tracing.cells.iter().try_for_each(|&(pos, block)| builder.put(pos, block))).ok()
}

impl Tracing {
    fn add(&mut self, at: DVec3, block: Block) {
        if self.cells.len() < 2 * MOST_CELLS {
            self.cells.push((BlockPos::containing(at * self.detail), block));
        }
    }

    fn add_toy(&mut self, KitToy { mould, centre, turn, .. }: &KitToy) {
        let Some(model) = mould.model() else {
            let colour = if let Toy::Fruit(tier) = mould.toy { tier.colour() } else { [0x77, 0xdd, 0xbb] };
            return self.add_ball(*centre, mould.radius().into(), Block::paint(colour), |_| true);
        };
        let (scale, middle) = (f64::from(model.scale), model.shape.centre.as_dvec3());
        self.add_blocks(&model.blocks, scale, |at| centre + turn.as_dquat() * (at * scale - middle));
    }

    /// `place` says where a point is that is measured in the model's cells.
    fn add_blocks(&mut self, model: &Model, scale: f64, place: impl Fn(DVec3) -> DVec3) {
        let (world, steps) = (model.staged(), (self.detail * scale).ceil() as i32);
        let mut reader = world.reader();
        for (pos, block) in model.cells() {
            if steps == 1 {
                self.add(place(pos.bounds().centre()), block);
                continue;
            }
            let parts = reader.parts(pos, Hull::Drawn);
            for step in BlockBox::new(BlockPos::new(1, 1, 1), BlockPos::new(steps, steps, steps)).iter() {
                let at = pos.bounds().min + (step.0.as_dvec3() - 0.5) / f64::from(steps);
                if parts
                    .iter()
                    .any(|part| part.bounds_in(pos).overlaps(Aabb::around(at, 0.25 / f64::from(steps))))
                {
                    self.add(place(at), Block::paint(block.colour()));
                }
            }
        }
    }

    fn add_ball(&mut self, centre: DVec3, radius: f64, block: Block, is_kept: impl Fn(DVec3) -> bool) {
        self.add(centre, block);
        for cell in Aabb::around(centre * self.detail, radius * self.detail).blocks().iter() {
            let at = cell.bounds().centre() / self.detail;
            if at.distance(centre) < radius && is_kept(at) {
                self.add(at, block);
            }
        }
    }

    fn add_line(&mut self, [from, to]: [DVec3; 2]) {
        let steps = (from.distance(to).min(256.0) * self.detail).ceil().max(1.0);
        (0..=steps as u32).for_each(|step| {
            self.add(from.lerp(to, f64::from(step) / steps), Block::paint([0xdd, 0xbb, 0x88]))
        });
    }
}
