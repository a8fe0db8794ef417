//! A shot is where a picture is taken from. Here are those of the machines, and of a prize.

use bevy::prelude::*;
use glam::DVec3;

use crate::game::{BoxKind, CABINET, Machine, Stand};
use crate::math::smoothstep;
use crate::world::{Block, World};

/// The field of view at a machine, degrees. A long lens keeps a pile of fruit from looking skewed.
const MACHINE_FIELD_OF_VIEW: f64 = 46.0;
/// The camera of the 3D fruit box rises by this much for each metre back. The first is from the front or a side, and
/// the second from behind, where it has to look over the back wall.
const DEEP_BOX_TILTS: [f64; 2] = [0.5, 3.0];
/// A machine's own blocks end this far outside its inside, with some room to spare, m.
const WALL: f64 = 1.1;
/// A prize is seen from this offset, in its crane's own coordinates, m.
const PRIZE_VIEW: DVec3 = DVec3::new(1.3, 1.2, 4.6);
/// The camera aims this far above a prize, which leaves room for the banner, m.
const PRIZE_HEADROOM: f64 = 0.45;

#[derive(Clone, Copy, Default)]
pub struct Shot {
    pub eye: DVec3,
    pub turn: Quat,
    /// The vertical field of view, radians.
    pub field: f32,
}

/// What a shot of a machine takes in, in the machine's own coordinates.
struct MachineFraming {
    middle: DVec3,
    /// The picture takes in this much above and below the middle, m.
    half_height: f64,
    /// The camera rises by this much for each metre back.
    tilt: f64,
    /// The camera has gone round to the right by this angle, radians.
    orbit: f64,
}

impl Shot {
    /// `orbit` is how far the camera has gone round the 3D fruit box to the right, in degrees.
    pub fn of_machine(machine: &Machine, orbit: f64, world: &World) -> Self {
        let framing = match machine {
            Machine::FruitBox(fruit_box) => {
                let layout = fruit_box.layout();
                let top = layout.line() + 1.7;
                let middle = (layout.size() / 2.0).with_y(top / 2.0 - 0.45);
                match layout.kind() {
                    BoxKind::Flat => {
                        MachineFraming { middle, half_height: top / 2.0 + 0.75, tilt: 0.06, orbit: 0.0 }
                    }
                    BoxKind::Deep => {
                        let orbit = orbit.to_radians();
                        let behind = smoothstep(0.0, 0.8, -orbit.cos() as f32);
                        let tilt =
                            DEEP_BOX_TILTS[0].atan().lerp(DEEP_BOX_TILTS[1].atan(), behind.into()).tan();
                        MachineFraming { middle, half_height: top / 2.0 + 1.3, tilt, orbit }
                    }
                }
            }
            Machine::Crane(_) => {
                let middle = (CABINET.as_dvec3() / 2.0).with_y(0.55);
                MachineFraming { middle, half_height: 5.3, tilt: 0.4, orbit: 0.0 }
            }
        };
        Self::framing(machine.stand(), framing, world)
    }

    /// A close shot of a prize that is rolling out of a crane. There is none if blocks are where the camera would be.
    pub fn of_prize(crane: Stand, prize: DVec3, world: &World) -> Option<Self> {
        // The camera stays in front of the cabinet, and waits there for the prize.
        let local = crane.to_local(prize);
        let outlet = crane.to_world(local.with_z(local.z.max(f64::from(CABINET.z) + WALL)));
        let back = crane.turned(PRIZE_VIEW);
        let is_clear = world.reader().cast_ray(outlet, back, back.length() + 0.3, Block::is_solid).is_none();
        let (eye, field) = (outlet + back, MACHINE_FIELD_OF_VIEW.to_radians() as f32);
        is_clear.then(|| Self { eye, turn: turn_towards(prize + DVec3::Y * PRIZE_HEADROOM - eye), field })
    }

    pub fn toward(self, other: Self, share: f32) -> Self {
        Self {
            eye: self.eye.lerp(other.eye, share.into()),
            turn: self.turn.slerp(other.turn, share),
            field: self.field.lerp(other.field, share),
        }
    }

    /// If blocks are in the way, the shot is from nearer, with a wider lens.
    fn framing(
        stand: Stand,
        MachineFraming { middle, half_height, tilt, orbit }: MachineFraming,
        world: &World,
    ) -> Self {
        let back = DVec3::new(orbit.sin(), tilt, orbit.cos()).normalize();
        let (target, way) = (stand.to_world(middle), stand.turned(back));
        let wanted = half_height / (MACHINE_FIELD_OF_VIEW / 2.0).to_radians().tan();
        let clear = ((middle.z + WALL) / back.x.abs().max(back.z.abs())).min(wanted);
        let wall = world.reader().cast_ray(target + way * clear, way, wanted - clear, Block::is_solid);
        let distance = wall.map_or(wanted, |wall| clear + (wall.distance - 0.3).max(0.0));
        let field = 2.0 * (half_height / distance).atan() as f32;
        Self { eye: target + way * distance, turn: turn_towards(-way), field }
    }
}

fn turn_towards(way: DVec3) -> Quat {
    Quat::look_to_rh(way.normalize().as_vec3(), Vec3::Y).inverse()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, Scene};

    #[test]
    fn all_the_way_round_the_deep_box_the_camera_sees_the_middle_of_its_floor_over_the_back_wall() {
        let game = Game::new(Scene::FruitBox(BoxKind::Deep), 0);
        let (machine, floor) = (game.machine().unwrap(), DVec3::new(1.5, 0.01, 1.5));
        let eyes: Vec<DVec3> =
            (0..=360).map(|orbit| Shot::of_machine(machine, orbit.into(), game.world()).eye).collect();
        assert!(eyes[90].x > 8.0 && eyes[270].x < -5.0 && eyes[180].z < 0.0);
        assert!(eyes.windows(2).all(|pair| pair[0].distance(pair[1]) < 0.4), "it does not jump");
        for eye in eyes.into_iter().step_by(45) {
            let hit = game.world().reader().cast_ray(floor, eye - floor, 20.0, Block::is_opaque);
            assert!(hit.is_none(), "from {eye}");
        }
    }
}
