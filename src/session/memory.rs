//! The one part of the state that grows with every call: which ids have been seen.

use std::collections::HashMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::key::Key;

/// Ids that a host keeps outside the checkpoint.
pub trait Archive: Send {
    /// The value last stored under `key`.
    fn get(&self, key: u64) -> Option<u64>;
}

#[derive(Default)]
pub(super) struct Memory(HashMap<Key, u64, foldhash::fast::FixedState>);

impl Memory {
    pub fn get(&self, key: Key, archive: Option<&dyn Archive>) -> Option<u64> {
        self.0.get(&key).copied().or_else(|| archive?.get(key))
    }

    pub fn set(&mut self, key: Key, value: u64) {
        self.0.insert(key, value);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn take(&mut self) -> Vec<(Key, u64)> {
        std::mem::take(&mut self.0).into_iter().collect()
    }
}

// Hashes use all their bits, so fixed-width bytes are smaller and faster than postcard's varints.
impl Serialize for Memory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let words: Vec<[u8; 8]> =
            self.0.iter().flat_map(|(key, value)| [*key, *value]).map(u64::to_le_bytes).collect();
        serializer.serialize_bytes(words.as_flattened())
    }
}

impl<'de> Deserialize<'de> for Memory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (words, _) = <&[u8]>::deserialize(deserializer)?.as_chunks::<8>();
        let entry = |[key, value]: &[[u8; 8]; 2]| (u64::from_le_bytes(*key), u64::from_le_bytes(*value));
        Ok(Self(words.as_chunks().0.iter().map(entry).collect()))
    }
}
