//! Where one session is kept, and how its bytes are had from each kind of storage.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::compressed::Decompressed;
use super::{Host, Stamp, scattered, stamp_of_file, text_at};

/// A document is read as one line, and this is the longest.
const MAX_DOCUMENT_MEGABYTES: u64 = 32;

/// How a session is kept, which decides how it is read again after a change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Storage {
    /// JSON lines that are only ever added to, so that only new bytes need reading.
    Appended,
    /// JSON lines in a Zstandard file.
    Compressed,
    /// One JSON value, of any layout, that is written anew at every change.
    Document,
    /// Rows of a SQLite file.
    Rows {
        /// Selects one JSON object for each row, in order. Its one parameter is `session`. After a semicolon, a second
        /// statement may select the session's size, latest change and start in Unix milliseconds, with spaces between.
        /// Without that, a change to any session counts as a change to all.
        query: String,
        /// The session's key in the database.
        session: String,
    },
    /// Sessions in the file or folder that cannot be had, for this reason.
    Unreadable(String),
    /// A JSON file for the session, one for each message, and one for each part of a message.
    Scattered {
        /// The folder of its messages, whose names are in order.
        messages: PathBuf,
        /// Has a folder of parts for each message, named after it.
        parts: PathBuf,
    },
}

/// Where one session is kept.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Source {
    /// The file.
    pub path: PathBuf,
    /// What kind of file it is.
    pub storage: Storage,
}

impl Source {
    /// A file of JSON lines, unless its name says that it is compressed or one document.
    pub fn lines(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let storage = match path.extension() {
            Some(extension) if extension == "zst" => Storage::Compressed,
            Some(extension) if extension.eq_ignore_ascii_case("json") => Storage::Document,
            _ => Storage::Appended,
        };
        Self { path, storage }
    }

    /// Its path, and its key where a database holds many.
    pub fn name(&self) -> String {
        match &self.storage {
            Storage::Rows { session, .. } => format!("{}/{session}", self.path.display()),
            _ => self.path.display().to_string(),
        }
    }

    /// The digest of its name, by which the history and the caches know it.
    #[cfg(all(feature = "native", not(target_arch = "wasm32")))]
    pub(crate) fn key(&self) -> crate::base::key::Key {
        crate::base::key::key_of(&self.name())
    }

    /// The source as a path, by which a user can name it.
    pub fn location(&self) -> PathBuf {
        match &self.storage {
            Storage::Rows { session, .. } => self.path.join(session),
            _ => self.path.clone(),
        }
    }

    /// The state of the source, which must be a regular file.
    pub fn stamp(&self, host: &dyn Host) -> io::Result<Stamp> {
        if let Storage::Unreadable(reason) = &self.storage {
            return Err(io::Error::other(reason.clone()));
        }
        let mut stamp = stamp_of_file(host, &self.path)?;
        if let Storage::Scattered { messages, .. } = &self.storage {
            return scattered::stamp(stamp, messages, host);
        }
        if let Storage::Rows { query, session } = &self.storage {
            if let Some((_, state)) = query.split_once(';') {
                return stamp.of_rows(&host.select(&self.path, state, &[session])?);
            }
            // A live database takes its changes in a log beside it.
            let mut log = self.path.clone().into_os_string();
            log.push("-wal");
            let log = host.stamp(Path::new(&log)).unwrap_or_default();
            (stamp.length, stamp.modified) = (stamp.length + log.length, stamp.modified.max(log.modified));
        }
        Ok(stamp)
    }

    /// The whole session as JSON lines.
    pub fn read(&self, host: &dyn Host) -> io::Result<Box<dyn Read>> {
        let one_line = |json: &str| json.replace('\n', " ") + "\n";
        let lines = match &self.storage {
            Storage::Appended => return Ok(Box::new(host.open(&self.path)?)),
            Storage::Compressed => return Ok(Box::new(Decompressed::new(host.open(&self.path)?))),
            Storage::Document if !self.is_spread_over_lines(host)? => {
                return Ok(Box::new(host.open(&self.path)?));
            }
            Storage::Document if self.stamp(host)?.length >= MAX_DOCUMENT_MEGABYTES << 20 => {
                let limit =
                    format!("a JSON document is read up to {MAX_DOCUMENT_MEGABYTES} MB, and this is larger");
                return Err(io::Error::other(limit));
            }
            Storage::Document => one_line(&text_at(host, &self.path)?),
            Storage::Rows { query, session } => {
                let rows = query.split_once(';').map_or(&**query, |(rows, _)| rows);
                host.select(&self.path, rows, &[session])?.into_iter().map(|row| one_line(&row)).collect()
            }
            Storage::Scattered { messages, parts } => scattered::lines(&self.path, messages, parts, host)?,
            Storage::Unreadable(reason) => return Err(io::Error::other(reason.clone())),
        };
        Ok(Box::new(io::Cursor::new(lines)))
    }

    /// Whether the first line is a lone brace. JSON lines are saved under a document's name too.
    fn is_spread_over_lines(&self, host: &dyn Host) -> io::Result<bool> {
        let mut opening = Vec::new();
        host.open(&self.path)?.take(64).read_to_end(&mut opening)?;
        let opening = String::from_utf8_lossy(&opening);
        Ok(opening.trim_start_matches('\u{feff}').trim_start().lines().next().map(str::trim_end) == Some("{"))
    }
}

impl Stamp {
    /// The stamp of one session in this file, from the state that was selected for it.
    fn of_rows(self, state: &[String]) -> io::Result<Self> {
        let state =
            state.first().ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "it has no such session"))?;
        let mut numbers = state.split(' ').map(|number| number.parse::<u64>().unwrap_or_default());
        let [length, modified_at, created_at] = [(); 3].map(|()| numbers.next().unwrap_or_default());
        Ok(Self {
            length,
            modified: modified_at.saturating_mul(1_000_000),
            created_at: Some(created_at as i64),
            ..self
        })
    }
}
