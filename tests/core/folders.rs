//! The folders that the settings list, as Windows takes them.

use std::io::{self, ErrorKind::NotFound};
use std::path::{Path, PathBuf};

use carrycost::discovery::Folders;
use carrycost::host::{Bytes, Host, Stamp};

/// An empty disk, and settings that list one folder.
struct Windows(&'static str);

impl Host for Windows {
    fn variable(&self, _: &str) -> Option<PathBuf> {
        None
    }
    fn home(&self) -> Option<PathBuf> {
        Some("C:/Users/me".into())
    }
    fn is_windows(&self) -> bool {
        true
    }
    fn listed_folders(&self) -> Vec<String> {
        vec![self.0.to_owned()]
    }
    fn stamp(&self, _: &Path) -> io::Result<Stamp> {
        Err(NotFound.into())
    }
    fn now(&self) -> i64 {
        0
    }
    fn names_in(&self, _: &Path) -> io::Result<Vec<PathBuf>> {
        Err(NotFound.into())
    }
    fn real_path(&self, _: &Path) -> Option<PathBuf> {
        None
    }
    fn open(&self, _: &Path) -> io::Result<Box<dyn Bytes>> {
        Err(NotFound.into())
    }
}

#[test]
fn a_verbatim_path_never_becomes_a_relative_one() {
    let listed = |typed| Folders::of(&Windows(typed)).unwrap().listed.remove(0);
    assert_eq!(listed(r"\\?\UNC\nas\me").path, Path::new(r"\\nas/me"));
    assert_eq!(listed(r"\\?\d:\me").path, Path::new("D:/me"));
    assert!(listed(r"\\?\me").of_sessions.unwrap_err().starts_with("give the whole path"));
}
