//! The command line.

#[cfg(any(feature = "client", test))]
mod crash;

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};

use crate::bench;
use crate::game::{Game, Scene};
use crate::script::{Script, ScriptError, Stage};
use crate::storage::Keeper;

const EXAMPLES: &str = "\
Examples:
  squishbox                                  play in a window
  squishbox play --script tour.txt           play a script in a window
  echo 'show player' | squishbox run -       play a script without one
  squishbox run build.txt --world my.world   keep what a script builds
  echo help | squishbox run -                list the commands";

/// A first-person voxel sandbox with merging fruits, jellies and plushes.
#[derive(Parser)]
#[command(name = "squishbox", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Play in a window (the default)
    Play(Play),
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
        /// Just this one; `fruit` is all that start so
        #[arg(value_parser = PossibleValuesParser::new(bench::names()))]
        name: Option<String>,
    },
    /// Play at random, twice, and check that the game stays sound and repeats itself
    Soak {
        /// Of simulated time
        #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
        minutes: u32,
        /// Of the world and of the play
        #[arg(long, default_value_t = 0)]
        seed: u64,
    },
}

#[derive(Args, Default)]
struct Play {
    /// A world file to open or create, in place of the last world played
    #[arg(long, value_name = "FILE")]
    world: Option<PathBuf>,
    /// A script to play in the window; - is standard input
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The window's size in pixels [default: 1280x720]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = window_size)]
    size: Option<[u32; 2]>,
}

type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Runs the `squishbox` program. The status is 0 when done, 1 on failure and 2 for wrong usage.
pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().action.unwrap_or_else(|| Action::Play(Play::default())) {
        Action::Play(options) => play(options),
        Action::Run { script, world } => run(&script, world.as_deref()),
        Action::Bench { name } => bench::run(name.as_deref(), io::stdout()).map_err(Into::into),
        Action::Soak { minutes, seed } => soak(seed, minutes),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn soak(seed: u64, minutes: u32) -> Outcome {
    Ok(writeln!(io::stdout(), "{}", bench::soak(seed, minutes)?)?)
}

fn run(script: &Path, world: Option<&Path>) -> Outcome {
    let (script, new) = (load(script)?, || Game::new(Scene::Flat, Scene::DEFAULT_SEED));
    let Some(path) = world else { return Ok(script.run(&mut new(), io::stdout().lock())?) };

    let stop = stop_signal()?;
    let (mut keeper, mut game, is_old) = Keeper::open_or_create(path, new)?;
    let mut stage = Stage { keeper: &mut keeper, is_old, saved: false, stop: &stop };
    let played = script.run_on(Some(&mut stage), &mut game, io::stdout().lock());
    let is_worth_keeping = is_old || stage.saved;
    let outcome: Outcome = played
        .map_err(Into::into)
        .and_then(|()| keeper.save(&mut game).map_err(|error| format!("cannot save {error}").into()));
    keeper.close();
    match outcome {
        // It holds only the empty start, and would be in the way of a second try.
        Err(_) if !is_worth_keeping => drop(std::fs::remove_file(path)),
        Ok(()) if stop.load(Ordering::Relaxed) => {
            return Err("The script was stopped before its end. The world is saved as it stood.".into());
        }
        _ => {}
    }
    outcome
}

/// A flag that Ctrl-C, SIGTERM and a closed terminal set, so that the world can be saved. A second one ends the program at once.
fn stop_signal() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::default();
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGHUP, Arc::clone(&stop))?;
    for signal in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, 1, Arc::clone(&stop))?;
        signal_hook::flag::register(signal, Arc::clone(&stop))?;
    }
    Ok(stop)
}

#[cfg(feature = "client")]
fn play(options: Play) -> Outcome {
    let script = options.script.as_deref().map(load).transpose()?;
    crash::logged(crate::storage::folders::crash_log(), || {
        Ok(crate::client::play(options.world.as_deref(), script, options.size, stop_signal()?)?)
    })
}

#[cfg(not(feature = "client"))]
fn play(_: Play) -> Outcome {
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
    /// Every graphics driver can make a picture this large, in pixels.
    const SIDE: std::ops::RangeInclusive<u32> = 64..=8192;
    let side = |text: &str| text.trim().parse().ok().filter(|side| SIDE.contains(side));
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    size.ok_or_else(|| format!("write it like 1280x720, each side from {} to {}", SIDE.start(), SIDE.end()))
}
