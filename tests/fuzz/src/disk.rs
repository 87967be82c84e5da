//! A machine whose files are in memory.

use std::collections::BTreeMap;
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::sync::{Arc, RwLock};

use carrycost::host::{Bytes, Host, Kind, Stamp};

pub const HOME: &str = "/home/u";

#[derive(Default)]
pub struct Disk {
    pub is_windows: bool,
    pub listed_folders: Vec<String>,
    /// Each file's identity and bytes.
    pub files: RwLock<BTreeMap<PathBuf, (u64, Vec<u8>)>>,
}

impl Disk {
    /// A relative path starts in the home folder.
    pub fn with<P: AsRef<Path>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Arc<Self> {
        let disk = Self::default();
        for (path, bytes) in files {
            disk.write(path.as_ref(), bytes.as_ref());
        }
        Arc::new(disk)
    }

    /// A file that is there keeps its identity. As on a real disk, no file lies within another.
    pub fn write(&self, path: &Path, bytes: &[u8]) {
        let (path, mut files) = (Path::new(HOME).join(path), self.files.write().unwrap());
        let path = PathBuf::from_iter(path.components());
        if files.keys().all(|other| *other == path || !(other.starts_with(&path) || path.starts_with(other)))
        {
            let identity = files.len() as u64 + 1;
            files.entry(path).or_insert((identity, Vec::new())).1 = bytes.to_vec();
        }
    }

    pub fn bytes(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(self.files.read().unwrap().get(path).ok_or(io::ErrorKind::NotFound)?.1.clone())
    }
}

impl Host for Disk {
    fn variable(&self, name: &str) -> Option<PathBuf> {
        self.home().filter(|_| name == "HOME")
    }

    fn home(&self) -> Option<PathBuf> {
        Some(HOME.into())
    }

    fn is_windows(&self) -> bool {
        self.is_windows
    }

    fn listed_folders(&self) -> Vec<String> {
        self.listed_folders.clone()
    }

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        let files = self.files.read().unwrap();
        match files.range(path.to_owned()..).next().filter(|(next, _)| next.starts_with(path)) {
            Some((file, (identity, bytes))) if file == path => {
                Ok(Stamp { length: bytes.len() as u64, identity: *identity, ..Stamp::default() })
            }
            Some(_) => Ok(Stamp { kind: Kind::Folder, ..Stamp::default() }),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn now(&self) -> i64 {
        1_800_000_000_000
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let files = self.files.read().unwrap();
        let below = files.range(folder.to_owned()..).map_while(|(file, _)| file.strip_prefix(folder).ok());
        let mut names = Vec::from_iter(below.filter_map(|rest| rest.iter().next()).map(PathBuf::from));
        names.dedup();
        if names.is_empty() { Err(io::ErrorKind::NotFound.into()) } else { Ok(names) }
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.stamp(path).ok().map(|_| path.to_owned())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Bytes>> {
        Ok(Box::new(Cursor::new(self.bytes(path)?)))
    }
}
