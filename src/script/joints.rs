//! Reads the commands that make and tune joints.

use glam::DVec3;

use super::arguments::{Arguments, Problem, choose, number, quoted};
use super::nouns::toy_id;
use crate::game::{Command, Facing, Game};
use crate::physics::{JointId, JointKind, JointSetting, JointSettings};
use crate::toys::{Joining, ToyId};
use crate::world::Channel;

const AXES: [(&str, DVec3); 3] = [("x", DVec3::X), ("y", DVec3::Y), ("z", DVec3::Z)];

/// One `setting=value` of a joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum JointChange {
    /// With `auto`, the number is left to the game.
    Number(JointSetting, Option<f32>),
    Channel(Option<Channel>),
    Direction(DVec3),
}

pub(super) fn join(args: &mut Arguments) -> Result<Command, Problem> {
    let kind =
        args.one_of("joint", JointKind::all().filter(|kind| !kind.is_attachment()), |kind| kind.name())?;
    args.usage = match kind {
        JointKind::Rope => "join rope A B X Y Z X2 Y2 Z2 [length=]",
        JointKind::Spring => "join spring A B X Y Z X2 Y2 Z2 [length=] [stiffness=] [damping=]",
        JointKind::Hinge | JointKind::Slider => {
            "join hinge|slider A B X Y Z [axis=] [speed=] [strength=] [channel=]"
        }
        _ => "join ball|weld A B X Y Z",
    };
    let (toys, point) = ([toy_or_world(args, "A")?, toy_or_world(args, "B")?], args.point()?);
    let points = [point, if kind.is_line() { args.point()? } else { point }];
    with_changes(Joining::between(kind, toys, points), args)
}

pub(super) fn attach(args: &mut Arguments) -> Result<Command, Problem> {
    let kind =
        args.one_of("attachment", JointKind::all().filter(|kind| kind.is_attachment()), |kind| kind.name())?;
    args.usage = match kind {
        JointKind::Balloon => "attach balloon ID X Y Z [force=] [speed=] [channel=]",
        JointKind::Thruster => "attach thruster ID X Y Z DX DY DZ [force=] [channel=]",
        JointKind::Wheel => "attach wheel ID X Y Z [axis=] [radius=] [speed=]",
        _ => "attach seat ID X Y Z [facing=]",
    };
    let mut joining = Joining::on(kind, toy_id(args)?, args.point()?);
    if kind == JointKind::Thruster {
        joining = joining.along(DVec3::new(args.number("DX")?, args.number("DY")?, args.number("DZ")?));
    }
    with_changes(joining, args)
}

fn with_changes(mut joining: Joining, args: &mut Arguments) -> Result<Command, Problem> {
    let direction = match joining.settings.kind() {
        JointKind::Hinge | JointKind::Slider | JointKind::Wheel => Some("axis"),
        JointKind::Seat => Some("facing"),
        _ => None,
    };
    for change in changes(&[joining.settings.kind()], direction, args)? {
        match change {
            JointChange::Direction(direction) => joining = joining.along(direction),
            _ => joining.settings = changed(joining.settings, &[change])?,
        }
    }
    Ok(Command::Join(joining))
}

pub(super) fn joint_id(args: &mut Arguments) -> Result<JointId, Problem> {
    let number = args.number("JOINT")?;
    let id = JointId::new(number as u64).filter(|_| number.fract() == 0.0);
    id.ok_or_else(|| format!("JOINT must be a joint's id from `show joints`, not {number}"))
}

/// Reads the rest of the line as the settings of a tool.
pub(super) fn with_tool_settings(
    settings: JointSettings,
    args: &mut Arguments,
) -> Result<JointSettings, Problem> {
    changed(settings, &changes(&[settings.kind()], None, args)?)
}

/// Reads the rest of the line as settings of any kind of joint, of which there must be some.
pub(super) fn any_changes(args: &mut Arguments) -> Result<Vec<JointChange>, Problem> {
    if args.peek().is_none() {
        args.word("a setting")?;
    }
    changes(&JointKind::all().collect::<Vec<JointKind>>(), None, args)
}

/// The command that makes some changes to a joint as it is now.
pub(super) fn tuning(game: &Game, id: JointId, changes: &[JointChange]) -> Result<Command, Problem> {
    let joint = game.joint(id).ok_or_else(|| crate::game::CommandError::NoJoint(id).to_string())?;
    Ok(Command::TuneJoint(id, changed(joint.settings(), changes)?))
}

fn changed(settings: JointSettings, changes: &[JointChange]) -> Result<JointSettings, Problem> {
    let changed = changes.iter().try_fold(settings, |settings, change| match *change {
        JointChange::Number(setting, value) => settings.with(setting, value),
        JointChange::Channel(channel) => settings.on_channel(channel),
        JointChange::Direction(_) => Ok(settings),
    });
    changed.map_err(|error| error.to_string())
}

fn toy_or_world(args: &mut Arguments, what: &str) -> Result<Option<ToyId>, Problem> {
    let word = args.word(what)?;
    let whole = word.parse::<f64>().ok().filter(|number| number.fract() == 0.0);
    match whole.and_then(|number| ToyId::new(number as u64)) {
        None if !word.eq_ignore_ascii_case("world") => {
            Err(format!("{what} must be a toy's id from `show toys`, or `world`, not {}", quoted(word)))
        }
        id => Ok(id),
    }
}

/// Reads the rest of the line as settings of some kinds of joint. One of them may be a `direction` of that name.
fn changes(
    kinds: &[JointKind],
    direction: Option<&'static str>,
    args: &mut Arguments,
) -> Result<Vec<JointChange>, Problem> {
    let mut numbers: Vec<JointSetting> =
        kinds.iter().flat_map(|kind| kind.settings()).map(|known| known.0).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let channel = kinds.iter().any(|kind| kind.takes_channel()).then_some("channel");
    let names: Vec<&str> =
        numbers.iter().map(|setting| setting.name()).chain(direction).chain(channel).collect();

    let mut changes = Vec::new();
    while args.peek().is_some_and(|word| word.contains('=')) {
        let (name, value) = args.word("a setting")?.split_once('=').unwrap_or_default();
        if names.is_empty() {
            return Err(format!(
                "a {} has no settings, so {} is not expected",
                kinds[0].name(),
                quoted(name)
            ));
        }
        let name = choose(name, "setting", names.iter().copied(), |name| name)?;
        changes.push(match (name, numbers.iter().find(|setting| setting.name() == name)) {
            (_, Some(&setting)) if value.eq_ignore_ascii_case("auto") => JointChange::Number(setting, None),
            (_, Some(&setting)) => JointChange::Number(setting, Some(number(value, name)? as f32)),
            ("axis", _) => JointChange::Direction(choose(value, name, AXES, |axis| axis.0)?.1),
            ("facing", _) => {
                JointChange::Direction(choose(value, name, Facing::all(), |it| it.name())?.step().as_dvec3())
            }
            _ => {
                let channels = Channel::ALL.into_iter().map(Some).chain([None]);
                JointChange::Channel(choose(value, name, channels, |channel| {
                    channel.map_or("none", Channel::name)
                })?)
            }
        });
    }
    Ok(changes)
}
