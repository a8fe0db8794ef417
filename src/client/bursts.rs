//! The pop of a merge: drops of juice, and the points that it scored. Only for show.

use std::collections::VecDeque;

use bevy::prelude::*;
use glam::DVec3;

use super::Phase;
use super::art::{Colour, srgb};
use super::session::Session;
use crate::game::Event;
use crate::math::Random;
use crate::physics::GRAVITY;
use crate::toys::Merge;

/// How long the juice flies and the points show, s.
const JUICE_TIME: f32 = 0.55;
const POINTS_TIME: f32 = 1.1;
const DROPS: u32 = 16;
/// In an avalanche of merges only the latest are shown.
const MOST: usize = 48;

pub fn plugin(app: &mut App) {
    app.init_resource::<Bursts>().add_systems(Update, note_merges.in_set(Phase::Follow));
}

/// Recent merges, each with its game time.
#[derive(Resource, Default)]
pub struct Bursts(VecDeque<(Merge, f64)>);

impl Bursts {
    /// The place, radius and colour of each drop in the air.
    pub fn drops(&self, now: f64) -> impl Iterator<Item = (DVec3, f32, Colour)> {
        self.aged(now, JUICE_TIME).flat_map(|(merge, age)| {
            let (size, mut random) = (merge.tier.radius(), Random::new(merge.parents[0].number()));
            let juice = srgb(merge.tier.colour());
            (0..DROPS).map(move |_| {
                let way = Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0))).normalize_or(Vec3::Y);
                let velocity = (way * random.between(2.5, 5.0) + Vec3::Y * 2.5) * size.sqrt();
                let offset = way * size + velocity * age - Vec3::Y * (GRAVITY / 2.0 * age * age);
                let radius = random.between(0.06, 0.14) * size.sqrt() * (1.0 - (age / JUICE_TIME).powi(2));
                (
                    merge.position + offset.as_dvec3(),
                    radius,
                    juice.lerp(Colour::ONE, random.between(0.0, 0.3)),
                )
            })
        })
    }

    /// The place, number and opacity of each floating score.
    pub fn points(&self, now: f64) -> impl Iterator<Item = (DVec3, u32, f32)> {
        self.aged(now, POINTS_TIME).map(|(merge, age)| {
            let above = DVec3::Y * f64::from(1.2 * merge.tier.radius() + 0.7 * age.sqrt());
            (merge.position + above, merge.tier.points(), 1.0 - (age / POINTS_TIME).powi(4))
        })
    }

    fn aged(&self, now: f64, lifetime: f32) -> impl Iterator<Item = (&Merge, f32)> {
        self.0
            .iter()
            .map(move |(merge, time)| (merge, (now - time).max(0.0) as f32))
            .filter(move |&(_, age)| age < lifetime)
    }
}

fn note_merges(session: Res<Session>, mut bursts: ResMut<Bursts>) {
    for event in &session.events {
        match event {
            Event::NewWorld => bursts.0.clear(),
            Event::Merged(merge) => bursts.0.push_front((*merge, session.time())),
            _ => {}
        }
    }
    bursts.0.truncate(MOST);
}
