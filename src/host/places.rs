//! Where carrycost keeps its files, and the base folders that the agents' rules start from.

use std::path::{Path, PathBuf};

use super::Host;
use crate::{Error, Result};

/// A host's folders, whether or not they exist.
#[derive(Clone, Copy)]
pub struct Places<'a>(pub &'a dyn Host);

impl Places<'_> {
    /// The path in an environment variable. An empty value counts as unset.
    pub fn named_by(self, variable: &str) -> Option<PathBuf> {
        self.0
            .variable(variable)
            .filter(|value| !value.as_os_str().is_empty())
            .map(|path| self.expanded(path))
    }

    /// `path` with a leading `~` as the home folder. No shell does that for a value from a settings file.
    pub fn expanded(self, path: PathBuf) -> PathBuf {
        path.strip_prefix("~").ok().and_then(|rest| Some(self.0.home()?.join(rest))).unwrap_or(path)
    }

    /// A path within the home folder.
    pub fn in_home(self, path: &str) -> Result<PathBuf> {
        let home =
            self.0.home().ok_or_else(|| Error::Refused("cannot find your home folder; set HOME".into()));
        Ok(home?.join(path))
    }

    /// The path in `variable`, or else `usual` within the home folder.
    pub fn named_or(self, variable: &str, usual: &str) -> Result<PathBuf> {
        self.named_by(variable).map_or_else(|| self.in_home(usual), Ok)
    }

    /// An XDG base folder, which must be absolute, or its counterpart on Windows.
    fn base(self, [variable, usual]: [&str; 2], on_windows: [&str; 2]) -> Result<PathBuf> {
        if self.0.is_windows() {
            return self.named_or(on_windows[0], on_windows[1]);
        }
        self.named_by(variable).filter(|path| path.has_root()).map_or_else(|| self.in_home(usual), Ok)
    }

    /// Where programs keep their settings.
    pub fn config(self) -> Result<PathBuf> {
        self.base(["XDG_CONFIG_HOME", ".config"], ["APPDATA", "AppData/Roaming"])
    }

    /// carrycost's settings.
    pub fn settings_file(self) -> Result<PathBuf> {
        self.named_by("CARRYCOST_CONFIG").map_or_else(|| Ok(self.config()?.join("carrycost/config.toml")), Ok)
    }

    /// Checkpoints, which may be deleted at any time.
    pub fn cache(self) -> Result<PathBuf> {
        Ok(self.base(["XDG_CACHE_HOME", ".cache"], ["LOCALAPPDATA", "AppData/Local"])?.join("carrycost"))
    }

    /// What the user has stored.
    pub fn data(self) -> Result<PathBuf> {
        Ok(self.base(["XDG_DATA_HOME", ".local/share"], ["APPDATA", "AppData/Roaming"])?.join("carrycost"))
    }

    /// The home of the work ledger.
    pub fn work_home(self) -> Result<PathBuf> {
        self.named_by("CARRYCOST_WORK_HOME").map_or_else(|| self.data(), Ok)
    }

    /// The user's ignore file for all repositories.
    pub fn global_gitignore(self) -> Result<PathBuf> {
        Ok(self.named_or("XDG_CONFIG_HOME", ".config")?.join(Path::new("git/ignore")))
    }
}
