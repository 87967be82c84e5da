//! The files of one segment. A host may keep most of them outside the checkpoint, so that a refresh costs the same
//! with twenty files as with twenty thousand.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::holding::File;
use crate::base::key::Key;

/// Files that a host keeps outside the checkpoint.
pub(crate) trait FileArchive: Send {
    fn get(&self, key: Key) -> Option<File>;
    fn all(&self) -> BTreeMap<Key, File>;
}

/// By the key of each one's path.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct HeldFiles {
    /// Those that are new or have changed since the archive was written.
    pub recent: BTreeMap<Key, File>,
    #[serde(skip)]
    pub archive: Option<Box<dyn FileArchive>>,
}

impl HeldFiles {
    pub fn get(&self, key: Key) -> Option<Cow<'_, File>> {
        self.recent.get(&key).map(Cow::Borrowed).or_else(|| self.archive.as_ref()?.get(key).map(Cow::Owned))
    }

    pub fn get_or_insert(&mut self, key: Key, new: impl FnOnce() -> File) -> &mut File {
        let archived = || self.archive.as_ref()?.get(key);
        self.recent.entry(key).or_insert_with(|| archived().unwrap_or_else(new))
    }

    pub fn all(&self) -> Cow<'_, BTreeMap<Key, File>> {
        let Some(archive) = &self.archive else { return Cow::Borrowed(&self.recent) };
        let mut all = archive.all();
        all.extend(self.recent.clone());
        Cow::Owned(all)
    }

    /// All of them, to be changed. That takes them back from the archive.
    pub fn all_mut(&mut self) -> &mut BTreeMap<Key, File> {
        if self.archive.is_some() {
            *self = Self { recent: self.all().into_owned(), archive: None };
        }
        &mut self.recent
    }
}
