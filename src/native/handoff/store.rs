//! The handoffs of all projects, in one SQLite file.
//!
//! It keeps SQLite's rollback journal, so that a reader leaves no file behind and a network home works.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{
    Connection, ErrorCode, OpenFlags, OptionalExtension, Row, Transaction, TransactionBehavior, params,
};
use serde::{Deserialize, Serialize};

use crate::handoff::{self, Listed, Origin};
use crate::native::{files, now, places};
use crate::project::path::comparable;
use crate::{Error, Result, text};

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
}

#[derive(Serialize, Deserialize)]
pub struct StoredPath {
    pub path: String,
    pub symbols: Vec<String>,
    pub hash: Option<String>,
}

pub struct Found {
    id: i64,
    pub load_token: String,
    pub package: Package,
}

#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Token(&'a str),
    Matching(&'a str),
    Newest,
}

impl Wanted<'_> {
    pub fn not_found(self, project: &str) -> Error {
        let (which, remedy) = match self {
            Self::Token(token) => (format!(" called \"{}\"", text::clipped(token, 100)), "list"),
            Self::Matching(query) => (format!(" that mentions \"{}\"", text::clipped(query, 100)), "list"),
            Self::Newest => (String::new(), "draft"),
        };
        Error::Refused(format!("{project} has no handoff{which}; try `carrycost handoff {remedy}`"))
    }
}

/// One project's view of the database.
pub struct Store {
    connection: Connection,
    file: PathBuf,
    project: String,
}

fn database() -> Result<PathBuf> {
    Ok(places::data()?.join("handoffs.db"))
}

impl Store {
    /// The store, if a handoff was ever written.
    pub fn existing(project: &str, patience: Duration) -> Result<Option<Self>> {
        let file = database()?;
        if !file.try_exists().map_err(files::failed("open", &file))? {
            return Ok(None);
        }
        let store = Self::open(file, project, patience)?;
        Ok(store.has_schema()?.then_some(store))
    }

    /// The store, made first if need be.
    pub fn created(project: &str) -> Result<Self> {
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
        let store = Self::open(file, project, PATIENT)?;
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

    fn open(file: PathBuf, project: &str, patience: Duration) -> Result<Self> {
        // Even a reader may write, to undo what a killed writer left half done.
        let connection = Connection::open_with_flags(&file, OpenFlags::SQLITE_OPEN_READ_WRITE)
            .and_then(|connection| connection.busy_timeout(patience).map(|()| connection))
            .map_err(|error| explained(&file, &error))?;
        Ok(Self { connection, file, project: comparable(project).into_owned() })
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

    /// Stores a new handoff and returns its token.
    pub fn add(&self, package: &Package) -> Result<String> {
        self.writing(|| {
            let mut token = handoff::load_token(&package.next_task)?;
            let mut draws = 1;
            while self.id_of(&token)?.is_some() {
                draws += 1;
                token = handoff::load_token(&package.next_task)?;
                if draws > PLAIN_DRAWS {
                    token += &(draws - PLAIN_DRAWS + 1).to_string();
                }
            }
            self.insert(&token, package).map(|()| token)
        })
    }

    /// Puts `package` in the place of the handoff called `token`, whose row stays. False if there is none.
    pub fn revise(&self, token: &str, package: &Package) -> Result<bool> {
        self.writing(|| {
            let Some(id) = self.id_of(token)? else { return Ok(false) };
            self.checked(self.connection.execute("UPDATE handoffs SET revised = 1 WHERE id = ?", [id]))?;
            self.insert(token, package).map(|()| true)
        })
    }

    pub fn find(&self, wanted: Wanted) -> Result<Option<Found>> {
        match wanted {
            Wanted::Token(token) => self.first("", "AND load_token = ?2", &[token]),
            Wanted::Newest => self.first("", "ORDER BY id DESC", &[]),
            Wanted::Matching(query) => {
                // Quoted, a word is never an operator.
                let words: Vec<String> =
                    handoff::content_words(query).map(|word| format!("\"{word}\"")).collect();
                let (join, best) =
                    ("JOIN words ON words.rowid = id", "AND words MATCH ?2 ORDER BY rank, id DESC");
                if let Some(found) = self.first("", "AND load_token = lower(?2)", &[query])? {
                    return Ok(Some(found));
                }
                if !words.is_empty()
                    && let Some(found) = self.first(join, best, &[&words.join(" OR ")])?
                {
                    return Ok(Some(found));
                }
                // Part of a word, as in a script that has no spaces.
                let holds = "AND instr(lower(next_task || ' ' || (package ->> 'summary')), lower(?2)) ORDER BY id DESC";
                self.first("", holds, &[query])
            }
        }
    }

    pub fn mark_delivered(&self, found: &Found, hashes: &[Option<String>]) -> Result<()> {
        let sql =
            "UPDATE handoffs SET delivered_at = coalesce(delivered_at, ?), hashes_at_load = ? WHERE id = ?";
        self.writing(|| {
            self.checked(self.connection.execute(sql, params![now(), json(&hashes), found.id])).map(drop)
        })
    }

    /// Newest first.
    pub fn list(&self, only_undelivered: bool) -> Result<Vec<Listed>> {
        let sql = "SELECT load_token, created_at, delivered_at, next_task FROM handoffs
            WHERE project = ? AND NOT revised AND (delivered_at IS NULL OR NOT ?) ORDER BY id DESC";
        let listed = |row: &Row| {
            let (load_token, created_at, delivered_at, next_task) = row.try_into()?;
            Ok(Listed { load_token, created_at, delivered_at, next_task })
        };
        let mut statement = self.checked(self.connection.prepare(sql))?;
        self.checked(
            statement.query_map(params![self.project, only_undelivered], listed).and_then(Iterator::collect),
        )
    }

    fn first(&self, join: &str, rest: &str, values: &[&str]) -> Result<Option<Found>> {
        let sql = format!(
            "SELECT id, load_token, package FROM handoffs {join} WHERE project = ?1 AND NOT revised {rest} LIMIT 1"
        );
        let values =
            rusqlite::params_from_iter([self.project.as_str()].into_iter().chain(values.iter().copied()));
        let row: Option<(i64, String, String)> =
            self.checked(self.connection.query_row(&sql, values, |row| row.try_into()).optional())?;
        let Some((id, load_token, package)) = row else { return Ok(None) };
        let package = serde_json::from_str(&package).map_err(|error| damaged(&self.file, &error))?;
        Ok(Some(Found { id, load_token, package }))
    }

    fn id_of(&self, token: &str) -> Result<Option<i64>> {
        let sql = "SELECT id FROM handoffs WHERE project = ? AND load_token = ? AND NOT revised";
        self.checked(self.connection.query_row(sql, [&self.project, token], |row| row.get(0)).optional())
    }

    fn insert(&self, token: &str, package: &Package) -> Result<()> {
        let sql = "INSERT INTO handoffs (project, load_token, created_at, next_task, package) VALUES (?, ?, ?, ?, ?)";
        self.checked(
            self.connection
                .execute(sql, params![self.project, token, now(), package.next_task, json(package)]),
        )?;
        let paths = package.paths.iter().map(|stored| stored.path.as_str());
        let text: Vec<&str> =
            [token, &package.next_task, &package.summary].into_iter().chain(paths).collect();
        let sql = "INSERT INTO words (rowid, text) VALUES (last_insert_rowid(), ?)";
        self.checked(self.connection.execute(sql, [text.join("\n")])).map(drop)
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
        outcome.map_err(|error| explained(&self.file, &error))
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("string keys always serialise")
}

fn explained(file: &Path, error: &rusqlite::Error) -> Error {
    let name = file.display();
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            Error::Refused(format!("{name} is locked by another program; try again when that has finished"))
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => damaged(file, error),
        _ => Error::Refused(format!("cannot use {name}: {error}")),
    }
}

fn damaged(file: &Path, cause: &dyn std::fmt::Display) -> Error {
    Error::Refused(format!(
        "{} is damaged ({cause}) and was left as it is; restore it, or move it away to start a new one",
        file.display()
    ))
}
