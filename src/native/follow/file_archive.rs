//! A segment's older files, in a file where two small reads answer a look-up.
//!
//! It holds its id, then where each group of files begins and the last one ends, then the groups, each behind a checksum.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use xxhash_rust::xxh3::xxh3_64;

use super::archive::Edition;
use crate::base::key::{Key, combine};
use crate::context::held_files::FileArchive;
use crate::context::holding::File;
use crate::native::fs::cache;

const FILES_IN_GROUP: usize = 16;
const WORD_BYTES: u64 = 8;

pub struct ArchivedFiles {
    file: fs::File,
    pub edition: Edition,
    damaged: AtomicBool,
}

impl ArchivedFiles {
    /// None if the file is gone, or another refresh has replaced it.
    pub fn open(path: &Path, edition: Edition) -> Option<Self> {
        let archive = Self { file: fs::File::open(path).ok()?, edition, damaged: AtomicBool::new(false) };
        (archive.word(0)? == edition.id).then_some(archive)
    }

    /// Whether a look-up failed, so that whatever was read with this archive must be dropped.
    pub fn is_damaged(&self) -> bool {
        self.damaged.load(Ordering::Relaxed)
    }

    fn bytes(&self, start: u64, length: u64) -> Option<Vec<u8>> {
        let (mut file, mut bytes) = (&self.file, Vec::with_capacity(length.min(1 << 16) as usize));
        file.seek(SeekFrom::Start(start)).and_then(|_| file.take(length).read_to_end(&mut bytes)).ok()?;
        Some(bytes)
    }

    fn word(&self, number: u64) -> Option<u64> {
        Some(u64::from_le_bytes(*self.bytes(number * WORD_BYTES, WORD_BYTES)?.first_chunk()?))
    }

    fn group(&self, number: u64) -> Vec<(Key, File)> {
        let read = || {
            let (start, end) = (self.word(1 + number)?, self.word(2 + number)?);
            let sealed = self.bytes(start, end.checked_sub(start)?)?;
            postcard::from_bytes(cache::unsealed(&sealed, combine(self.edition.id, number))?).ok()
        };
        read().unwrap_or_else(|| {
            self.damaged.store(true, Ordering::Relaxed);
            Vec::new()
        })
    }
}

impl FileArchive for Arc<ArchivedFiles> {
    fn get(&self, key: Key) -> Option<File> {
        self.group(self.edition.page_of(key)).into_iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    fn all(&self) -> BTreeMap<Key, File> {
        (0..self.edition.pages).flat_map(|number| self.group(number)).collect()
    }
}

/// The same files always give the same bytes, so that two writers at once agree.
pub fn encode(files: &BTreeMap<Key, File>) -> (Edition, Vec<u8>) {
    let mut edition = Edition { id: 0, pages: (files.len() / FILES_IN_GROUP) as u64 + 1 };
    let mut groups = vec![Vec::new(); edition.pages as usize];
    files.iter().for_each(|entry| groups[edition.page_of(*entry.0) as usize].push(entry));
    let groups = groups.iter().map(|group| postcard::to_stdvec(group).expect("a group is a sized list"));
    let groups: Vec<Vec<u8>> = groups.collect();
    edition.id = groups.iter().fold(0, |id, group| combine(id, xxh3_64(group)));

    let table_bytes = (edition.pages + 2) * WORD_BYTES;
    let (mut table, mut content) = (vec![edition.id, table_bytes], Vec::new());
    for (group, number) in groups.iter().zip(0..) {
        content.extend(cache::sealed(group, combine(edition.id, number)));
        table.push(table_bytes + content.len() as u64);
    }
    (edition, table.into_iter().flat_map(u64::to_le_bytes).chain(content).collect())
}
