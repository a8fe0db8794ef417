//! The command language: one row for each command, with its form, its help and its reader.

use std::num::NonZeroU8;
use std::path::PathBuf;

use glam::{DVec3, IVec3};

use super::arguments::{Arguments, Problem};
use super::nouns::{actions, block, changes, dressed, set_up, surveyable, toy_id};
use super::report::Query;
use super::source::words;
use super::{Display, Grade};
use crate::game::{
    Axis, BoxKind, BoxLayout, Command, Day, Facing, Form, Item, Scene, Slot, Stand, THROW_SPEED,
};
use crate::math::{BlockBox, BlockPos, Look, ticks};
use crate::player::Movement;
use crate::scenery::VIEW_DISTANCES;
use crate::toys::{Jelly, Plush, Tier, Toy};
use crate::world::{Block, Figure};

/// The longest single wait, s.
const WAIT_LIMIT: f64 = 86_400.0;

/// One line, understood.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Statement {
    Do(Command),
    Wait {
        ticks: u32,
    },
    /// Waits for the reload, aims and lets go.
    Drop {
        x: f64,
        z: Option<f64>,
    },
    Import(PathBuf, Option<BlockPos>),
    Export {
        path: PathBuf,
        region: BlockBox,
        overwrite: bool,
    },
    Save,
    Show(Query),
    Screenshot(PathBuf),
    Window(Display),
    Help,
    Quit,
}

/// A command's form, what it does, and how to read its arguments.
struct Rule<T>(&'static str, &'static str, fn(&mut Arguments) -> Result<T, Problem>);

fn command(command: Command) -> Result<Statement, Problem> {
    Ok(Statement::Do(command))
}

const COMMANDS: &[Rule<Statement>] = &[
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
    Rule("replace X1 Y1 Z1 X2 Y2 Z2 OLD NEW", "replaces one block with another in a box", |args| {
        command(Command::Replace(args.region()?, block(args)?, block(args)?))
    }),
    Rule("line X1 Y1 Z1 X2 Y2 Z2 BLOCK", "draws a line", |args| {
        command(Command::Draw(Figure::Line(args.block_pos()?, args.block_pos()?), block(args)?))
    }),
    Rule("sphere X Y Z RADIUS BLOCK", "draws a ball round a block", |args| {
        let (BlockPos(centre), radius) = (
            args.block_pos()?,
            args.counted("RADIUS", "0 to 127", |radius| {
                (radius < 128).then_some(IVec3::splat(radius.into()))
            })?,
        );
        let region =
            BlockBox::new(BlockPos(centre.saturating_sub(radius)), BlockPos(centre.saturating_add(radius)));
        command(Command::Draw(Figure::Ball(region), block(args)?))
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
    Rule("export FILE X1 Y1 Z1 X2 Y2 Z2 [overwrite]", "writes a box as a .vox file", |args| {
        let (path, region) = (args.path()?, surveyable(args)?);
        let overwrite =
            args.peek().map(|_| args.one_of("word", ["overwrite"], |word| word)).transpose()?.is_some();
        Ok(Statement::Export { path, region, overwrite })
    }),
    Rule("save", "writes the world file now", |_| Ok(Statement::Save)),
    Rule("tp X Y Z", "puts the player's feet there", |args| command(Command::Teleport(args.point()?))),
    Rule("fly on|off", "starts or ends a flight", |args| command(Command::Fly(args.switch()?))),
    Rule("look YAW PITCH", "turns the player; 0 is north and 90 east", |args| {
        command(Command::Look(Look { yaw: args.number("YAW")?, pitch: args.number("PITCH")? }))
    }),
    Rule("select ITEM [setting=value...]", "takes up a block, a toy, a machine or the hand", |args| {
        let items = Item::all().chain([Item::Block(Block::AIR)]);
        command(Command::Select(match args.one_of("item", items, |item| item.name())? {
            Item::Toy(toy @ (Toy::Jelly(_) | Toy::Plush(_))) => Item::Toy(set_up(toy, args)?),
            Item::Block(kind) => Item::Block(dressed(kind, args)?),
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
        command(Command::Spawn(set_up(Toy::Jelly(Jelly::default()), args)?, at, velocity))
    }),
    Rule("plush X Y Z [VX VY VZ] [setting=value...]", "adds a plush", |args| {
        let (at, velocity) = (args.point()?, args.velocity()?);
        command(Command::Spawn(set_up(Toy::Plush(Plush::default()), args)?, at, velocity))
    }),
    Rule("tune ID setting=value...", "changes a jelly or a plush", |args| {
        let id = toy_id(args)?;
        if args.peek().is_none() {
            args.word("a setting")?;
        }
        command(Command::Tune(id, changes(&Toy::soft_bodies(), args)?))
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
    Rule("clear", "removes all toys", |_| command(Command::Clear)),
    Rule("grab [ID]", "takes hold of a toy, or of the one in view", |args| {
        command(Command::Grab(args.optional(toy_id)?))
    }),
    Rule("reach DISTANCE", "holds it nearer or farther", |args| {
        command(Command::Reach(args.number("DISTANCE")?))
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
            match args.one_of("toy", Toy::all(), |toy| toy.name())? {
                fruit @ Toy::Fruit(_) => Ok(fruit),
                soft => set_up(soft, args),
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
        let machines = BoxKind::all().map(Item::FruitBox).chain([Item::Crane]);
        let (machine, corner) =
            (args.one_of("machine", machines, |machine| machine.name())?, args.block_pos()?);
        let facing = args
            .optional(|args| args.one_of("facing", Facing::all(), |facing| facing.name()))?
            .unwrap_or(Facing::South);
        command(match machine {
            Item::FruitBox(kind) => Command::BuildFruitBox(BoxLayout::new(kind, corner, facing)),
            _ => Command::BuildCrane(Stand::new(corner, facing)),
        })
    }),
    Rule("use", "starts using the nearest machine", |_| command(Command::Use)),
    Rule("drop X [Z]", "waits until the machine is ready, aims and drops", |args| {
        Ok(Statement::Drop { x: args.number("X")?, z: args.optional(|args| args.number("Z"))? })
    }),
    Rule("restart", "starts a new game in the machine", |_| command(Command::Restart)),
    Rule("leave", "walks away from the machine", |_| command(Command::Leave)),
    Rule("show REPORT", "prints one of the reports below", |args| {
        follow(REPORTS, 1, "report", args).map(Statement::Show)
    }),
    Rule("screenshot FILE", "saves the window's picture as a PNG", |args| {
        args.path().map(Statement::Screenshot)
    }),
    Rule("xray on|off", "shows the points, springs and contacts of soft bodies", |args| {
        Ok(Statement::Window(Display::XRay(args.switch()?)))
    }),
    Rule("view DISTANCE", "sets how far the window draws, in blocks", |args| {
        match args.number("DISTANCE")? {
            distance if VIEW_DISTANCES.contains(&distance) => {
                Ok(Statement::Window(Display::ViewDistance(distance)))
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
            args.one_of("quality", [(Grade::Low, "low"), (Grade::High, "high")], |grade| grade.1)?;
        Ok(Statement::Window(Display::Quality(grade)))
    }),
    Rule("hud on|off", "shows or hides the crosshair and the hotbar", |args| {
        Ok(Statement::Window(Display::Hud(args.switch()?)))
    }),
    Rule("camera first|third", "looks through the player's eyes, or from behind them", |args| {
        Ok(Statement::Window(Display::ThirdPerson(
            args.one_of("camera", ["first", "third"], |name| name)? == "third",
        )))
    }),
    Rule("frames", "times the frames, and reports on the last lot", |_| {
        Ok(Statement::Window(Display::Frames))
    }),
    Rule("help", "lists the commands", |_| Ok(Statement::Help)),
    Rule("quit", "ends the game", |_| Ok(Statement::Quit)),
];

const REPORTS: &[Rule<Query>] = &[
    Rule("show player", "where the player is and how they move", |_| Ok(Query::Player)),
    Rule("show floor X Y Z", "the floor height under a point", |args| args.point().map(Query::Floor)),
    Rule("show block X Y Z", "a block's name", |args| args.block_pos().map(Query::Block)),
    Rule("show light X Y Z", "the levels of sunlight and lamp light in a cell", |args| {
        args.block_pos().map(Query::Light)
    }),
    Rule("show day", "the time of day", |_| Ok(Query::Day)),
    Rule("show region X1 Y1 Z1 X2 Y2 Z2", "the count and extent of blocks in a box", |args| {
        surveyable(args).map(Query::Region)
    }),
    Rule("show toys", "every toy", |_| Ok(Query::Toys)),
    Rule("show score", "the score", |_| Ok(Query::Score)),
    Rule("show crane", "the crane in use", |_| Ok(Query::Crane)),
    Rule("show race", "the race clock", |_| Ok(Query::Race)),
    Rule("show hash", "a digest of the whole state", |_| Ok(Query::Hash)),
];

/// Reads a line; a blank one is `None`. Without `here`, a place with `~` is read but not judged.
pub(super) fn parse(line: &str, here: Option<DVec3>) -> Result<Option<Statement>, Problem> {
    let words = words(line)?;
    if words.is_empty() {
        return Ok(None);
    }
    let mut args = Arguments::new(&words, here.unwrap_or_default());
    let statement = follow(COMMANDS, 0, "command", &mut args)?;
    args.finish()?;
    match &statement {
        Statement::Do(command) if here.is_some() || !args.relative => {
            command.check().map_err(|error| error.to_string())?
        }
        _ => {}
    }
    Ok(Some(statement))
}

/// One line for each command and report.
pub(super) fn help() -> String {
    let rows =
        COMMANDS.iter().map(|rule| (rule.0, rule.1)).chain(REPORTS.iter().map(|rule| (rule.0, rule.1)));
    rows.map(|(usage, does)| format!("{usage:<44}{does}")).collect::<Vec<String>>().join("\n")
}

/// Follows the rule whose form has the next word at that position.
fn follow<T>(rules: &[Rule<T>], position: usize, what: &str, args: &mut Arguments) -> Result<T, Problem> {
    let Rule(usage, _, read) =
        args.one_of(what, rules, |rule| rule.0.split(' ').nth(position).unwrap_or_default())?;
    args.usage = usage;
    read(args)
}
