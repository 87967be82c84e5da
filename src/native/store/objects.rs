//! One SQLite file of sealed objects. It knows nothing of what they mean.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::fault::{Checked, Fault, unless_damaged};
use crate::native::fs::files;

pub(super) const VERSION: i64 = 2;
/// "CCst", which tells our file from any other SQLite database.
const APPLICATION_ID: i64 = 0x4343_7374;
const SCHEMA: &str = "CREATE TABLE objects (key INTEGER PRIMARY KEY, sealed BLOB NOT NULL) STRICT;";
/// Our own processes take turns by another lock, so this is for a program such as `sqlite3`.
const PATIENCE: Duration = Duration::from_secs(30);
/// Of a new file. SQLite writes each page with a call of its own, and four times its usual size halves a large commit's time.
const PAGE_BYTES: u32 = 16 << 10;
/// This holds most commits whole.
const SPILL_AFTER_KILOBYTES: i32 = 16 << 10;
const DIGEST_BYTES: usize = 8;
pub(super) const ROOT_KEY: i64 = 0;

/// What an object holds, so that it can be told without the objects that refer to it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ObjectKind {
    Root = 1,
    Calls = 2,
    Notes = 3,
    Sessions = 4,
    Owners = 5,
    Sources = 6,
    Quota = 7,
    Gaps = 8,
    Losses = 9,
    Checkpoint = 10,
}

/// Where an object is, and what it must hash to.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct ObjectRef {
    pub key: i64,
    #[serde(with = "postcard::fixint::le")]
    pub digest: u64,
}

/// A digest of the rest, a kind, and the content.
#[derive(Clone)]
pub(super) struct Sealed(Vec<u8>);

impl Sealed {
    pub fn of(kind: ObjectKind, content: &impl Serialize) -> Self {
        let whole = ([0_u8; DIGEST_BYTES], kind as u8, content);
        let mut bytes = postcard::to_stdvec(&whole).expect("all collections have a length");
        let digest = xxh3_64(&bytes[DIGEST_BYTES..]);
        bytes[..DIGEST_BYTES].copy_from_slice(&digest.to_le_bytes());
        Self(bytes)
    }

    fn checked(bytes: Vec<u8>) -> Option<Self> {
        let (digest, rest) = bytes.split_first_chunk()?;
        (!rest.is_empty() && *digest == xxh3_64(rest).to_le_bytes()).then_some(Self(bytes))
    }

    pub fn digest(&self) -> u64 {
        u64::from_le_bytes(*self.0.first_chunk().expect("it starts with its digest"))
    }

    pub fn is(&self, kind: ObjectKind) -> bool {
        self.0[DIGEST_BYTES] == kind as u8
    }

    pub fn content(&self) -> &[u8] {
        &self.0[DIGEST_BYTES + 1..]
    }

    pub fn decoded<'a, T: Deserialize<'a>>(&'a self) -> Checked<T> {
        Ok(postcard::from_bytes(self.content())?)
    }
}

/// Objects to write, and with none to delete, all at once.
pub(super) type Changes = BTreeMap<i64, Option<Sealed>>;

pub(super) struct ObjectFile {
    /// The threads of a catch-up take turns at it.
    connection: Mutex<Connection>,
    path: PathBuf,
}

impl ObjectFile {
    pub fn open(path: &Path) -> Checked<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        Self::connected(Connection::open_with_flags(path, flags), path)
    }

    /// The file as it stands, without playing back a journal that lies beside it.
    pub fn open_without_journal(path: &Path) -> Checked<Self> {
        let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        Self::connected(Connection::open_with_flags(format!("file:{name}?immutable=1"), flags), path)
    }

    /// A private file with no object yet. It waits for no disk, so it is only fit to be a draft.
    pub fn draft(path: &Path) -> Checked<Self> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        files::open_creating(path, options.write(true).truncate(true))
            .map_err(files::failed("create", path))?;
        Self::open(path)?.laid_out()
    }

    pub fn in_memory() -> Checked<Self> {
        Self::connected(Connection::open_in_memory(), Path::new("the history"))?.laid_out()
    }

    fn connected(connection: rusqlite::Result<Connection>, path: &Path) -> Checked<Self> {
        let connection = connection.map_err(|error| Fault::of_sqlite(path, error))?;
        let file = Self { connection: Mutex::new(connection), path: path.to_owned() };
        file.run(|connection| connection.busy_timeout(PATIENCE))?;
        // Writing pages out before the commit would wait for the disk once more each time.
        file.run(|connection| connection.pragma_update(None, "cache_spill", -SPILL_AFTER_KILOBYTES))?;
        Ok(file)
    }

    fn laid_out(self) -> Checked<Self> {
        let statements = format!(
            "PRAGMA page_size = {PAGE_BYTES}; PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; \
             PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION}; {SCHEMA}"
        );
        self.run(|connection| connection.execute_batch(&statements))?;
        Ok(self)
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().expect("no reader panicked")
    }

    pub fn run<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Checked<T> {
        work(&self.connection()).map_err(|error| Fault::of_sqlite(&self.path, error))
    }

    /// The version of the history that the file says it holds.
    pub fn version(&self) -> Checked<i64> {
        let mark = |name| self.run(|connection| connection.pragma_query_value(None, name, |row| row.get(0)));
        match (mark("application_id")?, mark("user_version")?) {
            (APPLICATION_ID, version @ 1..) => Ok(version),
            _ => Err(Fault::damaged("it is empty, or some other database")),
        }
    }

    /// Has SQLite read every page, and compare each index with its table.
    pub fn check_pages(&self) -> Checked<()> {
        let finding: String =
            self.run(|connection| connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0)))?;
        if finding == "ok" { Ok(()) } else { Err(Fault::damaged("its pages do not fit together")) }
    }

    /// Fails where a mark in the file's header forbids writing to it.
    pub fn check_writable(&self) -> Checked<()> {
        self.run(|connection| connection.execute_batch("BEGIN IMMEDIATE; ROLLBACK"))
    }

    /// The file, for reading only. SQLite then takes its lock once, and not for each object.
    pub fn held_for_reading(self) -> Checked<Self> {
        self.run(|connection| connection.execute_batch("BEGIN"))?;
        Ok(self)
    }

    /// The object under `key`, if it is as it was sealed.
    pub fn at(&self, key: i64) -> Checked<Sealed> {
        let bytes: Option<Vec<u8>> = self.run(|connection| {
            let mut find = connection.prepare_cached("SELECT sealed FROM objects WHERE key = ?")?;
            find.query_row([key], |row| row.get(0)).optional()
        })?;
        let bytes = bytes.ok_or_else(|| Fault::damaged("a part of it is missing"))?;
        Sealed::checked(bytes).ok_or_else(|| Fault::damaged("a part of it fails its checksum"))
    }

    pub fn get(&self, wanted: ObjectRef) -> Checked<Sealed> {
        let found = Some(self.at(wanted.key)?).filter(|found| found.digest() == wanted.digest);
        found.ok_or_else(|| Fault::damaged("a part of it is in another's place"))
    }

    /// Makes all of the changes, or none.
    pub fn apply(&self, changes: &Changes) -> Checked<()> {
        self.run(|connection| {
            let behavior = rusqlite::TransactionBehavior::Immediate;
            let transaction = rusqlite::Transaction::new_unchecked(connection, behavior)?;
            let mut delete = connection.prepare_cached("DELETE FROM objects WHERE key = ?")?;
            let mut put = connection.prepare_cached("REPLACE INTO objects VALUES (?, ?)")?;
            for (key, object) in changes {
                match object {
                    Some(Sealed(bytes)) => put.execute(params![key, bytes])?,
                    None => delete.execute([key])?,
                };
            }
            transaction.commit()
        })
    }

    /// Writes the file anew, so that no deleted object is left in a free page.
    pub fn vacuum(&self) -> Checked<()> {
        self.run(|connection| connection.execute_batch("PRAGMA temp_store = FILE; VACUUM"))
    }

    /// Visits every object that can still be reached and is whole.
    pub fn each_intact(&self, mut visit: impl FnMut(i64, Sealed) -> Checked<()>) -> Checked<()> {
        self.each_readable_row(
            "SELECT key, sealed FROM objects WHERE key >= ? ORDER BY key",
            |row| row.get::<_, Vec<u8>>(1),
            |key, bytes| Sealed::checked(bytes).map_or(Ok(()), |object| visit(key, object)),
        )
        .map(drop)
    }

    /// Runs `query` from the least key on, and goes on behind each damaged stretch. Its first column is the key, and
    /// its parameter the first key wanted. Tells whether every row could be read. `visit` must not use this file.
    pub fn each_readable_row<T>(
        &self,
        query: &str,
        read: impl Fn(&rusqlite::Row) -> rusqlite::Result<T>,
        mut visit: impl FnMut(i64, T) -> Checked<()>,
    ) -> Checked<bool> {
        let checked = |error| Fault::of_sqlite(&self.path, error);
        let connection = self.connection();
        let Some(mut statement) = unless_damaged(connection.prepare(query).map_err(checked))? else {
            return Ok(false);
        };
        let (mut from, mut failures, mut is_whole) = (i64::MIN, 0_i64, true);
        loop {
            let mut rows = statement.query([from]).map_err(checked)?;
            while let Some(next) = unless_damaged(rows.next().map_err(checked))? {
                let Some(row) = next else { return Ok(is_whole) };
                match row.get::<_, i64>(0).ok().zip(read(row).ok()) {
                    Some((key, value)) => {
                        if key >= from {
                            (from, failures) = (key, 0);
                        }
                        visit(key, value)?;
                    }
                    None => is_whole = false,
                }
            }
            // Single steps at first, and then ever longer ones, so that a file with nothing more to give is soon left.
            failures += 1;
            let step = 1_i64.checked_shl((failures / 256) as u32).filter(|step| *step > 0);
            let Some(later) = step.and_then(|step| from.max(-1).checked_add(step)) else { return Ok(false) };
            (from, is_whole) = (later, false);
        }
    }
}

/// A file's objects, with the changes that are yet to be committed laid over them.
pub(super) struct Objects<'a> {
    pub file: &'a ObjectFile,
    pub changes: Changes,
    /// No key is used twice, so a later object always has a greater one.
    pub next_key: i64,
}

impl Objects<'_> {
    pub fn get(&self, wanted: ObjectRef) -> Checked<Sealed> {
        match self.changes.get(&wanted.key) {
            Some(Some(object)) => Ok(object.clone()),
            _ => self.file.get(wanted),
        }
    }

    pub fn put(&mut self, object: Sealed) -> ObjectRef {
        let placed = ObjectRef { key: self.next_key, digest: object.digest() };
        self.next_key += 1;
        self.changes.insert(placed.key, Some(object));
        placed
    }

    pub fn delete(&mut self, unwanted: impl IntoIterator<Item = ObjectRef>) {
        self.changes.extend(unwanted.into_iter().map(|object| (object.key, None)));
    }
}
