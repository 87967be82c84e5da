//! Files that only save time. Any doubt about one means doing its work again.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{files, log, places};
use crate::Result;

/// Claude Code deletes transcripts of this age by default.
const KEEP_FOR: Duration = Duration::from_secs(30 * 86_400);
/// The endings of the marks that steer a running session. They hold no name of a project, a branch or a session.
const MARKS: [&str; 5] = ["hold", "quota-rate", "stage", "told", "window"];
/// The id of a session that was cleared within this time may still be needed, to load its handoff.
const CLEARING_LASTS: Duration = Duration::from_secs(600);

/// Seeds a file's checksum, so that one from another build, or made for something else, fails it.
pub fn fingerprint(purpose: u64) -> u64 {
    let build = std::env::current_exe().ok().and_then(|program| files::stamp_at(&program));
    xxh3_64(&postcard::to_stdvec(&(env!("CARGO_PKG_VERSION"), build, purpose)).unwrap_or_default())
}

/// `content` behind its checksum.
pub fn sealed(content: &[u8], fingerprint: u64) -> Vec<u8> {
    [&xxh3_64_with_seed(content, fingerprint).to_le_bytes(), content].concat()
}

/// What follows the checksum, if that holds.
pub fn unsealed(bytes: &[u8], fingerprint: u64) -> Option<&[u8]> {
    let (checksum, content) = bytes.split_first_chunk()?;
    (*checksum == xxh3_64_with_seed(content, fingerprint).to_le_bytes()).then_some(content)
}

/// Replaces a file atomically without waiting for the disk; after a crash its checksum decides.
pub fn swap_in(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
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

pub fn remove_old_files(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_cache_file(&entry.path()) && files::age_of(&entry.path()) > Some(KEEP_FOR) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Removes all that can hold the name of a project, a branch or a session from the cache and the log.
/// A running session reads its transcript once more.
pub fn forget_names() -> Result<()> {
    let folder = places::cache()?;
    let entries = match fs::read_dir(&folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
        listing => listing.and_then(Iterator::collect).map_err(files::failed("list", &folder))?,
    };
    let mut outcome = log::forget();
    for file in entries.iter().map(fs::DirEntry::path).filter(|file| may_hold_names(file)) {
        match fs::remove_file(&file) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                outcome = Err(files::failed("remove", &file)(error))
            }
            _ => {}
        }
    }
    outcome.map_err(|error| error.because("the calls are forgotten, but their names may remain".to_owned()))
}

fn may_hold_names(file: &Path) -> bool {
    let ending = file.extension().and_then(|ending| ending.to_str()).unwrap_or_default();
    let is_needed =
        MARKS.contains(&ending) || (ending == "cleared" && files::age_of(file) < Some(CLEARING_LASTS));
    // An empty file is a lock or a claim.
    is_cache_file(file) && !is_needed && file.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
}

/// Goes by the name, since `XDG_CACHE_HOME` may be the folder of the data or of the settings too.
fn is_cache_file(file: &Path) -> bool {
    let stem = file.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
    let is_hash = stem.len() == 16 && stem.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash
        || stem == "catalogue"
        || stem.starts_with(".tmp")
        || file.extension().is_some_and(|it| it == "quota-rate")
}
