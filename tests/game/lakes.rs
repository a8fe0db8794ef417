//! The land's lakes are reservoirs. They keep their level, and feed what is dug beside them up to their reach.

use proptest::prelude::*;
use squishbox::{Block, BlockPos};

use crate::rig::{Rig, assert_near, ordeal_count, play, seeded};

/// The top of every lake, and how far its water goes.
const SURFACE: i32 = -5;
const REACH: i32 = 48;

/// The hills, with a block of stone built out of a lake towards the east. Its west face has the lake against it.
struct Quay {
    rig: Rig,
    x: i32,
    z: i32,
}

impl Quay {
    fn new() -> Self {
        let mut rig = play("scene hills; fly on");
        let is_deep = |&(x, z): &(i32, i32)| {
            (-2..2).all(|east| rig.0.world().block(BlockPos::new(x + east, SURFACE - 3, z)) == Block::WATER)
        };
        let mut places = (0..40).flat_map(|x| (0..40).map(move |z| (8 * x - 160, 8 * z - 160)));
        let (x, z) = places.find(is_deep).expect("there is a lake near the origin");
        rig.run(&format!("fill {x} -40 {} {} 0 {} stone; flowing on", z - 12, x + 120, z + 12));
        Self { rig, x, z }
    }

    /// A box of the quay, by the distances of its ends from the lake, and its heights and half width.
    fn part(&self, [near, far]: [i32; 2], [bottom, top]: [i32; 2], half: i32) -> String {
        format!("{} {bottom} {} {} {top} {}", self.x + near, self.z - half, self.x + far, self.z + half)
    }

    fn whole(&self) -> String {
        self.part([-9, 120], [-40, 9], 12)
    }

    fn fill(&mut self, along: [i32; 2], heights: [i32; 2], half: i32, block: &str) {
        self.rig.run(&format!("fill {} {block}", self.part(along, heights, half)));
    }

    fn depth(&mut self, along: i32) -> f64 {
        self.rig.depth(self.x + along, self.z)
    }

    fn settle_within(&mut self, seconds: u32) {
        self.rig.settle_within(seconds, &self.whole());
    }
}

#[test]
fn a_lake_fills_a_trench_to_its_own_level_as_far_as_its_reach() {
    let mut quay = Quay::new();
    let lake = quay.depth(-1);
    quay.fill([0, 100], [SURFACE - 2, 0], 1, "air");
    quay.settle_within(40);
    [0, 20, REACH - 1].into_iter().for_each(|along| assert_near(quay.depth(along), 2.0, 0.01));
    assert_eq!([quay.depth(-1), quay.depth(REACH)], [lake, 0.0]);
}

#[test]
fn a_lake_floods_a_cave_only_within_its_reach() {
    let mut quay = Quay::new();
    quay.fill([4, 110], [-14, -12], 1, "air");
    quay.fill([4, 4], [-12, SURFACE - 2], 0, "air");
    quay.fill([0, 4], [SURFACE - 2; 2], 0, "air");
    quay.settle_within(150);
    assert_near(quay.depth(30), 3.0, 0.01);
    assert_eq!(quay.rig.volume(&quay.part([REACH, 120], [-40, 0], 12)), 0.0);
}

#[test]
fn a_lake_rises_in_a_well_through_a_tunnel() {
    let mut quay = Quay::new();
    quay.fill([10, 10], [SURFACE - 3, 0], 0, "air");
    quay.fill([0, 10], [SURFACE - 3; 2], 0, "air");
    quay.settle_within(20);
    assert_near(quay.depth(10), 3.0, 0.01);
}

#[test]
fn a_lake_closes_over_a_hole_and_swallows_what_is_poured_in() {
    let mut quay = Quay::new();
    let before = quay.rig.volume(&quay.whole());
    quay.fill([-2, -1], [SURFACE - 3, SURFACE - 1], 0, "air");
    quay.fill([-2, -2], [2, 6], 0, "water");
    quay.settle_within(20);
    assert_near(quay.rig.volume(&quay.whole()), before, 0.01);
}

#[test]
fn a_lake_stays_out_of_what_was_dug_before_water_flowed() {
    let mut quay = Quay::new();
    quay.rig.run("flowing off");
    quay.fill([0, 20], [SURFACE - 2, 0], 1, "air");
    quay.rig.run("flowing on; wait 2");
    assert_eq!(quay.depth(0), 0.0);
}

#[test]
fn a_long_hole_in_the_middle_of_a_lake_fills_and_lies_still() {
    let hole = "-100 -8 5 -90 -5 6";
    let mut rig = play(&format!("scene hills; fly on; flowing on; fill {hole} air"));
    rig.settle_within(10, hole);
    assert_near(rig.volume(hole), 66.0, 0.02);
}

#[test]
fn a_tunnel_whose_roof_is_at_the_level_of_the_lake_fills_and_lies_still() {
    let mut quay = Quay::new();
    quay.fill([-1, 4], [SURFACE - 2, SURFACE - 1], 0, "air");
    quay.settle_within(20);
    assert_near(quay.depth(4), 2.0, 0.01);
}

proptest! {
    #![proptest_config(seeded(ordeal_count(12)))]

    #[test]
    fn any_edits_of_a_lake_and_its_bank_come_to_rest(
        edits in prop::collection::vec(([-9..9, -12..-3], [0..9, 0..5, 0..5], 0..4_usize), 1..8),
    ) {
        let mut quay = Quay::new();
        for ([along, bottom], [length, height, half], block) in edits {
            quay.fill([along, along + length], [bottom, bottom + height], half, ["air", "air", "stone", "water"][block]);
            quay.rig.run("wait 0.4");
        }
        // A pocket over the lake may take a minute to empty through a narrow channel.
        quay.settle_within(120);
    }
}
