//! Rigid props, beside rapier and Box3D at several settings each.

use rapier3d::prelude::*;
use squishbox::bench::{MeasuredProp, PropPile, PropScene, SECONDS, time};
use squishbox::glam::{DVec3, Quat};

use crate::box3d::Box3d;
use crate::rapier::{self, from_rapier, to_rapier};
use crate::scenes::{Contender, FRICTION, medians, ratio};

/// The density of the props, in kg/m³.
const DENSITY: f32 = 10.0;
/// A run is steady if no overlap is deeper than this at its end, in metres.
const DEEPEST_OVERLAP: f64 = 0.03;
/// The top of a steady pyramid has also moved no farther than this, in metres.
const SAG: f64 = 0.25;
/// Each time is the median of this many runs.
const ROUNDS: usize = 5;

/// How rapier is given a model.
#[derive(Clone, Copy)]
enum Form {
    Boxes,
    Voxels,
}

pub fn compare() -> Vec<(&'static str, f64)> {
    println!(
        "{:<22}{:<22}{:>10}{:>21}{:>18}{:>15}{:>8}",
        "scene",
        "engine and substeps",
        "ms per s",
        "deepest overlap, mm",
        "mean speed, mm/s",
        "top moved, mm",
        "steady"
    );
    let scenes = [
        ("crates-1k", PropScene::crates(1000, 12), Form::Boxes),
        ("pyramid-50", PropScene::pyramid(50), Form::Boxes),
        ("tables-200", PropScene::tables(), Form::Voxels),
        ("tables-200-as-boxes", PropScene::tables(), Form::Boxes),
        ("tumbled-200", PropScene::tumbled_tables(), Form::Voxels),
        ("tumbled-200-as-boxes", PropScene::tumbled_tables(), Form::Boxes),
    ];
    scenes.map(|(name, scene, form)| (name, compare_on(name, &scene, form))).into()
}

fn compare_on(name: &str, scene: &PropScene, form: Form) -> f64 {
    let mut contenders: Vec<Contender<Vec<MeasuredProp>>> =
        vec![("squishbox".into(), Box::new(|| on_squishbox(scene)))];
    for substeps in [1, 2, 4] {
        contenders.push((format!("rapier3d {substeps}"), Box::new(move || on_rapier(scene, form, substeps))));
        if let Form::Boxes = form {
            let run = move || on_box3d(scene, substeps).expect("the scene is valid");
            contenders.push((format!("Box3D {substeps}"), Box::new(run)));
        }
    }
    let runs: Vec<(f64, PropPile)> =
        medians(ROUNDS, &contenders).into_iter().map(|(time, props)| (time, scene.measure(&props))).collect();
    let is_steady = |pile: &PropPile| {
        pile.deepest_overlap < DEEPEST_OVERLAP && (scene.pit.is_some() || pile.last_moved < SAG)
    };
    for ((engine, _), (time, pile)) in contenders.iter().zip(&runs) {
        let (overlap, speed) = (1e3 * pile.deepest_overlap, 1e3 * pile.mean_speed);
        let moved = if scene.pit.is_none() { format!("{:.0}", 1e3 * pile.last_moved) } else { String::new() };
        let steady = if is_steady(pile) { "yes" } else { "no" };
        println!("{name:<22}{engine:<22}{time:>10.1}{overlap:>21.1}{speed:>18.2}{moved:>15}{steady:>8}");
    }
    ratio(&runs, is_steady)
}

fn on_squishbox(scene: &PropScene) -> (f64, Vec<MeasuredProp>) {
    let mut yard = scene.yard();
    (yard.time("squishbox", SECONDS, 1), yard.props())
}

/// The centre and the half-size of each box of the model.
fn boxes(scene: &PropScene) -> impl Iterator<Item = (DVec3, DVec3)> {
    scene.boxes.iter().map(|part| (part.bounds().centre(), part.size().as_dvec3() / 2.0))
}

fn on_rapier(scene: &PropScene, form: Form, substeps: usize) -> (f64, Vec<MeasuredProp>) {
    let mut world = rapier::ground(scene.pit);
    world.integration_parameters.num_solver_iterations = substeps;
    let colliders: Vec<ColliderBuilder> = match form {
        Form::Boxes => boxes(scene)
            .map(|(centre, half)| (to_rapier(centre), to_rapier(half)))
            .map(|(centre, half)| ColliderBuilder::cuboid(half.x, half.y, half.z).translation(centre))
            .collect(),
        Form::Voxels => {
            let cells = scene.boxes.iter().flat_map(|part| part.iter()).map(|cell| cell.0.to_array().into());
            vec![ColliderBuilder::voxels(Vector::ONE, &cells.collect::<Vec<IVector>>())]
        }
    };
    let mut add = |&(origin, orientation): &(DVec3, Quat)| {
        let pose = Pose::from_parts(to_rapier(origin), Rotation::from_array(orientation.to_array()));
        let body = world.insert_body(RigidBodyBuilder::dynamic().pose(pose).can_sleep(false));
        for collider in &colliders {
            world.insert_collider(collider.clone().density(DENSITY).friction(FRICTION), Some(body));
        }
        body
    };
    let bodies: Vec<RigidBodyHandle> = scene.starts.iter().map(&mut add).collect();
    let time = time("rapier3d", SECONDS, || world.step());
    let measured = bodies.into_iter().map(|handle| &world.bodies[handle]).map(|body| MeasuredProp {
        origin: from_rapier(body.translation()),
        orientation: Quat::from_array(body.rotation().to_array()),
        speed: body.linvel().length().into(),
    });
    (time, measured.collect())
}

fn on_box3d(scene: &PropScene, substeps: usize) -> boxddd::Result<(f64, Vec<MeasuredProp>)> {
    let (mut engine, mut bodies) = (Box3d::new(scene.pit)?, Vec::new());
    for &(origin, orientation) in &scene.starts {
        let body = engine.add_body(origin, orientation)?;
        boxes(scene).try_for_each(|(centre, half)| engine.add_box(body, centre, half, DENSITY))?;
        bodies.push(body);
    }
    let time = engine.time(substeps);
    let measured = |body| {
        engine.state(body).map(|(origin, orientation, speed)| MeasuredProp { origin, orientation, speed })
    };
    Ok((time, bodies.into_iter().map(measured).collect::<boxddd::Result<_>>()?))
}
