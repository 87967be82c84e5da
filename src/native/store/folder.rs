//! The history's files, and the lock under which they are opened.

use std::fs::{self, File, TryLockError};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::Result;
use crate::native::fs::{files, places};
use crate::native::now;
use crate::query::Day;

const DAMAGED_PREFIX: &str = "history.damaged-";
/// A first read of years of transcripts holds the lock for minutes.
const PATIENCE: Duration = Duration::from_secs(600);
/// Someone who has waited this long is told what for.
const QUIET_WAIT: Duration = Duration::from_secs(2);

pub(super) struct Folder(PathBuf);

impl Folder {
    pub fn of_user() -> Result<Self> {
        places::data().map(Self)
    }

    pub fn store(&self) -> PathBuf {
        self.0.join("history.db")
    }

    /// Takes every commit after the store does, so that damage to either file loses nothing.
    pub fn copy(&self) -> PathBuf {
        self.0.join("history.copy.db")
    }

    /// Where a new store is built.
    pub fn draft(&self) -> PathBuf {
        self.0.join("history.draft.db")
    }

    fn lock_file(&self) -> PathBuf {
        self.0.join("history.lock")
    }

    /// The files that were found damaged and set aside, the oldest first.
    pub fn damaged_files(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let is_damaged =
            |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with(DAMAGED_PREFIX);
        let mut found = Vec::from_iter(entries.filter(is_damaged).map(|entry| entry.path()));
        found.sort();
        found
    }

    /// Moves a damaged file out of the way, and tells where to.
    pub fn set_aside(&self, file: &Path) -> Result<PathBuf> {
        let day = Day::at(now(), &jiff::tz::TimeZone::system());
        let name = |number: u32| self.0.join(format!("{DAMAGED_PREFIX}{day}-{number}.db"));
        let kept = (1..).map(name).find(|name| !name.exists()).expect("a folder holds fewer files");
        fs::rename(file, &kept).map_err(files::failed("set aside", file))?;
        Ok(kept)
    }

    /// Puts a copy of `source` at `target`. Under the write lock no transaction is open, so the bytes are a whole store.
    pub fn install(&self, source: &Path, target: &Path) -> Result<()> {
        remove(&journal_of(target))?;
        files::replace_with(target, &|out| io::copy(&mut File::open(source)?, out).map(drop))
    }

    /// The right to read, which many can hold.
    pub fn read_lock(&self) -> Result<File> {
        self.lock(File::try_lock_shared)
    }

    /// The sole right to open the files. Others wait, and then find the work done.
    pub fn write_lock(&self) -> Result<File> {
        self.lock(File::try_lock)
    }

    fn lock(&self, try_lock: fn(&File) -> std::result::Result<(), TryLockError>) -> Result<File> {
        let (start, mut is_told) = (Instant::now(), !io::stderr().is_terminal());
        files::lock_by(&self.lock_file(), PATIENCE, |file| {
            if !is_told && start.elapsed() > QUIET_WAIT {
                is_told = true;
                eprintln!("carrycost: waiting for another carrycost, which is using the history");
            }
            try_lock(file)
        })
    }

    /// Whether both files are as the last writer left them, whole and alike.
    pub fn is_as_left(&self, mut lock: &File) -> bool {
        let mut noted = Vec::new();
        let is_read = io::Read::read_to_end(&mut lock, &mut noted).is_ok();
        is_read && noted == self.stamps() && !journal_of(&self.store()).exists()
    }

    /// Notes the files' stamps in the lock's file. If that fails, it only costs the next writer a check.
    pub fn note_as_left(&self, mut lock: &File) {
        let _ = lock.set_len(0).and_then(|()| lock.write_all(&self.stamps()));
    }

    fn stamps(&self) -> Vec<u8> {
        postcard::to_stdvec(&[self.store(), self.copy()].map(|file| files::stamp_at(&file)))
            .unwrap_or_default()
    }
}

/// Where SQLite keeps what it needs to undo a transaction that was broken off.
pub(super) fn journal_of(database: &Path) -> PathBuf {
    database.with_extension("db-journal")
}

pub(super) fn remove(file: &Path) -> Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.map_err(files::failed("remove", file)),
    }
}
