//! Gives today's names to the blocks that Minecraft once knew by number, by the table in `assets/numbered-blocks.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::table_text::{expanded, section, with_lists};

const TABLE: &str = include_str!("../../../../assets/numbered-blocks.txt");
const DOORS: [u16; 7] = [64, 71, 193, 194, 195, 196, 197];
const TALL_PLANT: u16 = 175;
/// This bit of the data marks the upper half of a door or a tall plant.
const UPPER: u8 = 8;

static NAMES: LazyLock<FxHashMap<u16, Vec<String>>> = LazyLock::new(|| {
    let row = |line: &str| {
        let (number, names) = line.split_once(' ').expect("a line has a number and names");
        (number.parse().expect("a line starts with a number"), expanded(&with_lists(TABLE, names)))
    };
    section(TABLE, "numbers").map(row).collect()
});

/// Which of its number's names a block has. A door or a tall plant spreads its state over both of its halves, so
/// `other_half` gives the data of the block one step up or down.
pub fn variant(number: u16, data: u8, other_half: impl FnOnce(isize) -> u8) -> u8 {
    let is_upper = data & UPPER != 0;
    if DOORS.contains(&number) {
        let (lower, upper) = if is_upper { (other_half(-1), data) } else { (data, other_half(1)) };
        u8::from(is_upper) << 4 | (upper & 1) << 3 | lower & 7
    } else if number == TALL_PLANT && is_upper {
        other_half(-1)
    } else {
        data
    }
}

/// The name and the state of a block. A number that came from a mod is named as such, and will be guessed.
pub fn name(number: u16, variant: u8) -> String {
    let Some(names) = NAMES.get(&number) else { return format!("block number {number}") };
    names.get(usize::from(variant) % names.len().next_power_of_two()).unwrap_or(&names[0]).clone()
}
