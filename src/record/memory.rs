//! The one part of a session's state that grows with every call: what is remembered of each id seen.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::key::{Key, KeyMap, combine};

/// Ids that a host keeps outside the checkpoint.
pub trait Archive: Send {
    /// The value last stored under `key`.
    fn get(&self, key: u64) -> Option<u64>;
}

/// One for each type that is [`Remembered`]. One id can have an entry of each kind.
#[derive(Clone, Copy)]
pub(crate) enum EntryKind {
    Billed,
    Particulars,
    FirstSeen,
    Inherited,
    Visit,
    FirstPrompt,
}

/// Something that is remembered of an id. It fits one word, which is what an [`Archive`] holds.
pub(crate) trait Remembered {
    const KIND: EntryKind;
    fn packed(self) -> u64;
    fn unpacked(word: u64) -> Self;
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    recent: PackedEntries,
    #[serde(skip)]
    pub archive: Option<Box<dyn Archive>>,
}

impl Memory {
    pub fn get<E: Remembered>(&self, id: Key) -> Option<E> {
        self.word(combine(id, E::KIND as u64)).map(E::unpacked)
    }

    pub fn set<E: Remembered>(&mut self, id: Key, entry: E) {
        self.recent.0.insert(combine(id, E::KIND as u64), entry.packed());
    }

    fn word(&self, key: Key) -> Option<u64> {
        self.recent.0.get(&key).copied().or_else(|| self.archive.as_ref()?.get(key))
    }

    pub fn len(&self) -> usize {
        self.recent.0.len()
    }

    pub fn take(&mut self) -> Vec<(Key, u64)> {
        std::mem::take(&mut self.recent.0).into_iter().collect()
    }
}

#[derive(Default)]
struct PackedEntries(KeyMap<u64>);

// Hashes use all their bits, so fixed-width bytes are smaller and faster than postcard's varints.
impl Serialize for PackedEntries {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let words: Vec<[u8; 8]> =
            self.0.iter().flat_map(|(key, value)| [*key, *value]).map(u64::to_le_bytes).collect();
        serializer.serialize_bytes(words.as_flattened())
    }
}

impl<'de> Deserialize<'de> for PackedEntries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (words, _) = <&[u8]>::deserialize(deserializer)?.as_chunks::<8>();
        let entry = |[key, value]: &[[u8; 8]; 2]| (u64::from_le_bytes(*key), u64::from_le_bytes(*value));
        Ok(Self(words.as_chunks().0.iter().map(entry).collect()))
    }
}
