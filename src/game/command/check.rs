//! The checks of a command that need no game.

use glam::{DVec3, Vec3};

use super::{Command, CommandError};
use crate::game::Day;
use crate::game::editing::{BLAST_RADII, check_span};
use crate::game::sandbox::SLOWEST;
use crate::math::BlockBox;
use crate::physics::TOP_SPEED;
use crate::toys::{Joining, Prop};
use crate::world::{EDIT_LIMIT, Figure, Repeat, WORLD};

/// The player and toys can be put this far from the origin along each axis, in metres: the world and some air.
pub(super) const PLACE_LIMIT: DVec3 = DVec3::new(1_001_000.0, 100_000.0, 1_001_000.0);

impl Command {
    /// Checks all that can be checked without a game. A game does this itself before it carries a command out.
    pub fn check(&self) -> Result<(), CommandError> {
        match *self {
            Self::Fill(region, _)
            | Self::Replace(region, ..)
            | Self::ReplaceMaterial(region, ..)
            | Self::Copy(region)
            | Self::Loosen(region)
            | Self::Draw(Figure::Hollow(region) | Figure::Ball(region) | Figure::Walls(region), _) => {
                check_edit(region)
            }
            Self::LoosenSoft(region, squish) => check_squish(squish).and_then(|()| check_edit(region)),
            Self::LoosenBuild(pos, squish) => check_squish(squish).and_then(|()| check_inside(pos.into())),
            Self::Cut(_, point, normal) => check_finite(normal.to_array()).and_then(|()| check_place(point)),
            Self::Join(ref joining) => check_joining(joining),
            Self::Move(region, by) => {
                check_edit(region).and_then(|()| check_inside(region.moved_saturating(by)))
            }
            Self::Stack(region, axis, count) => check_edit(region)
                .and_then(|()| check_edit(Repeat { axis: axis as usize, count }.extent(region))),
            Self::Draw(line, _) => check_inside(line.extent()),
            Self::Place(ref model, corner) => check_inside(model.placed_at(corner)),
            Self::PlaceBlueprint(ref blueprint, corner) => check_inside(blueprint.model.placed_at(corner)),
            Self::Paste(corner) => check_inside(corner.into()),
            Self::Teleport(place) => check_place(place),
            Self::Look(look) => check_finite([look.yaw, look.pitch]),
            Self::Aim(x, z) => check_finite([x].into_iter().chain(z)),
            Self::Reach(distance) => check_finite([distance]),
            Self::Throw(speed) => check_throw(speed),
            Self::Spawn(_, place, velocity) => check_velocity(velocity).and_then(|()| check_place(place)),
            Self::Push(_, velocity, spin) => check_velocity(velocity)
                .and_then(|()| check_finite(spin.unwrap_or_default().as_dvec3().to_array())),
            Self::Twist(right, away) => check_finite([right, away]),
            Self::Blast(_, radius) if !BLAST_RADII.contains(&radius) => {
                Err(CommandError::NoSuchBlast(radius))
            }
            Self::Blast(centre, _) => check_place(centre),
            Self::Time(hour) if !(0.0..=Day::HOURS).contains(&hour) => Err(CommandError::NoSuchHour(hour)),
            Self::Slow(times) if !(1..=SLOWEST).contains(&times) => Err(CommandError::NoSuchSlowdown(times)),
            _ => self.machine_site().map_or(Ok(()), |site| check_edit(site.blocks())),
        }
    }
}

fn check_finite(numbers: impl IntoIterator<Item = f64>) -> Result<(), CommandError> {
    if numbers.into_iter().all(f64::is_finite) { Ok(()) } else { Err(CommandError::NotFinite) }
}

fn check_joining(joining: &Joining) -> Result<(), CommandError> {
    joining.places().into_iter().try_for_each(check_place)?;
    check_span(joining.places())?;
    if let Some(direction) = joining.direction {
        check_finite(direction.to_array())?;
        direction.try_normalize().ok_or(CommandError::NoDirection)?;
    }
    match joining.toys {
        [None, _] | [_, Some(_)] if joining.settings.kind().is_attachment() => {
            Err(CommandError::NothingToAttachTo)
        }
        [a, b] if a == b => Err(CommandError::NothingToJoin),
        _ => Ok(()),
    }
}

fn check_squish(squish: f32) -> Result<(), CommandError> {
    Ok(Prop::default().squished(squish).map(drop)?)
}

fn check_place(place: DVec3) -> Result<(), CommandError> {
    check_finite(place.to_array())?;
    if place.abs().cmpgt(PLACE_LIMIT).any() { Err(CommandError::TooFar) } else { Ok(()) }
}

fn check_throw(speed: f64) -> Result<(), CommandError> {
    check_finite([speed])?;
    if speed.abs() > TOP_SPEED.into() { Err(CommandError::TooFast(speed.abs())) } else { Ok(()) }
}

fn check_velocity(velocity: Vec3) -> Result<(), CommandError> {
    match velocity.as_dvec3().length() {
        speed if speed.is_nan() => Err(CommandError::NotFinite),
        speed if speed as f32 > TOP_SPEED => Err(CommandError::TooFast(speed)),
        _ => Ok(()),
    }
}

fn check_inside(region: BlockBox) -> Result<(), CommandError> {
    let outside = [region.min(), region.max()].into_iter().find(|&end| !WORLD.contains(end));
    outside.map_or(Ok(()), |outside| Err(CommandError::OutsideWorld(outside)))
}

/// Checks a region whose every block may be read or written.
fn check_edit(region: BlockBox) -> Result<(), CommandError> {
    check_inside(region)?;
    if region.volume() > EDIT_LIMIT { Err(CommandError::TooManyBlocks(region.volume())) } else { Ok(()) }
}
