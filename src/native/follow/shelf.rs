//! The checkpoints of many sessions in one file, so that a listing reads only what is new. It is a cache: any doubt
//! about a session means reading it afresh.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64;

use super::may_be_kept;
use crate::Settings;
use crate::base::key::{Key, KeySet};
use crate::discovery::{Bookmarks, Catalogue, Entry, Extent, Family, Follower};
use crate::host::CacheKind;
use crate::native::fs::machine::Machine;
use crate::native::fs::{cache, log};

/// A shorter transcript is read about as quickly as its checkpoint.
const LEAST_BYTES: u64 = 32 << 10;

/// By the key of each source's name.
type Checkpoints = HashMap<Key, Vec<u8>>;

pub struct Shelf<'a> {
    key: Key,
    catalogue: &'a Catalogue,
    /// A checkpoint holds no title, so it serves only where the caller has that from elsewhere.
    has_title: &'a (dyn Fn(&Entry) -> bool + Sync),
    kept: Checkpoints,
    new: Mutex<Checkpoints>,
}

impl<'a> Shelf<'a> {
    pub fn open(
        catalogue: &'a Catalogue,
        (settings, extent): (&Settings, Extent),
        has_title: &'a (dyn Fn(&Entry) -> bool + Sync),
    ) -> Self {
        let key = digest(&(extent, settings));
        let kept = CacheKind::Shelf.read(key, &Machine).unwrap_or_default();
        Self { key, catalogue, has_title, kept, new: Mutex::default() }
    }

    /// A follower that goes on from where `fresh`'s session was left.
    pub(super) fn resumed(&self, entry: &Entry, fresh: &Follower) -> Option<Follower> {
        let kept = self.kept.get(&entry.source.key()).filter(|_| (self.has_title)(entry))?;
        let ((origins, bookmarks), state): ((Key, Bookmarks), _) = postcard::take_from_bytes(kept).ok()?;
        (origins == self.origins(entry)).then(|| fresh.resumed(bookmarks, state))?
    }

    pub(super) fn put(&self, entry: &Entry, follower: &Follower) {
        if entry.stamp.length < LEAST_BYTES || !(self.has_title)(entry) {
            return;
        }
        let Ok(mut bytes) = postcard::to_stdvec(&(self.origins(entry), follower.bookmarks())) else { return };
        bytes.extend(follower.session.checkpoint());
        if may_be_kept(&bytes) {
            self.new.lock().unwrap_or_else(PoisonError::into_inner).insert(entry.source.key(), bytes);
        }
    }

    /// Writes the file if a session has advanced or its transcript is gone.
    pub fn save(self) {
        let (mut all, new) = (self.kept, self.new.into_inner().unwrap_or_else(PoisonError::into_inner));
        let (present, before) =
            (KeySet::from_iter(self.catalogue.entries().iter().map(|entry| entry.source.key())), all.len());
        all.retain(|source, _| present.contains(source));
        if all.len() < before || !new.is_empty() {
            all.extend(new);
            cache::remove_old_files();
            cache::write(CacheKind::Shelf, self.key, &all).unwrap_or_else(|error| log::failure(&error));
        }
    }

    /// Changes with whatever a session learns from other files before its first byte, which going on would not notice.
    fn origins(&self, entry: &Entry) -> Key {
        let Family { elders, bases, earlier_files, .. } =
            self.catalogue.family_among_copies(&entry.source, &[]);
        let sources = elders.iter().map(|(_, elder)| elder).chain(bases.iter().map(|(_, base, _)| base));
        let stamps = sources.chain(&earlier_files).map(|source| (source, source.stamp(&Machine).ok()));
        digest(&(&entry.outline.info, Vec::from_iter(stamps)))
    }
}

fn digest(value: &impl serde::Serialize) -> Key {
    xxh3_64(&postcard::to_stdvec(value).unwrap_or_default())
}
