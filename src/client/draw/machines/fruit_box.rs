//! Draws a fruit box's dropper, its limit line and its guide.

use bevy::prelude::*;
use glam::DVec3;

use crate::client::art::Colour;
use crate::client::art::toys::ToyTexture;
use crate::client::draw::marks::{GUIDE, Marks};
use crate::client::draw::solids::{Instance, InstanceMaker, RigidModels, ToyPictures};
use crate::client::view::Faces;
use crate::game::{BoxKind, FruitBox, Game};

const CALM_LINE: [f32; 4] = [1.0, 0.45, 0.08, 0.9];
const ALARMED_LINE: [f32; 4] = [1.0, 0.0, 0.0, 1.0];

/// Adds the little cloud that carries a box's next fruit, and the fruit once it is ready.
pub fn add_dropper(fruit_box: &FruitBox, faces: &Faces, maker: &InstanceMaker, models: &mut RigidModels) {
    /// The offset and radius of each puff, m.
    const PUFFS: [([f64; 3], f32); 4] = [
        ([0.0, 0.28, 0.0], 0.27),
        ([-0.3, 0.2, 0.0], 0.2),
        ([0.3, 0.2, 0.0], 0.2),
        ([0.13, 0.42, -0.05], 0.2),
    ];
    if fruit_box.ending().is_some() {
        return;
    }
    let (tier, centre) = (fruit_box.held(), fruit_box.dropper());
    let place = |local: DVec3| fruit_box.layout().to_world(local);
    if fruit_box.is_ready() {
        let fruit = maker.fruit(tier, place(centre), tier.radius(), fruit_box.layout().stand().turn());
        let pictures = ToyPictures::new(ToyTexture::Fruit(tier), Some(faces.idle(tier.number().into())));
        models.add_round(&maker.view, Some(tier), Instance { pictures, ..fruit });
    }
    for (puff, radius) in PUFFS {
        let at = place(centre + DVec3::from(puff) + DVec3::Y * 0.42);
        models.add_round(&maker.view, None, maker.plain(at, radius, Colour::splat(1.25)));
    }
}

/// Adds the line that the pile must stay under. It turns red and thickens while a fruit is over it.
pub fn limit_line(marks: &mut Marks, fruit_box: &FruitBox) {
    let (layout, danger) = (fruit_box.layout(), fruit_box.danger().min(1.0));
    let corner =
        |(x, z): (f64, f64)| layout.to_world((layout.size() * DVec3::new(x, 0.0, z)).with_y(layout.line()));
    let path: &[(f64, f64)] = match layout.kind() {
        BoxKind::Flat => &[(0.0, 0.5), (1.0, 0.5)],
        BoxKind::Deep => &[(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0), (0.0, 0.0)],
    };
    for ends in path.windows(2) {
        let colour = Vec4::from(CALM_LINE).lerp(ALARMED_LINE.into(), (3.0 * danger).min(1.0));
        marks.line([corner(ends[0]), corner(ends[1])], 3.0 + 5.0 * danger, colour.into());
    }
}

/// Adds a dashed line from the held fruit down to an outline of where it will land.
pub fn guide(marks: &mut Marks, fruit_box: &FruitBox, game: &Game) {
    // The guide ignores a fruit that is still falling, since it will have moved on before the next one lands.
    let obstacles = game.toys().filter(|toy| !toy.is_fruit() || toy.has_touched());
    let landing = fruit_box.landing(obstacles).0;
    let (layout, radius) = (fruit_box.layout(), f64::from(fruit_box.held().radius()));
    let centre = layout.to_world(landing);
    marks.dashes(layout.to_world(landing.with_y(fruit_box.dropper().y - radius)), centre.y + radius);
    marks.ring(centre, [Vec3::X, Vec3::Y].map(|way| (marks.view.turn * way).as_dvec3() * radius), GUIDE);
}
