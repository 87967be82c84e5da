//! The handoffs of all projects, in one SQLite file.
//!
//! The store keeps SQLite's rollback journal, so that a reader leaves no file behind and a network home works.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, Params, Row, Transaction, TransactionBehavior, params};

use super::migration;
use super::package::Package;
use crate::native::fs::{files, places};
use crate::native::now;
use crate::project::path::comparable;
use crate::{Error, Result, handoff};

/// How long a command waits for another's lock.
pub const PATIENT: Duration = Duration::from_secs(5);
/// How long a hook waits for a lock, in each of its two reads.
pub const HASTY: Duration = Duration::from_millis(25);

const VERSION: i64 = 2;
/// The version that could hold secrets in clear.
const UNMASKED_VERSION: i64 = 1;
/// After this many taken tokens, a number is added to the next.
const PLAIN_DRAWS: u32 = 200;
const IF_DAMAGED: &str =
    "It is damaged, and was left as it is; restore it, or move it away to start a new one";

const SCHEMA: &str = "
    CREATE TABLE handoffs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        project TEXT NOT NULL,
        load_token TEXT NOT NULL,
        created_at INTEGER NOT NULL,
        delivered_at INTEGER,
        revised INTEGER NOT NULL DEFAULT 0,
        next_task TEXT NOT NULL,
        package TEXT NOT NULL,
        hashes_at_load TEXT,
        former_token_check INTEGER
    ) STRICT;
    CREATE UNIQUE INDEX current_tokens ON handoffs (project, load_token) WHERE NOT revised;
    CREATE VIRTUAL TABLE words USING fts5 (text, content = '', tokenize = 'porter unicode61 remove_diacritics 2');";

/// A handoff's row without its package.
#[derive(Clone)]
pub struct HandoffRow {
    pub id: i64,
    pub project: String,
    pub load_token: String,
    /// Set if its token had a word of a secret, and was masked.
    pub former_token_check: Option<u8>,
    pub created_at: i64,
    pub delivered_at: Option<i64>,
    pub next_task: String,
    pub agent: Option<String>,
    pub session: Option<String>,
    pub is_draft: bool,
}

pub struct HandoffStore {
    connection: Connection,
    file: PathBuf,
}

fn database() -> Result<PathBuf> {
    Ok(places::data()?.join("handoffs.db"))
}

impl HandoffStore {
    /// The store, if a handoff was ever written.
    pub fn existing(patience: Duration) -> Result<Option<Self>> {
        let file = database()?;
        if !file.try_exists().map_err(files::failed("open", &file))? {
            return Ok(None);
        }
        let store = Self::open(file, patience)?;
        Ok(store.version()?.map(|_| store))
    }

    /// The store, made first if need be.
    pub fn created() -> Result<Self> {
        let file = database()?;
        files::create_private_folder(&places::data()?)?;
        // SQLite would make the file readable to all. Its journal takes the file's mode.
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        match options.write(true).create_new(true).open(&file).map(drop) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            outcome => outcome.map_err(files::failed("create", &file))?,
        }
        let store = Self::open(file, PATIENT)?;
        store.writing(|| {
            if store.version()?.is_some() {
                return Ok(());
            }
            store.checked(
                store.connection.execute_batch(&format!("{SCHEMA} PRAGMA user_version = {VERSION};")),
            )
        })?;
        Ok(store)
    }

    fn open(file: PathBuf, patience: Duration) -> Result<Self> {
        // Even a reader may write, to undo what a killed writer left half done.
        let connection = Connection::open_with_flags(&file, OpenFlags::SQLITE_OPEN_READ_WRITE)
            .and_then(|connection| connection.busy_timeout(patience).map(|()| connection))
            .map_err(|error| explained(&file, error))?;
        let store = Self { connection, file };
        if store.version()? == Some(UNMASKED_VERSION) {
            store.mask_old_handoffs(patience)?;
        }
        Ok(store)
    }

    /// Stores every handoff anew. A kill at any point leaves the old version or the new one, whole.
    fn mask_old_handoffs(&self, patience: Duration) -> Result<()> {
        let _turn = files::lock_within(&self.file.with_extension("lock"), patience)?;
        if self.version()? != Some(UNMASKED_VERSION) {
            return Ok(());
        }
        // The free pages go first, and those that are freed from here on are overwritten.
        let without_traces = "PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON; VACUUM;";
        self.checked(self.connection.execute_batch(without_traces))?;
        self.in_transaction(|| {
            let rows = self.checked(migration::old_rows(&self.connection))?;
            let anew =
                format!("DROP TABLE handoffs; DROP TABLE words; {SCHEMA} PRAGMA user_version = {VERSION};");
            self.checked(self.connection.execute_batch(&anew))?;
            self.checked(migration::insert_masked(&self.connection, &rows))?;
            self.index_from(0)
        })
    }

    /// None for an empty database. One that this carrycost cannot use is an error.
    fn version(&self) -> Result<Option<i64>> {
        let sql = "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version";
        let found: (i64, i64) = self.checked(self.connection.query_row(sql, [], |row| row.try_into()))?;
        let name = self.file.display();
        match found {
            (version @ UNMASKED_VERSION..=VERSION, _) => Ok(Some(version)),
            (0, 0) => Ok(None),
            (..UNMASKED_VERSION, _) => {
                Err(Error::Refused(format!("{name} is no handoff database; move it away to start a new one")))
            }
            (version, _) => Err(Error::Refused(format!(
                "{name} has version {version}, and this carrycost reads version {VERSION}; update carrycost"
            ))),
        }
    }

    /// Stores a new handoff under a token drawn from `subject`, which no project has yet, and returns that.
    pub fn add(&self, project: &str, subject: &str, package: &Package) -> Result<String> {
        self.writing(|| {
            let sql = "SELECT load_token FROM handoffs WHERE NOT revised";
            let taken: Vec<String> = self.rows(sql, [], |row| row.get(0))?;
            let mut token = handoff::load_token(subject)?;
            let mut draws = 1;
            while taken.contains(&token) {
                draws += 1;
                token = handoff::load_token(subject)?;
                if draws > PLAIN_DRAWS {
                    token += &(draws - PLAIN_DRAWS + 1).to_string();
                }
            }
            self.insert(project, &token, None, package).map(|()| token)
        })
    }

    /// Puts `package` in the place of `earlier`, whose rows stay and go with it to `project`. Returns the token.
    pub fn revise(&self, earlier: &HandoffRow, project: &str, package: &Package) -> Result<String> {
        self.writing(|| {
            let sql = "UPDATE handoffs SET revised = 1, project = ? WHERE project = ? AND load_token = ?";
            let values = [&*comparable(project), &earlier.project, &earlier.load_token];
            self.checked(self.connection.execute(sql, values))?;
            self.insert(project, &earlier.load_token, earlier.former_token_check, package)?;
            Ok(earlier.load_token.clone())
        })
    }

    /// Newest first. With `waiting_since`, only those from then on that were never loaded.
    pub fn entries(&self, waiting_since: Option<i64>) -> Result<Vec<HandoffRow>> {
        // One damaged package must not hide the others.
        let sql = "SELECT id, project, load_token, former_token_check, created_at, delivered_at, next_task,
                sound ->> '$.sessions[0].agent', sound ->> '$.sessions[0].id', ifnull(sound ->> 'is_draft', 0)
            FROM (SELECT *, iif(json_valid(package), package, '{}') AS sound FROM handoffs)
            WHERE NOT revised AND (?1 IS NULL OR delivered_at IS NULL AND created_at >= ?1) ORDER BY id DESC";
        self.rows(sql, [waiting_since], |row| {
            Ok(HandoffRow {
                id: row.get(0)?,
                project: row.get(1)?,
                load_token: row.get(2)?,
                former_token_check: row.get(3)?,
                created_at: row.get(4)?,
                delivered_at: row.get(5)?,
                next_task: row.get(6)?,
                agent: row.get(7)?,
                session: row.get(8)?,
                is_draft: row.get(9)?,
            })
        })
    }

    pub fn package(&self, entry: &HandoffRow) -> Result<Package> {
        let sql = "SELECT package FROM handoffs WHERE id = ?";
        let text: String = self.checked(self.connection.query_row(sql, [entry.id], |row| row.get(0)))?;
        serde_json::from_str(&text).map_err(|error| unusable(&self.file, error).advising(IF_DAMAGED))
    }

    /// The ids of the rows that mention `query`, the best first.
    pub fn matching(&self, query: &str) -> Result<Vec<i64>> {
        // Quoted, a word is never an operator.
        let words: Vec<String> = handoff::content_words(query).map(|word| format!("\"{word}\"")).collect();
        let mut ids = Vec::new();
        if !words.is_empty() {
            let sql = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank, rowid DESC";
            ids = self.rows(sql, [words.join(" OR ")], |row| row.get(0))?;
        }
        // Part of a word, as in a script that has no spaces.
        let sql = "SELECT id FROM handoffs WHERE json_valid(package)
            AND instr(lower(next_task || ' ' || (package ->> 'summary')), lower(?)) ORDER BY id DESC";
        ids.extend(self.rows(sql, [query], |row| row.get::<_, i64>(0))?);
        Ok(ids)
    }

    pub fn mark_delivered(&self, id: i64, hashes: &[Option<String>]) -> Result<()> {
        let sql =
            "UPDATE handoffs SET delivered_at = coalesce(delivered_at, ?), hashes_at_load = ? WHERE id = ?";
        self.writing(|| {
            self.checked(
                self.connection.execute(sql, params![now(), serde_json::json!(hashes).to_string(), id]),
            )
            .map(drop)
        })
    }

    /// Takes these handoffs and their revisions out, and leaves none of their words in the file.
    pub fn erase<'a>(&self, entries: impl Iterator<Item = &'a HandoffRow>) -> Result<()> {
        self.writing(|| {
            for HandoffRow { project, load_token, .. } in entries {
                let sql = "DELETE FROM handoffs WHERE project = ? AND load_token = ?";
                self.checked(self.connection.execute(sql, [project, load_token]))?;
            }
            // The index keeps no text to delete by, so it is built again.
            self.checked(self.connection.execute("INSERT INTO words (words) VALUES ('delete-all')", []))?;
            self.index_from(0)
        })?;
        let _turn = files::lock(&self.file.with_extension("lock"))?;
        self.checked(self.connection.execute_batch("VACUUM"))
    }

    fn rows<T>(
        &self,
        sql: &str,
        values: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.checked(self.connection.prepare(sql))?;
        self.checked(statement.query_map(values, read).and_then(Iterator::collect))
    }

    fn insert(
        &self,
        project: &str,
        token: &str,
        former_token_check: Option<u8>,
        package: &Package,
    ) -> Result<()> {
        let sql =
            "INSERT INTO handoffs (project, load_token, former_token_check, created_at, next_task, package)
            VALUES (?, ?, ?, ?, ?, ?)";
        let values = params![
            comparable(project),
            token,
            former_token_check,
            now(),
            package.next_task,
            package.to_json()
        ];
        self.checked(self.connection.execute(sql, values))?;
        self.index_from(self.connection.last_insert_rowid())
    }

    /// Adds the rows from `id` on to the index of words.
    fn index_from(&self, id: i64) -> Result<()> {
        let sql = "INSERT INTO words (rowid, text)
            SELECT id, concat_ws(' ', load_token, next_task, package ->> 'summary',
                (SELECT group_concat(value ->> 'path', ' ') FROM json_each(package, '$.paths')))
            FROM handoffs WHERE id >= ? AND json_valid(package)";
        self.checked(self.connection.execute(sql, [id])).map(drop)
    }

    /// Runs `change` as the only writer, and returns once it is on the disk.
    fn writing<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        // SQLite's own waiting is by polling, in which a writer among many can miss every turn.
        let _turn = files::lock(&self.file.with_extension("lock"))?;
        self.in_transaction(change)
    }

    fn in_transaction<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        self.checked(self.connection.pragma_update(None, "synchronous", "EXTRA"))?;
        let transaction =
            self.checked(Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate))?;
        let outcome = change()?;
        self.checked(transaction.commit()).map(|()| outcome)
    }

    fn checked<T>(&self, outcome: rusqlite::Result<T>) -> Result<T> {
        outcome.map_err(|error| explained(&self.file, error))
    }
}

fn explained(file: &Path, error: rusqlite::Error) -> Error {
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => unusable(file, error)
            .advising("It is locked by another program; try again when that has finished"),
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            unusable(file, error).advising(IF_DAMAGED)
        }
        _ => unusable(file, error),
    }
}

fn unusable(file: &Path, cause: impl std::error::Error + Send + Sync + 'static) -> Error {
    Error::cannot(format!("use {}", file.display()), cause)
}
