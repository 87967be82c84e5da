//! The disk as the core sees it, and the user's overrides on it.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::files::{self, Stamp};
use super::places;
use crate::Result;
use crate::project::{self, Overrides, Workspace, path};

/// Answers the core's questions, and notes what each answer rested on.
#[derive(Clone, Default)]
pub struct Disk(Arc<Mutex<Consulted>>);

/// The files that a reading depends on besides its transcript.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Consulted {
    folders: Vec<(PathBuf, bool)>,
    files: Vec<(PathBuf, Option<Stamp>)>,
    /// Why the overrides could not be used.
    pub problem: Option<String>,
}

impl Consulted {
    pub fn has_changed(&self) -> bool {
        self.folders.iter().any(|(path, existed)| path.exists() != *existed)
            || self.files.iter().any(|(path, stamp)| Stamp::at(path) != *stamp)
    }
}

impl Disk {
    pub fn consulted(&self) -> MutexGuard<'_, Consulted> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, path: &Path) {
        let files = &mut self.consulted().files;
        if files.iter().all(|(noted, _)| noted != path) {
            files.push((path.to_owned(), Stamp::at(path)));
        }
    }

    fn read_file(&self, path: &Path) -> Option<String> {
        self.note(path);
        let bytes = path.is_file().then(|| std::fs::read(path).ok()).flatten()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Workspace for Disk {
    fn exists(&self, path: &str) -> bool {
        // Asking about a Windows share would open a connection to it.
        if !Path::new(path).is_absolute() || path.starts_with("\\\\") {
            return false;
        }
        let exists = Path::new(path).exists();
        self.consulted().folders.push((path.into(), exists));
        exists
    }

    fn read(&self, path: &str) -> Option<String> {
        self.read_file(Path::new(path))
    }

    fn global_gitignore(&self) -> Option<String> {
        self.read_file(&places::global_gitignore().ok()?)
    }

    fn overrides(&self, root: &str) -> Overrides {
        let Ok(file) = overrides_file(root) else { return Overrides::default() };
        self.note(&file);
        read_overrides(&file).unwrap_or_else(|error| {
            self.consulted().problem = Some(error.to_string());
            Overrides::default()
        })
    }
}

fn overrides_file(root: &str) -> Result<PathBuf> {
    Ok(places::data()?.join(Overrides::file_name(root)))
}

fn read_overrides(file: &Path) -> Result<Overrides> {
    let parse = |text: String| Overrides::from_json(&text, &file.display().to_string());
    files::read_if_present(file)?.map_or_else(|| Ok(Overrides::default()), parse)
}

/// Changes a project's stored overrides. A file that cannot be read is left as it is.
pub fn change_overrides(root: &str, change: impl FnOnce(&mut Overrides)) -> Result<()> {
    let file = overrides_file(root)?;
    let _lock = files::lock(&file.with_file_name(".lock"))?;
    let mut overrides = read_overrides(&file)?;
    change(&mut overrides);
    files::replace(&file, overrides.to_json(root).as_bytes())
}

/// The working directory, as a canonical path.
pub fn current_directory() -> Result<String> {
    let directory =
        std::env::current_dir().map_err(files::failed("find", Path::new("the working directory")))?;
    Ok(path::canonical(&directory.to_string_lossy(), ""))
}

/// The repository that holds the canonical `directory`, or else that folder itself.
pub fn project_of(directory: &str) -> String {
    project::repository_of(directory, &Disk::default()).unwrap_or(directory).to_owned()
}
