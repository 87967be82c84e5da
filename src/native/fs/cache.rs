//! Writing, sweeping and forgetting the files of each [`CacheKind`].

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::machine::Machine;
use super::{files, log, places};
use crate::Result;
pub use crate::host::cache::{sealed, unsealed};
use crate::host::{CacheKind, Host};

/// Claude Code deletes transcripts of this age by default.
const KEEP_FOR: Duration = Duration::from_secs(30 * 86_400);
/// The id of a session that was cleared within this time may still be needed, to load its handoff.
const CLEARING_LASTS: Duration = Duration::from_secs(600);

/// Changes with the build and with `purpose`.
pub fn fingerprint(purpose: u64) -> u64 {
    crate::base::key::combine(Machine.build(), purpose)
}

pub fn path(kind: CacheKind, key: u64) -> Result<PathBuf> {
    kind.path(key, &Machine)
}

/// Leaves a value for [`CacheKind::read`].
pub fn write(kind: CacheKind, key: u64, value: &impl Serialize) -> Result<()> {
    swap_in(&path(kind, key)?, &kind.encode(key, value, &Machine))
}

pub fn is_marked(kind: CacheKind, key: u64) -> bool {
    path(kind, key).is_ok_and(|path| path.exists())
}

/// Makes an empty mark. Of all who try, one succeeds; none does if it cannot be made.
pub fn is_first_to_mark(kind: CacheKind, key: u64) -> bool {
    path(kind, key)
        .is_ok_and(|mark| files::open_creating(&mark, File::options().write(true).create_new(true)).is_ok())
}

/// Replaces a file atomically without waiting for the disk; after a crash its checksum decides.
pub fn swap_in(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    files::create_private_folder(folder)?;
    let write = || {
        let draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.as_file().write_all(bytes)?;
        // A rename over a file makes ext4 start writing at once, which costs more than all the rest of a refresh.
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            if renameat_with(CWD, draft.path(), CWD, path, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        draft.persist(path).map(drop).map_err(|refusal| refusal.error)
    };
    write().map_err(files::failed("write", path))
}

/// Removes the files that nothing has written to for a month.
pub fn remove_old_files() {
    for file in cache_files().unwrap_or_default() {
        if files::age_of(&file) > Some(KEEP_FOR) {
            let _ = fs::remove_file(file);
        }
    }
}

/// Removes all that can hold the name of a project, a branch or a session from the cache and the log.
/// A running session reads its transcript once more.
pub fn forget_names() -> Result<()> {
    let mut outcome = log::forget();
    for file in cache_files()?.into_iter().filter(|file| is_to_forget(file)) {
        match if file.is_dir() { fs::remove_dir_all(&file) } else { fs::remove_file(&file) } {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                outcome = Err(files::failed("remove", &file)(error))
            }
            _ => {}
        }
    }
    outcome.map_err(|error| error.because("the calls are forgotten, but their names may remain".to_owned()))
}

fn is_to_forget(file: &Path) -> bool {
    match CacheKind::of(file) {
        Some(CacheKind::Cleared) => files::age_of(file) >= Some(CLEARING_LASTS),
        Some(kind) => kind.can_hold_names(),
        // A draft, or a kind of another version.
        None => file.is_file(),
    }
}

/// Goes by the names, since `XDG_CACHE_HOME` may be the folder of the data or of the settings too.
fn cache_files() -> Result<Vec<PathBuf>> {
    let folder = places::cache()?;
    let names = match Machine.names_in(&folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
        names => names.map_err(files::failed("list", &folder))?,
    };
    let is_ours = |name: &PathBuf| {
        let stem = name.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        let is_key = stem.len() == 16 && stem.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_key || stem.starts_with(".tmp") || CacheKind::of(name).is_some()
    };
    Ok(names.into_iter().filter(is_ours).map(|name| folder.join(name)).collect())
}
