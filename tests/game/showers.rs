//! A shower drops what there is room for.

use proptest::prelude::*;
use squishbox::glam::DVec3;
use squishbox::{Aabb, Command, Event, Jelly, Tier, Toy, ToyView};

use crate::rig::{Rig, play, seeded};

fn jelly(preset: &str) -> Toy {
    let toy = Toy::Jelly(Jelly::default());
    toy.with(&toy.presets().into_iter().find(|(name, _)| *name == preset).unwrap().1).unwrap()
}

fn bounds(toy: &ToyView) -> Aabb {
    let radius = f64::from(toy.radius());
    toy.skin().map_or(Aabb { min: toy.position() - radius, max: toy.position() + radius }, |skin| skin.bounds)
}

impl Rig {
    /// Gives how many toys a shower drops, having checked that it says so if they are not all.
    #[track_caller]
    fn shower(&mut self, toy: Option<Toy>) -> usize {
        let before = self.0.toys().count();
        let events = self.0.apply(Command::Shower(toy)).unwrap().to_vec();
        let dropped = self.0.toys().count() - before;
        let told: Vec<Event> =
            events.into_iter().filter(|event| !matches!(event, Event::Spawned(_))).collect();
        assert_eq!(told, Vec::from_iter((dropped < 100).then_some(Event::ShowerCutShort(dropped))));
        dropped
    }

    /// A squeezed body's centre is a little off that of the sphere that was found for it, hence the allowance.
    #[track_caller]
    fn assert_toys_are_apart(&self) {
        let toys = self.toys();
        for (index, a) in toys.iter().enumerate() {
            for b in &toys[..index] {
                let radii = f64::from(a.toy().radius() + b.toy().radius());
                let allowance = if a.spin().and(b.spin()).is_some() { 1.0 } else { 0.95 };
                assert!(
                    a.position().distance(b.position()) >= allowance * radii,
                    "{:?} {:?}",
                    a.id(),
                    b.id()
                );
            }
        }
    }

    #[track_caller]
    fn assert_toys_are_within(&self, min: [i32; 3], max: [i32; 3]) {
        let [min, max] = [min, max].map(|corner| DVec3::from(corner.map(f64::from)));
        for toy in self.0.toys() {
            let bounds = bounds(&toy);
            assert!(bounds.min.cmpge(min - 0.02).all() && bounds.max.cmple(max + 0.02).all(), "{bounds:?}");
        }
    }
}

#[test]
fn a_small_room_takes_one_trampoline_and_a_second_shower_adds_none() {
    let mut rig = play("hollow -4 -1 -4 4 4 4 stone");
    assert_eq!([(); 2].map(|()| rig.shower(Some(jelly("trampoline")))), [1, 0]);
    rig.assert_toys_are_within([-3, 0, -3], [4, 4, 4]);
    rig.run("wait 0.1; undo");
    assert_eq!(rig.counts(), [0, 0], "a shower of none is not a step of undo");
}

#[test]
fn a_shower_in_a_tunnel_runs_along_it() {
    let mut rig = play("fill 0 -10 -10 0 -9 10 air; tp .5 -10 .5");
    // Jellies 1.2 across: a row of 17 fits the 21 m, and a zigzag of 23.
    assert!((10..=23).contains(&rig.shower(Some(jelly("jelly")))), "{:?}", rig.counts());
    rig.assert_toys_are_apart();
    rig.run("wait 1");
    rig.assert_toys_are_within([0, -10, -10], [1, -8, 11]);
    assert_eq!(rig.shower(Some(Toy::Fruit(Tier::WATERMELON))), 0);
}

#[test]
fn showers_in_the_open_are_whole_however_many_fall_on_one_spot() {
    let mut rig = play("");
    for toy in [
        None,
        None,
        Some(jelly("jelly")),
        Some(Toy::Fruit(Tier::WATERMELON)),
        Some(jelly("beach-ball")),
        None,
    ] {
        assert_eq!(rig.shower(toy), 100);
    }
    rig.assert_toys_are_apart();
    assert_eq!(play(&"shower;".repeat(200)).counts(), [20_000, 0]);
}

#[test]
fn a_shower_at_a_wall_or_a_ceiling_is_whole_and_stays_on_the_near_side() {
    for pitch in [-60, 0, 60] {
        let mut rig = play(&format!("hollow -8 -1 -3 8 5 8 glass; look 0 {pitch}"));
        assert_eq!(rig.shower(None), 100);
        rig.assert_toys_are_within([-7, 0, -2], [8, 5, 8]);
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn toys_start_inside_any_room_and_clear_of_each_other(
        [x, y, z] in [1..8, 2..7, 1..8],
        (yaw, pitch) in (0..360, -89..89),
        kinds in prop::collection::vec(0..16_usize, 1..4),
    ) {
        let mut rig = play(&format!("hollow -1 -1 -1 {x} {y} {z} stone; look {yaw} {pitch}"));
        for kind in kinds {
            rig.shower(Toy::all().nth(kind));
        }
        rig.assert_toys_are_apart();
        rig.assert_toys_are_within([0, 0, 0], [x, y, z]);
    }
}
