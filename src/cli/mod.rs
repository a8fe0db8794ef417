//! The command line.

#[cfg(windows)]
mod console_close;
#[cfg(any(feature = "client", test))]
mod crash;
mod signals;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::Ordering;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};

use crate::bench;
use crate::game::{Game, Scene};
use crate::script::{Script, ScriptError, ScriptWorld};
use crate::storage::Autosave;
use signals::stop_signal;

const EXAMPLES: &str = "\
Examples:
  squishbox                                  play in a window
  squishbox play --script tour.txt           play a script in a window
  echo 'show player' | squishbox run -       play a script without one
  squishbox run build.txt --world my.world   keep what a script builds
  echo help | squishbox run -                list the commands";

const STOPPED: &str = "The script was stopped before its end.";

/// A first-person voxel sandbox with merging fruits, jellies and plushes.
#[derive(Parser)]
#[command(name = "squishbox", version, after_help = EXAMPLES)]
struct CommandLine {
    #[command(subcommand)]
    action: Option<CliCommand>,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Play in a window (the default)
    Play(PlayOptions),
    /// Play a script without a window, as fast as it can
    Run {
        /// The script; - is standard input
        script: PathBuf,
        /// A world file to open or create, and to save at the end
        #[arg(long, value_name = "FILE")]
        world: Option<PathBuf>,
    },
    /// Run the built-in benchmarks and print a table
    Bench {
        /// Run only this benchmark; a family, such as `fruit` or `water`, runs all whose names start with it
        #[arg(value_parser = PossibleValuesParser::new(bench::names()))]
        name: Option<String>,
    },
    /// Play at random, twice, and check that the game stays sound and repeats itself
    Soak {
        /// How long to play, in simulated minutes
        #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
        minutes: u32,
        /// The seed of the world and of the random play
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

#[derive(Args, Default)]
struct PlayOptions {
    /// A world file to open or create, in place of the last world played
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// A script to play in the window; - is standard input
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The window's size in pixels [default: 1280x720 points, or less to fit the monitor]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = window_size)]
    size: Option<[u32; 2]>,
}

type CliResult = Result<(), Box<dyn std::error::Error>>;

/// Runs the `squishbox` program. The status is 0 when done, 1 on failure and 2 for wrong usage.
pub fn main() -> ExitCode {
    let outcome =
        match CommandLine::parse().action.unwrap_or_else(|| CliCommand::Play(PlayOptions::default())) {
            CliCommand::Play(options) => play(options),
            CliCommand::Run { script, world } => run(&script, world.as_deref()),
            CliCommand::Bench { name } => bench::run(name.as_deref(), io::stdout()).map_err(Into::into),
            CliCommand::Soak { minutes, seed } => soak(seed, minutes),
        };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // After a hang-up there is no terminal to write to.
            writeln!(io::stderr(), "{error}").ok();
            ExitCode::FAILURE
        }
    }
}

fn soak(seed: u64, minutes: u32) -> CliResult {
    Ok(writeln!(io::stdout(), "{}", bench::soak(seed, minutes)?)?)
}

fn run(script: &Path, world: Option<&Path>) -> CliResult {
    let script = load(script)?;
    let new = || Game::new(Scene::Flat, Scene::DEFAULT_SEED);
    let (stop, reports) = (stop_signal()?, io::stdout().lock());
    let Some(path) = world else {
        script.run_on(None, &stop, &mut new(), reports)?;
        return if stop.load(Ordering::Relaxed) { Err(STOPPED.into()) } else { Ok(()) };
    };

    let (mut autosave, mut game, is_old) = Autosave::open_or_create(path, new)?;
    if let Some(remark) = autosave.take_remark() {
        writeln!(io::stderr(), "{}: {remark}", path.display()).ok();
    }
    let mut file = ScriptWorld { autosave: &mut autosave, is_old, saved: false };
    let played = script.run_on(Some(&mut file), &stop, &mut game, reports);
    let outcome: CliResult = played.map_err(Into::into).and_then(|()| Ok(file.save(&mut game)?));
    let is_worth_keeping = is_old || file.saved;
    autosave.close();
    match outcome {
        // The new file holds only the empty starting scene, and it would be in the way of a second try.
        Err(_) if !is_worth_keeping => drop(std::fs::remove_file(path)),
        Ok(()) if stop.load(Ordering::Relaxed) => {
            return Err(format!("{STOPPED} The world is saved as it stood.").into());
        }
        _ => {}
    }
    outcome
}

#[cfg(feature = "client")]
fn play(options: PlayOptions) -> CliResult {
    let script = options.script.as_deref().map(load).transpose()?;
    crash::logged(crate::storage::folders::crash_log(), || {
        Ok(crate::client::play(options.world.as_deref(), script, options.size, stop_signal()?)?)
    })
}

#[cfg(not(feature = "client"))]
fn play(_: PlayOptions) -> CliResult {
    Err("This build of squishbox has no window: build it with the default features, or use `squishbox run SCRIPT`.".into())
}

fn load(path: &Path) -> Result<Script, ScriptError> {
    if path == Path::new("-") {
        return Script::read("<stdin>", io::stdin().lock());
    }
    let name = path.display().to_string();
    let file = File::open(path)
        .map_err(|error| ScriptError::new(&name, None, format!("cannot be opened: {error}")))?;
    Script::read(&name, file)
}

fn window_size(text: &str) -> Result<[u32; 2], String> {
    /// The allowed width and height, in pixels. Every graphics driver supports the upper limit.
    const SIDE: std::ops::RangeInclusive<u32> = 64..=8192;
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDE.contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("write it like 1280x720, each side from {} to {}", SIDE.start(), SIDE.end()))
}
