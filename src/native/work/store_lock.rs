//! The lock held by whoever changes a home's store, its cursor or its list of lanes.

use std::fs::{self, File};
use std::time::Duration;

use super::Home;
use super::firstmate::{self, FolderLock};
use crate::Result;
use crate::native::fs::files;

/// As long as firstmate waits for its own lock.
const PATIENCE_WITH_FIRSTMATE: Duration = Duration::from_secs(5);

pub struct StoreLock {
    _firstmates: Option<FolderLock>,
    _own: File,
}

impl StoreLock {
    pub fn wait_for(home: &Home) -> Result<Self> {
        Self::take(home, files::lock, PATIENCE_WITH_FIRSTMATE)
    }

    /// Fails at once if another check is running.
    pub fn try_for(home: &Home) -> Result<Self> {
        Self::take(home, |path| files::lock_within(path, Duration::ZERO), Duration::ZERO)
    }

    fn take(home: &Home, lock: fn(&std::path::Path) -> Result<File>, patience: Duration) -> Result<Self> {
        let own = lock(&home.store().join(".carrycost-lock"))?;
        let shared = home.store().join(".lock");
        // An older store has a file here, which would keep firstmate from ever making its folder.
        let _ = fs::remove_file(&shared);
        let firstmates =
            firstmate::is_its_home(home).then(|| FolderLock::take(shared, patience)).transpose()?;
        Ok(Self { _firstmates: firstmates, _own: own })
    }
}
