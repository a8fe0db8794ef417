//! The player against toys whose time stands still. They are then as fixed as blocks.

use glam::Vec3A;

use super::blocks::Sweep;
use super::shapes::Plane;
use super::soft::Surface;
use super::tuning::{AGREES, DT, MARGIN};
use super::{Physics, Pusher, Shove};

/// Passes over the contacts. A crevice between toys needs a few.
const PASSES: usize = 6;

impl Physics {
    /// What becomes of the player's move, if any toy is in its way.
    pub fn obstruct(&self, player: &Pusher) -> Option<Shove> {
        let planes = self.planes_round(player);
        let (mut motion, mut footing) = (player.motion(), None);
        for Plane { normal, gap } in planes.iter().cycle().take(PASSES * planes.len()) {
            // Any overlap is left as it is.
            let excess = -normal.dot(motion) - gap.max(0.0);
            if excess > 0.0 && Pusher::is_underfoot(*normal) {
                (motion.y, footing) = (motion.y + excess / normal.y, Some(0.0));
            } else if excess > 0.0 {
                motion += *normal * excess;
            }
        }
        let velocity = (motion / DT).with_y(if footing.is_some() { 0.0 } else { motion.y / DT });
        (motion != player.motion()).then(|| Shove {
            displacement: motion.as_dvec3(),
            velocity: velocity.as_dvec3(),
            footing,
        })
    }

    /// Their normals point at the player.
    fn planes_round(&self, player: &Pusher) -> Vec<Plane> {
        let (path, mut planes, mut surface) = (player.path(), Vec::new(), Surface::default());
        let meet = |centre, radius, way_off| {
            let plane =
                player.meet(Sweep { centre, radius, motion: Vec3A::ZERO, margin: MARGIN }, way_off)?;
            (plane.normal.dot(way_off) > -AGREES).then_some(Plane { normal: -plane.normal, ..plane })
        };
        for (bodies, _) in self.sets() {
            for body in bodies.balls.iter().map(|ball| &ball.body).filter(|body| body.bounds().overlaps(path))
            {
                planes.extend(meet(body.position, body.radius, player.way_off(body.position)));
            }
            for soft in bodies.softs.iter().filter(|soft| soft.bounds().overlaps(path)) {
                let (centre, way_off) = (soft.body.position, player.way_off(soft.body.position));
                let points = soft.points.iter().enumerate();
                planes.extend(points.filter_map(|(index, at)| {
                    meet(centre + at.as_dvec3(), soft.point_radius(index), way_off)
                }));
                surface.update(soft);
                for (barb, outward) in player.barbs() {
                    let met = surface.meet(soft, (barb - centre).as_vec3a(), 0.0, player.motion(), MARGIN);
                    planes.extend(met.map(|(plane, _)| plane).filter(|plane| {
                        plane.normal.dot(outward) < 0.0 && plane.normal.dot(way_off) < AGREES
                    }));
                }
            }
        }
        planes
    }
}
