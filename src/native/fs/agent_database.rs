//! Reads a SQLite file that an agent may be writing. No transaction outlasts a statement, so the writer never waits.
//!
//! SQLite's own way to read a database in WAL mode makes `-wal` and `-shm` files beside it, and fails where it cannot.
//! So that way is taken only while a writer has made them. Otherwise the file is read without locks, and a statement
//! counts only if the files were the same before and after it.

use std::cell::{Cell, RefCell};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags, Row, params_from_iter};

use super::files;
use crate::host::Stamp;

/// A live database is locked against readers only for a moment, while its writer opens or closes it.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);
/// A writer that starts during one attempt has made its files by the next.
const ATTEMPTS: usize = 3;
const LOCKED: &str = "another program has locked it; try again later";
const WITHOUT_LOCKS: &str = if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" };

thread_local! {
    static KEEPS_OPEN: Cell<bool> = const { Cell::new(false) };
    static OPEN: RefCell<Option<(PathBuf, Opened)>> = const { RefCell::new(None) };
    /// A scan waits for a lock once, and not again for each session.
    static FOUND_LOCKED: RefCell<Vec<PathBuf>> = const { RefCell::new(Vec::new()) };
}

/// Runs `scan` with one connection to each database in turn. Opening one costs over ten times as much as a session's stamp.
pub fn kept_open_during<T>(scan: impl FnOnce() -> T) -> T {
    KEEPS_OPEN.set(true);
    let outcome = scan();
    KEEPS_OPEN.set(false);
    OPEN.take();
    FOUND_LOCKED.take();
    outcome
}

pub fn select(database: &Path, query: &str, parameters: &[&str]) -> io::Result<Vec<String>> {
    if FOUND_LOCKED.with_borrow(|locked| locked.iter().any(|path| path == database)) {
        return Err(io::Error::other(LOCKED));
    }
    for _ in 0..ATTEMPTS {
        let opened = match OPEN.take().filter(|(path, _)| path == database) {
            Some((_, opened)) => opened,
            None => Opened::at(database)?,
        };
        let rows = opened.select(query, parameters);
        if opened.is_outdated() {
            continue;
        }
        if KEEPS_OPEN.get() {
            OPEN.set(Some((database.to_owned(), opened)));
            if rows.as_ref().is_err_and(|error| error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)) {
                FOUND_LOCKED.with_borrow_mut(|locked| locked.push(database.to_owned()));
            }
        }
        return rows.map_err(explained);
    }
    Err(io::Error::other(LOCKED))
}

struct Opened {
    connection: Connection,
    /// With every link followed, since SQLite keeps its other files beside that.
    file: PathBuf,
    /// How the files stood, for a connection that takes no locks.
    unlocked_at: Option<Stamps>,
}

/// Of a database, its log and the log's index.
type Stamps = [Option<Stamp>; 3];

impl Opened {
    fn at(database: &Path) -> io::Result<Self> {
        let file = fs::canonicalize(database)?;
        let stamps = stamps(&file);
        let way = match stamps {
            // A copy or a crash has left a log without its index, which is then built in memory.
            [_, Some(_), None] => Some(WITHOUT_LOCKS),
            [_, None, _] if is_in_wal_mode(&file)? => Some("immutable=1"),
            _ => None,
        };
        let connection = connect(&file, way).map_err(explained)?;
        Ok(Self { connection, file, unlocked_at: way.map(|_| stamps) })
    }

    fn select(&self, query: &str, parameters: &[&str]) -> rusqlite::Result<Vec<String>> {
        let text = |row: &Row| {
            Ok(String::from_utf8_lossy(row.get_ref(0)?.as_bytes().unwrap_or_default()).into_owned())
        };
        self.connection.prepare_cached(query)?.query_map(params_from_iter(parameters), text)?.collect()
    }

    fn is_outdated(&self) -> bool {
        self.unlocked_at.is_some_and(|before| before != stamps(&self.file))
    }
}

fn connect(file: &Path, way: Option<&str>) -> rusqlite::Result<Connection> {
    let path = percent_encode(file.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(format!("file:{path}?{}", way.unwrap_or("mode=ro")), flags)?;
    connection.busy_timeout(LOCK_PATIENCE)?;
    if way == Some(WITHOUT_LOCKS) {
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    }
    Ok(connection)
}

fn stamps(file: &Path) -> Stamps {
    ["", "-wal", "-shm"].map(|ending| {
        let mut name = file.as_os_str().to_owned();
        name.push(ending);
        files::stamp_at(Path::new(&name))
    })
}

/// The header's 20th byte is the version that a reader needs, and 2 stands for WAL.
fn is_in_wal_mode(file: &Path) -> io::Result<bool> {
    if !file.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut header = Vec::new();
    File::open(file)?.take(20).read_to_end(&mut header)?;
    Ok(header.get(19) == Some(&2))
}

fn explained(error: rusqlite::Error) -> io::Error {
    io::Error::other(match (error.sqlite_error_code(), error) {
        (Some(ErrorCode::DatabaseBusy), _) => LOCKED.to_owned(),
        (Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase), _) => {
            "it is damaged, or no database".to_owned()
        }
        (_, rusqlite::Error::SqlInputError { msg, .. }) => msg,
        (_, error) => error.to_string(),
    })
}
