//! What the core asks of the machine that it runs on. The binary and the editor extension each answer it.

mod places;

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

pub use places::Places;
use serde::{Deserialize, Serialize};

/// A document is read as one line, and this is the longest.
const MAX_DOCUMENT_MEGABYTES: u64 = 32;

/// An environment and its files. The core only ever reads them.
pub trait Host: Send + Sync {
    /// An environment variable that holds a path.
    fn variable(&self, name: &str) -> Option<PathBuf>;

    /// The user's home folder.
    fn home(&self) -> Option<PathBuf>;

    /// Whether its paths and usual folders are those of Windows.
    fn is_windows(&self) -> bool;

    /// The state of what `path` leads to.
    fn stamp(&self, path: &Path) -> io::Result<Stamp>;

    /// The names in a folder; none if it cannot be read.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// Those of them that are wanted. A host may remember the answer while many sessions ask.
    fn list_where(&self, folder: &Path, is_wanted: fn(&str) -> bool) -> Vec<PathBuf> {
        self.list(folder).into_iter().filter(|name| is_wanted(file_name(name))).collect()
    }

    /// `path` with every link followed.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    /// A regular file's bytes.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Bytes>>;

    /// The content of a Zstandard file: every frame of it.
    fn decompress(&self, _path: &Path) -> io::Result<Box<dyn Read>> {
        Err(io::Error::other("compressed transcripts cannot be read here; use the carrycost command"))
    }

    /// The first column of what `query` selects from a SQLite file, with `parameters` bound in order.
    fn select(&self, _database: &Path, _query: &str, _parameters: &[&str]) -> io::Result<Vec<String>> {
        Err(io::Error::other("only the carrycost command reads a database; run `carrycost view`"))
    }
}

/// An open file.
pub trait Bytes: Read + Seek {}

impl<T: Read + Seek> Bytes for T {}

/// What stands at a path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A regular file.
    #[default]
    File,
    /// A folder.
    Folder,
    /// A pipe, a device or a socket, which is never opened: that could wait for ever.
    Special,
}

/// What tells one state of a file from another without reading it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// Whether it is a file at all.
    pub kind: Kind,
    /// In bytes.
    pub length: u64,
    /// In nanoseconds since the epoch.
    pub modified: u64,
    /// When the file was made, in Unix milliseconds, if the file system keeps that.
    pub created_at: Option<i64>,
    /// Changes when another file takes this one's place.
    pub identity: u64,
}

impl Stamp {
    /// When the file was last written, in Unix milliseconds.
    pub fn modified_at(&self) -> i64 {
        (self.modified / 1_000_000) as i64
    }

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

/// How a session is kept, which decides how it is read again after a change.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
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
    /// Sessions in the file that cannot be had, for this reason.
    Unreadable(String),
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

    /// The same as a path, by which a user can name it.
    pub fn location(&self) -> PathBuf {
        match &self.storage {
            Storage::Rows { session, .. } => self.path.join(session),
            _ => self.path.clone(),
        }
    }

    /// The state of the source, which must be a regular file.
    pub fn stamp(&self, host: &dyn Host) -> io::Result<Stamp> {
        let mut stamp = host.stamp(&self.path)?;
        if stamp.kind != Kind::File {
            return Err(io::Error::other("it is not a regular file"));
        }
        if let Storage::Unreadable(reason) = &self.storage {
            return Err(io::Error::other(reason.clone()));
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
            Storage::Compressed => return host.decompress(&self.path),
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

/// A regular file's text.
pub fn text_at(host: &dyn Host, path: &Path) -> io::Result<String> {
    Source::lines(path).stamp(host)?;
    let mut bytes = Vec::new();
    host.open(path)?.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Calls `visit` for each regular file in `folder`, and in the folders below it that `enters` allows,
/// down to `depth` levels. The depth also ends a circle of links.
pub(crate) fn walk(
    host: &dyn Host,
    folder: &Path,
    depth: usize,
    enters: &dyn Fn(&Path) -> bool,
    visit: &mut dyn FnMut(PathBuf, Stamp),
) {
    for name in crate::order::sorted(host.list(folder), Ord::cmp) {
        let path = folder.join(&name);
        match host.stamp(&path) {
            Ok(stamp) if stamp.kind == Kind::File => visit(path, stamp),
            Ok(stamp) if stamp.kind == Kind::Folder && depth > 1 && enters(&name) => {
                walk(host, &path, depth - 1, enters, visit);
            }
            _ => {}
        }
    }
}

/// The last part of `path` as text; empty if it has none that is.
pub(crate) fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}
