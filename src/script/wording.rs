//! Puts numbers into words for the player.

use std::fmt::Display;

/// A count with its noun, such as "1 block", "2 blocks" or "3 tries".
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    match (count.to_string().as_str(), noun) {
        ("1", _) => format!("1 {noun}"),
        (_, "try") => format!("{count} tries"),
        _ => format!("{count} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_of_a_thing_is_singular() {
        let counts = [(0, "toy"), (1, "toy"), (11, "toy"), (1, "try"), (2, "try")];
        let said = counts.map(|(count, noun)| counted(count, noun));
        assert_eq!(said, ["0 toys", "1 toy", "11 toys", "1 try", "2 tries"]);
    }
}
