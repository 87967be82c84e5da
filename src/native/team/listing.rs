//! Finds the exports among the paths that a user gives.

use std::collections::HashSet;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Cause, csv, parquet, unreadable};

/// The files below some paths. Two listings differ when a file has come, gone or changed.
#[derive(Default, PartialEq)]
pub struct Listing {
    pub(super) files: Vec<Listed>,
    /// What cannot be an export.
    pub(super) others: Vec<(PathBuf, Cause)>,
}

#[derive(PartialEq, Hash)]
pub(super) struct Listed {
    pub path: PathBuf,
    pub bytes: u64,
    modified: Option<SystemTime>,
}

/// Whether the paths are a team's exports, and not transcripts. Tables that lie deep among transcripts are an
/// agent's own output.
pub fn holds_exports(paths: &[PathBuf]) -> bool {
    let is_export = |path: &PathBuf| is_table(path) && (parquet::is_export(path) || csv::is_export(path));
    paths.iter().any(|path| {
        if !path.is_dir() {
            return is_table(path) && path.is_file();
        }
        let (mut has_table, mut has_transcript) = (false, false);
        if entries(path).is_ok_and(|entries| entries.iter().filter(|entry| entry.is_file()).any(is_export)) {
            return true;
        }
        walk(path, &mut HashSet::new(), &mut |file, _| {
            has_table |= is_table(file);
            has_transcript |=
                has_ending(file, &["jsonl", "zst", "db"]) || crate::native::follow::given::is_output(file);
            !has_transcript
        });
        has_table && !has_transcript
    })
}

impl Listing {
    /// Differs when an export has come, gone or changed.
    pub fn revision(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(&self.files)
    }

    pub fn of(paths: &[PathBuf]) -> Self {
        let (mut listing, mut seen) = (Self::default(), HashSet::new());
        for path in paths {
            walk(path, &mut seen, &mut |path, found| {
                let path = path.to_owned();
                match found {
                    Ok(file) if file.is_file() && is_table(&path) => {
                        listing.files.push(Listed { path, bytes: file.len(), modified: file.modified().ok() })
                    }
                    Ok(_) => listing.others.push((path, "is not an export in Parquet or CSV".to_owned())),
                    Err(error) => listing.others.push((path, unreadable(error))),
                }
                true
            });
        }
        listing
    }
}

/// Visits each file once, through links too, until `visit` gives false.
fn walk(
    path: &Path,
    seen: &mut HashSet<PathBuf>,
    visit: &mut dyn FnMut(&Path, std::io::Result<fs::Metadata>) -> bool,
) -> bool {
    if path.canonicalize().is_ok_and(|real| !seen.insert(real)) {
        return true;
    }
    if !path.is_dir() {
        return visit(path, path.metadata());
    }
    match entries(path) {
        Ok(entries) => entries.iter().all(|entry| walk(entry, seen, visit)),
        Err(error) => visit(path, Err(error)),
    }
}

/// By name, without hidden files, an office program's locks and Spark's mark of success.
fn entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if ![".", "~$", "_SUCCESS", "Thumbs.db", "desktop.ini"].iter().any(|start| name.starts_with(start)) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn is_table(path: &Path) -> bool {
    has_ending(path, &["parquet", "csv", "tsv"])
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
}
