//! The grammar of the command language. Each command has one row, with its form, its help and its parser.

use std::num::NonZeroU8;
use std::path::PathBuf;

use glam::{DVec3, IVec3};

use super::arguments::{Arguments, Problem, quoted};
use super::joints::{self, JointChange, joint_id};
use super::nouns::{
    actions, block, block_of_another_game, changes, squish, surveyable, toy_id, with_block_settings,
    with_toy_settings,
};
use super::report::{Query, Surveyed};
use super::source::words;
use super::{ClipRequest, QualityLevel, ShippedBlueprint, WindowOption};
use crate::game::{
    Axis, Command, Day, Facing, Form, Item, MachineKind, REWIND_SECONDS, Scene, Slot, Stand, THROW_SPEED,
};
use crate::math::{BlockBox, BlockPos, Look, ticks};
use crate::physics::JointId;
use crate::player::Movement;
use crate::scenery::VIEW_DISTANCES;
use crate::toys::{Jelly, Plush, Prop, ReadyProp, Tier, Toy};
use crate::world::{Block, Channel, Figure};

/// The longest single wait, in seconds.
const WAIT_LIMIT: f64 = 86_400.0;
/// The longest clip, in seconds.
const CLIP_LIMIT: f64 = 60.0;
/// The ways that a stack can go, each with its axis and its sign.
const WAYS: [(&str, Axis, i32); 6] = [
    ("north", Axis::Z, -1),
    ("east", Axis::X, 1),
    ("south", Axis::Z, 1),
    ("west", Axis::X, -1),
    ("up", Axis::Y, 1),
    ("down", Axis::Y, -1),
];

/// One line of a script, parsed.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Statement {
    Do(Command),
    Wait {
        ticks: u32,
    },
    Rewind {
        ticks: u32,
    },
    /// Waits until the machine is ready, aims it and drops.
    Drop {
        x: f64,
        z: Option<f64>,
    },
    /// Changes some settings of a joint, and leaves the rest as they are.
    TuneJoint(JointId, Vec<JointChange>),
    Import(PathBuf, Option<BlockPos>),
    Shipped(ShippedBlueprint, Option<BlockPos>),
    Export {
        path: PathBuf,
        region: BlockBox,
        overwrite: bool,
    },
    Save,
    Show(Query),
    /// `show region` and `show water`, which are the only reports that may take long.
    Survey(Surveyed, BlockBox),
    Screenshot(PathBuf),
    Clip(ClipRequest),
    Window(WindowOption),
    Help,
    Quit,
}

/// A command's form, its line of help, and the function that reads its arguments.
struct Rule(&'static str, &'static str, fn(&mut Arguments) -> Result<Statement, Problem>);

fn command(command: Command) -> Result<Statement, Problem> {
    Ok(Statement::Do(command))
}

fn show(query: Query) -> Result<Statement, Problem> {
    Ok(Statement::Show(query))
}

const COMMANDS: &[Rule] = &[
    Rule("scene NAME [SEED]", "starts a new world", |args| {
        let scene = args.one_of("scene", Scene::all(), |scene| scene.name())?;
        command(Command::Scene(scene, if args.peek().is_some() { args.seed()? } else { Scene::DEFAULT_SEED }))
    }),
    Rule("movement standard|classic", "changes how the player moves", |args| {
        command(Command::Movement(args.one_of("movement", Movement::all(), |movement| movement.name())?))
    }),
    Rule("set X Y Z BLOCK", "sets one block", |args| {
        command(Command::Fill(args.block_pos()?.into(), block(args)?))
    }),
    Rule("fill X1 Y1 Z1 X2 Y2 Z2 BLOCK", "fills a box", |args| {
        command(Command::Fill(args.region()?, block(args)?))
    }),
    Rule("hollow X1 Y1 Z1 X2 Y2 Z2 BLOCK", "draws a box's shell, with air inside", |args| {
        command(Command::Draw(Figure::Hollow(args.region()?), block(args)?))
    }),
    Rule("walls X1 Y1 Z1 X2 Y2 Z2 BLOCK", "draws a box's four sides", |args| {
        command(Command::Draw(Figure::Walls(args.region()?), block(args)?))
    }),
    Rule("replace X1 Y1 Z1 X2 Y2 Z2 OLD NEW", "replaces one block with another in a box", |args| {
        command(Command::Replace(args.region()?, block(args)?, block(args)?))
    }),
    Rule("replace-material X1 Y1 Z1 X2 Y2 Z2 OLD NEW", "does so for a material, and keeps shapes", |args| {
        command(Command::ReplaceMaterial(args.region()?, block(args)?, block(args)?))
    }),
    Rule("line X1 Y1 Z1 X2 Y2 Z2 BLOCK", "draws a line", |args| {
        command(Command::Draw(Figure::Line(args.block_pos()?, args.block_pos()?), block(args)?))
    }),
    Rule("sphere X Y Z RADIUS BLOCK", "draws a ball round a block", |args| {
        let BlockPos(centre) = args.block_pos()?;
        let radius = args
            .counted("RADIUS", "0 to 127", |radius| (radius < 128).then_some(IVec3::splat(radius.into())))?;
        let region =
            BlockBox::new(BlockPos(centre.saturating_sub(radius)), BlockPos(centre.saturating_add(radius)));
        command(Command::Draw(Figure::Ball(region), block(args)?))
    }),
    Rule("move X1 Y1 Z1 X2 Y2 Z2 DX DY DZ", "moves a box's blocks", |args| {
        command(Command::Move(args.region()?, args.offset()?))
    }),
    Rule("stack X1 Y1 Z1 X2 Y2 Z2 COUNT WAY", "repeats a box's blocks beside it", |args| {
        let (region, count) = (args.region()?, args.whole("COUNT", 1)?);
        let (_, axis, sign) = args.one_of("way", WAYS, |way| way.0)?;
        command(Command::Stack(region, axis, sign * count))
    }),
    Rule("copy X1 Y1 Z1 X2 Y2 Z2", "puts a box on the clipboard", |args| {
        command(Command::Copy(args.region()?))
    }),
    Rule("turn [DEGREES]", "turns the clipboard clockwise", |args| {
        match if args.peek().is_some() { args.number("DEGREES")? } else { 90.0 } {
            degrees if degrees % 90.0 == 0.0 => {
                command(Command::Turn((degrees.rem_euclid(360.0) / 90.0) as u8))
            }
            degrees => Err(format!("DEGREES must be a multiple of 90, not {degrees}")),
        }
    }),
    Rule("mirror x|y|z", "flips the clipboard along an axis", |args| {
        command(Command::Mirror(
            args.one_of("axis", [(Axis::X, "x"), (Axis::Y, "y"), (Axis::Z, "z")], |axis| axis.1)?.0,
        ))
    }),
    Rule("paste X Y Z", "puts the clipboard's lowest corner there", |args| {
        command(Command::Paste(args.block_pos()?))
    }),
    Rule("undo", "takes back the last edit or spawn", |_| command(Command::Undo)),
    Rule("redo", "does again what was undone", |_| command(Command::Redo)),
    Rule("import FILE [X Y Z]", "puts a model there, or on the clipboard", |args| {
        Ok(Statement::Import(args.path()?, args.optional(Arguments::block_pos)?))
    }),
    Rule("blueprint NAME [X Y Z]", "does so with one of the game's own contraptions", |args| {
        let shipped = args.one_of("blueprint", ShippedBlueprint::ALL, |shipped| shipped.name)?;
        Ok(Statement::Shipped(shipped, args.optional(Arguments::block_pos)?))
    }),
    Rule(
        "export FILE X1 Y1 Z1 X2 Y2 Z2 [overwrite]",
        "writes a box as a .squish, .schem or .vox file",
        |args| {
            let (path, region) = (args.path()?, surveyable(args)?);
            let overwrite =
                args.peek().map(|_| args.one_of("word", ["overwrite"], |word| word)).transpose()?.is_some();
            Ok(Statement::Export { path, region, overwrite })
        },
    ),
    Rule("save", "writes the world file now", |_| Ok(Statement::Save)),
    Rule("tp X Y Z", "puts the player's feet there", |args| command(Command::Teleport(args.point()?))),
    Rule("home [set]", "goes to the spawn point, or moves that here", |args| {
        let set = args.optional(|args| args.one_of("word", ["set"], |word| word))?;
        command(if set.is_some() { Command::SetHome } else { Command::Home })
    }),
    Rule("fly on|off", "starts or ends a flight", |args| command(Command::Fly(args.switch()?))),
    Rule("look YAW PITCH", "turns the player; 0 is north and 90 east", |args| {
        command(Command::Look(Look { yaw: args.number("YAW")?, pitch: args.number("PITCH")? }))
    }),
    Rule("select ITEM [setting=value...]", "takes up a block, a toy, a machine or a tool", |args| {
        let item = match block_of_another_game(args)? {
            Some(block) => Item::Block(block),
            None => args.one_of("item", Item::all().chain([Item::Block(Block::AIR)]), |item| item.name())?,
        };
        command(Command::Select(match item {
            Item::Toy(toy) if !toy.is_fruit() => Item::Toy(with_toy_settings(toy, args)?),
            Item::Block(kind) => Item::Block(with_block_settings(kind, args)?),
            Item::Joint(settings) => Item::Joint(joints::with_tool_settings(settings, args)?),
            item => item,
        }))
    }),
    Rule("slot NUMBER", "turns to a slot of the hotbar", |args| {
        command(Command::Slot(args.counted("NUMBER", "1 to 9", Slot::new)?))
    }),
    Rule("pick", "takes up the block or the kind of toy in view", |_| command(Command::Pick)),
    Rule("hold ACTION...", "holds actions down", |args| command(Command::Hold(actions(args)?))),
    Rule("release ACTION...", "lets go of actions", |args| command(Command::Release(actions(args)?))),
    Rule("tap ACTION...", "holds actions for the next tick", |args| command(Command::Tap(actions(args)?))),
    Rule("wait SECONDS", "lets time pass", |args| match args.number("SECONDS")? {
        seconds @ 0.0..=WAIT_LIMIT => Ok(Statement::Wait { ticks: ticks(seconds) }),
        seconds => Err(format!("one wait must be from 0 to {WAIT_LIMIT} seconds, not {seconds}")),
    }),
    Rule("rewind SECONDS", "goes back in time, by up to a minute", |args| match args.number("SECONDS")? {
        seconds @ 0.0..=REWIND_SECONDS => Ok(Statement::Rewind { ticks: ticks(seconds) }),
        seconds => Err(format!("SECONDS must be from 0 to {REWIND_SECONDS} for a rewind, not {seconds}")),
    }),
    Rule("fruit TIER X Y Z [VX VY VZ]", "adds a fruit", |args| {
        let tier = match args.peek() {
            Some(word) if word.starts_with(char::is_alphabetic) => {
                args.one_of("fruit", Tier::all(), |tier| tier.name())?
            }
            _ => args.counted("TIER", "1 to 11", Tier::new)?,
        };
        command(Command::Spawn(Toy::Fruit(tier), args.point()?, args.velocity()?))
    }),
    Rule("jelly X Y Z [VX VY VZ] [setting=value...]", "adds a jelly", |args| {
        let (at, velocity) = (args.point()?, args.velocity()?);
        command(Command::Spawn(with_toy_settings(Toy::Jelly(Jelly::default()), args)?, at, velocity))
    }),
    Rule("plush X Y Z [VX VY VZ] [setting=value...]", "adds a plush", |args| {
        let (at, velocity) = (args.point()?, args.velocity()?);
        command(Command::Spawn(with_toy_settings(Toy::Plush(Plush::default()), args)?, at, velocity))
    }),
    Rule("prop X Y Z [VX VY VZ] [setting=value...]", "adds the clipboard's blocks as a prop", |args| {
        let (at, velocity) = (args.point()?, args.velocity()?);
        command(Command::Spawn(with_toy_settings(Toy::Prop(Prop::default()), args)?, at, velocity))
    }),
    Rule("loosen X1 Y1 Z1 X2 Y2 Z2 [squish=]", "turns a box's blocks into props", |args| {
        command(Command::LoosenSoft(args.region()?, squish(args)?))
    }),
    Rule("wand X Y Z [squish=]", "turns the build or the tree that a block is part of into a prop", |args| {
        command(Command::LoosenBuild(args.block_pos()?, squish(args)?))
    }),
    Rule("cut ID X Y Z NX NY NZ", "cuts a soft prop at a point, square to a direction", |args| {
        command(Command::Cut(toy_id(args)?, args.point()?, args.vector(["NX", "NY", "NZ"])?.as_dvec3()))
    }),
    Rule("settle [ID]", "turns a prop back into blocks", |args| {
        command(Command::Settle(args.optional(toy_id)?))
    }),
    Rule("push ID VX VY VZ [WX WY WZ]", "sets a toy's velocity, and its spin", |args| {
        let (id, velocity) = (toy_id(args)?, args.vector(["VX", "VY", "VZ"])?);
        command(Command::Push(id, velocity, args.optional(|args| args.vector(["WX", "WY", "WZ"]))?))
    }),
    Rule("blast X Y Z RADIUS", "digs a crater, and throws toys", |args| {
        command(Command::Blast(args.point()?, args.number("RADIUS")?))
    }),
    Rule("bomb X Y Z [VX VY VZ]", "adds a bomb, which goes off after 3 s", |args| {
        command(Command::Spawn(Toy::Prop(ReadyProp::Bomb.into()), args.point()?, args.velocity()?))
    }),
    Rule("breaking on|off", "sets whether hard hits break props", |args| {
        command(Command::Breaking(args.switch()?))
    }),
    Rule("collapse on|off", "sets whether what is cut off falls", |args| {
        command(Command::Collapse(args.switch()?))
    }),
    Rule("flowing on|off", "sets whether water flows", |args| command(Command::Flowing(args.switch()?))),
    Rule("tune ID setting=value...", "changes a jelly, a plush, or the squish of a prop", |args| {
        let id = toy_id(args)?;
        if args.peek().is_none() {
            args.word("a setting")?;
        }
        command(Command::Tune(id, changes(&Toy::tunable(), args)?))
    }),
    Rule("join KIND A B X Y Z ...", "joins two toys, or a toy and the world", |args| {
        command(joints::join(args)?)
    }),
    Rule("attach KIND ID X Y Z ...", "puts a balloon, a thruster, a wheel or a seat on a toy", |args| {
        command(joints::attach(args)?)
    }),
    Rule("unjoin [JOINT]", "removes a joint or an attachment, or the one in view", |args| {
        command(Command::Unjoin(args.optional(joint_id)?))
    }),
    Rule("tune-joint JOINT setting=value...", "changes a joint or an attachment", |args| {
        Ok(Statement::TuneJoint(joint_id(args)?, joints::any_changes(args)?))
    }),
    Rule("sit [JOINT]", "sits in a seat, or in the nearest", |args| {
        command(Command::Sit(args.optional(joint_id)?))
    }),
    Rule("merging on|off", "sets whether fruits merge", |args| command(Command::Merging(args.switch()?))),
    Rule("sleeping on|off", "sets whether toys fall asleep", |args| {
        command(Command::Sleeping(args.switch()?))
    }),
    Rule("time HOUR", "sets the time of day, from 0 to 24 or by name", |args| {
        command(Command::Time(match args.peek() {
            Some(word) if word.starts_with(char::is_alphabetic) => {
                args.one_of("time", Day::NAMED, |named| named.0)?.1
            }
            _ => args.number("HOUR")?,
        }))
    }),
    Rule("cycle on|off", "sets whether day and night follow each other", |args| {
        command(Command::Cycle(args.switch()?))
    }),
    Rule("channel COLOUR on|off", "turns a channel on, as a lever does, or takes that back", |args| {
        command(Command::Channel(
            args.one_of("channel", Channel::ALL, |channel| channel.name())?,
            args.switch()?,
        ))
    }),
    Rule("clear", "removes all toys", |_| command(Command::Clear)),
    Rule("grab [ID]", "takes hold of a toy, or of the one in view", |args| {
        command(Command::Grab(args.optional(toy_id)?))
    }),
    Rule("reach DISTANCE", "holds it nearer or farther", |args| {
        command(Command::Reach(args.number("DISTANCE")?))
    }),
    Rule("twist RIGHT [AWAY]", "turns the prop in hand by some degrees, and tips it", |args| {
        command(Command::Twist(
            args.number("RIGHT")?,
            args.optional(|args| args.number("AWAY"))?.unwrap_or(0.0),
        ))
    }),
    Rule("let-go", "lets go of it", |_| command(Command::LetGo)),
    Rule("throw [SPEED]", "throws it", |args| {
        command(Command::Throw(args.optional(|args| args.number("SPEED"))?.unwrap_or(THROW_SPEED)))
    }),
    Rule("pin [ID]", "pins a toy, or the one in hand or in view", |args| {
        command(Command::Pin(args.optional(toy_id)?))
    }),
    Rule("unpin [ID|all]", "takes out a pin, or all of them", |args| match args.peek() {
        Some(word) if word.starts_with(char::is_alphabetic) => {
            args.one_of("word", ["all"], |word| word).map(|_| Statement::Do(Command::UnpinAll))
        }
        _ => command(Command::Unpin(args.optional(toy_id)?)),
    }),
    Rule("delete [ID]", "removes a toy, or the one in hand or in view", |args| {
        command(Command::Delete(args.optional(toy_id)?))
    }),
    Rule("shower [TOY] [setting=value...]", "drops a hundred toys", |args| {
        command(Command::Shower(args.optional(|args| {
            match args.one_of("toy", Toy::all().chain(Prop::all().map(Toy::Prop)), |toy| toy.name())? {
                fruit @ Toy::Fruit(_) => Ok(fruit),
                other => with_toy_settings(other, args),
            }
        })?))
    }),
    Rule("pause on|off", "stops the toys' time, or lets it go on", |args| {
        command(Command::Pause(args.switch()?))
    }),
    Rule("step [TICKS]", "pauses it after some more ticks", |args| {
        command(Command::Step(
            args.optional(|args| args.counted("TICKS", "1 to 255", NonZeroU8::new))?
                .map_or(1, |ticks| ticks.get().into()),
        ))
    }),
    Rule("slow TIMES", "slows it; 1 is full speed", |args| {
        command(Command::Slow(
            args.counted("TIMES", "1 to 32", |times| Command::Slow(times).check().ok().map(|()| times))?,
        ))
    }),
    Rule("become ball|walker", "turns the player into a jelly, or back", |args| {
        command(Command::Become(args.one_of("form", [Form::Ball, Form::Walker], |form| form.name())?))
    }),
    Rule("build MACHINE X Y Z [FACING]", "builds a machine with its inner corner there", |args| {
        let kind = args.one_of("machine", MachineKind::all(), |kind| kind.name())?;
        let corner = args.block_pos()?;
        let facing = args
            .optional(|args| args.one_of("facing", Facing::all(), |facing| facing.name()))?
            .unwrap_or(Facing::South);
        command(kind.build_command(Stand::new(corner, facing)))
    }),
    Rule("use", "starts using the nearest machine", |_| command(Command::Use)),
    Rule("drop X [Z]", "waits until the machine is ready, aims and drops", |args| {
        Ok(Statement::Drop { x: args.number("X")?, z: args.optional(|args| args.number("Z"))? })
    }),
    Rule("restart", "starts a new game in the machine, or a new run of the course", |_| {
        command(Command::Restart)
    }),
    Rule("leave", "gets out of the seat, or walks away from the machine", |_| command(Command::Leave)),
    Rule("show REPORT", "prints one of the reports below", |args| parse_by_rule(REPORTS, 1, "report", args)),
    Rule("screenshot FILE", "saves the window's picture as a PNG", |args| {
        args.path().map(Statement::Screenshot)
    }),
    Rule("clip FILE SECONDS [meanwhile]", "records the next seconds as an animated GIF or PNG", clip),
    Rule("xray on|off", "shows the points, springs and contacts of soft bodies", |args| {
        Ok(Statement::Window(WindowOption::XRay(args.switch()?)))
    }),
    Rule("view DISTANCE", "sets how far the window draws, in blocks", |args| {
        match args.number("DISTANCE")? {
            distance if VIEW_DISTANCES.contains(&distance) => {
                Ok(Statement::Window(WindowOption::ViewDistance(distance)))
            }
            distance => Err(format!(
                "DISTANCE must be from {} to {}, not {distance}",
                VIEW_DISTANCES.start(),
                VIEW_DISTANCES.end()
            )),
        }
    }),
    Rule("quality low|high", "sets how finely the window draws", |args| {
        let (grade, _) =
            args.one_of("quality", [(QualityLevel::Low, "low"), (QualityLevel::High, "high")], |grade| {
                grade.1
            })?;
        Ok(Statement::Window(WindowOption::Quality(grade)))
    }),
    Rule("hud on|off", "shows or hides the crosshair and the hotbar", |args| {
        Ok(Statement::Window(WindowOption::Hud(args.switch()?)))
    }),
    Rule("camera first|third", "looks through the player's eyes, or from behind them", |args| {
        Ok(Statement::Window(WindowOption::ThirdPerson(
            args.one_of("camera", ["first", "third"], |name| name)? == "third",
        )))
    }),
    Rule("frames", "times the frames, and reports on the last lot", |_| {
        Ok(Statement::Window(WindowOption::Frames))
    }),
    Rule("help", "lists the commands", |_| Ok(Statement::Help)),
    Rule("quit", "ends the game", |_| Ok(Statement::Quit)),
];

const REPORTS: &[Rule] = &[
    Rule("show player", "where the player is and how they move", |_| show(Query::Player)),
    Rule("show floor X Y Z", "the floor height under a point", |args| show(Query::Floor(args.point()?))),
    Rule("show block X Y Z", "a block's name", |args| show(Query::Block(args.block_pos()?))),
    Rule("show light X Y Z", "the levels of sunlight and lamp light in a cell", |args| {
        show(Query::Light(args.block_pos()?))
    }),
    Rule("show day", "the time of day", |_| show(Query::Day)),
    Rule("show channels", "the channels that are on", |_| show(Query::Channels)),
    Rule("show home", "the spawn point", |_| show(Query::Home)),
    Rule("show region X1 Y1 Z1 X2 Y2 Z2", "the count and extent of blocks in a box", |args| {
        Ok(Statement::Survey(Surveyed::Blocks, surveyable(args)?))
    }),
    Rule("show water X1 Y1 Z1 X2 Y2 Z2", "the volume of water in a box, and how many cells move", |args| {
        Ok(Statement::Survey(Surveyed::Water, surveyable(args)?))
    }),
    Rule("show toys", "every toy", |_| show(Query::Toys)),
    Rule("show joints", "every joint and attachment", |_| show(Query::Joints)),
    Rule("show score", "the score", |_| show(Query::Score)),
    Rule("show crane", "the crane in use", |_| show(Query::Crane)),
    Rule("show race", "the race clock", |_| show(Query::Race)),
    Rule("show hash", "a digest of the whole state", |_| show(Query::Hash)),
];

fn clip(args: &mut Arguments) -> Result<Statement, Problem> {
    let (path, seconds) = (args.path()?, args.number("SECONDS")?);
    let extension = path.extension().unwrap_or_default();
    if !["gif", "png", "apng"].iter().any(|known| extension.eq_ignore_ascii_case(known)) {
        let name = quoted(&path.to_string_lossy());
        return Err(format!("a clip's FILE must end in .gif, .png or .apng, and {name} does not"));
    }
    if seconds <= 0.0 || seconds > CLIP_LIMIT {
        return Err(format!("a clip must last more than 0 and at most {CLIP_LIMIT} seconds, not {seconds}"));
    }
    let is_meanwhile = args.optional(|args| args.one_of("option", ["meanwhile"], |name| name))?.is_some();
    Ok(Statement::Clip(ClipRequest { path, ticks: ticks(seconds), is_meanwhile }))
}

/// Parses a line, and returns none for a blank one. Without `here`, a command that uses `~` is not checked against the
/// game's limits.
pub(super) fn parse(line: &str, here: Option<DVec3>) -> Result<Option<Statement>, Problem> {
    let words = words(line)?;
    if words.is_empty() {
        return Ok(None);
    }
    let mut args = Arguments::new(&words, here.unwrap_or_default());
    let statement = parse_by_rule(COMMANDS, 0, "command", &mut args)?;
    args.finish()?;
    match &statement {
        Statement::Do(command) if here.is_some() || !args.relative => {
            command.check().map_err(|error| error.to_string())?
        }
        _ => {}
    }
    Ok(Some(statement))
}

/// The text of `help`, with one line for each command and report.
pub(super) fn help() -> String {
    let rows =
        COMMANDS.iter().map(|rule| (rule.0, rule.1)).chain(REPORTS.iter().map(|rule| (rule.0, rule.1)));
    rows.map(|(usage, does)| format!("{usage:<44}{does}")).collect::<Vec<String>>().join("\n")
}

/// Reads the next word, finds the rule whose form has that word at `position`, and parses the rest by that rule.
fn parse_by_rule(
    rules: &[Rule],
    position: usize,
    what: &str,
    args: &mut Arguments,
) -> Result<Statement, Problem> {
    let Rule(usage, _, read) =
        args.one_of(what, rules, |rule| rule.0.split(' ').nth(position).unwrap_or_default())?;
    args.usage = usage;
    read(args)
}
