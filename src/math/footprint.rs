//! Estimates of the memory that collections hold, in bytes. None counts what the items themselves point to.

use std::collections::{BTreeMap, HashMap};

/// The allocator keeps about this much beside each allocation.
const ALLOCATION_OVERHEAD: usize = 16;

pub(crate) fn vec_bytes<T>(list: &Vec<T>) -> usize {
    if list.capacity() == 0 { 0 } else { list.capacity() * size_of::<T>() + ALLOCATION_OVERHEAD }
}

/// A table has an eighth more slots than its capacity, and a control byte for each.
pub(crate) fn hash_map_bytes<K, V, S>(map: &HashMap<K, V, S>) -> usize {
    map.capacity() * (size_of::<(K, V)>() + 1) * 8 / 7
}

/// The nodes of a tree are about half full.
pub(crate) fn tree_bytes<K, V>(map: &BTreeMap<K, V>) -> usize {
    2 * map.len() * size_of::<(K, V)>()
}
