//! The store as it would be after a copy, with every lane's live records. Taking one writes nothing.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::copy::{self, StoredCopy};
use super::reach::{Reach, Reached};
use super::{Home, lanes};
use crate::ledger::work::{self, EventFile, LiveRecord, Store, WorkBoard};
use crate::native::{files, now};
use crate::{Error, Result};

struct Live {
    lane: String,
    id: String,
    generation: String,
    state: String,
}

pub struct Snapshot {
    store: PathBuf,
    /// By lane and file name.
    copies: BTreeMap<(String, String), StoredCopy>,
    live: Vec<Live>,
    /// Each with its lane. One failure never keeps another file from being read.
    failures: Vec<(String, String)>,
}

/// The ledger as it stands, copied or not. It fails only if it would otherwise pass for an empty one.
pub fn board(home: &Home) -> Result<WorkBoard> {
    super::settle(home);
    Snapshot::take(home).board()
}

impl Snapshot {
    pub fn take(home: &Home) -> Self {
        let mut snapshot =
            Self { store: home.store(), copies: BTreeMap::new(), live: Vec::new(), failures: Vec::new() };
        let reach = Reach::of(home);
        for (lane, error) in &reach.failures {
            snapshot.fail(lane, error);
        }
        // A record is written before its row, so in this order a busy worker never seems to have lost rows.
        reach.homes.iter().for_each(|reached| snapshot.read_live(reached));
        for Reached { lane, home, .. } in reach.homes.iter().filter(|reached| !reached.is_first()) {
            snapshot.note(lane, fs::read_dir(&home.root).map_err(files::failed("read", &home.root)));
        }
        // Stores come before sources, since they hold the older rows.
        reach.homes.iter().for_each(|reached| snapshot.read_store(reached, &reach));
        reach.homes.iter().for_each(|reached| snapshot.read_source(&reached.lane, &reached.home.events()));
        snapshot
    }

    fn fail(&mut self, lane: &str, error: &Error) {
        let failure = (lane.to_owned(), error.to_string());
        if !self.failures.contains(&failure) {
            self.failures.push(failure);
        }
    }

    fn note<T>(&mut self, lane: &str, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.fail(lane, &error)).ok()
    }

    /// The names in a folder that end in `ending`; none when there is no such folder.
    fn names(&mut self, lane: &str, folder: &Path, ending: &str) -> Vec<String> {
        let listed = fs::read_dir(folder).and_then(|entries| {
            let names = entries.map(|entry| Ok(entry?.file_name().into_string().unwrap_or_default()));
            names.collect::<std::io::Result<Vec<String>>>()
        });
        let mut names = match listed {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            listed => self.note(lane, listed.map_err(files::failed("read", folder))).unwrap_or_default(),
        };
        names.retain(|name| !name.is_empty() && name.ends_with(ending));
        names
    }

    fn read_live(&mut self, Reached { lane, home, .. }: &Reached) {
        let folder = home.state();
        for name in self.names(lane, &folder, ".busy-gen") {
            let id = name.strip_suffix(".busy-gen").unwrap_or(&name);
            let [generation, state] = ["busy-gen", "busy-state"].map(|ending| {
                let mut bytes = Vec::new();
                self.note(lane, copy::read_into(&mut bytes, &folder.join(format!("{id}.{ending}"))));
                String::from_utf8_lossy(&bytes).into_owned()
            });
            self.live.push(Live { lane: lane.clone(), id: id.to_owned(), generation, state });
        }
    }

    fn read_store(&mut self, reached: &Reached, reach: &Reach) {
        let store = reached.home.store();
        for name in self.names(&reached.lane, &store, "") {
            let (lane, folder) = (reached.name_for(&name), store.join(&name));
            if !folder.is_dir() || reach.is_alias(&lane) {
                continue;
            }
            if reached.is_first() {
                for name in self.names(&lane, &folder, ".events") {
                    self.copy_of(&lane, name);
                }
            } else {
                self.read_source(&lane, &folder);
            }
        }
    }

    fn read_source(&mut self, lane: &str, folder: &Path) {
        let mut bytes = Vec::new();
        for name in self.names(lane, folder, ".events") {
            if self.note(lane, copy::read_into(&mut bytes, &folder.join(&name))).is_some() {
                self.copy_of(lane, name).take(&bytes);
            }
        }
    }

    fn copy_of(&mut self, lane: &str, name: String) -> &mut StoredCopy {
        self.copies.entry((lane.to_owned(), name)).or_insert_with_key(|(lane, name)| {
            let (copy, outcome) = StoredCopy::open(self.store.join(lane).join(name));
            self.failures.extend(outcome.err().map(|error| (lane.clone(), error.to_string())));
            copy
        })
    }

    /// Adds the new lines to the store, and counts them. The caller has held the lock since before `take`.
    pub fn land(&mut self) -> u64 {
        let mut copies = std::mem::take(&mut self.copies);
        let lines = copies.iter_mut().filter_map(|((lane, _), copy)| self.note(lane, copy.land())).sum();
        self.copies = copies;
        lines
    }

    /// Succeeds once every row of `lane`, and of the lanes within it, is safe on the disk.
    pub fn secure(&self, lane: &str) -> Result<()> {
        let concerns_it = |(failed, _): &&(String, String)| lanes::is_within(failed, lane);
        if let Some((_, cause)) = self.failures.iter().find(concerns_it) {
            return Err(Error::Refused(cause.clone()));
        }
        let mut copies = self.copies.iter().filter(|((of, _), _)| lanes::is_within(of, lane));
        copies.try_for_each(|(_, copy)| copy.sync())
    }

    pub fn failures(&self) -> Vec<&str> {
        self.failures.iter().map(|(_, cause)| cause.as_str()).collect()
    }

    /// Hands it to the core.
    pub fn with_store<T>(&self, read: impl FnOnce(&Store) -> T) -> T {
        let texts: Vec<Cow<str>> = self.copies.values().map(|copy| text_of(&copy.bytes)).collect();
        let files = self.copies.keys().zip(&texts).map(|((lane, _), text)| EventFile { lane, text });
        let live = self.live.iter().map(|Live { lane, id, generation, state }| LiveRecord {
            lane,
            id,
            generation: Some(generation),
            state: Some(state),
        });
        read(&Store { files: files.collect(), live: Some(live.collect()), failures: self.failures() })
    }

    pub fn board(&self) -> Result<WorkBoard> {
        let mut board = self.with_store(|store| work::board(store, now()));
        board.skipped_lines += self.copies.values().filter(|copy| copy.is_waiting).count();
        match self.failures.first() {
            Some((_, cause)) if board.cards.is_empty() => Err(Error::Refused(cause.clone())),
            _ => Ok(board),
        }
    }
}

/// The strict check is several times as fast as the lossy one.
fn text_of(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
