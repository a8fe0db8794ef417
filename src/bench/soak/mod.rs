//! A soak: seeded random play in the playground, twice over. One game runs without a break, and the other is saved
//! and reopened. Both must stay sound, and end each minute in the same state.

mod monkey;
#[cfg(test)]
mod rewinding;
mod watch;

use std::path::Path;

use monkey::Monkey;

use super::{progress_bar, resident_bytes};
use crate::game::{Game, Scene};
use crate::math::TICK_RATE;
use crate::storage::Autosave;

const MINUTE: u32 = 60 * TICK_RATE;
/// In the second half, the process may hold this much more memory than it did in the first.
const MOST_GROWTH: usize = 24 << 20;

/// Runs the soak, and gives its findings or what went wrong.
pub fn soak(seed: u64, minutes: u32) -> Result<String, String> {
    let bar = progress_bar("soak", (2 * minutes).into());
    let (mut game, mut monkey) = (Game::new(Scene::Playground, seed), Monkey::new(seed));
    let (mut hashes, mut sizes) = (Vec::new(), Vec::new());
    for _ in bar.wrap_iter(0..minutes) {
        (0..MINUTE).try_for_each(|_| monkey.tick(&mut game))?;
        game.forget_unsaved();
        hashes.push(game.state_hash());
        sizes.push(resident_bytes().unwrap_or(0));
    }
    let memory = judge_memory(&sizes)?;

    let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
    let mut twin = Monkey::new(seed);
    for (minute, &hash) in bar.wrap_iter((1..).zip(&hashes)) {
        if play_a_minute_in(&folder.path().join("soak"), seed, &mut twin)
            .map_err(|error| error.to_string())?
            != hash
        {
            return Err(format!("the reopened world differs after minute {minute}"));
        }
    }
    bar.finish_and_clear();
    let (commands, hostile, hash) = (monkey.commands, monkey.hostile_moves, game.state_hash());
    Ok(format!("{commands} commands, {hostile} hostile moves, hash {hash:016x} both times, {memory}"))
}

/// Describes the memory that was held at the end of each minute, as an error if it grows. A leak raises both the least
/// and the most from the first half to the second. One crowded minute raises only one of them.
fn judge_memory(sizes: &[usize]) -> Result<String, String> {
    let (first, second) = sizes.split_at(sizes.len().div_ceil(2));
    let [early, late] = [first, second]
        .map(|half| [half.iter().min(), half.iter().max()].map(|size| size.copied().unwrap_or(0)));
    let describe = |[least, most]: [usize; 2]| format!("{} to {} MiB", least >> 20, most >> 20);
    let memory = format!("{} in the first half and {} in the second", describe(early), describe(late));
    if late.into_iter().zip(early).all(|(late, early)| late > early + MOST_GROWTH) {
        Err(format!("memory grows: {memory}"))
    } else {
        Ok(memory)
    }
}

fn play_a_minute_in(path: &Path, seed: u64, monkey: &mut Monkey) -> Result<u64, Box<dyn std::error::Error>> {
    let (mut autosave, mut game, _) = Autosave::open_or_create(path, || Game::new(Scene::Playground, seed))?;
    for _ in 0..4 {
        (0..MINUTE / 4).try_for_each(|_| monkey.tick(&mut game))?;
        autosave.save(&mut game)?;
    }
    autosave.close();
    Ok(game.state_hash())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leak_is_told_from_a_crowded_minute() {
        let judge = |sizes: [usize; 6]| judge_memory(&sizes.map(|mebibytes| mebibytes << 20));
        let leak = "memory grows: 20 to 38 MiB in the first half and 47 to 65 MiB in the second";
        assert_eq!(judge([20, 29, 38, 47, 56, 65]), Err(leak.to_owned()));
        assert!(judge([20, 20, 21, 21, 60, 60]).is_ok() && judge([20, 60, 60, 60, 60, 60]).is_ok());
    }
}
