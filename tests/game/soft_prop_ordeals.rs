//! Soft props of generated shapes, put through the worst that a player can do to them.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use squishbox::bench::SoftOrdeal;

use crate::rig::{ordeal_count, seeded};

/// Cases for each ordeal.
const CASES: u32 = 16;

/// Commands that copy a model of up to 12 blocks each way: a lump, a sheet, a rod, a hollow box, a ring, a table, or a
/// few boxes of any material and shape that grow out of each other.
fn models() -> impl Strategy<Value = String> {
    let block = prop::sample::select(vec![
        "planks",
        "stone",
        "gold",
        "wool",
        "ice",
        "planks shape=slab",
        "planks shape=fence",
        "brick shape=slope",
    ]);
    let limbs = prop::collection::vec((prop::array::uniform3(0..12), block), 4);
    (0..9, prop::array::uniform3(2..12), limbs).prop_map(|(pick, [x, y, z], limbs)| {
        let build = match pick {
            0 => format!("fill 0 0 0 {x} {y} {z} planks;"),
            1 => format!("fill 0 0 0 {x} 0 {z} planks;"),
            2 => format!("fill 0 0 0 0 {y} 0 planks;"),
            3 => format!("hollow 0 0 0 {x} {y} {z} stone;"),
            4 => format!("walls 0 0 0 {x} 0 {z} planks;"),
            5 => format!(
                "fill 0 0 0 {x} {y} {z} planks; fill 1 0 0 {} {1} {z} air; fill 0 0 1 {x} {1} {2} air;",
                x - 1,
                y - 1,
                z - 1
            ),
            _ => {
                let limb = |(nth, ([x, y, z], block)): (usize, &([i32; 3], &str))| match nth % 2 {
                    0 => format!("fill 5 5 5 {x} {y} 6 {block};"),
                    _ => format!("fill 5 5 5 6 {y} {z} {block};"),
                };
                limbs.iter().enumerate().map(limb).collect()
            }
        };
        format!("{build} copy 0 0 0 11 11 11; fill 0 0 0 11 11 11 air;")
    })
}

fn sweep(ordeal: SoftOrdeal) {
    let share = || prop_oneof![Just(0.0), Just(1.0), 0.0..1.0_f64];
    let cases = (models(), share(), share(), prop::array::uniform3(-1.0..1.0));
    let mut runner = TestRunner::new(seeded(0));
    let count = ordeal_count(CASES);
    let fault = |(model, squish, size, luck): (String, f64, f64, [f64; 3])| {
        let (squish, scale) = (squish.max(0.001), 0.03 + 0.67 * size);
        let fault = ordeal.undergo(&model.replace(';', "\n"), scale, squish, luck.into()).err()?;
        Some(format!("{model} scale={scale:.3} squish={squish:.3} {luck:.3?}: {fault}"))
    };
    let faults: Vec<String> =
        (0..count).filter_map(|_| fault(cases.new_tree(&mut runner).unwrap().current())).collect();
    assert!(faults.is_empty(), "{} failed:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn any_soft_prop_survives_a_wall_at_top_speed() {
    sweep(SoftOrdeal::Wall);
}

#[test]
fn any_soft_prop_survives_a_pane_at_top_speed() {
    sweep(SoftOrdeal::Pane);
}

#[test]
fn any_soft_prop_survives_a_blocks_corner_at_100_metres_a_second() {
    sweep(SoftOrdeal::Corner);
}

#[test]
fn any_soft_prop_survives_being_fired_into_a_gap() {
    sweep(SoftOrdeal::Gap);
}

#[test]
fn any_soft_prop_survives_being_crushed_under_gold() {
    sweep(SoftOrdeal::Crushing);
}

#[test]
fn any_soft_prop_survives_its_twin_at_top_speed() {
    sweep(SoftOrdeal::Twin);
}
