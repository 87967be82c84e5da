//! The store as it would be after a copy, with every lane's live records. Taking one writes nothing.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::bundles::{self, Bundles};
use super::copy::{self, StoredCopy};
use super::reach::{Reach, Reached};
use super::{Home, lanes};
use crate::ledger::work::{
    self, EventFile, Index, LiveRecord, PRIMARY_LANE, Store, TaskId, WorkBoard, WorkCard,
};
use crate::native::fs::files;
use crate::native::now;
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
    pub bundles: Bundles,
    /// What has been read of the bundles, each run with its lane.
    bundled_rows: Vec<(String, Vec<u8>)>,
    live: Vec<Live>,
    /// Each failure with its lane. One never keeps another file from being read.
    failures: Vec<(String, String)>,
}

/// The ledger as it stands, copied or not. It fails only if it would otherwise pass for an empty one.
pub fn board(home: &Home) -> Result<WorkBoard> {
    super::settle(home);
    Snapshot::take(home).board()
}

impl Snapshot {
    pub fn take(home: &Home) -> Self {
        let mut snapshot = Self {
            store: home.store(),
            copies: BTreeMap::new(),
            bundles: Bundles::none_yet(home),
            bundled_rows: Vec::new(),
            live: Vec::new(),
            failures: Vec::new(),
        };
        let reach = Reach::of(home);
        for (lane, error) in &reach.failures {
            snapshot.fail(lane, error);
        }
        // A record is written before its row, so in this order a busy worker never seems to have lost rows.
        for reached in &reach.homes {
            snapshot.read_live(reached);
        }
        for Reached { lane, home, .. } in reach.homes.iter().filter(|reached| !reached.is_first()) {
            snapshot.note(lane, fs::read_dir(&home.root).map_err(files::failed("read", &home.root)));
        }
        // Stores come before sources, since they hold the older rows.
        for reached in &reach.homes {
            snapshot.read_store(reached, &reach);
        }
        for reached in &reach.homes {
            snapshot.read_source(&reached.lane, &reached.home.events());
        }
        // A bundle is written before its tasks' files go, so in this order no row is missed meanwhile.
        for reached in &reach.homes {
            snapshot.list_bundles(reached, &reach);
        }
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
                let bytes = self.note(lane, copy::read(&folder.join(format!("{id}.{ending}"))));
                String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
            });
            self.live.push(Live { lane: lane.clone(), id: id.to_owned(), generation, state });
        }
    }

    /// The event files in a folder that hold one task each.
    fn task_files(&mut self, lane: &str, folder: &Path) -> Vec<String> {
        self.names(lane, folder, ".events").into_iter().filter(|name| !bundles::is_bundle(name)).collect()
    }

    /// The lanes in a home's store, each with its folder.
    fn stored_lanes(&mut self, reached: &Reached, reach: &Reach) -> Vec<(String, PathBuf)> {
        let store = if reached.is_first() { self.store.clone() } else { reached.home.store() };
        let names = self.names(&reached.lane, &store, "").into_iter().filter(|name| !name.starts_with('.'));
        let lanes = names.map(|name| (reached.name_for(&name), store.join(&name)));
        lanes.filter(|(lane, folder)| folder.is_dir() && !reach.is_alias(lane)).collect()
    }

    fn read_store(&mut self, reached: &Reached, reach: &Reach) {
        for (lane, folder) in self.stored_lanes(reached, reach) {
            if reached.is_first() {
                for name in self.task_files(&lane, &folder) {
                    self.copy_of(&lane, name);
                }
            } else {
                self.read_source(&lane, &folder);
            }
        }
    }

    fn list_bundles(&mut self, reached: &Reached, reach: &Reach) {
        for (lane, folder) in self.stored_lanes(reached, reach) {
            for name in
                self.names(&lane, &folder, ".events").into_iter().filter(|name| bundles::is_bundle(name))
            {
                self.bundles.note(&lane, folder.join(&name), name);
            }
        }
    }

    fn read_source(&mut self, lane: &str, folder: &Path) {
        for name in self.task_files(lane, folder) {
            if let Some(bytes) = self.note(lane, copy::read(&folder.join(&name))) {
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
        let lines: u64 = copies.iter_mut().filter_map(|((lane, _), copy)| self.note(lane, copy.land())).sum();
        self.copies = copies;
        let of_bundles = self.bundles.land().into_iter().filter_map(|(lane, lines)| self.note(&lane, lines));
        lines + of_bundles.sum::<u64>()
    }

    pub fn read_all_bundles(&mut self) {
        self.bundled_rows.clear();
        for (name, outcome) in self.bundles.read_all() {
            let rows = self.note(&name.lane, outcome);
            self.bundled_rows.extend(rows.map(|rows| (name.lane, rows)));
        }
    }

    /// Reads from the bundles only the cards that bear on a check, and returns the others' minutes per point.
    /// None if that cannot be done, and all of them must be read.
    pub fn read_bundles_in_use(&mut self, cursor: &str) -> Option<Vec<f64>> {
        let text = (!self.bundles.is_empty()).then(|| self.bundles.index().ok())??;
        let index = Index::parse(&text)?;
        let selection = self.with_store(|unfinished| index.select(unfinished, cursor));
        self.bundled_rows = self.bundles.read_pieces(&index, &selection.pieces)?;
        Some(selection.other_rates)
    }

    /// The tasks with no live worker whose files this home may remove, by lane. A lane's files are its own to tidy.
    pub fn finished(&self) -> Vec<(String, TaskId)> {
        let live: BTreeSet<_> = self.live.iter().map(|live| (live.lane.as_str(), live.id.as_str())).collect();
        let finished = |((lane, name), copy): (&(String, String), &StoredCopy)| {
            let id = TaskId::new(name.strip_suffix(".events")?).ok()?;
            // A lane that could not be read may still have the source.
            let is_ours = lane == PRIMARY_LANE
                || !(copy.has_source
                    || self.failures.iter().any(|(failed, _)| lanes::is_within(lane, failed)));
            (is_ours && copy.is_whole() && !live.contains(&(lane.as_str(), id.as_str())))
                .then(|| (lane.clone(), id))
        };
        self.copies.iter().filter_map(finished).collect()
    }

    /// The rows in a task's own files.
    pub fn rows_of(&self, lane: &str, id: &TaskId) -> &[u8] {
        let key = (lane.to_owned(), format!("{}.events", id.as_str()));
        self.copies.get(&key).map_or(&[], |copy| &copy.bytes)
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

    /// Hands the snapshot to the core.
    pub fn with_store<T>(&self, read: impl FnOnce(&Store) -> T) -> T {
        let older = self.bundled_rows.iter().map(|(lane, rows)| (lane, text_of(rows)));
        let newer = self.copies.iter().map(|((lane, _), copy)| (lane, text_of(&copy.bytes)));
        let texts: Vec<_> = older.chain(newer).collect();
        let files = texts.iter().map(|(lane, text)| EventFile { lane, text });
        let live = self.live.iter().map(|Live { lane, id, generation, state }| LiveRecord {
            lane,
            id,
            generation: Some(generation),
            state: Some(state),
        });
        read(&Store { files: files.collect(), live: Some(live.collect()), failures: self.failures() })
    }

    /// The card that a live task is part of.
    pub fn card_of(&mut self, task: &TaskId) -> Option<WorkCard> {
        if self.read_bundles_in_use("").is_none() {
            self.read_all_bundles();
        }
        let has_it = |card: &WorkCard| card.tasks.iter().any(|member| member.id == task.as_str());
        let cards = self.with_store(|store| work::board(store, now())).cards;
        cards.into_iter().find(|card| card.lane == PRIMARY_LANE && has_it(card))
    }

    pub fn board(&mut self) -> Result<WorkBoard> {
        self.read_all_bundles();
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
