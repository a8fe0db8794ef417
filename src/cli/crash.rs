//! Writes a crash log when the game panics. Nothing is saved after a panic, so the last save stands.

use std::backtrace::Backtrace;
use std::fs;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::CliResult;

/// Runs `work`, and appends any panic on any thread to a log. A panic that ends the work becomes an error.
pub fn logged(log: PathBuf, work: impl FnOnce() -> CliResult) -> CliResult {
    panic::set_hook(Box::new(move |panic| {
        let whereabouts = match note(panic, &log) {
            Ok(()) => format!("The details are in {}", log.display()),
            Err(error) => format!("{} cannot be written: {error}", log.display()),
        };
        writeln!(io::stderr(), "Squishbox {panic}\n{whereabouts}").ok();
    }));
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err("Squishbox has stopped because of a fault of its own. The world's last save is safe.".into())
    })
}

fn note(panic: &PanicHookInfo, log: &Path) -> io::Result<()> {
    log.parent().map_or(Ok(()), fs::create_dir_all)?;
    let entry = format!(
        "Squishbox {} on {} {}, at Unix time {}\nthread '{}' {panic}\n{}\n",
        env!("CARGO_PKG_VERSION"),
        std::env::consts::OS,
        std::env::consts::ARCH,
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs(),
        std::thread::current().name().unwrap_or("unnamed"),
        Backtrace::force_capture(),
    );
    fs::OpenOptions::new().create(true).append(true).open(log)?.write_all(entry.as_bytes())
}

#[cfg(test)]
mod tests {
    use std::process;

    use super::*;
    use crate::game::{Command, Game, Scene};
    use crate::math::BlockPos;
    use crate::storage::Autosave;
    use crate::world::Block;

    /// A panic hook applies to the whole process, so the test runs itself again in a child process, which panics.
    #[test]
    fn a_panic_leaves_the_last_save_and_a_log_that_says_where() {
        const FOLDER: &str = "SQUISHBOX_CRASH_TEST";
        let place = BlockPos::new(3, 3, 3);
        if let Some(folder) = std::env::var_os(FOLDER).map(PathBuf::from) {
            let outcome = logged(folder.join("new/crash.log"), || {
                let (mut autosave, mut game, _) =
                    Autosave::open_or_create(&folder.join("world"), || Game::new(Scene::Flat, 0))?;
                game.apply(Command::Fill(place.into(), Block::GOLD))?;
                autosave.save(&mut game)?;
                game.apply(Command::Fill(place.into(), Block::MUD))?;
                panic!("half way through")
            });
            return assert!(outcome.unwrap_err().to_string().contains("last save is safe"));
        }
        let (folder, test) = (tempfile::tempdir().unwrap(), std::thread::current());
        let mut again = process::Command::new(std::env::current_exe().unwrap());
        let output =
            again.args(["--exact", test.name().unwrap()]).env(FOLDER, folder.path()).output().unwrap();
        assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("crash.log"));

        let log = fs::read_to_string(folder.path().join("new/crash.log")).unwrap();
        assert!(log.contains(file!()) && log.contains("half way through"), "{log}");
        assert_eq!(Autosave::open(&folder.path().join("world")).unwrap().1.world().block(place), Block::GOLD);
    }
}
