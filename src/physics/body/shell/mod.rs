//! A shell is a soft body of point masses in a closed skin. Springs, gas and shape matching hold it together.
//! Jellies and plushes are shells.
//!
//! A shell is three things: a [`ShellShape`] that it shares with its sort, the [`ShellMaterial`] that it is made
//! of, and its own state.

mod limits;
pub mod material;
mod measures;
pub mod shape;

use glam::{DVec3, Quat, Vec3A};
use serde::{Deserialize, Serialize};

use super::calm::CalmPlace;
use super::external_force::ExternalForce;
use super::{Body, BodyId};
use crate::math::Aabb;
use crate::physics::broad_phase::grid::BoundingSphere;
use crate::physics::narrow_phase::blocks::Obstacle;
use crate::physics::narrow_phase::clearance::{nearest_free_place, push_out_of_blocks};
use crate::physics::narrow_phase::skin_surface::SkinSurface;
use crate::physics::solver::layout::ShellNodes;
use crate::physics::solver::node::Node;
use crate::physics::solver::stepping::Stepping;
use crate::physics::tuning::{BEAD_PARTNERS, DT, GRAZE_DEPTH, POINT_PARTNERS, SKIN_MARGIN, SQUEEZED_RADIUS};
use crate::world::{Block, Reader};
use material::ShellMaterial;
use measures::ShellMeasures;
use shape::ShellShape;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shell {
    pub body: Body,
    #[serde(skip, default = "ShellShape::unknown")]
    pub shape: &'static ShellShape,
    #[serde(skip)]
    pub material: ShellMaterial,
    /// The points, relative to the body's position.
    pub points: Vec<Vec3A>,
    /// The points as they were a tick earlier. They are kept for drawing between ticks.
    #[serde(skip)]
    pub last_points: Vec<Vec3A>,
    /// How hard contacts pressed on each point in the last tick, in N. The X-ray shows it, and it tells whether the
    /// player's ball can jump.
    #[serde(skip)]
    pub loads: Vec<f32>,
    pub velocities: Vec<Vec3A>,
    /// The rotation of the rest pose that fits the points best.
    pub orientation: Quat,
    /// What rolling resistance takes off the spin in a substep.
    pub braking: Vec3A,
    /// The box round the points, relative to the body's position.
    extent: [Vec3A; 2],
    /// The greatest speed of a point relative to the body, in m/s.
    wobble_speed: f32,
    /// For how many ticks in a row the shell has been stopped from collapsing.
    held_ticks: u8,
    calm_place: CalmPlace,
}

impl Shell {
    pub fn new(
        id: BodyId,
        shape: &'static ShellShape,
        material: ShellMaterial,
        position: DVec3,
        velocity: Vec3A,
        orientation: Quat,
    ) -> Self {
        let points: Vec<Vec3A> = shape.rest.iter().map(|&rest| orientation * rest * material.scale).collect();
        let radius = material.scale + material.thickness;
        Self {
            body: Body::new(id, position, velocity, radius),
            shape,
            material: material.stabilised(shape),
            last_points: points.clone(),
            extent: ShellMeasures::of(&points, &points, &shape.shares).extent,
            braking: Vec3A::ZERO,
            loads: Vec::new(),
            velocities: vec![velocity; points.len()],
            points,
            orientation,
            wobble_speed: 0.0,
            held_ticks: 0,
            calm_place: CalmPlace::at(position),
        }
    }

    /// Sets the points and their velocities. It does nothing if their number is wrong.
    pub fn deform(&mut self, points: Vec<Vec3A>, velocities: Vec<Vec3A>) {
        if [points.len(), velocities.len()] == [self.points.len(); 2] {
            (self.last_points, self.points, self.velocities) = (points.clone(), points, velocities);
            let measures = self.measures();
            self.body.radius = measures.radius + self.material.thickness;
            (self.wobble_speed, self.extent) = (measures.wobble_speed, measures.extent);
        }
    }

    /// Gives a deserialised shell back the parts that are not saved.
    pub fn revive(&mut self, shape: &'static ShellShape, material: ShellMaterial) {
        (self.shape, self.material) = (shape, material.stabilised(shape));
        self.last_points = self.points.clone();
    }

    /// The radius of one of the points.
    pub fn point_radius(&self, point: usize) -> f32 {
        if point < self.shape.skin_point_count() { self.material.thickness } else { self.material.hub_radius }
    }

    /// How many other bodies one of the points may touch.
    #[inline(always)]
    pub fn partner_limit(&self) -> u8 {
        if self.has_beads() { BEAD_PARTNERS } else { POINT_PARTNERS }
    }

    /// Whether the shell is a cage of thick beads round a hub, as a plush is, and not a thin skin.
    #[inline(always)]
    pub fn has_beads(&self) -> bool {
        self.points.len() > self.shape.skin_point_count()
    }

    /// How far a sphere may dip into a triangle. Where the points are close enough to bear it, that is as far as it
    /// would go between them, because a sphere on points is steadier than one on a face.
    pub fn dip_allowance(&self, radius: f32) -> f32 {
        /// Between three points, a sphere dips by a sixth of their spacing squared over its radius. This larger
        /// share leaves the skin room to stretch.
        const DIP: f32 = 0.4;
        /// If the dip is over this share of the sphere's radius, the points are too far apart, and the allowance
        /// fades out.
        const MOST: f32 = 0.3;
        let (edge, reach) = (self.shape.edge() * self.material.scale, radius + self.material.thickness);
        let dip = DIP * edge * edge / reach;
        dip.min(2.0 * MOST * radius - dip).max(0.0)
    }

    /// How far a point may move in a tick, relative to the body.
    pub fn wobble_distance(&self) -> f32 {
        (self.wobble_speed * DT).min(self.material.scale)
    }

    pub fn swept_bound(&self, origin: DVec3) -> BoundingSphere {
        self.body.swept_bound(origin, SKIN_MARGIN + self.wobble_distance())
    }

    /// The box round the skin.
    pub fn bounds(&self) -> Aabb {
        let [min, max] = self.extent;
        Aabb { min: min.as_dvec3(), max: max.as_dvec3() }
            .moved(self.body.position)
            .grown(self.material.thickness.into())
    }

    /// Whether the shell reaches into an obstacle by more than a resting contact does.
    pub fn overlaps(&self, obstacle: Obstacle) -> bool {
        if !self.bounds().overlaps(obstacle.bounds().grown(-f64::from(GRAZE_DEPTH))) {
            return false;
        }
        let (centre, depth) =
            (self.body.position, f64::from(self.material.thickness - GRAZE_DEPTH).max(Aabb::FLUSH));
        if self.points.iter().any(|point| obstacle.offset_from(centre + point.as_dvec3()).length() < depth) {
            return true;
        }
        // A corner may poke in between the points, or the whole obstacle may be within the skin.
        let mut surface = SkinSurface::default();
        surface.update(self);
        let nearest = obstacle.offset_from(centre).as_vec3a();
        surface
            .collide(self, nearest, 0.0, Vec3A::ZERO, 0.0)
            .is_some_and(|(plane, _)| plane.gap < -GRAZE_DEPTH)
    }

    /// Whether the shell's rest pose is this shape at this scale.
    pub fn has_rest_pose(&self, shape: &ShellShape, scale: f32) -> bool {
        std::ptr::eq(shape, self.shape) && scale == self.material.scale
    }

    /// Gives the shell another shape or material. If that changes its rest pose, it starts again from the new one.
    pub fn refit(&mut self, shape: &'static ShellShape, material: ShellMaterial, blocks: &mut Reader) {
        if self.has_rest_pose(shape, material.scale) {
            (self.material, self.body.calm_ticks) = (material.stabilised(shape), 0);
        } else {
            self.reset_to_rest_pose(shape, material.stabilised(shape), blocks);
        }
    }

    /// Puts the shell back in its rest pose, clear of blocks. The material must already be stabilised.
    pub fn reset_to_rest_pose(
        &mut self,
        shape: &'static ShellShape,
        material: ShellMaterial,
        blocks: &mut Reader,
    ) {
        let Body { id, position, velocity, .. } = self.body;
        *self = Self {
            material: material.clone(),
            ..Self::new(id, shape, material, position, velocity, self.orientation)
        };
        self.move_clear_of(blocks);
    }

    /// Moves a shell that is in its rest pose clear of blocks. In a tight place it is squeezed instead, so that it
    /// does not turn up behind a wall.
    pub fn move_clear_of(&mut self, blocks: &mut Reader) {
        let (centre, radius) = (self.body.position, self.body.radius);
        let room = push_out_of_blocks(blocks, centre, radius)
            .or_else(|| push_out_of_blocks(blocks, centre, radius.min(SQUEEZED_RADIUS)));
        // A door may leave less than a block's gap, and the whole shell may fit nowhere on this side of the wall.
        let is_among_shapes =
            blocks.any(Aabb::around(centre, SQUEEZED_RADIUS.into()).blocks(), Block::is_shaped);
        let needed = if is_among_shapes { radius.min(SQUEEZED_RADIUS) } else { radius };
        let centre = room.unwrap_or_else(|| nearest_free_place(blocks, centre, needed));
        let squeeze = |&point: &Vec3A| {
            let (way, length) = (point.as_dvec3(), point.length());
            let wall =
                blocks.cast_ray(centre, way, (length + self.material.thickness).into(), Block::is_solid);
            wall.map_or(point, |wall| point * ((wall.distance as f32 - self.material.thickness) / length))
        };
        let points: Vec<Vec3A> = self.points.iter().map(squeeze).collect();
        self.body.position = centre;
        if points != self.points {
            let shift = ShellMeasures::of(&points, &points, &self.shape.shares).centre;
            self.body.position += shift.as_dvec3();
            self.deform(points.into_iter().map(|point| point - shift).collect(), self.velocities.clone());
        }
    }

    /// Works out what water, wind and the floor do to the shell in this tick.
    pub fn find_external_force(&mut self, blocks: &mut Reader) {
        let bounds = self.bounds();
        let centre = self.body.position.with_y(bounds.centre().y);
        self.body.external =
            ExternalForce::on(centre, (bounds.max.y - centre.y) as f32, self.body.velocity.into(), blocks);
    }

    /// Adds the same velocity to every point.
    pub fn add_velocity(&mut self, change: Vec3A) {
        self.velocities.iter_mut().for_each(|velocity| *velocity += change);
        self.body.velocity += change;
    }

    /// Adds to the velocity of each point. `change` is given the point's offset from the centre.
    pub fn kick(&mut self, change: impl Fn(Vec3A) -> Vec3A) {
        self.velocities
            .iter_mut()
            .zip(&self.points)
            .for_each(|(velocity, &point)| *velocity += change(point));
        let measures = self.measures();
        (self.body.velocity, self.wobble_speed) = (measures.velocity, measures.wobble_speed);
    }

    /// Takes the result of a tick from the solver's nodes, and enforces the limits on it.
    pub fn finish_tick(&mut self, nodes: &[Node], own_nodes: ShellNodes, blocks: &mut Reader) {
        let own = || (0..self.shape.rest.len() as u32).map(|point| &nodes[own_nodes.node(point) as usize]);
        let correction = self.body.free_fall_correction(own(), &Stepping::SKINS);
        std::mem::swap(&mut self.points, &mut self.last_points);
        let points = self.points.iter_mut().zip(&self.last_points).zip(&mut self.velocities);
        for (((point, last), velocity), node) in points.zip(own()) {
            let motion = node.displacement() + correction;
            (*point, *velocity) = (last + motion, node.velocity());
        }
        self.loads.clear();
        self.loads.extend(own().map(|node| node.load() * Stepping::SKINS.rate));
        let mut measures = self.measures();
        if self.apply_limits(&measures, blocks) {
            measures = self.measures();
        }

        self.points.iter_mut().for_each(|point| *point -= measures.centre);
        self.body.move_to(self.body.position + measures.centre.as_dvec3());
        (self.body.velocity, self.body.radius) =
            (measures.velocity, measures.radius + self.material.thickness);
        (self.wobble_speed, self.extent) =
            (measures.wobble_speed, measures.extent.map(|corner| corner - measures.centre));
        self.calm_place.count(&mut self.body, &self.points, measures.mean_speed);
        self.body.impulses.sort();
    }

    /// The spin of the whole shell, as if it were a hollow sphere, in rad/s.
    pub fn spin(&self) -> Vec3A {
        let points = self.points.iter().zip(&self.velocities);
        let momentum: Vec3A =
            points.map(|(point, &velocity)| point.cross(velocity - self.body.velocity)).sum();
        momentum * 1.5 / self.points.iter().map(|point| point.length_squared()).sum::<f32>().max(f32::EPSILON)
    }

    /// Whether anything pressed on the shell's underside in the last tick.
    pub fn is_supported(&self) -> bool {
        let is_underneath = |point: &Vec3A| point.y < -0.6 * point.length();
        self.points.iter().zip(&self.loads).any(|(point, &load)| load > 0.0 && is_underneath(point))
    }

    /// The place under the shell's centre that is level with its lowest point.
    pub fn foot(&self) -> DVec3 {
        self.body.position.with_y(self.bounds().min.y)
    }

    fn measures(&self) -> ShellMeasures {
        ShellMeasures::of(&self.points, &self.velocities, &self.shape.shares)
    }
}

#[cfg(test)]
impl Shell {
    /// Makes a skin of 162 points with no forces in it.
    pub fn sample() -> Self {
        let shape = Box::leak(Box::new(ShellShape::new(crate::math::Icosphere::new(2), None)));
        let material = ShellMaterial { scale: 0.6, mass: 1.0, thickness: 0.01, ..ShellMaterial::default() };
        Self::new(
            BodyId(std::num::NonZeroU32::MIN),
            shape,
            material,
            DVec3::ZERO,
            Vec3A::ZERO,
            Quat::IDENTITY,
        )
    }
}
