//! The character against bodies whose time stands still. They are then as fixed as blocks, so no solver is needed.

use glam::{DVec3, Vec3A};

use super::blocks::SphereSweep;
use super::geometry::ContactPlane;
use super::lattice;
use super::rigid::character::planes_of_paused;
use super::skin_surface::SkinSurface;
use crate::physics::Physics;
use crate::physics::body::character::{CharacterMove, CharacterProxy};
use crate::physics::body::shell::Shell;
use crate::physics::body::{Body, BodyRef};
use crate::physics::tuning::{DT, LEAST_AGREEMENT, SPECULATIVE_MARGIN};

/// How many times the move is projected out of every plane. A crevice between bodies needs a few passes.
const PASSES: usize = 6;

impl Physics {
    /// The character's move among paused bodies, if any of them is in its way.
    pub fn move_among_paused(&self, character: &CharacterProxy) -> Option<CharacterMove> {
        let planes = self.planes_round(character);
        let (mut motion, mut footing) = (character.motion(), None);
        for ContactPlane { normal, gap } in planes.iter().cycle().take(PASSES * planes.len()) {
            // An overlap that is there already is left as it is.
            let excess = -normal.dot(motion) - gap.max(0.0);
            if excess > 0.0 && CharacterProxy::is_underfoot(*normal) {
                (motion.y, footing) = (motion.y + excess / normal.y, Some(0.0));
            } else if excess > 0.0 {
                motion += *normal * excess;
            }
        }
        let velocity = (motion / DT).with_y(if footing.is_some() { 0.0 } else { motion.y / DT });
        let corrected =
            CharacterMove { displacement: motion.as_dvec3(), velocity: velocity.as_dvec3(), footing };
        (motion != character.motion()).then_some(corrected)
    }

    /// The planes of the bodies that the character may touch. Their normals point at the character.
    fn planes_round(&self, character: &CharacterProxy) -> Vec<ContactPlane> {
        let (path, mut planes, mut surface) = (character.swept_box(), Vec::new(), SkinSurface::default());
        for (body, _) in self.bodies().filter(|(body, _)| body.bounds().overlaps(path)) {
            let &Body { position, radius, .. } = body.body();
            let exit = character.exit_direction(position);
            match body {
                BodyRef::Sphere(_) => planes.extend(plane_of_sphere(character, position, radius, exit)),
                BodyRef::Shell(shell) => {
                    for (point, offset) in shell.points.iter().enumerate() {
                        let centre = position + offset.as_dvec3();
                        planes.extend(plane_of_sphere(character, centre, shell.point_radius(point), exit));
                    }
                    surface.update(shell);
                    planes.extend(planes_of_triangles(character, shell, &surface, exit));
                }
                BodyRef::Rigid(rigid) => planes.extend(planes_of_paused(rigid, character)),
                BodyRef::Lattice(body) => {
                    planes.extend(lattice::character::planes_of_paused(body, character))
                }
            }
        }
        planes
    }
}

fn plane_of_sphere(
    character: &CharacterProxy,
    centre: DVec3,
    radius: f32,
    exit: Vec3A,
) -> Option<ContactPlane> {
    let sweep = SphereSweep { centre, radius, motion: Vec3A::ZERO, margin: SPECULATIVE_MARGIN };
    let plane = character.collide(sweep, exit)?;
    (plane.normal.dot(exit) > -LEAST_AGREEMENT).then(|| plane.flipped())
}

fn planes_of_triangles(
    character: &CharacterProxy,
    shell: &Shell,
    surface: &SkinSurface,
    exit: Vec3A,
) -> impl Iterator<Item = ContactPlane> {
    character.edge_probes().filter_map(move |(probe, outward)| {
        let offset = (probe - shell.body.position).as_vec3a();
        let (plane, _) = surface.collide(shell, offset, 0.0, character.motion(), SPECULATIVE_MARGIN)?;
        (plane.normal.dot(outward) < 0.0 && plane.normal.dot(exit) < LEAST_AGREEMENT).then_some(plane)
    })
}
