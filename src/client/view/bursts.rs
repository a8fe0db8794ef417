//! Short effects that are only for show: the juice and the points of a merge, the crumbs of a broken block, the drops
//! of a splash or of a cut, the flash and smoke of a blast, and confetti.

use std::collections::VecDeque;

use bevy::prelude::*;
use glam::DVec3;

use crate::client::art::blocks::{self, TextureFace};
use crate::client::art::{Colour, hex, srgb};
use crate::client::common::FrameSet;
use crate::client::running::{CurrentGame, GameEvent, Moment, RECENT_SECONDS, Rewinder};
use crate::client::settings::Settings;
use crate::game::{Blast, Crane, Event, Game, OUTLET, Splash};
use crate::math::{BlockPos, Random, TICK};
use crate::toys::Merge;
use crate::world::{Block, Hull, World};

/// How long the points of a merge show, s.
const POINTS_TIME: f32 = 1.1;
/// Particles fall faster than toys do, which makes them look light and quick, m/s².
const GRAVITY: f32 = 14.0;
/// Smoke rises at this speed, m/s.
const SMOKE_RISE: f32 = 1.6;
/// Confetti loses its speed at this rate, 1/s, and then sinks at this speed, m/s.
const CONFETTI_DRAG: f32 = 2.6;
const CONFETTI_SINK: f32 = 1.3;
const CONFETTI_COLOURS: [u32; 6] = [0xff4f6e, 0xff9a2e, 0xffe03d, 0x4fe07a, 0x3db8ff, 0xb678ff];
/// In an avalanche only this many of the latest particles and scores are shown.
const MOST_PARTICLES: usize = 768;
const MOST_POINTS: usize = 48;

pub fn plugin(app: &mut App) {
    app.init_resource::<Bursts>().add_systems(Update, note_events.in_set(FrameSet::Follow));
}

#[derive(Resource, Default)]
pub struct Bursts {
    /// The recent merges, each with its game time.
    merges: VecDeque<(Merge, f64)>,
    particles: VecDeque<Particle>,
}

/// A drop, a crumb, a puff or a piece of confetti.
#[derive(Clone, Copy)]
pub struct Particle {
    pub position: DVec3,
    pub radius: f32,
    pub colour: Colour,
    /// A crumb is a cube that tumbles at this angular velocity. In what [`Bursts::particles`] gives, this is the
    /// rotation so far. A drop has none.
    pub tumble: Option<Vec3>,
    /// Whether it is lit as brightly in the dark.
    pub glows: bool,
    flight: ParticleFlight,
    velocity: Vec3,
    /// The particle comes to rest at this height.
    floor: f64,
    born: f64,
    lifetime: f32,
}

#[derive(Clone, Copy)]
enum ParticleFlight {
    /// A drop or a crumb flies on a parabola.
    Thrown,
    /// Smoke and flame swell, slow down and do not fall.
    Puff,
    /// Confetti soon loses its speed, and then sways down.
    Flutter,
}

impl Particle {
    fn as_thrown(self, age: f32) -> Option<Self> {
        let (rise, drop) = (self.velocity.y, (self.position.y - self.floor) as f32 - self.radius);
        let flown = age.min((rise + (rise * rise + 2.0 * GRAVITY * drop.max(0.0)).sqrt()) / GRAVITY);
        self.after(age, flown, self.velocity * flown - Vec3::Y * (GRAVITY / 2.0 * flown * flown))
    }

    fn as_confetti(self, age: f32) -> Option<Self> {
        let coasted = (1.0 - (-CONFETTI_DRAG * age).exp()) / CONFETTI_DRAG;
        let sway = self.tumble.map_or(Vec3::ZERO, |rate| (rate * age / 2.0).map(f32::sin).with_y(0.0) * 0.12);
        self.after(age, age, self.velocity * coasted + sway - Vec3::Y * (CONFETTI_SINK * (age - coasted)))
    }

    /// The particle at an age, by which it has tumbled for some seconds and moved by an offset.
    fn after(self, age: f32, tumbled: f32, moved: Vec3) -> Option<Self> {
        (age < self.lifetime).then(|| Self {
            position: self.position + moved.as_dvec3(),
            radius: self.radius * (1.0 - (age / self.lifetime).powi(3)),
            tumble: self.tumble.map(|rate| rate * tumbled),
            ..self
        })
    }

    fn as_puff(self, age: f32) -> Option<Self> {
        let share = Some(age / self.lifetime).filter(|&share| share < 1.0)?;
        let spread = 1.0 - (1.0 - share).powi(5);
        Some(Self {
            position: self.position + (self.velocity * spread + Vec3::Y * (SMOKE_RISE * age)).as_dvec3(),
            radius: self.radius * (0.5 + 0.5 * spread) * (1.0 - share * share),
            ..self
        })
    }
}

impl Bursts {
    /// Gives each particle as it is at a game time.
    pub fn particles(&self, now: f64) -> impl Iterator<Item = Particle> {
        self.particles.iter().filter(move |particle| particle.born <= now + TICK).filter_map(
            move |&particle| {
                let age = (now - particle.born).max(0.0) as f32;
                match particle.flight {
                    ParticleFlight::Thrown => particle.as_thrown(age),
                    ParticleFlight::Puff => particle.as_puff(age),
                    ParticleFlight::Flutter => particle.as_confetti(age),
                }
            },
        )
    }

    /// The place, number and opacity of each floating score.
    pub fn points(&self, now: f64) -> impl Iterator<Item = (DVec3, u32, f32)> {
        let aged = self.merges.iter().map(move |(merge, time)| (merge, (now - time).max(0.0) as f32));
        aged.filter(|&(merge, age)| merge.points > 0 && age < POINTS_TIME).map(|(merge, age)| {
            let above = DVec3::Y * f64::from(1.2 * merge.tier.radius() + 0.7 * age.sqrt());
            (merge.position + above, merge.points, 1.0 - (age / POINTS_TIME).powi(4))
        })
    }

    /// Drops what has not happened yet at a time that the game has gone back to. The rest flies backwards with it.
    fn forget_after(&mut self, now: f64) {
        self.merges.retain(|&(_, time)| time <= now);
        self.particles.retain(|particle| particle.born <= now);
    }

    /// Adds particles. `shape` makes each from a plain particle at the position, and a random direction.
    fn scatter(
        &mut self,
        count: u32,
        position: DVec3,
        born: f64,
        mut shape: impl FnMut(Particle, Vec3, &mut Random) -> Particle,
    ) {
        let mut random = Random::new(born.to_bits() ^ position.element_sum().to_bits());
        let plain = Particle {
            position,
            radius: 0.0,
            colour: Colour::ONE,
            tumble: None,
            glows: false,
            flight: ParticleFlight::Thrown,
            velocity: Vec3::ZERO,
            floor: f64::NEG_INFINITY,
            born,
            lifetime: 0.55,
        };
        for _ in 0..count {
            let way = Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0))).normalize_or(Vec3::Y);
            self.particles.push_front(shape(plain, way, &mut random));
        }
    }

    fn squirt(&mut self, merge: Merge, now: f64) {
        let (size, juice) = (merge.tier.radius(), srgb(merge.tier.colour()));
        self.merges.push_front((merge, now));
        self.scatter(16, merge.position, now, |particle, way, random| Particle {
            position: particle.position + (way * size).as_dvec3(),
            velocity: (way * random.between(2.5, 5.0) + Vec3::Y * 3.5) * size.sqrt(),
            radius: random.between(0.06, 0.14) * size.sqrt(),
            colour: juice.lerp(Colour::ONE, random.between(0.0, 0.3)),
            ..particle
        });
    }

    fn explode(&mut self, Blast { centre, radius, .. }: Blast, now: f64) {
        let radius = radius as f32;
        self.scatter(40, centre, now, |particle, way, random| Particle {
            velocity: way.with_y(way.y.abs()) * radius * random.between(0.5, 1.1),
            radius: radius * random.between(0.12, 0.26),
            colour: hex(0x4a4648).lerp(hex(0xc8c4c0), random.between(0.0, 1.0)),
            lifetime: random.between(1.2, 2.6),
            flight: ParticleFlight::Puff,
            ..particle
        });
        self.scatter(44, centre, now, |particle, way, random| Particle {
            velocity: way * radius * random.between(0.2, 0.8),
            radius: radius * random.between(0.12, 0.32),
            colour: hex(0xff3c08).lerp(hex(0xffd850), random.between(0.0, 1.0)) * 1.15,
            lifetime: random.between(0.25, 0.5),
            flight: ParticleFlight::Puff,
            glows: true,
            ..particle
        });
    }

    fn sparkle(&mut self, place: DVec3, now: f64) {
        self.scatter(24, place, now, |particle, way, random| Particle {
            position: place + (way * 0.7).as_dvec3(),
            velocity: way * random.between(0.4, 1.2),
            radius: random.between(0.03, 0.07),
            colour: hex(0xc070ff).lerp(Colour::ONE, random.between(0.0, 0.8)) * 1.5,
            flight: ParticleFlight::Puff,
            glows: true,
            ..particle
        });
    }

    /// Fires confetti from a point. Most of it comes to a stop about `throw` from there, in metres.
    fn confetti(&mut self, count: u32, place: DVec3, throw: Vec3, now: f64) {
        self.scatter(count, place, now, |particle, way, random| Particle {
            velocity: (throw * random.between(0.5, 1.3) + way * throw.length() * 0.55) * CONFETTI_DRAG,
            radius: random.between(0.02, 0.04),
            colour: hex(CONFETTI_COLOURS[random.below(CONFETTI_COLOURS.len() as u32) as usize]),
            tumble: Some(way.yzx() * random.between(6.0, 14.0)),
            lifetime: random.between(2.2, 3.6),
            glows: true,
            flight: ParticleFlight::Flutter,
            ..particle
        });
    }

    /// Fires confetti for an event that deserves it.
    fn celebrate(&mut self, event: &Event, game: &Game, now: f64) {
        let (player, course) = (game.player(), game.course());
        match *event {
            // It comes from both sides of the opening that the prize rolls out of.
            Event::Won(prize) => {
                let Some(stand) = game.crane_that_gave(prize).map(Crane::stand) else { return };
                for side in [-1.0, 1.0] {
                    let throw = stand.turned(DVec3::new(0.7 * side, 3.2, 0.6)).as_vec3();
                    self.confetti(130, stand.to_world(OUTLET + DVec3::X * side * 1.2), throw, now);
                }
            }
            Event::Checkpoint(number) => {
                let Some(stage) = course.map(|course| course.stage_after(number)) else { return };
                // It stays under the camera, which is about to pass over it.
                self.confetti(70, stage.middle, Vec3::Y * 1.5, now);
            }
            Event::Finished => {
                let ahead = player.position() + player.velocity().with_y(0.0) * 0.4;
                self.confetti(260, course.map_or(ahead, |course| course.finish.middle), Vec3::Y * 4.0, now);
            }
            _ => {}
        }
    }

    /// Scatters the crumbs of a block of some size.
    fn crumble(&mut self, centre: DVec3, size: f32, block: Block, world: &World, now: f64) {
        let texture = blocks::texture(block, TextureFace::Side);
        let tint = block.tint().map_or(Colour::ONE, srgb);
        self.scatter(
            if block.is_cube() {
                18
            } else if block.is_solid() {
                12
            } else {
                6
            },
            centre,
            now,
            |particle, way, random| {
                let [x, y] = [(); 2].map(|()| random.below(blocks::SIZE as u32) as usize);
                let (position, velocity) = (
                    particle.position + (way * 0.38 * size).as_dvec3(),
                    way * random.between(0.6, 1.9) + Vec3::Y * 2.4,
                );
                // A crumb that is headed into a wall stays in the hole.
                let landing = position + (velocity * 0.5).with_y(0.0).as_dvec3();
                let is_free = !world.block(BlockPos::containing(landing)).is_solid();
                Particle {
                    position,
                    velocity: if is_free { velocity } else { velocity * Vec3::new(-0.3, 1.0, -0.3) },
                    radius: random.between(0.035, 0.075) * size.sqrt(),
                    colour: texture.get(x, y) * tint,
                    tumble: Some(way.yzx() * 9.0),
                    floor: world
                        .reader()
                        .floor_height(if is_free { landing } else { position }, Hull::Toy)
                        .unwrap_or(particle.floor),
                    lifetime: random.between(0.6, 1.1),
                    ..particle
                }
            },
        );
    }

    /// Scatters gobbets of the soft prop that has been cut or torn at a place.
    fn spatter(&mut self, place: DVec3, game: &Game, now: f64) {
        let Some((block, size)) = soft_block_near(place, game) else { return };
        self.scatter(18, place, now, |particle, way, random| Particle {
            position: place + (way * 0.3 * size).as_dvec3(),
            velocity: (way * random.between(1.5, 3.5) + Vec3::Y * 2.5) * size.sqrt(),
            radius: random.between(0.04, 0.1) * size,
            colour: srgb(block.colour()).lerp(Colour::ONE, random.between(0.0, 0.25)),
            lifetime: random.between(0.5, 0.8),
            ..particle
        });
    }

    fn splash(&mut self, Splash { position, size, speed, .. }: Splash, now: f64) {
        self.scatter(10 + (14.0 * size) as u32, position, now, |particle, way, random| {
            let outward = way.with_y(0.0).normalize_or(Vec3::X);
            Particle {
                position: position + (outward * size).as_dvec3(),
                velocity: (outward * random.between(0.3, 0.7) + Vec3::Y * random.between(0.8, 1.6))
                    * speed.min(16.0).sqrt(),
                radius: random.between(0.04, 0.11) * size.sqrt(),
                colour: hex(0x8cc4f4).lerp(Colour::ONE, random.between(0.2, 1.0)),
                lifetime: 0.7,
                ..particle
            }
        });
    }
}

/// A block of the cell of a soft prop that is nearest to a place, and a size from 0.3 to 1 that suits that prop.
fn soft_block_near(place: DVec3, game: &Game) -> Option<(Block, f32)> {
    let near = game.toys().filter(|toy| toy.position().distance(place) < f64::from(toy.radius()) + 1.0);
    let cells = near.filter_map(|toy| Some((toy, toy.lattice()?))).flat_map(|(toy, lattice)| {
        let offset = (place - toy.position()).as_vec3a();
        lattice.shape.cells.iter().map(move |cell| {
            let [low, high] = [0, 7].map(|corner| lattice.points[usize::from(cell.corners[corner])]);
            (low.midpoint(high).distance_squared(offset), toy, cell.blocks)
        })
    });
    let (_, toy, blocks) = cells.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let (_, block) = toy.model()?.blocks.blocks_in(blocks).find(|(_, block)| block.is_solid())?;
    Some((block, toy.radius().clamp(0.3, 1.0)))
}

fn note_events(
    mut events: MessageReader<GameEvent>,
    (game, moment, rewinder): (Res<CurrentGame>, Res<Moment>, Res<Rewinder>),
    settings: Res<Settings>,
    mut bursts: ResMut<Bursts>,
) {
    let now = moment.time;
    for event in events.read() {
        match event.0 {
            Event::NewWorld => *bursts = Bursts::default(),
            Event::Rewound if !rewinder.is_for_clip() => bursts.forget_after(now),
            Event::Merged(merge) => bursts.squirt(merge, now),
            Event::Broke(pos, block) => bursts.crumble(pos.bounds().centre(), 1.0, block, game.world(), now),
            Event::Chipped(place, block, size) => bursts.crumble(place, size, block, game.world(), now),
            Event::Blasted(blast) => bursts.explode(blast, now),
            Event::Wanded(place, _) => bursts.sparkle(place, now),
            Event::Cut(place) | Event::Torn(place) => bursts.spatter(place, &game, now),
            Event::Splashed(splash) => bursts.splash(splash, now),
            _ if settings.motion_effects => bursts.celebrate(&event.0, &game, now),
            _ => {}
        }
    }
    bursts.merges.truncate(MOST_POINTS);
    // Spent particles are kept for as long as a clip of the last seconds would show them.
    bursts.particles.retain(|particle| now - particle.born < f64::from(particle.lifetime) + RECENT_SECONDS);
    bursts.particles.truncate(MOST_PARTICLES);
}
