//! Ids reduced to 64 bits, so that remembering one costs eight bytes.

/// The hash of an id.
pub(crate) type Key = u64;

pub(crate) fn key_of(id: &str) -> Key {
    xxhash_rust::xxh3::xxh3_64(id.as_bytes())
}

/// A key for the pair of `key` and `number`.
pub(crate) fn combine(key: Key, number: u64) -> Key {
    xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), key)
}
