//! Draws the lining of a fruit box. Its glass walls are a whole block thick, and without a lining the eye takes their
//! outer faces for the ones that stop the fruit.

use bevy::prelude::*;
use glam::DVec3;

use crate::client::art::hex;
use crate::client::draw::marks::Marks;
use crate::client::draw::solids::{Instance, InstanceMaker, RigidModels};
use crate::game::{BoxKind, BoxLayout};

const FRAME: u32 = 0xffcf5c;
/// The radius of the frame's rods in the flat box, and in the deep one, where some are in front of the fruit, m.
const FLAT_ROD: f32 = 0.11;
const DEEP_ROD: f32 = 0.045;
/// The panels are a deep blue, against which every fruit and the guide stand out.
const PANEL: [f32; 4] = [0.02, 0.09, 0.33, 0.8];
const RULING: [f32; 4] = [0.3, 0.5, 0.9, 0.5];

/// Adds a frame of rods that lie against the outside of the space that fruits can fill. In the flat box it is a U in
/// the fruits' own plane, so that it touches them from any point of view.
pub fn add_frame(layout: &BoxLayout, maker: &InstanceMaker, models: &mut RigidModels) {
    let radius = if layout.kind() == BoxKind::Flat { FLAT_ROD } else { DEEP_ROD };
    let (size, margin) = (layout.size(), f64::from(radius));
    let [left, right, back, front] = [-margin, size.x + margin, 0.0, size.z + margin];
    let posts: &[[f64; 2]] = match layout.kind() {
        BoxKind::Flat => &[[left, size.z / 2.0], [right, size.z / 2.0]],
        BoxKind::Deep => &[[left, back], [right, back], [right, front], [left, front], [left, back]],
    };
    let at = |[x, z]: [f64; 2], y: f64| layout.to_world(DVec3::new(x, y, z));
    let paint = Instance { gloss: 0.5, ..maker.plain(layout.to_world(size / 2.0), radius, hex(FRAME)) };
    for &post in posts {
        super::add_rod([at(post, 0.0), at(post, size.y)], paint, maker, models);
    }
    // The rods along the floor are sunk into it, so that fruits lie on them and not in them.
    let heights: &[f64] = if layout.kind() == BoxKind::Flat { &[-0.7 * margin] } else { &[0.0, size.y] };
    for (ends, &y) in posts.windows(2).flat_map(|ends| heights.iter().map(move |y| (ends, y))) {
        super::add_rod([at(ends[0], y), at(ends[1], y)], paint, maker, models);
    }
}

/// Tints what lies behind the fruits: their plane in the flat box, and in the deep one the floor and the far walls,
/// which are ruled in metres to show depth.
pub fn panels(marks: &mut Marks, layout: &BoxLayout) {
    let (size, eye) = (layout.size(), layout.to_local(marks.view.eye));
    let [wide, high, deep] = DVec3::AXES.map(|axis| axis * size);
    if layout.kind() == BoxKind::Flat {
        // A mark is drawn a little nearer than it is, which would cut into the fruits' outlines.
        let behind = DVec3::Z * 0.06_f64.copysign(size.z / 2.0 - eye.z);
        return panel(marks, layout, deep / 2.0 + behind, [wide, high]);
    }
    let faces = [
        (eye.y > 0.0, DVec3::ZERO, [wide, deep]),
        (eye.x > 0.0, DVec3::ZERO, [deep, high]),
        (eye.x < size.x, wide, [deep, high]),
        (eye.z > 0.0, DVec3::ZERO, [wide, high]),
        (eye.z < size.z, deep, [wide, high]),
    ];
    for (_, corner, [first, second]) in
        faces.into_iter().filter(|&(is_seen_from_inside, ..)| is_seen_from_inside)
    {
        panel(marks, layout, corner, [first, second]);
        for (along, across) in [(first, second), (second, first)] {
            for metre in 1..along.length() as u32 {
                let start = corner + along.normalize() * f64::from(metre);
                marks.line([start, start + across].map(|end| layout.to_world(end)), 1.5, RULING);
            }
        }
    }
}

/// Adds a rectangle, which is given by a corner and two sides in the box's own coordinates.
fn panel(marks: &mut Marks, layout: &BoxLayout, corner: DVec3, [first, second]: [DVec3; 2]) {
    let corners = [corner, corner + first, corner + first + second, corner + second];
    marks.piece_of_disc(corners.map(|corner| (layout.to_world(corner), Vec2::ZERO)), PANEL);
}
