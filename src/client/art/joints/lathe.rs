//! Builds the solids that machine parts are made of: turned profiles, tubes and boxes. Their axis is X.
//!
//! A piece is stretched along X when it is drawn. Each vertex holds the share of that stretch that it takes in the X of its
//! `direction`, and keeps its distance from the axis. So a rope or the wire of a spring is as thick at any length.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec3A};

use crate::client::art::Colour;
use crate::client::art::figure::rounded;
use crate::client::art::models::TriangleMesh;

/// How many triangles a piece is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceDetail {
    Fine,
    Coarse,
}

impl PieceDetail {
    pub const ALL: [Self; 2] = [Self::Fine, Self::Coarse];
}

pub struct Lathe {
    pub mesh: TriangleMesh,
    pub detail: PieceDetail,
}

/// One vertex of a sheet.
struct SheetPoint {
    position: Vec3,
    normal: Vec3,
    stretch: f32,
}

impl Lathe {
    /// The first count for a fine piece, and the second for a coarse one.
    pub fn count(&self, fine: u16, coarse: u16) -> u16 {
        if self.detail == PieceDetail::Fine { fine } else { coarse }
    }

    /// Turns a profile of points, each an X and a radius, with a crease at each. The outside is to the left of its way.
    pub fn turn(&mut self, colour: Colour, profile: &[[f32; 2]]) {
        profile.array_windows::<2>().for_each(|side| self.turn_smooth(colour, side));
    }

    /// Turns a profile with no creases.
    pub fn turn_smooth(&mut self, colour: Colour, profile: &[[f32; 2]]) {
        let (last, sides) = (profile.len() - 1, self.count(20, 7));
        self.sheet(colour, [last as u16, sides], |row, round| {
            let [before, here, after] =
                [row.saturating_sub(1), row, (row + 1).min(last)].map(|row| Vec2::from(profile[row]));
            let outwards = (after - before).perp().normalize();
            let turned = |point: Vec2| Vec3::X * point.x + round * point.y;
            SheetPoint { position: turned(here), normal: turned(outwards), stretch: 0.0 }
        });
    }

    /// Adds an open tube that takes the whole stretch. `radius` is given the share of the way along it.
    pub fn tube(&mut self, colour: Colour, [rings, sides]: [u16; 2], radius: impl Fn(f32) -> f32) {
        self.sheet(colour, [rings, sides], |ring, round| {
            let stretch = ring as f32 / f32::from(rings);
            SheetPoint { position: round * radius(stretch), normal: round, stretch }
        });
    }

    /// Adds a helix of radius 1 that takes the whole stretch.
    pub fn helix(&mut self, colour: Colour, turns: u16, wire: f32) {
        let (rings, sides) = (turns * self.count(14, 5), self.count(6, 3));
        self.sheet(colour, [rings, sides], |ring, round| {
            let stretch = ring as f32 / f32::from(rings);
            let outwards = Quat::from_rotation_x(TAU * f32::from(turns) * stretch) * Vec3::Y;
            let normal = outwards * round.y - Vec3::X * round.z;
            SheetPoint { position: outwards + normal * wire, normal, stretch }
        });
    }

    /// Adds a box with sharp edges, and then turns it about X by an angle.
    pub fn block(&mut self, colour: Colour, middle: [f32; 3], half: [f32; 3], angle: f32) {
        let (turn, cube) = (Quat::from_rotation_x(angle), TriangleMesh::cube());
        for face in cube.vertices.as_chunks::<4>().0 {
            let corners = face.map(|corner| {
                turn * (Vec3A::from(middle) + Vec3A::from(half) * Vec3A::from(corner.position))
            });
            let normals = face.map(|corner| turn * Vec3A::from(corner.normal));
            self.mesh.add_mesh(&corners, &normals, &[Vec3A::Y; 4], &[[0, 1, 2], [0, 2, 3]], colour);
        }
    }

    /// Adds a box with rounded edges, which is tipped about X by an angle where it is.
    pub fn cushion(&mut self, colour: Colour, middle: [f32; 3], half: [f32; 3], tip: f32) {
        let turn = Quat::from_rotation_x(tip);
        self.blob(colour, |way| Vec3A::from(middle) + turn * (rounded(way) * Vec3A::from(half)));
    }

    /// Adds what `shape` makes of a unit sphere.
    pub fn blob(&mut self, colour: Colour, shape: impl Fn(Vec3A) -> Vec3A) {
        let subdivisions = if self.detail == PieceDetail::Fine { 3 } else { 1 };
        self.mesh.add(subdivisions, colour, shape);
    }

    /// Adds a sheet that is wrapped round X. `point` is given the number of a ring, and a unit vector away from the axis.
    fn sheet(&mut self, colour: Colour, [rings, sides]: [u16; 2], point: impl Fn(usize, Vec3) -> SheetPoint) {
        let cells = |rings: u16| (0..rings).flat_map(move |ring| (0..sides).map(move |side| (ring, side)));
        let round = |side: u16| Quat::from_rotation_x(TAU * f32::from(side) / f32::from(sides)) * Vec3::Y;
        let points: Vec<SheetPoint> =
            cells(rings + 1).map(|(ring, side)| point(ring.into(), round(side))).collect();
        let index = |ring: u16, side: u16| ring * sides + side % sides;
        let quad = |(ring, side): (u16, u16)| {
            let [a, b, c, d] =
                [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(on, round)| index(ring + on, side + round));
            [[a, b, c], [a, c, d]]
        };
        let triangles: Vec<[u16; 3]> = cells(rings).flat_map(quad).collect();
        let each =
            |of: fn(&SheetPoint) -> Vec3| points.iter().map(|point| of(point).into()).collect::<Vec<Vec3A>>();
        let directions = each(|point| Vec3::new(point.stretch, 1.0, 0.0));
        self.mesh.add_mesh(
            &each(|point| point.position),
            &each(|point| point.normal),
            &directions,
            &triangles,
            colour,
        );
    }
}
