//! Soft bodies of every setting, put through the worst that a player can do to them.

use std::collections::HashMap;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use squishbox::bench::MeasuredSkin;
use squishbox::glam::DVec3;
use squishbox::{Jelly, Plush, Setting};

use crate::rig::{Rig, ordeal_count, play, seeded};
use crate::shape_oracle::point_depth;

/// Cases for each ordeal.
const CASES: u32 = 24;
/// The room is this wide and high inside, m, and its walls are one block thick.
const ROOM: f64 = 20.0;
const WALLS: &str = "fill -1 0 -1 20 20 20 stone; fill 0 0 0 19 19 19 air; tp -9 0 -9; merging off;";

#[derive(Clone, Debug)]
struct Case {
    kind: &'static str,
    settings: String,
    radius: f64,
    /// Each from −1 to 1.
    luck: [f64; 4],
}

impl Case {
    fn spawn(&self, at: DVec3, velocity: DVec3) -> String {
        let Self { kind, settings, .. } = self;
        format!("{kind} {} {} {} {} {} {} {settings};", at.x, at.y, at.z, velocity.x, velocity.y, velocity.z)
    }
}

/// Each setting is at an end of its range two times in three.
fn cases() -> impl Strategy<Value = Case> {
    let share = prop_oneof![Just(0.0), Just(1.0), 0.0..1.0_f32];
    (0..3, prop::array::uniform5(share), prop::array::uniform4(-1.0..1.0)).prop_map(|(pick, shares, luck)| {
        let (kind, table) =
            if pick == 0 { ("plush", Plush::settings()) } else { ("jelly", Jelly::settings()) };
        let value = |(setting, share): (&Setting, f32)| {
            let value = setting.range.start() * (1.0 - share) + setting.range.end() * share;
            (setting.name, if setting.whole { value.round() } else { value })
        };
        let values: Vec<(&str, f32)> =
            table.iter().filter(|setting| setting.choices.is_empty()).zip(shares).map(value).collect();
        let settings = values.iter().map(|(name, value)| format!(" {name}={value}")).collect();
        Case { kind, settings, radius: values[0].1.into(), luck }
    })
}

/// Plays some seconds, in each tick of which every point must be in the room and out of the blocks.
fn endure(rig: &mut Rig, seconds: f64) -> Result<(), String> {
    let strays = rig.trace(seconds, |rig| {
        let is_lost = |point: &DVec3| {
            !(point.min_element() > 0.0 && point.max_element() < ROOM)
                || point_depth(rig.0.world(), *point) > 0.0
        };
        MeasuredSkin::all_of(&rig.0).remove(0).points.into_iter().find(is_lost)
    });
    strays.into_iter().flatten().next().map_or(Ok(()), |point| Err(format!("a point got to {point}")))
}

/// The volume, and how many edges are creased back on themselves.
fn measure(rig: &Rig) -> (f64, usize) {
    let MeasuredSkin { points, triangles } = MeasuredSkin::all_of(&rig.0).remove(0);
    let mut normals = HashMap::new();
    for &[a, b, c] in &triangles {
        let normal = (points[b] - points[a]).cross(points[c] - points[a]).normalize();
        normals.extend([((a, b), (normal, c)), ((b, c), (normal, a)), ((c, a), (normal, b))]);
    }
    let is_folded = |&(&(a, b), &(normal, _)): &(&(usize, usize), &(DVec3, usize))| {
        let (other, tip) = normals[&(b, a)];
        let is_valley = normal.dot(points[tip] - points[a]) > 0.0;
        normal.dot(other) < if is_valley { 0.3 } else { -0.9 }
    };
    (rig.toy(0).skin().unwrap().volume.into(), normals.iter().filter(is_folded).count() / 2)
}

/// Within some seconds on the floor, it must be as full as a twin that was only set down, with no fold.
fn recovers(rig: &mut Rig, case: &Case) -> Result<(), String> {
    let mut twin = play(&format!("{} wait 4", case.spawn(DVec3::new(9.0, case.radius, 9.0), DVec3::ZERO)));
    let least = -twin.peak(2.0, |twin| -measure(twin).0);
    let most = measure(&play(&case.spawn(DVec3::splat(9.0), DVec3::ZERO))).0;
    let mut last = (0.0, 0);
    for _ in 0..100 {
        endure(rig, 0.25)?;
        last = measure(rig);
        if (0.85 * least..1.1 * most).contains(&last.0)
            && last.1 == 0
            && rig.toy(0).radius() < 1.6 * case.radius as f32
        {
            return Ok(());
        }
    }
    Err(format!(
        "left with {:.2} of its volume, {} folds, radius {} at {}",
        last.0 / least,
        last.1,
        rig.toy(0).radius(),
        rig.toy(0).position()
    ))
}

/// `ordeal` leaves the body free in the room.
fn sweep(ordeal: impl Fn(&Case) -> Result<Rig, String>) {
    let mut runner = TestRunner::new(seeded(0));
    let cases = (0..ordeal_count(CASES)).map(|_| cases().new_tree(&mut runner).unwrap().current());
    let fault = |case: Case| {
        let fault = ordeal(&case).and_then(|mut rig| recovers(&mut rig, &case)).err()?;
        Some(format!("{}{} {:.3?}: {fault}", case.kind, case.settings, case.luck))
    };
    let faults: Vec<String> = cases.filter_map(fault).collect();
    assert!(faults.is_empty(), "{} failed:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn any_soft_body_survives_a_wall_at_top_speed() {
    sweep(|case| {
        let [x, y, z, _] = case.luck;
        let mut rig = play(&format!(
            "{WALLS} {}",
            case.spawn(DVec3::splat(10.0), DVec3::new(x, y, z).normalize() * 199.9)
        ));
        endure(&mut rig, 3.0).map(|()| rig)
    });
}

#[test]
fn any_soft_body_survives_a_blocks_corner_at_100_metres_a_second() {
    sweep(|case| {
        let [x, y, z, off] = case.luck;
        let way = (DVec3::ONE + DVec3::new(x, y, z) * 0.9).normalize();
        let start = DVec3::new(10.0, 7.0, 10.0)
            + way * (case.radius + 2.0 + off)
            + DVec3::X * off * 0.3 * case.radius;
        let mut rig = play(&format!("{WALLS} set 9 6 9 stone; {}", case.spawn(start, way * -100.0)));
        endure(&mut rig, 2.0)?;
        recovers(&mut rig, case)?;
        let swallowed = MeasuredSkin::all_of(&rig.0)[0].holds(DVec3::new(9.5, 6.5, 9.5));
        if swallowed { Err("the block is inside it".to_owned()) } else { Ok(rig) }
    });
}

/// Throws a body at some blocks round the point (9.5, `top`, 9.5), from above or from the side. None of their middles
/// may end up inside it.
fn throw_at(blocks: &str, top: f64, inner_points: &[DVec3], case: &Case) -> Result<Rig, String> {
    let [x, z, speed, side] = case.luck;
    let way =
        if side > -0.3 { DVec3::new(0.1 * z, -1.0, 0.1 * x) } else { DVec3::new(x, -0.2, z) }.normalize();
    let target = DVec3::new(9.5 + 0.3 * x * case.radius, top - 0.2, 9.5 + 0.3 * z * case.radius);
    let start = target - way * (case.radius + 2.5);
    let mut rig = play(&format!("{WALLS} {blocks}; {}", case.spawn(start, way * 100.0 * speed * speed)));
    endure(&mut rig, 4.0)?;
    let skin = MeasuredSkin::all_of(&rig.0).remove(0);
    if let Some(point) = inner_points.iter().find(|&&point| skin.holds(point)) {
        return Err(format!("{point} is inside it, at {}", rig.toy(0).position()));
    }
    rig.run("fill 0 0 0 19 19 19 air");
    Ok(rig)
}

#[test]
fn no_soft_body_stays_impaled_on_a_post() {
    let axis: Vec<DVec3> = (1..15).map(|step| DVec3::new(9.5, 0.2 * f64::from(step), 9.5)).collect();
    sweep(|case| {
        let post = if case.luck[1] < 0.5 { "planks shape=fence" } else { "glass shape=pane" };
        throw_at(&format!("fill 9 0 9 9 2 9 {post}"), 3.0, &axis, case)
    });
}

#[test]
fn no_soft_body_stays_wrapped_round_a_pane() {
    let sheet = (0..60)
        .map(|step| DVec3::new(7.25 + 0.5 * f64::from(step % 10), 0.2 + 0.5 * f64::from(step / 10), 9.5));
    let sheet: Vec<DVec3> = sheet.collect();
    sweep(|case| throw_at("fill 0 0 9 19 2 9 glass shape=pane", 3.0, &sheet, case));
}

#[test]
fn any_soft_body_survives_a_squeeze_through_a_gap() {
    sweep(|case| {
        let [x, z, speed, _] = case.luck;
        // A hole in a shelf, about half as wide as the body.
        let width = case.radius.ceil();
        let (middle, far) = (9.0 + width / 2.0, 8.0 + width);
        let start = DVec3::new(middle + 0.3 * x, 10.0 + case.radius + 0.5, middle + 0.3 * z);
        let shelf = format!("fill 0 9 0 19 9 19 stone; fill 9 9 9 {far} 9 {far} air;");
        let mut rig =
            play(&format!("{WALLS} {shelf} {}", case.spawn(start, DVec3::NEG_Y * (55.0 + 45.0 * speed))));
        endure(&mut rig, 2.0)?;
        rig.run("fill 0 9 0 19 9 19 air");
        Ok(rig)
    });
}

#[test]
fn any_soft_body_survives_being_crushed_under_watermelons() {
    sweep(|case| {
        let [x, z, speed, _] = case.luck;
        let width = (2.0 * case.radius).ceil().max(3.0);
        let (middle, far) = (7.0 + width / 2.0, 6.0 + width);
        let shaft = format!("fill 6 0 6 {0} 19 {0} stone; fill 7 0 7 {far} 19 {far} air;", far + 1.0);
        let melon = |layer: i32| {
            format!(
                "fruit 11 {} {} {} 0 {} 0;",
                middle + 0.2 * x,
                8.0 + 2.5 * f64::from(layer),
                middle + 0.2 * z,
                -25.0 - 25.0 * speed
            )
        };
        let melons: String = (0..5).map(melon).collect();
        let mut rig = play(&format!(
            "{WALLS} {shaft} {} {melons}",
            case.spawn(DVec3::new(middle, case.radius, middle), DVec3::ZERO)
        ));
        endure(&mut rig, 3.0)?;
        // Each watermelon is merged away with a twin.
        rig.run("merging on; fill 0 0 0 19 19 19 air");
        while let Some([x, y, z]) = rig.toys().get(1).map(|melon| melon.position().to_array()) {
            rig.run(&format!("fruit 11 {x} {y} {z}; wait 0.02"));
        }
        Ok(rig)
    });
}
