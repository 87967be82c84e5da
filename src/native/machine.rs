//! This machine, as the core asks it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rusqlite::{Connection, ErrorCode, OpenFlags, Row, params_from_iter};

use super::files;
use crate::host::{Bytes, Host, Stamp};

/// A live database is locked against readers only for a moment, while its writer opens or closes it.
const LOCK_PATIENCE: Duration = Duration::from_millis(500);

/// The process's environment and the real disk.
pub struct Machine;

impl Machine {
    /// The machine, for what keeps hold of its host.
    pub fn shared() -> Arc<dyn Host> {
        Arc::new(Self)
    }
}

impl Host for Machine {
    fn variable(&self, name: &str) -> Option<PathBuf> {
        std::env::var_os(name).map(PathBuf::from)
    }

    fn home(&self) -> Option<PathBuf> {
        std::env::home_dir()
    }

    fn is_windows(&self) -> bool {
        cfg!(windows)
    }

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        fs::metadata(path).map(|metadata| files::stamp_of(&metadata))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name().into()).collect()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        fs::canonicalize(path).ok()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Bytes>> {
        Ok(Box::new(File::open(path)?))
    }

    fn decompress(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(zstd::Decoder::new(File::open(path)?)?))
    }

    /// The connection lasts for one statement, so nothing is held against the database's writer.
    fn select(&self, database: &Path, query: &str, parameters: &[&str]) -> io::Result<Vec<String>> {
        let select = || -> rusqlite::Result<Vec<String>> {
            let connection = Connection::open_with_flags(database, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            connection.busy_timeout(LOCK_PATIENCE)?;
            let text = |row: &Row| {
                Ok(String::from_utf8_lossy(row.get_ref(0)?.as_bytes().unwrap_or_default()).into_owned())
            };
            connection.prepare(query)?.query_map(params_from_iter(parameters), text)?.collect()
        };
        select().map_err(|error| {
            io::Error::other(match (error.sqlite_error_code(), error) {
                (Some(ErrorCode::DatabaseBusy), _) => {
                    "another program has locked it; try again later".to_owned()
                }
                (Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase), _) => {
                    "it is damaged, or no database".to_owned()
                }
                (_, rusqlite::Error::SqlInputError { msg, .. }) => msg,
                (_, error) => error.to_string(),
            })
        })
    }
}
