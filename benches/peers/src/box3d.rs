//! The pit, in Box3D.

use boxddd::{BodyId, BodyType, BoxHull, Foundation, Result, ShapeDef, Vec3, World};
use squishbox::TICK_RATE;
use squishbox::bench::{SECONDS, time};
use squishbox::glam::{DVec3, Quat};

use crate::scenes::{FRICTION, slabs};

pub struct Box3d {
    foundation: &'static Foundation,
    pub world: World,
    pub ground: BodyId,
}

impl Box3d {
    /// An empty pit of some width, or else open ground. Nothing in it sleeps.
    pub fn new(pit: Option<i32>) -> Result<Self> {
        let foundation = Foundation::initialize_default()?;
        let def = foundation.world_def_builder().gravity(Vec3::new(0.0, -9.8, 0.0)).worker_count(1);
        let mut world = foundation.create_world(def.build()?)?;
        let ground = world.create_body(foundation.body_def_builder().build()?)?;
        let mut engine = Self { foundation, world, ground };
        slabs(pit).into_iter().try_for_each(|[centre, half]| engine.add_box(ground, centre, half, 1.0))?;
        Ok(engine)
    }

    pub fn add_body(&mut self, at: DVec3, orientation: Quat) -> Result<BodyId> {
        let def = self.foundation.body_def_builder().body_type(BodyType::Dynamic).enable_sleep(false);
        let rotation = boxddd::Quat { v: orientation.xyz().to_array().into(), s: orientation.w };
        self.world.create_body(def.position(to_box3d(at)).rotation(rotation).build()?)
    }

    pub fn add_box(&mut self, body: BodyId, centre: DVec3, half: DVec3, density: f32) -> Result<()> {
        let ([x, y, z], material) = (half.as_vec3().to_array(), self.material(density)?);
        self.world.create_hull_shape(body, &material, &BoxHull::offset(x, y, z, to_box3d(centre))?).map(drop)
    }

    pub fn material(&self, density: f32) -> Result<ShapeDef> {
        self.foundation.shape_def_builder().density(density).friction(FRICTION).build()
    }

    /// Runs the scene, and gives the ms that each simulated second took.
    pub fn time(&mut self, substeps: usize) -> f64 {
        time("Box3D", SECONDS, || self.step(substeps))
    }

    pub fn step(&mut self, substeps: usize) {
        self.world.step((TICK_RATE as f32).recip(), substeps as i32).expect("the step is valid");
    }

    /// The position, the orientation and the speed of a body.
    pub fn state(&self, body: BodyId) -> Result<(DVec3, Quat, f64)> {
        let (at, turn) = (self.world.body_position(body)?, self.world.body_rotation(body)?);
        let Vec3 { x, y, z } = self.world.body_linear_velocity(body)?;
        let speed = DVec3::from([x, y, z].map(f64::from)).length();
        Ok((
            [at.x, at.y, at.z].map(f64::from).into(),
            Quat::from_xyzw(turn.v.x, turn.v.y, turn.v.z, turn.s),
            speed,
        ))
    }
}

pub fn to_box3d(point: DVec3) -> Vec3 {
    point.as_vec3().to_array().into()
}
