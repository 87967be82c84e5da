//! Keeps a catalogue fresh for a command that runs for long, without walking every session again and again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher};

use super::discover;
use crate::Result;
use crate::agents::{Agent, source_at};
use crate::base::key::combine;
use crate::discovery::{Catalogue, Folders};
use crate::host::Source;
use crate::native::fs::agent_database::kept_open_during;
use crate::native::fs::machine::Machine;
use crate::project::path;

/// A whole scan covers what no notice reports, as on a network drive. It is never made more often than this.
const LEAST_SCAN_PAUSE: Duration = Duration::from_secs(3);
/// The pause after a scan lasts this many times as long as the scan, which bounds its share of a core.
const PAUSE_PER_SCAN: u32 = 400;
/// Past this many changed paths, one whole scan is quicker.
const MOST_CHANGES: usize = 64;

pub struct LiveCatalogue {
    pub catalogue: Catalogue,
    /// Set when only this transcript's relatives matter.
    around: Option<PathBuf>,
    folders: Vec<PathBuf>,
    /// Those of the folders that do not exist yet, and so cannot be watched; and the databases.
    awaited: Vec<PathBuf>,
    changed: Arc<Mutex<BTreeSet<PathBuf>>>,
    watcher: Option<notify::RecommendedWatcher>,
    /// How many times the system has told of a write, which may be to a subagent's file that has no entry.
    notices: u64,
    next_scan: Instant,
    /// A database changes with every word that its agent writes, so it is looked at by the clock and not watched.
    next_database_scan: Instant,
}

impl LiveCatalogue {
    /// For all of the user's sessions.
    pub fn everywhere() -> Result<Self> {
        Ok(Self::new(discover::catalogue()?, None, discover::agent_folders()?))
    }

    /// For the relatives of one transcript. Its own folder may be any, so only an agent's folders are watched.
    pub fn around(transcript: &Path) -> Self {
        let transcript = std::path::absolute(transcript).unwrap_or_else(|_| transcript.to_owned());
        let transcript = source_at(transcript, &Machine).path;
        let of = |agent: &Agent| (agent.profile().relatives_folders)(&transcript);
        let folders = Agent::ALL.iter().flat_map(of).collect();
        Self::new(Catalogue::default(), Some(transcript), folders)
    }

    fn new(catalogue: Catalogue, around: Option<PathBuf>, folders: Vec<PathBuf>) -> Self {
        let changed = Arc::<Mutex<BTreeSet<PathBuf>>>::default();
        let noted = changed.clone();
        let on_event = move |event: notify::Result<notify::Event>| {
            if let (Ok(event), Ok(mut noted)) = (event, noted.lock())
                && !event.kind.is_access()
            {
                noted.extend(event.paths);
            }
        };
        let (watcher, awaited) = (notify::recommended_watcher(on_event).ok(), folders.clone());
        let now = Instant::now();
        Self {
            catalogue,
            around,
            folders,
            awaited,
            changed,
            watcher,
            notices: 0,
            next_scan: now,
            next_database_scan: now,
        }
    }

    /// Takes in what has changed, and tells whether it had to look at any file.
    pub fn refresh(&mut self) -> bool {
        for folder in self.awaited.extract_if(.., |folder| folder.is_dir()) {
            // Where the system has no more watches to give, the scans alone remain.
            let _ = self.watcher.as_mut().map(|watcher| watcher.watch(&folder, RecursiveMode::Recursive));
            self.next_scan = Instant::now();
        }
        let changed = self.changed.lock().map(|mut noted| std::mem::take(&mut *noted)).unwrap_or_default();
        self.notices += u64::from(!changed.is_empty());
        if changed.len() > MOST_CHANGES || Instant::now() >= self.next_scan {
            kept_open_during(|| self.scan());
            return true;
        }
        for place in &changed {
            self.catalogue.update(&path::canonical(&place.to_string_lossy(), ""), &self.folders, &Machine);
        }
        self.scan_databases() || !changed.is_empty()
    }

    /// Differs after any transcript has come, gone or changed.
    pub fn revision(&self) -> u64 {
        let stamps =
            self.catalogue.entries().iter().flat_map(|entry| [entry.stamp.length, entry.stamp.modified]);
        stamps.fold(self.notices, combine)
    }

    /// Brings the entry of one source up to date, without waiting for a notice or a scan.
    pub fn look_at(&mut self, source: &Source) {
        let Ok(stamp) = source.stamp(&Machine) else { return };
        if self.catalogue.entry(source).is_none_or(|entry| entry.stamp != stamp) {
            self.catalogue.leave_out(std::slice::from_ref(source));
            self.catalogue.add(source.clone(), &Machine);
        }
    }

    fn scan_databases(&mut self) -> bool {
        if Instant::now() < self.next_database_scan {
            return false;
        }
        self.next_database_scan = Instant::now() + LEAST_SCAN_PAUSE;
        let databases = Vec::from_iter(self.awaited.iter().filter(|place| place.is_file()).cloned());
        if !databases.is_empty() {
            kept_open_during(|| self.catalogue.scan(&databases, &Machine));
        }
        !databases.is_empty()
    }

    /// The settings may list another folder by now, or a listed drive have come back.
    fn scan_everywhere(&mut self) {
        let Ok(folders) = Folders::of(&Machine) else { return };
        if self.folders.iter().any(|folder| !folders.of_sessions.contains(folder)) {
            self.catalogue = Catalogue::default();
        }
        self.catalogue.scan_all(&folders, &Machine);
        self.awaited.retain(|folder| folders.of_sessions.contains(folder));
        self.awaited.extend(folders.of_sessions.iter().filter(|it| !self.folders.contains(it)).cloned());
        self.folders = folders.of_sessions;
    }

    fn scan(&mut self) {
        let started = Instant::now();
        match &self.around {
            Some(transcript) => self.catalogue.scan_around(transcript, &Machine),
            None => self.scan_everywhere(),
        }
        self.next_scan = Instant::now() + LEAST_SCAN_PAUSE.max(started.elapsed() * PAUSE_PER_SCAN);
    }
}
