//! Opens the store, and changes it in transactions. One that is damaged or newer is refused and left as it is.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode};

use crate::native::{files, places};
use crate::{Error, Result};

const VERSION: i64 = 1;
/// "CCst", which tells our file from any other SQLite database.
const APPLICATION_ID: i64 = 0x4343_7374;
/// A writer waits this long for the readers to finish, and they for the writer.
const PATIENCE: Duration = Duration::from_secs(600);

/// A connection to `history.db`, or to a store in memory for transcripts that are not to be kept.
pub struct HistoryStore {
    pub(super) connection: Connection,
    /// None for one that is only in memory.
    path: Option<PathBuf>,
}

/// The sole right to change the store. Others wait, and then find the work done.
pub(super) struct WriteLock(Option<(File, PathBuf)>);

impl HistoryStore {
    pub fn path() -> Result<PathBuf> {
        Ok(places::data()?.join("history.db"))
    }

    /// The user's store as it stands. It is made if there is none.
    pub fn open() -> Result<Self> {
        let (path, mut options) = (Self::path()?, File::options());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        if !path.exists() {
            files::open_creating(&path, options.append(true)).map_err(files::failed("create", &path))?;
        }
        let connection = Connection::open(&path).map_err(|error| explained(&path, error))?;
        Self { connection, path: Some(path) }.prepared()
    }

    /// The same, but none if nothing was ever stored.
    pub fn existing() -> Result<Option<Self>> {
        Self::path()?.exists().then(Self::open).transpose()
    }

    /// An empty store that nothing outlives.
    pub fn in_memory() -> Result<Self> {
        let connection =
            Connection::open_in_memory().map_err(|error| Error::cannot("hold the calls in memory", error))?;
        Self { connection, path: None }.prepared()
    }

    fn prepared(self) -> Result<Self> {
        self.run(|connection| connection.busy_timeout(PATIENCE))?;
        // The ids arrive in no order. This many kilobytes hold those of a million calls.
        self.run(|connection| connection.pragma_update(None, "cache_size", -20_000))?;
        // Storing one session takes more statements than are kept by default.
        self.connection.set_prepared_statement_cache_capacity(32);
        if self.is_empty()? {
            let _lock = self.write_lock()?;
            if self.is_empty()? {
                let marks =
                    format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};");
                self.transact(|connection| connection.execute_batch(&(marks + include_str!("schema.sql"))))?;
            }
        }
        Ok(self)
    }

    /// Refuses what is neither empty nor a store of this version.
    fn is_empty(&self) -> Result<bool> {
        let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) \
                     FROM pragma_application_id, pragma_user_version";
        let found = self.run(|connection| connection.query_row(query, [], |row| row.try_into()))?;
        match found {
            (0, 0, 0_i64) => Ok(true),
            (APPLICATION_ID, VERSION, _) => Ok(false),
            (APPLICATION_ID, version, _) if version > VERSION => Err(Error::Refused(format!(
                "{} is from a newer carrycost (version {version} of the history; this one reads {VERSION}). \
                 It is left as it is; update carrycost",
                self.name().display()
            ))),
            _ => Err(damaged(self.name(), "it is some other database")),
        }
    }

    pub(super) fn is_lasting(&self) -> bool {
        self.path.is_some()
    }

    fn name(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new("the history"))
    }

    /// Runs statements, and words their failure for the user.
    pub(super) fn run<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&self.connection).map_err(|error| explained(self.name(), error))
    }

    /// The same, as one change that happens whole or not at all. The caller has the [`WriteLock`].
    pub(super) fn transact<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.run(|connection| {
            let behavior = rusqlite::TransactionBehavior::Immediate;
            let transaction = rusqlite::Transaction::new_unchecked(connection, behavior)?;
            let outcome = work(connection)?;
            transaction.commit().map(|()| outcome)
        })
    }

    /// Reads every page, and refuses a store that is damaged.
    pub fn check(&self) -> Result<()> {
        let finding: String =
            self.run(|connection| connection.query_row("PRAGMA quick_check(1)", [], |row| row.get(0)))?;
        match finding.lines().last().unwrap_or_default() {
            "ok" => Ok(()),
            cause => Err(damaged(self.name(), cause)),
        }
    }

    /// Waits for the lock. A store that is not as the last holder left it is checked for damage first.
    pub(super) fn write_lock(&self) -> Result<WriteLock> {
        let Some(path) = &self.path else { return Ok(WriteLock(None)) };
        let lock_path = path.with_extension("lock");
        let lock = files::lock(&lock_path)?;
        if fs::read(&lock_path).ok() != Some(state_of(path)) {
            self.check()?;
        }
        Ok(WriteLock(Some((lock, path.clone()))))
    }
}

impl Drop for WriteLock {
    /// Notes the store's stamp in the lock's file. If that fails, it only costs the next holder a check.
    fn drop(&mut self) {
        if let Some((lock, path)) = &mut self.0 {
            let _ = lock.set_len(0).and_then(|()| lock.write_all(&state_of(path)));
        }
    }
}

fn state_of(path: &Path) -> Vec<u8> {
    postcard::to_stdvec(&files::stamp_at(path)).unwrap_or_default()
}

fn damaged(path: &Path, cause: &str) -> Error {
    Error::Refused(format!(
        "{} is damaged ({cause}), and is left as it is. Put a backup in its place, \
         or move it away to start anew from the transcripts that remain",
        path.display()
    ))
}

fn explained(path: &Path, error: rusqlite::Error) -> Error {
    let remedy = match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) | None => {
            return damaged(path, &error.to_string());
        }
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            "; see that the disk has room, and try again"
        }
        Some(_) => "",
    };
    Error::cannot(format!("use {}", path.display()), error)
        .advising(format!("Nothing stored is lost{remedy}"))
}
