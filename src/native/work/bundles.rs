//! The files in which a store keeps the rows of finished tasks, and their index.
//!
//! A bundle is an ordinary event file with the rows of many tasks, so whatever reads event files reads it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::{Home, copy};
use crate::Result;
use crate::ledger::work::{BundleName, Index, PRIMARY_LANE, Piece, TaskId};
use crate::native::fs::files;
use crate::native::now;

/// No task's name has a `+`, and it sorts before them all, so that older rows are read first.
const PREFIX: &str = "+finished-";

pub fn is_bundle(file_name: &str) -> bool {
    file_name.starts_with(PREFIX)
}

fn index_file(store: &Path) -> PathBuf {
    store.join(".finished-index")
}

/// Every bundle that a home collects. Their names sort by age, which is the order to read them in.
pub struct Bundles {
    store: PathBuf,
    /// By lane and file name: its length, and its path if only a lane's own store has it so far.
    known: BTreeMap<(String, String), (u64, Option<PathBuf>)>,
}

impl Bundles {
    pub fn none_yet(home: &Home) -> Self {
        Self { store: home.store(), known: BTreeMap::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.known.is_empty()
    }

    /// Takes note of a bundle, in this home's store or in a lane's.
    pub fn note(&mut self, lane: &str, path: PathBuf, file: String) {
        let length = files::stamp_at(&path).map_or(0, |stamp| stamp.length);
        let elsewhere = (path != self.store.join(lane).join(&file)).then_some(path);
        let known = self.known.entry((lane.to_owned(), file)).or_insert((length, elsewhere.clone()));
        if length > known.0 {
            *known = (length, elsewhere);
        }
    }

    /// Copies the bundles of lanes into the store. Gives each one's lane with its number of lines.
    pub fn land(&mut self) -> Vec<(String, Result<u64>)> {
        let copy = |from: &Path, to: &Path| {
            let bytes = copy::read(from)?;
            files::replace(to, &bytes).map(|()| memchr::memchr_iter(b'\n', &bytes).count() as u64)
        };
        let mut outcomes = Vec::new();
        for ((lane, file), (_, elsewhere)) in &mut self.known {
            let Some(from) = elsewhere else { continue };
            let outcome = copy(from, &self.store.join(lane).join(file));
            elsewhere.take_if(|_| outcome.is_ok());
            outcomes.push((lane.clone(), outcome));
        }
        outcomes
    }

    /// Stores `rows` as a new bundle, and waits for the disk.
    pub fn add(&mut self, lane: &str, rows: &[u8]) -> Result<()> {
        // Older rows must come first, even if the clock has stepped back.
        let time_of = |file: &str| file.strip_prefix(PREFIX)?.split('-').next()?.parse::<i64>().ok();
        let latest = self.known.keys().filter_map(|(_, file)| time_of(file)).max();
        let time = latest.map_or(0, |latest| latest.saturating_add(1)).max(now());
        let file = format!("{PREFIX}{time:015}-{:016x}.events", xxhash_rust::xxh3::xxh3_64(rows));
        files::replace(&self.store.join(lane).join(&file), rows)?;
        self.known.insert((lane.to_owned(), file), (rows.len() as u64, None));
        Ok(())
    }

    fn names(&self) -> impl Iterator<Item = BundleName> {
        let name = |((lane, file), (length, _)): (&(String, String), &(u64, _))| BundleName {
            lane: lane.clone(),
            file: file.clone(),
            length: *length,
        };
        self.known.iter().map(name)
    }

    pub fn read_all(&self) -> Vec<(BundleName, Result<Vec<u8>>)> {
        let read = |(name, (_, elsewhere)): (BundleName, &(u64, Option<PathBuf>))| {
            let path = elsewhere.clone().unwrap_or_else(|| path_of(&self.store, &name));
            (name, copy::read(&path))
        };
        self.names().zip(self.known.values()).map(read).collect()
    }

    /// The text of the index, which is made anew if it is not that of these bundles. The caller holds the lock.
    pub fn index(&self) -> Result<String> {
        let file = index_file(&self.store);
        let stored = files::read_if_present(&file).unwrap_or_default().unwrap_or_default();
        if Index::parse(&stored).is_some_and(|index| index.bundles.into_iter().eq(self.names())) {
            return Ok(stored);
        }
        let all = self.read_all().into_iter().map(|(name, bytes)| Ok((name, bytes?)));
        let text = Index::text_for(&all.collect::<Result<Vec<_>>>()?);
        files::replace(&file, text.as_bytes()).map(|()| text)
    }

    /// The rows in `pieces`, with the lane of each run of them.
    pub fn read_pieces(&self, index: &Index, pieces: &[Piece]) -> Option<Vec<(String, Vec<u8>)>> {
        read_pieces(&self.store, index, pieces)
    }
}

fn path_of(store: &Path, name: &BundleName) -> PathBuf {
    store.join(&name.lane).join(&name.file)
}

fn read_pieces(store: &Path, index: &Index, pieces: &[Piece]) -> Option<Vec<(String, Vec<u8>)>> {
    let of_one_bundle = |pieces: &[Piece]| {
        let name = index.bundles.get(pieces[0].bundle)?;
        let (mut file, mut rows) = (File::open(path_of(store, name)).ok()?, Vec::new());
        for piece in pieces {
            file.seek(SeekFrom::Start(piece.offset)).ok()?;
            (&file).take(piece.length).read_to_end(&mut rows).ok()?;
        }
        Some((name.lane.clone(), rows))
    };
    pieces.chunk_by(|one, next| one.bundle == next.bundle).map(of_one_bundle).collect()
}

/// The rows of one of the home's own tasks that have been tidied away.
pub fn rows_of(home: &Home, task: &TaskId) -> Option<Vec<u8>> {
    let store = home.store();
    let text = std::fs::read_to_string(index_file(&store)).ok()?;
    let index = Index::parse(&text)?;
    let runs = read_pieces(&store, &index, &index.pieces_of(PRIMARY_LANE, task.as_str()))?;
    Some(runs.into_iter().flat_map(|(_, rows)| rows).collect())
}
