//! Ids reduced to 64 bits, so that remembering one costs eight bytes.

use std::collections::{HashMap, HashSet};

use foldhash::fast::FixedState;

/// The hash of an id.
pub(crate) type Key = u64;

/// A map by key. Its hasher has no random seed, so every run sees the same order.
pub(crate) type KeyMap<V> = HashMap<Key, V, FixedState>;
pub(crate) type KeySet = HashSet<Key, FixedState>;

pub(crate) fn key_of(id: &str) -> Key {
    xxhash_rust::xxh3::xxh3_64(id.as_bytes())
}

/// A key for the pair of `key` and `number`.
pub(crate) fn combine(key: Key, number: u64) -> Key {
    xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), key)
}
