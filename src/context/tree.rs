//! A conversation is a tree, and a rewind goes back to an earlier place in it.

use crate::base::key::Key;
use crate::record::memory::{EntryKind, Memory, Remembered};

/// When an entry was read, in ticks.
struct Visit(u64);

impl Remembered for Visit {
    const KIND: EntryKind = EntryKind::Visit;

    fn packed(self) -> u64 {
        self.0
    }

    fn unpacked(word: u64) -> Self {
        Self(word)
    }
}

/// The first prompt that was typed under an entry.
struct FirstPrompt {
    /// Enough of its id to tell it from another.
    digest: u64,
    tick: u64,
}

/// Of the 64 bits that are remembered, the tick takes this many and the digest the rest.
const TICK_BITS: u32 = 40;

impl Remembered for FirstPrompt {
    const KIND: EntryKind = EntryKind::FirstPrompt;

    fn packed(self) -> u64 {
        self.digest << TICK_BITS | self.tick
    }

    fn unpacked(word: u64) -> Self {
        Self { digest: word >> TICK_BITS, tick: word % (1 << TICK_BITS) }
    }
}

pub(super) fn visit(entry: Key, tick: u64, memory: &mut Memory) {
    memory.set(entry, Visit(tick));
}

/// The tick at which `entry` was read, if it was.
pub(super) fn visited(entry: Key, memory: &Memory) -> Option<u64> {
    memory.get(entry).map(|Visit(tick)| tick)
}

/// A second prompt under one parent replaces the first, whose tick is returned.
pub(super) fn place_prompt(parent: Key, prompt: Key, tick: u64, memory: &mut Memory) -> Option<u64> {
    let digest = prompt >> TICK_BITS;
    let first = memory.get::<FirstPrompt>(parent);
    if first.is_none() {
        memory.set(parent, FirstPrompt { digest, tick });
    }
    first.filter(|first| first.digest != digest).map(|first| first.tick)
}
