//! Old ids, in a file where one page read answers a look-up. This keeps a refresh as cheap on a
//! gigabyte as on a megabyte.
//!
//! A page is a checksum, an entry count and up to 255 pairs of key and value, in 8-byte words.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::key::combine;
use crate::record::memory::Archive;

const PAGE_WORDS: usize = 512;
const PAGE_BYTES: usize = PAGE_WORDS * 8;
const PAGE_ENTRIES: usize = PAGE_WORDS / 2 - 1;

/// What a checkpoint knows of its archive. Pages of any other archive fail their checksum.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Edition {
    pub id: u64,
    pub pages: u64,
}

impl Edition {
    pub fn page_of(self, key: u64) -> u64 {
        ((u128::from(key) * u128::from(self.pages)) >> 64) as u64
    }

    fn checksum(self, page: u64, content: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(content, self.id.wrapping_add(page)).to_le_bytes()
    }
}

pub struct ArchiveFile {
    file: File,
    edition: Edition,
    damaged: AtomicBool,
}

impl ArchiveFile {
    pub fn open(path: &Path, edition: Edition) -> Option<Self> {
        Some(Self { file: File::open(path).ok()?, edition, damaged: AtomicBool::new(false) })
    }

    /// Whether a look-up failed, so that whatever was read with this archive must be dropped.
    pub fn is_damaged(&self) -> bool {
        self.damaged.load(Ordering::Relaxed)
    }

    fn page(&self, number: u64) -> Vec<(u64, u64)> {
        let mut page = [0; PAGE_BYTES];
        let mut file = &self.file;
        let read =
            file.seek(SeekFrom::Start(number * PAGE_BYTES as u64)).and_then(|_| file.read_exact(&mut page));
        let (words, _) = page.as_chunks::<8>();
        if read.is_err() || words[0] != self.edition.checksum(number, &page[8..]) {
            self.damaged.store(true, Ordering::Relaxed);
            return Vec::new();
        }
        let entries = words[2..].as_chunks().0.iter().take(u64::from_le_bytes(words[1]) as usize);
        entries.map(|[key, value]| (u64::from_le_bytes(*key), u64::from_le_bytes(*value))).collect()
    }

    pub fn entries(&self) -> impl Iterator<Item = (u64, u64)> {
        (0..self.edition.pages).flat_map(|number| self.page(number))
    }
}

impl Archive for Arc<ArchiveFile> {
    fn get(&self, key: u64) -> Option<u64> {
        self.page(self.edition.page_of(key)).into_iter().find(|entry| entry.0 == key).map(|entry| entry.1)
    }
}

/// The same entries always give the same file, so that two writers at once agree.
pub fn encode(entries: BTreeMap<u64, u64>) -> (Edition, Vec<u8>) {
    let entries: Vec<(u64, u64)> = entries.into_iter().collect();
    let id = entries.iter().fold(0, |id, (key, value)| combine(id ^ key, *value));
    let mut edition = Edition { id, pages: (entries.len() * 3 / 2 / PAGE_ENTRIES) as u64 + 1 };
    while entries
        .windows(PAGE_ENTRIES + 1)
        .any(|run| edition.page_of(run[0].0) == edition.page_of(run[PAGE_ENTRIES].0))
    {
        edition.pages *= 2;
    }
    let mut bytes = Vec::with_capacity(edition.pages as usize * PAGE_BYTES);
    let mut rest = entries.as_slice();
    for number in 0..edition.pages {
        let held;
        (held, rest) = rest.split_at(rest.partition_point(|(key, _)| edition.page_of(*key) == number));
        let words =
            [held.len() as u64].into_iter().chain(held.iter().flat_map(|(key, value)| [*key, *value]));
        let mut content: Vec<u8> = words.flat_map(u64::to_le_bytes).collect();
        content.resize(PAGE_BYTES - 8, 0);
        bytes.extend(edition.checksum(number, &content));
        bytes.extend(content);
    }
    (edition, bytes)
}
