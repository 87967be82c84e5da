//! The handoffs of all projects, in one SQLite file.
//!
//! It keeps SQLite's rollback journal, so that a reader leaves no file behind and a network home works.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, Params, Row, Transaction, TransactionBehavior, params};
use serde::{Deserialize, Serialize};

use crate::handoff::{self, Origin};
use crate::native::{files, now, places};
use crate::project::path::comparable;
use crate::secrets::{Kind, masked, masked_as};
use crate::{Error, Result};

/// How long a command waits for another's lock.
pub const PATIENT: Duration = Duration::from_secs(5);
/// How long a hook does, for each of its two reads.
pub const HASTY: Duration = Duration::from_millis(25);

const VERSION: i64 = 1;
/// After this many taken tokens, a number is added to the next.
const PLAIN_DRAWS: u32 = 200;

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
        hashes_at_load TEXT
    ) STRICT;
    CREATE UNIQUE INDEX current_tokens ON handoffs (project, load_token) WHERE NOT revised;
    CREATE VIRTUAL TABLE words USING fts5 (text, content = '', tokenize = 'porter unicode61 remove_diacritics 2');";

#[derive(Serialize, Deserialize)]
pub struct Package {
    pub summary: String,
    pub next_task: String,
    pub paths: Vec<StoredPath>,
    pub skills: Vec<String>,
    pub origin: Option<Origin>,
    /// The sessions behind it, its own first. The first release stored none, and passes over them.
    #[serde(default)]
    pub sessions: Vec<Writer>,
    #[serde(default)]
    pub is_draft: bool,
}

impl Package {
    /// Applied on the way in, and on the way out for what the first release stored.
    pub fn masked(mut self) -> Self {
        for text in [&mut self.summary, &mut self.next_task] {
            *text = masked(text).into_owned();
        }
        let of_paths = self.paths.iter_mut().flat_map(|kept| kept.symbols.iter_mut().chain([&mut kept.path]));
        for name in of_paths.chain(&mut self.skills) {
            *name = masked_as(name, Kind::Id).into_owned();
        }
        self
    }
}

/// A session behind a handoff.
#[derive(Serialize, Deserialize)]
pub struct Writer {
    pub agent: Option<String>,
    pub id: Option<String>,
    /// Empty when only the id is known.
    pub transcript: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct StoredPath {
    pub path: String,
    pub symbols: Vec<String>,
    pub hash: Option<String>,
}

/// A handoff's row without its package. Its texts are not masked.
#[derive(Clone)]
pub struct Entry {
    pub id: i64,
    pub project: String,
    pub load_token: String,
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
        Ok(store.has_schema()?.then_some(store))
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
            if store.has_schema()? {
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
        Ok(Self { connection, file })
    }

    /// False for an empty database. One that this version cannot use is an error.
    fn has_schema(&self) -> Result<bool> {
        let sql = "SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version";
        let found: (i64, i64) = self.checked(self.connection.query_row(sql, [], |row| row.try_into()))?;
        let name = self.file.display();
        match found {
            (VERSION, _) => Ok(true),
            (0, 0) => Ok(false),
            (..VERSION, _) => {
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
            self.insert(project, &token, package).map(|()| token)
        })
    }

    /// Puts `package` in the place of `earlier`, whose rows stay and go with it to `project` and `token`.
    pub fn revise(&self, earlier: &Entry, project: &str, token: &str, package: &Package) -> Result<String> {
        self.writing(|| {
            let sql = "UPDATE handoffs SET revised = 1, project = ?, load_token = ? WHERE project = ? AND load_token = ?";
            let values = [&*comparable(project), token, &earlier.project, &earlier.load_token];
            self.checked(self.connection.execute(sql, values))?;
            self.insert(project, token, package).map(|()| token.to_owned())
        })
    }

    /// Newest first. With `waiting_since`, only those from then on that were never loaded.
    pub fn entries(&self, waiting_since: Option<i64>) -> Result<Vec<Entry>> {
        // One damaged package must not hide the others.
        let sql = "SELECT id, project, load_token, created_at, delivered_at, next_task,
                sound ->> '$.sessions[0].agent', sound ->> '$.sessions[0].id', ifnull(sound ->> 'is_draft', 0)
            FROM (SELECT *, iif(json_valid(package), package, '{}') AS sound FROM handoffs)
            WHERE NOT revised AND (?1 IS NULL OR delivered_at IS NULL AND created_at >= ?1) ORDER BY id DESC";
        self.rows(sql, [waiting_since], |row| {
            let (id, project, load_token, created_at, delivered_at, next_task, agent, session, is_draft) =
                row.try_into()?;
            Ok(Entry {
                id,
                project,
                load_token,
                created_at,
                delivered_at,
                next_task,
                agent,
                session,
                is_draft,
            })
        })
    }

    pub fn package(&self, entry: &Entry) -> Result<Package> {
        let sql = "SELECT package FROM handoffs WHERE id = ?";
        let text: String = self.checked(self.connection.query_row(sql, [entry.id], |row| row.get(0)))?;
        serde_json::from_str(&text).map(Package::masked).map_err(|error| damaged(&self.file, &error))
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
            self.checked(self.connection.execute(sql, params![now(), json(&hashes), id])).map(drop)
        })
    }

    /// Takes these handoffs and their revisions out, and leaves none of their words in the file.
    pub fn erase<'a>(&self, entries: impl Iterator<Item = &'a Entry>) -> Result<()> {
        self.writing(|| {
            for Entry { project, load_token, .. } in entries {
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

    fn insert(&self, project: &str, token: &str, package: &Package) -> Result<()> {
        let sql = "INSERT INTO handoffs (project, load_token, created_at, next_task, package) VALUES (?, ?, ?, ?, ?)";
        let values = params![comparable(project), token, now(), package.next_task, json(package)];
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

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("string keys always serialise")
}

fn explained(file: &Path, error: rusqlite::Error) -> Error {
    let name = file.display();
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            Error::Refused(format!("{name} is locked by another program; try again when that has finished"))
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => damaged(file, &error),
        _ => Error::cannot(format!("use {name}"), error),
    }
}

fn damaged(file: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::Refused(format!(
        "{} is damaged ({cause}) and was left as it is; restore it, or move it away to start a new one",
        file.display()
    ))
}
