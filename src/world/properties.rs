//! The properties that blocks have, and the list of them for each kind and shape.

/// Something that can be chosen for a block. The first choice is the default. A world's hash counts choices by their
/// indices, so no list of choices may change.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Property {
    /// Its name in commands.
    pub name: &'static str,
    /// The values that it can have.
    pub choices: &'static [&'static str],
    /// Whether a block's text leaves out the default. A property that is added to a released kind does so, which keeps
    /// that kind's text as it was.
    pub(super) is_implied: bool,
}

impl Property {
    const fn new(name: &'static str, choices: &'static [&'static str]) -> Self {
        Self { name, choices, is_implied: false }
    }

    const fn implied(name: &'static str, choices: &'static [&'static str]) -> Self {
        Self { name, choices, is_implied: true }
    }
}

const FACING: Property = Property::new("facing", &["north", "east", "south", "west"]);
const FACING_ANY_WAY: Property = Property::new("facing", &["up", "down", "north", "east", "south", "west"]);
const HALF: Property = Property::new("half", &["bottom", "top"]);
const PART: Property = Property::new("part", &["whole", "low", "high"]);
const HINGE: Property = Property::new("hinge", &["left", "right"]);
const STATE: Property = Property::new("state", &["closed", "open"]);
const SIZE: Property = Property::new("size", &["whole", "medium", "small"]);
/// A belt's speed is in metres a second. With a negative one it runs against its facing, which on a slope is uphill.
const SPEED: Property = Property::implied(
    "speed",
    &[
        "2.5", "0", "0.5", "1", "1.5", "2", "3", "4", "5", "6", "7", "8", "10", "-0.5", "-1", "-1.5", "-2",
        "-2.5", "-3", "-4", "-5", "-6", "-7", "-8", "-10",
    ],
);
/// A fan's strength is its force on what is right beside it, as a multiple of that thing's weight.
const STRENGTH: Property = Property::implied(
    "strength",
    &["2", "0", "0.25", "0.5", "1", "1.5", "2.5", "3", "4", "5", "6", "8", "10"],
);

/// A block that follows a channel works only while that is on.
const FOLLOWED: Property = Property::implied(
    "channel",
    &["none", "red", "orange", "yellow", "green", "blue", "violet", "white", "black"],
);
/// A switch always has a channel to turn on.
const SWITCHED: Property = Property::new("channel", FOLLOWED.choices.split_at(1).1);

pub(super) const FIXED: &[Property] = &[];
pub(super) const WIRED: &[Property] = &[FOLLOWED];
pub(super) const LEVEL: &[Property] = &[FACING];
pub(super) const LOG: &[Property] = &[Property::implied("axis", &["y", "x", "z"])];
pub(super) const BELT: &[Property] = &[FACING, SPEED, FOLLOWED];
pub(super) const SLOPED_BELT: &[Property] = &[FACING, PART, SPEED, FOLLOWED];
pub(super) const BLOWER: &[Property] = &[FACING_ANY_WAY, STRENGTH, FOLLOWED];
/// A spout pours the way that it faces.
pub(super) const POURING: &[Property] =
    &[Property::implied("facing", &["down", "up", "north", "east", "south", "west"]), FOLLOWED];
/// A torch stands on the floor, or faces away from the wall that holds it.
pub(super) const MOUNTED: &[Property] = &[Property::new("facing", &["up", "north", "east", "south", "west"])];
/// A lantern stands on the floor, or hangs in the top half of its cell.
pub(super) const HUNG: &[Property] = &[HALF];
pub(super) const STOCKED: &[Property] = &[
    Property::new(
        "toy",
        &[
            "cherry",
            "strawberry",
            "grape",
            "dekopon",
            "persimmon",
            "apple",
            "pear",
            "peach",
            "pineapple",
            "melon",
            "watermelon",
            "jelly",
            "plush",
        ],
    ),
    // The period is in seconds.
    Property::new(
        "every",
        &["2", "0.25", "0.5", "0.75", "1", "1.5", "3", "4", "5", "10", "15", "20", "30", "60"],
    ),
    FOLLOWED,
];
/// A button or a plate faces away from the side of its cell that it is on.
pub(super) const PRESSED: &[Property] = &[FACING_ANY_WAY, SWITCHED];
/// So does a lever. On a floor or a ceiling its handle leans one way while it is off, and on a wall it leans up.
pub(super) const THROWN: &[Property] = &[
    FACING_ANY_WAY,
    Property::new("lean", FACING.choices),
    Property::new("state", &["off", "on"]),
    SWITCHED,
];

pub(super) const SLAB: &[Property] = &[HALF];
pub(super) const STAIRS: &[Property] = &[FACING, HALF];
pub(super) const SLOPE: &[Property] = &[FACING, HALF, PART];
pub(super) const DOOR: &[Property] = &[FACING, HINGE, HALF, STATE, FOLLOWED];
pub(super) const TRAPDOOR: &[Property] = &[FACING, HALF, STATE, FOLLOWED];
pub(super) const GATE: &[Property] = &[FACING, STATE, FOLLOWED];
/// A plaque faces away from the side of its cell that it is on.
pub(super) const PLAQUE: &[Property] = &[FACING_ANY_WAY, SIZE];

// A lamp takes a channel in every shape.
pub(super) const WIRED_SLAB: &[Property] = &[HALF, FOLLOWED];
pub(super) const WIRED_STAIRS: &[Property] = &[FACING, HALF, FOLLOWED];
pub(super) const WIRED_SLOPE: &[Property] = &[FACING, HALF, PART, FOLLOWED];
pub(super) const WIRED_PLAQUE: &[Property] = &[FACING_ANY_WAY, SIZE, FOLLOWED];
