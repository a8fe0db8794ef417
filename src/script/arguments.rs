//! Reads the words of one line as names, numbers and places. Every error says what was expected.

use std::path::PathBuf;

use glam::{DVec3, IVec3, Vec3};

use crate::math::{BlockBox, BlockPos};
use crate::world::WORLD;

/// What is wrong with a line.
pub(super) type Problem = String;

pub(super) struct Arguments<'a> {
    words: std::slice::Iter<'a, &'a str>,
    /// The point that `~` is relative to.
    here: DVec3,
    /// Whether any `~` has been read.
    pub relative: bool,
    /// The form of the command, shown when words are missing or left over.
    pub usage: &'static str,
}

impl<'a> Arguments<'a> {
    pub fn new(words: &'a [&'a str], here: DVec3) -> Self {
        Self { words: words.iter(), here, relative: false, usage: "" }
    }

    pub fn peek(&self) -> Option<&'a str> {
        self.words.as_slice().first().copied()
    }

    pub fn word(&mut self, what: &str) -> Result<&'a str, Problem> {
        self.words.next().copied().ok_or_else(|| format!("{what} is missing; the form is `{}`", self.usage))
    }

    pub fn finish(&self) -> Result<(), Problem> {
        self.peek().map_or(Ok(()), |extra| {
            Err(format!("{} is not expected; the form is `{}`", quoted(extra), self.usage))
        })
    }

    /// Reads a word, in any letter case, as the name of one of a list of things.
    pub fn one_of<T>(
        &mut self,
        what: &str,
        all: impl IntoIterator<Item = T>,
        name: impl Fn(&T) -> &'static str,
    ) -> Result<T, Problem> {
        choose(self.word(&format!("the {what}"))?, what, all, name)
    }

    /// Calls `read`, unless the line has ended.
    pub fn optional<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<Option<T>, Problem> {
        self.peek().map(|_| read(self)).transpose()
    }

    pub fn switch(&mut self) -> Result<bool, Problem> {
        self.one_of("switch", [true, false], |&on| if on { "on" } else { "off" })
    }

    pub fn number(&mut self, what: &str) -> Result<f64, Problem> {
        number(self.word(what)?, what)
    }

    /// Reads a whole number that `make` accepts. `range` describes those numbers for the error message.
    pub fn counted<T>(&mut self, what: &str, range: &str, make: fn(u8) -> Option<T>) -> Result<T, Problem> {
        let number = self.number(what)?;
        let made = (f64::from(number as u8) == number).then(|| make(number as u8)).flatten();
        made.ok_or_else(|| format!("{what} must be a whole number from {range}, not {number}"))
    }

    /// Reads a whole number of blocks or of copies, which the size of the world bounds.
    pub fn whole(&mut self, what: &str, least: i32) -> Result<i32, Problem> {
        let (number, most) = (self.number(what)?, WORLD.size().max_element());
        let whole = Some(number as i32)
            .filter(|&whole| f64::from(whole) == number && (least..=most).contains(&whole));
        whole.ok_or_else(|| format!("{what} must be a whole number from {least} to {most}, not {number}"))
    }

    /// Reads an offset in whole blocks.
    pub fn offset(&mut self) -> Result<IVec3, Problem> {
        let least = -WORLD.size().max_element();
        Ok(IVec3::new(self.whole("DX", least)?, self.whole("DY", least)?, self.whole("DZ", least)?))
    }

    /// Reads any 64-bit integer, signed or not.
    pub fn seed(&mut self) -> Result<u64, Problem> {
        let word = self.word("SEED")?;
        let seed = word.parse::<u64>().or_else(|_| word.parse::<i64>().map(i64::cast_unsigned));
        seed.map_err(|_| {
            format!("SEED must be a whole number from {} to {}, not {}", i64::MIN, u64::MAX, quoted(word))
        })
    }

    pub fn point(&mut self) -> Result<DVec3, Problem> {
        Ok(DVec3::new(self.coordinate(0)?, self.coordinate(1)?, self.coordinate(2)?))
    }

    /// Reads three numbers if a number comes next, and otherwise returns zero.
    pub fn velocity(&mut self) -> Result<Vec3, Problem> {
        if self.peek().is_none_or(|word| {
            word.contains('=') || (word.starts_with(char::is_alphabetic) && word.parse::<f64>().is_err())
        }) {
            return Ok(Vec3::ZERO);
        }
        self.vector(["VX", "VY", "VZ"])
    }

    /// Reads three numbers that have these names.
    pub fn vector(&mut self, [x, y, z]: [&str; 3]) -> Result<Vec3, Problem> {
        Ok(DVec3::new(self.number(x)?, self.number(y)?, self.number(z)?).as_vec3())
    }

    /// Reads a point, and returns the block that holds it.
    pub fn block_pos(&mut self) -> Result<BlockPos, Problem> {
        self.point().map(BlockPos::containing)
    }

    pub fn region(&mut self) -> Result<BlockBox, Problem> {
        Ok(BlockBox::new(self.block_pos()?, self.block_pos()?))
    }

    /// Reads a path. A backslash separates folders on every system, so that a script from Windows plays anywhere.
    /// A `~` as the first folder is the user's home, as in a shell.
    pub fn path(&mut self) -> Result<PathBuf, Problem> {
        let path = PathBuf::from(self.word("FILE")?.replace('\\', std::path::MAIN_SEPARATOR_STR));
        let in_home = path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        Ok(in_home.unwrap_or(path))
    }

    fn coordinate(&mut self, axis: usize) -> Result<f64, Problem> {
        let what = ["X", "Y", "Z"][axis];
        let word = self.word(what)?;
        let Some(offset) = word.strip_prefix('~') else { return number(word, what) };
        self.relative = true;
        Ok(self.here[axis] + if offset.is_empty() { 0.0 } else { number(offset, what)? })
    }
}

pub(super) fn number(word: &str, what: &str) -> Result<f64, Problem> {
    let parsed = word.replace('−', "-").parse::<f64>().ok().filter(|number| number.is_finite());
    parsed.ok_or_else(|| {
        let hint = if word.contains(',') {
            "; write decimals with a point, and put spaces between numbers"
        } else {
            ""
        };
        format!("{what} must be a finite number, not {}{hint}", quoted(word))
    })
}

/// Finds the thing that a word names. If there is none, the error suggests the nearest name.
pub(crate) fn choose<T>(
    word: &str,
    what: &str,
    all: impl IntoIterator<Item = T>,
    name: impl Fn(&T) -> &'static str,
) -> Result<T, Problem> {
    /// The error lists all the names if there are no more than this many.
    const SHORT_LIST: usize = 9;
    let mut names = Vec::new();
    for thing in all {
        if name(&thing).eq_ignore_ascii_case(word) {
            return Ok(thing);
        }
        names.push(name(&thing));
    }
    let typed = shortened(word).to_lowercase();
    let distance = |name: &str| {
        (strsim::damerau_levenshtein(name, &typed), -(strsim::jaro_winkler(name, &typed) * 1e6) as i32)
    };
    let nearest = names.iter().copied().min_by_key(|name| distance(name)).unwrap_or_default();
    let list =
        if names.len() <= SHORT_LIST { format!(" (one of: {})", names.join(", ")) } else { String::new() };
    Err(format!("unknown {what} {}; did you mean '{nearest}'?{list}", quoted(word)))
}

fn shortened(word: &str) -> &str {
    word.char_indices().nth(40).map_or(word, |(end, _)| &word[..end])
}

/// Quotes a user's word for a message. It is shortened, and its control characters are replaced.
pub(crate) fn quoted(word: &str) -> String {
    let short = shortened(word);
    format!(
        "'{}{}'",
        short.replace(char::is_control, "\u{fffd}"),
        if short.len() < word.len() { "…" } else { "" }
    )
}
