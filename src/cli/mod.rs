//! The command line.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::PossibleValuesParser;
use clap::{Args, Parser, Subcommand};

use crate::bench;
use crate::game::{Game, Scene};
use crate::script::{Script, ScriptError};

const EXAMPLES: &str = "\
Examples:
  squishbox                                  play in a window
  squishbox play --script tour.txt           play a script in a window
  echo 'show player' | squishbox run -       play a script without one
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
    },
    /// Run the built-in benchmarks and print a table
    Bench {
        /// Just this one; `fruit` is all that start so
        #[arg(value_parser = PossibleValuesParser::new(bench::names()))]
        name: Option<String>,
    },
}

#[derive(Args, Default)]
struct Play {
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
        Action::Run { script } => run(&script),
        Action::Bench { name } => bench::run(name.as_deref(), io::stdout()).map_err(Into::into),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(script: &Path) -> Outcome {
    Ok(load(script)?.run(&mut Game::new(Scene::Flat, Scene::DEFAULT_SEED), io::stdout().lock())?)
}

#[cfg(feature = "client")]
fn play(options: Play) -> Outcome {
    let script = options.script.as_deref().map(load).transpose()?;
    Ok(crate::client::play(script, options.size)?)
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
