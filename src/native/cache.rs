//! Files that only save time. Any doubt about one means doing its work again.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::files;
use crate::Result;

/// Claude Code deletes transcripts of this age by default.
const KEEP_FOR: Duration = Duration::from_secs(30 * 86_400);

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
        let age = entry.metadata().and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if age > Some(KEEP_FOR) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
