//! The machine while many sessions are read. What they all ask, such as whose a folder's files are, is found out once.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::host::{Bytes, Host, Stamp};
use crate::native::fs::files;
use crate::native::fs::machine::Machine;

#[derive(Default)]
pub struct ListingCache {
    folders: Mutex<HashMap<PathBuf, HashMap<u64, Vec<PathBuf>>>>,
    real_paths: Mutex<HashMap<PathBuf, Option<PathBuf>>>,
    /// A file that has been deleted, and can still be read since it is open.
    deleted: Option<(PathBuf, File)>,
}

impl ListingCache {
    /// The machine as if the open `file` still lay at `path`. Only one thread may read it at a time.
    pub fn with_deleted(path: PathBuf, file: File) -> Self {
        Self { deleted: Some((path, file)), ..Self::default() }
    }

    fn deleted_at(&self, wanted: &Path) -> Option<&File> {
        self.deleted.as_ref().filter(|(path, _)| path == wanted).map(|(_, file)| file)
    }
}

impl Host for ListingCache {
    fn filed_under(
        &self,
        folder: &Path,
        key: u64,
        file_all: &dyn Fn() -> Vec<(u64, PathBuf)>,
    ) -> Vec<PathBuf> {
        let mut folders = self.folders.lock().expect("no reader panicked");
        let files = folders.entry(folder.to_owned()).or_insert_with(|| {
            let mut files = HashMap::<_, Vec<_>>::new();
            for (key, file) in file_all() {
                files.entry(key).or_default().push(file);
            }
            files
        });
        files.get(&key).cloned().unwrap_or_default()
    }

    fn variable(&self, name: &str) -> Option<PathBuf> {
        Machine.variable(name)
    }

    fn home(&self) -> Option<PathBuf> {
        Machine.home()
    }

    fn is_windows(&self) -> bool {
        Machine.is_windows()
    }

    fn listed_folders(&self) -> Vec<String> {
        Machine.listed_folders()
    }

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        match self.deleted_at(path) {
            Some(file) => Ok(files::stamp_of(&file.metadata()?)),
            None => Machine.stamp(path),
        }
    }

    fn now(&self) -> i64 {
        Machine.now()
    }

    fn build(&self) -> u64 {
        Machine.build()
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        Machine.names_in(folder)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let mut known = self.real_paths.lock().expect("no reader panicked");
        known.entry(path.to_owned()).or_insert_with(|| Machine.real_path(path)).clone()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Bytes>> {
        let Some(mut file) = self.deleted_at(path) else { return Machine.open(path) };
        file.rewind()?;
        Ok(Box::new(file.try_clone()?))
    }

    fn select(&self, database: &Path, query: &str, parameters: &[&str]) -> io::Result<Vec<String>> {
        Machine.select(database, query, parameters)
    }
}
