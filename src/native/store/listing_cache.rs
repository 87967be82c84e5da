//! The machine during one catch-up. Every session of a folder asks for the same names in it, which are found once.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::host::{Bytes, Host, Stamp};
use crate::native::machine::Machine;

#[derive(Default)]
pub(super) struct ListingCache {
    /// By folder, and by the address of the function that chose them.
    names: Mutex<HashMap<(PathBuf, usize), Vec<PathBuf>>>,
}

impl Host for ListingCache {
    fn list_where(&self, folder: &Path, is_wanted: fn(&str) -> bool) -> Vec<PathBuf> {
        let mut names = self.names.lock().expect("no reader panicked");
        let known = names.entry((folder.to_owned(), is_wanted as usize));
        known.or_insert_with(|| Machine.list_where(folder, is_wanted)).clone()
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

    fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        Machine.stamp(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        Machine.list(folder)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Machine.real_path(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Bytes>> {
        Machine.open(path)
    }

    fn decompress(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        Machine.decompress(path)
    }

    fn select(&self, database: &Path, query: &str, parameters: &[&str]) -> io::Result<Vec<String>> {
        Machine.select(database, query, parameters)
    }
}
