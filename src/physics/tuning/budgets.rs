//! The bounds on the work of a tick. They count work and never time, so every machine gives the same result.

/// Each thread gets this many spheres at a time. It is fixed, so that results do not depend on the number of threads.
pub const REGION: usize = 1024;
/// Each thread gets at most this many shells at a time. The nodes of so many jellies fit in a core's own cache.
pub const SHELL_REGION: usize = 64;
/// Bodies whose swept bound has no larger a radius share the fine grid, in metres. The rest would coarsen it.
pub const SMALL_BOUND: f32 = 0.65;
/// Rebuilding the pair cache costs about as much for each sphere as this many searches for an escaped one.
pub const REBUILD_COST: f32 = 0.4;

/// A body has room for contacts with this many others of its own size. At most twelve equal spheres can touch one.
pub const NEIGHBOURS: f32 = 18.0;
/// A sphere is buried in another if their centres are nearer than this share of their two radii.
pub const BURIED: f32 = 0.9;
/// A buried neighbour takes the room of this many, so that a heap has few contacts.
pub const BURIED_WEIGHT: f32 = 4.5;
/// One shell takes only this much of a neighbour's room in another, because squashed shells pack more closely.
pub const SHELL_WEIGHT: f32 = 1.0 / 3.0;
/// A search for a small body's neighbours looks at no more bounds than this. A pile needs a few hundred at most.
pub const SEARCH_BUDGET: usize = 2048;

/// A point of a thin skin has contacts with at most this many other bodies.
pub const POINT_PARTNERS: u8 = 4;
/// A bead of a plush has contacts with at most this many other bodies.
pub const BEAD_PARTNERS: u8 = 12;
/// A shell that is tangled with this many others is in a heap.
pub const TANGLES_IN_A_HEAP: usize = 3;
/// A sphere is pushed out of at most this many shells at once.
pub const SHELLS_ROUND_A_SPHERE: u8 = 2;
/// A sphere in a dent lies on at most this many faces beside the nearest.
pub const DENT_FACES: usize = 12;
/// A shell has at most this many contacts with blocks for each of its points, and half a contact for each with their edges.
pub const BLOCK_CONTACTS_PER_POINT: usize = 2;
/// A shell has this many more of both sorts. Only a large one that is fired into a lattice of blocks runs out.
pub const SPARE_BLOCK_CONTACTS: usize = 256;

/// Each thread finds the contacts of this many rigid bodies at a time.
pub const RIGID_REGION: usize = 128;
/// A body has room for this many rigid neighbours that are larger than it. A cube in a solid stack has 26 of any size.
pub const RIGID_NEIGHBOURS: usize = 48;
/// A rigid neighbour that a body is deep in takes the room of this many.
pub const BURIED_RIGID_WEIGHT: usize = 16;
/// A sphere or a shell takes this many rigid neighbours before it tests whether it is deep in any, so a pile pays for no tests.
pub const UNTESTED_RIGID_NEIGHBOURS: usize = 8;
/// Two rigid bodies are of like size if neither is this many times as large as the other. Only such bodies make a heap.
pub const LIKE_SIZE: f32 = 2.0;
/// A rigid body has at most this many manifolds with one other body, or with the blocks. The deepest are kept.
pub const MANIFOLDS_IN_A_PAIR: usize = 16;
/// Two solids meet at no more pairs of their pieces than this. Only two that are deep in each other have so many.
pub const PIECE_PAIRS: usize = 4096;
/// A shell touches at most this many probes on the edges of one rigid body.
pub const PROBES_IN_A_PAIR: usize = 256;

/// A lattice has at most this many cells. Those of a larger model are each several blocks wide.
pub const CELLS_IN_A_LATTICE: usize = 512;
/// A body has room for this many lattices, and a lattice for this many that are larger than it.
pub const LATTICE_NEIGHBOURS: usize = 27;
/// For each so many cells that it has, a lattice may have the core of one inside another body. With more it is tangled.
pub const CELLS_FOR_EACH_BURIED: usize = 32;
/// A lattice meets the blocks or a rigid body at no more pairs of a cell and a piece than this. A vast sheet on rough land
/// has some thousands.
pub const CELL_PIECE_PAIRS: usize = 32_768;
