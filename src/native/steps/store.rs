//! A run's files: the live one first, then the mirror, under one lock.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use super::measure::Span;
use super::mirror;
use crate::native::fs::{files, versioned};
use crate::{Error, Result, Settings};

const VERSION: u32 = 1;

/// What the latest run needs besides its live file. No row or finding is kept here.
#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub live_path: String,
    pub report_path: String,
    pub closed: bool,
    pub in_proof: bool,
    pub fingerprint: Option<Fingerprint>,
    /// The project's paths that steps said they changed.
    pub changed: BTreeSet<String>,
    pub spans: Vec<Span>,
    /// When the step under way began.
    pub timed_from: i64,
    /// The mirror as it was last found, and as it was then written.
    pub mirrored: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Stored<S> {
    run: S,
}

/// A project's ledgers, for one process at a time.
pub struct Store {
    root: PathBuf,
    state_file: PathBuf,
    _lock: File,
}

fn state_folder(root: &Path, settings: &Settings) -> PathBuf {
    root.join(&settings.ledger.live_dir).join(".carrycost")
}

impl Store {
    pub fn lock(root: &Path, settings: &Settings) -> Result<Self> {
        let folder = state_folder(root, settings);
        create_folder_of(&folder)?;
        let lock = files::lock(&folder.join("lock"))?;
        let ignore = folder.join(".gitignore");
        if !ignore.exists() {
            files::replace(&ignore, b"*\n")?;
        }
        Ok(Self { root: root.to_owned(), state_file: folder.join("run.json"), _lock: lock })
    }

    /// The run that commands act on. Where there is none, nothing is created.
    pub fn open_run(root: &Path, settings: &Settings) -> Result<(Self, State)> {
        let none = || {
            Error::Refused(
                "no run is open; begin one with: carrycost ledger start \"what you are testing\"".to_owned(),
            )
        };
        if !state_folder(root, settings).exists() {
            return Err(none());
        }
        let store = Self::lock(root, settings)?;
        let state = store.state()?.filter(|state| !state.closed).ok_or_else(none)?;
        Ok((store, state))
    }

    pub fn state(&self) -> Result<Option<State>> {
        Ok(versioned::read(&self.state_file, VERSION)?.map(|Stored { run }| run))
    }

    pub fn save(&self, state: &State) -> Result<()> {
        versioned::write(&self.state_file, VERSION, &Stored { run: state })
    }

    pub fn read(&self, path: &str) -> Result<Option<String>> {
        files::read_if_present(&self.root.join(path))
    }

    pub fn write(&self, path: &str, text: &str) -> Result<()> {
        let file = self.root.join(path);
        create_folder_of(&file)?;
        // An editor's line ends are kept.
        let has_crlf = self.read(path)?.is_some_and(|old| old.contains("\r\n"));
        let text = text.replace("\r\n", "\n");
        files::replace(&file, if has_crlf { text.replace('\n', "\r\n") } else { text }.as_bytes())
    }

    /// The live text with what a person added to the mirror; none when the live file is gone or emptied.
    pub fn live(&self, state: &State) -> Result<Option<String>> {
        let live = self.read(&state.live_path)?.filter(|live| !live.trim().is_empty());
        // An unreadable mirror must not hold up a row. Writing it reports the fault.
        let mirror = self.read(&state.report_path).unwrap_or_default().filter(|_| !state.in_proof);
        Ok(live.map(|live| match mirror {
            Some(mirror) if mirror != live => mirror::absorb(live, &mirror, &state.mirrored),
            _ => live,
        }))
    }

    /// Writes the live file, then the mirror unless a proof window is open. The inner result is the mirror's.
    pub fn commit(&self, state: &mut State, text: &str) -> Result<Result<()>> {
        self.write(&state.live_path, text)?;
        if state.in_proof {
            return self.save(state).map(Ok);
        }
        let found = self.read(&state.report_path);
        if let Ok(found) = &found {
            state.mirrored = found.iter().cloned().chain([text.to_owned()]).collect();
        }
        self.save(state)?;
        Ok(found.and_then(|_| self.write(&state.report_path, text)))
    }
}

/// A report's folders are the project's, so they get the usual permissions.
fn create_folder_of(path: &Path) -> Result<()> {
    path.parent()
        .map_or(Ok(()), |folder| std::fs::create_dir_all(folder).map_err(files::failed("create", folder)))
}
