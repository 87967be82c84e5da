//! Reads a SQLite file that an agent is writing. No transaction outlasts a statement, so the writer never waits.

use std::cell::{Cell, RefCell};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, Row, params_from_iter};

/// A live database is locked against readers only for a moment, while its writer opens or closes it.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);

thread_local! {
    static KEEPS_OPEN: Cell<bool> = const { Cell::new(false) };
    static OPEN: RefCell<Option<(PathBuf, Connection)>> = const { RefCell::new(None) };
}

/// Runs `scan` with one connection to each database in turn. Opening one costs over ten times as much as a session's stamp.
pub fn kept_open_during<T>(scan: impl FnOnce() -> T) -> T {
    KEEPS_OPEN.set(true);
    let outcome = scan();
    KEEPS_OPEN.set(false);
    OPEN.take();
    outcome
}

pub fn select(database: &Path, query: &str, parameters: &[&str]) -> io::Result<Vec<String>> {
    let select = || -> rusqlite::Result<Vec<String>> {
        let kept = OPEN.take().filter(|(path, _)| path == database);
        let connection = kept.map_or_else(|| open(database), |(_, connection)| Ok(connection))?;
        let text = |row: &Row| {
            Ok(String::from_utf8_lossy(row.get_ref(0)?.as_bytes().unwrap_or_default()).into_owned())
        };
        let rows = connection.prepare_cached(query)?.query_map(params_from_iter(parameters), text)?.collect();
        OPEN.set(KEEPS_OPEN.get().then(|| (database.to_owned(), connection)));
        rows
    };
    select().map_err(|error| io::Error::other(reason(error)))
}

fn open(database: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection.busy_timeout(LOCK_PATIENCE).map(|()| connection)
}

fn reason(error: rusqlite::Error) -> String {
    match (error.sqlite_error_code(), error) {
        (Some(ErrorCode::DatabaseBusy), _) => "another program has locked it; try again later".to_owned(),
        (Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase), _) => {
            "it is damaged, or no database".to_owned()
        }
        (_, rusqlite::Error::SqlInputError { msg, .. }) => msg,
        (_, error) => error.to_string(),
    }
}
