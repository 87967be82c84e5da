//! A host's disk as a session asks it, with a note of what each answer rested on.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use super::git_config::GitConfig;
use crate::host::{self, Host, Places, Stamp};
use crate::project::{Checkout, Overrides, Workspace, path};
use crate::{Error, Result};

/// The folder, below the data folder, in which a writer of overrides claims its turn. Node has no file locks, so each
/// writer makes a file of its own there, and goes on only if it then sees no other. Otherwise it withdraws and tries again.
pub const OVERRIDES_CLAIMS: &str = "overrides/.claims";
/// A claim that is this many milliseconds older or newer than one's own was left by a writer that died.
pub const CLAIM_LASTS_MS: u32 = 10_000;

/// Answers a session's questions about ignore rules, worktrees and overrides.
#[derive(Clone)]
pub struct HostWorkspace {
    host: Arc<dyn Host>,
    consulted: Arc<Mutex<Consulted>>,
}

/// The files that a reading depends on besides its transcript.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Consulted {
    places: Vec<(PathBuf, bool)>,
    files: Vec<(PathBuf, Option<Stamp>)>,
    /// Why the overrides could not be used.
    pub problem: Option<String>,
}

impl HostWorkspace {
    /// A workspace that has been asked nothing yet.
    pub fn new(host: Arc<dyn Host>) -> Self {
        Self { host, consulted: Arc::default() }
    }

    pub(super) fn consulted(&self) -> MutexGuard<'_, Consulted> {
        self.consulted.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether any answer so far might be another now.
    pub(super) fn has_changed(&self) -> bool {
        let consulted = self.consulted();
        consulted.places.iter().any(|(path, existed)| self.host.stamp(path).is_ok() != *existed)
            || consulted.files.iter().any(|(path, stamp)| self.host.stamp(path).ok() != *stamp)
    }

    fn note(&self, path: &Path) {
        let files = &mut self.consulted().files;
        if files.iter().all(|(noted, _)| noted != path) {
            files.push((path.to_owned(), self.host.stamp(path).ok()));
        }
    }

    fn read_file(&self, path: &Path) -> Option<String> {
        self.note(path);
        host::text_at(&*self.host, path).ok()
    }

    /// A transcript's path as one on this machine. Asking about a Windows share would open a connection to it.
    fn local<'a>(&self, path: &'a str) -> Option<&'a Path> {
        let is_whole = if self.host.is_windows() { path::is_windows(path) } else { path.starts_with('/') };
        (is_whole && !path.starts_with("\\\\")).then(|| Path::new(path))
    }
}

impl Workspace for HostWorkspace {
    fn exists(&self, path: &str) -> bool {
        self.local(path).is_some_and(|path| {
            let exists = self.host.stamp(path).is_ok();
            self.consulted().places.push((path.into(), exists));
            exists
        })
    }

    fn read(&self, path: &str) -> Option<String> {
        self.read_file(self.local(path)?)
    }

    fn git_link(&self, path: &str) -> Option<String> {
        host::text_at(&*self.host, self.local(path)?).ok()
    }

    fn real_path(&self, path: &str) -> Option<String> {
        Some(path::canonical(&self.host.real_path(self.local(path)?)?.to_string_lossy(), ""))
    }

    fn excludes_file(&self, root: &str) -> Option<String> {
        let (places, home) = (Places(&*self.host), self.host.home());
        let usual = places.global_gitignore().ok();
        let mut files = match places.named_by("GIT_CONFIG_GLOBAL") {
            Some(named) => vec![named],
            None => {
                let beside_usual = usual.as_ref().map(|usual| usual.with_file_name("config"));
                beside_usual.into_iter().chain(home.as_ref().map(|home| home.join(".gitconfig"))).collect()
            }
        };
        files
            .extend(self.local(&Checkout::at(root, self).project).map(|project| project.join(".git/config")));
        // A repository's settings could name a Windows share, which `local` refuses.
        let read = |file: &Path| self.read(&path::canonical(file.to_str()?, root));
        read(&GitConfig { home, read: &read }.excludes_file(&files).or(usual)?)
    }

    fn overrides(&self, root: &str) -> Overrides {
        let Ok(file) = overrides_file(root, &*self.host) else { return Overrides::default() };
        self.note(&file);
        read_overrides(&file, &*self.host).unwrap_or_else(|error| {
            self.consulted().problem = Some(error.to_string());
            Overrides::default()
        })
    }
}

/// Where the overrides of the checkout at `root` are kept.
pub fn overrides_file(root: &str, host: &dyn Host) -> Result<PathBuf> {
    Ok(Places(host).data()?.join(Overrides::file_name(root)))
}

/// The overrides in `file`; none if there is no such file.
pub fn read_overrides(file: &Path, host: &dyn Host) -> Result<Overrides> {
    use std::io::ErrorKind::{NotADirectory, NotFound};
    let name = file.display().to_string();
    let text =
        crate::host::Source::lines(file).stamp(host).and_then(|_| std::io::read_to_string(host.open(file)?));
    match text {
        Ok(text) => Overrides::from_json(&text, &name),
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(Overrides::default()),
        Err(source) => Err(Error::File { action: "read", name, source }),
    }
}
