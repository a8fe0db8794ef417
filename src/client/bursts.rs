//! What flies about for a moment, only for show: the juice and the points of a merge, bits of a broken block, and
//! the drops of a splash.

use std::collections::VecDeque;

use bevy::prelude::*;
use glam::DVec3;

use super::Phase;
use super::art::blocks::{self, Facet};
use super::art::{Colour, hex, srgb};
use super::session::Session;
use crate::game::{Event, Splash};
use crate::math::{BlockPos, Random};
use crate::toys::Merge;
use crate::world::{Block, World};

/// How long the points of a merge show, s.
const POINTS_TIME: f32 = 1.1;
/// Motes fall faster than toys do, which makes them look light and quick, m/s².
const GRAVITY: f32 = 14.0;
/// In an avalanche only the latest are shown.
const MOST_MOTES: usize = 768;
const MOST_POINTS: usize = 48;

pub fn plugin(app: &mut App) {
    app.init_resource::<Bursts>().add_systems(Update, note_events.in_set(Phase::Follow));
}

#[derive(Resource, Default)]
pub struct Bursts {
    /// Each with its game time.
    merges: VecDeque<(Merge, f64)>,
    motes: VecDeque<Mote>,
}

/// A drop or a crumb on its parabola.
#[derive(Clone, Copy)]
pub struct Mote {
    pub position: DVec3,
    pub radius: f32,
    pub colour: Colour,
    /// For a crumb, which is a cube: its axis × its rate of turning, or, once placed, its angle.
    pub tumble: Option<Vec3>,
    velocity: Vec3,
    /// It comes to lie at this height.
    floor: f64,
    born: f64,
    lifetime: f32,
}

impl Bursts {
    /// Each mote as it is now.
    pub fn motes(&self, now: f64) -> impl Iterator<Item = Mote> {
        self.motes.iter().filter_map(move |&mote| {
            let (age, rise) = ((now - mote.born).max(0.0) as f32, mote.velocity.y);
            let drop = (mote.position.y - mote.floor) as f32 - mote.radius;
            let flown = age.min((rise + (rise * rise + 2.0 * GRAVITY * drop.max(0.0)).sqrt()) / GRAVITY);
            (age < mote.lifetime).then(|| Mote {
                position: mote.position
                    + (mote.velocity * flown - Vec3::Y * (GRAVITY / 2.0 * flown * flown)).as_dvec3(),
                radius: mote.radius * (1.0 - (age / mote.lifetime).powi(3)),
                tumble: mote.tumble.map(|rate| rate * flown),
                ..mote
            })
        })
    }

    /// The place, number and opacity of each floating score.
    pub fn points(&self, now: f64) -> impl Iterator<Item = (DVec3, u32, f32)> {
        let aged = self.merges.iter().map(move |(merge, time)| (merge, (now - time).max(0.0) as f32));
        aged.filter(|&(_, age)| age < POINTS_TIME).map(|(merge, age)| {
            let above = DVec3::Y * f64::from(1.2 * merge.tier.radius() + 0.7 * age.sqrt());
            (merge.position + above, merge.tier.points(), 1.0 - (age / POINTS_TIME).powi(4))
        })
    }

    /// `shape` is given a mote at the place, and a random direction.
    fn scatter(
        &mut self,
        count: u32,
        position: DVec3,
        born: f64,
        mut shape: impl FnMut(Mote, Vec3, &mut Random) -> Mote,
    ) {
        let mut random = Random::new(born.to_bits() ^ position.element_sum().to_bits());
        let plain = Mote {
            position,
            radius: 0.0,
            colour: Colour::ONE,
            tumble: None,
            velocity: Vec3::ZERO,
            floor: f64::NEG_INFINITY,
            born,
            lifetime: 0.55,
        };
        for _ in 0..count {
            let way = Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0))).normalize_or(Vec3::Y);
            self.motes.push_front(shape(plain, way, &mut random));
        }
    }

    fn squirt(&mut self, merge: Merge, now: f64) {
        let (size, juice) = (merge.tier.radius(), srgb(merge.tier.colour()));
        self.merges.push_front((merge, now));
        self.scatter(16, merge.position, now, |mote, way, random| Mote {
            position: mote.position + (way * size).as_dvec3(),
            velocity: (way * random.between(2.5, 5.0) + Vec3::Y * 3.5) * size.sqrt(),
            radius: random.between(0.06, 0.14) * size.sqrt(),
            colour: juice.lerp(Colour::ONE, random.between(0.0, 0.3)),
            ..mote
        });
    }

    fn crumble(&mut self, pos: BlockPos, block: Block, world: &World, now: f64) {
        let texture = blocks::texture(block, Facet::Side);
        let tint = if block.kind() == Block::PAINT { srgb(block.colour()) } else { Colour::ONE };
        self.scatter(
            if block.is_solid() { 18 } else { 6 },
            pos.bounds().centre(),
            now,
            |mote, way, random| {
                let [x, y] = [(); 2].map(|()| random.below(blocks::SIZE as u32) as usize);
                let (position, velocity) =
                    (mote.position + (way * 0.38).as_dvec3(), way * random.between(0.6, 1.9) + Vec3::Y * 2.4);
                // One that is headed into a wall stays in the hole.
                let landing = position + (velocity * 0.5).with_y(0.0).as_dvec3();
                let is_free = !world.block(BlockPos::containing(landing)).is_solid();
                Mote {
                    position,
                    velocity: if is_free { velocity } else { velocity * Vec3::new(-0.3, 1.0, -0.3) },
                    radius: random.between(0.035, 0.075),
                    colour: texture.get(x, y) * tint,
                    tumble: Some(way.yzx() * 9.0),
                    floor: world.floor_height(if is_free { landing } else { position }).unwrap_or(mote.floor),
                    lifetime: random.between(0.6, 1.1),
                    ..mote
                }
            },
        );
    }

    fn splash(&mut self, Splash { position, size, speed, .. }: Splash, now: f64) {
        self.scatter(10 + (14.0 * size) as u32, position, now, |mote, way, random| {
            let outward = way.with_y(0.0).normalize_or(Vec3::X);
            Mote {
                position: position + (outward * size).as_dvec3(),
                velocity: (outward * random.between(0.3, 0.7) + Vec3::Y * random.between(0.8, 1.6))
                    * speed.min(16.0).sqrt(),
                radius: random.between(0.04, 0.11) * size.sqrt(),
                colour: hex(0x8cc4f4).lerp(Colour::ONE, random.between(0.2, 1.0)),
                lifetime: 0.7,
                ..mote
            }
        });
    }
}

fn note_events(session: Res<Session>, mut bursts: ResMut<Bursts>) {
    let now = session.time();
    for event in &session.events {
        match *event {
            Event::NewWorld => *bursts = Bursts::default(),
            Event::Merged(merge) => bursts.squirt(merge, now),
            Event::Broke(pos, block) => bursts.crumble(pos, block, session.game.world(), now),
            Event::Splashed(splash) => bursts.splash(splash, now),
            _ => {}
        }
    }
    bursts.merges.truncate(MOST_POINTS);
    bursts.motes.retain(|mote| now - mote.born < mote.lifetime.into());
    bursts.motes.truncate(MOST_MOTES);
}
