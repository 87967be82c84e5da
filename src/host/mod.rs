//! What the core asks of the machine that it runs on. The binary and the editor extension each answer it.

pub mod cache;
mod client;
mod compressed;
mod places;
mod scattered;
mod source;

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

pub use cache::CacheKind;
pub use client::Client;
#[cfg(any(feature = "native", target_arch = "wasm32"))]
pub(crate) use client::{PID_NAMESPACE_LINK, ProcessStat};
pub use places::Places;
use serde::{Deserialize, Serialize};
pub use source::{Source, Storage};

/// An environment and its files. The core only ever reads them.
pub trait Host: Send + Sync {
    /// An environment variable that holds a path.
    fn variable(&self, name: &str) -> Option<PathBuf>;

    /// The user's home folder.
    fn home(&self) -> Option<PathBuf>;

    /// Whether its paths and usual folders are those of Windows.
    fn is_windows(&self) -> bool;

    /// The `agentFolders` of carrycost's settings, as they were typed.
    fn listed_folders(&self) -> Vec<String> {
        Vec::new()
    }

    /// The state of what `path` leads to.
    fn stamp(&self, path: &Path) -> io::Result<Stamp>;

    /// The time, in Unix milliseconds.
    fn now(&self) -> i64;

    /// Tells this build of the program from others, for a host that keeps files which only one build can read.
    fn build(&self) -> u64 {
        0
    }

    /// Whether an agent's process is still there. None where this host cannot tell.
    fn is_running(&self, _client: &Client) -> Option<bool> {
        None
    }

    /// The names in a folder.
    fn names_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>>;

    /// The names in a folder that holds no calls, so that it may pass for empty when it cannot be read.
    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.names_in(folder).unwrap_or_default()
    }

    /// The files of `folder` that `file_all` puts under `key`. A host may remember that while many sessions ask.
    fn filed_under(
        &self,
        _folder: &Path,
        key: u64,
        file_all: &dyn Fn() -> Vec<(u64, PathBuf)>,
    ) -> Vec<PathBuf> {
        file_all().into_iter().filter(|(own, _)| *own == key).map(|(_, file)| file).collect()
    }

    /// Runs `work` once, or on up to `most` threads at once, and returns when every run has ended.
    fn on_threads(&self, _most: usize, work: &(dyn Fn() + Sync)) {
        work();
    }

    /// `path` with every link followed.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    /// A regular file's bytes.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Bytes>>;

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
}

/// Calls `visit` for each regular file in `folder`, and in the folders below it that `enters` allows,
/// down to `depth` levels. The depth also ends a circle of links.
/// Returns an unreadable source for each place that could not be looked at.
pub(crate) fn walk(
    host: &dyn Host,
    folder: &Path,
    depth: usize,
    enters: &dyn Fn(&Path) -> bool,
    visit: &mut dyn FnMut(PathBuf, Stamp),
) -> Vec<Source> {
    let obstacle = |path: &Path, cause: io::Error| {
        (!is_absent(&cause))
            .then(|| Source { path: path.to_owned(), storage: Storage::Unreadable(cause.to_string()) })
    };
    let names = match host.names_in(folder) {
        Ok(names) => crate::base::order::sorted(names, Ord::cmp),
        Err(cause) => return Vec::from_iter(obstacle(folder, cause)),
    };
    let mut obstacles = Vec::new();
    for name in names {
        let path = folder.join(&name);
        match host.stamp(&path) {
            Ok(stamp) if stamp.kind == Kind::File => visit(path, stamp),
            Ok(stamp) if stamp.kind == Kind::Folder && depth > 1 && enters(&name) => {
                obstacles.extend(walk(host, &path, depth - 1, enters, visit));
            }
            Ok(_) => {}
            Err(cause) => obstacles.extend(obstacle(&path, cause)),
        }
    }
    obstacles
}

/// Whether the error says only that nothing is there.
pub(crate) fn is_absent(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// The last part of `path` as text; empty if it has none that is.
pub(crate) fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn stamp_of_file(host: &dyn Host, path: &Path) -> io::Result<Stamp> {
    let stamp = host.stamp(path)?;
    if stamp.kind == Kind::File { Ok(stamp) } else { Err(io::Error::other("it is not a regular file")) }
}

/// A regular file's text. A pipe or a device is refused before it is opened.
pub fn text_at(host: &dyn Host, path: &Path) -> io::Result<String> {
    stamp_of_file(host, path)?;
    let mut bytes = Vec::new();
    host.open(path)?.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
